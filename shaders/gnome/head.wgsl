// Builds the head. It is modelled in head space, which is centred on it, mirrored in x, and has
// `head_size` as its unit, so that the features scale as one. A point in that space is called `h`.

// The skull is narrower than it is tall, since a ball would make a baby of him.
const skull_radii = vec3f(0.8, 0.95, 0.8);

fn head_centre() -> vec3f {
    return vec3f(0.0, 0.95, 0.02 + stoop()) + head_shift();
}

fn head_space(p: vec3f) -> vec3f {
    return mirror_x(p - head_centre()) / head_size;
}

fn eye_direction() -> vec3f {
    return normalize(vec3f(eye_spread, eye_height, 0.85));
}

// Returns the radius of the nose's bulb. The nostrils widen it to about `nose_size`.
fn nose_radius() -> f32 {
    return (0.014 + 0.43 * nose_size * (1.0 - 0.38 * youth() + 0.1 * old_age())) / head_size;
}

fn nose_point() -> vec3f {
    return vec3f(0.0, -0.2 - 0.03 * old_age(), 0.78 + 0.65 * nose_radius());
}

fn nose_part(h: vec3f) -> f32 {
    let r = nose_radius();
    let ridge = sd_round_cone(h, vec3f(0.0, 0.14, 0.73), nose_point(), 0.06, 0.86 * r);
    let wing = sd_sphere(h - nose_point() - r * vec3f(0.76, -0.26, -0.3), 0.52 * r);
    return smooth_union(ridge, wing, 0.06);
}

fn ear_part(h: vec3f) -> f32 {
    // The ear is turned so that its hollow faces forward and out, and tipped so that its top stands
    // off.
    let e = rotate_z(rotate_y(h - vec3f(0.88, -0.06, -0.02), -0.75), 0.35);
    let shell = sd_ellipsoid(e, vec3f(0.19, 0.28, 0.1) + age * vec3f(0.025, 0.06, 0.0));
    let hollow = sd_capsule(e, vec3f(0.0, -0.04, 0.12), vec3f(0.02, 0.08, 0.12), 0.1);
    return smooth_cut(shell, hollow, 0.05);
}

fn head_part(p: vec3f) -> f32 {
    let h = head_space(p);
    var skull = sd_ellipsoid(h, skull_radii);
    if !wears_hat {
        skull = smooth_union(skull, bald_crown(h), 0.04);
    }
    // The eye socket is shallow, since a deep one would lose the eye in shade.
    let socket = sd_sphere(h - 0.98 * eye_direction(), 0.19 + 0.02 * age + 0.02 * fear);
    // The cheek makes way for a low eye.
    let apple = vec3f(0.38, min(0.7 * eye_height - 0.3, -0.2), 0.55) + smile * vec3f(0.035, 0.045, 0.02)
        - select(vec3f(0.0, 0.0, 0.05), vec3f(0.0), wears_beard);
    let cheek = sd_sphere(h - apple, 0.245 + 0.012 * smile - 0.025 * max(fear, old_age()));
    var face = smooth_union(smooth_cut(skull, socket, 0.12), cheek, select(0.16, 0.08, wears_beard));
    if blink > 0.0 {
        // The lid rolls down from under the brow.
        let toward = normalize(eye_direction() + vec3f(0.0, 0.2 - 0.18 * blink, 0.0));
        let lid = sd_ellipsoid(h - mix(0.62, 0.745, saturate(3.0 * blink)) * toward, vec3f(0.16, 0.095, 0.11));
        face = smooth_union(face, lid, 0.04);
    }
    let features = min(nose_part(h), ear_part(h));
    if wears_beard {
        return head_size * bearded_mouth(smooth_union(face, features, 0.06), h);
    }
    return head_size * smooth_union(shaven_face(face, h), features, 0.05);
}
