// Draws the glyph's neck, head, antlers and small marks.

// A head that is carried low is a wedge on the front of the body.
fn draw_low_head(canvas: mq_Canvas, withers: vec2f) {
    let reach = max(round(mq_project(mq_rig.nose - mq_rig.chest).x), 1.0);
    let deep = f32(canvas.size_px >= 5.0) + f32(canvas.size_px >= 8.0);
    for (var x = 1.0; x <= reach; x += 1.0) {
        let low = max(withers.y - deep - f32(snout_disc > 0.5 && x > 1.0), 0.0);
        let high = max(withers.y - floor((deep + snout_disc) * x / reach), low);
        mq_column(withers.x + x, low, high, select(material_face, material_muzzle, x == reach), 3u);
        if tusks > 0.3 && x == reach - 1.0 && canvas.size_px >= 6.0 {
            mq_pixel(vec2f(withers.x + x, high), material_tooth, 3u);
        }
    }
    if canvas.size_px >= 7.0 {
        mq_pixel(withers + vec2f(1.0, f32(snout_disc < 0.5)), material_face, 1u);
    }
}

// Draws the neck and the head, and returns the pixel of the poll, which is the top of the skull.
fn draw_head(canvas: mq_Canvas, body: BodyPixels, forefoot: f32) -> vec2f {
    let size = canvas.size_px;
    let side_on = is_side_on(canvas);
    var withers = vec2f(body.front, body.at_front.y);
    var poll = pixel_at(mix(mq_rig.poll, mq_rig.jaw, 0.25));
    var nose = pixel_at(mq_rig.nose);
    if !side_on {
        withers.x = floor(0.5 * (body.rear + body.front + 1.0));
        poll.x = withers.x;
        nose = poll;
    } else if pose == pose_graze {
        // The neck slants away from the forelegs, or the head would fuse with them or pass for one.
        withers.y -= f32(size >= 6.0);
        poll = vec2f(max(forefoot + 2.0, body.front + clamp(withers.y - 1.0, 1.0, 2.0)), 1.0);
        nose = vec2f(poll.x + f32(size >= 6.0), 0.0);
    } else {
        // The head clears the back, and is no longer than it is to scale.
        let is_held_high = mq_rig.poll.y > mq_rig.withers.y + 0.08 * mq_rig.height_m && !(pose == pose_bedded && age == age_young);
        poll.x = body.front + max(round(mq_project(mq_rig.poll - mq_rig.chest).x - 0.2), 1.0);
        poll.y = max(poll.y, body.at_front.y + f32(is_held_high));
        let face = mq_project(mq_rig.nose - mq_rig.poll).xy;
        nose = poll + vec2f(max(round(face.x - 0.2), 1.0), round(select(0.3, 0.6, face.y > 0.0 || size >= 10.0) * face.y));
    }
    if side_on && size >= 6.0 && (animal.mane > 0.1 || size >= 8.0) && pose != pose_graze {
        let under = select(mix(withers, poll, 0.5) + 0.5, poll, animal.mane > 0.1);
        mq_line(vec2f(body.front, withers.y - 1.0), under - vec2f(0.0, 1.0), material_neck, 2u);
    }
    if side_on && pose == pose_graze && size >= 7.0 {
        // The head is a paler block with an ear, or it would look like the tip of a trunk.
        mq_line(withers + vec2f(0.0, 1.0), poll + vec2f(0.0, 1.0), material_neck, 3u);
        mq_line(withers, poll + vec2f(-1.0, 1.0), material_neck, 2u);
        mq_column(poll.x, 1.0, 2.0, material_face, 5u);
        mq_pixel(poll + vec2f(1.0, 0.0), material_face, 5u);
        mq_pixel(vec2f(poll.x + 1.0, 0.0), material_face, 0u);
        mq_pixel(poll + vec2f(0.0, 2.0), material_face, 1u);
        return poll + vec2f(0.0, 1.0);
    }
    if side_on && low_head > 0.7 {
        draw_low_head(canvas, withers);
        return withers;
    }
    mq_line(withers, poll, select(material_neck, material_mane, crest_length > 0.1), 3u);
    if size >= 7.0 || pose == pose_graze {
        mq_line(poll, nose, material_face, 1u);
    }
    mq_pixel(poll, material_face, 2u);
    if size >= 9.0 && side_on && pose != pose_graze {
        mq_pixel(poll - vec2f(0.0, 1.0), material_face, 2u);
    }
    // A deer's long ear leans as the near one does.
    let ear = mq_project(select(mq_rig.ear_right, mq_rig.ear_left, canvas.near_x > 0.0) - mq_rig.poll).xy;
    let lean = select(0.0, clamp(round(ear.x), -1.0, 1.0), ear_length > 0.19 && side_on);
    if size >= 8.0 {
        mq_pixel(poll + vec2f(lean, 1.0), material_face, 1u);
    }
    return poll;
}

