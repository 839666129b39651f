// Builds the long hair: the mane under the throat, the crest along the neck and the back, and the ruff round the cheeks.
// Each lock is a tube of three stations that ends in a point.

// Returns three random numbers from 0 to 1 for one lock of one kind.
fn lock_chances(lock: i32, kind: i32) -> vec3f {
    return vec3f(noise_hash(vec3i(lock, kind, seed)), noise_hash(vec3i(lock, kind + 1, seed)), noise_hash(vec3i(lock, kind + 2, seed)));
}

// Returns a point in the mane, `round_deg` round the neck from the throat line, and the share `out`
// of the way from the middle to the mane's edge.
fn mane_point(bones: Skeleton, share: f32, round_deg: f32, out: f32) -> vec3f {
    let under = -quarter_turn_up(normalize(bones.nape - bones.neck_base));
    let radii = neck_radii(share);
    let round = raised(round_deg);
    let deep = radii.x + 0.55 * mane_fall(share) * saturate(round.z);
    return neck_point(bones, share) + out * (under * deep * round.z + vec3f(radii.y * round.y, 0.0, 0.0));
}

// Broad locks overlap like tiles, down and back along the neck. Only their tips leave it.
fn lay_mane(now: Skeleton, rest: Skeleton) {
    for (var lock = 0; lock < select(0, 35, animal.mane > 0.015); lock++) {
        let random = lock_chances(lock, 1);
        let column = f32(lock % 7 - 3);
        let row = f32(lock / 7) + 0.5 * abs(column) % 1.0 + 0.5 * random.x;
        let share = mix(mix(0.6, 0.44, maleness()), 1.0, row / 5.0);
        let fall = mane_fall(share) * mix(0.7, 1.15, random.z) * (1.0 - 0.2 * abs(column));
        let girth = min(0.016 + 0.2 * animal.mane, 0.04) * (1.0 - 0.1 * shagginess) * mix(0.85, 1.15, random.y);
        start_tube(material_mane, part_neck, 0.012 + 0.004 * shagginess, false);
        for (var index = 0u; index < 3u; index++) {
            let tip = 0.5 * f32(index);
            let at = share - (0.06 + 1.1 * animal.mane + 0.24 * shagginess) * mix(0.8, 1.2, random.y) * tip;
            let round_deg = (30.0 * column + 14.0 * (random.y - 0.5)) * (1.0 - 0.24 * tip);
            let sunk = girth * mix(1.1, 0.0, sqrt(tip)) / neck_radii(at).y;
            let out = 1.0 - sunk * mix(0.6, 1.0, abs(sin(radians(round_deg)))) + 0.1 * ease(0.7, 1.0, share) * tip;
            let drop = vec3f(0.0, -0.42 * fall * tip * tip, 0.0);
            let radii = girth * vec2f(1.0, 0.85) * array(0.8, 0.9, 0.14)[index];
            add_station(mane_point(now, at, round_deg, out) + drop, mane_point(rest, at, round_deg, out) + drop, radii, vec3f(0.0));
        }
    }
}

// Returns a frame on the top line. `place` runs from -1 at the loins, through 0 at the withers, to 1 at the poll.
fn crest_frame(bones: Skeleton, place: f32) -> mat4x3f {
    let along = normalize(bones.nape - bones.neck_base);
    let share = mix(0.3, 1.1, saturate(place));
    let on_neck = neck_point(bones, share) + (neck_radii(min(share, mix(0.7, 1.0, low_head))).x - 0.008 - 0.02 * low_head) * quarter_turn_up(along);
    let x = mix(chest_reach - 0.22, 0.3 - rump_reach, saturate(-place));
    let on_back = from_frame(bones.body, on_torso(vec3f(0.0, torso_section(x).x - 0.012, x)));
    let poll = from_frame(bones.head, on_face(vec3f(0.0, 0.17, 0.06)));
    let origin = mix(mix(on_back, on_neck, ease(0.0, 0.3, place)), poll, ease(0.55, 1.0, place));
    return pitched_frame(origin, normalize(mix(forward_of(bones.body), along, 0.8 * ease(-0.1, 0.3, place))), 1.0);
}

