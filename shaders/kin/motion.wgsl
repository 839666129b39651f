// Applies a clip's motion to the standing skeleton.

// `moved_spine` sets these. Each matrix is a rotation away from the rest pose.
var<private> motion_now: Motion;
var<private> hips_moved = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
var<private> chest_moved = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
var<private> head_moved = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);

fn joint_moved(joint: Joint, at: vec3f, by: mat3x3f) -> Joint {
    return Joint(at, by * joint.turn, joint.rest_at, joint.rest_turn);
}

// Returns how the ankle moves as the foot tips on its heel, or on its toes.
fn foot_roll(lift_deg: f32) -> vec3f {
    let from_pivot = vec3f(0.0, ankle_m, net_foot_size() * select(-0.164 - 0.02 * net_bulk(), 0.05, lift_deg > 0.0));
    return rotate_x(from_pivot, -radians(lift_deg)) - from_pivot;
}

// Returns the foot where the clip wants it. `rest` is the same foot in the rest pose.
fn placed_foot(rest: Joint, side: f32, scale: f32) -> Joint {
    let foot = motion_now.feet[i32(side > 0.0)];
    let tracking = motion_now.tracking;
    let flat = rest.rest_turn * swing_deg(vec3f(0.0, -tracking * (1.2 * stance + 3.0), 0.0));
    let wider = (thigh_m() + shin_m()) * sin(radians(select(right_foot_out, left_foot_out, side > 0.0)));
    let out = mix(abs(rest.rest_at.x) / scale + wider, 0.07 * net_hip_breadth() + 0.03 * net_bulk(), tracking) + foot.x;
    let at = vec3f(scale * side * out, scale * (ankle_m + foot.y), rest.rest_at.z + scale * foot.z);
    return Joint(at + flat * foot_roll(foot.w), flat * swing_deg(vec3f(foot.w, 0.0, 0.0)), rest.rest_at, rest.rest_turn);
}

// Returns how far the hips must sink for a leg to reach its foot. The leg stops just short of
// straight, where a knee would snap.
fn sinking_m(still: Spine, pelvis: Joint, side: f32) -> f32 {
    let reach_m = 0.997 * still.scale * (thigh_m() + shin_m());
    let ankle = placed_foot(posed_leg(still, side).foot, side, still.scale).at;
    let leg = on_bone(mirrored(pelvis, side), vec3f(0.088 * net_hip_breadth(), 0.0, 0.0)) - ankle;
    return leg.y - sqrt(max(reach_m * reach_m - dot(leg.xz, leg.xz), 0.0));
}

fn nape_of(spine: Spine) -> vec3f {
    return on_bone(spine.neck, vec3f(0.0, 0.078 * neck_length, 0.0));
}

fn moved_spine(still: Spine) -> Spine {
    motion_now = clip_motion();
    let twists = select(vec2f(trunk_twist, head_twist), vec2f(0.0), pose == pose_bind);
    if !is_a_clip() && all(twists == vec2f(0.0)) {
        return still;
    }
    // A man on his back has little room to turn.
    motion_now.trunk.y += twists.x * mix(1.0, 0.15, ease(-20.0, -70.0, motion_now.hips.x));
    motion_now.head.y = clamp(motion_now.head.y + twists.y, -75.0, 75.0);
    hips_moved = rotation_deg(motion_now.hips);
    let waist_moved = hips_moved * rotation_deg(0.45 * motion_now.trunk);
    chest_moved = waist_moved * rotation_deg(0.55 * motion_now.trunk);
    let neck_moved = chest_moved * rotation_deg(0.5 * motion_now.head);
    head_moved = neck_moved * rotation_deg(0.5 * motion_now.head);

    var it = still;
    it.pelvis = joint_moved(still.pelvis, still.pelvis.at + still.scale * motion_now.shift, hips_moved);
    if is_a_clip() {
        let room_m = smooth_union(-sinking_m(still, it.pelvis, -1.0), -sinking_m(still, it.pelvis, 1.0), 0.01);
        it.pelvis.at.y += smooth_union(room_m, 0.0, 0.01);
    }
    it.waist = joint_moved(still.waist, it.pelvis.at + hips_moved * (still.waist.at - still.pelvis.at), waist_moved);
    it.chest = joint_moved(still.chest, it.waist.at + waist_moved * (still.chest.at - still.waist.at), chest_moved);
    it.neck = joint_moved(still.neck, it.chest.at + chest_moved * (still.neck.at - still.chest.at), neck_moved);
    it.head = joint_moved(still.head, nape_of(it) + head_moved * (still.head.at - nape_of(still)), head_moved);
    return it;
}

fn moved_arm(arm: ArmPose, side: f32) -> ArmPose {
    let more = motion_now.arms[i32(side > 0.0)];
    // The bind pose, and a clip that takes an arm over, do without the artist's raise and bend, which would spoil a blow.
    let own = 1.0 - select(saturate(motion_now.letting_go[i32(side > 0.0)]), 1.0, pose == pose_bind);
    let still = ArmPose(mix(arm_at_rest().shoulder, arm.shoulder, own), mix(arm_at_rest().elbow, arm.elbow, own));
    var it = carrying_arm(ArmPose(min(still.shoulder + more.xyz, vec3f(170.0)), still.elbow + more.w), side);
    if pose != pose_bind {
        it.elbow = clamp(it.elbow + own * select(right_elbow, left_elbow, side > 0.0), 0.0, 130.0);
    }
    return it;
}

// Returns a joint whose bone hangs from `top` to `end`, and bends about `hinge`.
fn hung_between(rest: Joint, top: vec3f, end: vec3f, hinge: vec3f, side: f32) -> Joint {
    let up = normalize(top - end);
    let axes = mat3x3f(side * hinge, up, cross(hinge, up)) * length(rest.rest_turn[1]);
    return Joint(top, axes, rest.rest_at, rest.rest_turn);
}

fn moved_leg(leg: Leg, spine: Spine, side: f32) -> Leg {
    if !is_a_clip() {
        return leg;
    }
    let foot = placed_foot(leg.foot, side, spine.scale);
    let hip = leg.thigh.at;
    // The knee points nearly the way that the toes do.
    let bend = normalize(cross(foot.at - hip, rotate_y(side * foot.turn[0], radians(-4.0 * side))));
    let bones = two_bones(hip, foot.at, spine.scale * thigh_m(), spine.scale * shin_m(), bend);
    let hinge = normalize(cross(bend, foot.at - hip));
    return Leg(hung_between(leg.thigh, hip, bones.joint, hinge, side),
        hung_between(leg.shin, bones.joint, bones.end, hinge, side),
        Joint(bones.end, foot.turn, foot.rest_at, foot.rest_turn));
}

// Returns how far the loincloth's end falls from straight, when it is pushed out by this angle.
fn cloth_droop(push_deg: f32) -> f32 {
    return 0.0012 * push_deg + 0.12 * ease(40.0, 85.0, push_deg);
}

// Returns the leg that pushes the loincloth furthest, with its thigh's rotation measured from the
// hips. In the bind pose the cloth is held well clear.
fn leading_leg(legs: array<Leg, 2>) -> Leg {
    let from_hips = swing_deg(vec3f(select(0.0, 57.0, pose == pose_bind && !mq_is_posed), 0.0, 0.0)) * transpose(hips_moved);
    var it = legs[i32((from_hips * legs[1].thigh.turn[1]).z < (from_hips * legs[0].thigh.turn[1]).z)];
    it.thigh.turn = from_hips * it.thigh.turn;
    return it;
}
