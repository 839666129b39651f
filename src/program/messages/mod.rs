//! Words naga's errors in the author's terms.

pub mod advice;
pub mod explain;
pub mod repair;
pub mod rewording;
pub mod size;
pub mod wording;
