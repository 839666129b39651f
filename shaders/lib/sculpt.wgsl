// The solids and the paints of shapes that are made by hand. Each solid is centred on the origin, upright, and takes
// its half extents, which must be above 0. This file needs no other.

// Returns `p` in the space of a shape that lies at `at`, and is turned about y, then z and then x.
fn sculpt_placed(p: vec3f, at: vec3f, turn_deg: vec3f) -> vec3f {
    let c = cos(radians(turn_deg));
    let s = sin(radians(turn_deg));
    var q = p - at;
    q = vec3f(q.x, c.x * q.y + s.x * q.z, c.x * q.z - s.x * q.y);
    q = vec3f(c.z * q.x + s.z * q.y, c.z * q.y - s.z * q.x, q.z);
    return vec3f(c.y * q.x - s.y * q.z, q.y, c.y * q.z + s.y * q.x);
}

// The Shape tool's ball.
fn sculpt_ball(p: vec3f, size: vec3f) -> f32 {
    let unit = (abs(p) + 1e-7) / size;
    let reach = length(unit);
    return reach * (reach - 1.0) / length(unit / size);
}

// Returns the distance to a rounded corner, from how far past each of its faces a point is.
fn sculpt_corner(past_faces: vec3f, size: vec3f) -> f32 {
    let rounding = 0.12 * min(size.x, min(size.y, size.z));
    let past = past_faces + rounding;
    return length(max(past, vec3f(0.0))) + min(max(past.x, max(past.y, past.z)), 0.0) - rounding;
}

// The Shape tool's box.
fn sculpt_box(p: vec3f, size: vec3f) -> f32 {
    return sculpt_corner(abs(p) - size, size);
}

// The Shape tool's cylinder.
fn sculpt_cylinder(p: vec3f, size: vec3f) -> f32 {
    return sculpt_corner(vec3f(sculpt_ball(p * vec3f(1.0, 0.0, 1.0), size), abs(p.y) - size.y, -1e9), size);
}

// Its tip is up.
fn sculpt_cone(p: vec3f, size: vec3f) -> f32 {
    let narrow = min(size.x, size.z);
    let at = vec2f(length(p.xz / size.xz) * narrow - narrow, p.y + size.y);
    let flank = vec2f(-narrow, 2.0 * size.y);
    let to_flank = distance(at, flank * saturate(dot(at, flank) / dot(flank, flank)));
    let is_inside = at.y > 0.0 && at.x * flank.y < at.y * flank.x;
    return min(to_flank, length(vec2f(max(at.x, 0.0), at.y))) * select(1.0, -1.0, is_inside);
}

// It lies level, and `size.y` is the radius of its tube.
fn sculpt_ring(p: vec3f, size: vec3f) -> f32 {
    let tube = min(size.y, min(size.x, size.z));
    return length(vec2f(sculpt_ball(p * vec3f(1.0, 0.0, 1.0), size) + tube, max(abs(p.y) - size.y + tube, 0.0))) - tube;
}

// One piece of a stroke, up the y axis. `size` is its first radius, its length and its last radius.
fn sculpt_taper(p: vec3f, size: vec3f) -> f32 {
    let aside = length(p.xz);
    let lean = (size.z - size.x) / size.y;
    let nearest = clamp(p.y + (aside + 1e-5) * lean * inverseSqrt(max(1.0 - lean * lean, 1e-12)), 0.0, size.y);
    return length(vec2f(aside, p.y - nearest)) - size.x - lean * nearest;
}

// The same between two points, each with its radius.
fn sculpt_stroke(p: vec3f, a: vec4f, b: vec4f) -> f32 {
    let span = max(distance(a.xyz, b.xyz), 1e-6);
    let axis = (b.xyz - a.xyz) / span;
    let along = dot(p - a.xyz, axis);
    return sculpt_taper(vec3f(length(p - a.xyz - axis * along), along, 0.0), vec3f(a.w, span, b.w));
}

// Welds a solid to all that has been made so far.
fn sculpt_add(so_far: f32, solid: f32, weld: f32) -> f32 {
    let overlap = max(weld - abs(so_far - solid), 0.0);
    return min(so_far, solid) - overlap * overlap * (0.25 / max(weld, 1e-6));
}

