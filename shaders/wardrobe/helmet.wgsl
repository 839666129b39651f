// Builds a helmet: a dome that swells wherever the skull under it would come through.

fn over_brim(p: vec3f) -> f32 {
    return p.y - 0.02 - 0.13 * p.z;
}

// Returns a point of a horn's middle line, and the horn's radius there.
fn horn_spine(share: f32) -> vec4f {
    let at = horns * bezier(vec3f(0.0), vec3f(0.85, 0.05, 0.05), vec3f(0.58, 0.8, 0.32), share);
    return vec4f(at, mix(0.029, 0.004, share * (0.6 + 0.4 * share)));
}

fn horn_part(p: vec3f) -> f32 {
    let m = vec3f(abs(p.x) - 0.075, p.y - 0.06, p.z);
    var arc = 1e3;
    for (var index = 0; index < 7; index++) {
        let ends = mat2x4f(horn_spine(f32(index) / 7.0), horn_spine(f32(index + 1) / 7.0));
        arc = min(arc, sd_round_cone(m, ends[0].xyz, ends[1].xyz, ends[0].w, ends[1].w));
    }
    return select(1e3, arc, horns > 0.02);
}

fn lamp_part(p: vec3f) -> f32 {
    return select(1e3, sd_cylinder((p - vec3f(0.0, 0.072, 0.1)).xzy, 0.03, 0.026, 0.006), lamp);
}

fn shape(p: vec3f) -> f32 {
    let dome = sd_ellipsoid(p - vec3f(0.0, 0.012, -0.004), vec3f(0.092, 0.108, 0.11));
    let fitted = smooth_union(dome, max(mq_host.distance - 0.008, dome - 0.012), 0.012);
    let bands = 0.004 * max(ease(0.024, 0.02, over_brim(p)), stripe(p.x, 0.0, 0.011));
    let cap = max(fitted - bands, -over_brim(p));
    let rim = length(vec2f(max(dome - brim, 0.0), over_brim(p) + 0.25 * clamp(dome, 0.0, 0.08))) - 0.006;
    // The guard lies on a nose that stands out beyond the dome.
    let under_guard = smooth_union(dome + 0.001, max(mq_host.distance - 0.002, dome - 0.035), 0.01);
    let guard = max(max(abs(under_guard) - 0.004, abs(p.x) - 0.008), max(-p.z, abs(p.y - 0.005) - 0.035));
    return min(min(min(cap, 0.9 * rim), select(1e3, guard, nose_guard)), min(horn_part(p), lamp_part(p)));
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let p = hit.position;
    var finish = iron(iron_color, 0u);
    if horn_part(p) < 0.001 {
        finish = horn(mix(vec3f(0.25, 0.18, 0.1), vec3f(0.75, 0.68, 0.52), ease(0.08, 0.15, abs(p.x))) * (1.0 - 0.25 * furrow(70.0 * (abs(p.x) + 0.6 * p.y)) * ease(0.2, 0.12, abs(p.x) + 0.3 * p.y)), 2u);
    } else if over_brim(p) < 0.023 || abs(p.x) < 0.012 || lamp_part(p) < 0.001 {
        let rivet = ease(0.3, 0.2, length(vec2f(fract(2.55 * atan2(p.x, p.z)) - 0.5, 28.0 * (over_brim(p) - 0.013))) * 2.0);
        finish = iron(band_color * (1.0 - 0.65 * rivet), 1u);
    }
    var look = finished(finish, p, hit);
    if lamp && p.z > 0.122 && distance(p.xy, vec2f(0.0, 0.072)) < 0.023 {
        look = mq_Surface();
        look.color = vec3f(1.0, 0.8, 0.35);
        look.glow = 2.0;
        look.material = 3u;
    }
    return look;
}
