//! The marks on a page: the pixels that are opaque, or else that differ from its paper.

use glam::Vec3;

use super::paper::{could_be_shaded_paper, paper_colors};
use super::raster::{Mask, Raster, quantile};

/// The least distance in Oklab that sets a mark apart from even the plainest paper.
const LEAST_CONTRAST: f32 = 0.035;
/// A background on which a mark would need more contrast than this is too busy to be paper.
const MOST_CONTRAST: f32 = 0.175;

/// A picture at the size at which its outline is looked for.
pub struct SearchImage {
    pub oklab: Raster<Vec3>,
    /// How opaque each pixel is, from 0 to 1.
    pub alpha: Raster<f32>,
}

#[derive(Clone)]
pub struct Marks {
    pub mask: Mask,
    /// Each pixel's distance in Oklab from the paper's colour, or on a clear background its alpha.
    pub contrast: Raster<f32>,
    /// The marks that could be a shadow on the paper.
    pub shadow_like: Mask,
}

impl Marks {
    /// Finds marks by alpha if some of `page` is clear, and otherwise by colour. Returns `None` if
    /// the page's border is not plain enough to be paper.
    pub fn find(image: &SearchImage, page: &Mask) -> Option<Self> {
        let clear = page.zip_with(&image.alpha, |is_on_page, alpha| is_on_page && alpha < 0.5);
        if clear.count() > page.count() / 200 {
            Some(Self::by_alpha(image, page))
        } else {
            Self::by_color(image, page)
        }
    }

    fn by_alpha(image: &SearchImage, page: &Mask) -> Self {
        let contrast =
            image.alpha.zip_with(page, |alpha, is_on_page| alpha * f32::from(is_on_page));
        // A pencil's layer may be nowhere opaque.
        let visible = contrast.map(|alpha| alpha > 0.1);
        let fullest = quantile(visible.points().map(|at| contrast.at(at)), 0.95).max(0.2);
        let threshold = fullest / 2.0;
        let mask = contrast.map(|alpha| alpha >= threshold);
        // On a clear background, a shadow is dark and partly transparent.
        let is_shadow = |at| contrast.at(at) < 0.9 * fullest && image.oklab.at(at).x < 0.5;
        let shadow_like = Mask::from_fn(mask.size_px(), |at| mask.at(at) && is_shadow(at));
        Self { mask, contrast, shadow_like }
    }

    fn by_color(image: &SearchImage, page: &Mask) -> Option<Self> {
        let (border, size_px) = (page.rim(), page.size_px());
        let paper = paper_colors(&image.oklab, page, &border);
        let color_at = |at| if page.at(at) { image.oklab.at(at) } else { paper.at(at) };
        let colors = Raster::from_fn(size_px, color_at);
        let contrast = colors.zip_with(&paper, Vec3::distance);
        let spread = |share| quantile(border.iter().map(|&at| contrast.at(at)), share);
        // The threshold lies well above the border's noise. The lower quantile decides if much of
        // the border is table or shadow.
        let threshold = (2.5 * spread(0.8)).min(5.0 * spread(0.4)).max(LEAST_CONTRAST);
        if threshold > MOST_CONTRAST {
            return None;
        }

        // The faint side of a soft edge, and a JPEG's ripples beside it, are paper.
        let (faintest, strongest) = (contrast.min_filter(2), contrast.max_filter(2));
        let is_fringe =
            |at| faintest.at(at) < threshold && strongest.at(at) > 2.5 * contrast.at(at);
        let mut mask = Mask::from_fn(size_px, |at| contrast.at(at) >= threshold && !is_fringe(at));
        remove_grain(&mut mask, &contrast, threshold);
        let is_shadow = |at| could_be_shaded_paper(colors.at(at), paper.at(at));
        let shadow_like = Mask::from_fn(size_px, |at| mask.at(at) && is_shadow(at));
        Some(Self { mask, contrast, shadow_like })
    }
}

/// Removes small, faint marks: the paper's grain, a camera's noise and smudges. They would be taken
/// for the pieces of a broken line.
fn remove_grain(mask: &mut Mask, contrast: &Raster<f32>, threshold: f32) {
    let ink = quantile(mask.points().map(|at| contrast.at(at)), 0.9);
    let (least, all_px) = ((2.0 * threshold).max(0.25 * ink).min(ink), mask.count());
    for blob in mask.blobs() {
        let is_faint = blob.points.iter().all(|&at| contrast.at(at) < least);
        if is_faint && 20 * blob.points.len() < all_px {
            mask.set(&blob.points, false);
        }
    }
}
