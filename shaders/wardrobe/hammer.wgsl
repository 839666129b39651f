// Builds a hammer, whose head has a square face in front and a wedge behind.

fn rig() {
    lay_haft(-0.12, full_length + 0.05 * head_size, 0.018);
}

fn shape(p: vec3f) -> f32 {
    let q = (p - vec3f(0.0, full_length, 0.01)) / head_size;
    let block = sd_box(q, vec3f(0.042, 0.045, 0.1), 0.006);
    let chamfers = max(0.707 * (abs(q.x) + abs(q.y)) - 0.052, 0.8 * abs(q.y) - 0.6 * q.z - 0.068);
    return head_size * max(block, chamfers);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    var finish = haft(wood_color, p);
    if !hit.on_tube {
        // Use keeps the working end bright.
        finish = iron(iron_color * mix(0.6, 1.7, ease(0.07, 0.095, abs(p.z - 0.01) / head_size)), 1u);
    }
    return finished(finish, p, hit);
}
