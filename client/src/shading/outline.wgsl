// Swells a hull across the line of sight, and moves it back behind its model. The mesh's tag holds the colour of the
// bright line, and the ceiling in centimetres, where 255 is none.

#import bevy_pbr::{forward_io::Vertex, mesh_functions, mesh_view_bindings::view}
#import sortie::placement::place

// The bright line is this share of the view's height wide, but no less than a pixel, and within the two limits.
const WIDTH_SHARE = 0.0019;
const MIN_WIDTH_M = 0.012;
const MAX_WIDTH_M = 0.07;
// The dark line is this many times as wide.
const DARK_WIDTH = 1.4;
// The bright line is this far behind the model, so that it shows round the silhouette and not round every limb.
const BEHIND_M = 0.3;
const DARK_BEHIND_M = 0.42;
const DARK = vec3(0.012, 0.004, 0.006);

struct Line {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) colour: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Line {
    let placed = place(in);
    let is_dark = in.uv.x;
    let tag = mesh_functions::get_tag(in.instance_index);
    let bytes = vec4<f32>(vec4(tag, tag >> 8u, tag >> 16u, tag >> 24u) & vec4(255u));

    let from_camera = placed.position - view.world_position;
    let away = normalize(from_camera);
    let view_height_m = 2.0 * length(from_camera) / view.clip_from_view[1][1];
    let width_m = clamp(view_height_m * max(WIDTH_SHARE, 1.0 / view.viewport.w), MIN_WIDTH_M, MAX_WIDTH_M);
    let across = placed.normal - away * dot(placed.normal, away);
    var position = placed.position + across / max(length(across), 0.4) * width_m * (1.0 + DARK_WIDTH * is_dark);

    let origin = mesh_functions::get_world_from_local(in.instance_index)[3];
    position.y = select(min(position.y, origin.y + bytes.a / 100.0), position.y, bytes.a == 255.0);
    position += normalize(position - view.world_position) * mix(BEHIND_M, DARK_BEHIND_M, is_dark);
    let bright = 1.3 * pow(bytes.rgb / 255.0, vec3(2.2));
    return Line(view.clip_from_world * vec4(position, 1.0), mix(bright, DARK, is_dark));
}

@fragment
fn fragment(in: Line) -> @location(0) vec4<f32> {
    return vec4(in.colour, 1.0);
}
