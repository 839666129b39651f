//! Which knobs matter at each distance: turns each alone, down and up, and counts what changes.
//!
//! Everything is drawn by the live program, so a study compiles once, and only where it differs
//! from the unturned figure. The farthest distance is done first, since it decides the ranking.

mod cell;
mod turns;

use std::cmp::Reverse;
use std::sync::Arc;

use super::sheet::Sheet;
use super::table::Row;
use super::tile::Tile;
use super::{Look, Stage, title_name};
use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Figure};
use crate::knob::{Knob, Value};
use crate::picture::Picture;
use crate::render::{Method, Renderer, Stop};
use crate::view::{BoardSettings, PixelBox, Settings};
use cell::{Cell, Outcome, Trial};
use turns::{TURN_LIGHTNESS, turned};

/// Up to this size, a cell costs no more than laying out its pose again, so it is drawn along with
/// the farther ones.
const SMALL_CELL_PX: u32 = 600;
const MOST_KNOBS_PICTURED: usize = 64;

#[derive(Clone)]
pub struct Study {
    /// In the knobs' order.
    pub findings: Vec<Finding>,
    /// The figure's own pixels at each distance.
    pub figure_px: Vec<u32>,
    /// How many programs had to be compiled.
    pub programs: u32,
    pub warnings: Vec<Diagnostic>,
    figure: Arc<Figure>,
    board: BoardSettings,
}

#[derive(Clone)]
pub struct Finding {
    pub knob: Knob,
    pub variants: Vec<Variant>,
}

#[derive(Clone)]
pub struct Variant {
    pub value: Value,
    /// At each distance, once it has been drawn there.
    outcomes: Vec<Option<Arc<Outcome>>>,
}

pub struct StudySheet {
    pub picture: Picture,
    pub offers: Vec<Offer>,
}

/// A part of the sheet that pictures one knob at one value.
pub struct Offer {
    pub place: PixelBox,
    pub knob: String,
    pub label: String,
    pub value: Value,
}

impl Variant {
    fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.outcomes.iter().flatten().map(|outcome| &outcome.tile)
    }
}

impl Finding {
    pub fn is_begun(&self) -> bool {
        self.variants.iter().all(|variant| variant.tiles().next().is_some())
    }

    /// By the more telling of the variants, at the board's distance of that index. `None` until
    /// they have been drawn there.
    pub fn changed_px(&self, distance: usize) -> Option<u32> {
        let most = |most: u32, variant: &Variant| {
            Some(most.max(variant.outcomes[distance].as_ref()?.changed_px))
        };
        self.variants.iter().try_fold(0, most)
    }
}

impl Study {
    /// `progress` hears the share done, from 0 to 1, and what has been found so far.
    pub fn run(
        renderer: &mut Renderer,
        draft: &Draft,
        settings: &Settings,
        progress: &dyn Fn(f32, &Self),
    ) -> Result<Self, Stop> {
        let look = Look::of(settings, &draft.figure);
        let board =
            BoardSettings { magnification: 1, height_mark: false, ..settings.board.clone() };
        let programs_before = renderer.programs;
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        let stages = Stage::all(&measured.product, look.angles, &board);
        let (mut findings, mut trials) = (Vec::new(), Vec::new());
        for (index, (knob, value)) in draft.knobs().enumerate() {
            let mut variants = Vec::new();
            for value in turned(knob, value) {
                trials.push(Trial::of(draft, index, &value));
                variants.push(Variant { value, outcomes: vec![None; stages.len()] });
            }
            findings.push(Finding { knob: knob.clone(), variants });
        }
        let (figure_px, figure) = (vec![0; stages.len()], draft.figure.clone());
        let warnings = measured.report.warnings;
        let mut study = Self { findings, figure_px, programs: 0, warnings, figure, board };
        let (mut done, steps) = (0, stages.len() * trials.len());
        let is_small =
            |&distance: &usize| stages[distance].area.size_px().max_element() <= SMALL_CELL_PX;
        for sweep in study.far_first().chunk_by(|_, nearer| is_small(nearer)) {
            let mut cells = Vec::new();
            for &distance in sweep {
                let cell = Cell::of(renderer, draft, stages[distance], look)?;
                study.figure_px[distance] = cell.figure_px();
                cells.push((distance, cell));
            }
            for trial in &mut trials {
                for (distance, cell) in &cells {
                    progress(done as f32 / steps as f32, &study);
                    study.try_in(renderer, trial, *distance, cell)?;
                    done += 1;
                }
            }
        }
        study.programs = renderer.programs - programs_before;
        Ok(study)
    }

    /// A variant that cannot be drawn is dropped, with a warning.
    fn try_in(
        &mut self,
        renderer: &mut Renderer,
        trial: &mut Trial,
        distance: usize,
        cell: &Cell,
    ) -> Result<(), Stop> {
        let Finding { knob, variants } = &mut self.findings[trial.knob];
        let Some(at) = variants.iter().position(|variant| variant.value == trial.value) else {
            return Ok(());
        };
        match cell.outcome(renderer, trial, &self.board) {
            Ok(outcome) => variants[at].outcomes[distance] = Some(outcome.into()),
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

    /// The indexes of the distances.
    fn far_first(&self) -> Vec<usize> {
        let distances_m = &self.board.distances_m;
        let mut order: Vec<usize> = (0..distances_m.len()).collect();
        order.sort_by(|&a, &b| distances_m[b].total_cmp(&distances_m[a]));
        order
    }

    /// The most telling first: by change at the farthest distance, then at the nearer ones. Those
    /// with no result yet are left out.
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

    /// `name` is the session's, or else the figure's.
    pub fn sheet(&self, name: &str) -> Result<StudySheet, Diagnostic> {
        let mut pictured = self.ranked();
        pictured.truncate(MOST_KNOBS_PICTURED);
        let row = |(rank, finding): (usize, &&Finding)| Row {
            heading: format!("{rank}. {}", finding.knob.label),
            lines: Vec::new(),
            tiles: finding.variants.iter().flat_map(Variant::tiles).cloned().collect(),
        };
        let mut notes = vec![format!(
            "Each knob is turned alone, down and up: a number by a quarter of its range, a colour by \
             {TURN_LIGHTNESS} in lightness. Knobs are ranked by the pixels that change visibly, \
             at the farthest distance first."
        )];
        let (shown, all) = (pictured.len(), self.findings.len());
        notes.extend((shown < all).then(|| format!("These are the first {shown} of {all}.")));
        let title = format!("{}: which knobs matter", title_name(name, &self.figure));
        let tables = (1..).zip(&pictured).map(|ranked| vec![row(ranked)]).collect();
        let sheet = Sheet { title, notes, tables, background: self.board.shown_background() };
        let printed = sheet.print_small()?;
        let mut offers = Vec::new();
        for (finding, places) in pictured.iter().zip(&printed.places) {
            let mut places = places.iter().copied();
            for variant in &finding.variants {
                let own = places.by_ref().take(variant.tiles().count()).reduce(PixelBox::union);
                let (knob, value) = (finding.knob.name.clone(), variant.value.clone());
                let label = finding.knob.label.clone();
                offers.extend(own.map(|place| Offer { place, knob, label, value }));
            }
        }
        Ok(StudySheet { picture: printed.picture, offers })
    }
}
