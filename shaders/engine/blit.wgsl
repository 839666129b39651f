// Puts a picture in the studio's window, texel for pixel with no filtering, or else magnified smoothly.

struct Placement {
    corner_px: vec2f,
    texels_per_px: vec2f,
    // Both are 1 for a picture that is magnified smoothly, and otherwise 0.
    softness: vec2f,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<uniform> placement: Placement;
@group(0) @binding(2) var bilinear: sampler;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn copy(@builtin(position) at_px: vec4f) -> @location(0) vec4f {
    let place = (at_px.xy - placement.corner_px) * placement.texels_per_px;
    if placement.softness.x == 0.0 {
        return vec4f(textureLoad(picture, vec2i(place), 0).rgb, 1.0);
    }
    // Two taps along one diagonal round off the steps that one would leave in a slanting edge.
    let size = vec2f(textureDimensions(picture));
    let first = textureSampleLevel(picture, bilinear, (place + vec2f(0.3, 0.12)) / size, 0.0);
    let second = textureSampleLevel(picture, bilinear, (place - vec2f(0.3, 0.12)) / size, 0.0);
    return vec4f(0.5 * (first.rgb + second.rgb), 1.0);
}
