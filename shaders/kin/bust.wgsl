// Builds the bust: the head on a neck and the slope of the shoulders, cut level to stand on the
// ground. Start reading here for the figure `head`.

struct Bust {
    eye_left: vec3f,
    eye_right: vec3f,
    mouth: vec3f,
    tusk_left: vec3f,
    tusk_right: vec3f,
    head: vec3f,
    face: Face,
    // Worn hair and beards read these, to match the wearer's own colour.
    hair_red: f32,
    hair_green: f32,
    hair_blue: f32,
}

fn rig() -> Bust {
    var bust: Bust;
    let unit_m = 0.01 * head_size;
    bust.head = vec3f(0.0, 21.0 * unit_m, 0.0);
    bust.face = find_face(bust.head, unit_m);
    bust.eye_left = from_head(bust.face.socket, 1.0, bust.face);
    bust.eye_right = from_head(bust.face.socket, -1.0, bust.face);
    bust.mouth = from_head(bust.face.lips, 1.0, bust.face);
    bust.tusk_left = tusk_point(1.0, bust.face);
    bust.tusk_right = tusk_point(-1.0, bust.face);
    let hue = net_hair_color();
    bust.hair_red = hue.r;
    bust.hair_green = hue.g;
    bust.hair_blue = hue.b;
    return bust;
}

fn bust_neck(h: vec3f) -> f32 {
    let girth = net_neck_girth();
    let column = sd_round_cone(h, vec3f(0.0, -5.0, -1.6), vec3f(0.0, -18.0, -2.6), 5.1 * girth, 5.4 * girth);
    // The cord from behind the ear to the breastbone is what makes a cylinder a neck.
    let cord = sd_round_cone(h, vec3f(4.0 * girth, -5.5, -2.0), vec3f(1.5, -18.0, 5.3 * girth - 2.8),
        1.65 * girth, 0.8);
    // A beast's nape runs straight up to the skull.
    let beast = max(fur, birdness());
    let slope = sd_round_cone(h, vec3f(1.0, -13.5 + 8.0 * beast, -4.2 - fur),
        vec3f(4.0 + 4.0 * girth, -20.5, -3.2), 3.4 * girth, 3.2 * girth);
    let chest = sd_ellipsoid(h - vec3f(0.0, -23.0, -2.4), vec3f(5.5 + 6.0 * girth, 6.5, 3.0 + 5.4 * girth));
    return smooth_union(smooth_union(column, cord, 1.1), smooth_union(slope, chest, 1.5), 2.0);
}

fn shape(p: vec3f) -> f32 {
    let face = mq_rig.face;
    // The head's own field levels off far away, so a ball supplies the distance there.
    let ball_m = distance(p, face.centre) - 3.0 * face.reach * face.unit_m;
    return max(head_shape(p, face.unit_m * bust_neck(head_space(p, face)), face), max(-p.y, ball_m));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    return paint_head(bare_skin(hit.position, hit.pixel_m), hit, mq_rig.face);
}
