// The plain renderer, a textbook sphere tracer. It marches every sample from the camera, and sends
// a shadow ray from every hit. Tests and benchmarks compare the tuned renderer with it.

// Each step is 85% of the distance, since blended fields overshoot a little.
fn mq_march_plainly(ray: vec3f, far_m: f32) -> mq_March {
    var march: mq_March;
    loop {
        march.depth_m += 0.85 * march.distance_m;
        march.distance_m = mq_safe_step_m(mq_frame.camera.eye_m + ray * march.depth_m);
        march.steps++;
        march.hit = march.distance_m < mq_hit_tolerance_m(march);
        continuing {
            let has_left = !(march.depth_m + 0.85 * march.distance_m < far_m);
            break if march.hit || has_left || march.steps >= mq_step_limit();
        }
    }
    return march;
}

// Shades a ray that has hit, and returns the word to store.
fn mq_shade(ray: vec3f, march: mq_March) -> u32 {
    let at = mq_contact(ray, march);
    var geometry = mq_probe_geometry(at);
    geometry.sunlit_m = 0.0;
    let look = mq_paint_contact(at, geometry);
    let sunlight = mq_facing_sun(geometry) * mq_sunlight(mq_surface_shadow_ray(at, geometry));
    return mq_pack_sample(at, geometry, look, sunlight, march.steps);
}

fn mq_plain_item(item: u32) {
    mq_sampling = mq_sample_params[mq_zero];
    let sample = mq_sample(item);
    if !sample.is_in_picture {
        return;
    }
    mq_begin();
    mq_uses_grid = false;
    mq_takes_segments_in_pairs = true;
    let middle_m = 0.5 * (mq_frame.field.min_m + mq_frame.field.max_m);
    let march = mq_march_plainly(sample.ray, distance(mq_frame.camera.eye_m, middle_m) + distance(mq_frame.field.max_m, middle_m));
    var word = 0u;
    if march.hit {
        word = mq_shade(sample.ray, march);
    }
    mq_store(item, sample, word);
}
