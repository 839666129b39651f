// Builds a tunic: a layer over trunk and arms, loose cloth that hangs from the chest to the belt,
// and a skirt that goes with the legs.

fn past_cuff(p: vec3f) -> f32 {
    return 0.25 * (by_arms(p).y - sleeves);
}

// A sleeve is a tube that spans the muscles, and widens toward its cuff.
fn sleeve(p: vec3f) -> f32 {
    let arm = by_arms(p);
    let down = clamp(arm.y, 0.0, 2.0);
    let from_neck = (p - mq_rig.Neck.position) * mq_rig.chest.axes / mq_rig.scale;
    let folds = 0.0035 * ease(0.0, 0.5, down) * sin(9.0 * down + 95.0 * from_neck.z + 1.2 * sin(7.0 * down));
    let tube = arm.x - mq_rig.shoulder_left.size * (0.056 - 0.009 * down - 0.02 * ease(0.45, 0.0, down)) - mq_rig.scale * (0.004 + 0.4 * slack * down);
    let on_skin = layer(0.011 + 0.25 * slack * down, -1.0, to_arms());
    let cloth = smooth_union(on_skin, tube, 0.012 * mq_rig.scale) + mq_rig.scale * folds * ease(0.3, 0.15, arm.x / mq_rig.scale);
    return smooth_intersection(0.9 * cloth, mq_rig.scale * past_cuff(p), 0.004 * mq_rig.scale);
}

// The cloth falls from the chest in folds, which deepen until the belt tucks them in.
fn blouse(p: vec3f) -> f32 {
    let belt = over_belt(p);
    let h = anchor_space(p, mq_rig.Hips) / mq_rig.scale;
    let turn = atan2(h.x, h.z + 1e-5);
    let folds = 0.0065 * ease(0.34, 0.06, belt) * ease(0.02, 0.1, length(h.xz)) * sin(12.0 * turn + 1.6 * sin(5.0 * turn + 6.0 * belt));
    let full = select(0.008 + 0.4 * slack * ease(0.42, 0.1, belt) + folds, -0.04, is_under_armour);
    return 0.85 * smooth_intersection(round_trunk(p, 0.1) - mq_rig.scale * full, mq_rig.scale * (0.022 - belt), 0.05 * mq_rig.scale);
}

fn shape(p: vec3f) -> f32 {
    let belt = over_belt(p);
    let hips = anchor_space(p, mq_rig.Hips) / mq_rig.scale;
    // The layer goes on under the skirt, which a full seat would otherwise come through.
    let lower = skirt(p, hem, slack);
    let past_seat = min(-0.12 - belt, max(length(hips * vec3f(0.6, 1.0, 1.0)) - 0.3, 0.02 - lower.y));
    let on_skin = layer(0.011 + 0.008 * ease(0.03, 0.02, belt), past_seat, min(to_trunk(), max(to_legs(), belt)));
    let span = mq_rig.scale * (0.004 + 0.04 * ease(0.02, 0.3, belt) * ease(0.46, 0.36, belt));
    let body = smooth_intersection(smooth_union(on_skin, blouse(p), span), mq_rig.scale * past_collar(p, 1.5), 0.004 * mq_rig.scale);
    let drape = 0.008 + 0.03 * ease(-0.05, -0.15, belt) * ease(0.01, 0.07, lower.y);
    return min(smooth_union(body, lower.x, drape * mq_rig.scale), sleeve(p));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    let belt = over_belt(p);
    let hips = anchor_space(p, mq_rig.Hips) / mq_rig.scale;
    let is_sleeve = sleeve(p) < 0.002;
    let is_skirt = belt < -0.03 && !is_sleeve;
    let from_edge = select(select(-past_collar(p, 1.5), -past_cuff(p), is_sleeve), skirt(p, hem, slack).y, is_skirt);
    var finish = cloth(cloth_color, 0u);
    if from_edge < select(0.012, 0.028, is_skirt || is_sleeve) {
        finish = cloth(trim_color, 1u);
    } else if abs(belt) < 0.025 && !is_sleeve {
        finish = leather(belt_color, 2u);
        if hips.z > 0.0 && abs(max(abs(hips.x), 1.2 * abs(belt)) - 0.023) < 0.006 {
            finish = iron(vec3f(0.55, 0.38, 0.1), 1u);
        }
    }
    return finished(finish, select(cloth_space(), hips, is_skirt), hit);
}
