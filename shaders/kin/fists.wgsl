// Closes a hand round a haft, and poses the arm that carries it.

// The haft's middle is here in the hand's space, at a `hand_size` of 1. The haft runs along z, and
// its radius is 0.016.
const haft_in_hand = vec3f(-0.025, -0.085, 0.0);

fn grip_on(side: f32) -> f32 {
    return select(right_grip, left_grip, side > 0.0);
}

// A right hand's joint is mirrored, so the sign of its determinant tells the side.
fn grip_of(hand: Joint) -> f32 {
    return grip_on(determinant(hand.turn));
}

// Returns one of a finger's four joints in a fist, counted from the knuckle.
fn fist_joint(finger: i32, joint: i32) -> vec3f {
    let angle = radians(-24.0 - array(0.0, 76.0, 138.0, 186.0)[joint] * array(0.97, 1.0, 0.98, 0.92)[finger]);
    let out = array(0.033, 0.033, 0.03, 0.025)[joint] + array(0.0, 0.0015, 0.0, -0.002)[finger];
    return haft_in_hand + vec3f(out * cos(angle), out * sin(angle), 0.031 - 0.0205 * f32(finger));
}

// Returns how far this arm is given over to carrying something upright, from 0 to 1.
fn carrying(side: f32) -> f32 {
    let carries = pose == pose_rest || (is_a_clip() && pose != pose_bind);
    let kept = 1.0 - saturate(motion_now.letting_go[i32(side > 0.0)]);
    return f32(carries) * kept * grip_on(side) * ease(90.0, 20.0, select(right_arm_raise, left_arm_raise, side > 0.0));
}

// The forearm comes up nearly level, and the arm swings less. The right one turns well out, to show a blade's flat.
fn carrying_arm(arm: ArmPose, side: f32) -> ArmPose {
    let resting = arm_at_rest().shoulder;
    let forward = mix(resting.x + 4.0, arm.shoulder.x, 0.4);
    let bowed = 0.9 * net_stoop() + motion_now.hips.x + motion_now.trunk.x;
    let elbow = 80.0 + bowed - mix(resting.x + 4.0, forward, 0.5);
    let share = carrying(side);
    return ArmPose(mix(arm.shoulder, vec3f(forward, select(46.0, 8.0, side > 0.0), arm.shoulder.z), share), mix(arm.elbow, elbow, share));
}

// The wrist rolls outward, or the haft would lean across the face.
fn carrying_wrist(arm: ArmPose, side: f32) -> vec3f {
    return carrying(side) * vec3f(4.0, 14.0 + arm.shoulder.z, select(22.0, 0.0, side > 0.0));
}
