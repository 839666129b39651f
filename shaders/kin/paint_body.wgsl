// Paints the body: the small muscles, which are too fine for a mesh, and the clothes that lie flat
// on the skin.

// Returns 1 on the flat top of a rounded block, and 0 past its edge.
fn slab(at: vec2f, centre: vec2f, radii: vec2f) -> f32 {
    let off = (at - centre) / radii;
    let squared = off * off;
    return ease(1.25, 0.3, sqrt(length(squared)));
}

// Returns how deep the chest and belly lie under their highest forms. `at` is (out, up) from the
// waist, in model metres.
fn furrows(at: vec2f) -> f32 {
    let lean = saturate(1.0 - 1.6 * net_fat()) * (1.0 - 0.85 * femininity);
    // The belly's blocks are unequal, and the upper ones slope with the arch of the ribs.
    let blocks = max(max(slab(at + vec2f(0.0, 0.3 * at.x), vec2f(0.031, 0.148), vec2f(0.034, 0.029)),
        slab(at + vec2f(0.0, 0.15 * at.x), vec2f(0.032, 0.086), vec2f(0.035, 0.033))),
        max(slab(at, vec2f(0.031, 0.019), vec2f(0.034, 0.035)), slab(at, vec2f(0.026, -0.07), vec2f(0.034, 0.06))));
    var deep = (0.1 + 0.42 * net_muscle()) * ease(0.1, 0.055, at.x) * ease(0.2, 0.15, at.y) * (1.0 - blocks);
    deep += 0.5 * stroke(at, vec2f(0.0, 0.17), vec2f(0.0, 0.33), 0.02);
    // Ribs show only on the starved, under an arch over the sunken belly.
    let arch = at.y + 9.0 * at.x * at.x;
    let flank = blot(vec3f(at, 0.0), vec3f(0.11, 0.14, 0.0), vec3f(0.08, 0.11, 1.0));
    deep += saturate(1.0 - net_muscle()) * (flank * (0.5 + 0.5 * cos(150.0 * (at.y + 0.4 * at.x)))
        + 1.2 * ease(0.19, 0.14, arch) * ease(-0.02, 0.12, at.y));
    return deep * lean + 1.6 * stroke(at, vec2f(0.0, -0.018), vec2f(0.0, -0.012), 0.012);
}

// Returns the same depth for the back: the spine, the cords beside it, and the edges of the
// shoulder blades.
fn back_furrows(at: vec2f) -> f32 {
    let blade = slab(at + vec2f(0.0, -0.3 * at.x), vec2f(0.105, 0.24), vec2f(0.075, 0.075));
    let loin = stroke(at, vec2f(0.05, -0.06), vec2f(0.075, 0.07), 0.04);
    let round_blade = (1.0 - blade) * ease(0.06, 0.2, at.y) * ease(0.36, 0.26, at.y);
    return 1.3 * stroke(at, vec2f(0.0, -0.1), vec2f(0.0, 0.33), 0.026)
        + saturate(1.0 - 0.7 * net_fat()) * (0.8 * loin + 1.2 * round_blade);
}

fn relief(at: vec2f, behind: bool) -> f32 {
    if behind {
        return back_furrows(at);
    }
    return furrows(at);
}

fn with_torso_marks(under: mq_Surface, rest: vec3f, hit: mq_Hit) -> mq_Surface {
    var look = under;
    let at = (mirror_x(rest) - mq_rig.marks[1]).xy / (mq_rig.scale * vec2f(net_bulk(), spine_length));
    let forward = dot(hit.normal, mq_rig.chest_turn[2]);
    let front = ease(0.1, 0.5, forward);
    let facing = ease(0.1, 0.5, abs(forward));
    let behind = forward < 0.0;
    let deep = relief(at, behind);
    let rise = vec2f(relief(at + vec2f(0.002, 0.0), behind), relief(at + vec2f(0.0, 0.002), behind)) - deep;
    look.bump += mq_rig.chest_turn * (facing * 1.9 * vec3f(sign(rest.x) * rise.x, rise.y, 0.0));
    look.color *= 1.0 - select(0.18, 0.08, behind) * facing * deep;
    let nipple = vec2f(0.098, 0.224 - 0.02 * net_fat() - 0.0014 * net_stoop());
    look.color = mix(look.color, 0.7 * lip_color, 0.7 * front * ease(0.014, 0.008, distance(at, nipple)));
    // A man who grows a beard has hair on his chest, and a line of it down to the belt.
    let spot = vec3f(at, 0.0);
    let thatch = blot(spot, vec3f(0.02, 0.26, 0.0), vec3f(0.14, 0.1, 1.0))
        + 0.7 * blot(spot, vec3f(0.0, -0.03, 0.0), vec3f(0.035, 0.2, 1.0));
    let curls = 0.45 + 0.55 * noise_grain(rest, vec3f(240.0, 110.0, 150.0), hit.pixel_m);
    look.color = mix(look.color, net_hair_color(), saturate(min(net_beard(), 1.0) * front * thatch * curls));
    return look;
}

