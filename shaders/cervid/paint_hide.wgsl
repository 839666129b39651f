// Paints the markings of the body, neck and legs, and the antlers. `p` is in the rest pose, in the
// units of the curves, and `ragged` is a noise that breaks every border into hair.

fn paint_hide(hit: mq_Hit, p: vec3f, ragged: f32) -> Coat {
    var coat = coat_of(material_body);
    // The back is weathered darker, and the flank is palest just above the belly.
    coat.color *= mix(vec3f(1.06), vec3f(0.74, 0.68, 0.62), ease(0.74, 1.02, p.y + 0.03 * ragged));
    coat = with_material(coat, material_mane, dark_back * ease(0.74, 0.97, p.y + 0.07 * ragged + 0.05 * ease(-0.1, 0.2, p.z)) * ease(1.3, 0.9, p.z));
    coat.color *= 1.0 - 0.25 * ease(0.035, 0.0, abs(p.x)) * ease(0.85, 0.9, p.y);

    let y = p.y + 0.018 * ragged;
    let is_limb = hit.part == part_leg || hit.part == part_muscle;
    let belly = belly_line(0.0) + 0.04 + 0.07 * ease(0.0, -0.35, p.z) - 0.04 * mq_rig.painter.animal.bull - 0.45 * (belly_depth() - 1.0);
    // The outsides of the limbs keep the body's colour further down.
    let on_limb = max(ease(-0.24, -0.33, p.z), ease(0.14, 0.22, p.z)) * ease(0.06, 0.11, abs(p.x));
    coat = with_material(coat, material_belly, ease(belly + 0.12, belly - 0.03, y) * (1.0 - on_limb));
    let stocking = ease(0.7, 0.47, y + 0.3 * (1.0 - stockings) + 0.02 * ease(0.0, -0.3, p.z));
    coat = with_material(coat, material_leg, stocking * max(on_limb, f32(is_limb) * ease(0.56, 0.48, y)));

    // The rump is an oval seen from the side, with a dark border under it.
    var from_rump = vec2f(p.z + rump_reach - 0.03, p.y - 0.8) + 0.016 * ragged;
    // The rump patch narrows down the back of the hams.
    from_rump.x *= 1.0 + 0.6 * ease(0.86, 0.62, p.y);
    let rump = rump_patch * vec2f(0.15, 0.17);
    let border = oval(from_rump + vec2f(0.0, 0.045), 1.15 * rump, 0.25) * ease(0.88, 0.68, p.y);
    coat.color = mix(coat.color, 0.8 * coat_color(material_leg), 0.8 * border * ease(0.0, 0.3, rump_patch));
    coat = with_material(coat, material_rump, oval(from_rump, rump, 0.2) * ease(0.06, -0.02, abs(p.x) + 0.01 * ragged - 0.17 * rump_patch * sqrt(max(rump_patch, 0.0))));
    // A dark line parts the buttocks.
    coat.color *= 1.0 - 0.5 * ease(0.03, 0.0, abs(p.x)) * ease(0.8, 0.7, p.y) * ease(-0.45, -0.5, p.z);

    // The cape starts on the withers and slants forward as it drops.
    let is_neck = f32(hit.part == part_neck || hit.part == part_head);
    let above_legs = max(ease(0.46, 0.6, p.y), max(is_neck, ease(0.09, 0.05, abs(p.x)) * f32(!is_limb)));
    let cape = p.z + 0.045 * ragged - (chest_reach - cape_reach) - 0.36 * clamp(1.0 - p.y, 0.0, 0.36);
    // A lowered neck hangs between the forelegs, behind that line.
    coat = with_material(coat, material_neck, max(ease(-0.11, 0.1, cape) * above_legs, is_neck * ease(0.5, 0.42, p.y)) * (1.0 - 0.6 * dark_back * ease(0.85, 1.05, p.y)));
    // The long hair of the throat is the darkest of all.
    let shag = ease(0.0, 0.1, mq_rig.painter.animal.mane) * ease(-0.25, 0.05, p.z - p.y + 0.42) * ease(0.3, 0.45, p.z);
    coat.color *= 1.0 - 0.3 * shag * above_legs * (1.0 - pale_cheeks);
    if hit.material == material_mane {
        // The tips of the locks are bleached.
        if hit.part == part_tail {
            coat = coat_of(material_mane);
        }
        coat.color *= 1.0 + 0.45 * ease(0.35, 0.95, hit.along);
    }

    if age == age_young && (season == season_spring || season == season_summer) {
        coat = with_material(coat, material_spots, young_spots * spots(p, ragged));
    }
    if hit.material == material_tail {
        let top = with_material(coat, material_tail, mix(ease(0.1, 0.45, hit.along + 0.08 * ragged), ease(0.04, -0.02, p.z + rump_reach), ease(0.0, 0.1, brush_length)));
        coat = with_material(top, material_rump, ease(-0.1, 0.3, hit.across.y) * ease(0.2, 0.4, hit.along) * ease(0.0, 0.3, rump_patch));
        // The end of a brush is as dark as the back.
        coat = with_material(coat, material_mane, dark_back * ease(0.6, 0.42, p.y + 0.04 * ragged) * ease(0.0, 0.1, brush_length));
    }
    if hit.material == material_hoof {
        coat = coat_of(material_hoof);
        // A dark cleft parts the two toes.
        coat.color *= mix(1.0 - 0.85 * cloven * (1.0 - paws), 1.0, ease(0.06, 0.2, abs(hit.across.x)));
        coat.bare = 0.4;
    }
    return coat;
}

// Returns the depth of the furrows that run along an antler, from -1 to 1. `rest` and `pixel` are in H.
fn antler_furrows(hit: mq_Hit, rest: vec3f, pixel: f32) -> f32 {
    let furrows = noise_grain(vec3f(0.02 * hit.across, 0.09 * (rest.y + abs(rest.x))), vec3f(170.0), pixel);
    // Near the skull the ridges break up into pearls.
    let pearls = noise_grain(rest, vec3f(130.0), pixel) * ease(0.45, 0.05, hit.along) * f32(hit.material != material_tooth);
    return (furrows + 0.7 * pearls) * ease(1.0, 0.5, hit.along) * select(1.0, 0.2, in_velvet()) * (1.0 - 0.7 * stylised);
}

// `from_skull` is in head lengths.
fn paint_antler(hit: mq_Hit, from_skull: f32, furrows: f32) -> Coat {
    var coat = coat_of(material_antler);
    let is_burr = hit.material == material_antler_tip;
    // Bark and sap stain the furrows near the skull; the points are rubbed clean.
    coat.color *= select(mix(0.66, 1.1, ease(0.2, 1.6, from_skull)), 1.3, is_burr) * exp(0.75 * furrows);
    let clean = ease(select(0.55, 0.86, hit.material == material_antler), 1.0, hit.along + 0.05 * furrows);
    coat = with_material(coat, material_antler_tip, select(clean, 0.0, is_burr));
    coat.bare = select(0.2, 0.0, in_velvet());
    return coat;
}
