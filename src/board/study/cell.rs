//! One distance of a study: the unturned figure there, and what a turned knob changes of it.

use std::sync::Arc;

use glam::IVec2;

use crate::board::difference::Pair;
use crate::board::stage::{Look, Stage};
use crate::board::tile::Tile;
use crate::draft::Draft;
use crate::knob::Value;
use crate::picture::Picture;
use crate::render::{Precedent, Quality, Renderer, Shot, Stop};
use crate::view::{BoardSettings, Measure, PixelBox};

/// A larger cell is pictured as a crop round its change. One of twice this has one sample a pixel.
const LARGEST_TILE_PX: i32 = 220;
/// Cells start on multiples of the renderer's tile, so that equal rays are marched equally.
const GRID_PX: i32 = 16;

pub struct Outcome {
    pub changed_px: u32,
    pub tile: Tile,
}

/// The unturned figure at one distance.
pub struct Cell {
    stage: Stage,
    look: Look,
    quality: Quality,
    one_sample: Arc<Picture>,
    finished: Arc<Picture>,
}

fn on_grid(stage: Stage) -> Stage {
    let min = stage.area.min.div_euclid(IVec2::splat(GRID_PX)) * GRID_PX;
    stage.showing(PixelBox { min, ..stage.area })
}

impl Cell {
    pub fn of(
        renderer: &mut Renderer,
        draft: &Draft,
        stage: Stage,
        look: Look,
    ) -> Result<Self, Stop> {
        let stage = on_grid(stage);
        let mut draw = |quality| {
            renderer.redraw(draft, &Shot { quality, ..stage.shot(&look) }, None).map(Arc::new)
        };
        let one_sample = draw(Quality::OneSample)?;
        let (quality, finished) = if stage.area.size_px().max_element() > 2 * LARGEST_TILE_PX as u32
        {
            (Quality::OneSample, one_sample.clone())
        } else {
            (Quality::Antialiased, draw(Quality::Antialiased)?)
        };
        Ok(Self { stage, look, quality, one_sample, finished })
    }

    pub fn figure_px(&self) -> u32 {
        self.finished.pixels().iter().filter(|pixel| pixel.is_covered()).count() as u32
    }

    pub fn outcome(
        &self,
        renderer: &mut Renderer,
        trial: &mut Trial,
        board: &BoardSettings,
    ) -> Result<Outcome, Stop> {
        let measure = match &mut trial.measure {
            Some(measure) => measure,
            none => none.insert(renderer.rough_measure(&trial.draft, self.look.phase)?.product),
        };
        let stage = on_grid(self.stage.holding(measure));
        let corner_px = self.stage.area.min - stage.area.min;
        let (one_sample, finished) = (self.one_sample.clone(), self.finished.clone());
        let precedent =
            Precedent { corner_px, one_sample, finished, expects_change: trial.has_shown };
        let shot = Shot { quality: self.quality, ..stage.shot(&self.look) };
        let after = renderer.redraw(&trial.draft, &shot, Some(precedent))?;
        let before = self.finished.cropped(PixelBox::at(-corner_px, after.size_px()));
        let background = Some(board.shown_background());
        let difference = Pair { before: &before, after: &after, background }.difference();
        trial.has_shown = difference.changed_px > 0;

        let whole = after.extent(|pixel| pixel.alpha > 1).unwrap_or(after.area());
        let size_px = (whole.max - whole.min).min(IVec2::splat(LARGEST_TILE_PX));
        let focus = difference.extent.unwrap_or(whole);
        let min = ((focus.min + focus.max - size_px) / 2).clamp(whole.min, whole.max - size_px);
        let crop = stage.showing(PixelBox::at(stage.area.min + min, size_px.as_uvec2()));
        let is_crop = size_px != whole.size_px().as_ivec2();
        let captions = vec![
            format!("{} · {}", trial.value.brief(), stage.scale),
            format!("{} px{}", difference.changed_px, if is_crop { " (a crop)" } else { "" }),
        ];
        let picture = after.cropped(PixelBox::at(min, size_px.as_uvec2()));
        let tile = Tile::new(picture, &crop, board, captions);
        let ground_row = if is_crop { size_px.y } else { tile.ground_row };
        Ok(Outcome { changed_px: difference.changed_px, tile: Tile { ground_row, ..tile } })
    }
}

/// One knob at one value.
pub struct Trial {
    pub knob: usize,
    pub value: Value,
    draft: Draft,
    measure: Option<Measure>,
    /// Whether it changed the last cell, if there was one.
    has_shown: bool,
}

impl Trial {
    pub fn of(draft: &Draft, knob: usize, value: &Value) -> Self {
        let draft = draft.with(knob, value.clone());
        Self { knob, value: value.clone(), draft, measure: None, has_shown: true }
    }
}
