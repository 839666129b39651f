// Moves the joints as a keyed clip has moved their bones. The tubes are then laid on the moved joints,
// so that the shoulders, the elbows and the loincloth give way as they do in any other pose.

fn keyed_joint(joint: Joint, bone: mq_Bone) -> Joint {
    return joint_moved(joint, from_frame(mq_posed(bone), joint.at), axes_of(mq_posed(bone)));
}

fn keyed_spine(spine: Spine, bones: Bones) -> Spine {
    hips_moved = axes_of(mq_posed(bones.Hips)) * hips_moved;
    chest_moved = axes_of(mq_posed(bones.Chest)) * chest_moved;
    head_moved = axes_of(mq_posed(bones.Head)) * head_moved;
    return Spine(keyed_joint(spine.pelvis, bones.Hips), keyed_joint(spine.waist, bones.Spine),
        keyed_joint(spine.chest, bones.Chest), keyed_joint(spine.neck, bones.Neck), keyed_joint(spine.head, bones.Head),
        spine.scale);
}

// Returns about what `Arm.lift` would be for an arm that points as this one does.
fn lift_of(upper: Joint, chest: Joint) -> f32 {
    let along = -normalize(upper.turn[1] * chest.turn);
    return ease(30.0, 170.0, degrees(acos(clamp(-along.y, -1.0, 1.0))) * (1.0 - 0.2 * abs(along.z)));
}

// `bones` run from the collarbone to the hand.
fn keyed_arm(arm: Arm, bones: array<mq_Bone, 4>, chest: Joint, keyed_chest: Joint) -> Arm {
    let upper = keyed_joint(arm.upper, bones[1]);
    let lift = saturate(arm.lift + lift_of(upper, keyed_chest) - lift_of(arm.upper, chest));
    return Arm(keyed_joint(arm.collar, bones[0]), upper, keyed_joint(arm.fore, bones[2]), keyed_joint(arm.hand, bones[3]), lift);
}

fn keyed_leg(leg: Leg, thigh: mq_Bone, shin: mq_Bone, foot: mq_Bone) -> Leg {
    return Leg(keyed_joint(leg.thigh, thigh), keyed_joint(leg.shin, shin), keyed_joint(leg.foot, foot));
}
