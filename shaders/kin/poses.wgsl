// The poses, as angles for the arms and goals for the feet. `side` is 1 on the left, -1 on the right.

struct ArmPose { shoulder: vec3f, elbow: f32 }

// Arms hang straight down from a bent back, and further out from a thick one.
fn arm_at_rest() -> ArmPose {
    let out = 12.5 + 3.0 * fat + 10.0 * max(bulk - shoulder_breadth, 0.0);
    return ArmPose(vec3f(0.9 * stoop - 6.0, -12.0, out), 17.0 + 0.3 * stoop);
}

fn arm_pose(side: f32) -> ArmPose {
    var arm = arm_at_rest();
    let level = 0.9 * stoop;
    if pose == pose_a_pose {
        arm = ArmPose(vec3f(0.7 * level, 0.0, 45.0), 10.0);
    } else if pose == pose_arms_forward {
        arm = ArmPose(vec3f(level + 84.0, -8.0, 8.0), 8.0);
    } else if pose == pose_arms_overhead {
        arm = ArmPose(vec3f(level + 6.0, 0.0, 162.0), 10.0);
    } else if pose == pose_walk {
        let swing = -side * cos(6.283185 * mq_phase);
        arm.shoulder.x += 20.0 * swing;
        arm.elbow += 8.0 + 10.0 * swing;
    }
    // Past upright the arm would go through the head.
    arm.shoulder.z = min(arm.shoulder.z + select(right_arm_raise, left_arm_raise, side > 0.0), 170.0);
    return arm;
}

// The hips are lowest when the feet are furthest apart.
fn hip_drop_m() -> f32 {
    return select(0.0, leg_length * (0.026 + 0.02 * cos(12.56637 * (mq_phase - 0.03))), pose == pose_walk);
}

// The ankle's move forward and up, and the toes' lift in degrees.
fn foot_pose(side: f32) -> vec3f {
    let now = fract(mq_phase + 0.25 - 0.25 * side);
    let foot = stride(now, 0.6);
    let heel_off = ease(0.38, 0.62, now) * ease(0.92, 0.66, now);
    let heel_strike = ease(0.1, 0.0, now) + ease(0.82, 1.0, now);
    let pitch = 12.0 * heel_strike - 34.0 * heel_off;
    // A tipped foot stands on its toes or its heel, which lifts the ankle.
    let tipped = max(-0.17 * foot_size * sin(radians(pitch)), 0.03 * sin(radians(pitch)))
        - ankle_m * (1.0 - cos(radians(pitch)));
    let moved = vec3f(0.6 * leg_length * foot.x, 0.04 * foot.y + tipped, pitch);
    return select(vec3f(0.0), moved, pose == pose_walk);
}
