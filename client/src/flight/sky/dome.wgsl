// The sky, and the sea as a plane that each downward ray meets.

#import bevy_pbr::{forward_io::Vertex, mesh_functions, mesh_view_bindings::view}
#import sortie::air::{air, haze_at, sky, sun_disc}
#import sortie::noise::{flat_noise, lattice}

const FOAM = vec3(0.55, 0.82, 0.95);

// The sea's colour. `place` is in units of the sea's period, so noise with a whole number of cells tiles with
// it.
fn sea(place: vec2<f32>, distance_m: f32) -> vec3<f32> {
    let depth = 0.7 * flat_noise(place * 9.0, 0.0, 9.0) + 0.3 * flat_noise(place * 40.0, 1.0, 40.0);
    let swell = flat_noise(place * vec2(150.0, 450.0), 2.0, 150.0);
    let crest = smoothstep(0.84, 0.92, swell) * (1.0 - smoothstep(200.0, 700.0, distance_m));
    return mix(mix(air.sea[0], air.sea[1], depth), FOAM, 0.4 * crest);
}

struct Dome {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_camera: vec3<f32>,
    // From the camera's height to the sea's, and the camera's place over the sea, which scrolls.
    @location(1) @interpolate(flat) drop_m: f32,
    @location(2) @interpolate(flat) over_sea: vec2<f32>,
}

@vertex
fn vertex(in: Vertex) -> Dome {
    let world_from_local = mesh_functions::get_world_from_local(in.instance_index);
    let world = world_from_local * vec4(in.position, 1.0);
    let flown_m = bitcast<f32>(mesh_functions::get_tag(in.instance_index));
    return Dome(
        view.clip_from_world * world,
        world.xyz - view.world_position,
        world_from_local[3].y - air.sea_depth_m - view.world_position.y,
        view.world_position.xz - vec2(0.0, flown_m),
    );
}

@fragment
fn fragment(in: Dome) -> @location(0) vec4<f32> {
    let ray = normalize(in.from_camera);
    var colour: vec3<f32>;
    if ray.y < -0.001 {
        let distance_m = in.drop_m / ray.y;
        let place = in.over_sea + ray.xz * distance_m;
        colour = mix(sea(place / air.sea_period_m, distance_m), air.haze, haze_at(distance_m));
    } else {
        colour = mix(sky(ray), vec3(2.2, 2.0, 1.5), sun_disc(ray));
    }
    // Dithering, without which this slow gradient shows as bands.
    let grain = lattice(vec3(floor(in.clip.xy), 0.0), 256.0) - 0.5;
    return vec4(colour * (1.0 + 0.012 * grain), 1.0);
}
