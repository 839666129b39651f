// A bone or a socket takes its name from the member of `rig`'s struct that holds it.
// `mq_Bone()` is the root, which stays at the origin. Once `rig` has run, the engine fills in where each
// bone is in the pose, and its rotation as a quaternion.
struct mq_Bone { number: u32, mq_position: vec3f, mq_rotation: vec4f }
// A place to fasten things, which `mq_socket` makes.
struct mq_Socket { number: u32 }

var<private> mq_bones_made: u32;
var<private> mq_sockets_made: u32;

// Makes a bone that turns about `position`. Its +y points at `tip`, and its +x as near to `side` as
// it can.
fn mq_bone(parent: mq_Bone, position: vec3f, tip: vec3f, side: vec3f) -> mq_Bone {
    mq_record_bone(parent.number, position, tip, side);
    mq_bones_made++;
    return mq_Bone(mq_bones_made, vec3f(0.0), vec4f(0.0));
}

// Makes a place to fasten things. Its +y is `up`, and its +z is as near to `forward` as it can be.
fn mq_socket(bone: mq_Bone, position: vec3f, up: vec3f, forward: vec3f, scale: f32) -> mq_Socket {
    mq_record_socket(bone.number, position, up, forward, scale);
    mq_sockets_made++;
    return mq_Socket(mq_sockets_made);
}

// Makes the stations after this call go with the row of bones from `first` down to `last`.
fn mq_follow(first: mq_Bone, last: mq_Bone) {
    mq_record_follow(first.number, last.number);
}

// Returns `p` in the posed bone's own space: from its joint, with +y toward its tip.
fn mq_in_bone(bone: mq_Bone, p: vec3f) -> vec3f {
    let offset = p - bone.mq_position;
    let axis = -bone.mq_rotation.xyz;
    return offset + 2.0 * cross(axis, cross(axis, offset) + bone.mq_rotation.w * offset);
}
