// Builds pauldrons: a dome on each shoulder, over a smaller plate on the arm.

// In the nearer shoulder's space, x is outward, and the arm hangs along -y.
fn shoulder_space(p: vec3f) -> vec3f {
    let left = anchor_space(p, mq_rig.shoulder_left);
    let right = anchor_space(p, mq_rig.shoulder_right) * vec3f(-1.0, 1.0, 1.0);
    return select(left, right, both && dot(right, right) < dot(left, left)) / (size * mq_rig.shoulder_left.size);
}

fn over_rim(s: vec3f) -> f32 {
    return s.y + 0.018 + 0.35 * s.x;
}

fn spike_part(s: vec3f) -> f32 {
    return sd_round_cone(s, vec3f(0.03, 0.04, 0.0), vec3f(0.04, 0.05, 0.0) + spike * vec3f(0.7, 0.7, 0.0), 0.026, 0.004);
}

fn plates_part(s: vec3f) -> f32 {
    let dome = sd_ellipsoid(s - vec3f(0.004, -0.012, 0.0), vec3f(0.084, 0.09, 0.088)) - 0.005 * ease(0.016, 0.01, over_rim(s));
    let lame = sd_ellipsoid(s - vec3f(0.012, -0.06, 0.0), vec3f(0.068, 0.1, 0.074));
    return min(max(dome, -0.94 * over_rim(s)), max(lame, max(-0.94 * over_rim(s) - 0.05, -0.015 - s.x)));
}

fn shape(p: vec3f) -> f32 {
    let s = shoulder_space(p);
    return size * mq_rig.shoulder_left.size * min(plates_part(s), spike_part(s));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let s = shoulder_space(hit.position);
    let is_rim = abs(over_rim(s) - 0.005) < 0.009 || over_rim(s) < -0.044;
    var finish = iron(select(plate_color, band_color, is_rim), u32(is_rim));
    if spike_part(s) < plates_part(s) {
        finish = horn(mix(vec3f(0.2, 0.13, 0.07), vec3f(0.75, 0.64, 0.44), ease(0.0, 0.06, plates_part(s))), 2u);
    }
    return finished(finish, s, hit);
}
