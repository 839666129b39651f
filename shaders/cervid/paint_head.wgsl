// Paints the face and the ears. The head is rigid, so it is painted in its own space, in head
// lengths.

// `given` is in the head's space. The face fades into `hide`, the neck's coat, behind the cheek.
fn paint_face(hit: mq_Hit, hide: Coat, given: vec3f, ragged: f32) -> Coat {
    let calf = mq_rig.painter.animal.calf;
    var p = mirror_x(given);
    // The lower jaw is painted shut.
    let shut = jaw_hinge + rotate_x(p - jaw_hinge, -jaw_open(pose));
    let is_jaw = p.y < -0.135 - 0.5 * jaw_open(pose) * max(p.z - 0.5, 0.0) - 0.15 * jaw_open(pose);
    p = select(p, shut, is_jaw);
    p.z = min(p.z, 0.42) + max(p.z - 0.42, 0.0) / (1.0 - 0.24 * calf);
    p = vec3f((p.xy + vec2f(0.0, 0.1)) / max(muzzle_taper(p.z), 0.1) - vec2f(0.0, 0.1), p.z);
    let hair = p + 0.014 * ragged;

    var coat = with_material(hide, material_face, ease(0.14, 0.4, hair.z + 0.2 * hair.y) * ease(-0.36, -0.26, hair.y));
    let bib = oval(vec2f(hair.z - 0.32, hair.y + 0.4), vec2f(0.2, 0.2), 0.4) * ease(0.17, 0.08, hair.x);
    coat = with_material(coat, material_throat, throat_patch * bib);
    if hit.part != part_head {
        return coat;
    }

    // A dark cap on the forehead runs down the bridge of the nose.
    let cap = oval(vec2f(hair.x, hair.z - 0.32), vec2f(0.12, 0.22), 0.45) + 0.7 * ease(0.08, 0.02, hair.x) * ease(0.4, 0.7, p.z);
    coat.color *= 1.0 - dark_forehead * saturate(cap) * ease(0.0, 0.05, p.y);
    // The hollow under the cheekbone is in shade.
    coat.color *= 1.0 - 0.22 * oval(vec2f(hair.z - 0.56, hair.y + 0.06), vec2f(0.13, 0.06), 0.8);
    let mouth = p.y + 0.122 + 0.012 * ease(0.8, 0.66, p.z);
    // Far away the mouth is one soft line on a plain muzzle, since finer marks would read as teeth.
    let pixel = hit.pixel_m / (mq_rig.painter.animal.unit_m * mq_rig.painter.animal.head);
    let near = ease(0.022, 0.006, pixel);
    let lips = ease(0.7, 0.9, hair.z) * ease(0.03, -0.09, hair.y);
    let plain = coat.color;
    coat = with_material(coat, material_muzzle, max(0.85 * lips, 0.4 * ease(-0.17, -0.27, hair.y) * ease(0.25, 0.5, p.z)));
    coat.color = mix(plain, coat.color, mix(0.5, 1.0, near));
    // The lower lip has a dark spot, and the mouth is a dark line.
    coat.color *= 1.0 - 0.55 * near * oval(vec2f(hair.z - 0.8, mouth + 0.02), vec2f(0.055, 0.026), 0.7);
    coat.color *= 1.0 - mix(0.6, 0.85, near) * ease(max(0.011, 1.1 * pixel), 0.003, abs(mouth)) * ease(0.68, 0.8, p.z) * ease(0.12, 0.05, pixel);

    // An open mouth is dark inside.
    let gape = abs(dot(hit.normal, normalize(mq_rig.painter.head[1])));
    coat.color *= 1.0 - 4.2 * jaw_open(pose) * ease(0.5, 0.8, gape) * ease(0.075, 0.045, abs(mouth)) * ease(0.45, 0.55, p.z);

    var nose = coat_of(material_nose);
    nose.bare = 0.5;
    nose.color *= 1.0 - 0.9 * oval(vec2f(p.x - 0.055, p.y + 0.012 - 0.5 * (p.x - 0.055)), vec2f(0.032, 0.018), 0.3);
    coat = mix_coats(coat, nose, ease(0.9, 0.92, p.z + 0.2 * p.y - 2.0 * p.x * p.x) * ease(-0.095, -0.075, p.y - 0.35 * p.x));
    return paint_eye(coat, mirror_x(given) - eye_in_head, ragged);
}

fn paint_eye(face: Coat, offset: vec3f, ragged: f32) -> Coat {
    // `flat` is the offset as seen along the eye's gaze, with the front corner dropped.
    let ahead = dot(offset, vec3f(-0.35, 0.0, 0.94));
    let flat = vec2f(ahead, offset.y + 0.2 * ahead + 0.002) / eye_size;
    let near = ease(-0.07, -0.04, offset.x + 0.35 * offset.z);
    var coat = with_material(face, material_muzzle, 0.4 * near * oval(flat + 0.012 * ragged, vec2f(0.085, 0.06), 0.55));
    // The gland in front of the eye and the rim of the lids are dark.
    let gland = oval(vec2f(flat.x - 0.08, flat.y + 0.4 * (flat.x - 0.05)), vec2f(0.045, 0.012), 0.5);
    let almond = vec2f(flat.x, abs(flat.y) + 0.18 * abs(flat.x));
    coat = with_material(coat, material_nose, near * max(0.75 * gland, oval(almond, vec2f(0.06, 0.038), 0.12)));
    var eye = coat_of(material_eye);
    eye.bare = 1.0;
    eye.color *= 1.0 - 0.85 * oval(flat, vec2f(0.026, 0.014), 0.2);
    return mix_coats(coat, eye, near * oval(almond, vec2f(0.046, 0.03), 0.08));
}

// `p` is the posed point, in H.
fn paint_ear(hit: mq_Hit, p: vec3f, ragged: f32) -> Coat {
    let ear = mq_rig.painter.ears[u32(to_frame(mq_rig.painter.head, p).x < 0.0)];
    let outward = abs(dot(p - ear.root, cross(ear.along, ear.facing)));
    let width = mq_rig.painter.animal.ear.y * mix(0.25, 0.8, sin(3.0 * saturate(hit.along * hit.along * 0.4 + 0.6 * hit.along)));
    let from_rib = outward / max(width, 1e-3) + 0.12 * ragged;
    let hollow = ease(0.05, 0.35, dot(hit.normal, ear.facing)) * ease(0.14, 0.32, hit.along);
    // Pale hair fringes a dark middle, inside a dark rim.
    var coat = with_material(coat_of(material_face), material_ear, hollow * ease(0.95, 0.7, from_rib));
    coat.color *= 1.0 - 0.65 * hollow * ease(0.4, 0.05, from_rib) * ease(0.85, 0.4, hit.along);
    coat.color *= 1.0 - 0.6 * max(ease(0.8, 1.05, from_rib) * ease(0.3, 0.5, hit.along), ease(0.85, 1.0, hit.along));
    return coat;
}
