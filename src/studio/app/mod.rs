//! The studio as a whole: its state, its frame, and the one place where actions are carried out.

mod apply;
mod device_loss;
mod exporting;
mod files;
mod fitting;
mod frame;
mod keys;
mod leaving;
mod opening;
mod shelving;
mod state;
#[cfg(feature = "under-test")]
mod under_test;
mod window;
mod window_bench;

#[cfg(feature = "under-test")]
pub use under_test::Windowless;
pub use window::{cause_of, open};
pub use window_bench::rehearse;
