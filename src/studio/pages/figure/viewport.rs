//! The viewport: the figure on its ground, with a camera to orbit, pan and zoom.

use std::sync::Arc;

use egui::{Align2, PointerButton, Response, Sense, Ui};
use glam::{IVec2, UVec2, Vec3};

use super::comment_pins;
use super::overlays::Overlay;
use super::pane::{Pane, Panes};
use super::scene::{Scene, SceneSubject};
use super::tools::{ToolPane, Toolbox};
use crate::render::Shot;
use crate::session::CompareMode;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::model::{Command, SubjectId};
use crate::studio::widgets::commands::FLIP_KEY;
use crate::studio::widgets::controls::{corner_badge, describe};
use crate::studio::widgets::{canvas, theme};
use crate::view::{Angles, Camera, Measure, PixelBox, View};

const DEGREES_PER_POINT: f32 = 0.4;
/// The viewport looks down this much more than the board, so that the ground and the shadow show
/// when the board is level. It does not in exact front and side views, or over a reference picture.
const LOOK_DOWN_DEG: f32 = 9.0;

#[derive(Default)]
pub struct Viewport {
    /// The name of the figure that is framed, and the measure that it had then.
    framed: Option<(String, Arc<Measure>)>,
    pub tools: Toolbox,
    /// The name of the knob that the pointer is on in the sidebar.
    pub hovered_knob: Option<String>,
}

impl Viewport {
    pub fn reframe(&mut self) {
        self.framed = None;
    }

    pub fn figure_height_m(&self) -> f32 {
        self.framed.as_ref().map_or(1.0, |(_, measure)| measure.framed_bounds().max_m.y)
    }

    /// Returns the measure that the camera frames. It is kept while the figure still about fills
    /// it, so that a figure that grows is seen to grow.
    fn framing(&mut self, scene: &Scene, size_px: UVec2) -> Arc<Measure> {
        let wanted = scene.anchor.measure.joined(&scene.after.measure);
        let name = &scene.anchor.draft.figure.name;
        let still_fits = |(framed, held): &(String, Arc<Measure>)| {
            let camera = Camera::turntable(held, scene.look.angles, size_px, Vec3::ZERO);
            let seen = camera.covered_by(&wanted);
            let is_inside = seen.intersection(PixelBox::at(IVec2::ZERO, size_px)) == seen;
            framed == name && is_inside && wanted.radius_m() > 0.6 * held.radius_m()
        };
        let kept = self.framed.take().filter(still_fits);
        self.framed.insert(kept.unwrap_or_else(|| (name.clone(), wanted.into()))).1.clone()
    }

    fn camera(&mut self, scene: &Scene, size_px: UVec2) -> Camera {
        let (mut angles, view) = (scene.look.angles, scene.settings.view);
        let is_square_on = angles.pitch_deg == 0.0 && angles.yaw_deg % 90.0 == 0.0;
        if !is_square_on && scene.settings.reference.is_none() {
            angles.pitch_deg = (angles.pitch_deg + LOOK_DOWN_DEG).min(90.0);
        }
        let framing = self.framing(scene, size_px);
        let mut camera = Camera::turntable(&framing, angles, size_px, view.pan_m.into());
        camera.focal_px *= view.zoom;
        if scene.is_orthographic {
            camera = camera.orthographic(framing.framed_bounds().middle_m(), framing.radius_m());
        }
        camera
    }

    /// Shows the viewport, and returns how many points the tools' toolbars take from its bottom.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, panes: &mut Panes, cx: &mut Context) -> f32 {
        super::headers::viewport_header(ui, scene, &self.tools, cx);
        let sense = Sense::CLICK | Sense::DRAG;
        let (rect, ref response) = ui.allocate_exact_size(ui.available_size(), sense);
        describe(response, egui::Role::Canvas, "Viewport");
        let whole = canvas::pixels_of(ui, rect);
        let subjects = scene.sides().map_or(vec![&scene.after], Vec::from);
        let (along, size_px) = split(scene, whole.size_px(), subjects.len());
        let camera = self.camera(scene, size_px);
        // The pane shows the whole picture in the board's vision, its ground included.
        let ground = Some(scene.look.pass.shown(scene.settings.board.background));
        let shot = Shot { ground, ..scene.look.shot(camera, size_px) };
        let (slot, hovered_knob) = (PictureSlot::Viewport, self.hovered_knob.as_deref());

