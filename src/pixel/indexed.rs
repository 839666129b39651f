//! A picture of palette indexes, and its encoding as a PNG and as a GIMP palette.

use glam::{IVec2, UVec2};

use super::recolor::{ColorHistogram, Recoloring};
use super::{Palette, Sprite, Swatch};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::picture::{self, Picture, Pixel};
use crate::text::one_line;
use crate::view::PixelBox;

/// The line for the transparent index 0 in the GIMP palette that is written beside a sheet.
pub(super) const CLEAR_LINE: &str = "  0   0   0\tclear";

/// A picture in which index 0 is clear, and index *n* is swatch *n* - 1.
pub struct IndexedImage {
    pub size_px: UVec2,
    pub indexes: Vec<u8>,
    pub swatches: Vec<Swatch>,
}

impl IndexedImage {
    fn clear(size_px: UVec2) -> Fallible<Self> {
        picture::check_size(size_px)?;
        let indexes = vec![0; size_px.element_product() as usize];
        Ok(Self { size_px, indexes, swatches: Vec::new() })
    }

    /// Indexes an opaque picture. Returns `None` if it has more than 255 colours.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn from_opaque(picture: &Picture) -> Option<Self> {
        let mut indexed = Self::clear(picture.size_px()).or_log("index a picture")?;
        let mut known = std::collections::HashMap::new();
        for (place, pixel) in picture.pixels().iter().enumerate() {
            let index = *known.entry(pixel.color.0).or_insert_with(|| {
                indexed.swatches.push(Swatch { color: pixel.color, name: String::new() });
                u8::try_from(indexed.swatches.len()).ok()
            });
            indexed.indexes[place] = index?;
        }
        Some(indexed)
    }

    /// Draws sprites, each with its palette and with its feet at the given pixel. If `allowed` has
    /// any colours, only those are used. Also returns a warning if colours had to be merged.
    pub fn from_sprites<'a>(
        size_px: UVec2,
        sprites: impl IntoIterator<Item = (&'a Sprite, &'a Palette, IVec2)>,
        allowed: &[Rgb],
    ) -> Fallible<(Self, Option<Diagnostic>)> {
        let (mut image, area) = (Self::clear(size_px)?, PixelBox::at(IVec2::ZERO, size_px));
        let (mut histogram, mut colors) = (ColorHistogram::default(), Vec::new());
        for (sprite, palette, feet_px) in sprites {
            for (at, pixel) in sprite.pixels() {
                let Some(color) = palette.color(pixel) else { continue };
                histogram.add(color, || palette.swatches(pixel));
                colors.extend(area.index_of(feet_px + at).map(|place| (place, color)));
            }
        }
        let Recoloring { swatches, indexes, warning } = histogram.recoloring(allowed);
        colors.into_iter().for_each(|(place, color)| image.indexes[place] = indexes[&color.0]);
        Ok((Self { swatches, ..image }, warning))
    }

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn picture(&self) -> Picture {
        let opaque = self.swatches.iter().map(|swatch| Pixel::opaque(swatch.color));
        let pixels: Vec<Pixel> = [Pixel::CLEAR].into_iter().chain(opaque).collect();
        let index = |at: IVec2| self.indexes[(at.y * self.size_px.x as i32 + at.x) as usize];
        Picture::from_fn(self.size_px, |at| pixels[usize::from(index(at))])
    }

    /// Returns the red, green and blue of each index, as PNG and GIF files hold them.
    pub(super) fn color_table(&self) -> Vec<u8> {
        [0; 3].into_iter().chain(self.swatches.iter().flat_map(|swatch| swatch.color.0)).collect()
    }

    pub fn to_png(&self) -> Fallible<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size_px.x, self.size_px.y);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.color_table());
        encoder.set_trns([0].as_slice());
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&self.indexes)?;
            writer.finish()
        });
        written.map_err(|cause| Diagnostic::error(format!("The PNG cannot be made: {cause}.")))?;
        Ok(file)
    }

    /// Returns a GIMP palette with the same indexes as the PNG.
    pub fn to_gpl(&self, title: &str) -> String {
        let line = |Swatch { color: Rgb([red, green, blue]), name }: &Swatch| {
            format!("{red:3} {green:3} {blue:3}\t{}\n", one_line(name))
        };
        let lines: String = self.swatches.iter().map(line).collect();
        format!("GIMP Palette\nName: {}\nColumns: 6\n#\n{CLEAR_LINE}\n{lines}", one_line(title))
    }
}
