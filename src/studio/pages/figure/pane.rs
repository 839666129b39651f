//! One picture on the screen: the figure alone, or the before and the after as one.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Sense, Stroke, Ui};
use glam::{IVec2, UVec2};

use super::Scene;
use super::scene::Actor;
use crate::board::contrast;
use crate::board::difference::{Difference, Pair};
use crate::color::Rgb;
use crate::picture::Picture;
use crate::render::Shot;
use crate::session::Mode;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::{Drawn, PictureSlot};
use crate::studio::model::SubjectId;
use crate::studio::widgets::canvas::Plate;
use crate::studio::widgets::{canvas, theme};
use crate::view::PixelBox;

const MOST_REMEMBERED: usize = 512;

pub struct Pane {
    pub spot: PictureSlot,
    pub shot: Shot,
    pub pixels: Option<crate::board::Pixels>,
    /// Where on the screen the shot's first pixel goes, and how many screen pixels each one takes.
    pub corner_px: IVec2,
    pub magnification: u32,
    pub window: PixelBox,
}

/// What was found in the pictures on show.
#[derive(Clone, Copy, Default)]
pub struct Findings {
    pub figure_px: Option<UVec2>,
    pub contrast: Option<f32>,
    pub difference: Option<Difference>,
    /// Whether `difference` is from pictures that are not finished, and so may still change.
    pub is_rough: bool,
    pub technique: Option<crate::pixel::Technique>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Treatment {
    Alone,
    Outlined,
    Changes,
    /// No picture, only the numbers.
    Counted,
}

/// A plate, and what it was made from.
struct Composed {
    sources: [Arc<Picture>; 2],
    background: Rgb,
    plate: Option<Arc<Plate>>,
    findings: Findings,
}

#[derive(Default)]
pub struct Panes {
    composed: HashMap<(SubjectId, PictureSlot, Treatment), Composed>,
    /// From the middle, as a share of the width.
    wipe: f32,
}

impl Panes {
    /// Shows `actor`. If that is the after of a comparison, shows it in the scene's way.
    pub fn show(
        &mut self,
        ui: &Ui,
        pane: &Pane,
        actor: &Actor,
        compared: bool,
        scene: &Scene,
        cx: &mut Context,
    ) -> Findings {
        let background = pane.shot.pass.shown(scene.settings.board.background);
        let mut draw = |actor: &Actor| {
            cx.pictures.cell(actor.who, pane.spot, &actor.draft, &pane.shot, pane.pixels)
        };
        let other = scene.before.as_ref().filter(|_| compared && actor.who != SubjectId::Before);
        let before = other.and_then(&mut draw);
        let Some(after) = draw(actor) else {
            cx.canvas.fill(ui, pane.window, background);
            return Findings::default();
        };
        // Two pictures of one draft differ while one is finer, so both sides then use the same one.
        let is_unchanged = other.is_some_and(|other| other.draft == actor.draft);
        let before = if is_unchanged { Some(after.clone()) } else { before };
        let mut compose = |who, treatment, sources: [&Drawn; 2]| {
            self.compose((who, pane.spot, treatment), sources, background)
        };
        let (alone, mut findings) = compose(actor.who, Treatment::Alone, [&after, &after]);
        findings.technique = after.technique;
        let mut layers = vec![(alone, &after, pane.window)];
        if let Some(before) = &before {
            let in_step = before.shot == after.shot;
            if in_step && pane.spot != PictureSlot::Viewport {
                findings.difference =
                    compose(actor.who, Treatment::Counted, [before, &after]).1.difference;
                findings.is_rough = !(is_unchanged || (before.is_final && after.is_final));
            }
            let mut plain_before =
                || compose(SubjectId::Before, Treatment::Alone, [before, before]).0;
            match scene.mode {
                _ if scene.flipped => layers[0] = (plain_before(), before, pane.window),
                Mode::Wipe => {
                    let plate = plain_before();
                    let split_px = self.wipe_px(pane.window);
                    layers[0].2.min.x = split_px;
                    layers.push((
                        plate,
                        before,
                        PixelBox { max: pane.window.max.with_x(split_px), ..pane.window },
                    ));
                }
                Mode::Outline if in_step => {
                    layers[0].0 = compose(actor.who, Treatment::Outlined, [before, &after]).0
                }
                Mode::Difference if in_step => {
                    layers[0].0 = compose(actor.who, Treatment::Changes, [before, &after]).0
                }
                _ => {}
            }
        }
        for (plate, drawn, window) in layers {
            // Until a cell's new picture comes, its old one stays where the figure stood.
            let moved_px =
                (pane.shot.camera.center_px - drawn.shot.camera.center_px).round().as_ivec2();
            let corner_px = pane.corner_px + moved_px * pane.magnification as i32;
            if pane.spot == PictureSlot::Viewport && drawn.shot.size_px != pane.shot.size_px {
                cx.canvas.fill(ui, window, background);
            }
            if let Some(plate) = plate {
                cx.canvas.show(
                    ui,
                    &plate,
                    corner_px,
                    drawn.coarseness * pane.magnification,
                    window,
                );
            }
        }
        if before.is_some() && scene.mode == Mode::Wipe {
            self.wipe_handle(ui, pane);
        }
        findings
    }

