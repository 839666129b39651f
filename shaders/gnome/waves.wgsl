// Ripples for locks, folds and creases. `shape` runs at every step of every ray, so these stand in
// for `sin`, `atan2` and noise, at a few multiplications each.

// From 1 at whole numbers to 0 halfway between.
fn zigzag(x: f32) -> f32 {
    return abs(2.0 * fract(x) - 1.0);
}

// Much like a cosine with a period of 1. Its slope is at most 6.
fn wave(x: f32) -> f32 {
    let t = zigzag(x);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// Round ridges at 0, parted by sharp grooves at 1, as a gouge leaves them. Its slope is at most 4.
fn groove(x: f32) -> f32 {
    let t = zigzag(x);
    return t * t;
}

// The way round an upright axis, on either side: 0 in front, 1 at the side and 2 behind.
fn bearing(xz: vec2f) -> f32 {
    return 1.0 - xz.y / (abs(xz.x) + abs(xz.y) + 1e-5);
}
