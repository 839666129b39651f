//! Makes random variations of a figure, and can pick those that look most different from a
//! distance.

use glam::Vec3;

use super::parameter::{FreeKnobs, Parameter, is_off};
use crate::board::{CellFraming, Look};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob::{KnobKind, Value};
use crate::render::{Method, Quality, Renderer, Shot, Stop};
use crate::view::Settings;

/// To find the most different variations, this many candidates are drawn for each that is wanted.
const CANDIDATES_EACH: usize = 5;
const FEWEST_CANDIDATES: usize = 32;
/// Candidates are compared in pictures in which the original figure is at most this large.
const LONGEST_SIDE_PX: u32 = 128;
/// A colour knob has no range, so this stands for one, in Oklab.
const COLOR_RANGE: Vec3 = Vec3::new(0.45, 0.22, 0.22);
/// The points of a curve pull one another along, so each changes only this share as much.
const POINT_AMOUNT: f32 = 0.35;

/// How to make a set of variations.
#[derive(Clone, Debug, PartialEq)]
pub struct VariationSettings {
    pub count: usize,
    pub seed: u64,
    /// The most that a knob may change either way, as a share of its range.
    pub amount: f32,
    /// The knobs that may vary. Unless they are listed by name, toggles, choices and knobs that are
    /// off stay as they are.
    pub free: FreeKnobs,
    /// Whether colours vary even if they are not listed by name.
    pub colors: bool,
    /// If set, the variations are chosen to look as different as possible from this distance.
    pub apart_at_m: Option<f32>,
}

impl VariationSettings {
    pub const USUAL_AMOUNT: f32 = 0.3;

    /// Returns the variations. `progress` gets the share of the candidates that has been drawn.
    pub fn variations(
        &self,
        renderer: &mut Renderer,
        draft: &Draft,
        settings: &Settings,
        progress: &dyn Fn(f32),
    ) -> Result<Vec<Draft>, Stop> {
        let (knobs, mut random) = (self.varying_knobs(draft)?, fastrand::Rng::with_seed(self.seed));
        let candidates = std::iter::repeat_with(|| {
            knobs.iter().fold(draft.clone(), |varied, &knob| {
                varied.with(knob, random_value(draft, knob, self.amount, &mut random))
            })
        });
        let Some(far_m) = self.apart_at_m else { return Ok(candidates.take(self.count).collect()) };
        let count = FEWEST_CANDIDATES.max(CANDIDATES_EACH * self.count);
        let candidates = Vec::from_iter(candidates.take(count));
        let shot = shared_shot(renderer, draft, settings, far_m)?;
        let mut pictures = Vec::new();
        for candidate in &candidates {
            let picture = renderer.draw(candidate, Method::Live, &shot)?.product;
            let seen = picture
                .pixels()
                .iter()
                .map(|pixel| settings.board.vision.seen(pixel.over(settings.board.background)));
            pictures.push(seen.map(Rgb::oklab).collect());
            progress(pictures.len() as f32 / candidates.len() as f32);
        }
        let chosen = most_different(&pictures, self.count);
        Ok(chosen.into_iter().map(|index| candidates[index].clone()).collect())
    }

    /// Returns the indexes of the knobs that will vary. Fails if there are none.
    fn varying_knobs(&self, draft: &Draft) -> Fallible<Vec<usize>> {
        let varies = |&index: &usize| {
            let (knob, value) = draft.knob(index);
            let varies_by_default = match knob.kind {
                KnobKind::Color => self.colors,
                KnobKind::Toggle | KnobKind::Choice { .. } => false,
                _ => !is_off(knob, value),
            };
            // Shapes that moved at random would come apart.
            let varies_by_default = varies_by_default && knob.tab != crate::draft::SHAPES_TAB;
            self.free.allows(draft, knob) && (varies_by_default || self.free.lists(knob))
        };
        let knobs: Vec<usize> = (0..draft.figure.knobs.len()).filter(varies).collect();
        if knobs.is_empty() {
            return Err(Diagnostic::error(
                "There is nothing to vary: this figure has no number or curve that is unlocked and \
                 in use.",
            ));
        }
        Ok(knobs)
    }
}

/// Returns a random value for a knob, within `amount` of its range from the present one.
fn random_value(draft: &Draft, index: usize, amount: f32, random: &mut fastrand::Rng) -> Value {
    let (knob, value) = draft.knob(index);
    let mut step = || amount * (2.0 * random.f32() - 1.0);
    match (&knob.kind, value) {
        (KnobKind::Integer { span }, &Value::Integer(now)) => {
            let rise = (f64::from(step()) * span.width()).round();
            let most = (f64::from(amount) * span.width()).floor();
            Value::Integer(
                span.clamp_from(f64::from(now) + rise.clamp(-most, most), now.into()) as i32
            )
        }
        (_, Value::Color(now)) if amount > 0.0 => {
            let shift = COLOR_RANGE * Vec3::new(step(), step(), step());
            Value::Color(Rgb::from_oklab(now.oklab() + shift))
        }
        (_, Value::Toggle(now)) => Value::Toggle(*now != (random.f32() < amount.min(0.5))),
        (KnobKind::Choice { options }, _) if random.f32() < 2.0 * amount => {
            Value::Text(options[random.usize(..options.len())].clone())
        }
        _ => {
            let change = |parameter: Parameter| {
                let share = amount * (2.0 * random.f32() - 1.0);
                let share = share * parameter.point.map_or(1.0, |_| POINT_AMOUNT);
                // A change that would pass a limit is reversed. Clamping would pile values up
                // there.
                (parameter, if parameter.headroom(draft).contains(&share) { share } else { -share })
            };
            let changes = Parameter::for_knob(draft, index).into_iter().map(change);
            Parameter::apply_all(draft, changes).knob(index).1.clone()
        }
    }
}

/// Returns the shot that every candidate is drawn with: the figure's cell on the board at that
/// distance, with a margin for a much larger figure.
fn shared_shot(
    renderer: &mut Renderer,
    draft: &Draft,
    settings: &Settings,
    distance_m: f32,
) -> Result<Shot, Stop> {
    let look = Look::new(settings, &draft.figure);
    let measure = renderer.measure(draft, Method::Live, look.phase)?.product;
    let framing = CellFraming::new(&measure, look.angles, distance_m, &settings.board);
    let margin_px = framing.area.size_px().max_element() as i32 / 2;
    let shot = framing.with_area(framing.area.grown(margin_px)).shot(&look);
    let shot = shot.coarser(shot.size_px.max_element().div_ceil(2 * LONGEST_SIDE_PX));
    Ok(Shot { quality: Quality::OneSample, ..shot })
}

/// Chooses `count` pictures by farthest-point sampling. It starts with the one that is least like
/// the first, and each time adds the one that is farthest from all that it has chosen. The distance
/// between two pictures is the sum of their pixels' distances in Oklab.
fn most_different(pictures: &[Vec<Vec3>], count: usize) -> Vec<usize> {
    let apart = |a: usize, b: usize| -> f32 {
        pictures[a].iter().zip(&pictures[b]).map(|(a, b)| a.distance(*b)).sum()
    };
    let mut gaps: Vec<f32> = (0..pictures.len()).map(|index| apart(index, 0)).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let unchosen = (0..pictures.len()).filter(|index| !chosen.contains(index));
        let Some(next) = unchosen.max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])) else { break };
        for (index, gap) in gaps.iter_mut().enumerate() {
            *gap = if chosen.is_empty() { apart(index, next) } else { gap.min(apart(index, next)) };
        }
        chosen.push(next);
    }
    chosen
}
