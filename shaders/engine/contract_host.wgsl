// One of the wearer's bones or sockets, in the part's own space.
struct mq_Anchor {
    position: vec3f,
    // Three unit vectors. `(p - position) * axes` is `p` in the bone's own space.
    axes: mat3x3f,
    // A bone's length, or a socket's scale.
    size: f32,
}

// The wearer's surface, as seen from the point that `shape` or `paint` was given.
struct mq_Host {
    // The distance to the wearer, in the part's own units.
    distance: f32,
    // The unblended distances to the wearer's `shape` alone, and to its tubes of each `part`
    // number. The last is for 7 and up.
    shape_distance: f32,
    part_distances: array<f32, 8>,
    // These four are as the wearer's own `mq_Hit` would have them.
    rest: vec3f,
    on_tube: bool,
    material: u32,
    part: u32,
    // The point itself, in the part's space.
    position: vec3f,
}

var<private> mq_host = mq_Host(1e9, 1e9, array(1e9, 1e9, 1e9, 1e9, 1e9, 1e9, 1e9, 1e9), vec3f(0.0), false, 0u, 0u, vec3f(0.0));
