//! Suggests the small changes of one knob that best mend a lost outline, or best tell two figures apart.
//! Every change is drawn and measured as the board or the cast would measure it.

use glam::{Vec2, Vec3Swizzles};

use super::FreeKnobs;
use crate::board::small_cell::{SmallCell, SmallFraming};
use crate::board::study::trial_values;
use crate::board::{Appearance, Look};
use crate::color::Rgb;
use crate::draft::Draft;
use crate::draft::changes::{KnobChange, knob_changes};
use crate::knob::{Knob, Value};
use crate::picture::Picture;
use crate::pixel::SpriteMakerCache;
use crate::render::{Method, Renderer, Stop};
use crate::view::{Settings, Vision};

const SUGGESTIONS: usize = 3;
/// All changes are tried in one framing, which may cut a larger figure. So many of the best are then framed anew.
const FINALISTS: usize = 6;
/// A smaller gain than this is noise.
const LEAST_GAIN: f32 = 0.01;
/// A change that parts a pair is not offered if it loses this much more of the outline on a backdrop.
const MOST_HARM: f32 = 0.05;
/// A size, which is a number whose range is above 0, changes by at most this share of itself.
const LARGEST_SHARE: f64 = 0.15;
/// A colour is also tried with its hue turned each way by this angle.
const HUE_STEP_DEG: f32 = 45.0;

/// What is to be mended, and where it is seen.
#[derive(Clone, PartialEq)]
pub struct Goal {
    pub distance_m: f32,
    pub vision: Vision,
    /// The figure to be told apart from. With none, the lost outline is to be mended.
    pub unlike: Option<Draft>,
}

pub struct Suggestions {
    /// The measure as things stand: the share of the outline that is lost, or the pair's difference.
    pub now: f32,
    /// The best first. There may be none.
    pub best: Vec<Suggestion>,
}

pub struct Suggestion {
    pub change: KnobChange,
    /// The measure after the change.
    pub measured: f32,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub picture: Picture,
}

impl Goal {
    /// Tries each knob that is not locked, follows no swatch, and needs no compile.
    pub fn suggestions(
        &self,
        renderer: &mut Renderer,
        draft: &Draft,
        settings: &Settings,
        progress: &dyn Fn(f32),
    ) -> Result<Suggestions, Stop> {
        let (board, makers) = (&settings.board, &mut SpriteMakerCache::default());
        let framed_anew = |renderer: &mut Renderer, makers: &mut _, draft: &Draft| {
            let look = Look::new(settings, &draft.figure);
            let measure = renderer.measure(draft, Method::Live, look.phase)?.product;
            SmallFraming::new(&measure, &look, self.distance_m, board).draw(renderer, makers, draft)
        };
        let other = self.unlike.as_ref().map(|it| framed_anew(renderer, makers, it)).transpose()?;
        let other = other.map(|cell| Appearance::new(&cell, self.vision));
        let lost_share = |cell: &SmallCell| cell.staged(board, self.vision, None).outline.share;
        let measure_of = |cell: &SmallCell| match &other {
            Some(other) => Appearance::new(cell, self.vision).unlikeness(other).overall,
            None => lost_share(cell),
        };
        let look = Look::new(settings, &draft.figure);
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        let mut framing = SmallFraming::new(&measured.product, &look, self.distance_m, board);
        // The margin is for the changes that make the figure larger.
        let area = framing.framing.area;
        framing.framing.area = area.grown(area.size_px().max_element() as i32 / 8 + 2);
        let present = framing.draw(renderer, makers, draft)?;
        let (now, most_lost) = (measure_of(&present), lost_share(&present) + MOST_HARM);
        let does_harm = |cell: &SmallCell| {
            other.is_some() && !board.backdrops.is_empty() && lost_share(cell) > most_lost
        };
        let gain = |measured: f32| if other.is_some() { measured - now } else { now - measured };

        let kept = settings
            .locked
            .iter()
            .chain(settings.follows.keys())
            .chain(&measured.report.pinned_knobs);
        let free = FreeKnobs::AllBut(kept.cloned().collect());
        let keep_best = |all: &mut Vec<(f32, Draft, SmallCell)>, count: usize| {
            all.retain(|it| gain(it.0) >= LEAST_GAIN);
            all.sort_by(|a, b| gain(b.0).total_cmp(&gain(a.0)));
            all.truncate(count);
        };
        let mut best = Vec::new();
        for (index, (knob, value)) in
            draft.knobs().enumerate().filter(|(_, it)| free.allows(draft, it.0))
        {
            let mut tried = Vec::new();
            for changed in small_changes(knob, value).into_iter().map(|it| draft.with(index, it)) {
                match framing.draw(renderer, makers, &changed) {
                    Ok(cell) if does_harm(&cell) => {}
                    Ok(cell) => tried.push((measure_of(&cell), changed, cell)),
                    Err(Stop::Failed(error)) => log::info!("{error}"),
                    Err(stop) => return Err(stop),
                }
            }
            best.extend(tried.into_iter().max_by(|a, b| gain(a.0).total_cmp(&gain(b.0))));
            keep_best(&mut best, FINALISTS);
            progress((index + 1) as f32 / draft.figure.knobs.len() as f32);
        }
        for (measured, changed, cell) in &mut best {
            *cell = framed_anew(renderer, makers, changed)?;
            *measured = measure_of(cell);
        }
        keep_best(&mut best, SUGGESTIONS);
        let suggestion = |(measured, changed, cell): (f32, Draft, SmallCell)| {
            let picture = cell.staged(board, self.vision, other.as_ref().map(|_| 0)).opaque();
            Some(Suggestion { change: knob_changes(draft, &changed).pop()?, measured, picture })
        };
        Ok(Suggestions { now, best: best.into_iter().filter_map(suggestion).collect() })
    }

    /// Says what a measure of this goal means.
    pub fn describe(&self, measured: f32) -> String {
        match self.unlike {
            Some(_) => format!("they differ by {measured:.2}"),
            None => format!("{:.0}% of the outline is lost", 100.0 * measured),
        }
    }
}

/// Returns half of each change that a study tries. A colour gets the whole of those, and two other hues. A
/// toggle or a choice has no small change.
fn small_changes(knob: &Knob, value: &Value) -> Vec<Value> {
    let mut changes = trial_values(knob, value);
    match value {
        Value::Toggle(_) | Value::Text(_) => changes.clear(),
        Value::Color(color) => {
            changes.extend([-HUE_STEP_DEG, HUE_STEP_DEG].map(|turn_deg: f32| {
                let lab = color.oklab();
                let turned = Vec2::from_angle(turn_deg.to_radians()).rotate(lab.yz());
                Value::Color(Rgb::from_oklab(glam::vec3(lab.x, turned.x, turned.y)))
            }))
        }
        &Value::Number(now) => {
            let resolution = knob.kind.span().map_or(0.0, |span| span.width() / 100.0);
            let is_size = knob.kind.span().is_some_and(|span| span.min > 0.0);
            let most = if is_size { LARGEST_SHARE * now.abs() } else { f64::INFINITY };
            let halfway = |whole: &Value| {
                let step = 0.5 * (whole.as_number().unwrap_or(now) - now);
                Value::rounded(now + step.clamp(-most, most), resolution)
            };
            changes = changes.iter().map(halfway).collect();
        }
        _ => changes.iter_mut().for_each(|whole| *whole = value.blended(whole, 0.5)),
    }
    changes.retain(|changed| changed != value);
    changes
}
