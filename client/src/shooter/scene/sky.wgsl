// Haze at the horizon, deeper colour overhead, long clouds that the sun lights, and at night the stars.

#import bevy_pbr::{forward_io::Vertex, mesh_view_bindings::{globals, view}}

struct Sky {
    toward_sun: vec3<f32>,
    haze: vec3<f32>,
    low_sky: vec3<f32>,
    zenith: vec3<f32>,
    glow: vec3<f32>,
    cloud: vec3<f32>,
    cloud_cover: f32,
    cloud_streaks: f32,
    halo: vec3<f32>,
    stars: f32,
    disc: vec3<f32>,
    disc_opacity: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sky: Sky;

// The depth of a thing 100 km away, which is behind any map's own sky box.
const DEPTH = 1e-6;

struct Dome {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_camera: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Dome {
    let clip = view.clip_from_world * vec4(in.position, 0.0);
    return Dome(vec4(clip.xy, DEPTH * clip.w, clip.w), in.position);
}

fn cloud_cover(ray: vec3<f32>) -> f32 {
    let at = 1.5 * ray.xz / (ray.y + 0.18) + vec2(globals.time * 0.006, 0.0);
    let long = sin(at.y * 3.1 + 1.4 * sin(at.x * 0.9)) + 0.7 * sin(at.x * 1.7 - at.y * 1.3 + 2.0);
    let fine = 0.3 * sin(at.y * 13.0 + 2.0 * sin(at.x * 4.7)) + 0.12 * sin(at.x * 19.0 + at.y * 23.0);
    let edge = 0.7 - 2.7 * sky.cloud_cover;
    let solid = 1.3 + 0.5 * sky.cloud_cover + 0.9 * sky.cloud_streaks;
    let density = long + fine * (1.0 + 0.4 * sky.cloud_streaks);
    return smoothstep(edge, solid, density) * smoothstep(0.05, 0.22, ray.y);
}

// Cuts the sky into cells, and puts a star somewhere in each. Most are too faint to see.
fn starlight(ray: vec3<f32>) -> f32 {
    let at = 60.0 * ray.xz / (1.0 + ray.y);
    var chance = fract(floor(at).xyx * vec3(0.1031, 0.1030, 0.0973));
    chance += dot(chance, chance.yxz + 33.33);
    chance = fract((chance.xxy + chance.yzz) * chance.zyx);
    let from_star = distance(fract(at), 0.2 + 0.6 * chance.xy);
    return pow(chance.z, 10.0) * (1.0 - smoothstep(0.03, 0.13, from_star)) * smoothstep(0.03, 0.3, ray.y);
}

@fragment
fn fragment(in: Dome) -> @location(0) vec4<f32> {
    let toward = normalize(in.from_camera);
    let ray = vec3(toward.x, max(toward.y, 0.0), toward.z);
    let sunward = saturate(dot(ray, sky.toward_sun) * 0.5 + 0.5);
    var colour = mix(sky.haze, sky.low_sky, smoothstep(0.0, 0.28, ray.y));
    colour = mix(colour, sky.zenith, smoothstep(0.12, 0.62, ray.y));
    colour = mix(colour, sky.glow, 0.75 * pow(sunward, 7.0) * (1.0 - smoothstep(0.2, 0.85, ray.y)));
    let clouds = cloud_cover(ray);
    colour = mix(colour, mix(sky.cloud, sky.glow * 1.1, pow(sunward, 4.0)), 0.5 * clouds);
#ifdef STARS
    colour += sky.stars * starlight(ray) * (1.0 - clouds);
#endif
    let from_sun = distance(ray, sky.toward_sun);
    colour += sky.halo * exp(-9.0 * from_sun);
    colour = mix(colour, sky.disc, sky.disc_opacity * (1.0 - smoothstep(0.04, 0.046, from_sun)));
    // Without a little grain, so slow a gradient shows as bands.
    let grain = fract(52.98 * fract(dot(in.clip.xy, vec2(0.0671, 0.00584)))) - 0.5;
    return vec4(colour * (1.0 + 0.015 * grain), 1.0);
}
