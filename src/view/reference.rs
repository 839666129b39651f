//! A reference: a photograph or a drawing with which the figure is compared.
//!
//! There are three systems of pixel coordinates here:
//!
//! - The *file's* pixels are those of the original, turned upright. A placement is stored in these.
//! - The *picture's* pixels are the same, unless a large file was scaled down when it was decoded.
//! - The *camera's* pixels are those of the view in which the reference is shown.

use std::sync::{Arc, OnceLock};

use glam::{Affine2, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::photo::Photo;
use super::{
    BadSetting, Camera, NoOutline, Outline, Outlines, PixelBox, all_finite, is_default, within,
};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::picture::{Picture, Pixel};

/// A reference picture, with its place in the scene.
#[derive(Clone, Debug)]
pub struct Reference {
    pub name: String,
    /// The PNG, JPEG or WebP without its metadata, for the session to keep.
    pub file: Arc<[u8]>,
    /// The size of the upright picture in the file.
    pub file_size_px: UVec2,
    /// The decoded picture, which is scaled down if the file's is over the limits of a picture.
    pub picture: Arc<Picture>,
    /// What the user should know about how the file was read.
    pub warning: Option<Diagnostic>,
    pub placement: ReferencePlacement,
    /// The outlines are searched for when they are first needed, and copies share the result.
    outlines: Arc<OnceLock<Result<Outlines, NoOutline>>>,
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.placement) == (&other.name, other.placement)
            && (Arc::ptr_eq(&self.file, &other.file) || self.file == other.file)
    }
}

/// Where the picture stands: in an upright plane through the origin, facing the camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Placement", default, deny_unknown_fields)]
pub struct ReferencePlacement {
    /// The file's row that is the ground.
    pub ground_row_px: f32,
    /// The file's row that is `height_m` above the ground.
    pub height_row_px: f32,
    pub height_m: f32,
    /// How far the picture is moved to the right, and up.
    pub shift_m: [f32; 2],
    /// Whether the picture is mirrored from left to right.
    pub flipped: bool,
    /// The clockwise rotation about the middle of the ground row.
    pub turn_deg: f32,
    /// The opacity of the overlay in the viewport.
    pub opacity: f32,
    /// Whether only the inside of the outline is shown.
    #[serde(skip_serializing_if = "is_default")]
    pub keyed: bool,
    /// Whether the picture's scale is known to be true, so that a fit sizes the figure to it.
    #[serde(skip_serializing_if = "is_default")]
    pub to_scale: bool,
    /// Which view of a turnaround (several views of one figure on one page) gives the outline, from
    /// 1 in reading order. 0 means the whole picture.
    #[serde(skip_serializing_if = "is_default")]
    pub view: usize,
    /// Whether the artist chose `view`. Otherwise a fit takes the one that is most like the figure.
    #[serde(skip_serializing_if = "is_default")]
    pub view_is_chosen: bool,
}

impl Default for ReferencePlacement {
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

impl ReferencePlacement {
    /// The value of `view` that means the whole picture.
    pub const WHOLE_PICTURE: usize = 0;
    pub const HEIGHTS_M: std::ops::RangeInclusive<f32> = 0.01..=200.0;

    /// Returns this placement scaled about the origin, to what is now known to be its true size.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn scaled(self, factor: f32) -> Self {
        let shift_m = self.shift_m.map(|shift_m| shift_m * factor);
        Self { height_m: self.height_m * factor, shift_m, to_scale: true, ..self }
    }

    pub fn check(&self) -> Result<(), BadSetting> {
        all_finite(self.shift_m.into_iter().chain([self.turn_deg]))?;
        let apart_px = self.ground_row_px - self.height_row_px;
        within("ground_row_px less height_row_px", apart_px, 1.0..=1e6)?;
        within("height_m", self.height_m, Self::HEIGHTS_M)?;
        within("opacity", self.opacity, 0.0..=1.0)
    }
}

impl Reference {
    /// Decodes a file, and stands the whole picture on the ground, `height_m` tall.
    pub fn new(name: String, file: Vec<u8>, height_m: f32) -> Fallible<Self> {
        let Photo { picture, stripped_file, file_size_px, warning } = Photo::decode(&file)?;
        let ground_row_px = file_size_px.y as f32;
        let height_m = height_m
            .clamp(*ReferencePlacement::HEIGHTS_M.start(), *ReferencePlacement::HEIGHTS_M.end());
        let placement =
            ReferencePlacement { ground_row_px, height_m, ..ReferencePlacement::default() };
        let (file, picture, outlines) = (stripped_file.into(), picture.into(), Arc::default());
        Ok(Self { name, file, file_size_px, picture, warning, placement, outlines })
    }

    pub fn placed(&self, placement: ReferencePlacement) -> Self {
        Self { placement, ..self.clone() }
    }

