//! Tracing a reference picture. While the session has one, this tool lays it over the viewport,
//! lets the user slide it, and shows the toolbar from which the figure is fitted to it.
//!
//! A *fit* sets the knobs so that the figure's silhouette matches the outline in the picture. A
//! *turnaround* is a picture that has several views of one character side by side.

use std::sync::Arc;

use egui::{Align2, Color32, Rect, TextureHandle, Ui};
use glam::{IVec2, UVec2, Vec2};

use super::ruler;
use super::tool::{ToolOutput, ToolPane, ViewportTool};
use crate::picture::{Picture, Pixel};
use crate::render::{Quality, Shot};
use crate::shaping::fit::FitProgress;
use crate::studio::context::Context;
use crate::studio::jobs::FitJob;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::model::{Action, Command};
use crate::studio::pages::figure::Scene;
use crate::studio::widgets::controls::is_pressed;
use crate::studio::widgets::{canvas, theme};
use crate::view::{Camera, Pass, Reference, ReferencePlacement};

const TOOLBAR_POINTS: f32 = 46.0;
/// The overlap is counted in a silhouette of this size.
const SILHOUETTE_PX: u32 = 256;
/// The side of the picture that shows a running fit's progress.
const PROGRESS_POINTS: f32 = 190.0;

#[derive(Default)]
pub struct TracingTool {
    /// Whether the drag that is under way slides the picture.
    is_sliding: bool,
    texture: Option<ReferenceTexture>,
    /// The silhouette and the reference that were last compared, and their overlap.
    overlap: Option<(Arc<Picture>, Reference, f32)>,
    progress: Option<(Arc<FitProgress>, TextureHandle)>,
}

/// The reference picture's texture, and all that it was made from.
struct ReferenceTexture {
    picture: Arc<Picture>,
    /// The view of a turnaround that is cut out, if the background is hidden.
    cut_out: Option<usize>,
    pass: Pass,
    handle: TextureHandle,
}

impl ViewportTool for TracingTool {
    fn help(&self, window: &egui::Context) -> Option<[String; 2]> {
        let command = window.format_modifiers(egui::Modifiers::COMMAND);
        Some([format!("{command} and drag"), "Move the reference picture".into()])
    }

    fn overlay(&mut self, ToolPane { overlay, scene, .. }: &ToolPane) {
        let reference = scene.settings.reference.as_ref();
        let Some(reference) = reference.filter(|it| it.placement.opacity > 0.0) else { return };
        let mut mesh = egui::Mesh::with_texture(self.texture(overlay.ui, reference, scene));
        let camera_from_picture = reference.picture_to_camera(&overlay.camera);
        let color = Color32::WHITE.gamma_multiply(reference.placement.opacity);
        for uv in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let at_px = uv * reference.picture.size_px().as_vec2();
            let pos = overlay.point_at(camera_from_picture.transform_point2(at_px));
            mesh.vertices.push(egui::epaint::Vertex { pos, uv: egui::pos2(uv.x, uv.y), color });
        }
        mesh.indices = vec![0, 1, 2, 2, 1, 3];
        overlay.painter().add(mesh);
    }

    fn pointer(&mut self, pane: &ToolPane, output: &mut ToolOutput, cx: &mut Context) {
        let ToolPane { overlay, response, scene, .. } = pane;
        let is_modified = overlay.ui.input(|input| input.modifiers.command || input.modifiers.alt);
        self.is_sliding &= response.dragged();
        self.is_sliding |= response.drag_started() && is_modified;
        if let Some(reference) = scene.settings.reference.as_ref().filter(|_| self.is_sliding) {
            let moved_m = scene.drag_m(response, &overlay.camera);
            let [right_m, up_m] = reference.placement.shift_m;
            let shift_m = [right_m + moved_m.x, up_m - moved_m.y];
            let placement = ReferencePlacement { shift_m, ..reference.placement };
            set_reference(reference.placed(placement), cx);
            output.takes_drag = true;
        }
    }

    /// During a fit, its progress in the top left corner takes the place of the buttons.
    fn toolbar(&mut self, ui: &Ui, viewport: Rect, scene: &Scene, cx: &mut Context) -> f32 {
        let Some(reference) = &scene.settings.reference else { return 0.0 };
        let overlap = self.overlap(scene, reference, cx);
        let corner = if cx.fitting.is_some() { Align2::LEFT_TOP } else { Align2::CENTER_BOTTOM };
        let area = egui::Area::new(egui::Id::unique("tracing")).pivot(corner).fade_in(false);
        area.fixed_pos(corner.pos_in_rect(&viewport.shrink(8.0))).show(ui.ctx(), |ui| {
            theme::card().show(ui, |ui| match cx.fitting {
                Some(fitting) => self.show_progress(ui, fitting, cx),
                None => drop(ui.horizontal(|ui| buttons(ui, reference, overlap, cx))),
            });
        });
        TOOLBAR_POINTS
    }
}

