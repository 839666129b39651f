// A bib on straps, and the front of a skirt.

fn past_edges(p: vec3f) -> f32 {
    let s = within(p, mq_rig.Hips) / mq_rig.scale;
    let c = within(p, mq_rig.chest) / mq_rig.scale;
    let half = breadth * mq_rig.chest.size / mq_rig.scale * (0.85 + 0.75 * ease(0.2, 0.0, over_belt(p)));
    let strap = max(abs(abs(c.x) - 0.8 * half) - 0.014, past_collar(p, 0.0));
    return max(min(max(abs(s.x) - half, c.y - 0.025), max(strap, -c.y)), select(0.02 - s.z, -1.0, c.y > 0.03));
}

fn shape(p: vec3f) -> f32 {
    let bib = layer(0.03, max(past_edges(p), -0.12 - over_belt(p)), min(mq_host.part_distances[0], to_legs()));
    let lap = max(skirt(p, hem, 0.02).x - 0.022 * mq_rig.scale, mq_rig.scale * past_edges(p));
    return smooth_union(bib, lap, 0.012);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let s = within(hit.position, mq_rig.Hips) / mq_rig.scale;
    let edge = ease(-0.016, -0.01, past_edges(hit.position));
    let pocket = stripe(max(abs(s.x) - 0.085, abs(s.y + 0.04) - 0.05), 0.0, 0.004);
    let scorched = soot * ease(0.0, 0.7, noise(9.0 * s));
    return finished(leather(leather_color * (1.0 - 0.5 * max(edge, pocket)) * (1.0 - 0.7 * scorched), 0u), s, hit);
}
