// One of the wearer's bones or sockets, in the part's own space.
struct mq_Anchor {
    position: vec3f,
    // Unit vectors. `(p - position) * axes` is `p` as the bone has it.
    axes: mat3x3f,
    // A bone's length, or a socket's scale.
    size: f32,
}

// The wearer's skin, from the point that `shape` or `paint` was given.
struct mq_Host {
    // In the part's own lengths.
    distance: f32,
    // The same with no welds, to its `shape` alone and to its tubes of each `part`. The last is for 7 and up.
    shape_distance: f32,
    part_distances: array<f32, 8>,
    // As the wearer's own `mq_Hit` would have them.
    rest: vec3f,
    on_tube: bool,
    material: u32,
    part: u32,
}

var<private> mq_host = mq_Host(1e9, 1e9, array(1e9, 1e9, 1e9, 1e9, 1e9, 1e9, 1e9, 1e9), vec3f(0.0), false, 0u, 0u);
