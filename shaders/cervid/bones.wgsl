// Builds the bones and the sockets.

struct Bones {
    Hips: mq_Bone, Spine: mq_Bone, Chest: mq_Bone, LeftRibs: mq_Bone, RightRibs: mq_Bone,
    Neck: mq_Bone, MiddleNeck: mq_Bone, UpperNeck: mq_Bone, Head: mq_Bone, Jaw: mq_Bone,
    LeftEar: mq_Bone, RightEar: mq_Bone, Tail: mq_Bone, TailTip: mq_Bone,
    LeftShoulder: mq_Bone, LeftForearm: mq_Bone, LeftForeCannon: mq_Bone, LeftForePastern: mq_Bone, LeftForeHoof: mq_Bone,
    RightShoulder: mq_Bone, RightForearm: mq_Bone, RightForeCannon: mq_Bone, RightForePastern: mq_Bone, RightForeHoof: mq_Bone,
    LeftThigh: mq_Bone, LeftGaskin: mq_Bone, LeftHindCannon: mq_Bone, LeftHindPastern: mq_Bone, LeftHindHoof: mq_Bone,
    RightThigh: mq_Bone, RightGaskin: mq_Bone, RightHindCannon: mq_Bone, RightHindPastern: mq_Bone, RightHindHoof: mq_Bone,
    LeftElbowFold: mq_Bone, RightElbowFold: mq_Bone, LeftFlank: mq_Bone, RightFlank: mq_Bone,
    Withers: mq_Bone, Brisket: mq_Bone,
    head: mq_Socket, mouth: mq_Socket, collar: mq_Socket, saddle: mq_Socket,
}

// Makes a bone from points in H. The animal's own clips never turn aside, so every bone bends about x.
fn make_bone(parent: mq_Bone, position: vec3f, tip: vec3f) -> mq_Bone {
    return mq_bone(parent, animal.unit_m * position, animal.unit_m * tip, vec3f(1.0, 0.0, 0.0));
}

fn make_socket(bone: mq_Bone, position: vec3f, forward: vec3f, size: f32) -> mq_Socket {
    return mq_socket(bone, animal.unit_m * position, quarter_turn_up(forward), forward, animal.unit_m * size);
}

fn bones_down_leg(parent: mq_Bone, now: Skeleton, index: u32) -> array<mq_Bone, 5> {
    let leg = leg_of(now, index);
    // The ham is one mass from hip to hock, which stretches.
    let top = select(leg.top, mix(leg.girdle, leg.knee, 0.55), index >= 2u);
    let coronet = from_frame(leg.hoof, vec3f(0.0, 0.032, -0.006));
    var joints = array(leg.girdle, top, leg.knee, leg.fetlock, coronet, from_frame(leg.hoof, vec3f(0.0, 0.005, 0.012)));
    var bones: array<mq_Bone, 5>;
    var above = parent;
    for (var at = 0; at < 5; at++) {
        above = make_bone(above, joints[at], joints[at + 1]);
        bones[at] = above;
    }
    return bones;
}

// The rib bones move outward as the barrel spreads.
fn rib_bone(spine: mq_Bone, now: Skeleton, side: u32) -> mq_Bone {
    let cut = torso_section(-0.05);
    let flank = on_side(side, on_torso(vec3f(cut.z * (barrel_spread(now) - 0.4), mix(cut.y, cut.x, 0.45), -0.05)));
    let half = vec3f(0.0, 0.0, 0.12 * animal.torso);
    return make_bone(spine, from_frame(now.body, flank + half), from_frame(now.body, flank - half));
}

// A limb slides over the body, and the crease between them travels. These bones go with the creases,
// so that a mesh's skin rolls along there, and is not folded under. `at` is in the body's frame.
fn crease_bone(parent: mq_Bone, now: Skeleton, at: vec3f) -> mq_Bone {
    return make_bone(parent, from_frame(now.body, at + vec3f(0.0, 0.03, 0.0)), from_frame(now.body, at - vec3f(0.0, 0.03, 0.0)));
}

// Returns the place of the crease behind a foreleg, or before a hind one.
fn leg_crease(now: Skeleton, index: u32) -> vec3f {
    let leg = leg_of(now, index);
    let is_hind = index >= 2u;
    let top = to_frame(now.body, select(leg.top, leg.girdle, is_hind));
    let along = normalize(to_frame(now.body, leg.knee) - top);
    let edge = top + select(0.06, 0.33, is_hind) * animal.legs * along + select(-0.07, 0.14, is_hind) * quarter_turn_up(along);
    let cut = torso_section(edge.z / animal.torso);
    let low = on_side(index % 2u, on_torso(vec3f(0.72 * cut.z * barrel_spread(now), mix(cut.y, cut.x, 0.2), 0.0)));
    return vec3f(low.x, mix(low.y, edge.y, 0.4), edge.z);
}

