// What the wardrobe is made of. A painter chooses a stuff, and calls `finished` once.

struct Stuff {
    color: vec3f,
    material: u32,
    // Of its coarse and its fine grain, in turns a metre along each axis.
    coarse: vec3f,
    fine: vec3f,
    // How far the grain shows in the colour, and in the light.
    mottle: f32,
    relief: f32,
    gloss: f32,
    metal: f32,
    scatter: f32,
}

fn iron(color: vec3f, material: u32) -> Stuff {
    return Stuff(color, material, vec3f(16.0), vec3f(70.0), 0.22, 0.06, 0.55, 0.85, 0.0);
}

// Its grain runs along y, and so do a hair's strands.
fn wood(color: vec3f, material: u32) -> Stuff {
    return Stuff(color, material, vec3f(45.0, 5.0, 45.0), vec3f(190.0, 12.0, 190.0), 0.4, 0.16, 0.18, 0.0, 0.0);
}

fn strands(color: vec3f, material: u32) -> Stuff {
    return Stuff(color, material, vec3f(85.0, 9.0, 85.0), vec3f(380.0, 22.0, 380.0), 0.5, 0.3, 0.2, 0.0, 0.5);
}

fn leather(color: vec3f, material: u32) -> Stuff {
    return Stuff(color, material, vec3f(17.0), vec3f(120.0), 0.3, 0.1, 0.3, 0.0, 0.0);
}

fn cloth(color: vec3f, material: u32) -> Stuff {
    return Stuff(color, material, vec3f(30.0, 7.0, 30.0), vec3f(230.0), 0.17, 0.3, 0.03, 0.0, 0.3);
}

fn horn(color: vec3f, material: u32) -> Stuff {
    return Stuff(color, material, vec3f(30.0), vec3f(120.0), 0.16, 0.05, 0.35, 0.0, 0.4);
}

fn finished(stuff: Stuff, at: vec3f, hit: mq_Hit) -> mq_Surface {
    let grain = noise_grain(at, stuff.coarse, hit.pixel_m) + 0.55 * noise_grain(at, stuff.fine, hit.pixel_m);
    var look: mq_Surface;
    look.color = stuff.color * max(1.0 + stuff.mottle * grain, 0.2);
    look.bump = stuff.relief * grain * vec3f(hit.normal.z, 0.4, -hit.normal.x);
    look.gloss = stuff.gloss * (1.0 + 0.3 * grain);
    look.metal = stuff.metal;
    look.scatter = stuff.scatter;
    look.material = stuff.material;
    return look;
}

// 1 within `half` of `middle`, and 0 just beyond.
fn stripe(x: f32, middle: f32, half: f32) -> f32 {
    return ease(1.25 * half, 0.75 * half, abs(x - middle));
}

// From 0 on each ridge to 1 in the groove between two.
fn furrow(turns: f32) -> f32 {
    let t = abs(2.0 * fract(turns) - 1.0);
    return t * t;
}
