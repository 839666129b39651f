// Finds the plants that cover or shade a pixel, and paints the nearest.

// The ink of the nearest plant at a pixel, or `NO_INK`, and whether any plant shades the ground
// there.
struct Cover {
    ink: i32,
    is_shaded: bool,
}

// Returns less than 1 within a plant's shadow. `p` is measured from its foot.
fn shadow_reach(p: vec2f, radius: f32) -> f32 {
    let q = (p - radius * vec2f(0.38, 0.06)) * vec2f(1.0, 2.3);
    return dot(q, q) / (radius * radius);
}

// Returns the candidate in cell `n` of the 18 near this pixel. They are three columns by six rows,
// from the south, since a tree 9 m tall reaches four rows north.
fn neighbour(n: u32) -> Plant {
    // For these small numbers this is n / 3, without a division.
    let row = (n * 11u) >> 5u;
    return candidate((here.at >> vec2u(7u, 6u)) + vec2i(i32(n - 3u * row) - 1, 4 - i32(row)));
}

// Returns one bit for each neighbour that could cover or shade this pixel.
fn neighbours_in_reach(leaf: vec2f) -> u32 {
    var found = 0u;
    for (var n = 0u; n < 18u; n++) {
        let plant = neighbour(n);
        let p = vec2f(here.at - plant.foot);
        let is_tree = plant.kind == OAK;
        let reach = plant.radius * select(vec2f(1.5, 1.4), vec2f(1.15, 2.9), is_tree) + 0.5 * pixel_width();
        let may_cover = abs(p.x) < reach.x && p.y > -reach.y && p.y < 14.0;
        let is_seen = is_tree || plant.radius > 0.9 * pixel_width();
        found |= u32(is_seen && (may_cover || shadow_reach(p + leaf, plant.radius) < 1.0)) << n;
    }
    return found;
}

fn plant_ink(plant: Plant, kind: i32, p: vec2f, leaf: vec2f) -> i32 {
    var ink = NO_INK;
    if here.level == 6u {
        ink = tiny_tree_ink(plant, kind);
    } else if kind <= ASPEN {
        ink = broadleaf_ink(p, leaf, plant.radius, plant.random, kind == ASPEN);
    } else if kind == FIR {
        ink = fir_ink(p, leaf, plant.radius, plant.random);
    } else if kind == BUSH {
        ink = bush_ink(p, leaf, plant.radius, plant.random);
    } else {
        ink = stone_ink(p, plant.radius, plant.random);
    }
    return ink;
}

fn plant_cover(is_river_near: bool) -> Cover {
    let leaf = to_leaf();
    var cover = Cover(NO_INK, false);
    var nearest_y = -1e9;
    var waiting = neighbours_in_reach(leaf);
    while waiting != 0u {
        let n = firstTrailingBit(waiting);
        waiting &= waiting - 1u;
        let plant = neighbour(n);
        let p = vec2f(here.at - plant.foot);
        if -p.y > nearest_y {
            let kind = final_kind(plant, is_river_near);
            if kind != NOTHING {
                let is_bare = kind <= ASPEN && here.season == 3u;
                let spread = select(select(1.0, 0.7, kind == FIR || kind == ASPEN), 0.3, is_bare);
                cover.is_shaded |= shadow_reach(p + leaf, plant.radius) < spread;
                let ink = plant_ink(plant, kind, p, leaf);
                cover.ink = select(cover.ink, ink, ink != NO_INK);
                nearest_y = select(nearest_y, -p.y, ink != NO_INK);
            }
        }
    }
    return cover;
}
