//! Finds the figure's *outline* in a reference picture: its silhouette, as a filled mask.
//!
//! The *paper* is the background, and a *mark* is a pixel that differs from it. The *page* is the
//! region that is searched, which at first is the whole picture. A *blob* is a connected set of
//! marks. A *turnaround* is a picture with several *views* of one figure. The stages are:
//!
//! 1. `paper` estimates the background's colour at each pixel, and `marks` finds the marks.
//! 2. `page` looks for a frame or a sheet of paper among them. The search starts again inside one.
//! 3. `ruled_lines` removes guides and a ground line, `views` removes captions, and `shadows`
//!    removes a shadow on the ground.
//! 4. `fill` fills the inside of a line drawing.
//! 5. `views` groups the blobs that are left into views.
//!
//! `raster` has the image operations that all of them use.

mod fill;
mod marks;
mod page;
mod paper;
mod raster;
mod ruled_lines;
mod shadows;
#[cfg(test)]
mod tests;
mod views;

use glam::{IVec2, UVec2, Vec2, Vec3};

use crate::color::Rgb;
use crate::picture::{Picture, PixelBox};
use marks::{Marks, SearchImage};
pub use raster::binary_image;
use raster::{Blob, Mask, Raster, bounding_box, quantile};

/// A picture that is longer than this is scaled down by a whole number for the search.
const LONGEST_SIDE_PX: u32 = 1024;
/// A shape whose longer side is under this is too small to be a figure.
const LEAST_LENGTH_PX: u32 = 16;
/// How many times the search may start again. A page may lie in a frame within a margin, and the
/// inner and the outer edge of a frame count as one each.
const MOST_NESTED_PAGES: u32 = 3;
/// How far inside a page's edge its paper is looked for, as shares of its shorter side.
const PAGE_INSETS: [f32; 2] = [0.012, 0.04];

/// One shape in a picture.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Which pixels within `extent` the figure covers.
    mask: Mask,
    /// How many of the picture's pixels lie along each side of one of the mask's.
    step_px: u32,
    /// The box round the figure, in the picture's pixels.
    pub extent: PixelBox,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub area_px: f32,
    pub doubt: Option<OutlineDoubt>,
}

/// The shapes that were found in a picture.
#[derive(Clone, Debug)]
pub struct Outlines {
    /// The outline of all the views together.
    pub whole: Outline,
    /// The views of a turnaround, in reading order. A picture of one figure has none.
    pub views: Vec<Outline>,
    pub corrections: Vec<OutlineCorrection>,
}

/// A change that the search made to the plain mask of marks, of which the user is told.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum OutlineCorrection {
    #[strum(serialize = "The picture's frame or margin was left out.")]
    Page,
    #[strum(serialize = "The shadow at the figure's feet was left out.")]
    Shadow,
    #[strum(serialize = "All that the drawing's lines enclose was filled.")]
    Lines,
}

/// A reason to suspect that an outline is wrong. Each is shown to the user as a warning.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum OutlineDoubt {
    #[strum(serialize = "Much of the picture's outline is thin lines that enclose nothing. If it \
                         is a drawing, close its larger gaps or colour it in.")]
    OpenLines,
    #[strum(serialize = "The picture's outline runs along its edge, so the figure is cut off or \
                         joined to the background. Use a picture with room all round the figure.")]
    CutOff,
    #[strum(serialize = "The picture's outline is a rectangle, which may be a page and not the \
                         figure. If so, crop the picture to the inside of the page.")]
    Rectangle,
    #[strum(serialize = "The drawing is closed only by a ground line or a guide, so the space \
                         between its legs may be filled. Close the figure's own line.")]
    Ruled,
}

/// Why no outline was found.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "This picture has no clear outline: {}. Use one with a transparent or a plain background.",
    <&str>::from(self)
)]
#[derive(strum::IntoStaticStr)]
pub enum NoOutline {
    #[strum(serialize = "its background is not one plain colour")]
    Busy,
    #[strum(serialize = "nothing of any size stands out from its background")]
    Blank,
    #[strum(serialize = "what stands out from its background is in many small pieces")]
    Scattered,
}

