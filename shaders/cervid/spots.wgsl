// Paints the spots of the first coat: two rows on each side of the spine, and a scatter below. They
// are laid out along the body and round it from the spine, so that they do not smear across the
// back.

fn spot_randoms(cell: vec2f, side: i32) -> vec4f {
    let at = vec3i(vec2i(cell), 7 * seed + side);
    return vec4f(noise_hash(at), noise_hash(at + 57), noise_hash(at + 131), noise_hash(at + 211));
}

// Paints a row of dashes that wander, and now and then run together or leave a gap.
fn spot_row(at: vec2f, side: i32, from_spine: f32, pitch: f32, stray: f32) -> f32 {
    let along = at.x / pitch + 0.6 * noise(vec3f(7.0 * at.x, 90.0 * from_spine, f32(side)));
    let random = spot_randoms(vec2f(floor(along), -1e3 * from_spine), side);
    let line = from_spine + stray * (random.y - 0.5 + 0.6 * sin(9.0 * at.x + 2.0 * f32(side) + 50.0 * from_spine));
    let offset = vec2f(pitch * (fract(along) - 0.5 - 0.25 * (random.x - 0.5)), at.y - line);
    return oval(offset, vec2f(pitch * mix(0.19, 0.32, random.z), mix(0.0065, 0.0095, random.x)), 0.45) * f32(random.w > 0.12);
}

const spot_cell_size = vec2f(0.072, 0.052);

// The cells lie askew to the body, and a spot may be anywhere in its own.
fn spot_in_cell(cell: vec2f, at: vec2f, side: i32) -> f32 {
    let random = spot_randoms(cell, side);
    var middle = spot_cell_size * (cell + 0.1 + 0.8 * random.xy);
    middle.y -= 0.3 * middle.x;
    // The spots thin out and shrink toward the belly and the neck, and reach furthest down the
    // haunch.
    let lowest = 0.45 + 0.09 * ease(-0.22, -0.36, middle.x) + 0.03 * ease(0.1, 0.22, middle.x);
    let foremost = chest_reach + 0.03 - 0.2 * middle.y;
    let vigour = ease(lowest + 0.03, lowest - 0.16, middle.y) * ease(foremost + 0.06, foremost - 0.12, middle.x);
    let size = mix(0.0075, 0.0145, random.z) * mix(0.6, 1.0, vigour);
    let offset = at - middle;
    let slanted = offset + (random.x - 0.6) * 0.8 * vec2f(-offset.y, offset.x);
    let is_there = random.w < 0.9 * sqrt(vigour) && middle.y > 0.098;
    return f32(is_there) * mix(0.55, 1.0, vigour) * oval(slanted, size * vec2f(1.1 + 0.7 * random.w, 0.9), 0.5);
}

fn spots(p: vec3f, ragged: f32) -> f32 {
    // The distance from the spine is an arc over the back, and a straight drop down the flank.
    let round = 0.17 * atan2(abs(p.x), max(p.y - 0.8, 1e-4)) + max(0.8 - p.y, 0.0);
    let at = vec2f(p.z, round) + vec2f(0.007, 0.004) * ragged;
    let side = i32(p.x > 0.0);
    let first = floor(vec2f(at.x, at.y + 0.3 * at.x) / spot_cell_size - 0.5);
    let scatter = max(
        max(spot_in_cell(first, at, side), spot_in_cell(first + vec2f(1.0, 0.0), at, side)),
        max(spot_in_cell(first + vec2f(0.0, 1.0), at, side), spot_in_cell(first + 1.0, at, side)),
    );
    let rows = max(spot_row(at, side, 0.028, 0.052, 0.006), spot_row(at, side, 0.072, 0.066, 0.016));
    let off_rump = ease(-0.02, 0.03, p.z + rump_reach - 0.03 - 0.15 * rump_patch * ease(0.52, 0.72, p.y));
    let off_belly = ease(0.0, 0.07, p.y - 0.46 - 0.13 * ease(-0.3, -0.2, p.z) * ease(0.22, 0.12, p.z));
    return max(scatter, rows * ease(0.8, 0.85, p.y) * ease(chest_reach + 0.04, chest_reach - 0.1, p.z)) * off_rump * off_belly;
}
