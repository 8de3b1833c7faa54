#define_import_path sortie::sight_line

#import bevy_pbr::mesh_view_bindings::view
#import sortie::scene_uniform::scene

const OPACITY = 0.3;

// Returns 1 inside a wide tube from the camera to the player, and 0 outside it or on the floor under the
// player.
fn in_the_way(place: vec3<f32>) -> f32 {
    let line = scene.feet + vec3(0.0, 1.3, 0.0) - view.world_position;
    let offset = place - view.world_position;
    let along = dot(offset, line) / dot(line, line);
    let aside_m = distance(offset, line * along);
    return (1.0 - smoothstep(0.9, 1.1, along))
        * (1.0 - smoothstep(1.6, 2.4, aside_m))
        * smoothstep(0.15, 0.35, place.y - scene.feet.y);
}

// Returns the pixel's entry in a 4 by 4 Bayer matrix.
fn threshold(pixel: vec2<u32>) -> f32 {
    let crossed = pixel.x ^ pixel.y;
    let rank = ((crossed & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (crossed & 2u) | ((pixel.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}

// Whether to leave out this pixel of a surface at `place`, so that the player shows through.
fn is_faded_out(place: vec3<f32>, pixel: vec2<f32>) -> bool {
    return mix(1.0, OPACITY, scene.fade * in_the_way(place)) < threshold(vec2<u32>(pixel));
}
