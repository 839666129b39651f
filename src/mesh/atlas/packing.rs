//! Packs UV islands into a square.
//!
//! Each island is rasterized to a grid of cells, and placed as low as it will go at the best of a
//! few rotations, largest first. Low means near row 0. The common scale is found by bisection.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Affine2, Vec2};

/// The grid has at most this many cells a side, unless there are `VERY_MANY` islands.
const MAX_CELLS: u32 = 512;
/// The number of bisection steps on the scale.
const BISECTIONS: u32 = 4;
/// From this many islands on, fewer rotations are tried, and none is enlarged afterwards.
const MANY: usize = 150;
/// More islands than this are packed in rows, with no search for earlier gaps.
const VERY_MANY: usize = 3000;
/// The factors by which an island is enlarged in turn, into spare room, up to `MAX_GROWTH` in all.
const GROWTHS: [f32; 7] = [1.15, 1.1, 1.06, 1.04, 1.025, 1.015, 1.01];
const MAX_GROWTH: f32 = 1.35;

/// The flat triangles of an island.
pub type IslandShape = Vec<[Vec2; 3]>;

/// The cells that an island and its margin cover, as runs [start, end) along each row.
struct IslandMask {
    to_cells: Affine2,
    rows: Vec<Vec<[usize; 2]>>,
    width: usize,
}

impl IslandMask {
    fn rasterize(shape: &IslandShape, to_cells: Affine2, margin: f32) -> Self {
        let all = || shape.as_flattened().iter().map(|at| to_cells.transform_point2(*at));
        let min = all().fold(Vec2::MAX, Vec2::min) - margin;
        let size = (all().fold(Vec2::MIN, Vec2::max) + margin - min).as_usizevec2() + 1;
        let to_cells = Affine2::from_translation(-min) * to_cells;
        let mut rows = vec![Vec::new(); size.y];
        for triangle in shape {
            let [a, b, c] = triangle.map(|at| to_cells.transform_point2(at));
            let [first, last] = [a.min(b).min(c).y - margin, a.max(b).max(c).y + margin];
            for (y, row) in rows.iter_mut().enumerate().take(last as usize + 1).skip(first as usize)
            {
                let (top, bottom) = (y as f32 - margin, y as f32 + 1.0 + margin);
                let (mut left, mut right) = (f32::MAX, f32::MIN);
                // The triangle's span in this row is that of its edges, clipped to the row.
                let is_in_row =
                    |[from, to]: &[Vec2; 2]| from.y.max(to.y) >= top && from.y.min(to.y) <= bottom;
                for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(is_in_row) {
                    let slant = (to.x - from.x) / (to.y - from.y);
                    for end in [from, to] {
                        let past = end.y.clamp(top, bottom) - end.y;
                        let x = if past == 0.0 { end.x } else { end.x + past * slant };
                        (left, right) = (left.min(x), right.max(x));
                    }
                }
                let run = [(left - margin) as usize, ((right + margin) as usize + 1).min(size.x)];
                row.extend((left <= right).then_some(run));
            }
        }
        for row in &mut rows {
            row.sort_unstable();
            row.dedup_by(|next, last| {
                let touches = next[0] <= last[1];
                last[1] = if touches { last[1].max(next[1]) } else { last[1] };
                touches
            });
        }
        Self { to_cells, rows, width: size.x }
    }
}

struct PlacedIsland {
    index: usize,
    scale: f32,
    mask: IslandMask,
    place: [usize; 2],
}

/// The cells that are taken. Each cell holds the end of the last taken run that starts at or before
/// it in its row, so that a blocked island can skip straight past the obstacle.
struct Occupancy(Vec<Vec<u16>>);

impl Occupancy {
    /// Returns the lowest free place within `rows`, and among those the leftmost.
    fn find_room(&self, mask: &IslandMask, rows: Range<usize>) -> Option<[usize; 2]> {
        let (side, height, mut blocker) = (self.0.len(), mask.rows.len(), 0);
        (rows.start..(rows.end + 1).checked_sub(height)?).find_map(|y| {
            let mut x = 0;
            'sliding: while x + mask.width <= side {
                // The row that blocked the island last is the likeliest to block it again.
                for row in (blocker..height).chain(0..blocker) {
                    for &[from, to] in &mask.rows[row] {
                        let taken_to = usize::from(self.0[y + row][x + to - 1]);
                        if taken_to > x + from {
                            (x, blocker) = (taken_to - from, row);
                            continue 'sliding;
                        }
                    }
                }
                return Some([x, y]);
            }
            None
        })
    }

    fn take(&mut self, &PlacedIsland { ref mask, place: [x, y], .. }: &PlacedIsland) {
        for (row, runs) in self.0[y..].iter_mut().zip(&mask.rows) {
            for &[from, to] in runs {
                row[x + from..].iter_mut().for_each(|end| *end = (*end).max((x + to) as u16));
            }
        }
    }
}

