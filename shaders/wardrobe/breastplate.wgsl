// Builds a breastplate: a layer on the trunk that a barrel fills out, open at the neck and the
// arms.

fn past_rims(p: vec3f) -> f32 {
    let shoulder = min(distance(p, mq_rig.shoulder_left.position), distance(p, mq_rig.shoulder_right.position));
    let arm_hole = (0.1 * mq_rig.shoulder_left.size - shoulder) / mq_rig.scale;
    return max(max(waist - over_belt(p), arm_hole), past_collar(p, 0.3) + 0.006);
}

// Returns `p` from the middle of the chest, in model metres.
fn chest_space(p: vec3f) -> vec3f {
    return (p - 0.5 * (mq_rig.chest.position + mq_rig.back.position)) * mq_rig.chest.axes / mq_rig.scale;
}

fn shape(p: vec3f) -> f32 {
    let c = chest_space(p);
    let past_edge = past_rims(p);
    let rim = 0.005 * ease(-0.02, -0.013, past_edge);
    let deep = 0.5 * distance(mq_rig.chest.position, mq_rig.back.position) / mq_rig.scale;
    let keel = 0.12 * min(abs(c.x), 0.06);
    let barrel = sd_ellipsoid(c + vec3f(0.0, 0.04, 0.0), vec3f(0.16 * mq_rig.chest.size / mq_rig.scale, 0.27, deep + 0.01 + 0.05 * swell)) + keel;
    let moulded = layer(0.026 + rim, past_edge, mq_host.part_distances[0]);
    return min(moulded, mq_rig.scale * smooth_intersection(barrel - rim, past_edge, 0.004));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let past_edge = past_rims(hit.position);
    let c = chest_space(hit.position);
    let lames = ease(0.82, 1.0, furrow(19.0 * (c.y - 0.35 * abs(c.x)))) * f32(c.y < -0.08);
    var finish = leather(plate_color * (1.0 - 0.7 * lames), 0u);
    if past_edge > -0.017 {
        finish = iron(band_color, 1u);
    } else if plated {
        finish = iron(finish.color, 0u);
    }
    return finished(finish, c, hit);
}
