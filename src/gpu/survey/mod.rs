//! Finds where a figure is, so that authors write no bounds.
//!
//! A field is *well behaved* if, near the surface, it is close to the true distance. It
//! *overshoots* where it gives more than that. The *searched space* is the cube that reaches
//! [`limits::SEARCH_EXTENT_M`] from the origin, and a figure that goes on past it is *endless*.
//!
//! 1. Space is cut into cells (`level`), and only those that the surface may cross are cut again.
//!    That takes a few thousand probes, and comes before every picture of a new pose.
//! 2. `slopes` tells from those probes whether the field is well behaved, and `endless` whether the
//!    figure goes on past the searched space. `approach` tells a surface from a place where the field is only low.
//! 3. If the field is not well behaved, `grid_search` looks again by its sign alone, and measures a
//!    *repair*: a divisor and a thickening that make it safe to march. Other modules get that as a
//!    [`DistanceCorrection`].
//! 4. On request, `measure` goes on to tight bounds and points of the convex hull.

mod approach;
mod dense_grid;
mod endless;
mod grid_search;
mod level;
mod measure;
mod slopes;
mod wrappers;

use glam::{IVec3, Vec3};

use crate::limits;
use crate::render::Stop;
use crate::view::{Bounds, DistanceCorrection, Measure};
use approach::{Approach, approach};
use grid_search::FieldRepair;
pub use level::FieldFn;
use level::{CellLevel, MAX_CELLS, MIN_CELL_M, block};
use slopes::SlopeCounts;
use wrappers::{ABSURD_M, FieldStats, NormalizedField, RecordingField};

/// So many cells with the least distance are cut again even if they are not near the surface, in
/// case the field overshoots.
const EXTRA_CELLS: usize = 48;
/// The survey ends once this many cells span the figure.
const ROUGH_CELLS_ACROSS: f32 = 12.0;
/// How far a figure may move between two interactive frames, and still be followed.
const LEEWAY_CELLS: i32 = 3;
/// Cells that reach this many sides past all of the surface show a field that is low where nothing is.
const FALSE_REACH_SIDES: f32 = 5.0;
/// The march allows for this much overshoot anyway.
const HARMLESS_STEEPNESS: f32 = 1.25;

/// Where one pose of a figure is, and what is wrong with its field.
pub struct Survey {
    /// The cells that are near the surface.
    level: CellLevel,
    pub repair: Option<FieldRepair>,
    stats: FieldStats,
}

/// Returns the cells near the surface, trusting the field's values. Returns `None` if the field
/// turns out not to be well behaved.
fn subdivide(field: &mut impl FieldFn, extent_m: f32) -> Result<Option<CellLevel>, Stop> {
    let (mut level, mut split) = (CellLevel::octants(extent_m, extent_m), 4);
    loop {
        level = level.finer(field, split, 0)?;
        let slopes = SlopeCounts::from_level(&level, split as usize);
        let across =
            level.near_bounds().map_or(0.0, |near| near.size_m().max_element() / level.side_m);
        let mut extra = level.best(EXTRA_CELLS, |cell| -cell.distance_m.abs());
        extra.retain(|cell| !level.is_near(cell));
        let near = level.filtered(|cell| level.is_near(cell));
        // A few cells far apart are small things in a wide space, which need finer cells.
        let is_resolved = across >= ROUGH_CELLS_ACROSS && near.cells.len() >= 200;
        if is_resolved || level.side_m < MIN_CELL_M || slopes.are_too_steep() {
            log::debug!("The survey ends on cells of {} m, with {slopes:?}", level.side_m);
            return Ok((is_resolved && slopes.are_well_behaved()).then_some(near));
        }
        split = if across <= ROUGH_CELLS_ACROSS / 2.0 { 4 } else { 2 };
        level.cells = [near.cells, extra].concat();
    }
}

