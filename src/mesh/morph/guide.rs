//! The mesh that follows each knob to its ends, and the verdict on whether any mesh can.

use glam::Vec3;

use super::carry::{Carrier, UNCHANGED, since};
use super::{KnobEnd, coverage};
use crate::draft::Draft;
use crate::mesh::dense::Dense;
use crate::mesh::field::Field;
use crate::mesh::nearest;
use crate::mesh::simplify::Simplifier;
use crate::mesh::surface::{DetailRegion, Surface, area_vector, middle};
use crate::render::{Method, Renderer, Stop};

const TRIANGLES: u32 = 4000;
/// The longest step is this share of a knob's range, and the shortest this share of that.
const LONGEST_STEP: f32 = 1.0 / 16.0;
const SHORTEST_STEP: f32 = 1.0 / 64.0;
/// After this many steps, none is shortened.
const MOST_CAREFUL_STEPS: u32 = 96;
/// A step is shortened if it leaves the mesh this much further from the field, as a share of its height.
const MOST_STEP_MISFIT: f32 = 0.03;
/// Skin that lies this share of the figure's height under another piece is not judged.
const HIDDEN_DEPTH: f32 = 0.0025;
/// A triangle whose centre is this share of the figure's height from the field has left the skin.
const GAP: f32 = 0.01;
/// These are shares of the skin.
const MOST_MISSED: f32 = 0.003;
const MOST_SPANNING: f32 = 0.003;
const MOST_SUNK: f32 = 0.02;
const MOST_FOLDED: f32 = 0.01;

/// One piece of a figure at rest, and at each end of each knob.
#[derive(Default)]
pub struct Guide {
    rest: Surface,
    /// For each end, the move of each corner. `None` if the knob leaves this piece as it is.
    moves_m: Vec<Option<Vec<Vec3>>>,
}

/// Where a mesh and the field's skin disagree, each as a share of the skin.
struct Faults {
    /// Skin that has no triangle near it.
    missed: f32,
    /// Triangles that lie across empty space.
    spanning: f32,
    /// Triangles that are left inside the piece.
    sunk: f32,
    /// Triangles that face inward.
    folded: f32,
}

impl Guide {
    /// `piece` is `outfit` with one piece drawn. An end that no mesh can follow is refused.
    pub fn following(
        renderer: &mut Renderer,
        [piece, outfit]: [&Draft; 2],
        phase: f32,
        regions: &[DetailRegion],
        ends: &[KnobEnd],
    ) -> Result<Self, Stop> {
        let Some(rest) = closed_mesh(renderer, piece, phase, regions)? else {
            return Ok(Self { rest: Surface::default(), moves_m: vec![None; ends.len()] });
        };
        let method = Method::Live;
        let bounds = renderer.measure(piece, method, phase)?.product.bounds;
        let carrier = Carrier::at_rest(&mut Field { renderer, draft: piece, phase, method }, rest)?;
        let mut moves_m = Vec::new();
        for end in ends {
            let turned = &end.turn(piece);
            let has_new_bounds = renderer.measure(turned, method, phase)?.product.bounds != bounds;
            let field = &mut Field { renderer, draft: turned, phase, method };
            // Most knobs leave most parts as they are.
            if !has_new_bounds
                && carrier.misfit_m(field, &carrier.rest)? <= UNCHANGED * carrier.rest.height_m()
            {
                moves_m.push(None);
                continue;
            }
            let surface = follow(renderer, piece, phase, &carrier, end)?;
            let turned_outfit = &end.turn(outfit);
            let mut faults = |drafts, surface| {
                Faults::find(renderer, drafts, phase, &carrier, surface, end.height_m)
            };
            let at_rest = faults([piece, outfit], &carrier.rest)?;
            let at_end = faults([turned, turned_outfit], &surface)?;
            if let Some(cause) = at_end.cause_for_refusal(&at_rest) {
                return Err(end.refusal(piece, &cause));
            }
            moves_m.push(Some(since(&surface.positions_m, &carrier.rest.positions_m)));
        }
        Ok(Self { rest: carrier.rest, moves_m })
    }

    /// For each end, where these points of the piece's skin go. `None` if they stay.
    pub fn carry(&self, points_m: &[Vec3]) -> Vec<Option<Vec<Vec3>>> {
        if self.moves_m.iter().all(Option::is_none) {
            return self.moves_m.clone();
        }
        let places = nearest::places(points_m, &self.rest);
        let carried = |moves_m: &Vec<Vec3>| {
            let each = points_m.iter().zip(&places);
            each.map(|(at_m, place)| at_m + place.map_or(Vec3::ZERO, |it| it.interpolate(moves_m)))
                .collect()
        };
        self.moves_m.iter().map(|moves_m| moves_m.as_ref().map(carried)).collect()
    }
}

/// `None` if the piece has no inside.
fn closed_mesh(
    renderer: &mut Renderer,
    draft: &Draft,
    phase: f32,
    regions: &[DetailRegion],
) -> Result<Option<Surface>, Stop> {
    let Some(bounds) = renderer.measure(draft, Method::Folded, phase)?.product.bounds else {
        return Ok(None);
    };
    let field = &mut Field { renderer, draft, phase, method: Method::Folded };
    let Some(dense) = Dense::sample(field, bounds, TRIANGLES / 2)? else { return Ok(None) };
    let simplifier = Simplifier { dense: &dense, regions, bends: Vec::new() };
    let surface = simplifier.within(field, TRIANGLES)?.welded().0;
    Ok((!surface.triangles.is_empty()).then_some(surface))
}

