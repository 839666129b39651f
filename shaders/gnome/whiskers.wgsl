// Builds the moustache and the brows, in head space. They carry most of the expression.

// Each half is one fat teardrop. It is slid down as it leaves the nose, and up again at its point.
fn moustache_part(p: vec3f) -> Hair {
    let h = head_space(p);
    let out = min(h.x, 0.9);
    let fall = 0.78 - 0.5 * smile - 0.2 * max(anger, fear) - 0.2 * jaw_open - 0.2 * youth();
    let curl = 0.6 - 0.08 * smile - 0.55 * max(anger, fear) - 0.2 * jaw_open - 0.2 * youth() - 0.3 * old_age();
    let m = vec3f(h.x, h.y + 0.4 - 0.02 * anger + out * (max(fall, 0.15) - max(curl, -0.05) * out), h.z - 0.88 + 0.08 * youth() + 0.22 * out * out);
    let swell = vec3f(0.29 - 0.1 * youth(), 0.0, 0.0);
    let full = whisker_growth();
    let inner = sd_round_cone(m, vec3f(0.05, 0.0, 0.0), swell, 0.125 * full, 0.165 * full);
    let outer = sd_round_cone(m, swell, vec3f(0.8 - 0.38 * youth(), 0.0, 0.0), 0.165 * full, 0.03);
    let lock = 7.0 * (m.y + 0.22 * out);
    // The slide stretches distances, most of all beside the nose, so they are scaled down again.
    let slack = 0.84 + (0.15 - 0.2 * max(old_age(), max(anger, fear))) * out;
    return Hair(slack * head_size * (min(inner, outer) + 0.02 * groove(lock)), lock);
}

// A brow is placed from the eye, so that the expression moves as one. Low brows look grave, and
// outer ends that droop look kind.
fn brow_part(p: vec3f) -> Hair {
    let eye = eye_direction();
    let b = head_space(p) - 0.83 * normalize(eye + vec3f(0.0, 0.235, 0.0));
    let outward = normalize(vec3f(eye.z, 0.0, -eye.x));
    let along = clamp(dot(b, outward), -0.2, 0.36);
    let rise = anger * (0.56 * along - 0.05) + fear * (0.16 - 0.42 * along) + 0.045 * smile - 0.05 * blink;
    // A brow slides over the skull, so it goes back as it goes up.
    let arched = b + vec3f(0.0, along * (0.06 + 0.9 * along) - 0.02 - rise, 0.25 * rise);
    let bushy = 1.0 - 0.42 * youth() + 0.15 * old_age();
    let end = (0.31 + 0.05 * age) * outward - vec3f(0.0, 0.08 * old_age(), 0.0) - 0.06 * youth() * eye;
    let mass = sd_round_cone(arched, -0.07 * outward, end, 0.1 * bushy, 0.045 * bushy);
    let lock = 13.0 * (arched.y - 0.5 * along);
    return Hair(0.85 * head_size * (mass + 0.016 * groove(lock)), lock);
}
