// Builds a wizard's hat: a tall cone of felt whose tip curls back, on a wide brim, with a band and stars.

// Returns `p` from the middle of the brim, which is tipped back and waves a little.
fn brim_space(p: vec3f) -> vec3f {
    let b = rotate_x(p - vec3f(0.0, 0.045, -0.006), 0.2);
    return vec3f(b.x, b.y + max(length(b.xz) - 0.1, 0.0) * (0.08 + 0.1 * cos(14.0 * b.x + 2.6)), b.z);
}

// Returns a point of the cone's middle line, and the cone's radius there.
fn spine(share: f32) -> vec4f {
    let at = bezier(vec3f(0.0, -0.01, 0.0), height * vec3f(0.0, 1.0 + 0.15 * curl, 0.12 * curl), height * vec3f(0.22 * curl, 1.0 - 0.25 * curl, -0.42 * curl), share);
    return vec4f(at, mix(0.101, 0.005, share * (1.75 - 0.75 * share)));
}

fn cone_part(b: vec3f) -> f32 {
    var nearest = 1e3;
    for (var index = 0; index < 5; index++) {
        let ends = mat2x4f(spine(0.2 * f32(index)), spine(0.2 * f32(index + 1)));
        nearest = min(nearest, sd_round_cone(b, ends[0].xyz, ends[1].xyz, ends[0].w, ends[1].w));
    }
    return nearest + 0.003 * curl * sin(75.0 * b.y + 40.0 * b.z) * ease(0.04, 0.1, b.y) - 0.003 * stripe(b.y, 0.026, 0.014);
}

fn shape(p: vec3f) -> f32 {
    let b = brim_space(p);
    let rim = length(vec2f(max(length(b.xz) - 0.1 - brim, 0.0), b.y)) - 0.005;
    return 0.9 * smooth_union(max(cone_part(b), -b.y), rim, 0.014);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let b = brim_space(hit.position);
    // The stars lie in staggered rows, which have fewer toward the tip.
    let row = floor((b.y - 0.05) / 0.05);
    let count = max(6.0 - 1.5 * row, 2.0);
    let round = (fract(atan2(b.x, b.z + 1e-5) / TAU * floor(count) + 0.5 * row + 0.3) - 0.5) * TAU / floor(count) * length(b.xz);
    let star = sd_star(vec2f(round, b.y - 0.075 - 0.05 * row), 5, 0.015, 0.0065);
    let is_trim = (abs(b.y - 0.026) < 0.014 && length(b.xz) < 0.112) || (stars && star < 0.0 && row >= 0.0 && b.y < 0.62 * height);
    return finished(cloth(select(felt_color, trim_color, is_trim), u32(is_trim)), b, hit);
}
