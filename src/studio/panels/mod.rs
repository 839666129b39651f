//! Everything round the middle of the window.
//!
//! At the top is the `menu` bar, with the `figure_picker` and the `transport`. At the left is the
//! `sidebar`, which shows the `knobs`, the `wardrobe` or the `judging` aids, above the `changes`
//! since the before. At the bottom are the `takes` and the `status` line. The `code` pane lies
//! under the viewport, and the `notices` and the dialogs over it.

mod changes;
pub mod code;
mod code_search;
pub mod data_loss;
pub mod dialog;
pub mod figure_picker;
mod judging;
mod knob_row;
mod knobs;
pub mod menu;
pub mod notices;
mod place_menu;
pub mod sidebar;
pub mod status;
mod study_marks;
pub mod takes;
mod transport;
mod wardrobe;
