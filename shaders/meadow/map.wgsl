// Paints stand-ins for trees on levels 6 to 9: four pixels, then one, then only the wood.

fn leaf_ramp(kind: i32) -> i32 {
    return select(select(ink_leaf_oak, ink_leaf_aspen, kind == ASPEN), ink_leaf_fir, kind == FIR);
}

fn crown_middle(plant: Plant) -> vec2i {
    return plant.foot - vec2i(0, i32(1.4 * plant.radius));
}

// On level 6 a tree is two pixels by two, lit at the upper left.
fn tiny_tree_ink(plant: Plant, kind: i32) -> i32 {
    let to = here.px - ((crown_middle(plant) - 32) >> vec2u(6u));
    let is_on = all(to >= vec2i(0)) && all(to <= vec2i(1));
    return select(NO_INK, leaf_ramp(kind) + 3 - to.x - to.y - (to.x & to.y & i32(kind != FIR)), is_on);
}

// Returns whether the middle of any crown lies in this pixel of level 7.
fn holds_crown(is_river_near: bool) -> bool {
    for (var row = 1; row <= 3; row++) {
        let plant = candidate(vec2i(here.px.x, 2 * here.px.y + row));
        if plant.kind == OAK && (crown_middle(plant).y >> 7u) == here.px.y && final_kind(plant, is_river_near) != NOTHING {
            return true;
        }
    }
    return false;
}

// On levels 7 to 9 a wood is one mass, which is lit along its north-west edge and shades the grass
// to its south-east.
fn canopy(wood: f32, is_river_near: bool) -> Cover {
    let step = 1 << here.level;
    let sunward = woodland(here.at - step, wood_detail());
    let leeward = woodland(here.at + step, wood_detail());
    let edge = 0.02;
    var is_wooded = wood >= edge;
    if here.level == 7u && !is_wooded {
        is_wooded = holds_crown(is_river_near);
    }
    // The canopy billows in lumps a few pixels wide, each with a lit side.
    let lumps = gradient_noise(here.px * vec2i(4, 5), 8u, 51u) - gradient_noise((here.px - 1) * vec2i(4, 5), 8u, 51u);
    let broadleaf = select(OAK, ASPEN, aspen_land(here.at) + 0.5 * lumps > 0.1 * f32(here.level - 6u));
    let kind = select(broadleaf, FIR, fir_land(here.at, wood) - 0.15 * lumps > 0.0);
    var tone = 2 + i32(lumps > 0.25) - i32(lumps < -0.45);
    if wood >= edge {
        tone = select(select(tone, 1, leeward < edge), 4 - i32(kind == FIR), sunward < edge);
    }
    return Cover(select(NO_INK, leaf_ramp(kind) + tone, is_wooded), sunward > edge);
}

// The two coarsest levels drop the octaves that would be only specks there.
fn wood_detail() -> vec2f {
    return vec2f(f32(here.level < 9u), f32(here.level < 8u));
}
