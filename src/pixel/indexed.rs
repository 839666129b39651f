//! A picture of palette indexes, and the files that hold one.

use glam::{IVec2, UVec2};

use super::palette_file::CLEAR_LINE;
use super::recolor::{Colors, Recoloring};
use super::{Palette, Sprite, Swatch};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::picture::{self, Picture, Pixel};
use crate::text::one_line;
use crate::view::PixelBox;

/// Index 0 is clear, and index *n* is swatch *n* - 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Indexed {
    pub size_px: UVec2,
    pub indexes: Vec<u8>,
    pub swatches: Vec<Swatch>,
}

impl Indexed {
    pub fn clear(size_px: UVec2) -> Fallible<Self> {
        picture::check_size(size_px)?;
        let indexes = vec![0; size_px.element_product() as usize];
        Ok(Self { size_px, indexes, swatches: Vec::new() })
    }

    /// `None` if an opaque picture has too many colours.
    pub fn of(picture: &Picture) -> Option<Self> {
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

    pub fn area(&self) -> PixelBox {
        PixelBox::at(IVec2::ZERO, self.size_px)
    }

    /// The part of a sprite that lies in `area`.
    pub fn of_sprite(sprite: &Sprite, palette: &Palette, area: PixelBox) -> Fallible<Self> {
        let (mut indexed, mut colors) = (Self::clear(area.size_px())?, Colors::default());
        for (dab, color) in sprite.dabs().filter_map(|(_, dab)| Some((dab, palette.color(dab)?))) {
            colors.meet(color, || palette.swatches(dab));
        }
        let Recoloring { swatches, indexes, .. } = colors.recoloring(&[]);
        for (index, at) in indexed.indexes.iter_mut().zip(area.points()) {
            *index = palette.color(sprite.at(at)).map_or(0, |color| indexes[&color.0]);
        }
        Ok(Self { swatches, ..indexed })
    }

    pub fn picture(&self) -> Picture {
        let inks = self.swatches.iter().map(|swatch| Pixel::opaque(swatch.color));
        let pixels: Vec<Pixel> = [Pixel::CLEAR].into_iter().chain(inks).collect();
        let mut picture = Picture::filled(self.size_px, Pixel::CLEAR);
        for (pixel, &index) in picture.pixels_mut().iter_mut().zip(&self.indexes) {
            *pixel = pixels[usize::from(index)];
        }
        picture
    }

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

    /// A GIMP palette with the same indexes as the PNG.
    pub fn to_gpl(&self, title: &str) -> String {
        let line = |Rgb([red, green, blue]), name: &str| {
            format!("{red:3} {green:3} {blue:3}\t{}\n", one_line(name))
        };
        let lines: String =
            self.swatches.iter().map(|swatch| line(swatch.color, &swatch.name)).collect();
        format!("GIMP Palette\nName: {}\nColumns: 6\n#\n{CLEAR_LINE}\n{lines}", one_line(title))
    }
}
