// Builds an apron: a bib on straps that go down the back to a tie, and the front of a skirt.

fn half_breadth(p: vec3f) -> f32 {
    return breadth * mq_rig.chest.size / mq_rig.scale * (0.85 + 0.75 * ease(0.2, 0.0, over_belt(p)));
}

fn past_front(p: vec3f) -> f32 {
    let s = anchor_space(p, mq_rig.Hips) / mq_rig.scale;
    return max(max(abs(s.x) - half_breadth(p), 0.02 - s.z), anchor_space(p, mq_rig.chest).y / mq_rig.scale - 0.025);
}

fn past_edges(p: vec3f) -> f32 {
    let c = anchor_space(p, mq_rig.chest) / mq_rig.scale;
    let over_tie = over_belt(p) - 0.05;
    let apart = 0.68 * breadth * mq_rig.chest.size / mq_rig.scale * (0.4 + 0.6 * ease(0.0, 0.3, over_tie));
    let strap = max(max(abs(abs(c.x) - apart) - 0.014, past_collar(p, 0.0)), -over_tie);
    return min(past_front(p), min(strap, abs(over_tie) - 0.013));
}

fn shape(p: vec3f) -> f32 {
    let bib = layer(0.025 + 0.005 * ease(0.08, 0.0, past_front(p)), max(past_edges(p), -0.12 - over_belt(p)), min(mq_host.part_distances[0], to_legs()));
    let lap = max(skirt(p, hem + 0.065, 0.052).x, mq_rig.scale * past_front(p));
    return smooth_union(bib, lap, 0.012);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let s = anchor_space(hit.position, mq_rig.Hips) / mq_rig.scale;
    let edge = ease(-0.016, -0.01, past_edges(hit.position));
    let pocket = stripe(max(abs(s.x) - 0.085, abs(s.y + 0.04) - 0.05), 0.0, 0.004);
    let scorched = soot * ease(0.0, 0.7, noise(9.0 * s));
    return finished(leather(leather_color * (1.0 - 0.5 * max(edge, pocket)) * (1.0 - 0.7 * scorched), 0u), s, hit);
}
