// Builds the skeleton of joints that the tubes and the bones follow. Lengths are in model metres,
// and the pelvis carries the scale that brings them to `stature`.

// A joint in the pose and at rest. The matrices carry the scale, and mirror the right side, so a
// limb is written once, as the left.
struct Joint { at: vec3f, turn: mat3x3f, rest_at: vec3f, rest_turn: mat3x3f }

struct Spine { pelvis: Joint, waist: Joint, chest: Joint, neck: Joint, head: Joint, scale: f32 }
struct Arm { collar: Joint, upper: Joint, fore: Joint, hand: Joint, lift: f32 }
struct Leg { thigh: Joint, shin: Joint, foot: Joint }

const ankle_m = 0.075;

// Returns a rotation, from degrees: x swings a hanging bone forward, y twists it, and z swings it
// outward.
fn swing_deg(angles: vec3f) -> mat3x3f {
    return rotation_deg(vec3f(-angles.x, angles.y, -angles.z));
}

fn on_bone(joint: Joint, offset: vec3f) -> vec3f {
    return joint.at + joint.turn * offset;
}

// Returns a joint at `offset` from `parent`, rotated by `posed` in the pose and `resting` at rest.
fn child_joint(parent: Joint, offset: vec3f, posed: vec3f, resting: vec3f) -> Joint {
    return Joint(on_bone(parent, offset), parent.turn * swing_deg(posed),
        parent.rest_at + parent.rest_turn * offset, parent.rest_turn * swing_deg(resting));
}

// Returns a child joint that leans forward, both in the pose and at rest.
fn leaning_joint(parent: Joint, offset: vec3f, forward_deg: f32) -> Joint {
    return child_joint(parent, offset, vec3f(-forward_deg, 0.0, 0.0), vec3f(-forward_deg, 0.0, 0.0));
}

// Returns a child joint that leans forward, and in the pose also bends toward his left.
fn bending_joint(parent: Joint, offset: vec3f, forward_deg: f32, left_deg: f32) -> Joint {
    return child_joint(parent, offset, vec3f(-forward_deg, 0.0, -left_deg), vec3f(-forward_deg, 0.0, 0.0));
}

// Returns `joint` with its x axis mirrored, if `side` is -1.
fn mirrored(joint: Joint, side: f32) -> Joint {
    let flip = mat3x3f(vec3f(side, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0));
    return Joint(joint.at, joint.turn * flip, joint.rest_at, joint.rest_turn * flip);
}

fn thigh_m() -> f32 { return 0.43 * leg_length; }
fn shin_m() -> f32 { return 0.42 * leg_length; }
fn upper_arm_m() -> f32 { return 0.3 * arm_length; }
fn forearm_m() -> f32 { return 0.26 * arm_length; }

// A bent back is balanced on bent knees.
fn hip_height_m() -> f32 {
    return ankle_m + (thigh_m() + shin_m()) * cos(radians(stance)) * (0.998 - 0.0007 * net_stoop() - 0.06 * crouch);
}

fn spine_at(scale: f32) -> Spine {
    var spine: Spine;
    spine.scale = scale;
    let upright = swing_deg(vec3f(0.0)) * scale;
    let rest = scale * vec3f(0.0, hip_height_m(), -0.0016 * net_stoop());
    let sway = standing_sway();
    let aside_m = (hip_height_m() - ankle_m) * tan(radians(sway.x));
    spine.pelvis = Joint(rest + scale * vec3f(aside_m, -hip_drop_m(), 0.0), upright, rest, upright);
    spine.waist = bending_joint(spine.pelvis, vec3f(0.0, 0.16 * spine_length, 0.0), 0.3 * net_stoop() - 2.0, 0.6 * sway.y);
    spine.chest = bending_joint(spine.waist, vec3f(0.0, 0.16 * spine_length, 0.0), 0.6 * net_stoop(), 0.4 * sway.y);
    let crane = 12.0 + 0.5 * net_stoop() + 24.0 * net_hunch();
    spine.neck = leaning_joint(spine.chest, vec3f(0.0, 0.25 * spine_length - 0.012 * net_hunch(),
        0.02 * net_hunch() - 0.025), crane);
    // The head stays level, however bent the back.
    let nape = bending_joint(spine.neck, vec3f(0.0, 0.078 * neck_length, 0.0), 2.0 - 0.9 * net_stoop() - crane, -sway.y);
    spine.head = leaning_joint(nape, head_size * vec3f(0.0, 0.095 - 0.02 * net_hunch(), 0.018 + 0.012 * net_hunch()), 0.0);
    return spine;
}

