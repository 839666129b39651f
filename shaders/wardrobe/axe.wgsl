// Builds an axe. The blade is a disc with a bite out of its top, and a deeper one beneath.

fn rig() {
    lay_haft(-0.16, full_length + 0.075 * blade_size, 0.018);
}

fn blade_space(p: vec3f) -> vec3f {
    return vec3f(p.x, p.y - full_length, select(p.z, abs(p.z), two_blades)) / blade_size;
}

// Returns how far `b` lies inside the cutting edge.
fn from_edge(b: vec3f) -> f32 {
    return 0.22 - distance(b.yz, vec2f(-0.015, -0.01));
}

fn shape(p: vec3f) -> f32 {
    let b = blade_space(p);
    let bites = max(0.19 - distance(b.yz, vec2f(0.225, 0.03)), 0.105 - distance(b.yz, vec2f(-0.14, 0.05)));
    let outline = max(max(-from_edge(b), bites), max(-b.z, abs(b.y + 0.015) - 0.035 - b.z));
    let blade = max(outline, abs(b.x) - 0.004 - 0.012 * saturate(6.0 * from_edge(b)));
    let eye = sd_box(b + vec3f(0.0, 0.0, 0.008), vec3f(0.024, 0.045, 0.04), 0.012);
    return blade_size * smooth_union(blade, eye, 0.012);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    var finish = haft(wood_color, p);
    if !hit.on_tube {
        // Use keeps the working end bright.
        finish = iron(iron_color * mix(0.6, 1.7, ease(0.042, 0.034, from_edge(blade_space(p)))), 1u);
    }
    return finished(finish, p, hit);
}
