#define_import_path sortie::scene_uniform

// The share of the ambient light that a matte surface returns in Bevy's own shader.
const AMBIENT_SHARE: f32 = 0.452;

struct Lamp {
    position: vec3<f32>,
    inverse_square_range: f32,
    colour: vec3<f32>,
}

struct MapLamp {
    position: vec3<f32>,
    inverse_square_range: f32,
    colour: vec3<f32>,
    inverse_square_throw: f32,
    cone_axis: vec3<f32>,
    cone_offset: f32,
}

struct MapLight {
    grid_origin: vec3<f32>,
    cell_m: f32,
    grid_size_m: vec3<f32>,
    max_distance_cells: f32,
    indoor_light: vec3<f32>,
    shadow_m: f32,
    lamps: array<MapLamp, 16>,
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
    map: MapLight,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> scene: Scene;

fn fogged(colour: vec3<f32>, from_camera: vec3<f32>) -> vec3<f32> {
    return mix(colour, scene.fog, saturate((length(from_camera) - scene.fog_from_m) * scene.fog_per_m));
}
