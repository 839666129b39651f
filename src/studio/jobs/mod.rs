//! Work that is done aside. Pictures, studies, previews, exports and the meadow all share one pool.

mod brood;
mod exports;
mod fitting;
mod meadow_loader;
mod motion_check;
mod part_trial;
pub mod pictures;
mod pool;
mod study;
mod task;
mod thumbnails;

pub use brood::{Brood, BroodOrder, Offspring};
pub use exports::{Destination, ExportOrder, Exported, Exports};
pub use fitting::Fitting;
pub use meadow_loader::MeadowLoader;
pub use motion_check::MotionCheck;
pub use part_trial::{PartTrial, TrialOrder, usual_wear};
pub use pool::Priority;
pub use study::{Findings, Studies};
pub use task::{Jobs, Preview, Task};
pub use thumbnails::{Sitter, Thumbnails};