/// Subdivides the whole searched space, or only its middle if the figure is endless.
fn search_by_distance(field: &mut RecordingField) -> Result<Option<CellLevel>, Stop> {
    let Some(all) = subdivide(field, limits::SEARCH_EXTENT_M)? else { return Ok(None) };
    let edge = all.filtered(|it| all.middle_m(it).abs().max_element() + all.side_m >= all.extent_m);
    if !edge.cells.is_empty()
        && edge.clone().holds_surface(field)?
        && endless::reaches_outside(field.inner, Some(&edge))?
    {
        return subdivide(field, limits::ENDLESS_EXTENT_M);
    }
    if field.stats.min_m >= 0.0 {
        // No probe was inside the figure, but it may only be thin. Finer probes add to the stats.
        all.clone().holds_surface(field)?;
    }
    Ok(reaches_only_the_surface(&all, field)?.then_some(all))
}

/// Returns whether there is surface near each side of the box round `near`. Probes that were inside the
/// figure mostly show that, and otherwise the outermost cells are followed downhill.
fn reaches_only_the_surface(near: &CellLevel, field: &mut RecordingField) -> Result<bool, Stop> {
    let Some(bounds) = near.near_bounds() else { return Ok(true) };
    let fills = |found: Bounds| {
        let short_m = (found.min_m - bounds.min_m).max(bounds.max_m - found.max_m);
        short_m.max_element() <= FALSE_REACH_SIDES * near.side_m
    };
    if fills(field.stats.inside) {
        return Ok(true);
    }
    let outermost =
        |way: Vec3| near.best(24, |it| near.middle_m(it).dot(way) - 2.0 * it.distance_m);
    let ways = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let starts_m = near.with_cells(ways.flat_map(outermost).collect()).middles_m();
    let approaches = approach(field, &starts_m, near.side_m, FALSE_REACH_SIDES)?;
    Ok(fills(approaches.into_iter().fold(field.stats.inside, |all, found| match found {
        Approach::Surface { at_m } => all.with(at_m, 0.0),
        _ => all,
    })))
}

impl Survey {
    /// Surveys a figure from scratch.
    pub fn from_field(field: &mut impl FieldFn) -> Result<Self, Stop> {
        let field = &mut RecordingField::new(field);
        let (level, repair) = match search_by_distance(field)? {
            Some(level) if !field.stats.has_absurd && field.stats.min_m < 0.0 => (level, None),
            _ => grid_search::search(field)?,
        };
        Ok(Self { level, repair, stats: field.stats })
    }

    /// Surveys a figure that has changed a little, with one batch of probes round where this survey
    /// found it. Returns `None` if it has changed more. It misses anything that has appeared far
    /// off.
    pub fn follow(&self, field: &mut impl FieldFn) -> Result<Option<Self>, Stop> {
        if self.repair.is_some() {
            let level = grid_search::follow(field, &self.level)?;
            return Ok(level.map(|level| Self { level, ..*self }));
        }
        let indexes = |level: &CellLevel| {
            let all = || level.cells.iter().map(|cell| cell.index);
            all().reduce(IVec3::min).zip(all().reduce(IVec3::max))
        };
        let Some((min, max)) = indexes(&self.level) else { return Ok(None) };
        let (min, max) = (min - LEEWAY_CELLS, max + LEEWAY_CELLS);
        let size = max - min + 1;
        if size.as_vec3().element_product() > MAX_CELLS as f32 {
            return Ok(None);
        }
        let all = self.level.with_cells(block(min, size).collect()).probed(field)?;
        let level = all.filtered(|cell| all.is_near(cell));
        let is_inside = indexes(&level).is_some_and(|(low, high)| {
            let across = (high - low + 1).max_element() as f32;
            (low.cmpgt(min) & high.cmplt(max)).all() && across >= ROUGH_CELLS_ACROSS / 2.0
        });
        Ok(is_inside.then_some(Self { level, ..*self }))
    }

