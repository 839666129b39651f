// The field and the paint of a figure that wears parts. A piece is the wearer, also called the
// host, or one part. No piece is blended with another. `src/program/link/parts.rs` writes the
// calls of these functions.

// Where a part is. `inward` goes from the figure's space into the part's, and `scale` is 0 for a
// part that is not drawn.
struct mq_Placed { inward: mat4x3f, scale: f32 }

// The nearest of some segments. `place` is the share of the way along it, and then the direction
// round it.
struct mq_Nearest { distance_m: f32, segment: u32, place: vec3f, blend_m: f32, piece: u32 }

// The distances to the wearer and to the parts' tubes, each with its nearest segment. `shape_m` is
// to the wearer's `shape` alone, and `parts_m` to the wearer's tubes of each `part` number.
struct mq_Pieces { host_m: f32, host: mq_Nearest, worn_m: f32, worn: mq_Nearest, shape_m: f32, parts_m: mat2x4f }

// The nearest piece so far, and whether it is nearest by a tube.
struct mq_Dressed { distance_m: f32, piece: u32, on_tube: bool, all: mq_Pieces }

// Returns the nearer of `known` and a new segment. The new one is ignored unless it `counts`.
fn mq_nearer(known: mq_Nearest, near: mq_SegmentDistance, segment: u32, counts: bool) -> mq_Nearest {
    let is_nearer = counts && near.distance_m < known.distance_m;
    return mq_Nearest(select(known.distance_m, near.distance_m, is_nearer), select(known.segment, segment, is_nearer),
        select(known.place, vec3f(near.share, near.across), is_nearer), select(known.blend_m, near.blend_m, is_nearer),
        select(known.piece, near.tube >> 16u, is_nearer));
}

// Measures all the tubes near a point in one loop. Segments come sorted by piece and by tube. The piece
// `host_piece` counts as the wearer, so that a rider's garments can be fitted to him.
fn mq_among_tubes(p: vec3f, shape_m: f32, host_piece: u32) -> mq_Pieces {
    let nearby = mq_segments_near(p);
    let is_outside = nearby.outside_m > 0.0;
    var host = mq_Nearest(1e9, 0u, vec3f(0.0), 0.0, 0u);
    var worn = host;
    // The distance to the wearer is in x, and that to the parts' tubes in y.
    var sums_m = vec2f(1e9);
    var welded_m = select(shape_m, 1e9, is_outside);
    var low_parts_m = vec4f(1e9);
    var high_parts_m = vec4f(1e9);
    var tube = 0xffffu;
    var tube_m = 1e9;
    var blend_m = 0.0;
    var entry = nearby.first;
    if entry < nearby.end {
        loop {
            let segment = mq_listed_segment(entry);
            var near = mq_segment_distance(nearby.position, segment);
            near.tube ^= host_piece << 16u;
            let is_new = near.tube != tube;
            let is_new_piece = (near.tube ^ tube) > 0xffffu;
            welded_m = select(welded_m, mq_weld(welded_m, tube_m, blend_m), is_new);
            sums_m = min(sums_m, select(vec2f(1e9), vec2f(welded_m), vec2<bool>(is_new_piece && tube <= 0xffffu, is_new_piece && tube > 0xffffu)));
            let is_rider = host_piece != 0u && near.tube <= 0xffffu;
            welded_m = select(welded_m, select(1e9, shape_m, is_rider && !is_outside), is_new_piece);
            tube_m = select(min(tube_m, near.distance_m), near.distance_m, is_new);
            blend_m = near.blend_m;
            tube = near.tube;
            host = mq_nearer(host, near, segment, tube <= 0xffffu);
            worn = mq_nearer(worn, near, segment, tube > 0xffffu);
            let part = vec4u(tube & 0xffff0007u);
            low_parts_m = min(low_parts_m, select(vec4f(1e9), vec4f(near.distance_m), part == vec4u(0u, 1u, 2u, 3u)));
            high_parts_m = min(high_parts_m, select(vec4f(1e9), vec4f(near.distance_m), part == vec4u(4u, 5u, 6u, 7u)));
            entry++;
            continuing {
                break if entry >= nearby.end;
            }
        }
    }
    welded_m = mq_weld(welded_m, tube_m, blend_m);
    sums_m = min(sums_m, select(vec2f(welded_m, 1e9), vec2f(1e9, welded_m), tube > 0xffffu));
    let outside_m = min(sqrt(sums_m * sums_m + nearby.outside_m * nearby.outside_m), vec2f(shape_m, 1e9));
    sums_m = select(sums_m, outside_m, is_outside);
    host.distance_m = select(1e9, host.distance_m, host.distance_m < shape_m);
    return mq_Pieces(sums_m.x, host, sums_m.y, worn, shape_m, mat2x4f(low_parts_m, high_parts_m));
}

// Starts with everything but the parts' `shape` functions, which `mq_put_on` adds.
fn mq_begin_dressing(all: mq_Pieces, shows_host: bool) -> mq_Dressed {
    let host_m = select(1e9, all.host_m, shows_host);
    let is_worn = all.worn_m < host_m;
    return mq_Dressed(min(host_m, all.worn_m), select(0u, all.worn.piece, is_worn), is_worn || all.host.distance_m < 1e9, all);
}

