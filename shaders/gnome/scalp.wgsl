// Builds what the hat hides, in head space: a bald crown, and the fringe of hair round it.

fn bald_crown(h: vec3f) -> f32 {
    return sd_ellipsoid(h - vec3f(0.0, 0.3, -0.05), vec3f(0.745, 0.65, 0.79));
}

// Reshapes `mane`, the distance to the hair as it lies under the hat. The hair thins away at the
// hairline, lock by lock, and covers the crown of a young gnome.
fn hair_fringe(mane: f32, h: vec3f, lock: f32) -> f32 {
    let wisps = 0.09 * groove(lock) + 0.05 * wave(0.37 * floor(lock));
    let line = 0.46 + 0.1 * h.z - 0.2 * old_age() + 0.5 * youth() - wisps * min(length(h.xz), 1.0) * (1.0 - groove(lock));
    let tuft = sd_round_cone(h, vec3f(0.68, 0.28, -0.08), vec3f(0.52, 0.14, -0.52), 0.2, 0.3);
    let fringe = smooth_intersection(smooth_union(mane, tuft, 0.1), 0.7 * (h.y - line) + 0.6 * bald_crown(h) - 0.06, 0.12);
    if age >= 0.0 {
        return fringe;
    }
    let brow = 0.75 * h.z - 0.66 * h.y + 0.12 * wave(1.1 * h.x + 0.5) * min(h.x + 0.3, 0.6) + 0.1 * groove(lock) * saturate(h.z) + mix(1.0, -0.04, ease(0.0, 0.8, youth()));
    let thatch = bald_crown(h) + 0.04 - 0.16 * sqrt(youth());
    return smooth_union(fringe, smooth_intersection(thatch, 0.6 * brow + 0.5 * bald_crown(h), 0.1), 0.05 * youth());
}
