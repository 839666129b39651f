//! The shelf: the folder's sessions and any unsaved work, as cards. Only those in view are read.

use std::collections::HashMap;

use egui::{Label, Rect, RichText, Role, Sense, Ui, UiBuilder, vec2};

use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::session::Member;
use crate::studio::context::Context;
use crate::studio::jobs::Sitter;
use crate::studio::model::{Action, Before, Orphan, Question};
use crate::studio::widgets::controls::{corner_badge, describe};
use crate::studio::widgets::theme;
use crate::workbench::{Subject, Workbench};

const CARD: egui::Vec2 = vec2(228.0, 300.0);
const PICTURE_POINTS: f32 = 196.0;
const GAP_POINTS: f32 = 16.0;

enum Item {
    Unsaved(Box<Orphan>),
    Session(String),
}

struct Card {
    sitter: Sitter,
    note: String,
    has_file: bool,
}

impl Item {
    fn card(&self, workbench: &Workbench) -> Fallible<Card> {
        let Subject { session, draft, file, .. } = match self {
            Self::Session(name) => workbench.session(name)?,
            Self::Unsaved(orphan) => {
                let session = orphan.unsaved.session.clone();
                let draft = Draft::new(
                    &workbench.dressed(&session.figure, &session.wears)?,
                    &session.values,
                );
                Subject { session, ..Subject::of_draft("", draft) }
            }
        };
        let sitter = Sitter::new(draft, &session.settings);
        Ok(Card { sitter, note: session.note, has_file: file.is_some() })
    }
}

#[derive(Default)]
pub struct Shelf {
    items: Option<Vec<Item>>,
    cards: HashMap<usize, Fallible<Card>>,
}

impl Shelf {
    /// The files have changed.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Context { document, recovery, .. } = *cx;
        let items = self.items.take().unwrap_or_else(|| {
            let unsaved = recovery.orphans().into_iter().map(|orphan| Item::Unsaved(orphan.into()));
            unsaved
                .chain(document.workbench.session_names().into_iter().map(Item::Session))
                .collect()
        });
        egui::CentralPanel::no_frame().frame(theme::panel(18, 12)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(theme::heading("Sessions"));
                ui.weak(document.workbench.root().display().to_string());
            });
            ui.add_space(6.0);
            ui.spacing_mut().item_spacing.y = GAP_POINTS;
            let across =
                (((ui.available_width() + GAP_POINTS) / (CARD.x + GAP_POINTS)) as usize).max(1);
            let area = egui::ScrollArea::vertical().auto_shrink(false);
            area.show_rows(ui, CARD.y, items.len().div_ceil(across), |ui, lines| {
                let in_view = lines.start * across..(lines.end * across).min(items.len());
                self.cards.retain(|index, _| in_view.contains(index));
                for line in lines {
                    let (_, strip) = ui.allocate_space(vec2(ui.available_width(), CARD.y));
                    for (index, item) in items.iter().enumerate().skip(line * across).take(across) {
                        let rect = Rect::from_min_size(
                            strip.min + vec2((index % across) as f32 * (CARD.x + GAP_POINTS), 0.0),
                            CARD,
                        );
                        let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(index));
                        self.card(&mut ui, index, item, cx);
                    }
                }
            });
        });
        self.items = Some(items);
    }

    fn card(&mut self, ui: &mut Ui, index: usize, item: &Item, cx: &mut Context) {
        let document = cx.document;
        let card = self.cards.entry(index).or_insert_with(|| item.card(&document.workbench));
        let (title, open) = match item {
            Item::Session(name) => (name.clone(), Action::OpenSession(name.clone())),
            Item::Unsaved(orphan) => {
                let name = orphan.unsaved.name.as_ref().unwrap_or(&orphan.unsaved.session.figure);
                (format!("Unsaved: {name}"), Action::Restore(orphan.path.clone()))
            }
        };
        let whole = ui.max_rect();
        let (top, bottom) = whole.split_top_bottom_at_y(whole.top() + PICTURE_POINTS);
        ui.painter().rect_filled(bottom, 0.0, theme::RAISED);
        if !card.as_ref().is_ok_and(|card| cx.portrait(ui, &card.sitter, top)) {
            ui.painter().rect_filled(top, 0.0, theme::FIELD);
        }
        let picture = ui
            .interact(top, ui.scope_id().with("open"), Sense::click())
            .on_hover_cursor(egui::CursorIcon::PointingHand);
        describe(&picture, Role::Button, format!("Open {title}"));
        if picture.hovered() || title == document.name() {
            ui.painter().rect_stroke(whole, 0.0, (2.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
        cx.ask_if(picture.clicked(), open);
        if document.session().line_up.iter().any(|member| member.is_session(&title)) {
            corner_badge(ui, top, egui::Align2::LEFT_TOP, "In the line-up", theme::TEXT);
        }

        let ui = &mut ui.new_child(UiBuilder::new().max_rect(bottom.shrink(9.0)));
        ui.shrink_clip_rect(bottom.shrink(4.0));
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let more = ui.menu_button("…", |ui| menu(ui, item, card.as_ref().ok(), cx));
                describe(&more.response, Role::Button, format!("More for {title}"));
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(&title).size(14.5)).truncate());
                });
            });
        });
        let text = match (&*card, item) {
            (Err(error), _) => RichText::new(&error.message).color(theme::BAD),
            (_, Item::Unsaved(orphan)) => {
                let minutes = orphan.written.elapsed().unwrap_or_default().as_secs() / 60;
                let when = match minutes {
                    0 => "just now".into(),
                    1..120 => format!("{minutes} min ago"),
                    120..2880 => format!("{} hours ago", minutes / 60),
                    _ => format!("{} days ago", minutes / 1440),
                };
                RichText::new(format!("Left {when}.")).color(theme::ACCENT)
            }
            (Ok(card), _) => RichText::new(&card.note).weak(),
        };
        ui.label(text.size(12.0));
    }
}

fn menu(ui: &mut Ui, item: &Item, card: Option<&Card>, cx: &mut Context) {
    let items = match item {
        Item::Unsaved(orphan) => {
            vec![("Discard for good", true, Action::Discard(orphan.path.clone()))]
        }
        Item::Session(name) => {
            let mut members = cx.document.session().line_up.clone();
            let was_in = members.extract_if(.., |member| member.is_session(name)).count() > 0;
            members.extend((!was_in).then(|| Member { name: name.clone(), values: None }));
            let line_up = if was_in { "Take out of the line-up" } else { "Add to the line-up" };
            let is_own = card.is_none_or(|card| card.has_file);
            vec![
                ("Make it the before", true, Action::SetBefore(Before::Session(name.clone()))),
                (line_up, true, Action::LineUp(members)),
                ("Duplicate", true, Action::Duplicate(name.clone())),
                ("Rename…", is_own, Action::Ask(Question::RenameSession(name.clone()))),
                ("Move to the trash", is_own, Action::Trash(name.clone())),
            ]
        }
    };
    for (label, enabled, action) in items {
        cx.ask_if(ui.add_enabled(enabled, egui::Button::new(label)).clicked(), action);
    }
}
