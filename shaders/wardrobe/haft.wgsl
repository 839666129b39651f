// Builds the haft of a held part. It runs along y through the fist, which is at the origin. The
// knuckles point along +z.

fn lay_haft(foot_y: f32, top_y: f32, top_radius: f32) {
    tube(0u, 0u, 0.0, true);
    tube_to(vec3f(0.0, foot_y, 0.0), vec2f(0.02), vec3f(0.0));
    tube_to(vec3f(0.0, foot_y + 0.05, 0.0), vec2f(0.016), vec3f(0.0));
    tube_to(vec3f(0.0, top_y, 0.0), vec2f(top_radius), vec3f(0.0));
}

// A haft is wood, with a strap wound round it where it is held.
fn haft(color: vec3f, p: vec3f) -> Finish {
    var finish = wood(color, 0u);
    if abs(p.y - 0.02) < 0.11 {
        finish = leather(color * vec3f(0.5, 0.4, 0.35) * (1.0 - 0.6 * furrow(45.0 * (p.y + 0.4 * p.z))), 0u);
    }
    return finish;
}
