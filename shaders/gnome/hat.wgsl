// Builds the hat: a felt cone in eight lengths, on a wavy brim. A chain of cones keeps a true
// distance however far the tip flops, where bending space would stretch it.

// The hat is pushed back on his head, so that the sun reaches the eyes.
const hat_tilt = 0.24;

fn hat_seat() -> vec3f {
    return head_centre() + head_size * vec3f(0.0, 0.48, -0.1);
}

// Returns `p` in a space where the brim lies flat at y = 0. On the figure, the brim sags over the
// ears and lifts over the face.
fn hat_space(p: vec3f) -> vec3f {
    let b = rotate_x(p - hat_seat(), hat_tilt);
    let loose = clamp(length(b.xz) - 0.18, 0.0, 0.2);
    let sag = loose * (0.13 * wave(1.5 * b.x + 0.56) + 0.06 * wave(2.3 * b.z + 0.1));
    return vec3f(b.x, b.y + sag, b.z);
}

// Whatever the knobs say, the brim covers the head and stands out from the cone.
fn brim_radius() -> f32 {
    return max(0.9 * brim_width, max(0.85 * head_size, hat_flare + 0.01));
}

fn hat_top() -> f32 {
    return max(hat_height, hat_seat().y + 0.06) + 0.007;
}

// Returns a point of the cubic Bézier curve that has these four control points.
fn on_arch(arch: mat4x3f, t: f32) -> vec3f {
    let s = 1.0 - t;
    return arch * vec4f(s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t);
}

// Returns the distance to one of the arch's seven lengths. `taper` holds the arch's first radius, and how far it flops.
fn arch_length(q: vec3f, arch: mat4x3f, taper: vec2f, index: f32) -> f32 {
    let shares = vec2f(index, index + 1.0) / 7.0;
    let radii = mix(vec2f(taper.x), vec2f(0.012), shares * (1.0 + 0.25 * taper.y * (1.0 - shares)));
    return sd_round_cone(q, on_arch(arch, shares.x), on_arch(arch, shares.y), radii.x, radii.y);
}

fn crown_part(p: vec3f) -> f32 {
    let q = p - hat_seat();
    let rise = max(hat_height - hat_seat().y, 0.06);
    // The tip flops a little sideways too, so that the bend shows from the front.
    let lean = hat_lean * vec3f(0.42, 0.0, 0.76);
    let flop = saturate(abs(hat_lean) * 2.2);
    let back = vec3f(0.0, 0.0, -0.09 * flop);
    let droop = flop * min(0.3 * rise, 0.17);
    let waist = vec3f(0.0, rise * 0.5, 0.0) + 0.05 * lean + 0.8 * back;
    // Above the waist, the middle line is an arch that is pulled toward `bend`.
    let bend = vec3f(0.0, rise * mix(0.75, 1.185, flop), 0.0) + 0.3 * lean + back;
    let tip = vec3f(0.0, rise - 1.15 * droop, 0.0) + lean + back;
    let girth = 0.014 + 0.5 * hat_flare;

    let base = sd_round_cone(q, vec3f(0.0, -0.05, 0.0), waist, hat_flare, girth);
    let arch = mat4x3f(waist, mix(waist, bend, 0.667) - 0.1 * flop * lean, mix(tip, bend, 0.667) + 0.3 * flop * lean, tip);
    // These are written out, since a figure with no loop shows new code sooner.
    let taper = vec2f(girth, flop);
    let rising = min(min(arch_length(q, arch, taper, 0.0), arch_length(q, arch, taper, 1.0)), arch_length(q, arch, taper, 2.0));
    let falling = min(min(arch_length(q, arch, taper, 4.0), arch_length(q, arch, taper, 5.0)), arch_length(q, arch, taper, 6.0));
    let end = min(min(rising, arch_length(q, arch, taper, 3.0)), falling);
    // Felt crumples low down, under its own weight, and most on the inside of the bend.
    let slant = 8.0 * q.y - 2.5 * q.z + 0.25 * wave(2.0 * q.x + 0.2);
    let load = saturate(0.5 + 3.5 * q.z + q.x) * saturate(1.7 - 3.0 * q.y) * saturate(5.0 * distance(q, tip) - 0.3);
    let crumple = 0.013 * load * (groove(slant) - 0.4);
    return min(base, end) + crumple;
}

fn hat_part(p: vec3f) -> f32 {
    let b = hat_space(p);
    let brim = length(vec2f(max(length(b.xz) - brim_radius(), 0.0), b.y)) - 0.014;
    return smooth_union(smooth_intersection(crown_part(p), -b.y, 0.01), brim, 0.04);
}
