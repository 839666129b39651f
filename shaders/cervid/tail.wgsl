// Builds the tail, with the brush of long hair that it may have.

fn whole_tail() -> f32 {
    return tail_length + brush_length * (1.0 - 0.5 * animal.calf);
}

// `share` runs from the root, just under the skin of the croup, to the tip.
fn tail_point(bones: Skeleton, share: f32) -> vec3f {
    let x = 0.05 - rump_reach;
    let root = on_torso(vec3f(0.0, torso_section(x).x - 0.018, x));
    // The tail clears the buttocks before it hangs. It is raised in flight, and a long one streams behind.
    let is_fleeing = bones.gait.sweep > 0.8 || bones.pose_option == pose_stot;
    let long = ease(0.0, 0.2, brush_length);
    let flag_deg = max(select(0.0, mix(95.0, 62.0, long), is_fleeing), tail_lift) + select(0.0, 55.0, bones.pose_option == pose_bind)
        + long * select(0.0, 14.0 + 5.0 * wave(bones.gait.bob.y * bones.phase, 0.6), bones.gait.duty > 0.0)
        + select(0.0, 45.0 * long, bones.pose_option == pose_bedded);
    let knee = root + (0.045 + 0.12 * tail_length + 0.38 * brush_length) * raised(205.0 - mix(0.6, 0.35, long) * flag_deg);
    let tip = knee + 0.85 * whole_tail() * raised(257.0 + 8.0 * long - flag_deg);
    let p = from_frame(bones.body, bezier(root, knee, tip, share));
    return vec3f(p.x, max(p.y, tail_width), p.z);
}

fn lay_tail(now: Skeleton, rest: Skeleton) {
    // A stub is widest in its middle, and a brush two thirds of the way down.
    var fullness = array(vec2f(0.7, 0.55), vec2f(0.9, 0.7), vec2f(1.0, 0.95), vec2f(0.85, 1.0), vec2f(0.35, 0.2));
    let long = ease(0.0, 0.2, brush_length);
    start_tube(material_tail, part_tail, 0.012, true);
    for (var index = 0u; index < 5u; index++) {
        let share = 0.25 * f32(index);
        let radii = tail_width * mix(fullness[index].x * vec2f(0.62, 0.9), fullness[index].y * vec2f(1.0, 0.85), long);
        add_station(tail_point(now, share), tail_point(rest, share), radii, vec3f(0.0));
    }
    for (var lock = 0; lock < select(0, 12, brush_length > 0.02); lock++) {
        let random = lock_chances(lock, 7);
        let first = mix(0.3, 0.72, f32(lock) / 11.0);
        let round = raised(137.5 * f32(lock));
        start_tube(material_tail, part_tail, 0.012, false);
        for (var index = 0u; index < 3u; index++) {
            let share = first + mix(0.11, 0.15, random.x) * f32(index);
            let out = tail_width * long * array(0.2, 0.7, 1.3)[index] * (1.0 - 0.6 * ease(0.75, 1.0, share));
            var places: array<vec3f, 2>;
            for (var each = 0; each < 2; each++) {
                let bones = array(now, rest)[each];
                let across = quarter_turn_up(normalize(tail_point(bones, share + 0.01) - tail_point(bones, share)));
                places[each] = tail_point(bones, share) + out * (round.z * across + vec3f(0.85 * round.y, 0.0, 0.0));
            }
            add_station(places[0], places[1], vec2f(tail_width * array(0.45, 0.46, 0.08)[index]), vec3f(0.0));
        }
    }
}
