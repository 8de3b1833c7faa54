// Lights each pixel of a host's own map, and of the bodies on it. DETAILED is off on low quality.

#import bevy_pbr::{forward_io::{Vertex, VertexOutput}, mesh_functions, mesh_view_bindings::view}
#import bevy_pbr::pbr_bindings::{
    base_color_sampler,
    base_color_texture,
    emissive_sampler,
    emissive_texture,
    material,
}
#import bevy_pbr::pbr_types::{
    STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND,
    STANDARD_MATERIAL_FLAGS_ALPHA_MODE_RESERVED_BITS,
}
#ifdef DETAILED
#import bevy_pbr::{
    mesh_bindings::mesh,
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    pbr_fragment::pbr_input_from_standard_material,
    shadows::fetch_directional_shadow,
}
#endif
#import sortie::greybox::greybox_colour
#import sortie::map_light::{Beam, ambient_light, lamp_beam, shelter_of_body, shelter_of_surface}
#import sortie::placement::place
#import sortie::scene_uniform::{fogged, scene}
#import sortie::sight_line::is_faded_out

// Even a black surface returns this share of the light, so that its shape shows.
const SHEEN = 0.025;
// Brightness above the knee is squeezed in under the ceiling, so that white walls in the sun keep their
// shading.
const KNEE = 0.5;
const CEILING = 0.95;

// A material at one pixel.
struct Texel {
    colour: vec4<f32>,
    emission: vec3<f32>,
    normal: vec3<f32>,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    let placed = place(in);
    var out: VertexOutput;
    out.world_position = vec4(placed.position, 1.0);
    out.position = view.clip_from_world * out.world_position;
    out.world_normal = placed.normal;
#ifdef VERTEX_UVS_A
    out.uv = in.uv;
#endif
#ifdef VERTEX_UVS_B
    out.uv_b = in.uv_b;
#endif
#ifdef VERTEX_TANGENTS
    let world = mesh_functions::get_world_from_local(in.instance_index);
    out.world_tangent = mesh_functions::mesh_tangent_local_to_world(world, in.tangent, in.instance_index);
#endif
#ifdef VERTEX_COLORS
    out.color = in.color;
#endif
#ifdef VERTEX_OUTPUT_INSTANCE_INDEX
    out.instance_index = in.instance_index;
#endif
    return out;
}

#ifdef DETAILED
fn read_material(in: VertexOutput, normal: vec3<f32>, is_front: bool) -> Texel {
    let surface = pbr_input_from_standard_material(in, is_front);
    let paint = surface.material;
    let occlusion = surface.diffuse_occlusion.g;
    let roughness = paint.perceptual_roughness;
    var texel = Texel(paint.base_color, paint.emissive.rgb, normal, paint.metallic, roughness, occlusion);
#ifdef STANDARD_MATERIAL_NORMAL_MAP
#ifdef VERTEX_TANGENTS
    texel.normal = surface.N;
#endif
#endif
    return texel;
}

// Returns the share of the sun that reaches a pixel. The grid's share takes over where the shadow map ends.
fn sun_share(in: VertexOutput, normal: vec3<f32>, from_grid: f32) -> f32 {
    let view_z = (view.view_from_world * in.world_position).z;
    let from_map = fetch_directional_shadow(0u, in.world_position, normal, view_z, in.position.xy);
    let share = mix(from_map, from_grid, smoothstep(0.75, 1.0, -view_z / scene.map.shadow_m));
    return select(1.0, share, (mesh[in.instance_index].flags & MESH_FLAGS_SHADOW_RECEIVER_BIT) != 0u);
}
#else
fn transformed(uv: vec2<f32>) -> vec2<f32> {
    return (material.uv_transform * vec3(uv, 1.0)).xy;
}

fn read_material(in: VertexOutput, normal: vec3<f32>, is_front: bool) -> Texel {
    var colour = material.base_color;
    var emission = material.emissive.rgb;
#ifdef VERTEX_COLORS
    colour *= in.color;
#endif
#ifdef COLOUR_TEXTURE
    var colour_uv = in.uv;
#ifdef VERTEX_UVS_B
#ifdef STANDARD_MATERIAL_BASE_COLOR_UV_B
    colour_uv = in.uv_b;
#endif
#endif
    colour *= textureSample(base_color_texture, base_color_sampler, transformed(colour_uv));
#endif
#ifdef EMISSIVE_TEXTURE
    var emission_uv = in.uv;
#ifdef VERTEX_UVS_B
#ifdef STANDARD_MATERIAL_EMISSIVE_UV_B
    emission_uv = in.uv_b;
#endif
#endif
    emission *= textureSample(emissive_texture, emissive_sampler, transformed(emission_uv)).rgb;
#endif
    return Texel(colour, emission, normal, 0.0, 1.0, 1.0);
}

