// Puts the whole body together; start reading here. `rig` poses a skeleton and lays tubes on it for
// the trunk and the limbs. Those are welded to a `shape` that is the head and the feet.
//
// The body is modelled for a man of 1.8 m, in *model metres*, and `scale` brings it to `stature`.
// Its *rest pose* is how it stands before any pose or clip is applied.

struct Body {
    bones: Bones,
    head: vec3f,
    hand_left: vec3f,
    hand_right: vec3f,
    eye_left: vec3f,
    eye_right: vec3f,
    mouth: vec3f,
    tusk_left: vec3f,
    tusk_right: vec3f,
    face: Face,
    // Worn hair and beards read these, to match the wearer's own colour.
    hair_red: f32,
    hair_green: f32,
    hair_blue: f32,
    left_foot: Foot,
    right_foot: Foot,
    // The painter measures from these: the chest and waist joints and the left wrist, at rest.
    marks: array<vec3f, 3>,
    // The head, the left kneecap and the left ankle, at rest.
    resting: mat3x3f,
    // How the head and the chest have turned from the rest pose.
    head_turn: mat3x3f,
    chest_turn: mat3x3f,
    // The chest's axes and its joint.
    chest_frame: mat4x3f,
    scale: f32,
    cycle_s: f32,
    speed_m_per_s: f32,
}

// Returns `p` from the chest's joint and along its axes, in model metres.
fn chest_space(p: vec3f) -> vec3f {
    return to_frame(mq_rig.chest_frame, p);
}

// The head is modelled facing forward. These two take a point to the turned head, and back.
fn with_head(p: vec3f, face: Face, head_turn: mat3x3f) -> vec3f {
    return face.centre + head_turn * (p - face.centre);
}

fn before_head_turned(p: vec3f, face: Face) -> vec3f {
    return face.centre + (p - face.centre) * mq_rig.head_turn;
}

fn rig() -> Body {
    let coded_spine = posed_spine();
    let coded_arms = array(posed_arm(coded_spine, -1.0), posed_arm(coded_spine, 1.0));
    let coded_legs = array(posed_leg(coded_spine, -1.0), posed_leg(coded_spine, 1.0));
    let bones = make_bones(coded_spine, coded_arms, coded_legs);
    let spine = keyed_spine(coded_spine, bones);
    let right_arm = array(bones.RightShoulder, bones.RightUpperArm, bones.RightLowerArm, bones.RightHand);
    let left_arm = array(bones.LeftShoulder, bones.LeftUpperArm, bones.LeftLowerArm, bones.LeftHand);
    let arms = array(keyed_arm(coded_arms[0], right_arm, coded_spine.chest, spine.chest),
        keyed_arm(coded_arms[1], left_arm, coded_spine.chest, spine.chest));
    let legs = array(keyed_leg(coded_legs[0], bones.RightUpperLeg, bones.RightLowerLeg, bones.RightFoot),
        keyed_leg(coded_legs[1], bones.LeftUpperLeg, bones.LeftLowerLeg, bones.LeftFoot));
    // The joints are posed already, so the engine must leave the tubes where they are laid.
    mq_follow(mq_Bone(), mq_Bone());
    lay_trunk(spine);
    lay_neck(spine);
    lay_muscles(spine, arms[0], arms[1]);
    if femininity > 0.0 {
        lay_bosom(spine);
    }
    lay_legs(spine, legs[0], legs[1]);
    // The higher arm goes first, so that a mirrored pose is welded in a mirrored order.
    let first = i32(left_arm_raise > right_arm_raise);
    lay_arm(arms[first], spine.scale);
    lay_arm(arms[1 - first], spine.scale);
    if kilt {
        lay_loincloth(spine, leading_leg(legs));
        lay_kilt(mirrored(spine.pelvis, -1.0), legs[0]);
        lay_kilt(spine.pelvis, legs[1]);
        lay_belt(spine);
    }

    var body: Body;
    body.bones = with_helper_bones(bones, coded_spine, coded_arms, arms, legs);
    body.scale = spine.scale;
    body.cycle_s = clip_seconds(spine.scale);
    body.speed_m_per_s = clip_speed(spine.scale);
    body.face = find_face(spine.head.at, 0.01 * head_size * spine.scale);
    body.right_foot = foot_of(legs[0], spine.scale);
    body.left_foot = foot_of(legs[1], spine.scale);
    body.marks = array(spine.chest.rest_at, spine.waist.rest_at, arms[1].hand.rest_at);
    body.resting = mat3x3f(spine.head.rest_at, legs[1].shin.rest_at, legs[1].foot.rest_at);
    body.head_turn = head_moved;
    body.chest_turn = chest_moved;
    body.chest_frame = mat4x3f(spine.chest.turn[0], spine.chest.turn[1], spine.chest.turn[2], spine.chest.at);

    let palm = net_hand_size() * haft_in_hand;
    body.head = spine.head.at;
    body.hand_left = on_bone(arms[1].hand, palm);
    body.hand_right = on_bone(arms[0].hand, palm);
    body.eye_left = with_head(from_head(body.face.socket, 1.0, body.face), body.face, head_moved);
    body.eye_right = with_head(from_head(body.face.socket, -1.0, body.face), body.face, head_moved);
    body.mouth = with_head(from_head(body.face.lips, 1.0, body.face), body.face, head_moved);
    body.tusk_left = with_head(tusk_point(1.0, body.face), body.face, head_moved);
    body.tusk_right = with_head(tusk_point(-1.0, body.face), body.face, head_moved);
    let hue = net_hair_color();
    body.hair_red = hue.r;
    body.hair_green = hue.g;
    body.hair_blue = hue.b;
    return body;
}

fn shape(p: vec3f) -> f32 {
    let face = mq_rig.face;
    // Away from the head a cheap ball stands in for it. The change is gradual, or shadows would
    // show a ring.
    let ball_m = distance(p, face.centre) - face.reach * face.unit_m;
    var head_m = ball_m;
    if ball_m < 0.24 {
        head_m = mix(head_shape(before_head_turned(p, face), 1.0, face), ball_m, ease(0.04, 0.24, ball_m));
    }
    return min(head_m, min(foot_shape(p, mq_rig.left_foot, mq_rig.scale),
        foot_shape(p, mq_rig.right_foot, mq_rig.scale)));
}
