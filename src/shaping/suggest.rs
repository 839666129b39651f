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
/// A smaller gain than this is noise.
const LEAST_GAIN: f32 = 0.01;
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
        let mut other = None;
        if let Some(unlike) = &self.unlike {
            let look = Look::new(settings, &unlike.figure);
            let measure = renderer.measure(unlike, Method::Live, look.phase)?.product;
            let framing = SmallFraming::new(&measure, &look, self.distance_m, board);
            other = Some(Appearance::new(&framing.draw(renderer, makers, unlike)?, self.vision));
        }
        let measure_of = |cell: &SmallCell| match &other {
            Some(other) => Appearance::new(cell, self.vision).unlikeness(other).overall,
            None => cell.staged(board, self.vision, None).outline.share,
        };
        let look = Look::new(settings, &draft.figure);
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        let mut framing = SmallFraming::new(&measured.product, &look, self.distance_m, board);
        // The margin is for the changes that make the figure larger.
        let area = framing.framing.area;
        framing.framing.area = area.grown(area.size_px().max_element() as i32 / 8 + 2);
        let now = measure_of(&framing.draw(renderer, makers, draft)?);
        let gain = |measured: f32| if other.is_some() { measured - now } else { now - measured };

        let kept = settings
            .locked
            .iter()
            .chain(settings.follows.keys())
            .chain(&measured.report.pinned_knobs);
        let free = FreeKnobs::AllBut(kept.cloned().collect());
        let mut best: Vec<(f32, Draft, SmallCell)> = Vec::new();
        for (index, (knob, value)) in
            draft.knobs().enumerate().filter(|(_, it)| free.allows(draft, it.0))
        {
            let mut tried = Vec::new();
            for changed in small_changes(knob, value).into_iter().map(|it| draft.with(index, it)) {
                match framing.draw(renderer, makers, &changed) {
                    Ok(cell) => tried.push((measure_of(&cell), changed, cell)),
                    Err(Stop::Failed(error)) => log::info!("{error}"),
                    Err(stop) => return Err(stop),
                }
            }
            best.extend(tried.into_iter().max_by(|a, b| gain(a.0).total_cmp(&gain(b.0))));
            best.retain(|it| gain(it.0) >= LEAST_GAIN);
            best.sort_by(|a, b| gain(b.0).total_cmp(&gain(a.0)));
            best.truncate(SUGGESTIONS);
            progress((index + 1) as f32 / draft.figure.knobs.len() as f32);
        }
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
            let halfway = |whole: &Value| {
                Value::rounded(now.midpoint(whole.as_number().unwrap_or(now)), resolution)
            };
            changes = changes.iter().map(halfway).collect();
        }
        _ => changes.iter_mut().for_each(|whole| *whole = value.blended(whole, 0.5)),
    }
    changes.retain(|changed| changed != value);
    changes
}
