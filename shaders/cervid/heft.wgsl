// Works out where a heavy male carries his weight. He puts it on his neck, shoulders and legs,
// where a female carries it in the barrel.

// Returns 0 for the usual bull and for any lighter animal, and about 1 for the heaviest.
fn heft() -> f32 {
    let extra = max(vec3f(male_build, chest_depth, body_width) - 1.0, vec3f(0.0));
    return maleness() * dot(extra, vec3f(1.25, 1.2, 0.8));
}

// Returns the part of `chest_depth` that deepens the belly under the ribs.
fn belly_depth() -> f32 {
    return chest_depth - 0.8 * maleness() * max(chest_depth - 1.0, 0.0);
}

// Returns what his weight adds to the back's height, the belly's height and the half-width at `x`
// of the curves.
fn forequarters(x: f32) -> vec3f {
    let withers = ease(-0.2, 0.22, x) * ease(0.56, 0.3, x);
    let brisket = ease(0.02, 0.3, x);
    let barrel = ease(-0.42, -0.2, x) * ease(0.2, -0.04, x);
    let spread = maleness() * max(body_width - 1.0, 0.0) / max(body_width, 1.0);
    let belly = 0.022 * barrel * ease(-0.3, -0.1, x) - 0.02 * brisket - 0.025 * ease(-0.15, -0.33, x);
    return vec3f(heft() * vec2f(0.062 * withers, belly), -half_width(x) * spread * (0.45 * barrel + 0.35 * ease(0.15, -0.2, x)));
}
