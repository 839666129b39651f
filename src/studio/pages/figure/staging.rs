//! Stages the panes' pictures: stands each on its backdrop, shows it in the board's vision, and finds
//! its lost outline. With no game, vision or marks, a picture is left as it is.

use std::collections::HashMap;
use std::sync::Arc;

use glam::IVec2;

use super::scene::{Scene, SceneSubject};
use crate::board::CastShadow;
use crate::board::stage::Stage;
use crate::picture::{Picture, Pixel, PixelBox};
use crate::render::Shot;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::{DrawnPicture, PictureSlot};
use crate::studio::model::SubjectId;
use crate::view::{BoardSettings, Vision};

const MAX_CACHED: usize = 256;

#[derive(Clone)]
pub struct StagedPicture {
    pub drawn: DrawnPicture,
    /// This is `None` in the viewport, and for a picture that is left as it is.
    pub measured: Option<Arc<StagedMeasures>>,
}

pub struct StagedMeasures {
    pub figure_px: glam::UVec2,
    pub contrast: Option<f32>,
    pub lost_share: f32,
    /// The lost pixels of the outline, counted from the point that the camera aims at.
    pub lost_px: Vec<IVec2>,
    backdrop: Option<usize>,
}

/// All that a staged picture is made from.
struct StagingInputs {
    picture: Arc<Picture>,
    silhouette: Option<Arc<Picture>>,
    board: BoardSettings,
    area: PixelBox,
    backdrop: Option<usize>,
}

#[derive(Default)]
pub struct Stager(HashMap<(SubjectId, PictureSlot), (StagingInputs, StagedPicture)>);

impl PartialEq for StagingInputs {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (
                Arc::as_ptr(&it.picture),
                it.silhouette.as_ref().map(Arc::as_ptr),
                it.area,
                it.backdrop,
            )
        };
        key(self) == key(other) && self.board == other.board
    }
}

/// Returns a picture's top left pixel, counted from the point that its camera aims at.
pub fn first_px(shot: &Shot) -> IVec2 {
    -shot.camera.center_px.round().as_ivec2()
}

impl Stager {
    /// `seen` is what the pane shows, counted from the point that the camera aims at. A backdrop fills it.
    pub fn stage(
        &mut self,
        (subject, slot): (&SceneSubject, PictureSlot),
        drawn: DrawnPicture,
        seen: PixelBox,
        scene: &Scene,
        cx: &mut Context,
    ) -> StagedPicture {
        let (board, is_viewport) = (&scene.settings.board, slot == PictureSlot::Viewport);
        let is_measured =
            !is_viewport && (board.is_staged() || cx.view.marks_lost_outline(cx.document));
        if (!is_measured && board.vision == Vision::Normal) || seen.size_px().min_element() == 0 {
            return StagedPicture { drawn, measured: None };
        }
        let has_shadow = board.has_cast_shadows()
            && matches!(slot, PictureSlot::Cell(_))
            && drawn.technique.is_none();
        let sun = has_shadow.then(|| CastShadow::shot(&scene.board_look, &subject.measure));
        let sun = sun.and_then(|shot| {
            cx.pictures.picture(subject.id, PictureSlot::Shadow, &subject.draft, &shot)
        });
        // The before stands where the after does, and nothing changes its backdrop while it moves.
        let leader = if subject.id == SubjectId::Before { scene.after.id } else { subject.id };
        let held =
            self.0.get(&(leader, slot)).filter(|_| leader != subject.id || cx.pictures.moving);
        let inputs = StagingInputs {
            picture: drawn.picture.clone(),
            silhouette: sun.as_ref().map(|sun| sun.picture.clone()),
            board: board.clone(),
            area: seen,
            backdrop: cx.view.backdrop.or(held.and_then(|(_, it)| it.measured.as_ref()?.backdrop)),
        };
        if let Some((_, known)) =
            self.0.get(&(subject.id, slot)).filter(|(known, _)| *known == inputs)
        {
            let drawn = DrawnPicture { is_final: drawn.is_final, ..known.drawn.clone() };
            return StagedPicture { drawn, ..known.clone() };
        }
        let staged = if is_measured {
            let shadow = sun.map(|sun| CastShadow::new(&sun.shot, &sun.picture));
            on_stage(drawn, &inputs, shadow.as_ref())
        } else {
            let picture = board.vision.seen_picture(Picture::clone(&drawn.picture)).into();
            StagedPicture { drawn: DrawnPicture { picture, ..drawn }, measured: None }
        };
        if self.0.len() > MAX_CACHED {
            self.0.clear();
        }
        self.0.insert((subject.id, slot), (inputs, staged.clone()));
        staged
    }
}

/// Stages all of the figure, so that a crop does not change its measures, and then cuts out what is seen.
fn on_stage(
    drawn: DrawnPicture,
    inputs: &StagingInputs,
    shadow: Option<&CastShadow>,
) -> StagedPicture {
    let (board, own) = (&inputs.board, PixelBox::at(first_px(&drawn.shot), drawn.shot.size_px));
    let has_backdrop = !board.shown_backdrops().is_empty();
    let (shown, all) =
        if has_backdrop { (inputs.area, own.union(inputs.area)) } else { (own, own) };
    let within =
        |area: PixelBox, outer: PixelBox| PixelBox::at(area.min - outer.min, area.size_px());
    let figure = at_full_size(&drawn).cropped(within(all, own));
    let camera = drawn.shot.camera.cropped(all.min - own.min);
    let staged = Stage { board, camera, shadow }.on(figure, inputs.backdrop);
    let measured = StagedMeasures {
        figure_px: staged.figure.figure_px(),
        contrast: staged.contrast(board),
        lost_share: staged.outline.share,
        lost_px: staged.outline.lost_px.iter().map(|at| at + all.min).collect(),
        backdrop: staged.backdrop,
    };
    let picture =
        if has_backdrop { staged.seen.cropped(within(shown, all)) } else { staged.figure };
    // A ground tells the pane that the picture's colours include what is behind the figure.
    let ground = has_backdrop.then_some(board.background);
    let shot = Shot {
        camera: camera.cropped(shown.min - all.min),
        size_px: shown.size_px(),
        ground,
        ..drawn.shot
    };
    let drawn = DrawnPicture { picture: picture.into(), shot, coarseness: 1, ..drawn };
    StagedPicture { drawn, measured: Some(measured.into()) }
}

/// Enlarges a coarse picture smoothly.
fn at_full_size(drawn: &DrawnPicture) -> Picture {
    if drawn.coarseness == 1 {
        return Picture::clone(&drawn.picture);
    }
    let (coarse, times) = (&drawn.picture, drawn.coarseness as f32);
    Picture::from_fn(drawn.shot.size_px, |at| {
        let place = (at.as_vec2() + 0.5) / times - 0.5;
        let (first, share) = (place.floor().as_ivec2(), place - place.floor());
        let weighted = |step: IVec2| {
            let Pixel { color, alpha } = coarse.at(first + step);
            let weight =
                (1.0 - (step.as_vec2() - share).abs()).element_product() * f32::from(alpha);
            glam::U8Vec3::from(color.0).as_vec3().extend(1.0) * weight
        };
        let sum: glam::Vec4 =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(weighted).into_iter().sum();
        let color =
            crate::color::Rgb((sum.truncate() / sum.w.max(1e-3)).round().as_u8vec3().into());
        Pixel { color, alpha: sum.w.round() as u8 }
    })
}