        self.tools.begin_frame(cx.view.tool);
        for (index, subject) in (0..).zip(subjects) {
            let corner_px = whole.min + along * index * (size_px.as_ivec2() + 1);
            let window = PixelBox::at(corner_px, size_px).intersection(whole);
            let pane = Pane { slot, shot, pixels: None, corner_px, magnification: 1, window };
            panes.show(ui, &pane, subject, true, scene, cx);
            let drawn = cx.pictures.picture(subject.id, slot, &subject.draft, &shot);
            let layout = drawn.as_ref().and_then(|drawn| drawn.layout.as_deref());
            let overlay = Overlay { ui, camera, corner_px, rect: canvas::rect_of(ui, window) };
            let pane = ToolPane { overlay, response, scene, subject, shot, layout, hovered_knob };
            self.tools.overlays(&pane);
            if scene.is_orthographic {
                overlay.grid(&subject.draft, layout, scene.text_color());
            }
            if let Some(layout) = layout.filter(|_| cx.view.shows_rig) {
                overlay.rig(&subject.draft, layout);
            }
            label(&overlay, subject, scene);
            if subject.id != SubjectId::Before {
                comment_pins::show(&overlay, scene, cx);
            }
            self.tools.input(&pane, cx);
        }
        if cx.is_stale {
            let text = "Out of date: the last good picture";
            corner_badge(ui, rect, Align2::RIGHT_TOP, text, theme::BAD);
        }
        if !self.tools.output.takes_drag {
            move_camera(ui, response, scene, &camera, cx);
        }
        let may_frame = !scene.is_orthographic && !self.tools.output.takes_clicks;
        cx.ask_if(may_frame && response.double_clicked(), Command::Frame);
        self.tools.toolbars(ui, rect, scene, cx)
    }
}

/// Returns the axis along which `count` panes share the viewport, and the size of each. They go one
/// above the other only where that shows the figure clearly larger.
fn split(scene: &Scene, whole_px: UVec2, count: usize) -> (IVec2, UVec2) {
    let [beside, stacked] = [IVec2::X, IVec2::Y].map(|along| {
        (along, (whole_px / (1 + along * (count as i32 - 1)).as_uvec2()).max(UVec2::ONE))
    });
    let Scene { anchor, look, .. } = scene;
    let scale = |size_px| Camera::turntable(&anchor.measure, look.angles, size_px, Vec3::ZERO);
    if scale(stacked.1).focal_px > 1.1 * scale(beside.1).focal_px { stacked } else { beside }
}

/// Says in a pane's corner what it shows, unless that is just the present.
fn label(overlay: &Overlay, subject: &SceneSubject, scene: &Scene) {
    let Some(before) = &scene.before else {
        if subject.id != SubjectId::Now {
            overlay.badge(Align2::LEFT_TOP, &format!("Take: {}", subject.label), theme::ACCENT);
        }
        return;
    };
    let before = format!("Before: {}", before.label);
    let after = format!("After: {}", scene.after.label);
    let text = match scene.mode {
        _ if scene.flipped || subject.id == SubjectId::Before => before,
        CompareMode::SideBySide => after,
        CompareMode::Wipe => {
            overlay.badge(Align2::RIGHT_TOP, &after, theme::TEXT);
            before
        }
        CompareMode::Flip => format!("{after} (hold {} for the before)", FLIP_KEY.name()),
        CompareMode::Outline => format!("{after}, with the before's outline"),
        CompareMode::Difference => "Green added, pink removed, yellow repainted".into(),
    };
    overlay.badge(Align2::LEFT_TOP, &text, theme::TEXT);
}

/// Orbits, pans and zooms by this frame's dragging and scrolling.
fn move_camera(ui: &Ui, response: &Response, scene: &Scene, camera: &Camera, cx: &mut Context) {
    let mut settings = cx.document.session().settings.clone();
    let (view, moved) = (&mut settings.view, response.drag_delta());
    let pans = scene.is_orthographic || ui.input(|input| input.modifiers.shift);
    if moved != egui::Vec2::ZERO && response.dragged_by(PointerButton::Primary) && !pans {
        let Angles { yaw_deg, pitch_deg } = scene.look.angles;
        view.turn_to(Angles {
            yaw_deg: (yaw_deg + moved.x * DEGREES_PER_POINT + 180.0).rem_euclid(360.0) - 180.0,
            pitch_deg: (pitch_deg + moved.y * DEGREES_PER_POINT).clamp(-89.0, 89.0),
        });
    } else if moved != egui::Vec2::ZERO {
        let moved_m = scene.drag_m(response, camera);
        let pan_m = Vec3::from(view.pan_m) - camera.right * moved_m.x + camera.up * moved_m.y;
        view.pan_m = pan_m.into();
    }
    if response.hovered() {
        let factor = ui.input(|it| it.zoom_delta() * (it.smooth_scroll_delta().y * 0.0025).exp());
        let zoom = (view.zoom * factor).clamp(*View::ZOOMS.start(), *View::ZOOMS.end());
        // The point under the pointer stays there. Two panes side by side have no such point in common.
        let is_one_pane = scene.before.is_none() || scene.mode != CompareMode::SideBySide;
        if let Some(pointer) = response.hover_pos().filter(|_| is_one_pane && zoom != view.zoom) {
            let off_px = (pointer - response.rect.center()) * ui.ctx().pixels_per_point();
            let target_m = scene.anchor.measure.framed_bounds().middle_m() + Vec3::from(view.pan_m);
            let off_m =
                off_px * (1.0 - view.zoom / zoom) * camera.depth_m(target_m) / camera.focal_px;
            view.pan_m =
                (Vec3::from(view.pan_m) + camera.right * off_m.x - camera.up * off_m.y).into();
        }
        view.zoom = zoom;
    }
    cx.change_settings(settings);
}
