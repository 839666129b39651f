//! Fits a figure's numbers and curves to the outline of a picture, from coarse to fine.

mod descent;
mod report;
mod silhouette;
mod size;
mod step;
mod target;

use glam::{UVec2, Vec2};

use super::dial::{Dial, Free, is_off};
use crate::board::Look;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Kernels, Method, Renderer, Stop};
use crate::view::{Camera, Measure, Outline, Placement, Reference, Settings};
use descent::{Attempt, Descent, Moving};
use size::SizeDial;
use target::{Lens, Target};

/// One grid, and how long the fit stays on it.
#[derive(Clone, Copy)]
struct Level {
    /// Of the outline.
    length_px: f32,
    /// How far apart, in the outline's lengths, two edges may be and still be meant for each other.
    reach_share: f32,
    most_steps: usize,
    /// The steps before which long turns are tried.
    leaps_before: &'static [usize],
}

const COARSE: Level =
    Level { length_px: 110.0, reach_share: 0.08, most_steps: 8, leaps_before: &[0, 3] };
const MIDDLING: Level =
    Level { length_px: 190.0, reach_share: 0.03, most_steps: 6, leaps_before: &[] };
const FINE: Level =
    Level { length_px: 320.0, reach_share: 0.012, most_steps: 4, leaps_before: &[] };
/// A mirrored picture is fitted too if it starts within this much overlap, and must end better by
/// `MIRROR_LEAD`.
const MIRROR_DOUBT: f32 = 0.06;
const MIRROR_LEAD: f32 = 0.015;
/// A view of a turnaround must start with this much more overlap than an earlier one to be taken.
const VIEW_LEAD: f32 = 0.02;
/// A knob goes back to where it began unless it wins this share of the misfit that is left.
const WORTH_TURNING: f32 = 0.003;
/// The same, for a knob that brings in a part that the figure did not have.
const WORTH_TURNING_ON: f32 = 0.04;

pub struct Fit {
    pub draft: Draft,
    /// Placed where the fitted figure stands in it.
    pub reference: Reference,
    /// The intersection over the union, each at its best scale and shift.
    pub overlap_before: f32,
    pub overlap_after: f32,
}

/// How a fit stands.
#[derive(Clone)]
pub struct Progress {
    pub share: f32,
    pub overlap: f32,
    /// Grey where both are, green where only the picture is, and pink where only the figure.
    pub picture: Picture,
}

struct Fitting<'a> {
    descent: Descent<'a>,
    outline: &'a Outline,
    is_mirrored: bool,
    progress: &'a dyn Fn(Progress),
    /// Of about [`Fitting::ALL_STEPS`].
    steps_done: usize,
}

impl Fit {
    pub fn run(
        renderer: &mut Renderer,
        draft: &Draft,
        settings: &Settings,
        reference: &Reference,
        free: &Free,
        progress: &dyn Fn(Progress),
    ) -> Result<Self, Stop> {
        let outline = reference.outline().map_err(Diagnostic::error)?;
        let look = Look::of(settings, &draft.figure);
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        let Some(bounds) = measured.product.bounds else {
            return Err(draft.figure.main_source().error("There is no figure to fit.").into());
        };
        renderer.prepare(draft, Method::Live, Kernels::All)?;
        let mut dials = Dial::all(draft, free);
        let pinned = &measured.report.pinned_knobs;
        dials.retain(|dial| !pinned.contains(&draft.figure.knobs[dial.knob].name));
        let size = SizeDial::among(&dials, renderer, draft, &measured.product, &look)?;
        dials.retain(|dial| size.as_ref().is_none_or(|size| size.dial != *dial));
        let descent = Descent {
            renderer,
            start: draft,
            dials: &dials,
            look,
            bounds,
            eye: eye_for(&measured.product, &look),
            target: Target::new(outline, COARSE.length_px, false),
            reach_px: 1.0,
            moving: None,
        };
        let mut fitting = Fitting { descent, outline, is_mirrored: false, progress, steps_done: 0 };

        let reference = &fitting.choose_view(reference, &measured.product)?;
        let (before, coarse) = fitting.either_way_round(&measured.product)?;
        let before = fitting.settle(FINE, before, Moving::Lens)?;
        let overlap_before = fitting.descent.overlap(&before);
        fitting.stand_back_from(&coarse.draft)?;
        let middling = fitting.settle(MIDDLING, coarse, Moving::LensAndDials)?;
        fitting.stand_back_from(&middling.draft)?;
        let fine = fitting.settle(FINE, middling, Moving::LensAndDials)?;
        let pruned = fitting.without_idle_turns(fine)?;
        let mut measure = fitting.stand_back_from(&pruned.draft)?;
        let mut after = fitting.settle(FINE, pruned, Moving::Lens)?;
        let mut overlap_after = fitting.descent.overlap(&after);
        if overlap_after <= overlap_before {
            (after, overlap_after, measure) = (before, overlap_before, measured.product);
        }

        if let Some(size) = size.filter(|_| reference.placement.to_scale) {
            let pictured_px = fitting.outline.extent.size_px().max_element();
            let pictured_m = pictured_px as f32 * reference.pixel_m();
            let eye = eye_for(&measure, &look);
            // The picture stands through the origin, and the lens counts at its pivot.
            let nearness = eye.depth_m(after.lens.pivot_m) / eye.depth_m(glam::Vec3::ZERO);
            let factor = pictured_m * after.lens.lengths_per_m * nearness;
            let renderer = &mut *fitting.descent.renderer;
            let (resized, factor) =
                size.resized(renderer, &after.draft, &measure, look.phase, factor)?;
            measure = fitting.stand_back_from(&resized)?;
            after.lens.pivot_m *= factor;
            (after.draft, after.lens.lengths_per_m) = (resized, after.lens.lengths_per_m / factor);
        }

        let target = &fitting.descent.target;
        let camera = target.camera(eye_for(&measure, &look), after.lens);
        let height_m = measure.framed_bounds().max_m.y;
        let mut placement = reference.placement_for(&camera, target.grid_from_picture, height_m);
        placement.keyed = true;
        let scale = reference.placed(placement).pixel_m() / reference.pixel_m();
        placement.to_scale &= (scale - 1.0).abs() < 0.02;
        let reference = reference.placed(placement);
        Ok(Self { draft: after.draft, reference, overlap_before, overlap_after })
    }
}

