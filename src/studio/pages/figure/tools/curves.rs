//! The handles of curve knobs, on the figure's own edge in the orthographic side view. Only a curve
//! whose knob file says where it lies on the figure has them.

use glam::{Affine2, Vec2, Vec3};

use super::tool::{ToolOutput, ToolPane, ViewportTool};
use crate::knob::{KnobKind, Value};
use crate::rig::CurveOnFigure;
use crate::studio::context::Context;
use crate::studio::model::{Action, SubjectId};
use crate::studio::widgets::curve_editor::CurveEditor;
use crate::studio::widgets::theme;

pub struct CurveTool;

impl ViewportTool for CurveTool {
    fn pointer(&mut self, pane: &ToolPane, _: &mut ToolOutput, cx: &mut Context) {
        let ToolPane { overlay, subject, scene, .. } = pane;
        let is_shown = scene.is_orthographic && subject.id == SubjectId::Now;
        let Some(layout) = pane.layout.filter(|_| is_shown) else { return };
        for (knob, value) in subject.draft.knobs() {
            let KnobKind::Curve { placed: Some(placed), .. } = &knob.kind else { continue };
            let Value::Curve(curve) = value else { continue };
            let Some(on_figure) = CurveOnFigure::locate(layout, placed, curve) else { continue };
            let [origin, x, y] = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|point| {
                let at = overlay.on_screen(on_figure.space_from_curve.transform_point3(point));
                Vec2::new(at.x, at.y)
            });
            let screen_from_curve = Affine2::from_cols(x - origin, y - origin, origin);
            // A curve that is seen edge-on cannot be dragged.
            if screen_from_curve.matrix2.determinant().abs() > 1.0 {
                let (id, color) = (egui::Id::unique(("placed curve", &knob.name)), theme::ACCENT);
                let shown_at = &|x| overlay.on_screen(on_figure.point_m(curve, x));
                let editor = CurveEditor { id, knob, curve, screen_from_curve, shown_at, color };
                let changed = editor.show(overlay.ui, overlay.rect).map(Value::Curve);
                cx.actions.extend(changed.map(|value| Action::set_knob(&knob.name, value)));
            }
        }
    }
}
