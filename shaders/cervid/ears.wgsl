// Builds the ears. Each is a leaf folded along its rib: two blades that meet behind and leave a
// hollow.

struct Ear {
    root: vec3f,
    // Unit vectors: toward the tip, and out of the hollow.
    along: vec3f,
    facing: vec3f,
}

fn ear_of(bones: Skeleton, side: u32) -> Ear {
    // Antlers push a male's ears out and down.
    var along = vec3f(ear_spread * (0.72 + 0.2 * maleness()), 0.45 - 0.25 * maleness(), -0.75);
    along = mix(along, vec3f(0.4 * ear_spread, 0.95, -0.2), upright_ears);
    if bones.pose_option == pose_alert {
        along += vec3f(-0.08, 0.2, 0.25);
    } else if bones.pose_option == pose_bugle || bones.pose_option == pose_gallop {
        along += vec3f(-0.15, -0.2, -0.7);
    }
    along = normalize(along);
    // At ease, the ears turn to and fro, one against the other.
    let listening = select(0.3, 0.0, bones.gait.duty > 0.0 || bones.pose_option == pose_bind) * wave(bones.phase, 0.25 + 0.5 * f32(side));
    let wanted = vec3f(0.9 - 0.35 * upright_ears + listening, 0.0, 0.55 + 0.3 * upright_ears);
    let facing = normalize(wanted - along * dot(wanted, along));
    return Ear(
        from_frame(bones.head, on_side(side, on_face(vec3f(0.1, 0.1 + 0.02 * upright_ears, 0.13 + 0.04 * upright_ears)))),
        rotate_from(bones.head, on_side(side, along)),
        rotate_from(bones.head, on_side(side, facing)),
    );
}

fn ear_tip(ear: Ear) -> vec3f {
    return ear.root + (animal.ear.x + 0.025) * ear.along;
}

// Returns the direction from the rib to one rim.
fn ear_blade(ear: Ear, blade: u32) -> vec3f {
    return 0.82 * (1.0 - 2.0 * f32(blade)) * cross(ear.along, ear.facing) + 0.57 * ear.facing;
}

// Returns a station's middle, given its share of the length and its blade's half-width.
fn ear_point(ear: Ear, blade: u32, share: f32, half_blade: f32) -> vec3f {
    return mix(ear.root, ear_tip(ear), share) + half_blade * (0.8 * ear_blade(ear, blade) - 0.6 * ear.facing);
}

// Returns the share of its width that an ear has at this share of its length. It is round, a leaf or a triangle.
fn ear_width_at(share: f32) -> f32 {
    let leaf = mix(0.3, 1.0, ease(-0.08, 0.52, share)) * (1.0 - 0.9 * pow(saturate(2.0 * share - 1.0) + 1e-6, 2.1));
    let round = sqrt(max(1.0 - 3.6 * (share - 0.52) * (share - 0.52), 0.2));
    return mix(mix(leaf, round, saturate(-pointed_ears)), min(1.0, 1.42 * (1.06 - share)), saturate(pointed_ears));
}

fn lay_ears(now: Skeleton, rest: Skeleton, bones: array<mq_Bone, 2>) {
    // Each row has the share of the length, and the thickness.
    var outline = array(vec2f(0.0, 0.014), vec2f(0.22, 0.012), vec2f(0.52, 0.008), vec2f(0.82, 0.0065), vec2f(0.98, 0.005));
    for (var each = 0u; each < 4u; each++) {
        let ear = ear_of(now, each / 2u);
        let rest_ear = ear_of(rest, each / 2u);
        let blade = each % 2u;
        mq_follow(bones[each / 2u], bones[each / 2u]);
        start_tube(material_ear, part_ear, 0.008, true);
        for (var index = 0u; index < 5u; index++) {
            let row = outline[index];
            let thick = row.y + 0.012 * saturate(-pointed_ears) + 0.004 * stylised;
            let half_blade = 0.52 * animal.ear.y * ear_width_at(row.x);
            var it = tube_station(
                animal.unit_m * ear_point(ear, blade, row.x, half_blade),
                animal.unit_m * vec2f(thick, max(half_blade, thick)),
                animal.unit_m * ear_point(rest_ear, blade, row.x, half_blade),
            );
            it.axis = ear.along;
            it.side = ear_blade(ear, blade);
            it.rest_side = ear_blade(rest_ear, blade);
            mq_station(it);
        }
    }
}