    fn wipe_px(&self, window: PixelBox) -> i32 {
        window.min.x + ((0.5 + self.wipe) * window.size_px().x as f32) as i32
    }

    fn wipe_handle(&mut self, ui: &Ui, pane: &Pane) {
        let rect = canvas::rect_of(ui, pane.window);
        let x = self.wipe_px(pane.window) as f32 / ui.pixels_per_point();
        let grip = egui::Rect::from_x_y_ranges(x - 7.0..=x + 7.0, rect.y_range());
        let response = ui.interact(grip, egui::Id::unique(("wipe", pane.spot)), Sense::DRAG);
        if let Some(at) =
            response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos()
        {
            self.wipe = ((at.x - rect.center().x) / rect.width()).clamp(-0.5, 0.5);
            ui.ctx().request_repaint();
        }
        ui.painter().vline(x, rect.y_range(), Stroke::new(1.0, theme::TEXT));
        ui.painter().circle(
            egui::pos2(x, rect.bottom() - 12.0),
            5.0,
            theme::WINDOW,
            Stroke::new(1.5, theme::TEXT),
        );
    }

    fn compose(
        &mut self,
        key: (SubjectId, PictureSlot, Treatment),
        [before, after]: [&Drawn; 2],
        background: Rgb,
    ) -> (Option<Arc<Plate>>, Findings) {
        let known = self.composed.get(&key);
        let sources = [before.picture.clone(), after.picture.clone()];
        let is_current = |known: &&Composed| {
            known.background == background
                && known.sources.iter().zip(&sources).all(|(a, b)| Arc::ptr_eq(a, b))
        };
        if let Some(known) = known.filter(is_current) {
            return (known.plate.clone(), known.findings);
        }
        let mut findings = Findings::default();
        let has_ground = after.shot.ground.is_some();
        let regridded = on_grid_of(after, before);
        let pair = Pair {
            before: &regridded,
            after: &after.picture,
            background: (!has_ground).then_some(background),
        };
        let picture = match key.2 {
            Treatment::Alone => {
                if !has_ground {
                    findings.figure_px = Some(after.picture.figure_px() * after.coarseness);
                    findings.contrast = contrast(&after.picture, background);
                }
                Some(after.picture.clone())
            }
            Treatment::Outlined => Some(pair.outlined().into()),
            Treatment::Changes => Some(pair.changes().into()),
            Treatment::Counted => {
                let mut difference = pair.difference();
                difference.changed_px *= after.coarseness.pow(2);
                findings.difference = Some(difference);
                None
            }
        };
        let plate = picture.map(|picture| {
            if has_ground { Plate::new(picture) } else { Plate::new(picture.flattened(background)) }
        });
        if self.composed.len() > MOST_REMEMBERED {
            self.composed.clear();
        }
        self.composed.insert(key, Composed { sources, background, plate: plate.clone(), findings });
        (plate, findings)
    }
}

/// `other`'s picture at the coarseness of `model`'s.
fn on_grid_of(model: &Drawn, other: &Drawn) -> Arc<Picture> {
    if model.coarseness == other.coarseness {
        return other.picture.clone();
    }
    let (from, to) = (other.coarseness as i32, model.coarseness as i32);
    Picture::from_fn(model.picture.size_px(), |at| other.picture.at((at * to + to / 2) / from))
        .into()
}
