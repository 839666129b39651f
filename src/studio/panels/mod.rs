//! Everything around the middle of the window.
//!
//! At the top is the `menu` bar, with the `figure_picker` and the playback controls of `transport`.
//! At the left is the `sidebar`, which shows the `knobs`, the `shapes`, the `wardrobe` or the `judging` tab,
//! above the `changes` since the before. At the bottom are the `takes` and the `status` line. The
//! `code` pane lies under the viewport, and the `notices` and the dialogs over it.
//!
//! Terms:
//!
//! - A *part* is a figure that another can wear, such as a helmet, and the *wardrobe* offers them.
//!   A part is worn at a *place*: a socket, a bone or a landmark of its wearer.
//! - The *judging* settings change how the figure is seen, such as its light, but not the figure.
//! - The *study* turns each knob down and up, and counts the pixels that change at each distance.
//! - A *locked* knob is left alone by the tools that set many knobs at once.
//! - A *slow* knob is a constant in the shader, so each change of it compiles the code again.

mod changes;
pub mod clip_import;
pub mod code;
mod comments;
pub mod data_loss;
pub mod dialog;
pub mod figure_picker;
mod game;
mod height_row;
mod judging;
mod knob_row;
mod knobs;
pub mod menu;
pub mod notices;
mod place_menu;
mod shapes;
pub mod sidebar;
pub mod status;
mod study_marks;
mod swatches;
pub mod takes;
mod transport;
mod wardrobe;
