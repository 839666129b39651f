//! Stage 7 rewrites each piece's `shape`, so that each call does less work.
//!
//! 1. `hook` has the interpreter turn the function into a dataflow graph.
//! 2. `guards` finds the *branches* of `shape` that cannot matter where they are far away, such as
//!    one side of a union. Each gets a *guard*, which is a bit that says whether to skip it.
//! 3. `schedule` orders the nodes, and puts those that are not always needed under an `if`.
//! 4. `wgsl` writes the result. Its uniform nodes are *hoisted*: the CPU works them out once a
//!    frame, and the kernel reads their values. So a knob costs no more than a constant.
//! 5. `skip_grid` sets the guards for each cell of a grid. `intervals` bounds every node over the
//!    cell, so a branch is skipped only where that is proven to change nothing.
//!
//! A figure that has no graph, because of a loop with no fixed count for example, is drawn by its
//! code as written. So is every figure in the plain renderer.

mod cost;
pub mod figure;
mod guards;
mod hook;
mod intervals;
mod schedule;
pub mod skip_grid;
#[cfg(test)]
mod tests;
mod wgsl;
