// Builds a pack, with a bedroll and a quiver. The wearer's back is at z = 0, and the pack hangs
// behind it.

fn bag_space(p: vec3f) -> vec3f {
    return vec3f(abs(p.x), p.y + 0.07, p.z + 0.07 * fullness - 0.012);
}

fn roll(p: vec3f) -> f32 {
    return select(1e3, sd_cylinder((bag_space(p) - vec3f(0.0, 0.205, 0.0)).yxz, 0.055, 0.2, 0.015), bedroll);
}

// In the quiver's space, its mouth is at the origin and the arrows lie along y.
fn quiver_space(p: vec3f) -> vec3f {
    let q = p - vec3f(-0.16, 0.17, -0.04);
    return vec3f(0.92 * q.x + 0.39 * q.y, 0.92 * q.y - 0.39 * q.x, q.z);
}

fn quiver(p: vec3f) -> f32 {
    let q = quiver_space(p);
    let each = vec3f(abs(q.x) - 0.018 - 0.06 * clamp(q.y, 0.0, 0.3), q.y, abs(q.z) - 0.016);
    let shafts = min(sd_capsule(each, vec3f(0.0), vec3f(0.0, 0.2, 0.0), 0.006), sd_box(each - vec3f(0.0, 0.17, 0.0), vec3f(0.016, 0.045, 0.006), 0.005));
    return select(1e3, min(sd_cylinder(q + vec3f(0.0, 0.2, 0.0), 0.045, 0.22, 0.008), shafts), arrows);
}

fn shape(p: vec3f) -> f32 {
    let b = bag_space(p);
    let flap = 0.006 * ease(-0.004, 0.004, b.y - 1.5 * b.x * b.x);
    let bag = sd_box(b, vec3f(0.135, 0.155, 0.075 * fullness), 0.036) - flap;
    let pocket = sd_box(b - vec3f(0.14, -0.06, 0.0), vec3f(0.03, 0.06, 0.04), 0.02);
    return min(min(bag, pocket), min(roll(p), quiver(p)));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    let b = bag_space(p);
    var finish = leather(leather_color * mix(0.8, 1.15, ease(-0.004, 0.004, b.y - 1.5 * b.x * b.x)), 0u);
    if quiver(p) < 0.001 {
        finish.color = select(0.6 * leather_color, vec3f(0.75, 0.72, 0.65), quiver_space(p).y > 0.03);
    } else if abs(b.x - 0.075) < 0.013 {
        finish.color = 0.35 * leather_color;
        if abs(b.y + 0.02) < 0.014 {
            finish = iron(vec3f(0.5, 0.33, 0.08), 2u);
        }
    } else if roll(p) < 0.001 {
        finish = cloth(blanket_color * (1.0 - 0.6 * f32(b.x > 0.19) * furrow(60.0 * distance(b.yz, vec2f(0.205, 0.0)))), 1u);
    }
    return finished(finish, p, hit);
}
