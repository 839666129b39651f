//! Draws the pictures of one subject of a review page. The field names here are those that `page.js` reads.

use base64::Engine;
use glam::{UVec2, Vec2, Vec3};
use image::codecs::jpeg::JpegEncoder;
use serde::Serialize;

use crate::board::size_board::scale_sentences;
use crate::board::stage::Stage;
use crate::board::{CellFraming, Look, height_label};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::draft::changes::{knob_changes, source_changes};
use crate::knob::{Value, name};
use crate::picture::Picture;
use crate::pixel::SpriteMakerCache;
use crate::render::{Method, Renderer, Shot};
use crate::session::{CommentView, ReviewPicture, Take};
use crate::view::{Angles, Camera, Measure, Pass, Settings};
use crate::workbench::LoadedSubject;

const WIPE_PX: UVec2 = UVec2::splat(1000);
const TURNTABLE_PX: UVec2 = UVec2::splat(720);
const TURNTABLE_FRAMES: u32 = 24;
const CLIP_PX: UVec2 = UVec2::splat(360);
/// A clip has about so many frames a second, within this range, and the clips of a subject have about
/// `CLIP_FRAMES_IN_ALL` together.
const CLIP_FRAME_RATE: f32 = 15.0;
const CLIP_FRAMES: std::ops::RangeInclusive<u32> = 6..=24;
const CLIP_FRAMES_IN_ALL: u32 = 240;
/// A view is at least this far above level, so that the ground and the shadow show.
const LEAST_PITCH_DEG: f32 = 8.0;
const JPEG_QUALITY: u8 = 88;

#[derive(Serialize)]
pub struct ReviewedSubject {
    name: String,
    title: String,
    note: String,
    height: String,
    background: Rgb,
    comparison: Option<ReviewedComparison>,
    turntable: Vec<PagePicture>,
    board_note: String,
    board: Vec<ReviewedCell>,
    clips: Vec<ReviewedClip>,
}

#[derive(Serialize)]
struct ReviewedComparison {
    before_name: String,
    before: PagePicture,
    after: PagePicture,
    changes: Vec<ReviewedChange>,
}

#[derive(Serialize)]
struct ReviewedChange {
    text: String,
    /// The colours before and after, if the knob is a colour.
    colors: Option<[Rgb; 2]>,
}

#[derive(Serialize)]
struct ReviewedCell {
    captions: Vec<String>,
    before: Option<PagePicture>,
    after: PagePicture,
}

#[derive(Serialize)]
struct ReviewedClip {
    name: String,
    length_s: f32,
    frames: Vec<PagePicture>,
}

/// A picture, and what a comment on it needs. The pixel (x, y) shows the point `corner_m` +
/// x `right_m` + y `down_m`.
#[derive(Serialize)]
struct PagePicture {
    src: String,
    size_px: UVec2,
    view: CommentView,
    corner_m: Vec3,
    right_m: Vec3,
    down_m: Vec3,
}

/// Draws one subject's pictures, all with its session's settings.
struct Photographer<'a> {
    renderer: &'a mut Renderer,
    name: String,
    settings: &'a Settings,
    warnings: &'a mut Vec<Diagnostic>,
}

impl ReviewedSubject {
    /// The page has a comparison only if `before` differs from the subject.
    pub fn new(
        renderer: &mut Renderer,
        subject: &LoadedSubject,
        before: &Take,
        warnings: &mut Vec<Diagnostic>,
        progress: &dyn Fn(f32),
    ) -> Fallible<Self> {
        let (draft, name) = (&subject.draft, subject.caption());
        let mut settings = subject.session.settings.clone();
        settings.board.pass =
            if settings.board.pass.is_lit() { settings.board.pass } else { Pass::Shaded };
        let mut camera =
            Photographer { renderer, name: name.clone(), settings: &settings, warnings };
        let changes = changes(&before.draft, draft);
        let before = Some(before).filter(|_| !changes.is_empty());
        let comparison =
            before.map(|before| camera.comparison(before, draft, changes)).transpose()?;
        let board = camera.board(before.map(|it| &it.draft), draft)?;
        progress(0.15);
        let turntable = camera.turntable(draft, &|share| progress(0.15 + 0.35 * share))?;
        let clips = camera.clips(draft, &|share| progress(0.5 + 0.5 * share))?;
        Ok(Self {
            title: if name == draft.figure.name {
                draft.figure.title.clone()
            } else {
                name.clone()
            },
            note: subject.current_note().into(),
            height: height_label(&camera.measure(draft)?),
            background: settings.board.shown_background(),
            board_note: scale_sentences(&settings.board),
            name,
            comparison,
            turntable,
            board,
            clips,
        })
    }
}

