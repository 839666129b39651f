// Builds the mouth, in head space: a bent line, and a lens-shaped gap that opens under it.

// Returns how far the lower lip drops.
fn lip_drop() -> f32 {
    return min(0.3 * jaw_open + 0.115 * smile + 0.16 * fear + 0.075 * anger, 0.38);
}

// Returns how far the chin drops. The lips can part a little without it.
fn jaw_drop() -> f32 {
    return min(0.22 * jaw_open + 0.03 * smile + 0.09 * fear, 0.26);
}

fn mouth_half_width() -> f32 {
    return 0.29 + 0.11 * smile + 0.04 * max(fear, anger) - 0.02 * jaw_open;
}

// Returns `h` in a space where the mouth is straight: y is 0 under the upper lip, and z is 0
// between the lips. A point in that space is called `m`.
fn mouth_space(h: vec3f) -> vec3f {
    let x = min(h.x, 0.45);
    let curl = select(0.12, 0.0, wears_beard) + 0.95 * smile - 0.95 * max(anger, fear) - 0.5 * jaw_open - 0.25 * old_age();
    let middle = select(vec2f(-0.585, 0.8), vec2f(-0.53, 0.86), wears_beard) + vec2f(0.025 * anger, 0.0);
    return vec3f(h.x, h.y - middle.x - max(curl, -1.1) * x * x, h.z - middle.y + 1.15 * x * x);
}

// Returns how far apart the lips are, `x` from the middle.
fn lip_gap(x: f32) -> f32 {
    let out = min(x / mouth_half_width(), 1.0);
    return lip_drop() * (1.0 - out * out * out);
}

fn teeth_part(m: vec3f) -> f32 {
    return max(m.z + 0.05, -0.062 - m.y);
}

// The hollow deepens as the mouth opens, so that a mesh's morph can follow it in.
fn mouth_hollow(m: vec3f) -> f32 {
    let half = 0.5 * lip_gap(m.x);
    let lens = max(0.6 * (abs(m.y + half) - half), m.x - mouth_half_width());
    return max(lens, 0.8 * (0.1 - min(2.6 * lip_drop(), 0.2) - m.z));
}

fn cut_mouth(face: f32, m: vec3f) -> f32 {
    if lip_drop() <= 0.0 {
        return face;
    }
    return smooth_cut(face, max(mouth_hollow(m), -0.8 * teeth_part(m)), min(0.4 * lip_drop(), 0.02));
}

fn lower_lip(m: vec3f, radius: f32) -> f32 {
    let l = vec3f(m.x, m.y + lip_gap(m.x), m.z + 0.25 * jaw_drop() * saturate(-4.0 * m.y));
    let corner = vec3f(mouth_half_width(), -0.012, -0.04);
    return sd_round_cone(l, vec3f(0.0, -0.8 * radius, -0.012), corner, radius, 0.022) / (1.1 + 2.0 * lip_drop());
}

// Adds what shows of the mouth through the beard: the lower lip, and the flesh behind it.
fn bearded_mouth(face: f32, h: vec3f) -> f32 {
    // A young beard is thin and hides little of the lip, which is therefore smaller.
    let lip = sd_capsule(h, vec3f(0.0, -0.585, 0.87) + youth() * vec3f(0.0, 0.035, -0.01),
        vec3f(0.2, -0.56, 0.82) + youth() * vec3f(-0.02, 0.06, -0.04), 0.08 - 0.028 * youth());
    if lip_drop() <= 0.0 {
        return min(face, lip);
    }
    let m = mouth_space(h);
    let parted = saturate(14.0 * lip_drop());
    let radii = vec3f(mouth_half_width() + 0.08, 0.14 + 0.6 * lip_drop(), 0.28) * mix(0.6, 1.0, parted);
    let lining = 0.75 * sd_ellipsoid(m + vec3f(0.0, 0.5 * lip_drop(), 0.3), radii);
    return cut_mouth(min(min(face, lining), mix(lip, lower_lip(m, 0.065), parted)), m);
}
