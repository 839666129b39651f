//! The stages of a fit: choosing a view and a mirroring, optimising on one grid, and pruning.

use glam::{UVec2, Vec2};

use super::descent::{Candidate, Descent, SolveFor};
use super::target::{Alignment, FitTarget};
use crate::board::Look;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Method, Stop};
use crate::shaping::parameter::is_off;
use crate::view::{Camera, Measure, Outline, Reference, ReferencePlacement};

/// One grid of the coarse-to-fine search.
#[derive(Clone, Copy)]
pub struct FitLevel {
    /// The length of the outline's longer side on this grid.
    pub length_px: f32,
    /// How far apart two edges may be and still be matched, as a share of that length.
    match_radius: f32,
    most_steps: usize,
}

pub const COARSE: FitLevel = FitLevel { length_px: 110.0, match_radius: 0.08, most_steps: 8 };
pub const MEDIUM: FitLevel = FitLevel { length_px: 190.0, match_radius: 0.03, most_steps: 6 };
pub const FINE: FitLevel = FitLevel { length_px: 320.0, match_radius: 0.012, most_steps: 4 };
/// Progress is counted in steps. Pruning counts as two, and what follows it as one.
const ALL_STEPS: usize = COARSE.most_steps + MEDIUM.most_steps + FINE.most_steps + 3;
/// Large jumps are tried before these steps on the coarse grid.
const JUMPS_BEFORE: [usize; 2] = [0, 3];
/// A mirroring is fitted only if it starts within this much overlap of the better one.
const MIRROR_MARGIN: f32 = 0.06;
/// The mirrored fit must end with this much more overlap than the plain one to be taken.
const MIRROR_LEAD: f32 = 0.015;
/// A view of a turnaround must start with this much more overlap than an earlier one to be taken.
const VIEW_LEAD: f32 = 0.02;
/// A knob's change is kept only if it gains this share of the overlap that is still missing.
const LEAST_GAIN: f32 = 0.003;
/// A knob that was off must gain this much, since it adds a feature that the figure did not have.
const LEAST_GAIN_IF_OFF: f32 = 0.04;

/// The state of a fit that is under way.
#[derive(Clone)]
pub struct FitProgress {
    /// Roughly how much of the work is done, from 0 to 1.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub share: f32,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub overlap: f32,
    /// The two shapes: grey where both are, green for the outline alone, and pink for the figure
    /// alone.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub picture: Picture,
}

/// A descent, with the outline that it is fitted to and the progress so far.
pub struct FitSearch<'a> {
    pub descent: Descent<'a>,
    pub outline: &'a Outline,
    pub is_mirrored: bool,
    pub progress: &'a dyn Fn(FitProgress),
    pub steps_done: usize,
}

/// Returns a camera at the position from which `maquette render` would see this figure.
pub fn eye_for(measure: &Measure, look: &Look) -> Camera {
    Camera::fitted(measure, look.angles, UVec2::ONE)
}

impl<'a> FitSearch<'a> {
    /// Measures `draft`, and moves the camera to the distance that suits its size.
    pub fn reframe(&mut self, draft: &Draft) -> Result<Measure, Stop> {
        let Descent { renderer, look, eye, bounds, .. } = &mut self.descent;
        let measure = renderer.measure(draft, Method::Live, look.phase)?.product;
        (*eye, *bounds) = (eye_for(&measure, look), measure.framed_bounds());
        Ok(measure)
    }

    fn set_level(&mut self, level: FitLevel) {
        self.descent.target = FitTarget::new(self.outline, level.length_px, self.is_mirrored);
        self.descent.effective = None;
        self.descent.match_radius_px = level.match_radius * level.length_px;
    }

    fn report_progress(&mut self, steps: usize, now: &Candidate) {
        self.steps_done += steps;
        (self.progress)(FitProgress {
            share: self.steps_done as f32 / ALL_STEPS as f32,
            overlap: self.descent.overlap(now),
            picture: self.descent.target.silhouette.difference_picture(&now.silhouette),
        });
    }

    /// Takes steps on one grid, until none improves the fit or the level's steps are used up.
    pub fn optimise(
        &mut self,
        level: FitLevel,
        from: Candidate,
        solve_for: SolveFor,
    ) -> Result<Candidate, Stop> {
        self.set_level(level);
        let mut now = self.descent.render(from.shares, from.alignment)?;
        let changes_knobs = solve_for == SolveFor::AlignmentAndKnobs;
        let steps_before = self.steps_done;
        for step in 0..level.most_steps {
            if changes_knobs && level.length_px == COARSE.length_px && JUMPS_BEFORE.contains(&step)
            {
                now = self.descent.try_jumps(now)?;
            }
            let Some(next) = self.descent.improve(&now, solve_for)? else { break };
            now = next;
            if changes_knobs {
                self.report_progress(1, &now);
            }
        }
        self.steps_done = steps_before + usize::from(changes_knobs) * level.most_steps;
        Ok(now)
    }

