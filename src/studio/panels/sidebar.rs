//! The left panel: the knobs or the judging aids, and under them what has changed since the before.

use egui::{Panel, TextEdit, Ui};

use super::knobs::KnobList;
use super::wardrobe::Wardrobe;
use super::{changes, judging};
use crate::draft::Draft;
use crate::draft::outfit::TAB;
use crate::knob;
use crate::studio::context::Context;
use crate::studio::model::{Action, Lit};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;

#[derive(Default)]
pub struct Sidebar {
    /// The knobs whose every change rebuilds.
    pub pinned: Vec<String>,
    /// A note is one step of the history, however many letters it has.
    pub is_typing_note: bool,
    /// The knob that the pointer was on, when it was last shown.
    pub pointed_knob: Option<String>,
    pub wardrobe: Wardrobe,
    lit: Lit,
    /// The knob to scroll to.
    revealed: Option<String>,
    tab: Option<String>,
    shows_aids: bool,
    search: String,
    wants_search: bool,
}

impl Sidebar {
    pub fn start_search(&mut self) {
        (self.shows_aids, self.wants_search) = (false, true);
    }

    /// Returns whether that is news.
    pub fn light(&mut self, lit: Lit) -> bool {
        if lit.turning != self.lit.turning {
            self.revealed.clone_from(&lit.turning);
        }
        std::mem::replace(&mut self.lit, lit) != self.lit
    }

    pub fn show_aids(&mut self) {
        self.shows_aids = true;
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        // The contents never widen the panel, since that would resize and redraw every picture.
        let room = ui.available_rect_before_wrap();
        ui.take_available_space();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        let Context { document, view, .. } = *cx;
        let session = document.session();
        // A click on the other tab shows from the next frame, so a number that is being typed is taken.
        let shows_aids = self.shows_aids;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_aids, false, "Knobs");
            ui.selectable_value(&mut self.shows_aids, true, "Judging");
            if !self.shows_aids {
                let search = ui.add(
                    TextEdit::singleline(&mut self.search)
                        .hint_text("Search")
                        .desired_width(f32::INFINITY),
                );
                if std::mem::take(&mut self.wants_search) {
                    search.request_focus();
                }
                if search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                    self.search.clear();
                }
            }
        });
        ui.add_space(2.0);
        let before = view.before(document).filter(|_| session.comparing().is_on);
        if let Some((before, now)) = before.zip(document.draft()) {
            let height = (0.24 * ui.available_height()).clamp(104.0, 200.0);
            let panel = Panel::bottom("changes").frame(theme::panel(0, 6)).exact_size(height);
            panel.show(ui, |ui| changes::show(ui, &before, &now, view.blend.unwrap_or(1.0), cx));
        }
        let take = view.shown_take.and_then(|index| Some((index, session.takes.get(index)?)));
        if let Some((index, take)) = take {
            ui.colored_label(theme::ACCENT, format!("Looking at “{}”", take.name));
            ui.horizontal(|ui| {
                cx.button(ui, "Work from here", Action::WorkFromTake(index));
                cx.button(ui, "Back to now", Action::ShowTake(None));
            });
        }
        self.is_typing_note = false;
        if shows_aids {
            let scrolled = egui::ScrollArea::vertical().id_salt("aids").auto_shrink(false);
            self.is_typing_note = scrolled.show(ui, |ui| judging::show(ui, cx)).inner;
        } else if let Some(draft) =
            take.map(|(_, take)| take.draft.clone()).or_else(|| document.draft())
        {
            self.knobs(ui, &draft, take.is_none(), cx);
        }
    }

    fn knobs(&mut self, ui: &mut Ui, draft: &Draft, is_enabled: bool, cx: &mut Context) {
        let (mut tabs, revealed) = (draft.figure.tabs(), self.revealed.take());
        tabs.retain(|tab| *tab != TAB);
        tabs.extend(tabs.is_empty().then_some(""));
        tabs.push(TAB);
        let own_tab =
            |name: &String| Some(&draft.figure.knobs[knob::find(&draft.figure.knobs, name)?].tab);
        self.tab = revealed.as_ref().and_then(own_tab).cloned().or(self.tab.take());
        self.tab.take_if(|tab| !tabs.contains(&tab.as_str()));
        let tab =
            self.tab.clone().unwrap_or_else(|| tabs.first().copied().unwrap_or_default().into());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            tabs.iter().for_each(|own| self.tab_button(ui, draft, own, *own == tab));
        });
        let (search, revealed) = (self.search.trim(), revealed.as_deref());
        let list =
            KnobList { draft, tab: &tab, search, pinned: &self.pinned, lit: &self.lit, revealed };
        let scrolled = egui::ScrollArea::vertical().id_salt((&tab, search)).auto_shrink(false);
        let given = &cx.document.session().values;
        let contents = |ui: &mut Ui| {
            if tab == TAB && search.is_empty() {
                self.wardrobe.show(ui, draft, cx);
            }
            list.show(ui, given, cx)
        };
        let shown = scrolled.show(ui, |ui| ui.add_enabled_ui(is_enabled, contents));
        self.pointed_knob = shown.inner.inner;
    }

    fn tab_button(&mut self, ui: &mut Ui, draft: &Draft, tab: &str, is_chosen: bool) {
        let label = match (tab, draft.figure.tabs().iter().any(|own| !["", TAB].contains(own))) {
            ("", true) => "Other",
            ("", false) => "Shape",
            _ => tab,
        };
        let is_chosen = is_chosen && self.search.is_empty();
        let is_lit = draft
            .knobs()
            .any(|(knob, _)| knob.tab == tab && self.lit.knobs.contains_key(&knob.name));
        let color = match () {
            _ if is_lit => theme::GRAB,
            _ if is_chosen => theme::TEXT,
            _ => theme::DIM,
        };
        let text = egui::RichText::new(crate::text::one_line(label)).color(color);
        let button = ui.add(egui::Button::new(text).frame_when_inactive(false));
        describe(&button, egui::Role::Tab, format!("{label} tab"));
        if is_chosen {
            ui.painter().hline(
                button.rect.shrink(6.0).x_range(),
                button.rect.bottom(),
                (2.0, theme::LINE),
            );
        }
        if button.clicked() {
            (self.tab, self.search) = (Some(tab.into()), String::new());
        }
    }
}
