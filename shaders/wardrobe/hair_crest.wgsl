// Builds a crest: a fan over the skull from brow to nape, cut into spikes that sweep back.

fn lock_at(p: vec3f) -> f32 {
    return 3.0 * atan2(p.z, p.y + 0.03) + 9.0 * min(max(skull(p), 0.0), 0.2);
}

fn shape(p: vec3f) -> f32 {
    let out = skull(p);
    let spikes = abs(2.0 * fract(lock_at(p)) - 1.0);
    let top = height * (1.0 - 0.65 * raggedness * spikes) * mix(0.55, 1.0, ease(-0.06, 0.06, p.y));
    let sides = abs(p.x) - breadth * (1.0 - 0.6 * saturate(out / height)) + 0.003 * spikes;
    return under_headgear(smooth_intersection(max(0.35 * (out - top), sides), past_hairline(p), 0.004), p);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    return hair_look(hit, lock_at(hit.position), skull(hit.position));
}
