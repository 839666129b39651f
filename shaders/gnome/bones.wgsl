// His bones, by the names of Godot's humanoid profile, and his sockets. Each part is modelled as he
// stands, and `shape` asks where a point would lie if the bone that carries that part stood so too.

struct GnomeLimbs { upper: mat4x3f, fore: mat4x3f, shin: mat4x3f, foot: mat4x3f }

// Each takes a point of the pose, in figure units, back to where it lies as he stands. A right limb's
// takes it to the left limb.
struct GnomeCarriers { trunk: mat4x3f, head: mat4x3f, limbs: array<GnomeLimbs, 2> }

struct GnomeBones {
    Hips: mq_Bone, Spine: mq_Bone, Chest: mq_Bone, Neck: mq_Bone, Head: mq_Bone,
    LeftShoulder: mq_Bone, LeftUpperArm: mq_Bone, LeftLowerArm: mq_Bone, LeftHand: mq_Bone,
    RightShoulder: mq_Bone, RightUpperArm: mq_Bone, RightLowerArm: mq_Bone, RightHand: mq_Bone,
    LeftUpperLeg: mq_Bone, LeftLowerLeg: mq_Bone, LeftFoot: mq_Bone,
    RightUpperLeg: mq_Bone, RightLowerLeg: mq_Bone, RightFoot: mq_Bone,
    head: mq_Socket, back: mq_Socket, hip: mq_Socket, weapon_hand: mq_Socket, off_hand: mq_Socket,
    face: vec3f,
    clip_s: f32,
    speed_m_per_s: f32,
    carriers: GnomeCarriers,
}

fn gnome_carriers() -> GnomeCarriers { return mq_rig.carriers; }

// The carriers also lift him onto longer legs.
fn gnome_is_posed() -> bool { return pose != pose_stand || leg_length != 1.0; }

fn as_he_stands(carrier: mat4x3f, p: vec3f) -> vec3f {
    return select(p, carrier * vec4f(p, 1.0), gnome_is_posed());
}

// For the left limb. As he stands, that serves for both.
fn as_his_left_stands(carrier: mat4x3f, p: vec3f) -> vec3f {
    return select(mirror_x(p), carrier * vec4f(p, 1.0), gnome_is_posed());
}

fn gnome_shoulder() -> vec3f {
    return vec3f(shoulder + 0.04, 0.69, stoop() - 0.03);
}

// A stout gnome stands wider and further forward, so that his toes still show.
fn gnome_heel() -> vec3f {
    return vec3f(0.04 + 0.3 * belly, 0.0, stoop() - 0.02);
}

fn gnome_knee() -> vec3f {
    return gnome_heel() + vec3f(0.0, 0.22 + 0.5 * gnome_lift(), 0.0);
}

// From standing to the pose: `turn` about `pivot`, which goes to `goal`.
fn gnome_move(turn: mat3x3f, pivot: vec3f, goal: vec3f) -> mat4x3f {
    return mat4x3f(turn[0], turn[1], turn[2], goal - turn * pivot);
}

fn gnome_axes(moved: mat4x3f) -> mat3x3f { return mat3x3f(moved[0], moved[1], moved[2]); }
fn gnome_at(moved: mat4x3f, p: vec3f) -> vec3f { return moved * vec4f(p, 1.0); }

fn gnome_undone(moved: mat4x3f) -> mat4x3f {
    return gnome_move(transpose(gnome_axes(moved)), moved[3], vec3f(0.0));
}

fn gnome_tilt(degrees: vec3f) -> mat3x3f {
    let a = radians(degrees);
    let side = rotate_z(rotate_x(rotate_y(vec3f(1.0, 0.0, 0.0), a.y), a.x), -a.z);
    let up = rotate_z(rotate_x(vec3f(0.0, 1.0, 0.0), a.x), -a.z);
    return mat3x3f(side, up, cross(side, up));
}

fn gnome_aim(along: vec3f, hinge: vec3f) -> mat3x3f {
    let y = normalize(along);
    let x = normalize(hinge - y * dot(hinge, y));
    return mat3x3f(x, y, cross(x, y));
}

