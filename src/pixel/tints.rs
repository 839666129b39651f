//! The few colours that stand for all that a material is painted.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::color::Rgb;

pub const MOST: usize = 7;
/// Colours that are further apart than this get a ramp each.
pub const APART: f32 = 0.05;
/// Fewer samples than this are the soft edge of something.
const LEAST_SAMPLES: f32 = 3.0;

/// Oklab, in which hue counts for more than lightness, since a ramp's steps can stand in for much of that.
pub fn place(color: Rgb) -> Vec3 {
    color.oklab() * Vec3::new(0.5, 1.6, 1.6)
}

/// The index of the nearest, or 0 if there are none.
pub fn nearest(places: &[Vec3], to: Vec3) -> usize {
    let away = |index: &usize| places[*index].distance_squared(to);
    (0..places.len()).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(0)
}

#[derive(Clone, Copy, Default)]
struct Heap {
    linear_sum: Vec3,
    count: f32,
}

impl Heap {
    fn add(&mut self, other: Self) {
        (self.linear_sum, self.count) =
            (self.linear_sum + other.linear_sum, self.count + other.count);
    }

    fn mean(self) -> Rgb {
        Rgb::from_linear(self.linear_sum / self.count)
    }
}

/// The commonest comes first.
pub fn of(samples: &[Rgb]) -> Vec<Rgb> {
    let mut bins = BTreeMap::<_, Heap>::new();
    for color in samples {
        let heap = Heap { linear_sum: color.linear(), count: 1.0 };
        bins.entry(color.0.map(|channel| channel >> 3)).or_default().add(heap);
    }
    let bins = Vec::from_iter(bins.into_values().map(|heap| (place(heap.mean()), heap)));
    let settled = |seeds: &[Vec3]| {
        let mut heaps = vec![Heap::default(); seeds.len()];
        bins.iter().for_each(|(at, heap)| heaps[nearest(seeds, *at)].add(*heap));
        heaps.retain(|heap| heap.count > 0.0);
        heaps.sort_by(|a, b| b.count.total_cmp(&a.count));
        Vec::from_iter(heaps.into_iter().map(Heap::mean))
    };
    let mut seeds = Vec::from_iter(settled(&[Vec3::ZERO]).into_iter().map(place));
    for _ in 1..MOST {
        let away = |at: Vec3| seeds[nearest(&seeds, at)].distance(at);
        let strays = Vec::from_iter(bins.iter().map(|(at, heap)| (*at, away(*at), heap.count)));
        let strays = Vec::from_iter(strays.into_iter().filter(|stray| stray.1 > APART));
        let worth = |seed: Vec3| {
            let near = strays.iter().filter(|stray| stray.0.distance(seed) < 0.6 * APART);
            let (count, error) = near.fold((0.0, 0.0), |(all, error), (_, away, count)| {
                (all + count, error + count * away * away)
            });
            (count >= LEAST_SAMPLES).then_some((seed, error))
        };
        let tried = strays.iter().step_by(strays.len() / 200 + 1);
        let best = tried.filter_map(|stray| worth(stray.0)).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((seed, _)) = best else { break };
        seeds.push(seed);
        seeds = settled(&seeds).into_iter().map(place).collect();
    }
    settled(&seeds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_mark_keeps_its_colour_and_mere_grain_gets_none() {
        let grain = (0..900).map(|at| Rgb([90, 120, 60].map(|it| it + (at % 12) as u8)));
        let mut samples = Vec::from_iter(grain);
        assert_eq!(of(&samples).len(), 1);
        samples.extend([Rgb([150, 30, 20]); 6]);
        assert!(matches!(
            of(&samples)[..],
            [Rgb([95, 125, 65] | [96, 126, 66]), Rgb([150, 30, 20])]
        ));
        assert_eq!(of(&[]), []);
    }
}
