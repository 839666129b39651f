// Builds a short beard: whiskers that are drawn to a point.

fn lock_at(p: vec3f) -> f32 {
    return 6.0 * atan2(p.x, p.z) + 0.2 * sin(120.0 * p.y);
}

fn shape(p: vec3f) -> f32 {
    let chin = mq_rig.mouth.position + vec3f(0.0, -0.036, -0.018);
    let tuft = sd_round_cone(p, chin, chin + vec3f(0.0, -0.012 - point, 0.4 * point), 0.014 + volume, 0.008);
    return 0.9 * (smooth_union(whiskers(p, volume, moustache), tuft, 0.014) + 0.002 * furrow(lock_at(p)));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    return hair_look(hit, lock_at(hit.position), hit.position.y);
}
