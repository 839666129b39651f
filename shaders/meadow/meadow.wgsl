// The meadow, from the top layer down: water, plants, banks, flowers and grass. Water comes first
// so that nothing can cut a river; plants keep far enough from it that it cuts none of them.
// A software GPU skips the body of an `if` that no neighbouring pixel enters, but runs on past a
// `return`, so the costly parts here and in `stand_here` are nested.

fn ground(place: mq_Place) -> u32 {
    here = place;
    let river = river_at(here.at);
    let ashore = ashore_of(river);
    // Measured along y, and generous, since a river may run steeply past a plant's other side.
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
    var stand = Stand(NO_INK, false);
    if here.level <= 6u {
        stand = stand_here(is_river_near);
    } else if ashore > select(1.3, 0.0, here.level == 7u) * pixel_width() {
        stand = canopy(wood, is_river_near);
    }
    var ink = stand.ink;
    // On the map a dark bank sets off the thread of water.
    if here.level >= 7u && ink == NO_INK && ashore < 1.3 * pixel_width() {
        ink = ink_grass + 1 + i32(is_south);
    }
    if ink == NO_INK && bank != NO_INK {
        ink = max(bank - i32(stand.is_shaded), ink_bank);
    }
    if ink == NO_INK {
        ink = turf_ink(wood, ashore, stand.is_shaded);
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
