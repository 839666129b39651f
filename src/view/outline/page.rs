//! Finds what belongs to the page and not to the figure: its margin or frame, and the table round
//! it.

use glam::{IVec2, Vec2};
use image::{GrayImage, Luma};
use imageproc::contrast::otsu_level;
use imageproc::drawing::draw_polygon_mut;
use imageproc::geometry::{contour_area, convex_hull, min_area_rect};
use imageproc::point::Point;

use super::marks::SearchImage;
use super::raster::{Blob, Mask, bounding_box};

/// A page fills at least this share of the smallest rectangle round it, even in perspective. An
/// oval fills 0.79.
const LEAST_SQUARENESS: f64 = 0.86;
/// Pages cover at least this share of what they lie on.
const LEAST_PAGE_SHARE: f64 = 0.12;

/// Returns a blob's convex hull, if that is roughly a rectangle and the blob follows it all round.
pub fn rectangular_hull(blob: &Blob) -> Option<Vec<Point<i32>>> {
    let size_px = blob.extent.size_px();
    if size_px.min_element() < 16 {
        return None;
    }
    let rows = blob.points.chunk_by(|a, b| a.y == b.y);
    let ends = rows.flat_map(|row| [row[0], row[row.len() - 1]]).map(|at| Point::new(at.x, at.y));
    let hull = convex_hull(Vec::from_iter(ends));
    if hull.len() < 4
        || contour_area(&hull) < LEAST_SQUARENESS * contour_area(&min_area_rect(&hull))
    {
        return None;
    }
    let own = Mask::from_points(blob.extent, blob.points.iter().copied());
    let near = own.dilated(2 + size_px.min_element() / 60);
    let corners = hull.iter().map(|at| (IVec2::new(at.x, at.y) - blob.extent.min).as_vec2());
    let along = |(from, to): (Vec2, Vec2)| {
        let steps = from.distance(to).ceil() as u32;
        (0..steps).map(move |step| from.lerp(to, step as f32 / steps as f32).round().as_ivec2())
    };
    let edge = Vec::from_iter(corners.clone().zip(corners.cycle().skip(1)).flat_map(along));
    // The blob must come near nine tenths of the hull's edge.
    (10 * edge.iter().filter(|&&at| near.at(at)).count() >= 9 * edge.len()).then_some(hull)
}

/// Returns the insides of the large rectangles among `marks`: a page, a frame or a row of panels.
pub fn find_pages(marks: &Mask, within: &Mask) -> Option<Mask> {
    let box_px = |blob: &Blob| blob.extent.size_px().element_product();
    let mut blobs = marks.blobs();
    let largest_px = blobs.iter().map(box_px).max()?;
    blobs.retain(|blob| 2 * box_px(blob) >= largest_px);
    let rectangles: Vec<_> = blobs.iter().filter_map(rectangular_hull).collect();
    let area_px: f64 = rectangles.iter().map(|corners| contour_area(corners)).sum();
    if area_px < (LEAST_PAGE_SHARE * within.count() as f64).max(0.6 * f64::from(largest_px)) {
        return None;
    }
    let mut image = GrayImage::new(marks.size_px().x, marks.size_px().y);
    rectangles.iter().for_each(|corners| draw_polygon_mut(&mut image, corners, Luma([1])));
    Some(Mask::from_fn(marks.size_px(), |at| image[(at.x as u32, at.y as u32)].0[0] > 0))
}

/// Returns the lighter of a picture's two main tones, where paper on a patterned table would be.
pub fn lighter_part(image: &SearchImage, within: &Mask) -> Mask {
    let level = |at| (255.0 * image.oklab.at(at).x) as u8;
    let size_px = within.size_px();
    let levels = |x, y| Luma([level(IVec2::new(x as i32, y as i32))]);
    let threshold = otsu_level(&GrayImage::from_fn(size_px.x, size_px.y, levels));
    // Light grain in the table may touch the page.
    let lighter = Mask::from_fn(size_px, |at| within.at(at) && level(at) > threshold);
    lighter.eroded(size_px.max_element() / 100)
}

/// Removes blobs that lie along the page's border and stay away from its middle, such as a strip of
/// table or a thumb.
pub fn remove_surroundings(marks: &mut Mask, page: &Mask) {
    let Some(extent) = bounding_box(page.rim()) else { return };
    let size_px = extent.size_px().as_vec2();
    let middle_px = (extent.min + extent.max).as_vec2() / 2.0;
    let is_central = |at: &IVec2| ((at.as_vec2() - middle_px) / size_px).abs().max_element() < 0.25;
    for blob in marks.blobs() {
        let rim_px = blob.points.iter().filter(|&&at| marks.is_on_rim(at)).count();
        let contact_px = blob.points.iter().filter(|&&at| page.is_on_rim(at)).count();
        let is_along = 8 * contact_px > rim_px && contact_px as f32 > 0.08 * size_px.min_element();
        if is_along && !blob.points.iter().any(is_central) {
            marks.set(&blob.points, false);
        }
    }
}
