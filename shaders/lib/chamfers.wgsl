// Joins of two distances with a flat bevel along the seam, which reaches `bevel` along each surface.

// Joins two solids, with a flat bevel in the seam.
fn chamfer_union(a: f32, b: f32, bevel: f32) -> f32 {
    // Half the sum never overshoots, at whatever angle the two meet.
    return min(min(a, b), 0.5 * (a + b - bevel));
}

// What lies in both.
fn chamfer_intersection(a: f32, b: f32, bevel: f32) -> f32 {
    return -chamfer_union(-a, -b, bevel);
}

// `solid`, with `cutter` taken out of it.
fn chamfer_cut(solid: f32, cutter: f32, bevel: f32) -> f32 {
    return -chamfer_union(-solid, cutter, bevel);
}
