// How every kernel begins and ends. Kernels are one-dimensional: each invocation takes one item of
// the dispatch, and hands it to a function called `mq_NAME_item`. `src/program/link/kernel.rs`
// writes the entry points.
//
// In all the engine's WGSL, a `continuing` block must not read a `let` of its loop's body, because
// naga writes that wrongly for Metal and Direct3D.

struct mq_Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

// Loads `mq_frame`, and returns this invocation's item. Workgroups come in 16 rows, which take
// runs of 64 items in turn. Otherwise one of a software adapter's threads would get the whole
// figure, and another only the background.
fn mq_item(me: mq_Invocation) -> u32 {
    mq_zero = me.group.z;
    mq_frame = mq_frames[mq_zero];
    mq_heed_overrun();
    return mq_frame.first_item + (me.group.x * 16u + me.group.y) * 64u + me.lane;
}

// Once a loop has overrun anywhere, or the submit is abandoned, the invocations that have not begun
// take no item. This function is emptied for a figure that has no loops.
fn mq_heed_overrun() {
    if atomicLoad(&mq_counters.stop_code) != 0u {
        mq_frame.end_item = 0u;
    }
}

// Adds this invocation's iterations to the submit's loop work, and abandons the submit if that is
// over its limit. This function too is emptied for a figure that has no loops.
fn mq_count_loop_work() {
    let loop_work = mq_iterations / 16u;
    if loop_work > 0u {
        if atomicAdd(&mq_counters.loop_work, loop_work) > mq_loop_work_limit {
            atomicMax(&mq_counters.stop_code, mq_abandoned);
        }
    }
}

// These stay 0 unless `src/program/link/work_counts.rs` has made the kernel count its work.
var<private> mq_field_calls: u32;
var<private> mq_operations: u32;

fn mq_report_work() {
    if mq_operations != 0u {
        let operations = mq_operations;
        atomicAdd(&mq_counters.field_calls, mq_field_calls);
        let has_carry = atomicAdd(&mq_counters.operations[0], operations) > ~operations;
        atomicAdd(&mq_counters.operations[1], u32(has_carry));
    }
}

// Reports whether a loop was cut short, and counts the invocation as finished.
fn mq_end(me: mq_Invocation) {
    // Mesa's software adapter silently ends every loop once an invocation has made 65,535
    // iterations. This short loop is then ended too, and its checksum comes out wrong.
    var checksum = 1u;
    for (var iteration = 0u; iteration < mq_frame.three; iteration++) {
        checksum = checksum * 3u + iteration;
    }
    if checksum != 32u || mq_iterations > mq_iterations_allowed {
        atomicMax(&mq_counters.stop_code, 1u + select(0u, mq_worst_loop, mq_iterations > mq_iterations_per_call / 4u));
    }
    mq_report_work();
    // No GPU runs fewer than eight lanes in step, so one lane can report for its neighbours.
    if me.lane % 8u == 0u {
        atomicAdd(&mq_counters.finished, 1u);
        mq_count_loop_work();
    }
}
