//! Checks that a draft can be drawn, before the studio shows it.

use glam::UVec2;

use super::Look;
use crate::draft::Draft;
use crate::knob::keyed_clip::ClipKey;
use crate::render::{Answer, KernelSet, Method, Quality, Renderer, Shot, Stop};
use crate::view::{Camera, Measure, Settings};

/// A clip with more keys than this is measured at fixed phases.
const MOST_MEASURED_KEYS: usize = 6;

/// Measures the draft and draws a tiny picture of it, with the kernels that compile soonest.
pub fn preflight(
    renderer: &mut Renderer,
    draft: &Draft,
    method: Method,
) -> Result<Answer<Measure>, Stop> {
    let prepared = renderer.prepare(draft, method, KernelSet::First)?.report;
    let mut measured = renderer.measure(draft, method, 0.0)?;
    for phase in widest_phases(draft) {
        measured.product =
            measured.product.joined(&renderer.measure(draft, method, phase)?.product);
    }
    let (look, size_px) = (Look::new(&Settings::default(), &draft.figure), UVec2::splat(16));
    let shot = look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px);
    let drawn =
        renderer.draw(draft, method, &Shot { quality: Quality::Interactive, ..shot })?.report;
    measured.report.new_program |= prepared.new_program;
    measured.report.compiling += prepared.compiling + drawn.compiling;
    Ok(measured)
}

/// Returns the phases besides 0 that the framing must hold, since it stays the same through an animation. A loop
/// that code makes, such as a walk, needs none.
fn widest_phases(draft: &Draft) -> Vec<f32> {
    match draft.keyed_clip() {
        Some(clip) if clip.keys.len() <= MOST_MEASURED_KEYS => {
            let phase = |key: &ClipKey| Some((key.at_s / clip.length_s?).min(0.999));
            clip.keys.iter().filter_map(phase).filter(|&phase| phase > 0.0).collect()
        }
        None if !draft.plays_once() => Vec::new(),
        _ => vec![0.3, 0.45, 0.6, 0.999],
    }
}
