//! Follows each knob to its ends with a guide mesh, or refuses a knob that no mesh can follow.

use glam::Vec3;

use super::KnobEnd;
use super::deform::{Deformer, UNCHANGED};
use super::faults::MorphFaults;
use crate::draft::Draft;
use crate::mesh::dense::DenseSurface;
use crate::mesh::field::FieldProbe;
use crate::mesh::nearest::{SurfacePoint, nearest_points};
use crate::mesh::simplify::Simplifier;
use crate::mesh::surface::{DetailRegion, Surface, deltas, interpolate};
use crate::render::Stop;

const TRIANGLES: u32 = 4000;
/// The longest step, as a share of a knob's range.
const LONGEST_STEP: f32 = 1.0 / 16.0;
/// The shortest step, as a share of the longest.
const SHORTEST_STEP: f32 = 1.0 / 64.0;
/// After this many steps no more are shortened, which bounds the time.
const MAX_CAREFUL_STEPS: u32 = 96;
/// A step is halved if it adds more than this share of the height to the mesh's largest error.
const MAX_STEP_ERROR: f32 = 0.03;
/// A part that is within this share of its height of the field, once it has moved with its place,
/// has not changed its shape.
const MAX_CARRIED_ERROR: f32 = 0.002;

/// A closed mesh of one shell at rest, and its displacements at each end of each knob.
#[derive(Default)]
pub struct MorphGuide {
    rest: Surface,
    /// For each end, the displacement of each vertex. `None` if the knob leaves this shell alone.
    deltas_m: Vec<Option<Vec<Vec3>>>,
}

impl MorphGuide {
    /// `field` is the shell `name` of `outfit`, at rest. Fails if the guide cannot follow one of `ends`.
    pub fn new(
        field: &mut FieldProbe,
        outfit: &Draft,
        name: &str,
        regions: &[DetailRegion],
        ends: &[KnobEnd],
    ) -> Result<Self, Stop> {
        let Some(rest) = closed_mesh(field, regions)? else {
            return Ok(Self { rest: Surface::default(), deltas_m: vec![None; ends.len()] });
        };
        let shell = field.draft;
        let field = &mut field.live(shell);
        let (had_inside, bounds) = (has_inside(field)?, field.bounds()?);
        let deformer = Deformer::new(field, rest)?;
        let (rest, mut deltas_m) = (&deformer.rest, Vec::new());
        for end in ends {
            let shell_at_end = &end.apply(shell);
            let at_end = &mut field.with(shell_at_end);

            // Most knobs leave most parts as they are.
            if at_end.bounds()? == bounds
                && deformer.max_error_m(at_end, rest)? <= UNCHANGED * rest.height_m()
            {
                deltas_m.push(None);
                continue;
            }
            // A sword keeps its shape, and only goes where the hand does.
            if let Some(moved) = end.part_moves.get(name) {
                let mut carried = rest.clone();
                carried
                    .positions_m
                    .iter_mut()
                    .for_each(|at_m| *at_m = moved.transform_point3(*at_m));
                if deformer.max_error_m(at_end, &carried)? <= MAX_CARRIED_ERROR * rest.height_m() {
                    deltas_m.push(Some(deltas(&carried.positions_m, &rest.positions_m)));
                    continue;
                }
            }
            let surface = follow(field, &deformer, end)?;
            let before = MorphFaults::measure(field, outfit, &deformer, rest, end)?;
            let at_end = &mut field.with(shell_at_end);
            let after = MorphFaults::measure(at_end, &end.apply(outfit), &deformer, &surface, end)?;
            if let Some(mut cause) = after.cause_for_refusal(&before) {
                // A shell that vanishes leaves triangles in the air, just as one that splits does.
                if had_inside && !has_inside(at_end)? {
                    cause = "shrinks the figure, or a part of its outfit, to nothing".into();
                }
                return Err(end.refusal(shell, &cause));
            }
            deltas_m.push(Some(deltas(&surface.positions_m, &rest.positions_m)));
        }
        Ok(Self { rest: deformer.rest, deltas_m })
    }

