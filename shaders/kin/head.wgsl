// Puts the whole head together: one skin, and the hard things that are set in it. `skull.wgsl`
// defines the spaces of the points `h` and `j`.

// These follow the order of the knob file's `materials`.
const material_skin = 0u;
const material_lip = 1u;
const material_sclera = 2u;
const material_iris = 3u;
const material_pupil = 4u;
const material_lid = 5u;
const material_tooth = 6u;
const material_tusk = 7u;
const material_nose = 8u;
const material_beak = 9u;
const material_hair = 10u;
const material_mouth = 11u;
const material_cloth = 12u;
const material_leather = 13u;
const material_metal = 14u;

// The distance from one point to each part, in head space. The painter asks which is least.
struct HeadParts { skin: f32, skull: f32, ear: f32, eye: f32, teeth: f32, tusk: f32, pad: f32, beak: f32,
    ruff: f32 }

fn head_parts(p: vec3f, face: Face) -> HeadParts {
    let h = head_space(p, face);
    let j = jaw_space(h, jaw_drop());
    let e = eye_space(h, face);
    var parts = HeadParts(0.0, skull(before_brows_moved(h), j), 1e3, eyeball(e, sign(p.x - face.centre.x)), 1e3, 1e3,
        1e3, 1e3, 1e3);
    var skin = with_socket(parts.skull - skin_bulge(h, face), e);
    if net_beard() > 0.0 {
        skin = smooth_union(skin, beard_mass(j), 1.2);
    }
    if beak_length > 0.0 {
        parts.beak = beak(h, j, face);
    } else {
        skin = smooth_union(with_mouth(skin, h, j, face), nose(h, face), 0.7 + 0.2 * femininity + 1.2 * nose_pad);
        parts.teeth = teeth(parts.skull, h, j, face);
    }
    skin = smooth_union(skin, eyelids(e), 0.35);
    if hair_depth > 0.0 {
        skin = smooth_union(skin, hair(h), 0.3);
    }
    if ear_length > 0.0 {
        parts.ear = ear(h, face);
    }
    if tusk_length > 0.0 {
        parts.tusk = tusk(h, j, face);
    }
    if nose_pad > 0.0 {
        parts.pad = dog_nose(h, face);
    }
    if ruff > 0.0 {
        parts.ruff = ruff_mass(h);
    }
    parts.skin = smooth_union(skin, parts.ear, 0.6);
    return parts;
}

// Returns the distance to the head, in metres. The neck, at the distance `neck_m`, is welded to the
// skin alone, so that it cannot swell an eye or a tusk.
fn head_shape(p: vec3f, neck_m: f32, face: Face) -> f32 {
    let parts = head_parts(p, face);
    var skin = smooth_union(smooth_union(parts.skin, neck_m / face.unit_m, 1.5), parts.beak, 0.5);
    if hair_depth > 0.0 && hair_fall > 0.0 {
        skin = smooth_union(skin, tresses(head_space(p, face)), 0.2);
    }
    let hard = min(min(parts.eye, parts.teeth), min(parts.tusk, min(parts.pad, parts.ruff)));
    return face.unit_m * min(skin, hard);
}
