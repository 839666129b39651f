// Builds the gnome's bones, which have the names of Godot's humanoid profile, and his sockets.
//
// Each part is modelled in the rest pose, in which he stands still. To pose a part, `shape` moves
// its point back to the rest pose by the inverse of that part's bone, and measures from there.

struct LimbTransforms { upper: mat4x3f, fore: mat4x3f, hand: mat4x3f, shin: mat4x3f, foot: mat4x3f }

// Each matrix takes a posed point, in figure units, back to the rest pose. `limbs[0]` is the right
// side, whose matrices also mirror the point onto the left, so a limb is modelled only once.
struct RestTransforms { trunk: mat4x3f, chest: mat4x3f, head: mat4x3f, limbs: array<LimbTransforms, 2> }

struct Gnome {
    Hips: mq_Bone, Spine: mq_Bone, Chest: mq_Bone, Neck: mq_Bone, Head: mq_Bone,
    LeftShoulder: mq_Bone, LeftUpperArm: mq_Bone, LeftLowerArm: mq_Bone, LeftHand: mq_Bone,
    RightShoulder: mq_Bone, RightUpperArm: mq_Bone, RightLowerArm: mq_Bone, RightHand: mq_Bone,
    LeftUpperLeg: mq_Bone, LeftLowerLeg: mq_Bone, LeftFoot: mq_Bone,
    RightUpperLeg: mq_Bone, RightLowerLeg: mq_Bone, RightFoot: mq_Bone,
    LeftLowerArmTwist: mq_Bone, RightLowerArmTwist: mq_Bone,
    head: mq_Socket, back: mq_Socket, hip: mq_Socket, weapon_hand: mq_Socket, off_hand: mq_Socket,
    seat: mq_Socket,
    face: vec3f,
    mouth: vec3f,
    // Hair and beards are fitted by these.
    skull_width: f32, skull_dome: f32, jaw_width: f32, hair_red: f32, hair_green: f32, hair_blue: f32,
    // The dress form is built from these, in figure units.
    chest_rise: f32, chest_shift: f32, chest_depth: f32,
    // How tall he stands, in figure units.
    height: f32,
    clip_s: f32,
    speed_m_per_s: f32,
    to_rest: RestTransforms,
}

// The other files read the rig through this function. If a figure extends the gnome with a `rig` of
// its own, `mq_rig` is the gnome's in this file alone.
fn rest_transforms() -> RestTransforms { return mq_rig.to_rest; }

// Longer legs count as a pose, since the same matrices lift the body onto them.
fn is_posed() -> bool { return pose != pose_stand || leg_length != 1.0 || left_grip + right_grip > 0.0 || mq_is_posed; }

fn to_rest_pose(transform: mat4x3f, p: vec3f) -> vec3f {
    return select(p, transform * vec4f(p, 1.0), is_posed());
}

// Takes `p` back to the trunk's rest pose. A keyed clip can bend it between the belt and the chest.
fn to_trunk_rest_pose(p: vec3f) -> vec3f {
    let by_hips = to_rest_pose(rest_transforms().trunk, p);
    let bent = mix(by_hips, from_frame(rest_transforms().chest, p), ease(0.36, 0.72, by_hips.y));
    return select(by_hips, bent, mq_is_posed);
}

// Takes `p` back to the left limb's rest pose. When he is not posed, a mirror finds both limbs.
fn to_left_rest_pose(transform: mat4x3f, p: vec3f) -> vec3f {
    return select(mirror_x(p), transform * vec4f(p, 1.0), is_posed());
}

fn shoulder_point() -> vec3f {
    return vec3f(shoulder + 0.04, 0.69, stoop() - 0.03);
}

// A stout gnome stands wider and further forward, so that his toes still show.
fn heel_point() -> vec3f {
    return vec3f(0.04 + 0.3 * belly, 0.0, stoop() - 0.02);
}

fn knee_point() -> vec3f {
    return heel_point() + vec3f(0.0, 0.22 + 0.5 * leg_lift(), 0.0);
}

// Returns the transform back to the rest pose, from where `moved` and then any keyed clip put a bone.
fn undone(bone: mq_Bone, moved: mat4x3f) -> mat4x3f {
    return inverse_frame(moved_frame(mq_posed(bone), moved, stature));
}

// Makes a bone in metres. `position` and `tip` are in the rest pose, and `moved` poses them.
fn posed_bone(parent: mq_Bone, moved: mat4x3f, position: vec3f, tip: vec3f) -> mq_Bone {
    let axes = axes_of(moved);
    let is_across = abs(normalize(tip - position).x) > 0.8;
    let side = select(cross(axes[1], axes[2]), axes[2], is_across);
    return mq_bone(parent, stature * from_frame(moved, position), stature * from_frame(moved, tip), side);
}

