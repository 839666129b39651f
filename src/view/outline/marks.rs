//! The marks on a page: the pixels that are opaque, or else that differ from its paper.

use glam::Vec3;

use super::grid::{Mask, Raster, quantile};
use super::paper::{is_shade_of, paper_colors};

/// In Oklab: the least that sets a mark apart from even the plainest paper.
const LEAST_CONTRAST: f32 = 0.035;
/// In Oklab: a background on which a mark would need more contrast than this is no paper.
const MOST_CONTRAST: f32 = 0.175;

/// A picture at the size at which its outline is looked for.
pub struct Scan {
    pub oklab: Raster<Vec3>,
    /// How opaque each pixel is, from 0 to 1.
    pub alpha: Raster<f32>,
}

#[derive(Clone)]
pub struct Marks {
    pub mask: Mask,
    /// How far each pixel is from the paper's colour, in Oklab, or else its alpha.
    pub contrast: Raster<f32>,
    /// The marks whose colour the paper could have in another light.
    pub shade_like: Mask,
}

impl Marks {
    /// `None` if the border of `page` is not plain enough to be paper.
    pub fn on(scan: &Scan, page: &Mask) -> Option<Self> {
        let clear = page.with(&scan.alpha, |is_on_page, alpha| is_on_page && alpha < 0.5);
        if clear.count() > page.count() / 200 {
            Some(Self::by_alpha(scan, page))
        } else {
            Self::by_color(scan, page)
        }
    }

    fn by_alpha(scan: &Scan, page: &Mask) -> Self {
        let contrast = scan.alpha.with(page, |alpha, is_on_page| alpha * f32::from(is_on_page));
        // A pencil's layer may be nowhere opaque.
        let visible = contrast.map(|alpha| alpha > 0.1);
        let fullest = quantile(visible.points().map(|at| contrast.at(at)), 0.95).max(0.2);
        let threshold = fullest / 2.0;
        let mask = contrast.map(|alpha| alpha >= threshold);
        let is_veil = |at| contrast.at(at) < 0.9 * fullest && scan.oklab.at(at).x < 0.5;
        let shade_like = Mask::from_fn(mask.size_px(), |at| mask.at(at) && is_veil(at));
        Self { mask, contrast, shade_like }
    }

    fn by_color(scan: &Scan, page: &Mask) -> Option<Self> {
        let (border, size_px) = (page.rim(), page.size_px());
        let paper = paper_colors(&scan.oklab, page, &border);
        let colors =
            Raster::from_fn(
                size_px,
                |at| {
                    if page.at(at) { scan.oklab.at(at) } else { paper.at(at) }
                },
            );
        let contrast = colors.with(&paper, Vec3::distance);
        let spread = |share| quantile(border.iter().map(|&at| contrast.at(at)), share);
        // The lower quantile serves a border of which much is table or shadow.
        let threshold = (2.5 * spread(0.8)).min(5.0 * spread(0.4)).max(LEAST_CONTRAST);
        if threshold > MOST_CONTRAST {
            return None;
        }

        // The faint side of a soft edge, and a JPEG's ripples beside it, are paper.
        let (faintest, strongest) = (contrast.least_within(2), contrast.greatest_within(2));
        let is_fringe =
            |at| faintest.at(at) < threshold && strongest.at(at) > 2.5 * contrast.at(at);
        let mut mask = Mask::from_fn(size_px, |at| contrast.at(at) >= threshold && !is_fringe(at));
        remove_grain(&mut mask, &contrast, threshold);
        let shade_like =
            Mask::from_fn(size_px, |at| mask.at(at) && is_shade_of(colors.at(at), paper.at(at)));
        Some(Self { mask, contrast, shade_like })
    }
}

/// Leaves out small, faint marks: the paper's grain, a camera's noise and smudges. They would be taken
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
