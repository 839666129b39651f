// Defines the meadow's hashes and noise. Lattices are laid out in whole pixels of level 0, and
// their arithmetic wraps, so the ground is as exact 10,000 km out as at the origin. A `salt` is any
// number that makes one use of the noise differ from the others.

const METRE = 25.6;
// A painter returns this where it paints nothing.
const NO_INK = -1;

// `ground` sets this first, to the place that is being painted.
var<private> here: mq_Place;

// Returns the width of one pixel of this level.
fn pixel_width() -> f32 {
    return f32(1 << here.level);
}

fn cell_key(cell: vec2i, salt: u32) -> u32 {
    return u32(cell.x) * 0x9e3779b1u + u32(cell.y) * 0x85ebca77u + (here.seed * 64u + salt) * 0xc2b2ae3du;
}

fn cell_hash(cell: vec2i, salt: u32) -> u32 {
    var h = cell_key(cell, salt);
    h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
    h = (h ^ (h >> 13u)) * 0x297a2d39u;
    return h ^ (h >> 16u);
}

// Returns a hash's four bytes, each as a number from 0 to 1.
fn random4(h: u32) -> vec4f {
    return vec4f(vec4i((vec4u(h) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u))) * (1.0 / 255.0);
}

// Most of the ground's time goes here, so it mixes only once, and reads the well-mixed top bytes.
fn corner_slope(corner: vec2i, bits: u32, salt: u32, offset: vec2f) -> f32 {
    let key = cell_key(corner >> vec2u(bits), salt);
    let h = bitcast<i32>((key ^ (key >> 15u)) * 0x2c1b3c6du);
    return dot(vec2f(vec2i(h, h << 8u)), offset);
}

// Returns gradient noise, mostly within 0.6 of zero. Its cells are 2^bits / 13 pixels wide, and
// each octave's lattice is turned another way, so that no edge follows the axes.
fn gradient_noise(at: vec2i, bits: u32, salt: u32) -> f32 {
    let turn = select(vec2i(12, 5), vec2i(7, 11), (bits & 2u) == 0u);
    let p = at.x * turn + at.y * vec2i(-turn.y, turn.x) + i32(salt * 0x3779b1u);
    let side = 1 << bits;
    let corner = p & vec2i(-side);
    let f = vec2f(p - corner) / f32(side);
    let s = f * f * (3.0 - 2.0 * f);
    let a = corner_slope(corner, bits, salt, f);
    let b = corner_slope(corner + vec2i(side, 0), bits, salt, f - vec2f(1.0, 0.0));
    let c = corner_slope(corner + vec2i(0, side), bits, salt, f - vec2f(0.0, 1.0));
    let d = corner_slope(corner + side, bits, salt, f - 1.0);
    return mix(mix(a, b, s.x), mix(c, d, s.x), s.y) / f32(1 << 30u);
}

// A cell of a lattice whose rows are slid along at random, so that no columns show.
struct Plot {
    corner: vec2i,
    random: u32,
}

fn plot_at(at: vec2i, bits: vec2u, salt: u32) -> Plot {
    let row = at.y >> bits.y;
    let slide = i32(cell_hash(vec2i(77, row), salt) & ((1u << bits.x) - 1u));
    let cell = vec2i((at.x + slide) >> bits.x, row);
    return Plot((cell << bits) - vec2i(slide, 0), cell_hash(cell, salt));
}

// Returns the offset from this pixel to the middle of the nearest leaf. Shading a crown there, and
// not at the pixel, breaks its bands into clusters. Leaves are 4 to 8 pixels wide, and vanish after
// level 2.
fn to_leaf() -> vec2f {
    var nearest = vec2f(0.0);
    if here.level <= 2u {
        let bits = vec2u(4u + here.level / 2u);
        let side = f32(1 << bits.x);
        let p = here.at * vec2i(2, 3);
        let first = (p - (1 << (bits.x - 1u))) >> bits;
        nearest = vec2f(99.0);
        for (var n = 0; n < 4; n++) {
            let cell = first + vec2i(n & 1, n >> 1u);
            let to = vec2f((cell << bits) - p) + side * (0.1 + 0.8 * random4(cell_hash(cell, 1u)).xy);
            nearest = select(nearest, to, dot(to, to) < dot(nearest, nearest));
        }
    }
    return nearest / vec2f(2.0, 3.0) * select(1.0, 0.6, here.level == 2u);
}