fn draw_marks(canvas: mq_Canvas, body: BodyPixels) {
    let back = vec2f(floor(0.5 * (body.rear + body.front)), min(body.at_rear.y, body.at_front.y));
    if age == age_young && canvas.size_px >= 5.0 && (season == season_spring || season == season_summer) {
        mq_pixel(back, material_spots, 3u);
    }
    if grass_highlight && canvas.size_px >= 4.0 && canvas.size_px <= 8.0 {
        mq_pixel(back, material_rump, 5u);
    }
    if crest_length * crest_reach > 0.05 && canvas.size_px >= 5.0 && is_side_on(canvas) {
        mq_line(back + vec2f(0.0, 1.0), vec2f(body.front, back.y + 1.0), material_mane, 3u);
    }
    if brush_length > 0.15 && is_side_on(canvas) {
        let root = vec2f(body.rear - 1.0, body.at_rear.y - 1.0);
        let run = round(0.6 * mq_project(mq_rig.tail_tip - mq_rig.tail_root).xy);
        mq_line(root, vec2f(root.x + run.x, max(root.y + run.y, 0.0)), material_tail, 2u);
    } else if tail_length > 0.15 && rump_patch > 0.0 && canvas.size_px >= 5.0 && is_side_on(canvas) {
        let root = vec2f(body.rear, body.at_rear.y - f32(canvas.size_px >= 9.0));
        let is_raised = mq_rig.tail_tip.y > mq_rig.tail_root.y - 0.3 * tail_length * mq_rig.height_m;
        if is_raised {
            mq_line(root, root + vec2f(-1.0, max(round(tail_length * mq_rig.height_m * canvas.px_per_m), 1.0)), material_rump, 5u);
        } else if canvas.size_px >= 7.0 {
            mq_pixel(vec2f(root.x, body.at_rear.y - 1.0), material_rump, 3u);
        }
    }
}

fn antler_pixel(side: u32, offset: vec3f) -> vec2f {
    return pixel_at(animal.unit_m * on_antler(mq_rig.painter.head, side, offset));
}

// From 16 to 30 px a whole rack is a thicket, so it is the near beam and its longest tine.
fn draw_beam(canvas: mq_Canvas, poll: vec2f, side: u32) {
    let bend = antler_pixel(side, beam_offset(0.6));
    let root = antler_pixel(side, beam_offset(0.0));
    mq_line(poll + vec2f(0.0, 1.0), root, material_antler, 2u);
    mq_line(root, bend, material_antler, 3u);
    let tip = antler_pixel(side, beam_offset(1.0));
    mq_line(bend, tip, material_antler, 3u);
    mq_pixel(tip, material_antler_tip, 3u);
    let is_fork = antler_form == antler_form_fork;
    if age == age_adult && antler_tines > select(2, 0, is_fork) {
        let point = antler_pixel(side, tine_offset(side, select(2u, 0u, is_fork), 1.0));
        mq_line(select(mix(root, bend, 0.7) + 0.5, bend, is_fork), point, material_antler, 3u);
        mq_pixel(point, material_antler_tip, 3u);
    }
    if age == age_adult && antler_tines > 0 && !is_fork && canvas.size_px >= 20.0 {
        mq_line(root, antler_pixel(side, tine_offset(side, 0u, 1.0)), material_antler, 3u);
    }
}

// Rendered sprites up to 30 px use these antlers too, so that they do not jump at the size where
// rendering takes over.
fn draw_antlers(canvas: mq_Canvas, poll: vec2f) {
    let size = canvas.size_px;
    if !has_antlers() || (size > 30.0 && canvas.is_over_render) {
        return;
    }
    mq_omit(part_antler);
    // An ear among the beams would only be noise.
    if size <= 16.0 {
        mq_omit(part_ear);
    }
    if size >= 16.0 {
        draw_beam(canvas, poll, u32(canvas.near_x < 0.0));
        if !is_side_on(canvas) {
            draw_beam(canvas, poll, u32(canvas.near_x > 0.0));
        }
    } else if size >= 8.0 {
        // An upright antler reads as a llama's neck. It turns only with a head that is far from level.
        let lean_deg = 48.0 + select(0.0, 30.0, pose == pose_bugle) - select(0.0, 60.0, pose == pose_graze);
        let reach = distance(mq_rig.antler_tip, mq_rig.antler_root) * canvas.px_per_m;
        let depth = least_depth(canvas) + 0.6 * f32(canvas.is_over_render);
        let run = clamp(reach, 2.5, max(1.5 * depth, 2.5)) * vec2f(-sin(radians(lean_deg)), cos(radians(lean_deg)));
        let tip = poll + round(run);
        let start = poll + round(run / max(abs(run.x), abs(run.y)));
        if !is_side_on(canvas) {
            mq_line(2.0 * vec2f(poll.x, start.y) - start, 2.0 * vec2f(poll.x, tip.y) - tip, material_antler, 3u);
        } else if size >= 11.0 {
            mq_line(poll + vec2f(0.0, 1.0), vec2f(poll.x + round(0.35 * run.x), tip.y), material_antler, 2u);
        }
        mq_line(start, tip, material_antler, 3u);
        if size >= 10.0 && age == age_adult && is_side_on(canvas) {
            let fork = select(floor(mix(start, tip, 0.5) + 0.5), poll, size >= 11.0);
            mq_pixel(fork + select(1.0, 2.0, size >= 11.0) * vec2f(0.0, 1.0) + vec2f(1.0, 0.0), material_antler, 4u);
        }
    } else if size >= 6.0 && antler_form == antler_form_beam {
        // On any smaller sprite, this pixel would look like a second head.
        mq_pixel(poll + vec2f(-1.0, 1.0), material_antler, 0u);
    }
}
