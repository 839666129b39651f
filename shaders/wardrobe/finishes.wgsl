// Defines the finishes of the wardrobe, such as iron, wood and cloth. A part's `paint` chooses one,
// and calls `finished` once, so that the noise is worked out only once.

struct Finish {
    color: vec3f,
    material: u32,
    // The frequencies of the coarse and the fine grain, in cycles a metre along each axis.
    coarse: vec3f,
    fine: vec3f,
    // How strongly the grain shows in the colour, and in the lighting.
    mottle: f32,
    relief: f32,
    gloss: f32,
    metal: f32,
    scatter: f32,
}

// Polished metal shows only what it mirrors.
fn iron(color: vec3f, material: u32) -> Finish {
    return Finish(color, material, vec3f(16.0), vec3f(30.0), 0.0, 0.0, 0.85, 1.0, 0.0);
}

// Wood's grain runs along y, and so do the strands of hair.
fn wood(color: vec3f, material: u32) -> Finish {
    return Finish(color, material, vec3f(45.0, 5.0, 45.0), vec3f(150.0, 12.0, 150.0), 0.38, 0.13, 0.18, 0.0, 0.0);
}

fn strands(color: vec3f, material: u32) -> Finish {
    return Finish(color, material, vec3f(85.0, 9.0, 85.0), vec3f(380.0, 22.0, 380.0), 0.5, 0.3, 0.2, 0.0, 0.5);
}

fn leather(color: vec3f, material: u32) -> Finish {
    return Finish(color, material, vec3f(17.0), vec3f(90.0), 0.27, 0.08, 0.3, 0.0, 0.0);
}

fn cloth(color: vec3f, material: u32) -> Finish {
    return Finish(color, material, vec3f(30.0, 7.0, 30.0), vec3f(230.0), 0.17, 0.3, 0.03, 0.0, 0.3);
}

fn horn(color: vec3f, material: u32) -> Finish {
    return Finish(color, material, vec3f(30.0), vec3f(120.0), 0.16, 0.05, 0.35, 0.0, 0.4);
}

// Returns the surface for `finish`, with its grain taken at the point `at`.
fn finished(finish: Finish, at: vec3f, hit: mq_Hit) -> mq_Surface {
    let grain = noise_grain(at, finish.coarse, hit.pixel_m) + 0.55 * noise_grain(at, finish.fine, hit.pixel_m);
    var look: mq_Surface;
    look.color = finish.color * max(1.0 + finish.mottle * grain, 0.2);
    // The lighting mirrors only a plain sky and ground, so metal is given the light and dark bands of a fuller scene.
    let bands = sin(dot(hit.normal, vec3f(3.4, 7.0, 1.5)) + dot(at, vec3f(9.0, 14.0, 9.0)) + 1.2);
    look.color *= 1.0 + finish.metal * (0.5 * clamp(1.6 * bands, -1.0, 1.0) - 0.1);
    look.bump = finish.relief * grain * vec3f(hit.normal.z, 0.4, -hit.normal.x);
    look.gloss = finish.gloss * (1.0 + 0.3 * grain * (1.0 - finish.metal));
    look.metal = finish.metal;
    look.scatter = finish.scatter;
    look.material = finish.material;
    return look;
}

// Returns 1 within `half` of `middle`, and 0 just beyond.
fn stripe(x: f32, middle: f32, half: f32) -> f32 {
    return ease(1.25 * half, 0.75 * half, abs(x - middle));
}

// Returns 0 on each ridge, and 1 in the groove between two.
fn furrow(turns: f32) -> f32 {
    let t = abs(2.0 * fract(turns) - 1.0);
    return t * t;
}
