// The budget of iterations that ends an endless loop on any driver. `src/program/link/loops.rs`
// puts the calls of the `mq_loop_` functions into the author's loops, which it numbers from 1.

// The iterations of all the author's loops in this invocation so far.
var<private> mq_iterations: u32;
var<private> mq_iterations_allowed: u32 = mq_iterations_per_call;
// The loop to blame for an overrun, and the iterations that it and the loops within it took.
var<private> mq_worst_loop: u32;
var<private> mq_worst_iterations: u32;

// Gives the next call of the figure its own budget, up to the limit for a pixel. After an overrun
// it gives none, so that no loop runs again.
fn mq_renew_budget() {
    let renewed = min(mq_iterations + mq_iterations_per_call, mq_iterations_per_pixel);
    mq_iterations_allowed = select(mq_iterations_allowed, renewed, mq_iterations <= mq_iterations_allowed);
}

fn mq_loop_begins() -> u32 {
    return mq_iterations;
}

// Counts one iteration, and returns whether the loop must stop.
fn mq_loop_overruns() -> bool {
    mq_iterations++;
    return mq_iterations > mq_iterations_allowed;
}

// Blames this loop if it took over twice as many iterations as the worst so far. An endless loop
// takes far more than any within it or before it, and a loop round it takes hardly more than it
// did.
fn mq_loop_ended(number: u32, began: u32) {
    let taken = mq_iterations - began;
    let is_worse = taken > 2u * mq_worst_iterations;
    mq_worst_loop = select(mq_worst_loop, number, is_worse);
    mq_worst_iterations = select(mq_worst_iterations, taken, is_worse);
}
