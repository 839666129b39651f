// Builds long hair: a cap, and a curtain round the back and sides, in locks that fall from the
// parting.

fn lock_at(p: vec3f) -> f32 {
    return 3.4 * atan2(abs(p.x) + 0.4 * max(p.y, 0.0), p.z + 0.01) + 0.3 * waviness * sin(55.0 * p.y);
}

fn shape(p: vec3f) -> f32 {
    let lock = lock_at(p);
    let fall = clamp(-p.y, 0.0, full_length);
    let level = vec3f(p.x * (1.0 - 0.5 * fall), max(p.y, 0.005), p.z + 0.12 * fall);
    let ends = -p.y - full_length * (1.0 - 0.2 * furrow(lock));
    // The curtain is hollow under the skull, or it would close over the throat when the chin lifts.
    let hollow = min(0.054 - length(vec2f(p.x, min(p.z + 0.025 + 0.12 * fall, 0.0))), -0.04 - p.y);
    let open = max(p.z - 0.04 + 0.22 * fall, hollow);
    let curtain = smooth_intersection(skull(level) - volume * (1.0 - 0.45 * furrow(lock)), max(0.7 * ends, open), 0.015);
    let parting = 0.006 * stripe(p.x, 0.0, 0.004) * ease(0.02, 0.06, p.y);
    return under_headgear(0.85 * (smooth_union(scalp_hair(p, volume, lock), curtain, 0.004) + parting), p);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    return hair_look(hit, lock_at(hit.position), hit.position.y);
}
