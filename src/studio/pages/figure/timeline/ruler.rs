//! The timeline's ruler. A drag on it moves the playhead, and a drag of a key moves that key, or with Alt a copy.

use egui::{Align2, CursorIcon, Key, Rect, Role, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::knob::Values;
use crate::knob::keyed_clip::{ClipKey, KeyedClip};
use crate::studio::context::Context;
use crate::studio::model::Action;
use crate::studio::pages::figure::clip_at_playhead::ClipAtPlayhead;
use crate::studio::widgets::controls::{describe, is_pressed, paint_text};
use crate::studio::widgets::theme;

pub const HEIGHT_POINTS: f32 = 44.0;
/// The pointer takes a key that is within this distance.
const REACH_POINTS: f32 = 8.0;
/// The numbered marks are the first of these apart that leaves room for the numbers.
const MARKS_S: [f32; 8] = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0];

#[derive(Default)]
pub struct KeyRuler {
    drag: Option<KeyDrag>,
}

/// A drag of a key, with all that it started from.
struct KeyDrag {
    index: usize,
    playing: ClipAtPlayhead,
    values: Values,
}

impl KeyRuler {
    pub fn show(&mut self, ui: &mut Ui, playing: &ClipAtPlayhead, cx: &mut Context) {
        let (whole, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), HEIGHT_POINTS),
            Sense::click_and_drag(),
        );
        describe(&response, Role::Slider, "Timeline");
        let (lane, length_s) = (whole.shrink2(vec2(12.0, 0.0)), playing.length_s);
        let time_at = |x: f32| {
            KeyedClip::frame_s((x - lane.left()) / lane.width() * length_s).clamp(0.0, length_s)
        };
        let keys = if playing.is_new { &[][..] } else { &playing.clip.keys };
        let key_at = |at: egui::Pos2| {
            let away = |&index: &usize| (x_of(lane, playing, keys[index].at_s) - at.x).abs();
            let nearest = (0..keys.len()).min_by(|a, b| away(a).total_cmp(&away(b)));
            nearest.filter(|index| away(index) < REACH_POINTS && at.y > lane.center().y - 6.0)
        };
        if response.drag_started() {
            let (index, values) = (
                ui.input(|it| it.pointer.press_origin()).and_then(key_at),
                &cx.document.session().values,
            );
            self.drag = index.map(|index| KeyDrag {
                index,
                playing: playing.clone(),
                values: values.clone(),
            });
        }
        if let Some(drag) = self.drag.take_if(|_| is_pressed(ui, Key::Escape)) {
            cx.ask(Action::SetValues(drag.values));
        }
        match (response.interact_pointer_pos(), &self.drag) {
            (Some(at), Some(KeyDrag { index, playing: start, .. })) => {
                let (mut clip, to_s) = (start.clip.clone(), time_at(at.x));
                clip.move_key(*index, to_s, ui.input(|input| input.modifiers.alt), length_s);
                cx.ask_if(clip.keys != playing.clip.keys, Action::EditClip(clip.into()));
                playing.scrub(to_s, cx);
            }
            (Some(at), None) => {
                let is_near = |key: &&ClipKey| {
                    (x_of(lane, playing, key.at_s) - at.x).abs() < 0.6 * REACH_POINTS
                };
                let near = key_at(at).map(|index| &keys[index]).or(keys.iter().find(is_near));
                playing.scrub(near.map_or(time_at(at.x), |key| key.at_s), cx);
            }
            _ => {}
        }
        self.drag.take_if(|_| !response.dragged());
        let pointed = response.hover_pos().and_then(key_at);
        if pointed.is_some() || self.drag.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let deletes =
            response.hovered() && (is_pressed(ui, Key::Delete) || is_pressed(ui, Key::Backspace));
        if let Some(index) =
            playing.key_index().filter(|_| deletes && !ui.ctx().text_edit_focused())
        {
            playing.edit(cx, |clip| clip.delete_key(index));
        }
        ui.painter().rect_filled(whole, 3.0, theme::RAISED);
        paint_marks(ui, lane, playing);
        paint_keys(ui, lane, playing, pointed);
    }
}

fn x_of(lane: Rect, playing: &ClipAtPlayhead, at_s: f32) -> f32 {
    lane.left() + lane.width() * at_s / playing.length_s
}

fn paint_marks(ui: &Ui, lane: Rect, playing: &ClipAtPlayhead) {
    let is_roomy = |step_s: &f32| lane.width() * step_s / playing.length_s > 56.0;
    let step_s = MARKS_S.into_iter().find(is_roomy).unwrap_or(playing.length_s);
    for mark in 0..=(playing.length_s / step_s + 1e-3) as u16 {
        let at_s = (f32::from(mark) * step_s * 10.0).round() / 10.0;
        let x = x_of(lane, playing, at_s);
        ui.painter().vline(x, lane.y_range(), (1.0, theme::FIELD_HOVERED));
        if x < lane.right() - 30.0 {
            paint_text(
                ui.painter(),
                pos2(x + 4.0, lane.top() + 2.0),
                Align2::LEFT_TOP,
                &format!("{at_s} s"),
                11.0,
                theme::DIM,
            );
        }
    }
    ui.painter().vline(x_of(lane, playing, playing.at_s), lane.y_range(), (2.0, theme::GRAB));
}

fn paint_keys(ui: &Ui, lane: Rect, playing: &ClipAtPlayhead, pointed: Option<usize>) {
    let (y, keys, current) = (lane.bottom() - 14.0, &playing.clip.keys, playing.key_index());
    if playing.is_new || keys.len() == 1 {
        let hint = match playing.is_new {
            true => "Pose the figure to make the first key.",
            false => {
                "One key is a still pose. To animate it, click a later time here, and pose the figure again."
            }
        };
        paint_text(
            ui.painter(),
            pos2(lane.center().x, y),
            Align2::CENTER_CENTER,
            hint,
            12.5,
            theme::DIM,
        );
    }
    let size = (0.4 * lane.width() / keys.len() as f32).clamp(2.0, 8.0);
    for (index, key) in keys.iter().enumerate().filter(|_| !playing.is_new) {
        let at = pos2(x_of(lane, playing, key.at_s), y);
        let color = match Some(index) {
            own if own == current => theme::ACCENT,
            own if own == pointed => egui::Color32::WHITE,
            _ => theme::LINE,
        };
        let corners = [vec2(0.0, -size), vec2(size, 0.0), vec2(0.0, size), vec2(-size, 0.0)]
            .map(|it| at + it);
        ui.painter().add(Shape::convex_polygon(
            corners.into(),
            color,
            Stroke::new(1.0, theme::WINDOW),
        ));
        let response = ui.interact(
            Rect::from_center_size(at, vec2(size, size)),
            ui.scope_id().with(("key", index)),
            Sense::hover(),
        );
        describe(&response, Role::Button, format!("Key at {:.2} s", key.at_s));
    }
}
