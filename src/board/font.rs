//! Text on a sheet. It uses the studio's typeface, and the system's fonts for letters that it
//! lacks.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cosmic_text::{
    Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, fontdb,
};
use glam::IVec2;

use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::text::one_line;

/// Longer text is cut off. No sheet has room for more, and shaping it would be slow.
const MAX_LETTERS: usize = 2000;

fn fonts() -> MutexGuard<'static, FontSystem> {
    static FONTS: LazyLock<Mutex<FontSystem>> = LazyLock::new(|| {
        let own = fontdb::Source::Binary(Arc::new(epaint_default_fonts::UBUNTU_LIGHT));
        Mutex::new(FontSystem::new_with_fonts([own]))
    });
    FONTS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy)]
pub struct FontStyle {
    size_px: f32,
    /// How much each stroke is widened, as a share of the size. The only built-in face is a light
    /// one.
    weight: f32,
}

/// Text that is ready to be drawn.
pub struct ShapedText {
    buffer: Buffer,
    thickening_px: f32,
    pub size_px: IVec2,
}

impl FontStyle {
    pub const TITLE: Self = Self { size_px: 40.0, weight: 0.036 };
    pub const HEADING: Self = Self { size_px: 22.0, weight: 0.04 };
    pub const BODY: Self = Self { size_px: 16.0, weight: 0.022 };

    pub fn scaled(self, factor: f32) -> Self {
        Self { size_px: self.size_px * factor, ..self }
    }

    pub fn line_px(self) -> i32 {
        (self.size_px * 1.35).round() as i32
    }

    /// Lays out the text in lines of at most `width_px`.
    pub fn shape(self, text: &str, width_px: i32) -> ShapedText {
        let mut buffer = Buffer::new_empty(Metrics::new(self.size_px, self.line_px() as f32));
        let face = Attrs::new().family(Family::Name("Ubuntu")).weight(Weight::LIGHT);
        let text: String = one_line(text).chars().take(MAX_LETTERS).collect();
        buffer.set_size(Some(width_px as f32), None);
        let left = Some(cosmic_text::Align::Left);
        buffer.set_text(&text, &face.letter_spacing(self.weight / 2.0), Shaping::Advanced, left);
        buffer.shape_until_scroll(&mut fonts(), false);
        let widest_px = buffer.layout_runs().map(|line| line.line_w).fold(0.0, f32::max);
        let lines = if text.is_empty() { 0 } else { buffer.layout_runs().count() as i32 };
        let size_px = IVec2::new(widest_px.ceil() as i32, lines * self.line_px());
        ShapedText { buffer, thickening_px: self.size_px * self.weight, size_px }
    }
}

impl ShapedText {
    /// Returns the letters that no font on this system has.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.buffer.layout_runs().flat_map(|line| {
            let boxes = line.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
            boxes.filter_map(move |glyph| line.text.get(glyph.start..glyph.end))
        })
    }

    pub fn draw(&mut self, sheet: &mut Picture, corner_px: IVec2, color: Rgb) {
        let [red, green, blue] = color.0;
        let thickening_px = self.thickening_px;
        let blend_pixel = |x, y, _, _, texel: Color| {
            let color = Rgb([texel.r(), texel.g(), texel.b()]);
            for aside in 0..=thickening_px.ceil() as i32 {
                let share = (1.0 + thickening_px - aside as f32).min(1.0);
                // Blending is in linear light, in which thin dark strokes look pale. They are
                // boosted.
                let coverage = f32::from(texel.a()) / 255.0 * share;
                let is_dark = color.luminance() < 0.2;
                let alpha = if is_dark { 1.0 - (1.0 - coverage).powi(2) } else { coverage };
                let pixel = Pixel { color, alpha: (255.0 * alpha) as u8 };
                sheet.blend(corner_px + IVec2::new(x + aside, y), pixel);
            }
        };
        let text_color = Color::rgb(red, green, blue);
        self.buffer.draw(&mut fonts(), &mut SwashCache::new(), text_color, blend_pixel);
    }
}