impl Outline {
    /// Whether a point, in the picture's pixels, is inside the outline.
    pub fn covers(&self, at_px: Vec2) -> bool {
        let within_px = at_px - self.extent.min.as_vec2();
        self.mask.at((within_px / self.step_px as f32).floor().as_ivec2())
    }
}

impl Outlines {
    pub fn find(picture: &Picture) -> Result<Self, NoOutline> {
        let step_px = picture.size_px().max_element().div_ceil(LONGEST_SIDE_PX);
        let search = OutlineSearch { image: downscaled(picture, step_px), step_px };
        search.search_page(&search.image.alpha.map(|_| true), MOST_NESTED_PAGES)
    }
}

/// Gives each block of pixels its mean colour and its greatest alpha, so that no thin line is
/// missed.
fn downscaled(picture: &Picture, step_px: u32) -> SearchImage {
    let size_px = picture.size_px().map(|side| side.div_ceil(step_px));
    let blocks = Raster::from_fn(size_px, |at| {
        let block = PixelBox::at(at * step_px as i32, UVec2::splat(step_px));
        let (mut sum, mut count, mut alpha) = (Vec3::ZERO, 0.0, 0);
        for pixel in block.intersection(picture.area()).points().map(|at| picture.at(at)) {
            sum += Vec3::from(pixel.color.0.map(f32::from));
            (count, alpha) = (count + 1.0, pixel.alpha.max(alpha));
        }
        ((sum / count).round().to_array().map(|level| level as u8), alpha)
    });
    SearchImage {
        oklab: blocks.map(|(color, _)| Rgb(color).oklab()),
        alpha: blocks.map(|(_, alpha)| f32::from(alpha) / 255.0),
    }
}

/// A picture that has been scaled down by the factor `step_px` to be searched.
struct OutlineSearch {
    image: SearchImage,
    step_px: u32,
}

impl OutlineSearch {
    /// Searches within `page`, or within a smaller page that lies on it.
    fn search_page(&self, page: &Mask, pages_left: u32) -> Result<Outlines, NoOutline> {
        let marks = Marks::find(&self.image, page).ok_or(NoOutline::Busy);
        let inside =
            |marks: &Mask| self.search_inner_pages(marks, page, pages_left.checked_sub(1)?);
        if let Some(found) = marks.as_ref().ok().and_then(|marks| inside(&marks.mask)) {
            return Ok(found);
        }
        let found = marks.and_then(|marks| self.search_marks(marks, page));
        let may_be_on_a_table = match &found {
            Ok(found) => found.whole.doubt == Some(OutlineDoubt::CutOff),
            Err(cause) => *cause != NoOutline::Blank,
        };
        let on_a_table = may_be_on_a_table.then(|| inside(&page::lighter_part(&self.image, page)));
        on_a_table.flatten().map_or(found, Ok)
    }

    /// Searches inside the large rectangles among `marks`. If no figure is there, this returns
    /// `None`, since a rectangle may itself be the figure.
    fn search_inner_pages(&self, marks: &Mask, within: &Mask, pages_left: u32) -> Option<Outlines> {
        let pages = page::find_pages(marks, within)?;
        let size_px = bounding_box(pages.rim())?.size_px();
        let lightness =
            quantile(pages.points().step_by(7).map(|at| self.image.oklab.at(at).x), 0.5);
        // A small, dark rectangle is no sheet of paper.
        if lightness < 0.55 && 2 * pages.count() < within.count() {
            return None;
        }
        let is_a_figure = |found: &Outlines| {
            let length_px = found.whole.extent.size_px().max_element() / self.step_px;
            4 * length_px >= size_px.min_element() && found.whole.doubt.is_none()
        };
        let mut found = PAGE_INSETS.iter().find_map(|share| {
            let paper = pages.eroded(2 + (share * size_px.min_element() as f32) as u32);
            self.search_page(&paper, pages_left).ok().filter(is_a_figure)
        })?;
        if !found.corrections.contains(&OutlineCorrection::Page) {
            found.corrections.insert(0, OutlineCorrection::Page);
        }
        Some(found)
    }

