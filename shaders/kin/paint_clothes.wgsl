// Paints the hide, cloth and bronze that the body wears.

fn paint_gear(material: u32, color: vec3f, rest: vec3f, pixel_m: f32) -> mq_Surface {
    let wear = noise_grain(rest, vec3f(22.0), pixel_m);
    let folds = noise_grain(rest, vec3f(45.0, 7.0, 45.0), pixel_m);
    let weave = noise_grain(rest, vec3f(260.0), pixel_m);
    var look = hard_surface(color * (1.0 + 0.25 * wear + 0.18 * folds + 0.12 * weave), 0.08, material);
    look.gloss = select(select(0.08, 0.35, material == material_leather), 0.65, material == material_metal);
    look.metal = 0.7 * f32(material == material_metal);
    look.bump = vec3f(0.3 * folds, 0.1 * wear, 0.0);
    return look;
}

// Paints leather strips that are wound round a wrist or a shin.
fn paint_wrap(rest: vec3f, pixel_m: f32) -> mq_Surface {
    let turn = sin(210.0 * (rest.y + 0.35 * rest.z) / mq_rig.scale) * ease(0.014, 0.006, pixel_m);
    var look = paint_gear(material_leather, leather_color * (1.25 - 0.6 * ease(0.6, 1.0, turn)), rest, pixel_m);
    look.bump.y += 0.2 * turn;
    return look;
}

// Each strip is its own shade, scuffed pale at the edge and stitched inside it.
fn paint_kilt(hit: mq_Hit) -> mq_Surface {
    let at = hit.rest / mq_rig.scale;
    let scuff = noise_grain(at, vec3f(70.0), hit.pixel_m);
    let edge = max(abs(hit.across.x), 1.35 * hit.along - 0.35);
    let shade = 1.0 + 0.3 * noise_grain(at, vec3f(11.0, 3.0, 11.0), hit.pixel_m);
    var look = paint_gear(material_cloth, cloth_color * shade * mix(0.6, 1.1, hit.along), at, hit.pixel_m);
    look.color *= 1.0 + vec3f(0.9, 0.75, 0.5) * ease(0.76, 0.98, edge + 0.12 * scuff);
    let stitch = ease(0.06, 0.02, abs(abs(hit.across.x) - 0.66)) * ease(-0.2, 0.3, sin(260.0 * at.y + scuff))
        * ease(0.008, 0.004, hit.pixel_m);
    look.color = mix(look.color, 2.6 * cloth_color, 0.5 * stitch);
    return look;
}

// Folds fan out from the buckle. A pale band crosses them above the hem, which is dark with dirt.
fn paint_loincloth(hit: mq_Hit) -> mq_Surface {
    let at = hit.rest / mq_rig.scale;
    let down = (hip_height_m() + belt_y() - at.y) / leg_length;
    let fan = 46.0 * at.x / (net_bulk() * (0.22 + 0.5 * down)) + 1.6 * noise_grain(at, vec3f(18.0, 8.0, 8.0), hit.pixel_m);
    let fray = noise_grain(at, vec3f(150.0, 22.0, 30.0), hit.pixel_m);
    let zigzag = 0.024 * abs(fract(22.0 * at.x / net_bulk()) - 0.5);
    let stripe = ease(0.012, 0.008, abs(down - 0.25 + zigzag + 0.003 * fray));
    let dyed = mix(loincloth_color, vec3f(0.42, 0.34, 0.22), 0.45 * stripe);
    var look = paint_gear(material_cloth, dyed * (0.85 + 0.14 * cos(fan)), at, hit.pixel_m);
    look.color *= 1.0 - 0.55 * ease(0.29, 0.41, down + 0.04 * fray);
    look.bump.x += 0.3 * sin(fan) * ease(0.02, 0.008, hit.pixel_m);
    return look;
}

fn paint_clothes(hit: mq_Hit) -> mq_Surface {
    if hit.material == material_cloth {
        if hit.part == part_trunk {
            return paint_loincloth(hit);
        }
        return paint_kilt(hit);
    }
    let bronze = vec3f(0.2, 0.14, 0.06);
    if hit.material == material_metal {
        let groove = ease(0.2, 0.05, abs(length(hit.across) - 0.7));
        return paint_gear(material_metal, bronze * (1.0 - 0.7 * groove), hit.rest, hit.pixel_m);
    }
    // A row of studs runs round the belt.
    let stud = ease(0.3, 0.2, length(vec2f(1.5 * (fract(18.0 * hit.along) - 0.5), hit.across.x)));
    return paint_gear(material_leather, mix(leather_color, bronze, stud), hit.rest, hit.pixel_m);
}
