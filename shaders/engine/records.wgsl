// What the tuned renderer knows of a sample before it is painted: its geometry buffer. A picture in
// which only the paint or the light's colour has changed is made from these records alone.
//
// `mq_records` holds the lattice, with four words for each point, and then three words for each
// sample of a batch. The words are the light with the flags, the normal, and the depth.

// The sample has had a ray, or a guess.
const mq_record_known = 1u << 24u;
const mq_record_hit = 1u << 25u;
// The sample's geometry was interpolated from the lattice.
const mq_record_guessed = 1u << 26u;
// These five bits hold the `nearness` of `mq_March`.
const mq_record_nearness = 31u << 27u;

struct mq_Record {
    // The `mq_record_` bits. They are all 0 where the prepass has found nothing.
    flags: u32,
    depth_m: f32,
    normal: vec3f,
    // The openness and the share of the sun that arrives. The passes that show the steps and the
    // overshoot keep those in place of the sunlight.
    light: vec2f,
}

const mq_normal_steps = vec3f(1023.0, 1023.0, 511.0);

// Returns where the record of an item's sample is.
fn mq_record_of(item: u32, sample: mq_Sample) -> u32 {
    let of_pixel = sample.pixel.y * mq_tiles(mq_small_tile_px).x * mq_small_tile_px + sample.pixel.x;
    return mq_sampling.records_at + 3u * select(item, of_pixel, mq_sampling.is_kept != 0u);
}

fn mq_unpack_light(word: u32) -> vec2f {
    return vec2f(vec2i(vec2u(word, word >> 12u) & vec2u(4095u))) * (1.0 / 4095.0);
}

// The result's length is 1 only to three digits.
fn mq_unpack_normal(word: u32) -> vec3f {
    return vec3f(bitcast<vec3i>(vec3u(word << 21u, word << 10u, word)) >> vec3u(21u, 21u, 22u)) * (1.0 / mq_normal_steps);
}

fn mq_unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-30));
}

fn mq_read_record(at: u32) -> mq_Record {
    let word = mq_records[at];
    return mq_Record(word & 0xff000000u, bitcast<f32>(mq_records[at + 2u]), mq_unpack_normal(mq_records[at + 1u]), mq_unpack_light(word));
}

fn mq_write_record(at: u32, record: mq_Record) {
    let light = mq_floor(4095.0 * saturate(record.light).xyxy + 0.5).xy;
    let normal = mq_floor((record.normal * mq_normal_steps).xyzz + 2048.5).xyz & vec3u(2047u);
    mq_records[at] = record.flags | light.x | (light.y << 12u);
    mq_records[at + 1u] = normal.x | (normal.y << 11u) | (normal.z << 22u);
    mq_records[at + 2u] = bitcast<u32>(record.depth_m);
}

fn mq_has_flag(record: mq_Record, flag: u32) -> bool {
    return (record.flags & flag) != 0u;
}

// Returns whether something that the ray did not hit reaches into its pixel.
fn mq_is_grazing(record: mq_Record) -> bool {
    return f32(record.flags >> 27u) > 31.0 * (1.0 - mq_grazing_px / mq_near_px);
}

fn mq_record_of_march(march: mq_March) -> mq_Record {
    let nearness = mq_floor(vec4f(31.0 * march.nearness + 0.999)).x << 27u;
    return mq_Record(mq_record_known | select(0u, mq_record_hit, march.hit) | nearness, march.depth_m + march.rest_m, vec3f(0.0), vec2f(0.0));
}

fn mq_recorded_contact(ray: vec3f, record: mq_Record) -> mq_Contact {
    var march: mq_March;
    march.depth_m = record.depth_m;
    return mq_contact(ray, march);
}
