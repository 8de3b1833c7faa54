// Lights each vertex. The art is flat faces with their shading in the vertex colours, so little is lost.

#import bevy_pbr::{forward_io::Vertex, mesh_view_bindings::view}
#import sortie::placement::{Placed, place}
#import sortie::scene_uniform::{AMBIENT_SHARE, Lamp, fogged, scene}
#import sortie::sight_line::is_faded_out

struct Paint {
    colour: vec4<f32>,
    emissive: vec3<f32>,
    sheen: f32,
    uv_transform: mat3x3<f32>,
    uses_second_uv: vec2<f32>,
    is_lit: f32,
    is_two_sided: f32,
    is_additive: f32,
    alpha_cutoff: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> paint: Paint;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var colour_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var colour_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var emissive_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var emissive_sampler: sampler;

struct Lit {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
    // Fog is found for each pixel, as a floor may be one large face whose corners are all far away.
    @location(1) from_camera: vec3<f32>,
#ifdef TEXTURED
    // The coordinates of the colour's texture, and of the emission's.
    @location(2) uv: vec4<f32>,
#endif
}

fn lamplight(lamp: Lamp, at: Placed) -> vec3<f32> {
    let toward = lamp.position - at.position;
    let square_m = max(dot(toward, toward), 0.01);
    let reach = square_m * lamp.inverse_square_range;
    let window = saturate(1.0 - reach * reach);
    return lamp.colour * (window * window / square_m * saturate(dot(at.normal, toward) * inverseSqrt(square_m)));
}

fn light_at(at: Placed) -> vec3<f32> {
    let sunward = dot(at.normal, scene.toward_sun);
    let sunlight = scene.sun * saturate(sunward);
    // An even ambient light would make every shaded face alike. Those that face the sky get more of it, and so
    // do those that face what the sun lights.
    let openness = 1.0 + 0.12 * at.normal.y + 0.45 * saturate(-sunward) * (1.0 - abs(at.normal.y));
    let lamps = lamplight(scene.lamps[0], at) + lamplight(scene.lamps[1], at)
        + lamplight(scene.lamps[2], at) + lamplight(scene.lamps[3], at);
    return AMBIENT_SHARE * openness * scene.ambient + sunlight + lamps;
}

@vertex
fn vertex(in: Vertex) -> Lit {
    var out: Lit;
    var at = place(in);
    out.clip = view.clip_from_world * vec4(at.position, 1.0);
    out.from_camera = at.position - view.world_position;
    let facing = -dot(at.normal, normalize(out.from_camera));
    at.normal *= select(1.0, -1.0, facing * paint.is_two_sided < 0.0);

    var colour = paint.colour;
#ifdef VERTEX_COLORS
    colour *= in.color;
#endif
    let light = light_at(at);
    var lit = (colour.rgb + paint.sheen) * light;
#ifdef SKINNED
    // A body has no shadow to set it off. It gets a rim of light, and a light from the camera that makes up for
    // any that it lacks, so that it keeps its colour in the shade.
    let rim = 1.0 - saturate(facing);
    let lack = saturate(0.9 - light.g);
    lit += rim * rim * rim * (0.6 * colour.rgb + 0.06) + colour.rgb * lack * (0.1 + 0.6 * saturate(facing));
#endif
    out.colour = vec4(mix(colour.rgb, lit, paint.is_lit), colour.a);

#ifdef TEXTURED
    var uv = in.uv.xyxy;
#ifdef VERTEX_UVS_B
    uv = mix(uv, in.uv_b.xyxy, paint.uses_second_uv.xxyy);
#endif
    out.uv = vec4((paint.uv_transform * vec3(uv.xy, 1.0)).xy, (paint.uv_transform * vec3(uv.zw, 1.0)).xy);
#else
    out.colour += vec4(paint.emissive, 0.0);
#endif
    return out;
}

@fragment
fn fragment(in: Lit) -> @location(0) vec4<f32> {
    var colour = in.colour;
#ifdef COLOUR_TEXTURE
    colour *= textureSample(colour_texture, colour_sampler, in.uv.xy);
#endif
#ifdef EMISSIVE_TEXTURE
    colour += vec4(paint.emissive * textureSample(emissive_texture, emissive_sampler, in.uv.zw).rgb, 0.0);
#else ifdef TEXTURED
    colour += vec4(paint.emissive, 0.0);
#endif

#ifdef MAY_DISCARD
    if colour.a < paint.alpha_cutoff {
        discard;
    }
#endif
#ifdef SEE_THROUGH
    if is_faded_out(view.world_position + in.from_camera, in.clip.xy) {
        discard;
    }
#endif

#ifdef NO_FOG
    let seen = colour.rgb;
#else
    let seen = fogged(colour.rgb, in.from_camera);
#endif
#ifdef BLEND_PREMULTIPLIED_ALPHA
    return mix(vec4(seen, colour.a), vec4(seen * colour.a, 0.0), paint.is_additive);
#else ifdef BLEND_ALPHA
    return vec4(seen, colour.a);
#else
    return vec4(seen, 1.0);
#endif
}
