//! Lines over the viewport: the rig, the side view's grid, and the curves that lie in that view.

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, Ui};
use glam::{Affine2, IVec2, Vec2, Vec3};

use crate::draft::Draft;
use crate::knob::{Kind, Value};
use crate::rig::{Layout, Profile, Skeleton};
use crate::studio::context::Context;
use crate::studio::model::Action;
use crate::studio::widgets::controls::badge;
use crate::studio::widgets::curve_editor::CurveEditor;
use crate::studio::widgets::{canvas, theme};
use crate::view::Camera;

const CENTRELINE: Color32 = Color32::from_rgb(0x4f, 0xe3, 0xff);
const LANDMARK: Color32 = Color32::from_rgb(0xff, 0x5c, 0xb0);
const BONE: Color32 = Color32::from_rgb(0xff, 0xe2, 0x8a);
const AXES: [Color32; 3] = [
    Color32::from_rgb(0xff, 0x55, 0x4a),
    Color32::from_rgb(0x62, 0xe0, 0x5a),
    Color32::from_rgb(0x5a, 0x8c, 0xff),
];
/// Grid lines are at least this far apart.
const GRID_POINTS: f32 = 22.0;

pub struct Overlay<'a> {
    pub ui: &'a Ui,
    pub camera: Camera,
    pub corner_px: IVec2,
    pub rect: Rect,
}