    /// Aligns the unchanged figure with the outline, and returns it with its overlap. Two first
    /// guesses are refined, and the better is taken: one matches the bounding boxes, and the other
    /// the centroids and areas.
    fn align(&mut self, measure: &Measure) -> Result<(Candidate, f32), Stop> {
        self.set_level(COARSE);
        let Descent { eye, ref target, ref parameters, .. } = self.descent;
        let (pivot_m, unchanged) =
            (measure.framed_bounds().middle_m(), vec![0.0; parameters.len()]);
        // At this scale, all of the figure is sure to be on the grid.
        let lengths_per_m = 1.0 / (2.0 * measure.radius_m());
        let whole = Alignment { pivot_m, lengths_per_m, shift: Vec2::ZERO };
        let seen = target.camera(eye, whole).covered_by(measure);
        let (length_px, pivot_px) = (target.length_px, target.pivot_px(whole));
        let scaled = |scale: f32, from_px: Vec2, to_px: Vec2| Alignment {
            lengths_per_m: lengths_per_m * scale,
            shift: (to_px - pivot_px - (from_px - pivot_px) * scale) / length_px,
            pivot_m,
        };
        let box_scale = length_px / seen.size_px().max_element().max(1) as f32;
        let by_box = scaled(box_scale, (seen.min + seen.max).as_vec2() / 2.0, pivot_px);
        let small = self.descent.render(unchanged.clone(), whole)?.silhouette;
        let wanted = &self.descent.target.silhouette;
        let area_scale = (wanted.area_px.max(1.0) / small.area_px.max(1.0)).sqrt().min(8.0);
        let by_area = scaled(area_scale, small.centroid_px(), wanted.centroid_px());
        let mut refine = |guess| {
            let first = self.descent.render(unchanged.clone(), guess)?;
            let refined = self.optimise(COARSE, first, SolveFor::Alignment)?;
            let overlap = self.descent.overlap(&refined);
            Ok::<_, Stop>((refined, overlap))
        };
        let (by_box, by_area) = (refine(by_box)?, refine(by_area)?);
        Ok(if by_area.1 > by_box.1 { by_area } else { by_box })
    }

    /// Aligns the unchanged figure with the outline as it is, and then with its mirror image.
    fn align_both_ways(&mut self, measure: &Measure) -> Result<[(Candidate, f32); 2], Stop> {
        let mut align = |is_mirrored| {
            self.is_mirrored = is_mirrored;
            self.align(measure)
        };
        Ok([align(false)?, align(true)?])
    }

    /// Takes the view of a turnaround that is most like the unchanged figure, unless the artist has
    /// chosen one. The whole picture competes too, since a figure may be in separate pieces.
    pub fn choose_view(
        &mut self,
        reference: &'a Reference,
        measure: &Measure,
    ) -> Result<Reference, Stop> {
        let outlines = reference.outlines().map_err(Diagnostic::error)?;
        if outlines.views.is_empty() || reference.placement.view_is_chosen {
            return Ok(reference.clone());
        }
        let whole = (ReferencePlacement::WHOLE_PICTURE, &outlines.whole);
        let (mut best, mut best_overlap) = (whole, f32::MIN);
        for (view, outline) in (1..).zip(&outlines.views).chain([whole]) {
            self.outline = outline;
            let [(_, plain), (_, mirrored)] = self.align_both_ways(measure)?;
            if plain.max(mirrored) > best_overlap + VIEW_LEAD {
                (best, best_overlap) = ((view, outline), plain.max(mirrored));
            }
        }
        self.outline = best.1;
        Ok(reference.with_view(best.0))
    }

    /// Decides whether the picture is mirrored, by fitting on the coarse grid each way that might
    /// be right. Returns the figure before and after the fit that won.
    pub fn choose_mirroring(&mut self, measure: &Measure) -> Result<(Candidate, Candidate), Stop> {
        let starts = self.align_both_ways(measure)?;
        let least_overlap = starts[0].1.max(starts[1].1) - MIRROR_MARGIN;
        let mut chosen: Option<(f32, bool, Candidate, Candidate)> = None;
        let starts = starts.into_iter().zip([false, true]);
        for ((start, _), is_mirrored) in
            starts.filter(|((_, overlap), _)| *overlap >= least_overlap)
        {
            (self.is_mirrored, self.steps_done) = (is_mirrored, 0);
            let fitted = self.optimise(COARSE, start.clone(), SolveFor::AlignmentAndKnobs)?;
            let overlap = self.descent.overlap(&fitted);
            if chosen.as_ref().is_none_or(|(plain, ..)| overlap > plain + MIRROR_LEAD) {
                chosen = Some((overlap, is_mirrored, start, fitted));
            }
        }
        let (_, is_mirrored, start, fitted) = chosen.expect("the better start is always fitted");
        self.is_mirrored = is_mirrored;
        Ok((start, fitted))
    }

    /// Puts back each knob whose change gains too little overlap.
    pub fn prune(&mut self, mut now: Candidate) -> Result<Candidate, Stop> {
        let start = self.descent.start;
        let missing = 1.0 - self.descent.overlap(&now);
        for (index, (knob, value)) in start.knobs().enumerate() {
            if now.draft.knob(index).1 == value {
                continue;
            }
            let shares = self.descent.parameters.iter().zip(&now.shares);
            let shares = shares.map(|(it, &share)| if it.knob == index { 0.0 } else { share });
            let without = self.descent.render(shares.collect(), now.alignment)?;
            let least_gain = if is_off(knob, value) { LEAST_GAIN_IF_OFF } else { LEAST_GAIN };
            if self.descent.overlap(&now) - self.descent.overlap(&without) < least_gain * missing {
                now = without;
            }
        }
        self.report_progress(2, &now);
        Ok(now)
    }
}
