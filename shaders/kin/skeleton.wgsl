// The bones. Lengths are those of a man of 1.8 m, and the root's scale brings him to `stature`.

// A joint in the pose and at rest. The matrices carry the scale, and mirror the right side, so a
// limb is written once, as the left.
struct Joint { at: vec3f, turn: mat3x3f, rest_at: vec3f, rest_turn: mat3x3f }

struct Spine { pelvis: Joint, waist: Joint, chest: Joint, neck: Joint, head: Joint, scale: f32 }
struct Arm { collar: Joint, upper: Joint, fore: Joint, hand: Joint, lift: f32 }
struct Leg { thigh: Joint, shin: Joint, foot: Joint }

const ankle_m = 0.075;

// In degrees: x swings a hanging bone forward, y twists it, and z swings it outward.
fn turning(angles: vec3f) -> mat3x3f {
    let a = radians(angles);
    let side = rotate_z(rotate_x(rotate_y(vec3f(1.0, 0.0, 0.0), a.y), -a.x), a.z);
    let up = rotate_z(rotate_x(vec3f(0.0, 1.0, 0.0), -a.x), a.z);
    return mat3x3f(side, up, cross(side, up));
}

fn on_bone(joint: Joint, offset: vec3f) -> vec3f {
    return joint.at + joint.turn * offset;
}

fn child(parent: Joint, offset: vec3f, posed: vec3f, resting: vec3f) -> Joint {
    return Joint(on_bone(parent, offset), parent.turn * turning(posed),
        parent.rest_at + parent.rest_turn * offset, parent.rest_turn * turning(resting));
}

fn leaning(parent: Joint, offset: vec3f, forward_deg: f32) -> Joint {
    return child(parent, offset, vec3f(-forward_deg, 0.0, 0.0), vec3f(-forward_deg, 0.0, 0.0));
}

// The same, and bent toward his left in the pose.
fn bending(parent: Joint, offset: vec3f, forward_deg: f32, left_deg: f32) -> Joint {
    return child(parent, offset, vec3f(-forward_deg, 0.0, -left_deg), vec3f(-forward_deg, 0.0, 0.0));
}

fn sided(joint: Joint, side: f32) -> Joint {
    let flip = mat3x3f(vec3f(side, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0));
    return Joint(joint.at, joint.turn * flip, joint.rest_at, joint.rest_turn * flip);
}

fn thigh_m() -> f32 { return 0.43 * leg_length; }
fn shin_m() -> f32 { return 0.42 * leg_length; }
fn upper_arm_m() -> f32 { return 0.3 * arm_length; }
fn forearm_m() -> f32 { return 0.26 * arm_length; }

// A bent back is balanced on bent knees.
fn hip_height_m() -> f32 {
    return ankle_m + (thigh_m() + shin_m()) * cos(radians(stance)) * (0.998 - 0.0007 * own_stoop() - 0.06 * crouch);
}

fn spine_at(scale: f32) -> Spine {
    var spine: Spine;
    spine.scale = scale;
    let upright = turning(vec3f(0.0)) * scale;
    let rest = scale * vec3f(0.0, hip_height_m(), -0.0016 * own_stoop());
    let sway = standing_sway();
    let aside_m = (hip_height_m() - ankle_m) * tan(radians(sway.x));
    spine.pelvis = Joint(rest + scale * vec3f(aside_m, -hip_drop_m(), 0.0), upright, rest, upright);
    spine.waist = bending(spine.pelvis, vec3f(0.0, 0.16 * spine_length, 0.0), 0.3 * own_stoop() - 2.0, 0.6 * sway.y);
    spine.chest = bending(spine.waist, vec3f(0.0, 0.16 * spine_length, 0.0), 0.6 * own_stoop(), 0.4 * sway.y);
    let crane = 12.0 + 0.5 * own_stoop() + 24.0 * own_hunch();
    spine.neck = leaning(spine.chest, vec3f(0.0, 0.25 * spine_length - 0.012 * own_hunch(),
        0.02 * own_hunch() - 0.025), crane);
    // The head stays level, however bent the back.
    let nape = bending(spine.neck, vec3f(0.0, 0.078 * neck_length, 0.0), 2.0 - 0.9 * own_stoop() - crane, -sway.y);
    spine.head = leaning(nape, head_size * vec3f(0.0, 0.095 - 0.02 * own_hunch(), 0.018 + 0.012 * own_hunch()), 0.0);
    return spine;
}

