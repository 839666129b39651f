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

fn mq_march(ray: vec3f, span: vec2f, plain: bool) -> mq_March {
    var march = mq_March(false, span.x, mq_nowhere, 0u, false);
    var stride_m = 0.0;
    let pixel = 1.0 / mq_frame.focal_px;
    loop {
        march.depth_m += stride_m;
        let last_m = march.distance_m;
        let distance_m = mq_field(mq_frame.eye_m + ray * march.depth_m);
        let pixel_m = pixel * march.depth_m;
        march.distance_m = distance_m;
        march.steps++;
        march.hit = distance_m < pixel_m * select(0.05, 1.0, march.steps >= mq_most_steps);
        march.grazed |= distance_m > last_m && last_m < pixel_m;
        // Short of the full distance, since welded and squashed fields overshoot a little.
        let safe_m = 0.85 * distance_m;
        if plain {
            stride_m = safe_m;
        } else {
            // The last two distances tell where the surface is, and for a convex one they never
            // overshoot. Something else may be in the way, so the leap is a few pixels at most.
            let fall = (last_m - distance_m) / select(stride_m, 1e30, stride_m == 0.0);
            let secant_m = (distance_m - 0.01 * pixel_m) / select(select(0.3, 0.8, march.steps == 1u), fall, fall > 1e-4 && march.steps > 1u);
            let most_m = min(8.0 * abs(distance_m), abs(distance_m) + 4.0 * pixel_m);
            let overshot = distance_m < -0.06 * pixel_m && march.steps > 1u && march.steps < mq_most_steps;
            march.hit &= !overshot;
            stride_m = clamp(secant_m, select(safe_m, -most_m, overshot), most_m);
        }
        continuing {
            break if march.hit || !(march.depth_m + stride_m < span.y) || march.steps >= mq_most_steps;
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
    let ray = mq_ray(vec2f(pixel) + offset);
    var span: vec2f;
    if plain {
        let middle_m = 0.5 * (mq_frame.min_m + mq_frame.max_m);
        span.y = distance(mq_frame.eye_m, middle_m) + distance(mq_frame.max_m, middle_m);
    } else {
        let tile = pixel / mq_small_tile_px;
        span.x = mq_starts[tile.y * mq_tiles(mq_small_tile_px).x + tile.x];
        span.y = mq_box_span(mq_frame.eye_m, ray, 0.0).y;
    }
    let march = mq_march(ray, span, plain);
    var word = 0u;
    if march.hit {
        word = mq_encode(vec4f(mq_shade(ray, march, plain), 1.0));
    }
    if refining {
        mq_scratch[item] = word;
    } else {
        // An alpha one off 0 or 255 asks the edge kernel for more samples, and cannot be seen.
        let is_flat = mq_frame.shown_pass == mq_pass_materials || mq_frame.shown_pass == mq_pass_steps;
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
