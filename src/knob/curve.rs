//! The value of a curve knob: a monotone cubic spline (PCHIP) through its points, which stays level
//! beyond its ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Span;
use super::error::{ValueError, finite};
use crate::limits;

/// How far to each side a soft drag moves the neighbouring points, as a share of the curve's length.
const FALLOFF_SHARE: f64 = 0.36;

/// A curve's control points, in the order in which they were written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve(Vec<Point>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A control point, with the slope that the spline has there.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub x: f64,
    pub y: f64,
    pub slope: f64,
}

/// Returns the slope at the point between two chords, each given as `[length, slope]`. It is their
/// weighted harmonic mean, or 0 at a peak, so that the spline does not overshoot its points.
pub fn monotone_slope([behind, behind_slope]: [f64; 2], [ahead, ahead_slope]: [f64; 2]) -> f64 {
    if behind_slope * ahead_slope <= 0.0 {
        return 0.0;
    }
    let (first, second) = (2.0 * ahead + behind, ahead + 2.0 * behind);
    (first + second) / (first / behind_slope + second / ahead_slope)
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

/// Returns the slope at an end of the spline, extrapolated from the nearest two chords.
fn end_slope([near, near_slope]: [f64; 2], [far, far_slope]: [f64; 2]) -> f64 {
    let slope = ((2.0 * near + far) * near_slope - near * far_slope) / (near + far);
    slope.clamp((3.0 * near_slope).min(0.0), (3.0 * near_slope).max(0.0))
}

impl Curve {
    pub fn new(points: Vec<Point>) -> Result<Self, ValueError> {
        for point in &points {
            finite(point.x).and(finite(point.y))?;
        }
        let curve = Self(points);
        let has_distinct_xs =
            curve.sorted().windows(2).all(|pair| (pair[0].x as f32) < pair[1].x as f32);
        let fits = has_distinct_xs && (1..=limits::CURVE_POINTS).contains(&curve.0.len());
        let is_valid = fits && curve.knots().iter().all(|knot| (knot.slope as f32).is_finite());
        is_valid.then_some(curve).ok_or(ValueError::Curve)
    }

    pub fn parse(ron: &str) -> Result<Self, ValueError> {
        let points: Vec<(f64, f64)> = ron::from_str(ron).map_err(|_| ValueError::Curve)?;
        Self::new(points.into_iter().map(|(x, y)| Point { x, y }).collect())
    }

    pub fn points(&self) -> &[Point] {
        &self.0
    }

    fn sorted(&self) -> Vec<Point> {
        let mut points = self.0.clone();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    }

    /// Returns the points with their slopes, sorted by x.
    pub fn knots(&self) -> Vec<Knot> {
        let points = self.sorted();
        let chord = |pair: &[Point]| {
            [pair[1].x - pair[0].x, (pair[1].y - pair[0].y) / (pair[1].x - pair[0].x)]
        };
        let chords: Vec<[f64; 2]> = points.windows(2).map(chord).collect();
        let slope = |index: usize| match chords.len() {
            0 => 0.0,
            1 => chords[0][1],
            _ if index == 0 => end_slope(chords[0], chords[1]),
            count if index == count => end_slope(chords[count - 1], chords[count - 2]),
            _ => monotone_slope(chords[index - 1], chords[index]),
        };
        let knot = |(index, &Point { x, y })| Knot { x, y, slope: slope(index) };
        points.iter().enumerate().map(knot).collect()
    }

    /// Returns the curve's height at `x`.
    pub fn at(&self, x: f64) -> f64 {
        let knots = self.knots();
        let next = knots.partition_point(|knot| knot.x <= x);
        let (a, b) = (knots[next.saturating_sub(1)], knots[next.min(knots.len() - 1)]);
        let width = b.x - a.x;
        let t = if width > 0.0 { (x - a.x) / width } else { 0.0 };
        let rise = b.y - a.y;
        a.y + t * rise
            + t * (1.0 - t) * ((1.0 - t) * (a.slope * width - rise) - t * (b.slope * width - rise))
    }

    /// Returns the share of a soft move of point `index` that applies at `x`. It is 1 at that point,
    /// and falls smoothly to 0 on each side.
    pub fn falloff(&self, index: usize, x: f64) -> f64 {
        let length = self.x_span().width();
        let away = (x - self.0[index].x).abs() / (FALLOFF_SHARE * length).max(f64::MIN_POSITIVE);
        (away.min(1.0) * std::f64::consts::FRAC_PI_2).cos().powi(2)
    }

    /// Raises one point by `rise`, and its neighbours according to [`Self::falloff`]. No point
    /// leaves `span`, or goes further outside it.
    pub fn nudged(&self, index: usize, rise: f64, span: Span) -> Self {
        self.reshaped(|point| {
            span.clamp_from(point.y + rise * self.falloff(index, point.x), point.y)
        })
    }

    /// Moves one point, and with `is_soft` its neighbours too, according to [`Self::falloff`].
    /// Returns `None` if that would take a point past its neighbour.
    pub fn dragged(&self, index: usize, by: Point, is_soft: bool, span: Span) -> Option<Self> {
        let moved = |(other, point): (usize, &Point)| {
            let share =
                if is_soft { self.falloff(index, point.x) } else { (other == index).into() };
            if share < 1e-6 {
                return *point;
            }
            let y = span.clamp_from(point.y + by.y * share, point.y);
            Point { x: rounded(point.x + by.x * share), y: rounded(y) }
        };
        let curve = Self::new(self.0.iter().enumerate().map(moved).collect()).ok()?;
        let pairs = || self.0.iter().zip(&curve.0);
        let keeps_order = pairs().all(|a| pairs().all(|b| (a.0.x < b.0.x) == (a.1.x < b.1.x)));
        keeps_order.then_some(curve)
    }

    /// Returns the range from the curve's least x to its greatest.
    pub fn x_span(&self) -> Span {
        Span::enclosing(self.0.iter().map(|point| point.x))
    }

    /// Gives each point a new height, rounded to four decimals. If the result is not a valid curve,
    /// the curve is returned unchanged.
    pub fn reshaped(&self, height: impl Fn(Point) -> f64) -> Self {
        let moved = self.0.iter().map(|&point| Point { y: rounded(height(point)), ..point });
        Self::new(moved.collect()).unwrap_or_else(|_| self.clone())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({:?}, {:?})", self.x, self.y)
    }
}

/// Writes the curve as RON.
impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points: Vec<String> = self.0.iter().map(Point::to_string).collect();
        write!(f, "[{}]", points.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_meets_its_points_overshoots_none_and_reads_back() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..100 {
            let points =
                (0..random.usize(1..9)).map(|_| Point { x: random.f64(), y: random.f64() });
            let curve = Curve::new(points.collect()).unwrap();
            assert_eq!(Curve::parse(&curve.to_string()).unwrap(), curve);
            let points = curve.sorted();
            assert!(points.iter().all(|point| curve.at(point.x) == point.y));
            assert_eq!([curve.at(-9.0), curve.at(9.0)], [points[0].y, points[points.len() - 1].y]);
            for pair in points.windows(2) {
                let y = curve.at(pair[0].x + (pair[1].x - pair[0].x) * random.f64());
                assert!((y - pair[0].y) * (y - pair[1].y) < 1e-12);
            }
        }
    }

    #[test]
    fn a_soft_drag_takes_the_near_points_along_and_none_passes_another() {
        let level = Curve::new((0..=10).map(|x| Point { x: x.into(), y: 1.0 }).collect()).unwrap();
        let drag = |x, is_soft| {
            level.dragged(5, Point { x, y: 1.0 }, is_soft, Span { min: 0.0, max: 3.0 })
        };
        let heights = |curve: Curve| Vec::from_iter(curve.0[5..].iter().map(|point| point.y));
        let soft = heights(drag(0.0, true).unwrap());
        assert!(soft[0] == 2.0 && soft[1] > 1.7 && soft[5] == 1.0, "{soft:?}");
        assert!(soft.is_sorted_by(|a, b| a >= b));
        assert_eq!(heights(drag(0.0, false).unwrap())[..2], [2.0, 1.0]);
        assert!(drag(1.5, true).is_some() && drag(1.5, false).is_none());
    }

    #[test]
    fn what_is_no_curve_is_refused() {
        for ron in ["[]", "[(1, 2), (1, 3)]", "[(1, NaN)]", "[1, 2]", "0.5"] {
            assert!(Curve::parse(ron).is_err(), "{ron}");
        }
    }
}
