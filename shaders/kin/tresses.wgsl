// Builds long hair, parted in the middle, that falls over the ears and the nape.

// Returns a value that is positive where the hair hangs, and negative over the face.
fn behind_tresses(h: vec3f) -> f32 {
    // Each half sweeps from the parting down across the temple.
    let swept = 0.62 * (h.y - 5.6 * skull_dome - hairline + 0.35 * h.x + 0.085 * h.x * h.x);
    let behind = 2.6 + 0.25 * min(h.y + 4.0, 0.0) - h.z;
    return -smooth_union(-min(swept, h.y + 2.0), -behind, 1.5);
}

fn tresses(h: vec3f) -> f32 {
    let round = atan2(h.x, -h.z - 0.7);
    let down = saturate((2.0 - h.y) / (hair_fall + 2.0));
    let wave = 0.5 * sin(0.55 * h.y);
    let locks = (0.16 * cos(11.0 * round + wave) + 0.09 * cos(19.0 * round - 2.0 * wave)) * ease(7.0, -3.0, h.y);
    let parting = 0.45 * ease(1.3, 0.0, h.x) * ease(-4.0, 1.0, h.z);
    // Below its widest the braincase is drawn straight down.
    let hung = braincase(vec3f(h.x, max(h.y, skull_dome), h.z));
    let outside = hung - hair_depth * (1.0 - 0.25 * ease(0.0, 7.0, h.y)) + 1.5 * down * down * down + locks + parting;
    let ends = -hair_fall - h.y + 0.2 * (h.z + 4.0) + 2.5 * locks;
    // The hair is hollow under the skull, or it would close over the throat when the chin lifts.
    let hollow = min(4.7 - length(vec2f(h.x, min(h.z + 2.5, 0.0))), -4.0 - h.y);
    return 0.85 * smooth_intersection(smooth_intersection(outside, ends, 2.5), max(-behind_tresses(h), hollow), 1.2);
}
