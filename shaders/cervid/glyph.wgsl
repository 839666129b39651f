// Draws the smallest sprites. Places are whole pixels; row 0 stands on the ground, and the animal
// always heads toward +x. The rules are from the deer and elk study in graunked/artschool.

const material_dot_pale = 16u;
const material_dot_dark = 17u;
const material_dot_young = 18u;

// The columns and rows of the body as it was drawn, for the legs and the neck to start from.
struct BodyPixels {
    rear: f32,
    front: f32,
    // The lowest and the highest row, at the hams and at the shoulder.
    at_rear: vec2f,
    at_front: vec2f,
}

fn pixel_at(p: vec3f) -> vec2f {
    return floor(mq_project(p).xy);
}

fn is_side_on(canvas: mq_Canvas) -> bool {
    return canvas.side_on > 0.4;
}

// Returns the fewest rows for the body. Under 55% of the shoulder height, the legs look far too
// long.
fn least_depth(canvas: mq_Canvas) -> f32 {
    return max(round(0.55 * by_age(0.85, 1.0, 1.0) * mq_rig.height_m * canvas.px_per_m), 1.0);
}

// Returns the lowest and the highest row of the torso at `x` of the curves.
fn torso_rows(canvas: mq_Canvas, x: f32) -> vec2f {
    // A back that sags by a fraction of a pixel would round to a hump.
    let cut = vec2f(torso_section(0.2).x - 0.015, torso_section(x).y);
    // A grazing back slopes by less than a pixel, so it is drawn level, at the height of the loins.
    let base = mix(mq_rig.curve_origin, mq_rig.curve_x, select(x, -0.2, pose == pose_graze));
    let heights = canvas.px_per_m * (base.y + (mq_rig.curve_y.y - mq_rig.curve_origin.y) * cut.yx);
    if pose == pose_bedded {
        return vec2f(0.0, max(round(heights.y + 0.15), least_depth(canvas)) - 1.0);
    }
    let top = max(round(heights.y + 0.15) - 1.0, 1.0);
    // A chest may hang lower than the rest, but not so low that the legs become stubs.
    let belly = max(round(heights.x - 0.6), ceil((0.38 - 0.16 * low_head) * mq_rig.height_m * canvas.px_per_m));
    return vec2f(max(min(belly, top + 1.0 - least_depth(canvas)), 1.0), top);
}

fn draw_body(canvas: mq_Canvas) -> BodyPixels {
    let ends = vec2f(mq_project(mq_rig.rump).x, mq_project(mq_rig.chest).x);
    let width = 0.42 * animal.width * mq_rig.height_m * canvas.px_per_m;
    // With fewer than three columns there is no daylight between the legs, and a calf is a T.
    let least = select(1.0, 3.0, is_side_on(canvas));
    let columns = max(round(max(ends.y - ends.x, width)), least);
    let rear = round(0.5 * (ends.x + ends.y - columns));
    let grown = f32(age != age_young);
    let pale = round(0.18 * columns * rump_patch / 1.16 * grown + 0.04);
    let dark = round(0.28 * columns * cape_reach / 0.3 * grown * f32(cape_reach > 0.15));
    var block = BodyPixels(rear, rear + columns - 1.0, vec2f(), vec2f());
    var last_low = 0.0;
    for (var index = 0.0; index < columns; index += 1.0) {
        let share = select(0.9, (index + 0.5) / columns, is_side_on(canvas));
        // The very ends of the curves are only the tips of breast and buttock.
        var rows = torso_rows(canvas, mix(0.3 - rump_reach, chest_reach - 0.2, share));
        // A leg hangs from one of the last two columns, and must reach whichever is higher.
        block.at_rear = select(block.at_rear, vec2f(max(rows.x, block.at_rear.x), select(block.at_rear.y, rows.y, index == 0.0)), index < 2.0);
        block.at_front = vec2f(max(rows.x, last_low), rows.y);
        last_low = rows.x;
        let is_end = index == 0.0 || index == columns - 1.0;
        rows.y -= f32(is_end && canvas.size_px >= 9.0 && columns > 2.0);
        var zone = select(material_body, material_neck, index >= columns - dark);
        zone = select(zone, material_rump, index < pale);
        if !is_side_on(canvas) {
            zone = select(select(material_body, material_rump, pale > 0.0 || grown * rump_patch > 0.0), material_neck, canvas.facing > 0.0);
        }
        let x = rear + index;
        mq_column(x, rows.x, rows.y, zone, 3u);
        if rows.y - rows.x >= 2.0 {
            mq_pixel(vec2f(x, rows.y), zone, 4u);
            mq_pixel(vec2f(x, rows.x), zone, 2u);
        }
        if zone == material_rump && rows.y > rows.x {
            mq_pixel(vec2f(x, rows.x), material_belly, 2u);
        }
    }
    return block;
}

