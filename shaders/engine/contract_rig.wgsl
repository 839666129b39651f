// The argument of `mq_tube`, which starts a tube. Set its fields by name.
struct mq_Tube {
    // The painter gets both of these back, in `mq_Hit`.
    material: u32,
    part: u32,
    // Whether the tube is too fine to survive a small size, so that a sprite redraws it as a line.
    thin: bool,
    // How far away it begins to flow into `shape` and into the tubes before it.
    blend_m: f32,
    // Whether the tube is cut square at its first and last sections, instead of rounded.
    flat_ends: bool,
}

// The argument of `mq_station`, which extends the newest tube to one more elliptical section.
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
