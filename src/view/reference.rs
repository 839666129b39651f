//! A photograph or a drawing to hold the figure against.

use std::sync::{Arc, OnceLock};

use glam::{Affine2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::photo::Photo;
use super::{BadSetting, Camera, NoOutline, Outline, Outlines, PixelBox, within};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::picture::{Picture, Pixel};

#[derive(Clone, Debug)]
pub struct Reference {
    pub name: String,
    /// The PNG, JPEG or WebP without its metadata, for the session to keep.
    pub file: Arc<[u8]>,
    /// Upright. The placement's rows count in these pixels.
    pub file_size_px: UVec2,
    /// Smaller than the file's, if that is over the limits of a picture.
    pub picture: Arc<Picture>,
    /// What the user should know about how the file was read.
    pub warning: Option<Diagnostic>,
    pub placement: Placement,
    /// Found when they are first asked for.
    outlines: Arc<OnceLock<Result<Outlines, NoOutline>>>,
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.placement) == (&other.name, other.placement)
            && (Arc::ptr_eq(&self.file, &other.file) || self.file == other.file)
    }
}

/// How the picture stands beside the figure: upright, through the origin, facing the camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// The file's row that is the ground.
    pub ground_row_px: f32,
    /// The file's row that is `height_m` above the ground.
    pub height_row_px: f32,
    pub height_m: f32,
    /// To the right, and up.
    pub shift_m: [f32; 2],
    pub flipped: bool,
    /// Clockwise, about the middle of the ground row.
    pub turn_deg: f32,
    /// Of the overlay in the viewport.
    pub opacity: f32,
    /// Whether only what is inside its outline is shown.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keyed: bool,
    /// Whether its scale is known to be true, so that a fit sizes the figure to it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub to_scale: bool,
    /// Which view of a turnaround is the outline, from 1 in reading order. 0 is all of the picture.
    #[serde(skip_serializing_if = "is_whole_picture")]
    pub view: usize,
    /// Whether the artist chose `view`. Otherwise a fit takes the one that is most like the figure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub view_is_chosen: bool,
}

fn is_whole_picture(view: &usize) -> bool {
    *view == Placement::WHOLE_PICTURE
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            ground_row_px: 1.0,
            height_row_px: 0.0,
            height_m: 1.8,
            shift_m: [0.0; 2],
            flipped: false,
            turn_deg: 0.0,
            opacity: 0.5,
            keyed: false,
            to_scale: false,
            view: Self::WHOLE_PICTURE,
            view_is_chosen: false,
        }
    }
}

impl Placement {
    /// Grown about the origin, to what is now known to be its true size.
    pub fn scaled(self, factor: f32) -> Self {
        let shift_m = self.shift_m.map(|shift_m| shift_m * factor);
        Self { height_m: self.height_m * factor, shift_m, to_scale: true, ..self }
    }

    pub const WHOLE_PICTURE: usize = 0;
    pub const HEIGHTS_M: std::ops::RangeInclusive<f32> = 0.01..=200.0;

    pub fn check(&self) -> Result<(), BadSetting> {
        if !Vec2::from(self.shift_m).is_finite() || !self.turn_deg.is_finite() {
            return Err(BadSetting::NotFinite);
        }
        let apart_px = self.ground_row_px - self.height_row_px;
        within("ground_row_px less height_row_px", apart_px, 1.0..=1e6)?;
        within("height_m", self.height_m, Self::HEIGHTS_M)?;
        within("opacity", self.opacity, 0.0..=1.0)
    }
}

impl Reference {
    /// Stands the whole picture on the ground, `height_m` tall.
    pub fn new(name: String, file: Vec<u8>, height_m: f32) -> Fallible<Self> {
        let Photo { picture, bare_file, file_size_px, warning } = Photo::decode(&file)?;
        let ground_row_px = file_size_px.y as f32;
        let height_m = height_m.clamp(*Placement::HEIGHTS_M.start(), *Placement::HEIGHTS_M.end());
        let placement = Placement { ground_row_px, height_m, ..Placement::default() };
        Ok(Self {
            name,
            file: bare_file.into(),
            file_size_px,
            picture: picture.into(),
            warning,
            placement,
            outlines: Arc::default(),
        })
    }

    pub fn placed(&self, placement: Placement) -> Self {
        Self { placement, ..self.clone() }
    }

    /// With its outline, if it has one, where the whole picture was: on the ground, in the middle.
    pub fn stood_on_its_feet(self) -> Self {
        let Ok(PixelBox { min, max }) = self.outline().map(|outline| outline.extent) else {
            return self;
        };
        let to_file = self.file_size_px.as_vec2() / self.picture.size_px().as_vec2();
        let (min, max) = (min.as_vec2() * to_file, max.as_vec2() * to_file);
        let aside_px = (self.file_size_px.x as f32 - min.x - max.x) / 2.0;
        let shift_m = [aside_px * self.placement.height_m / (max.y - min.y), 0.0];
        self.placed(Placement {
            ground_row_px: max.y,
            height_row_px: min.y,
            shift_m,
            ..self.placement
        })
    }

    /// How long one of the pixels of `picture` is.
    pub fn pixel_m(&self) -> f32 {
        let Placement { ground_row_px, height_row_px, height_m, .. } = self.placement;
        let to_file = self.file_size_px.y as f32 / self.picture.size_px().y as f32;
        to_file * height_m / (ground_row_px - height_row_px)
    }

    /// In the pixels of `picture`.
    pub fn outlines(&self) -> Result<&Outlines, NoOutline> {
        self.outlines.get_or_init(|| Outlines::of(&self.picture)).as_ref().map_err(|cause| *cause)
    }

