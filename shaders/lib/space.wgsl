// Changes of space. Pass the result to a shape in place of `p`. Angles are in radians.

// Model the figure's left side (+x), and get both.
fn mirror_x(p: vec3f) -> vec3f {
    return vec3f(abs(p.x), p.yz);
}

// These turn the point anticlockwise, as seen from the axis's positive end. A shape that is given
// the turned point therefore appears turned the other way.
fn rotate_x(p: vec3f, angle: f32) -> vec3f {
    return vec3f(p.x, cos(angle) * p.y - sin(angle) * p.z, sin(angle) * p.y + cos(angle) * p.z);
}

// As `rotate_x`, about the y axis. The angle is in radians.
fn rotate_y(p: vec3f, angle: f32) -> vec3f {
    return rotate_x(p.yzx, angle).zxy;
}

// As `rotate_x`, about the z axis. The angle is in radians.
fn rotate_z(p: vec3f, angle: f32) -> vec3f {
    return rotate_x(p.zxy, angle).yzx;
}

// Bends an upright shape forward (+z) along an arc that starts at the origin. `curvature` is one
// over the arc's radius; what lies below y = 0 stays as it is. The inner side of a bend is
// squeezed, so divide the distance by `bend_stretch`.
fn bend(p: vec3f, curvature: f32) -> vec3f {
    let k = max(abs(curvature), 1e-3) * select(1.0, -1.0, curvature < 0.0);
    let from_centre = vec2f(1.0 - k * p.z, k * p.y);
    let bent = vec3f(p.x, atan2(from_centre.y, from_centre.x) / k, (1.0 - length(from_centre)) / k);
    return select(p, bent, p.y > 0.0);
}

// The most that `bend` exaggerates distances beside a shape that reaches `thickness` from its axis.
fn bend_stretch(curvature: f32, thickness: f32) -> f32 {
    return 1.0 / max(1.0 - abs(curvature) * thickness, 0.25);
}
