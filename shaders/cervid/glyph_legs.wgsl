// Draws the glyph's legs, as runs of single pixels.

fn hoof_row(canvas: mq_Canvas, top: vec2f, hoof_m: f32) -> f32 {
    return min(floor(max(hoof_m, 0.0) * canvas.px_per_m + 0.3), top.y - 1.0);
}

// A standing leg is a column, whatever small lean it has, and none lies flatter than a diagonal.
fn hoof_pixel(canvas: mq_Canvas, top: vec2f, joints: mat3x3f) -> vec2f {
    let ahead = mq_project(joints[2] - joints[0]).x;
    let row = hoof_row(canvas, top, joints[2].y);
    let most = max(top.y - 1.0 - row, 1.0);
    return vec2f(top.x + clamp(trunc(ahead + 0.25 * sign(ahead)), -most, most), row);
}

// Draws one leg, and returns its foremost column. `top` is the body's pixel from which it hangs,
// and `inward` is the way to the body's middle.
fn draw_leg(canvas: mq_Canvas, top: vec2f, inward: f32, joints: mat3x3f, hoof: vec2f, tone: u32) -> f32 {
    var start = top - vec2f(0.0, 1.0);
    // Two short legs from one pixel make a chequer, so the one under the belly starts there.
    start.x += inward * f32((hoof.x - top.x) * inward > 0.0 && top.y - hoof.y < 3.0);
    if canvas.is_over_render {
        start = top;
    }
    if canvas.size_px >= 12.0 {
        // A joint that lies beyond both ends by a mere pixel looks like a break.
        let ahead = clamp(top.x + round(mq_project(joints[1] - joints[0]).x), min(top.x, hoof.x), max(top.x, hoof.x));
        let knee = vec2f(ahead, clamp(floor(joints[1].y * canvas.px_per_m), hoof.y, start.y));
        mq_line(start, knee, material_leg, tone);
        start = knee;
    }
    mq_line(start, hoof, material_leg, tone);
    if least_shank > 0.05 && canvas.size_px >= 7.0 {
        mq_line(start + vec2f(inward, 0.0), hoof + vec2f(inward, 0.0), material_leg, tone);
    }
    return max(hoof.x, top.x);
}

// Draws the forelegs or the hind legs, and returns their foremost column.
fn draw_pair(canvas: mq_Canvas, top: vec2f, inward: f32, left: mat3x3f, right: mat3x3f) -> f32 {
    var near = right;
    var far = left;
    if canvas.near_x > 0.0 {
        near = left;
        far = right;
    }
    let apart = mq_project(far[2] - near[2]).x;
    var hoof = hoof_pixel(canvas, top, near);
    if canvas.size_px >= 14.0 && abs(apart) < 1.6 {
        // There is room for all four, so of a pair that stands together, one moves toward the belly.
        let aside = vec2f(2.0 * inward, 0.0);
        let near_moves = f32(apart * inward < -0.8);
        let other = vec2f(hoof.x, hoof_row(canvas, top, far[2].y));
        let reach = draw_leg(canvas, top + aside * (1.0 - near_moves), 0.0, far, other + aside * (1.0 - near_moves), 0u);
        return max(reach, draw_leg(canvas, top + aside * near_moves, 0.0, near, hoof + aside * near_moves, 2u));
    }
    if canvas.size_px >= 6.0 && abs(apart) >= 1.6 {
        var other = hoof_pixel(canvas, top, far);
        other.x += sign(apart) * f32(other.x == hoof.x);
        let reach = draw_leg(canvas, top, inward, far, other, 0u);
        return max(reach, draw_leg(canvas, top, inward, near, hoof, 2u));
    }
    // Alone, the near leg stands for both, and is down when either is.
    hoof.y = min(hoof.y, hoof_row(canvas, top, far[2].y));
    return draw_leg(canvas, top, inward, near, hoof, 2u);
}

fn draw_legs(canvas: mq_Canvas, ham: vec2f, shoulder: vec2f) -> f32 {
    let it = mq_rig;
    draw_pair(canvas, ham, 1.0, mat3x3f(it.top_lh, it.knee_lh, it.hoof_lh), mat3x3f(it.top_rh, it.knee_rh, it.hoof_rh));
    return draw_pair(canvas, shoulder, -1.0, mat3x3f(it.top_lf, it.knee_lf, it.hoof_lf), mat3x3f(it.top_rf, it.knee_rf, it.hoof_rf));
}
