// Builds a breastplate: a layer on the trunk that a barrel fills out, open at the neck and the
// arms, and a leather girdle on which it rests.

fn past_rims(p: vec3f) -> f32 {
    let shoulder = min(distance(p, mq_rig.shoulder_left.position), distance(p, mq_rig.shoulder_right.position));
    let arm_hole = (0.1 * mq_rig.shoulder_left.size - shoulder) / mq_rig.scale;
    return max(max(waist - over_belt(p), arm_hole), past_collar(p, 0.3) + 0.006);
}

// Returns `p` from the middle of the chest, in model metres.
fn chest_space(p: vec3f) -> vec3f {
    return (p - 0.5 * (mq_rig.chest.position + mq_rig.back.position)) * mq_rig.chest.axes / mq_rig.scale;
}

// The plate over the belly is in overlapping bands. This rises from 0 to 1 down each, and falls quickly at its edge.
fn lame_step(c: vec3f) -> f32 {
    let down = fract(-16.0 * (c.y - 0.3 * abs(c.x)));
    return down * ease(1.0, 0.85, down) * ease(-0.11, -0.14, c.y - 0.3 * abs(c.x));
}

fn shape(p: vec3f) -> f32 {
    let c = chest_space(p);
    let past_edge = past_rims(p);
    let rim = 0.005 * ease(-0.02, -0.013, past_edge);
    let keel = 0.12 * min(abs(c.x), 0.06) - 0.007;
    let barrel = round_trunk(p, 0.28 - 0.1 * swell) / mq_rig.scale + 0.02 - 0.05 * swell * (0.7 + 0.3 * ease(0.03, 0.2, over_belt(p))) + keel;
    let moulded = layer(0.022, -1.0, to_trunk()) / mq_rig.scale;
    let solid = smooth_union(moulded, barrel, 0.025);
    let plate = smooth_intersection(solid - rim - 0.003 * lame_step(c), past_edge, 0.004);
    let girdle = max(solid + 0.006 + 0.3 * max(waist - over_belt(p), 0.0), max(over_belt(p) - waist - 0.01, -over_belt(p)));
    return mq_rig.scale * min(plate, 0.9 * girdle);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let past_edge = past_rims(hit.position);
    let c = chest_space(hit.position);
    let lames = ease(0.72, 1.0, furrow(16.0 * (c.y - 0.3 * abs(c.x)))) * f32(c.y - 0.3 * abs(c.x) < -0.11);
    var finish = leather(plate_color * (1.0 - 0.7 * lames), 0u);
    if over_belt(hit.position) < waist - 0.002 {
        finish = leather(vec3f(0.045, 0.026, 0.014), 0u);
    } else if past_edge > -0.017 {
        finish = iron(band_color, 1u);
    } else if plated {
        finish = iron(finish.color, 0u);
    }
    return finished(finish, c, hit);
}
