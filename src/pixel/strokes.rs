//! Draws the strokes that a figure's `glyph` function has recorded.
//!
//! A glyph's coordinates are pixels from the feet, with y up and the figure heading toward +x.

use glam::{IVec2, Vec2};

use super::palette::{RampId, STEPS, TintTable};
use super::{Sprite, SpritePixel, line};
use crate::color::Rgb;
use crate::limits;
use crate::program::Stroke;
use crate::view::PixelBox;

/// Returns the groups of tubes, by `Tube::part`, that the glyph wants left out of the render.
pub fn omitted_parts(strokes: &[Stroke]) -> Vec<u32> {
    let omitted = |it: &Stroke| if let Stroke::Omit { part } = it { Some(*part) } else { None };
    strokes.iter().filter_map(omitted).collect()
}

/// Moves a line by `by_px`, which is in the sprite's pixels, with y down.
pub fn shifted(stroke: Stroke, by_px: IVec2, heads_left: bool) -> Stroke {
    let by_px = by_px.as_vec2() * Vec2::new(if heads_left { -1.0 } else { 1.0 }, -1.0);
    match stroke {
        Stroke::Line { ends_px, material, step } => {
            Stroke::Line { ends_px: ends_px.map(|end| end + by_px), material, step }
        }
        other => other,
    }
}

/// Draws strokes on a sprite. Lines are drawn heading right and then mirrored, so that the two
/// facings match to the pixel.
pub fn draw(sprite: &mut Sprite, strokes: &[Stroke], tints: &mut TintTable, heads_left: bool) {
    let flip = |at: IVec2| IVec2::new(if heads_left { -1 - at.x } else { at.x }, -1 - at.y);
    let [a, b] = [sprite.canvas.min, sprite.canvas.max].map(flip);
    let clip = PixelBox { min: a.min(b), max: a.max(b) }.grown(1);
    let (pixel, mut current_tints) = (line::pixel_of, [0; limits::MATERIALS]);
    let clamped = |material: u32| material.min(limits::MATERIALS as u32 - 1) as u8;
    for stroke in strokes {
        match *stroke {
            Stroke::Line { ends_px: [from, to], material, step } => {
                let material = clamped(material);
                let ramp = RampId { material, tint: current_tints[usize::from(material)] };
                let shade = SpritePixel::Shade { ramp, step: step.min(u32::from(STEPS - 1)) as u8 };
                line::between(pixel(from), pixel(to), clip)
                    .for_each(|at| sprite.put(flip(at), shade));
            }
            Stroke::Dye { material, linear } => {
                let ramp = tints.nearest_or_add(clamped(material), Rgb::from_linear(linear));
                current_tints[usize::from(ramp.material)] = ramp.tint;
            }
            Stroke::Shadow(at) if sprite.at(flip(pixel(at))) == SpritePixel::Clear => {
                sprite.put(flip(pixel(at)), SpritePixel::Shadow)
            }
            Stroke::Shadow(_) | Stroke::Omit { .. } | Stroke::Attach(_) => {}
        }
    }
}
