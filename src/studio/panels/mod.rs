//! Everything round the pictures: menus, knobs, takes, the code and messages.

mod changes;
pub mod code;
mod code_search;
pub mod dialog;
pub mod figure_picker;
mod judging;
mod knob_row;
mod knobs;
pub mod last_chance;
pub mod menu;
pub mod notices;
mod place_menu;
pub mod sidebar;
pub mod status;
mod study_marks;
pub mod takes;
mod transport;
mod wardrobe;
