// Dusk: haze at the horizon, deep blue overhead, and long clouds that the sun lights from below.

#import bevy_pbr::{forward_io::Vertex, mesh_view_bindings::{globals, view}}
#import sortie::placement::place

struct Sky {
    haze: vec3<f32>,
    toward_sun: vec3<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sky: Sky;

const ROSE = vec3(0.36, 0.19, 0.36);
const ZENITH = vec3(0.035, 0.06, 0.22);
const EMBER = vec3(1.0, 0.42, 0.12);
const CLOUD = vec3(0.72, 0.30, 0.30);

struct Dome {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_camera: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Dome {
    let position = place(in).position;
    return Dome(view.clip_from_world * vec4(position, 1.0), position - view.world_position);
}

fn cloud_cover(ray: vec3<f32>) -> f32 {
    let at = 1.5 * ray.xz / (ray.y + 0.18) + vec2(globals.time * 0.006, 0.0);
    let long = sin(at.y * 3.1 + 1.4 * sin(at.x * 0.9)) + 0.7 * sin(at.x * 1.7 - at.y * 1.3 + 2.0);
    let fine = 0.3 * sin(at.y * 13.0 + 2.0 * sin(at.x * 4.7)) + 0.12 * sin(at.x * 19.0 + at.y * 23.0);
    return smoothstep(0.7, 1.3, long + fine) * smoothstep(0.05, 0.22, ray.y);
}

@fragment
fn fragment(in: Dome) -> @location(0) vec4<f32> {
    let toward = normalize(in.from_camera);
    let ray = vec3(toward.x, max(toward.y, 0.0), toward.z);
    let sunward = saturate(dot(ray, sky.toward_sun) * 0.5 + 0.5);
    var colour = mix(sky.haze, ROSE, smoothstep(0.0, 0.28, ray.y));
    colour = mix(colour, ZENITH, smoothstep(0.12, 0.62, ray.y));
    colour = mix(colour, EMBER, 0.75 * pow(sunward, 7.0) * (1.0 - smoothstep(0.2, 0.85, ray.y)));
    colour = mix(colour, mix(CLOUD, EMBER * 1.1, pow(sunward, 4.0)), 0.5 * cloud_cover(ray));
    let from_sun = distance(ray, sky.toward_sun);
    colour += vec3(0.6, 0.4, 0.15) * exp(-9.0 * from_sun);
    colour = mix(colour, vec3(2.4, 1.9, 1.1), 1.0 - smoothstep(0.04, 0.046, from_sun));
    // Without a little grain, so slow a gradient shows as bands.
    let grain = fract(52.98 * fract(dot(in.clip.xy, vec2(0.0671, 0.00584)))) - 0.5;
    return vec4(colour * (1.0 + 0.015 * grain), 1.0);
}
