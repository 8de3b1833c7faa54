// Lights a model that must be seen at any hour. The mesh's tag holds the colour of its glow, and its wash.

#import bevy_pbr::{forward_io::Vertex, mesh_functions, mesh_view_bindings::view}
#ifdef RECEIVES_SHADOWS
#import bevy_pbr::shadows::fetch_directional_shadow
#endif
#import sortie::placement::place
#import sortie::scene_uniform::{AMBIENT_SHARE, fogged, scene}

// A light from the camera makes up whatever a surface lacks of this brightness.
const LEAST_LIGHT = 1.05;

struct Paint {
    colour: vec4<f32>,
    emissive: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> paint: Paint;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec3<f32>,
    @location(3) @interpolate(flat) glow: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let placed = place(in);
    var colour = paint.colour.rgb;
#ifdef VERTEX_COLORS
    colour *= in.color.rgb;
#endif
    let tag = mesh_functions::get_tag(in.instance_index);
    let bytes = vec4<f32>(vec4(tag, tag >> 8u, tag >> 16u, tag >> 24u) & vec4(255u)) / 255.0;
    let clip = view.clip_from_world * vec4(placed.position, 1.0);
    return Fragment(clip, placed.position, placed.normal, colour, vec4(pow(bytes.rgb, vec3(2.2)), bytes.a));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let normal = normalize(in.normal);
    let from_camera = in.position - view.world_position;
    let facing = saturate(-dot(normal, normalize(from_camera)));

    var sunlight = scene.sun * saturate(dot(normal, scene.toward_sun));
#ifdef RECEIVES_SHADOWS
    let position = vec4(in.position, 1.0);
    sunlight *= fetch_directional_shadow(0u, position, normal, (view.view_from_world * position).z, in.clip.xy);
#endif
    let light = AMBIENT_SHARE * (1.0 + 0.2 * normal.y) * scene.ambient + sunlight;
    // This differs from face to face, so that the model keeps its form where the scene gives it no light.
    let modelling = 0.3 + 0.55 * facing + 0.25 * normal.y;
    let lit = (in.colour + 0.02) * (light + saturate(LEAST_LIGHT - light.g) * modelling);

    let wash = in.glow.a;
    let washed = mix(lit, in.glow.rgb * (0.45 + modelling), wash);
    let rim = pow(1.0 - facing, 3.0) * (0.5 * in.colour + 0.4 * in.glow.rgb);
    let colour = washed + rim + paint.emissive.rgb;
    return vec4(mix(fogged(colour, from_camera), colour, wash), 1.0);
}
