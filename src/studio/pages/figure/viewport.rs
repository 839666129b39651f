//! The figure on its ground, to orbit, pan and zoom.

use std::sync::Arc;

use egui::{Align2, PointerButton, Rect, Response, Sense, Ui};
use glam::{IVec2, Vec3};

use super::Scene;
use super::grab_tool::GrabTool;
use super::overlays::Overlay;
use super::pane::{Pane, Panes};
use super::scene::Actor;
use super::tracing::Tracing;
use crate::render::Shot;
use crate::session::Mode;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::model::{Command, SubjectId, Tool};
use crate::studio::widgets::canvas::pixels_of;
use crate::studio::widgets::commands::FLIP_KEY;
use crate::studio::widgets::controls::{corner_badge, describe};
use crate::studio::widgets::{canvas, theme};
use crate::view::{Angles, Camera, Measure, PixelBox, Settings, View};

const DEGREES_PER_POINT: f32 = 0.4;
/// The viewport looks down this much more than the board, so that the ground and the shadow show
/// when the board is level. Exact front and side views leave it out, as does a reference picture.
const LOOK_DOWN_DEG: f32 = 9.0;

#[derive(Default)]
pub struct Viewport {
    /// The figure that is framed, and the measure that it had then.
    framed: Option<(String, Arc<Measure>)>,
    pub grab_tool: GrabTool,
    tracing: Tracing,
}

impl Viewport {
    pub fn refit(&mut self) {
        self.framed = None;
    }

    pub fn figure_height_m(&self) -> f32 {
        self.framed.as_ref().map_or(1.0, |(_, measure)| measure.framed_bounds().max_m.y)
    }

    /// The framing stays while the figure still about fills it, so that a change of size shows as one.
    fn framing(&mut self, scene: &Scene, size_px: glam::UVec2) -> Arc<Measure> {
        let wanted = scene.lead.measure.joined(&scene.after.measure);
        let name = &scene.lead.draft.figure.name;
        let still_fits = |(framed, held): &(String, Arc<Measure>)| {
            let seen =
                Camera::turntable(held, scene.look.angles, size_px, Vec3::ZERO).covered_by(&wanted);
            let is_inside = seen.intersection(PixelBox::at(IVec2::ZERO, size_px)) == seen;
            framed == name && is_inside && wanted.radius_m() > 0.6 * held.radius_m()
        };
        let kept = self.framed.take().filter(still_fits);
        self.framed.insert(kept.unwrap_or_else(|| (name.clone(), wanted.into()))).1.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, panes: &mut Panes, cx: &mut Context) {
        super::tabs::of_viewport(ui, scene, cx);
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        describe(&response, egui::Role::Canvas, "Viewport");
        let whole = pixels_of(ui, rect);
        let actors: Vec<&Actor> = scene.sides().map_or(vec![&scene.after], Vec::from);
        let part_px = |along: IVec2| {
            let parts = (1 + along * (actors.len() as i32 - 1)).as_uvec2();
            (whole.size_px() / parts).max(glam::UVec2::ONE)
        };
        let scale = |along| {
            Camera::turntable(&scene.lead.measure, scene.look.angles, part_px(along), Vec3::ZERO)
                .focal_px
        };
        // Two sides go one above the other only where that shows them clearly larger.
        let along = if scale(IVec2::Y) > 1.1 * scale(IVec2::X) { IVec2::Y } else { IVec2::X };
        let size_px = part_px(along);
        let view = scene.settings.view;
        let Angles { yaw_deg, pitch_deg } = scene.look.angles;
        let is_square_on = pitch_deg == 0.0 && yaw_deg % 90.0 == 0.0;
        let is_exact = is_square_on || scene.settings.reference.is_some();
        let pitch_deg = if is_exact { pitch_deg } else { (pitch_deg + LOOK_DOWN_DEG).min(90.0) };
        let framing = self.framing(scene, size_px);
        let mut camera =
            Camera::turntable(&framing, Angles { yaw_deg, pitch_deg }, size_px, view.pan_m.into());
        camera.focal_px *= view.zoom;
        if scene.is_blueprint {
            camera = camera.orthographic(framing.framed_bounds().middle_m(), framing.radius_m());
        }
        let shot = Shot { ground: Some(scene.backdrop()), ..scene.look.shot(camera, size_px) };

        let mut is_grabbed = false;
        for (index, actor) in (0..).zip(&actors) {
            let corner_px = whole.min + along * index * (size_px.as_ivec2() + 1);
            let window = PixelBox::at(corner_px, size_px).intersection(whole);
            let pane = Pane {
                spot: PictureSlot::Viewport,
                shot,
                pixels: None,
                corner_px,
                magnification: 1,
                window,
            };
            panes.show(ui, &pane, actor, true, scene, cx);
            let overlay = Overlay { ui, camera, corner_px, rect: canvas::rect_of(ui, window) };
            if let Some(reference) = &scene.settings.reference {
                self.tracing.overlay(&overlay, reference, scene.look.pass);
            }
            lines(&overlay, actor, &shot, scene, cx);
            label(ui, overlay.rect, actor, scene);
            if actor.who == SubjectId::Now && cx.view.blend.is_none() {
                self.tracing.ruler(&overlay, &response, cx);
                is_grabbed = cx.view.tool == Tool::Grab
                    && self.grab_tool.show(&overlay, &response, actor, &shot, cx);
            }
        }
        if cx.view.tool != Tool::Grab {
            self.grab_tool.put_down();
        }
        if cx.is_stale {
            corner_badge(ui, rect, Align2::RIGHT_TOP, "Stale: the last good picture", theme::BAD);
        }
        if !is_grabbed {
            let mut settings = cx.document.session().settings.clone();
            steer(ui, &response, scene, &camera, &mut settings);
            cx.change_settings(settings);
        }
        let reframes =
            response.double_clicked() && !scene.is_blueprint && cx.view.tool != Tool::Ruler;
        cx.ask_if(reframes, Command::Frame);
        self.tracing.bar(ui, rect, scene, cx);
    }
}

