// Shades a cloud. Light wraps round it and scatters through it, so its shaded side is pale and its rim is
// bright. Its faces are flat and small, so each vertex is shaded, and not each pixel.

#import bevy_pbr::{forward_io::Vertex, mesh_view_bindings::view}
#import sortie::air::{air, haze_at, sky}
#import sortie::placement::place

struct Shaded {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Shaded {
    let at = place(in);
    let offset = at.position - view.world_position;
    let ray = normalize(offset);
    let light = smoothstep(-0.45, 1.2, 0.5 * dot(at.normal, air.toward_sun) + 0.55 * at.normal.y);
    let rim = 1.0 - saturate(dot(at.normal, -ray));
    let colour = mix(air.cloud[0], air.cloud[1], saturate(light + 0.3 * rim * rim * rim));
    return Shaded(view.clip_from_world * vec4(at.position, 1.0), mix(colour, sky(ray), haze_at(length(offset))));
}

@fragment
fn fragment(in: Shaded) -> @location(0) vec4<f32> {
    return vec4(in.colour, 1.0);
}
