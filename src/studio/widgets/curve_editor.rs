//! A curve's line and points, wherever it is drawn: drag a point, double-click the line to add one,
//! and right-click a point to remove it.

use egui::{Color32, Id, Key, Pos2, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo};
use glam::{Affine2, Vec2};

use super::controls::{is_pressed, take_stored};
use super::theme;
use crate::knob::curve::{Curve, Point};
use crate::knob::{Knob, Span, Value};

pub const PLOT_HEIGHT_POINTS: f32 = 168.0;
const GRIP_POINTS: f32 = 13.0;
const LINE_SEGMENTS: usize = 64;
const FINE_FACTOR: f32 = 0.1;
/// A plot shows the curve's heights with this share of them to spare on each side, and at least
/// `MIN_SHOWN_SHARE` of the knob's range.
const SPARE_SHARE: f64 = 0.2;
const MIN_SHOWN_SHARE: f64 = 0.25;

/// Draws a curve knob's line and control points, and lets the user edit them.
pub struct CurveEditor<'a> {
    pub id: Id,
    pub knob: &'a Knob,
    pub curve: &'a Curve,
    pub screen_from_curve: Affine2,
    /// Maps an x of the curve to the place on the screen where its line is drawn.
    pub shown_at: &'a dyn Fn(f64) -> Pos2,
    pub color: Color32,
}

#[derive(Clone)]
struct PointDrag {
    /// The curve as it was when the drag began.
    from: Curve,
    /// The whole movement, which is kept apart from the rounded values so that slow moves add up.
    by: egui::Vec2,
    /// Where the pointer was in the last frame.
    last: Pos2,
}

fn shown_heights(knob: &Knob, curves: [&Curve; 2]) -> Span {
    let heights =
        Span::enclosing(curves.iter().flat_map(|curve| curve.points()).map(|point| point.y));
    let least = MIN_SHOWN_SHARE * knob.kind.span().map_or(0.0, Span::width);
    let spare = (SPARE_SHARE * heights.width()).max((least - heights.width()) / 2.0);
    Span { min: heights.min - spare, max: heights.max + spare }
}

/// Shows the curve in a box of its own, over a faint line of its default. Returns it if it changed.
pub fn plot(ui: &Ui, id: Id, rect: Rect, knob: &Knob, curve: &Curve) -> Option<Curve> {
    ui.painter().rect_filled(rect, 3.0, theme::RAISED);
    let Value::Curve(default) = &knob.default else { return None };
    // The scale is held through a drag, or a point would run away from the pointer.
    let held = ui.ctx().dragged_id().and(ui.data(|data| data.get_temp::<[Span; 2]>(id)));
    let [x_span, y_span] =
        held.unwrap_or_else(|| [curve.x_span(), shown_heights(knob, [curve, default])]);
    ui.data_mut(|data| data.insert_temp(id, [x_span, y_span]));
    let inner = rect.shrink2(egui::vec2(10.0, 7.0));
    let widths =
        [x_span, y_span].map(|span| if span.width() > 0.0 { span.width() as f32 } else { 1.0 });
    let screen_from_curve = Affine2::from_translation(Vec2::new(inner.left(), inner.bottom()))
        * Affine2::from_scale(Vec2::new(inner.width(), -inner.height()) / Vec2::from(widths))
        * Affine2::from_translation(-Vec2::new(x_span.min as f32, y_span.min as f32));
    let on = |curve: &Curve, x: f64| {
        let at = screen_from_curve.transform_point2(Vec2::new(x as f32, curve.at(x) as f32));
        Pos2::new(at.x, at.y)
    };
    let faint = Stroke::new(1.0, theme::DIM.gamma_multiply(0.4));
    ui.painter_at(rect).line(samples(x_span).map(|x| on(default, x)).collect(), faint);
    let shown_at = &|x| on(curve, x);
    CurveEditor { id, knob, curve, screen_from_curve, shown_at, color: theme::LINE }.show(ui, rect)
}

fn samples(x_span: Span) -> impl Iterator<Item = f64> {
    (0..=LINE_SEGMENTS)
        .map(move |segment| x_span.min + x_span.width() * segment as f64 / LINE_SEGMENTS as f64)
}

