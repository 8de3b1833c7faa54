// Draws the radar's disc: the floor plan round the player, turned so that the camera looks up the screen.

#import bevy_ui::ui_vertex_output::UiVertexOutput

// The player's place on the plan in xy, and in zw the way across the plan to the disc's right edge.
@group(1) @binding(0) var<uniform> placement: vec4<f32>;
@group(1) @binding(1) var plan: texture_2d<f32>;
@group(1) @binding(2) var plan_sampler: sampler;

const VOID = vec3(0.004, 0.005, 0.011);
const LOW_FLOOR = vec3(0.050, 0.062, 0.105);
const HIGH_FLOOR = vec3(0.150, 0.180, 0.270);
const RIM = vec3(0.25, 0.28, 0.36);

@fragment
fn fragment(in: UiVertexOutput) -> @location(0) vec4<f32> {
    let at = in.uv * 2.0 - 1.0;
    let right = placement.zw;
    let back = vec2(-right.y, right.x);
    let ground = textureSample(plan, plan_sampler, placement.xy + at.x * right + at.y * back);
    var colour = mix(VOID, mix(LOW_FLOOR, HIGH_FLOOR, ground.g), ground.r);

    let radius = length(at);
    let pixel = length(vec2(dpdx(at.x), dpdy(at.x)));
    // A wedge that is a quarter of a turn wide shows the way that the camera faces.
    colour += 0.022 * saturate((-at.y - abs(at.x)) / pixel) * (1.0 - 0.6 * radius);
    colour = mix(colour, RIM, saturate((radius - 1.0) / pixel + 2.5));
    return vec4(colour, 0.985 * saturate((1.0 - radius) / pixel));
}
