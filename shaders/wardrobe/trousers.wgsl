// Builds trousers: a layer from the belt down, which creases where it is slack.

fn shape(p: vec3f) -> f32 {
    let leg = by_legs(p);
    let belt = over_belt(p);
    let creases = 0.25 * sin(26.0 * leg.y + 34.0 * (p.z + 0.6 * abs(p.x)));
    let bag = slack * ease(0.2, 0.9, leg.y) * ease(1.3, 1.0, leg.y) * (1.0 + creases);
    let past_edge = max(0.4 * (leg.y - hem), min(belt - 0.02, leg.x / mq_rig.scale - 0.16 * ease(0.15, 0.4, leg.y)));
    return layer(0.008 + bag + 0.005 * stripe(belt, 0.0, 0.022), past_edge, min(to_trunk(), to_legs()));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    // Knees wear pale.
    var finish = cloth(cloth_color * (1.0 + 0.35 * ease(0.22, 0.0, abs(by_legs(hit.position).y - 1.0))), 0u);
    if abs(over_belt(hit.position)) < 0.023 && to_trunk() < to_legs() + 0.02 {
        finish = leather(belt_color, 1u);
    }
    return finished(finish, mq_host.rest / mq_rig.scale, hit);
}
