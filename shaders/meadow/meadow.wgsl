// Puts the whole meadow together; start reading here. The layers, from the top down, are water,
// plants, banks, flowers and grass. Water comes first so that nothing can cut a river, and plants
// keep far enough from it that it cuts none of them.
//
// An *ink* is an index into the palette, and a *tone* is a step along one of its ramps. Each
// *level* of zoom has pixels twice as wide as the last. Lengths are in pixels of level 0, unless a
// name ends in `_m`. `ashore` is the distance from the water's edge, and `wood` is positive in a
// wood.
//
// A software GPU skips the body of an `if` that no neighbouring pixel enters, but runs on past a
// `return`, so the costly parts here and in `plant_cover` are nested.

fn ground(place: mq_Place) -> u32 {
    here = place;
    let river = river_at(here.at);
    let ashore = shore_distance(river);
    // This limit is generous, since it is measured along y and a river may run steeply past a
    // plant.
    let is_river_near = abs(river.south) < 90.0 * METRE;
    var ink = NO_INK;
    if ashore < 3.0 * METRE && here.level < 8u {
        ink = river_ink(river, ashore);
    }
    var is_water = ink != NO_INK && ashore < 0.0;
    if here.level >= 6u && abs(river.south) < 200.0 * METRE {
        if is_midstream() {
            ink = ink_water + select(2, 1, here.level == 6u);
            is_water = true;
        }
    }
    if !is_water {
        ink = land_ink(ink, ashore, river.south > 0.0, is_river_near);
    }
    return u32(ink);
}

fn land_ink(bank: i32, ashore: f32, is_south: bool, is_river_near: bool) -> i32 {
    let wood = woodland(here.at + vec2i(0, i32(blade_height())), wood_detail());
    var cover = Cover(NO_INK, false);
    if here.level <= 6u {
        cover = plant_cover(is_river_near);
    } else if ashore > select(1.3, 0.0, here.level == 7u) * pixel_width() {
        cover = canopy(wood, is_river_near);
    }
    var ink = cover.ink;
    // On the map a dark bank sets off the thread of water.
    if here.level >= 7u && ink == NO_INK && ashore < 1.3 * pixel_width() {
        ink = ink_grass + 1 + i32(is_south);
    }
    if ink == NO_INK && bank != NO_INK {
        ink = max(bank - i32(cover.is_shaded), ink_bank);
    }
    if ink == NO_INK {
        ink = turf_ink(wood, ashore, cover.is_shaded);
    }
    return ink;
}

fn turf_ink(wood: f32, ashore: f32, is_shaded: bool) -> i32 {
    let dry = dryness();
    let tone = turf_tone(dry, wood, ashore);
    var lift = 0;
    if here.level < 4u {
        lift = tuft_lift();
    }
    if here.level < 3u {
        let tall = tussock_lift();
        lift = select(lift, tall, tall != 0);
    }
    var ink = grass_ink(tone, lift);
    if is_shaded {
        ink = ink_grass + select(1 + min(abs(lift), 1), 2, here.level >= 7u);
    } else if here.level < 6u && wood < 0.08 {
        let flower = flower_ink();
        ink = select(flower, ink, flower == NO_INK);
    }
    return ink;
}
