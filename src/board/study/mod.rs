//! Finds which knobs matter at each distance: changes each alone, down and up, and counts the
//! pixels that change.
//!
//! A *trial* is the figure with one knob changed. A `Variant` holds one trial's results, and a
//! `Finding` holds the variants of one knob. A *sweep* runs every trial at one or more distances.
//!
//! Everything is drawn by the live program, which reads the knobs from a buffer, so a study
//! compiles once. Each trial is drawn only where it differs from the unchanged figure. The farthest
//! distance comes first, since it decides the ranking.

mod cell;
mod values;

use std::cmp::Reverse;
use std::sync::Arc;

use super::sheet::Sheet;
use super::table::TableRow;
use super::tile::Tile;
use super::{CellFraming, Look, sheet_title};
use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Figure};
use crate::knob::{Knob, Value};
use crate::limits::STUDY_PICTURED_KNOBS;
use crate::picture::Picture;
use crate::render::{Method, Renderer, Stop};
use crate::view::{BoardSettings, PixelBox, Settings};
use cell::{BaselineCell, KnobTrial, TrialResult};
use values::LIGHTNESS_STEP;
pub use values::trial_values;

/// Up to this size, drawing a cell costs no more than setting up its trial's pose again, so it is
/// drawn in the same sweep as the farther ones.
const SMALL_CELL_PX: u32 = 600;

#[derive(Clone)]
pub struct Study {
    /// One finding for each knob, in the knobs' order.
    pub findings: Vec<Finding>,
    /// The number of pixels that the unchanged figure covers at each distance.
    pub figure_px: Vec<u32>,
    /// How many programs had to be compiled.
    pub programs: u32,
    pub warnings: Vec<Diagnostic>,
    figure: Arc<Figure>,
    board: BoardSettings,
}

/// One knob, and the values at which it is tried.
#[derive(Clone)]
pub struct Finding {
    pub knob: Knob,
    pub variants: Vec<Variant>,
}

#[derive(Clone)]
pub struct Variant {
    pub value: Value,
    /// The result at each distance, once it has been drawn there.
    results: Vec<Option<Arc<TrialResult>>>,
}

pub struct StudySheet {
    pub picture: Picture,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub regions: Vec<VariantRegion>,
}

/// The region of the sheet that shows one knob at one value. A click there in the studio applies
/// it.
pub struct VariantRegion {
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub place: PixelBox,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub knob: String,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub label: String,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub value: Value,
}

impl Variant {
    fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.results.iter().flatten().filter_map(|result| result.tile.as_ref())
    }
}

impl Finding {
    /// Returns whether every variant has been drawn at some distance.
    pub fn is_begun(&self) -> bool {
        self.variants.iter().all(|variant| variant.results.iter().any(Option::is_some))
    }

    /// Returns the most pixels that a variant changes at the board's distance of this index, or
    /// `None` until all have been drawn there.
    pub fn changed_px(&self, distance: usize) -> Option<u32> {
        let most = |most: u32, variant: &Variant| {
            Some(most.max(variant.results[distance].as_ref()?.changed_px))
        };
        self.variants.iter().try_fold(0, most)
    }
}

impl Study {
    /// `progress` is called with the share done, from 0 to 1, and with the findings so far.
    pub fn run(
        renderer: &mut Renderer,
        draft: &Draft,
        settings: &Settings,
        progress: &dyn Fn(f32, &Self),
    ) -> Result<Self, Stop> {
        let look = Look::new(settings, &draft.figure);
        let board =
            BoardSettings { magnification: 1, height_mark: false, ..settings.board.clone() };
        let programs_before = renderer.programs_compiled;
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        let framings = CellFraming::all(&measured.product, look.angles, &board);
        let (mut findings, mut trials) = (Vec::new(), Vec::new());
        for (index, (knob, value)) in draft.knobs().enumerate() {
            let mut variants = Vec::new();
            let is_tried = index < draft.figure.tried_knob_count();
            for value in trial_values(knob, value).into_iter().filter(|_| is_tried) {
                trials.push(KnobTrial::new(draft, index, &value));
                variants.push(Variant { value, results: vec![None; framings.len()] });
            }
            findings.push(Finding { knob: knob.clone(), variants });
        }
        let (figure_px, figure) = (vec![0; framings.len()], draft.figure.clone());
        let warnings = measured.report.warnings;
        let mut study = Self { findings, figure_px, programs: 0, warnings, figure, board };
        let (mut done, steps) = (0, framings.len() * trials.len());
        let is_small =
            |&distance: &usize| framings[distance].area.size_px().max_element() <= SMALL_CELL_PX;
        for sweep in study.far_first().chunk_by(|_, nearer| is_small(nearer)) {
            let mut cells = Vec::new();
            for &distance in sweep {
                let cell =
                    BaselineCell::new(renderer, draft, framings[distance], look, &study.board)?;
                study.figure_px[distance] = cell.figure_px();
                cells.push((distance, cell));
            }
            for trial in &mut trials {
                for (distance, cell) in &cells {
                    progress(done as f32 / steps as f32, &study);
                    study.run_trial(renderer, trial, *distance, cell)?;
                    done += 1;
                }
            }
        }
        study.programs = renderer.programs_compiled - programs_before;
        study.drop_unshown_tiles();
        Ok(study)
    }

