//! The reference picture over the viewport: its overlap with the figure, its ruler and its buttons.

use std::sync::Arc;

use egui::{Align2, Color32, Pos2, Rect, Response, TextureHandle, Ui};
use glam::{IVec2, UVec2, Vec2, Vec3};

use super::Scene;
use super::overlays::Overlay;
use crate::picture::{Picture, Pixel};
use crate::render::{Quality, Shot};
use crate::shaping::fit::Progress;
use crate::studio::context::Context;
use crate::studio::jobs::Fitting;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::model::{Action, Command, Question, Tool};
use crate::studio::widgets::commands::with_hint;
use crate::studio::widgets::controls::corner_badge;
use crate::studio::widgets::{canvas, theme};
use crate::view::{Camera, Pass, Placement, Reference};

/// What the bar takes of the viewport's height.
pub const BAR_POINTS: f32 = 46.0;
/// The overlap is counted in a picture of this size.
const SILHOUETTE_PX: u32 = 256;
const PROGRESS_POINTS: f32 = 190.0;

#[derive(Default)]
pub struct Tracing {
    /// The picture, the view that it is cut out to, if any, the pass that it is shown in, and its texture.
    shown: Option<(Arc<Picture>, Option<usize>, Pass, TextureHandle)>,
    /// The ruler's first point, in the camera's pixels.
    first_px: Option<Vec2>,
    counted: Option<(Arc<Picture>, Reference, f32)>,
    progress: Option<(Arc<Progress>, TextureHandle)>,
}

