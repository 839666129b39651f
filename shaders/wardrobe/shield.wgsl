// Builds a shield: boards on a shallow dome, which faces the way that the knuckles do.

// Returns a point in the boards' space. A strapped shield lies along the back of the left forearm.
fn on_boards(p: vec3f) -> vec3f {
    return select(p, vec3f(-p.z - 0.08, p.y, p.x - 0.015), strapped);
}

fn boards_z(out: f32) -> f32 {
    return 0.085 - 0.8 * dish * min(out * out, 1.3 * radius * radius);
}

fn ironwork(p: vec3f) -> f32 {
    let rim = length(vec2f(length(p.xy) - radius, p.z - boards_z(radius))) - 0.018;
    return min(rim, max(distance(p, vec3f(0.0, 0.0, 0.07)) - 0.075, 0.075 - p.z));
}

fn shape(held: vec3f) -> f32 {
    let p = on_boards(held);
    let out = length(p.xy);
    let boards = max(0.85 * (abs(p.z - boards_z(out)) - 0.013), out - radius);
    let grip = sd_capsule(vec3f(p.x, abs(p.y), p.z - min(1.3 * max(abs(p.y) - 0.06, 0.0), 0.07)), vec3f(0.0), vec3f(0.0, 0.115, 0.0), 0.015);
    return min(min(boards, max(0.6 * grip, length(p) - 0.16)), ironwork(p));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = on_boards(hit.position);
    let seams = 1.0 - 0.6 * ease(0.75, 0.95, furrow(10.0 * p.x + 0.5));
    let chipped = noise_grain(p, vec3f(150.0, 22.0, 150.0), hit.pixel_m);
    let is_painted = select(hit.normal.z, hit.normal.x, strapped) > 0.0 && abs(p.x) > abs(p.y) && chipped < 0.7;
    var finish = wood(select(wood_color, paint_color, is_painted) * seams, select(0u, 2u, is_painted));
    if ironwork(p) < 0.002 {
        finish = iron(iron_color, 1u);
    }
    return finished(finish, p, hit);
}
