// Builds a pickaxe, whose head is two tapering picks on one arc.

fn rig() {
    lay_haft(-0.16, full_length + 0.04, 0.021);
}

fn shape(p: vec3f) -> f32 {
    let out = min(abs(p.z) / span, 1.1);
    let q = vec3f(p.x, p.y - full_length + 0.3 * curve * span * out * out, abs(p.z));
    let pick = sd_round_cone(q, vec3f(0.0), vec3f(0.0, 0.0, span), 0.031, 0.006) / (1.0 + 0.35 * curve);
    return smooth_union(pick, sd_box(p - vec3f(0.0, full_length, 0.0), vec3f(0.03, 0.04, 0.04), 0.008), 0.01);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    var finish = haft(wood_color, p);
    if !hit.on_tube {
        // Use keeps the working end bright.
        finish = iron(iron_color * mix(0.6, 1.7, ease(0.4, 1.0, abs(p.z) / span)), 1u);
    }
    return finished(finish, p, hit);
}
