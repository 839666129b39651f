// Evaluates the cubic between two knots of a curve knob, each (x, y, slope). It is level outside
// them.
fn mq_between_knots(a: vec3f, b: vec3f, x: f32) -> f32 {
    let width = b.x - a.x;
    let t = saturate((x - a.x) / max(width, 1e-30));
    let rise = b.y - a.y;
    return a.y + t * rise + t * (1.0 - t) * mix(a.z * width - rise, rise - b.z * width, t);
}
