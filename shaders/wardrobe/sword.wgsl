// Builds a sword: a blade of diamond section, a guard that curves toward it, and a round pommel.

fn rig() {
    lay_haft(-0.085, 0.07, 0.016);
    // This tube is hidden in the blade, and becomes its line in a small sprite.
    tube(1u, 0u, 0.0, true);
    tube_to(vec3f(0.0, 0.1, 0.0), vec2f(0.001), vec3f(0.0));
    tube_to(vec3f(0.0, full_length - 0.03, 0.0), vec2f(0.001), vec3f(0.0));
}

fn blade(p: vec3f) -> f32 {
    let half = blade_width * min(1.0 - 0.25 * p.y / full_length, (full_length - p.y) / (3.0 * blade_width));
    let ends = max(0.07 - p.y, p.y - full_length);
    return max(max(0.94 * abs(p.x) + 0.25 * (abs(p.z) - half) - 0.003, 0.9 * (abs(p.z) - half)), ends);
}

fn shape(p: vec3f) -> f32 {
    let guard = sd_round_cone(vec3f(p.xy, abs(p.z)), vec3f(0.0, 0.07, 0.0), vec3f(0.0, 0.09, guard_width), 0.016, 0.011);
    return min(blade(p), min(guard, sd_ellipsoid(p + vec3f(0.0, 0.1, 0.0), vec3f(0.02, 0.027, 0.027))));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    var finish = iron(brass_color, 2u);
    if hit.on_tube && hit.material == 0u {
        finish = haft(grip_color, p);
    } else if p.y > 0.085 && blade(p) < 0.002 {
        let fuller = stripe(p.z, 0.0, 0.25 * blade_width) * ease(0.75, 0.65, p.y / full_length);
        finish = iron(steel_color * (1.0 - 0.45 * fuller), 1u);
        finish.mottle = 0.08;
    }
    return finished(finish, p, hit);
}
