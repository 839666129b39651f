// The tuned renderer: one invocation marches and shades one sample. Loops test at their end, because
// a software adapter runs the rest of a loop's body even after every lane has left it.

// The last two distances tell where the surface is, and for a convex one they never overshoot. So
// a ray leaps there, by a few pixels at most, and goes back if the landing is not as it expected.
struct mq_Leap {
    march: mq_March,
    stride_m: f32,
    // After a leap, a distance between these two means that something may have been passed.
    doubtful_m: vec2f,
}

fn mq_leap_step(given: mq_Leap, here_m: f32, first_fall: f32) -> mq_Leap {
    var march = given.march;
    let stride_m = given.stride_m;
    march.depth_m += stride_m;
    let last_m = march.distance_m;
    let pixel_m = march.depth_m / mq_frame.focal_px;
    let is_first = march.steps == 0u;
    march.steps++;
    let is_inside = here_m < -0.06 * pixel_m && !is_first && march.steps < mq_step_limit();
    march.hit = here_m < mq_touch_m(march) && !is_inside;
    march.grazed |= here_m > last_m && last_m < 0.6 * pixel_m && last_m > 0.0 && stride_m > 0.0;
    if here_m > given.doubtful_m.x && here_m < given.doubtful_m.y && !march.hit {
        march.depth_m -= stride_m;
        return mq_Leap(march, 0.95 * last_m, vec2f(0.0));
    }
    let fall = select((last_m - here_m) / select(stride_m, 1.0, is_first), first_fall, is_first);
    let is_nearing = fall > 1e-3;
    let leap_m = (here_m - 0.01 * pixel_m) / select(0.6, fall, is_nearing);
    march.distance_m = here_m;
    // The last short leap is left to the shading, which needs the field there anyway.
    let is_short = abs(leap_m) < min(0.3 * pixel_m, 0.14 * mq_grain_m());
    let is_close = !is_first && fall > 0.15 && is_short && abs(here_m) < 0.5 * abs(last_m);
    march.hit |= is_close;
    // It is taken from the point itself, so a long lens does not make it any longer.
    let least_m = max(0.04 * pixel_m, 4e-5 * min(march.depth_m, 4.0 * (length(mq_frame.min_m) + length(mq_frame.max_m))));
    march.rest_m = select(-least_m, leap_m, is_close && abs(leap_m) > least_m);

    let is_onward = stride_m > 0.0 && here_m > 0.0 && last_m > 0.0;
    let is_leaving = is_onward && !is_nearing;
    // In a small picture, whole details lie within a touch of the ray, so it leaps with more care.
    let care_m = 0.13 * max(pixel_m - mq_grain_m(), 0.0);
    let beyond_m = max(3.0 * (abs(here_m) - care_m), 0.2 * abs(here_m));
    let most_m = abs(here_m) + min(beyond_m, min(3.0 * pixel_m, 1.5 * mq_grain_m()));
    let bold_m = clamp(select(leap_m, most_m, is_leaving), select(0.85 * here_m, -most_m, is_inside), most_m);
    // Further out, a ray goes as far as it can if the next empty ball is to reach back to this one.
    let joined_m = 1.75 * here_m / (1.0 + clamp(fall, -0.5, 1.0));
    if is_onward && joined_m > bold_m {
        return mq_Leap(march, joined_m, vec2f(-mq_nowhere, joined_m - here_m));
    }
    let expected_m = select(0.0, 1.3 * (here_m - fall * bold_m) + 0.5 * here_m, is_nearing);
    let doubtful_m = vec2f(max(expected_m, 0.0), 0.7 * bold_m - here_m + care_m);
    return mq_Leap(march, bold_m, select(doubtful_m, vec2f(-mq_nowhere, min(doubtful_m.y, here_m)), is_leaving));
}

fn mq_leap_point(ray: vec3f, leap: mq_Leap) -> vec3f {
    return mq_frame.eye_m + ray * (leap.march.depth_m + leap.stride_m);
}

fn mq_has_marched(leap: mq_Leap, far_m: f32) -> bool {
    let has_left = !(leap.march.depth_m + min(leap.stride_m, leap.march.distance_m) < far_m);
    return leap.march.hit || has_left || leap.march.steps >= mq_step_limit();
}

fn mq_march(ray: vec3f, start: mq_Start, far_m: f32) -> mq_March {
    var leap: mq_Leap;
    leap.march.depth_m = start.depth_m;
    loop {
        leap = mq_leap_step(leap, mq_room_m(mq_leap_point(ray, leap)), start.fall);
        continuing {
            break if mq_has_marched(leap, far_m);
        }
    }
    return leap.march;
}

fn mq_trace_item(item: u32) {
    let sample = mq_sample(item);
    if !sample.is_real {
        return;
    }
    mq_begin();
    let span = mq_box_span(mq_frame.eye_m, sample.ray, 0.0);
    // With no prepass, rays start at the figure's box.
    var start = mq_Start(span.x, mq_usual_fall);
    if mq_frame.listed != 0u {
        start = mq_start_of(sample.pixel);
    }
    let march = mq_march(sample.ray, start, span.y);
    var word = 0u;
    if march.hit {
        word = mq_shade(sample.ray, march, false);
    }
    // An alpha one off 0 or 255 asks the edge kernel for more samples, and cannot be seen.
    let is_flat = mq_frame.shown_pass == mq_pass_materials || mq_frame.shown_pass == mq_pass_steps
        || mq_frame.shown_pass >= mq_pass_swatches;
    mq_store(item, sample, word ^ select(0u, 1u << 24u, march.grazed && !is_flat && mq_frame.samples == 1u));
}
