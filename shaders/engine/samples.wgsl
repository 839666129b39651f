// Which sample an item is, and where its colour goes.

struct mq_Sample {
    pixel: vec2u,
    ray: vec3f,
    is_real: bool,
}

// A pixel has one sample, or four, or sixteen. No two of them share a row or a column.
fn mq_sample(index: u32) -> mq_Sample {
    let own = index & (mq_frame.samples - 1u);
    var pixel: vec2u;
    var offset = vec2f(0.5);
    if mq_frame.samples > 1u {
        let is_many = mq_frame.samples == 16u;
        pixel = mq_edge_pixel(index >> select(2u, 4u, is_many));
        let row = select((0x2031u >> (4u * (own & 3u))) & 3u, (own * 7u + 4u) & 15u, is_many);
        offset = (vec2f(vec2u(own, row)) + 0.5) / f32(mq_frame.samples);
    } else {
        pixel = mq_tile_pixel(index);
    }
    return mq_Sample(pixel, mq_ray(vec2f(pixel) + offset), all(pixel < mq_frame.size_px));
}

fn mq_store(index: u32, sample: mq_Sample, word: u32) {
    if mq_frame.samples > 1u {
        mq_scratch[index] = word;
    } else {
        mq_pixels[mq_pixel_index(sample.pixel)] = word;
    }
}