/// Turns the knob in steps, which are shortened where the field changes fast for the mesh's size.
fn follow(
    renderer: &mut Renderer,
    draft: &Draft,
    phase: f32,
    carrier: &Carrier,
    end: &KnobEnd,
) -> Result<Surface, Stop> {
    // From here on, steps are shares of the whole turn.
    let longest = 1.0 / (end.range_share / LONGEST_STEP).ceil().clamp(1.0, 2.0 / LONGEST_STEP);
    let mut surface = carrier.rest.clone();
    let mut speeds_m = vec![Vec3::ZERO; surface.positions_m.len()];
    let (mut done, mut step, mut steps_taken, mut last_misfit_m) = (0.0, longest, 0, 0.0);
    while done < 1.0 {
        let reached = if done + step > 1.0 - 1e-4 { 1.0 } else { done + step };
        let turned = &end.turn_partly(draft, reached);
        let field = &mut Field { renderer, draft: turned, phase, method: Method::Live };
        // It goes on as it was going, since a thin part may move by more than its width.
        let mut next = surface.clone();
        for (at_m, speed_m) in next.positions_m.iter_mut().zip(&speeds_m) {
            *at_m += speed_m * (reached - done);
        }
        let may_shorten = step > SHORTEST_STEP * longest && steps_taken < MOST_CAREFUL_STEPS;
        let allowed_m = last_misfit_m + MOST_STEP_MISFIT * carrier.height_m(&surface);
        if may_shorten && carrier.misfit_m(field, &next)? > allowed_m {
            step /= 2.0;
            continue;
        }
        carrier.follow(field, &mut next)?;
        last_misfit_m = carrier.misfit_m(field, &next)?;
        speeds_m = since(&carrier.evened_m(&next), &carrier.evened_m(&surface));
        speeds_m.iter_mut().for_each(|speed_m| *speed_m /= reached - done);
        (surface, done, step) = (next, reached, longest.min(2.0 * step));
        steps_taken += 1;
    }
    Ok(surface)
}

impl Faults {
    fn find(
        renderer: &mut Renderer,
        [piece, outfit]: [&Draft; 2],
        phase: f32,
        carrier: &Carrier,
        surface: &Surface,
        figure_height_m: f32,
    ) -> Result<Self, Stop> {
        let (method, height_m) = (Method::Live, carrier.height_m(surface));
        let bounds = renderer.measure(piece, method, phase)?.product.bounds;
        let field = &mut Field { renderer, draft: piece, phase, method };
        let bounds = bounds.unwrap_or(surface.bounds());
        let height_m = height_m.max(crate::mesh::surface::height_m(bounds));
        let samples = coverage::samples(field, surface, bounds, height_m)?;
        let centres_m = Vec::from_iter(surface.faces_m().map(middle));
        let slopes = field.slopes(&centres_m, height_m)?;

        let field = &mut Field { renderer, draft: outfit, phase, method };
        let shows = |distance_m: &f32| *distance_m > -HIDDEN_DEPTH * figure_height_m;
        let missed_m = samples.iter().filter(|it| it.gap.is_none()).map(|it| it.at_m);
        let missed = field.distances_m(missed_m)?.into_iter().filter(shows).count();
        let (mut spanning_m2, mut sunk_m2, mut folded_m2) = (0.0, 0.0, 0.0);
        let in_outfit_m = field.distances_m(centres_m.into_iter())?;
        for ((face_m, slope), in_outfit_m) in surface.faces_m().zip(slopes).zip(in_outfit_m) {
            let area_m2 = area_vector(face_m);
            if in_outfit_m > GAP * figure_height_m {
                spanning_m2 += area_m2.length();
            } else if slope.distance_m < -GAP * figure_height_m {
                sunk_m2 += area_m2.length();
            } else if shows(&in_outfit_m) && area_m2.dot(slope.outward) < 0.0 {
                folded_m2 += area_m2.length();
            }
        }
        let whole_m2 = surface.area_m2().max(carrier.rest.area_m2());
        Ok(Self {
            missed: missed as f32 / samples.len().max(1) as f32,
            spanning: spanning_m2 / whole_m2,
            sunk: sunk_m2 / whole_m2,
            folded: folded_m2 / whole_m2,
        })
    }

    /// What the knob does, if that adds too much to the faults that the mesh had at rest.
    fn cause_for_refusal(&self, at_rest: &Self) -> Option<String> {
        let [missed, spanning, sunk, folded] =
            [self.missed, self.spanning, self.sunk, self.folded].map(|share| 100.0 * share);
        if self.missed > 1.5 * at_rest.missed + MOST_MISSED {
            Some(format!("has new skin, {missed:.1}% of all, that the mesh cannot follow"))
        } else if self.spanning > at_rest.spanning + MOST_SPANNING {
            Some(format!("parts the skin, and {spanning:.1}% of the mesh is left across the gap"))
        } else if self.sunk > at_rest.sunk + MOST_SUNK {
            Some(format!("joins the skin, and {sunk:.1}% of the mesh is left inside"))
        } else if self.folded > at_rest.folded + MOST_FOLDED {
            Some(format!("joins or parts the skin, and {folded:.1}% of the mesh folds over"))
        } else {
            None
        }
    }
}
