//! Tells whether there is really a surface where a field is low, by Newton's method.
//!
//! A field can be low with no surface near. It is so past the tip of a slender cone, and just outside
//! a *bound*: a simple solid round the figure, whose distance a shader returns to save work.

use glam::Vec3;

use super::level::FieldFn;
use crate::render::Stop;

const NEWTON_STEPS: usize = 4;
/// A point within this share of a cell's side counts as on the surface.
const ARRIVED_SIDES: f32 = 0.05;

/// Where following the field downhill from one point has led.
#[derive(Clone, Copy, PartialEq)]
pub enum Approach {
    Surface {
        at_m: Vec3,
    },
    /// The field jumped up from `from_m`, which is its own value, on the way to where it promised a surface.
    Bound {
        from_m: f32,
    },
    Nothing,
}

/// A point that is still being followed, with its index and the field's value where it started.
struct FollowedPoint {
    index: usize,
    at_m: Vec3,
    first_m: f32,
}

/// Follows the field from each point. The points are the middles of cells with this side, and none
/// is followed further than `reach_sides`.
pub fn approach(
    field: &mut impl FieldFn,
    starts_m: &[Vec3],
    side_m: f32,
    reach_sides: f32,
) -> Result<Vec<Approach>, Stop> {
    let mut found = vec![Approach::Nothing; starts_m.len()];
    let begin = |(index, &at_m)| FollowedPoint { index, at_m, first_m: 0.0 };
    let mut open = Vec::from_iter(starts_m.iter().enumerate().map(begin));
    let aside_m = Vec3::AXES.map(|axis| axis * side_m / 50.0);
    for step in 0..=NEWTON_STEPS {
        if open.is_empty() {
            break;
        }
        let stencil = |it: &FollowedPoint| {
            let [x, y, z] = aside_m;
            [Vec3::ZERO, x, y, z, -x, -y, -z].map(|offset_m| it.at_m + offset_m)
        };
        let probed = field.distances_m(&Vec::from_iter(open.iter().flat_map(stencil)))?;
        let mut probed = probed.as_chunks::<7>().0.iter();
        open.retain_mut(|FollowedPoint { index, at_m, first_m }| {
            let Some(&[here_m, ref around @ ..]) = probed.next() else { return false };
            let gradient =
                (Vec3::from_slice(around) - Vec3::from_slice(&around[3..])) / (2.0 * aside_m[0].x);
            // At the bottom of a valley the slopes of its two sides cancel, so the steepest is taken.
            let rise_m = around.iter().map(|it| (it - here_m).abs()).fold(0.0, f32::max);
            let away_m = here_m / gradient.length().max(rise_m / aside_m[0].x);
            *first_m = if step == 0 { here_m } else { *first_m };
            // A jump seems steep, and so seems near a surface, but the field does not fall there.
            let has_fallen = here_m < (0.3 * *first_m).max(1e-6);
            if step == 1 && here_m > 2.0 * *first_m && away_m > 0.5 * side_m {
                found[*index] = Approach::Bound { from_m: *first_m };
            } else if at_m.distance(starts_m[*index]) > reach_sides * side_m {
                return false;
            } else if here_m <= 0.0 || (has_fallen && away_m < ARRIVED_SIDES * side_m) {
                found[*index] = Approach::Surface { at_m: *at_m };
            }
            *at_m -= gradient.normalize_or_zero() * away_m;
            found[*index] == Approach::Nothing && at_m.is_finite()
        });
    }
    Ok(found)
}
