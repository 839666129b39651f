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
    return bitcast<f32>((bitcast<u32>(start.depth_m) & ~63u) | u32(63.0 * saturate(start.approach) + 0.5));
}

fn mq_ray_start(pixel: vec2u) -> mq_RayStart {
    let tile = pixel / mq_small_tile_px;
    let packed = mq_ray_starts[tile.y * mq_tiles(mq_small_tile_px).x + tile.x];
    return mq_RayStart(packed, max(f32(bitcast<u32>(packed) & 63u) / 63.0, 0.3));
}

// Marches the cone of one tile.
fn mq_cones_item(item: u32) {
    let params = mq_cone_params[mq_zero];
    mq_begin();
    let small_count = mq_tile_count(mq_small_tile_px);
    let is_small = params.tile_px == mq_small_tile_px;
    // Sixteen items in a row are the small tiles of one large tile, so they stop at about the same
    // step.
    let large_index = select(item, item >> 4u, is_small);
    let large = mq_index_to_xy(large_index, mq_tiles(mq_large_tile_px).x);
    let tile = select(large, large * 4u + vec2u(item & 3u, (item >> 2u) & 3u), is_small);
    let ray = mq_ray((vec2f(tile) + 0.5) * f32(params.tile_px));
    // The cone's radius for each metre of depth. It covers a little over half a tile's diagonal.
    let spread = 0.72 * f32(params.tile_px) / mq_frame.camera.focal_px;

    let farthest_m = length(max(abs(mq_frame.field.min_m - mq_frame.camera.eye_m), abs(mq_frame.field.max_m - mq_frame.camera.eye_m)));
    let span = mq_box_span(mq_frame.camera.eye_m, ray, spread * farthest_m);
    var depth_m = span.x;
    if is_small {
        depth_m = max(depth_m, mq_ray_starts[small_count + large_index]);
    }
    var approach = mq_default_approach;
    if depth_m < span.y {
        var steps = 0u;
        var last_depth_m = 0.0;
        var last_m = 0.0;
        var is_clear: bool;
        loop {
            let here_m = mq_safe_step_m(mq_frame.camera.eye_m + ray * depth_m);
            approach = select(approach, (last_m - here_m) / max(depth_m - last_depth_m, 1e-9), steps > 0u);
            last_depth_m = depth_m;
            last_m = here_m;
            // Only 85% of the distance is trusted, since blended fields overshoot a little.
            let clear_m = 0.85 * here_m - spread * depth_m;
            depth_m += max(clear_m, 0.0) / (1.0 + spread);
            is_clear = clear_m > 0.25 * spread * depth_m;
            steps++;
            continuing {
                break if !is_clear || depth_m >= span.y || steps >= 48u;
            }
        }
    }
    let is_active = depth_m < span.y;
    if !is_small {
        mq_ray_starts[small_count + item] = select(mq_far, depth_m, is_active);
    } else if is_active && all(tile < mq_tiles(mq_small_tile_px)) {
        mq_ray_starts[tile.y * mq_tiles(mq_small_tile_px).x + tile.x] = mq_pack_start(mq_RayStart(depth_m, approach));
        let first_pixel = atomicAdd(&mq_counters.active_pixels, 16u);
        mq_lists[first_pixel >> 4u] = mq_pack(tile);
        // Every 1,024 pixels need one more column of workgroups.
        if first_pixel % 1024u == 0u {
            atomicAdd(&mq_counters.active_columns, 1u);
        }
    }
}
