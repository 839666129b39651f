// Paints the animal: picks the markings for the part that was hit, and lays hair over them.

// Returns two noises, for coarse tufts and for fine hairs, that lie `lie_deg` above level.
fn hair_at(p: vec3f, lie_deg: f32, pixel: f32, shortness: f32) -> vec2f {
    let lie = raised(lie_deg);
    let strand = vec3f(p.x, dot(p, quarter_turn_up(lie)), dot(p, lie));
    return vec2f(
        noise_grain(strand, vec3f(48.0, 48.0, 11.0 * shortness), pixel),
        noise_grain(strand, vec3f(150.0, 150.0, 30.0 * shortness), pixel),
    );
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let build = mq_rig.painter.animal;
    let rest = hit.rest / build.unit_m;
    let pixel = hit.pixel_m / build.unit_m;
    let posed = hit.position / build.unit_m;
    // Shoulders, hams and the neck's root slide under the skin, so their markings stay with the torso.
    let is_limb = hit.part == part_leg || hit.part == part_muscle;
    let is_face = hit.part == part_head;
    let slides = select(f32(is_limb) * ease(0.36, 0.52, rest.y - build.lift), 1.0, hit.part == part_neck || is_face);
    let skin = mix(rest, to_frame(mq_rig.painter.body, posed), slides);
    let p = vec3f(skin.x / max(build.width, 0.1), skin.y - build.lift, skin.z / build.torso);

    // The head's hair shortens toward the face, with no seam at the jaw.
    let in_head = select(to_frame(mq_rig.painter.head, posed), to_frame(mq_rig.painter.rest_head, rest), is_face);
    let is_near_head = is_face || hit.part == part_neck;
    let facial = f32(is_near_head) * ease(-0.1, 0.36, in_head.z + 0.25 * in_head.y) * ease(-0.6, -0.35, in_head.y);

    // Hair lies back and a little down along the body, and hangs on the neck, the legs and the tail.
    let is_lock = hit.part == part_tail && (hit.material == material_mane || brush_length > 0.02);
    let maned = max(ease(-0.02, 0.14, p.z - chest_reach + cape_reach) * ease(0.48, 0.62, p.y), f32(hit.part == part_neck) * ease(0.62, 0.48, p.y));
    let long = max(max(maned * ease(-0.02, 0.1, build.mane), shagginess * ease(0.1, 0.5, rest.y)) * (1.0 - facial), f32(is_lock));
    let hangs = max(max(maned * (1.0 - 0.8 * low_head), f32(is_lock)), ease(0.6, 0.46, p.y) * f32(is_limb)) * (1.0 - facial);
    let lying = hair_at(select(skin, 2.0 * rest, is_face), select(22.0 + 18.0 * shagginess, -20.0, is_face), select(1.0, 2.0, is_face) * pixel, 1.0);
    let hanging = hair_at(rest, select(62.0, 80.0, (rest.y - build.lift < 0.56 && hit.part != part_neck) || is_lock), pixel, 0.6);
    let hair = mix(lying, hanging, hangs) * (1.0 - 0.75 * stylised);
    let mottle = noise_grain(rest + f32(seed % 64), vec3f(9.0), pixel);
    let ragged = 0.7 * hair.x + 0.5 * hair.y;

    var coat: Coat;
    var furrows = 0.0;
    if hit.part == part_antler {
        furrows = antler_furrows(hit, rest, pixel);
        coat = paint_antler(hit, length(in_head), furrows);
    } else if hit.part == part_ear {
        coat = paint_ear(hit, posed, 0.6 * hair.y);
    } else {
        coat = paint_hide(hit, p, ragged + 0.4 * mottle);
        if is_near_head {
            coat = paint_face(hit, coat, in_head, ragged);
        }
    }

    let hairy = f32(hit.part != part_antler) * select(1.0, 0.4, hit.part == part_ear) * hair_grain * saturate(1.0 - 2.0 * coat.bare);
    let grain = hairy * dot(hair, mix(vec2f(0.075, 0.16), vec2f(0.17, 0.3), max(long, 0.3 * facial)));
    var look: mq_Surface;
    look.color = coat.color * exp(grain + 0.13 * hairy * mottle);
    look.color = max(mix(vec3f(dot(look.color, vec3f(0.33))), look.color, 1.0 + 0.15 * stylised), vec3f(0.0)) * (1.0 + 0.25 * stylised);
    look.bump = (0.7 * grain + 0.35 * furrows) * vec3f(hit.normal.z, 0.6, -hit.normal.x);
    // Relief is for the flanks, where the side view does not smear.
    let flank = ease(0.2, 0.7, abs(dot(hit.normal, mq_rig.painter.body[0]))) * f32(!is_face && hit.part != part_ear && hit.part != part_antler);
    let form = flank * (1.0 - 0.7 * max(shagginess, stylised)) * relief(p.zy);
    look.color *= max(1.0 + 16.0 * form.x, 0.3);
    look.bump -= vec3f(0.0, form.z, form.y);
    look.gloss = mix(0.04 + 0.3 * sleekness, 0.9, coat.bare);
    look.scatter = 0.3 * (1.0 - coat.bare);
    // The tips of the hair catch the light along the outline.
    look.rim = rim_light * (0.25 * vec3f(0.95, 0.75, 0.5) + coat.color);
    look.material = coat.material;
    return look;
}
