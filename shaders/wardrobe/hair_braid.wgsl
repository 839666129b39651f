// Builds a braid: locks that run back from the brow, and a plait from the nape.

fn lock_at(p: vec3f) -> f32 {
    return 4.2 * atan2(p.x, p.y + 0.05 + 0.2 * p.z);
}

fn plait_part(p: vec3f) -> f32 {
    let root = select(vec3f(0.0, -0.02, -0.108), vec3f(0.068, -0.045, -0.02), forward);
    let down = clamp(root.y - p.y, 0.0, full_length);
    let sway = select(vec3f(0.0, 0.0, -0.085), vec3f(0.03, 0.0, 0.152), forward) * ease(-0.03, 0.26, down);
    return 0.8 * plait(p - root - sway, full_length, 0.014 + volume);
}

fn shape(p: vec3f) -> f32 {
    return under_headgear(smooth_union(0.9 * scalp_hair(p, volume, lock_at(p)), plait_part(p), 0.012), p);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    let is_plait = plait_part(p) < 0.002;
    return hair_look(hit, select(lock_at(p), 22.0 * (p.y + 1.1 * abs(p.x)), is_plait), select(p.z, p.x, is_plait));
}
