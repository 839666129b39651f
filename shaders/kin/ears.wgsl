// An ear is a cupped sheet with a rolled rim. One outline runs from a man's to a goblin's.

// x runs across the ear, y toward its tip and z out of its hollow.
fn ear_space(h: vec3f, face: Face) -> vec3f {
    let at = h - face.ear;
    let back = cross(face.ear_facing, face.ear_along) * -1.0;
    return vec3f(dot(at, back), dot(at, face.ear_along), dot(at, face.ear_facing) - 0.6);
}

// Negative inside the outline: a lobe, a bowl and a tip.
fn ear_outline(e: vec3f) -> f32 {
    let flat = vec3f(e.xy, 0.0);
    let bowl = vec3f(0.0, 0.14 * ear_length, 0.0);
    let tip_cm = mix(0.45 * ear_width, 0.4, ear_point);
    let tip = vec3f(0.0, 0.6 * ear_length - tip_cm + 0.25 * ear_length * ear_point, 0.0);
    let lobe = vec3f(0.3, -min(0.34 * ear_length, 2.1), 0.0);
    return min(sd_round_cone(flat, bowl, tip, 0.5 * ear_width, tip_cm), sd_round_cone(flat, bowl, lobe, 0.5 * ear_width, 0.8));
}

// The sheet is twice as thick as a real ear, so that a coarse mesh keeps it.
fn ear(h: vec3f, face: Face) -> f32 {
    let e = ear_space(h, face);
    let outline = ear_outline(e);
    let cup = 0.17 * ear_width * ease(-0.35, -0.35 - 0.34 * ear_width, outline);
    return 0.86 * (length(vec2f(max(outline + 0.45, 0.0), e.z + cup)) - 0.45);
}
