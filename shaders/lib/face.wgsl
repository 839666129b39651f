// Marks painted by direction from the centre of a head. A welded surface stands outside the ball
// that it was made from, so a mark placed by position would sink; one placed by direction cannot.

// The direction of `p` from `centre`, mirrored, so that one mark paints both sides.
fn face_direction(p: vec3f, centre: vec3f) -> vec3f {
    let offset = p - centre;
    return vec3f(abs(offset.x), offset.yz) / max(length(offset), 1e-6);
}

// Where `direction` lies from a mark at `toward`, in about radians: x outward and y up.
fn face_offset(direction: vec3f, toward: vec3f) -> vec2f {
    let axis = toward / max(length(toward), 1e-6);
    let outward = normalize(vec3f(axis.z + 1e-6, 0.0, -axis.x));
    let flat = vec2f(dot(direction, outward), dot(direction, cross(axis, outward)));
    // Without this, every mark would show again on the back of the head.
    return select(vec2f(4.0), flat, dot(direction, axis) > 0.0);
}

// 1 inside an oval and 0 outside. `softness` is the share of the radius over which it fades.
fn face_mark(offset: vec2f, radii: vec2f, softness: f32) -> f32 {
    let t = saturate((1.0 - length(offset / max(radii, vec2f(1e-6)))) / max(softness, 1e-6));
    return t * t * (3.0 - 2.0 * t);
}
