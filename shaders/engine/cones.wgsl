// The prepass. One cone stands for all the rays of a tile, and is marched until it nearly touches
// the figure. The tile's rays then start from there. Large tiles go first, and the small tiles
// within them carry on. A small tile whose cone stops inside the figure's box is listed as active.

// Where a small tile's rays start.
struct mq_RayStart {
    depth_m: f32,
    // The approach rate that the cone last saw: how far the field fell for each metre that it went.
    approach: f32,
}

// The approach rate that a ray assumes until it has two distances.
const mq_default_approach = 0.85;

// Packs the approach rate into the depth's last six bits, since every read of a buffer is costly.
fn mq_pack_start(start: mq_RayStart) -> f32 {
    return bitcast<f32>((bitcast<u32>(start.depth_m) & ~63u) | mq_floor(vec4f(63.0 * saturate(start.approach) + 0.5)).x);
}

fn mq_ray_start(pixel: vec2u) -> mq_RayStart {
    let tile = pixel / mq_small_tile_px;
    let packed = mq_ray_starts[tile.y * mq_tiles(mq_small_tile_px).x + tile.x];
    return mq_RayStart(packed, max(f32(bitcast<u32>(packed) & 63u) / 63.0, 0.3));
}

// The cone of one tile, as far as it has got.
struct mq_Cone {
    tile: vec2u,
    ray: vec3f,
    // The cone's radius for each metre of depth.
    spread: f32,
    depth_m: f32,
    // The depth at which it leaves the figure's box.
    far_m: f32,
    approach: f32,
    // The depth of the last step, and the distance there.
    last_m: vec2f,
    steps: u32,
    is_done: bool,
}

// Returns the small tile of an item. Sixteen items in a row make one large tile, so that they take about
// the same steps.
fn mq_small_tile(item: u32) -> vec2u {
    return mq_pixel_in_tile(mq_index_to_xy(item >> 4u, mq_tiles(mq_large_tile_px).x), item);
}

// Adds a small tile to a list, and counts the items that it stands for.
fn mq_list_tile(list: u32, tile: vec2u) {
    let counts = &mq_counters.tile_lists[list];
    let first_point = atomicAdd(&(*counts).lattice_points, 4u);
    atomicAdd(&(*counts).pixels, 16u);
    mq_lists[list * mq_tile_count(mq_small_tile_px) + (first_point >> 2u)] = mq_pack(tile);
    // Every 1,024 items need one more column of workgroups.
    if first_point % 256u == 0u {
        atomicAdd(&(*counts).pixel_columns, 1u);
        atomicAdd(&(*counts).lattice_columns, u32(first_point % 1024u == 0u));
    }
}

fn mq_begin_cone(item: u32, tile_px: u32) -> mq_Cone {
    let is_small = tile_px == mq_small_tile_px;
    let large_index = select(item, item >> 4u, is_small);
    let large = mq_index_to_xy(large_index, mq_tiles(mq_large_tile_px).x);
    let tile = select(large, mq_pixel_in_tile(large, item), is_small);
    let ray = mq_ray((vec2f(tile) + 0.5) * f32(tile_px));
    // The cone covers a little over half a tile's diagonal.
    let spread = 0.72 * f32(tile_px) / mq_frame.camera.focal_px;

    let farthest_m = length(max(abs(mq_frame.field.min_m - mq_frame.camera.eye_m), abs(mq_frame.field.max_m - mq_frame.camera.eye_m)));
    let span = mq_box_span(mq_frame.camera.eye_m, ray, spread * farthest_m);
    var depth_m = span.x;
    if is_small {
        depth_m = max(depth_m, mq_ray_starts[mq_tile_count(mq_small_tile_px) + large_index]);
    }
    return mq_Cone(tile, ray, spread, depth_m, span.y, mq_default_approach, vec2f(0.0), 0u, !(depth_m < span.y));
}

fn mq_cone_point(cone: mq_Cone) -> vec3f {
    return mq_frame.camera.eye_m + cone.ray * cone.depth_m;
}

// Takes in the field's value on the cone's axis, and moves on as far as the cone is clear.
fn mq_cone_step(now: mq_Cone, here_m: f32) -> mq_Cone {
    var next = now;
    next.approach = select(now.approach, (now.last_m.y - here_m) / max(now.depth_m - now.last_m.x, 1e-9), now.steps > 0u);
    next.last_m = vec2f(now.depth_m, here_m);
    // Only 85% of the distance is trusted, since blended fields overshoot a little.
    let clear_m = 0.85 * here_m - now.spread * now.depth_m;
    next.depth_m += max(clear_m, 0.0) / (1.0 + now.spread);
    next.steps++;
    next.is_done = !(clear_m > 0.25 * now.spread * next.depth_m) || next.depth_m >= now.far_m || next.steps >= 48u;
    return next;
}

// Stores where a cone has stopped, and lists a small tile if it is active.
fn mq_end_cone(item: u32, tile_px: u32, cone: mq_Cone) {
    let is_active = cone.depth_m < cone.far_m;
    let tiles = mq_tiles(mq_small_tile_px);
    if tile_px != mq_small_tile_px {
        mq_ray_starts[tiles.x * tiles.y + item] = select(mq_far, cone.depth_m, is_active);
    } else if all(cone.tile < tiles) {
        let start = mq_pack_start(mq_RayStart(cone.depth_m, cone.approach));
        mq_ray_starts[cone.tile.y * tiles.x + cone.tile.x] = select(mq_far, start, is_active);
        if is_active {
            mq_list_tile(mq_list_active, cone.tile);
        }
    }
}
