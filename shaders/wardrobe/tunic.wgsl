// Builds a tunic: a layer over trunk and arms, and a skirt that goes with the legs.

fn past_cuff(p: vec3f) -> f32 {
    return 0.25 * (by_arms(p).y - sleeves);
}

// A sleeve widens toward its cuff.
fn sleeve(p: vec3f) -> f32 {
    let arm = by_arms(p).y;
    return layer(0.011 + 0.35 * slack * clamp(arm, 0.0, 2.0) + 0.002 * sin(24.0 * arm + 30.0 * p.z), past_cuff(p), to_arms());
}

fn shape(p: vec3f) -> f32 {
    let belt = over_belt(p);
    // The cloth puffs out over the belt, in pleats.
    let hips = anchor_space(p, mq_rig.Hips) / mq_rig.scale;
    let pleats = 0.003 * sin(70.0 * hips.x);
    let blouse = ease(0.02, 0.06, belt) * ease(0.26, 0.08, belt) * (0.3 * slack + pleats) + 0.008 * ease(0.03, 0.02, belt);
    // The layer goes on under the skirt, which a full seat would otherwise come through.
    let lower = skirt(p, hem, slack);
    let past_seat = min(-0.12 - belt, max(length(hips * vec3f(0.6, 1.0, 1.0)) - 0.3, 0.02 - lower.y));
    let body = layer(0.011 + blouse, max(past_collar(p, 1.5), past_seat), min(to_trunk(), max(to_legs(), belt)));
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
    return finished(finish, select(mq_host.rest / mq_rig.scale, hips, is_skirt), hit);
}
