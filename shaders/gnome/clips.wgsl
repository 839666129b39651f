// Describes the gnome's clips, in figure units and degrees. He is round and short-limbed, so he
// moves as a whole.

// One moment of a clip, as a change from the rest pose.
struct Motion {
    shift: vec3f,
    // The three angles of each are a bow, a turn to his left and a lean to his left.
    trunk: vec3f,
    head: vec3f,
    // The directions of the upper arm and the forearm: first for the right arm, given as if it were
    // the left, and then for the left.
    arms: array<mat2x3f, 2>,
    // How far the right and the left hand roll, to hold a haft upright.
    upright: vec2f,
    // For the right and the left boot: its move forward, its move up, and the angle of its toe.
    feet: mat2x3f,
    // At 1 the toes point the way that he goes, and at 0 they are turned out.
    tracking: f32,
}

// In a walk, each foot is down for this share of the cycle, and moves back by `walk_sweep`.
const walk_duty = 0.58;
const walk_sweep = 0.22;

fn stride_length() -> f32 {
    return walk_sweep + 0.5 * leg_lift();
}

// Returns a wave that repeats `times` in a cycle, and is 1 at the phase `top`.
fn phase_wave(times: f32, top: f32) -> f32 {
    return cos(6.283185 * times * (mq_phase - top));
}

fn mix_arms(start: mat2x3f, end: mat2x3f, share: f32) -> mat2x3f {
    return start + (end - start) * share;
}

// A stouter gnome holds his arms further out.
fn arm_directions(upper: vec3f, fore: vec3f) -> mat2x3f {
    let out = vec3f(3.5 * max(belly - 0.255, 0.0), 0.0, 0.0);
    return mat2x3f(normalize(normalize(upper) + out), normalize(normalize(fore) + 0.5 * out));
}

