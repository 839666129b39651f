// What both renderers ask of the field for one sample: where the ray lands, the normal and the
// occlusion there, and the sun's light.

struct mq_March {
    hit: bool,
    depth_m: f32,
    // The field at `depth_m`.
    distance_m: f32,
    // What a tuned ray has left to go. It is short, and never 0.
    rest_m: f32,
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
    // How far the shadow ray is known to run through full sun.
    sunlit_m: f32,
}

// A point on the surface, and what is known there before any probe.
struct mq_Landing {
    position: vec3f,
    distance_m: f32,
    pixel_m: f32,
    // The first of three square directions to probe in.
    ray: vec3f,
    // The field's slope along `ray`, which spares a probe if it is known.
    slope: f32,
    knows_slope: bool,
}

// Three probes find the normal, and three more along it find the occlusion. One loop serves both,
// so that the field is compiled once for them.
fn mq_skin(at: mq_Landing) -> mq_Skin {
    let aside = normalize(cross(at.ray, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(at.ray.y) > 0.9)));
    let above = cross(at.ray, aside);
    let nudge_m = max(0.1 * at.pixel_m, 2e-4 * length(at.position));
    let lift_m = mq_lift_m(at.pixel_m);
    var slope = at.ray * at.slope * nudge_m;
    var normal = vec3f(0.0);
    var closed = 0.0;
    var sunlit_m = 3.0 * lift_m;
    var probe = u32(at.knows_slope);
    loop {
        let axis = f32(probe == 0u) * at.ray + f32(probe == 1u) * aside + f32(probe == 2u) * above;
        let rung = f32(probe) - 2.0;
        let out_m = mq_frame.occlusion_reach_m * rung * (0.05 + 0.09 * rung);
        let there_m = mq_field(at.position + normal * max(out_m, 0.0) * f32(probe > 2u) + axis * nudge_m);
        let rise_m = there_m - at.distance_m;
        slope += axis * rise_m;
        normal = slope * inverseSqrt(max(dot(slope, slope), 1e-30));
        closed += select(0.0, saturate(1.0 - rise_m / out_m) * (0.64 - 0.08 * rung), probe > 2u);
        sunlit_m = select(sunlit_m, mq_past_ball(sunlit_m, normal * (out_m - lift_m), there_m), probe > 2u);
        probe++;
        continuing {
            // Always 6, but known only at run time, or the driver would unroll the loop.
            break if probe >= mq_frame.canary + 3u;
        }
    }
    return mq_Skin(normal, saturate(1.0 - closed), sunlit_m);
}

// A probe finds an empty ball, at `offset_m` from the shadow ray's origin. If the cone of the half
// shadow is inside the ball at `sunlit_m`, this is where it leaves.
fn mq_past_ball(sunlit_m: f32, offset_m: vec3f, radius_m: f32) -> f32 {
    let a = 1.0 - mq_frame.penumbra * mq_frame.penumbra;
    let b = dot(offset_m, mq_frame.to_sun) - radius_m * mq_frame.penumbra;
    let square = b * b - a * (dot(offset_m, offset_m) - radius_m * radius_m);
    let root = sqrt(max(square, 0.0));
    let is_inside = radius_m > 0.0 && square > 0.0 && b - root <= sunlit_m * a;
    return select(sunlit_m, max(sunlit_m, (b + root) / a), is_inside);
}

// A shadow ray starts this far off the surface, and is first sampled at three times that.
fn mq_lift_m(pixel_m: f32) -> f32 {
    return max(mq_grain_m(), 0.1 * pixel_m);
}

// The finest detail that casts a shadow or stops a leap. It follows the figure's size only when that is very small,
// so that a taller hat does not move the shadows on the boots.
fn mq_grain_m() -> f32 {
    return min(0.025 * mq_frame.occlusion_reach_m, 0.01 * distance(mq_frame.min_m, mq_frame.max_m));
}

// How much of the sun reaches `origin`, from 0 to 1. The ray is sampled on a fixed ladder, with
// `rungs` to each doubling of its length, so that neighbouring pixels agree and shadows are smooth.
// Nothing shades it before `sunlit_m`.
fn mq_sunlight(origin: vec3f, start_m: f32, rungs: f32, sunlit_m: f32) -> f32 {
    let size_m = distance(mq_frame.min_m, mq_frame.max_m);
    let span = mq_box_span(origin, mq_frame.to_sun, mq_frame.penumbra * 0.5 * size_m);
    var clear = 1.0;
    if max(span.x, start_m) < span.y {
        let last = ceil(log2(span.y / start_m) * rungs);
        // No rung below this one is left to look at.
        var proven = floor(log2(max(max(span.x, sunlit_m) / start_m, 1.0)) * rungs);
        var rung = min(proven + select(0.0, min(floor(0.5 * proven), rungs), sunlit_m > start_m), last);
        // The rungs in the ball of a leap that went too far.
        var ahead = vec2f(mq_nowhere, 0.0);
        var steps = 0u;
        loop {
            let reach_m = start_m * exp2(rung / rungs);
            let slope = mq_field(origin + mq_frame.to_sun * reach_m) / reach_m;
            clear = min(clear, slope / mq_frame.penumbra);
            // The rungs inside the empty ball round this one need no look.
            let empty = clamp(slope, 0.0, 0.99);
            let ball = rung + vec2f(log2(1.0 - empty) * rungs, max(floor(log2(1.0 + empty) * rungs + 0.5), 1.0));
            let is_joined = ball.x <= proven;
            proven = select(proven, ball.y, is_joined);
            ahead = select(ball, ahead, is_joined);
            proven = select(proven, max(proven, ahead.y), ahead.x <= proven);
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