fn changes(before: &Draft, after: &Draft) -> Vec<ReviewedChange> {
    let of_knobs = knob_changes(before, after).into_iter().map(|change| ReviewedChange {
        text: change.to_string(),
        colors: match (change.before, change.after) {
            (Some(Value::Color(before)), Some(Value::Color(after))) => Some([before, after]),
            _ => None,
        },
    });
    let of_code = source_changes(before, after).into_iter();
    of_knobs
        .chain(of_code.map(|it| ReviewedChange { text: format!("The code of {it}"), colors: None }))
        .collect()
}

impl Photographer<'_> {
    fn measure(&mut self, draft: &Draft) -> Fallible<Measure> {
        let measured = self.renderer.measure(draft, Method::Folded, self.settings.view.phase)?;
        self.warnings.extend(measured.report.warnings);
        Ok(measured.product)
    }

    /// Returns the look of the session's view, turned by `turn_deg`.
    fn look(&self, draft: &Draft, turn_deg: f32) -> Look {
        let Angles { yaw_deg, pitch_deg } = self.settings.view.angles(&draft.figure);
        let yaw_deg = (yaw_deg + turn_deg + 180.0).rem_euclid(360.0) - 180.0;
        Look::at_angles(
            self.settings,
            &draft.figure,
            Angles { yaw_deg, pitch_deg: pitch_deg.max(LEAST_PITCH_DEG) },
        )
    }

    fn page_picture(
        &self,
        src: String,
        shot: &Shot,
        look: &Look,
        kind: ReviewPicture,
        middle_m: Vec3,
    ) -> PagePicture {
        let point_m = |at_px| shot.camera.point_m(at_px, shot.camera.depth_m(middle_m));
        let (corner_m, Angles { yaw_deg, pitch_deg }) = (point_m(Vec2::ZERO), look.angles);
        let view = CommentView {
            subject: self.name.clone(),
            picture: kind,
            yaw_deg,
            pitch_deg,
            phase: look.phase,
            clip: None,
            distance_m: None,
        };
        let [right_m, down_m] = [Vec2::X, Vec2::Y].map(|step| point_m(step) - corner_m);
        PagePicture { src, size_px: shot.size_px, view, corner_m, right_m, down_m }
    }

    /// Draws the figure on its ground.
    fn portrait(
        &mut self,
        draft: &Draft,
        method: Method,
        look: &Look,
        measure: &Measure,
        kind: ReviewPicture,
    ) -> Fallible<PagePicture> {
        let size_px = match kind {
            ReviewPicture::Turntable => TURNTABLE_PX,
            ReviewPicture::Clip => CLIP_PX,
            _ => WIPE_PX,
        };
        let (margin_px, board) = (size_px / 14, &self.settings.board);
        let camera = match kind {
            ReviewPicture::Turntable => {
                Camera::turntable(measure, look.angles, size_px, Vec3::ZERO)
            }
            _ => Camera::fitted(measure, look.angles, size_px - 2 * margin_px)
                .cropped(-margin_px.as_ivec2()),
        };
        let shot =
            Shot { ground: Some(board.pass.shown(board.background)), ..look.shot(camera, size_px) };
        let picture = board.vision.seen_picture(self.renderer.draw(draft, method, &shot)?.product);
        Ok(self.page_picture(
            as_jpeg(&picture)?,
            &shot,
            look,
            kind,
            measure.framed_bounds().middle_m(),
        ))
    }

    fn comparison(
        &mut self,
        before: &Take,
        after: &Draft,
        changes: Vec<ReviewedChange>,
    ) -> Fallible<ReviewedComparison> {
        let (both, look) =
            (self.measure(&before.draft)?.joined(&self.measure(after)?), self.look(after, 0.0));
        Ok(ReviewedComparison {
            before_name: before.name.clone(),
            before: self.portrait(
                &before.draft,
                Method::Folded,
                &look,
                &both,
                ReviewPicture::Before,
            )?,
            after: self.portrait(after, Method::Folded, &look, &both, ReviewPicture::After)?,
            changes,
        })
    }

    fn turntable(&mut self, draft: &Draft, progress: &dyn Fn(f32)) -> Fallible<Vec<PagePicture>> {
        let measure = self.measure(draft)?;
        let frame = |index: u32| {
            let share = index as f32 / TURNTABLE_FRAMES as f32;
            progress(share);
            let look = self.look(draft, 360.0 * share);
            self.portrait(draft, Method::Folded, &look, &measure, ReviewPicture::Turntable)
        };
        (0..TURNTABLE_FRAMES).map(frame).collect()
    }

    fn board(&mut self, before: Option<&Draft>, after: &Draft) -> Fallible<Vec<ReviewedCell>> {
        let (board, look) = (&self.settings.board, Look::new(self.settings, &after.figure));
        let (measure, makers) = (self.measure(after)?, &mut SpriteMakerCache::default());
        let earlier = before.map(|draft| self.measure(draft).map(|it| (draft, it))).transpose()?;
        let mut cells = Vec::new();
        for &distance_m in &board.distances_m {
            let framing = CellFraming::new(&measure, look.angles, distance_m, board);
            let framing =
                earlier.as_ref().map_or(framing, |(_, earlier)| framing.including(earlier));
            self.warnings.extend(framing.warning(&measure));
            let mut draw = |draft: &Draft, measure: &Measure, backdrop| -> Fallible<_> {
                let drawn = framing.draw(self.renderer, makers, Method::Folded, draft, &look)?;
                let shadow =
                    board.cast_shadow(self.renderer, Method::Folded, draft, &look, measure)?;
                let shadow = shadow.as_ref().filter(|_| drawn.technique.is_none());
                let staged = Stage::new(board, &framing, shadow).on(drawn.picture, backdrop);
                let (src, middle_m) = (
                    data_url("png", &staged.opaque().to_png()?),
                    measure.framed_bounds().middle_m(),
                );
                let mut picture = self.page_picture(
                    src,
                    &framing.shot(&look),
                    &look,
                    ReviewPicture::Board,
                    middle_m,
                );
                picture.view.distance_m = Some(distance_m);
                Ok((picture, staged))
            };
            let (after, staged) = draw(after, &measure, None)?;
            let before =
                earlier.as_ref().map(|(draft, it)| draw(draft, it, staged.backdrop)).transpose()?;
            let mut captions =
                vec![framing.scale.to_string(), format!("{} px tall", staged.figure.figure_px().y)];
            captions.extend(board.is_staged().then(|| staged.outline.caption()));
            cells.push(ReviewedCell {
                captions,
                before: before.map(|(picture, _)| picture),
                after,
            });
        }
        Ok(cells)
    }

    /// Draws each option of the clip knob that moves, or the figure's one animation.
    fn clips(&mut self, draft: &Draft, progress: &dyn Fn(f32)) -> Fallible<Vec<ReviewedClip>> {
        let figure = &draft.figure;
        let options = if draft.is_animated() { draft.in_each_clip() } else { Vec::new() };
        let has_names = figure.clip_knob_index().is_some();
        let most_frames =
            (CLIP_FRAMES_IN_ALL / options.len().max(1) as u32).max(*CLIP_FRAMES.start());
        let mut clips = Vec::new();
        for (index, (option, playing)) in options.iter().enumerate() {
            progress(index as f32 / options.len() as f32);
            let first = self.renderer.measure(playing, Method::Live, 0.0)?;
            let length_s = playing.cycle_s(first.report.layout.as_deref());
            let count = ((length_s * CLIP_FRAME_RATE) as u32)
                .clamp(*CLIP_FRAMES.start(), *CLIP_FRAMES.end())
                .min(most_frames);
            let phases = Vec::from_iter((0..count).map(|frame| frame as f32 / count as f32));
            let mut reach = first.product;
            for &phase in &phases[1..] {
                reach = reach.joined(&self.renderer.rough_measure(playing, phase)?.product);
            }
            let mut frames: Vec<PagePicture> = Vec::new();
            for phase in phases {
                let look = Look { phase, ..self.look(playing, 0.0) };
                let mut frame =
                    self.portrait(playing, Method::Live, &look, &reach, ReviewPicture::Clip)?;
                frame.view.clip = has_names.then(|| option.clone());
                frames.push(frame);
            }
            if frames.iter().any(|frame| frame.src != frames[0].src) {
                let name = if has_names { name::label(option) } else { "Animation".into() };
                clips.push(ReviewedClip { name, length_s, frames });
            }
        }
        Ok(clips)
    }
}

fn data_url(format: &str, file: &[u8]) -> String {
    format!("data:image/{format};base64,{}", base64::prelude::BASE64_STANDARD.encode(file))
}

/// Encodes a picture whose colours include its ground.
fn as_jpeg(picture: &Picture) -> Fallible<String> {
    let (mut file, size_px) = (Vec::new(), picture.size_px());
    let colors = Vec::from_iter(picture.pixels().iter().flat_map(|pixel| pixel.color.0));
    let mut encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
    encoder
        .encode(&colors, size_px.x, size_px.y, image::ExtendedColorType::Rgb8)
        .map_err(Diagnostic::error)?;
    Ok(data_url("jpeg", &file))
}
