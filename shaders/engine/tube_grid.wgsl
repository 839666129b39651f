// Finds the segments that matter at a point. The space round the tubes is a grid, and each cell
// lists the segments that can affect the field in it. Rays, shadows and occlusion all use it, from
// any camera.

// This is false in the plain renderer, which looks at every segment at every step.
var<private> mq_uses_grid: bool;

// Reads one of a segment's 11 texels. A row of the texture holds 16 segments.
fn mq_segment_texel(segment: u32, texel: u32) -> vec4u {
    return textureLoad(mq_segments, vec2u((segment & 15u) * 11u + texel, segment >> 4u), 0);
}

fn mq_listed_segment(entry: u32) -> u32 {
    if mq_uses_grid {
        return mq_grid[entry];
    }
    return entry;
}

// Returns where a cell's entries start and end in `mq_grid`. The cell's word points to its list,
// whose first two words hold the list's end and the distance at the middle of the cell that made it.
fn mq_cell_list(cells_at: u32, cell: vec3u, cells: vec3u) -> vec2u {
    let start = mq_grid[cells_at + (cell.z * cells.y + cell.y) * cells.x + cell.x];
    return vec2u(start + 2u, mq_grid[start]);
}

fn mq_segments_near(p: vec3f) -> mq_SegmentList {
    if !mq_uses_grid {
        return mq_SegmentList(0u, mq_frame.grid.segments, p, 0.0);
    }
    let low_m = mq_frame.grid.min_m;
    let within = clamp(p, low_m, low_m + vec3f(mq_frame.grid.cells) * mq_frame.grid.cell_m);
    let cell = min(mq_floor(((within - low_m) * (1.0 / mq_frame.grid.cell_m)).xyzz).xyz, mq_frame.grid.cells - 1u);
    let list = mq_cell_list(mq_frame.grid.cells_at, cell, mq_frame.grid.cells);
    return mq_SegmentList(list.x, list.y, within, distance(p, within));
}
