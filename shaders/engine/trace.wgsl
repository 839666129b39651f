// Rays: one invocation marches and shades one sample. Loops test at their end, because a software
// adapter runs the rest of a loop's body even after every lane has left it.

struct mq_March {
    hit: bool,
    depth_m: f32,
    // The field at `depth_m`.
    distance_m: f32,
    steps: u32,
    // Whether the ray passed within a pixel of something that it did not hit.
    grazed: bool,
}

const mq_most_steps = 256u;

// The textbook's way: always most of the distance, since welded fields overshoot a little.
fn mq_march_plainly(ray: vec3f, span: vec2f) -> mq_March {
    var march = mq_March(false, span.x, 0.0, 0u, false);
    loop {
        march.depth_m += 0.85 * march.distance_m;
        march.distance_m = mq_field(mq_frame.eye_m + ray * march.depth_m);
        march.steps++;
        march.hit = march.distance_m < mq_touch_m(march);
        continuing {
            let has_left = !(march.depth_m + 0.85 * march.distance_m < span.y);
            break if march.hit || has_left || march.steps >= mq_most_steps;
        }
    }
    return march;
}

// A ray that runs out of steps has been sliding along a surface, and may as well have met it.
fn mq_touch_m(march: mq_March) -> f32 {
    return march.depth_m / mq_frame.focal_px * select(0.05, 1.0, march.steps >= mq_most_steps);
}

// The last two distances tell where the surface is, and for a convex one they never overshoot. So
// this leaps there, by a few pixels at most, and goes back if the landing is not as it expected.
fn mq_march(ray: vec3f, span: vec2f) -> mq_March {
    var march = mq_March(false, span.x, 0.0, 0u, false);
    var stride_m = 0.0;
    // After a leap, a distance between these two means that something may have been passed.
    var doubtful_m = vec2f(0.0);
    loop {
        march.depth_m += stride_m;
        let last_m = march.distance_m;
        let here_m = mq_field(mq_frame.eye_m + ray * march.depth_m);
        let pixel_m = march.depth_m / mq_frame.focal_px;
        let is_first = march.steps == 0u;
        march.steps++;
        let is_inside = here_m < -0.06 * pixel_m && !is_first && march.steps < mq_most_steps;
        march.hit = here_m < mq_touch_m(march) && !is_inside;
        march.grazed |= here_m > last_m && last_m < pixel_m && !is_first;
        if here_m > doubtful_m.x && here_m < doubtful_m.y && !march.hit {
            march.depth_m -= stride_m;
            stride_m = 0.85 * last_m;
            doubtful_m = vec2f(0.0);
        } else {
            let fall = (last_m - here_m) / select(stride_m, 1.0, is_first);
            let is_nearing = fall > 1e-3 && !is_first;
            let leap_m = (here_m - 0.01 * pixel_m) / select(select(0.6, 0.85, is_first), fall, is_nearing);
            let most_m = min(8.0 * abs(here_m), abs(here_m) + min(3.0 * pixel_m, 1.5 * mq_grain_m()));
            stride_m = clamp(leap_m, select(0.85 * here_m, -most_m, is_inside), most_m);
            let expected_m = select(0.0, 1.3 * (here_m - fall * stride_m) + 0.5 * here_m, is_nearing);
            doubtful_m = vec2f(max(expected_m, 0.0), stride_m - here_m);
            march.distance_m = here_m;
        }
        continuing {
            break if march.hit || !(march.depth_m + min(stride_m, march.distance_m) < span.y)
                || march.steps >= mq_most_steps;
        }
    }
    return march;
}

// Sixteen samples, of which no two share a row or a column.
fn mq_sample_offset(sample: u32) -> vec2f {
    return (vec2f(vec2u(sample, (sample * 7u + 4u) & 15u)) + 0.5) / 16.0;
}

fn mq_render(item: u32, plain: bool) {
    let refining = mq_frame.samples > 1u;
    var pixel: vec2u;
    var offset = vec2f(0.5);
    if refining {
        pixel = mq_edge_pixel(item / mq_edge_samples);
        offset = mq_sample_offset(item % mq_edge_samples);
    } else {
        pixel = mq_tile_pixel(item);
    }
    if item >= mq_frame.end_item || any(pixel >= mq_frame.size_px) {
        return;
    }
    mq_begin();
    mq_uses_grid = !plain;
    let ray = mq_ray(vec2f(pixel) + offset);
    var march: mq_March;
    if plain {
        let middle_m = 0.5 * (mq_frame.min_m + mq_frame.max_m);
        let far_m = distance(mq_frame.eye_m, middle_m) + distance(mq_frame.max_m, middle_m);
        march = mq_march_plainly(ray, vec2f(0.0, far_m));
    } else {
        let tile = pixel / mq_small_tile_px;
        let start_m = mq_starts[tile.y * mq_tiles(mq_small_tile_px).x + tile.x];
        march = mq_march(ray, vec2f(start_m, mq_box_span(mq_frame.eye_m, ray, 0.0).y));
    }
    var word = 0u;
    if march.hit {
        word = mq_shade(ray, march, plain);
    }
    if refining {
        mq_scratch[item] = word;
    } else {
        // An alpha one off 0 or 255 asks the edge kernel for more samples, and cannot be seen.
        let is_flat = mq_frame.shown_pass == mq_pass_materials || mq_frame.shown_pass == mq_pass_steps
            || mq_frame.shown_pass >= mq_pass_swatches;
        mq_pixels[mq_pixel_index(pixel)] = word ^ select(0u, 1u << 24u, march.grazed && !plain && !is_flat);
    }
    mq_end();
}

@compute @workgroup_size(64)
fn mq_trace(me: mq_Invocation) {
    mq_render(mq_item(me), false);
}

// The textbook sphere tracer: every pixel, from the camera, with a shadow ray from every hit.
@compute @workgroup_size(64)
fn mq_plain(me: mq_Invocation) {
    mq_render(mq_item(me), true);
}