fn lines(overlay: &Overlay, actor: &Actor, shot: &Shot, scene: &Scene, cx: &mut Context) {
    // The rig that was drawn, so that the lines stay on the picture while it catches up.
    let drawn = cx.pictures.picture(actor.who, PictureSlot::Viewport, &actor.draft, shot);
    let layout = drawn.and_then(|drawn| drawn.layout);
    if scene.is_blueprint {
        overlay.grid(&actor.draft, layout.as_deref(), theme::color(scene.backdrop().ink()));
    }
    if let Some(layout) = layout {
        if scene.shows_rig {
            overlay.rig(&actor.draft, &layout);
        }
        if scene.is_blueprint && actor.who == SubjectId::Now {
            overlay.curves(&actor.draft, &layout, cx);
        }
    }
}

fn label(ui: &Ui, rect: Rect, actor: &Actor, scene: &Scene) {
    let Some(before) = &scene.before else {
        if actor.who != SubjectId::Now {
            corner_badge(
                ui,
                rect,
                Align2::LEFT_TOP,
                &format!("Take: {}", actor.label),
                theme::ACCENT,
            );
        }
        return;
    };
    let (before, after) =
        (format!("Before: {}", before.label), format!("After: {}", scene.after.label));
    let text = match scene.mode {
        _ if scene.flipped || actor.who == SubjectId::Before => before,
        Mode::SideBySide => after,
        Mode::Wipe => {
            corner_badge(ui, rect, Align2::RIGHT_TOP, &after, theme::TEXT);
            before
        }
        Mode::Flip => format!("{after} (hold {} for the before)", FLIP_KEY.name()),
        Mode::Outline => format!("{after}, with the before's outline"),
        Mode::Difference => "Green added, pink removed, yellow repainted".into(),
    };
    corner_badge(ui, rect, Align2::LEFT_TOP, &text, theme::TEXT);
}

/// Applies this frame's dragging and scrolling.
fn steer(ui: &Ui, response: &Response, scene: &Scene, camera: &Camera, settings: &mut Settings) {
    let view = &mut settings.view;
    let modifiers = ui.input(|input| input.modifiers);
    let moved = response.drag_delta();
    let moved_m =
        moved * ui.pixels_per_point() * camera.depth_m(Vec3::from(view.pan_m)) / camera.focal_px;
    match &mut settings.reference {
        _ if moved == egui::Vec2::ZERO => {}
        Some(reference) if modifiers.command || modifiers.alt => {
            let shift_m = &mut reference.placement.shift_m;
            *shift_m = [shift_m[0] + moved_m.x, shift_m[1] - moved_m.y];
        }
        _ if response.dragged_by(PointerButton::Primary)
            && !modifiers.shift
            && !scene.is_blueprint =>
        {
            let Angles { yaw_deg, pitch_deg } = scene.look.angles;
            view.turn_to(Angles {
                yaw_deg: (yaw_deg + moved.x * DEGREES_PER_POINT + 180.0).rem_euclid(360.0) - 180.0,
                pitch_deg: (pitch_deg + moved.y * DEGREES_PER_POINT).clamp(-89.0, 89.0),
            });
        }
        _ => {
            view.pan_m =
                (Vec3::from(view.pan_m) - camera.right * moved_m.x + camera.up * moved_m.y).into()
        }
    }
    if response.hovered() {
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * 0.0025).exp());
        view.zoom = (view.zoom * factor).clamp(*View::ZOOMS.start(), *View::ZOOMS.end());
    }
}
