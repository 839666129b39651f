// Builds round spectacles.

const lens = vec3f(0.033, -0.003, 0.101);

fn shape(p: vec3f) -> f32 {
    let m = mirror_x(p);
    let rim = sd_torus(rotate_y(m - lens, -0.16).xzy, lens_size, wire);
    let inner = lens - vec3f(lens_size, 0.0, 0.0);
    let outer = lens + vec3f(lens_size, 0.004, -0.004);
    let bridge = sd_capsule(m, inner + vec3f(0.0, 0.005, 0.003), vec3f(0.0, lens.y + 0.011, lens.z + 0.006), wire);
    let temple = vec3f(0.08, lens.y + 0.004, 0.05);
    let arm = min(sd_capsule(m, outer, temple, wire), sd_capsule(m, temple, vec3f(0.08, lens.y + 0.006, -0.01), wire));
    return min(rim, min(bridge, arm));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    return finished(iron(wire_color, 0u), hit.position, hit);
}
