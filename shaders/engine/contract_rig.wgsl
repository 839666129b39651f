// Given to `mq_tube`, which starts a tube. Set its fields by name.
struct mq_Tube {
    // Both come back to the painter, in `mq_Hit`.
    material: u32,
    part: u32,
    // Too fine to survive a small size, so a sprite redraws it as a line.
    thin: bool,
    // How far away it begins to flow into `shape` and into the tubes before it.
    blend_m: f32,
    // Cut square at its first and last sections, where it would be rounded.
    flat_ends: bool,
}

// Given to `mq_station`, which carries the newest tube on to one more elliptical section.
struct mq_Station {
    position: vec3f,
    // The radii. `wide_m` lies along `side`.
    deep_m: f32,
    wide_m: f32,
    // Left at zero, it is +x.
    side: vec3f,
    // The section's normal. Left at zero, it follows the path.
    axis: vec3f,
    // `position` and `side` in the rest pose, for the painter. Left at zero, they are the same.
    rest: vec3f,
    rest_side: vec3f,
}
