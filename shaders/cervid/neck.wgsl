// Builds the neck, which is a wedge rooted deep in the chest.

// `share` runs from the root to the nape. The line sags, so that the crest dips before the
// withers and rises again to the poll, where a horse's arches.
fn neck_point(bones: Skeleton, share: f32) -> vec3f {
    let along = normalize(bones.nape - bones.neck_base);
    let root = bones.neck_base - 0.12 * along;
    let sag = (0.028 * along.y - 0.06 * neck_arch) * ease(0.1, 0.55, share) * ease(1.15, 0.55, share) + 0.3 * max(animal.throat.x / throat_girth - 0.09, 0.0) * share;
    return mix(root, bones.nape, share) - sag * quarter_turn_up(along);
}

fn neck_radii(share: f32) -> vec2f {
    // The neck loses about a third of its taper in the first quarter, and then runs nearly
    // parallel.
    let taper = pow(saturate(1.0 - share) + 1e-6, 1.55);
    // The root is rounded off, or its corners would stand out of the withers and the brisket.
    let rooted = mix(0.3, 1.0, ease(-0.06, 0.24, share));
    return mix(animal.throat, animal.collar, taper) * rooted * (1.0 - clamp(2.6 * animal.throat.x / throat_girth - 0.05, 0.1, 0.4) * ease(0.62, 1.0, share));
}

// Returns how far the mane hangs below the throat line.
fn mane_fall(share: f32) -> f32 {
    return animal.mane * ease(mix(0.28, 0.0, maleness()), 0.58, share) * ease(1.3, 0.7, share);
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
