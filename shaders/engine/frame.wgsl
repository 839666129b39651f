// What every kernel shares. Kernels are one-dimensional: each invocation takes one item of a slice,
// and hands it to a function `mq_NAME_item`. `src/program/kernel.rs` writes their entry points.
//
// A `continuing` block must not read a `let` of its loop's body: naga writes that wrongly for Metal
// and Direct3D.

struct mq_Frame {
    eye_m: vec3f,
    focal_px: f32,
    right: vec3f,
    phase: f32,
    up: vec3f,
    occlusion_reach_m: f32,
    forward: vec3f,
    penumbra: f32,
    // A box that holds the figure, with room to spare.
    min_m: vec3f,
    // The field is cut off this far from the origin.
    extent_m: f32,
    max_m: vec3f,
    shown_pass: u32,
    to_sun: vec3f,
    // 1 for a pixel's middle, 4 for its corners, 12 for the rest, or all 16 of those.
    samples: u32,
    sun: vec3f,
    // The side of a cone kernel's tiles.
    tile_px: u32,
    sky: vec3f,
    // The side of the ground's shadow map, in texels.
    ground_side: u32,
    background: vec3f,
    // Whether items go through `mq_lists`, or cover the whole picture.
    listed: u32,
    center_px: vec2f,
    size_px: vec2u,
    ground_min_m: vec2f,
    ground_size_m: vec2f,
    first_item: u32,
    end_item: u32,
    // The edge pixel, or the sketch's, that comes first in `mq_scratch`.
    first_edge: u32,
    // Always 3, but the compiler does not know that.
    canary: u32,
    // A pixel is an edge if the colour bends more than x between its neighbours, and a hard edge
    // if it bends more than y between its own corners.
    edge_bends: vec2f,
    // The meadow's.
    seed: u32,
    season: u32,
    // One level of the tube grid, and where its cells, its parent's and its lists are in `mq_grid`.
    grid_min_m: vec3f,
    cell_m: f32,
    grid_cells: vec3u,
    segments: u32,
    level_at: u32,
    parent_at: u32,
    lists_at: u32,
    lists_end: u32,
    // The sketch's: how many items it has room for, and where it has got to.
    sketched: u32,
    step: u32,
    errand: u32,
    // For sprites: a thin tube that is narrower than this is a wire.
    wire_m: f32,
    // The remedy for a field that is no fair distance: it is scaled, and thickened. For one that is
    // fair, the slack is vast, and lifts the limits that the figure's box would set.
    field_scale: f32,
    swell_m: f32,
    slack_m: f32,
    // If it is 1, 2 or 4, only so many pixels of each small tile are drawn.
    scouts: u32,
}

struct mq_Counts {
    // 0 if all is well, 1 if the driver cut the engine's loops short, else 1 more than the number
    // of the author's loop that overran, or `mq_abandoned`.
    cut_short: atomic<u32>,
    // Sixteen for each small tile that is listed, and the workgroups across that cover those.
    live_pixels: atomic<u32>,
    live_columns: atomic<u32>,
    hard_edges: atomic<u32>,
    edges: atomic<u32>,
    listed: atomic<u32>,
    // The proof that a dispatch ran to its end. Metal reports one that it has killed as complete.
    finished: atomic<u32>,
    // Goes up by about one for every 128 turns of the author's loops. It starts as far below
    // `mq_loop_work_limit` as this submit may go.
    loop_work: atomic<u32>,
}

const mq_loop_work_limit = 0x80000000u;
const mq_abandoned = 0xffffffffu;

@group(0) @binding(0) var<uniform> mq_frames: array<mq_Frame, 2>;
@group(0) @binding(1) var<uniform> mq_knobs: array<vec4u, 4096>;
@group(0) @binding(2) var<storage, read_write> mq_counts: mq_Counts;
// sRGB with straight alpha.
@group(0) @binding(3) var<storage, read_write> mq_pixels: array<u32>;
// The depth at which each small tile's rays may start; after those, each large tile's.
@group(0) @binding(4) var<storage, read_write> mq_starts: array<f32>;
// The small tiles whose cones met the figure; after room for all of those, the hard edges of the
// present batch.
@group(0) @binding(5) var<storage, read_write> mq_lists: array<u32>;
// Probes and their distances, the samples of edge pixels, or the ground's shadow map.
@group(0) @binding(6) var<storage, read_write> mq_scratch: array<u32>;
// The edge pixels.
@group(0) @binding(7) var<storage, read_write> mq_edges: array<u32>;

// Mesa's software adapter compiles a kernel again at every dispatch if it can see a branch that
// depends on uniforms alone. So they are mixed with a number that it cannot know to be 0.
var<private> mq_zero: u32;
var<private> mq_frame: mq_Frame;

const mq_small_tile_px = 4u;
const mq_large_tile_px = 16u;
const mq_nowhere = 1e30;

struct mq_Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

// Every kernel starts here. Workgroups come in sixteen rows, which are dealt the items in turn, or
// one of a software adapter's threads would get the whole figure and another the empty sky.
fn mq_item(me: mq_Invocation) -> u32 {
    mq_zero = me.group.z;
    mq_frame = mq_frames[mq_zero];
    mq_heed_overrun();
    return mq_frame.first_item + (me.group.x * 16u + me.group.y) * 64u + me.lane;
}

// Once a loop has overrun anywhere, or the submit is abandoned, the invocations that have not begun
// take no item. This is emptied for a figure with no loops.
fn mq_heed_overrun() {
    if atomicLoad(&mq_counts.cut_short) != 0u {
        mq_frame.end_item = 0u;
    }
}

