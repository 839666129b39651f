//! Measures how unlike two figures look to a player, by their outlines and by their colours.
//!
//! An *appearance* is a figure's cell, blurred as a glance blurs it, on a small grid that is scaled to the
//! figure and stands at its feet. Two grids are compared cell by cell, and the figures' sizes apart from that.
//! The weights were chosen to fit 120 model-labelled pairs, which the tests do not use.

use glam::{IVec2, Vec2, Vec4, Vec4Swizzles};

use super::lost_outline::perceived;
use super::small_cell::SmallCell;
use crate::view::Vision;

const GRID: usize = 28;
/// The grid is so much larger than the figure's longer side.
const GRID_ROOM: f32 = 1.2;
/// The blur's standard deviation, in the player's pixels. It is at least half a cell of the grid.
const BLUR_PX: f32 = 0.8;
/// A cell's colour is compared with the most alike one within so many cells. Otherwise a beard that is only
/// a little lower would count as a change of colour.
const SLACK_CELLS: i32 = 2;
/// What each cell of that slack adds to the distance between two colours, in Oklab.
const SLACK_COST: f32 = 0.01;
/// A cell with less coverage has no colour to match.
const LEAST_COVERAGE: f32 = 0.2;
/// A figure of this length shows half of its differences in hue. The eye loses hue in small things first.
const HALF_HUE_PX: f32 = 40.0;
/// Players know figures by hue more than by lightness, which the light changes.
const HUE_WEIGHT: f32 = 3.0;
/// The distances in Oklab that count as much as no shared area at all, and as the greatest difference in size.
const SHAPE_WEIGHT: f32 = 0.3;
const SIZE_WEIGHT: f32 = 0.2;
/// The distance in Oklab that is reported as a difference of 0.63.
const UNIT: f32 = 0.137;

pub struct Appearance {
    /// The figure's longer side, in the player's pixels.
    length_px: f32,
    /// Each cell's colour as it is perceived, and its coverage.
    cells: Vec<Vec4>,
}

/// How unlike two figures are. Each number runs from 0, for the same, toward 1.
#[derive(Clone, Copy, Debug)]
pub struct Unlikeness {
    pub overall: f32,
    pub outline: f32,
    pub color: f32,
}

impl Appearance {
    pub fn new(cell: &SmallCell, vision: Vision) -> Self {
        let picture = &cell.drawn.picture;
        let Some(extent) = picture.extent(|pixel| pixel.alpha >= 64) else {
            return Self { length_px: 0.0, cells: vec![Vec4::ZERO; GRID * GRID] };
        };
        let pixels = Vec::from_iter(extent.points().map(|at| {
            let pixel = picture.at(at);
            vision.seen_linear(pixel.color.linear()).extend(1.0) * f32::from(pixel.alpha) / 255.0
        }));
        let size_px = extent.size_px();
        let weighted =
            extent.points().zip(&pixels).map(|(at, it)| (at - extent.min).x as f32 * it.w);
        let middle_px = weighted.sum::<f32>() / pixels.iter().map(|it| it.w).sum::<f32>() + 0.5;
        let length_px = size_px.max_element() as f32;
        let pitch_px = GRID_ROOM * length_px / GRID as f32;
        let corner_px =
            Vec2::new(middle_px, size_px.y as f32 - 0.5 * length_px) - 0.5 * GRID_ROOM * length_px;
        let blur_px = (BLUR_PX * cell.scale).max(0.5 * pitch_px).max(0.5);
        // This blurs one line of pixels, and samples it at one line of the grid.
        let blurred = |first_px: f32, index: usize, count: u32, pixel: &dyn Fn(usize) -> Vec4| {
            let at_px = first_px + (index as f32 + 0.5) * pitch_px;
            let near =
                IVec2::new((at_px - 3.0 * blur_px) as i32 - 1, (at_px + 3.0 * blur_px) as i32 + 1);
            let weight = |px: i32| (-0.5 * ((px as f32 + 0.5 - at_px) / blur_px).powi(2)).exp();
            let inside =
                (near.x.max(0)..near.y.min(count as i32)).map(|px| weight(px) * pixel(px as usize));
            inside.sum::<Vec4>() / (near.x..near.y).map(weight).sum::<f32>()
        };
        let rows = pixels.chunks(size_px.x as usize);
        let across = Vec::from_iter(rows.flat_map(|row| {
            (0..GRID).map(move |x| blurred(corner_px.x, x, size_px.x, &|px| row[px]))
        }));
        let length_px = length_px / cell.scale;
        let at_cell = |index: usize| {
            let sum = blurred(corner_px.y, index / GRID, size_px.y, &|px| {
                across[px * GRID + index % GRID]
            });
            perceived(sum.xyz() / sum.w.max(1e-6)).extend(sum.w)
        };
        Self { length_px, cells: (0..GRID * GRID).map(at_cell).collect() }
    }

