// Describes the clips, each as a motion away from the rest pose. Lengths are in model metres, and
// angles in degrees.

struct Motion {
    // The hips' move to his left, up and forward.
    shift: vec3f,
    // The three angles of each are a bow, a turn to his left and a lean to his left. Each adds to
    // the one before.
    hips: vec3f,
    trunk: vec3f,
    head: vec3f,
    // For the right arm and then the left: the shoulder's three angles, and the elbow's.
    arms: mat2x4f,
    // For each hand: how it swings toward the thumb, twists, and swings toward its back.
    wrists: mat2x3f,
    // For each arm: at 1 it no longer carries what it holds upright. A clip starts and ends at 0, to join the others.
    letting_go: vec2f,
    // For the right foot and then the left: its move out, up and forward, and the angle of its
    // toes.
    feet: mat2x4f,
    // At 1 the feet come in under him, and point the way he goes.
    tracking: f32,
}

fn with_motion(motion: Motion, more: Motion, share: f32) -> Motion {
    return Motion(motion.shift + share * more.shift, motion.hips + share * more.hips,
        motion.trunk + share * more.trunk, motion.head + share * more.head, motion.arms + share * more.arms,
        motion.wrists + share * more.wrists, motion.letting_go + share * more.letting_go,
        motion.feet + share * more.feet, motion.tracking + share * more.tracking);
}

// Returns a wave that is 1 at the phase `top`, and -1 half a cycle later.
fn cycle_wave(top: f32) -> f32 {
    return cos(6.283185 * (mq_phase - top));
}

// Rises from 0 to 1 and falls back, between two phases.
fn arch_between(start: f32, end: f32) -> f32 {
    return sin(3.141593 * saturate((mq_phase - start) / (end - start)));
}

// Returns the motion that brings an arm to these angles from an upright chest, however it hangs at
// rest.
fn arm_toward(forward: f32, twist: f32, out: f32, elbow: f32) -> vec4f {
    let resting = arm_at_rest();
    return vec4f(forward + 0.9 * net_stoop(), twist, out, elbow) - vec4f(resting.shoulder, resting.elbow);
}

// Returns the motion of a foot that is picked up, carried `far` forward and set down.
fn foot_step(start: f32, end: f32, far: f32) -> vec4f {
    let lift = arch_between(start, end);
    let inset = 0.1 * (end - start);
    return vec4f(0.0, 0.07 * lift, far * leg_length * ease(start + inset, end - inset, mq_phase), -9.0 * lift);
}

// He takes two breaths, while his weight goes from foot to foot and he looks about him.
fn idling() -> Motion {
    var it: Motion;
    let breath = sin(12.56637 * mq_phase);
    let sway = cycle_wave(0.25);
    let look = ease(0.12, 0.24, mq_phase) - 1.8 * ease(0.46, 0.62, mq_phase) + 0.8 * ease(0.84, 0.98, mq_phase);
    it.shift = vec3f(0.03 * sway, 0.005 * breath - 0.012, 0.0);
    it.hips = vec3f(0.0, 3.0 * sway, -2.5 * sway);
    it.trunk = vec3f(1.0 - 2.2 * breath, 5.0 * look - 3.0 * sway, 4.0 * sway);
    it.head = vec3f(1.6 * breath, 22.0 * look, -1.5 * sway);
    let arm = vec4f(1.5 * breath, 0.0, 1.0 + 1.5 * breath, 4.0 - 3.0 * cos(12.56637 * mq_phase));
    it.arms = mat2x4f(arm, arm);
    return it;
}

