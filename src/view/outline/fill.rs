//! Fills a line drawing despite small gaps in its lines, and leaves the holes of a solid shape
//! open.
//!
//! A pixel's *clearance* is its distance from the nearest mark. The paper is flooded from the
//! greatest clearance down, as in a watershed transform, and each flooded region is a *basin*. Two
//! basins meet at a *saddle*, the narrowest place on the way between them. They become one unless
//! that is a *gap*: a narrow saddle between the ends of strokes. What never joins the paper round
//! the drawing is inside it. No mark is thickened, so the notch between two legs stays as it was
//! drawn.

use glam::{IVec2, UVec2, Vec2};
use imageproc::union_find::DisjointSetForest;

use super::raster::{Mask, Raster, SIDES, bounding_box};
use crate::picture::PixelBox;

/// Half the widest gap that is closed, as a share of the drawing's length.
const GAP_SHARE: f32 = 0.035;
/// Half the broadest stroke, as a share of the drawing's length.
const STROKE_SHARE: f32 = 0.018;
/// Half the widest space between the lines of a hatching, as a share of the drawing's length.
const HATCH_SHARE: f32 = 0.008;
/// A gap over this share of the widest allowed is closed only if both strokes point across it.
const SMALL_GAP_SHARE: f32 = 0.3;
/// A gap's clearance is at most this share of the greatest in the basin on either side.
const GAP_NARROWING: f32 = 0.65;
/// A basin that makes up this share of a shape is its body. Any narrow saddle of a body is a gap.
const BODY_SHARE: f32 = 0.4;
/// Marks are a drawing if this share of the filled shape is paper between thin lines. The holes
/// among antlers and legs come to much less.
const LEAST_PAPER_SHARE: f32 = 0.3;
/// This share replaces [`LEAST_PAPER_SHARE`] for paper that is enclosed only by closing a gap.
const LEAST_GAPPED_SHARE: f32 = 0.45;

pub struct FilledDrawing {
    pub mask: Mask,
    /// Whether the marks counted as a line drawing. If not, `mask` is just the marks.
    pub was_filled: bool,
    /// The parts of `mask` that are broader than a stroke.
    pub broad: Mask,
}

/// Returns the parts of a mask into which a disc of `radius_px` fits: a morphological opening.
fn broad_parts(mask: &Mask, radius_px: f32) -> Mask {
    let cores = mask.map(|is_set| !is_set).distances_px().map(|depth_px| depth_px > radius_px);
    cores.dilated(radius_px.ceil() as u32).zip_with(mask, |is_near, is_set| is_near && is_set)
}

/// Fills `marks` if they are a line drawing, and otherwise returns them as they are.
pub fn fill_drawing(marks: &Mask) -> FilledDrawing {
    let Some(extent) = bounding_box(marks.points()) else {
        return FilledDrawing { mask: marks.clone(), was_filled: false, broad: marks.clone() };
    };
    // The length is capped, since a row of views is much wider than any one of them is long.
    let size_px = extent.size_px().as_vec2();
    let length_px = size_px.max_element().min(1.5 * size_px.min_element());
    // `ink` is a copy with paper all round, since a drawing may touch the picture's edge.
    let area = extent.grown((2.0 * GAP_SHARE * length_px) as i32 + 4);
    let ink = Mask::from_fn(area.size_px(), |at| marks.at(at + area.min));
    let restored = |mask: &Mask| Mask::from_fn(marks.size_px(), |at| mask.at(at - area.min));

    let stroke_px = (STROKE_SHARE * length_px).max(2.0);
    let broad = broad_parts(&ink, stroke_px);
    let near_broad = broad.dilated(2);
    let clearance_px = ink.distances_px();
    let hatch_px = HATCH_SHARE * length_px;
    let hatched = clearance_px.map(|px| px > hatch_px).distances_px().map(|px| px > hatch_px + 1.0);

    let inside = inner_paper(&clearance_px, GAP_SHARE * length_px);
    // `paper_px` weights the enclosed paper by its least share, so that it reaches the area of
    // `shape` just when the marks count as a drawing.
    let (mut shape, mut paper_px) = (ink.clone(), 0.0);
    for basin in inside.blobs() {
        let rim = || basin.points.iter().copied().filter(|&at| inside.is_on_rim(at));
        let is_thin_walled = 3 * rim().filter(|&at| !near_broad.at(at)).count() > rim().count();
        let has_gap = rim().any(|at| clearance_px.at(at) > 1.5);
        if is_thin_walled {
            let least_share = if has_gap { LEAST_GAPPED_SHARE } else { LEAST_PAPER_SHARE };
            paper_px += basin.points.len() as f32 / least_share;
        }
        if is_thin_walled || basin.points.len() as f32 <= (2.0 * stroke_px).powi(2) {
            shape.set(&basin.points, true);
        }
    }
    for at in hatched.points().filter(|&at| !near_broad.at(at)) {
        paper_px += f32::from(!shape.at(at)) / LEAST_PAPER_SHARE;
        shape.put(at, true);
    }
    if paper_px < shape.count() as f32 {
        return FilledDrawing { mask: marks.clone(), was_filled: false, broad: restored(&broad) };
    }
    let broad = restored(&broad_parts(&shape, stroke_px));
    FilledDrawing { mask: restored(&shape), was_filled: true, broad }
}

