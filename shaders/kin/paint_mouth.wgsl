// Paints the teeth, the gums and the tongue.

fn paint_teeth(h: vec3f, skull_cm: f32, face: Face) -> mq_Surface {
    let j = jaw_space(h, jaw_drop());
    let upper = above_mouth(h, face) + above_mouth(j, face) > -0.4;
    let from_edge = select(-0.1 - above_mouth(j, face), above_mouth(h, face) + 0.3, upper);
    // The upper front teeth are the widest.
    let round = h.x + 0.5 * max(face.lips.z - 1.2 - select(j.z, h.z, upper), 0.0);
    let off_middle = 2.0 * abs(fract(select(1.75 * round, round * (1.15 + 0.12 * round), upper)) - 0.5);
    let between = ease(0.75, 1.0, off_middle + 0.25 * ease(0.3, 0.0, from_edge)) * (1.0 - nose_pad);
    let bite = ease(0.14, 0.03, abs(above_mouth(j, face) + 0.2)) * ease(2.0, 1.0, jaw_drop());
    let shade = (1.0 - 0.5 * between) * (1.0 - 0.7 * bite) * mix(1.15, 0.6, ease(0.5, 1.1, h.x / face.corner.x));
    let in_throat = -above_mouth(h, face) > 0.5 + 0.3 * nose_pad && above_mouth(j, face) > 0.3 + 0.5 * nose_pad;
    let deep = mix(behind_lips(select(j, h, upper), face), -skull_cm - overbite(h, j, face), nose_pad);
    if in_throat || deep > 1.35 {
        return hard_surface(mouth_lining(h, j, face), 0.15, material_mouth);
    }
    if from_edge + 0.2 * off_middle * off_middle > 1.05 {
        return hard_surface(vec3f(0.36, 0.1, 0.1), 0.6, material_mouth);
    }
    return hard_surface(tooth_color * shade, 0.6, material_tooth);
}

// The mouth is dark at the throat, with a tongue on its floor.
fn mouth_lining(h: vec3f, j: vec3f, face: Face) -> vec3f {
    let tongue = ease(0.9, 0.3, above_mouth(j, face)) * ease(0.75, 0.5, h.x / face.corner.x)
        * (1.0 - 0.4 * ease(0.25, 0.0, h.x));
    return mix(vec3f(0.05, 0.008, 0.01), vec3f(0.3, 0.07, 0.07), tongue);
}
