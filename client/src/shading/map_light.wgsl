// The light that falls on a place in a host's own map. A light's colour is that of a white surface that faces
// it.

#define_import_path sortie::map_light

#import sortie::scene_uniform::{AMBIENT_SHARE, scene}

@group(#{MATERIAL_BIND_GROUP}) @binding(101) var grid_texture: texture_3d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var grid_sampler: sampler;

// The grid is read at these two distances from a surface, in cells. Any nearer, and the cells behind the
// surface would shade it.
const NEAR_CELLS = 1.4;
const FAR_CELLS = 4.5;

// How much of each kind of light reaches a place, from 0 to 1.
struct Shelter {
    sun: f32,
    sky: f32,
    // The daylight that comes round corners.
    spill: f32,
    // This is less in a corner, and under or beside anything.
    clearance: f32,
}

struct Beam {
    toward: vec3<f32>,
    colour: vec3<f32>,
}

// Returns the distance to the nearest surface in cells, and the shares of the sky, the sun and the spilt
// daylight.
fn read_grid(position: vec3<f32>) -> vec4<f32> {
    let at = (position - scene.map.grid_origin) / scene.map.grid_size_m;
    let texel = textureSampleLevel(grid_texture, grid_sampler, at, 0.0);
    // Nothing is known of what lies outside the grid, so it is taken to be in the open.
    let outside_m = (abs(at - 0.5) - 0.5) * scene.map.grid_size_m;
    let outside = saturate(max(outside_m.x, max(outside_m.y, outside_m.z)) / 4.0);
    return mix(texel, vec4(1.0), outside) * vec4(scene.map.max_distance_cells, vec3(1.0));
}

fn shelter_of_surface(position: vec3<f32>, normal: vec3<f32>) -> Shelter {
    let step = normal * scene.map.cell_m;
    let near = read_grid(position + step * NEAR_CELLS);
    let far = read_grid(position + step * FAR_CELLS);
    // Over an open surface, the nearest thing is that surface itself.
    let crowding = 1.0 - saturate(vec2(near.x / NEAR_CELLS, far.x / FAR_CELLS));
    let shade = 1.0 - vec2(0.55, 0.45) * crowding * sqrt(crowding);
    return Shelter(smoothstep(0.25, 0.75, near.z), near.y, near.w, shade.x * shade.y);
}

// A body is not in the grid, and the floor must not shade its legs.
fn shelter_of_body(position: vec3<f32>) -> Shelter {
    let here = read_grid(position + vec3(0.0, scene.map.cell_m, 0.0));
    return Shelter(smoothstep(0.25, 0.75, here.z), here.y, here.w, 1.0);
}

// The light from all round. It differs by direction, so that no two faces of a box look alike in the shade.
fn ambient_light(direction: vec3<f32>, shelter: Shelter) -> vec3<f32> {
    let from_sky = AMBIENT_SHARE * scene.ambient;
    let from_ground = 0.55 * from_sky + 0.16 * scene.toward_sun.y * scene.sun;
    let outdoors = mix(from_ground, 1.15 * from_sky, 0.5 + 0.5 * direction.y);
    let spilt = shelter.spill * (0.1 * from_sky + 0.2 * scene.toward_sun.y * scene.sun);
    let indoors = (scene.map.indoor_light + spilt) * (1.0 + 0.25 * direction.y);
    let sideways = 1.0 + dot(direction.xz, vec2(0.26, 0.11));
    // A wall in the open sees only half of the sky, and a doorway's floor much less.
    let openness = 1.0 - pow(1.0 - saturate(shelter.sky), 4.0);
    return mix(indoors, outdoors, openness) * sideways * shelter.clearance;
}

fn lamp_beam(index: u32, position: vec3<f32>) -> Beam {
    let lamp = scene.map.lamps[index];
    let offset = lamp.position - position;
    let square_m = max(dot(offset, offset), 1e-4);
    let toward = offset * inverseSqrt(square_m);
    let reach = square_m * lamp.inverse_square_range;
    let window = saturate(1.0 - reach * reach);
    let cone = saturate(dot(toward, lamp.cone_axis) + lamp.cone_offset);
    // This is the law of inverse squares, but for a lamp of some size, which does not burn out the wall it is
    // on.
    let falloff = 1.4 / (0.4 + square_m * lamp.inverse_square_throw);
    return Beam(toward, lamp.colour * (window * window * cone * cone * falloff));
}
