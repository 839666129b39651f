// Builds a full beard: whiskers, and a mass that hangs from them and swings out over the chest.

fn lock_at(p: vec3f) -> f32 {
    return 4.2 * atan2(p.x, p.z - 0.01) + 0.25 * sin(45.0 * p.y + 30.0 * p.x);
}

fn shape(p: vec3f) -> f32 {
    let lips = mq_rig.mouth.position;
    let down = clamp(lips.y - p.y, 0.0, full_length);
    let q = (p - lips - vec3f(0.0, 0.0, 0.3 * down - 0.045)) * vec3f(0.045 / breadth, 1.0, 1.0);
    let mass = sd_round_cone(q, vec3f(0.0, -0.05, 0.0), vec3f(0.0, 0.02 - full_length, 0.0), 0.046, 0.02);
    return 0.85 * (smooth_union(whiskers(p, 0.018, moustache), mass, 0.012) + 0.007 * furrow(lock_at(p)) * ease(-0.02, 0.03, lips.y - p.y));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    return hair_look(hit, lock_at(hit.position), hit.position.y);
}
