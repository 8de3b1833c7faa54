// Draws a soft shape on a quad. The mesh's tag holds the colour, with the shape in the lowest bit of each channel.

#import bevy_pbr::{forward_io::Vertex, mesh_functions, mesh_view_bindings::view}

struct Quad {
    @builtin(position) clip: vec4<f32>,
    // From -1 to 1 across the quad, and from its top to its bottom.
    @location(0) place: vec2<f32>,
    @location(1) @interpolate(flat) paint: vec4<f32>,
    @location(2) @interpolate(flat) shape: u32,
}

@vertex
fn vertex(in: Vertex) -> Quad {
    let world = mesh_functions::get_world_from_local(in.instance_index) * vec4(in.position, 1.0);
    let tag = mesh_functions::get_tag(in.instance_index);
    let bytes = vec4(tag, tag >> 8u, tag >> 16u, tag >> 24u) & vec4(255u);
    let paint = vec4<f32>(bytes) / 255.0;
    let linear = vec4(pow(paint.rgb, vec3(2.2)), paint.a);
    let shape = (bytes.r & 1u) | ((bytes.g & 1u) << 1u) | ((bytes.b & 1u) << 2u) | ((bytes.a & 1u) << 3u);
    return Quad(view.clip_from_world * world, in.uv * 2.0 - 1.0, linear, shape);
}

// Light covers a little of what is behind it, or it would vanish against a bright wall.
fn light(colour: vec3<f32>, strength: f32) -> vec4<f32> {
    let core = smoothstep(0.55, 0.95, strength);
    return vec4(colour * strength * 1.6 + vec3(1.6, 1.4, 1.0) * core, min(strength * 1.2, 0.9));
}

// Fills a shape, and gives it a dark edge. `outside` is the distance from the shape, and `pixel` a pixel's size.
fn edged(paint: vec4<f32>, outside: f32, pixel: f32) -> vec4<f32> {
    let fill = saturate(0.5 - outside / pixel);
    let cover = saturate(0.5 - (outside - 0.2) / pixel);
    return vec4(paint.rgb * 1.2 * fill, cover) * paint.a;
}

@fragment
fn fragment(in: Quad) -> @location(0) vec4<f32> {
    let paint = in.paint;
    let colour = paint.rgb;
    let place = in.place;
    let radius = length(place);
    let inward = saturate(1.0 - radius);
    let pixel = max(length(fwidth(place)), 0.001);
    switch in.shape {
        case 0u: {
            return light(colour, smoothstep(0.0, 1.0, inward) * paint.a);
        }
        case 1u: {
            let angle = atan2(place.y, place.x);
            let point = pow(1.0 - abs(sin(angle * 4.5)), 1.5) * (0.65 + 0.35 * cos(angle * 4.0));
            let spikes = saturate(1.7 * (1.0 - radius / mix(0.4, 1.0, point)));
            return light(colour, max(spikes, 0.5 * inward * inward) * paint.a);
        }
        case 2u: {
            let band = 1.0 - smoothstep(0.02, 0.06, abs(radius - 0.9));
            let cover = max(band, 0.25 * radius * radius * step(radius, 0.9)) * paint.a;
            return vec4(colour * 1.3, 1.0) * cover;
        }
        case 4u: {
            let from_stroke = abs(place.y - 0.35 + 0.9 * abs(place.x)) * 0.74 - 0.2;
            return edged(paint, max(from_stroke, abs(place.x) - 0.7), pixel);
        }
        case 5u: {
            return edged(paint, radius - 0.6, pixel);
        }
        case 6u: {
            let across = smoothstep(0.0, 1.0, 1.0 - abs(place.x));
            let along = (0.5 + 0.5 * place.y) * (1.0 - smoothstep(0.9, 1.0, place.y));
            let cover = across * along * paint.a;
            return vec4(colour * 1.5 + 0.5 * pow(across, 4.0), 1.0) * cover;
        }
        case 7u: {
            return vec4(colour * 1.3, 1.0) * saturate((1.0 - radius) / pixel) * paint.a;
        }
        case 8u: {
            return vec4(colour * 1.3, 1.0) * paint.a;
        }
        case 9u: {
            let across = smoothstep(0.0, 0.8, 1.0 - abs(place.x));
            return vec4(colour * 1.6 + 0.1 * pow(across, 8.0), 1.0) * across * paint.a;
        }
        case 10u: {
            return edged(paint, max(abs(place.x) - 0.7, 2.5 * (abs(place.y) - 0.9)), 0.5 * pixel);
        }
        default: {
            return vec4(colour, 1.0) * smoothstep(0.0, 0.7, inward) * paint.a;
        }
    }
}
