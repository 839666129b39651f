// The march of the tuned renderer.
//
// The last two distances give the approach rate: how far the field falls for each metre of the ray.
// The surface is expected at the depth distance / approach rate, which for a convex surface is
// never too far. So a ray leaps there, by a few pixels at most. This is a secant step. The ray goes
// back if the field where it lands is not as expected. In a repaired field, and after it has met a
// jump in the field, it takes the plain renderer's steps.

struct mq_MarchState {
    march: mq_March,
    // The step that is being tried.
    stride_m: f32,
    // After a leap, a distance between these two means that something may have been passed.
    doubtful_m: vec2f,
    takes_plain_steps: bool,
}

// Takes in the field's value at the end of the step that was tried, and chooses the next step.
fn mq_march_step(given: mq_MarchState, here_m: f32, first_approach: f32) -> mq_MarchState {
    var march = given.march;
    let stride_m = given.stride_m;
    march.depth_m += stride_m;
    let last_m = march.distance_m;
    let pixel_m = march.depth_m / mq_frame.camera.focal_px;
    let is_first = march.steps == 0u;
    march.steps++;
    let has_passed = here_m > last_m && last_m > 0.0 && stride_m > 0.0;
    march.nearness = max(march.nearness, select(0.0, 1.0 - last_m / (mq_near_px * pixel_m), has_passed));
    if given.takes_plain_steps {
        march.distance_m = here_m;
        march.rest_m = 0.0;
        march.hit = here_m < mq_hit_tolerance_m(march);
        return mq_MarchState(march, 0.85 * here_m, vec2f(0.0), true);
    }
    // A ray that lands so deep has crossed a jump in the field, where no secant finds the surface.
    if here_m < -0.3 * pixel_m && last_m > 0.0 {
        march.depth_m -= stride_m;
        return mq_MarchState(march, 0.85 * last_m, vec2f(0.0), true);
    }
    let is_inside = here_m < -0.06 * pixel_m && !is_first && march.steps < mq_step_limit();
    march.hit = here_m < mq_hit_tolerance_m(march) && !is_inside;
    // The leap may have passed something, so the ray goes back and takes a safe step.
    if here_m > given.doubtful_m.x && here_m < given.doubtful_m.y && !march.hit {
        march.depth_m -= stride_m;
        return mq_MarchState(march, 0.95 * last_m, vec2f(0.0), false);
    }
    let approach = select((last_m - here_m) / select(stride_m, 1.0, is_first), first_approach, is_first);
    let is_nearing = approach > 1e-3;
    let leap_m = (here_m - 0.01 * mq_precision_px() * pixel_m) / select(0.6, approach, is_nearing);
    march.distance_m = here_m;
    // The last short leap is left to the shading, which needs the field there anyway.
    let is_short = abs(leap_m) < min(0.3 * mq_precision_px() * pixel_m, 0.14 * mq_detail_m());
    let is_close = !is_first && approach > 0.15 && is_short && abs(here_m) < 0.5 * abs(last_m);
    march.hit |= is_close;
    // The last step must be long enough to give a slope despite rounding. That limit is capped by
    // the figure's own size, so that a distant camera does not make it any longer.
    let min_step_m = max(0.04 * mq_precision_px() * pixel_m, 4e-5 * min(march.depth_m, 4.0 * (length(mq_frame.field.min_m) + length(mq_frame.field.max_m))));
    march.rest_m = select(-min_step_m, leap_m, is_close && abs(leap_m) > min_step_m);

    let is_onward = stride_m > 0.0 && here_m > 0.0 && last_m > 0.0;
    let is_leaving = is_onward && !is_nearing;
    // In a small picture, whole details lie within a pixel of the ray, so it leaps with more
    // caution.
    let caution_m = 0.13 * max(pixel_m - mq_detail_m(), 0.0);
    let beyond_m = max(3.0 * (abs(here_m) - caution_m), 0.2 * abs(here_m));
    let max_step_m = abs(here_m) + min(beyond_m, min(3.0 * pixel_m, 1.5 * mq_detail_m()));
    let long_step_m = clamp(select(leap_m, max_step_m, is_leaving), select(0.85 * here_m, -max_step_m, is_inside), max_step_m);
    // Further out, a ray goes as far as it can while the next empty ball still reaches back to this
    // one.
    let joined_m = 1.75 * here_m / (1.0 + clamp(approach, -0.5, 1.0));
    if is_onward && joined_m > long_step_m {
        return mq_MarchState(march, joined_m, vec2f(-mq_far, joined_m - here_m), false);
    }
    let expected_m = select(0.0, 1.3 * (here_m - approach * long_step_m) + 0.5 * here_m, is_nearing);
    let doubtful_m = vec2f(max(expected_m, 0.0), 0.7 * long_step_m - here_m + caution_m);
    return mq_MarchState(march, long_step_m, select(doubtful_m, vec2f(-mq_far, min(doubtful_m.y, here_m)), is_leaving), false);
}

fn mq_march_point(ray: vec3f, state: mq_MarchState) -> vec3f {
    return mq_frame.camera.eye_m + ray * (state.march.depth_m + state.stride_m);
}

fn mq_has_marched(state: mq_MarchState, far_m: f32) -> bool {
    let has_left = !(state.march.depth_m + min(state.stride_m, state.march.distance_m) < far_m);
    return state.march.hit || has_left || state.march.steps >= mq_step_limit();
}

// Adds the field's value after a ray's last short step, which so serves as the normal's first probe.
fn mq_contact_with_slope(at: mq_Contact, march: mq_March, there_m: f32) -> mq_Contact {
    let has_stepped = march.rest_m != 0.0;
    return mq_Contact(at.position, there_m, at.pixel_m, at.ray, select(0.0, (there_m - march.distance_m) / march.rest_m, has_stepped), has_stepped);
}
