// Builds the neck, which is a wedge rooted deep in the chest, and the mane that hangs from it.

// `share` runs from the root to the nape. The line sags, so that the crest dips before the
// withers and rises again to the poll, where a horse's arches.
fn neck_point(bones: Skeleton, share: f32) -> vec3f {
    let along = normalize(bones.nape - bones.neck_base);
    let root = bones.neck_base - 0.12 * along;
    let sag = 0.028 * along.y * ease(0.1, 0.55, share) * ease(1.15, 0.55, share) + 0.3 * max(animal.throat.x - 0.09, 0.0) * share;
    return mix(root, bones.nape, share) - sag * quarter_turn_up(along);
}

fn neck_radii(share: f32) -> vec2f {
    // The neck loses about a third of its taper in the first quarter, and then runs nearly
    // parallel.
    let taper = pow(saturate(1.0 - share) + 1e-6, 1.55);
    // The root is rounded off, or its corners would stand out of the withers and the brisket.
    let rooted = mix(0.3, 1.0, ease(-0.06, 0.24, share));
    return mix(animal.throat, animal.collar, taper) * rooted * (1.0 - clamp(2.6 * animal.throat.x - 0.05, 0.1, 0.4) * ease(0.62, 1.0, share));
}

// Returns how far the mane hangs below the throat line.
fn mane_fall(share: f32) -> f32 {
    return animal.mane * ease(mix(0.28, 0.0, maleness()), 0.58, share) * ease(1.3, 0.7, share);
}

// Returns a point in the mane, `round_deg` round the neck from the throat line, and the share `out`
// of the way from the middle to the mane's edge.
fn mane_point(bones: Skeleton, share: f32, round_deg: f32, out: f32) -> vec3f {
    let under = -quarter_turn_up(normalize(bones.nape - bones.neck_base));
    let radii = neck_radii(share);
    let round = raised(round_deg);
    let deep = radii.x + 0.55 * mane_fall(share) * saturate(round.z);
    return neck_point(bones, share) + out * (under * deep * round.z + vec3f(radii.y * round.y, 0.0, 0.0));
}

fn lay_neck(now: Skeleton, rest: Skeleton) {
    let along = normalize(now.nape - now.neck_base);
    let rest_under = -quarter_turn_up(normalize(rest.nape - rest.neck_base));
    start_tube(material_neck, part_neck, 0.05, false);
    for (var index = 0u; index < 7u; index++) {
        let share = f32(index) / 6.0;
        // The body of the mane is the neck's own underside, so no seam runs between them.
        let hang = 0.275 * mane_fall(share);
        let position = neck_point(now, share) - hang * quarter_turn_up(along);
        add_station(position, neck_point(rest, share) + hang * rest_under, neck_radii(share) + vec2f(hang, 0.0), along);
    }
}

// The locks lie back along the neck and fall away from it, to break its outline.
fn lay_mane(now: Skeleton, rest: Skeleton) {
    let locks = select(0, 30, animal.mane > 0.015);
    for (var lock = 0; lock < locks; lock++) {
        let random = vec3f(noise_hash(vec3i(lock, 1, seed)), noise_hash(vec3i(lock, 2, seed)), noise_hash(vec3i(lock, 3, seed)));
        let share = mix(mix(0.52, 0.4, maleness()), 1.02, (f32(lock) + random.x) / 30.0);
        let row = f32(lock % 3 - 1);
        let round_deg = row * mix(15.0, 55.0, random.y) + 12.0 * (random.x - 0.5);
        let fall = mane_fall(share) * mix(0.45, 1.1, random.z);
        start_tube(material_neck, part_neck, 0.009, false);
        for (var index = 0u; index < 3u; index++) {
            let tip = 0.5 * f32(index);
            let at = share - mix(0.07, 0.16, random.x) * tip;
            let out = 0.84 + (0.12 + 0.14 * ease(0.6, 1.0, share)) * sqrt(tip);
            let drop = vec3f(0.0, -0.5 * fall * tip * tip, -0.12 * fall * random.y * tip * tip);
            let radii = min(0.013 + 0.16 * fall, 0.03) * vec2f(1.0, 0.75) * mix(1.0, 0.13, tip * tip);
            add_station(mane_point(now, at, round_deg, out) + drop, mane_point(rest, at, round_deg, out) + drop, radii, vec3f(0.0));
        }
    }
}