    /// Finds the outlines once the page is settled, without the ruled lines if that is possible.
    fn search_marks(&self, mut marks: Marks, page: &Mask) -> Result<Outlines, NoOutline> {
        page::remove_surroundings(&mut marks.mask, page);
        let border = page.rim();
        if 4 * border.iter().filter(|&&at| marks.mask.at(at)).count() > border.len() {
            return Err(NoOutline::Busy);
        }
        let ruled = marks.clone();
        let had_ruled_lines = marks.remove_ruled_lines(page);
        let found = self.outlines_from(marks, page);
        let is_open = |found: &Outlines| found.whole.doubt == Some(OutlineDoubt::OpenLines);
        if !had_ruled_lines || found.as_ref().is_ok_and(|found| !is_open(found)) {
            return found;
        }
        // A ruled line was needed to close the drawing, as when the feet have no soles.
        let mut closed = self.outlines_from(ruled, page)?;
        for outline in closed.views.iter_mut().chain([&mut closed.whole]) {
            outline.doubt.get_or_insert(OutlineDoubt::Ruled);
        }
        Ok(closed)
    }

    /// Removes captions and a shadow, fills a line drawing, and makes an outline of each view.
    fn outlines_from(&self, mut marks: Marks, page: &Mask) -> Result<Outlines, NoOutline> {
        views::remove_captions(&mut marks.mask);
        let had_shadow = marks.remove_ground_shadow();
        let filled = fill::fill_drawing(&marks.mask);
        let blobs = filled.mask.blobs();
        if blobs.is_empty() {
            return Err(NoOutline::Blank);
        }
        let views = views::grouped(blobs).ok_or(NoOutline::Scattered)?;

        let outline = |blobs: &[&Blob]| {
            let points = || blobs.iter().flat_map(|blob| blob.points.iter().copied());
            let (extent, count) = (bounding_box(points())?, points().count());
            let mask = Mask::from_points(extent, points());
            let on_border = points().filter(|&at| page.is_on_rim(at)).count() as u32;
            let doubt = if 2 * points().filter(|&at| filled.broad.at(at)).count() < count {
                Some(OutlineDoubt::OpenLines)
            } else if 10 * count > 9 * extent.size_px().element_product() as usize
                || matches!(blobs, [only] if page::rectangular_hull(only).is_some())
            {
                Some(OutlineDoubt::Rectangle)
            } else {
                (5 * on_border > extent.size_px().element_sum()).then_some(OutlineDoubt::CutOff)
            };
            let (step_px, scale) = (self.step_px, IVec2::splat(self.step_px as i32));
            let extent = PixelBox { min: extent.min * scale, max: extent.max * scale };
            let area_px = count as f32 * step_px.pow(2) as f32;
            Some(Outline { mask, step_px, extent, area_px, doubt })
                .filter(|_| extent.size_px().max_element() >= LEAST_LENGTH_PX)
        };
        let whole = outline(&Vec::from_iter(views.iter().flatten())).ok_or(NoOutline::Blank)?;
        let are_views = views.len() > 1 && whole.doubt != Some(OutlineDoubt::OpenLines);
        let views = views.iter().filter(|_| are_views);
        let views = views.map(|view| outline(&Vec::from_iter(view))).collect::<Option<_>>();
        let corrections = [
            (had_shadow, OutlineCorrection::Shadow),
            (filled.was_filled, OutlineCorrection::Lines),
        ];
        let corrections = corrections.into_iter().filter_map(|(is_so, it)| is_so.then_some(it));
        Ok(Outlines { whole, views: views.unwrap_or_default(), corrections: corrections.collect() })
    }
}
