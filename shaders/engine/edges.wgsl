// Antialiasing: find the pixels that one sample does not settle, and average more.

fn mq_neighbour(pixel: vec2u, step: vec2i) -> vec4f {
    let at = clamp(vec2i(pixel) + step, vec2i(0), vec2i(mq_frame.size_px) - 1);
    return unpack4x8unorm(mq_pixels[mq_pixel_index(vec2u(at))]);
}

@compute @workgroup_size(64)
fn mq_find_edges(me: mq_Invocation) {
    let item = mq_item(me);
    let pixel = mq_tile_pixel(item);
    if item >= mq_frame.end_item || any(pixel >= mq_frame.size_px) {
        return;
    }
    // An even gradient averages to its middle, so it is a bend in the colour that marks an edge.
    let middle = mq_neighbour(pixel, vec2i(0));
    let across = mq_neighbour(pixel, vec2i(1, 0)) + mq_neighbour(pixel, vec2i(-1, 0));
    let down = mq_neighbour(pixel, vec2i(0, 1)) + mq_neighbour(pixel, vec2i(0, -1));
    let bend = max(abs(across - 2.0 * middle), abs(down - 2.0 * middle));
    let most = max(max(bend.r, bend.g), max(bend.b, bend.a));
    let first = mq_tile_count(mq_small_tile_px);
    if (middle.a > 0.0 && middle.a < 1.0) || most > mq_frame.edge_bends.y {
        mq_lists[first + atomicAdd(&mq_counts.hard_edges, 1u)] = mq_pack(pixel);
    } else if most > mq_frame.edge_bends.x {
        mq_lists[first + mq_frame.size_px.x * mq_frame.size_px.y - 1u - atomicAdd(&mq_counts.soft_edges, 1u)] = mq_pack(pixel);
    }
}

@compute @workgroup_size(64)
fn mq_average(me: mq_Invocation) {
    let edge = mq_item(me);
    if edge >= mq_frame.end_item {
        return;
    }
    // Misses add nothing to the colour, so the edge of a white figure stays white.
    var sum = vec4f(0.0);
    for (var sample = 0u; sample < mq_frame.samples; sample++) {
        sum += mq_decode(mq_scratch[edge * mq_frame.samples + sample]);
    }
    let average = vec4f(sum.rgb / max(sum.a, 1.0), sum.a / f32(mq_frame.samples));
    mq_pixels[mq_pixel_index(mq_edge_pixel(edge))] = mq_encode(average);
}
