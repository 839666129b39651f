// Spares most samples their rays. The lattice is every other pixel of every other row, and is traced
// first. A quad is the square between four of its points. A sample in a smooth quad is interpolated
// from them, and one call of the field checks that it lies on the surface. Any other sample is
// listed, and then refined: traced like a point of the lattice.
//
// Each 256 samples in a row share a bucket, which keeps those that are traced together close together.
// It lists from its front the samples that need a whole ray, and from its back those that need only
// their light. The low half of its counter is the length of the first list.

// The fourth word of a lattice point describes the quad to its lower right.
const mq_quad_empty = 1u;
const mq_quad_smooth = 2u;
const mq_quad_evenly_lit = 4u;

const mq_bucket_samples = 256u;
// Each counter has its own cache line, so that threads do not contend for it.
const mq_counter_stride = 16u;

// The lattice has one more point before each row and column, and two more after.
fn mq_lattice_row_words() -> u32 {
    return 4u * (2u * mq_tiles(mq_small_tile_px).x + 3u);
}

fn mq_lattice_at(point: vec2i) -> u32 {
    return u32(point.y + 1) * mq_lattice_row_words() + 4u * u32(point.x + 1);
}

// Four items in a row are the lattice points of one active tile.
fn mq_lattice_point(item: u32) -> vec2i {
    return vec2i(2u * mq_unpack(mq_lists[mq_sampling.tiles_at + (item >> 2u)]) + vec2u(item & 1u, (item >> 1u) & 1u));
}

// Returns how far the normal and the light bend at the middle of three points in a line. Beside a
// miss, that is very far.
fn mq_bend(before: mq_Record, middle: mq_Record, after: mq_Record) -> vec2f {
    let normal = before.normal + after.normal - 2.0 * middle.normal;
    let light = abs(before.light + after.light - 2.0 * middle.light);
    let is_hit = (before.flags & middle.flags & after.flags & mq_record_hit) != 0u;
    return select(vec2f(1e3), vec2f(length(normal), max(0.6 * light.x, light.y)), is_hit);
}

// Returns the bend along one side of a quad, which starts at `at`. An edge that crosses the side
// shows at both its ends, and one that lies beyond it at only one.
fn mq_side_bend(at: u32, stride: u32) -> vec2f {
    let first = mq_read_record(at);
    let second = mq_read_record(at + stride);
    return min(mq_bend(mq_read_record(at - stride), first, second), mq_bend(first, second, mq_read_record(at + 2u * stride)));
}

// Describes the quad of one lattice point.
fn mq_classify_item(item: u32) {
    let params = mq_classify_params[mq_zero];
    mq_sampling = params.sampling;
    let at = mq_lattice_at(mq_lattice_point(item));
    let row = mq_lattice_row_words();
    let bend = max(max(mq_side_bend(at, 4u), mq_side_bend(at + row, 4u)), max(mq_side_bend(at, row), mq_side_bend(at + 4u, row)));
    let flags = mq_records[at] | mq_records[at + 4u] | mq_records[at + row] | mq_records[at + row + 4u];
    let is_smooth = (flags & mq_record_nearness) == 0u && bend.x < params.normal_curvature;
    mq_records[at + 3u] = select(0u, mq_quad_empty, (flags & (mq_record_hit | mq_record_nearness)) == 0u)
        | select(0u, mq_quad_smooth | select(0u, mq_quad_evenly_lit, bend.y < params.light_curvature), is_smooth);
}

// What the lattice says of a sample.
struct mq_Guess {
    record: mq_Record,
    // Whether the record needs no check: the sample is a lattice point, or lies in an empty quad.
    is_certain: bool,
    is_evenly_lit: bool,
}

fn mq_mix_records(a: mq_Record, b: mq_Record, share: f32) -> mq_Record {
    return mq_Record(a.flags, a.depth_m + share * (b.depth_m - a.depth_m), a.normal + share * (b.normal - a.normal), a.light + share * (b.light - a.light));
}

fn mq_guess(sample: mq_Sample) -> mq_Guess {
    let place = 0.5 * (vec2f(sample.pixel) + sample.offset_px);
    let share = fract(place);
    let at = mq_lattice_at(vec2i(mq_floor(place.xyxy + 1.0).xy) - 1);
    let quad = mq_records[at + 3u];
    let is_point = all(share == vec2f(0.0));
    var record = mq_read_record(at);
    if (quad & mq_quad_smooth) != 0u && !is_point {
        let below = at + mq_lattice_row_words();
        let top = mq_mix_records(record, mq_read_record(at + 4u), share.x);
        record = mq_mix_records(top, mq_mix_records(mq_read_record(below), mq_read_record(below + 4u), share.x), share.y);
        record.normal = mq_unit(record.normal);
        record.flags |= mq_record_guessed;
    }
    return mq_Guess(record, is_point || quad == mq_quad_empty, (quad & mq_quad_evenly_lit) != 0u);
}

// Moves a guessed hit onto the surface, given the field there. If it is too far off for that,
// something lies between the lattice's points, and the record is no longer marked as guessed.
fn mq_checked_guess(guessed: mq_Record, ray: vec3f, there_m: f32) -> mq_Record {
    var record = guessed;
    let facing = -dot(record.normal, ray);
    record.depth_m += there_m / max(facing, 0.1);
    let is_close = abs(there_m) * mq_frame.camera.focal_px < 0.2 * guessed.depth_m && facing > 0.1;
    record.flags &= ~select(mq_record_guessed, 0u, is_close);
    return record;
}

fn mq_list_for_refining(item: u32, needs_ray: bool) {
    let bucket = item / mq_bucket_samples;
    let lengths = atomicAdd(&mq_counters.buckets[mq_counter_stride * bucket], select(1u << 16u, 1u, needs_ray));
    let slot = select(mq_bucket_samples - 1u - (lengths >> 16u), lengths & 0xffffu, needs_ray);
    mq_records[mq_sampling.lists_at + bucket * mq_bucket_samples + slot] = item;
}

struct mq_Listed { is_listed: bool, item: u32, needs_ray: bool }

// Returns the listed sample that an item stands for. A bucket's later items stand for none.
fn mq_listed_for_refining(item: u32) -> mq_Listed {
    let bucket = item / mq_bucket_samples;
    let rank = item % mq_bucket_samples;
    let lengths = mq_unpack(atomicLoad(&mq_counters.buckets[mq_counter_stride * bucket]));
    var listed = mq_Listed(rank < lengths.x + lengths.y, 0u, rank < lengths.x);
    if listed.is_listed {
        let slot = select(mq_bucket_samples - 1u + lengths.x - rank, rank, listed.needs_ray);
        listed.item = mq_records[mq_sampling.lists_at + bucket * mq_bucket_samples + slot];
    }
    return listed;
}