/// Returns the rotation at which the island's bounding box is smallest.
fn tightest_angle(shape: &IslandShape) -> f32 {
    let area = |angle: &f32| {
        let rotation = Vec2::from_angle(*angle);
        let all = || shape.as_flattened().iter().map(|at| rotation.rotate(*at));
        (all().fold(Vec2::MIN, Vec2::max) - all().fold(Vec2::MAX, Vec2::min)).element_product()
    };
    let angles = (0..16).map(|step| step as f32 * PI / 32.0);
    angles.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(0.0)
}

/// Returns each island's transform to texels, or `None` if there are too many to fit.
pub fn pack(shapes: &[IslandShape], side_px: u32, gutter_px: f32) -> Option<Vec<Affine2>> {
    let in_rows = shapes.len() > VERY_MANY;
    let side = if in_rows { side_px } else { side_px.min(MAX_CELLS) } as usize;
    let cell_px = side_px as f32 / side as f32;
    let area = |shape: &IslandShape| -> f32 {
        shape.iter().map(|&[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum()
    };
    let mut order = Vec::from_iter(shapes.iter().map(area).zip(0..));
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let angles: Vec<f32> = shapes.iter().map(tightest_angle).collect();
    let rotations = match shapes.len() {
        ..MANY => 24,
        MANY..600 => 4,
        _ => 1,
    };
    let lowest = |occupancy: &Occupancy, index: usize, scale: f32, floor: usize| {
        let (mut best, mut limit) = (None, side);
        for rotation in 0..rotations {
            let angle = angles[index] + 2.0 * PI * rotation as f32 / rotations as f32;
            let transform =
                Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, Vec2::ZERO);
            let mask = IslandMask::rasterize(&shapes[index], transform, gutter_px / 2.0 / cell_px);
            if let Some(place) = occupancy.find_room(&mask, floor..limit) {
                limit = place[1] + mask.rows.len() - 1;
                best = Some(PlacedIsland { index, scale, mask, place });
            }
        }
        best
    };
    let empty = || Occupancy(vec![vec![0; side]; side]);
    let pack_at = |scale: f32| {
        let (mut occupancy, mut floor) = (empty(), 0);
        let placed = |&(_, index)| {
            let placed = lowest(&occupancy, index, scale, floor)?;
            occupancy.take(&placed);
            floor = if in_rows { placed.place[1].saturating_sub(2) } else { 0 };
            Some(placed)
        };
        order.iter().map(placed).collect::<Option<Vec<PlacedIsland>>>()
    };
    // At this scale the islands' area would equal the square's.
    let full = side as f32 / order.iter().map(|(area, _)| area).sum::<f32>().max(1e-20).sqrt();
    let mut scales = [0.75, 0.5, 0.25, 0.06].map(|share| share * full).into_iter();
    let (mut fits, mut all) = scales.find_map(|scale| Some((scale, pack_at(scale)?)))?;
    let mut fails = (1.5 * fits).min(0.9 * full);
    for _ in 0..BISECTIONS {
        let scale = fits.midpoint(fails);
        match pack_at(scale) {
            Some(better) => (fits, all) = (scale, better),
            None => fails = scale,
        }
    }
    // Spare room goes to whichever island can use it.
    for growth in GROWTHS.into_iter().filter(|_| shapes.len() < MANY) {
        for at in 0..all.len() {
            let (mut others, index, scale) = (empty(), all[at].index, all[at].scale);
            all.iter().filter(|it| it.index != index).for_each(|it| others.take(it));
            let scale = Some(growth * scale).filter(|scale| *scale < MAX_GROWTH * fits);
            if let Some(grown) = scale.and_then(|scale| lowest(&others, index, scale, 0)) {
                all[at] = grown;
            }
        }
    }
    all.sort_by_key(|placed| placed.index);
    let transform = |PlacedIsland { mask, place, .. }| {
        let moved = Affine2::from_translation(Vec2::from(place.map(|cells| cells as f32)));
        Affine2::from_scale(Vec2::splat(cell_px)) * moved * mask.to_cells
    };
    Some(all.into_iter().map(transform).collect())
}
