// Builds a staff: a crooked pole that forks round a gem.

fn rig() {
    tube(0u, 0u, 0.0, true);
    for (var at = -5; at <= 5; at++) {
        let y = f32(at) / 5.0 * select(foot_length, full_length - 0.1, at > 0);
        let wander = crookedness * 0.016 * f32(at != 0 && at < 4) * vec2f(sin(2.3 * f32(at)), sin(4.1 * f32(at)));
        tube_to(vec3f(wander.x, y, wander.y), vec2f(0.017 + 0.0013 * f32(at)), vec3f(0.0));
    }
    for (var prong = 0.0; prong < 3.0; prong += 1.0) {
        let out = vec3f(sin(2.1 * prong + 1.0), 0.0, cos(2.1 * prong + 1.0));
        tube(0u, 0u, 0.01, true);
        tube_to(vec3f(0.0, full_length - 0.11, 0.0), vec2f(0.018), vec3f(0.0));
        tube_to(vec3f(0.0, full_length - 0.01, 0.0) + (gem_size + 0.014) * out, vec2f(0.013), vec3f(0.0));
        tube_to(vec3f(0.0, full_length + 0.09 + 0.025 * prong, 0.0) + 0.7 * gem_size * out, vec2f(0.005), vec3f(0.0));
    }
    for (var side = -1.0; side <= 1.0 && skull; side += 2.0) {
        tube(3u, 0u, 0.0, false);
        tube_to(vec3f(0.03 * side, full_length - 0.17, 0.0), vec2f(0.006), vec3f(0.0));
        tube_to(vec3f(0.095 * side, full_length - 0.26, 0.0), vec2f(0.007, 0.024), vec3f(0.0));
        tube_to(vec3f(0.11 * side, full_length - 0.39 + 0.02 * side, 0.0), vec2f(0.005), vec3f(0.0));
    }
}

fn skull_space(p: vec3f) -> vec3f {
    return vec3f(abs(p.x), p.y - full_length + 0.17, p.z - 0.02);
}

fn hollows(s: vec3f) -> f32 {
    return min(distance(s, vec3f(0.024, -0.004, 0.05)) - 0.019, distance(s, vec3f(0.0, -0.034, 0.058)) - 0.009);
}

fn shape(p: vec3f) -> f32 {
    let s = skull_space(p);
    let bone = smooth_union(length(s) - 0.056, sd_box(s - vec3f(0.0, -0.05, 0.025), vec3f(0.029, 0.026, 0.028), 0.012), 0.015);
    return min(distance(p, vec3f(0.0, full_length, 0.0)) - gem_size, select(1e3, smooth_cut(bone, hollows(s), 0.005), skull));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    let s = skull_space(p);
    let is_gem = !hit.on_tube && s.y > 0.08;
    let teeth = ease(-0.052, -0.058, s.y) * furrow(95.0 * s.x);
    var finish = horn(vec3f(0.72, 0.66, 0.5) * ease(-0.001, 0.006, hollows(s)) * (1.0 - 0.7 * teeth), 1u);
    if is_gem {
        finish = horn(gem_color, 2u);
    } else if hit.on_tube && hit.material == 3u {
        finish = strands(mix(vec3f(0.7), feather_color, ease(0.35, 0.5, hit.along)), 3u);
    } else if hit.on_tube {
        finish = haft(wood_color, p);
    }
    var look = finished(finish, p, hit);
    look.glow = 1.2 * f32(is_gem);
    return look;
}
