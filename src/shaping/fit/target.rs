//! The reference picture's outline on a grid, and the alignment that lays the figure over it.

use glam::{Affine2, IVec2, Vec2, Vec3};

use super::silhouette::{EdgePixel, Silhouette};
use crate::view::{Camera, Outline};

/// The margin round the outline, as a share of its length. It holds a figure that does not fit yet.
const MARGIN_SHARE: f32 = 0.2;

pub struct FitTarget {
    pub silhouette: Silhouette,
    pub edges: Vec<EdgePixel>,
    /// The outline's *length*, which is its longer side.
    pub length_px: f32,
    pub grid_from_picture: Affine2,
}

/// The scale and shift that lay the figure over the outline. They are in units of the outline's
/// length, so they hold on every grid.
#[derive(Clone, Copy)]
pub struct Alignment {
    /// A point in the middle of the figure, about which it is scaled.
    pub pivot_m: Vec3,
    pub lengths_per_m: f32,
    /// The offset from the middle of the outline to the pivot.
    pub shift: Vec2,
}

impl FitTarget {
    pub fn new(outline: &Outline, length_px: f32, is_mirrored: bool) -> Self {
        let (min, max) = (outline.extent.min.as_vec2(), outline.extent.max.as_vec2());
        let scale = length_px / (max - min).max_element();
        let size_px = ((max - min) * scale + 2.0 * MARGIN_SHARE * length_px).ceil();
        let grid_from_picture = Affine2::from_translation(size_px / 2.0)
            * Affine2::from_scale(Vec2::new(if is_mirrored { -scale } else { scale }, scale))
            * Affine2::from_translation(-(min + max) / 2.0);
        let picture_from_grid = grid_from_picture.inverse();
        // A pixel is inside if most of its 3 × 3 samples are.
        let is_inside = |at: IVec2| {
            let covers = |index: &i32| {
                let within = (IVec2::new(index % 3, index / 3).as_vec2() + 0.5) / 3.0;
                outline.covers(picture_from_grid.transform_point2(at.as_vec2() + within))
            };
            (0..9).filter(covers).count() > 4
        };
        let silhouette = Silhouette::new(size_px.as_uvec2(), is_inside);
        Self { edges: silhouette.edges(), silhouette, length_px, grid_from_picture }
    }

    pub fn pivot_px(&self, alignment: Alignment) -> Vec2 {
        self.silhouette.size_px().as_vec2() / 2.0 + alignment.shift * self.length_px
    }

    /// Returns a camera at `eye` that projects the figure onto this grid with this alignment.
    pub fn camera(&self, eye: Camera, alignment: Alignment) -> Camera {
        let focal_px = alignment.lengths_per_m * self.length_px * eye.depth_m(alignment.pivot_m);
        let centred = Camera { focal_px, center_px: Vec2::ZERO, ..eye };
        Camera {
            center_px: self.pivot_px(alignment) - centred.project_px(alignment.pivot_m),
            ..centred
        }
    }
}