    /// Moves the picture so that its outline, if it has one, is centred on the ground and
    /// `height_m` tall.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn with_outline_on_ground(self) -> Self {
        let Ok(PixelBox { min, max }) = self.outline().map(|outline| outline.extent) else {
            return self;
        };
        let to_file = self.file_size_px.as_vec2() / self.picture.size_px().as_vec2();
        let (min, max) = (min.as_vec2() * to_file, max.as_vec2() * to_file);
        let aside_px = (self.file_size_px.x as f32 - min.x - max.x) / 2.0;
        let shift_m = [aside_px * self.placement.height_m / (max.y - min.y), 0.0];
        let (ground_row_px, height_row_px) = (max.y, min.y);
        self.placed(ReferencePlacement { ground_row_px, height_row_px, shift_m, ..self.placement })
    }

    /// The length in the scene of one side of one of the picture's pixels.
    pub fn pixel_m(&self) -> f32 {
        let ReferencePlacement { ground_row_px, height_row_px, height_m, .. } = self.placement;
        let to_file = self.file_size_px.y as f32 / self.picture.size_px().y as f32;
        to_file * height_m / (ground_row_px - height_row_px)
    }

    /// All the outlines that were found, in the picture's pixels.
    pub fn outlines(&self) -> Result<&Outlines, NoOutline> {
        self.outlines.get_or_init(|| Outlines::find(&self.picture)).as_ref().map_err(|cause| *cause)
    }

    /// The outline of the view that the placement names.
    pub fn outline(&self) -> Result<&Outline, NoOutline> {
        let Outlines { whole, views, .. } = self.outlines()?;
        Ok(self.placement.view.checked_sub(1).and_then(|index| views.get(index)).unwrap_or(whole))
    }

    /// Returns this reference with another view's outline standing where the current one does, at
    /// the same scale.
    pub fn with_view(&self, view: usize) -> Self {
        let mut other = self.placed(ReferencePlacement { view, ..self.placement });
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

    /// Returns the placement for which [`Self::picture_to_camera`] gives `transform`. That must
    /// have no rotation, and scale both axes alike. `height_row_px` follows from the scale.
    pub fn placement_for(
        &self,
        camera: &Camera,
        transform: Affine2,
        height_m: f32,
    ) -> ReferencePlacement {
        let height_m = height_m
            .clamp(*ReferencePlacement::HEIGHTS_M.start(), *ReferencePlacement::HEIGHTS_M.end());
        let file_size_px = self.file_size_px.as_vec2();
        let transform =
            transform * Affine2::from_scale(self.picture.size_px().as_vec2() / file_size_px);
        let px_per_m = camera.focal_px / camera.depth_m(Vec3::ZERO);
        let origin_px = camera.project_px(Vec3::ZERO);
        let ground_row_px = transform.inverse().transform_point2(origin_px).y;
        let foot_px = transform.transform_point2(Vec2::new(file_size_px.x / 2.0, ground_row_px));
        let rows_px = (height_m * px_per_m / transform.matrix2.y_axis.y).clamp(1.5, 9e5);
        ReferencePlacement {
            ground_row_px,
            height_row_px: ground_row_px - rows_px,
            height_m,
            shift_m: [(foot_px.x - origin_px.x) / px_per_m, 0.0],
            flipped: transform.matrix2.x_axis.x < 0.0,
            turn_deg: 0.0,
            ..self.placement
        }
    }

    /// The transform from the picture's pixels to the camera's.
    pub fn picture_to_camera(&self, camera: &Camera) -> Affine2 {
        let place = self.placement;
        let px_per_m = camera.focal_px / camera.depth_m(Vec3::ZERO);
        let scale = px_per_m * place.height_m / (place.ground_row_px - place.height_row_px);
        let shift_px = Vec2::from(place.shift_m) * Vec2::new(px_per_m, -px_per_m);
        let foot_px = Vec2::new(self.file_size_px.x as f32 / 2.0, place.ground_row_px);
        Affine2::from_scale_angle_translation(
            Vec2::new(if place.flipped { -scale } else { scale }, scale),
            place.turn_deg.to_radians(),
            camera.project_px(Vec3::ZERO) + shift_px,
        ) * Affine2::from_translation(-foot_px)
            * Affine2::from_scale(self.file_size_px.as_vec2() / self.picture.size_px().as_vec2())
    }

    /// The camera's pixels that the picture can touch, cut off at [`limits::CELL_REACH_PX`].
    pub fn covered_area(&self, camera: &Camera) -> PixelBox {
        let (transform, size_px) =
            (self.picture_to_camera(camera), self.picture.size_px().as_vec2());
        let reach_px = Vec2::splat(limits::CELL_REACH_PX);
        let corner =
            |share: Vec2| transform.transform_point2(share * size_px).clamp(-reach_px, reach_px);
        let pixel = |share| PixelBox::at(corner(share).floor().as_ivec2(), UVec2::ONE);
        let corners = [Vec2::X, Vec2::Y, Vec2::ONE].map(pixel);
        corners.into_iter().fold(pixel(Vec2::ZERO), PixelBox::union)
    }

    /// Draws the picture in the camera's pixels, from up to `most_samples`² samples a pixel.
    pub fn resampled(&self, camera: &Camera, size_px: UVec2, most_samples: u32) -> Picture {
        let picture_from_camera = self.picture_to_camera(camera).inverse();
        let side =
            (picture_from_camera.matrix2.x_axis.length().ceil() as u32).clamp(1, most_samples);
        let key = self.placement.keyed.then(|| self.outline().ok()).flatten();
        Picture::from_fn(size_px, |at| {
            let sample = |index: u32| {
                let within = (UVec2::new(index % side, index / side).as_vec2() + 0.5) / side as f32;
                let source = picture_from_camera.transform_point2(at.as_vec2() + within);
                let is_shown = key.is_none_or(|outline| outline.covers(source));
                if is_shown { self.picture.at(source.floor().as_ivec2()) } else { Pixel::CLEAR }
            };
            if side == 1 { sample(0) } else { Pixel::mean((0..side * side).map(sample)) }
        })
    }
}
