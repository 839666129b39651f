// Defines what hair and beards share. They lie in the head socket's space, where the brow is at y =
// 0. Each has a `lock_at`, whose value grows by 1 with each lock, across the flow of the hair.

struct Wearer {
    mouth: mq_Anchor, skull_width: f32, skull_dome: f32, jaw_width: f32,
    hair_red: f32, hair_green: f32, hair_blue: f32,
}

fn rig(wearer: Wearer) -> Wearer {
    return wearer;
}

fn skull(p: vec3f) -> f32 {
    let dome = mq_rig.skull_dome;
    return sd_ellipsoid(p - vec3f(0.0, 0.01 * dome, -0.007), vec3f(0.073 * mq_rig.skull_width, 0.082 * dome, 0.094));
}

// Returns a distance that is positive on the face, the ears and the neck.
fn past_hairline(p: vec3f) -> f32 {
    let parting = 3.0 * p.x * p.x * ease(0.02, 0.07, p.z);
    let edge = mix(-0.075, 0.002, ease(-0.06, 0.0, p.z)) + 0.052 * mq_rig.skull_dome * ease(0.02, 0.075, p.z) - parting;
    return 0.45 * (edge - p.y);
}

// Builds the hair on the scalp, `depth` deep in the middle of each lock.
fn scalp_hair(p: vec3f, depth: f32, lock: f32) -> f32 {
    return smooth_intersection(skull(p) - depth * (1.0 - 0.35 * furrow(lock)), past_hairline(p), 0.008);
}

// Builds three strands, plaited along -y from the origin.
fn plait(q: vec3f, long: f32, radius: f32) -> f32 {
    let down = clamp(-q.y, 0.0, long);
    let own = radius * (1.0 - 0.4 * down / long);
    let crossing = furrow((down - 1.1 * abs(q.x)) / (1.7 * radius) + 0.5 * f32(q.x > 0.0));
    return 0.8 * (distance(q, vec3f(0.0, -down, 0.0)) - own * (1.0 - 0.3 * crossing));
}

// Builds hair along the jaw from ear to ear, with a moustache, and clear of the lips.
fn whiskers(p: vec3f, depth: f32, moustache: f32) -> f32 {
    let m = vec3f(abs(p.x), p.yz);
    let lips = mq_rig.mouth.position;
    let below_cheek = 0.7 * (p.y - lips.y - min(0.7 * max(m.x - 0.024, 0.0), 0.034) + 0.008);
    let around = sd_ellipsoid(p - vec3f(0.0, lips.y + 0.005, 0.6 * lips.z), vec3f(0.086 * max(mq_rig.jaw_width, 1.0), 0.075, 0.03 + 0.48 * lips.z));
    let jaw = smooth_intersection(mq_host.distance - depth, max(max(below_cheek, around), 0.008 - p.z), 0.008);
    let tip = lips + vec3f(0.034, -0.004, -0.008) + moustache * vec3f(0.016, -0.035, 0.006);
    let over_lip = sd_round_cone(m, lips + vec3f(0.008, 0.012, 0.002), tip, 0.008 + 0.004 * moustache, 0.005);
    return smooth_union(jaw, over_lip, 0.006);
}

// Paints hair. `lock` counts the locks across the flow, and `flow` runs along it.
fn hair_look(hit: mq_Hit, lock: f32, flow: f32) -> mq_Surface {
    let parted = 1.0 - 0.45 * furrow(lock) * ease(0.012, 0.004, hit.pixel_m);
    let hue = select(vec3f(mq_rig.hair_red, mq_rig.hair_green, mq_rig.hair_blue), hair_color, dyed);
    return finished(strands(hue * parted, 0u), vec3f(0.022 * lock, flow, 0.0), hit);
}
