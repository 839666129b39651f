// The renderer of an exported Shadertoy page. Its camera orbits `mq_page_middle`, and follows the
// mouse.

fn mq_page_field(p: vec3f) -> f32 {
    return min(shape(p) * mq_page_scale - mq_page_swell, 1e4);
}

fn mq_page_shadow(origin: vec3f, to_sun: vec3f) -> f32 {
    var clear = 1.0;
    var reach = 0.02 * mq_page_radius;
    for (var iteration = 0; iteration < 40 && reach < 2.0 * mq_page_radius && clear > 0.0; iteration++) {
        let away = mq_page_field(origin + to_sun * reach);
        clear = min(clear, 8.0 * away / reach);
        reach += clamp(away, 0.01 * mq_page_radius, 0.2 * mq_page_radius);
    }
    return smoothstep(0.0, 1.0, clear);
}

fn mq_page(at: vec2f, size: vec2f, mouse: vec4f) -> vec4f {
    let turned = select(mq_page_angles, vec2f(6.283185, -2.0) * (mouse.xy / size - 0.5), mouse.x > 0.0);
    let back = vec3f(-sin(turned.x) * cos(turned.y), sin(turned.y), cos(turned.x) * cos(turned.y));
    let right = vec3f(cos(turned.x), 0.0, sin(turned.x));
    let across = (at - 0.5 * size) / min(size.x, size.y) * 0.48;
    let ray = normalize(across.x * right + across.y * cross(back, right) - back);
    let eye = mq_page_middle + 4.5 * mq_page_radius * back;

    var hit: mq_Hit;
    hit.pixel_m = 2.2 * mq_page_radius / min(size.x, size.y);
    var depth = 3.4 * mq_page_radius;
    var away = 1e9;
    for (var iteration = 0; iteration < mq_page_turns && away > 0.1 * hit.pixel_m && depth < 5.6 * mq_page_radius; iteration++) {
        hit.position = eye + ray * depth;
        away = mq_page_field(hit.position);
        depth += 0.85 * min(away, mq_page_stride);
    }
    var color = mix(vec3f(0.2, 0.22, 0.23), vec3f(0.36, 0.38, 0.39), at.y / size.y);
    if away < hit.pixel_m {
        for (var axis = 0u; axis < 3u; axis++) {
            let nudge = vec3f(vec3u(axis) == vec3u(0u, 1u, 2u));
            hit.normal += nudge * (mq_page_field(hit.position + 0.2 * hit.pixel_m * nudge) - away);
        }
        hit.normal = normalize(hit.normal);
        hit.to_eye = -ray;
        hit.rest = hit.position;
        let look = paint(hit);
        let normal = normalize(hit.normal + look.bump);
        let to_sun = normalize(vec3f(0.0, 0.6, 0.0) + 0.8 * back - 0.6 * right);
        let sun = vec3f(1.2, 1.0, 0.75) * mq_page_shadow(hit.position + hit.normal * 2.0 * hit.pixel_m, to_sun);
        let reach = 0.08 * mq_page_radius;
        let open = 0.4 + 0.6 * saturate(mq_page_field(hit.position + hit.normal * reach) / reach);
        let sky = vec3f(0.32, 0.36, 0.44) * (1.0 + 0.4 * normal.y) * open;
        let glint = pow(max(dot(normal, normalize(to_sun - ray)), 1e-4), exp2(2.5 + 5.5 * look.gloss));
        let edge = pow(max(1.0 + dot(hit.normal, ray), 1e-4), 3.5);
        color = look.color * (sun * saturate(dot(normal, to_sun)) + sky + look.glow) + 0.3 * look.gloss * glint * sun + look.rim * edge;
    }
    return vec4f(pow(saturate(color), vec3f(1.0 / 2.2)), 1.0);
}
