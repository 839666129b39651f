// Builds a bow: a stave whose tips curl forward again, and its string.

// This direction runs from the grip to the string. It is turned aside, so that the string clears
// the forearm.
const to_string = vec3f(-0.5, 0.0, -0.866);

fn rig() {
    tube(0u, 0u, 0.0, true);
    for (var at = -5; at <= 5; at++) {
        let out = abs(f32(at)) / 5.0;
        let back = bend * (ease(0.0, 1.08, out) - 0.1 * f32(abs(at) == 5));
        tube_to(vec3f(0.0, full_length * f32(at) / 5.0, 0.0) + back * to_string,
            mix(vec2f(0.018, 0.016), vec2f(0.008, 0.011), out), vec3f(0.0));
    }
    tube(1u, 0u, 0.0, true);
    tube_to(0.93 * (bend * to_string - vec3f(0.0, full_length, 0.0)), vec2f(0.0035), vec3f(0.0));
    tube_to(0.93 * (bend * to_string + vec3f(0.0, full_length, 0.0)), vec2f(0.0035), vec3f(0.0));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    var finish = haft(wood_color, hit.position);
    if hit.material == 1u {
        finish = cloth(vec3f(0.6, 0.55, 0.42), 1u);
    }
    return finished(finish, hit.position, hit);
}
