//! Panes: single pictures on the screen, each of one subject or of a comparison's two sides in one.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Sense, Stroke, Ui};
use glam::{IVec2, UVec2};

use super::scene::{Scene, SceneSubject};
use super::staging::{StagedPicture, Stager, first_px};
use crate::board::difference::{Difference, PicturePair, REMOVED};
use crate::board::stage::contrast;
use crate::color::Rgb;
use crate::picture::Picture;
use crate::render::Shot;
use crate::session::CompareMode;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::{DrawnPicture, PictureSlot};
use crate::studio::model::SubjectId;
use crate::studio::widgets::canvas::CanvasImage;
use crate::studio::widgets::{canvas, theme};
use crate::view::PixelBox;

const MAX_CACHED: usize = 512;

pub struct Pane {
    /// Which of the subject's pictures this is, for the scheduler and the cache.
    pub slot: PictureSlot,
    pub shot: Shot,
    /// How the shot is turned into pixel art, if it is.
    pub pixels: Option<crate::board::PixelArtRule>,
    /// Where on the screen the shot's first pixel goes.
    pub corner_px: IVec2,
    pub magnification: u32,
    /// The part of the screen that the pane may cover.
    pub window: PixelBox,
}

/// What was measured in a pane's pictures, for its caption.
#[derive(Clone, Copy, Default)]
pub struct PaneStats {
    pub figure_px: Option<UVec2>,
    pub contrast: Option<f32>,
    /// The share of the outline that is lost, if that is being judged.
    pub lost_outline: Option<f32>,
    pub difference: Option<Difference>,
    /// Whether `difference` is from pictures that are not finished, and so may still change.
    pub is_provisional: bool,
    pub technique: Option<crate::pixel::Technique>,
}

/// What is made from a pane's one or two pictures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Composition {
    Plain,
    /// The after, with the before's outline.
    Outlined,
    /// What was added, removed and repainted, each in its own colour.
    Changes,
    /// No picture is made, and the differences are only counted.
    Counted,
}

/// A composed image and its measurements, with what they were made from.
struct CachedComposition {
    sources: [Arc<Picture>; 2],
    background: Rgb,
    image: Option<Arc<CanvasImage>>,
    stats: PaneStats,
}

/// Paints panes, and keeps what they need from one frame to the next.
#[derive(Default)]
pub struct Panes {
    cache: HashMap<(SubjectId, PictureSlot, Composition), CachedComposition>,
    /// How far the wipe's dividing line is from a pane's middle, as a share of the pane's width.
    wipe: f32,
    stager: Stager,
}

impl Panes {
    /// Shows `subject`. With `may_compare`, the after of a comparison is shown against the before,
    /// in the scene's mode.
    pub fn show(
        &mut self,
        ui: &Ui,
        pane: &Pane,
        subject: &SceneSubject,
        may_compare: bool,
        scene: &Scene,
        cx: &mut Context,
    ) -> PaneStats {
        let background =
            scene.settings.board.vision.seen(pane.shot.pass.shown(scene.settings.board.background));
        let scale = pane.magnification as i32;
        let origin_px = pane.corner_px - first_px(&pane.shot) * scale;
        let in_cell = |at: IVec2| (at - origin_px).div_euclid(IVec2::splat(scale));
        let seen =
            PixelBox { min: in_cell(pane.window.min), max: in_cell(pane.window.max + scale - 1) };
        let mut draw = |subject: &SceneSubject| {
            let drawn =
                cx.pictures.cell(subject.id, pane.slot, &subject.draft, &pane.shot, pane.pixels)?;
            Some(self.stager.stage((subject, pane.slot), drawn, seen, scene, cx))
        };
        let is_compared = may_compare && subject.id != SubjectId::Before;
        let other = scene.before.as_ref().filter(|_| is_compared);
        let (after, before) = (draw(subject), other.and_then(&mut draw).map(|staged| staged.drawn));
        let Some(StagedPicture { drawn: after, measured }) = after else {
            cx.canvas.fill(ui, pane.window, background);
            return PaneStats::default();
        };
        // If both sides have the same draft they share a picture, since a preview and a finished
        // picture of it would show false differences.
        let is_unchanged = other.is_some_and(|other| other.draft == subject.draft);
        let before = if is_unchanged { Some(after.clone()) } else { before };
        let mut compose = |id, composition, sources: [&DrawnPicture; 2]| {
            self.compose((id, pane.slot, composition), sources, background)
        };
        let (alone, mut stats) = compose(subject.id, Composition::Plain, [&after, &after]);
        stats.technique = after.technique;
        if let Some(measured) = &measured {
            (stats.figure_px, stats.contrast) = (Some(measured.figure_px), measured.contrast);
            stats.lost_outline = Some(measured.lost_share);
        }
        let mut layers = vec![(alone, &after, pane.window)];
        if let Some(before) = &before {
            let (is_aligned, pair) = (before.shot == after.shot, [before, &after]);
            if is_aligned && pane.slot != PictureSlot::Viewport {
                stats.difference = compose(subject.id, Composition::Counted, pair).1.difference;
                stats.is_provisional = !(is_unchanged || (before.is_final && after.is_final));
            }
            let mut before_image = || compose(SubjectId::Before, Composition::Plain, [before; 2]).0;
            match scene.mode {
                _ if scene.flipped => layers[0] = (before_image(), before, pane.window),
                CompareMode::Wipe => {
                    let (image, mut left) = (before_image(), pane.window);
                    left.max.x = self.wipe_px(pane.window);
                    layers[0].2.min.x = left.max.x;
                    layers.push((image, before, left));
                }
                _ if !is_aligned => {}
                CompareMode::Outline => {
                    layers[0].0 = compose(subject.id, Composition::Outlined, pair).0
                }
                CompareMode::Difference => {
                    layers[0].0 = compose(subject.id, Composition::Changes, pair).0
                }
                CompareMode::SideBySide | CompareMode::Flip => {}
            }
        }
        for (image, drawn, window) in layers {
            // Until a cell's new picture comes, its old one stays where the figure stood.
            let moved_px = (pane.shot.camera.center_px - drawn.shot.camera.center_px).round();
            let corner_px = pane.corner_px + moved_px.as_ivec2() * pane.magnification as i32;
            if pane.slot == PictureSlot::Viewport && drawn.shot.size_px != pane.shot.size_px {
                cx.canvas.fill(ui, window, background);
            }
            if let Some(image) = image {
                let scale = drawn.coarseness * pane.magnification;
                cx.canvas.show(ui, &image, corner_px, scale, window);
            }
        }
        let shows_after =
            before.is_none() || (scene.mode == CompareMode::SideBySide && !scene.flipped);
        if let Some(measured) =
            measured.filter(|_| shows_after && cx.view.marks_lost_outline(cx.document))
        {
            let (painter, color) =
                (ui.painter_at(canvas::rect_of(ui, pane.window)), theme::color(REMOVED));
            let width_px = glam::UVec2::splat(
                pane.magnification.max(1 + measured.figure_px.max_element() / 300),
            );
            for at in &measured.lost_px {
                painter.rect_filled(
                    canvas::rect_of(ui, PixelBox::at(origin_px + at * scale, width_px)),
                    0.0,
                    color,
                );
            }
        }
        if before.is_some() && scene.mode == CompareMode::Wipe {
            self.wipe_handle(ui, pane);
        }
        stats
    }