// Returns what a part may know of its wearer at a point, in metres.
fn mq_wearer_at(p: vec3f, all: mq_Pieces) -> mq_Host {
    var hit: mq_Hit;
    hit.position = p;
    let found = mq_on_segment(hit, all.host.segment, all.host.place);
    let on_tube = all.host.distance_m < 1e9;
    let parts = all.parts_m;
    return mq_Host(all.host_m, all.shape_m,
        array(parts[0].x, parts[0].y, parts[0].z, parts[0].w, parts[1].x, parts[1].y, parts[1].z, parts[1].w),
        select(p, found.rest, on_tube), on_tube,
        select(0u, found.material, on_tube), select(0u, found.part, on_tube), p);
}

// Sets `mq_host` in a part's own units, and returns the point in the part's space.
fn mq_enter(p: vec3f, wearer: mq_Host, placed: mq_Placed) -> vec3f {
    let units = 1.0 / max(placed.scale, 1e-9);
    let parts = wearer.part_distances;
    mq_host = wearer;
    mq_host.distance *= units;
    mq_host.shape_distance *= units;
    mq_host.part_distances = array(parts[0] * units, parts[1] * units, parts[2] * units, parts[3] * units,
        parts[4] * units, parts[5] * units, parts[6] * units, parts[7] * units);
    mq_host.position = placed.inward * vec4f(p, 1.0);
    return mq_host.position;
}

// Turns what a part's `shape` gave into metres.
fn mq_distance_without(own_distance: f32, placed: mq_Placed) -> f32 {
    return select(1e9, own_distance * placed.scale, placed.scale > 0.0);
}

// Adds the distance to one part's `shape`, blended with that part's own tubes.
fn mq_put_on(so_far: mq_Dressed, piece: u32, shape_m: f32) -> mq_Dressed {
    let has_tubes = so_far.all.worn.piece == piece;
    let welded_m = select(shape_m, mq_weld(shape_m, so_far.all.worn_m, so_far.all.worn.blend_m), has_tubes);
    let is_nearer = welded_m < so_far.distance_m;
    return mq_Dressed(select(so_far.distance_m, welded_m, is_nearer), select(so_far.piece, piece, is_nearer),
        select(so_far.on_tube, has_tubes && so_far.all.worn.distance_m < shape_m, is_nearer), so_far.all);
}

// Fills in a hit's tube, if the nearest piece is nearest by one.
fn mq_hit_on(given: mq_Hit, dressed: mq_Dressed) -> mq_Hit {
    var hit = given;
    hit.rest = hit.position;
    if dressed.on_tube {
        let segment = select(dressed.all.host.segment, dressed.all.worn.segment, dressed.piece > 0u);
        let place = select(dressed.all.host.place, dressed.all.worn.place, dressed.piece > 0u);
        hit = mq_on_segment(hit, segment, place);
        mq_record_thin_width(hit, segment, place.x);
    }
    return hit;
}

// A search for a sheet of cloth beneath a garment: how deep it has gone, and how far it then was from the cloth.
struct mq_Probe { depth_m: f32, distance_m: f32 }

const mq_probe_steps = 8;

// Takes one step inward, unless the cloth has been reached.
fn mq_probe_on(probe: mq_Probe, distance_m: f32) -> mq_Probe {
    return mq_Probe(probe.depth_m + max(distance_m, 0.0), distance_m);
}

// Returns whether the search has met the cloth above the skin, or not much beneath it.
fn mq_probe_found(probe: mq_Probe, wearer: mq_Host) -> bool {
    return probe.distance_m < 0.002 && probe.depth_m < 2.0 * wearer.distance + 0.01;
}

// Moves a hit down to where the search ended.
fn mq_hit_beneath(given: mq_Hit, probe: mq_Probe) -> mq_Hit {
    var hit = given;
    hit.position -= probe.depth_m * hit.normal;
    hit.on_tube = false;
    return hit;
}

// Moves a hit into a part's space, for the part's painter.
fn mq_hit_within(given: mq_Hit, wearer: mq_Host, placed: mq_Placed) -> mq_Hit {
    var hit = given;
    hit.position = mq_enter(given.position, wearer, placed);
    hit.normal = placed.inward * vec4f(given.normal * placed.scale, 0.0);
    hit.to_eye = placed.inward * vec4f(given.to_eye * placed.scale, 0.0);
    hit.pixel_m /= placed.scale;
    hit.rest = select(hit.position, given.rest / placed.scale, given.on_tube);
    return hit;
}

// Turns a piece's own material number into the outfit's.
fn mq_within_materials(own: mq_Surface, first_material: u32, last_material: u32) -> mq_Surface {
    var look = own;
    look.material = first_material + min(own.material, last_material - first_material);
    return look;
}

// Brings what a part's painter returned back into the figure's space.
fn mq_look_without(own: mq_Surface, placed: mq_Placed) -> mq_Surface {
    var look = own;
    look.bump = (own.bump * placed.inward).xyz * placed.scale;
    return look;
}
