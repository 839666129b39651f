// Antialiasing. One kernel lists the edges, which are the pixels that one sample does not settle,
// and another averages more samples into them. An even gradient averages to its middle, so what
// marks an edge is the colour's curvature: its second difference.

fn mq_neighbour(pixel: vec2u, step: vec2i) -> vec4f {
    let at = clamp(vec2i(pixel) + step, vec2i(0), vec2i(mq_frame.camera.size_px) - 1);
    return unpack4x8unorm(mq_pixels[mq_pixel_index(vec2u(at))]);
}

// Returns whether the pixel's ray passed close by something that it did not hit. The trace kernel
// marks that with an alpha of 1 or 254.
fn mq_is_grazed(middle: vec4f) -> bool {
    return middle.a > 0.0 && middle.a < 1.0;
}

fn mq_max_component(curvature: vec4f) -> f32 {
    return max(max(curvature.r, curvature.g), max(curvature.b, curvature.a));
}

// Lists a pixel of an active tile if it is an edge.
fn mq_find_edges_item(item: u32) {
    let pixel = mq_pixel_in_tile(mq_unpack(mq_lists[item >> 4u]), item);
    let params = mq_edge_params[mq_zero];
    let hash = (pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u) >> 16u;
    if any(pixel >= mq_frame.camera.size_px) || hash * params.sparseness > 0xffffu {
        return;
    }
    let middle = mq_neighbour(pixel, vec2i(0));
    let across = mq_neighbour(pixel, vec2i(1, 0)) + mq_neighbour(pixel, vec2i(-1, 0));
    let down = mq_neighbour(pixel, vec2i(0, 1)) + mq_neighbour(pixel, vec2i(0, -1));
    let curvature = abs(across + down - 4.0 * middle);
    if mq_is_grazed(middle) || mq_max_component(curvature) > params.edge_curvature {
        mq_pixel_list[atomicAdd(&mq_counters.edges, 1u)] = mq_pack(pixel);
    }
}

// Weighs a colour by its alpha. Misses then add nothing to an average, so the edge of a white
// figure stays white.
fn mq_premultiplied(word: u32) -> vec4f {
    let color = mq_decode_srgb(word);
    return vec4f(color.rgb * color.a, color.a);
}

// Returns whether an edge needs all 16 samples, going by its middle and its corners. Any straight
// edge that separates some of a pixel's samples also separates its corners.
fn mq_is_hard(middle_word: u32, first_corner: u32, hard_curvature: f32) -> bool {
    let middle = unpack4x8unorm(middle_word);
    let rising = unpack4x8unorm(mq_scratch[first_corner]) + unpack4x8unorm(mq_scratch[first_corner + 2u]);
    let falling = unpack4x8unorm(mq_scratch[first_corner + 1u]) + unpack4x8unorm(mq_scratch[first_corner + 3u]);
    let curvature = max(abs(rising - 2.0 * middle), abs(falling - 2.0 * middle));
    // Something thin may pass between all five samples, so a graze counts as curvature too.
    return mq_max_component(curvature) + select(0.0, 0.1, mq_is_grazed(middle)) > hard_curvature;
}

// Blends a pixel's new samples with its old colour. After the corner samples, it lists the hard
// edges.
fn mq_average_item(edge: u32) {
    let params = mq_average_params[mq_zero];
    mq_sampling = params.sampling;
    let pixel = mq_edge_pixel(edge);
    let old = mq_pixels[mq_pixel_index(pixel)];
    var sum = vec4f(0.0);
    for (var sample = 0u; sample < mq_sampling.samples; sample++) {
        sum += mq_decode_srgb(mq_scratch[edge * mq_sampling.samples + sample]);
    }
    var old_share = f32(16u - mq_sampling.samples) / 16.0;
    if mq_sampling.samples == 4u {
        // With this share, the middle and the corners give a smooth colour what all 16 samples
        // would.
        old_share = 0.44;
        if mq_is_hard(old, 4u * edge, params.hard_curvature) {
            old_share = 0.0;
            mq_lists[mq_tile_count(mq_small_tile_px) + atomicAdd(&mq_counters.hard_edges, 1u)] = mq_pack(pixel);
        }
    }
    let blend = mix(sum / f32(mq_sampling.samples), mq_premultiplied(old), old_share);
    mq_pixels[mq_pixel_index(pixel)] = mq_encode_srgb(vec4f(blend.rgb / max(blend.a, 1e-6), blend.a));
}
