// Paints broadleaf trees and bushes. `p` is measured from the plant's foot, with y down the screen,
// and `leaf` is the result of `to_leaf`.

// The clumps of leaves that have been laid so far: the distance outside all of them, and the light
// on the topmost.
struct Foliage {
    outside: f32,
    light: f32,
    random: u32,
}

// Lays a clump of radius `place.z` near `place.xy`. `q` decides its edge, and `lit_at` its light.
fn with_clump(under: Foliage, q: vec2f, lit_at: vec2f, place: vec3f) -> Foliage {
    let random = under.random * 0x2c1b3c6du + 0x9e3779b1u;
    let clump = place + (random4(random).yzw - 0.5) * vec3f(0.2, 0.2, 0.12);
    let gap = length((q - clump.xy) * vec2f(1.0, 1.12)) - clump.z;
    let local = (lit_at - clump.xy) / clump.z;
    let light = dot(local, vec2f(-0.42, -0.8)) - 0.25 * dot(local, local);
    return Foliage(min(under.outside, gap), select(under.light, light, gap < 0.0), random);
}

// Returns a crown's tone from 0 to 5, or `NO_INK`. `p` is measured from its middle. Clumps are laid
// from the back to the front, and each is lit on its own and by its place in the whole.
fn crown_tone(p: vec2f, leaf: vec2f, radius: f32, random: u32) -> i32 {
    let pixel = pixel_width() / radius;
    let q = (p + 0.6 * leaf) / radius;
    let lit_at = (p + leaf) / radius;
    if here.level >= 4u {
        // The crown is too small for clumps, and is drawn as one ball.
        let light = dot(q, vec2f(-0.55, -0.85));
        let tone = 1 + i32(light > -0.5) + i32(light > -0.05) + i32(light > 0.45);
        return select(NO_INK, tone, length(q) < 0.92);
    }
    var crown = Foliage(1.0, 0.0, random);
    crown = with_clump(crown, q, lit_at, vec3f(0.05, -0.58, 0.4));
    crown = with_clump(crown, q, lit_at, vec3f(0.48, -0.34, 0.38));
    crown = with_clump(crown, q, lit_at, vec3f(-0.44, -0.38, 0.39));
    crown = with_clump(crown, q, lit_at, vec3f(0.0, 0.1, 0.6));
    crown = with_clump(crown, q, lit_at, vec3f(0.64, 0.14, 0.35));
    crown = with_clump(crown, q, lit_at, vec3f(-0.64, 0.1, 0.35));
    crown = with_clump(crown, q, lit_at, vec3f(-0.08, -0.22, 0.38));
    crown = with_clump(crown, q, lit_at, vec3f(0.36, 0.48, 0.34));
    crown = with_clump(crown, q, lit_at, vec3f(-0.36, 0.48, 0.34));
    crown = with_clump(crown, q, lit_at, vec3f(0.26, 0.1, 0.33));
    crown = with_clump(crown, q, lit_at, vec3f(-0.24, 0.2, 0.3));
    let outside = crown.outside;
    if outside > 0.0 {
        return NO_INK;
    }
    let whole = dot(lit_at, vec2f(-0.5, -0.85));
    let tone = clamp(i32(3.15 + 1.5 * crown.light + 1.45 * whole), 1, 5);
    // The outline is darkest on the side away from the sun.
    let rim = i32(whole > 0.2) + i32(whole > 0.75);
    let is_rim = outside > -pixel * 0.9 && (here.level < 3u || whole < 0.0);
    return select(tone, max(rim, i32(here.level == 3u)), is_rim);
}

// A trunk flares into roots, and is dark where the crown shades it.
fn trunk_ink(p: vec2f, girth: f32, height: f32, lean: f32) -> i32 {
    let up = -p.y;
    let flare = saturate(1.0 - up / (2.2 * girth));
    let half = max(girth * (1.0 + 0.9 * flare * flare), 0.5 * pixel_width());
    let x = (p.x - lean * up) / half;
    let root = 0.4 * girth * cos(6.0 * x) - 0.4 * girth * x * x;
    if abs(x) > 1.0 || up < -root || up > height || here.level > 4u {
        return NO_INK;
    }
    let furrow = 0.22 * sin(9.0 * x + 2.0 * sin(0.2 * up)) * f32(here.level == 0u);
    let light = -x + furrow - 1.6 * smoothstep(0.45, 0.9, up / height);
    let is_rim = here.level < 2u && (1.0 - abs(x)) * half < pixel_width();
    return ink_bark + select(i32(light > -0.5) + i32(light > 0.2), 0, is_rim);
}

fn broadleaf_ink(p: vec2f, leaf: vec2f, radius: f32, random: u32, is_aspen: bool) -> i32 {
    // An aspen is narrower than an oak, on a thinner and paler trunk.
    let narrow = vec2f(select(1.0, 1.2, is_aspen), 1.0);
    let tone = crown_tone((p + vec2f(0.0, 1.4 * radius)) * narrow, leaf, radius, random);
    let is_bare = here.season == 3u && here.level < 5u;
    if is_bare {
        let bare = bare_ink(p * narrow / radius, radius, random, tone, select(ink_leaf_oak, ink_leaf_aspen, is_aspen));
        if bare != NO_INK {
            return bare;
        }
    } else if tone != NO_INK {
        return select(ink_leaf_oak, ink_leaf_aspen, is_aspen) + tone - i32(here.season == 3u);
    }
    let lean = 0.2 * (random4(random).w - 0.5);
    let trunk = trunk_ink(p, radius * select(0.13, 0.085, is_aspen), select(0.75, 0.6, is_bare) * radius, lean * f32(!is_bare));
    return select(trunk, ink_stone + trunk - ink_bark + i32(trunk > ink_bark), is_aspen && trunk != NO_INK);
}

// A bush is three clumps, cut flat at the ground.
fn bush_ink(p: vec2f, leaf: vec2f, radius: f32, random: u32) -> i32 {
    let q = (p + 0.6 * leaf) / radius;
    let lit_at = (p + leaf) / radius;
    var bush = with_clump(Foliage(1.0, 0.0, random), q, lit_at, vec3f(0.0, -0.62, 0.55));
    bush = with_clump(bush, q, lit_at, vec3f(0.52, -0.25, 0.45));
    bush = with_clump(bush, q, lit_at, vec3f(-0.42, -0.2, 0.5));
    let outside = max(bush.outside, q.y - 0.15);
    let is_rim = here.level < 3u && outside * radius > -0.7 * pixel_width();
    let tone = clamp(i32(2.2 + 1.3 * bush.light - 0.7 * q.y - 0.3 * q.x), 1, 3);
    return select(NO_INK, ink_bush + select(tone, i32(bush.light > 0.2), is_rim), outside < 0.0);
}
