// Paints each face of a ball one flat colour. The mesh's tag holds the colour of its smoke, and its heat. The faces
// at the edge cool first, so that a glowing core shows through a crust.

#import bevy_pbr::{forward_io::Vertex, mesh_functions, mesh_view_bindings::view}
#import sortie::placement::place

struct Face {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) colour: vec3<f32>,
}

fn fire(smoke: vec3<f32>, heat: f32) -> vec3<f32> {
    var colour = mix(smoke, vec3(0.6, 0.06, 0.01), smoothstep(0.04, 0.2, heat));
    colour = mix(colour, vec3(1.3, 0.3, 0.015), smoothstep(0.18, 0.42, heat));
    colour = mix(colour, vec3(1.7, 0.8, 0.06), smoothstep(0.42, 0.7, heat));
    return mix(colour, vec3(2.2, 1.8, 0.8), smoothstep(0.72, 1.05, heat));
}

@vertex
fn vertex(in: Vertex) -> Face {
    let placed = place(in);
    let tag = mesh_functions::get_tag(in.instance_index);
    let bytes = vec4<f32>(vec4(tag, tag >> 8u, tag >> 16u, tag >> 24u) & vec4(255u)) / 255.0;
    let facing = saturate(dot(placed.normal, normalize(view.world_position - placed.position)));
    let grain = fract(7.0 * dot(in.normal, vec3(3.1, 5.7, 9.3)));
    let smoke = pow(bytes.rgb, vec3(2.2)) * (0.7 + 0.4 * placed.normal.y + 0.1 * grain);
    let heat = bytes.a * (0.3 + 0.75 * facing * facing + 0.15 * grain);
    return Face(view.clip_from_world * vec4(placed.position, 1.0), fire(smoke, heat));
}

@fragment
fn fragment(in: Face) -> @location(0) vec4<f32> {
    return vec4(in.colour, 1.0);
}
