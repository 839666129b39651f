// Helpers that many kernels use: tiles and pixels, the figure's box, rays and colours.

const mq_small_tile_px = 4u;
const mq_large_tile_px = 16u;
// A depth that stands for a miss.
const mq_far = 1e30;

// Returns how many tiles with this side cover the picture, across and down.
fn mq_tiles(tile_px: u32) -> vec2u {
    return (mq_frame.camera.size_px + tile_px - 1u) / tile_px;
}

fn mq_tile_count(tile_px: u32) -> u32 {
    return mq_tiles(tile_px).x * mq_tiles(tile_px).y;
}

// Rounds numbers from 0 to 2^23 down to integers. Added to 2^23, an integer lies in a float's last
// bits. A software adapter converts each lane by itself, which takes twenty times as long.
fn mq_floor(numbers: vec4f) -> vec4u {
    return bitcast<vec4u>(floor(numbers) + 8388608.0) & vec4u(0x7fffffu);
}

// Packs a tile or a pixel into one word, with x in the low half and y in the high.
fn mq_pack(at: vec2u) -> u32 {
    return at.x | (at.y << 16u);
}

fn mq_unpack(word: u32) -> vec2u {
    return vec2u(word & 0xffffu, word >> 16u);
}

fn mq_index_to_xy(index: u32, width: u32) -> vec2u {
    let row = index / width;
    return vec2u(index - row * width, row);
}

// Returns the pixel of a small tile that an item stands for. Sixteen items in a row make one tile.
fn mq_pixel_in_tile(tile: vec2u, item: u32) -> vec2u {
    return tile * mq_small_tile_px + vec2u(item & 3u, (item >> 2u) & 3u);
}

fn mq_pixel_index(pixel: vec2u) -> u32 {
    return pixel.y * mq_frame.camera.size_px.x + pixel.x;
}

fn mq_scratch_point(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(mq_scratch[at], mq_scratch[at + 1u], mq_scratch[at + 2u]));
}

// Returns how far a point is outside the figure's box, along the axis on which it is farthest out.
// The distance to the figure is at least this.
fn mq_outside_box_m(p: vec3f) -> f32 {
    let past = max(mq_frame.field.min_m - p, p - mq_frame.field.max_m);
    return max(past.x, max(past.y, past.z));
}

// Makes the figure's own distance safe to march: repairs it, replaces NaN, and cuts it off at the
// edge of the searched space. NaN is told by its bits, since a driver may assume that there is
// none.
fn mq_corrected_m(p: vec3f, figure_m: f32) -> f32 {
    let is_nan = (bitcast<u32>(figure_m) << 1u) > 0xff000000u;
    let given_m = select(min(figure_m * mq_frame.field.scale - mq_frame.field.swell_m, 1e4), 1e4, is_nan);
    let corner = abs(p);
    let least_m = max(max(corner.x, max(corner.y, corner.z)) - mq_frame.field.extent_m, mq_outside_box_m(p) - mq_frame.field.slack_m);
    return max(given_m, least_m);
}

// A repaired field is far from a true distance, so nothing is inferred from its slope or its empty balls.
fn mq_is_repaired() -> bool {
    return mq_frame.field.slack_m == 0.0;
}

// Limits a ray's step. A repair is measured only near the surface, so within the box a repaired
// field is trusted for only 2% of the box's diagonal.
fn mq_limit_step_m(p: vec3f, distance_m: f32) -> f32 {
    let near_m = 0.02 * distance(mq_frame.field.min_m, mq_frame.field.max_m);
    return min(distance_m, max(mq_outside_box_m(p), near_m) + mq_frame.field.slack_m);
}

// Returns the direction from the eye through a place in the picture.
fn mq_ray(at_px: vec2f) -> vec3f {
    let across = (at_px - mq_frame.camera.center_px) / mq_frame.camera.focal_px;
    return normalize(mq_frame.camera.forward + across.x * mq_frame.camera.right - across.y * mq_frame.camera.up);
}

// Returns the depths at which a ray enters and leaves the figure's box, grown by `margin_m`. The
// ray misses the box if x > y.
fn mq_box_span(origin: vec3f, ray: vec3f, margin_m: f32) -> vec2f {
    let inverse = 1.0 / select(ray, vec3f(1e-12), abs(ray) < vec3f(1e-12));
    let a = (mq_frame.field.min_m - margin_m - origin) * inverse;
    let b = (mq_frame.field.max_m + margin_m - origin) * inverse;
    let near = min(a, b);
    let far = max(a, b);
    return vec2f(max(max(near.x, near.y), max(near.z, 0.0)), min(min(far.x, far.y), far.z));
}

fn mq_encode_srgb(linear: vec4f) -> u32 {
    let c = saturate(linear.rgb);
    let curved = 1.055 * pow(max(c, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    let bytes = mq_floor(255.0 * saturate(vec4f(select(curved, 12.92 * c, c <= vec3f(0.0031308)), linear.a)) + 0.5);
    return bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}

fn mq_decode_srgb(word: u32) -> vec4f {
    let c = unpack4x8unorm(word);
    let curved = pow((c.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curved, c.rgb / 12.92, c.rgb <= vec3f(0.04045)), c.a);
}