    /// Returns a box that holds the figure with room to spare, or `None` if the figure has no
    /// surface.
    pub fn loose_bounds(&self) -> Option<Bounds> {
        let Bounds { min_m, max_m } = self.level.near_bounds()?;
        let margin_m = self.level.side_m * if self.repair.is_some() { 1.5 } else { 0.5 };
        Some(Bounds { min_m: min_m - margin_m, max_m: max_m + margin_m })
    }

    /// Returns how far from the origin the field is cut off, along each axis.
    pub fn extent_m(&self) -> f32 {
        self.level.extent_m
    }

    /// Returns whether the figure reaches past the searched space, so that only its middle is
    /// drawn.
    pub fn is_endless(&self) -> bool {
        self.extent_m() < limits::SEARCH_EXTENT_M
    }

    /// Returns the field's repair, in the form that kernels and exported shaders apply.
    pub fn correction(&self) -> Option<DistanceCorrection> {
        let FieldRepair { steepness, swell_m, .. } = self.repair?;
        Some(DistanceCorrection { scale: 1.0 / steepness.factor, swell_m })
    }

    /// Returns the distance up to which the corrected field is surely to the figure, and not to a bound round it.
    pub fn trusted_m(&self) -> f32 {
        let trusted_m = |repair: FieldRepair| Some(0.8 * repair.bound_m? / repair.steepness.factor);
        self.repair.and_then(trusted_m).unwrap_or(ABSURD_M)
    }

    /// Applies any repair to the values that the field gave at these points, as `mq_corrected_m`
    /// does.
    pub fn corrected_m(&self, points_m: &[Vec3], given_m: Vec<f32>) -> Vec<f32> {
        let Some((repair, bounds)) = self.repair.zip(self.loose_bounds()) else { return given_m };
        let corrected_m = |(given_m, &point_m): (f32, &Vec3)| {
            let repaired_m = given_m / repair.steepness.factor - repair.swell_m;
            repaired_m.min(ABSURD_M).max(bounds.distance_m(point_m))
        };
        given_m.into_iter().zip(points_m).map(corrected_m).collect()
    }

    /// Returns what the author should be told about the field.
    pub fn warnings(&self) -> Vec<String> {
        let place = |Vec3 { x, y, z }| format!("({x:.3}, {y:.3}, {z:.3})");
        let (mut warnings, bounds, extent_m) = (Vec::new(), self.loose_bounds(), self.extent_m());
        let matters = |at_m: &Vec3| bounds.is_none_or(|bounds| bounds.with(*at_m, 0.0) == bounds);
        warnings.extend(self.stats.nan_at_m.filter(matters).map(|at_m| {
            format!(
                "`shape` is NaN (not a number) in places, such as {}, and nothing is drawn there. \
                 Look for a division by zero, or the root of a negative number.",
                place(at_m)
            )
        }));
        if bounds.is_none() {
            let FieldStats { min_m, min_at_m, .. } = self.stats;
            let least = format!(
                " Its least value is {min_m:.3}, at {}, and it must be negative inside.",
                place(min_at_m)
            );
            let least = if (0.0..1e3).contains(&min_m) { &least } else { "" };
            warnings.push(format!(
                "The figure is empty: it has no surface within {extent_m} m of the origin.{least}"
            ));
        }
        if self.is_endless() {
            warnings.push(format!(
                "The field is without end, or reaches past {} m. Only what lies within {extent_m} m \
                 of the origin is drawn.",
                limits::SEARCH_EXTENT_M,
            ));
        }
        let Some(FieldRepair { steepness, swell_m, .. }) = self.repair else { return warnings };
        if steepness.factor > HARMLESS_STEEPNESS {
            warnings.push(format!(
                "`shape` overshoots: near {} it gives {factor:.1} times the true distance. It is \
                 drawn in shorter steps, which is slower. Divide it by {factor:.1}, or find the \
                 steep part with `--pass overshoot`.",
                place(steepness.at_m),
                factor = steepness.factor,
            ));
        }
        if swell_m > 0.0 {
            warnings.push(format!(
                "`shape` has no inside: it is never negative. It is drawn {swell_m:.4} m thicker. \
                 Subtract a small radius from it, or make it negative inside."
            ));
        }
        warnings
    }

