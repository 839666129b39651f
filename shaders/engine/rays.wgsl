// What both renderers ask of the field for one sample: where the ray lands, the normal and the
// occlusion there, and the sun's light.

struct mq_March {
    hit: bool,
    depth_m: f32,
    // The field at `depth_m`.
    distance_m: f32,
    steps: u32,
    // Whether something that the ray did not hit reaches into its pixel.
    grazed: bool,
}

const mq_most_steps = 256u;

// A ray that runs out of steps has been sliding along a surface, and may as well have met it.
fn mq_touch_m(march: mq_March) -> f32 {
    return march.depth_m / mq_frame.focal_px * select(0.05, 1.0, march.steps >= mq_most_steps);
}

struct mq_Skin {
    normal: vec3f,
    // 1 in the open, 0 deep in a crease.
    openness: f32,
}

// Three probes find the normal, and three more along it find the occlusion. One loop serves both,
// so that the field is compiled once for them.
fn mq_skin(p: vec3f, here_m: f32, pixel_m: f32) -> mq_Skin {
    let nudge_m = max(0.1 * pixel_m, 2e-4 * length(p));
    var slope = vec3f(0.0);
    var normal = vec3f(0.0);
    var closed = 0.0;
    var probe = 0u;
    loop {
        let axis = vec3f(vec3u(probe) == vec3u(0u, 1u, 2u));
        let rung = f32(probe) - 2.0;
        let out_m = mq_frame.occlusion_reach_m * rung * (0.05 + 0.09 * rung);
        let rise_m = mq_field(p + normal * max(out_m, 0.0) * f32(probe > 2u) + axis * nudge_m) - here_m;
        slope += axis * rise_m;
        normal = slope * inverseSqrt(max(dot(slope, slope), 1e-30));
        closed += select(0.0, saturate(1.0 - rise_m / out_m) * (0.64 - 0.08 * rung), probe > 2u);
        probe++;
        continuing {
            // Always 6, but known only at run time, or the driver would unroll the loop.
            break if probe >= mq_frame.canary + 3u;
        }
    }
    return mq_Skin(normal, saturate(1.0 - closed));
}

// The finest detail that casts a shadow or stops a leap. It follows the figure's size only when that is very small,
// so that a taller hat does not move the shadows on the boots.
fn mq_grain_m() -> f32 {
    return min(0.025 * mq_frame.occlusion_reach_m, 0.01 * distance(mq_frame.min_m, mq_frame.max_m));
}

// How much of the sun reaches `origin`, from 0 to 1. The ray is sampled on a fixed ladder, with
// `rungs` to each doubling of its length, so that neighbouring pixels agree and shadows are smooth.
fn mq_sunlight(origin: vec3f, start_m: f32, rungs: f32) -> f32 {
    let size_m = distance(mq_frame.min_m, mq_frame.max_m);
    let span = mq_box_span(origin, mq_frame.to_sun, mq_frame.penumbra * 0.5 * size_m);
    var clear = 1.0;
    if max(span.x, start_m) < span.y {
        let last = ceil(log2(span.y / start_m) * rungs);
        // No rung below this one is left to look at.
        var proven = floor(log2(max(span.x / start_m, 1.0)) * rungs);
        var rung = proven;
        var steps = 0u;
        loop {
            let reach_m = start_m * exp2(rung / rungs);
            let slope = mq_field(origin + mq_frame.to_sun * reach_m) / reach_m;
            clear = min(clear, slope / mq_frame.penumbra);
            // The rungs inside the empty ball round this one need no look.
            let empty = clamp(slope, 0.0, 0.99);
            let is_joined = rung + log2(1.0 - empty) * rungs <= proven;
            proven = select(proven, rung + max(floor(log2(1.0 + empty) * rungs + 0.5), 1.0), is_joined);
            // A ray that is leaving a surface leaps as far as it could if that were all there is.
            // If the ball where it lands does not reach back to the last one, it goes back.
            rung = min(proven + select(0.0, floor(min(empty, 0.8) * 1.3 * rungs), is_joined), last);
            steps++;
            continuing {
                break if !(clear > -0.25) || proven >= last || steps >= 64u;
            }
        }
    }
    // The half shadow reaches a little way in, so that shadows are not larger than what casts them.
    return smoothstep(-0.25, 1.0, clear);
}
