//! Removes the shadow that a figure stands in.
//!
//! A shadow has the paper's own hue. A grey figure has that too, so a shadow must also lie flat at
//! the figure's feet, and be paler than the figure.

use glam::IVec2;

use super::marks::Marks;
use super::raster::{Mask, bounding_box, quantile};

/// A shadow on the ground starts within this share of the figure's height from its bottom.
const FOOT_SHARE: f32 = 0.3;
/// A shadow is at least this many times as wide as it is high.
const FLATNESS: u32 = 3;

impl Marks {
    /// Removes a shadow at the figure's feet, and returns whether there was one.
    pub fn remove_ground_shadow(&mut self) -> bool {
        let blobs = self.mask.blobs();
        let Some(figure) = blobs.iter().max_by_key(|blob| blob.points.len()) else { return false };
        let height_px = figure.extent.size_px().y as f32;
        let knee_row = figure.extent.max.y - (FOOT_SHARE * height_px) as i32;
        let upper = || figure.points.iter().copied().filter(|at| at.y < knee_row);
        let is_grey = 2 * upper().filter(|&at| self.shadow_like.at(at)).count() > upper().count();
        let figure_contrast = quantile(upper().map(|at| self.contrast.at(at)), 0.5);
        let most_contrast = if is_grey { 0.8 * figure_contrast } else { f32::MAX };

        let low = Mask::from_fn(self.mask.size_px(), |at| {
            at.y >= knee_row && self.shadow_like.at(at) && self.contrast.at(at) < most_contrast
        });
        // Opening the mask drops whatever is as thin as a line, such as the soft edge of a leg.
        let broad = low.eroded(1).dilated(1);
        let (near_paper, mut found) =
            (self.mask.map(|is_marked| !is_marked).dilated(2), Vec::new());
        for patch in broad.blobs() {
            let points = || patch.points.iter().copied();
            let rim: Vec<IVec2> = points().filter(|&at| broad.is_on_rim(at)).collect();
            let open = rim.iter().filter(|&&at| near_paper.at(at)).count();
            let size_px = patch.extent.size_px();
            // A leg of the same grey goes on upward, and a drawn boot has a line round it.
            let is_low = patch.extent.min.y > knee_row
                && patch.extent.max.y as f32 > figure.extent.max.y as f32 - 0.1 * height_px;
            let thickness_px = patch.points.len() as f32 / size_px.x as f32;
            if is_low && 2 * open > rim.len() && thickness_px > 0.015 * height_px {
                found.push(patch);
            }
        }
        let points = || found.iter().flat_map(|patch| patch.points.iter().copied());
        let Some(extent) = bounding_box(points()) else { return false };
        // Grey feet or a plinth may be flat too, but most of those lie right under the figure.
        let is_beside_or_behind = |at: &IVec2| {
            let above = (1..).map(|rows| *at - IVec2::Y * rows).find(|&above| !low.at(above));
            above.is_some_and(|above| !self.mask.at(above - IVec2::Y))
        };
        let widest_px = found.iter().map(|patch| patch.extent.size_px().x).max().unwrap_or(0);
        if widest_px < FLATNESS * extent.size_px().y / 2
            || extent.size_px().x < FLATNESS * extent.size_px().y
            || 3 * extent.intersection(figure.extent).size_px().x < figure.extent.size_px().x
            || 2 * points().filter(is_beside_or_behind).count() < points().count()
        {
            return false;
        }
        let darkest = 1.15 * quantile(points().map(|at| self.contrast.at(at)), 0.98);
        for at in low.points().filter(|at| at.y >= extent.min.y - 2) {
            if self.contrast.at(at) <= darkest {
                self.mask.put(at, false);
            }
        }
        true
    }
}
