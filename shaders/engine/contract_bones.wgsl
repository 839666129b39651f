// A bone or a socket takes its name from the member of `rig`'s struct that holds it.
// `mq_Bone()` is the root, which stays at the origin.
struct mq_Bone { number: u32 }
struct mq_Socket { number: u32 }

var<private> mq_bones_made: u32;
var<private> mq_sockets_made: u32;

// Makes a bone that turns about `position`. Its +y points at `tip`, and its +x as near to `side` as
// it can.
fn mq_bone(parent: mq_Bone, position: vec3f, tip: vec3f, side: vec3f) -> mq_Bone {
    mq_record_bone(parent.number, position, tip, side);
    mq_bones_made++;
    return mq_Bone(mq_bones_made);
}

// Makes a place to fasten things. Its +y is `up`, and its +z is as near to `forward` as it can be.
fn mq_socket(bone: mq_Bone, position: vec3f, up: vec3f, forward: vec3f, scale: f32) -> mq_Socket {
    mq_record_socket(bone.number, position, up, forward, scale);
    mq_sockets_made++;
    return mq_Socket(mq_sockets_made);
}
