// The hat: a felt cone in three lengths, on a wavy brim. A chain of cones keeps a true distance
// however far the tip flops, where bending space would stretch it.

// The hat is pushed back on his head, so that the sun reaches the eyes.
const hat_tilt = 0.27;

fn hat_seat() -> vec3f {
    return head_centre + head_size * vec3f(0.0, 0.52, -0.12);
}

// The brim lies about y = 0 here.
fn hat_space(p: vec3f) -> vec3f {
    return rotate_x(p - hat_seat(), hat_tilt);
}

fn crown_part(p: vec3f) -> f32 {
    let q = p - hat_seat();
    let rise = max(hat_height - hat_seat().y, 0.06);
    // It flops a little sideways too, so that the bend shows from the front.
    let lean = hat_lean * vec3f(0.5, 0.0, 0.8);
    let flop = saturate(abs(hat_lean) * 2.2);
    let back = vec3f(0.0, 0.0, -0.09 * flop);
    let waist = vec3f(0.0, rise * mix(0.5, 0.6, flop), 0.0) + 0.08 * lean + back;
    let knee = vec3f(0.0, rise * mix(0.78, 0.92, flop), 0.0) + 0.45 * lean + back;
    let tip = vec3f(0.0, rise - flop * min(0.3 * rise, 0.13), 0.0) + lean + back;
    let waist_radius = 0.5 * hat_flare;
    let knee_radius = 0.02 + 0.17 * hat_flare;

    let base = sd_round_cone(q, vec3f(0.0, -0.05, 0.0), waist, hat_flare, waist_radius);
    let middle = sd_round_cone(q, waist, knee, waist_radius, knee_radius);
    let end = sd_round_cone(q, knee, tip, knee_radius, 0.016);
    // Creases run aslant and fade behind, since felt crumples on the inside of a bend.
    let slant = 7.0 * q.y - 2.0 * q.z + 0.3 * wave(2.0 * q.x + 0.2);
    let crumple = 0.007 * wave(slant) * saturate(0.6 + 3.0 * q.z);
    return smooth_union(base, smooth_union(middle, end, 0.008), 0.012) + crumple;
}

fn hat_part(p: vec3f) -> f32 {
    let b = hat_space(p);
    let radius = length(b.xz);
    // Whatever the knobs say, the brim covers the head and stands out from the cone.
    let edge = max(0.9 * brim_width, max(0.8 * head_size, hat_flare + 0.01));
    let loose = clamp(radius - 0.18, 0.0, 0.3);
    // It sags over the ears and lifts over the face.
    let sag = loose * (0.16 * wave(1.7 * b.x + 0.56) + 0.09 * wave(2.3 * b.z + 0.1));
    let brim = 0.92 * (length(vec2f(max(radius - edge, 0.0), b.y + sag)) - 0.017);
    return smooth_union(smooth_intersection(crown_part(p), -b.y, 0.01), brim, 0.04);
}