// `poses.wgsl` swings the arms and carries the feet. Here the hips roll over them.
fn walking() -> Motion {
    var it: Motion;
    let over_left = cycle_wave(0.3);
    it.shift = vec3f(0.022 * over_left, 0.0, 0.01);
    it.hips = vec3f(2.0, -10.0 * cycle_wave(0.0), -4.5 * cycle_wave(0.18));
    it.trunk = vec3f(3.0 + 1.8 * cos(12.56637 * (mq_phase - 0.1)), 20.0 * cycle_wave(0.02), 6.5 * cycle_wave(0.2));
    it.head = -(it.hips + it.trunk) * vec3f(0.6, 0.9, 0.8);
    for (var index = 0; index < 2; index++) {
        let foot = foot_pose(2.0 * f32(index) - 1.0);
        let rolled = foot_roll(foot.z);
        it.feet[index] = vec4f(0.0, foot.y - rolled.y, foot.x - rolled.z, foot.z);
    }
    it.tracking = 1.0;
    return it;
}

// In a run, each foot is down for this share of the cycle, and moves back by `run_sweep`.
const run_duty = 0.34;
const run_sweep = 0.86;

fn running() -> Motion {
    var it: Motion;
    // He sinks onto each foot, and is highest between them.
    let sunk = cos(12.56637 * (mq_phase - 0.15));
    it.shift = vec3f(0.012 * cycle_wave(0.17), leg_length * (0.06 * crouch - 0.055 - 0.05 * sunk), 0.03);
    it.hips = vec3f(7.0, -12.0 * cycle_wave(0.9), -3.0 * cycle_wave(0.15));
    it.trunk = vec3f(14.0 + 3.0 * sunk - 0.3 * net_stoop(), 30.0 * cycle_wave(0.9), 4.0 * cycle_wave(0.17));
    it.head = -(it.hips + it.trunk) * vec3f(0.75, 0.9, 0.8);
    for (var index = 0; index < 2; index++) {
        let now = fract(mq_phase + 0.5 - 0.5 * f32(index));
        let swing = saturate((now - run_duty) / (1.0 - run_duty));
        // The foot trails on behind him after it leaves, and is already coming back as it lands.
        let swung = swing * swing * (3.0 - 2.0 * swing) - 1.1 * swing * (1.0 - swing) * (1.0 - 2.0 * swing);
        let forward = run_sweep * (0.36 - min(now / run_duty, 1.0) + swung);
        let lift = 0.32 * sin(3.141593 * pow(swing + 1e-6, 0.8)) * ease(1.25, 0.1, swing);
        let pitch = 6.0 * (ease(0.06, 0.0, now) + ease(0.8, 0.97, now))
            - 72.0 * ease(0.16, 0.46, now) * ease(0.9, 0.52, now);
        it.feet[index] = vec4f(0.0, leg_length * max(lift, 0.0), leg_length * forward, pitch);
        let pump = -cos(6.283185 * (now - 0.9));
        it.arms[index] = arm_toward(52.0 * pump - 2.0, -26.0 - 10.0 * pump, arm_at_rest().shoulder.z + 7.0, 84.0 + 18.0 * pump);
    }
    it.tracking = 1.0;
    return it;
}

// He strikes from above with the right hand, as he steps forward with the left foot.
fn attacking() -> Motion {
    var wound: Motion;
    wound.shift = vec3f(-0.05, -0.02, -0.07);
    wound.hips = vec3f(-3.0, -14.0, 0.0);
    wound.trunk = vec3f(-9.0 - 0.4 * net_stoop(), -16.0, 8.0);
    wound.head = vec3f(10.0 + 0.4 * net_stoop(), 26.0, -5.0);
    wound.arms = mat2x4f(arm_toward(140.0, 0.0, -34.0, 72.0), arm_toward(52.0, -30.0, 44.0, 46.0));
    wound.wrists[0] = vec3f(6.0, 0.0, 0.0);
    wound.letting_go.x = 1.0;
    var struck: Motion;
    struck.shift = vec3f(0.03, -0.14 * leg_length, 0.2 * leg_length);
    struck.hips = vec3f(5.0, 2.0, 0.0);
    struck.trunk = vec3f(22.0 - 0.3 * net_stoop(), 8.0, -3.0);
    struck.head = vec3f(0.3 * net_stoop() - 20.0, -10.0, 0.0);
    struck.arms = mat2x4f(arm_toward(66.0, 0.0, 4.0, 12.0), arm_toward(-26.0, -20.0, 32.0, 64.0));
    // The wrist throws the head of the weapon out ahead of the fist.
    struck.wrists[0] = vec3f(-48.0, 14.0, 3.0);
    struck.letting_go.x = 1.0;
    struck.feet[0].w = -24.0;

    let blow = ease(0.38, 0.52, mq_phase);
    var it = with_motion(Motion(), wound, ease(0.0, 0.34, mq_phase) * (1.0 - blow));
    it = with_motion(it, struck, (blow + 0.06 * arch_between(0.48, 0.68)) * ease(1.0, 0.64, mq_phase));
    // The elbow opens early, so that the blade comes over the top.
    it.arms[0] += arch_between(0.37, 0.53) * vec4f(22.0, 0.0, 0.0, -18.0);
    it.feet[1] += foot_step(0.3, 0.49, 0.42) + foot_step(0.72, 0.95, -0.42);
    return it;
}

