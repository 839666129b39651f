//! Cells that are quick to draw by the hundred, for the cast and for suggestions. They come from the live
//! program, so that one compile serves every session of a figure, and a large one is scaled down.

use super::cast_shadow::CastShadow;
use super::stage::{Stage, StagedCell};
use super::{CellFraming, CellPicture, Look};
use crate::draft::Draft;
use crate::pixel::SpriteMakerCache;
use crate::render::{Method, Renderer, Stop};
use crate::view::{BoardSettings, Measure, Vision};

/// A figure that would be longer on the screen is drawn at this length.
const LONGEST_PX: f32 = 240.0;

pub struct SmallCell {
    pub framing: CellFraming,
    pub drawn: CellPicture,
    /// The share of its true size at which the figure is drawn.
    pub scale: f32,
    shadow: Option<CastShadow>,
}

/// The framing of a small cell, which several drafts can share.
#[derive(Clone, Copy)]
pub struct SmallFraming<'a> {
    pub framing: CellFraming,
    scale: f32,
    look: &'a Look,
    measure: &'a Measure,
    board: &'a BoardSettings,
}

impl<'a> SmallFraming<'a> {
    pub fn new(
        measure: &'a Measure,
        look: &'a Look,
        distance_m: f32,
        board: &'a BoardSettings,
    ) -> Self {
        let true_size = CellFraming::new(measure, look.angles, distance_m, board);
        let length_px = true_size.camera.covered_by(measure).size_px().max_element();
        let share = (LONGEST_PX / length_px.max(1) as f32).min(1.0);
        let view_height_px = ((board.view_height_px as f32 * share) as u32).max(1);
        let smaller = BoardSettings { view_height_px, ..board.clone() };
        let framing = CellFraming::new(measure, look.angles, distance_m, &smaller);
        Self {
            framing,
            scale: view_height_px as f32 / board.view_height_px as f32,
            look,
            measure,
            board,
        }
    }

    pub fn draw(
        &self,
        renderer: &mut Renderer,
        makers: &mut SpriteMakerCache,
        draft: &Draft,
    ) -> Result<SmallCell, Stop> {
        let Self { framing, scale, look, measure, board } = *self;
        let drawn = framing.draw(renderer, makers, Method::Live, draft, look)?;
        let shadow = match drawn.technique {
            None => board.cast_shadow(renderer, Method::Live, draft, look, measure)?,
            Some(_) => None,
        };
        Ok(SmallCell { framing, drawn, scale, shadow })
    }
}

impl SmallCell {
    /// Stages the cell in `vision`, on the backdrop with this index, or else on the worst.
    pub fn staged(
        &self,
        board: &BoardSettings,
        vision: Vision,
        backdrop: Option<usize>,
    ) -> StagedCell {
        let board = &BoardSettings { vision, ..board.clone() };
        Stage::new(board, &self.framing, self.shadow.as_ref())
            .on(self.drawn.picture.clone(), backdrop)
    }

    /// Says how much smaller than its true size the figure is drawn, if it is.
    pub fn scale_caption(&self) -> Option<String> {
        (self.scale < 1.0).then(|| format!("shown at {:.0}%", 100.0 * self.scale))
    }
}
