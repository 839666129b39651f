// Paints the face and the ears. The face is painted in the points of the head's tables.

// `given` is in the head's space, with the jaw shut. The face fades into `hide`, the neck's coat, behind the cheek.
fn paint_face(hit: mq_Hit, hide: Coat, given: vec3f, ragged: f32) -> Coat {
    let build = mq_rig.painter.animal;
    if hit.material == material_tooth {
        return Coat(coat_color(material_tooth) * mix(0.6, 1.0, ease(0.0, 0.6, hit.along)), material_tooth, 0.45);
    }
    let p = in_tables(build.face, mirror_x(given));
    let hair = p + 0.014 * ragged;

    var coat = with_material(hide, material_face, ease(-0.02, 0.4, hair.z + 0.2 * hair.y) * ease(-0.44, -0.26, hair.y));
    let bib = oval(vec2f(hair.z - 0.32, hair.y + 0.4), vec2f(0.2, 0.2), 0.4) * ease(0.17, 0.08, hair.x);
    // Pale cheeks run from the upper lip back under the eye, and down the throat.
    let cheeks = ease(0.0, -0.07, hair.y + 0.03 * ease(0.5, 0.7, p.z) - 0.05 * ease(0.4, 0.1, p.z)) * ease(-0.25, 0.15, hair.z);
    coat = with_material(coat, material_throat, max(throat_patch * bib, pale_cheeks * cheeks));
    if hit.part != part_head {
        return coat;
    }

    // A dark cap on the forehead runs down the bridge of the nose.
    let cap = oval(vec2f(hair.x, hair.z - 0.32), vec2f(0.12, 0.22), 0.45) + 0.7 * ease(0.08, 0.02, hair.x) * ease(0.4, 0.7, p.z);
    coat.color *= 1.0 - dark_forehead * saturate(cap) * ease(0.0, 0.05, p.y);
    // A dark streak runs back from a hunter's eye.
    coat.color *= 1.0 - 0.55 * pale_cheeks * oval(vec2f(hair.z - 0.4, hair.y - 0.06), vec2f(0.13, 0.04), 0.8);
    // The hollow under the cheekbone is in shade.
    coat.color *= 1.0 - 0.22 * oval(vec2f(hair.z - 0.56, hair.y + 0.04), vec2f(0.13, 0.06), 0.8);
    let mouth = p.y + 0.126 + 0.012 * ease(0.8, 0.66, p.z);
    // Far away the mouth is one soft line on a plain muzzle, since finer marks would read as teeth.
    let pixel = hit.pixel_m / (build.unit_m * build.head);
    let near = ease(0.022, 0.006, pixel);
    let lips = ease(0.7, 0.9, hair.z + 0.3 * muzzle_patch) * ease(0.03, -0.09, hair.y - 0.25 * muzzle_patch);
    let plain = coat.color;
    coat = with_material(coat, material_muzzle, max(0.85 * lips, 0.4 * ease(-0.17, -0.27, hair.y) * ease(0.25, 0.5, p.z)));
    coat.color = mix(plain, coat.color, mix(0.5, 1.0, max(near, muzzle_patch)));
    let stripe = blaze * (0.028 + 0.03 * oval(vec2f(0.0, p.z - 0.4), vec2f(1.0, 0.1), 0.9));
    coat = with_material(coat, material_throat, ease(0.004, -0.004, abs(given.x) + 0.005 * ragged - stripe + 0.008) * ease(0.02, 0.05, p.y) * ease(0.24, 0.3, p.z) * ease(0.93, 0.85, p.z));
    // The mouth is a dark line, which in a hunter reaches back under the eye.
    let corner = 0.68 - 0.24 * fangs - 0.1 * snout_disc;
    coat.color *= 1.0 - mix(0.6, 0.85, near) * ease(max(0.011 + 0.008 * fangs, 1.1 * pixel), 0.003, abs(mouth)) * ease(corner, corner + 0.1, p.z) * ease(0.12, 0.05, pixel);

    // The top of the jaw and the underside of the skull are the inside of the mouth.
    let inside = select(f32(hit.material == material_face) * ease(-0.72, -0.86, hit.across.y), ease(0.62, 0.8, hit.across.y), hit.material == material_muzzle);
    coat = mix_coats(coat, Coat(coat_color(material_mouth), material_mouth, 0.6), inside * ease(0.36, 0.46, p.z));
    return paint_eye(paint_nose(coat, p), mirror_x(given) - build.face.eye_at, build.face.eye, ragged);
}