fn standing_spine() -> Spine {
    let crown_m = 0.01 * head_size * (cranium_cm * skull_dome + hair_depth);
    return moved_spine(spine_at(stature / (spine_at(1.0).head.rest_at.y + crown_m)));
}

fn arm_of(spine: Spine, side: f32) -> Arm {
    var arm: Arm;
    let posed = moved_arm(arm_pose(side), side);
    let resting = arm_at_rest();
    // The collarbone takes over a share of the lift once the arm is well out from the side.
    arm.lift = ease(30.0, 170.0, max(posed.shoulder.z, 0.8 * posed.shoulder.x));
    let rounded = vec3f(0.0, -9.0 * own_hunch(), 0.0);
    let collar = rounded + vec3f(0.0, -0.16 * (posed.shoulder.x - resting.shoulder.x), 27.0 * arm.lift);
    let chest = sided(spine.chest, side);
    arm.collar = child(chest, vec3f(0.02, 0.215 * spine_length, 0.0), collar, rounded);
    arm.upper = leaning(arm.collar, vec3f(0.164 * own_shoulder_breadth(), -0.038, -0.012), 0.0);
    // The arm is aimed from the chest, wherever the collarbone has carried it.
    arm.upper.turn = chest.turn * turning(posed.shoulder);
    arm.upper.rest_turn = chest.rest_turn * turning(resting.shoulder);
    arm.fore = child(arm.upper, vec3f(0.0, -upper_arm_m(), 0.0), vec3f(posed.elbow, 0.0, -3.0),
        vec3f(resting.elbow, 0.0, -3.0));
    let wrist = vec3f(-4.0, -14.0, -3.0);
    // A hand held high turns its palm forward.
    let high = vec3f(0.0, 50.0 * ease(0.5, 1.0, arm.lift), 0.0);
    arm.hand = child(arm.fore, vec3f(0.0, -forearm_m(), 0.0), wrist + high + carrying_wrist(posed, side), wrist);
    return arm;
}

// The forward swing of thigh and shin that puts the ankle at `goal`, as (forward, up) from the hip.
fn leg_angles(goal: vec2f) -> vec2f {
    let bones = two_bones(vec3f(0.0), vec3f(0.0, goal.y, goal.x), thigh_m(), shin_m(), vec3f(0.0, 0.0, 1.0));
    let shin = bones.end - bones.joint;
    return degrees(vec2f(atan2(bones.joint.z, -bones.joint.y), atan2(shin.z, -shin.y)));
}

fn leg_of(spine: Spine, side: f32) -> Leg {
    var leg: Leg;
    let splay = vec2f(standing_splay(side), stance);
    let turn_out = vec3f(0.0, 1.2 * stance, 0.0);
    let foot = foot_pose(side);
    let ahead = 0.0016 * own_stoop() - 0.02 + 0.004 * stance;
    let down = ankle_m - hip_height_m();
    let posed = leg_angles(vec2f(ahead + foot.x, (down + foot.y + hip_drop_m()) / cos(radians(splay.x))));
    let resting = leg_angles(vec2f(ahead, down / cos(radians(splay.y))));
    let hip = child(sided(spine.pelvis, side), vec3f(0.088 * own_hip_breadth(), 0.0, 0.0), turn_out, turn_out);
    leg.thigh = child(hip, vec3f(0.0), vec3f(posed.x, 0.0, splay.x), vec3f(resting.x, 0.0, splay.y));
    leg.shin = child(leg.thigh, vec3f(0.0, -thigh_m(), 0.0), vec3f(posed.y - posed.x, 0.0, 0.0),
        vec3f(resting.y - resting.x, 0.0, 0.0));
    leg.foot = leaning(leg.shin, vec3f(0.0, -shin_m(), 0.0), 0.0);
    // The sole answers to the ground, not to the shin.
    leg.foot.turn = hip.turn * turning(vec3f(foot.z, 7.0, 0.0));
    leg.foot.rest_turn = hip.rest_turn * turning(vec3f(0.0, 7.0, 0.0));
    return moved_leg(leg, spine, side);
}