// `tip` is as he stands, and so is `position`.
fn gnome_bone(parent: mq_Bone, moved: mat4x3f, position: vec3f, tip: vec3f) -> mq_Bone {
    let axes = gnome_axes(moved);
    let is_across = abs(normalize(tip - position).x) > 0.8;
    let side = select(cross(axes[1], axes[2]), axes[2], is_across);
    return mq_bone(parent, stature * gnome_at(moved, position), stature * gnome_at(moved, tip), side);
}

fn gnome_socket(bone: mq_Bone, moved: mat4x3f, position: vec3f, up: vec3f, forward: vec3f, size: f32) -> mq_Socket {
    let axes = gnome_axes(moved);
    return mq_socket(bone, stature * gnome_at(moved, position), axes * up, axes * forward, stature * size);
}

struct GnomeSide { bones: array<mq_Bone, 7>, hand: mq_Socket, carriers: GnomeLimbs }

fn gnome_side(motion: GnomeMotion, index: i32, trunk: mat4x3f, hips: mq_Bone, chest: mq_Bone) -> GnomeSide {
    let flip = mat3x3f(2.0 * f32(index) - 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    let body = gnome_move(gnome_axes(trunk) * flip, vec3f(0.0), trunk[3]);
    let top = gnome_shoulder();
    let arm = motion.arms[index];
    let hinges = mat2x3f(cross(arm[0], arm[1]), cross(elbow_point() - top, forearm_direction()));
    let upper = gnome_move(gnome_axes(body) * gnome_aim(arm[0], hinges[0])
        * transpose(gnome_aim(elbow_point() - top, hinges[1])), top, gnome_at(body, top));
    let fore = gnome_move(gnome_axes(body) * gnome_aim(arm[1], hinges[0])
        * transpose(gnome_aim(forearm_direction(), hinges[1])), elbow_point(), gnome_at(upper, elbow_point()));

    // A boot tips on its heel or on its toe.
    let step = motion.feet[index];
    let straight = gnome_tilt(vec3f(0.0, -13.0 * motion.tracking, 0.0));
    let pivot = rotate_y(vec3f(0.0, 0.0, select(0.235, -0.052, step.z > 0.0)), 0.3);
    let tipped = gnome_tilt(vec3f(0.0, degrees(0.3), 0.0));
    let foot = gnome_move(flip * straight * tipped * gnome_tilt(vec3f(-step.z, 0.0, 0.0)) * transpose(tipped),
        gnome_heel() + pivot, flip * (gnome_heel() + straight * pivot + vec3f(0.0, step.y, step.x)));
    // The shin leans toward the hip, and the thigh makes up the rest. A knee that shows also bends.
    let ankle = gnome_heel() + vec3f(0.0, 0.06, 0.0);
    let knee = gnome_knee();
    let hip = gnome_heel() + vec3f(0.0, 0.37 + gnome_lift(), 0.0);
    let seat = gnome_at(body, gnome_heel() + vec3f(0.0, 0.37, 0.0));
    let leg = flip * (seat - gnome_at(foot, ankle));
    let slack = max(hip.y - ankle.y - length(leg), 0.0);
    let bend = gnome_tuck() * slack * sqrt(0.5 * (hip.y - ankle.y) / (slack + 0.015));
    let to_knee = leg * (knee.y - ankle.y) / (hip.y - ankle.y) + bend * gnome_aim(leg, straight[0])[2];
    let shin = gnome_move(flip * gnome_aim(to_knee, straight[0]), ankle, gnome_at(foot, ankle));
    let thigh = gnome_move(flip * gnome_aim(leg - to_knee, straight[0]), hip, seat);

    var it: GnomeSide;
    let wrist = hand_point() - 0.05 * forearm_direction();
    it.bones[0] = gnome_bone(chest, body, vec3f(0.04, top.yz), top);
    it.bones[1] = gnome_bone(it.bones[0], upper, top, elbow_point());
    it.bones[2] = gnome_bone(it.bones[1], fore, elbow_point(), wrist);
    it.bones[3] = gnome_bone(it.bones[2], fore, wrist, hand_point() + 0.05 * forearm_direction());
    it.bones[4] = gnome_bone(hips, thigh, hip, knee);
    it.bones[5] = gnome_bone(it.bones[4], shin, knee, ankle);
    it.bones[6] = gnome_bone(it.bones[5], foot, ankle, gnome_heel() + rotate_y(vec3f(0.0, 0.04, 0.19), 0.3));
    let thumb = gnome_aim(forearm_direction(), vec3f(0.0, 1.0, 0.0))[0];
    it.hand = gnome_socket(it.bones[3], fore, hand_point() + vec3f(-0.012, 0.0, 0.0), thumb, forearm_direction(), 1.0);
    it.carriers = GnomeLimbs(gnome_undone(upper), gnome_undone(fore), gnome_undone(shin), gnome_undone(foot));
    return it;
}

// A figure that extends him may have a `rig` too, which runs after this one.
fn rig() -> GnomeBones {
    let motion = gnome_motion();
    let hips = vec3f(0.0, 0.37, 0.0);
    let waist = vec3f(0.0, 0.48, 0.0);
    let ribs = vec3f(0.0, 0.6, 0.5 * stoop());
    let collar = vec3f(0.0, 0.72, stoop());
    let nape = head_centre() - vec3f(0.0, 0.17, 0.0);
    let trunk = gnome_move(gnome_tilt(motion.trunk), hips, hips + motion.shift + vec3f(0.0, gnome_lift(), 0.0));
    let head = gnome_move(gnome_axes(trunk) * gnome_tilt(motion.head), nape, gnome_at(trunk, nape));

    var it: GnomeBones;
    it.Hips = gnome_bone(mq_Bone(), trunk, hips, waist);
    it.Spine = gnome_bone(it.Hips, trunk, waist, ribs);
    it.Chest = gnome_bone(it.Spine, trunk, ribs, collar);
    it.Neck = gnome_bone(it.Chest, trunk, collar, nape);
    it.Head = gnome_bone(it.Neck, head, nape, nape + vec3f(0.0, 0.5, 0.0));
    let left = gnome_side(motion, 1, trunk, it.Hips, it.Chest);
    it.LeftShoulder = left.bones[0]; it.LeftUpperArm = left.bones[1]; it.LeftLowerArm = left.bones[2];
    it.LeftHand = left.bones[3]; it.LeftUpperLeg = left.bones[4]; it.LeftLowerLeg = left.bones[5];
    it.LeftFoot = left.bones[6]; it.off_hand = left.hand;
    let right = gnome_side(motion, 0, trunk, it.Hips, it.Chest);
    it.RightShoulder = right.bones[0]; it.RightUpperArm = right.bones[1]; it.RightLowerArm = right.bones[2];
    it.RightHand = right.bones[3]; it.RightUpperLeg = right.bones[4]; it.RightLowerLeg = right.bones[5];
    it.RightFoot = right.bones[6]; it.weapon_hand = right.hand;

    let up = vec3f(0.0, 1.0, 0.0);
    let forward = vec3f(0.0, 0.0, 1.0);
    it.head = gnome_socket(it.Head, head, head_centre(), up, forward, head_size / 0.105);
    it.back = gnome_socket(it.Chest, trunk, vec3f(0.0, 0.62, -0.85 * belly - 0.016), up, forward, 1.0);
    it.hip = gnome_socket(it.Hips, trunk, vec3f(belly + 0.012, belt_y, 0.0), up, forward, 1.0);
    it.face = stature * gnome_at(head, head_centre() + vec3f(0.0, -0.03, 0.16));
    it.clip_s = gnome_clip_seconds();
    it.speed_m_per_s = f32(pose == pose_walk) * stature * gnome_stride() / (gnome_duty * it.clip_s);
    it.carriers = GnomeCarriers(gnome_undone(trunk), gnome_undone(head), array(right.carriers, left.carriers));
    return it;
}
