// Flat shapes, and two ways to make a solid of one. Their distances are exact.

// A flat disc round the origin.
fn sd_circle(p: vec2f, radius: f32) -> f32 {
    return length(p) - radius;
}

// `rounding` is the radius of its corners, and does not make it larger.
fn sd_rectangle(p: vec2f, half_size: vec2f, rounding: f32) -> f32 {
    let past = abs(p) - half_size + rounding;
    return length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0) - rounding;
}

// A line from `a` to `b`, with round ends.
fn sd_stroke(p: vec2f, a: vec2f, b: vec2f, radius: f32) -> f32 {
    let axis = b - a;
    return length(p - a - axis * saturate(dot(p - a, axis) / max(dot(axis, axis), 1e-12))) - radius;
}

// A flat triangle with these corners.
fn sd_triangle(p: vec2f, a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let across = vec3f(b.x - a.x, c.x - b.x, a.x - c.x);
    let up = vec3f(b.y - a.y, c.y - b.y, a.y - c.y);
    let sides = across * (p.y - vec3f(a.y, b.y, c.y)) - up * (p.x - vec3f(a.x, b.x, c.x));
    let is_inside = all(sides > vec3f(0.0)) || all(sides < vec3f(0.0));
    let to_edge = min(sd_stroke(p, a, b, 0.0), min(sd_stroke(p, b, c, 0.0), sd_stroke(p, c, a, 0.0)));
    return select(to_edge, -to_edge, is_inside);
}

// One point is straight up. The notches between its points are at `inner_radius`.
fn sd_star(p: vec2f, points: i32, radius: f32, inner_radius: f32) -> f32 {
    let half_step = 3.14159265 / f32(max(points, 2));
    let turn = atan2(p.x, p.y + 1e-12) / (2.0 * half_step);
    let angle = abs(turn - round(turn)) * 2.0 * half_step;
    let folded = length(p) * vec2f(sin(angle), cos(angle));
    let tip = vec2f(0.0, radius);
    let edge = inner_radius * vec2f(sin(half_step), cos(half_step)) - tip;
    let to_edge = sd_stroke(folded, tip, tip + edge, 0.0);
    return select(to_edge, -to_edge, edge.x * (folded.y - radius) < edge.y * folded.x);
}

// Regular, with one corner straight up. `radius` reaches the corners.
fn sd_polygon(p: vec2f, corners: i32, radius: f32) -> f32 {
    return sd_star(p, max(corners, 3), radius, radius * cos(3.14159265 / f32(max(corners, 3))));
}

// A flat shape's distance, pulled out to a slab: `extrude(sd_circle(p.xy, 0.3), p.z, 0.05)`.
fn extrude(flat_distance: f32, along: f32, half_depth: f32) -> f32 {
    let past = vec2f(flat_distance, abs(along) - half_depth);
    return length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0);
}

// The point to give a flat shape, to spin it round the y axis at `radius` from it:
// `sd_circle(revolve(p, 0.4), 0.1)` is a ring.
fn revolve(p: vec3f, radius: f32) -> vec2f {
    return vec2f(length(p.xz) - radius, p.y);
}
