// Builds a saddle on a blanket, with a girth and stirrups, and a bridle with reins. The leather is a layer on the
// beast's own hide, so it fits any of them.

struct Mount { saddle: mq_Anchor, head: mq_Anchor, mouth: mq_Anchor, nose: mq_Anchor, Head: mq_Anchor, neck_width_m: f32 }

struct Tack {
    saddle: mq_Anchor,
    head: mq_Anchor,
    // How far forward in the head's space the noseband and the bit lie.
    noseband_z: f32,
}

fn rig(mount: Mount) -> Tack {
    let pommel = mount.saddle.position + mount.saddle.axes * (mount.saddle.size * vec3f(0.0, 0.14, 0.2));
    let bit = mix(mount.mouth.position, mount.Head.position, 0.2);
    // The socket of the head is twice as large as the head is long.
    let nose_z = 2.0 * dot(mount.nose.position - mount.head.position, mount.head.axes[2]) / mount.head.size;
    for (var side = -1.0; side <= 1.0 && bridle; side += 2.0) {
        let start = bit + side * 0.06 * mount.head.size * mount.head.axes[0];
        let sag = mix(start, pommel, 0.5) + mount.saddle.axes * vec3f(side * 3.15 * rein_spread * mount.neck_width_m, -0.16 * mount.saddle.size, 0.0);
        tube(0u, 0u, 0.0, true);
        for (var share = 0.0; share <= 1.0; share += 0.25) {
            tube_to(bezier(start, sag, pommel, share), mount.saddle.size * vec2f(0.011, 0.005), vec3f(0.0));
        }
    }
    return Tack(mount.saddle, mount.head, 0.56 * nose_z);
}

// Returns `p` from the middle of the back, mirrored onto the left, in units of 0.7 shoulder heights.
fn seat_space(p: vec3f) -> vec3f {
    return mirror_x((p - mq_rig.saddle.position) * mq_rig.saddle.axes) / mq_rig.saddle.size;
}

// Returns `p` from the middle of the skull, in head lengths.
fn head_space(p: vec3f) -> vec3f {
    return 2.0 * (p - mq_rig.head.position) * mq_rig.head.axes / mq_rig.head.size;
}

// Returns the height over the barrel, which leaves out the legs and any crest.
fn over_barrel() -> f32 {
    return max(mq_host.distance, min(mq_host.part_distances[0], mq_host.part_distances[7]) - 0.03 * mq_rig.saddle.size) / mq_rig.saddle.size;
}

fn past_blanket(s: vec3f) -> f32 {
    return sd_rectangle(s.zy - vec2f(-0.03, 0.0), vec2f(0.27, 0.37), 0.06);
}

fn past_flap(s: vec3f) -> f32 {
    return smooth_union(sd_rectangle(s.zy - vec2f(-0.02, 0.06), vec2f(0.21, 0.17), 0.08), sd_rectangle(s.zy - vec2f(0.05 - 0.12 * s.y, -0.1), vec2f(0.11, 0.2), 0.08), 0.05);
}

fn seat_part(s: vec3f) -> f32 {
    let flap = smooth_intersection(over_barrel() - 0.032, past_flap(s), 0.01);
    let cantle = sd_ellipsoid(rotate_x(s - vec3f(0.0, 0.03, -0.19), 0.5), vec3f(0.12, 0.1, 0.04));
    let pommel = sd_ellipsoid(s - vec3f(0.0, 0.06, 0.17), vec3f(0.075, 0.085, 0.04));
    return smooth_union(flap, min(cantle, pommel), 0.06);
}

fn stirrup_part(s: vec3f) -> f32 {
    let hoop = abs(sd_rectangle(s.zy - vec2f(0.05, -0.06 - stirrup_drop), vec2f(0.036, 0.04), 0.028)) - 0.008;
    return smooth_intersection(abs(over_barrel() - 0.05) - 0.014, hoop, 0.005);
}

fn straps_part(s: vec3f) -> f32 {
    let girth = max(over_barrel() - 0.011, abs(s.z - 0.05) - 0.036);
    return min(girth, max(over_barrel() - 0.044, max(abs(s.z - 0.05) - 0.013, abs(s.y + 0.06 + 0.5 * stirrup_drop - 0.04) - 0.5 * stirrup_drop)));
}

// Returns how far `h` is from the middle of the nearest strap: the noseband, the headpiece or a cheekpiece.
fn from_bridle(h: vec3f) -> f32 {
    let cheek = sd_stroke(h.zy, vec2f(-0.12, 0.04), vec2f(mq_rig.noseband_z, -0.12), 0.0);
    // The noseband keeps close to the muzzle, and so off any tusks.
    let noseband = max(abs(h.z - mq_rig.noseband_z), abs(h.x) - 0.13);
    return min(min(noseband, abs(h.z + 0.14 + 0.25 * h.y)), cheek);
}

fn bridle_part(p: vec3f) -> f32 {
    let h = head_space(p);
    let over_head = 2.0 * max(mq_host.distance, mq_host.part_distances[2] - 0.03 * mq_rig.head.size) / mq_rig.head.size;
    return select(1e3, 0.5 * mq_rig.head.size * smooth_intersection(over_head - 0.016, from_bridle(h) - 0.022, 0.006), bridle);
}

fn shape(p: vec3f) -> f32 {
    let s = seat_space(p);
    let blanket = smooth_intersection(over_barrel() - 0.016, past_blanket(s), 0.008);
    return min(mq_rig.saddle.size * min(min(blanket, seat_part(s)), min(straps_part(s), stirrup_part(s))), bridle_part(p));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let s = seat_space(hit.position);
    let h = head_space(hit.position);
    let is_on_head = bridle_part(hit.position) < 0.003;
    var finish = cloth(select(blanket_color, trim_color, abs(past_blanket(s) + 0.03) < 0.012), 1u);
    if stirrup_part(s) < 0.002 || (is_on_head && distance(h.zy, vec2f(mq_rig.noseband_z, -0.12)) < 0.036) {
        finish = iron(trim_color, 2u);
    } else if hit.on_tube || is_on_head || straps_part(s) < 0.002 {
        finish = leather(0.5 * leather_color, 0u);
    } else if seat_part(s) < 0.002 {
        finish = leather(leather_color * (1.0 - 0.5 * stripe(past_flap(s), -0.018, 0.004)), 0u);
    }
    return finished(finish, select(0.7 * s, 0.4 * h, is_on_head), hit);
}