impl Overlay<'_> {
    pub fn on_screen(&self, point_m: Vec3) -> Pos2 {
        self.point_at(self.camera.project_px(point_m))
    }

    /// The camera's pixel under a point of the screen.
    pub fn pixel_at(&self, at: Pos2) -> Vec2 {
        Vec2::new(at.x, at.y) * self.ui.pixels_per_point() - self.corner_px.as_vec2()
    }

    pub fn point_at(&self, at_px: Vec2) -> Pos2 {
        canvas::point_of(self.ui, self.corner_px.as_vec2() + at_px)
    }

    /// Each bone as a kite from its joint, and each socket as its three axes.
    fn skeleton(&self, skeleton: &Skeleton) {
        let painter = self.ui.painter_at(self.rect);
        let pointer = self.ui.ctx().pointer_hover_pos().filter(|at| self.rect.contains(*at));
        let mut names: Vec<(Pos2, &str)> = Vec::new();
        for bone in skeleton.bones.iter().skip(1) {
            let [joint, tip] = [bone.position_m, bone.tip_m()].map(|at_m| self.on_screen(at_m));
            let across =
                (tip - joint).normalized().rot90() * (0.12 * joint.distance(tip)).clamp(2.5, 6.0);
            let waist = joint.lerp(tip, 0.2);
            let kite = vec![joint, waist + across, tip, waist - across];
            painter.add(egui::Shape::convex_polygon(kite, BONE, Stroke::new(1.0, theme::WINDOW)));
            painter.circle(joint, 3.0, BONE, Stroke::new(1.0, theme::WINDOW));
            names.push((joint.lerp(tip, 0.4), &bone.name));
        }
        let size_m =
            0.04 * skeleton.bones.iter().map(|bone| bone.tip_m().length()).fold(0.0, f32::max);
        for socket in &skeleton.sockets {
            let at = self.on_screen(socket.position_m);
            for (axis, color) in Vec3::AXES.into_iter().zip(AXES) {
                let end = self.on_screen(socket.position_m + socket.turn * axis * size_m);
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

    /// Centrelines, sections, bones and landmarks.
    pub fn rig(&self, draft: &Draft, layout: &Layout) {
        let painter = self.ui.painter_at(self.rect);
        for tube in &layout.tubes {
            painter.line(
                tube.stations.iter().map(|station| self.on_screen(station.position_m)).collect(),
                Stroke::new(1.5, CENTRELINE),
            );
            for station in &tube.stations {
                let rim = |step: u32| {
                    let round = Vec2::from_angle(step as f32 * std::f32::consts::TAU / 20.0);
                    let out_m = station.side * station.wide_m * round.x
                        + station.up() * station.deep_m * round.y;
                    self.on_screen(station.position_m + out_m)
                };
                painter.line(
                    (0..=20).map(rim).collect(),
                    Stroke::new(1.0, CENTRELINE.gamma_multiply(0.45)),
                );
            }
        }
        self.skeleton(&layout.skeleton);
        let places_a_curve = |name: &String| {
            draft.figure.knobs.iter().any(|knob| {
                matches!(&knob.kind, Kind::Curve { placed: Some(it), .. } if [&it.origin, &it.x_unit, &it.y_unit].contains(&name))
            })
        };
        let mut labelled: Vec<Rect> = Vec::new();
        for (name, &point_m) in layout.landmarks_m.iter().filter(|(name, _)| !places_a_curve(name))
        {
            let at = self.on_screen(point_m);
            painter.circle(at, 3.5, LANDMARK, Stroke::new(1.0, theme::WINDOW));
            let own = draft.figure.settings.landmark_labels.get(name).cloned();
            let text = own.unwrap_or_else(|| crate::knob::name::label(name));
            let galley = painter.layout_no_wrap(text, FontId::proportional(11.0), theme::TEXT);
            let label = Align2::LEFT_CENTER
                .anchor_size(at + egui::vec2(7.0, 0.0), galley.size())
                .expand(1.5);
            if labelled.iter().all(|other| !other.intersects(label)) {
                painter.rect_filled(label, 2.0, theme::WINDOW.gamma_multiply(0.8));
                painter.galley(label.min + egui::Vec2::splat(1.5), galley, theme::TEXT);
                labelled.push(label);
            }
        }
    }

    /// Squares of a round share of the figure's own unit, for a camera that looks along x.
    pub fn grid(&self, draft: &Draft, layout: Option<&Layout>, ink: Color32) {
        let own = draft
            .figure
            .settings
            .unit
            .as_ref()
            .and_then(|unit| Some((unit.name.as_str(), draft.quantity(&unit.metres, layout)?)));
        let (name, unit_m) = own.unwrap_or(("m", 1.0));
        let origin = self.on_screen(Vec3::ZERO);
        let unit_points = origin.distance(self.on_screen(Vec3::Y * unit_m));
        let step = 10f32.powf((GRID_POINTS / unit_points).log10().ceil());
        let pitch = step * unit_points;
        if !(1.0..1e5).contains(&pitch) {
            return;
        }
        let painter = self.ui.painter_at(self.rect);
        let lines = |from: f32, to: f32| (from / pitch).floor() as i32..=(to / pitch).ceil() as i32;
        let stroke = |line: i32| {
            Stroke::new(
                1.0,
                ink.gamma_multiply(if line == 0 {
                    0.6
                } else if line % 5 == 0 {
                    0.3
                } else {
                    0.11
                }),
            )
        };
        let label = |line: i32, at: Pos2, anchor: Align2| {
            if line % 5 == 0 || pitch > 3.0 * GRID_POINTS {
                let number = Value::rounded(f64::from(line as f32 * step), f64::from(step) / 2.0);
                painter.text(
                    at,
                    anchor,
                    format!("{number} {name}"),
                    FontId::proportional(11.0),
                    ink,
                );
            }
        };
        for line in lines(self.rect.left() - origin.x, self.rect.right() - origin.x) {
            let x = origin.x + line as f32 * pitch;
            painter.vline(x, self.rect.y_range(), stroke(line));
            label(line, egui::pos2(x + 3.0, self.rect.bottom() - 3.0), Align2::LEFT_BOTTOM);
        }
        for line in lines(origin.y - self.rect.bottom(), origin.y - self.rect.top()) {
            let y = origin.y - line as f32 * pitch;
            painter.hline(self.rect.x_range(), y, stroke(line));
            label(line, egui::pos2(self.rect.left() + 4.0, y - 1.0), Align2::LEFT_BOTTOM);
        }
    }

    /// The curves that say where they lie, with points to drag.
    pub fn curves(&self, draft: &Draft, layout: &Layout, cx: &mut Context) {
        for (knob, value) in draft.knobs() {
            let (Kind::Curve { placed: Some(placed), .. }, Value::Curve(curve)) =
                (&knob.kind, value)
            else {
                continue;
            };
            let Some(profile) = Profile::of(layout, placed, curve) else { continue };
            let [origin, x, y] = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| {
                let at = self.on_screen(profile.space_from_curve.transform_point3(corner));
                Vec2::new(at.x, at.y)
            });
            let screen_from_curve = Affine2::from_cols(x - origin, y - origin, origin);
            if screen_from_curve.matrix2.determinant().abs() > 1.0 {
                let id = egui::Id::unique(("placed curve", &knob.name));
                let (shown_at, color) =
                    (&|x| self.on_screen(profile.point_m(curve, x)), theme::ACCENT);
                let editor = CurveEditor { id, knob, curve, screen_from_curve, shown_at, color };
                let turned = |curve| Action::turn(&knob.name, Value::Curve(curve));
                cx.actions.extend(editor.show(self.ui, self.rect).map(turned));
            }
        }
    }
}
