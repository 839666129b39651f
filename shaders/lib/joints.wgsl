// Frames for the joints of a rig. A *frame* is a `mat4x3f`: three axes of one length, which may be
// mirrored, and an origin. These functions need `lib/space.wgsl`.

// Returns the frame that rotates by `turn` about `pivot`, and moves `pivot` to `goal`.
fn frame_about(turn: mat3x3f, pivot: vec3f, goal: vec3f) -> mat4x3f {
    return mat4x3f(turn[0], turn[1], turn[2], goal - turn * pivot);
}

// A frame's three axes, without its position.
fn axes_of(frame: mat4x3f) -> mat3x3f {
    return mat3x3f(frame[0], frame[1], frame[2]);
}

// Takes a point out of a frame.
fn from_frame(frame: mat4x3f, p: vec3f) -> vec3f {
    return frame * vec4f(p, 1.0);
}

// Takes a point into a frame.
fn to_frame(frame: mat4x3f, p: vec3f) -> vec3f {
    return (p - frame[3]) * axes_of(frame) / dot(frame[1], frame[1]);
}

// Returns the frame whose `from_frame` is this one's `to_frame`.
fn inverse_frame(frame: mat4x3f) -> mat4x3f {
    return frame_about(transpose(axes_of(frame)) * (1.0 / dot(frame[1], frame[1])), frame[3], vec3f(0.0));
}

// Returns `frame` after it has been moved by `moved`, which is in metres. The frame's own origin is in
// units of `unit_m`.
fn moved_frame(moved: mat4x3f, frame: mat4x3f, unit_m: f32) -> mat4x3f {
    return frame_about(axes_of(moved) * axes_of(frame), vec3f(0.0), from_frame(moved, unit_m * frame[3]) / unit_m);
}

// Returns the rotation that bows forward by x, turns to the figure's left by y, and leans to its left by z.
fn rotation_deg(angles: vec3f) -> mat3x3f {
    let a = radians(angles);
    let side = rotate_z(rotate_x(rotate_y(vec3f(1.0, 0.0, 0.0), a.y), a.x), -a.z);
    let up = rotate_z(rotate_x(vec3f(0.0, 1.0, 0.0), a.x), -a.z);
    return mat3x3f(side, up, cross(side, up));
}

// Returns axes whose y lies along `along`, and whose x is as near to `hinge` as it can be.
fn aimed_axes(along: vec3f, hinge: vec3f) -> mat3x3f {
    let y = normalize(along);
    let x = normalize(hinge - y * dot(hinge, y));
    return mat3x3f(x, y, cross(x, y));
}

// Returns how many degrees `outer` is twisted about the y axis of `inner`, as a hand is on its forearm.
fn twist_deg(inner: mat3x3f, outer: mat3x3f) -> f32 {
    let relative = transpose(inner) * outer;
    return degrees(atan2(relative[2].x - relative[0].z, relative[0].x + relative[2].z));
}
