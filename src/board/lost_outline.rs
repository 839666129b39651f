//! Finds where a figure's outline cannot be told from what is behind it.
//!
//! At each pixel of the outline, the mean colour just inside is compared with the mean just outside. The
//! outline is *lost* there if they are too near. A busy backdrop hides more, so the threshold rises with
//! the backdrop's own variation round that pixel.

use glam::{IVec2, Vec3};
use rayon::prelude::*;

use crate::color::{Rgb, oklab_of_linear};
use crate::picture::{Picture, PixelBox};

/// The means are taken this far from the pixel, each way.
const REACH_PX: i32 = 2;
/// Light from the room that a screen reflects, as a share of white. It hides differences between dark
/// colours that Oklab alone would count in full.
const FLARE: f32 = 0.02;
/// The least distance in Oklab that shows at a glance against a plain backdrop. It is about three times
/// the least that can be seen at all.
const THRESHOLD: f32 = 0.06;
/// How much of the backdrop's standard deviation is added to that.
const MASKING: f32 = 0.8;

#[derive(Clone, Default)]
pub struct LostOutline {
    /// The share of the outline that is lost, from 0 to 1.
    pub share: f32,
    /// The pixels of the outline at which it is.
    pub lost_px: Vec<IVec2>,
}

/// Returns a colour in linear light as a point in the space in which colours are compared.
pub fn perceived(linear: Vec3) -> Vec3 {
    oklab_of_linear((linear + FLARE) / (1.0 + FLARE))
}

impl LostOutline {
    /// `figure` has straight alpha, and `behind` gives the colour behind each of its pixels. Both are
    /// as the player sees them. Where the picture's edge cuts the figure, there is no outline.
    pub fn new(figure: &Picture, behind: impl Fn(IVec2) -> Rgb + Sync) -> Self {
        let is_open =
            |at: IVec2| figure.area().index_of(at).is_some() && !figure.at(at).is_covered();
        let is_on_outline = |&at: &IVec2| {
            figure.at(at).is_covered()
                && [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                    .iter()
                    .any(|&it| is_open(at + it))
        };
        let outline = Vec::from_iter(figure.area().points().filter(is_on_outline));
        let lost_px: Vec<IVec2> =
            outline.par_iter().copied().filter(|&at| is_lost(figure, &behind, at)).collect();
        Self { share: lost_px.len() as f32 / outline.len().max(1) as f32, lost_px }
    }

    pub fn caption(&self) -> String {
        format!("{:.0}% of outline lost", 100.0 * self.share)
    }
}

fn is_lost(figure: &Picture, behind: &impl Fn(IVec2) -> Rgb, at: IVec2) -> bool {
    let (mut inside, mut outside, mut squares) = (Vec3::ZERO, Vec3::ZERO, 0.0);
    let (mut inside_count, mut outside_count) = (0.0, 0.0);
    for near in PixelBox::at(at, glam::UVec2::ONE).grown(REACH_PX).points() {
        let pixel = figure.at(near);
        if pixel.is_covered() {
            // A thin part, such as an antler, is partly the backdrop's own colour.
            inside += perceived(pixel.over(behind(near)).linear());
            inside_count += 1.0;
        } else {
            let color = perceived(behind(near).linear());
            (outside, squares) = (outside + color, squares + color.length_squared());
            outside_count += 1.0;
        }
    }
    let (inside, outside) = (inside / inside_count, outside / outside_count);
    let deviation = (squares / outside_count - outside.length_squared()).max(0.0).sqrt();
    inside.distance(outside) < THRESHOLD + MASKING * deviation
}
