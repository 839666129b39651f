//! Draws a figure as indexed pixel art, from a large sprite down to a dot, and lays sprites out on
//! sheets. No two colours are ever averaged.
//!
//! | Term | Meaning |
//! |---|---|
//! | tint | One of the few base colours that stand for all that a material is painted |
//! | ramp, step | A tint's six shades, and one of them, from 0 (darkest) to 5 |
//! | size | The length in pixels of the figure's *sprite measure*, which is usually its height |
//! | handoff | The least size that is rendered. Below it the figure's `glyph` places the pixels. |
//! | fragment | The samples of one ramp within one pixel |
//! | wire | A thin tube that is too narrow to win pixels, and so is drawn as a line |
//!
//! `maker` takes a rendered sprite through these stages:
//!
//! 1. `palette` learns each material's tints, with `quantize`, once for each draft.
//! 2. `samples` groups the renderer's samples, several to a pixel, into fragments.
//! 3. `fragments` picks one for each pixel and traces wires, and `accents` rescues small marks.
//! 4. `stabilize` replaces rigid parts with their pixels at phase 0, so that they do not flicker.
//! 5. `strokes` draws the glyph on top. Below the handoff this is the only stage after the first.
//!
//! For a sheet, `sheet` makes every sprite, `cells` places them, `indexed` and `recolor` give them
//! one palette, and `files` encodes the result. `palette_file` reads an artist's own palette.

mod accents;
mod cells;
mod facings;
mod files;
mod fragments;
mod indexed;
pub mod line;
mod maker;
mod options;
mod palette;
pub mod palette_file;
mod quantize;
mod recolor;
mod samples;
mod sheet;
mod sprite;
mod stabilize;
mod strokes;

pub use indexed::IndexedImage;
pub use maker::{SpriteMaker, SpriteMakerCache};
pub use options::{SpriteOptions, measure_m};
pub use palette::{Palette, SpritePixel, Swatch};
pub use sheet::{NamedDrafts, SheetKind, SpriteSheet};
pub use sprite::{SHADOW_SHARE, Sprite, Technique};
