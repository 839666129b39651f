// Ways to join two distances. `weld` is how far apart two surfaces begin to flow together; at 0
// the seam is sharp. A weld adds at most a quarter of its width.

// Joins two solids. They begin to flow together when they are `weld` apart.
fn smooth_union(a: f32, b: f32, weld: f32) -> f32 {
    let overlap = max(weld - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(weld, 1e-6));
}

// What lies in both.
fn smooth_intersection(a: f32, b: f32, weld: f32) -> f32 {
    return -smooth_union(-a, -b, weld);
}

// `solid`, with `cutter` taken out of it.
fn smooth_cut(solid: f32, cutter: f32, weld: f32) -> f32 {
    return -smooth_union(-solid, cutter, weld);
}

// Rises from 0 at `low` to 1 at `high`. Unlike `smoothstep`, it may run backwards, and it is a
// clean step when the two are equal.
fn ease(low: f32, high: f32, x: f32) -> f32 {
    let width = high - low;
    let t = saturate((x - low) / (max(abs(width), 1e-9) * select(1.0, -1.0, width < 0.0)));
    return t * t * (3.0 - 2.0 * t);
}
