//! Draws a figure as indexed pixel art, from a large sprite down to a dot, and lays sprites out on
//! sheets. No two colours are ever averaged.
//!
//! | Term | Meaning |
//! |---|---|
//! | draft | A figure with a value for each knob |
//! | phase | How far the animation is through its cycle, from 0 to 1 |
//! | painter | The figure's WGSL function `paint`, which colours its surface |
//! | glyph | The figure's optional WGSL function `glyph`, which draws *strokes* straight in pixels |
//! | dot | A sprite of 1 or 2 px |
//! | tube | A limb, a neck or an antler, as `rig` lays it out |
//! | tint | One of the few base colours to which the painter's colours for a material are reduced |
//! | ramp, step | A tint's six shades, and one of them, from 0 (darkest) to 5 |
//! | size | The length in pixels of the figure's *sprite measure*, which is usually its height |
//! | handoff | The least size that is rendered. Below it the glyph, if there is one, draws alone. |
//! | fragment | The samples of one ramp within one pixel |
//! | wire | A tube that is marked as thin and is too narrow to fill pixels, and so is drawn as a line |
//!
//! `maker` takes a rendered sprite through these stages:
//!
//! 1. `palette` learns each material's tints, with `quantize`, once for each draft.
//! 2. `samples` groups the renderer's samples, several to a pixel, into fragments.
//! 3. `fragments` picks one for each pixel and traces wires, and `accents` rescues small marks.
//! 4. `stabilize` copies rigid regions from the sprite at phase 0, so that they do not flicker.
//! 5. `strokes` draws the glyph on top. Below the handoff this is the only stage after the first.
//!
//! For a sheet, `sheet` makes a sprite for each frame and each of the `facings`, `cells` places them,
//! `indexed` and `recolor` give them one palette, and `files` encodes the result. `palette_file`
//! reads an artist's own palette.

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
#[cfg(feature = "cli")]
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
pub use sheet::NamedDrafts;
pub use sheet::{SheetKind, SpriteSheet};
#[cfg(feature = "cli")]
pub use sprite::SHADOW_SHARE;
pub use sprite::{Sprite, Technique};
