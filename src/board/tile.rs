//! One picture on a sheet, with its captions, its height marks and its shadow.

use std::sync::Arc;

use super::CellFraming;
use super::shadow::{ShadowMap, TileShadow};
use crate::picture::{Picture, PixelBox};
use crate::view::{BoardSettings, Camera};

#[derive(Clone)]
pub struct Tile {
    pub picture: Picture,
    /// The sheet shows each pixel of the picture as a square of this side.
    pub magnification: u32,
    /// The picture's row at which the ground is. It may lie outside the picture.
    pub ground_row: i32,
    /// The heights that are marked beside it.
    pub marks: Vec<HeightMark>,
    pub shadow: Option<Arc<TileShadow>>,
    pub captions: Vec<String>,
}

/// A labelled tick on a rule beside the picture, at one of the picture's rows.
#[derive(Clone)]
pub struct HeightMark {
    pub row: i32,
    pub label: String,
}

impl Tile {
    /// Makes a tile that stands on the picture's lower edge.
    pub fn plain(picture: Picture, captions: Vec<String>) -> Self {
        let ground_row = picture.size_px().y as i32;
        Self { picture, magnification: 1, ground_row, marks: Vec::new(), shadow: None, captions }
    }

    /// Makes the tile of a cell. If it is magnified, the first caption says so.
    pub fn new(
        picture: Picture,
        framing: &CellFraming,
        board: &BoardSettings,
        mut captions: Vec<String>,
    ) -> Self {
        let row_of = |height_m| framing.row_of(height_m) - framing.area.min.y;
        let magnification = framing.magnification(board);
        if let (Some(first), 2..) = (captions.first_mut(), magnification) {
            *first += &format!(" · ×{magnification}");
        }
        let mark =
            |height_m| HeightMark { row: row_of(height_m), label: super::distance_label(height_m) };
        Self {
            magnification,
            ground_row: row_of(0.0),
            marks: Vec::from_iter(board.height_mark.then(|| mark(BoardSettings::HEIGHT_MARK_M))),
            ..Self::plain(picture, captions)
        }
    }

    /// Adds the ground shadow as `camera` sees it, unless the figure is far from the ground.
    pub fn with_shadow(self, shadow_map: Option<&ShadowMap>, camera: &Camera) -> Self {
        let mut room = self.picture.area();
        let is_near_ground = (0..=2 * room.max.y).contains(&self.ground_row);
        room.max.y = room.max.y.max(self.ground_row);
        let shadow = shadow_map.filter(|_| is_near_ground).and_then(|it| it.project(camera, room));
        Self { shadow: shadow.map(Arc::new), ..self }
    }

    /// Returns the sheet's pixels that the picture and its shadow cover, from the picture's corner.
    pub fn covered(&self) -> PixelBox {
        let own = self.picture.area();
        let PixelBox { min, max } = self.shadow.as_ref().map_or(own, |it| it.area.union(own));
        PixelBox { min: min * self.magnification as i32, max: max * self.magnification as i32 }
    }

    pub fn size_px(&self) -> glam::IVec2 {
        (self.picture.size_px() * self.magnification).as_ivec2()
    }

    /// Returns how far the tile's top is above the ground line. A figure far above or below the
    /// ground is brought near the line.
    pub fn above_ground_px(&self) -> i32 {
        (self.ground_row * self.magnification as i32).clamp(0, 2 * self.size_px().y)
    }

    /// Returns how far above the ground line a mark is drawn.
    pub fn height_px(&self, mark: &HeightMark) -> i32 {
        ((self.ground_row - mark.row) * self.magnification as i32).min(4 * self.size_px().y + 400)
    }
}
