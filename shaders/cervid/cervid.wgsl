// Puts the whole elk or deer together; start reading here. `rig` poses a skeleton, lays out the
// tubes and the bones on it, and names the landmarks, in metres.
//
// In all of these files a length is in shoulder heights (H), unless its name ends in `_m`. The
// *rest pose* is the standing one. *The curves* are the knobs `back_line`, `belly_line` and
// `half_width`.

// What the painter needs, in H. Members of an inner struct are not shown as landmarks.
struct ForPainter {
    animal: Animal,
    body: Frame,
    head: Frame,
    ears: array<Ear, 2>,
}

struct Cervid {
    height_m: f32,
    cycle_s: f32,
    speed_m_per_s: f32,
    // What a sprite's size measures, so that pose and antlers do not change its scale.
    sprite_m: f32,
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

fn rig() -> Cervid {
    animal = this_animal();
    let now = skeleton_of(pose, mq_phase);
    let rest = skeleton_of(pose_stand, 0.0);
    let m = animal.unit_m;

    // A tube flows into those before it, so the broad blends come first.
    lay_torso(now);
    var joints: array<mat3x3f, 4>;
    for (var index = 0u; index < 4u; index++) {
        let leg = leg_of(now, index);
        lay_leg(leg, leg_of(rest, index), index >= 2u);
        joints[index] = m * mat3x3f(leg.top, leg.knee, leg.hoof.origin);
    }
    lay_neck(now, rest);
    lay_mane(now, rest);
    lay_tail(now, rest);
    lay_head(now, rest);
    lay_ears(now, rest);
    lay_antlers(now, rest);

    var it: Cervid;
    it.height_m = animal.height_m;
    it.sprite_m = 1.62 * animal.height_m;
    // Legs swing like pendulums, so a small animal steps faster.
    it.cycle_s = now.gait.cycle_s * sqrt(animal.height_m / 1.45);
    it.speed_m_per_s = animal.unit_m * animal.legs * now.gait.sweep / max(now.gait.duty * it.cycle_s, 1e-6);
    it.bones = make_bones(now);
    it.painter = ForPainter(animal, now.body, now.head, array(ear_of(now, 0u), ear_of(now, 1u)));
    it.withers = m * from_frame(now.body, on_torso(vec3f(0.0, torso_section(0.2).x, 0.2)));
    it.chest = m * from_frame(now.body, torso_middle(chest_reach));
    it.rump = m * from_frame(now.body, torso_middle(-rump_reach));
    it.poll = m * from_frame(now.head, vec3f(0.0, 0.21, 0.18));
    it.nose = m * from_frame(now.head, on_face(nose_in_head));
    it.face = mix(it.poll, it.nose, 0.45);
    it.jaw = m * from_frame(now.head, on_jaw(pose, vec3f(0.0, -0.3, 0.34)));
    it.tail_root = m * tail_point(now, 0.0);
    it.tail_tip = m * tail_point(now, 1.0);
    it.ear_left = m * ear_tip(it.painter.ears[0]);
    it.ear_right = m * ear_tip(it.painter.ears[1]);
    it.antler_root = m * on_antler(now.head, 0u, vec3f(0.0));
    it.antler_tip = select(it.antler_root, m * on_antler(now.head, 0u, beam_offset(1.0)), has_antlers());
    it.top_lf = joints[0][0]; it.knee_lf = joints[0][1]; it.hoof_lf = joints[0][2];
    it.top_rf = joints[1][0]; it.knee_rf = joints[1][1]; it.hoof_rf = joints[1][2];
    it.top_lh = joints[2][0]; it.knee_lh = joints[2][1]; it.hoof_lh = joints[2][2];
    it.top_rh = joints[3][0]; it.knee_rh = joints[3][1]; it.hoof_rh = joints[3][2];
    it.curve_origin = m * from_frame(now.body, on_torso(vec3f(0.0)));
    it.curve_x = it.curve_origin + m * animal.torso * now.body.forward;
    it.curve_y = it.curve_origin + m * quarter_turn_up(now.body.forward);
    return it;
}