    fn drop_unshown_tiles(&mut self) {
        let unshown = self.ranked().into_iter().skip(STUDY_PICTURED_KNOBS);
        let unshown = Vec::from_iter(unshown.map(|finding| finding.knob.name.clone()));
        let findings = self.findings.iter_mut().filter(|it| unshown.contains(&it.knob.name));
        let variants = findings.flat_map(|finding| &mut finding.variants);
        for result in variants.flat_map(|variant| &mut variant.results).flatten() {
            *result = TrialResult { changed_px: result.changed_px, tile: None }.into();
        }
    }

    /// Records one trial at one distance. A variant that cannot be drawn is dropped, with a
    /// warning.
    fn run_trial(
        &mut self,
        renderer: &mut Renderer,
        trial: &mut KnobTrial,
        distance: usize,
        cell: &BaselineCell,
    ) -> Result<(), Stop> {
        let Finding { knob, variants } = &mut self.findings[trial.knob];
        let Some(at) = variants.iter().position(|variant| variant.value == trial.value) else {
            return Ok(());
        };
        match cell.result(renderer, trial, &self.board) {
            Ok(result) => variants[at].results[distance] = Some(result.into()),
            Err(Stop::Failed(error)) => self.warnings.push(knob.declared.warning(format!(
                "`{}` at {} is left out of the study: {}",
                knob.name,
                variants.remove(at).value,
                error.message
            ))),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// Returns the indices of the distances, farthest first.
    fn far_first(&self) -> Vec<usize> {
        let distances_m = &self.board.distances_m;
        let mut order: Vec<usize> = (0..distances_m.len()).collect();
        order.sort_by(|&a, &b| distances_m[b].total_cmp(&distances_m[a]));
        order
    }

    /// Sorts the findings by their change at the farthest distance, and then at the nearer ones.
    /// Those with no result yet are left out.
    pub fn ranked(&self) -> Vec<&Finding> {
        let far_first = self.far_first();
        let changes = |finding: &Finding| -> Vec<_> {
            far_first.iter().map(|&distance| finding.changed_px(distance)).collect()
        };
        let mut ranked: Vec<&Finding> = self.findings.iter().collect();
        ranked.retain(|finding| finding.is_begun());
        ranked.sort_by_cached_key(|finding| Reverse(changes(finding)));
        ranked
    }

    /// Draws the knobs that rank highest. `name` is the session's, or else the figure's.
    pub fn sheet(&self, name: &str) -> Result<StudySheet, Diagnostic> {
        self.sheet_within(name, None)
    }

    /// Does as [`Self::sheet`] does, in rows that fit `width_px` where they can.
    pub fn sheet_within(
        &self,
        name: &str,
        width_px: Option<i32>,
    ) -> Result<StudySheet, Diagnostic> {
        let mut pictured = self.ranked();
        pictured.truncate(STUDY_PICTURED_KNOBS);
        let row = |(rank, finding): (usize, &&Finding)| {
            let tiles = finding.variants.iter().flat_map(Variant::tiles).cloned();
            TableRow::new(format!("{rank}. {}", finding.knob.label), tiles.collect())
        };
        let mut notes = vec![format!(
            "Each knob is turned alone, down and up: a number by a quarter of its range, a colour by \
             {LIGHTNESS_STEP} in lightness. Knobs are ranked by the pixels that change visibly, \
             at the farthest distance first."
        )];
        let (shown, all) = (pictured.len(), self.findings.len());
        notes.extend((shown < all).then(|| format!("These are the first {shown} of {all}.")));
        let title = sheet_title(name, &self.figure, "which knobs matter");
        let tables = (1..).zip(&pictured).map(|ranked| vec![row(ranked)]).collect();
        let sheet = Sheet { title, notes, tables, background: self.board.shown_background() };
        // One long column may be taller than a picture can be.
        let rendered = sheet.render_compact(width_px).or_else(|_| sheet.render_compact(None))?;
        let mut regions = Vec::new();
        for (finding, places) in pictured.iter().zip(&rendered.places) {
            let mut places = places.iter().copied();
            for variant in &finding.variants {
                let own = places.by_ref().take(variant.tiles().count()).reduce(PixelBox::union);
                let (knob, value) = (finding.knob.name.clone(), variant.value.clone());
                let label = finding.knob.label.clone();
                regions.extend(own.map(|place| VariantRegion { place, knob, label, value }));
            }
        }
        Ok(StudySheet { picture: rendered.picture, regions })
    }
}