impl CurveEditor<'_> {
    /// Returns the curve if it was changed. Nothing is drawn or can be clicked outside `within`.
    pub fn show(&self, ui: &Ui, within: Rect) -> Option<Curve> {
        let (painter, points) = (ui.painter_at(within), self.curve.points());
        let line = samples(self.curve.x_span()).map(self.shown_at).collect();
        painter.line(line, Stroke::new(1.5, self.color));
        let (mut changed, mut active) = (None, None);
        for (index, point) in points.iter().enumerate() {
            let grip = Rect::from_center_size((self.shown_at)(point.x), [GRIP_POINTS; 2].into());
            let sense = Sense::CLICK | Sense::DRAG;
            let response = ui.interact(grip.intersect(within), self.id.with(index), sense);
            let label = || format!("{} point {}", self.knob.label, index + 1);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), label()));
            active = active.or((response.hovered() || response.dragged()).then_some(index));
            changed = changed.or(self.dragged(ui, &response, index));
            if response.secondary_clicked() {
                changed = Curve::new([&points[..index], &points[index + 1..]].concat()).ok();
            }
            let (alt, Point { x, y }) = (ui.ctx().format_modifiers(egui::Modifiers::ALT), point);
            response.on_hover_text(format!("({x}, {y}). With {alt} it moves alone."));
        }
        // A drag pulls nearby points along, so each is drawn larger the more it would follow.
        let is_soft = !ui.input(|input| input.modifiers.alt);
        for (index, point) in points.iter().enumerate() {
            let influence = active.map_or(0.0, |active| match is_soft {
                true => self.curve.falloff(active, point.x) as f32,
                false => (active == index).into(),
            });
            let color = theme::TEXT.lerp_to_gamma(theme::ACCENT, influence);
            let radius = 3.0 + 1.8 * influence;
            painter.circle((self.shown_at)(point.x), radius, color, (1.0, theme::WINDOW));
        }
        let added = || self.with_clicked_point(ui, within).filter(|_| active.is_none());
        changed.or_else(added).filter(|curve| curve != self.curve)
    }

    /// Returns the curve with one more point, if its line was double-clicked in this frame.
    fn with_clicked_point(&self, ui: &Ui, within: Rect) -> Option<Curve> {
        let at = ui.input(|input| {
            let is_double = input.pointer.button_double_clicked(egui::PointerButton::Primary);
            input.pointer.interact_pos().filter(|_| is_double)
        });
        let at = at.filter(|at| ui.is_enabled() && within.contains(*at))?;
        let x = self.screen_from_curve.inverse().transform_point2(Vec2::new(at.x, at.y)).x;
        let resolution = self.knob.kind.span()?.width() / 2000.0;
        let rounded = |number: f64| Value::rounded(number, resolution).as_number();
        let point = Point { x: rounded(x.into())?, y: rounded(self.curve.at(x.into()))? };
        let is_on_line = (self.shown_at)(point.x).distance(at) < GRIP_POINTS;
        Curve::new([self.curve.points(), &[point]].concat()).ok().filter(|_| is_on_line)
    }

    fn dragged(&self, ui: &Ui, response: &Response, index: usize) -> Option<Curve> {
        let known = take_stored::<PointDrag>(ui, response.id);
        if is_pressed(ui, Key::Escape) {
            return known.map(|drag| drag.from);
        }
        if !response.dragged_by(egui::PointerButton::Primary) {
            return None;
        }
        let (pointer, origin, modifiers) = ui.input(|input| {
            (input.pointer.interact_pos(), input.pointer.press_origin(), input.modifiers)
        });
        let begun =
            || Some(PointDrag { from: self.curve.clone(), by: egui::Vec2::ZERO, last: origin? });
        let mut drag = known.or_else(begun).filter(|drag| index < drag.from.points().len())?;
        let moved = pointer? - std::mem::replace(&mut drag.last, pointer?);
        drag.by += moved * if modifiers.shift { FINE_FACTOR } else { 1.0 };
        ui.data_mut(|data| data.insert_temp(response.id, drag.clone()));

        let by =
            self.screen_from_curve.inverse().transform_vector2(Vec2::new(drag.by.x, drag.by.y));
        let span = self.knob.kind.span()?;
        // The sideways move is shortened, a sixteenth at a time, until the points keep their order.
        (0..=16).rev().filter(|_| moved != egui::Vec2::ZERO).find_map(|sixteenths| {
            let by = Point { x: f64::from(by.x) * f64::from(sixteenths) / 16.0, y: by.y.into() };
            drag.from.dragged(index, by, !modifiers.alt, span)
        })
    }
}