fn posed_socket(bone: mq_Bone, moved: mat4x3f, position: vec3f, up: vec3f, forward: vec3f, size: f32) -> mq_Socket {
    let axes = axes_of(moved);
    return mq_socket(bone, stature * from_frame(moved, position), axes * up, axes * forward, stature * size);
}

struct Side { bones: array<mq_Bone, 8>, hand: mq_Socket, to_rest: LimbTransforms }

// Poses the arm and the leg of one side. `index` is 0 for the right and 1 for the left.
fn posed_side(motion: Motion, index: i32, trunk: mat4x3f, hips: mq_Bone, chest: mq_Bone) -> Side {
    let flip = mat3x3f(2.0 * f32(index) - 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    let body = frame_about(axes_of(trunk) * flip, vec3f(0.0), trunk[3]);
    let top = shoulder_point();
    let arm = motion.arms[index];
    let hinges = mat2x3f(cross(arm[0], arm[1]), cross(elbow_point() - top, forearm_direction()));
    let upper = frame_about(axes_of(body) * aimed_axes(arm[0], hinges[0])
        * transpose(aimed_axes(elbow_point() - top, hinges[1])), top, from_frame(body, top));
    let fore = frame_about(axes_of(body) * aimed_axes(arm[1], hinges[0])
        * transpose(aimed_axes(forearm_direction(), hinges[1])), elbow_point(), from_frame(upper, elbow_point()));

    // A boot tips on its heel or on its toe.
    let step = motion.feet[index];
    let straight = rotation_deg(vec3f(0.0, -13.0 * motion.tracking, 0.0));
    let pivot = rotate_y(vec3f(0.0, 0.0, select(0.235, -0.052, step.z > 0.0)), 0.3);
    let tipped = rotation_deg(vec3f(0.0, degrees(0.3), 0.0));
    let foot = frame_about(flip * straight * tipped * rotation_deg(vec3f(-step.z, 0.0, 0.0)) * transpose(tipped),
        heel_point() + pivot, flip * (heel_point() + straight * pivot + vec3f(0.0, step.y, step.x)));
    // The shin leans toward the hip, and the thigh spans the rest of the way. The knee bends only
    // when the legs are long enough to show it.
    let ankle = heel_point() + vec3f(0.0, 0.06, 0.0);
    let knee = knee_point();
    let hip = heel_point() + vec3f(0.0, 0.37 + leg_lift(), 0.0);
    let seat = from_frame(body, heel_point() + vec3f(0.0, 0.37, 0.0));
    let leg = flip * (seat - from_frame(foot, ankle));
    let slack = max(hip.y - ankle.y - length(leg), 0.0);
    let bend = saturate(leg_lift() / 0.06) * slack * sqrt(0.5 * (hip.y - ankle.y) / (slack + 0.015));
    let to_knee = leg * (knee.y - ankle.y) / (hip.y - ankle.y) + bend * aimed_axes(leg, straight[0])[2];
    let shin = frame_about(flip * aimed_axes(to_knee, straight[0]), ankle, from_frame(foot, ankle));
    let thigh = frame_about(flip * aimed_axes(leg - to_knee, straight[0]), hip, seat);

    var it: Side;
    let wrist = hand_point() - 0.05 * forearm_direction();
    // A hand that holds something rolls, so that the haft stands up and leans out from his hat.
    let along = aimed_axes(forearm_direction(), vec3f(0.0, 1.0, 0.0));
    let upright = transpose(along) * transpose(axes_of(fore)) * axes_of(body) * vec3f(0.12, 1.0, 0.0);
    let roll = motion.upright[index] * atan2(-upright.z, upright.x);
    let hand = frame_about(axes_of(fore) * along * rotation_deg(vec3f(0.0, degrees(roll), 0.0)) * transpose(along), wrist, from_frame(fore, wrist));
    it.bones[0] = posed_bone(chest, body, vec3f(0.04, top.yz), top);
    it.bones[1] = posed_bone(it.bones[0], upper, top, elbow_point());
    it.bones[2] = posed_bone(it.bones[1], fore, elbow_point(), wrist);
    it.bones[3] = posed_bone(it.bones[2], hand, wrist, hand_point() + 0.05 * forearm_direction());
    it.bones[4] = posed_bone(hips, thigh, hip, knee);
    it.bones[5] = posed_bone(it.bones[4], shin, knee, ankle);
    it.bones[6] = posed_bone(it.bones[5], foot, ankle, heel_point() + rotate_y(vec3f(0.0, 0.04, 0.19), 0.3));
    it.hand = posed_socket(it.bones[3], hand, hand_point() + haft_in_hand, haft_direction(), forearm_direction(), 0.92);
    it.to_rest = LimbTransforms(undone(it.bones[1], upper), undone(it.bones[2], fore), undone(it.bones[3], hand),
        undone(it.bones[5], shin), undone(it.bones[6], foot));
    // The twist bone takes half of the hand's roll.
    let roll_deg = twist_deg(transpose(axes_of(it.to_rest.fore)) * along, transpose(axes_of(it.to_rest.hand)) * along);
    let halfway = axes_of(fore) * along * rotation_deg(vec3f(0.0, 0.5 * roll_deg, 0.0)) * transpose(along);
    it.bones[7] = posed_bone(it.bones[2], frame_about(halfway, wrist, from_frame(fore, wrist)), mix(elbow_point(), wrist, 0.5), wrist);
    return it;
}

// A figure that extends the gnome may have a `rig` too, which runs after this one.
fn rig() -> Gnome {
    let motion = clip_motion();
    let hips = vec3f(0.0, 0.37, 0.0);
    let waist = vec3f(0.0, 0.48, 0.0);
    let ribs = vec3f(0.0, 0.6, 0.5 * stoop());
    let collar = vec3f(0.0, 0.72, stoop());
    let nape = head_centre() - vec3f(0.0, 0.17, 0.0);
    let trunk = frame_about(rotation_deg(motion.trunk), hips, hips + motion.shift + vec3f(0.0, leg_lift(), 0.0));
    let head = frame_about(axes_of(trunk) * rotation_deg(motion.head), nape, from_frame(trunk, nape));

    var it: Gnome;
    it.Hips = posed_bone(mq_Bone(), trunk, hips, waist);
    it.Spine = posed_bone(it.Hips, trunk, waist, ribs);
    it.Chest = posed_bone(it.Spine, trunk, ribs, collar);
    it.Neck = posed_bone(it.Chest, trunk, collar, nape);
    it.Head = posed_bone(it.Neck, head, nape, nape + vec3f(0.0, 0.5, 0.0));
    let left = posed_side(motion, 1, trunk, it.Hips, it.Chest);
    it.LeftShoulder = left.bones[0]; it.LeftUpperArm = left.bones[1]; it.LeftLowerArm = left.bones[2];
    it.LeftHand = left.bones[3]; it.LeftUpperLeg = left.bones[4]; it.LeftLowerLeg = left.bones[5];
    it.LeftFoot = left.bones[6]; it.LeftLowerArmTwist = left.bones[7]; it.off_hand = left.hand;
    let right = posed_side(motion, 0, trunk, it.Hips, it.Chest);
    it.RightShoulder = right.bones[0]; it.RightUpperArm = right.bones[1]; it.RightLowerArm = right.bones[2];
    it.RightHand = right.bones[3]; it.RightUpperLeg = right.bones[4]; it.RightLowerLeg = right.bones[5];
    it.RightFoot = right.bones[6]; it.RightLowerArmTwist = right.bones[7]; it.weapon_hand = right.hand;

    let up = vec3f(0.0, 1.0, 0.0);
    let forward = vec3f(0.0, 0.0, 1.0);
    // A man's head has a radius of about 0.105 m, so this scale fits a man's helmet to the gnome.
    it.head = posed_socket(it.Head, head, head_centre(), up, forward, head_size / 0.105);
    it.back = posed_socket(it.Chest, trunk, vec3f(0.0, 0.62, -0.85 * belly - 0.016), up, forward, 1.0);
    it.hip = posed_socket(it.Hips, trunk, vec3f(belly + 0.012, belt_y, 0.0), up, forward, 1.0);
    it.seat = posed_socket(it.Hips, trunk, vec3f(0.0, 0.2, -0.04), up, forward, 1.0);
    it.face = from_frame(mq_posed(it.Head), stature * from_frame(head, head_centre() + vec3f(0.0, -0.03, 0.16)));
    it.mouth = from_frame(mq_posed(it.Head), stature * from_frame(head, head_centre() + head_size * vec3f(0.0, -0.55, 0.8)));
    it.skull_width = 1.17;
    it.skull_dome = 1.1;
    it.jaw_width = 1.1;
    it.hair_red = net_hair_color().r;
    it.hair_green = net_hair_color().g;
    it.hair_blue = net_hair_color().b;
    it.chest_rise = chest_radii().y;
    it.chest_shift = chest_middle().z;
    it.chest_depth = chest_radii().z;
    it.height = leg_lift() + select(head_centre().y + (0.95 + 0.1 * youth()) * head_size, hat_top(), wears_hat);
    it.clip_s = clip_seconds();
    it.speed_m_per_s = f32(pose == pose_walk) * stature * stride_length() / (walk_duty * it.clip_s);
    it.to_rest = RestTransforms(undone(it.Hips, trunk), undone(it.Chest, trunk), undone(it.Head, head),
        array(right.to_rest, left.to_rest));
    return it;
}
