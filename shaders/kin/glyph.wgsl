// Draws small sprites. A head that is true to scale has no room for a face, so it is drawn larger.
// Sizes too small to render get a body of lines; up to 36 px, the head goes over the rendered body.

// Returns the head's size in columns and rows.
fn glyph_head_px(canvas: mq_Canvas) -> vec2f {
    let true_px = 0.235 * head_size * mq_rig.scale * canvas.px_per_m;
    if canvas.size_px < 7.0 {
        return vec2f(1.0);
    }
    // An odd width has a middle column, and tusks need two more, or they run into the eyes.
    let wide = max(2.0 * floor(0.5 * true_px + select(-0.3, 0.4, ear_length > 7.0)) + 1.0, select(3.0, 5.0, tusk_length > 1.5 && !tusks_hang));
    return vec2f(wide, max(round(select(0.9, 1.1, ear_length > 7.0) * true_px + 0.6), select(3.0, 4.0, canvas.size_px >= 13.0)));
}

// Draws the head, with its lower left pixel at `corner`.
fn draw_head(canvas: mq_Canvas, corner: vec2f) {
    let size = glyph_head_px(canvas);
    let last = corner + size - 1.0;
    let middle = corner.x + floor(0.5 * size.x);
    let ahead = mq_project(mq_rig.mouth - mq_rig.face.centre);
    let in_profile = abs(ahead.x) > 2.0 * abs(ahead.z);
    let shows_face = (ahead.z > 0.0 || in_profile) && size.x >= 3.0;
    let is_hairy = hair_depth > 0.3 && hair_width > 6.0 && size.y > 1.0;
    let has_tusks = tusk_length > 1.5 && !tusks_hang;
    let eye_row = corner.y + floor(0.5 * size.y);
    for (var y = corner.y; y <= last.y; y += 1.0) {
        let inset = f32(size.x >= 5.0 && (y == last.y || (y == corner.y && jaw_width < 1.1)));
        let is_hair = is_hairy && (y == last.y || (!shows_face && y > corner.y));
        let is_beard = net_beard() > 0.5 && shows_face && y == corner.y && size.y > 3.0;
        mq_line(vec2f(corner.x + inset, y), vec2f(last.x - inset, y), select(material_skin, material_hair, is_hair || is_beard), 4u);
    }
    if is_hairy && hair_fall > 6.0 && size.x >= 3.0 {
        for (var side = -1.0; side <= select(1.0, -1.0, in_profile); side += 2.0) {
            mq_column(select(corner.x - 1.0, last.x + 1.0, side > 0.0), corner.y, last.y - 1.0, material_hair, 2u);
        }
    }
    if hair_depth > 0.3 && !is_hairy && size.y > 3.0 {
        mq_pixel(vec2f(middle, last.y), material_hair, 2u);
    }

    let ear_px = round(0.013 * (ear_length - 3.0) * head_size * mq_rig.scale * canvas.px_per_m + 1.1 * ease(9.0, 14.0, ear_length));
    if ear_length > 7.0 && ear_px >= 1.0 && size.x >= 3.0 {
        for (var side = -1.0; side <= select(1.0, -1.0, in_profile); side += 2.0) {
            let root = vec2f(select(corner.x - 1.0, last.x + 1.0, side > 0.0), eye_row);
            let tip = root + vec2f(side * (ear_px - 1.0), floor(0.5 * ear_px));
            mq_line(root, tip, material_skin, 1u);
            if ear_px >= 3.0 {
                mq_line(root + vec2f(0.0, 1.0), tip + vec2f(0.0, 1.0), material_skin, 4u);
            }
        }
    }
    if !shows_face {
        return;
    }

    let glows = eye_glow > 0.25;
    mq_dye(material_iris, select(0.1 * skin_color + 0.2 * iris_color, vec3f(1.0, 0.16, 0.2) * iris_color, glows));
    mq_dye(material_tusk, tooth_color);
    mq_dye(material_mouth, vec3f(0.03, 0.012, 0.008));
    if has_tusks || (tusk_length > 0.0 && size.y >= 4.0) {
        mq_line(vec2f(middle - f32(size.x >= 5.0 && !in_profile), corner.y + f32(size.y >= 5.0)),
            vec2f(middle + f32(size.x >= 5.0), corner.y + f32(size.y >= 5.0)), material_mouth, 2u);
    }
    for (var side = select(-1.0, 1.0, in_profile); side <= 1.0; side += 2.0) {
        mq_pixel(vec2f(middle + side * select(1.0, 0.5 * size.x - 1.5, in_profile), eye_row), material_iris, 2u);
        if has_tusks {
            let root = corner.y + f32(size.y >= 5.0);
            mq_column(middle + 2.0 * side, root, root + f32(size.y >= 4.0), material_tusk, 5u);
        }
    }
    if in_profile && nose_length + 8.0 * snout_length + beak_length > 2.5 {
        mq_pixel(vec2f(last.x + 1.0, eye_row), material_skin, 4u);
    }
}

