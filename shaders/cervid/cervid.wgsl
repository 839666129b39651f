// Puts the whole animal together; start reading here. `rig` poses a skeleton, lays out the
// tubes and the bones on it, and names the landmarks, in metres.
//
// In all of these files a length is in shoulder heights (H), unless its name ends in `_m`. The
// *rest pose* is the standing one. *The curves* are the knobs `back_line`, `belly_line` and
// `half_width`.

// What the painter needs, in H. Members of an inner struct are not shown as landmarks.
struct ForPainter {
    animal: Animal,
    body: mat4x3f,
    head: mat4x3f,
    rest_head: mat4x3f,
    ears: array<Ear, 2>,
}

struct Cervid {
    height_m: f32,
    cycle_s: f32,
    speed_m_per_s: f32,
    // What a sprite's size measures, so that pose and antlers do not change its scale.
    sprite_m: f32,
    // Reins are held clear of this.
    neck_width_m: f32,
    withers: vec3f, poll: vec3f, face: vec3f, nose: vec3f, jaw: vec3f, chest: vec3f, rump: vec3f,
    tail_root: vec3f, tail_tip: vec3f, ear_left: vec3f, ear_right: vec3f,
    // These are on the left beam. They are one point when there is no antler.
    antler_root: vec3f, antler_tip: vec3f,
    top_lf: vec3f, knee_lf: vec3f, hoof_lf: vec3f,
    top_rf: vec3f, knee_rf: vec3f, hoof_rf: vec3f,
    top_lh: vec3f, knee_lh: vec3f, hoof_lh: vec3f,
    top_rh: vec3f, knee_rh: vec3f, hoof_rh: vec3f,
    // Where the back and belly curves lie in space, so that they can be dragged over the side view.
    curve_origin: vec3f, curve_x: vec3f, curve_y: vec3f,
    bones: Bones,
    painter: ForPainter,
}

// Returns, in metres, where any keyed clip has carried a point in H that goes with `bone`.
fn landmark(bone: mq_Bone, p: vec3f) -> vec3f {
    return from_frame(mq_posed(bone), animal.unit_m * p);
}

fn keyed_ear(bone: mq_Bone, ear: Ear) -> Ear {
    let turn = axes_of(mq_posed(bone));
    return Ear(landmark(bone, ear.root) / animal.unit_m, turn * ear.along, turn * ear.facing);
}

fn rig() -> Cervid {
    animal = this_animal();
    animal.face.eye_at = on_face(eye_in_tables());
    let now = skeleton_of(pose, mq_phase);
    let rest = skeleton_of(pose_stand, 0.0);
    let m = animal.unit_m;
    let bones = make_bones(now);

    // A tube flows into those before it, so the broad blends come first.
    mq_follow(bones.Hips, bones.Chest);
    lay_torso(now);
    // These are each leg's top, knee and hoof.
    let leg_rows = array(
        array(bones.LeftShoulder, bones.LeftForeCannon, bones.LeftForeHoof),
        array(bones.RightShoulder, bones.RightForeCannon, bones.RightForeHoof),
        array(bones.LeftThigh, bones.LeftHindCannon, bones.LeftHindHoof),
        array(bones.RightThigh, bones.RightHindCannon, bones.RightHindHoof));
    var joints: array<mat3x3f, 4>;
    for (var index = 0u; index < 4u; index++) {
        let leg = leg_of(now, index);
        let row = leg_rows[index];
        lay_leg(leg, leg_of(rest, index), index >= 2u, row[0], row[2]);
        joints[index] = mat3x3f(landmark(row[0], leg.top), landmark(row[1], leg.knee), landmark(row[2], leg.hoof[3]));
    }
    mq_follow(bones.Chest, bones.UpperNeck);
    lay_neck(now, rest);
    lay_mane(now, rest);
    mq_follow(bones.Tail, bones.TailTip);
    lay_tail(now, rest);
    lay_head(now, rest, bones.Head, bones.Jaw);
    mq_follow(bones.Head, bones.Head);
    lay_ruff(now, rest);
    lay_crest(now, rest, bones);
    lay_ears(now, rest, array(bones.LeftEar, bones.RightEar));
    mq_follow(bones.Head, bones.Head);
    lay_antlers(now, rest);

    var it: Cervid;
    it.height_m = animal.height_m;
    it.sprite_m = (1.62 - 0.4 * low_head) * animal.height_m;
    it.neck_width_m = 2.0 * m * neck_radii(0.3).y;
    // Legs swing like pendulums, so a small animal steps faster.
    it.cycle_s = now.gait.cycle_s * sqrt(animal.height_m / 1.45);
    it.speed_m_per_s = animal.unit_m * animal.legs * now.gait.sweep / max(now.gait.duty * it.cycle_s, 1e-6);
    it.bones = bones;
    let body = moved_frame(mq_posed(bones.Spine), now.body, m);
    let head = moved_frame(mq_posed(bones.Head), now.head, m);
    it.painter = ForPainter(animal, body, head, rest.head,
        array(keyed_ear(bones.LeftEar, ear_of(now, 0u)), keyed_ear(bones.RightEar, ear_of(now, 1u))));
    it.withers = landmark(bones.Chest, from_frame(now.body, on_torso(vec3f(0.0, torso_section(0.2).x, 0.2))));
    it.chest = landmark(bones.Chest, from_frame(now.body, torso_middle(chest_reach)));
    it.rump = landmark(bones.Hips, from_frame(now.body, torso_middle(-rump_reach)));
    it.poll = m * from_frame(head, on_face(vec3f(0.0, 0.21, 0.18)));
    it.nose = m * from_frame(head, on_face(nose_in_head));
    it.face = mix(it.poll, it.nose, 0.45);
    it.jaw = landmark(bones.Jaw, from_frame(now.head, on_jaw(pose, vec3f(0.0, -0.3, 0.34))));
    it.tail_root = landmark(bones.Tail, tail_point(now, 0.0));
    it.tail_tip = landmark(bones.TailTip, tail_point(now, 1.0));
    it.ear_left = m * ear_tip(it.painter.ears[0]);
    it.ear_right = m * ear_tip(it.painter.ears[1]);
    it.antler_root = m * on_antler(head, 0u, vec3f(0.0));
    it.antler_tip = select(it.antler_root, m * on_antler(head, 0u, beam_offset(1.0)), has_antlers());
    it.top_lf = joints[0][0]; it.knee_lf = joints[0][1]; it.hoof_lf = joints[0][2];
    it.top_rf = joints[1][0]; it.knee_rf = joints[1][1]; it.hoof_rf = joints[1][2];
    it.top_lh = joints[2][0]; it.knee_lh = joints[2][1]; it.hoof_lh = joints[2][2];
    it.top_rh = joints[3][0]; it.knee_rh = joints[3][1]; it.hoof_rh = joints[3][2];
    it.curve_origin = m * from_frame(body, on_torso(vec3f(0.0)));
    it.curve_x = it.curve_origin + m * animal.torso * body[2];
    it.curve_y = it.curve_origin + m * body[1];
    return it;
}
