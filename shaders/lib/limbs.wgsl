// Limbs for `rig()`.

// What `two_bones` returns.
struct TwoBones {
    joint: vec3f,
    // The goal, or as near to it as the bones come.
    end: vec3f,
}

// Two bones from `root` toward `goal`, with the joint bent toward `bend`. No bone is stretched.
fn two_bones(root: vec3f, goal: vec3f, upper: f32, lower: f32, bend: vec3f) -> TwoBones {
    let wanted = max(distance(root, goal), 1e-6);
    let toward = (goal - root) / wanted;
    let span = max(clamp(wanted, abs(upper - lower), upper + lower), 1e-6);
    let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
    let aside = bend - toward * dot(bend, toward);
    let out = sqrt(max(upper * upper - along * along, 0.0)) / max(length(aside), 1e-6);
    return TwoBones(root + toward * along + aside * out, root + toward * span);
}

// A foot through one stride, as (forward, up), each from -0.5 or 0 to 0.5 or 1. It is down, and
// moves back at one speed, while `phase` is under `duty`; then it swings forward.
fn stride(phase: f32, duty: f32) -> vec2f {
    let now = fract(phase);
    let down = clamp(duty, 1e-3, 0.999);
    let swing = saturate((now - down) / (1.0 - down));
    let swung = vec2f(swing * swing * (3.0 - 2.0 * swing) - 0.5, sin(3.141593 * swing));
    return select(swung, vec2f(0.5 - now / down, 0.0), now < down);
}