// Searches for the place where the neck's upper or lower edge leaves the body.
fn neck_crease(now: Skeleton, is_upper: bool) -> vec3f {
    let up = select(-1.0, 1.0, is_upper) * quarter_turn_up(normalize(now.nape - now.neck_base));
    var crease: vec3f;
    for (var share = 0.8; share > 0.1; share -= 0.01) {
        crease = to_frame(now.body, neck_point(now, share) + up * neck_radii(share).x);
        let cut = torso_section(crease.z / animal.torso) + animal.lift;
        if crease.z < chest_reach * animal.torso && crease.y < cut.x + 0.02 && crease.y > cut.y - 0.02 {
            break;
        }
    }
    return crease;
}

fn ear_bone(head: mq_Bone, ear: Ear) -> mq_Bone {
    return mq_bone(head, animal.unit_m * ear.root, animal.unit_m * ear_tip(ear), cross(ear.along, ear.facing));
}

fn make_bones(now: Skeleton) -> Bones {
    let back = array(from_frame(now.body, torso_middle(0.2 - rump_reach)), from_frame(now.body, torso_middle(-0.15)),
        from_frame(now.body, torso_middle(0.1)));
    var it: Bones;
    it.Hips = make_bone(mq_Bone(), back[0], back[1]);
    it.Spine = make_bone(it.Hips, back[1], back[2]);
    it.Chest = make_bone(it.Spine, back[2], from_frame(now.body, on_torso(vec3f(0.0, 0.785, chest_reach - 0.17))));
    it.LeftRibs = rib_bone(it.Spine, now, 0u);
    it.RightRibs = rib_bone(it.Spine, now, 1u);
    let neck = mat2x3f(mix(now.neck_base, now.nape, 0.36), mix(now.neck_base, now.nape, 0.7));
    it.Neck = make_bone(it.Chest, now.neck_base, neck[0]);
    it.MiddleNeck = make_bone(it.Neck, neck[0], neck[1]);
    it.UpperNeck = make_bone(it.MiddleNeck, neck[1], now.nape);
    it.Head = make_bone(it.UpperNeck, now.nape, from_frame(now.head, on_face(vec3f(0.0, -0.02, 0.92))));
    it.Jaw = make_bone(it.Head, from_frame(now.head, jaw_hinge), from_frame(now.head, on_jaw(pose, vec3f(0.0, -0.16, 0.88))));
    it.LeftEar = ear_bone(it.Head, ear_of(now, 0u));
    it.RightEar = ear_bone(it.Head, ear_of(now, 1u));
    it.Tail = make_bone(it.Hips, tail_point(now, 0.0), tail_point(now, 0.5));
    it.TailTip = make_bone(it.Tail, tail_point(now, 0.5), tail_point(now, 1.0));
    var leg = bones_down_leg(it.Chest, now, 0u);
    it.LeftShoulder = leg[0]; it.LeftForearm = leg[1]; it.LeftForeCannon = leg[2];
    it.LeftForePastern = leg[3]; it.LeftForeHoof = leg[4];
    leg = bones_down_leg(it.Chest, now, 1u);
    it.RightShoulder = leg[0]; it.RightForearm = leg[1]; it.RightForeCannon = leg[2];
    it.RightForePastern = leg[3]; it.RightForeHoof = leg[4];
    leg = bones_down_leg(it.Hips, now, 2u);
    it.LeftThigh = leg[0]; it.LeftGaskin = leg[1]; it.LeftHindCannon = leg[2];
    it.LeftHindPastern = leg[3]; it.LeftHindHoof = leg[4];
    leg = bones_down_leg(it.Hips, now, 3u);
    it.RightThigh = leg[0]; it.RightGaskin = leg[1]; it.RightHindCannon = leg[2];
    it.RightHindPastern = leg[3]; it.RightHindHoof = leg[4];
    it.LeftElbowFold = crease_bone(it.Chest, now, leg_crease(now, 0u));
    it.RightElbowFold = crease_bone(it.Chest, now, leg_crease(now, 1u));
    it.LeftFlank = crease_bone(it.Spine, now, leg_crease(now, 2u));
    it.RightFlank = crease_bone(it.Spine, now, leg_crease(now, 3u));
    it.Withers = crease_bone(it.Chest, now, neck_crease(now, true));
    it.Brisket = crease_bone(it.Chest, now, neck_crease(now, false));

    it.head = make_socket(it.Head, from_frame(now.head, on_face(vec3f(0.0, 0.03, 0.26))), forward_of(now.head), 2.0 * animal.head);
    it.mouth = make_socket(it.Jaw, from_frame(now.head, on_jaw(pose, vec3f(0.0, -0.12, 0.85))), forward_of(now.head), 2.0 * animal.head);
    it.collar = make_socket(it.MiddleNeck, mix(neck[0], neck[1], 0.5), normalize(now.nape - now.neck_base), 0.7);
    it.saddle = make_socket(it.Spine, from_frame(now.body, on_torso(vec3f(0.0, torso_section(0.0).x, 0.0))), forward_of(now.body), 0.7);
    return it;
}
