// Describes the poses and gaits as numbers. Angles are degrees above level.

struct Gait {
    neck_deg: f32,
    head_deg: f32,
    // The length of one cycle, for an animal that is 1.45 m tall.
    cycle_s: f32,
    // The phase at which each hoof lands: left fore, right fore, left hind, right hind.
    footfalls: vec4f,
    // The share of the cycle for which a hoof is down. It is 0 in a pose that stands still.
    duty: f32,
    // How far a planted hoof travels. The fast gaits stop at what a foreleg can span.
    sweep: f32,
    // How high a forehoof and a hind hoof are lifted.
    lift: vec2f,
    // The body's rise, how often it rises in a cycle, the phase of its top, and its crouch.
    bob: vec4f,
    // How far the body rocks nose-up, on the hind legs' push.
    rock_deg: f32,
}

fn still_pose(neck_deg: f32, head_deg: f32) -> Gait {
    var it: Gait;
    it.neck_deg = neck_deg;
    it.head_deg = head_deg;
    it.cycle_s = 4.0;
    return it;
}

fn gait_of(pose_option: u32) -> Gait {
    switch pose_option {
        case pose_alert: { return still_pose(58.0, -12.0); }
        // The skeleton solves the grazing neck for itself.
        case pose_graze: { return still_pose(-45.0, -66.0); }
        case pose_bugle: { return still_pose(32.0, 38.0); }
        case pose_bedded: { return still_pose(36.0, -22.0); }
        // The neck is midway between grazing and alert, so that a mesh bends least to reach either.
        case pose_bind: { return still_pose(4.0, -36.0); }
        case pose_walk: {
            return Gait(32.0, -36.0, 1.25, vec4f(0.25, 0.75, 0.0, 0.5), 0.66, 0.52,
                vec2f(0.13, 0.10), vec4f(0.012, 2.0, 0.33, 0.018), 0.0);
        }
        case pose_trot: {
            return Gait(46.0, -12.0, 0.75, vec4f(0.0, 0.5, 0.5, 0.0), 0.42, 0.7,
                vec2f(0.30, 0.18), vec4f(0.03, 2.0, 0.46, 0.05), 0.0);
        }
        case pose_gallop: {
            return Gait(26.0, -18.0, 0.58, vec4f(0.44, 0.54, 0.0, 0.08), 0.30, 0.84,
                vec2f(0.26, 0.22), vec4f(0.07, 1.0, 0.95, 0.075), 5.0);
        }
        case pose_bound: {
            return Gait(40.0, -25.0, 0.72, vec4f(0.40, 0.44, 0.0, 0.02), 0.26, 0.86,
                vec2f(0.34, 0.30), vec4f(0.12, 1.0, 0.95, 0.09), 9.0);
        }
        case pose_stot: {
            return Gait(50.0, -20.0, 0.8, vec4f(0.0), 0.15, 0.25,
                vec2f(0.35), vec4f(0.25, 1.0, 0.575, 0.04), 0.0);
        }
        default: { return still_pose(44.0, -24.0); }
    }
}

// Returns a wave that is 1 at `top`, and -1 half a cycle later.
fn wave(phase: f32, top: f32) -> f32 {
    return cos(6.283185 * (phase - top));
}
