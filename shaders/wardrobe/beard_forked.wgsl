// Builds a forked beard: a bushy chin that parts into two plaits.

fn lock_at(p: vec3f) -> f32 {
    return 4.6 * atan2(p.x, p.z - 0.01) + 0.2 * sin(60.0 * p.y);
}

fn plait_space(p: vec3f) -> vec3f {
    let q = vec3f(abs(p.x), p.yz) - mq_rig.mouth.position;
    return q - vec3f(spread, -0.07, 0.34 * clamp(-q.y, 0.0, full_length) - 0.03);
}

fn ring(p: vec3f) -> f32 {
    return sd_cylinder(plait_space(p) + vec3f(0.0, full_length - 0.11, 0.0), 0.022, 0.011, 0.004);
}

fn shape(p: vec3f) -> f32 {
    let bush = sd_ellipsoid(p - mq_rig.mouth.position + vec3f(0.0, 0.055, 0.026), vec3f(0.04 + spread, 0.05, 0.045));
    let chin = smooth_union(whiskers(p, 0.018, moustache), bush, 0.012) + 0.005 * furrow(lock_at(p));
    return 0.88 * min(smooth_union(chin, plait(plait_space(p), full_length - 0.07, 0.028), 0.012), ring(p));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    var look = hair_look(hit, lock_at(p), p.y);
    if ring(p) < 0.001 {
        look = mq_Surface();
        look.color = ring_color;
        look.gloss = 0.6;
        look.metal = 0.9;
        look.material = 1u;
    }
    return look;
}
