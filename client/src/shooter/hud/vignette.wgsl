// Tints the corners of a node, and leaves its middle clear.

#import bevy_ui::ui_vertex_output::UiVertexOutput

@group(1) @binding(0) var<uniform> tint: vec4<f32>;

// The tint begins at this share of the way from the middle to a corner.
const CLEAR = 0.62;

@fragment
fn fragment(in: UiVertexOutput) -> @location(0) vec4<f32> {
    let outward = length(in.uv - 0.5) * sqrt(2.0);
    return vec4(tint.rgb, tint.a * saturate((outward - CLEAR) / (1.0 - CLEAR)));
}