// The crest stands as bristles, or falls to both sides.
fn lay_crest(now: Skeleton, rest: Skeleton, bones: Bones) {
    for (var lock = 0; lock < select(0, 36, crest_length > 0.01); lock++) {
        let random = lock_chances(lock, 4);
        let place = mix(-crest_reach, 1.0, (f32(lock) + 0.6 * random.x) / 35.6);
        let fullness = (0.3 + 0.7 * ease(-crest_reach - 0.05, 0.35 - 0.6 * crest_reach, place)) * (1.0 - 0.55 * ease(0.7, 1.0, place));
        let tall = crest_length * (1.0 - 0.6 * animal.calf) * mix(0.6, 1.15, random.y) * fullness;
        let girth = 0.012 + 0.09 * crest_length + 0.01 * crest_reach;
        let clear = max(neck_radii(mix(0.3, 1.0, saturate(place))).y, 0.06) * mix(0.5, 1.0, fullness);
        let tip = mix(vec3f(0.8 * tall * random.z, (0.72 - 0.35 * random.z) * tall, -1.15 * tall), vec3f(clear + 0.012, -0.8 * tall, -0.6 * tall), crest_fall);
        let bend = mix(vec3f(0.4 * tall * random.z, (0.42 - 0.2 * random.z) * tall, -0.45 * tall), vec3f(0.72 * clear, -0.14 * tall, -0.14 * tall), crest_fall);
        if place > 0.85 {
            mq_follow(bones.Head, bones.Head);
        } else {
            mq_follow(bones.Hips, bones.UpperNeck);
        }
        start_tube(material_mane, part_tail, mix(0.014, 0.004, crest_fall), false);
        for (var index = 0u; index < 3u; index++) {
            let p = on_side(u32(lock % 2), array(vec3f(0.0, 0.008 * crest_fall, 0.0), bend, tip)[index]);
            let radii = girth * vec2f(1.0, 1.1) * array(1.0, mix(0.52, 0.85, crest_fall), mix(0.08, 0.12, crest_fall))[index];
            add_station(from_frame(crest_frame(now, place), p), from_frame(crest_frame(rest, place), p), radii, vec3f(0.0));
        }
    }
    // A falling crest has a forelock.
    mq_follow(bones.Head, bones.Head);
    for (var lock = -1.0; lock <= select(-2.0, 1.0, crest_length * crest_fall > 0.03); lock += 1.0) {
        let reach = 1.5 * crest_length * crest_fall * (1.0 - 0.2 * abs(lock));
        start_tube(material_mane, part_tail, 0.004, false);
        add_to_head(now, rest, vec3f(0.0, 0.2, 0.14), vec2f(0.045), false, vec3f(0.0));
        add_to_head(now, rest, vec3f(0.035 * lock, 0.215, 0.16 + 0.55 * reach), vec2f(0.028, 0.04), false, vec3f(0.0));
        add_to_head(now, rest, vec3f(0.06 * lock, 0.19 - 0.015 * abs(lock), 0.2 + reach), vec2f(0.008), false, vec3f(0.0));
    }
}

// The ruff sweeps back from the cheeks, and so makes the head broad and pointed from the front.
fn lay_ruff(now: Skeleton, rest: Skeleton) {
    for (var lock = 0u; lock < select(0u, 10u, ruff > 0.02); lock++) {
        let row = f32(lock / 2u);
        let round = raised(14.0 - 21.0 * row);
        let way = vec3f(round.z, 1.15 * round.y, 0.0);
        let root = vec3f(0.0, -0.04, 0.3) + 0.11 * way;
        let tip = vec3f(0.0, -0.06 - 0.06 * ruff, 0.24 - 0.27 * ruff) + (0.16 + ruff * (0.06 + 0.015 * (row % 2.0))) * way;
        start_tube(material_eye, part_head, 0.025, false);
        add_to_head(now, rest, on_side(lock % 2u, root), vec2f(0.07), false, vec3f(0.0));
        add_to_head(now, rest, on_side(lock % 2u, mix(root, tip, 0.55)), vec2f(0.03 + 0.05 * ruff), false, vec3f(0.0));
        add_to_head(now, rest, on_side(lock % 2u, tip), vec2f(0.012), false, vec3f(0.0));
    }
}
