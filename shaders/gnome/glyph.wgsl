// Draws the smallest sprites. At these sizes he is three colours in a stack, so the hat and the
// beard take their rows first, and the robe has what is left.

// Draws a row of `width` pixels about `middle`, and returns its first and last column.
fn draw_row(y: f32, middle: f32, width: f32, material: u32, tone: u32) -> vec2f {
    let count = max(round(width), 1.0);
    let first = round(middle - 0.5 * count + 0.01);
    mq_line(vec2f(first, y), vec2f(first + count - 1.0, y), material, tone);
    return vec2f(first, first + count - 1.0);
}

fn glyph(canvas: mq_Canvas) {
    let rows = canvas.size_px;
    if canvas.is_dot {
        mq_shadow(vec2f(0.0, -1.0));
        mq_pixel(vec2f(0.0), material_robe, 3u);
        mq_pixel(vec2f(0.0, rows - 1.0), select(material_skin, material_hat, wears_hat), 3u);
    }
    if canvas.is_dot || canvas.is_over_render {
        return;
    }
    let unit = stature * canvas.px_per_m;
    // From the side his face and beard are at the front edge; from behind there is only hair.
    let in_profile = canvas.side_on > 0.6;
    let shows_face = canvas.facing > -0.5;
    let seat = clamp(round((hat_seat().y + leg_lift()) * unit - 0.4), 2.0, rows - 1.0 - f32(rows >= 4.0));
    let brim = select(rows - f32(rows >= 5.0), seat, wears_hat);
    let face = brim - 1.0;
    let girth = max(round(2.0 * (belly + 0.05) * unit), select(2.0, 3.0, rows >= 6.0));
    let middle = 0.5 * (girth % 2.0);

    let hem = clamp(round(leg_lift() * unit) + f32(rows >= 7.0), 0.0, max(face - 1.0, 0.0)) * f32(leg_length > 1.0);
    var sides: vec2f;
    for (var y = hem; y < face; y += 1.0) {
        sides = draw_row(y, middle, girth, material_robe, 3u);
        mq_pixel(vec2f(sides.x, y), material_robe, 2u);
    }
    for (var y = 0.0; y < hem; y += 1.0) {
        draw_row(y, middle, max(girth - 2.0, 2.0), select(material_wool, material_leather, y == 0.0), 2u);
    }
    if rows >= 7.0 && hem <= 1.0 {
        draw_row(0.0, middle, girth, material_leather, 3u);
    }
    draw_row(face, middle, girth, material_hair, 3u);
    if shows_face && !wears_beard {
        draw_row(face, middle + 0.5 * f32(in_profile), girth - select(2.0 * f32(girth > 3.0), 1.0, in_profile), material_skin, 3u);
    } else if shows_face && rows >= 4.0 {
        let nose = select(floor(middle), sides.y, in_profile);
        let point = clamp(round((0.89 - net_beard_length() + leg_lift()) * unit - 0.5), f32(rows >= 5.0), face - 1.0);
        mq_column(nose, point, face - 1.0, material_hair, 4u);
        if face - point >= 2.0 || rows >= 6.0 {
            draw_row(face - 1.0, select(middle, sides.y, in_profile), select(girth, 2.0, in_profile), material_hair, 4u);
        }
        mq_pixel(vec2f(nose, face), material_skin, 3u);
    }

    // A boot that steps out shows past the robe, and so does a busy mitten.
    let limbs = rest_transforms().limbs;
    if pose == pose_walk && rows >= 5.0 {
        mq_pixel(vec2f(select(sides.x - 1.0, sides.y + 1.0, sin(12.56637 * mq_phase) > 0.0), 0.0), material_leather, 3u);
    } else if (pose == pose_wave || pose == pose_dig) && rows >= 5.0 {
        let mitten = round(mq_project(stature * from_frame(inverse_frame(limbs[0].fore), hand_point())).xy - vec2f(0.0, 0.5));
        mq_pixel(vec2f(select(min(mitten.x, sides.x - 1.0), max(mitten.x, sides.y + 1.0), mitten.x >= 0.0), mitten.y), material_wool, 4u);
    }

    if !wears_hat {
        if brim < rows {
            draw_row(brim, middle, girth - 2.0 * f32(girth > 3.0), select(material_skin, material_hair, age < -0.5), 4u);
        }
        return;
    }
    let brim_px = max(round(2.0 * brim_radius() * unit), girth);
    draw_row(brim, middle, girth + 2.0 * floor(0.5 * (brim_px - girth)), material_hat, 3u);
    for (var y = brim + 1.0; y < rows; y += 1.0) {
        let up = (y - brim) / (rows - brim - 1.0);
        let flop = min(round(hat_lean * unit * canvas.side_on * up * up * 0.4), 1.0) * f32(rows - brim > 2.0);
        draw_row(y, middle + flop, mix(girth, 1.0, up) + 0.01, material_hat, 3u + u32(up == 1.0));
    }
}
