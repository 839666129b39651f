//! Keeps the studio's pictures up to date, for a window that never waits.
//!
//! Each frame, the window tells the [`Scheduler`] what it would like in each *slot*, such as the
//! viewport or one cell of the board, and gets the best that there is so far. Two *workers*, each a
//! thread, take jobs from the `queue` of those requests:
//!
//! - The live worker follows every change with the live program. Its first picture may be coarse,
//!   and it then *refines* that: see [`Refinement`].
//! - The folded worker waits until nothing has changed for a moment, and draws the final picture.
//!   After the code is edited it draws the first picture too, since a folded program compiles
//!   sooner.
//!
//! With nothing left to refine, both sleep.
//!
//! A *survey* is a request that measures a draft and checks that it draws. The window needs one
//! before it can aim a camera. A program's *kernels* are its GPU entry points. Those that compile
//! soonest draw the first pictures, and the *fast* ones are compiled afterwards.

mod draw_times;
mod queue;
mod request;
mod scheduler;
mod worker;

pub use request::{DrawnPicture, PictureSlot, Refinement};
pub use scheduler::Scheduler;
