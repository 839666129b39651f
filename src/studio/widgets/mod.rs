//! The theme and the controls that panels and pages are built of.
//!
//! None of them sees the document. A control is given a value, and returns the new one or changes
//! it in place. What it must remember during a drag or while text is typed is kept in egui's
//! memory, under the control's id.
//!
//! `number_field`, `color_picker` and `curve_editor` edit values, and `highlighting` and
//! `scrubbing` serve the code pane. `canvas` puts rendered pictures on the screen, pixel for pixel.

pub mod canvas;
pub mod color_picker;
pub mod commands;
pub mod controls;
pub mod curve_editor;
pub mod highlighting;
pub mod number_field;
pub mod scrubbing;
pub mod theme;
