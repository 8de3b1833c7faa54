// Draws the standard material, but discards most of the pixels that lie between the camera and the player.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_view_bindings::view,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}

struct SeeThrough {
    feet: vec3<f32>,
    strength: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> see_through: SeeThrough;

const OPACITY = 0.3;

// Returns 1 inside a wide tube from the camera to the player, and 0 outside it or on the floor under the
// player.
fn in_the_way(place: vec3<f32>) -> f32 {
    let line = see_through.feet + vec3(0.0, 1.3, 0.0) - view.world_position;
    let offset = place - view.world_position;
    let along = dot(offset, line) / dot(line, line);
    let aside_m = distance(offset, line * along);
    return (1.0 - smoothstep(0.9, 1.1, along))
        * (1.0 - smoothstep(1.6, 2.4, aside_m))
        * smoothstep(0.15, 0.35, place.y - see_through.feet.y);
}

// Returns the pixel's entry in a 4 by 4 Bayer matrix.
fn threshold(pixel: vec2<u32>) -> f32 {
    let crossed = pixel.x ^ pixel.y;
    let rank = ((crossed & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (crossed & 2u) | ((pixel.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = pbr_input_from_standard_material(in, is_front);
    let opacity = mix(1.0, OPACITY, see_through.strength * in_the_way(in.world_position.xyz));
    if opacity < threshold(vec2<u32>(in.position.xy)) {
        discard;
    }
    return main_pass_post_lighting_processing(surface, apply_pbr_lighting(surface));
}