// On a rendered head, the eyes and the tusks get whole pixels.
fn draw_features(canvas: mq_Canvas) {
    let face = mq_rig.face;
    let glows = eye_glow > 0.25;
    mq_dye(material_iris, select(0.15 * iris_color, iris_color, glows));
    mq_dye(material_tusk, tooth_color);
    for (var side = -1.0; side <= 1.0; side += 2.0) {
        let eye = mq_project(with_head(from_head(face.socket, side, face), face, mq_rig.head_turn));
        let is_seen = normalize(eye - mq_project(face.centre)).z > 0.25;
        if is_seen && blink < 0.5 {
            mq_line(eye.xy + vec2f(0.0, 1.0), eye.xy + vec2f(-side * sign(canvas.facing) * canvas.near_x * f32(canvas.size_px > 60.0), 1.0), material_skin, 0u);
            mq_pixel(eye.xy, material_iris, select(1u, 4u, glows));
        }
        if is_seen && tusk_length > 1.0 {
            let tip = mq_project(with_head(tusk_point(side, face), face, mq_rig.head_turn)).xy;
            mq_line(tip, tip + vec2f(0.0, select(-1.0, 1.0, tusks_hang) * f32(canvas.size_px > 60.0)), material_tusk, 5u);
        }
    }
}

// Draws the body, and returns the middle of the row above the shoulders.
fn draw_body(canvas: mq_Canvas) -> vec2f {
    let spine = posed_spine();
    let rows = round(stature * canvas.px_per_m) - glyph_head_px(canvas).y;
    let squash = vec2f(1.0, rows / ((spine.neck.rest_at.y + 0.02) * canvas.px_per_m));
    let near = canvas.near_x;
    let middle_x = mq_project(spine.pelvis.at).x;
    let hip = vec2f(floor(middle_x + 0.5), max(floor(squash.y * mq_project(spine.pelvis.at).y - 0.3), 0.0));
    let nape = vec2f(hip.x + trunc(mq_project(spine.neck.at).x - middle_x), max(floor(squash.y * mq_project(spine.neck.at).y - 0.3), 0.0));
    let half = f32(canvas.size_px >= 6.0 && canvas.side_on < 0.9);
    let reach = half + 1.0;
    let is_burly = net_bulk() * net_shoulder_breadth() > 1.35 && canvas.size_px >= 7.0;

    for (var turn = 0; turn < 2; turn++) {
        let side = near * f32(2 * turn - 1);
        let outward = select(-1.0, 1.0, mq_project(vec3f(side, 0.0, 0.0)).x > 0.0);
        let leg = posed_leg(spine, side);
        let step = mq_project(leg.foot.at - leg.thigh.at).x;
        let top = hip + vec2f(outward * half, 0.0);
        let foot = vec2f(top.x + trunc(1.5 * step), floor(squash.y * mq_project(leg.foot.at).y));
        mq_line(top, foot, material_skin, u32(turn));
        if wraps && rows >= 5.0 {
            mq_pixel(foot, material_leather, 2u);
        }
        if canvas.size_px >= 6.0 {
            let arm = posed_arm(spine, side);
            let swing = squash * mq_project(arm.hand.at - arm.upper.at).xy;
            let shoulder = nape + vec2f(outward * reach * half, 0.0);
            let hand = shoulder + round(vec2f(0.8 * swing.x, 0.9 * swing.y)) + vec2f(outward * f32(is_burly && abs(swing.x) < 0.6) * half, 0.0);
            mq_line(shoulder - vec2f(0.0, f32(!is_burly && swing.y < -0.5)), hand, material_skin, u32(turn));
        }
    }
    for (var x = -half; x <= half; x += 1.0) {
        mq_line(hip + vec2f(x, 0.0), nape + vec2f(x, 0.0), material_skin, u32(2.0 - 0.5 * x));
    }
    mq_dye(material_cloth, cloth_color);
    mq_line(hip - vec2f(half, 0.0), hip + vec2f(half, 0.0), material_cloth, 2u);
    if kilt && canvas.facing > -0.3 && canvas.size_px >= 6.0 {
        mq_dye(material_cloth, loincloth_color);
        mq_column(hip.x, max(hip.y - f32(hip.y >= 2.0), 0.0), hip.y, material_cloth, 5u);
    }
    return nape + vec2f(0.0, 1.0);
}

fn glyph(canvas: mq_Canvas) {
    if canvas.is_dot || canvas.size_px > 128.0 {
        return;
    }
    let size = glyph_head_px(canvas);
    if canvas.is_over_render && canvas.size_px > 36.0 {
        mq_attach(mq_rig.head);
        draw_features(canvas);
    } else if canvas.is_over_render {
        let crown = mq_project(mq_rig.head).xy + vec2f(0.0, 0.1 * head_size * mq_rig.scale * canvas.px_per_m);
        mq_attach(mq_rig.head);
        draw_head(canvas, round(crown - size * vec2f(0.5, 1.0)));
    } else {
        draw_head(canvas, draw_body(canvas) - vec2f(floor(0.5 * size.x), 0.0));
    }
}
