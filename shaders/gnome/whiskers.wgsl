// Moustache and brows, in the head's space. They carry the expression, since the mouth is hidden.

// One fat teardrop a side. It is slid down as it leaves the nose and up again at its point, which
// is as near as he comes to a smile.
fn moustache_part(p: vec3f) -> Hair {
    let h = head_space(p);
    let out = min(h.x, 0.9);
    let m = vec3f(h.x, h.y + 0.4 + out * (0.78 - 0.6 * out), h.z - 0.88 + 0.22 * out * out);
    let swell = vec3f(0.29, 0.0, 0.0);
    let inner = sd_round_cone(m, vec3f(0.05, 0.0, 0.0), swell, 0.125, 0.165);
    let outer = sd_round_cone(m, swell, vec3f(0.8, 0.0, 0.0), 0.165, 0.03);
    let lock = 7.0 * (m.y + 0.22 * out);
    // The slide stretches distances, most of all beside the nose.
    let slack = 0.84 + 0.15 * out;
    return Hair(slack * head_size * (min(inner, outer) + 0.02 * groove(lock)), lock);
}

// Placed from the eye, so that the expression moves as one. Low brows are grave, and outer ends
// that droop are kind.
fn brow_part(p: vec3f) -> Hair {
    let eye = eye_direction();
    let b = head_space(p) - 0.83 * normalize(eye + vec3f(0.0, 0.235, 0.0));
    let outward = normalize(vec3f(eye.z, 0.0, -eye.x));
    let along = clamp(dot(b, outward), -0.2, 0.36);
    let arched = b + vec3f(0.0, along * (0.06 + 0.9 * along) - 0.02, 0.0);
    let mass = sd_round_cone(arched, -0.07 * outward, 0.31 * outward, 0.1, 0.045);
    let lock = 13.0 * (arched.y - 0.5 * along);
    return Hair(0.85 * head_size * (mass + 0.016 * groove(lock)), lock);
}
