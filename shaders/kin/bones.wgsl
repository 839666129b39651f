// Builds the bones, which have the names of Godot's humanoid profile, and the sockets.

struct Bones {
    Hips: mq_Bone, Spine: mq_Bone, Chest: mq_Bone, Neck: mq_Bone, Head: mq_Bone,
    LeftShoulder: mq_Bone, LeftUpperArm: mq_Bone, LeftLowerArm: mq_Bone, LeftHand: mq_Bone,
    RightShoulder: mq_Bone, RightUpperArm: mq_Bone, RightLowerArm: mq_Bone, RightHand: mq_Bone,
    LeftUpperLeg: mq_Bone, LeftLowerLeg: mq_Bone, LeftFoot: mq_Bone, LeftToes: mq_Bone,
    RightUpperLeg: mq_Bone, RightLowerLeg: mq_Bone, RightFoot: mq_Bone, RightToes: mq_Bone,
    Loincloth: mq_Bone, LoinclothMiddle: mq_Bone, LoinclothEnd: mq_Bone,
    LeftLowerArmTwist: mq_Bone, RightLowerArmTwist: mq_Bone,
    head: mq_Socket, chest: mq_Socket, back: mq_Socket, hip: mq_Socket, weapon_hand: mq_Socket,
    shoulder_left: mq_Socket, shoulder_right: mq_Socket, forearm_left: mq_Socket, forearm_right: mq_Socket,
    off_hand: mq_Socket, seat: mq_Socket,
}

// Makes a bone from `joint` to `tip`. A joint's x axis is mirrored on the right side and a bone's
// must not be, so it is rebuilt from the other two.
fn bone_to(parent: mq_Bone, joint: Joint, tip: vec3f) -> mq_Bone {
    return mq_bone(parent, joint.at, tip, cross(joint.turn[1], joint.turn[2]));
}

fn arm_bones(chest: mq_Bone, arm: Arm) -> array<mq_Bone, 4> {
    let collar = mq_bone(chest, arm.collar.at, arm.upper.at, arm.collar.turn[2]);
    let upper = bone_to(collar, arm.upper, arm.fore.at);
    let fore = bone_to(upper, arm.fore, arm.hand.at);
    return array(collar, upper, fore, bone_to(fore, arm.hand, on_bone(arm.hand, vec3f(0.0, -0.1 * net_hand_size(), 0.0))));
}

fn thigh_to_toe_bones(hips: mq_Bone, leg: Leg) -> array<mq_Bone, 4> {
    let thigh = bone_to(hips, leg.thigh, leg.shin.at);
    let shin = bone_to(thigh, leg.shin, leg.foot.at);
    var ball = leg.foot;
    ball.at = on_bone(leg.foot, net_foot_size() * vec3f(0.0, 0.016, 0.115) - vec3f(0.0, ankle_m, 0.0));
    let foot = bone_to(shin, leg.foot, ball.at);
    return array(thigh, shin, foot, bone_to(foot, ball, on_bone(ball, vec3f(0.0, 0.0, 0.055 * net_foot_size()))));
}

// `size` is 1 on a man of middling build.
fn socket_on(bone: mq_Bone, joint: Joint, offset: vec3f, size: f32) -> mq_Socket {
    return mq_socket(bone, on_bone(joint, offset), joint.turn[1], joint.turn[2], size * length(joint.turn[1]));
}

// The socket's up runs along a haft, out past the thumb. Forward is the way that the knuckles
// point.
fn socket_in_fist(bone: mq_Bone, fist: Joint, scale: f32) -> mq_Socket {
    return mq_socket(bone, on_bone(fist, net_hand_size() * haft_in_hand), fist.turn[2], -fist.turn[1],
        scale * net_hand_size());
}

