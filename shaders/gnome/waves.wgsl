// Defines cheap ripples for locks, folds and creases. `shape` runs at every step of every ray, so
// these stand in for `sin`, `atan2` and noise, at a few multiplications each.

// Runs from 1 at whole numbers to 0 halfway between.
fn zigzag(x: f32) -> f32 {
    return abs(2.0 * fract(x) - 1.0);
}

// Resembles a cosine with a period of 1. Its slope is at most 6.
fn wave(x: f32) -> f32 {
    let t = zigzag(x);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// Makes round ridges at 0, parted by sharp grooves at 1, as a gouge leaves them. Its slope is at
// most 4.
fn groove(x: f32) -> f32 {
    let t = zigzag(x);
    return t * t;
}

// Stands in for the angle round an upright axis: 0 in front, 1 at either side and 2 behind.
fn bearing(xz: vec2f) -> f32 {
    return 1.0 - xz.y / (abs(xz.x) + abs(xz.y) + 1e-5);
}
