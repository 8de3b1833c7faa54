// Shades a cloud. Light wraps round it and scatters through it, so its shaded side is pale and its rim is
// bright.

#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import sortie::air::{air, haze_at, sky}

const SHADE = vec3(0.5, 0.62, 0.88);
const LIT = vec3(1.05, 1.0, 0.93);

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let offset = in.world_position.xyz - view.world_position;
    let ray = normalize(offset);
    let normal = normalize(in.world_normal);
    let light = smoothstep(-0.45, 1.2, 0.5 * dot(normal, air.toward_sun) + 0.55 * normal.y);
    let rim = pow(1.0 - saturate(dot(normal, -ray)), 3.0);
    let colour = mix(SHADE, LIT, saturate(light + 0.3 * rim));
    return vec4(mix(colour, sky(ray), haze_at(length(offset))), 1.0);
}