// Other legs are short or thick enough to be rendered at any size.
fn has_deer_legs() -> bool {
    return least_shank < 0.01 && cloven > 0.5;
}

// A small rendered deer gets the glyph's legs and antlers, so that neither jumps at the size
// where rendering takes over.
fn draw_over_render(canvas: mq_Canvas) {
    if canvas.size_px <= 16.0 && has_deer_legs() && pose != pose_bedded && is_side_on(canvas) {
        mq_omit(part_leg);
        // A stub of a tail would only hide the pale rump.
        if whole_tail() < 0.15 && crest_length < 0.01 {
            mq_omit(part_tail);
        }
        let drop = vec3f(0.0, 0.1 * mq_rig.height_m, 0.0);
        draw_legs(canvas, pixel_at(0.5 * (mq_rig.top_lh + mq_rig.top_rh) - drop), pixel_at(0.5 * (mq_rig.top_lf + mq_rig.top_rf)));
    }
    var poll = pixel_at(mix(mq_rig.poll, mq_rig.jaw, 0.35));
    if canvas.size_px <= 18.0 && has_deer_legs() && pose == pose_graze && is_side_on(canvas) {
        // Rendered, the neck and the head are one taper, like a trunk. So the neck is thinned, and the head is set off.
        mq_omit(part_neck);
        mq_omit(part_head);
        mq_omit(part_ear);
        let withers = pixel_at(mq_rig.withers) - vec2f(0.0, 1.0);
        poll = vec2f(withers.x + round(0.3 * canvas.size_px), max(round(0.2 * canvas.size_px), 2.0));
        for (var down = 0.0; down < 0.2 * canvas.size_px; down += 1.0) {
            mq_line(withers - vec2f(0.0, down), poll - vec2f(1.0, min(down, 1.0)), material_neck, 3u - min(u32(down), 1u));
        }
        mq_attach(mq_rig.nose);
        mq_dye(material_face, vec3f(0.2, 0.125, 0.07));
        for (var y = poll.y; y > 0.0; y -= 1.0) {
            mq_line(vec2f(poll.x + f32(y == 1.0 && poll.y > 2.0), y), vec2f(poll.x + 1.0 + f32(y < poll.y && poll.y > 2.0), y), material_face, 4u);
        }
        mq_pixel(vec2f(poll.x + 1.0 + f32(poll.y > 2.0), 0.0), material_neck, 1u);
        mq_pixel(poll + vec2f(0.0, 1.0), material_face, 4u);
        if poll.y > 2.0 {
            mq_pixel(poll + vec2f(0.0, 2.0), material_face, 5u);
            mq_pixel(poll + vec2f(1.0, -1.0), material_neck, 0u);
        }
    } else {
        mq_attach(mix(mq_rig.poll, mq_rig.nose, 0.5));
    }
    draw_antlers(canvas, poll);
}

fn draw_dot(canvas: mq_Canvas) {
    mq_shadow(vec2f(0.0, -1.0));
    if age == age_young {
        mq_pixel(vec2f(0.0), material_dot_young, 3u);
    } else if is_side_on(canvas) {
        mq_pixel(vec2f(-1.0, 0.0), material_dot_pale, 3u);
        mq_pixel(vec2f(0.0), material_dot_dark, 3u);
    } else {
        mq_pixel(vec2f(0.0, f32(canvas.facing > 0.0)), material_dot_pale, 3u);
        mq_pixel(vec2f(0.0, f32(canvas.facing <= 0.0)), material_dot_dark, 3u);
    }
}

fn glyph(canvas: mq_Canvas) {
    animal = mq_rig.painter.animal;
    if canvas.is_dot {
        draw_dot(canvas);
        return;
    }
    if canvas.is_over_render {
        draw_over_render(canvas);
        return;
    }
    let body = draw_body(canvas);
    var forefoot = body.front;
    if pose != pose_bedded {
        let inset = f32(body.front - body.rear >= 4.0 && (canvas.size_px >= 9.0 || pose == pose_graze));
        let ham = vec2f(body.rear + f32(canvas.size_px >= 12.0), body.at_rear.x);
        forefoot = draw_legs(canvas, ham, vec2f(body.front - inset, body.at_front.x));
    }
    draw_marks(canvas, body);
    draw_antlers(canvas, draw_head(canvas, body, forefoot));
}
