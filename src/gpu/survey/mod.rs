//! Finds where a figure is, so that authors write no bounds.
//!
//! Space is cut into cells, and only those that the surface may cross are cut again. That takes a few
//! thousand probes and comes before every picture. If they show that the field is no fair distance,
//! `wild` searches again. [`Survey::measure`] goes on to tight bounds and a hull.

mod beyond;
mod chart;
mod level;
mod outline;
mod symptoms;
mod wild;
mod witness;

use glam::{IVec3, Vec3};

use crate::limits;
use crate::render::Stop;
use crate::view::{Bounds, Measure};
pub use level::Field;
use level::{Cell, Level, MOST_CELLS, SMALLEST_CELL_M};
use symptoms::Slopes;
pub use wild::Remedy;
use witness::{Levelled, Testimony, Witness};

/// The cells with the least distance are followed whatever it is, for fields that overshoot more.
const LEADS: usize = 48;
const ROUGH_CELLS_ACROSS: f32 = 12.0;
/// How far a figure may move between two glimpses.
const LEEWAY_CELLS: i32 = 3;
/// The march allows for this much overshoot anyway.
const HARMLESS_STEEPNESS: f32 = 1.25;

pub struct Survey {
    /// Only the cells near the surface.
    level: Level,
    pub remedy: Option<Remedy>,
    seen: Testimony,
}

/// The cells near the surface of a field that is taken at its word. `None` if it should not be.
fn by_distance(field: &mut impl Field, extent_m: f32) -> Result<Option<Level>, Stop> {
    let (mut level, mut split) = (Level::octants(extent_m, extent_m), 4);
    loop {
        level = level.finer(field, split, 0)?;
        let slopes = Slopes::of(&level, split as usize);
        let across =
            level.near_bounds().map_or(0.0, |near| near.size_m().max_element() / level.side_m);
        let mut leads = level.best(LEADS, |cell| -cell.distance_m.abs());
        leads.retain(|cell| !level.is_near(cell));
        let near: Vec<Cell> =
            level.cells.iter().filter(|cell| level.is_near(cell)).copied().collect();
        // A few cells far apart are small things in a wide space, not yet seen closely.
        let seen_closely = across >= ROUGH_CELLS_ACROSS && near.len() >= 200;
        if seen_closely || level.side_m < SMALLEST_CELL_M || slopes.are_sheer() {
            log::debug!("The survey ends on cells of {} m, with {slopes:?}", level.side_m);
            return Ok((seen_closely && slopes.are_fair()).then(|| level.with_cells(near)));
        }
        split = if across <= ROUGH_CELLS_ACROSS / 2.0 { 4 } else { 2 };
        level.cells = [near, leads].concat();
    }
}

/// The same, or of the middle alone if the field is without end.
fn as_promised<F: Field>(witness: &mut Witness<F>) -> Result<Option<Level>, Stop> {
    let Some(far) = by_distance(witness, limits::SEARCH_EXTENT_M)? else { return Ok(None) };
    let at_the_edge =
        |cell: &&Cell| far.middle_m(cell).abs().max_element() + far.side_m >= far.extent_m;
    let edge = far.with_cells(far.cells.iter().filter(at_the_edge).copied().collect());
    if !edge.cells.is_empty()
        && edge.clone().holds_surface(witness)?
        && beyond::holds_figure(witness.field, Some(&edge))?
    {
        return by_distance(witness, limits::ENDLESS_EXTENT_M);
    }
    if witness.seen.least_m >= 0.0 {
        // It may only be thin.
        far.clone().holds_surface(witness)?;
    }
    Ok(Some(far))
}

impl Survey {
    pub fn of(field: &mut impl Field) -> Result<Self, Stop> {
        let witness = &mut Witness::of(field);
        let (level, remedy) = match as_promised(witness)? {
            Some(level) if !witness.seen.has_absurd && witness.seen.least_m < 0.0 => (level, None),
            _ => wild::search(witness)?,
        };
        Ok(Self { level, remedy, seen: witness.seen })
    }

