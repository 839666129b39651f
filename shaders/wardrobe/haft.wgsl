// A held thing's haft runs along y through the fist, at the origin. The knuckles point along +z.

fn lay_haft(foot_y: f32, top_y: f32, top_radius: f32) {
    tube(0u, 0u, 0.0, true);
    tube_to(vec3f(0.0, foot_y, 0.0), vec2f(0.02), vec3f(0.0));
    tube_to(vec3f(0.0, foot_y + 0.05, 0.0), vec2f(0.016), vec3f(0.0));
    tube_to(vec3f(0.0, top_y, 0.0), vec2f(top_radius), vec3f(0.0));
}

// Wood, with a strap wound round it where it is held.
fn haft(color: vec3f, p: vec3f) -> Stuff {
    var stuff = wood(color, 0u);
    if abs(p.y - 0.02) < 0.11 {
        stuff = leather(color * vec3f(0.5, 0.4, 0.35) * (1.0 - 0.6 * furrow(45.0 * (p.y + 0.4 * p.z))), 0u);
    }
    return stuff;
}