    pub fn unlikeness(&self, other: &Self) -> Unlikeness {
        let length_px = self.length_px.midpoint(other.length_px);
        let hue = HUE_WEIGHT * length_px / (length_px + HALF_HUE_PX);
        let color =
            self.color_squares_to(other, hue).midpoint(other.color_squares_to(self, hue)).sqrt();
        let shape = self.share_outside(other).midpoint(other.share_outside(self));
        // Half a pixel of difference in length is only rounding.
        let gap_px = ((self.length_px - other.length_px).abs() - 0.5).max(0.0);
        let size = gap_px / self.length_px.max(other.length_px).max(1.0);
        let outline = (SHAPE_WEIGHT * shape).hypot(SIZE_WEIGHT * size);
        let [overall, outline, color] =
            [outline.hypot(color), outline, color].map(|it| 1.0 - (-it / UNIT).exp());
        Unlikeness { overall, outline, color }
    }

    /// Returns the share of this figure's area that the other does not cover.
    fn share_outside(&self, other: &Self) -> f32 {
        let outside = self.cells.iter().zip(&other.cells).map(|(a, b)| (a.w - b.w).max(0.0));
        outside.sum::<f32>() / self.cells.iter().map(|it| it.w).sum::<f32>().max(1e-6)
    }

    /// Returns the mean squared distance from each of this figure's colours to its best match in the other.
    fn color_squares_to(&self, other: &Self, hue_weight: f32) -> f32 {
        let (weights, side) = (Vec4::new(1.0, hue_weight, hue_weight, 0.0), GRID as i32);
        let within_slack = |at: i32| (at - SLACK_CELLS).max(0)..(at + SLACK_CELLS + 1).min(side);
        let (mut squares, mut coverage) = (0.0, 0.0);
        for (index, &own) in (0..).zip(&self.cells).filter(|(_, it)| it.w >= LEAST_COVERAGE) {
            let (at, mut least) = (IVec2::new(index % side, index / side), f32::INFINITY);
            for y in within_slack(at.y) {
                for x in within_slack(at.x) {
                    let near = other.cells[(y * side + x) as usize];
                    if near.w >= LEAST_COVERAGE {
                        let slack =
                            at.distance_squared(IVec2::new(x, y)) as f32 * SLACK_COST.powi(2);
                        least = least.min(((own - near) * weights).length_squared() + slack);
                    }
                }
            }
            if least.is_finite() {
                (squares, coverage) = (squares + own.w * least, coverage + own.w);
            }
        }
        squares / f32::max(coverage, 1e-6)
    }
}

impl Unlikeness {
    /// A player is likely to take one figure for the other below this.
    pub const CONFUSABLE: f32 = 0.45;

    pub fn is_confusable(self) -> bool {
        self.overall < Self::CONFUSABLE
    }

    /// Returns whether the outlines, and whether the colours, are too alike to tell the two apart alone.
    pub fn are_alike(self) -> [bool; 2] {
        [self.outline, self.color].map(|part| part < Self::CONFUSABLE)
    }

    pub fn verdict(self) -> &'static str {
        match self.are_alike() {
            _ if self.is_confusable() => "Easily confused: both outline and colour are alike.",
            [true, true] => "Barely distinct: neither outline nor colour would do alone.",
            [true, false] => "Alike in outline. Only colour tells them apart.",
            [false, true] => "Alike in colour. Only the outline tells them apart.",
            [false, false] => "Distinct in outline and in colour.",
        }
    }
}
