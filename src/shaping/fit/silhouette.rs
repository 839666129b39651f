//! A shape on a pixel grid, its edge, and measures of how it differs from another on the same grid.

use glam::{IVec2, UVec2, Vec2};
use imageproc::distance_transform::euclidean_squared_distance_transform;

use crate::board::difference::{ADDED, REMOVED};
use crate::color::Rgb;
use crate::picture::{Picture, Pixel, PixelBox};
use crate::view::binary_image;

const SHARED: Rgb = Rgb([0x8a, 0x90, 0x98]);

#[derive(Clone)]
pub struct Silhouette {
    grid: PixelBox,
    /// Each pixel's distance from the shape, which is 0 inside it.
    distances_px: Vec<f32>,
    /// The number of pixels inside the shape.
    pub area_px: f32,
}

/// A pixel of the shape that has a neighbour outside it.
#[derive(Clone, Copy)]
pub struct EdgePixel {
    pub pixel: IVec2,
    /// The point on the pixel's outer side.
    pub at_px: Vec2,
    /// The edge's normal, estimated from the clear pixels up to 2 away.
    pub outward: Vec2,
}

impl Silhouette {
    pub fn new(size_px: UVec2, is_inside: impl Fn(IVec2) -> bool) -> Self {
        let squares = euclidean_squared_distance_transform(&binary_image(size_px, is_inside));
        let distances_px: Vec<f32> = squares.iter().map(|&square| (square as f32).sqrt()).collect();
        let area_px = distances_px.iter().filter(|&&away_px| away_px == 0.0).count() as f32;
        Self { grid: PixelBox::at(IVec2::ZERO, size_px), distances_px, area_px }
    }

    pub fn size_px(&self) -> UVec2 {
        self.grid.size_px()
    }

    fn covers(&self, at: IVec2) -> bool {
        self.grid.index_of(at).is_some_and(|index| self.distances_px[index] == 0.0)
    }

    pub fn centroid_px(&self) -> Vec2 {
        let inside = self.grid.points().filter(|&at| self.covers(at));
        inside.map(|at| at.as_vec2() + 0.5).sum::<Vec2>() / self.area_px.max(1.0)
    }

    pub fn edges(&self) -> Vec<EdgePixel> {
        let is_clear = |at| self.grid.index_of(at).is_some() && !self.covers(at);
        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let edge = |pixel: IVec2| {
            let step = steps.into_iter().find(|&step| is_clear(pixel + step))?;
            let round = PixelBox::at(IVec2::ZERO, UVec2::ONE).grown(2).points();
            let pushes = round.filter(|&offset| is_clear(pixel + offset));
            let push: Vec2 =
                pushes.map(|offset| offset.as_vec2() / offset.length_squared() as f32).sum();
            let outward = push.normalize_or(step.as_vec2());
            Some(EdgePixel { pixel, at_px: pixel.as_vec2() + 0.5 + 0.5 * outward, outward })
        };
        self.grid.points().filter(|&at| self.covers(at)).filter_map(edge).collect()
    }

    fn pairs(&self, other: &Self) -> impl Iterator<Item = (f32, f32)> {
        self.distances_px.iter().copied().zip(other.distances_px.iter().copied())
    }

    /// Returns the area of the intersection.
    pub fn shared_px(&self, other: &Self) -> f32 {
        self.pairs(other).filter(|&pair| pair == (0.0, 0.0)).count() as f32
    }

    /// Returns the area of the intersection over that of the union.
    pub fn overlap(&self, other: &Self) -> f32 {
        let both_px = self.shared_px(other);
        both_px / (self.area_px + other.area_px - both_px).max(1.0)
    }

    /// Counts the pixels that only one shape has, as a share of this one's area. Each counts once
    /// more for every `far_px` that it lies from the other shape, up to five times in all.
    pub fn mismatch(&self, other: &Self, far_px: f32) -> f32 {
        let wrong = self.pairs(other).filter(|&(own, other)| (own == 0.0) != (other == 0.0));
        let cost = |(own, other): (f32, f32)| 1.0 + (own.max(other) / far_px).min(4.0);
        wrong.map(cost).sum::<f32>() / self.area_px.max(1.0)
    }

    /// Draws both shapes: grey where both are, green for this one alone, and pink for the other
    /// alone.
    pub fn difference_picture(&self, other: &Self) -> Picture {
        Picture::from_fn(self.size_px(), |at| match (self.covers(at), other.covers(at)) {
            (true, true) => Pixel::opaque(SHARED),
            (true, false) => Pixel::opaque(ADDED),
            (false, true) => Pixel::opaque(REMOVED),
            (false, false) => Pixel::CLEAR,
        })
    }
}
