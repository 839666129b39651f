// Everything that stands up: at most one tree, bush or stone to a cell of 5 by 2.5 m. What a cell
// holds depends on the cell alone, so every level draws the same plants.

const OAK = 0;
const ASPEN = 1;
const FIR = 2;
const BUSH = 3;
const STONE = 4;
const NOTHING = 5;

struct Plant {
    foot: vec2i,
    radius: f32,
    // Every tree is an oak until `grown` has looked at the land.
    kind: i32,
    luck: u32,
}

// What a cell would hold. This is cheap, and rules out most cells for most pixels.
fn seedling(cell: vec2i) -> Plant {
    let luck = cell_hash(cell, 50u);
    let d = dice(luck);
    let foot = (cell << vec2u(7u, 6u)) + vec2i(d.xy * vec2f(127.0, 63.0));
    let kind = select(select(OAK, BUSH, d.z > 0.84), STONE, d.z > 0.965);
    let radius = select(select(48.0 + 28.0 * d.w, 17.0 + 14.0 * d.w, kind == BUSH), 8.0 + 13.0 * d.w * d.w, kind == STONE);
    return Plant(foot, radius, kind, luck);
}

// The kind that a seedling grows into.
fn grown(plant: Plant, is_river_near: bool) -> i32 {
    let wood = woodland(plant.foot, 5u);
    let more = plant.luck * 0x9e3779b1u;
    let is_tree = plant.kind == OAK;
    let chance = select(select(0.2, bush_chance(wood), plant.kind == BUSH), tree_chance(wood), is_tree);
    let middle = plant.foot - vec2i(0, i32(plant.radius * select(0.4, 1.3, is_tree)));
    let glade = select(12.0 * METRE, 22.0 * METRE + 1.5 * plant.radius, is_tree);
    if f32(more >> 16u) > 65535.0 * chance || length(vec2f(middle)) < glade {
        return NOTHING;
    }
    if is_river_near {
        let river = river_at(middle);
        if abs(river.across) < river.half_width + 1.7 * plant.radius + 24.0 {
            return NOTHING;
        }
    }
    if !is_tree {
        return plant.kind;
    }
    let mixing = dice(more).xy - 0.5;
    let broadleaf = select(OAK, ASPEN, aspen_land(plant.foot) + 0.6 * mixing.y > 0.0);
    return select(broadleaf, FIR, fir_land(plant.foot, wood) + 0.3 * mixing.x > 0.0);
}

struct Stand {
    ink: i32,
    is_shaded: bool,
}

// The nearest plant that covers this pixel, and whether any shades the ground there.
fn stand_here(is_river_near: bool) -> Stand {
    let leaf = to_leaf();
    var stand = Stand(NO_INK, false);
    var nearest_y = -1e9;
    // Three columns by six rows, from the south, since a tree 9 m tall reaches four rows north.
    let first = (here.at >> vec2u(7u, 6u)) + vec2i(-1, 4);
    for (var n = 0; n < 18; n++) {
        if n % 3 == 0 && stand.ink != NO_INK {
            break;
        }
        let plant = seedling(first + vec2i(n % 3, -(n / 3)));
        let p = vec2f(here.at - plant.foot);
        let r = plant.radius;
        let is_tree = plant.kind == OAK;
        let shadow = (p + leaf - r * vec2f(0.38, 0.06)) / (r * vec2f(1.0, 0.44));
        let may_shade = dot(shadow, shadow) < 1.0;
        let reach = select(vec2f(1.5, 1.4) * r, vec2f(1.15, 2.9) * r + 0.5 * pixel_width(), is_tree);
        let may_cover = abs(p.x) < reach.x && p.y > -reach.y && p.y < 14.0 && -p.y > nearest_y;
        if !(may_shade || may_cover) || (!is_tree && r < 0.9 * pixel_width()) {
            continue;
        }
        let kind = grown(plant, is_river_near);
        if kind == NOTHING {
            continue;
        }
        stand.is_shaded |= dot(shadow, shadow) < select(1.0, 0.7, kind == FIR || kind == ASPEN);
        var ink = NO_INK;
        if here.level == 6u {
            ink = token_ink(plant, kind);
        } else if kind <= ASPEN {
            ink = broadleaf_ink(p, leaf, r, plant.luck, kind == ASPEN);
        } else if kind == FIR {
            ink = fir_ink(p, leaf, r, plant.luck);
        } else if kind == BUSH {
            ink = bush_ink(p, leaf, r, plant.luck);
        } else {
            ink = stone_ink(p, r, plant.luck);
        }
        if may_cover && ink != NO_INK {
            stand.ink = ink;
            nearest_y = -p.y;
        }
    }
    return stand;
}
