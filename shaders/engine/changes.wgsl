// Finds the tiles in which a kept frame no longer holds, after a knob has changed the field.
//
// One lattice point of each active tile, its sentinel, is traced anew and compared with its kept
// record. The ray and its probes feel much more than the point itself: the occlusion reaches tens of
// pixels round it, and the ray notes how near it passes to anything. A tile is traced again if its own
// sentinel or a neighbour's has changed, or if the figure has entered or left one of them.

// Returns which lattice point of a tile is its sentinel. Neighbours differ, so that no row or column of
// the lattice is left without one.
fn mq_sentinel(tile: vec2u) -> vec2i {
    return vec2i(2u * tile + (tile.yx & vec2u(1u)));
}

// Each small tile has one word after the lattice, which is 1 if the tile has changed.
fn mq_change_at(tile: vec2u) -> u32 {
    let tiles = mq_tiles(mq_small_tile_px);
    return mq_lattice_row_words() * (2u * tiles.y + 3u) + tile.y * tiles.x + tile.x;
}

fn mq_is_active(tile: vec2u) -> bool {
    return mq_ray_starts[tile.y * mq_tiles(mq_small_tile_px).x + tile.x] < mq_far;
}

// Notes whether a tile has changed, given its sentinel's new record, which is empty if the tile is not
// active. A record is compared with that of the tile's last trace, so slow changes add up.
fn mq_note_change(tile: vec2u, now: mq_Record) {
    let kept = mq_read_record(mq_lattice_at(mq_sentinel(tile)));
    let has_moved = abs(now.depth_m - kept.depth_m) * mq_frame.camera.focal_px > 0.03 * kept.depth_m
        || distance(now.normal, kept.normal) > 0.005 || any(abs(now.light - kept.light) > vec2f(0.005));
    let has_neared = abs(i32(now.flags >> 27u) - i32(kept.flags >> 27u)) > 1;
    let has_appeared = ((now.flags ^ kept.flags) & (mq_record_known | mq_record_hit)) != 0u;
    let has_changed = has_appeared || has_neared || (mq_has_flag(now, mq_record_hit) && has_moved);
    mq_records[mq_change_at(tile)] = u32(has_changed);
    if has_changed && now.flags == 0u {
        for (var index = 0u; index < 4u; index++) {
            let at = mq_lattice_at(vec2i(2u * tile + vec2u(index & 1u, index >> 1u)));
            mq_records[at] = 0u;
            mq_records[at + 3u] = 0u;
        }
    }
}

// Lists an active tile if it or a neighbour has changed.
fn mq_list_changes_item(item: u32) {
    let tiles = mq_tiles(mq_small_tile_px);
    let tile = mq_small_tile(item);
    if all(tile < tiles) && mq_is_active(tile) {
        var changes = 0u;
        for (var index = 0u; index < 9u; index++) {
            let near = tile + vec2u(index % 3u, index / 3u);
            changes |= mq_records[mq_change_at(clamp(near, vec2u(1u), tiles) - 1u)];
        }
        if changes != 0u {
            mq_list_tile(mq_list_changed, tile);
        }
    }
}
