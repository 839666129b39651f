//! Fits a figure's numbers and curves to the outline of a reference picture.
//!
//! The outline is drawn on a grid as the `target`, and compared with the figure's `silhouette`. The
//! unknowns are the parameters and the *alignment*, which is the scale and shift that lay the
//! figure over the outline. *Overlap* is the two shapes' intersection over their union.
//!
//! 1. `size` finds the knob that scales the whole figure. It is left out, since the alignment does
//!    its job.
//! 2. `search` chooses which view to fit, if the picture is a *turnaround* that shows several, and
//!    whether the picture is mirrored.
//! 3. It then optimises on three grids, from coarse to fine. `descent` takes Levenberg-Marquardt
//!    steps, whose linear algebra is in `step`, and keeps those that a real render confirms.
//! 4. Knobs whose change gained next to nothing are put back.
//! 5. If the picture is to scale, the size knob is set to match it.
//!
//! `report` words the warnings about the result.

mod descent;
mod report;
mod search;
mod silhouette;
mod size;
mod step;
mod target;

use super::parameter::{FreeKnobs, Parameter};
use crate::board::Look;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::render::{KernelSet, Method, Renderer, Stop};
use crate::view::{Reference, Settings};
use descent::{Descent, SolveFor};
pub use search::FitProgress;
use search::{COARSE, FINE, FitSearch, MEDIUM, eye_for};
use target::FitTarget;

/// The result of a fit.
pub struct OutlineFit {
    pub draft: Draft,
    /// The reference picture, placed so that its outline lies over the fitted figure.
    pub reference: Reference,
    /// The overlap of the original figure with the outline, at its best alignment.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub overlap_before: f32,
    pub overlap_after: f32,
}

impl OutlineFit {
    /// Fits the `free` knobs of `draft` to the reference picture, as seen from the angle and at the
    /// phase in `settings`. If that gains no overlap, only the size may change.
    pub fn run(
        renderer: &mut Renderer,
        draft: &Draft,
        settings: &Settings,
        reference: &Reference,
        free: &FreeKnobs,
        progress: &dyn Fn(FitProgress),
    ) -> Result<Self, Stop> {
        let outline = reference.outline().map_err(Diagnostic::error)?;
        let look = Look::of_view(settings, &draft.figure);
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        let Some(bounds) = measured.product.bounds else {
            return Err(draft.figure.main_source().error("There is no figure to fit.").into());
        };
        renderer.prepare(draft, Method::Live, KernelSet::All)?;
        let mut parameters = Parameter::all(draft, free);
        // A pinned knob is compiled in as a constant, so each change of it would need a compile.
        let pinned = &measured.report.pinned_knobs;
        parameters.retain(|it| !pinned.contains(&draft.figure.knobs[it.knob].name));
        let mut descent = Descent {
            renderer,
            start: draft,
            parameters,
            look,
            bounds,
            eye: eye_for(&measured.product, &look),
            target: FitTarget::new(outline, COARSE.length_px, false),
            match_radius_px: 1.0,
            effective: None,
        };
        let size = descent.take_size_parameter(&measured.product)?;
        let mut search =
            FitSearch { descent, outline, is_mirrored: false, progress, steps_done: 0 };

        let reference = &search.choose_view(reference, &measured.product)?;
        let (before, coarse) = search.choose_mirroring(&measured.product)?;
        let before = search.optimise(FINE, before, SolveFor::Alignment)?;
        let overlap_before = search.descent.overlap(&before);
        search.reframe(&coarse.draft)?;
        let medium = search.optimise(MEDIUM, coarse, SolveFor::AlignmentAndKnobs)?;
        search.reframe(&medium.draft)?;
        let fine = search.optimise(FINE, medium, SolveFor::AlignmentAndKnobs)?;
        let pruned = search.prune(fine)?;
        let mut measure = search.reframe(&pruned.draft)?;
        let mut after = search.optimise(FINE, pruned, SolveFor::Alignment)?;
        let mut overlap_after = search.descent.overlap(&after);
        if overlap_after <= overlap_before {
            (after, overlap_after, measure) = (before, overlap_before, measured.product);
        }

        if let Some(size) = size.filter(|_| reference.placement.to_scale) {
            let pictured_px = search.outline.extent.size_px().max_element();
            let pictured_m = pictured_px as f32 * reference.pixel_m();
            let eye = eye_for(&measure, &look);
            // The picture's plane passes through the origin, but the alignment's scale holds at its
            // pivot. This ratio corrects for the perspective between the two.
            let nearness = eye.depth_m(after.alignment.pivot_m) / eye.depth_m(glam::Vec3::ZERO);
            let factor = pictured_m * after.alignment.lengths_per_m * nearness;
            let (resized, factor) = search.descent.resize(size, &after.draft, &measure, factor)?;
            measure = search.reframe(&resized)?;
            after.alignment.pivot_m *= factor;
            after.alignment.lengths_per_m /= factor;
            after.draft = resized;
        }

        let target = &search.descent.target;
        let camera = target.camera(eye_for(&measure, &look), after.alignment);
        let height_m = measure.framed_bounds().max_m.y;
        let mut placement = reference.placement_for(&camera, target.grid_from_picture, height_m);
        placement.keyed = true;
        let scale = reference.placed(placement).pixel_m() / reference.pixel_m();
        // The picture stays to scale only if placing it changed its scale by less than 2%.
        placement.to_scale &= (scale - 1.0).abs() < 0.02;
        let reference = reference.placed(placement);
        Ok(Self { draft: after.draft, reference, overlap_before, overlap_after })
    }
}