impl TracingTool {
    fn texture(&mut self, ui: &Ui, reference: &Reference, scene: &Scene) -> egui::TextureId {
        let (picture, pass) = (reference.picture.clone(), scene.look.pass);
        let cut_out = reference.placement.keyed.then_some(reference.placement.view);
        self.texture.take_if(|old| {
            !Arc::ptr_eq(&old.picture, &picture) || (old.cut_out, old.pass) != (cut_out, pass)
        });
        let texture = self.texture.get_or_insert_with(|| {
            let (size_px, most_px) = (picture.size_px(), ui.input(|it| it.max_texture_side));
            let shrink = size_px.max_element().div_ceil(most_px as u32);
            let outline = cut_out.and(reference.outline().ok());
            let small = Picture::from_fn((size_px / shrink).max(UVec2::ONE), |at| {
                let at = at * shrink as i32;
                let is_shown = outline.is_none_or(|outline| outline.covers(at.as_vec2()));
                let Pixel { color, alpha } = picture.at(at);
                if is_shown { Pixel { color: pass.shown(color), alpha } } else { Pixel::CLEAR }
            });
            let handle = canvas::smooth_texture(ui, "reference", &small);
            ReferenceTexture { picture, cut_out, pass, handle }
        });
        texture.handle.id()
    }

    /// Returns the intersection over union of the figure's silhouette and the picture's outline.
    fn overlap(&mut self, scene: &Scene, reference: &Reference, cx: &mut Context) -> Option<f32> {
        let (outline, after) = (reference.outline().ok()?, &scene.after);
        let (size_px, margin_px) = (UVec2::splat(SILHOUETTE_PX), SILHOUETTE_PX / 8);
        let camera = Camera::fitted(&after.measure, scene.look.angles, size_px);
        let camera = camera.cropped(-IVec2::splat(margin_px as i32));
        let shot = scene.look.shot(camera, size_px + 2 * margin_px);
        let shot = Shot { pass: Pass::Silhouette, quality: Quality::OneSample, ..shot };
        let drawn = cx.pictures.picture(after.id, PictureSlot::Silhouette, &after.draft, &shot)?;
        self.overlap.take_if(|old| !Arc::ptr_eq(&old.0, &drawn.picture) || old.1 != *reference);
        let (.., overlap) = self.overlap.get_or_insert_with(|| {
            let camera_from_picture = reference.picture_to_camera(&drawn.shot.camera);
            let (silhouette, picture_from_camera) = (&drawn.picture, camera_from_picture.inverse());
            let (mut figure_px, mut both_px) = (0.0, 0.0);
            for at in silhouette.area().points().filter(|&at| silhouette.at(at).is_covered()) {
                let in_picture = picture_from_camera.transform_point2(at.as_vec2() + 0.5);
                figure_px += 1.0;
                both_px += f32::from(outline.covers(in_picture));
            }
            // The outline may reach beyond the silhouette's picture, so its own area is scaled.
            let outline_px = outline.area_px * camera_from_picture.matrix2.determinant().abs();
            let either_px = figure_px + outline_px.max(both_px) - both_px;
            (silhouette.clone(), reference.clone(), both_px / either_px.max(1.0))
        });
        Some(*overlap)
    }

