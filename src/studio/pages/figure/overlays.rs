//! Drawing over the viewport: the projection onto the screen, the rig and the grid.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Ui};
use glam::{IVec2, Vec2, Vec3};

use crate::draft::Draft;
use crate::knob::{KnobKind, Value};
use crate::rig::{RigLayout, Skeleton};
use crate::studio::widgets::controls::{badge, corner_badge, paint_text};
use crate::studio::widgets::{canvas, theme};
use crate::view::Camera;

const CENTRELINE: Color32 = Color32::from_rgb(0x4f, 0xe3, 0xff);
const LANDMARK: Color32 = Color32::from_rgb(0xff, 0x5c, 0xb0);
const BONE: Color32 = Color32::from_rgb(0xff, 0xe2, 0x8a);
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(0xff, 0x55, 0x4a),
    Color32::from_rgb(0x62, 0xe0, 0x5a),
    Color32::from_rgb(0x5a, 0x8c, 0xff),
];
/// Grid lines are at least this far apart.
const GRID_POINTS: f32 = 22.0;

/// One pane of the viewport, to draw on.
#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    pub ui: &'a Ui,
    pub camera: Camera,
    /// Where on the screen the camera's first pixel is.
    pub corner_px: IVec2,
    pub rect: Rect,
}

impl Overlay<'_> {
    pub fn on_screen(&self, point_m: Vec3) -> Pos2 {
        self.point_at(self.camera.project_px(point_m))
    }

    /// Returns the camera's pixel under a point of the screen.
    pub fn pixel_at(&self, at: Pos2) -> Vec2 {
        Vec2::new(at.x, at.y) * self.ui.pixels_per_point() - self.corner_px.as_vec2()
    }

    /// Returns the point of the screen that shows one of the camera's pixels.
    pub fn point_at(&self, at_px: Vec2) -> Pos2 {
        canvas::point_of(self.ui, self.corner_px.as_vec2() + at_px)
    }

    pub fn painter(&self) -> Painter {
        self.ui.painter_at(self.rect)
    }

    /// Draws a dot with a dark edge, so that it shows on any picture.
    pub fn dot(&self, at: Pos2, radius: f32, color: Color32) {
        self.painter().circle(at, radius, color, (1.0, theme::WINDOW));
    }

    pub fn badge(&self, corner: Align2, text: &str, color: Color32) {
        corner_badge(self.ui, self.rect, corner, text, color);
    }

    /// Shows what a tool expects of the user, below the labels in the pane's top corners.
    pub fn hint(&self, text: &str, color: Color32) {
        let below_labels = self.rect.with_min_y(self.rect.top() + 30.0);
        corner_badge(self.ui, below_labels, Align2::CENTER_TOP, text, color);
    }

    /// Draws each bone as a kite from its joint, and each socket as its three axes. The one that is
    /// nearest to the pointer is named.
    fn skeleton(&self, skeleton: &Skeleton) {
        let painter = self.painter();
        let pointer = self.ui.ctx().pointer_hover_pos().filter(|at| self.rect.contains(*at));
        let mut names: Vec<(Pos2, &str)> = Vec::new();
        for bone in skeleton.bones.iter().skip(1) {
            let [joint, tip] = [bone.position_m, bone.tip_m()].map(|at_m| self.on_screen(at_m));
            let half_width = (0.12 * joint.distance(tip)).clamp(2.5, 6.0);
            let across = (tip - joint).normalized().rot90() * half_width;
            let waist = joint.lerp(tip, 0.2);
            let kite = vec![joint, waist + across, tip, waist - across];
            painter.add(egui::Shape::convex_polygon(kite, BONE, Stroke::new(1.0, theme::WINDOW)));
            self.dot(joint, 3.0, BONE);
            names.push((joint.lerp(tip, 0.4), &bone.name));
        }
        let size_m =
            0.04 * skeleton.bones.iter().map(|bone| bone.tip_m().length()).fold(0.0, f32::max);
        for socket in &skeleton.sockets {
            let at = self.on_screen(socket.position_m);
            for (axis, color) in Vec3::AXES.into_iter().zip(AXES) {
                let end = self.on_screen(socket.position_m + socket.rotation * axis * size_m);
                painter.line_segment([at, end], Stroke::new(2.0, color));
            }
            names.push((at, &socket.name));
        }
        let away = |at: &Pos2| pointer.map_or(f32::MAX, |pointer| pointer.distance(*at));
        let near = names.into_iter().filter(|(at, _)| away(at) < 24.0);
        if let Some((at, name)) = near.min_by(|a, b| away(&a.0).total_cmp(&away(&b.0))) {
            badge(self.ui, self.rect, Align2::LEFT_BOTTOM, at + egui::vec2(10.0, -8.0), name, BONE);
        }
    }

    /// Draws the tubes' centrelines and cross-sections, the skeleton and the landmarks.
    pub fn rig(&self, draft: &Draft, layout: &RigLayout) {
        let painter = self.painter();
        for tube in &layout.tubes {
            let centres = tube.stations.iter().map(|station| self.on_screen(station.position_m));
            painter.line(centres.collect(), (1.5, CENTRELINE));
            for station in &tube.stations {
                let rim = (0..=20).map(|step| {
                    let (sin, cos) = (step as f32 * std::f32::consts::TAU / 20.0).sin_cos();
                    let across_m = station.side * station.wide_m * cos;
                    let up_m = station.up() * station.deep_m * sin;
                    self.on_screen(station.position_m + across_m + up_m)
                });
                painter.line(rim.collect(), (1.0, CENTRELINE.gamma_multiply(0.45)));
            }
        }
        self.skeleton(&layout.skeleton);
        // A landmark that only says where a curve lies means nothing to the user.
        let placed = draft.figure.knobs.iter().filter_map(|knob| match &knob.kind {
            KnobKind::Curve { placed: Some(it), .. } => Some([&it.origin, &it.x_unit, &it.y_unit]),
            _ => None,
        });
        let (hidden, mut labelled) = (Vec::from_iter(placed.flatten()), Vec::<Rect>::new());
        for (name, &point_m) in layout.landmarks_m.iter().filter(|it| !hidden.contains(&it.0)) {
            let at = self.on_screen(point_m);
            self.dot(at, 3.5, LANDMARK);
            let own = draft.figure.settings.landmark_labels.get(name).cloned();
            let text = own.unwrap_or_else(|| crate::knob::name::label(name));
            let galley = painter.layout_no_wrap(text, FontId::proportional(11.0), theme::TEXT);
            let beside = at + egui::vec2(7.0, 0.0);
            let label = Align2::LEFT_CENTER.anchor_size(beside, galley.size()).expand(1.5);
            if labelled.iter().all(|other| !other.intersects(label)) {
                painter.rect_filled(label, 2.0, theme::WINDOW.gamma_multiply(0.8));
                painter.galley(label.min + egui::Vec2::splat(1.5), galley, theme::TEXT);
                labelled.push(label);
            }
        }
    }

    /// Draws the side view's grid. Its squares are a power of ten of the figure's own unit.
    pub fn grid(&self, draft: &Draft, layout: Option<&RigLayout>, color: Color32) {
        let unit = draft.figure.settings.unit.as_ref();
        let own = unit.and_then(|unit| Some((&*unit.label, draft.quantity(&unit.metres, layout)?)));
        let (name, unit_m) = own.unwrap_or(("m", 1.0));
        let origin = self.on_screen(Vec3::ZERO);
        let unit_points = origin.distance(self.on_screen(Vec3::Y * unit_m));
        let step = 10f32.powf((GRID_POINTS / unit_points).log10().ceil());
        let pitch = step * unit_points;
        if !(1.0..1e5).contains(&pitch) {
            return;
        }
        let painter = self.painter();
        let lines = |from: f32, to: f32| (from / pitch).floor() as i32..=(to / pitch).ceil() as i32;
        let stroke = |line: i32| match line {
            0 => (1.0, color.gamma_multiply(0.6)),
            _ => (1.0, color.gamma_multiply(if line % 5 == 0 { 0.3 } else { 0.11 })),
        };
        let label = |line: i32, at: Pos2| {
            if line % 5 == 0 || pitch > 3.0 * GRID_POINTS {
                let number = Value::rounded(f64::from(line as f32 * step), f64::from(step) / 2.0);
                let text = format!("{number} {name}");
                paint_text(&painter, at, Align2::LEFT_BOTTOM, &text, 11.0, color);
            }
        };
        for line in lines(self.rect.left() - origin.x, self.rect.right() - origin.x) {
            let x = origin.x + line as f32 * pitch;
            painter.vline(x, self.rect.y_range(), stroke(line));
            label(line, egui::pos2(x + 3.0, self.rect.bottom() - 3.0));
        }
        for line in lines(origin.y - self.rect.bottom(), origin.y - self.rect.top()) {
            let y = origin.y - line as f32 * pitch;
            painter.hline(self.rect.x_range(), y, stroke(line));
            label(line, egui::pos2(self.rect.left() + 4.0, y - 1.0));
        }
    }
}
