//! Groups the blobs of a picture into views of the figure, and drops specks and captions.

use super::raster::{Blob, Mask};
use crate::picture::PixelBox;

/// A blob with less than this share of the largest one's area is dust or a signature.
const SPECK_SHARE: f32 = 0.02;
/// A caption is at most this share of the largest blob's height.
const CAPTION_SHARE: f32 = 0.16;
/// A view has at least these shares of the largest blob's area and height.
const VIEW_AREA_SHARE: f32 = 0.2;
const VIEW_HEIGHT_SHARE: f32 = 0.5;
/// More views than this make a pattern, not a turnaround.
const MOST_VIEWS: usize = 16;

/// Whether over half of the shorter box's rows are rows of the other too.
fn shares_rows(a: PixelBox, b: PixelBox) -> bool {
    2 * a.intersection(b).size_px().y > a.size_px().y.min(b.size_px().y)
}

fn is_side_by_side(a: PixelBox, b: PixelBox) -> bool {
    shares_rows(a, b) && 2 * a.intersection(b).size_px().x < a.size_px().x.min(b.size_px().x)
}

/// Removes each line of writing that has rows of the picture to itself. This must come before a
/// drawing is filled, or a word under its feet would close the space between its legs.
pub fn remove_captions(marks: &mut Mask) {
    let mut blobs = marks.blobs();
    blobs.sort_by_key(|blob| blob.extent.min.y);
    let mut bands = Vec::<(PixelBox, Vec<Blob>)>::new();
    for blob in blobs {
        match bands.last_mut() {
            Some((extent, members)) if blob.extent.min.y < extent.max.y => {
                *extent = extent.union(blob.extent);
                members.push(blob);
            }
            _ => bands.push((blob.extent, vec![blob])),
        }
    }
    let tallest_px = bands.iter().map(|(extent, _)| extent.size_px().y).max().unwrap_or(0);
    for (extent, members) in bands {
        // A letter fills more of its box than a part of a drawing's line does.
        let is_letter = |blob: &&Blob| {
            let size_px = blob.extent.size_px();
            2 * size_px.y > extent.size_px().y
                && 4 * blob.points.len() > size_px.element_product() as usize
        };
        let is_low = extent.size_px().y as f32 <= CAPTION_SHARE * tallest_px as f32;
        if is_low && members.iter().filter(is_letter).count() >= 3 {
            members.iter().for_each(|blob| marks.set(&blob.points, false));
        }
    }
}

/// Returns the blobs of each view, in reading order, or `None` if there are only many small ones.
pub fn grouped(mut blobs: Vec<Blob>) -> Option<Vec<Vec<Blob>>> {
    blobs.sort_by_key(|blob| std::cmp::Reverse(blob.points.len()));
    let largest = blobs.first()?;
    let (area_px, height_px) = (largest.points.len() as f32, largest.extent.size_px().y as f32);
    let all_px: usize = blobs.iter().map(|blob| blob.points.len()).sum();
    let is_low = |extent: PixelBox| extent.size_px().y as f32 <= CAPTION_SHARE * height_px;
    let letters = blobs.iter().map(|blob| blob.extent);
    let letters = Vec::from_iter(letters.filter(|&it| is_low(it) && it.size_px().y > 4).take(500));
    blobs.retain(|blob| blob.points.len() as f32 >= SPECK_SHARE * area_px);

    let (mut views, mut rest) = (Vec::<Vec<Blob>>::new(), Vec::new());
    for blob in blobs {
        let is_large = blob.points.len() as f32 >= VIEW_AREA_SHARE * area_px
            && blob.extent.size_px().y as f32 >= VIEW_HEIGHT_SHARE * height_px;
        let is_clear_of = |view: &Vec<Blob>| {
            !shares_rows(view[0].extent, blob.extent)
                || is_side_by_side(view[0].extent, blob.extent)
        };
        if is_large && views.iter().all(is_clear_of) {
            views.push(vec![blob]);
        } else {
            rest.push(blob);
        }
    }
    let extents = Vec::from_iter(views.iter().map(|view| view[0].extent));
    let viewed_px: usize = views.iter().map(|view| view[0].points.len()).sum();
    if views.len() > MOST_VIEWS || viewed_px < all_px / 3 {
        return None;
    }
    for blob in rest {
        let away_px = |view: &PixelBox| {
            let gap = (view.min - blob.extent.max).max(blob.extent.min - view.max);
            let off_middle = view.min + view.max - blob.extent.min - blob.extent.max;
            (gap.max_element().max(0), off_middle.length_squared())
        };
        let (nearest, view) = extents.iter().enumerate().min_by_key(|(_, view)| away_px(view))?;
        let size_px = blob.extent.size_px();
        let in_its_row = letters.iter().filter(|&&letter| shares_rows(letter, blob.extent)).count();
        let is_writing = size_px.x > 3 * size_px.y || in_its_row >= 3;
        if !(is_low(blob.extent) && is_writing && away_px(view).0 > 0) {
            views[nearest].push(blob);
        }
    }
    // Blobs that only stand on one another, such as a snowman's, are one figure.
    if !extents.iter().any(|&a| extents.iter().any(|&b| is_side_by_side(a, b))) {
        return Some(vec![views.into_iter().flatten().collect()]);
    }
    views.sort_by_key(|view| {
        let own = view[0].extent;
        let row = extents.iter().filter(|&&other| shares_rows(own, other));
        (row.map(|other| other.min.y).min(), own.min.x)
    });
    Some(views)
}
