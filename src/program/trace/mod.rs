//! Finds the lines of a figure's code that make a point of its surface, by running that code on the CPU.
//!
//! The interpreter keeps a *tape* of each run. `lines` knows the line of each of its marks. `makers` follows a tape back
//! from the distance to the *primitive* that decides it, and from the colour to where that was written.
//! `stations` does so for a tube, whose code is in `rig`. `readings` has what each variable held. `spot` runs it all
//! for a point, which is called a *spot* once it lies on the surface.

mod lines;
mod makers;
mod readings;
mod spot;
mod stations;

#[cfg(feature = "cli")]
pub use lines::SourceLine;
#[cfg(feature = "window")]
pub use readings::Reading;
pub use spot::{CodeTracer, MadeLines, SpotTrace};
