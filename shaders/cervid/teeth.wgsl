// Builds a hunter's fangs and a boar's tusks. Points are those of the head's tables.

fn lay_tooth(now: Skeleton, rest: Skeleton, root: vec3f, bend: vec3f, tip: vec3f, radius: f32, is_on_jaw: bool) {
    start_tube(material_tooth, part_head, 0.0, true);
    let spans = select(1u, 4u, distance(root, tip) > 0.13);
    for (var index = 0u; index <= spans; index++) {
        let share = f32(index) / f32(spans);
        add_to_head(now, rest, bezier(root, bend, tip, share), vec2f(radius * mix(1.0, 0.16, share * share)), is_on_jaw, vec3f(0.0));
    }
}

fn lay_teeth(now: Skeleton, rest: Skeleton, skull: mq_Bone, jaw: mq_Bone) {
    let grown = 1.0 - 0.8 * animal.calf;
    for (var side = 0u; side < 2u; side++) {
        // The fang of each jaw has two lesser teeth behind it. The lips hide them all while the mouth is shut.
        for (var each = 0u; each < select(0u, 6u, fangs > 0.02); each++) {
            let is_lower = each >= 3u;
            let place = f32(each % 3u);
            let size = fangs * grown * select(0.5, 1.0, place == 0.0);
            let root = on_side(side, vec3f(select(0.048, 0.04, is_lower), select(-0.095, -0.135, is_lower), select(0.85, 0.89, is_lower) - 0.1 * place));
            let tip = root + vec3f(0.0, select(-1.0, 1.0, is_lower) * (0.04 + 0.05 * size), -0.008);
            let bone = array(skull, jaw)[u32(is_lower)];
            mq_follow(bone, bone);
            lay_tooth(now, rest, root, root, tip, 0.008 + 0.01 * size, is_lower);
        }
        let reach = tusks * grown * mix(0.45, 1.0, maleness());
        if reach > 0.05 {
            let root = vec3f(0.06, -0.14, 0.73);
            mq_follow(jaw, jaw);
            lay_tooth(now, rest, on_side(side, root), on_side(side, root + reach * vec3f(0.12, 0.02, 0.17)),
                on_side(side, root + reach * vec3f(0.16, 0.26, 0.02)), 0.012 + 0.016 * sqrt(reach), true);
        }
    }
}
