//! One picture of a sheet, with what is said of it and how it stands.

use std::sync::Arc;

use super::Stage;
use super::shadow::{Footprint, Shadow};
use crate::picture::{Picture, PixelBox};
use crate::view::{BoardSettings, Camera};

#[derive(Clone)]
pub struct Tile {
    pub picture: Picture,
    pub magnification: u32,
    /// In the picture's rows. It may lie outside the picture.
    pub ground_row: i32,
    /// The heights that are marked beside it.
    pub marks: Vec<Mark>,
    pub shadow: Option<Arc<Shadow>>,
    pub captions: Vec<String>,
}

#[derive(Clone)]
pub struct Mark {
    pub row: i32,
    pub label: String,
}

impl Tile {
    /// A picture that stands on its own lower edge.
    pub fn plain(picture: Picture, captions: Vec<String>) -> Self {
        let ground_row = picture.size_px().y as i32;
        Self { picture, magnification: 1, ground_row, marks: Vec::new(), shadow: None, captions }
    }

    pub fn new(
        picture: Picture,
        stage: &Stage,
        board: &BoardSettings,
        mut captions: Vec<String>,
    ) -> Self {
        let row_of = |height_m| stage.row_of(height_m) - stage.area.min.y;
        let magnification = stage.magnification(board);
        if let (Some(first), 2..) = (captions.first_mut(), magnification) {
            *first += &format!(" · ×{magnification}");
        }
        let mark =
            |height_m| Mark { row: row_of(height_m), label: super::distance_label(height_m) };
        Self {
            magnification,
            ground_row: row_of(0.0),
            marks: Vec::from_iter(board.height_mark.then(|| mark(BoardSettings::HEIGHT_MARK_M))),
            ..Self::plain(picture, captions)
        }
    }

    /// `camera` is the picture's. A figure that is brought to the ground line from afar gets no shadow.
    pub fn shadowed(self, footprint: Option<&Footprint>, camera: &Camera) -> Self {
        let mut room = self.picture.area();
        let is_near_ground = (0..=2 * room.max.y).contains(&self.ground_row);
        room.max.y = room.max.y.max(self.ground_row);
        let shadow = footprint.filter(|_| is_near_ground).and_then(|it| it.seen_by(camera, room));
        Self { shadow: shadow.map(Arc::new), ..self }
    }

    /// The sheet's pixels that the picture and its shadow cover, from the picture's corner.
    pub fn covered(&self) -> PixelBox {
        let own = self.picture.area();
        let PixelBox { min, max } = self.shadow.as_ref().map_or(own, |it| it.area.union(own));
        PixelBox { min: min * self.magnification as i32, max: max * self.magnification as i32 }
    }

    pub fn size_px(&self) -> glam::IVec2 {
        (self.picture.size_px() * self.magnification).as_ivec2()
    }

    /// A figure far above or below the ground is brought to the line.
    pub fn above_ground_px(&self) -> i32 {
        (self.ground_row * self.magnification as i32).clamp(0, 2 * self.size_px().y)
    }

    /// How far above the ground a mark is drawn.
    pub fn height_px(&self, mark: &Mark) -> i32 {
        ((self.ground_row - mark.row) * self.magnification as i32).min(4 * self.size_px().y + 400)
    }
}
