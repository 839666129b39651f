//! The strips of buttons that head the viewport and the board.

use egui::{RichText, Ui};

use super::Scene;
use crate::board::compare::Rungs;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, Tool};
use crate::studio::widgets::commands::with_hint;
use crate::studio::widgets::{canvas, theme};
use crate::text::one_line;
use crate::view::{Angles, Pass};

pub const HEAD_POINTS: f32 = 30.0;

pub fn of_viewport(ui: &mut Ui, scene: &Scene, cx: &mut Context) {
    strip(ui, "viewport", cx, |ui, cx| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 6.0;
        cx.toggle(ui, "Grab", cx.view.tool == Tool::Grab, Command::Grab);
        ui.add(egui::Separator::default().shrink(6.0).spacing(9.0));
        let views = [
            ("Front", 0.0, Command::Front),
            ("¾", 35.0, Command::ThreeQuarter),
            ("Side", 90.0, Command::Side),
            ("Rear", 180.0, Command::Rear),
        ];
        for (name, yaw_deg, command) in views {
            cx.toggle(ui, name, scene.look.angles == Angles { yaw_deg, pitch_deg: 0.0 }, command);
        }
        ui.add(egui::Separator::default().shrink(6.0).spacing(9.0));
        let mut settings = cx.document.session().settings.clone();
        for (name, pass) in
            [("Painted", Pass::Shaded), ("Clay", Pass::Clay), ("Silhouette", Pass::Silhouette)]
        {
            ui.selectable_value(&mut settings.board.pass, pass, name);
        }
        cx.change_settings(settings);
    });
}

/// Who is in the line-up, if anyone is.
fn of_line_up(ui: &mut Ui, cx: &mut Context) {
    let (document, members) = (cx.document, &cx.document.session().line_up);
    if members.is_empty() {
        return;
    }
    strip(ui, "line-up", cx, |ui, cx| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label(theme::heading("Line-up"));
        cx.button(ui, "Clear", Command::ClearLineUp);
        for (index, member) in members.iter().enumerate() {
            let failure = cx.view.draft_of(member, document).and_then(Result::err);
            let color = if failure.is_some() { theme::BAD } else { theme::TEXT };
            let name =
                RichText::new(format!("{} ▾", one_line(&member.name))).size(12.5).color(color);
            ui.menu_button(name, |ui| {
                failure
                    .iter()
                    .for_each(|failure| drop(ui.colored_label(theme::BAD, &failure.message)));
                match &member.values {
                    Some(values) => {
                        cx.button(ui, "Work from here", Action::SetValues(values.clone()))
                    }
                    None => cx.button(ui, "Open it", Action::OpenLinedUp(member.name.clone())),
                }
                let others = [&members[..index], &members[index + 1..]].concat();
                cx.button(ui, "Take out of the line-up", Action::LineUp(others));
            });
        }
    });
}

pub fn of_board(ui: &mut Ui, scene: &Scene, scale: &str, cx: &mut Context) {
    strip(ui, "board", cx, |ui, cx| {
        for (name, rungs) in [("Size board", Rungs::Distances), ("Pixel ladder", Rungs::Pixels)] {
            let tab = with_hint(ui.selectable_label(scene.rungs == rungs, name), Command::Ladder);
            cx.ask_if(tab.clicked() && scene.rungs != rungs, Command::Ladder);
        }
        ui.add(egui::Label::new(RichText::new(scale).size(12.0).weak()).truncate());
    });
    if cx.is_stale {
        let at = ui.cursor().right_top() + egui::vec2(-10.0, -HEAD_POINTS / 2.0);
        ui.painter().text(
            at,
            egui::Align2::RIGHT_CENTER,
            "STALE",
            egui::FontId::proportional(12.0),
            theme::BAD,
        );
    }
    of_line_up(ui, cx);
}

/// A row of widgets across a pane, on the window's own colour.
pub fn strip(
    ui: &mut Ui,
    name: &str,
    cx: &mut Context,
    widgets: impl FnOnce(&mut Ui, &mut Context),
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (rect, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), HEAD_POINTS), egui::Sense::hover());
    let [red, green, blue, _] = theme::WINDOW.to_array();
    cx.canvas.fill(ui, canvas::pixels_of(ui, rect), crate::color::Rgb([red, green, blue]));
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let mut row = ui.new_child(
        egui::UiBuilder::new().max_rect(rect.shrink2(egui::vec2(8.0, 0.0))).layout(layout),
    );
    row.set_clip_rect(rect.intersect(ui.clip_rect()));
    egui::ScrollArea::horizontal().id_salt(name).show(&mut row, |row| widgets(row, cx));
}
