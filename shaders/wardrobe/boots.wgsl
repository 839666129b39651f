// Builds boots: a layer over foot and shin, with a low toe, cut level for a sole.

// Returns `p` from the ball of the nearer foot, in toe lengths: y is forward, and z is down.
fn by_toes(p: vec3f) -> vec3f {
    let left = anchor_space(p, mq_rig.LeftToes);
    let right = anchor_space(p, mq_rig.RightToes);
    return select(right, left, dot(left, left) < dot(right, right)) / mq_rig.LeftToes.size;
}

// Returns how far `p` is below the boot's top, in model metres.
fn below_top(p: vec3f) -> f32 {
    return 0.4 * (by_legs(p).y - 2.0 + height);
}

fn shape(p: vec3f) -> f32 {
    let toes = by_toes(p);
    // The layer thins away under the toe cap, or each toe would show in it.
    let over_toes = ease(-0.6, 0.3, toes.y) * ease(2.6, 2.2, length(toes));
    let thickness = 0.014 - 0.0125 * over_toes + cuff * ease(0.066, 0.058, below_top(p));
    let shaft = layer(thickness, max(-below_top(p), (by_legs(p).x - 5.0 * mq_rig.LeftToes.size) / mq_rig.scale), min(to_legs(), to_feet()));
    let cap = mq_rig.LeftToes.size * sd_ellipsoid(toes - vec3f(0.0, -0.12, 0.2), vec3f(1.17, 1.65, 0.77));
    return smooth_intersection(smooth_union(shaft, cap, 0.02 * mq_rig.scale), mq_rig.LeftToes.size * (toes.z - 0.36), 0.004);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    let sole = ease(0.0, 0.06, by_toes(p).z);
    let strap = stripe(by_legs(p).y, 1.9, 0.028) * f32(by_legs(p).x < 0.08 * mq_rig.scale);
    var finish = leather(leather_color * (1.0 - 0.6 * max(sole, strap)), 0u);
    if below_top(p) < 0.062 {
        finish = leather(cuff_color, 1u);
    }
    return finished(finish, select(0.055 * by_toes(p), cloth_space(), mq_host.on_tube), hit);
}
