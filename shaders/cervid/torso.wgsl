// Builds the torso, which is swept through the three curves, and the ribs.

const torso_stations = 15u;

// The stations crowd toward the ends, where the outline turns fastest.
fn torso_x(index: u32) -> f32 {
    var shares = array(0.003, 0.02, 0.05, 0.105, 0.18, 0.26, 0.362, 0.51, 0.647, 0.735, 0.8, 0.876, 0.925, 0.962, 0.992);
    return mix(-rump_reach, chest_reach, shares[index]);
}

// Returns the back's height, the belly's height and the half-width at `x` of the curves.
fn torso_section(x: f32) -> vec3f {
    let chest = ease(-0.4, 0.1, x);
    let back = back_line(x) + 0.02 * animal.bull * ease(-0.05, 0.2, x) - 0.02 * animal.calf * ease(0.2, 0.35, x);
    let depth = back_line(x) - belly_line(x) + 0.07 * min(animal.bull, 1.0) * chest;
    let deepened = depth * mix(1.0, belly_depth() * (1.0 - 0.15 * animal.calf), 0.4 + 0.6 * chest);
    return vec3f(back, back - max(deepened, 0.02), max(half_width(x), 0.01)) + forequarters(x);
}

// Returns the middle of the standing torso at `x`.
fn torso_middle(x: f32) -> vec3f {
    let cut = torso_section(x);
    return on_torso(vec3f(0.0, 0.5 * (cut.x + cut.y), x));
}

// A lying animal's barrel spreads under its weight.
fn barrel_spread(now: Skeleton) -> f32 {
    return select(1.0, 1.28, now.pose_option == pose_bedded);
}

fn lay_torso(now: Skeleton) {
    start_tube(material_body, part_torso, 0.0, false);
    for (var index = 0u; index < torso_stations; index++) {
        let x = torso_x(index);
        let cut = torso_section(x);
        let rest = on_torso(vec3f(0.0, 0.5 * (cut.x + cut.y), x));
        // The shoulders and hams make up the rest of the width where they lie.
        let under_muscle = 1.0 - 0.2 * ease(0.05, 0.28, x) - 0.17 * ease(-0.15, -0.36, x);
        var radii = vec2f(0.5 * (cut.x - cut.y), cut.z * under_muscle * animal.width * barrel_spread(now));
        // The breast is a keel that runs up into the neck.
        radii *= 1.0 - vec2f(0.3, 0.25) * ease(chest_reach - 0.13, chest_reach - 0.02, x);
        // A blunt end would show its rim as a ring.
        radii = select(radii, vec2f(select(0.005, 0.02, index > 0u)), index == 0u || index == torso_stations - 1u);
        add_station(from_frame(now.body, rest), rest, radii, forward_of(now.body));
    }
    // The rib cage springs from behind the shoulder, and leaves a hollow flank above its end.
    for (var side = 0u; side < 2u; side++) {
        start_tube(material_body, part_muscle, 0.03, false);
        for (var index = 0u; index < 3u; index++) {
            let x = 0.13 - 0.18 * f32(index);
            let cut = torso_section(x);
            let full = select(0.35, 1.0, index == 1u);
            let out = cut.z * (barrel_spread(now) - 0.55 + 0.07 * muscle);
            let rest = on_side(side, on_torso(vec3f(out, mix(cut.y, cut.x, 0.45), x)));
            let radii = full * vec2f(0.3 * (cut.x - cut.y), 0.5 * cut.z * animal.width);
            add_station(from_frame(now.body, rest), rest, radii, forward_of(now.body));
        }
    }
}