impl Tracing {
    pub fn overlay(&mut self, overlay: &Overlay, reference: &Reference, pass: Pass) {
        let (ui, size_px) = (overlay.ui, reference.picture.size_px());
        let Placement { opacity, keyed, view, .. } = reference.placement;
        let cut = keyed.then_some(view);
        if opacity == 0.0 {
            return;
        }
        self.shown.take_if(|shown| {
            !Arc::ptr_eq(&shown.0, &reference.picture) || (shown.1, shown.2) != (cut, pass)
        });
        let (.., texture) = self.shown.get_or_insert_with(|| {
            let shrink =
                size_px.max_element().div_ceil(ui.input(|input| input.max_texture_side) as u32);
            let key = reference.outline().ok().filter(|_| keyed);
            let small = Picture::from_fn((size_px / shrink).max(UVec2::ONE), |at| {
                let at = at * shrink as i32;
                let is_shown = key.is_none_or(|outline| outline.covers(at.as_vec2()));
                let Pixel { color, alpha } = reference.picture.at(at);
                if is_shown { Pixel { color: pass.shown(color), alpha } } else { Pixel::CLEAR }
            });
            let (image, options) = (canvas::color_image(&small), egui::TextureOptions::LINEAR);
            (
                reference.picture.clone(),
                cut,
                pass,
                ui.ctx().load_texture("reference", image, options),
            )
        });
        let seen = reference.seen_by(&overlay.camera);
        let mut mesh = egui::Mesh::with_texture(texture.id());
        for share in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let pos = overlay.point_at(seen.transform_point2(share * size_px.as_vec2()));
            let (uv, color) =
                (egui::pos2(share.x, share.y), Color32::WHITE.gamma_multiply(opacity));
            mesh.vertices.push(egui::epaint::Vertex { pos, uv, color });
        }
        mesh.indices = vec![0, 1, 2, 2, 1, 3];
        ui.painter_at(overlay.rect).add(mesh);
    }

    pub fn ruler(&mut self, overlay: &Overlay, response: &Response, cx: &mut Context) {
        let ui = overlay.ui;
        if cx.view.tool != Tool::Ruler {
            self.first_px = None;
            return;
        }
        cx.ask_if(ui.input(|input| input.key_pressed(egui::Key::Escape)), Command::Ruler);
        let hint = match self.first_px {
            None => "Click a point on the picture, such as the feet",
            Some(_) => "Click a second point, such as the top of the head",
        };
        corner_badge(ui, overlay.rect, Align2::CENTER_TOP, hint, theme::ACCENT);
        let Some(at) = response.hover_pos().filter(|at| overlay.rect.contains(*at)) else { return };
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        let Some(first_px) = self.first_px else {
            self.first_px = response.clicked().then(|| overlay.pixel_at(at));
            return;
        };
        let (painter, first) = (ui.painter_at(overlay.rect), overlay.point_at(first_px));
        painter.line_segment([first, at], (2.0, theme::ACCENT));
        painter.circle(first, 4.0, theme::ACCENT, (1.0, theme::WINDOW));
        if response.clicked() && first.distance(at) > 4.0 {
            let px_m = overlay.camera.depth_m(Vec3::ZERO) / overlay.camera.focal_px;
            cx.ask(Command::Ruler);
            cx.ask(Action::Ask(Question::Length {
                shown_m: first_px.distance(overlay.pixel_at(at)) * px_m,
            }));
        }
    }

    /// The intersection over the union of the figure and the picture's outline, as they stand.
    fn overlap(&mut self, scene: &Scene, reference: &Reference, cx: &mut Context) -> Option<f32> {
        let (outline, actor) = (reference.outline().ok()?, &scene.after);
        let camera = Camera::fitted(&actor.measure, scene.look.angles, UVec2::splat(SILHOUETTE_PX));
        let margin_px = SILHOUETTE_PX / 8;
        let shot = scene.look.shot(
            camera.cropped(-IVec2::splat(margin_px as i32)),
            UVec2::splat(SILHOUETTE_PX + 2 * margin_px),
        );
        let shot = Shot { pass: Pass::Silhouette, quality: Quality::OneSample, ..shot };
        let drawn = cx.pictures.picture(actor.who, PictureSlot::Silhouette, &actor.draft, &shot)?;
        self.counted
            .take_if(|counted| !Arc::ptr_eq(&counted.0, &drawn.picture) || counted.1 != *reference);
        let (.., overlap) = self.counted.get_or_insert_with(|| {
            let seen = reference.seen_by(&drawn.shot.camera);
            let (picture, picture_from_seen) = (&drawn.picture, seen.inverse());
            let covered = picture.area().points().filter(|&at| picture.at(at).is_covered());
            let (figure_px, both_px) = covered.fold((0.0, 0.0), |(all, both): (f32, f32), at| {
                let is_shared =
                    outline.covers(picture_from_seen.transform_point2(at.as_vec2() + 0.5));
                (all + 1.0, both + f32::from(is_shared))
            });
            let outline_px = (outline.area_px * seen.matrix2.determinant().abs()).max(both_px);
            (
                picture.clone(),
                reference.clone(),
                both_px / (figure_px + outline_px - both_px).max(1.0),
            )
        });
        Some(*overlap)
    }

    /// Along the bottom of `within`, or in its corner during a fit.
    pub fn bar(&mut self, ui: &Ui, within: Rect, scene: &Scene, cx: &mut Context) {
        let Some(reference) = &scene.settings.reference else { return };
        let overlap = self.overlap(scene, reference, cx);
        let corner = if cx.fitting.is_some() { Align2::LEFT_TOP } else { Align2::CENTER_BOTTOM };
        let area = egui::Area::new(egui::Id::unique("tracing")).pivot(corner).fade_in(false);
        area.fixed_pos(corner.pos_in_rect(&within.shrink(8.0))).show(ui.ctx(), |ui| {
            theme::card().show(ui, |ui| match cx.fitting {
                Some(fitting) => self.progress(ui, fitting, cx),
                None => drop(ui.horizontal(|ui| buttons(ui, reference, overlap, cx))),
            });
        });
    }

    fn progress(&mut self, ui: &mut Ui, fitting: &Fitting, cx: &mut Context) {
        ui.set_width(PROGRESS_POINTS);
        let (_, rect) = ui.allocate_space(egui::Vec2::splat(PROGRESS_POINTS));
        if let Some(progress) = &fitting.progress {
            self.progress.take_if(|(shown, _)| !Arc::ptr_eq(shown, progress));
            let (_, texture) = self.progress.get_or_insert_with(|| {
                let image = canvas::color_image(&progress.picture);
                (
                    progress.clone(),
                    ui.ctx().load_texture("fit", image, egui::TextureOptions::LINEAR),
                )
            });
            let size =
                texture.resolution_vec2() * PROGRESS_POINTS / texture.resolution_vec2().max_elem();
            let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            ui.painter().image(
                texture.id(),
                Rect::from_center_size(rect.center(), size),
                whole,
                Color32::WHITE,
            );
        }
        let progress = fitting.progress.as_ref();
        ui.add(
            egui::ProgressBar::new(progress.map_or(0.0, |progress| progress.share))
                .desired_height(5.0),
        );
        ui.horizontal(|ui| {
            cx.button(ui, "Cancel the fit", Command::Cancel);
            let overlap =
                progress.map(|progress| format!("Overlap {:.0}%", 100.0 * progress.overlap));
            ui.label(overlap.unwrap_or_else(|| "Starting…".into()));
        });
    }
}

