// The meadow, from the top layer down: water, plants, banks, flowers and grass. Water comes first
// so that nothing can cut a river; plants keep far enough from it that it cuts none of them.

fn ground(place: mq_Place) -> u32 {
    here = place;
    let river = river_at(here.at);
    let ashore = abs(river.across) - river.half_width;
    // Measured along y, and generous, since a river may run steeply past a plant's other side.
    let is_river_near = abs(river.south) < 90.0 * METRE;
    if here.level >= 6u && abs(river.south) < 200.0 * METRE {
        if is_midstream() {
            return u32(ink_water + 2);
        }
    }
    let shore = select(river_ink(river), NO_INK, here.level >= 8u);
    if shore != NO_INK && ashore < 0.0 {
        return u32(shore);
    }

    let wood = woodland(here.at + vec2i(0, i32(blade_height())), wood_octaves());
    var stand = Stand(NO_INK, false);
    if here.level <= 6u {
        stand = stand_here(is_river_near);
    } else if ashore > 0.9 * pixel_width() {
        stand = canopy(wood, is_river_near);
    }
    if stand.ink != NO_INK {
        return u32(stand.ink);
    }
    if shore != NO_INK {
        return u32(max(shore - i32(stand.is_shaded), ink_bank));
    }

    let dry = dryness();
    let tone = turf_tone(dry, wood, ashore);
    let lift = tuft_lift(dry);
    if stand.is_shaded {
        return u32(ink_grass + select(1 + abs(lift), 2, here.level >= 7u));
    }
    if tone > 2 {
        let flower = flower_ink();
        if flower != NO_INK {
            return u32(flower);
        }
    }
    return u32(grass_ink(tone, lift));
}
