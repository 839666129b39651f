//! A figure as indexed pixel art, from a large sprite down to a dot.
//!
//! A pixel is one of a material's few tints and a step of that tint's ramp, and no two colours are
//! ever averaged. From the handoff up, a sprite is rendered. Below it, the figure's own `glyph`
//! places the pixels.

mod accents;
mod cells;
mod files;
mod indexed;
mod inker;
pub mod line;
mod palette;
pub mod palette_file;
mod recolor;
mod rendered;
mod samples;
mod sheet;
mod sprite;
mod steady;
mod strokes;
mod tints;

pub use cells::SheetKind;
pub use indexed::Indexed;
pub use inker::{Inker, Inkers, Inking, measure_m};
pub use palette::{Dab, Palette, Swatch};
pub use sheet::{SpriteSheet, Subjects};
pub use sprite::{SHADOW_SHARE, Sprite, Technique};
