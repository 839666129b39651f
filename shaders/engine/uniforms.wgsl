// What the CPU gives the kernels: uniforms and buffers. `src/gpu/uniforms.rs` has the same structs,
// and a test compares the two.
//
// Mesa's software adapter compiles a kernel again at every dispatch if it can see a branch that
// depends on uniforms alone. So each uniform block is declared as an array, and indexed by
// `mq_zero`, which the compiler cannot know to be 0. `@align(16)` gives such an array a legal
// stride.

// What every kernel may read, as `mq_frame`.
struct mq_FrameUniforms {
    // The items of this dispatch run from the first up to the end.
    first_item: u32,
    end_item: u32,
    // This is always 3. A loop that counts to it cannot be unrolled or removed by the compiler.
    three: u32,
    phase: f32,
    camera: mq_CameraUniforms,
    shading: mq_ShadingUniforms,
    field: mq_FieldUniforms,
    grid: mq_GridUniforms,
}

struct mq_CameraUniforms {
    eye_m: vec3f,
    focal_px: f32,
    right: vec3f,
    up: vec3f,
    forward: vec3f,
    // The place in the picture that `forward` passes through.
    center_px: vec2f,
    size_px: vec2u,
}

struct mq_ShadingUniforms {
    to_sun: vec3f,
    // The width of a shadow's soft edge, for each metre from what casts it.
    penumbra: f32,
    sun: vec3f,
    occlusion_reach_m: f32,
    sky: vec3f,
    // One of the `mq_pass_` constants.
    shown_pass: u32,
    // In the pass `mq_pass_inks`, a thin tube that is narrower than this is marked, so that a
    // sprite can redraw it as a line.
    wire_m: f32,
}

// What the survey found.
struct mq_FieldUniforms {
    // `min_m` and `max_m` make a box that holds the figure, with room to spare.
    min_m: vec3f,
    // The field is cut off this far from the origin, along each axis.
    extent_m: f32,
    max_m: vec3f,
    // A field that is not well behaved is repaired: multiplied by `scale`, and thickened by
    // `swell_m`.
    scale: f32,
    swell_m: f32,
    // This is 0 for a repaired field, whose steps the box limits. For any other it is so large that
    // those limits never apply.
    slack_m: f32,
    least_radius_m: f32,
    // A larger value may be the distance to a bound round the figure, so it darkens nothing.
    trusted_m: f32,
}

// The level of the tube grid that is being built or drawn with.
struct mq_GridUniforms {
    min_m: vec3f,
    cell_m: f32,
    cells: vec3u,
    // How many segments all the tubes have.
    segments: u32,
    // Where the level's cells start in `mq_grid`.
    cells_at: u32,
}

// These are places in `mq_grid`.
struct mq_CullParams {
    // Where the coarser level's cells start, or 0 if this is the first level.
    @align(16) parent_at: u32,
    // Where the room for this level's lists starts and ends.
    lists_at: u32,
    lists_end: u32,
    // If this is not 0, only some cells are built, and `mq_lists` has their indexes from here on.
    first_listed: u32,
    // A cell gets its own list only if its parent's middle is within so many cells of a tube's surface.
    near_cells: f32,
}

struct mq_LandParams {
    @align(16) seed: u32,
    season: u32,
}

// Which samples of which pixels the items stand for.
struct mq_SampleParams {
    // Each pixel gets 1 sample in its middle, 4 at its corners, the 12 others, or all 16.
    @align(16) samples: u32,
    // With several samples, the batch starts at this entry of the list of pixels.
    first_edge: u32,
    // If this is 1, pixels come from the lists of active tiles and edges, and rays start where the
    // prepass stopped. If it is 0, the items cover the whole picture.
    uses_prepass: u32,
    // If this is 1, 2 or 4, only so many pixels of each small tile are drawn. 0 means all 16.
    sparse_pixels: u32,
    // The first item stands for the sample with this index.
    first_sample: u32,
    // Where the samples' records and the lists of those to refine start in `mq_records`.
    records_at: u32,
    lists_at: u32,
    // Where the list of tiles starts in `mq_lists`.
    tiles_at: u32,
    // If this is 1, each pixel has its own record. Otherwise each item has.
    is_kept: u32,
    // If this is 1, the tuned renderer marches each ray from the camera, in the plain one's steps.
    marches_plainly: u32,
}