    /// Returns, for each end, where these points of the shell's surface go, or `None` if they stay.
    pub fn morph_points(&self, points_m: &[Vec3]) -> Vec<Option<Vec<Vec3>>> {
        if self.deltas_m.iter().all(Option::is_none) {
            return self.deltas_m.clone();
        }
        let nearest = nearest_points(points_m, &self.rest);
        let morphed = |deltas_m: &Vec<Vec3>| {
            let delta_m = |on: SurfacePoint| interpolate(deltas_m, on.triangle, on.barycentric);
            let each = points_m.iter().zip(&nearest);
            each.map(|(at_m, nearest)| at_m + nearest.map_or(Vec3::ZERO, delta_m)).collect()
        };
        self.deltas_m.iter().map(|deltas_m| deltas_m.as_ref().map(morphed)).collect()
    }
}

/// Returns false if the field is empty, or is never negative and so has to be drawn thickened.
fn has_inside(field: &mut FieldProbe) -> Result<bool, Stop> {
    let measured = field.measure()?;
    let is_thickened = measured.report.correction.is_some_and(|it| it.swell_m > 0.0);
    Ok(measured.product.bounds.is_some() && !is_thickened)
}

/// Meshes the whole shell. Returns `None` if it has no inside.
fn closed_mesh(field: &mut FieldProbe, regions: &[DetailRegion]) -> Result<Option<Surface>, Stop> {
    let Some(bounds) = field.bounds()? else { return Ok(None) };
    let Some(dense) = &DenseSurface::sample(field, bounds, TRIANGLES / 2)? else { return Ok(None) };
    let surface = Simplifier { dense, regions, weights: &[] }.simplify(field, TRIANGLES)?;
    Ok((!surface.triangles.is_empty()).then_some(surface))
}

/// Changes the knob in steps, and moves the guide onto the field after each. Steps are shortened
/// where the field changes fast for the mesh's size.
fn follow(at_rest: &mut FieldProbe, deformer: &Deformer, end: &KnobEnd) -> Result<Surface, Stop> {
    // From here on, steps are shares of the way from the knob's value to this end.
    let longest = 1.0 / (end.range_share / LONGEST_STEP).ceil().clamp(1.0, 2.0 / LONGEST_STEP);
    let mut surface = deformer.rest.clone();
    let mut velocities_m = vec![Vec3::ZERO; surface.positions_m.len()];
    let (mut done, mut step, mut steps_taken, mut last_error_m) = (0.0, longest, 0, 0.0);
    while done < 1.0 {
        let reached = if done + step > 1.0 - 1e-4 { 1.0 } else { done + step };
        let draft = end.apply_partly(at_rest.draft, reached);
        let field = &mut at_rest.with(&draft);
        // The previous step's motion is extrapolated first, since a thin part may move by more than
        // its width.
        let mut next = surface.clone();
        for (at_m, velocity_m) in next.positions_m.iter_mut().zip(&velocities_m) {
            *at_m += velocity_m * (reached - done);
        }
        let may_shorten = step > SHORTEST_STEP * longest && steps_taken < MAX_CAREFUL_STEPS;
        let allowed_m = last_error_m + MAX_STEP_ERROR * deformer.height_m(&surface);
        if may_shorten && deformer.max_error_m(field, &next)? > allowed_m {
            step /= 2.0;
            continue;
        }
        deformer.follow(field, &mut next)?;
        last_error_m = deformer.max_error_m(field, &next)?;
        velocities_m = deltas(&deformer.evened_m(&next), &deformer.evened_m(&surface));
        velocities_m.iter_mut().for_each(|velocity_m| *velocity_m /= reached - done);
        (surface, done, step) = (next, reached, longest.min(2.0 * step));
        steps_taken += 1;
    }
    Ok(surface)
}
