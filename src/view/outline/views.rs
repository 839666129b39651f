//! Sorts the pieces of a shape into views of the figure, and drops specks and captions.

use super::grid::{Blob, Mask};
use crate::picture::PixelBox;

/// A piece that is under this share of the largest is dust or a signature.
const SPECK_SHARE: f32 = 0.02;
/// A caption is at most this share of the largest piece's height.
const CAPTION_SHARE: f32 = 0.16;
/// A view has at least these shares of the largest piece's area and height.
const VIEW_AREA_SHARE: f32 = 0.2;
const VIEW_HEIGHT_SHARE: f32 = 0.5;
/// More views than this are a pattern, and no turnaround.
const MOST_VIEWS: usize = 16;

fn shares_rows(a: PixelBox, b: PixelBox) -> bool {
    2 * a.intersection(b).size_px().y > a.size_px().y.min(b.size_px().y)
}

fn is_side_by_side(a: PixelBox, b: PixelBox) -> bool {
    shares_rows(a, b) && 2 * a.intersection(b).size_px().x < a.size_px().x.min(b.size_px().x)
}

/// Leaves out each line of writing that has rows of the picture to itself. This comes before a drawing
/// is filled, or a word under its feet would close the space between its legs.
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
        // A letter fills more of its box than a piece of a drawing's line does.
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

/// The pieces of each view, in reading order. `None` if they are all small.
pub fn grouped(mut pieces: Vec<Blob>) -> Option<Vec<Vec<Blob>>> {
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.points.len()));
    let largest = pieces.first()?;
    let (area_px, height_px) = (largest.points.len() as f32, largest.extent.size_px().y as f32);
    let all_px: usize = pieces.iter().map(|piece| piece.points.len()).sum();
    let is_low = |extent: PixelBox| extent.size_px().y as f32 <= CAPTION_SHARE * height_px;
    let letters = pieces.iter().map(|piece| piece.extent);
    let letters = Vec::from_iter(letters.filter(|&it| is_low(it) && it.size_px().y > 4).take(500));
    pieces.retain(|piece| piece.points.len() as f32 >= SPECK_SHARE * area_px);

    let (mut views, mut rest) = (Vec::<Vec<Blob>>::new(), Vec::new());
    for piece in pieces {
        let is_large = piece.points.len() as f32 >= VIEW_AREA_SHARE * area_px
            && piece.extent.size_px().y as f32 >= VIEW_HEIGHT_SHARE * height_px;
        let is_clear_of = |view: &Vec<Blob>| {
            !shares_rows(view[0].extent, piece.extent)
                || is_side_by_side(view[0].extent, piece.extent)
        };
        if is_large && views.iter().all(is_clear_of) {
            views.push(vec![piece]);
        } else {
            rest.push(piece);
        }
    }
    let extents = Vec::from_iter(views.iter().map(|view| view[0].extent));
    let viewed_px: usize = views.iter().map(|view| view[0].points.len()).sum();
    if views.len() > MOST_VIEWS || viewed_px < all_px / 3 {
        return None;
    }
    for piece in rest {
        let away_px = |view: &PixelBox| {
            let gap = (view.min - piece.extent.max).max(piece.extent.min - view.max);
            let off_middle = view.min + view.max - piece.extent.min - piece.extent.max;
            (gap.max_element().max(0), off_middle.length_squared())
        };
        let (nearest, view) = extents.iter().enumerate().min_by_key(|(_, view)| away_px(view))?;
        let size_px = piece.extent.size_px();
        let in_its_row =
            letters.iter().filter(|&&letter| shares_rows(letter, piece.extent)).count();
        let is_writing = size_px.x > 3 * size_px.y || in_its_row >= 3;
        if !(is_low(piece.extent) && is_writing && away_px(view).0 > 0) {
            views[nearest].push(piece);
        }
    }
    // Pieces that only stand on one another, such as a snowman's, are one figure.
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
