// Builds a club: a bough that swells toward its end, with a band and two rings of spikes.

fn rig() {
    tube(0u, 0u, 0.0, false);
    tube_to(vec3f(0.0, -0.12, 0.0), vec2f(0.025), vec3f(0.0));
    tube_to(vec3f(0.0, -0.05, 0.0), vec2f(0.017), vec3f(0.0));
    tube_to(vec3f(0.0, 0.09, 0.0), vec2f(0.019), vec3f(0.0));
    tube_to(vec3f(0.008, 0.45 * full_length, -0.008), girth * vec2f(0.6, 0.54), vec3f(0.0));
    tube_to(vec3f(0.0, 0.72 * full_length, 0.0), girth * vec2f(0.9), vec3f(0.0));
    tube_to(vec3f(0.0, 0.94 * full_length, 0.0), girth * vec2f(1.0, 0.96), vec3f(0.0));
}

fn spike_ring(p: vec3f) -> f32 {
    let folded = vec3f(max(abs(p.x), abs(p.z)), p.y, min(abs(p.x), abs(p.z)));
    return sd_round_cone(folded, vec3f(0.6 * girth, 0.0, 0.0), vec3f(0.9 * girth + spikes, 0.0, 0.0), 0.02, 0.004);
}

fn shape(p: vec3f) -> f32 {
    let turned = vec3f(0.707 * (p.x + p.z), p.y - 0.72 * full_length, 0.707 * (p.x - p.z));
    let band = sd_cylinder(p - vec3f(0.0, 0.82 * full_length, 0.0), girth + 0.004, 0.014, 0.004);
    return min(band, min(spike_ring(p - vec3f(0.0, 0.92 * full_length, 0.0)), spike_ring(turned)));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    var finish = haft(wood_color, p);
    if !hit.on_tube {
        // Use keeps the working end bright.
        finish = iron(iron_color * mix(0.6, 1.7, ease(girth, girth + 0.05, length(p.xz))), 1u);
    }
    return finished(finish, p, hit);
}
