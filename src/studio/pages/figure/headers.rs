//! The rows of buttons above the viewport and the board.

use egui::{RichText, Ui};

use super::Scene;
use super::tools::Toolbox;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, NamedView, Page};
use crate::studio::widgets::commands::with_hint;
use crate::studio::widgets::{canvas, theme};
use crate::text::one_line;
use crate::view::Pass;

pub const HEADER_POINTS: f32 = 30.0;

pub fn viewport_header(ui: &mut Ui, scene: &Scene, tools: &Toolbox, cx: &mut Context) {
    strip(ui, "viewport", cx, |ui, cx| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (label, switch) in tools.switches().filter_map(|it| Some((it.button?, it))) {
            cx.toggle(ui, label, Command::Tool(switch));
        }
        ui.add(egui::Separator::default().shrink(6.0).spacing(9.0));
        use NamedView::*;
        for (label, view) in [("Front", Front), ("¾", ThreeQuarter), ("Side", Side), ("Rear", Rear)]
        {
            let button = egui::Button::selectable(scene.look.angles == view.angles(), label);
            cx.command_button(ui, button, Command::View(view));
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

/// Lists the line-up, if there is one, with a menu for each member.
fn line_up_header(ui: &mut Ui, cx: &mut Context) {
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
            let name = RichText::new(format!("{} ▾", one_line(&member.name)));
            ui.menu_button(name.size(12.5).color(color), |ui| {
                if let Some(failure) = failure {
                    ui.colored_label(theme::BAD, failure.message);
                }
                let (label, open) = match &member.values {
                    Some(values) => ("Work from here", Action::SetValues(values.clone())),
                    None => ("Open it", Action::OpenLinedUp(member.name.clone())),
                };
                cx.button(ui, label, open);
                let others = [&members[..index], &members[index + 1..]].concat();
                cx.button(ui, "Take out of the line-up", Action::LineUp(others));
            });
        }
    });
}

/// Shows the tabs of the size board and the pixel ladder, with `remark` beside them.
pub fn board_header(ui: &mut Ui, remark: &str, cx: &mut Context) {
    strip(ui, "board", cx, |ui, cx| {
        for (label, is_ladder) in [("Size board", false), ("Pixel ladder", true)] {
            let is_shown = is_ladder == cx.view.shows_ladder;
            let tab = with_hint(ui.selectable_label(is_shown, label), Command::Ladder);
            cx.ask_if(tab.clicked() && !is_shown, Command::Ladder);
        }
        ui.add(egui::Separator::default().shrink(6.0).spacing(9.0));
        cx.toggle(ui, "Lost outline", Command::LostOutline);
        if cx.is_on(Command::LostOutline) {
            cx.button(ui, "Mend it…", Command::TogglePage(Page::Cast));
        }
        let remark = match cx.is_stale {
            true => RichText::new("OUT OF DATE").color(theme::BAD),
            false => RichText::new(remark).weak(),
        };
        ui.add(egui::Label::new(remark.size(12.0)).truncate());
    });
    line_up_header(ui, cx);
}

/// Shows a row of widgets on the window's own colour. It scrolls sideways if it is too long.
pub fn strip(ui: &mut Ui, name: &str, cx: &mut Context, add: impl FnOnce(&mut Ui, &mut Context)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), HEADER_POINTS));
    cx.canvas.fill(ui, canvas::pixels_of(ui, rect), theme::rgb(theme::WINDOW));
    let inner = egui::UiBuilder::new().max_rect(rect.shrink2(egui::vec2(8.0, 0.0)));
    let mut row = ui.new_child(inner.layout(egui::Layout::left_to_right(egui::Align::Center)));
    row.set_clip_rect(rect.intersect(ui.clip_rect()));
    egui::ScrollArea::horizontal().id_salt(name).show(&mut row, |row| add(row, cx));
}
