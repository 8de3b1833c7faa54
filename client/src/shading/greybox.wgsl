// The look of a mesh that has no material: a tiled floor and block walls, laid out in the world's own metres.
// They show size, distance and slope. Their colours are cool and quiet, as enemies are orange.

#define_import_path sortie::greybox

const FLOOR = vec3(0.20, 0.26, 0.35);
const SLOPE = vec3(0.27, 0.37, 0.46);
const WALL = vec3(0.76, 0.70, 0.60);
const CEILING = vec3(0.46, 0.48, 0.53);
// A stripe of this colour runs round the walls at each storey, and leads the eye into the distance.
const STRIPE = vec3(0.08, 0.24, 0.58);
const STRIPE_M = 0.3;
const STOREY_M = 4.0;
// What is far away turns toward this colour, which sets it apart from a nearer wall of the same stone.
const DISTANT = vec3(0.50, 0.66, 0.90);

// Returns a number from -0.5 to 0.5 that is the same all over one tile.
fn tile_tone(tile: vec2<f32>) -> f32 {
    let mixed = fract(tile * vec2(0.7548777, 0.5698403) + tile.yx * vec2(0.3183099, 0.4142136));
    return fract(17.0 * mixed.x * (mixed.y + 3.7)) - 0.5;
}

// Returns how much of a pixel the joints between unit tiles cover. A joint that is thinner than the pixel
// grows fainter and not narrower, so it does not shimmer.
fn joints(at: vec2<f32>, pixel: vec2<f32>, width: vec2<f32>) -> f32 {
    let drawn = max(width, 2.0 * pixel);
    let from_joint = 0.5 - abs(fract(at) - 0.5);
    let cover = saturate((0.5 * drawn - from_joint) / pixel + 0.5) * width / drawn;
    return max(cover.x, cover.y);
}

// `paint` is the mesh's vertex colour, and `face` the normal of its flat triangle.
fn greybox_colour(paint: vec3<f32>, position: vec3<f32>, face: vec3<f32>, distance_m: f32) -> vec3<f32> {
    let is_wall = abs(face.y) < 0.6;
    // The threshold is off 45 degrees, where many walls stand and rounding would choose by chance.
    let faces_x = abs(face.x) > 0.75;
    let metres = select(position.xz, select(position.xy, position.zy, faces_x), is_wall);
    let spread_m = max(fwidth(position), vec3(1e-4));
    let pixel_m = select(spread_m.xz, select(spread_m.xy, spread_m.zy, faces_x), is_wall);
    let tile_m = select(vec2(1.0), vec2(2.0, 1.0), is_wall);
    let pixel = pixel_m / tile_m;
    var at = metres / tile_m;
    at.x += select(0.0, 0.5 * floor(at.y), is_wall);
    let sharpness = saturate(1.5 - 4.0 * max(pixel.x, pixel.y));

    var colour = mix(SLOPE, FLOOR, smoothstep(0.95, 0.99, face.y));
    colour = select(colour, CEILING, face.y < 0.0);
    let in_storey_m = STOREY_M * abs(fract((metres.y - 1.5) / STOREY_M + 0.5) - 0.5);
    let stripe = saturate((0.5 * STRIPE_M - in_storey_m) / pixel_m.y + 0.5) * min(STRIPE_M / pixel_m.y, 1.0);
    colour = select(colour, mix(WALL, STRIPE, stripe), is_wall);

    colour = mix(colour, DISTANT, 0.5 * smoothstep(8.0, 60.0, distance_m));

    // A vertex colour with a hue replaces the palette's. A grey one is shading, and only darkens it.
    let brightest = max(paint.r, max(paint.g, paint.b));
    let saturation = 1.0 - min(paint.r, min(paint.g, paint.b)) / max(brightest, 0.001);
    colour = paint * mix(colour, vec3(0.75), saturate(3.0 * saturation));

    let seams = joints(at, pixel, 0.03 / tile_m);
    // Squares of four tiles a side still show where single tiles are too small to.
    let wave = (abs(fract(at / 8.0 + 0.25) - 0.5) - 0.25) * 16.0 / pixel;
    let squares = select(clamp(wave.x, -1.0, 1.0) * clamp(wave.y, -1.0, 1.0), 0.0, is_wall);
    return colour * (1.0 + sharpness * (0.16 * tile_tone(floor(at)) - 0.4 * seams) + 0.09 * squares);
}