struct mq_WalkParams {
    @align(16) sampling: mq_SampleParams,
    @align(16) ground: mq_GroundParams,
    // One of the `mq_task_` constants, and the sum of the `mq_stage_` constants that it may need.
    @align(16) task: u32,
    stages: u32,
    // For the prepass, the side of the tiles: `mq_large_tile_px` or `mq_small_tile_px`.
    tile_px: u32,
    // If this is 1, the records already hold the hits and normals, and only the light is new.
    keeps_geometry: u32,
}

// A quad of the lattice is smooth if the curvatures of its normal and its light are below these.
struct mq_ClassifyParams {
    @align(16) sampling: mq_SampleParams,
    @align(16) normal_curvature: f32,
    light_curvature: f32,
}

struct mq_EdgeParams {
    // A pixel is an edge if the colour's curvature between its neighbours is more than this.
    @align(16) edge_curvature: f32,
    // Only about one edge in so many is listed.
    sparseness: u32,
}

struct mq_AverageParams {
    @align(16) sampling: mq_SampleParams,
    // An edge is hard if the colour's curvature between its own corners is more than this.
    @align(16) hard_curvature: f32,
}

// The rectangle of the ground, in x and z, that the square shadow map covers.
struct mq_GroundParams {
    @align(16) min_m: vec2f,
    size_m: vec2f,
    side_texels: u32,
}

struct mq_BackdropParams {
    // The background's colour, in linear light.
    background: vec3f,
    @align(16) ground: mq_GroundParams,
}

struct mq_SketchParams {
    // How many items have registers in `mq_scratch`. With 0, an item's registers all share one
    // place, which is the layout that `mq_probe_item` reads.
    @align(16) capacity: u32,
    // How many queries have been answered for each item.
    step: u32,
    // The `mq_query_` constant of the query that is asked at this step.
    query: u32,
    // The first pixel of the batch. Pixels are numbered tile by tile, 16 to a small tile.
    first_pixel: u32,
}

struct mq_SketchGroundParams {
    @align(16) sketch: mq_SketchParams,
    ground: mq_GroundParams,
}

// The grid that says which code can be skipped, which `src/program/optimize/skip_grid.rs` describes.
struct mq_SkipUniforms {
    min_m: vec3f,
    cells_per_m: f32,
    // With no cells, nothing is skipped.
    cells: vec3u,
    words_per_cell: u32,
    // The length that 1 stands for in a part's bound.
    bound_unit_m: f32,
}

// What the CPU has worked out for the optimized code.
struct mq_Hoisted {
    grid: mq_SkipUniforms,
    words: array<vec4u, 4000>,
}

// The two lists of small tiles in `mq_lists`: the active ones, and those of them that have changed since a
// kept frame.
const mq_list_active = 0u;
const mq_list_changed = 1u;

// The items that a list of tiles stands for, each with the columns of workgroups that cover them.
struct mq_TileCounts {
    pixels: atomic<u32>,
    pixel_columns: atomic<u32>,
    lattice_points: atomic<u32>,
    lattice_columns: atomic<u32>,
}