fn make_bones(spine: Spine, arms: array<Arm, 2>, legs: array<Leg, 2>) -> Bones {
    var it: Bones;
    it.Hips = bone_to(mq_Bone(), spine.pelvis, spine.waist.at);
    it.Spine = bone_to(it.Hips, spine.waist, spine.chest.at);
    it.Chest = bone_to(it.Spine, spine.chest, spine.neck.at);
    it.Neck = bone_to(it.Chest, spine.neck, nape_of(spine));
    it.Head = mq_bone(it.Neck, nape_of(spine), nape_of(spine) + 0.18 * head_size * spine.scale * head_moved[1],
        head_moved[0]);
    var limb = arm_bones(it.Chest, arms[1]);
    it.LeftShoulder = limb[0]; it.LeftUpperArm = limb[1]; it.LeftLowerArm = limb[2]; it.LeftHand = limb[3];
    limb = arm_bones(it.Chest, arms[0]);
    it.RightShoulder = limb[0]; it.RightUpperArm = limb[1]; it.RightLowerArm = limb[2]; it.RightHand = limb[3];
    limb = thigh_to_toe_bones(it.Hips, legs[1]);
    it.LeftUpperLeg = limb[0]; it.LeftLowerLeg = limb[1]; it.LeftFoot = limb[2]; it.LeftToes = limb[3];
    limb = thigh_to_toe_bones(it.Hips, legs[0]);
    it.RightUpperLeg = limb[0]; it.RightLowerLeg = limb[1]; it.RightFoot = limb[2]; it.RightToes = limb[3];

    let ribs_m = chest_radii().x;
    let trunk = 0.5 * (net_bulk() + net_shoulder_breadth());
    let mid_forearm = vec3f(0.0, -0.5 * forearm_m(), 0.0);
    it.head = mq_socket(it.Head, spine.head.at, head_moved[1], head_moved[2], spine.scale * head_size * cranium_cm / 9.2);
    it.chest = socket_on(it.Chest, spine.chest, vec3f(0.0, 0.1, ribs_m), trunk);
    it.back = socket_on(it.Chest, spine.chest, vec3f(0.0, 0.1, -ribs_m), trunk);
    it.hip = socket_on(it.Hips, spine.pelvis, vec3f(hip_radii().y + 0.015, belt_y(), 0.0), net_bulk());
    it.weapon_hand = socket_in_fist(it.RightHand, arms[0].hand, spine.scale);
    it.shoulder_left = socket_on(it.LeftUpperArm, arms[1].upper, vec3f(0.0), limb_girth());
    it.shoulder_right = socket_on(it.RightUpperArm, arms[0].upper, vec3f(0.0), limb_girth());
    it.forearm_left = socket_on(it.LeftLowerArm, arms[1].fore, mid_forearm, limb_girth());
    it.forearm_right = socket_on(it.RightLowerArm, arms[0].fore, mid_forearm, limb_girth());
    it.off_hand = socket_in_fist(it.LeftHand, arms[1].hand, spine.scale);
    it.seat = socket_on(it.Hips, spine.pelvis, vec3f(0.0, -0.09, -0.02), 1.0);
    return it;
}

// The twist bone of a forearm takes half of the hand's roll. `keyed` is the same arm in any keyed clip.
fn twist_bone(forearm: mq_Bone, arm: Arm, keyed: Arm) -> mq_Bone {
    let halfway = child_joint(arm.fore, vec3f(0.0, -0.5 * forearm_m(), 0.0), half_roll(keyed), vec3f(0.0));
    return bone_to(forearm, halfway, arm.hand.at);
}

// Adds the bones that follow from the others. `keyed_arms` and `legs` are as any keyed clip has them.
fn with_helper_bones(bones: Bones, spine: Spine, arms: array<Arm, 2>, keyed_arms: array<Arm, 2>, legs: array<Leg, 2>) -> Bones {
    var it = bones;
    let push = 0.8 * clearance_deg(leading_leg(legs).thigh.turn, spine.scale);
    let cloth = child_joint(spine.pelvis, on_belt(0.0), vec3f(push, 0.0, 0.0), vec3f(0.0));
    let hem = vec3f(0.0, -0.385 * leg_length, -cloth_droop(push));
    let folds = array(on_bone(cloth, hem * vec3f(0.0, 0.4, 0.0)), on_bone(cloth, hem * vec3f(0.0, 0.82, 0.5)));
    it.Loincloth = bone_to(it.Hips, cloth, folds[0]);
    it.LoinclothMiddle = mq_bone(it.Loincloth, folds[0], folds[1], cloth.turn[0]);
    it.LoinclothEnd = mq_bone(it.LoinclothMiddle, folds[1], on_bone(cloth, hem), cloth.turn[0]);
    it.LeftLowerArmTwist = twist_bone(it.LeftLowerArm, arms[1], keyed_arms[1]);
    it.RightLowerArmTwist = twist_bone(it.RightLowerArm, arms[0], keyed_arms[0]);
    return it;
}
