//! Draws what a figure's `glyph` asked for.

use glam::{IVec2, Vec2};

use super::palette::{Paint, Paints, STEPS};
use super::{Dab, Sprite, line};
use crate::color::Rgb;
use crate::limits;
use crate::program::Stroke;
use crate::view::PixelBox;

pub fn omitted_parts(strokes: &[Stroke]) -> Vec<u32> {
    let omitted =
        |stroke: &Stroke| if let Stroke::Omit { part } = stroke { Some(*part) } else { None };
    strokes.iter().filter_map(omitted).collect()
}

/// `by_px` is on the screen.
pub fn shifted(stroke: Stroke, by_px: IVec2, heads_left: bool) -> Stroke {
    let by_px = by_px.as_vec2() * Vec2::new(if heads_left { -1.0 } else { 1.0 }, -1.0);
    match stroke {
        Stroke::Line { ends_px, material, step } => {
            Stroke::Line { ends_px: ends_px.map(|end| end + by_px), material, step }
        }
        other => other,
    }
}

/// Lines are drawn heading right and then mirrored, so that the two facings match to the pixel.
pub fn draw(sprite: &mut Sprite, strokes: &[Stroke], paints: &mut Paints, heads_left: bool) {
    let turned = |at: IVec2| IVec2::new(if heads_left { -1 - at.x } else { at.x }, -1 - at.y);
    let [a, b] = [sprite.canvas().min, sprite.canvas().max].map(turned);
    let clip = PixelBox { min: a.min(b), max: a.max(b) }.grown(1);
    let (pixel, mut dyes) = (line::pixel_of, [0; limits::MATERIALS]);
    let known = |material: u32| material.min(limits::MATERIALS as u32 - 1) as u8;
    for stroke in strokes {
        match *stroke {
            Stroke::Line { ends_px: [from, to], material, step } => {
                let material = known(material);
                let paint = Paint { material, tint: dyes[usize::from(material)] };
                let dab = Dab::Ink { paint, step: step.min(u32::from(STEPS - 1)) as u8 };
                line::run(pixel(from), pixel(to), clip).for_each(|at| sprite.put(turned(at), dab));
            }
            Stroke::Dye { material, linear } => {
                let paint = paints.dyed(known(material), Rgb::from_linear(linear));
                dyes[usize::from(paint.material)] = paint.tint;
            }
            Stroke::Shadow(at) if sprite.at(turned(pixel(at))) == Dab::Clear => {
                sprite.put(turned(pixel(at)), Dab::Shadow)
            }
            Stroke::Shadow(_) | Stroke::Omit { .. } | Stroke::Attach(_) => {}
        }
    }
}