// Returns the posed spine, scaled so that the crown is at `stature` in the rest pose.
fn posed_spine() -> Spine {
    let crown_m = 0.01 * head_size * (cranium_cm * skull_dome + hair_depth);
    return moved_spine(spine_at(stature / (spine_at(1.0).head.rest_at.y + crown_m)));
}

fn posed_arm(spine: Spine, side: f32) -> Arm {
    var arm: Arm;
    let posed = moved_arm(arm_pose(side), side);
    let resting = arm_at_rest();
    // The collarbone takes over a share of the lift once the arm is well out from the side.
    arm.lift = ease(30.0, 170.0, max(posed.shoulder.z, 0.8 * posed.shoulder.x));
    let rounded = vec3f(0.0, -9.0 * net_hunch(), 0.0);
    let collar = rounded + vec3f(0.0, -0.16 * (posed.shoulder.x - resting.shoulder.x), 27.0 * arm.lift);
    let chest = mirrored(spine.chest, side);
    arm.collar = child_joint(chest, vec3f(0.02, 0.215 * spine_length, 0.0), collar, rounded);
    arm.upper = leaning_joint(arm.collar, vec3f(0.164 * net_shoulder_breadth(), -0.038, -0.012), 0.0);
    // The arm is aimed from the chest, wherever the collarbone has carried it.
    arm.upper.turn = chest.turn * swing_deg(posed.shoulder);
    arm.upper.rest_turn = chest.rest_turn * swing_deg(resting.shoulder);
    arm.fore = child_joint(arm.upper, vec3f(0.0, -upper_arm_m(), 0.0), vec3f(posed.elbow, 0.0, -3.0),
        vec3f(resting.elbow, 0.0, -3.0));
    let wrist = vec3f(-4.0, -14.0, -3.0);
    // A hand held high turns its palm forward.
    let high = vec3f(0.0, 50.0 * ease(0.5, 1.0, arm.lift), 0.0);
    arm.hand = child_joint(arm.fore, vec3f(0.0, -forearm_m(), 0.0),
        wrist + high + carrying_wrist(posed, side) + motion_now.wrists[i32(side > 0.0)], wrist);
    return arm;
}

// Returns the forward swing of thigh and shin that puts the ankle at `goal`, which is (forward, up)
// from the hip.
fn leg_angles(goal: vec2f) -> vec2f {
    let bones = two_bones(vec3f(0.0), vec3f(0.0, goal.y, goal.x), thigh_m(), shin_m(), vec3f(0.0, 0.0, 1.0));
    let shin = bones.end - bones.joint;
    return degrees(vec2f(atan2(bones.joint.z, -bones.joint.y), atan2(shin.z, -shin.y)));
}

fn posed_leg(spine: Spine, side: f32) -> Leg {
    var leg: Leg;
    let splay = vec2f(standing_splay(side), stance);
    let turn_out = vec3f(0.0, 1.2 * stance, 0.0);
    let foot = foot_pose(side);
    let ahead = 0.0016 * net_stoop() - 0.02 + 0.004 * stance;
    let down = ankle_m - hip_height_m();
    let posed = leg_angles(vec2f(ahead + foot.x, (down + foot.y + hip_drop_m()) / cos(radians(splay.x))));
    let resting = leg_angles(vec2f(ahead, down / cos(radians(splay.y))));
    let hip = child_joint(mirrored(spine.pelvis, side), vec3f(0.088 * net_hip_breadth(), 0.0, 0.0), turn_out, turn_out);
    leg.thigh = child_joint(hip, vec3f(0.0), vec3f(posed.x, 0.0, splay.x), vec3f(resting.x, 0.0, splay.y));
    leg.shin = child_joint(leg.thigh, vec3f(0.0, -thigh_m(), 0.0), vec3f(posed.y - posed.x, 0.0, 0.0),
        vec3f(resting.y - resting.x, 0.0, 0.0));
    leg.foot = leaning_joint(leg.shin, vec3f(0.0, -shin_m(), 0.0), 0.0);
    // The sole keeps its angle to the ground, whatever the shin does.
    leg.foot.turn = hip.turn * swing_deg(vec3f(foot.z, 7.0, 0.0));
    leg.foot.rest_turn = hip.rest_turn * swing_deg(vec3f(0.0, 7.0, 0.0));
    return moved_leg(leg, spine, side);
}
