// Where a ray has met the figure.
struct mq_Hit {
    position: vec3f,
    normal: vec3f,
    // The width of one pixel there. Fade out any pattern that is finer.
    pixel_m: f32,
    to_eye: vec3f,
    // Where this point of a tube lies in the rest pose. Elsewhere it is `position`.
    rest: vec3f,
    // Whether a tube is nearer than `shape`. The fields that follow describe that tube.
    on_tube: bool,
    material: u32,
    part: u32,
    thin: bool,
    // The place along the tube, from 0 at its first station to 1 at its last.
    along: f32,
    // The direction round the tube's section, on the unit circle: x along the station's side, and y
    // along its depth.
    across: vec2f,
}

// What `paint` returns. Start from `var look: mq_Surface;` and set fields by name.
struct mq_Surface {
    // The colour, in linear light.
    color: vec3f,
    // From 0, matt, to 1, wet.
    gloss: f32,
    // Light of its own, as a multiple of `color`.
    glow: f32,
    material: u32,
    // The colour of a light that catches the outline.
    rim: vec3f,
    // Added to the normal before lighting, for grain too fine to model.
    bump: vec3f,
    // From 0 to 1: how far light spreads under the surface, as in skin, wool and fur.
    scatter: f32,
    // From 0 to 1: bare metal mirrors the sky and the ground in its own colour.
    metal: f32,
}
