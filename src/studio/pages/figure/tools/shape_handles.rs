//! The handles of the selected shape: where they are, how they are drawn, and what a drag on each does.

use egui::{Color32, Pos2, Vec2, vec2};
use glam::{Quat, Vec3};

use super::handles::{RING_POINTS, RING_REACH_POINTS, turned_rad};
use crate::knob::pose::{rotation_of, turn_deg_of};
use crate::knob::shape::{Shape, ShapeKind};
use crate::rig::PlacedShape;
use crate::studio::pages::figure::overlays::{AXES, Overlay};
use crate::studio::widgets::theme;

const REACH_POINTS: f32 = 11.0;
/// However small the shape is, a handle that sizes it lies at least this far from its middle.
const LEAST_SPOKE_POINTS: f32 = 26.0;
const LARGEST_RING_POINTS: f32 = 190.0;
/// A handle is left out where the screen shows less than this share of its axis.
const LEAST_SEEN_SHARE: f32 = 0.3;
/// While Shift is held, a turn goes in these steps.
const STEP_DEG: f32 = 15.0;
const SIDES: [&str; 3] = ["Width", "Height", "Depth"];

/// The numbers are the shape's own axes, or the indexes of a stroke's points.
#[derive(Clone, Copy, PartialEq)]
pub enum ShapeHandle {
    Move,
    Slide(usize),
    Size(usize),
    Scale,
    Turn(usize),
    Point(usize),
    Radius(usize),
    /// All of a stroke's radii.
    Thickness,
}

/// A handle on the screen. A drag by `per_unit` changes its number by one metre or one radian, or doubles the shape.
#[derive(Clone, Copy)]
pub struct ShapeTarget {
    pub handle: ShapeHandle,
    at: Pos2,
    per_unit: Vec2,
}

impl ShapeHandle {
    fn label(self) -> String {
        let axis = |axis: usize| ["x", "y", "z"][axis];
        match self {
            Self::Move => "Move".into(),
            Self::Slide(along) => format!("Slide along {}", axis(along)),
            Self::Size(along) => SIDES[along].into(),
            Self::Scale => "Size".into(),
            Self::Turn(about) => format!("Turn about {}", axis(about)),
            Self::Thickness => "Whole thickness".into(),
            Self::Point(index) => format!("Point {}", index + 1),
            Self::Radius(index) => format!("Thickness at point {}", index + 1),
        }
    }
}

pub struct ShapeTargets<'a> {
    overlay: &'a Overlay<'a>,
    middle: Pos2,
    /// A ring has one for each of its points.
    targets: Vec<ShapeTarget>,
}

impl<'a> ShapeTargets<'a> {
    pub fn new(overlay: &'a Overlay, placed: &PlacedShape) -> Self {
        let (shape, outward, scale) = (&placed.shape, placed.outward(), placed.frame.scale);
        let (middle_m, is_stroke) =
            (Vec3::from(outward.translation), shape.kind == ShapeKind::Stroke);
        let (middle, m_per_point) = (overlay.on_screen(middle_m), overlay.m_per_point(middle_m));
        let reach_points = if is_stroke { 0.0 } else { shape.reach_m() * scale / m_per_point };
        let ring_points = (reach_points + 22.0).clamp(RING_POINTS, LARGEST_RING_POINTS);
        let mut targets = Vec::new();
        let mut add = |handle, at, per_unit| targets.push(ShapeTarget { handle, at, per_unit });
        for (index, point) in shape.points_m.iter().enumerate() {
            let on_screen = |index: usize| {
                overlay
                    .on_screen(outward.transform_point3(shape.points_m[index].truncate() * scale))
            };
            let along = on_screen((index + 1).min(shape.points_m.len() - 1))
                - on_screen(index.saturating_sub(1));
            let aside = if along.length() > 1.0 { along.normalized().rot90() } else { Vec2::X };
            add(ShapeHandle::Point(index), on_screen(index), Vec2::ZERO);
            add(
                ShapeHandle::Radius(index),
                on_screen(index) + aside * (point.w * scale / m_per_point + 13.0),
                aside / m_per_point,
            );
        }
        add(
            ShapeHandle::Move,
            middle + if is_stroke { vec2(-24.0, 24.0) } else { Vec2::ZERO },
            Vec2::ZERO,
        );
        let mut spokes: Vec<Vec2> = Vec::new();
        let corner = vec2(0.75, 0.75) * (ring_points + 14.0);
        add(ShapeHandle::Scale, middle + corner, corner);
        if is_stroke {
            add(ShapeHandle::Thickness, middle - corner, -corner);
        }
        for (index, axis) in
            Vec3::AXES.map(|axis| outward.transform_vector3(axis)).into_iter().enumerate()
        {
            let seen = overlay.on_screen(middle_m + axis * m_per_point) - middle;
            if seen.length() > LEAST_SEEN_SHARE {
                // Of two axes that point about the same way on the screen, the later has its handles at its other end.
                let is_behind = spokes.iter().any(|other| other.dot(seen.normalized()) > 0.85);
                let spoke = seen.normalized() * if is_behind { -1.0 } else { 1.0 };
                spokes.push(spoke);
                let size_points = (shape.size_m[index] * scale / m_per_point * seen.length())
                    .clamp(LEAST_SPOKE_POINTS, ring_points);
                if !is_stroke {
                    add(
                        ShapeHandle::Size(index),
                        middle + spoke * size_points,
                        spoke * seen.length() / m_per_point,
                    );
                }
                add(
                    ShapeHandle::Slide(index),
                    middle + spoke * (ring_points + 20.0),
                    seen / m_per_point,
                );
            }
            overlay
                .ring(middle_m, axis, ring_points)
                .into_iter()
                .for_each(|it| add(ShapeHandle::Turn(index), it.at, it.per_rad));
        }
        Self { overlay, middle, targets }
    }

