#define_import_path sortie::scene_uniform

struct Lamp {
    position: vec3<f32>,
    inverse_square_range: f32,
    colour: vec3<f32>,
}

struct Scene {
    sun: vec3<f32>,
    fog_from_m: f32,
    toward_sun: vec3<f32>,
    fog_per_m: f32,
    ambient: vec3<f32>,
    fog: vec3<f32>,
    feet: vec3<f32>,
    fade: f32,
    lamps: array<Lamp, 4>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> scene: Scene;
