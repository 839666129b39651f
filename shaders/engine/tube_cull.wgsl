// Builds one level of the grid: each cell keeps those of its parent's segments that matter in it.

// How much nearer than `other` a segment can come, anywhere in the cell, than it is at the middle.
// Two distances that grow the same way keep their order; near a surface their ways turn quickly.
fn mq_gain_m(one: mq_Near, other: mq_Near) -> f32 {
    let radius_m = 0.87 * mq_frame.cell_m;
    let turning = radius_m / max(min(one.distance_m, other.distance_m), radius_m);
    return radius_m * min(distance(one.away, other.away) + 0.15 + 0.6 * turning, 2.0);
}

// Inside a tube the distance jumps from one segment to the next, so it proves nothing there.
fn mq_touches_cell(near: mq_Near) -> bool {
    return near.distance_m < 0.9 * mq_frame.cell_m;
}

fn mq_is_outdone(one: mq_Near, by: mq_Near) -> bool {
    return one.tube == by.tube && !mq_touches_cell(one) && one.distance_m - by.distance_m > mq_gain_m(one, by);
}

fn mq_cull_item(item: u32) {
    let cells = mq_frame.grid_cells;
    let row = mq_in_rows(item, cells.x);
    let cell = vec3u(row.x, mq_in_rows(row.y, cells.y));
    let p = mq_frame.grid_min_m + (vec3f(cell) + 0.5) * mq_frame.cell_m;
    // The first list of all holds every segment.
    var list = vec2u(1u, mq_grid[0]);
    if mq_frame.parent_at != 0u {
        list = mq_list_of(mq_frame.parent_at, cell / 2u, cells / 2u);
    }
    let start = mq_frame.lists_at + atomicAdd(&mq_counts.listed, list.y - list.x + 1u);
    if start + list.y - list.x >= mq_frame.lists_end {
        mq_grid[mq_frame.level_at + item] = list.x - 1u;
        return;
    }

    var best: mq_Near;
    best.distance_m = mq_nowhere;
    // Parts may ask how far the wearer is, so their tubes hide none of the wearer's.
    var best_bare = best;
    for (var entry = list.x; entry < list.y; entry++) {
        let near = mq_near(p, mq_grid[entry]);
        if near.distance_m < best.distance_m && (near.tube & 0x8000u) == 0u {
            best = near;
        }
        if near.distance_m < best_bare.distance_m && near.tube < 0x10000u {
            best_bare = near;
        }
    }
    var end = start + 1u;
    var last: mq_Near;
    last.tube = 0xffffffffu;
    var last_is_kept = false;
    for (var entry = list.x; entry < list.y; entry++) {
        let segment = mq_grid[entry];
        let near = mq_near(p, segment);
        var rival = best;
        if near.tube < 0x10000u {
            rival = best_bare;
        }
        // A tube is welded to those before it, by its own blend.
        let blend_m = select(max(near.blend_m, select(0.0, rival.blend_m, rival.tube > near.tube)), 0.0, near.tube == rival.tube);
        let matters = mq_touches_cell(near)
            || near.distance_m - rival.distance_m <= 1.15 * blend_m + mq_gain_m(near, rival);
        end -= u32(last_is_kept && mq_is_outdone(last, near));
        last_is_kept = matters && !mq_is_outdone(near, last);
        mq_grid[end] = segment;
        end += u32(last_is_kept);
        last = near;
    }
    mq_grid[start] = end;
    mq_grid[mq_frame.level_at + item] = start;
}