fn recoiling() -> Motion {
    var it: Motion;
    it.shift = vec3f(0.0, -0.03, -0.1);
    it.hips = vec3f(-6.0, -6.0, 0.0);
    it.trunk = vec3f(-17.0, -12.0, -4.0);
    it.head = vec3f(-14.0, -14.0, -5.0);
    it.arms = mat2x4f(arm_toward(24.0, -10.0, 48.0, 52.0), arm_toward(38.0, -24.0, 40.0, 66.0));
    it.letting_go = vec2f(0.4);
    return it;
}

// Thrown back by a blow, he catches himself on his right foot, doubled over.
fn being_hit() -> Motion {
    var caught: Motion;
    caught.shift = vec3f(-0.02, -0.09, -0.17) * leg_length;
    caught.hips = vec3f(5.0, -10.0, 0.0);
    caught.trunk = vec3f(15.0, 0.0, 3.0);
    caught.head = vec3f(4.0, 6.0, 0.0);
    caught.arms = mat2x4f(arm_toward(14.0, -30.0, 36.0, 56.0), arm_toward(30.0, -44.0, 28.0, 80.0));
    let catching = ease(0.2, 0.48, mq_phase);
    var it = with_motion(Motion(), recoiling(), ease(0.0, 0.13, mq_phase) * (1.0 - catching));
    it = with_motion(it, caught, catching * ease(1.0, 0.54, mq_phase));
    it.feet[0] = foot_step(0.1, 0.36, -0.28) + foot_step(0.66, 0.94, 0.28);
    return it;
}

