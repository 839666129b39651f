// Builds trousers: a layer from the belt down, and legs that fall straight from the thighs, in folds.

fn shape(p: vec3f) -> f32 {
    let leg = by_legs(p);
    let belt = over_belt(p);
    let h = anchor_space(p, mq_rig.Hips) / mq_rig.scale;
    // Folds run down the thigh, and across the leg where the cloth is gathered above a boot.
    let gathered = select(0.0, ease(1.34, 1.1, leg.y) - 1.0, is_in_boots);
    let falling = sin(85.0 * abs(h.x) + 5.0 * leg.y + 1.3 * sin(6.0 * leg.y));
    let folds = mix(falling, sin(42.0 * leg.y + 45.0 * abs(h.x)), select(ease(1.6, 1.8, leg.y), ease(0.85, 1.1, leg.y), is_in_boots));
    let width = mq_rig.shoulder_left.size * mix(0.07, 0.047, ease(0.2, 1.9, leg.y));
    let tube = (leg.x - width) / mq_rig.scale - 0.004 - slack * (1.0 + 0.3 * folds) - 0.07 * (gathered - ease(0.45, 0.0, leg.y));
    let past_edge = max(0.4 * (leg.y - hem), min(belt - 0.02, leg.x / mq_rig.scale - 0.16 * ease(0.15, 0.4, leg.y)));
    let on_skin = layer(0.008 + 0.005 * stripe(belt, 0.0, 0.022), -1.0, min(to_trunk(), to_legs())) / mq_rig.scale;
    return mq_rig.scale * smooth_intersection(smooth_union(on_skin, 0.85 * tube, 0.008), past_edge, 0.004);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    // Knees wear pale.
    var finish = cloth(cloth_color * (1.0 + 0.35 * ease(0.22, 0.0, abs(by_legs(hit.position).y - 1.0))), 0u);
    if abs(over_belt(hit.position)) < 0.023 && to_trunk() < to_legs() + 0.02 {
        finish = leather(belt_color, 1u);
    }
    return finished(finish, cloth_space(), hit);
}
