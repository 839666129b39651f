// The sketch's two kernels that call the figure. The first picture after an edit needs only the
// first to be compiled, and that holds one call of the field and almost nothing of the engine. The
// kernels of `sketch_steps.wgsl` write its queries, and make the picture from its answers.

// Answers one query. One loop serves all four kinds, and a probe leaves it after one iteration.
fn mq_sketch_item(item: u32) {
    mq_sketching = mq_sketch_params[mq_zero];
    let query = mq_sketching.query;
    let origin = mq_register(0u, item);
    mq_begin();
    let way = mq_register(1u, item);
    let is_ray = query == mq_query_march || query == mq_query_shadow;
    let is_shadow = query == mq_query_shadow;
    let touching = select(0.05 / mq_frame.camera.focal_px, -0.25 * mq_frame.shading.penumbra, is_shadow);
    var depth_m = origin.w;
    var least_slope = mq_far;
    var steps = 0u;
    var answer: f32;
    var is_done: bool;
    loop {
        let p = select(origin.xyz, origin.xyz + way.xyz * depth_m, is_ray);
        let shape_m = mq_shape(p);
        let figure_m = mq_welded(p, shape_m);
        let there_m = mq_corrected_m(p, figure_m);
        least_slope = min(least_slope, there_m / clamp(depth_m, 1e-9, select(mq_far, mq_frame.field.trusted_m / mq_frame.shading.penumbra, is_shadow)));
        steps++;
        let has_met = least_slope < touching || steps >= mq_max_steps;
        depth_m += select(max(0.85 * select(mq_limit_step_m(p, there_m), there_m, is_shadow), select(0.0, 0.07 * depth_m, is_shadow)), 0.0, has_met);
        let probed_m = select(figure_m, shape_m, query == mq_query_shape);
        answer = select(probed_m, select(select(mq_far, depth_m, has_met), least_slope, is_shadow), is_ray);
        is_done = !is_ray || has_met || !(depth_m < way.w);
        continuing {
            break if is_done;
        }
    }
    mq_scratch[4u * item + 3u] = bitcast<u32>(answer);
}

// Paints one hit's record in place, for a picture that is too large to paint on the CPU.
fn mq_sketch_paint_item(item: u32) {
    mq_sketching = mq_sketch_params[mq_zero];
    mq_begin();
    let at = mq_record_at(item);
    let look = mq_paint_placed(mq_Hit(
        mq_scratch_point(at), mq_scratch_point(at + 3u), mq_scratch_number(at + 6u), mq_scratch_point(at + 7u),
        mq_scratch_point(at + 10u), mq_scratch[at + 13u] != 0u, mq_scratch[at + 14u], mq_scratch[at + 15u],
        mq_scratch[at + 16u] != 0u, mq_scratch_number(at + 17u), mq_scratch_point(at + 17u).yz,
    ));
    mq_put_words(at, bitcast<vec4u>(vec4f(look.color, look.gloss)));
    mq_put_words(at + 4u, vec4u(bitcast<u32>(look.glow), look.material, bitcast<vec2u>(look.rim.rg)));
    mq_put_words(at + 8u, bitcast<vec4u>(vec4f(look.rim.b, look.bump)));
    mq_scratch[at + 12u] = bitcast<u32>(look.scatter);
    mq_scratch[at + 13u] = bitcast<u32>(look.metal);
}