fn eye_for(measure: &Measure, look: &Look) -> Camera {
    Camera::fitted(measure, look.angles, UVec2::ONE)
}

impl<'a> Fitting<'a> {
    const ALL_STEPS: usize = COARSE.most_steps + MIDDLING.most_steps + FINE.most_steps + 3;

    /// The lens's distance follows the figure's size.
    fn stand_back_from(&mut self, draft: &Draft) -> Result<Measure, Stop> {
        let Descent { renderer, look, .. } = &mut self.descent;
        let measure = renderer.measure(draft, Method::Live, look.phase)?.product;
        (self.descent.eye, self.descent.bounds) =
            (eye_for(&measure, look), measure.framed_bounds());
        Ok(measure)
    }

    fn go_to(&mut self, level: Level) {
        self.descent.target = Target::new(self.outline, level.length_px, self.is_mirrored);
        self.descent.moving = None;
        self.descent.reach_px = level.reach_share * level.length_px;
    }

    fn tell(&self, attempt: &Attempt) {
        (self.progress)(Progress {
            share: self.steps_done as f32 / Self::ALL_STEPS as f32,
            overlap: self.descent.overlap(attempt),
            picture: self.descent.target.silhouette.beside(&attempt.silhouette),
        });
    }

    fn settle(&mut self, level: Level, from: Attempt, moving: Moving) -> Result<Attempt, Stop> {
        self.go_to(level);
        let mut now = self.descent.attempt(from.shares, from.lens)?;
        let is_fitting = moving == Moving::LensAndDials;
        let steps_before = self.steps_done;
        for step in 0..level.most_steps {
            if is_fitting && level.leaps_before.contains(&step) {
                now = self.descent.leap(now)?;
            }
            let Some(next) = self.descent.improve(&now, moving)? else { break };
            now = next;
            if is_fitting {
                self.steps_done += 1;
                self.tell(&now);
            }
        }
        self.steps_done = steps_before + usize::from(is_fitting) * level.most_steps;
        Ok(now)
    }

