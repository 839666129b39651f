// Paints plots of the meadow's ground, each 128 pixels square. `mq_lists` holds three words for
// each plot: its corner and its level. Each pixel's palette index goes to `mq_scratch`.

fn mq_land_item(item: u32) {
    let params = mq_land_params[mq_zero];
    // Items run through blocks of 4 by 2 pixels, whose lanes mostly take the same branches.
    let within = vec2u((item & 3u) | ((item >> 1u) & 124u), ((item >> 2u) & 1u) | ((item >> 7u) & 126u));
    let plot = item >> 14u;
    var place: mq_Place;
    place.px = bitcast<vec2i>(vec2u(mq_lists[3u * plot], mq_lists[3u * plot + 1u]) + within);
    place.level = mq_lists[3u * plot + 2u];
    place.at = (place.px << vec2u(place.level)) + ((1 << place.level) >> 1u);
    place.seed = params.seed;
    place.season = params.season;
    mq_scratch[(plot << 14u) + (within.y << 7u) + within.x] = min(ground(place), 255u);
}
