// Puts the whole body together; start reading here. `rig` poses a skeleton and lays tubes on it for
// the trunk and the limbs. Those are welded to a `shape` that is the head and the feet.
//
// The body is modelled for a man of 1.8 m, in *model metres*, and `scale` brings it to `stature`.
// Its *rest pose* is how it stands before any pose or clip is applied.

struct Body {
    // Sockets.
    head: vec3f,
    chest: vec3f,
    back: vec3f,
    hip: vec3f,
    weapon_hand: vec3f,
    shoulder_left: vec3f,
    shoulder_right: vec3f,
    forearm_left: vec3f,
    forearm_right: vec3f,
    // Other landmarks.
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
    scale: f32,
    cycle_s: f32,
}

fn rig() -> Body {
    let spine = posed_spine();
    let arms = array(posed_arm(spine, -1.0), posed_arm(spine, 1.0));
    let legs = array(posed_leg(spine, -1.0), posed_leg(spine, 1.0));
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
        lay_loincloth(spine, leading_leg(legs), leading_leg(legs));
        lay_kilt(mirrored(spine.pelvis, -1.0), legs[0]);
        lay_kilt(spine.pelvis, legs[1]);
        lay_belt(spine);
    }

    var body: Body;
    body.scale = spine.scale;
    body.cycle_s = clip_seconds(spine.scale);
    body.face = find_face(spine.head.at, 0.01 * head_size * spine.scale);
    body.right_foot = foot_of(legs[0], spine.scale);
    body.left_foot = foot_of(legs[1], spine.scale);
    body.marks = array(spine.chest.rest_at, spine.waist.rest_at, arms[1].hand.rest_at);

    let palm = net_hand_size() * vec3f(-0.025, -0.085, 0.0);
    let mid_forearm = vec3f(0.0, -0.5 * forearm_m(), 0.0);
    body.head = spine.head.at;
    body.chest = on_bone(spine.chest, vec3f(0.0, 0.1, chest_radii().x));
    body.back = on_bone(spine.chest, vec3f(0.0, 0.1, -chest_radii().x));
    body.hip = on_bone(spine.pelvis, vec3f(hip_radii().y + 0.015, belt_y(), 0.0));
    body.hand_left = on_bone(arms[1].hand, palm);
    body.hand_right = on_bone(arms[0].hand, palm);
    body.weapon_hand = body.hand_right;
    body.shoulder_left = arms[1].upper.at;
    body.shoulder_right = arms[0].upper.at;
    body.forearm_left = on_bone(arms[1].fore, mid_forearm);
    body.forearm_right = on_bone(arms[0].fore, mid_forearm);
    body.eye_left = with_head(from_head(body.face.socket, 1.0, body.face), body.face);
    body.eye_right = with_head(from_head(body.face.socket, -1.0, body.face), body.face);
    body.mouth = with_head(from_head(body.face.lips, 1.0, body.face), body.face);
    body.tusk_left = with_head(tusk_point(1.0, body.face), body.face);
    body.tusk_right = with_head(tusk_point(-1.0, body.face), body.face);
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