    /// The unturned figure, with its middle and area the outline's, or else with its box.
    fn laid_over(&mut self, measure: &Measure) -> Result<Attempt, Stop> {
        self.go_to(COARSE);
        let Descent { eye, ref target, dials, .. } = self.descent;
        let (pivot_m, unturned) = (measure.framed_bounds().middle_m(), vec![0.0; dials.len()]);
        let fitting_m = 2.0 * measure.radius_m();
        let whole = Lens { pivot_m, lengths_per_m: 1.0 / fitting_m, shift: Vec2::ZERO };
        let seen = target.camera(eye, whole).covered_by(measure);
        let (length_px, pivot_px) = (target.length_px, target.pivot_px(whole));
        let scaled = |scale: f32, from_px: Vec2, to_px: Vec2| Lens {
            lengths_per_m: whole.lengths_per_m * scale,
            shift: (to_px - pivot_px - (from_px - pivot_px) * scale) / length_px,
            ..whole
        };
        let by_box = scaled(
            length_px / seen.size_px().max_element().max(1) as f32,
            (seen.min + seen.max).as_vec2() / 2.0,
            pivot_px,
        );
        let small = self.descent.attempt(unturned.clone(), whole)?.silhouette;
        let wanted = &self.descent.target.silhouette;
        let scale = (wanted.area_px.max(1.0) / small.area_px.max(1.0)).sqrt().min(8.0);
        let by_area = scaled(scale, small.middle_px(), wanted.middle_px());
        let mut settle = |lens| {
            let first = self.descent.attempt(unturned.clone(), lens)?;
            self.settle(COARSE, first, Moving::Lens)
        };
        let (by_box, by_area) = (settle(by_box)?, settle(by_area)?);
        let is_better = self.descent.overlap(&by_area) > self.descent.overlap(&by_box);
        Ok(if is_better { by_area } else { by_box })
    }

    /// Of a turnaround, takes the view that is most like the unturned figure, unless the artist has
    /// chosen one. The whole picture competes too, since a figure may be in separate pieces.
    fn choose_view(
        &mut self,
        reference: &'a Reference,
        measure: &Measure,
    ) -> Result<Reference, Stop> {
        let outlines = reference.outlines().map_err(Diagnostic::error)?;
        if outlines.views.is_empty() || reference.placement.view_is_chosen {
            return Ok(reference.clone());
        }
        let whole = (Placement::WHOLE_PICTURE, &outlines.whole);
        let (mut best, mut best_overlap) = (whole, f32::MIN);
        for (view, outline) in (1..).zip(&outlines.views).chain([whole]) {
            let mut overlap = 0.0_f32;
            for is_mirrored in [false, true] {
                (self.outline, self.is_mirrored) = (outline, is_mirrored);
                let start = self.laid_over(measure)?;
                overlap = overlap.max(self.descent.overlap(&start));
            }
            if overlap > best_overlap + VIEW_LEAD {
                (best, best_overlap) = ((view, outline), overlap);
            }
        }
        self.outline = best.1;
        Ok(reference.with_view(best.0))
    }

    /// Finds whether the picture is mirrored. Gives the figure before and after a coarse fit.
    fn either_way_round(&mut self, measure: &Measure) -> Result<(Attempt, Attempt), Stop> {
        let mut starts = Vec::new();
        for is_mirrored in [false, true] {
            self.is_mirrored = is_mirrored;
            let start = self.laid_over(measure)?;
            starts.push((self.descent.overlap(&start), is_mirrored, start));
        }
        let best = starts[0].0.max(starts[1].0);
        let mut chosen: Option<(f32, bool, Attempt, Attempt)> = None;
        for (_, is_mirrored, start) in
            starts.into_iter().filter(|start| start.0 >= best - MIRROR_DOUBT)
        {
            (self.is_mirrored, self.steps_done) = (is_mirrored, 0);
            let again = self.descent.attempt(start.shares.clone(), start.lens)?;
            let fitted = self.settle(COARSE, again, Moving::LensAndDials)?;
            let overlap = self.descent.overlap(&fitted);
            if chosen.as_ref().is_none_or(|(plain, ..)| overlap > plain + MIRROR_LEAD) {
                chosen = Some((overlap, is_mirrored, start, fitted));
            }
        }
        let (_, is_mirrored, start, fitted) = chosen.expect("the better start is within any doubt");
        self.is_mirrored = is_mirrored;
        Ok((start, fitted))
    }

    /// Turns back each knob that the outline does not really ask for.
    fn without_idle_turns(&mut self, mut now: Attempt) -> Result<Attempt, Stop> {
        let Descent { dials, start, .. } = self.descent;
        let misfit = 1.0 - self.descent.overlap(&now);
        for (index, (knob, value)) in start.knobs().enumerate() {
            if now.draft.knob(index).1 == value {
                continue;
            }
            let kept = |(dial, &share): (&Dial, &f32)| if dial.knob == index { 0.0 } else { share };
            let without = self
                .descent
                .attempt(dials.iter().zip(&now.shares).map(kept).collect(), now.lens)?;
            let worth = if is_off(knob, value) { WORTH_TURNING_ON } else { WORTH_TURNING };
            if self.descent.overlap(&now) - self.descent.overlap(&without) < worth * misfit {
                now = without;
            }
        }
        self.steps_done += 2;
        self.tell(&now);
        Ok(now)
    }
}
