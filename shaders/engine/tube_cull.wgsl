// Builds one level of the tube grid. Each cell keeps those of its parent cell's segments that can
// affect the field in it.

// Returns how much one segment can gain on another between the cell's middle and any other point of
// the cell. Two distances that grow in the same direction keep their order, but near a surface
// those directions turn quickly.
fn mq_gain_m(one: mq_SegmentDistance, other: mq_SegmentDistance) -> f32 {
    let radius_m = 0.87 * mq_frame.grid.cell_m;
    let turning = radius_m / max(min(one.distance_m, other.distance_m), radius_m);
    return radius_m * min(distance(one.away, other.away) + 0.15 + 0.6 * turning, 2.0);
}

// A segment that touches the cell is always kept. Inside a tube the distance jumps from one segment
// to the next, so comparing them proves nothing.
fn mq_touches_cell(near: mq_SegmentDistance) -> bool {
    return near.distance_m < 0.9 * mq_frame.grid.cell_m;
}

// Returns whether another segment of the same tube is nearer everywhere in the cell.
fn mq_is_dominated(one: mq_SegmentDistance, by: mq_SegmentDistance) -> bool {
    return one.tube == by.tube && !mq_touches_cell(one) && one.distance_m - by.distance_m > mq_gain_m(one, by);
}

// Returns the cell of an item. Eight items in a row have one parent, so they take the same steps.
fn mq_culled_cell(item: u32, params: mq_CullParams) -> vec3u {
    let is_by_parent = params.parent_at != 0u && params.first_listed == 0u;
    var index = item >> select(0u, 3u, is_by_parent);
    if params.first_listed != 0u {
        index = mq_lists[params.first_listed + item];
    }
    let cells = mq_frame.grid.cells >> vec3u(u32(is_by_parent));
    let row = mq_index_to_xy(index, cells.x);
    let place = vec3u(row.x, mq_index_to_xy(row.y, cells.y));
    return select(place, 2u * place + ((vec3u(item) >> vec3u(0u, 1u, 2u)) & vec3u(1u)), is_by_parent);
}

const mq_uncounted_entries = 48u;
const mq_garment_reach_m = 0.1;

// Counts the segments that may be nearer than the best, or blend with it, somewhere in the cell. Unless
// `start` is 0, it writes them into the list that starts there.
fn mq_keep_segments(p: vec3f, list: vec2u, best: mq_SegmentDistance, best_bare: mq_SegmentDistance, start: u32) -> u32 {
    var count = 0u;
    var last: mq_SegmentDistance;
    last.tube = 0xffffffffu;
    var last_is_kept = false;
    for (var entry = list.x; entry < list.y; entry++) {
        let segment = mq_grid[entry];
        let near = mq_segment_distance(p, segment);
        var rival = best;
        if near.tube < 0x10000u {
            rival = best_bare;
        }
        // A tube is blended with the tubes before it, by its own blend width.
        let blend_m = select(max(near.blend_m, select(0.0, rival.blend_m, rival.tube > near.tube)), 0.0, near.tube == rival.tube);
        // A rider's garments need the distance to him even where another piece is nearer.
        let garment_m = select(0.0, mq_garment_reach_m, (near.tube & 0x4000u) != 0u && (near.tube ^ rival.tube) > 0xffffu);
        let matters = mq_touches_cell(near)
            || near.distance_m - rival.distance_m <= 1.15 * blend_m + garment_m + mq_gain_m(near, rival);
        count -= u32(last_is_kept && mq_is_dominated(last, near));
        last_is_kept = matters && !mq_is_dominated(near, last);
        if start != 0u {
            mq_grid[start + 2u + count] = segment;
        }
        count += u32(last_is_kept);
        last = near;
    }
    return count;
}

// Writes the list of one cell.
fn mq_cull_item(item: u32) {
    let params = mq_cull_params[mq_zero];
    let cells = mq_frame.grid.cells;
    let cell = mq_culled_cell(item, params);
    let cell_at = mq_frame.grid.cells_at + (cell.z * cells.y + cell.y) * cells.x + cell.x;
    let p = mq_frame.grid.min_m + (vec3f(cell) + 0.5) * mq_frame.grid.cell_m;
    // The first level's parent is the root list, which holds every segment.
    var list = vec2u(2u, mq_grid[0]);
    if params.parent_at != 0u {
        list = mq_cell_list(params.parent_at, cell / 2u, cells / 2u);
    }
    // A cell that is far away shares its parent's list.
    mq_grid[cell_at] = list.x - 2u;
    if !(abs(bitcast<f32>(mq_grid[list.x - 1u])) / mq_frame.grid.cell_m < params.near_cells) {
        return;
    }

    // This finds the nearest segment that is not hidden.
    var best: mq_SegmentDistance;
    best.distance_m = mq_far;
    // Parts may ask how far away the wearer is, so the wearer's segments are compared only with
    // each other.
    var best_bare = best;
    for (var entry = list.x; entry < list.y; entry++) {
        let near = mq_segment_distance(p, mq_grid[entry]);
        if near.distance_m < best.distance_m && (near.tube & 0x8000u) == 0u {
            best = near;
        }
        if near.distance_m < best_bare.distance_m && near.tube < 0x10000u {
            best_bare = near;
        }
    }
    // A cell takes room for all of a short parent's list. From a long one it counts what it keeps first,
    // or a dense rig would use up the room.
    var count = list.y - list.x;
    var is_counted = count <= mq_uncounted_entries;
    var start = 0u;
    loop {
        if is_counted {
            start = params.lists_at + atomicAdd(&mq_counters.grid_list_words, count + 3u);
            // A cell that finds the room for lists full shares its parent's list too.
            if start + count + 3u > params.lists_end {
                return;
            }
        }
        count = mq_keep_segments(p, list, best, best_bare, start);
        if is_counted {
            break;
        }
        is_counted = true;
    }
    mq_grid[start] = start + 2u + count;
    mq_grid[start + 1u] = bitcast<u32>(min(abs(best.distance_m), abs(best_bare.distance_m)));
    mq_grid[cell_at] = start;
}
