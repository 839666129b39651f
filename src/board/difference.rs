//! Compares two pictures on one pixel grid, as numbers and as pictures.

use glam::IVec2;

use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::view::PixelBox;

/// A pixel has changed visibly if its colour, over the background, has moved this far in Oklab.
/// Black to white is 1, and the least that can be seen side by side is about 0.02.
pub const VISIBLE_OKLAB: f32 = 0.03;

pub const ADDED: Rgb = Rgb([0x2e, 0xe6, 0x8a]);
pub const REMOVED: Rgb = Rgb([0xff, 0x3d, 0x9e]);
pub const REPAINTED: Rgb = Rgb([0xff, 0xc2, 0x33]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub changed_px: u32,
    /// The silhouettes' intersection over their union: 1 if they are the same.
    pub silhouette_iou: f32,
    /// The smallest box that holds every changed pixel.
    pub extent: Option<PixelBox>,
}

/// Two pictures of one size, each the figure alone on straight alpha.
#[derive(Clone, Copy)]
pub struct PicturePair<'a> {
    pub before: &'a Picture,
    pub after: &'a Picture,
    /// `None` if the pictures' colours already include their background.
    pub background: Option<Rgb>,
}

impl PicturePair<'_> {
    fn over_background(&self, pixel: Pixel) -> Rgb {
        self.background.map_or(pixel.color, |background| pixel.over(background))
    }

    /// Returns the distance in Oklab between two pixels as they are seen.
    fn change(&self, before: Pixel, after: Pixel) -> f32 {
        let oklab = |pixel| self.over_background(pixel).oklab();
        if before == after { 0.0 } else { oklab(before).distance(oklab(after)) }
    }

    pub fn difference(&self) -> Difference {
        let (mut changed_px, mut both, mut either) = (0, 0u32, 0u32);
        let mut extent: Option<PixelBox> = None;
        let pixels = self.before.pixels().iter().zip(self.after.pixels());
        for (at, (&before, &after)) in self.after.area().points().zip(pixels) {
            both += u32::from(before.is_covered() && after.is_covered());
            either += u32::from(before.is_covered() || after.is_covered());
            if self.change(before, after) > VISIBLE_OKLAB {
                changed_px += 1;
                let pixel = PixelBox { min: at, max: at + 1 };
                extent = Some(extent.map_or(pixel, |extent| extent.union(pixel)));
            }
        }
        let silhouette_iou = if either == 0 { 1.0 } else { both as f32 / either as f32 };
        Difference { changed_px, silhouette_iou, extent }
    }

    /// Draws `after` in dim grey, with what was added, removed and repainted in three colours.
    pub fn changes(&self) -> Picture {
        Picture::from_fn(self.after.size_px(), |at| {
            let (before, after) = (self.before.at(at), self.after.at(at));
            let change = self.change(before, after);
            let ghost = Rgb([(u32::from(after.color.0[1]) / 4 + 44) as u8; 3]);
            let color = match i32::from(after.alpha) - i32::from(before.alpha) {
                _ if change <= VISIBLE_OKLAB && self.background.is_none() && after.alpha < 8 => {
                    after.color
                }
                _ if change <= VISIBLE_OKLAB => return Pixel { color: ghost, ..after },
                64.. => ADDED,
                ..=-64 => REMOVED,
                _ => ghost.mixed(REPAINTED, (0.2 + 4.0 * change).min(1.0)),
            };
            Pixel::opaque(color)
        })
    }

    /// Draws `after` with the outline of `before` over it.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn outlined(&self) -> Picture {
        Picture::from_fn(self.after.size_px(), |at| {
            let is_out = |step: &IVec2| {
                let next = (at + *step).clamp(IVec2::ZERO, self.before.area().max - 1);
                !self.before.at(next).is_covered()
            };
            let on_edge = self.before.at(at).is_covered()
                && [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].iter().any(is_out);
            if on_edge { Pixel::opaque(REMOVED) } else { self.after.at(at) }
        })
    }
}

impl Difference {
    pub fn captions(&self) -> Vec<String> {
        let percent = (1000.0 * self.silhouette_iou).floor() / 10.0;
        vec![format!("{} px changed", self.changed_px), format!("overlap {percent:.1}%")]
    }
}
