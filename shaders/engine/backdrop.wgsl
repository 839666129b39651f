// Stands the figure on its ground. Colours become opaque, and alpha still tells where the figure is.

fn mq_ground_texel(at: vec2i) -> vec2f {
    let texel = vec2u(clamp(at, vec2i(0), vec2i(i32(mq_frame.ground_side) - 1)));
    return unpack2x16unorm(mq_scratch[texel.y * mq_frame.ground_side + texel.x]);
}

// The sunlight and the openness at a point of the ground, both 1 beyond the map.
fn mq_ground_light(at_m: vec2f) -> vec2f {
    let share = (at_m - mq_frame.ground_min_m) / mq_frame.ground_size_m;
    let border = min(share, 1.0 - share);
    let inside = smoothstep(0.0, 0.12, min(border.x, border.y));
    let texel = share * f32(mq_frame.ground_side) - 0.5;
    let low = vec2i(floor(texel));
    let t = fract(texel);
    let near = mix(mq_ground_texel(low), mq_ground_texel(low + vec2i(1, 0)), t.x);
    let far = mix(mq_ground_texel(low + vec2i(0, 1)), mq_ground_texel(low + vec2i(1, 1)), t.x);
    return mix(vec2f(1.0), mix(near, far, t.y), inside);
}

fn mq_scenery(at_px: vec2f) -> vec3f {
    let ray = mq_ray(at_px);
    let off_centre = at_px / vec2f(mq_frame.size_px) - 0.5;
    var color = mq_frame.background * (0.95 - 0.55 * dot(off_centre, off_centre));
    if ray.y < -1e-4 && mq_frame.eye_m.y > 0.0 {
        let at_m = mq_frame.eye_m.xz - ray.xz * mq_frame.eye_m.y / ray.y;
        let light = mq_ground_light(at_m);
        // A pool of light shows the ground near the figure, and fades before any horizon.
        let pool = at_m / (0.5 * distance(mq_frame.min_m, mq_frame.max_m));
        color *= 1.0 + 0.32 * exp2(-0.7 * dot(pool, pool));
        let shadowed = (mq_frame.sky + 0.2) / (mq_frame.sky + 0.2 + 0.6 * mq_frame.sun);
        color *= mix(mix(shadowed, vec3f(shadowed.g), 0.55), vec3f(1.0), light.x) * light.y;
    }
    // The sky tints the shadow, which the grey values must not show.
    let grey = vec3f(dot(color, vec3f(0.2126, 0.7152, 0.0722)));
    return select(color, grey, mq_frame.shown_pass == mq_pass_grey);
}

fn mq_backdrop_item(item: u32) {
    let at_px = vec2f(mq_in_rows(item, mq_frame.size_px.x)) + 0.5;
    let figure = mq_decode(mq_pixels[item]);
    // Less than one level of dither keeps the wide, faint gradients from banding.
    let dither = 1.0 + 0.012 * (fract(dot(at_px, vec2f(0.7548777, 0.5698403))) - 0.5);
    mq_pixels[item] = mq_encode(vec4f(mix(mq_scenery(at_px) * dither, figure.rgb, figure.a), figure.a));
}
