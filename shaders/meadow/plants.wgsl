// Places everything that stands up: at most one tree, bush or stone to a cell of 5 by 2.5 m. What a
// cell holds depends on the cell alone, so every level draws the same plants.

const OAK = 0;
const ASPEN = 1;
const FIR = 2;
const BUSH = 3;
const STONE = 4;
const NOTHING = 5;

struct Plant {
    foot: vec2i,
    radius: f32,
    // Every tree is an oak until `final_kind` has looked at the land.
    kind: i32,
    random: u32,
}

// Returns the plant that a cell might hold. This is cheap, and rules out most cells for most
// pixels.
fn candidate(cell: vec2i) -> Plant {
    let random = cell_hash(cell, 50u);
    let d = random4(random);
    let foot = (cell << vec2u(7u, 6u)) + vec2i(d.xy * vec2f(127.0, 63.0));
    let kind = select(select(OAK, BUSH, d.z > 0.84), STONE, d.z > 0.965);
    let small = select(17.0 + 14.0 * d.w, 8.0 + 13.0 * d.w * d.w, kind == STONE);
    let radius = select(small, 48.0 + 28.0 * d.w, kind == OAK);
    return Plant(foot, radius, kind, random);
}

// Returns what a candidate really is on this land, which may be `NOTHING`.
fn final_kind(plant: Plant, is_river_near: bool) -> i32 {
    let wood = woodland(plant.foot, vec2f(1.0));
    let more = plant.random * 0x9e3779b1u;
    let is_tree = plant.kind == OAK;
    let small_chance = select(0.16 + saturate(1.5 * wood + 0.3), bush_chance(wood), plant.kind == BUSH);
    let chance = select(small_chance, tree_chance(wood) + 0.5 * copse(plant.foot), is_tree);
    let middle = plant.foot - vec2i(0, i32(plant.radius * select(0.4, 1.3, is_tree)));
    let glade = select(12.0 * METRE, 22.0 * METRE + 1.5 * plant.radius, is_tree);
    var kind = NOTHING;
    if f32(more >> 16u) < 65536.0 * chance && length(vec2f(middle)) > glade {
        let mixing = random4(more).xy - 0.5;
        let broadleaf = select(OAK, ASPEN, aspen_land(plant.foot) + 0.6 * mixing.y > 0.0);
        let tree = select(broadleaf, FIR, fir_land(plant.foot, wood) + 0.3 * mixing.x > 0.0);
        kind = select(plant.kind, tree, is_tree);
        if is_river_near {
            let river = river_at(middle);
            kind = select(kind, NOTHING, abs(river.across) < river.half_width + 1.9 * plant.radius + 28.0);
        }
    }
    return kind;
}