// Cuts a solid out of all that has been made so far.
fn sculpt_cut(so_far: f32, solid: f32, weld: f32) -> f32 {
    return -sculpt_add(-so_far, solid, weld);
}

// Returns 1 where `depth` is positive and 0 where it is negative, with an edge as soft as a weld or a pixel.
fn sculpt_share(depth: f32, weld: f32, pixel: f32) -> f32 {
    let t = saturate(0.5 + depth / max(0.7 * weld, max(pixel, 1e-6)));
    return t * t * (3.0 - 2.0 * t);
}

// Returns how deep `p` is in the nearest of some level bands.
fn sculpt_stripes(p: vec3f, spacing: f32, cover: f32) -> f32 {
    return (0.5 * cover - abs(fract(p.y / spacing + 0.5) - 0.5)) * spacing;
}

// Returns how deep `p` is in the ball that lies somewhere in its cell of a grid, whose layers are staggered.
fn sculpt_spots(p: vec3f, spacing: f32, cover: f32) -> f32 {
    let layer = floor(p.y / spacing);
    let staggered = p / spacing + layer * vec3f(0.5, 0.0, 0.37);
    let cell = bitcast<vec3u>(vec3i(floor(staggered)));
    var mixed = (cell.x * 73856093u) ^ (cell.y * 19349663u) ^ (cell.z * 83492791u);
    mixed = (mixed ^ (mixed >> 15u)) * 2246822519u;
    let chance = vec4f((vec4u(mixed) >> vec4u(24u, 17u, 10u, 3u)) & vec4u(127u)) / 127.0;
    let radius = 0.5 * sqrt(saturate(cover)) * (1.0 - 0.2 * chance.w);
    return (radius - distance(fract(staggered), radius + chance.xyz * (1.0 - 2.0 * radius))) * spacing;
}

// `finish` is its gloss, metal and glow.
fn sculpt_coat(color: vec3f, finish: vec3f, material: u32) -> mq_Surface {
    var look: mq_Surface;
    look.color = color;
    look.gloss = finish.x;
    look.metal = finish.y;
    look.glow = finish.z;
    look.material = material;
    return look;
}

// Returns `look` with a `share` of `coat` over it.
fn sculpt_over(look: mq_Surface, coat: mq_Surface, share: f32) -> mq_Surface {
    var both = sculpt_coat(mix(look.color, coat.color, share),
        mix(vec3f(look.gloss, look.metal, look.glow), vec3f(coat.gloss, coat.metal, coat.glow), share),
        select(look.material, coat.material, share > 0.5));
    both.rim = mix(look.rim, coat.rim, share);
    both.bump = mix(look.bump, coat.bump, share);
    both.scatter = mix(look.scatter, coat.scatter, share);
    return both;
}

// Where a point falls on a picture: the indexes of the four pixels round it, and their weights.
struct sculpt_Pixels { indexes: vec4u, weights: vec4f }

// The picture fills the box's x and z, and lies only on surfaces that face up its y axis, as `facing` does at 1.
fn sculpt_pixels(p: vec3f, size: vec3f, size_px: vec2u, facing: f32) -> sculpt_Pixels {
    let at = clamp((0.5 + 0.5 * p.xz / size.xz) * vec2f(size_px) - 0.5, vec2f(0.0), vec2f(size_px - 1u));
    let low = vec2u(at);
    let high = min(low + 1u, size_px - 1u);
    let share = fract(at);
    let weights = vec4f(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4f(1.0 - share.yy, share.yy);
    return sculpt_Pixels(vec4u(low.yy, high.yy) * size_px.x + vec4u(low.x, high.x, low.x, high.x), weights * saturate(5.0 * facing));
}

// Returns the linear colour and the opacity between those four pixels.
fn sculpt_filtered(words: vec4u, weights: vec4f) -> vec4f {
    let shares = weights * vec4f(words >> vec4u(24u)) / 255.0;
    let opacity = dot(shares, vec4f(1.0));
    let bytes = mat3x4f(vec4f(words & vec4u(255u)), vec4f((words >> vec4u(8u)) & vec4u(255u)), vec4f((words >> vec4u(16u)) & vec4u(255u)));
    let srgb = shares * bytes / (255.0 * max(opacity, 1e-6));
    return vec4f(select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb < vec3f(0.04045)), opacity);
}
