// The tuned renderer's last kernel, which paints and lights each sample from its record.

fn mq_painting_item(item: u32) {
    mq_sampling = mq_sample_params[mq_zero];
    let sample = mq_sample(item);
    let record = mq_read_record(mq_record_of(item, sample));
    let shown = mq_frame.shading.shown_pass;
    var word = 0u;
    if sample.is_in_picture && mq_has_flag(record, mq_record_hit) {
        mq_begin();
        let at = mq_recorded_contact(sample.ray, record);
        let geometry = mq_Geometry(mq_unit(record.normal), record.light.x, 0.0, exp2(32.0 * record.light.y - 16.0));
        // A painter may read what `shape` has left in a global variable.
        _ = mq_shape(at.position);
        word = mq_pack_sample(at, geometry, mq_paint_contact(at, geometry), record.light.y, mq_floor(vec4f(4095.0 * record.light.y + 0.5)).x);
    }
    // An alpha of 1 or 254 marks a grazed pixel as an edge, and cannot be seen. It would spoil a
    // pass that holds data.
    let is_data = shown == mq_pass_materials || shown == mq_pass_steps || shown >= mq_pass_swatches;
    let is_marked = mq_is_grazing(record) && !is_data && mq_sampling.samples == 1u;
    if sample.is_in_picture {
        mq_store(item, sample, word ^ select(0u, 1u << 24u, is_marked));
    }
}
