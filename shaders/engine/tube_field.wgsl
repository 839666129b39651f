// Blends the tubes with what `shape` gave, and tells the painter which tube a hit is on.

// Returns the smooth minimum of two distances.
fn mq_weld(a: f32, b: f32, blend_m: f32) -> f32 {
    let overlap = max(blend_m - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(blend_m, 1e-6));
}

// Each tube is the nearest of its segments, and is blended with all that came before it.
struct mq_Welding { welded_m: f32, tube: u32, tube_m: f32, blend_m: f32 }

fn mq_with_segment(so_far: mq_Welding, p: vec3f, entry: u32) -> mq_Welding {
    let near = mq_segment_distance(p, mq_listed_segment(entry));
    let is_new = near.tube != so_far.tube;
    let welded_m = select(so_far.welded_m, mq_weld(so_far.welded_m, so_far.tube_m, so_far.blend_m), is_new);
    return mq_Welding(welded_m, near.tube, select(min(so_far.tube_m, near.distance_m), near.distance_m, is_new), near.blend_m);
}

// Returns the figure's distance.
fn mq_with_tubes(p: vec3f, shape_m: f32) -> f32 {
    let nearby = mq_segments_near(p);
    var so_far = mq_Welding(select(shape_m, 1e9, nearby.outside_m > 0.0), 0xffffffffu, 1e9, 0.0);
    var entry = nearby.first;
    if entry < nearby.end {
        loop {
            so_far = mq_with_segment(so_far, nearby.position, entry);
            entry++;
            if mq_takes_segments_in_pairs {
                // To take the last segment twice changes nothing.
                so_far = mq_with_segment(so_far, nearby.position, min(entry, nearby.end - 1u));
                entry++;
            }
            continuing {
                break if entry >= nearby.end;
            }
        }
    }
    let inner_m = mq_weld(so_far.welded_m, so_far.tube_m, so_far.blend_m);
    return select(inner_m, min(shape_m, length(vec2f(inner_m, nearby.outside_m))), nearby.outside_m > 0.0);
}

// Rotates an offset by a quaternion.
fn mq_rotate(by: vec4f, offset: vec3f) -> vec3f {
    return offset + 2.0 * cross(by.xyz, cross(by.xyz, offset) + by.w * offset);
}

// Fills in a hit's tube, if one is nearer than `shape`.
fn mq_on_tubes(given: mq_Hit, shape_m: f32) -> mq_Hit {
    var hit = given;
    let nearby = mq_segments_near(hit.position);
    var least = vec4f(shape_m, 0.0, 0.0, 0.0);
    var nearest = 0u;
    for (var entry = nearby.first; entry < nearby.end; entry++) {
        let segment = mq_listed_segment(entry);
        let near = mq_segment_distance(hit.position, segment);
        if near.distance_m < least.x {
            least = vec4f(near.distance_m, near.share, near.across);
            nearest = segment;
            hit.on_tube = true;
        }
    }
    if hit.on_tube {
        hit = mq_on_segment(hit, nearest, least.yzw);
        mq_record_thin_width(hit, nearest, least.y);
    }
    return hit;
}

// Fills in a hit on a segment. `place` is the share of the way along it, and then the direction
// round it.
fn mq_on_segment(given: mq_Hit, segment: u32, place: vec3f) -> mq_Hit {
    var hit = given;
    let between = mix(mq_rest_by_end(hit.position, segment, 0u), mq_rest_by_end(hit.position, segment, 1u), place.x);
    let tags = mq_segment_texel(segment, 10u);
    hit.on_tube = true;
    hit.rest = between.xyz;
    hit.along = between.w;
    hit.across = place.yz;
    hit.material = tags.x;
    hit.part = tags.y;
    hit.thin = tags.z != 0u;
    return hit;
}

// Returns where a point lies in the rest pose if it moves with one end of a segment, and how far
// along its tube that end is.
fn mq_rest_by_end(p: vec3f, segment: u32, end: u32) -> vec4f {
    let offset = p - bitcast<vec3f>(mq_segment_texel(segment, end).xyz);
    let turn = bitcast<vec4f>(mq_segment_texel(segment, 8u + end));
    return bitcast<vec4f>(mq_segment_texel(segment, 6u + end)) + vec4f(mq_rotate(turn, offset), 0.0);
}

fn mq_record_thin_width(hit: mq_Hit, segment: u32, share: f32) {
    let radii = bitcast<vec4f>(mq_segment_texel(segment, 2u));
    mq_thin_width_m = select(1e9, 2.0 * mix(max(radii.x, radii.y), max(radii.z, radii.w), share), hit.thin);
}