    fn show_progress(&mut self, ui: &mut Ui, fitting: &FitJob, cx: &mut Context) {
        ui.set_width(PROGRESS_POINTS);
        let (_, rect) = ui.allocate_space(egui::Vec2::splat(PROGRESS_POINTS));
        let progress = fitting.progress.as_ref();
        if let Some(progress) = progress {
            self.progress.take_if(|(shown, _)| !Arc::ptr_eq(shown, progress));
            let load = || (progress.clone(), canvas::smooth_texture(ui, "fit", &progress.picture));
            let (_, texture) = self.progress.get_or_insert_with(load);
            let shape = texture.resolution_vec2() / texture.resolution_vec2().max_elem();
            let rect = Rect::from_center_size(rect.center(), shape * PROGRESS_POINTS);
            ui.painter().image(texture.id(), rect, canvas::WHOLE_TEXTURE, Color32::WHITE);
        }
        ui.add(egui::ProgressBar::new(progress.map_or(0.0, |it| it.share)).desired_height(5.0));
        ui.horizontal(|ui| {
            let escapes = is_pressed(ui, egui::Key::Escape) && !ui.ctx().text_edit_focused();
            cx.ask_if(ui.button("Cancel the fit").clicked() || escapes, Action::CancelFit);
            ui.label(progress.map_or("Starting…".into(), |it| overlap_label(it.overlap)))
                .on_hover_text("The overlap with the picture as the fit has moved and scaled it");
        });
    }
}

fn overlap_label(overlap: f32) -> String {
    format!("Overlap {:.0}%", 100.0 * overlap)
}

fn buttons(ui: &mut Ui, reference: &Reference, overlap: Option<f32>, cx: &mut Context) {
    let fit = egui::Button::new("Fit to picture").fill(theme::FILL);
    cx.command_button(ui, fit, Command::FitToPicture);
    cx.toggle(ui, "Set scale", Command::Tool(&ruler::SWITCH));
    let (keyed, outline) = (reference.placement.keyed, reference.outline());
    let cut_out = ui.add_enabled(outline.is_ok(), egui::Button::selectable(keyed, "Cut out"));
    if cut_out.on_hover_text("Hide the background, to see the outline that a fit uses").clicked() {
        let placement = ReferencePlacement { keyed: !keyed, ..reference.placement };
        set_reference(reference.placed(placement), cx);
    }
    view_menu(ui, reference, cx);
    match outline {
        Ok(_) => ui
            .label(overlap.map_or("Overlap …".into(), overlap_label))
            .on_hover_text("The overlap of the figure with the picture where it now lies"),
        Err(cause) => ui.weak("No clear outline").on_hover_text(cause.to_string()),
    };
    if let Some(doubt) = outline.ok().and_then(|outline| outline.doubt) {
        ui.colored_label(theme::ACCENT, "Doubtful outline").on_hover_text(doubt.to_string());
    }
}

fn set_reference(reference: Reference, cx: &mut Context) {
    let mut settings = cx.document.session().settings.clone();
    settings.reference = Some(reference);
    cx.change_settings(settings);
}

/// Shows the menu of a turnaround's views. Any other picture has no such menu.
fn view_menu(ui: &mut Ui, reference: &Reference, cx: &mut Context) {
    let count = reference.outlines().map_or(0, |outlines| outlines.views.len());
    let ReferencePlacement { view: current, view_is_chosen, .. } = reference.placement;
    let title = match current {
        _ if count == 0 => return,
        ReferencePlacement::WHOLE_PICTURE => format!("{count} views ▾"),
        _ => format!("View {current} of {count} ▾"),
    };
    ui.menu_button(title, |ui| {
        if ui.selectable_label(!view_is_chosen, "Let the fit choose").clicked() {
            let placement = ReferencePlacement { view_is_chosen: false, ..reference.placement };
            set_reference(reference.placed(placement), cx);
        }
        let views = (1..=count).map(|view| (view, format!("View {view}")));
        for (view, label) in
            views.chain([(ReferencePlacement::WHOLE_PICTURE, "All as one figure".into())])
        {
            if ui.selectable_label(view_is_chosen && view == current, label).clicked() {
                let mut chosen = reference.with_view(view);
                chosen.placement.view_is_chosen = true;
                set_reference(chosen, cx);
            }
        }
    });
}
