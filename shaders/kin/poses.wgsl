// Describes the poses, as angles for the arms and goals for the feet. `side` is 1 on the left, and
// -1 on the right.

// In a walk, each foot is down for this share of the cycle, and moves back by `walk_sweep`.
const walk_duty = 0.6;
const walk_sweep = 0.74;

struct ArmPose { shoulder: vec3f, elbow: f32 }

// Arms hang straight down from a bent back, and further out from a thick one.
fn arm_at_rest() -> ArmPose {
    let out = 12.5 + 4.0 * net_fat() + 10.0 * max(net_bulk() - net_shoulder_breadth(), 0.0)
        + 14.0 * max(limb_girth() - 1.0, 0.0)
        + 11.0 * crouch + 0.3 * max(net_stoop() - 12.0, 0.0) + 3.0 * femininity;
    return ArmPose(vec3f(0.9 * net_stoop() - 7.0 - 12.0 * crouch, -14.0 - 20.0 * crouch, out),
        17.0 + 0.2 * net_stoop() + 40.0 * crouch);
}

fn arm_pose(side: f32) -> ArmPose {
    var arm = arm_at_rest();
    let level = 0.9 * net_stoop();
    if pose == pose_a_pose {
        arm = ArmPose(vec3f(0.7 * level, 0.0, 45.0), 10.0);
    } else if pose == pose_arms_forward {
        arm = ArmPose(vec3f(level + 84.0, -8.0, 8.0), 8.0);
    } else if pose == pose_arms_overhead {
        arm = ArmPose(vec3f(0.5 * level + 6.0, 40.0, 156.0), 20.0);
    } else if pose == pose_walk {
        let swing = -side * cos(6.283185 * mq_phase);
        arm.shoulder.x += 31.0 * swing;
        arm.elbow += 14.0 + 15.0 * swing;
    }
    // Past upright the arm would go through the head.
    let raise = min(select(right_arm_raise, left_arm_raise, side > 0.0), 168.0 - arm.shoulder.z);
    // The arm rolls outward as it rises, as a real shoulder does.
    arm.shoulder.y = mix(arm.shoulder.y, 40.0, ease(0.0, 130.0, raise));
    arm.shoulder.z += raise;
    return arm;
}

// The hips are lowest when the feet are furthest apart. Bent knees already have the reach for a stride.
fn hip_drop_m() -> f32 {
    let drop = 0.029 - 0.04 * crouch + 0.02 * cos(12.56637 * (mq_phase - 0.03));
    // A standing man sinks until his outer foot reaches the ground.
    let widest = max(stance, max(abs(standing_splay(1.0)), abs(standing_splay(-1.0))));
    let sink = (thigh_m() + shin_m()) * (cos(radians(stance)) - cos(radians(widest)));
    return select(sink, leg_length * drop, pose == pose_walk);
}

// Returns the hips' shift and the trunk's bend, in degrees to his left.
fn standing_sway() -> vec2f {
    return select(vec2f(weight_shift, side_bend), vec2f(0.0),
        pose == pose_walk || pose == pose_run || pose == pose_fall || pose == pose_bind);
}

// Returns how far a standing leg slants outward, in degrees.
fn standing_splay(side: f32) -> f32 {
    return stance + select(right_foot_out, left_foot_out, side > 0.0) - side * weight_shift;
}

// Returns a walking ankle's move forward and up, and the angle of the toes in degrees.
fn foot_pose(side: f32) -> vec3f {
    let now = fract(mq_phase + 0.25 - 0.25 * side);
    let foot = stride(now, walk_duty);
    let heel_off = ease(0.38, 0.62, now) * ease(0.92, 0.66, now);
    let heel_strike = ease(0.1, 0.0, now) + ease(0.82, 1.0, now);
    let pitch = 18.0 * heel_strike - 42.0 * heel_off;
    let rolled = foot_roll(pitch);
    let moved = vec3f(walk_sweep * leg_length * foot.x + rolled.z, 0.06 * foot.y + rolled.y, pitch);
    return select(vec3f(0.0), moved, pose == pose_walk);
}