// Returns where a point of the head, a kneecap or a foot lies in the rest pose. The engine knows
// that only for tubes.
fn rest_position(p: vec3f) -> vec3f {
    let scale = mq_rig.scale;
    let left = vec2f(distance(p, mq_rig.left_foot.knee), distance(p, mq_rig.left_foot.ankle));
    let right = vec2f(distance(p, mq_rig.right_foot.knee), distance(p, mq_rig.right_foot.ankle));
    var foot = mq_rig.right_foot;
    var side = vec3f(-1.0, 1.0, 1.0);
    if min(left.x, left.y) < min(right.x, right.y) {
        foot = mq_rig.left_foot;
        side.x = 1.0;
    }
    let on_foot = side * (mq_rig.resting[2] + scale * ((p - foot.ankle) * foot.turn));
    let on_knee = side * mq_rig.resting[1] + p - foot.knee;
    let on_head = mq_rig.resting[0] + (p - mq_rig.face.centre) * mq_rig.head_turn;
    let on_leg = select(on_foot, on_knee, distance(p, foot.knee) < 0.06 * scale);
    return select(on_leg, on_head, distance(p, mq_rig.face.centre) < mq_rig.face.reach * mq_rig.face.unit_m);
}

// Under a kilt the shorts are darkened, and pass for its shadow.
fn paint_shorts(rest: vec3f, pixel_m: f32) -> mq_Surface {
    let up = rest.y / mq_rig.scale - hip_height_m();
    let hems = max(ease(0.026, 0.022, belt_y() - up), ease(0.016, 0.012, up + 0.36 * thigh_m()));
    return paint_gear(material_cloth, select(1.0 - 0.45 * hems, 0.5, kilt) * cloth_color, rest, pixel_m);
}

fn with_nail(under: mq_Surface, cover: f32) -> mq_Surface {
    var look = under;
    look.color = mix(look.color, mix(flush_color, tooth_color, 0.3), 0.55 * cover) * (1.0 - 1.1 * cover * (1.0 - cover));
    look.gloss += 0.25 * cover;
    return look;
}

fn with_toes(under: mq_Surface, f: vec3f) -> mq_Surface {
    var nail = 0.0;
    var nearest = vec2f(1.0);
    for (var toe = 0; toe < 5; toe++) {
        let tip = toe_tip(toe);
        let off = toe_shape(f, toe);
        nearest = vec2f(min(nearest.x, off), min(nearest.y, max(nearest.x, off)));
        nail = max(nail, ease(0.68, 0.48, distance(f.xz, tip.xz + vec2f(0.0, 0.2 * tip.w)) / tip.w) * f32(f.y > tip.y));
    }
    var look = with_nail(under, nail);
    look.color *= 1.0 - 0.5 * ease(0.003, 0.0, nearest.y - nearest.x) * ease(0.003, 0.001, nearest.x);
    return look;
}

// A finger's back is toward -y of `across` on the left hand, and +y on the right.
fn with_knuckles(under: mq_Surface, hit: mq_Hit) -> mq_Surface {
    let back = -sign(hit.rest.x) * hit.across.y;
    var look = with_nail(under, ease(0.84, 0.9, hit.along) * ease(0.55, 0.75, back));
    let wrinkles = ease(0.09, 0.0, abs(hit.along - 0.46)) * (0.6 + 0.4 * cos(130.0 * hit.along));
    look.color *= 1.0 - 0.22 * wrinkles * ease(0.2, 0.8, abs(back)) * ease(0.004, 0.002, hit.pixel_m);
    return look;
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let scale = mq_rig.scale;
    let face = mq_rig.face;
    let rest = select(rest_position(hit.position), hit.rest, hit.on_tube);
    let height = rest.y / scale;
    if hit.on_tube && hit.material != material_skin {
        return paint_clothes(hit);
    }
    let is_arm = hit.on_tube && (hit.part == part_arm || hit.part == part_hand);
    if !is_arm && height < hip_height_m() + belt_y() && height > hip_height_m() - 0.36 * thigh_m() {
        return paint_shorts(rest, hit.pixel_m);
    }
    let off_band = off_chest_band(hit.position);
    if femininity > 0.35 && hit.on_tube && hit.part == part_trunk && off_band < 0.0 {
        return paint_gear(material_cloth, cloth_color * mix(0.55, 1.0, ease(-0.005, -0.008, off_band)), rest, hit.pixel_m);
    }
    let over_wrist = (rest.y - mq_rig.marks[2].y) / scale;
    let is_shin = hit.on_tube && hit.part == part_leg;
    if wraps && ((is_arm && over_wrist > 0.012 && over_wrist < 0.1) || (is_shin && height > 0.11 && height < 0.24)) {
        return paint_wrap(rest, hit.pixel_m);
    }

    var look = bare_skin(rest, hit.pixel_m);
    if !is_arm && distance(hit.position, face.centre) < face.reach * face.unit_m {
        var facing_forward = hit;
        facing_forward.position = before_head_turned(hit.position, face);
        look = paint_head(look, facing_forward, face);
        look.bump = mq_rig.head_turn * look.bump;
    }
    if hit.on_tube && hit.part == part_trunk {
        look = with_torso_marks(look, rest, hit);
    }
    // Knees and hands are ruddy, and the feet are dusty.
    let knee = min(distance(hit.position, mq_rig.left_foot.knee), distance(hit.position, mq_rig.right_foot.knee));
    look.color = mix(look.color, flush_color, 0.45
        * max(ease(0.08, 0.02, knee / scale), f32(is_arm) * ease(0.0, -0.14, over_wrist)));
    look.color *= 1.0 - 0.35 * weathering * ease(0.3, 0.0, height);
    let left = foot_space(hit.position, mq_rig.left_foot);
    let right = foot_space(hit.position, mq_rig.right_foot);
    let f = select(right, left, length(left) < length(right));
    if !hit.on_tube && length(f) < 0.22 {
        look = with_toes(look, f);
    }
    if hit.on_tube && hit.part == part_hand {
        look = with_knuckles(look, hit);
    }
    return look;
}
