//! One card of the shelf: a thumbnail, a name, a date, a note and a menu.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Color32, FontId, Label, Layout, RichText, Role, Sense, Ui, UiBuilder, vec2};

use super::entry::{ShelfEntry, ShelfSection};
use crate::diagnostic::Fallible;
use crate::session::LineUpMember;
use crate::studio::context::Context;
use crate::studio::jobs::PortraitSubject;
use crate::studio::model::{Action, BeforeChoice, Question};
use crate::studio::widgets::controls::{corner_badge, describe};
use crate::studio::widgets::theme;
use crate::text::one_line;
use crate::workbench::{LoadedSubject, WorkbenchFolder};

pub const SIZE: egui::Vec2 = vec2(224.0, 296.0);
const PICTURE_POINTS: f32 = 208.0;

/// What a card shows of its session's file.
pub struct CardContents {
    thumbnail: PortraitSubject,
    note: String,
}

impl CardContents {
    pub fn read(entry: &ShelfEntry, workbench: &WorkbenchFolder) -> Fallible<Self> {
        let LoadedSubject { session, draft, .. } = entry.read(workbench)?;
        Ok(Self { thumbnail: PortraitSubject::new(draft, &session.settings), note: session.note })
    }
}

/// Fills `ui` with the card.
pub fn show(ui: &mut Ui, entry: &ShelfEntry, contents: &Fallible<CardContents>, cx: &mut Context) {
    let (document, name) = (cx.document, &entry.name);
    let (title, open) = match &entry.unsaved {
        Some(orphan) => (format!("Unsaved: {name}"), Action::Restore(orphan.path.clone())),
        None => (name.clone(), Action::OpenSession(name.clone())),
    };
    let whole = ui.max_rect();
    let (top, bottom) = whole.split_top_bottom_at_y(whole.top() + PICTURE_POINTS);
    let card = ui.interact(whole, ui.scope_id().with("open"), Sense::click());
    let card = card.on_hover_cursor(egui::CursorIcon::PointingHand);
    describe(&card, Role::Button, format!("Open {title}"));
    cx.ask_if(card.clicked(), open);
    card.context_menu(|ui| menu(ui, entry, cx));

    let is_hovered = card.contains_pointer();
    let corners = egui::CornerRadius { sw: 5, se: 5, ..Default::default() };
    let fill = if is_hovered { theme::FIELD } else { theme::RAISED };
    ui.painter().rect_filled(bottom, corners, fill);
    match contents {
        Ok(contents) => cx.thumbnail(ui, Some(&contents.thumbnail), top),
        Err(_) => _ = ui.painter().rect_filled(top, 0.0, theme::FIELD),
    }
    let is_open = title == document.name();
    if is_open || is_hovered {
        let edge = (2.0, if is_open { theme::ACCENT } else { theme::LINE });
        ui.painter().rect_stroke(whole, corners, edge, egui::StrokeKind::Outside);
    }
    if document.session().line_up.iter().any(|member| member.is_session(&title)) {
        corner_badge(ui, top, egui::Align2::LEFT_TOP, "In the line-up", theme::TEXT);
    }

    let ui = &mut ui.new_child(UiBuilder::new().max_rect(bottom.shrink2(vec2(11.0, 7.0))));
    ui.shrink_clip_rect(bottom);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = egui::Button::new("…").frame_when_inactive(false);
            let more = egui::containers::menu::MenuButton::from_button(button);
            let (more, _) = more.ui(ui, |ui| menu(ui, entry, cx));
            describe(&more, Role::Button, format!("More for {title}"));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(one_line(name)).size(15.0)).truncate());
            });
        });
    });
    let figure = contents.as_ref().ok().map(|it| it.thumbnail.draft.figure.title.clone());
    let facts = Vec::from_iter(figure.into_iter().chain(entry.age())).join(" · ");
    let color = entry.unsaved.as_ref().map_or(theme::TEXT.gamma_multiply(0.8), |_| theme::ACCENT);
    small_text(ui, &facts, color, 1);
    match contents {
        Ok(contents) => small_text(ui, &contents.note, theme::DIM, 2),
        Err(error) => small_text(ui, &error.message, theme::BAD, 2),
    }
}

/// Text that takes more than `max_rows` is cut short, and shows whole under the pointer.
fn small_text(ui: &mut Ui, text: &str, color: Color32, max_rows: usize) {
    let max_width = ui.available_width();
    let mut job =
        LayoutJob::simple(text.trim().into(), FontId::proportional(12.0), color, max_width);
    job.wrap = TextWrapping { max_width, max_rows, ..Default::default() };
    ui.label(ui.painter().layout_job(job));
}

fn menu(ui: &mut Ui, entry: &ShelfEntry, cx: &mut Context) {
    if let Some(orphan) = &entry.unsaved {
        return cx.button(ui, "Discard for good", Action::Discard(orphan.path.clone()));
    }
    let name = &entry.name;
    let mut members = cx.document.session().line_up.clone();
    let was_in = members.extract_if(.., |member| member.is_session(name)).count() > 0;
    members.extend((!was_in).then(|| LineUpMember { name: name.clone(), values: None }));
    let line_up = if was_in { "Take out of the line-up" } else { "Add to the line-up" };
    cx.button(ui, "Make it the before", Action::SetBefore(BeforeChoice::Session(name.clone())));
    cx.button(ui, line_up, Action::LineUp(members));
    cx.button(ui, "Duplicate", Action::Duplicate(name.clone()));
    if entry.section == ShelfSection::Own {
        cx.button(ui, "Rename…", Action::Ask(Question::RenameSession(name.clone())));
        cx.button(ui, "Move to the trash", Action::Trash(name.clone()));
    }
}