fn sun_share(in: VertexOutput, normal: vec3<f32>, from_grid: f32) -> f32 {
    return from_grid;
}
#endif

// The colour that a surface scatters. A metal keeps some, as there is little for it to mirror.
fn diffuse_colour(texel: Texel) -> vec3<f32> {
    return texel.colour.rgb * (1.0 - 0.6 * texel.metallic) + SHEEN;
}

// The light of one beam that a surface sends to the eye.
fn reflected(texel: Texel, beam: Beam, to_eye: vec3<f32>) -> vec3<f32> {
    var colour = diffuse_colour(texel);
#ifdef DETAILED
    // This is a normalised Blinn-Phong highlight, of the width that the roughness gives in glTF's own model.
    let power = 2.0 / pow(clamp(texel.roughness, 0.25, 0.95), 4.0) - 2.0;
    let alignment = max(dot(texel.normal, normalize(beam.toward + to_eye)), 1e-4);
    colour += mix(vec3(0.04), texel.colour.rgb, texel.metallic) * (power + 2.0) / 8.0 * pow(alignment, power);
#endif
    return colour * beam.colour * saturate(dot(texel.normal, beam.toward));
}

// Dims what is too bright to show, and keeps its hue.
fn compressed(colour: vec3<f32>) -> vec3<f32> {
    let peak = max(max(colour.r, colour.g), max(colour.b, KNEE));
    let room = CEILING - KNEE;
    return colour * (KNEE + room * (peak - KNEE) / (peak - KNEE + room)) / peak;
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let position = in.world_position.xyz;
    let from_camera = position - view.world_position;
    let to_eye = -normalize(from_camera);

    // The side in view is found from the triangle itself, as a mirrored node reverses the order of its
    // corners.
    let plane = cross(dpdx(from_camera), dpdy(from_camera));
    let has_plane = dot(plane, plane) > 1e-30;
    let face = select(to_eye, normalize(plane) * select(-1.0, 1.0, dot(plane, to_eye) > 0.0), has_plane);
    let given = select(face, normalize(in.world_normal), dot(in.world_normal, in.world_normal) > 1e-4);
    let is_front = dot(given, face) > -0.1;
    let normal = select(-given, given, is_front);

    var texel = read_material(in, normal, is_front);
#ifdef GREYBOX
    texel.colour = vec4(greybox_colour(texel.colour.rgb, position, face, length(from_camera)), 1.0);
#endif
#ifdef SKINNED
    let shelter = shelter_of_body(position);
#else
    let shelter = shelter_of_surface(position, normal);
#endif
    let sunlight = scene.sun * sun_share(in, normal, shelter.sun);

#ifdef MAY_DISCARD
    if texel.colour.a < material.alpha_cutoff {
        discard;
    }
#endif
#ifdef SEE_THROUGH
    if is_faded_out(position, in.position.xy) {
        discard;
    }
#endif

    let ambient = ambient_light(texel.normal, shelter) * texel.occlusion;
    var colour = diffuse_colour(texel) * ambient + reflected(texel, Beam(scene.toward_sun, sunlight), to_eye);
#ifdef DETAILED
    let mirrored = ambient_light(reflect(-to_eye, texel.normal), shelter) * texel.occlusion;
    colour += 0.7 * texel.metallic * texel.colour.rgb * mirrored;
#endif
#if LAMP_COUNT > 0
    for (var index = 0u; index < #{LAMP_COUNT}u; index++) {
        colour += reflected(texel, lamp_beam(index, position), to_eye) * shelter.clearance;
    }
#endif
#ifdef SKINNED
    // A body gets a rim of light, and a light from the camera that makes up for any that it lacks, so that it
    // stands out at night and indoors.
    let facing = saturate(dot(normal, to_eye));
    let lack = saturate(1.0 - ambient.g - sunlight.g * saturate(dot(normal, scene.toward_sun)));
    colour += pow(1.0 - facing, 3.0) * (0.6 * texel.colour.rgb + 0.12);
    colour += texel.colour.rgb * lack * (0.05 + 0.7 * facing);
#else
    colour = compressed(colour);
#endif

    let alpha_mode = material.flags & STANDARD_MATERIAL_FLAGS_ALPHA_MODE_RESERVED_BITS;
    let alpha = select(1.0, texel.colour.a, alpha_mode == STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND);
    return vec4(fogged(colour + texel.emission, from_camera), alpha);
}
