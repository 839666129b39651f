//! Removes thin straight lines that are no part of the figure: a turnaround's guides, ruled or
//! squared paper, and the ground line under its feet.

use glam::IVec2;

use super::marks::Marks;
use super::raster::{Mask, bounding_box, quantile};
use crate::picture::PixelBox;

/// A ruled line is at most this thick, as a share of the page's longer side.
const THICKNESS_SHARE: f32 = 0.006;
/// A ruled line has at most this slope away from level or upright.
const MOST_SLOPE: f32 = 0.04;
/// A ruled line may have breaks this long, as it does beside darker ink.
const BREAK_PX: i32 = 8;

impl Marks {
    /// Removes ruled lines, and returns whether there were any.
    pub fn remove_ruled_lines(&mut self, page: &Mask) -> bool {
        let Some(extent) = bounding_box(page.rim()) else { return false };
        let thickest_px = (THICKNESS_SHARE * extent.size_px().max_element() as f32).max(3.0) as i32;
        let mut ruled = Vec::new();
        // A figure's staff may be nearly as tall as the page, so an upright line must cross it all.
        for (along, least_share) in [(IVec2::X, 0.8), (IVec2::Y, 0.98)] {
            let across = IVec2::ONE - along;
            let run_px = |at: IVec2, step: IVec2| {
                (1..=thickest_px).take_while(|&px| self.mask.at(at + step * px)).count() as i32
            };
            let thin = Mask::from_fn(page.size_px(), |at| {
                self.mask.at(at) && run_px(at, across) + run_px(at, -across) < thickest_px
            });
            let page_px = extent.size_px().as_ivec2().dot(along) as f32;
            for line in straight_runs(&self.mask, &thin, extent, along) {
                let on_thin = || line.iter().copied().filter(|&at| thin.at(at));
                let is_ruled = line.len() as f32 >= least_share * page_px
                    || (along == IVec2::X && self.is_ground_line(&line, thickest_px));
                if !is_ruled || 3 * on_thin().count() < line.len() {
                    continue;
                }
                // The figure's own ink stays where it runs along a paler guide.
                let darkest = 1.5 * quantile(on_thin().map(|at| self.contrast.at(at)), 0.7);
                let section = |at: IVec2| {
                    (-run_px(at, -across)..=run_px(at, across)).map(move |step| at + across * step)
                };
                let pixels = on_thin().flat_map(section);
                ruled.extend(pixels.filter(|&at| self.contrast.at(at) < darkest));
            }
        }
        self.mask.set(&ruled, false);
        !ruled.is_empty()
    }

    /// Whether something stands on a line, nothing hangs from it, and both of its ends are bare.
    fn is_ground_line(&self, line: &[IVec2], thickest_px: i32) -> bool {
        let is_met = |stretch: &[IVec2], rows: i32| {
            stretch.iter().any(|&at| self.mask.at(at + IVec2::Y * rows))
        };
        let is_bare = |end: &[IVec2]| (2..5).all(|times| !is_met(end, -times * thickest_px));
        let end_px = line.len() / 20 + 1;
        is_met(line, -2 * thickest_px)
            && !is_met(line, 3 * thickest_px)
            && is_bare(&line[..end_px])
            && is_bare(&line[line.len() - end_px..])
    }
}

/// Finds long straight runs of marks in about the direction `along`, by a Hough transform of
/// `thin`.
fn straight_runs(marks: &Mask, thin: &Mask, page: PixelBox, along: IVec2) -> Vec<Vec<IVec2>> {
    let (across, size_px) = (IVec2::ONE - along, page.size_px().as_ivec2());
    let (length_px, breadth_px) = (size_px.dot(along), size_px.dot(across));
    let places = thin.points().map(|at| ((at - page.min).dot(along), (at - page.min).dot(across)));
    let (places, mut runs) = (Vec::from_iter(places), Vec::new());
    let most_rise_px = (MOST_SLOPE * length_px as f32) as i32;
    for rise_px in -most_rise_px..=most_rise_px {
        let mut votes = vec![0; (breadth_px + 2 * most_rise_px) as usize];
        for &(step, offset) in &places {
            votes[(offset - step * rise_px / length_px + most_rise_px) as usize] += 1;
        }
        let offsets = (-most_rise_px..).zip(votes).filter(|(_, votes)| 4 * votes > length_px);
        for (offset, _) in offsets {
            let point =
                |step| page.min + along * step + across * (offset + step * rise_px / length_px);
            // A line that is drawn by hand wavers by a pixel.
            let mark = |step| {
                let nearby = [0, 1, -1].map(|aside| point(step) + across * aside);
                nearby.into_iter().find(|&at| marks.at(at))
            };
            let met = Vec::from_iter((0..length_px).filter_map(mark));
            let unbroken = met.chunk_by(|a, b| (*b - *a).dot(along) <= BREAK_PX);
            runs.extend(unbroken.filter(|run| 4 * run.len() > length_px as usize).map(Vec::from));
        }
    }
    runs
}