fn buttons(ui: &mut Ui, reference: &Reference, overlap: Option<f32>, cx: &mut Context) {
    let fit = ui.add(egui::Button::new("Fit to picture").fill(theme::FILL));
    cx.ask_if(with_hint(fit, Command::FitToPicture).clicked(), Command::FitToPicture);
    cx.toggle(ui, "Set scale", cx.view.tool == Tool::Ruler, Command::Ruler);
    let (keyed, outline) = (reference.placement.keyed, reference.outline());
    let key = ui.add_enabled(outline.is_ok(), egui::Button::selectable(keyed, "Cut out"));
    if key.on_hover_text("Show only what a fit takes for the figure").clicked() {
        replace(reference.placed(Placement { keyed: !keyed, ..reference.placement }), cx);
    }
    view_menu(ui, reference, cx);
    match outline {
        Ok(_) => ui
            .label(overlap.map_or("Overlap …".into(), |overlap| {
                format!("Overlap {:.0}%", 100.0 * overlap)
            })),
        Err(cause) => ui.weak("No clear outline").on_hover_text(cause.to_string()),
    };
    if let Some(doubt) = outline.ok().and_then(|outline| outline.doubt) {
        ui.colored_label(theme::ACCENT, "Doubtful outline").on_hover_text(doubt.to_string());
    }
}

fn replace(reference: Reference, cx: &mut Context) {
    let mut settings = cx.document.session().settings.clone();
    settings.reference = Some(reference);
    cx.change_settings(settings);
}

/// Chooses among the views of a turnaround. Any other picture has no such menu.
fn view_menu(ui: &mut Ui, reference: &Reference, cx: &mut Context) {
    let count = reference.outlines().map_or(0, |outlines| outlines.views.len());
    let Placement { view: present, view_is_chosen, .. } = reference.placement;
    let title = match present {
        _ if count == 0 => return,
        Placement::WHOLE_PICTURE => format!("{count} views ▾"),
        _ => format!("View {present} of {count} ▾"),
    };
    ui.menu_button(title, |ui| {
        if ui.selectable_label(!view_is_chosen, "Let the fit choose").clicked() {
            replace(
                reference.placed(Placement { view_is_chosen: false, ..reference.placement }),
                cx,
            );
        }
        let views = (1..=count).map(|view| (view, format!("View {view}")));
        for (view, label) in views.chain([(Placement::WHOLE_PICTURE, "All as one figure".into())]) {
            if ui.selectable_label(view_is_chosen && view == present, label).clicked() {
                let mut chosen = reference.with_view(view);
                chosen.placement.view_is_chosen = true;
                replace(chosen, cx);
            }
        }
    });
}
