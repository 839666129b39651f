// Builds an ear, as a cupped sheet with a rolled rim. One outline covers every ear from a man's to
// a goblin's.

// In ear space, x runs across the ear, y toward its tip and z out of its hollow.
fn ear_space(h: vec3f, face: Face) -> vec3f {
    let at = h - face.ear;
    let back = cross(face.ear_along, face.ear_facing);
    return vec3f(dot(at, back), dot(at, face.ear_along), dot(at, face.ear_facing) - 0.6);
}

// Returns the distance from the ear's outline, which is negative inside.
fn ear_outline(e: vec3f) -> f32 {
    // Two arcs meet at the tip. Rounding them by half the width gives a man's blunt ear.
    let blunt = mix(0.42 * ear_width, 0.4, ear_point);
    let half_width = 0.5 * ear_width - blunt;
    let half_length = max(0.5 * ear_length - blunt + 0.6 * ear_point, half_width);
    // A dog's ear is set deep, so that it leaves the skull at its widest.
    let y = e.y - 0.5 * ear_length + min(0.42 * ear_length, 2.6) + 0.16 * ear_length * fur;
    // The sweep puts the fullness low on the back edge, and narrows a round ear to its lobe.
    let taper = 0.45 * (1.0 - ear_point) * ease(1.0, -3.0, y);
    let at = abs(vec2f(e.x + 0.06 * ear_length * ear_point * ease(-0.3, 1.3, y / half_length), y));
    let arc = 0.5 * (half_length * half_length / half_width + half_width);
    let past_tip = (at.y - half_length) * (arc - half_width) > at.x * half_length;
    return taper - blunt + select(length(at + vec2f(arc - half_width, 0.0)) - arc,
        length(at - vec2f(0.0, half_length)), past_tip);
}

// The sheet is twice as thick as a real ear, so that a coarse mesh keeps it.
fn ear(h: vec3f, face: Face) -> f32 {
    let e = ear_space(h, face);
    let outline = ear_outline(e);
    let cup = 0.17 * ear_width * ease(-0.35, -0.35 - 0.34 * ear_width, outline);
    return 0.86 * (length(vec2f(max(outline + 0.45, 0.0), e.z + cup)) - 0.45);
}
