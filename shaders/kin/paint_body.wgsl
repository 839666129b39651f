// The body's paint: the small muscles, which are too fine for a mesh, and the clothes.

// The furrows of the chest and belly. `at` is (out, up) from the waist, in a man's metres.
fn furrows(at: vec2f) -> f32 {
    let lean = saturate(1.0 - 1.6 * fat);
    let belly = ease(0.085, 0.05, at.x) * ease(-0.03, 0.0, at.y) * ease(0.17, 0.14, at.y);
    var deep = 0.6 * stroke(at, vec2f(0.0, -0.04), vec2f(0.0, 0.2), 0.016);
    deep += 0.38 * muscle * belly * ease(-0.4, 1.0, cos(112.0 * (at.y + 3.0 * at.x * at.x - 0.022)));
    deep += 0.6 * stroke(at, vec2f(0.062, -0.07), vec2f(0.08, 0.12), 0.02);
    deep += 0.5 * muscle * stroke(vec2f(at.x, at.y - 4.0 * (at.x - 0.07) * (at.x - 0.07)),
        vec2f(0.015, 0.19), vec2f(0.135, 0.19), 0.018);
    let flank = blot(vec3f(at, 0.0), vec3f(0.125, 0.14, 0.0), vec3f(0.07, 0.1, 1.0));
    deep += flank * max(0.9 - 0.5 * muscle, 0.1) * ease(-0.2, 1.0, cos(190.0 * (at.y + 0.55 * at.x)));
    return deep * lean + 1.6 * stroke(at, vec2f(0.0, -0.018), vec2f(0.0, -0.012), 0.012);
}

fn with_torso_marks(under: mq_Surface, rest: vec3f, hit: mq_Hit) -> mq_Surface {
    var look = under;
    let at = (mirror_x(rest) - mq_rig.marks[1]).xy / (mq_rig.scale * vec2f(bulk, spine_length));
    let front = ease(0.1, 0.5, hit.normal.z);
    let deep = furrows(at);
    let rise = vec2f(furrows(at + vec2f(0.002, 0.0)), furrows(at + vec2f(0.0, 0.002))) - deep;
    look.bump += front * 1.7 * vec3f(sign(rest.x) * rise.x, rise.y, 0.0);
    look.color *= 1.0 - 0.18 * front * deep;
    look.color *= 1.0 - 0.2 * ease(-0.3, -0.7, hit.normal.z)
        * stroke(at, vec2f(0.0, -0.1), vec2f(0.0, 0.36), 0.022);
    let nipple = vec2f(0.098, 0.224 - 0.02 * fat - 0.0014 * stoop);
    look.color = mix(look.color, 0.7 * lip_color, 0.7 * front * ease(0.014, 0.008, distance(at, nipple)));
    // A man who grows a beard has hair on his chest, and a line of it down to the belt.
    let spot = vec3f(at, 0.0);
    let thatch = blot(spot, vec3f(0.02, 0.26, 0.0), vec3f(0.14, 0.1, 1.0))
        + 0.7 * blot(spot, vec3f(0.0, -0.03, 0.0), vec3f(0.035, 0.2, 1.0));
    let curls = 0.45 + 0.55 * noise_grain(rest, vec3f(240.0, 110.0, 150.0), hit.pixel_m);
    look.color = mix(look.color, hair_color, saturate(min(beard, 1.0) * front * thatch * curls));
    return look;
}

fn paint_gear(material: u32, color: vec3f, rest: vec3f, pixel_m: f32) -> mq_Surface {
    let wear = noise_grain(rest, vec3f(22.0), pixel_m);
    let folds = noise_grain(rest, vec3f(45.0, 7.0, 45.0), pixel_m);
    let weave = noise_grain(rest, vec3f(260.0), pixel_m);
    var look = hard_surface(color * (1.0 + 0.18 * wear + 0.18 * folds + 0.12 * weave), 0.08, material);
    look.gloss = select(select(0.08, 0.35, material == material_leather), 0.65, material == material_metal);
    look.bump = vec3f(0.3 * folds, 0.1 * wear, 0.0);
    return look;
}

// Leather strips wound round a wrist or a shin.
fn paint_wrap(rest: vec3f, pixel_m: f32) -> mq_Surface {
    let turn = sin(210.0 * (rest.y + 0.35 * rest.z) / mq_rig.scale) * ease(0.014, 0.006, pixel_m);
    var look = paint_gear(material_leather, leather_color * (1.25 - 0.6 * ease(0.6, 1.0, turn)), rest, pixel_m);
    look.bump.y += 0.2 * turn;
    return look;
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let scale = mq_rig.scale;
    let face = mq_rig.face;
    let rest = select(hit.position + vec3f(0.0, scale * hip_drop_m(), 0.0), hit.rest, hit.on_tube);
    let height = rest.y / scale;
    if hit.on_tube && hit.material != material_skin {
        var color = select(cloth_color, loincloth_color, hit.part == part_trunk);
        color = select(color, leather_color, hit.material == material_leather);
        return paint_gear(hit.material, select(color, vec3f(0.2, 0.14, 0.06),
            hit.material == material_metal), rest, hit.pixel_m);
    }
    let is_arm = hit.on_tube && (hit.part == part_arm || hit.part == part_hand);
    if !is_arm && height < hip_height_m() + belt_y() && height > hip_height_m() - 0.5 * thigh_m() {
        return paint_gear(material_cloth, cloth_color, rest, hit.pixel_m);
    }
    let over_wrist = (rest.y - mq_rig.marks[2].y) / scale;
    let is_shin = hit.on_tube && hit.part == part_leg;
    if (is_arm && over_wrist > 0.012 && over_wrist < 0.1) || (is_shin && height > 0.11 && height < 0.24) {
        return paint_wrap(rest, hit.pixel_m);
    }

    var look = bare_skin(rest, hit.pixel_m);
    if !is_arm && distance(hit.position, face.centre) < face.reach * face.unit_m {
        look = paint_head(look, hit, face);
    }
    if hit.on_tube && hit.part == part_trunk {
        look = with_torso_marks(look, rest, hit);
    }
    // Knees and hands are ruddy, and the feet carry the road.
    let knee = min(distance(hit.position, mq_rig.left_foot.knee), distance(hit.position, mq_rig.right_foot.knee));
    look.color = mix(look.color, flush_color, 0.45
        * max(ease(0.08, 0.02, knee / scale), f32(is_arm) * ease(0.0, -0.14, over_wrist)));
    look.color *= 1.0 - 0.35 * weathering * ease(0.3, 0.0, height);
    let left = foot_space(hit.position, mq_rig.left_foot);
    let right = foot_space(hit.position, mq_rig.right_foot);
    let f = select(right, left, length(left) < length(right));
    let toes = ease(0.135, 0.15, f.z + 0.6 * f.x) * ease(0.06, 0.045, f.y)
        * ease(0.6, 1.0, cos(380.0 * (f.x + 0.01))) * f32(f.x > -0.02);
    look.color *= 1.0 - 0.6 * toes * f32(!hit.on_tube);
    return look;
}
