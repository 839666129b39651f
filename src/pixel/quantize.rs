//! Finds a material's tints: the few colours that best approximate all of its samples.
//!
//! This is k-means that starts with one cluster, and adds one at a time wherever that removes the
//! most error. So a small mark of a distinct colour gets a tint, and fine noise does not.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::color::Rgb;

pub const MOST_TINTS: usize = 7;
/// Colours that are further apart than this, as [`to_point`] measures it, get a tint each.
pub const DISTINCT: f32 = 0.05;
/// A cluster of fewer samples than this is only the soft edge between two colours.
const LEAST_SAMPLES: f32 = 3.0;

/// Returns a colour in Oklab, scaled so that hue counts for more than lightness. A ramp's steps can
/// make up for much of a difference in lightness.
pub fn to_point(color: Rgb) -> Vec3 {
    color.oklab() * Vec3::new(0.5, 1.6, 1.6)
}

/// Returns the index of the nearest point, or 0 if there are none.
pub fn nearest(points: &[Vec3], to: Vec3) -> usize {
    let gap = |index: &usize| points[*index].distance_squared(to);
    (0..points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0)
}

#[derive(Clone, Copy, Default)]
struct ColorSum {
    linear_sum: Vec3,
    count: f32,
}

impl ColorSum {
    fn add(&mut self, other: Self) {
        self.linear_sum += other.linear_sum;
        self.count += other.count;
    }

    fn mean(self) -> Rgb {
        Rgb::from_linear(self.linear_sum / self.count)
    }
}

/// Returns the tints of a material that has these colours, the commonest first.
pub fn find_tints(samples: &[Rgb]) -> Vec<Rgb> {
    let mut bins = BTreeMap::<_, ColorSum>::new();
    for color in samples {
        let sum = ColorSum { linear_sum: color.linear(), count: 1.0 };
        bins.entry(color.0.map(|channel| channel >> 3)).or_default().add(sum);
    }
    let bins = Vec::from_iter(bins.into_values().map(|sum| (to_point(sum.mean()), sum)));
    // One step of k-means: the mean colour of the bins that are nearest to each seed.
    let means = |seeds: &[Vec3]| {
        let mut sums = vec![ColorSum::default(); seeds.len()];
        bins.iter().for_each(|(at, sum)| sums[nearest(seeds, *at)].add(*sum));
        sums.retain(|sum| sum.count > 0.0);
        sums.sort_by(|a, b| b.count.total_cmp(&a.count));
        Vec::from_iter(sums.into_iter().map(ColorSum::mean))
    };
    let mut seeds = Vec::from_iter(means(&[Vec3::ZERO]).into_iter().map(to_point));
    for _ in 1..MOST_TINTS {
        let gap = |at: Vec3| seeds[nearest(&seeds, at)].distance(at);
        let outliers = Vec::from_iter(bins.iter().map(|(at, sum)| (*at, gap(*at), sum.count)));
        let outliers = Vec::from_iter(outliers.into_iter().filter(|it| it.1 > DISTINCT));
        // A candidate seed is judged by the squared error of the outliers round it.
        let error_near = |seed: Vec3| {
            let near = outliers.iter().filter(|it| it.0.distance(seed) < 0.6 * DISTINCT);
            let (count, error) = near.fold((0.0, 0.0), |(all, error), (_, gap, count)| {
                (all + count, error + count * gap * gap)
            });
            (count >= LEAST_SAMPLES).then_some((seed, error))
        };
        // At most 200 candidates are tried, since each is compared with every outlier.
        let tried = outliers.iter().step_by(outliers.len() / 200 + 1);
        let best = tried.filter_map(|it| error_near(it.0)).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((seed, _)) = best else { break };
        seeds.push(seed);
        seeds = means(&seeds).into_iter().map(to_point).collect();
    }
    means(&seeds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_mark_keeps_its_colour_and_mere_grain_gets_none() {
        let grain = (0..900).map(|at| Rgb([90, 120, 60].map(|it| it + (at % 12) as u8)));
        let mut samples = Vec::from_iter(grain);
        assert_eq!(find_tints(&samples).len(), 1);
        samples.extend([Rgb([150, 30, 20]); 6]);
        let tints = find_tints(&samples);
        assert!(matches!(tints[..], [Rgb([95, 125, 65] | [96, 126, 66]), Rgb([150, 30, 20])]));
        assert_eq!(find_tints(&[]), []);
    }
}
