// Builds a lantern: four panes under a cap, on a ring through the fist.

struct Wearer { Root: mq_Anchor }

// The bone keeps the lantern upright in a skinned mesh too.
struct Lantern { Swing: mq_Bone, upright: mat3x3f }

// With no wearer, the lantern hangs along -y.
fn rig(wearer: Wearer) -> Lantern {
    var upright = wearer.Root.axes;
    if wearer.Root.size == 0.0 {
        upright = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    }
    return Lantern(mq_bone(mq_Bone(), vec3f(0.0), -0.3 * size * upright[1], upright[0]), upright);
}

fn hanging(p: vec3f) -> vec3f {
    return (p * mq_rig.upright + vec3f(0.0, 0.09, 0.0)) / size + vec3f(0.0, 0.13, 0.0);
}

fn panes(q: vec3f) -> f32 {
    return sd_box(q, vec3f(0.05, 0.07, 0.05), 0.01);
}

fn shape(p: vec3f) -> f32 {
    let q = hanging(p);
    let square = max(abs(q.x), abs(q.z));
    let cap = max(max(0.75 * square + 0.66 * q.y - 0.1, 0.066 - q.y), q.y - 0.135);
    let base = sd_box(q + vec3f(0.0, 0.078, 0.0), vec3f(0.064, 0.013, 0.064), 0.005);
    let posts = sd_capsule(abs(q), vec3f(0.05, 0.0, 0.05), vec3f(0.05, 0.07, 0.05), 0.009);
    let ring = sd_torus((p * mq_rig.upright + vec3f(0.0, 0.045, 0.0)).yxz, 0.05, 0.007);
    return min(ring, size * min(min(cap, base), min(posts, panes(q))));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let q = hanging(hit.position);
    var look = finished(iron(iron_color, 0u), q, hit);
    if panes(q) < 0.001 && abs(q.y) < 0.064 {
        let flame = ease(0.05, 0.0, length(vec2f(min(abs(q.x), abs(q.z)), 0.6 * (q.y + 0.01))));
        look = mq_Surface();
        look.color = mix(0.8 * light_color, vec3f(1.0, 0.9, 0.6), flame);
        look.glow = brightness;
        look.gloss = 0.7;
        look.material = 1u;
    }
    return look;
}
