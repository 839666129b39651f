// Runs `rig()`. Every invocation runs all of it and keeps one station, so that each of the
// author's calls compiles to a few selects, and there is only one place that stores.

var<private> mq_wanted: u32;
var<private> mq_stations: u32;
var<private> mq_tubes: u32;
var<private> mq_open_tube: mq_Tube;
var<private> mq_kept: array<vec4u, 6>;

fn mq_tube(tube: mq_Tube) {
    mq_open_tube = tube;
    mq_tubes++;
}

fn mq_station(it: mq_Station) {
    let is_wanted = mq_stations == mq_wanted;
    let tube = mq_open_tube;
    mq_kept[0] = select(mq_kept[0], vec4u(mq_tubes, tube.material, tube.part, u32(tube.thin)), is_wanted);
    mq_kept[1] = select(mq_kept[1], bitcast<vec4u>(vec4f(tube.blend_m, it.position)), is_wanted);
    mq_kept[2] = select(mq_kept[2], bitcast<vec4u>(vec4f(it.deep_m, it.side)), is_wanted);
    mq_kept[3] = select(mq_kept[3], bitcast<vec4u>(vec4f(it.wide_m, it.axis)), is_wanted);
    mq_kept[4] = select(mq_kept[4], bitcast<vec4u>(vec4f(it.rest, it.rest_side.x)), is_wanted);
    mq_kept[5] = select(mq_kept[5], bitcast<vec4u>(it.rest_side.yzzz), is_wanted);
    mq_stations++;
}

// Writes `Record` of `src/rig/mod.rs`.
@compute @workgroup_size(64)
fn mq_lay_out(me: mq_Invocation) {
    mq_wanted = mq_item(me);
    if mq_wanted >= mq_frame.end_item {
        return;
    }
    mq_phase = mq_frame.phase;
    mq_load_knobs();
    let word = mq_run_rig(mq_wanted);
    let at = 25u * mq_wanted;
    mq_scratch[at] = mq_stations;
    mq_scratch[at + 1u] = mq_tubes;
    mq_scratch[at + 2u] = word;
    for (var index = 0u; index < 22u; index++) {
        mq_scratch[at + 3u + index] = mq_kept[index / 4u][index % 4u];
    }
    mq_end();
}