    /// The survey of a figure that has changed a little, from one batch of probes round where this
    /// one found it. `None` if it has changed more. It misses any part that has appeared far off.
    pub fn again(&self, field: &mut impl Field) -> Result<Option<Self>, Stop> {
        if self.remedy.is_some() {
            return Ok(wild::follow(field, &self.level)?.map(|level| Self { level, ..*self }));
        }
        let indexes = |level: &Level| {
            let all = || level.cells.iter().map(|cell| cell.index);
            all().reduce(IVec3::min).zip(all().reduce(IVec3::max))
        };
        let Some((min, max)) = indexes(&self.level) else { return Ok(None) };
        let (min, max) = (min - LEEWAY_CELLS, max + LEEWAY_CELLS);
        let size = max - min + 1;
        if size.as_vec3().element_product() > MOST_CELLS as f32 {
            return Ok(None);
        }
        let within = |n: i32| IVec3::new(n % size.x, n / size.x % size.y, n / (size.x * size.y));
        let cell = |n| Cell { index: min + within(n), distance_m: 0.0 };
        let all = self.level.with_cells((0..size.element_product()).map(cell).collect());
        let all = all.probed(field)?;
        let level =
            all.with_cells(all.cells.iter().filter(|cell| all.is_near(cell)).copied().collect());
        let is_inside = indexes(&level).is_some_and(|(low, high)| {
            let across = (high - low + 1).max_element() as f32;
            (low.cmpgt(min) & high.cmplt(max)).all() && across >= ROUGH_CELLS_ACROSS / 2.0
        });
        Ok(is_inside.then_some(Self { level, ..*self }))
    }

    /// A box that surely holds the figure. `None` if it has no surface.
    pub fn loose_bounds(&self) -> Option<Bounds> {
        let Bounds { min_m, max_m } = self.level.near_bounds()?;
        let margin_m = self.level.side_m * if self.remedy.is_some() { 1.5 } else { 0.5 };
        Some(Bounds { min_m: min_m - margin_m, max_m: max_m + margin_m })
    }

    pub fn extent_m(&self) -> f32 {
        self.level.extent_m
    }

    /// What the author should be told about the field.
    pub fn remarks(&self) -> Vec<String> {
        let place = |Vec3 { x, y, z }| format!("({x:.3}, {y:.3}, {z:.3})");
        let (mut remarks, bounds, extent_m) = (Vec::new(), self.loose_bounds(), self.extent_m());
        let matters = |at_m: &Vec3| bounds.is_none_or(|bounds| bounds.with(*at_m, 0.0) == bounds);
        remarks.extend(self.seen.nan_at_m.filter(matters).map(|at_m| {
            format!(
                "`shape` is NaN (not a number) in places, such as {}, and nothing is drawn there. \
                 Look for a division by zero, or the root of a negative number.",
                place(at_m)
            )
        }));
        if bounds.is_none() {
            let Testimony { least_m, least_at_m, .. } = self.seen;
            let least = format!(
                " Its least value is {least_m:.3}, at {}, and it must be negative inside.",
                place(least_at_m)
            );
            let least = if (0.0..1e3).contains(&least_m) { &least } else { "" };
            remarks.push(format!(
                "The figure is empty: it has no surface within {extent_m} m of the origin.{least}"
            ));
        }
        if extent_m < limits::SEARCH_EXTENT_M {
            remarks.push(format!(
                "The field is without end, or reaches past {} m. Only what lies within {extent_m} m \
                 of the origin is drawn.",
                limits::SEARCH_EXTENT_M,
            ));
        }
        let Some(Remedy { steepness, swell_m }) = self.remedy else { return remarks };
        if steepness.factor > HARMLESS_STEEPNESS {
            remarks.push(format!(
                "`shape` overshoots: near {} it gives {factor:.1} times the true distance. It is \
                 drawn in shorter steps, which is slower. Divide it by {factor:.1}, or find the \
                 steep part with `--pass overshoot`.",
                place(steepness.at_m),
                factor = steepness.factor,
            ));
        }
        if swell_m > 0.0 {
            remarks.push(format!(
                "`shape` has no inside: it is never negative. It is drawn {swell_m:.4} m thicker. \
                 Subtract a small radius from it, or make it negative inside."
            ));
        }
        remarks
    }

