//! One distance of a study: the unchanged figure there, and what each knob change does to it.

use std::sync::Arc;

use glam::IVec2;

use crate::board::difference::PicturePair;
use crate::board::stage::{Stage, opaque};
use crate::board::tile::Tile;
use crate::board::{CellFraming, Look};
use crate::draft::Draft;
use crate::knob::Value;
use crate::picture::Picture;
use crate::render::{BaselineFrame, Quality, Renderer, Shot, Stop};
use crate::view::{BoardSettings, Measure, PixelBox};

/// A larger cell is shown as a crop round its change. One over twice this size is not antialiased.
const LARGEST_TILE_PX: i32 = 220;
/// Cells start on multiples of the renderer's tile size, so that equal rays give equal pixels.
const GRID_PX: i32 = 16;

pub struct TrialResult {
    pub changed_px: u32,
    /// A finished study keeps only the tiles that its sheet shows.
    pub tile: Option<Tile>,
}

/// The unchanged figure at one distance.
pub struct BaselineCell {
    framing: CellFraming,
    look: Look,
    quality: Quality,
    /// The cell without antialiasing.
    one_sample: Arc<Picture>,
    /// The cell at `quality`.
    finished: Arc<Picture>,
    /// The backdrop that is worst for the unchanged figure, on which every trial stands.
    backdrop: Option<usize>,
}

fn on_grid(framing: CellFraming) -> CellFraming {
    let min = framing.area.min.div_euclid(IVec2::splat(GRID_PX)) * GRID_PX;
    framing.with_area(PixelBox { min, ..framing.area })
}

impl BaselineCell {
    pub fn new(
        renderer: &mut Renderer,
        draft: &Draft,
        framing: CellFraming,
        look: Look,
        board: &BoardSettings,
    ) -> Result<Self, Stop> {
        let framing = on_grid(framing);
        let mut draw = |quality| {
            renderer.redraw(draft, &Shot { quality, ..framing.shot(&look) }, None).map(Arc::new)
        };
        let one_sample = draw(Quality::OneSample)?;
        let is_large = framing.area.size_px().max_element() > 2 * LARGEST_TILE_PX as u32;
        let quality = if is_large { Quality::OneSample } else { Quality::Antialiased };
        let finished = if is_large { one_sample.clone() } else { draw(quality)? };
        let backdrop =
            Stage::new(board, &framing, None).on_worst(Picture::clone(&finished)).backdrop;
        Ok(Self { framing, look, quality, one_sample, finished, backdrop })
    }

    pub fn figure_px(&self) -> u32 {
        self.finished.pixels().iter().filter(|pixel| pixel.is_covered()).count() as u32
    }

    /// Draws the trial only where it differs from this cell, and counts the changed pixels.
    pub fn result(
        &self,
        renderer: &mut Renderer,
        trial: &mut KnobTrial,
        board: &BoardSettings,
    ) -> Result<TrialResult, Stop> {
        let measure = match &mut trial.measure {
            Some(measure) => measure,
            none => none.insert(renderer.rough_measure(&trial.draft, self.look.phase)?.product),
        };
        let framing = on_grid(self.framing.including(measure));
        let corner_px = self.framing.area.min - framing.area.min;
        let (one_sample, finished) = (self.one_sample.clone(), self.finished.clone());
        let expects_change = trial.changed_last_cell;
        let baseline = BaselineFrame { corner_px, one_sample, finished, expects_change };
        let shot = Shot { quality: self.quality, ..framing.shot(&self.look) };
        let after = renderer.redraw(&trial.draft, &shot, Some(baseline))?;
        let before = self.finished.cropped(PixelBox::at(-corner_px, after.size_px()));
        let stage = Stage::new(board, &framing, None);
        let [before, after] = [before, after].map(|picture| match self.backdrop {
            Some(_) => stage.seen_on(picture, self.backdrop),
            None => board.vision.seen_picture(picture),
        });
        let background = self.backdrop.is_none().then(|| board.shown_background());
        let difference = PicturePair { before: &before, after: &after, background }.difference();
        trial.changed_last_cell = difference.changed_px > 0;

        // The tile is the whole figure if that fits, and else a crop centred on the change.
        let whole = after.extent(|pixel| pixel.alpha > 1).unwrap_or(after.area());
        let whole =
            whole.grown(if self.backdrop.is_some() { 6 } else { 0 }).intersection(after.area());
        let size_px = (whole.max - whole.min).min(IVec2::splat(LARGEST_TILE_PX));
        let focus = difference.extent.unwrap_or(whole);
        let min = ((focus.min + focus.max - size_px) / 2).clamp(whole.min, whole.max - size_px);
        let crop = framing.with_area(PixelBox::at(framing.area.min + min, size_px.as_uvec2()));
        let is_crop = size_px != whole.size_px().as_ivec2();
        let captions = vec![
            format!("{} · at {}", trial.value.label(), framing.scale),
            format!(
                "{} px differ{}",
                difference.changed_px,
                if is_crop { " (a crop)" } else { "" }
            ),
        ];
        let picture = after.cropped(PixelBox::at(min, size_px.as_uvec2()));
        let picture = if self.backdrop.is_some() { opaque(picture) } else { picture };
        let tile = Tile::new(picture, &crop, board, captions);
        let ground_row = if is_crop { size_px.y } else { tile.ground_row };
        let tile = Some(Tile { ground_row, ..tile });
        Ok(TrialResult { changed_px: difference.changed_px, tile })
    }
}

/// The figure with one knob at another value.
pub struct KnobTrial {
    pub knob: usize,
    pub value: Value,
    draft: Draft,
    /// The changed figure's extent, which is measured on first use.
    measure: Option<Measure>,
    /// Whether it changed the last cell that it was tried in. If so, it likely changes the next.
    changed_last_cell: bool,
}

impl KnobTrial {
    pub fn new(draft: &Draft, knob: usize, value: &Value) -> Self {
        let draft = draft.with(knob, value.clone());
        Self { knob, value: value.clone(), draft, measure: None, changed_last_cell: true }
    }
}