/// Returns the paper inside the lines, once gaps with a clearance of up to `gap_px` are closed.
fn inner_paper(clearance_px: &Raster<f32>, gap_px: f32) -> Mask {
    let is_gap = |saddle: IVec2| {
        let is_small = clearance_px.at(saddle) <= SMALL_GAP_SHARE * gap_px;
        is_between_ends(clearance_px, saddle) && (is_small || is_in_line(clearance_px, saddle))
    };
    let mut inside = enclosed(clearance_px, gap_px, is_gap);
    // One open foot must not empty the whole figure, so a body is closed at any narrow saddle.
    let widest = enclosed(clearance_px, gap_px, |_| true);
    let mut shape_px = Raster::from_fn(inside.size_px(), |_| 0);
    for shape in widest.zip_with(clearance_px, |is_inside, px| is_inside || px == 0.0).blobs() {
        shape.points.iter().for_each(|&at| shape_px.put(at, shape.points.len()));
    }
    for basin in widest.blobs() {
        let kept_px = basin.points.iter().filter(|&&at| inside.at(at)).count();
        let lost_px = basin.points.len() - kept_px;
        if lost_px as f32 >= BODY_SHARE * shape_px.at(basin.points[0]) as f32 {
            inside.set(&basin.points, true);
        }
    }
    inside
}

/// Whether a saddle lies between the ends of strokes, beyond which the paper opens out at once.
/// Between two rounded feet it opens out slowly.
fn is_between_ends(clearance_px: &Raster<f32>, saddle: IVec2) -> bool {
    let own_px = clearance_px.at(saddle);
    let reach_px = 1.5 * own_px + 5.0;
    let widest_px = disc(saddle, reach_px).map(|at| clearance_px.at(at)).fold(0.0, f32::max);
    widest_px > 0.7 * own_px.hypot(reach_px)
}

/// Whether the marks round a saddle lie on one line through it, as the parts of a broken stroke do.
/// A hand that is held near the head leaves a saddle too, but the head's line runs along it.
fn is_in_line(clearance_px: &Raster<f32>, saddle: IVec2) -> bool {
    let marks = disc(saddle, 1.5 * clearance_px.at(saddle) + 3.0);
    let marks = marks.filter(|&at| clearance_px.at(at) == 0.0);
    // With their angles doubled, opposite directions agree.
    let units = marks.map(|at| (at - saddle).as_vec2().normalize());
    let (sum, count) = units.fold((Vec2::ZERO, 0.0), |(sum, n), it| (sum + it.rotate(it), n + 1.0));
    sum.length() > 0.75 * count
}

fn disc(middle: IVec2, radius_px: f32) -> impl Iterator<Item = IVec2> {
    let square = PixelBox::at(middle, UVec2::ONE).grown(radius_px as i32).points();
    square.filter(move |at| at.distance_squared(middle) as f32 <= radius_px * radius_px)
}

/// Returns the paper that the outside reaches only through narrow saddles that `is_gap` accepts.
fn enclosed(clearance_px: &Raster<f32>, gap_px: f32, is_gap: impl Fn(IVec2) -> bool) -> Mask {
    let (area, size_px) = (clearance_px.area(), clearance_px.size_px());
    // Basins are numbered from 1, and the first is the paper round the drawing.
    const OUTSIDE: usize = 1;
    let mut basins = Raster::from_fn(size_px, |_| 0);
    let mut peaks_px = vec![0.0, f32::MAX];
    let open = clearance_px.map(|px| px > gap_px);
    for blob in open.blobs() {
        let basin = if blob.extent == area { OUTSIDE } else { peaks_px.len() };
        peaks_px.push(f32::MAX);
        blob.points.iter().for_each(|&at| basins.put(at, basin));
    }
    let narrow = clearance_px.map(|px| px > 0.0 && px <= gap_px);
    let mut narrow = Vec::from_iter(narrow.points());
    narrow.sort_by_cached_key(|&at| std::cmp::Reverse(clearance_px.at(at).to_bits()));

    let mut joined = DisjointSetForest::new(peaks_px.len() + narrow.len());
    let mut in_gap = open.map(|_| false);
    for at in narrow {
        let own_px = clearance_px.at(at);
        let flooded = SIDES.map(|side| at + side).into_iter().filter(|&near| basins.at(near) > 0);
        let uphill =
            flooded.clone().max_by(|&a, &b| clearance_px.at(a).total_cmp(&clearance_px.at(b)));
        let own = uphill.map_or(peaks_px.len(), |near| basins.at(near));
        peaks_px.extend(uphill.is_none().then_some(own_px));
        for near in flooded {
            let [first, second] = [own, basins.at(near)].map(|basin| joined.root(basin));
            if first == second || in_gap.at(at) {
                continue;
            }
            let is_narrow = own_px < GAP_NARROWING * peaks_px[first].min(peaks_px[second]);
            if is_narrow && (own_px < 1.5 || is_gap(at)) {
                disc(at, own_px + 3.0).for_each(|near| in_gap.put(near, true));
            } else {
                joined.union(first, second);
                peaks_px[joined.root(first)] = peaks_px[first].max(peaks_px[second]);
            }
        }
        basins.put(at, own);
    }
    Mask::from_fn(size_px, |at| basins.at(at) > 0 && !joined.find(basins.at(at), OUTSIDE))
}