    /// With no more probes, and so with much slack.
    pub fn rough_measure(&self) -> Measure {
        self.loose_bounds().map_or(Measure::empty(), |bounds| Measure {
            bounds: Some(bounds),
            hull_m: outline::hull_m(&self.level, bounds),
            hull_slack_m: self.level.side_m,
        })
    }

    pub fn measure(&self, field: &mut impl Field) -> Result<Measure, Stop> {
        if self.remedy.is_none() {
            return outline::measure(&self.level, field, |_| None);
        }
        let (field, reach_m) = (&mut Witness::of(field), 4.0 * self.level.side_m);
        // A slope can mislead, but a point that is inside cannot.
        outline::measure(&self.level, &mut Levelled { field, reach_m }, |levelled| {
            let proven = levelled.field.seen.inside.joined(self.seen.inside);
            (proven != Bounds::NOTHING && self.extent_m() == limits::SEARCH_EXTENT_M)
                .then_some(proven)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl<F: Fn(Vec3) -> f32> Field for F {
        fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
            Ok(points_m.iter().map(|&point| self(point)).collect())
        }
    }

    fn surveyed(mut field: impl Fn(Vec3) -> f32) -> (Measure, String) {
        let survey = Survey::of(&mut field).unwrap();
        (survey.measure(&mut field).unwrap(), survey.remarks().concat())
    }

    #[test]
    fn a_ball_of_any_size_and_place_is_measured_even_by_an_inexact_field() {
        let mut random = fastrand::Rng::with_seed(2);
        for steepness in [1.0, 1.0, 1.0, 1.0, 0.5, 0.2, 1.25] {
            let radius_m = 10f32.powf(random.f32() * 3.0 - 2.0);
            let middle_m = Vec3::from_array([(); 3].map(|()| random.f32() * 6.0 - 3.0));
            let (measure, remarks) = surveyed(|p| steepness * (p.distance(middle_m) - radius_m));
            let bounds = measure.bounds.unwrap();
            let error_m = (bounds.max_m - middle_m - radius_m)
                .abs()
                .max((bounds.min_m - middle_m + radius_m).abs());
            assert!(
                error_m.max_element() < 0.02 * radius_m,
                "{radius_m} m, {steepness}: {bounds:?}"
            );
            assert!(remarks.is_empty() || steepness > 1.2, "{remarks}");
        }
    }

    #[test]
    fn a_small_change_is_followed_from_the_last_survey_and_a_large_one_is_not() {
        let ball = |radius_m: f32| move |p: Vec3| p.length() - radius_m;
        let last = Survey::of(&mut ball(0.5)).unwrap();
        let again = |radius_m| last.again(&mut ball(radius_m)).unwrap()?.loose_bounds();
        let Bounds { min_m, max_m } = again(0.56).unwrap();
        assert!(min_m == -max_m && (0.56..0.7).contains(&max_m.y), "{max_m}");
        assert_eq!([0.05, 0.7, 5.0].map(again), [None; 3]);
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
                    let (measure, remarks) = ball(0.0);
                    let size_m = measure.bounds.unwrap().size_m();
                    assert!(!remarks.contains("without end"), "{radius_m} m: {remarks}");
                    assert!(size_m.abs_diff_eq(Vec3::splat(2.0 * radius_m), 0.02 * radius_m));
                    let remarks = ball(129.0 - middle_m - radius_m).1;
                    assert!(remarks.contains("reaches past 128 m"), "{radius_m} m: {remarks}");
                }
            }
        }
    }

    #[test]
    fn fields_that_are_nan_empty_or_endless_are_called_so() {
        assert!(surveyed(|_| f32::NAN).1.contains("NaN"));
        assert!(surveyed(|p| p.length() + 0.1).1.contains("empty"));
        for endless in [|p: Vec3| p.y, |_| -1.0, |p: Vec3| (p.fract_gl() - 0.5).length() - 0.2] {
            let (measure, remarks) = surveyed(endless);
            assert!(remarks.contains("without end"), "{remarks}");
            assert!(measure.bounds.unwrap().max_m.x <= limits::ENDLESS_EXTENT_M + 0.01);
        }
    }
}
