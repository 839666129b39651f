// The engine runs `rig` once to learn its bones, fills this in, and runs it again. Each item is the
// difference between a bone's transform and the one that moves nothing.
var<private> mq_bone_moves: array<mat4x3f, 255>;

// Returns the transform by which a keyed clip moves `bone` from where `rig` made it.
fn mq_posed(bone: mq_Bone) -> mat4x3f {
    return mat4x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0) + mq_bone_moves[min(bone.number, 254u)];
}
