// Draws the standard material, but discards most of the pixels that lie between the camera and the player.

#import bevy_pbr::{
    forward_io::VertexOutput,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#import sortie::sight_line::is_faded_out

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var surface = pbr_input_from_standard_material(in, is_front);
    if is_faded_out(in.world_position.xyz, in.position.xy) {
        discard;
    }
    surface.material.base_color = alpha_discard(surface.material, surface.material.base_color);
    var colour = surface.material.base_color;
    if (surface.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        colour = apply_pbr_lighting(surface);
    }
    return main_pass_post_lighting_processing(surface, colour);
}
