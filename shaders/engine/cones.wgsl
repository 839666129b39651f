// The prepass. One cone stands for all the rays of a tile, and is marched until it touches the
// figure; the tile's rays start from there. Large tiles go first, and small ones carry on.

@compute @workgroup_size(64)
fn mq_cones(me: mq_Invocation) {
    let item = mq_item(me);
    if item >= mq_frame.end_item {
        return;
    }
    mq_begin();
    let small_count = mq_tile_count(mq_small_tile_px);
    let is_small = mq_frame.tile_px == mq_small_tile_px;
    // Sixteen small tiles in a row of items share a large one, so they stop at about the same step.
    let large_index = select(item, item >> 4u, is_small);
    let large = mq_in_rows(large_index, mq_tiles(mq_large_tile_px).x);
    let tile = select(large, large * 4u + vec2u(item & 3u, (item >> 2u) & 3u), is_small);
    let ray = mq_ray((vec2f(tile) + 0.5) * f32(mq_frame.tile_px));
    // Half a tile's diagonal, and some more, since fields may overshoot a little.
    let spread = (0.75 * f32(mq_frame.tile_px) + 0.5) / mq_frame.focal_px;

    let farthest_m = length(max(abs(mq_frame.min_m - mq_frame.eye_m), abs(mq_frame.max_m - mq_frame.eye_m)));
    let span = mq_box_span(mq_frame.eye_m, ray, spread * farthest_m);
    var depth_m = span.x;
    if is_small {
        depth_m = max(depth_m, mq_starts[small_count + large_index]);
    }
    if depth_m < span.y {
        var steps = 0u;
        loop {
            let clear_m = 0.85 * mq_field(mq_frame.eye_m + ray * depth_m) - spread * depth_m;
            depth_m += max(clear_m, 0.0) / (1.0 + spread);
            steps++;
            continuing {
                break if !(clear_m > 0.25 * spread * depth_m) || depth_m >= span.y || steps >= 48u;
            }
        }
    }
    let is_live = depth_m < span.y;
    if !is_small {
        mq_starts[small_count + item] = select(mq_nowhere, depth_m, is_live);
    } else if is_live && all(tile < mq_tiles(mq_small_tile_px)) {
        mq_starts[tile.y * mq_tiles(mq_small_tile_px).x + tile.x] = depth_m;
        mq_lists[atomicAdd(&mq_counts.live_tiles, 1u)] = mq_pack(tile);
    }
    mq_end();
}