fn clip_motion() -> Motion {
    var it: Motion;
    let resting = mat2x3f(normalize(elbow_point() - shoulder_point()), forearm_direction());
    it.arms = array(resting, resting);
    if pose == pose_idle {
        // He rocks from heel to toe, looks about him, and pats his paunch.
        let rock = phase_wave(2.0, 0.125);
        let look = ease(0.08, 0.2, mq_phase) - 2.0 * ease(0.38, 0.54, mq_phase) + ease(0.72, 0.86, mq_phase);
        it.shift = vec3f(0.008 * look, 0.006 * rock, 0.012 * rock);
        it.trunk = vec3f(2.5 * rock - 1.0, 9.0 * look, 1.5 * look);
        it.head = vec3f(-1.5 - 1.5 * rock, 7.0 * look, 2.0 * look);
        let pat = ease(0.7, 0.76, mq_phase) * ease(0.99, 0.93, mq_phase) * (0.5 + 0.5 * phase_wave(8.0, 0.78));
        it.arms[0][1] += pat * vec3f(0.4, 0.25, 0.0);
    } else if pose == pose_walk {
        // He waddles, tipping over each foot to free the other.
        it.shift = vec3f(0.016 * phase_wave(1.0, 0.29), 0.002 + 0.014 * phase_wave(2.0, 0.31), 0.0);
        it.trunk = vec3f(4.0 + 1.5 * phase_wave(2.0, 0.1), 7.0 * phase_wave(1.0, 0.02), 5.5 * phase_wave(1.0, 0.3));
        it.head = vec3f(-3.0, -0.6 * it.trunk.y, -2.5 * phase_wave(1.0, 0.24));
        it.shift.y -= 0.045 * max(leg_lift(), 0.0);
        it.tracking = 1.0;
        for (var index = 0; index < 2; index++) {
            let now = fract(mq_phase + 0.5 - 0.5 * f32(index));
            let swing = saturate((now - walk_duty) / (1.0 - walk_duty));
            let forward = 0.4 - min(now / walk_duty, 1.0) + ease(0.05, 0.95, swing);
            let pitch = 16.0 * (ease(0.12, 0.0, now) + ease(0.76, 0.98, now))
                - 17.0 * ease(0.4, 0.6, now) * ease(0.85, 0.62, now);
            it.feet[index] = vec3f(stride_length() * forward, (0.03 + 0.08 * leg_lift()) * sin(3.141593 * swing), pitch);
            let pump = -cos(6.283185 * (now - 0.03));
            it.arms[index] = arm_directions(vec3f(0.85, -0.8, 0.5 * pump - 0.1), vec3f(0.3, 0.5 * pump - 0.75, 0.55 + 0.55 * pump));
        }
    } else if pose == pose_wave {
        let flap = phase_wave(2.0, 0.0);
        it.shift = vec3f(0.012, 0.004 * phase_wave(4.0, 0.05), 0.0);
        it.trunk = vec3f(-2.0, 4.0, 6.0 + 2.0 * phase_wave(2.0, 0.31));
        it.head = vec3f(-3.0, -4.0, 3.0 + 2.0 * phase_wave(2.0, 0.36));
        it.arms[0] = arm_directions(vec3f(1.0, -0.04 - 0.14 * phase_wave(2.0, -0.05), 0.3), vec3f(1.15 + 0.7 * flap, 1.0 - 0.25 * flap, 0.35));
    } else if pose == pose_dig {
        // He heaves a pick up slowly, and lets it fall.
        let blow = ease(0.52, 0.64, mq_phase);
        let heave = ease(0.0, 0.46, mq_phase) * (1.0 - blow);
        let low = blow * ease(1.05, 0.76, mq_phase) * ease(1.0, 0.9, mq_phase);
        let jolt = sin(3.141593 * saturate((mq_phase - 0.62) / 0.14));
        it.shift = heave * vec3f(0.0, 0.018, -0.03) + low * vec3f(0.0, 0.008 - 0.014 * jolt, 0.015);
        it.trunk = vec3f(7.0, 0.0, 0.0) + heave * vec3f(-19.0, -12.0, 4.0) + low * vec3f(12.0 + 2.0 * jolt, 12.0, -2.0);
        it.head = vec3f(-1.0 - 3.0 * heave - 3.0 * low, 6.0 * heave - 6.0 * low, 0.0);
        let ready = arm_directions(vec3f(0.8, -0.6, 0.45), vec3f(0.05, -0.15, 1.0));
        let down = arm_directions(vec3f(0.7, -0.6, 0.7), vec3f(0.05, -0.6, 1.0));
        let up = array(arm_directions(vec3f(0.9, 0.15, 0.55), vec3f(0.3, 1.0, 0.45)), arm_directions(vec3f(0.8, -0.2, 0.7), vec3f(0.05, 0.55, 1.0)));
        for (var index = 0; index < 2; index++) {
            it.arms[index] = mix_arms(mix_arms(ready, up[index], heave), down, low);
        }
        it.feet = mat2x3f(vec3f(-0.06, 0.0, 0.0), vec3f(0.06, 0.0, 0.0));
    } else if pose == pose_bind {
        // The arms are spread, so that nothing touches that a clip will later pull apart.
        let spread = arm_directions(vec3f(1.0, -0.3, 0.12), vec3f(1.0, -0.3, 0.75));
        it.arms = array(spread, spread);
    }
    // An arm that carries something is held out, clear of his skirt and his hat.
    let carrying = arm_directions(vec3f(0.9, -0.62, 0.22), vec3f(0.42, 0.03, 1.0));
    it.upright = vec2f(right_grip * f32(pose != pose_wave), left_grip) * f32(pose != pose_dig && pose != pose_bind);
    for (var index = 0; index < 2; index++) {
        it.arms[index] = mix_arms(it.arms[index], carrying, it.upright[index] * select(1.0, 0.85, pose == pose_walk));
    }
    return it;
}

// A limb swings like a pendulum, whose period grows with the square root of its length. The table
// is for the usual `stature` of 0.8, in the order of the options of `pose`.
fn clip_seconds() -> f32 {
    let seconds = array(1.0, 5.0, 0.72, 1.3, 1.5, 1.0)[pose];
    let pendulum = select(1.0, 0.5 + 0.5 * leg_length, pose == pose_walk);
    return select(seconds * sqrt(pendulum * stature / 0.8), 1.0, pose == pose_stand);
}
