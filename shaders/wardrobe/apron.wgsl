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

// Returns `p` as if both thighs hung straight down: how far it is to the left of the hips, and how far in
// front of the thighs, in model metres.
fn on_lap(p: vec3f) -> vec2f {
    let side = mq_rig.Hips.axes[0];
    let aside = dot(p - mq_rig.Hips.position, side);
    let way = mix(mq_rig.RightUpperLeg.axes[1], mq_rig.LeftUpperLeg.axes[1], ease(-0.2, 0.2, aside / mq_rig.scale));
    let from_hip = p - 0.5 * (mq_rig.LeftUpperLeg.position + mq_rig.RightUpperLeg.position);
    let down = clamp(dot(from_hip, way), 0.0, mq_rig.LeftUpperLeg.size);
    return vec2f(aside - down * dot(way, side), dot(from_hip, cross(way, side))) / mq_rig.scale;
}

fn shape(p: vec3f) -> f32 {
    let bib = layer(0.025 + 0.005 * ease(0.08, 0.0, past_front(p)), max(past_edges(p), -0.12 - over_belt(p)), min(to_trunk(), to_legs()));
    let at = on_lap(p);
    let lap = max(skirt(p, min(hem + 0.065, 1.0), 0.052).x, 0.5 * mq_rig.scale * max(abs(at.x) - 0.92 * half_breadth(p), 0.02 - at.y));
    return smooth_union(bib, lap, 0.012);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let s = anchor_space(hit.position, mq_rig.Hips) / mq_rig.scale;
    let edge = ease(-0.016, -0.01, select(past_edges(hit.position), abs(on_lap(hit.position).x) - 0.92 * half_breadth(hit.position), over_belt(hit.position) < -0.05));
    let pocket = stripe(max(abs(s.x) - 0.085, abs(s.y + 0.04) - 0.05), 0.0, 0.004);
    let scorched = soot * ease(0.0, 0.7, noise(9.0 * s));
    return finished(leather(leather_color * (1.0 - 0.5 * max(edge, pocket)) * (1.0 - 0.7 * scorched), 0u), s, hit);
}
