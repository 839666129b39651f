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
    if bones.pose_option == pose_alert {
        along += vec3f(-0.08, 0.2, 0.25);
    } else if bones.pose_option == pose_bugle || bones.pose_option == pose_gallop {
        along += vec3f(-0.15, -0.2, -0.7);
    }
    along = normalize(along);
    // At ease, the ears turn to and fro, one against the other.
    let listening = select(0.3, 0.0, bones.gait.duty > 0.0 || bones.pose_option == pose_bind) * wave(bones.phase, 0.25 + 0.5 * f32(side));
    let wanted = vec3f(0.9 + listening, 0.0, 0.55);
    let facing = normalize(wanted - along * dot(wanted, along));
    return Ear(
        from_frame(bones.head, on_side(side, vec3f(0.1, 0.1, 0.13))),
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

fn lay_ears(now: Skeleton, rest: Skeleton, bones: array<mq_Bone, 2>) {
    // Each row has the share of the length, the share of the width, and the thickness.
    var outline = array(
        vec3f(0.0, 0.3, 0.014), vec3f(0.22, 0.6, 0.012), vec3f(0.52, 1.0, 0.008),
        vec3f(0.82, 0.66, 0.0065), vec3f(0.98, 0.16, 0.005),
    );
    for (var each = 0u; each < 4u; each++) {
        let ear = ear_of(now, each / 2u);
        let rest_ear = ear_of(rest, each / 2u);
        let blade = each % 2u;
        mq_follow(bones[each / 2u], bones[each / 2u]);
        start_tube(material_ear, part_ear, 0.008, true);
        for (var index = 0u; index < 5u; index++) {
            let row = outline[index];
            let half_blade = 0.52 * animal.ear.y * row.y;
            var it = tube_station(
                animal.unit_m * ear_point(ear, blade, row.x, half_blade),
                animal.unit_m * vec2f(row.z, max(half_blade, row.z)),
                animal.unit_m * ear_point(rest_ear, blade, row.x, half_blade),
            );
            it.axis = ear.along;
            it.side = ear_blade(ear, blade);
            it.rest_side = ear_blade(rest_ear, blade);
            mq_station(it);
        }
    }
}
