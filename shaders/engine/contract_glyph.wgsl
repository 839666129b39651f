// What `glyph` is asked to draw.
struct mq_Canvas {
    // The length of the figure's sprite measure: a whole number.
    size_px: f32,
    px_per_m: f32,
    // Whether the sprite is only 1 or 2 px.
    is_dot: bool,
    // Whether the sprite is at least the handoff size, so that what is drawn goes over a rendered
    // sprite.
    is_over_render: bool,
    // This is 1 when the figure is seen from the side, and 0 from the front or the rear.
    side_on: f32,
    // 1 if the figure's left side is toward the viewer, else -1.
    near_x: f32,
    // 1 if it faces the viewer, -1 if it faces away.
    facing: f32,
}

var<private> mq_view: mat3x3f;

// Returns a point in pixels from the feet. x runs the way that the figure heads on the screen, y
// up, and z toward the viewer.
fn mq_project(p: vec3f) -> vec3f {
    return p * mq_view;
}

// The engine records the calls of the functions below, and draws them in order.

// Draws a line that is 1 px wide.
fn mq_line(start: vec2f, end: vec2f, material: u32, tone: u32) {}
// Darkens the ground, where there is one.
fn mq_shadow(at: vec2f) {}
// Leaves that part's tubes out of the render.
fn mq_omit(part: u32) {}
// Gives that material's later pixels this linear colour.
fn mq_dye(material: u32, color: vec3f) {}
// Makes later pixels over a render hold still with the bone that is nearest to `p`.
fn mq_attach(p: vec3f) {}

// Draws one pixel.
fn mq_pixel(at: vec2f, material: u32, tone: u32) {
    mq_line(at, at, material, tone);
}

// Draws an upright run of pixels.
fn mq_column(x: f32, low: f32, high: f32, material: u32, tone: u32) {
    mq_line(vec2f(x, low), vec2f(x, high), material, tone);
}
