// Gives the colour of each material on this animal, and a way to lay one over another.

// Returns a linear colour, which is darker or lighter with the whole coat if the material is hair.
fn coat_color(material: u32) -> vec3f {
    let is_bare = material == material_antler || material == material_antler_tip || material == material_hoof
        || material == material_nose || material == material_eye || material == material_tooth || material == material_mouth;
    return min(unshaded_color(material) * select(coat_lightness * coat_lightness, 1.0, is_bare), vec3f(1.0));
}

// The knobs give a grown female in her winter coat; sex, age and season tint them.
fn unshaded_color(material: u32) -> vec3f {
    let male = maleness() * male_coat;
    let young = by_age(1.0, 0.0, 0.0);
    // `red` is how much of the thin summer coat it wears. The young keep some of theirs until
    // spring.
    let red = max(by_season(vec4f(0.2, 1.0, 0.0, 0.0)), young * by_season(vec4f(1.0, 1.0, 0.5, 0.25)));
    let red_coat = mix(summer_color, young_color, young);
    let golden = mix(vec3f(1.0), vec3f(1.08, 0.95, 0.76), male * by_season(vec4f(0.4, 0.3, 1.0, 0.6)));
    let body = mix(body_color, red_coat, red) * golden;
    // A male's dark parts are darker still, and a calf's have hardly come in.
    let dark = mix(vec3f(1.0), vec3f(0.74, 0.64, 0.58), male);
    let faded = max(0.15 * red, 0.4 * young);
    switch material {
        case material_neck: { return mix(neck_color * dark, body, faded); }
        case material_face: { return mix(face_color * sqrt(dark), body, faded); }
        case material_rump: { return mix(rump_color * sqrt(sqrt(golden)), body, 0.3 * young); }
        case material_belly: { return mix(belly_color * dark, body, 0.5 * faded); }
        case material_leg: { return mix(leg_color * dark, body, faded); }
        case material_antler: { return select(antler_color, velvet_color, in_velvet()); }
        case material_antler_tip: { return select(antler_tip_color, 0.8 * velvet_color, in_velvet()); }
        case material_hoof: { return hoof_color; }
        case material_spots: { return spot_color; }
        case material_muzzle: { return muzzle_color; }
        case material_nose: { return nose_color; }
        case material_eye: { return eye_color; }
        case material_ear: { return ear_color; }
        case material_tail: { return tail_color; }
        case material_throat: { return throat_color; }
        case material_mane: { return crest_color; }
        case material_tooth: { return tooth_color; }
        case material_mouth: { return mouth_color; }
        default: { return body; }
    }
}

struct Coat {
    color: vec3f,
    material: u32,
    // This runs from 0, for hair, to 1, for bare and wet skin.
    bare: f32,
}

fn coat_of(material: u32) -> Coat {
    return Coat(coat_color(material), material, 0.0);
}

// Lays `over` on `under`. Whichever covers more than half gives the material.
fn mix_coats(under: Coat, over: Coat, share: f32) -> Coat {
    let material = select(under.material, over.material, share > 0.5);
    return Coat(mix(under.color, over.color, share), material, mix(under.bare, over.bare, share));
}

fn with_material(under: Coat, material: u32, share: f32) -> Coat {
    return mix_coats(under, coat_of(material), share);
}

// Returns 1 inside an oval, and fades to 0 over `soft` of its radius on either side of its edge.
fn oval(offset: vec2f, radii: vec2f, soft: f32) -> f32 {
    return ease(1.0 + soft, 1.0 - soft, length(offset / max(radii, vec2f(1e-4))));
}