    /// That of the placement's view.
    pub fn outline(&self) -> Result<&Outline, NoOutline> {
        let Outlines { whole, views, .. } = self.outlines()?;
        Ok(self.placement.view.checked_sub(1).and_then(|index| views.get(index)).unwrap_or(whole))
    }

    /// With another view as its outline, which stands where the present one does, at the same scale.
    pub fn with_view(&self, view: usize) -> Self {
        let mut other = self.placed(Placement { view, ..self.placement });
        let foot_px = |reference: &Self| {
            let PixelBox { min, max } = reference.outline().ok()?.extent;
            Some(Vec2::new((min.x + max.x) as f32 / 2.0, max.y as f32))
        };
        let moved_px =
            foot_px(&other).zip(foot_px(self)).map_or(Vec2::ZERO, |(to, from)| to - from);
        let rows_px = moved_px.y * self.file_size_px.y as f32 / self.picture.size_px().y as f32;
        let place = &mut other.placement;
        place.shift_m[0] += moved_px.x * self.pixel_m() * if place.flipped { 1.0 } else { -1.0 };
        place.ground_row_px += rows_px;
        place.height_row_px += rows_px;
        other
    }

    /// The placement at which the camera sees the picture's pixels upright through `seen`, which
    /// scales both axes alike. The row of `height_m` follows from that.
    pub fn placement_for(&self, camera: &Camera, seen: Affine2, height_m: f32) -> Placement {
        let height_m = height_m.clamp(*Placement::HEIGHTS_M.start(), *Placement::HEIGHTS_M.end());
        let file_size_px = self.file_size_px.as_vec2();
        let seen = seen * Affine2::from_scale(self.picture.size_px().as_vec2() / file_size_px);
        let px_per_m = camera.focal_px / camera.depth_m(glam::Vec3::ZERO);
        let origin_px = camera.project_px(glam::Vec3::ZERO);
        let ground_row_px = seen.inverse().transform_point2(origin_px).y;
        let foot_px = seen.transform_point2(Vec2::new(file_size_px.x / 2.0, ground_row_px));
        let rows_px = (height_m * px_per_m / seen.matrix2.y_axis.y).clamp(1.5, 9e5);
        Placement {
            ground_row_px,
            height_row_px: ground_row_px - rows_px,
            height_m,
            shift_m: [(foot_px.x - origin_px.x) / px_per_m, 0.0],
            flipped: seen.matrix2.x_axis.x < 0.0,
            turn_deg: 0.0,
            ..self.placement
        }
    }

    /// From the pixels of `picture` to the camera's.
    pub fn seen_by(&self, camera: &Camera) -> Affine2 {
        let place = self.placement;
        let px_per_m = camera.focal_px / camera.depth_m(glam::Vec3::ZERO);
        let scale = px_per_m * place.height_m / (place.ground_row_px - place.height_row_px);
        let shift_px = Vec2::from(place.shift_m) * Vec2::new(px_per_m, -px_per_m);
        let foot_px = Vec2::new(self.file_size_px.x as f32 / 2.0, place.ground_row_px);
        Affine2::from_scale_angle_translation(
            Vec2::new(if place.flipped { -scale } else { scale }, scale),
            place.turn_deg.to_radians(),
            camera.project_px(glam::Vec3::ZERO) + shift_px,
        ) * Affine2::from_translation(-foot_px)
            * Affine2::from_scale(self.file_size_px.as_vec2() / self.picture.size_px().as_vec2())
    }

    /// The camera's pixels that the picture can touch, cut off as a figure's are.
    pub fn covered_area(&self, camera: &Camera) -> PixelBox {
        let (seen, size_px) = (self.seen_by(camera), self.picture.size_px().as_vec2());
        let reach_px = Vec2::splat(limits::CELL_REACH_PX);
        let corner =
            |share: Vec2| seen.transform_point2(share * size_px).clamp(-reach_px, reach_px);
        let pixel = |share| PixelBox::at(corner(share).floor().as_ivec2(), UVec2::ONE);
        [Vec2::X, Vec2::Y, Vec2::ONE]
            .map(pixel)
            .into_iter()
            .fold(pixel(Vec2::ZERO), PixelBox::union)
    }

    /// The picture on the camera's pixel grid, from up to `most_samples`² samples a pixel.
    pub fn resampled(&self, camera: &Camera, size_px: UVec2, most_samples: u32) -> Picture {
        let source_from_seen = self.seen_by(camera).inverse();
        let side = (source_from_seen.matrix2.x_axis.length().ceil() as u32).clamp(1, most_samples);
        let key = self.placement.keyed.then(|| self.outline().ok()).flatten();
        Picture::from_fn(size_px, |at| {
            let sample = |index: u32| {
                let within = (UVec2::new(index % side, index / side).as_vec2() + 0.5) / side as f32;
                let source = source_from_seen.transform_point2(at.as_vec2() + within);
                let is_shown = key.is_none_or(|outline| outline.covers(source));
                if is_shown { self.picture.at(source.floor().as_ivec2()) } else { Pixel::CLEAR }
            };
            if side == 1 {
                return sample(0);
            }
            let sum: glam::Vec4 = (0..side * side)
                .map(sample)
                .map(|pixel| pixel.color.linear().extend(1.0) * f32::from(pixel.alpha))
                .sum();
            let color = crate::color::Rgb::from_linear(sum.truncate() / sum.w.max(1.0));
            Pixel { color, alpha: (sum.w / (side * side) as f32).round() as u8 }
        })
    }
}