// Abandons the submit once its loops have turned too often. This too is emptied for a figure with no
// loops.
fn mq_count_loop_work() {
    let loop_work = mq_turns / 16u;
    if loop_work > 0u {
        if atomicAdd(&mq_counts.loop_work, loop_work) > mq_loop_work_limit {
            atomicMax(&mq_counts.cut_short, mq_abandoned);
        }
    }
}

// Every invocation ends here.
fn mq_end(me: mq_Invocation) {
    // Mesa's software adapter ends every loop, in silence, once an invocation has looped 65,535
    // times. After that, this loop is ended too.
    var proof = 1u;
    for (var turn = 0u; turn < mq_frame.canary; turn++) {
        proof = proof * 3u + turn;
    }
    if proof != 32u || mq_turns > mq_turns_allowed {
        atomicMax(&mq_counts.cut_short, 1u + select(0u, mq_suspect, mq_turns > mq_turns_a_call / 4u));
    }
    // No GPU runs fewer than eight lanes in step, so one speaks for its neighbours.
    if me.lane % 8u == 0u {
        atomicAdd(&mq_counts.finished, 1u);
        mq_count_loop_work();
    }
}

fn mq_tiles(tile_px: u32) -> vec2u {
    return (mq_frame.size_px + tile_px - 1u) / tile_px;
}

fn mq_tile_count(tile_px: u32) -> u32 {
    return mq_tiles(tile_px).x * mq_tiles(tile_px).y;
}

// Tiles and pixels are listed as one word, x low and y high.
fn mq_pack(at: vec2u) -> u32 {
    return at.x | (at.y << 16u);
}

fn mq_unpack(word: u32) -> vec2u {
    return vec2u(word & 0xffffu, word >> 16u);
}

fn mq_in_rows(index: u32, width: u32) -> vec2u {
    let row = index / width;
    return vec2u(index - row * width, row);
}

// Sixteen items make a small tile.
fn mq_tile_pixel(item: u32) -> vec2u {
    var tile = mq_in_rows(item >> 4u, mq_tiles(mq_small_tile_px).x);
    if mq_frame.listed != 0u {
        tile = mq_unpack(mq_lists[item >> 4u]);
    }
    return tile * mq_small_tile_px + vec2u(item & 3u, (item >> 2u) & 3u);
}

fn mq_edge_pixel(edge: u32) -> vec2u {
    if mq_frame.samples == 12u {
        return mq_unpack(mq_lists[mq_tile_count(mq_small_tile_px) + edge]);
    }
    if mq_frame.listed != 0u {
        return mq_unpack(mq_edges[mq_frame.first_edge + edge]);
    }
    return mq_in_rows(mq_frame.first_edge + edge, mq_frame.size_px.x);
}

fn mq_pixel_index(pixel: vec2u) -> u32 {
    return pixel.y * mq_frame.size_px.x + pixel.x;
}

fn mq_scratch_point(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(mq_scratch[at], mq_scratch[at + 1u], mq_scratch[at + 2u]));
}

// The least that the distance can be, going by the figure's box.
fn mq_off_box_m(p: vec3f) -> f32 {
    let past = max(mq_frame.min_m - p, p - mq_frame.max_m);
    return max(past.x, max(past.y, past.z));
}

// What the engine makes of the figure's own distance. NaN is told by its bits, since a driver may
// take it that there is none.
fn mq_cut_off(p: vec3f, figure_m: f32) -> f32 {
    let is_nan = (bitcast<u32>(figure_m) << 1u) > 0xff000000u;
    let given_m = select(min(figure_m * mq_frame.field_scale - mq_frame.swell_m, 1e4), 1e4, is_nan);
    let corner = abs(p);
    let least_m = max(max(corner.x, max(corner.y, corner.z)) - mq_frame.extent_m, mq_off_box_m(p) - mq_frame.slack_m);
    return max(given_m, least_m);
}

// A remedy is measured only near the surface, so no stride within the box may be longer than that.
fn mq_trusted_m(p: vec3f, distance_m: f32) -> f32 {
    let near_m = 0.02 * distance(mq_frame.min_m, mq_frame.max_m);
    return min(distance_m, max(mq_off_box_m(p), near_m) + mq_frame.slack_m);
}

fn mq_ray(at_px: vec2f) -> vec3f {
    let across = (at_px - mq_frame.center_px) / mq_frame.focal_px;
    return normalize(mq_frame.forward + across.x * mq_frame.right - across.y * mq_frame.up);
}

// Where a ray enters and leaves the figure's box, grown by `margin_m`. It misses if x > y.
fn mq_box_span(origin: vec3f, ray: vec3f, margin_m: f32) -> vec2f {
    let inverse = 1.0 / select(ray, vec3f(1e-12), abs(ray) < vec3f(1e-12));
    let a = (mq_frame.min_m - margin_m - origin) * inverse;
    let b = (mq_frame.max_m + margin_m - origin) * inverse;
    let near = min(a, b);
    let far = max(a, b);
    return vec2f(max(max(near.x, near.y), max(near.z, 0.0)), min(min(far.x, far.y), far.z));
}

fn mq_encode(linear: vec4f) -> u32 {
    let c = saturate(linear.rgb);
    let curved = 1.055 * pow(max(c, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return pack4x8unorm(vec4f(select(curved, 12.92 * c, c <= vec3f(0.0031308)), linear.a));
}

fn mq_decode(word: u32) -> vec4f {
    let c = unpack4x8unorm(word);
    let curved = pow((c.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curved, c.rgb / 12.92, c.rgb <= vec3f(0.04045)), c.a);
}
