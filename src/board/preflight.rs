//! Checks that a draft can be drawn, before the studio shows it.

use glam::UVec2;

use super::Look;
use crate::draft::Draft;
use crate::render::{Answer, KernelSet, Method, Quality, Renderer, Shot, Stop};
use crate::view::{Camera, Measure, Settings};

/// Measures the draft and draws a tiny picture of it, with the kernels that compile soonest.
pub fn preflight(
    renderer: &mut Renderer,
    draft: &Draft,
    method: Method,
) -> Result<Answer<Measure>, Stop> {
    let prepared = renderer.prepare(draft, method, KernelSet::First)?.report;
    // Phase 0 serves for all, since the framing stays the same through an animation.
    let mut measured = renderer.measure(draft, method, 0.0)?;
    let (look, size_px) = (Look::new(&Settings::default(), &draft.figure), UVec2::splat(16));
    let shot = look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px);
    let drawn =
        renderer.draw(draft, method, &Shot { quality: Quality::Interactive, ..shot })?.report;
    measured.report.new_program |= prepared.new_program;
    measured.report.compiling += prepared.compiling + drawn.compiling;
    Ok(measured)
}
