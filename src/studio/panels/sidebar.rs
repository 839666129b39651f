//! The left panel: the knobs or the judging aids, and under them what has changed since the before.

use egui::{Panel, TextEdit, Ui};

use super::knobs::KnobList;
use super::{aids, changes};
use crate::studio::action::Action;
use crate::studio::app::Studio;
use crate::studio::theme;

#[derive(Default)]
pub struct Sidebar {
    /// The knobs whose every change rebuilds.
    pub pinned: Vec<String>,
    /// A note is one step of the history, however many letters it has.
    pub is_typing_note: bool,
    shows_aids: bool,
    search: String,
    wants_search: bool,
}

impl Sidebar {
    pub fn start_search(&mut self) {
        (self.shows_aids, self.wants_search) = (false, true);
    }

    pub fn show_aids(&mut self) {
        self.shows_aids = true;
    }

    pub fn show(ui: &mut Ui, studio: &mut Studio, actions: &mut Vec<Action>) {
        let Studio { sidebar, document, staging, studies, .. } = studio;
        let session = document.session();
        ui.horizontal(|ui| {
            ui.selectable_value(&mut sidebar.shows_aids, false, "Knobs");
            ui.selectable_value(&mut sidebar.shows_aids, true, "Judging");
            if !sidebar.shows_aids {
                let search = ui.add(
                    TextEdit::singleline(&mut sidebar.search)
                        .hint_text("Search")
                        .desired_width(f32::INFINITY),
                );
                if std::mem::take(&mut sidebar.wants_search) {
                    search.request_focus();
                }
                if search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                    sidebar.search.clear();
                }
            }
        });
        ui.add_space(2.0);
        let before = staging.before(document).filter(|_| staging.comparing.is_on);
        if let Some((before, now)) = before.zip(document.draft()) {
            let height = (0.24 * ui.available_height()).clamp(104.0, 200.0);
            let panel = Panel::bottom("changes").frame(theme::panel(0, 6)).exact_size(height);
            panel.show(ui, |ui| changes::show(ui, &before, &now, staging.blend, actions));
        }
        let take = staging.shown_take.and_then(|index| Some((index, session.takes.get(index)?)));
        if let Some((index, take)) = take {
            ui.colored_label(theme::ACCENT, format!("Looking at “{}”", take.name));
            ui.horizontal(|ui| {
                actions.extend(
                    ui.button("Work from here").clicked().then_some(Action::WorkFromTake(index)),
                );
                actions
                    .extend(ui.button("Back to now").clicked().then_some(Action::ShowTake(None)));
            });
        }
        sidebar.is_typing_note = false;
        let scrolled = egui::ScrollArea::vertical().id_salt(sidebar.shows_aids).auto_shrink(false);
        scrolled.show(ui, |ui| {
            if sidebar.shows_aids {
                sidebar.is_typing_note = aids::show(ui, session, actions);
            } else if let Some(draft) =
                take.map(|(_, take)| take.draft.clone()).or_else(|| document.draft())
            {
                let list = KnobList {
                    draft: &draft,
                    search: &sidebar.search,
                    pinned: &sidebar.pinned,
                    studies,
                };
                ui.add_enabled_ui(take.is_none(), |ui| list.show(ui, &session.values, actions));
            }
        });
    }
}
