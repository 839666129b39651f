// Builds the robe, from a chest, a paunch and a skirt that the belt gathers into folds, and then
// the belt and its buckle.

const belt_y = 0.37;
// The hem is high enough for the boots to show, even from a little above.
const hem_y = 0.135;

// A stout gnome carries his head and chest forward, so that the beard can clear the paunch.
fn stoop() -> f32 {
    return 0.5 * max(belly - 0.255, 0.0);
}

// Returns roughly how far forward the robe reaches at a height, for the beard to lie on.
fn robe_front(y: f32) -> f32 {
    let above_paunch = saturate((y - 0.47) / 0.27);
    let paunch = (belly + 0.016) * sqrt(1.0 - 0.99 * above_paunch * above_paunch);
    let skirt = 0.24 * max(belt_y - y, 0.0);
    return max(paunch + skirt, stoop() + 0.6 * shoulder + 0.05) + armour_depth;
}

// The hem rides up and down with the folds.
fn hem_height(fold: f32) -> f32 {
    return hem_y + 0.007 * fold;
}

// Returns -1 in a fold and 1 on its crest. Two waves out of step keep the folds from looking
// machine-made.
fn robe_fold(p: vec3f) -> f32 {
    let around = bearing(p.xz) * select(1.0, -1.0, p.x < 0.0);
    return wave(3.25 * around + 0.22 * wave(0.75 * around + 0.8 * p.y + 0.2));
}

// An old back is humped.
fn chest_middle() -> vec3f {
    return vec3f(0.0, 0.66, stoop() - 0.03 - 0.035 * old_age());
}

fn chest_radii() -> vec3f {
    return vec3f(shoulder + 0.05, select(0.125, 0.17, wears_beard), 0.6 * shoulder + 0.08 + 0.035 * old_age());
}

fn robe_part(p: vec3f) -> f32 {
    let paunch = sd_ellipsoid(p - vec3f(0.0, 0.47, 0.0), vec3f(belly + 0.016, 0.25, belly + 0.016));
    var chest = sd_ellipsoid(p - chest_middle(), chest_radii());
    if !wears_beard {
        chest = smooth_union(chest, collar_part(p), 0.008);
    }
    if !wears_robe {
        return smooth_union(paunch, chest, 0.08) + 0.003;
    }
    let radius = length(p.xz);
    let fold = robe_fold(p);
    let gathers = 0.035 * min(radius, 0.28) * saturate(1.0 - 4.5 * abs(p.y - belt_y));
    let trunk = smooth_union(paunch, chest, 0.08) + gathers * (0.4 - fold);

    let drop = clamp(belt_y - p.y, 0.0, 0.24);
    // Folds crowd together toward the axis, so they must also grow shallower there.
    let depth = (0.025 + 0.18 * drop) * min(radius, 0.28);
    let flank = 0.9 * (radius - belly + 0.012 - 0.24 * drop - depth * fold);
    let skirt = smooth_union(trunk, max(flank, p.y - belt_y), 0.01);
    return smooth_intersection(skirt, hem_height(fold * min(4.0 * radius, 1.0)) - p.y, 0.02);
}

fn belt_part(p: vec3f) -> f32 {
    let past = vec2f(length(p.xz) - belly, abs(p.y - belt_y) - 0.02);
    return length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0) - 0.012;
}

// The buckle is a square frame: a wire that follows the outline of a box.
fn buckle_part(p: vec3f) -> f32 {
    let past = abs(p.xy - vec2f(0.0, belt_y)) - vec2f(0.03, 0.022);
    let outline = length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0) - 0.014;
    return length(vec2f(outline, p.z - belly - 0.013 + 0.9 * armour_depth)) - 0.01;
}
