//! Levels, chunks, and the part of a level that is in view. Each level's pixel (0, 0) starts at the
//! origin.

use glam::{DVec2, IVec2, UVec2};

use crate::limits;
use crate::render::{CHUNK_PX, Plot};
use crate::view::PixelBox;

const SIDE: i32 = CHUNK_PX as i32;

/// Returns a level's scale, which is chosen so that a chunk of level 0 is 5 m across.
pub fn px_per_m(level: u32) -> f64 {
    25.6 / f64::from(1u32 << level)
}

pub fn pixel_of(place_m: DVec2, level: u32) -> IVec2 {
    (place_m * px_per_m(level)).floor().as_ivec2()
}

impl Plot {
    pub fn area(self) -> PixelBox {
        PixelBox::at(self.corner_px, UVec2::splat(CHUNK_PX))
    }

    /// Returns the chunk that contains this one, `levels` up, or `None` past the coarsest level.
    pub fn ancestor(self, levels: u32) -> Option<Self> {
        let level = self.level + levels;
        (level <= limits::MEADOW_LEVEL)
            .then(|| Self { level, corner_px: (self.corner_px >> levels) & !(SIDE - 1) })
    }
}

/// A rectangle of one level's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelWindow {
    pub level: u32,
    pub area: PixelBox,
}

impl LevelWindow {
    pub fn centred_on(middle_m: DVec2, level: u32, size_px: UVec2) -> Self {
        let corner_px = pixel_of(middle_m, level) - (size_px / 2).as_ivec2();
        Self { level, area: PixelBox::at(corner_px, size_px) }
    }

    pub fn grown(self, margin_px: i32) -> Self {
        Self { area: self.area.grown(margin_px), ..self }
    }

    /// Returns the chunks that the window touches, nearest the middle first.
    pub fn chunks(self) -> Vec<Plot> {
        let keys = PixelBox {
            min: self.area.min.div_euclid(IVec2::splat(SIDE)),
            max: (self.area.max - 1).div_euclid(IVec2::splat(SIDE)) + 1,
        };
        let mut chunks: Vec<Plot> =
            keys.points().map(|key| Plot { level: self.level, corner_px: key * SIDE }).collect();
        let middle_px = (self.area.min + self.area.max - SIDE) / 2;
        chunks.sort_by_key(|chunk| chunk.corner_px.distance_squared(middle_px));
        chunks
    }
}
