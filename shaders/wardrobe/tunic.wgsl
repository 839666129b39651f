// A layer over trunk and arms, and a skirt that goes with the legs.

fn past_edges(p: vec3f) -> f32 {
    return select(max(past_collar(p, 1.5), -0.1 - over_belt(p)), 0.25 * (by_arms(p).y - sleeves), on_arm());
}

fn shape(p: vec3f) -> f32 {
    let belt = over_belt(p);
    let arm = by_arms(p).y;
    // It blouses over the belt, in pleats, and a sleeve widens toward its cuff.
    let pleats = 0.004 * sin(70.0 * within(p, mq_rig.Hips).x / mq_rig.scale);
    let blouse = ease(0.02, 0.06, belt) * ease(0.26, 0.08, belt) * (0.45 * slack + pleats) + 0.009 * stripe(belt, 0.0, 0.024);
    let cuff = 0.35 * slack * clamp(arm, 0.0, 2.0) + 0.002 * sin(24.0 * arm + 30.0 * p.z);
    let body = layer(0.011 + select(blouse, cuff, on_arm()), past_edges(p), mq_host.on_tube);
    return smooth_union(body, skirt(p, hem, slack).x, 0.008 * mq_rig.scale);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    let belt = over_belt(p);
    let hips = within(p, mq_rig.Hips) / mq_rig.scale;
    let hanging = skirt(p, hem, slack);
    let is_skirt = belt < -0.03 && (hanging.x < 0.004 || !on_arm());
    let from_edge = select(-past_edges(p), hanging.y, is_skirt);
    var stuff = cloth(cloth_color, 0u);
    if from_edge < select(0.012, 0.028, is_skirt || on_arm()) {
        stuff = cloth(trim_color, 1u);
    } else if abs(belt) < 0.025 && !on_arm() {
        stuff = leather(belt_color, 2u);
        if hips.z > 0.0 && abs(max(abs(hips.x), 1.2 * abs(belt)) - 0.023) < 0.006 {
            stuff = iron(vec3f(0.55, 0.38, 0.1), 1u);
        }
    }
    return finished(stuff, select(mq_host.rest / mq_rig.scale, hips, is_skirt), hit);
}