// His knees give, he lands on his seat, and his back follows it. Both drops gather speed.
fn falling() -> Motion {
    let seat_m = hip_radii().x + 0.035;
    let slope = degrees(atan2(chest_radii().x + 0.02 - seat_m, 0.4 * spine_length));
    var lying: Motion;
    lying.hips = vec3f(slope - 90.0, 0.0, 0.0);
    lying.trunk = vec3f(2.0 - 0.85 * net_stoop(), 0.0, 3.0);
    lying.head = vec3f(-slope - 16.0 - 14.0 * net_hunch(), 0.0, 0.0);
    let limp = -0.9 * net_stoop() - slope;
    // What he holds in his left hand comes to rest on his belly, where a shield stays clear of the ground.
    let left = mix(arm_toward(limp - 7.0, 10.0, 40.0, 14.0), arm_toward(limp + 6.0, -72.0, 26.0, 84.0), left_grip);
    lying.arms = mat2x4f(arm_toward(limp - 5.0, 84.0, 62.0, 14.0), left);
    lying.wrists = mat2x3f(vec3f(0.0, 14.0, 0.0) * right_grip, vec3f(0.0, 14.0, 72.0) * left_grip);
    lying.letting_go = vec2f(1.0);
    var sitting: Motion;
    sitting.hips = vec3f(-42.0, 0.0, 0.0);
    sitting.trunk = vec3f(40.0 - 0.4 * net_stoop(), 0.0, 0.0);
    sitting.head = vec3f(-8.0, 0.0, 0.0);
    sitting.arms = mat2x4f(arm_toward(62.0, -10.0, 52.0, 34.0), arm_toward(70.0, -16.0, 44.0, 40.0));
    sitting.letting_go = vec2f(1.0);

    let drop = saturate((mq_phase - 0.12) / 0.38);
    let topple = saturate((mq_phase - 0.36) / 0.3);
    let down = topple * topple - 0.07 * arch_between(0.66, 0.8);
    let buckle = ease(0.12, 0.4, mq_phase);
    var it = with_motion(Motion(), recoiling(), ease(0.0, 0.09, mq_phase) * (1.0 - buckle));
    it = with_motion(with_motion(it, sitting, buckle * (1.0 - down)), lying, down);
    // The arms come down after him.
    it.arms += (sitting.arms - lying.arms) * 0.4 * arch_between(0.56, 0.82);
    it.shift += vec3f(0.0, (seat_m - hip_height_m()) * drop * drop, -0.62 * leg_length * ease(0.08, 0.56, mq_phase));
    it.head.y += 32.0 * ease(0.72, 0.95, mq_phase);
    let kicks = vec2f(arch_between(0.5, 0.84), arch_between(0.54, 0.78));
    it.feet[0] = vec4f(0.06, 0.0, 0.19 * leg_length, 48.0) * ease(0.53, 0.8, mq_phase)
        + vec4f(0.0, 0.26 * kicks.x, 0.0, 0.0);
    it.feet[1] = vec4f(0.02, 0.0, 0.07 * leg_length, 14.0) * ease(0.57, 0.75, mq_phase)
        + vec4f(0.0, 0.14 * kicks.y, 0.0, 0.0);
    return it;
}

fn clip_motion() -> Motion {
    var it: Motion;
    switch pose {
        case pose_idle: { it = idling(); }
        case pose_walk: { it = walking(); }
        case pose_run: { it = running(); }
        case pose_attack: { it = attacking(); }
        case pose_hit: { it = being_hit(); }
        case pose_fall: { it = falling(); }
        case pose_arms_across: {
            it.arms = mat2x4f(arm_toward(52.0, -82.0, 4.0, 78.0), arm_toward(80.0, -88.0, 4.0, 74.0));
        }
        // The limbs are spread, so that nothing touches that a clip will later pull apart.
        case pose_bind: {
            it.arms = mat2x4f(arm_toward(4.0, 0.0, 68.0, 24.0), arm_toward(4.0, 0.0, 68.0, 24.0));
            it.feet = mat2x4f(vec4f(0.1, 0.0, 0.0, 0.0), vec4f(0.1, 0.0, 0.0, 0.0));
        }
        default: {}
    }
    return it;
}

// Returns whether a clip places the feet, so that the legs must reach for them.
fn is_a_clip() -> bool {
    return pose >= pose_walk && pose != pose_arms_across;
}

// A limb swings like a pendulum, so a small body is quicker.
fn clip_seconds(scale: f32) -> f32 {
    var seconds = 1.1;
    switch pose {
        case pose_idle: { seconds = 5.0; }
        case pose_run: { seconds = 0.72; }
        case pose_attack: { seconds = 1.2; }
        case pose_hit: { seconds = 0.9; }
        case pose_fall: { seconds = 1.7; }
        default: {}
    }
    return seconds * sqrt(scale * leg_length);
}

// Returns the speed at which a planted foot moves back, in metres a second.
fn clip_speed(scale: f32) -> f32 {
    let legs_a_cycle = f32(pose == pose_walk) * walk_sweep / walk_duty + f32(pose == pose_run) * run_sweep / run_duty;
    return legs_a_cycle * scale * leg_length / clip_seconds(scale);
}
