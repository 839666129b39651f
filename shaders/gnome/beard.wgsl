// Builds the beard and the hair at the back of the head: plain masses, carved into locks that run
// toward their ends.

struct Hair {
    distance: f32,
    // This number grows by 1 with each lock, across the flow of the hair. The painter lays its
    // strands along the same lines.
    lock: f32,
}

fn weld_hair(a: Hair, b: Hair, weld: f32) -> Hair {
    let lock = select(b.lock, a.lock, a.distance < b.distance);
    return Hair(smooth_union(a.distance, b.distance, weld), lock);
}

// Returns how deeply the hair is carved at a point. Each lock swells and sinks out of step with its
// neighbours, so that they seem to overlap. The swell is 0 in the grooves between locks.
fn carving(lock: f32, along: f32) -> f32 {
    let crest = 1.0 - groove(lock);
    return 0.6 - crest * (0.8 + 0.4 * wave(along + 0.38 * floor(lock)));
}

fn beard_part(p: vec3f) -> Hair {
    let jaw = head_centre() + head_size * vec3f(0.0, -0.72 - 0.7 * jaw_drop(), 0.17);
    let tip_y = min(0.89 - net_beard_length() - 0.8 * head_size * jaw_drop(), jaw.y - 0.15);
    // The beard's middle (the bib) and its tip both lie on the robe, however far out that is.
    let tip = vec3f(0.0, tip_y, max(robe_front(tip_y) + 0.02, jaw.z + 0.6 * head_size));
    let bib_y = max(mix(jaw.y, tip_y, 0.45), 0.57);
    let bib_radius = min(0.03 + 0.38 * beard_width, 0.8 * (jaw.y - bib_y) + 0.03) * whisker_growth();
    let bib = vec3f(0.0, bib_y, robe_front(bib_y) + 0.035 - 0.7 * bib_radius);
    let fall = ease(jaw.y + 0.1, tip.y - 0.05, p.y);
    // The beard sways a little, since one that is the same on both sides looks cast in a mould.
    let q = vec3f(p.x + 0.016 * fall * wave(2.6 * p.y), p.yz);

    let width = head_size * (0.45 + 1.55 * beard_width) * (1.0 - 0.08 * abs(age));
    let whiskers = sd_ellipsoid(q - jaw, vec3f(width, 0.68 * head_size, 0.64 * head_size) * vec3f(1.0 - 0.08 * youth(), 1.0 - 0.15 * youth(), 1.0));
    let upper = sd_round_cone(q, jaw, bib, 0.5 * head_size, bib_radius);
    let point = sd_round_cone(q, bib, tip, bib_radius, 0.03);
    let mass = smooth_union(whiskers, min(upper, point), 0.06);

    let from_axis = q.xz - vec2f(0.0, mix(stoop(), tip.z - 0.1, fall));
    let around = bearing(from_axis) * select(1.0, -1.0, q.x < 0.0);
    let lock = 5.5 * around + 0.25 * wave(4.5 * p.y + 1.1 * around) + 0.5;
    // Locks crowd together toward the axis, so they must also grow shallower there.
    let depth = 0.075 * min(length(from_axis), 0.2);
    // Carving steepens the field, and the 0.9 keeps the distance from overshooting.
    var carved = 0.9 * (mass + depth * carving(lock, 4.0 * p.y));
    if lip_drop() > 0.0 {
        let hollow = mouth_hollow(mouth_space(head_space(p)));
        carved = max(carved, head_size * (min(0.3 * lip_drop(), 0.03) - hollow));
    }
    return Hair(carved, lock);
}

// Builds the hair on the back of the head, and a sideburn that joins it to the beard in front of
// each ear.
fn mane_part(p: vec3f) -> Hair {
    let h = head_space(p);
    let crop = select(0.1, 0.0, wears_beard);
    let back = sd_ellipsoid(h - vec3f(0.0, crop - 0.02, -0.26), vec3f(0.87 - 0.4 * crop, 0.86 - 0.5 * crop, 0.68));
    var sideburn = sd_capsule(h, vec3f(0.64, 0.36, 0.06), vec3f(0.66, -0.45, 0.24), 0.19);
    if !wears_beard {
        sideburn = sd_round_cone(h, vec3f(0.64, 0.36, 0.06), vec3f(0.71, -0.2, 0.2), 0.22, 0.11);
    }
    let lock = 7.0 * bearing(h.xz) + 0.25 * wave(1.1 * h.y + h.x) + 0.5;
    let depth = 0.05 * min(length(h.xz), 0.9);
    var mass = smooth_union(back, sideburn, 0.05);
    if !wears_hat {
        mass = hair_fringe(mass, h, lock) + 0.17 * (1.0 - hair_depth) * ease(0.1, 0.4, h.y);
    }
    return Hair(0.9 * head_size * (mass + depth * carving(lock, h.y)), lock);
}
