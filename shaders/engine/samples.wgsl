// Which sample of which pixel an item stands for, and where its colour is stored.

// A kernel that uses this file sets this first.
var<private> mq_sampling: mq_SampleParams;

struct mq_Sample {
    pixel: vec2u,
    // Where the sample lies from the pixel's middle.
    offset_px: vec2f,
    ray: vec3f,
    // This is false for the pixels of a tile that overhang the picture.
    is_in_picture: bool,
}

// Returns the pixel of an item, where each pixel has one sample.
fn mq_tile_pixel(item: u32) -> vec2u {
    var tile = mq_index_to_xy(item >> 4u, mq_tiles(mq_small_tile_px).x);
    if mq_sampling.uses_prepass != 0u {
        tile = mq_unpack(mq_lists[mq_sampling.tiles_at + (item >> 4u)]);
    }
    return mq_pixel_in_tile(tile, item);
}

// Returns one pixel of the batch that is being antialiased. Only hard edges get 12 samples.
fn mq_edge_pixel(edge: u32) -> vec2u {
    if mq_sampling.samples == 12u {
        return mq_unpack(mq_lists[mq_tile_count(mq_small_tile_px) + edge]);
    }
    if mq_sampling.uses_prepass != 0u {
        return mq_unpack(mq_pixel_list[mq_sampling.first_edge + edge]);
    }
    return mq_index_to_xy(mq_sampling.first_edge + edge, mq_frame.camera.size_px.x);
}

// Returns a sample's offset from its pixel's middle. The 16 samples lie on a slanted grid, so that
// no two share a row or a column. They are numbered in fours, each a quarter turn from the last,
// and the first four are the grid's corners.
fn mq_offset_px(sample: u32) -> vec2f {
    let nibble = sample & 12u;
    let first = vec2f((vec2u(0x5120u, 0x67b3u) >> vec2u(nibble)) & vec2u(15u)) - 7.5;
    let turned = select(first, vec2f(-first.y, first.x), (sample & 1u) != 0u);
    return select(turned, -turned, (sample & 2u) != 0u) / 16.0;
}

fn mq_sample(item: u32) -> mq_Sample {
    let index = mq_sampling.first_sample + item;
    var pixel: vec2u;
    var offset_px = vec2f(0.0);
    if mq_sampling.samples > 1u {
        let is_rest = mq_sampling.samples == 12u;
        let edge = select(index >> select(2u, 4u, mq_sampling.samples == 16u), index / 12u, is_rest);
        pixel = mq_edge_pixel(edge);
        offset_px = mq_offset_px(index - edge * mq_sampling.samples + select(0u, 4u, is_rest));
    } else {
        // Sparse sampling takes the pixels 5, 12, 3 and 10 of a tile, in that order.
        let sparse_pixels = mq_sampling.sparse_pixels;
        let sparse_item = ((index >> (sparse_pixels >> 1u)) << 4u) | ((5u + 7u * (index & (sparse_pixels - 1u))) & 15u);
        pixel = mq_tile_pixel(select(sparse_item, index, sparse_pixels == 0u));
    }
    return mq_sample_at(pixel, offset_px);
}

fn mq_sample_at(pixel: vec2u, offset_px: vec2f) -> mq_Sample {
    return mq_Sample(pixel, offset_px, mq_ray(vec2f(pixel) + 0.5 + offset_px), all(pixel < mq_frame.camera.size_px));
}

// Stores a lone sample in the picture. Several samples of a pixel wait in `mq_scratch` for
// `mq_average_item`.
fn mq_store(index: u32, sample: mq_Sample, word: u32) {
    if mq_sampling.samples > 1u {
        mq_scratch[index] = word;
    } else {
        mq_pixels[mq_pixel_index(sample.pixel)] = word;
    }
}
