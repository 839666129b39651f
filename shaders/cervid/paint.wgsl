// The painter: picks the markings for the part that was hit, and lays hair over them.

fn paint(hit: mq_Hit) -> mq_Surface {
    let build = mq_rig.painter.animal;
    let rest = hit.rest / build.unit_m;
    let pixel = hit.pixel_m / build.unit_m;
    let posed = hit.position / build.unit_m;
    // Shoulders and hams slide under the skin, so high on a limb the markings stay with the torso.
    let is_limb = hit.part == part_leg || hit.part == part_muscle;
    let skin = mix(rest, within(mq_rig.painter.body, posed), f32(is_limb) * ease(0.5, 0.68, rest.y - build.lift));
    let p = vec3f(skin.x / max(build.width, 0.1), skin.y - build.lift, skin.z / build.torso);

    // Hair lies back and a little down along the body, and hangs on the neck and legs.
    let is_long = hit.part == part_neck || (p.z > chest_reach - cape_reach + 0.08 && p.y > 0.55 && hit.part != part_head);
    let hangs = is_long || p.y < 0.52;
    let is_face = hit.part == part_head;
    let lie = select(select(raised(22.0), raised(70.0), hangs), raised(-20.0), is_face);
    // The face's hair is short.
    let strand = select(1.0, 2.2, is_face) * vec3f(rest.x, dot(rest, square_up(lie)), dot(rest, lie));
    let fineness = select(1.0, 2.2, is_face) * pixel;
    let tufts = noise_grain(strand, vec3f(48.0, 48.0, 11.0), fineness);
    let hairs = noise_grain(strand, vec3f(140.0, 140.0, select(30.0, 16.0, is_long)), fineness);
    let mottle = noise_grain(rest + f32(seed % 64), vec3f(9.0), pixel);
    let ragged = 0.7 * tufts + 0.5 * hairs;

    var coat: Coat;
    if hit.part == part_antler {
        coat = paint_antler(hit, rest, pixel);
    } else if hit.part == part_ear {
        coat = paint_ear(hit, posed, ragged);
    } else {
        coat = paint_hide(hit, p, ragged + 0.4 * mottle);
        if hit.part == part_head || hit.part == part_neck {
            coat = paint_face(hit, coat, within(mq_rig.painter.head, posed), ragged);
        }
    }

    let shaggy = f32(is_long) * ease(-0.02, 0.1, build.mane);
    let hairy = f32(hit.part != part_antler) * hair_grain * saturate(1.0 - 2.0 * coat.bare);
    let grain = hairy * (mix(0.075, 0.42, shaggy) * tufts + mix(0.16, 0.45, shaggy) * hairs);
    var look: mq_Surface;
    look.color = coat.color * max(1.0 + grain + 0.13 * hairy * mottle, 0.0);
    look.bump = 0.7 * grain * vec3f(hit.normal.z, 0.6, -hit.normal.x);
    // Relief is for the flanks, where the side view does not smear.
    let flank = ease(0.2, 0.7, abs(hit.normal.x)) * f32(hit.part != part_head && hit.part != part_ear && hit.part != part_antler);
    let form = flank * relief(p.zy);
    look.color *= max(1.0 + 16.0 * form.x, 0.3);
    look.bump -= vec3f(0.0, form.z, form.y);
    look.gloss = mix(0.04, 0.9, coat.bare);
    look.scatter = 0.3 * (1.0 - coat.bare);
    // The tips of the hair catch the light along the outline.
    look.rim = rim_light * (0.25 * vec3f(0.95, 0.75, 0.5) + coat.color);
    look.material = coat.material;
    return look;
}
