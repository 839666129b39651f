//! The executor that renders in this process: a GPU, and the kernels of `shaders/engine/` on it.
//!
//! A request passes through these stages:
//!
//! 1. `in_process` takes it, and recovers from a GPU that fails. `program_cache` finds or builds
//!    its program, and `handler` does its job.
//! 2. `tracer` uploads the knobs and the rig, and `survey` finds the figure in space. `poses` keeps
//!    the last surveys, and `hoisting` uploads what an optimized `shape` reads.
//! 3. `draw` chooses how to draw the picture, and which kernels to run. `kept_frames` says how much
//!    of the last frame still holds.
//! 4. `runner` has `pipelines` compile each kernel, and runs it in slices that `pacing` sizes.
//! 5. `queue` records the dispatches, submits them and reads back the results. `device`, `buffers`
//!    and `uniforms` hold what it works with.
//!
//! Terms, besides those of `render`:
//! - An *item* is one kernel invocation's work, such as a probe, a tile or a sample of a pixel.
//! - A *dispatch* runs one kernel over a range of items, and a *submit* hands dispatches to the
//!   GPU. Work is timed and limited from one wait for the GPU to the next.
//! - A *slice* is as many of a kernel's items as take about 40 ms.
//! - A tube is swept through *stations*, its cross-sections, and a *segment* lies between two.
//! - A *pose* is a figure at one set of knob values and one phase.
//! - The *prepass* marches one cone for each tile of the picture. A tile is *active* if its cone
//!   meets the figure, and only active tiles are drawn.
//! - A *record* is what is known of a sample before it is painted: its depth, normal and light.
//! - The *lattice* is every other pixel of every other row. Other samples are interpolated from it.
//! - The *sketch* is a slow way to draw that compiles quickly, for the first picture of new code.
//! - *Loop work* counts the iterations of the author's loops, so that a slow submit can be stopped.
//! - The *ground* is the floor under a figure, except in `paint_ground`, which paints terrain.
//!
//! `program::link` joins the files of `shaders/engine/` to a figure's code. They hold:
//!
//! | Files | Contents |
//! |---|---|
//! | `contract*`, `curve`, `clay` | The types and functions that a figure's code may use |
//! | `uniforms`, `invocation`, `budget`, `common`, `field` | What kernels share, and `Probe` |
//! | `optimized`, `skipped_parts` | What an optimized `shape` reads: its hoisted values and skip grid |
//! | `tube*`, `outfit` | The field of the tubes and of worn parts, and `Cull` for the tube grid |
//! | `walk` | `Walk`, the tuned renderer's one kernel that calls the field |
//! | `cones`, `march`, `rays`, `shadow`, `ground` | The stages of a walk |
//! | `samples`, `records`, `lattice`, `changes` | Which samples are traced: `Classify`, `ListChanges` |
//! | `painting`, `shade` | `Painting`, which turns records into colours |
//! | `plain` | `Plain`, the plain renderer |
//! | `edges`, `backdrop` | `FindEdges` and `Average`, which antialias, and `Backdrop`, the floor |
//! | `sketch*` | The sketch's kernels, of which `Tint` is the last |
//! | `inspect`, `land` | `Inspect` for surface samples, and `Land` for terrain |
//! | `page`, `blit` | No kernels: an exported Shadertoy page, and the copy to the window |

mod adapter;
mod buffers;
mod compiler_lock;
mod device;
mod draw;
mod failure;
mod handler;
mod hoisting;
mod in_process;
mod kept_frames;
mod pacing;
mod pipelines;
mod poses;
mod program_cache;
mod queue;
mod runner;
mod shape_grid;
mod survey;
#[cfg(test)]
mod tests;
mod tracer;
mod tube_grid;
mod uniforms;

#[cfg(feature = "window")]
pub use device::backend_that_compiles;
pub use in_process::InProcess;
#[cfg(feature = "cli")]
pub use in_process::MAX_TRIES;
#[cfg(feature = "cli")]
pub use pipelines::STACK_BYTES;
#[cfg(feature = "cli")]
pub use runner::Activity;
