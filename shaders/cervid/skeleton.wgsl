// Finds where the body, the neck and the head are in a pose. `rig` asks twice: once for the pose
// that is shown, and once for the rest pose, in which the hide is painted.

struct Skeleton {
    // One of the options of the knob `pose`.
    pose_option: u32,
    phase: f32,
    gait: Gait,
    body: mat4x3f,
    // The neck turns about its base, inside the chest, and ends at the nape, inside the skull.
    neck_base: vec3f,
    nape: vec3f,
    // The head's frame starts at the back of the skull, and is measured in head lengths.
    head: mat4x3f,
}

const nape_in_head = vec3f(0.0, -0.07, 0.13);
const nose_in_head = vec3f(0.0, -0.03, 1.0);

// Fits a point that is given for the usual animal to this one's standing torso.
fn on_torso(p: vec3f) -> vec3f {
    return vec3f(p.x * animal.width, p.y + animal.lift, p.z * animal.torso);
}

fn body_frame(pose_option: u32, gait: Gait, phase: f32) -> mat4x3f {
    var rise = gait.bob.x * (0.5 + 0.5 * wave(gait.bob.y * (phase - gait.bob.z), 0.0)) - gait.bob.w;
    rise *= min(animal.legs, 1.0);
    var pitch_deg = gait.rock_deg * wave(phase, 0.2);
    if pose_option == pose_graze {
        pitch_deg = -6.5;
        rise = -0.04;
    } else if pose_option == pose_bedded {
        var lowest = 9.0;
        for (var index = 0u; index < torso_stations; index++) {
            lowest = min(lowest, torso_section(torso_x(index)).y + animal.lift);
        }
        rise = 0.004 - lowest;
    }
    let pivot = on_torso(vec3f(0.0, 0.75, -0.05));
    var frame = pitched_frame(pivot + vec3f(0.0, rise, 0.0), raised(pitch_deg), 1.0);
    frame[3] = from_frame(frame, -pivot);
    return frame;
}

fn skeleton_of(pose_option: u32, phase: f32) -> Skeleton {
    var it: Skeleton;
    it.pose_option = pose_option;
    it.phase = phase;
    it.gait = gait_of(pose_option);
    it.body = body_frame(pose_option, it.gait, phase);
    it.neck_base = from_frame(it.body, on_torso(vec3f(0.0, 0.785 + 0.035 * heft(), chest_reach - 0.17)));

    // The head nods as each forefoot takes the weight.
    let nod_deg = select(0.0, 2.5, it.gait.duty > 0.0) * wave(it.gait.bob.y * phase, 0.3);
    var neck = animal.neck * raised(it.gait.neck_deg + neck_angle + nod_deg - low_head * clamp(it.gait.neck_deg, 0.0, 44.0) * select(1.0, 0.2, pose_option == pose_bugle));
    it.head = pitched_frame(vec3f(0.0), raised(it.gait.head_deg + head_angle), animal.head);
    if pose_option == pose_graze {
        // The base rolls back between the shoulders, so that the crest runs on from the withers.
        it.neck_base += vec3f(0.0, 0.025, -0.06);
        // A neck too short to reach straightens its S, so that the muzzle stays ahead of the feet.
        let muzzle = from_frame(it.head, on_face(nose_in_head) - nape_in_head);
        let fall = it.neck_base.y + muzzle.y - 0.1 * animal.head - 0.015;
        let reach = max(animal.neck, mix(1.42, 1.2, low_head) * abs(fall));
        neck = vec3f(0.0, -fall, sqrt(reach * reach - fall * fall));
    }
    it.nape = it.neck_base + neck;
    it.head[3] = it.nape - from_frame(it.head, nape_in_head);
    return it;
}
