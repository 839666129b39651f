// Builds a pipe with a curved stem, which hangs from the corner of the mouth.

struct Wearer { mouth: mq_Anchor }

struct Pipe { bowl: vec3f }

fn rig(wearer: Wearer) -> Pipe {
    let lips = wearer.mouth.position + vec3f(-0.016, 0.0, -0.012);
    let end = lips + stem_length * vec3f(-0.42, -0.42, 0.8);
    tube(0u, 0u, 0.0, true);
    for (var share = 0.0; share <= 1.0; share += 0.25) {
        let at = bezier(lips, lips + stem_length * vec3f(-0.22, 0.04, 0.5), end, share) - vec3f(0.0, 0.12 * stem_length * sin(PI * share) * share, 0.0);
        tube_to(at, vec2f(0.0035 + 0.003 * share), at);
    }
    return Pipe(end + bowl_size * vec3f(-0.3, 0.0, 0.55));
}

fn shape(p: vec3f) -> f32 {
    let b = (p - mq_rig.bowl) / bowl_size;
    let bowl = smooth_intersection(sd_ellipsoid(b - vec3f(0.0, 0.65, 0.0), vec3f(1.0, 1.4, 1.0)), b.y - 1.45, 0.15);
    return bowl_size * smooth_cut(bowl, sd_capsule(b, vec3f(0.0, 1.7, 0.0), vec3f(0.0, 3.0, 0.0), 0.66), 0.1);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let b = (hit.position - mq_rig.bowl) / bowl_size;
    let is_ember = !hit.on_tube && length(b.xz) < 0.52 && b.y > 0.8;
    var finish = wood(select(wood_color, 0.15 * wood_color, hit.on_tube && hit.along < 0.5), 0u);
    finish.gloss = 0.5;
    if is_ember {
        finish = horn(vec3f(0.9, 0.2, 0.03), 1u);
    }
    var look = finished(finish, 2.0 * hit.position, hit);
    look.glow = 1.2 * f32(is_ember);
    return look;
}
