// A sphere whose surface is displaced by noise. The crests cool first, and the folds between them stay hot.

#import bevy_pbr::{forward_io::Vertex, mesh_functions, view_transformations::position_world_to_clip}
#import sortie::noise::solid_noise

struct Fire {
    seconds: f32,
    fade_s: f32,
    opacity: f32,
    glare: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> fire: Fire;

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) direction: vec3<f32>,
    @location(1) age_s: f32,
}

// Billow noise, from 0 to about 1: rounded lumps with sharp folds.
fn billow(direction: vec3<f32>, age_s: f32) -> f32 {
    var point = direction * 1.7 + vec3(20.0, 20.0 - 1.1 * age_s, 20.0);
    var weight = 0.85;
    var sum = 0.0;
    for (var octave = 0; octave < 3; octave++) {
        sum += weight * abs(2.0 * solid_noise(point) - 1.0);
        point = point.yzx * 2.1;
        weight *= 0.42;
    }
    return sum;
}

fn fire_ramp(heat: f32) -> vec3<f32> {
    var colour = mix(vec3(0.02, 0.015, 0.02), vec3(0.45, 0.04, 0.0), smoothstep(0.0, 0.25, heat));
    colour = mix(colour, vec3(1.6, 0.28, 0.0), smoothstep(0.2, 0.5, heat));
    colour = mix(colour, vec3(1.7, 0.85, 0.0), smoothstep(0.5, 0.8, heat));
    return mix(colour, vec3(1.8, 1.5, 0.6) * fire.glare, smoothstep(0.8, 1.1, heat));
}

@vertex
fn vertex(in: Vertex) -> Surface {
    let age_s = bitcast<f32>(mesh_functions::get_tag(in.instance_index));
    let pushed = in.position * (0.85 + 0.45 * billow(in.normal, age_s));
    let world = mesh_functions::get_world_from_local(in.instance_index) * vec4(pushed, 1.0);
    return Surface(position_world_to_clip(world.xyz), in.normal, age_s);
}

@fragment
fn fragment(in: Surface) -> @location(0) vec4<f32> {
    let heat = 1.25 - 1.15 * billow(normalize(in.direction), in.age_s) - 0.55 * in.age_s / fire.seconds;
    return vec4(fire_ramp(heat), fire.opacity * saturate((fire.seconds - in.age_s) / fire.fade_s));
}