    fn wipe_px(&self, window: PixelBox) -> i32 {
        window.min.x + ((0.5 + self.wipe) * window.size_px().x as f32) as i32
    }

    fn wipe_handle(&mut self, ui: &Ui, pane: &Pane) {
        let rect = canvas::rect_of(ui, pane.window);
        let x = self.wipe_px(pane.window) as f32 / ui.pixels_per_point();
        let grip = egui::Rect::from_x_y_ranges(x - 7.0..=x + 7.0, rect.y_range());
        let response = ui.interact(grip, egui::Id::unique(("wipe", pane.slot)), Sense::DRAG);
        let response = response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
        if let Some(at) = response.interact_pointer_pos() {
            self.wipe = ((at.x - rect.center().x) / rect.width()).clamp(-0.5, 0.5);
            ui.ctx().request_repaint();
        }
        ui.painter().vline(x, rect.y_range(), Stroke::new(1.0, theme::TEXT));
        let handle = egui::pos2(x, rect.bottom() - 12.0);
        ui.painter().circle(handle, 5.0, theme::WINDOW, (1.5, theme::TEXT));
    }

    /// Returns the image and the measurements that `key` asks for, from the cache if it has them.
    fn compose(
        &mut self,
        key: (SubjectId, PictureSlot, Composition),
        [before, after]: [&DrawnPicture; 2],
        background: Rgb,
    ) -> (Option<Arc<CanvasImage>>, PaneStats) {
        let sources = [before.picture.clone(), after.picture.clone()];
        if let Some(known) = self.cache.get(&key)
            && known.background == background
            && known.sources.iter().zip(&sources).all(|(a, b)| Arc::ptr_eq(a, b))
        {
            return (known.image.clone(), known.stats);
        }
        let mut stats = PaneStats::default();
        let has_ground = after.shot.ground.is_some();
        let before = resampled_like(after, before);
        let behind = (!has_ground).then_some(background);
        let pair = PicturePair { before: &before, after: &after.picture, background: behind };
        let picture = match key.2 {
            Composition::Plain => {
                if !has_ground {
                    stats.figure_px = Some(after.picture.figure_px() * after.coarseness);
                    stats.contrast = contrast(&after.picture, Some(background));
                }
                Some(after.picture.clone())
            }
            Composition::Outlined => Some(pair.outlined().into()),
            Composition::Changes => Some(pair.changes().into()),
            Composition::Counted => {
                let mut difference = pair.difference();
                difference.changed_px *= after.coarseness.pow(2);
                stats.difference = Some(difference);
                None
            }
        };
        let opaque =
            |it: Arc<Picture>| if has_ground { it } else { it.flattened(background).into() };
        let image = picture.map(opaque).map(if after.coarseness > 1 {
            CanvasImage::soft
        } else {
            CanvasImage::new
        });
        if self.cache.len() > MAX_CACHED {
            self.cache.clear();
        }
        let cached = CachedComposition { sources, background, image: image.clone(), stats };
        self.cache.insert(key, cached);
        (image, stats)
    }
}

/// Returns `other`'s picture at the resolution of `model`'s.
fn resampled_like(model: &DrawnPicture, other: &DrawnPicture) -> Arc<Picture> {
    if model.coarseness == other.coarseness {
        return other.picture.clone();
    }
    let (from, to) = (other.coarseness as i32, model.coarseness as i32);
    let nearest = |at| other.picture.at((at * to + to / 2) / from);
    Picture::from_fn(model.picture.size_px(), nearest).into()
}
