#define_import_path sortie::air

struct Air {
    haze: vec3<f32>,
    haze_from_m: f32,
    toward_sun: vec3<f32>,
    haze_to_m: f32,
    sea_depth_m: f32,
    sea_period_m: f32,
    // Two colours each, as in `Weather`.
    sky: array<vec3<f32>, 2>,
    sea: array<vec3<f32>, 2>,
    cloud: array<vec3<f32>, 2>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> air: Air;

const SUNLIGHT = vec3(1.1, 0.98, 0.78);
// The sun's disc is lower than the directional light, so that it is in view.
const SUN = vec3(0.2403, 0.1155, -0.9638);

// The colour of the empty sky, looking along `ray`.
fn sky(ray: vec3<f32>) -> vec3<f32> {
    let height = max(ray.y, 0.0);
    let blue = mix(air.sky[0], air.sky[1], smoothstep(0.02, 0.55, height));
    let clear = mix(blue, air.haze, exp(-17.0 * height));
    let from_sun = distance(ray, SUN);
    let glow = 1.3 * exp(-9.0 * from_sun) * smoothstep(-0.01, 0.09, height);
    return mix(clear, SUNLIGHT, min(glow, 1.0));
}

// The share of the sun's disc, from 0 to 1, in the colour seen along `ray`.
fn sun_disc(ray: vec3<f32>) -> f32 {
    return 1.0 - smoothstep(0.022, 0.034, distance(ray, SUN));
}

// The strength of the haze at a distance. It has the same falloff as the fog on the islands.
fn haze_at(distance_m: f32) -> f32 {
    return saturate((distance_m - air.haze_from_m) / (air.haze_to_m - air.haze_from_m));
}
