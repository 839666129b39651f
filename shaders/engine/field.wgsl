// How kernels call the figure's own code. The driver inlines and compiles the field again at every
// call, so kernels call it from as few places as they can.

// Loads the phase, the knobs and the rig's result. A kernel calls this before it calls the figure.
fn mq_begin() {
    mq_phase = mq_frame.phase;
    mq_load_knobs();
    mq_load_rig();
    mq_uses_grid = true;
    mq_least_radius_m = max(mq_frame.field.least_radius_m, 1e-4);
}

// Reads one slot of the knobs. `uniforms.wgsl` says why it is mixed with `mq_zero`.
fn mq_knob_slot(slot: u32) -> vec4u {
    return mq_knobs[slot] | vec4u(mq_zero);
}

// Returns the corrected distance. `mq_figure` is generated, and calls the author's `shape`.
fn mq_field(p: vec3f) -> f32 {
    return mq_corrected_m(p, mq_figure(p));
}

// Returns how far a ray may go from this point without hitting anything.
fn mq_safe_step_m(p: vec3f) -> f32 {
    return mq_limit_step_m(p, mq_field(p));
}

// Each probe is four words of `mq_scratch`: x, y, z, and room for the uncorrected distance there.
fn mq_probe_item(item: u32) {
    mq_begin();
    mq_scratch[4u * item + 3u] = bitcast<u32>(mq_figure(mq_scratch_point(4u * item)));
}
