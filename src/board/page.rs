//! Places blocks in order on a landscape page, leaving as little of it empty as it can.

use glam::IVec2;

use crate::picture::{PixelBox, check_size};

/// A page is at least this much wider than it is high.
const LEAST_ASPECT: f32 = 1.33;
/// When pages are compared by area, a wider page than this counts as tall enough to have this
/// aspect.
const WIDEST_ASPECT: f32 = 1.9;
const WIDTHS_TRIED: i32 = 48;

pub struct PageLayout {
    pub size_px: IVec2,
    /// The top left corner of each block.
    pub corners_px: Vec<IVec2>,
}

/// Tries several widths, and keeps the smallest page. Blocks are `gap_px` apart. `frame_px` is the
/// room for margins and the title, which the page's size includes and the corners do not.
pub fn arrange(blocks_px: &[IVec2], frame_px: IVec2, gap_px: i32) -> PageLayout {
    let narrowest = blocks_px.iter().map(|size| size.x).max().unwrap_or(0);
    let in_a_row: i32 = blocks_px.iter().map(|size| size.x + gap_px).sum();
    let widest = in_a_row.min(crate::limits::PICTURE_SIDE_PX as i32).max(narrowest);
    let page = |step: i32| {
        let width_px = narrowest + (widest - narrowest) * step / WIDTHS_TRIED;
        let places = flow(blocks_px, width_px, gap_px);
        let used_px = places.iter().fold(IVec2::ZERO, |used, place| used.max(place.max)) + frame_px;
        let wide_px =
            used_px.with_x(used_px.x.max((used_px.y as f32 * LEAST_ASPECT).ceil() as i32));
        let size_px = if check_size(wide_px.as_uvec2()).is_ok() { wide_px } else { used_px };
        PageLayout { size_px, corners_px: places.iter().map(|place| place.min).collect() }
    };
    let cost = |page: &PageLayout| {
        let size_px = page.size_px.as_vec2();
        let filled_px =
            size_px.max(glam::vec2(size_px.y * LEAST_ASPECT, size_px.x / WIDEST_ASPECT));
        (check_size(page.size_px.as_uvec2()).is_err(), filled_px.element_product() as u64)
    };
    (0..=WIDTHS_TRIED).map(page).min_by_key(cost).expect("some widths are tried")
}

/// Puts the blocks in level rows, in reading order, for a page that is scrolled in a window of this width.
pub fn fill_width(blocks_px: &[IVec2], frame_px: IVec2, gap_px: i32, width_px: i32) -> PageLayout {
    let (mut places, mut at, mut bottom_px) = (Vec::new(), IVec2::ZERO, 0);
    for &size_px in blocks_px {
        if at.x > 0 && at.x + size_px.x > width_px - frame_px.x {
            at = IVec2::new(0, bottom_px + gap_px);
        }
        places.push(PixelBox::at(at, size_px.as_uvec2()));
        (at.x, bottom_px) = (at.x + size_px.x + gap_px, bottom_px.max(at.y + size_px.y));
    }
    let size_px = places.iter().fold(IVec2::ZERO, |used, place| used.max(place.max)) + frame_px;
    PageLayout { size_px, corners_px: places.iter().map(|place| place.min).collect() }
}

/// Puts each block as high and then as far left as it can go, but no higher than the one before.
fn flow(blocks_px: &[IVec2], width_px: i32, gap_px: i32) -> Vec<PixelBox> {
    let mut places: Vec<PixelBox> = Vec::new();
    for &size_px in blocks_px {
        let least_top = places.last().map_or(0, |last| last.min.y);
        let beside: Vec<&PixelBox> =
            places.iter().filter(|place| place.max.y + gap_px > least_top).collect();
        let lefts = beside.iter().map(|place| place.max.x + gap_px).chain([0]);
        let highest_at = |left: i32| {
            let in_the_way = beside.iter().filter(|place| {
                place.min.x < left + size_px.x + gap_px && left < place.max.x + gap_px
            });
            IVec2::new(left, in_the_way.map(|place| place.max.y + gap_px).fold(least_top, i32::max))
        };
        let fitting = lefts.filter(|&left| left == 0 || left + size_px.x <= width_px);
        let corner = fitting.map(highest_at).min_by_key(|corner| (corner.y, corner.x));
        places.push(PixelBox::at(corner.unwrap_or_default(), size_px.as_uvec2()));
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_blocks_lie_apart_on_a_landscape_page() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..100 {
            let count = random.usize(1..14);
            let size = |_| IVec2::new(random.i32(1..900), random.i32(1..900));
            let blocks: Vec<IVec2> = (0..count).map(size).collect();
            let page = arrange(&blocks, IVec2::new(80, 200), 30);
            assert!(page.size_px.x > page.size_px.y);
            let place =
                |index: usize| PixelBox::at(page.corners_px[index], blocks[index].as_uvec2());
            for index in 0..count {
                assert!((place(index).max + IVec2::new(80, 200)).cmple(page.size_px).all());
                for other in 0..index {
                    let shared = place(index).grown(14).intersection(place(other).grown(14));
                    assert_eq!(shared.size_px().min_element(), 0);
                }
            }
        }
    }
}