    /// Returns what the pointer is on. Any other handle wins over a ring.
    pub fn at(&self, pointer: Pos2) -> Option<ShapeTarget> {
        let cost = |it: &ShapeTarget| match (it.handle, it.at.distance(pointer)) {
            (ShapeHandle::Turn(_), away) => {
                (away < RING_REACH_POINTS).then_some(away + REACH_POINTS)
            }
            (_, away) => (away < REACH_POINTS).then_some(away),
        };
        let near = self.targets.iter().filter_map(|it| Some((*it, cost(it)?)));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Draws the handles. While one `is_dragged`, only that one is drawn, so that the shape can be seen.
    pub fn show(&self, hot: Option<ShapeHandle>, is_dragged: bool) {
        let (overlay, mut handles) =
            (self.overlay, Vec::from_iter(self.targets.chunk_by(|a, b| a.handle == b.handle)));
        handles.sort_by_key(|points| points.len() == 1);
        for points in handles.into_iter().filter(|it| !is_dragged || Some(it[0].handle) == hot) {
            let ShapeTarget { handle, at, .. } = points[points.len() / 8];
            let lit = |color: Color32| if hot == Some(handle) { Color32::WHITE } else { color };
            let square = |half: f32| {
                [vec2(-half, -half), vec2(half, -half), vec2(half, half), vec2(-half, half)]
            };
            match handle {
                ShapeHandle::Turn(axis) if hot == Some(handle) => {
                    overlay.handle_line(points.iter().map(|it| it.at).collect(), 3.0, AXES[axis])
                }
                ShapeHandle::Turn(axis) => drop(overlay.painter().line(
                    points.iter().map(|it| it.at).collect(),
                    (1.3, AXES[axis].gamma_multiply(0.75)),
                )),
                ShapeHandle::Slide(axis) => {
                    let ahead = (at - self.middle).normalized() * 8.0;
                    overlay
                        .painter()
                        .line_segment([self.middle.lerp(at, 0.8), at], (1.5, AXES[axis]));
                    overlay.handle_polygon(
                        at,
                        &[
                            ahead,
                            -0.6 * ahead - 0.8 * ahead.rot90(),
                            -0.6 * ahead + 0.8 * ahead.rot90(),
                        ],
                        lit(AXES[axis]),
                    );
                }
                ShapeHandle::Size(axis) => {
                    overlay.handle_polygon(at, &square(4.5), lit(AXES[axis]))
                }
                ShapeHandle::Scale => overlay.handle_polygon(at, &square(6.5), lit(theme::GRAB)),
                ShapeHandle::Radius(_) => {
                    overlay.handle_polygon(at, &square(3.5), lit(theme::ACCENT))
                }
                ShapeHandle::Thickness => {
                    overlay.handle_polygon(at, &square(6.5), lit(theme::ACCENT))
                }
                ShapeHandle::Point(_) => overlay.dot(at, 4.5, lit(theme::TEXT)),
                ShapeHandle::Move => overlay.dot(at, 6.0, lit(theme::GRAB)),
            }
            overlay.name_handle(at, &handle.label());
        }
        hot.filter(|_| !is_dragged)
            .into_iter()
            .for_each(|handle| overlay.label_pointer(&handle.label()));
    }
}

/// A drag on one of the handles of `placed`, which is where the shape lay when the drag began.
pub struct HandleDrag<'a> {
    pub overlay: Overlay<'a>,
    pub target: ShapeTarget,
    pub placed: &'a PlacedShape,
    pub from: Pos2,
    pub to: Pos2,
}

