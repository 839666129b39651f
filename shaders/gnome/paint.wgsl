// Paints the gnome. `paint` finds the nearest part, and then calls the noise once for each size of
// grain, with that part's frequency. A software GPU would pay for a call in every branch.

// These follow the order of the knob file's `materials`.
const material_robe = 0u;
const material_skin = 1u;
const material_hair = 2u;
const material_hat = 3u;
const material_leather = 4u;
const material_wool = 5u;
const material_metal = 6u;

fn nearest_material(parts: Parts) -> u32 {
    let cloth = min(parts.robe, parts.sleeve);
    let leather = min(parts.boot, parts.belt);
    let body = min(min(cloth, leather), min(parts.mitten, parts.buckle));
    let nearest = min(min(body, parts.hat), min(parts.skin, parts.hair.distance));
    var material = material_robe;
    material = select(material, material_leather, leather <= nearest);
    material = select(material, material_wool, parts.mitten <= nearest);
    material = select(material, material_metal, parts.buckle <= nearest);
    material = select(material, material_skin, parts.skin <= nearest);
    material = select(material, material_hair, parts.hair.distance <= nearest);
    return select(material, material_hat, parts.hat <= nearest);
}

// The trousers are counted in the boots' distance, so this tells the two apart.
fn is_on_trousers(p: vec3f, material: u32, parts: Parts) -> bool {
    return shows_trousers() && material == material_leather && trousers_part(p) < min(parts.boot + 1e-4, parts.belt);
}

// Returns where a point of this material lies in the rest pose, so that its paint moves with it.
fn rest_position(p: vec3f, material: u32, parts: Parts) -> vec3f {
    let to_rest = rest_transforms();
    let is_boot = material == material_leather && parts.boot < parts.belt;
    let is_arm = material == material_wool || (material == material_robe && parts.sleeve < parts.robe);
    let is_head = material == material_skin || material == material_hair || material == material_hat;
    if is_on_trousers(p, material, parts) {
        let shins = mat2x3f(from_frame(to_rest.limbs[0].shin, p), from_frame(to_rest.limbs[1].shin, p));
        return select(shins[0], shins[1], shins[1].x > shins[0].x);
    }
    let left = select(from_frame(to_rest.limbs[1].fore, p), from_frame(to_rest.limbs[1].foot, p), is_boot);
    let right = select(from_frame(to_rest.limbs[0].fore, p), from_frame(to_rest.limbs[0].foot, p), is_boot);
    let middle = select(elbow_point(), heel_point() + vec3f(0.025, 0.05, 0.08), is_boot);
    let on_limb = select(left, right * vec3f(-1.0, 1.0, 1.0), distance(right, middle) < distance(left, middle));
    let on_body = select(to_trunk_rest_pose(p), from_frame(to_rest.head, p), is_head);
    return select(p, select(on_body, on_limb, is_boot || is_arm), is_posed());
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let pixel = hit.pixel_m / stature;
    let parts = measure_parts(hit.position / stature);
    let nearest = nearest_material(parts);
    let p = rest_position(hit.position / stature, nearest, parts);
    let is_seat = !wears_robe && nearest == material_robe && parts.robe < parts.sleeve && p.y < belt_y;
    let is_trousers = is_seat || is_on_trousers(hit.position / stature, nearest, parts);
    let material = select(nearest, material_wool, is_trousers);
    let is_hair = material == material_hair;

    // Hair's grain is laid out by lock, each about 0.06 wide, so that strands follow the carving.
    let at = select(p, vec3f(0.06 * parts.hair.lock, p.y, p.x), is_hair);
    let strength = 0.4 * grain;
    let broad = select(vec3f(9.0), vec3f(20.0, 4.0, 5.0), is_hair);
    let middling = select(vec3f(34.0), vec3f(75.0, 6.0, 6.0), is_hair);
    // Felt has no direction; the robe's weft runs level.
    let cloth = select(vec3f(150.0), vec3f(90.0, 190.0, 90.0), material == material_robe);
    let fine = select(cloth, vec3f(190.0, 9.0, 9.0), is_hair);
    let wear = strength * noise_grain(at, broad, pixel);
    let mottle = strength * noise_grain(at, middling, pixel);
    let fibre = strength * noise_grain(at, fine, pixel);

    var look: mq_Surface;
    var roughness = 0.08;
    if material == material_skin {
        look = paint_face(p, pixel);
        look.color *= 1.0 + vec3f(0.04, 0.1, 0.1) * wear;
        roughness = 0.05;
    } else if is_hair {
        // Grooves are darker and yellower, which keeps the locks apart in flat light.
        let parting = groove(parts.hair.lock) * ease(0.04, 0.015, pixel);
        let grey = saturate(0.2 + 0.5 * parting + 0.4 * wear);
        look.color = net_hair_color() * (0.9 - vec3f(0.42, 0.44, 0.46) * grey);
        look.scatter = 0.7;
        look.gloss = 0.1;
        roughness = 0.2;
    } else if material == material_hat {
        look.color = hat_paint(p, hit.normal, wear, pixel);
        look.scatter = 0.3;
        roughness = 0.13;
    } else if material == material_leather {
        look.color = leather_paint(p, hit.normal, wear + 0.5 * mottle, pixel);
        look.gloss = 0.3;
    } else if is_trousers {
        look.color = bleached(mix(0.5 * mitten_color, robe_color, 0.2), hit.normal, wear);
        roughness = 0.2;
    } else if material == material_wool {
        look.color = mitten_paint(p, hit.normal, wear, pixel);
        look.scatter = 0.4;
        roughness = 0.12;
    } else if material == material_metal {
        look.color = buckle_color * (0.75 + 0.25 * mottle);
        look.gloss = 0.6;
        look.metal = 0.8;
    } else {
        look.color = robe_paint(p, hit.normal, parts.sleeve < parts.robe, wear, pixel);
        roughness = 0.18;
    }
    let speckle = roughness * (fibre + 0.6 * mottle);
    look.color *= max(1.0 + speckle, 0.0);
    // Tilting the normal sideways makes ridges of the strands.
    look.bump += speckle * vec3f(hit.normal.z, 0.7, -hit.normal.x);
    look.rim = rim_light * vec3f(0.95, 0.72, 0.44);
    look.material = material;
    return look;
}
