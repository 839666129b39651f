//! Finds out whether playing would move anything, since some of a figure's clips may be
//! still poses.

use glam::UVec2;

use super::{Jobs, Priority, Task};
use crate::board::Look;
use crate::board::difference::PicturePair;
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::draft::Draft;
use crate::knob::name::label;
use crate::render::{Method, Quality, Renderer, Shot, Stop};
use crate::view::{Camera, Settings};

/// How many phases are compared. The number is prime, so that no cycle repeats in step with them.
const PHASES: u8 = 11;
const PICTURE_PX: UVec2 = UVec2::splat(96);

#[derive(Default)]
pub struct MotionCheck {
    /// The drafts that are being played. When they change, the old verdict stands until the new one
    /// is in.
    drafts: Vec<Draft>,
    checking: Option<Task<Fallible<MotionVerdict>>>,
    verdict: Option<MotionVerdict>,
}

#[derive(PartialEq)]
enum MotionVerdict {
    Moves,
    /// Nothing moves, and this sentence tells the artist so.
    Still(String),
}

impl MotionCheck {
    /// Call this each frame with the drafts that are being played, which are none during a pause.
    pub fn follow(&mut self, jobs: &Jobs, drafts: Vec<Draft>) {
        if drafts.is_empty() {
            *self = Self::default();
            return;
        }
        if let Some(verdict) = Task::finish(&mut self.checking) {
            self.verdict = Some(verdict.unwrap_or(MotionVerdict::Moves));
            jobs.window.request_repaint();
        }
        if drafts != self.drafts && jobs.window.dragged_id().is_none() {
            self.drafts = drafts.clone();
            // This priority gives it the child that has already compiled the live programs.
            let check = move |renderer: &mut _, _: &dyn Fn(f32)| Ok(verdict(renderer, &drafts));
            self.checking = Some(jobs.start(Priority::Interactive, check));
        }
    }

    pub fn moves(&self) -> bool {
        self.verdict == Some(MotionVerdict::Moves)
    }

    pub fn notice(&self) -> Option<Diagnostic> {
        let Some(MotionVerdict::Still(sentence)) = &self.verdict else { return None };
        Some(Diagnostic::warning(sentence))
    }
}

/// Decides whether any of the drafts moves. Any doubt gives `Moves`, so that a failure here never
/// keeps an animation from playing.
fn verdict(renderer: &mut Renderer, drafts: &[Draft]) -> MotionVerdict {
    let all_still = drafts.iter().all(|draft| {
        let is_still = is_still(renderer, draft).map_err(Diagnostic::from);
        is_still.or_log("look for motion").unwrap_or(false)
    });
    let pose = |draft: &Draft| {
        let name = draft.figure.clip_knob()?;
        Some((label(&draft.value(name)?.plain()), label(name)))
    };
    match drafts.first().filter(|_| all_still).and_then(pose) {
        Some((pose, knob)) => MotionVerdict::Still(format!(
            "“{pose}” does not move, so there is nothing to play. Choose another option of the \
             {knob} knob."
        )),
        None => MotionVerdict::Moves,
    }
}

fn is_still(renderer: &mut Renderer, draft: &Draft) -> Result<bool, Stop> {
    if draft.figure.clip_knob().is_none() {
        return Ok(!draft.is_animated());
    }
    let later_phases = || (1..PHASES).map(|step| f32::from(step) / f32::from(PHASES));
    let first_layout = renderer.lay_out(draft, 0.0)?;
    for phase in later_phases() {
        if renderer.lay_out(draft, phase)? != first_layout {
            return Ok(false);
        }
    }
    // The rig is still. But `shape` and `paint` may read the phase too, which only pictures show.
    let look = Look::new(&Settings::default(), &draft.figure);
    let measure = renderer.measure(draft, Method::Live, 0.0)?.product;
    let shot = look.shot(Camera::fitted(&measure, look.angles, PICTURE_PX), PICTURE_PX);
    let mut picture_at = |phase| {
        let shot = Shot { phase, quality: Quality::Interactive, ..shot };
        renderer.draw(draft, Method::Live, &shot).map(|answer| answer.product)
    };
    let before = picture_at(0.0)?;
    for phase in later_phases() {
        let pair = PicturePair {
            before: &before,
            after: &picture_at(phase)?,
            background: Some(Rgb([128; 3])),
        };
        if pair.difference().changed_px > 0 {
            return Ok(false);
        }
    }
    Ok(true)
}
