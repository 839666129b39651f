//! Text on a sheet, in the studio's own typeface.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
use glam::IVec2;

use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::text::one_line;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the embedded font is whole")
});

#[derive(Clone, Copy)]
pub struct Lettering {
    pub size_px: f32,
    /// From 0 to 1: extra weight, since the one face that we have is light.
    pub weight: f32,
}

impl Lettering {
    pub const TITLE: Self = Self { size_px: 30.0, weight: 0.9 };
    pub const HEADING: Self = Self { size_px: 19.0, weight: 0.6 };
    pub const BODY: Self = Self { size_px: 15.0, weight: 0.2 };

    pub fn line_px(self) -> i32 {
        (self.size_px * 1.3).round() as i32
    }

    fn glyphs(self, text: &str) -> (Vec<Glyph>, f32) {
        let font = FONT.as_scaled(self.size_px);
        let mut pen_px = 0.0;
        let place = |letter| {
            let glyph = Glyph {
                position: point(pen_px, font.ascent().round()),
                ..font.scaled_glyph(letter)
            };
            pen_px += font.h_advance(glyph.id) + 0.4 * self.weight;
            glyph
        };
        (one_line(text).chars().map(place).collect(), pen_px)
    }

    pub fn width_px(self, text: &str) -> i32 {
        self.glyphs(text).1.ceil() as i32
    }

    /// Breaks `text` between words, where it can, into lines that fit.
    pub fn wrapped(self, text: &str, width_px: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split([' ', '\n']).filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if self.width_px(&format!("{line} {word}")) <= width_px => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        lines
    }

    pub fn draw(self, sheet: &mut Picture, corner_px: IVec2, text: &str, color: Rgb) {
        for glyph in self.glyphs(text).0 {
            for shift_px in [0.0, self.weight] {
                let position = glyph.position + point(shift_px, 0.0);
                let Some(outline) = FONT.outline_glyph(Glyph { position, ..glyph }) else {
                    continue;
                };
                let min = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    let at =
                        corner_px + IVec2::new(min.x as i32 + x as i32, min.y as i32 + y as i32);
                    sheet.blend(at, Pixel { color, alpha: (coverage * 255.0) as u8 });
                });
            }
        }
    }
}
