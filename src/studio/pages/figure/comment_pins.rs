//! Shows in the viewport the comments that were made from about the present view.

use egui::{Align2, Pos2, Rect, Sense};

use super::overlays::Overlay;
use super::scene::Scene;
use crate::session::Comment;
use crate::studio::context::Context;
use crate::studio::model::Action;
use crate::studio::widgets::controls::{badge, describe, paint_text};
use crate::studio::widgets::theme;

/// A pin lies on a plane through the figure, so from much further round it would point at the wrong spot.
const MOST_TURN_DEG: f32 = 12.0;
const PIN_POINTS: f32 = 11.0;

/// Returns the place nearest to `wanted` at which a pin lies within `pane`, or as nearly so as the pane's size allows.
fn pin_within(pane: Rect, wanted: Pos2) -> Pos2 {
    pane.shrink(PIN_POINTS).union(Rect::from_pos(pane.center())).clamp(wanted)
}

pub fn show(overlay: &Overlay, scene: &Scene, cx: &mut Context) {
    let (ui, angles, document) = (overlay.ui, scene.look.angles, cx.document);
    let figure = &scene.after.draft;
    let playing =
        figure.figure.clip_knob().and_then(|knob| figure.value(knob)).map(|it| it.plain());
    let is_in_view = |Comment { view, .. }: &Comment| {
        let yaw_deg = (view.yaw_deg - angles.yaw_deg + 180.0).rem_euclid(360.0) - 180.0;
        yaw_deg.hypot(view.pitch_deg - angles.pitch_deg) < MOST_TURN_DEG
            && (view.clip.is_none() || view.clip == playing)
    };
    for (index, comment) in
        document.session().comments.iter().enumerate().filter(|it| is_in_view(it.1))
    {
        let at = pin_within(overlay.rect, overlay.on_screen(comment.point_m));
        let rect = Rect::from_center_size(at, egui::Vec2::splat(2.0 * PIN_POINTS));
        let pin = ui.interact(rect, ui.scope_id().with(("comment", index)), Sense::click());
        describe(&pin, egui::Role::Button, format!("Comment {}", index + 1));
        cx.ask_if(pin.clicked(), Action::ShowComment(index));
        overlay.dot(at, PIN_POINTS, theme::ACCENT);
        paint_text(
            &overlay.painter(),
            at,
            Align2::CENTER_CENTER,
            &(index + 1).to_string(),
            13.0,
            theme::WINDOW,
        );
        if pin.hovered() || cx.view.comment == Some(index) {
            let distance = comment
                .view
                .distance_m
                .map(|metres| format!("At {metres} m: "))
                .unwrap_or_default();
            let author = Some(&comment.author).filter(|it| !it.is_empty());
            let author = author.map(|name| format!("\n({name})")).unwrap_or_default();
            let (text, corner) =
                (format!("{distance}{}{author}", comment.text), rect.right_bottom());
            let room = Rect::from_x_y_ranges(corner.x..=corner.x + 320.0, overlay.rect.y_range());
            let room =
                room.translate(egui::Vec2::X * (overlay.rect.right() - room.right()).min(0.0));
            badge(ui, room, Align2::LEFT_TOP, corner, &text, theme::TEXT);
        }
    }
}

#[test]
fn a_pin_stays_within_a_pane_of_any_size() {
    for (side_points, wanted_points) in [(100.0, 89.0), (10.0, 5.0), (0.0, 0.0)] {
        let pane = Rect::from_min_size(Pos2::ZERO, egui::Vec2::splat(side_points));
        assert_eq!(pin_within(pane, Pos2::new(500.0, 500.0)).x, wanted_points);
    }
}