impl HandleDrag<'_> {
    fn amount(&self) -> f32 {
        let per_unit = self.target.per_unit;
        (self.to - self.from).dot(per_unit) / per_unit.length_sq().max(1e-12)
    }

    fn factor(&self) -> f32 {
        let amount = self.amount();
        if amount > 0.0 { 1.0 + amount } else { amount.max(-4.0).exp() }
    }

    fn middle_m(&self) -> Vec3 {
        self.placed.outward().translation.into()
    }

    /// Returns `shape`, which lay at `own`, as the drag leaves it. All the selected shapes move, turn and grow as one.
    pub fn applied_to(&self, shape: &Shape, own: &PlacedShape) -> Shape {
        let (mut shape, outward, frame) = (shape.clone(), self.placed.outward(), own.frame);
        let (axis, from_middle_m) = (
            |axis: usize| outward.transform_vector3(Vec3::AXES[axis]),
            Vec3::from(own.outward().translation) - self.middle_m(),
        );
        let moved_m = match self.target.handle {
            ShapeHandle::Move => self.overlay.dragged_m(self.middle_m(), self.from, self.to),
            ShapeHandle::Slide(along) => axis(along) * self.amount(),
            ShapeHandle::Scale => {
                let factor = self.factor();
                shape.resize(factor);
                from_middle_m * (factor - 1.0)
            }
            ShapeHandle::Turn(about) => {
                let angle_deg = turned_rad(self.target.per_unit, self.to - self.from).to_degrees();
                let snaps = self.overlay.ui.input(|it| it.modifiers.shift);
                let angle_deg =
                    if snaps { (angle_deg / STEP_DEG).round() * STEP_DEG } else { angle_deg };
                let turn = Quat::from_axis_angle(axis(about), angle_deg.to_radians());
                shape.turn_deg = turn_deg_of(
                    frame.rotation.inverse() * turn * frame.rotation * rotation_of(shape.turn_deg),
                );
                turn * from_middle_m - from_middle_m
            }
            _ if own.index != self.placed.index => Vec3::ZERO,
            ShapeHandle::Size(along) => {
                let factor = (1.0 + self.amount() / frame.scale / shape.size_m[along]).max(0.02);
                // The width of a round shape takes its depth along, and that of a picture keeps its proportions.
                let is_round = !matches!(shape.kind, ShapeKind::Ball | ShapeKind::Box);
                shape.size_m[along] *= factor;
                shape.size_m.z *= if is_round && along == 0 { factor } else { 1.0 };
                Vec3::ZERO
            }
            ShapeHandle::Point(index) => {
                let point_m =
                    outward.transform_point3(shape.points_m[index].truncate() * frame.scale);
                let moved_m = outward
                    .inverse()
                    .transform_vector3(self.overlay.dragged_m(point_m, self.from, self.to));
                shape.points_m[index] += moved_m.extend(0.0) / frame.scale;
                Vec3::ZERO
            }
            ShapeHandle::Thickness => {
                shape.points_m.iter_mut().for_each(|point| point.w *= self.factor());
                Vec3::ZERO
            }
            ShapeHandle::Radius(index) => {
                let radius_m = &mut shape.points_m[index].w;
                *radius_m = (*radius_m + self.amount() / frame.scale).max(0.1 * *radius_m);
                Vec3::ZERO
            }
        };
        // A position is stored for the length that its bone had when the shape was made.
        let stretch = Vec3::ONE.with_y(own.stretch);
        shape.at_m += frame.inverse().affine().transform_vector3(moved_m) / stretch;
        shape.rounded()
    }
}
