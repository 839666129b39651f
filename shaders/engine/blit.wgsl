// Puts a picture in the studio's window, texel for pixel, with no filtering.

struct Placement {
    corner_px: vec2f,
    texels_per_px: vec2f,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<uniform> placement: Placement;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn copy(@builtin(position) at_px: vec4f) -> @location(0) vec4f {
    let texel = vec2i((at_px.xy - placement.corner_px) * placement.texels_per_px);
    return vec4f(textureLoad(picture, texel, 0).rgb, 1.0);
}