    /// Measures the figure with no more probes, and so with much slack.
    pub fn rough_measure(&self) -> Measure {
        self.loose_bounds().map_or(Measure::empty(), |bounds| Measure {
            bounds: Some(bounds),
            hull_m: measure::hull_m(&self.level, bounds),
            hull_slack_m: self.level.side_m,
        })
    }

    /// Measures the figure tightly, with more probes.
    pub fn measure(&self, field: &mut impl FieldFn) -> Result<Measure, Stop> {
        if self.repair.is_none() {
            return measure::measure(&self.level, field, |_| None);
        }
        let (field, reach_m) = (&mut RecordingField::new(field), 4.0 * self.level.side_m);
        // Dividing by the slope only estimates the distance, so the bounds are taken from the
        // probes that were inside the figure, if there are any.
        measure::measure(&self.level, &mut NormalizedField { field, reach_m }, |normalized| {
            let inside = normalized.field.stats.inside.joined(self.stats.inside);
            (self.stats.min_m < 0.0 && !self.is_endless()).then_some(inside)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl<F: Fn(Vec3) -> f32> FieldFn for F {
        fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
            Ok(points_m.iter().map(|&point| self(point)).collect())
        }
    }

    fn surveyed(mut field: impl Fn(Vec3) -> f32) -> (Measure, String) {
        let survey = Survey::from_field(&mut field).unwrap();
        (survey.measure(&mut field).unwrap(), survey.warnings().concat())
    }

    #[test]
    fn a_ball_of_any_size_and_place_is_measured_even_by_an_inexact_field() {
        let mut random = fastrand::Rng::with_seed(2);
        for steepness in [1.0, 1.0, 1.0, 1.0, 0.5, 0.2, 1.25] {
            let radius_m = 10f32.powf(random.f32() * 3.0 - 2.0);
            let middle_m = Vec3::from_array([(); 3].map(|()| random.f32() * 6.0 - 3.0));
            let (measure, warnings) = surveyed(|p| steepness * (p.distance(middle_m) - radius_m));
            let Bounds { min_m, max_m } = measure.bounds.unwrap();
            let error_m =
                (max_m - middle_m - radius_m).abs().max((min_m - middle_m + radius_m).abs());
            assert!(error_m.max_element() < 0.02 * radius_m, "{radius_m}, {steepness}: {error_m}");
            assert!(warnings.is_empty() || steepness > 1.2, "{warnings}");
        }
    }

    #[test]
    fn a_small_change_is_followed_from_the_last_survey_and_a_large_one_is_not() {
        let ball = |radius_m: f32| move |p: Vec3| p.length() - radius_m;
        let last = Survey::from_field(&mut ball(0.5)).unwrap();
        let follow = |radius_m| last.follow(&mut ball(radius_m)).unwrap()?.loose_bounds();
        let Bounds { min_m, max_m } = follow(0.56).unwrap();
        assert!(min_m == -max_m && (0.56..0.7).contains(&max_m.y), "{max_m}");
        assert_eq!([0.05, 0.7, 5.0].map(follow), [None; 3]);
    }

    #[test]
    fn a_speck_far_from_the_body_is_inside_the_bounds() {
        let speck_m = Vec3::new(0.3, 3.0, 0.1);
        let (measure, _) = surveyed(|p| (p.length() - 0.5).min(p.distance(speck_m) - 0.004));
        assert!((measure.bounds.unwrap().max_m.y - 3.004).abs() < 0.003);
    }

    #[test]
    fn a_figure_is_whole_up_to_the_stated_limit_and_is_called_endless_past_it() {
        for steepness in [1.0, 3.0] {
            for (middle_m, radius_m) in [(60.0, 60.0), (0.0, 127.0), (125.0, 2.0), (63.9, 63.9)] {
                for way in [Vec3::Y, Vec3::NEG_X] {
                    let ball = |more_m: f32| {
                        surveyed(|p| steepness * (p.distance(middle_m * way) - radius_m - more_m))
                    };
                    let (measure, warnings) = ball(0.0);
                    let size_m = measure.bounds.unwrap().size_m();
                    assert!(!warnings.contains("without end"), "{radius_m} m: {warnings}");
                    assert!(size_m.abs_diff_eq(Vec3::splat(2.0 * radius_m), 0.02 * radius_m));
                    let warnings = ball(129.0 - middle_m - radius_m).1;
                    assert!(warnings.contains("reaches past 128 m"), "{radius_m} m: {warnings}");
                }
            }
        }
    }

    #[test]
    fn a_field_that_is_low_where_nothing_is_or_has_no_inside_has_its_true_size() {
        use glam::{Vec2, Vec3Swizzles, vec2, vec3};
        let assert_size = |field: &dyn Fn(Vec3) -> f32, size_m: Vec3| {
            let (measure, warnings) = surveyed(field);
            let found_m = measure.bounds.unwrap().size_m();
            assert!(found_m.abs_diff_eq(size_m, 0.03), "{found_m}, and not {size_m}");
            assert!(!warnings.contains("overshoots"), "{size_m}: {warnings}");
        };
        for margin_m in [0.005, 0.02, 0.1] {
            let bounded = |p: Vec3| match p.length() - 0.5 {
                bound_m if bound_m > margin_m => bound_m,
                _ => p.length() - 0.3,
            };
            assert_size(&bounded, Vec3::splat(0.6));
            let trusted_m = Survey::from_field(&mut &bounded).unwrap().trusted_m();
            // A bound with a wide margin is never low enough to cast a shadow.
            assert!(
                trusted_m < margin_m || margin_m >= 0.1,
                "{trusted_m} with a margin of {margin_m}"
            );
        }
        for taper in [0.01, 0.04] {
            let shaft = |p: Vec3| (p.xz().length() - taper * p.y).max(p.y - 1.0);
            assert_size(&|p| 0.8 * shaft(p).min(p.distance(Vec3::Y) - 0.25), vec3(0.5, 1.25, 0.5));
        }
        let side = |p: Vec3, narrow: f32| ((p.xz() * narrow).length() - 0.3) / narrow;
        assert_size(
            &|p| 0.5 * side(p, 1.0 + 0.4 * p.y).max(p.y.abs() - 0.6),
            vec3(0.79, 1.2, 0.79),
        );
        let fractal = |p: Vec3| (p.length() - 0.3).min((p.length() - 0.5).max(2e-4));
        assert_size(&fractal, Vec3::ONE);
        let sheet = |p: Vec3| (p.xy().abs() - vec2(0.4, 0.6)).max(Vec2::ZERO).extend(p.z).length();
        assert_size(&sheet, vec3(0.8, 1.2, 0.0));
        let turned = |p: Vec3| sheet(vec3(0.8 * p.x - 0.6 * p.z, p.y, 0.6 * p.x + 0.8 * p.z));
        assert_size(&turned, vec3(0.64, 1.2, 0.48));
        assert_size(&|p| p.distance(Vec3::Y * p.y.clamp(0.0, 1.0)), Vec3::Y);
    }

    #[test]
    fn fields_that_are_nan_empty_or_endless_are_called_so() {
        assert!(surveyed(|_| f32::NAN).1.contains("NaN"));
        assert!(surveyed(|p| p.length() + 0.1).1.contains("empty"));
        for endless in [|p: Vec3| p.y, |_| -1.0, |p: Vec3| (p.fract_gl() - 0.5).length() - 0.2] {
            let (measure, warnings) = surveyed(endless);
            assert!(warnings.contains("without end"), "{warnings}");
            assert!(measure.bounds.unwrap().max_m.x <= limits::ENDLESS_EXTENT_M + 0.01);
        }
    }
}
