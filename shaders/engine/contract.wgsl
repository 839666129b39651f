// Where a ray has met the figure.
struct mq_Hit {
    position: vec3f,
    normal: vec3f,
    // The width of one pixel there. Fade out any pattern that is finer.
    pixel_m: f32,
    to_eye: vec3f,
}

// What `paint` returns. Start from `var look: mq_Surface;` and set fields by name.
struct mq_Surface {
    // Linear.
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
}

// From 0 to 1 through an animation.
var<private> mq_phase: f32;
