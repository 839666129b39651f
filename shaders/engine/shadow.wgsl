// The soft shadow ray. It is sampled only at fixed depths, so that neighbouring pixels agree and
// shadows are smooth. Sample `index` lies at the depth start_m * 2^(index / per_doubling). Each
// sample proves a ball empty, and the samples inside that ball are skipped.

struct mq_ShadowRay {
    origin: vec3f,
    start_m: f32,
    per_doubling: f32,
    // The index at which the ray has left the figure's box.
    last: f32,
    // No sample below this index is left to take.
    checked: f32,
    // The sample to take next.
    index: f32,
    // After a step that went too far and left a gap, the range of indexes that it proved empty.
    ahead: vec2f,
    // The least ratio so far of the distance to the penumbra's width. It is 1 in full sun.
    clear: f32,
    steps: u32,
    is_done: bool,
}

fn mq_shadow_span(origin: vec3f) -> vec2f {
    let size_m = distance(mq_frame.field.min_m, mq_frame.field.max_m);
    return mq_box_span(origin, mq_frame.shading.to_sun, mq_frame.shading.penumbra * 0.5 * size_m);
}

// Starts a ray, which is known to be in full sun up to `sunlit_m`.
fn mq_begin_shadow_ray(origin: vec3f, start_m: f32, per_doubling: f32, sunlit_m: f32) -> mq_ShadowRay {
    let span = mq_shadow_span(origin);
    let last = ceil(log2(span.y / start_m) * per_doubling);
    let checked = floor(log2(max(max(span.x, sunlit_m) / start_m, 1.0)) * per_doubling);
    let index = min(checked + select(0.0, min(floor(0.5 * checked), per_doubling), sunlit_m > start_m), last);
    let is_done = !(max(span.x, start_m) < span.y);
    return mq_ShadowRay(origin, start_m, per_doubling, last, checked, index, vec2f(mq_far, 0.0), 1.0, 0u, is_done);
}

fn mq_surface_shadow_ray(at: mq_Contact, geometry: mq_Geometry) -> mq_ShadowRay {
    let lift_m = mq_lift_m(at.pixel_m);
    return mq_begin_shadow_ray(at.position + geometry.normal * lift_m, 3.0 * lift_m, 7.0, geometry.sunlit_m);
}

fn mq_shadow_reach_m(now: mq_ShadowRay) -> f32 {
    return now.start_m * exp2(now.index / now.per_doubling);
}

fn mq_shadow_point(now: mq_ShadowRay) -> vec3f {
    return now.origin + mq_frame.shading.to_sun * mq_shadow_reach_m(now);
}

// Takes in the field's value at the current sample, and chooses the next.
fn mq_shadow_step(now: mq_ShadowRay, there_m: f32) -> mq_ShadowRay {
    var next = now;
    let slope = there_m / mq_shadow_reach_m(now);
    next.clear = min(now.clear, there_m / min(mq_frame.shading.penumbra * mq_shadow_reach_m(now), mq_frame.field.trusted_m));
    // The samples inside the empty ball round this one need not be taken.
    let empty = clamp(slope, 0.0, 0.99);
    let ball = now.index + vec2f(log2(1.0 - empty) * now.per_doubling, max(floor(log2(1.0 + empty) * now.per_doubling + 0.5), 1.0));
    let is_joined = ball.x <= now.checked;
    let checked = select(now.checked, ball.y, is_joined);
    next.ahead = select(ball, now.ahead, is_joined);
    next.checked = select(checked, max(checked, next.ahead.y), next.ahead.x <= checked);
    // A ray that is leaving a surface leaps as far as it could if that surface were all there is.
    // If the ball where it lands does not reach back to the last one, it goes back.
    next.index = min(next.checked + select(0.0, floor(min(empty, 0.8) * 1.3 * now.per_doubling), is_joined), now.last);
    next.steps++;
    next.is_done = !(next.clear > -0.25) || next.checked >= now.last || next.steps >= 64u;
    return next;
}

// Returns the share of the sun that gets through. The penumbra reaches a little way into the
// shadow, so that shadows are not larger than what casts them.
fn mq_shadow_light(clear: f32) -> f32 {
    return smoothstep(-0.25, 1.0, clear);
}

// Marches a shadow ray to its end, and returns the share of the sun that gets through.
fn mq_sunlight(begun: mq_ShadowRay) -> f32 {
    var ray = begun;
    if !ray.is_done {
        loop {
            ray = mq_shadow_step(ray, mq_field(mq_shadow_point(ray)));
            continuing {
                break if ray.is_done;
            }
        }
    }
    return mq_shadow_light(ray.clear);
}
