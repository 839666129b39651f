//! Rasterizes lines and paths exactly one pixel wide, with no doubled corners or needless kinks.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::view::PixelBox;

/// A bend smaller than this is drawn straight.
const STRAIGHT_PX: f32 = 0.55;

/// Returns the pixels of the straight line between `from` and `to`, both included, but only as far
/// as they lie within `clip` along the line's longer axis.
pub fn between(from: IVec2, to: IVec2, clip: PixelBox) -> impl Iterator<Item = IVec2> {
    let span = (to - from).as_vec2();
    let axis = usize::from(span.y.abs() > span.x.abs());
    let (steps, sign) = (span[axis].abs() as i32, if span[axis] < 0.0 { -1 } else { 1 });
    let [a, b] = [clip.min, clip.max].map(|corner| (corner[axis] - from[axis]) * sign);
    (a.min(b).max(0)..=a.max(b).min(steps))
        .map(move |step| from + (span * (step as f32 / steps.max(1) as f32)).round().as_ivec2())
}

/// Returns the pixel that holds a point. Huge values and NaN land far outside any canvas.
pub fn pixel_of(point_px: Vec2) -> IVec2 {
    let bounded = point_px.map(|px| if px.is_nan() { 1e6 } else { px.clamp(-1e6, 1e6) });
    bounded.floor().as_ivec2()
}

/// Returns the pixels along a path, each with its depth. A point's z is its depth.
pub fn along(path: &[Vec3], clip: PixelBox) -> Vec<(IVec2, f32)> {
    let mut pixels: Vec<(IVec2, f32)> = Vec::new();
    for ends in simplified(path).windows(2) {
        let (from, to) = (pixel_of(ends[0].xy()), pixel_of(ends[1].xy()));
        for at in between(from, to, clip) {
            let touches = |other: &(IVec2, f32)| (other.0 - at).abs().max_element() <= 1;
            // The last pixel is redundant if the one before it already touches this one.
            if pixels.last().is_some_and(|last| last.0 == at)
                || pixels.iter().nth_back(1).is_some_and(touches)
            {
                pixels.pop();
            }
            let share = (at - from).as_vec2().length() / (to - from).as_vec2().length().max(1.0);
            pixels.push((at, ends[0].z + (ends[1].z - ends[0].z) * share));
        }
    }
    pixels
}

/// Simplifies a path by the Douglas-Peucker algorithm.
fn simplified(path: &[Vec3]) -> Vec<Vec3> {
    let [first, inner @ .., last] = path else { return path.to_vec() };
    let chord = last.xy() - first.xy();
    let off_px = |point: &Vec3| {
        let offset = point.xy() - first.xy();
        let share = offset.dot(chord) / chord.length_squared().max(1e-9);
        offset.distance(chord * share.clamp(0.0, 1.0))
    };
    match inner.iter().map(off_px).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((index, off_px)) if off_px > STRAIGHT_PX => {
            [&simplified(&path[..index + 2])[..], &simplified(&path[index + 1..])[1..]].concat()
        }
        _ => vec![*first, *last],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLIP: PixelBox = PixelBox { min: IVec2::splat(-50), max: IVec2::splat(50) };

    #[test]
    fn any_path_is_unbroken_and_one_pixel_wide() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let mut step =
                |index| Vec3::new(4.0 * index as f32 + random.f32(), 9.0 * random.f32(), 0.0);
            let path: Vec<Vec3> = (0..5).map(&mut step).collect();
            let pixels: Vec<IVec2> = along(&path, CLIP).into_iter().map(|step| step.0).collect();
            let gap = |a: IVec2, b: IVec2| (a - b).abs().max_element();
            assert!(pixels.windows(2).all(|run| gap(run[0], run[1]) == 1), "{pixels:?}");
            assert!(pixels.windows(3).all(|run| gap(run[0], run[2]) == 2), "{pixels:?}");
        }
    }

    #[test]
    fn an_enormous_line_costs_only_its_part_on_the_canvas() {
        let [from, to] = [-1e30, f32::INFINITY].map(|x| pixel_of(Vec2::new(x, 3.0)));
        assert_eq!(between(from, to, CLIP).count(), 101);
    }
}