// What the kernels count, for each other and for the CPU.
struct mq_Counters {
    // This is 0 if all is well, and 1 if the driver cut the engine's own loops short. Otherwise it
    // is `mq_abandoned`, or 1 more than the number of the author's loop that overran.
    stop_code: atomic<u32>,
    tile_lists: array<mq_TileCounts, 2>,
    // The lengths of the lists that kernels append to.
    edges: atomic<u32>,
    hard_edges: atomic<u32>,
    sketch_hits: atomic<u32>,
    grid_list_words: atomic<u32>,
    // One in eight invocations adds 1 as it ends, which proves that a dispatch ran to its end.
    // Metal reports a dispatch that it has killed as complete.
    finished: atomic<u32>,
    // This goes up by about 1 for every 128 iterations of the author's loops. It starts as far
    // below `mq_loop_work_limit` as this submit may go.
    loop_work: atomic<u32>,
    // Only kernels that are compiled to count their work add to these. The operations take two
    // words, the low one first.
    field_calls: atomic<u32>,
    operations: array<atomic<u32>, 2>,
    // The lengths of each bucket's lists of samples to refine, which `lattice.wgsl` describes.
    buckets: array<atomic<u32>>,
}

const mq_loop_work_limit = 0x80000000u;
const mq_abandoned = 0xffffffffu;

// This is always 0, but `mq_item` sets it in a way that the compiler cannot see through.
var<private> mq_zero: u32;
var<private> mq_frame: mq_FrameUniforms;

@group(0) @binding(0) var<uniform> mq_frames: array<mq_FrameUniforms, 2>;
// The live program's knobs and numbers, and what the rig returned.
@group(0) @binding(1) var<uniform> mq_knobs: array<vec4u, 4096>;
@group(0) @binding(2) var<uniform> mq_hoisted: mq_Hoisted;
@group(0) @binding(3) var<storage, read_write> mq_counters: mq_Counters;
// The picture, in sRGB with straight alpha.
@group(0) @binding(4) var<storage, read_write> mq_pixels: array<u32>;
// The depth at which each small tile's rays may start, and after those each large tile's.
@group(0) @binding(5) var<storage, read_write> mq_ray_starts: array<f32>;
// The active tiles, and after room for every small tile, the changed ones or a batch's hard edges. For
// `mq_land_item`, this holds the plots to paint.
@group(0) @binding(6) var<storage, read_write> mq_lists: array<u32>;
// Working space, which each kernel that uses it describes.
@group(0) @binding(7) var<storage, read_write> mq_scratch: array<u32>;
// The pixels that need more work: the edges, or the sketch's hits.
@group(0) @binding(8) var<storage, read_write> mq_pixel_list: array<u32>;
// The cells and lists of the tube grid, which `src/gpu/tube_grid.rs` lays out.
@group(0) @binding(9) var<storage, read_write> mq_grid: array<u32>;
// What is known of each sample before it is painted, which `records.wgsl` describes.
@group(0) @binding(10) var<storage, read_write> mq_records: array<u32>;
// The cells of the skip grid.
@group(0) @binding(11) var<storage, read_write> mq_skips: array<u32>;
// The tubes' segments. They are a texture because a software adapter reads one far faster than a
// buffer.
@group(0) @binding(12) var mq_segments: texture_2d<u32>;

// Each kernel's own parameters have the same binding, since no kernel reads two of these.
@group(0) @binding(13) var<uniform> mq_cull_params: array<mq_CullParams, 2>;
@group(0) @binding(13) var<uniform> mq_land_params: array<mq_LandParams, 2>;
@group(0) @binding(13) var<uniform> mq_walk_params: array<mq_WalkParams, 2>;
@group(0) @binding(13) var<uniform> mq_classify_params: array<mq_ClassifyParams, 2>;
@group(0) @binding(13) var<uniform> mq_sample_params: array<mq_SampleParams, 2>;
@group(0) @binding(13) var<uniform> mq_edge_params: array<mq_EdgeParams, 2>;
@group(0) @binding(13) var<uniform> mq_average_params: array<mq_AverageParams, 2>;
@group(0) @binding(13) var<uniform> mq_ground_params: array<mq_GroundParams, 2>;
@group(0) @binding(13) var<uniform> mq_backdrop_params: array<mq_BackdropParams, 2>;
@group(0) @binding(13) var<uniform> mq_sketch_params: array<mq_SketchParams, 2>;
@group(0) @binding(13) var<uniform> mq_sketch_ground_params: array<mq_SketchGroundParams, 2>;
