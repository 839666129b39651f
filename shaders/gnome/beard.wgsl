// All his hair. Beard and mane are plain masses, carved into locks that run toward their ends.

struct Hair {
    distance: f32,
    // Counts locks across the flow. The painter lays its strands along the same lines.
    lock: f32,
}

fn beard_part(p: vec3f) -> Hair {
    let jaw = head_centre + head_size * vec3f(0.0, -0.72, 0.22);
    let tip_y = min(0.89 - beard_length, jaw.y - 0.15);
    // The point lies on the paunch, however far out that is.
    let tip = vec3f(0.0, tip_y, max(belly + 0.035, 0.6 * shoulder + 0.1));
    let fall = saturate((jaw.y - p.y) / (jaw.y - tip.y));
    let q = vec3f(p.x + 0.012 * fall * wave(2.6 * p.y), p.yz);

    let width = 0.52 * beard_width + 0.32 * head_size;
    let whiskers = sd_ellipsoid(q - jaw, vec3f(width, 0.62 * head_size, 0.68 * head_size));
    let chin = vec3f(0.0, jaw.y - 0.07, 0.45 * tip.z);
    let point = sd_round_cone(q, chin, tip, 0.54 * beard_width, 0.022);
    let mass = smooth_union(whiskers, point, 0.07);

    let from_axis = q.xz - vec2f(0.0, mix(0.0, tip.z - 0.07, fall));
    let around = bearing(from_axis);
    let lock = 4.5 * around + 0.2 * wave(4.0 * p.y + 1.3 * around) + 0.5;
    // Locks crowd together toward the axis, so they must also grow shallower there.
    let depth = 0.11 * min(length(from_axis), 0.2);
    return Hair(0.9 * (mass + depth * (groove(lock) - 0.3)), lock);
}

fn mane_part(p: vec3f) -> Hair {
    let h = head_space(p);
    let mass = sd_ellipsoid(h - vec3f(0.0, -0.12, -0.32), vec3f(0.84, 0.78, 0.66));
    let lock = 5.0 * bearing(h.xz) + 0.2 * wave(0.9 * h.y);
    let depth = 0.08 * min(length(h.xz), 0.9);
    return Hair(0.9 * head_size * (mass + depth * (groove(lock) - 0.3)), lock);
}

// Two strokes a side: out from under the nose, then a drooping sweep that thins to a point.
fn moustache_part(p: vec3f) -> Hair {
    let h = head_space(p);
    let swell = vec3f(0.33, -0.57, 0.85);
    let inner = sd_round_cone(h, vec3f(0.08, -0.44, 0.88), swell, 0.1, 0.145);
    let outer = sd_round_cone(h, swell, vec3f(0.76, -0.72, 0.74), 0.145, 0.025);
    let lock = 7.0 * (h.y + h.x * (0.8 - 0.4 * min(h.x, 1.0)));
    return Hair(head_size * (min(inner, outer) + 0.014 * groove(lock)), lock);
}

// Placed from the eye, so that the expression moves as one. Outer ends that droop look kind.
fn brow_part(p: vec3f) -> Hair {
    let eye = eye_direction();
    let b = head_space(p) - 0.82 * normalize(eye + vec3f(0.0, 0.28, 0.0));
    let outward = normalize(vec3f(eye.z, 0.0, -eye.x));
    let end = 0.27 * outward + 0.05 * eye - vec3f(0.0, 0.08, 0.0);
    let mass = sd_round_cone(b, -0.1 * outward, end, 0.085, 0.04);
    let lock = 9.0 * (dot(b, outward) - b.y);
    return Hair(head_size * (mass + 0.012 * groove(lock)), lock);
}

fn nearer_hair(a: Hair, b: Hair, weld: f32) -> Hair {
    let lock = select(b.lock, a.lock, a.distance < b.distance);
    return Hair(smooth_union(a.distance, b.distance, weld), lock);
}

fn hair_part(p: vec3f) -> Hair {
    let long = nearer_hair(beard_part(p), mane_part(p), 0.02);
    return nearer_hair(long, nearer_hair(moustache_part(p), brow_part(p), 0.0), 0.008);
}
