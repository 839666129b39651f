// Puts the whole gnome together; start reading here. Each part is written once, as a function:
// `shape` welds them, and `paint` asks which is nearest. Parts are in figure units, and the knob
// `stature` turns those into metres.

// The distance from one point to each part.
struct Parts {
    robe: f32,
    sleeve: f32,
    mitten: f32,
    belt: f32,
    buckle: f32,
    boot: f32,
    skin: f32,
    hair: Hair,
    hat: f32,
}

fn measure_parts(p: vec3f) -> Parts {
    let h = to_rest_pose(rest_transforms().head, p);
    let t = to_trunk_rest_pose(p);
    var long_hair = mane_part(h);
    var short_hair = brow_part(h);
    if wears_beard {
        long_hair = weld_hair(beard_part(h), long_hair, 0.02);
        short_hair = weld_hair(moustache_part(h), short_hair, 0.0);
    }
    var hair = weld_hair(long_hair, short_hair, 0.006);
    var skin = head_part(h);
    var hat = 1e3;
    if wears_hat {
        // Head and hair end inside the brim, so that neither pokes through a small hat.
        let above_brim = hat_space(h).y;
        hair.distance = max(hair.distance, above_brim);
        skin = max(skin, above_brim);
        hat = hat_part(h);
    }
    let belt_gap = select(1e3, 0.0, wears_robe);
    return Parts(
        robe_part(t), sleeve_part(p), mitten_part(p), belt_part(t) + belt_gap, buckle_part(t) + belt_gap, boot_part(p),
        skin, hair, hat,
    );
}

// Welds are narrow: cloth, hair and skin should look like separate things that touch. Only the
// sleeves flow into the shoulders.
fn shape(p: vec3f) -> f32 {
    let parts = measure_parts(p / stature);
    let cloth = smooth_union(parts.robe, parts.sleeve, mix(0.006, 0.04, ease(0.66, 0.76, p.y / stature - leg_lift())));
    let gear = min(min(parts.belt, parts.buckle), min(parts.boot, parts.mitten));
    let head = smooth_union(parts.skin, parts.hair.distance, 0.004);
    return stature * min(min(cloth, gear), min(head, parts.hat));
}
