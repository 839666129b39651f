// Finds the joints of the legs. Legs 0 and 1 are the forelegs, and the even ones are on the left.

struct Leg {
    // The top of the shoulder blade, or the hip.
    girdle: vec3f,
    // The elbow, or the stifle.
    top: vec3f,
    // The knee, or the hock.
    knee: vec3f,
    fetlock: vec3f,
    // The hoof's origin is the middle of the sole.
    hoof: mat4x3f,
}

// Returns the lengths of the upper bone, the cannon and the pastern.
fn leg_bones(is_hind: bool) -> vec3f {
    let usual = select(vec3f(0.30, 0.235, 0.085), vec3f(0.38, 0.30, 0.085), is_hind);
    // What the cannon and the pastern lose, the upper bone gains.
    let lower = usual.yz * vec2f(max(select(fore_cannon, hind_cannon, is_hind), 0.1), 1.0 - 0.3 * paws);
    let upper = dot(usual, vec3f(1.0)) - lower.x - lower.y + select(0.0, hock_bend, is_hind);
    return animal.legs * vec3f(upper, lower.x + cannon_length, lower.y);
}

fn paw_half_width() -> f32 {
    return ease(0.0, 0.7, paws) * hoof_size * (0.012 + 0.9 * stocky(vec2f(0.02 * animal.shank)).x);
}

fn leg_of(bones: Skeleton, leg: u32) -> Leg {
    let side = leg % 2u;
    let is_hind = leg >= 2u;
    let lengths = leg_bones(is_hind);
    let gait = bones.gait;
    let moves = gait.duty > 0.0;
    let table = select(vec3f(0.10, 0.615, chest_reach - 0.195), vec3f(0.1, 0.695, 0.225 - rump_reach), is_hind);
    let home = on_side(side, on_torso(table));
    let girdle = vec3f(0.045, torso_section(table.z).x - 0.085, table.z + select(-0.04, 0.0, is_hind));

    var it: Leg;
    it.girdle = from_frame(bones.body, on_side(side, on_torso(girdle)));
    it.top = from_frame(bones.body, home);
    if bones.pose_option == pose_bedded {
        return folded_leg(it, side, is_hind);
    }

    // No animal stands square: one foot of each pair is a little ahead.
    var stagger_z = vec4f(0.05, -0.01, -0.2, -0.085);
    if bones.pose_option == pose_graze {
        stagger_z = vec4f(-0.16, 0.04, 0.0, -0.1);
    } else if bones.pose_option == pose_bind {
        stagger_z = vec4f(0.0, 0.0, 0.04, 0.04);
    }
    var set_z = vec4f(left_forefoot, right_forefoot, left_hind_foot, right_hind_foot);
    var foot = vec2f(stagger_z[leg] + set_z[leg], 0.0);
    var swing = 0.0;
    if moves {
        let step = stride(bones.phase - gait.footfalls[leg], gait.duty);
        swing = max(step.y, 0.0);
        foot = vec2f(step.x * gait.sweep - select(0.0, 0.07, is_hind), swing * gait.lift[leg / 2u]);
    }
    // A low wrist would fold double. So that leg lifts less, and from the elbow, above all where the body does not leap.
    let is_leaping = bones.pose_option != pose_walk && bones.pose_option != pose_trot;
    let from_elbow = select(swing * ease(1.0, 0.45, fore_cannon), 0.0, is_hind) * select(1.0, 0.55, is_leaping);
    foot = animal.legs * vec2f(foot.x + 0.1 * from_elbow * swing, foot.y * (1.0 - 0.42 * from_elbow));
    // A lifted hoof trails, toe down.
    let curl_deg = swing * select(80.0, 55.0, is_hind) * (1.0 - 0.25 * paws);
    // A paw rolls off its toes, which are well ahead of its middle.
    foot.y = max(foot.y, 2.4 * paw_half_width() * sin(radians(curl_deg)));
    it.hoof = pitched_frame(vec3f(home.x * 0.8, foot.y, home.z + foot.x), raised(-curl_deg), animal.shank);
    let goal = it.hoof[3] + lengths.z * raised(106.0 + 35.0 * foot.x - curl_deg);

    // The girdle is slung in muscle. It slides with the stride and sinks as far as the hoof needs.
    it.top.z += 0.28 * foot.x * f32(moves) - 0.09 * from_elbow * animal.legs;
    let span = (lengths.x + lengths.y) * select(0.9985, 0.985, is_hind);
    let aside = goal.xz - it.top.xz;
    // The girdle rides up too, since a foreleg that bears weight is straight.
    let give = cannon_length + 0.01 + select(0.07 * (1.0 - swing + 1.4 * from_elbow), 0.0, is_hind);
    it.top.y = min(it.top.y + give, goal.y + sqrt(max(span * span - dot(aside, aside), 0.0)));
    let bend = quarter_turn_up(goal - it.top) * select(1.0, -1.0, is_hind);
    let solved = two_bones(it.top, goal, lengths.x, lengths.y, bend);
    it.knee = solved.joint;
    it.fetlock = solved.end;
    return it;
}

// Folds a leg for lying down: the upper bone reaches to the ground, and the cannon doubles back
// along it.
fn folded_leg(hung: Leg, side: u32, is_hind: bool) -> Leg {
    let lengths = leg_bones(is_hind);
    let way = select(1.0, -1.0, is_hind);
    let clear = max(0.046 * animal.shank * (1.0 + 0.26 * heft()), 1.15 * least_shank);
    var it = hung;
    it.top += on_side(side, vec3f(0.03, 0.0, select(-0.03, 0.13, is_hind)));
    it.top.y = clamp(it.top.y, 2.0 * clear, clear + 0.8 * lengths.x);
    let fall = it.top.y - clear;
    it.knee = it.top + vec3f(0.0, -fall, way * sqrt(max(lengths.x * lengths.x - fall * fall, 0.0)));
    let back = normalize(on_side(side, vec3f(select(0.25, 0.42, is_hind), -0.04, -way)));
    it.fetlock = it.knee + lengths.y * back;
    it.hoof = pitched_frame(it.fetlock + vec3f(0.0, 0.0, -way * lengths.z), raised(-90.0 * way * (1.0 - paws)), animal.shank);
    it.hoof[3].y += (0.01 + 0.008 * heft()) * animal.shank;
    it.hoof[3].y *= 1.0 - paws;
    return it;
}
