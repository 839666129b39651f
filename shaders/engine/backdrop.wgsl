// Paints the ground and the background behind the figure, from the shadow map in `mq_scratch`.
// Afterwards every colour is final, and alpha only tells where the figure is.

fn mq_ground_texel(at: vec2i) -> vec2f {
    let texel = vec2u(clamp(at, vec2i(0), vec2i(i32(mq_shadow_map.side_texels) - 1)));
    return unpack2x16unorm(mq_scratch[texel.y * mq_shadow_map.side_texels + texel.x]);
}

// Returns the sunlight and the openness at a point of the ground. Both fade to 1 at the map's edge.
fn mq_ground_light(at_m: vec2f) -> vec2f {
    let share = (at_m - mq_shadow_map.min_m) / mq_shadow_map.size_m;
    let border = min(share, 1.0 - share);
    let inside = smoothstep(0.0, 0.12, min(border.x, border.y));
    let texel = share * f32(mq_shadow_map.side_texels) - 0.5;
    let low = vec2i(mq_floor(clamp(texel + 1.0, vec2f(0.0), vec2f(1e4)).xyxy).xy) - 1;
    let t = fract(texel);
    let near = mix(mq_ground_texel(low), mq_ground_texel(low + vec2i(1, 0)), t.x);
    let far = mix(mq_ground_texel(low + vec2i(0, 1)), mq_ground_texel(low + vec2i(1, 1)), t.x);
    return mix(vec2f(1.0), mix(near, far, t.y), inside);
}

// Returns the colour behind a pixel: the background with a vignette, and the shadow on the ground.
fn mq_backdrop_color(at_px: vec2f, background: vec3f) -> vec3f {
    let ray = mq_ray(at_px);
    let off_centre = at_px / vec2f(mq_frame.camera.size_px) - 0.5;
    var color = background * (0.95 - 0.55 * dot(off_centre, off_centre));
    if ray.y < -1e-4 && mq_frame.camera.eye_m.y > 0.0 {
        let at_m = mq_frame.camera.eye_m.xz - ray.xz * mq_frame.camera.eye_m.y / ray.y;
        let light = mq_ground_light(at_m);
        // A pool of light shows the ground near the figure, and fades before any horizon.
        let pool = at_m / (0.5 * distance(mq_frame.field.min_m, mq_frame.field.max_m));
        color *= 1.0 + 0.32 * exp2(-0.7 * dot(pool, pool));
        let shadowed = (mq_frame.shading.sky + 0.2) / (mq_frame.shading.sky + 0.2 + 0.6 * mq_frame.shading.sun);
        color *= mix(mix(shadowed, vec3f(shadowed.g), 0.55), vec3f(1.0), light.x) * light.y;
    }
    // The sky tints the shadow, and the grey pass must not show that tint.
    let grey = vec3f(dot(color, vec3f(0.2126, 0.7152, 0.0722)));
    return select(color, grey, mq_frame.shading.shown_pass == mq_pass_grey);
}

fn mq_backdrop_item(item: u32) {
    let params = mq_backdrop_params[mq_zero];
    mq_shadow_map = params.ground;
    let at_px = vec2f(mq_index_to_xy(item, mq_frame.camera.size_px.x)) + 0.5;
    let figure = mq_decode_srgb(mq_pixels[item]);
    // Less than one level of dither keeps the wide, faint gradients from banding.
    let dither = 1.0 + 0.012 * (fract(dot(at_px, vec2f(0.7548777, 0.5698403))) - 0.5);
    mq_pixels[item] = mq_encode_srgb(vec4f(mix(mq_backdrop_color(at_px, params.background) * dither, figure.rgb, figure.a), figure.a));
}