fn paint_nose(face: Coat, p: vec3f) -> Coat {
    // The pad is a shield that narrows to a groove in the upper lip. On a pig it is the whole disc.
    let shield = min(p.z + 0.32 * p.y - 0.925 + 0.03 * (nose_pad - 1.0), 0.7 * (p.y + 0.078 - 0.75 * p.x));
    let pad = mix(shield, p.z - 0.975, snout_disc);
    var coat = mix_coats(face, Coat(coat_color(material_nose), material_nose, 0.4), ease(-0.006, 0.006, pad) * ease(0.0, 0.4, nose_pad));
    coat.color *= 1.0 - 0.7 * ease(0.009, 0.002, p.x) * ease(0.94, 0.97, p.z) * ease(-0.03, -0.06, p.y) * ease(0.0, 0.4, nose_pad) * (1.0 - snout_disc);
    // A nostril is a comma, whose tail runs back and up.
    let seen = vec3f(0.7 * (p.x - p.z + 1.0), p.y, 0.0);
    let comma = sd_round_cone(seen, vec3f(0.052, 0.008, 0.0), vec3f(0.125, 0.048, 0.0), 0.021, 0.005) + max(0.86 - p.z, 0.0);
    let nostril = mix(comma, distance(p.xy, vec2f(0.048, -0.005)) - 0.026 + max(1.0 - p.z, 0.0), snout_disc);
    return mix_coats(coat, Coat(0.12 * coat_color(material_nose), material_nose, 0.0), ease(0.006, -0.004, nostril));
}

// `big` is how much the eye's socket has been enlarged.
fn paint_eye(face: Coat, offset: vec3f, big: f32, ragged: f32) -> Coat {
    // `flat` is the offset as seen along the eye's gaze, with the front corner dropped.
    let ahead = dot(offset, cross(eye_gaze(), vec3f(0.0, 1.0, 0.0)));
    let flat = vec2f(ahead, offset.y + (0.2 + 0.2 * forward_eyes) * (1.0 - stylised) * ahead + 0.002) / (eye_size * big);
    let near = ease(-0.07, -0.04, dot(offset, eye_gaze()) / big);
    var coat = with_material(face, material_muzzle, 0.4 * near * oval(flat + 0.012 * ragged, vec2f(0.085, 0.06), 0.55));
    // The gland in front of a deer's eye and the rim of the lids are dark.
    let gland = oval(vec2f(flat.x - 0.08, flat.y + 0.4 * (flat.x - 0.05)), vec2f(0.045, 0.012), 0.5) * (1.0 - stylised);
    let almond = vec2f(flat.x * (1.0 + 0.25 * stylised), abs(flat.y) * (1.0 - 0.2 * stylised) + 0.18 * (1.0 - stylised) * abs(flat.x));
    let lids = Coat(min(coat_color(material_nose), vec3f(0.015)), material_nose, 0.0);
    coat = mix_coats(coat, lids, near * max(0.75 * gland * cloven * (1.0 - paws), oval(almond, vec2f(0.06, 0.038), 0.12)));
    var eye = coat_of(material_eye);
    eye.bare = 1.0;
    // A grazer's pupil is a bar, and a hunter's is round.
    eye.color *= 1.0 - 0.92 * oval(flat - vec2f(0.006 * forward_eyes, 0.0), mix(vec2f(0.026, 0.014), vec2f(0.016), max(forward_eyes, stylised)), 0.2);
    eye.color = mix(eye.color, vec3f(0.9), stylised * oval(flat - vec2f(0.012, 0.014), vec2f(0.009), 0.2));
    return mix_coats(coat, eye, near * oval(almond, vec2f(0.046, 0.03), 0.08));
}

// `p` is the posed point, in H.
fn paint_ear(hit: mq_Hit, p: vec3f, ragged: f32) -> Coat {
    let ear = mq_rig.painter.ears[u32(to_frame(mq_rig.painter.head, p).x < 0.0)];
    let outward = abs(dot(p - ear.root, cross(ear.along, ear.facing)));
    let width = mq_rig.painter.animal.ear.y * 0.8 * ear_width_at(hit.along);
    let from_rib = outward / max(width, 1e-3) + 0.12 * ragged;
    let hollow = ease(0.05, 0.35, dot(hit.normal, ear.facing)) * ease(0.14, 0.32, hit.along);
    // Pale hair fringes a dark middle, inside a dark rim.
    var coat = with_material(coat_of(material_face), material_ear, hollow * ease(0.95, 0.7, from_rib));
    coat.color *= 1.0 - 0.65 * hollow * ease(0.4, 0.05, from_rib) * ease(0.85, 0.4, hit.along);
    coat.color *= 1.0 - 0.6 * max(ease(0.8, 1.05, from_rib) * ease(0.3, 0.5, hit.along), ease(0.85, 1.0, hit.along));
    return coat;
}
