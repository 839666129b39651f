//! Shows the mesh itself, to orbit and to play. It is drawn on the CPU in a thread of its own, so
//! that the window never waits for it.

use std::sync::Arc;
use std::thread::JoinHandle;

use egui::{PointerButton, Response, Sense, Ui};
use glam::{UVec2, Vec3};

use crate::board::Look;
use crate::mesh::Mesh;
use crate::mesh::viewing::MeshViewOptions;
use crate::render::{Quality, Shot};
use crate::studio::context::Context;
use crate::studio::widgets::canvas::{CanvasImage, pixels_of};
use crate::studio::widgets::controls::describe;
use crate::view::{Angles, Camera, View};

const DEGREES_PER_POINT: f32 = 0.4;
/// While the mesh moves, a picture of more pixels than this is drawn at a lower resolution.
const MOVING_PIXELS: u32 = 1_000_000;

/// Everything that decides one picture of the mesh.
#[derive(Clone)]
struct TurntableFrame {
    mesh: Arc<Mesh>,
    shot: Shot,
    viewing: MeshViewOptions,
}

impl PartialEq for TurntableFrame {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh)
            && (self.shot, self.viewing) == (other.shot, other.viewing)
    }
}

#[derive(Default)]
pub struct Turntable {
    /// `None` until the user orbits the mesh, which is seen from the figure's angles until then.
    angles: Option<Angles>,
    zoom_doublings: f32,
    pan_m: Vec3,
    /// The frame that is being drawn, or else was drawn last.
    latest: Option<TurntableFrame>,
    drawing: Option<JoinHandle<Option<Arc<CanvasImage>>>>,
    image: Option<Arc<CanvasImage>>,
}

impl Turntable {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mesh: &Arc<Mesh>,
        viewing: MeshViewOptions,
        cx: &mut Context,
    ) {
        let response = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
        describe(&response, egui::Role::Image, "The mesh");
        let area = pixels_of(ui, response.rect);
        let size_px = area.size_px();
        if size_px.min_element() < 2 || crate::picture::check_size(2 * size_px).is_err() {
            return;
        }
        let settings = &cx.document.session().settings;
        let look = Look::of_view(settings, &mesh.draft.figure);
        let from_above = Angles { pitch_deg: look.angles.pitch_deg.max(8.0), ..look.angles };
        let angles = self.angles.unwrap_or(from_above);
        let bounds = mesh.bounds_during(viewing.clip);
        let across_m = bounds.size_m().with_y(0.0).length().max(bounds.size_m().y).max(1e-4);
        let focal_px = 2.4 * size_px.min_element() as f32 * self.zoom_doublings.exp2();
        let camera =
            Camera::orbiting(bounds.middle_m() + self.pan_m, angles, 3.0 * across_m, focal_px);
        self.move_camera(ui, &response, angles, &camera);

        let is_moving = response.dragged() || (cx.view.is_playing && viewing.clip.is_some());
        let shrink =
            if is_moving { (size_px.element_product() / MOVING_PIXELS).isqrt() + 1 } else { 1 };
        let camera =
            Camera { center_px: size_px.as_vec2() / 2.0, ..camera }.scaled(1.0 / shrink as f32);
        let shot = Shot {
            lighting: settings.light.lighting_at_yaw(angles.yaw_deg),
            phase: viewing.clip.map_or(0.0, |_| settings.view.phase.rem_euclid(1.0)),
            ground: Some(settings.board.background),
            quality: Quality::Antialiased,
            ..look.shot(camera, (size_px / shrink).max(UVec2::ONE))
        };
        let fine = TurntableFrame { mesh: mesh.clone(), shot, viewing };
        let quick =
            TurntableFrame { shot: Shot { quality: Quality::OneSample, ..shot }, ..fine.clone() };
        if let Some(done) = self.drawing.take_if(|drawing| drawing.is_finished()) {
            self.image = done.join().ok().flatten();
        }
        // A new view is first drawn without antialiasing, and again with it once it is at rest.
        let next = match &self.latest {
            _ if self.drawing.is_some() => None,
            Some(last) if *last == fine => None,
            Some(last) if *last == quick => Some(fine).filter(|_| !is_moving),
            _ => Some(quick),
        };
        if let Some(frame) = next {
            self.latest = Some(frame.clone());
            let jobs = cx.jobs.clone();
            self.drawing = Some(std::thread::spawn(move || {
                let draw =
                    || CanvasImage::new(frame.mesh.render_on_floor(&frame.shot, frame.viewing));
                jobs.catching_panics(draw).ok()
            }));
        }
        if self.drawing.is_some() {
            ui.ctx().request_repaint_after(std::time::Duration::from_millis(25));
        }
        match &self.image {
            Some(image) if image.size_px() == size_px => {
                cx.canvas.show(ui, image, area.min, 1, area)
            }
            Some(image) => cx.canvas.paint(ui, image.clone(), area, area),
            None => {}
        }
    }

    /// A drag orbits, or with Shift or another button pans. Scrolling zooms; a double click resets.
    fn move_camera(&mut self, ui: &Ui, response: &Response, angles: Angles, camera: &Camera) {
        let moved = response.drag_delta();
        if response.double_clicked() {
            (self.angles, self.zoom_doublings, self.pan_m) = Default::default();
        } else if response.dragged_by(PointerButton::Primary)
            && !ui.input(|input| input.modifiers.shift)
        {
            self.angles = Some(Angles {
                yaw_deg: angles.yaw_deg + moved.x * DEGREES_PER_POINT,
                pitch_deg: (angles.pitch_deg + moved.y * DEGREES_PER_POINT).clamp(-89.0, 89.0),
            });
        } else {
            let moved_m =
                moved * ui.pixels_per_point() * camera.depth_m(self.pan_m) / camera.focal_px;
            self.pan_m += camera.up * moved_m.y - camera.right * moved_m.x;
        }
        if response.hovered() {
            let more = ui.input(|it| it.zoom_delta().log2() + it.smooth_scroll_delta().y * 0.0036);
            let [least, most] = [View::ZOOMS.start(), View::ZOOMS.end()].map(|zoom| zoom.log2());
            self.zoom_doublings = (self.zoom_doublings + more).clamp(least, most);
        }
    }
}
