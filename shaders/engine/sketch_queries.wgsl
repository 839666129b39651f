// How the sketch's kernels share `mq_scratch`. Each item has four registers, each a `vec4f`.
//
// - Register 0 holds a query's point, and the depth at which a ray starts from it. The answer
//   replaces that depth.
// - Register 1 holds a ray's direction, and the depth at which it ends.
// - Registers 2 and 3 are kept from one query to the next.
//
// After all the registers, each hit has a record of 20 words for the painter. It holds the scalars
// of an `mq_Hit`, which those of its `mq_Surface` then replace.

// `src/gpu/draw/sketch.rs` has the queries in the same order. The answer to a probe is the distance
// at the point.
const mq_query_probe = 0u;
// The answer is the depth at which the ray hits, or `mq_far`.
const mq_query_march = 1u;
// The answer is the least ratio of the distance to the depth along the ray.
const mq_query_shadow = 2u;
// The answer is the distance at the point, without the tubes.
const mq_query_shape = 3u;

// Each of the sketch's kernels sets this first.
var<private> mq_sketching: mq_SketchParams;

fn mq_register_at(index: u32, item: u32) -> u32 {
    return 4u * (index * mq_sketching.capacity + item);
}

fn mq_record_at(hit: u32) -> u32 {
    return mq_register_at(4u, 0u) + 20u * hit;
}

fn mq_scratch_number(at: u32) -> f32 {
    return bitcast<f32>(mq_scratch[at]);
}

fn mq_register(index: u32, item: u32) -> vec4f {
    let at = mq_register_at(index, item);
    return vec4f(mq_scratch_point(at), mq_scratch_number(at + 3u));
}

fn mq_put_words(at: u32, words: vec4u) {
    mq_scratch[at] = words.x;
    mq_scratch[at + 1u] = words.y;
    mq_scratch[at + 2u] = words.z;
    mq_scratch[at + 3u] = words.w;
}

fn mq_set_register(index: u32, item: u32, numbers: vec4f) {
    mq_put_words(mq_register_at(index, item), bitcast<vec4u>(numbers));
}
