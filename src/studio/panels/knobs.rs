//! The knobs of one tab in their groups, or those that a search finds, the best first.

use egui::{Align2, Role, Sense, Ui, vec2};
use indexmap::IndexMap;

use super::knob_row::{KnobRow, MARK_POINTS, RIGHT_POINTS};
use crate::draft::Draft;
use crate::knob::{self, Kind, Knob, Value, Values};
use crate::studio::context::Context;
use crate::studio::model::{Action, Lit};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;

pub struct KnobList<'a> {
    pub draft: &'a Draft,
    pub tab: &'a str,
    pub search: &'a str,
    pub pinned: &'a [String],
    pub lit: &'a Lit,
    /// The knob to scroll to.
    pub revealed: Option<&'a str>,
}

/// A search takes these spellings as one. Some are stems, so that a half-typed word is found too.
const SPELLINGS: [(&str, &str); 5] = [
    ("colou", "colo"),
    ("armou", "armo"),
    ("grey", "gray"),
    ("centre", "center"),
    ("moust", "must"),
];

/// How well a knob answers a search, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Exact,
    Start,
    Words,
    Letters,
    Group,
}

impl Match {
    fn of(knob: &Knob, search: &str) -> Option<Self> {
        let plain = |text: &str| {
            let words = knob::name::plainest(text).replace('_', " ");
            SPELLINGS.iter().fold(words, |words, (british, other)| words.replace(british, other))
        };
        let kind = if knob.kind == Kind::Color { "color" } else { "" };
        let (wanted, names) = (plain(search), [plain(&knob.name), plain(&knob.label)]);
        let all_in = |text: &str| wanted.split_whitespace().all(|word| text.contains(word));
        let any = |test: &dyn Fn(&str) -> bool| names.iter().any(|name| test(name));
        let is_word_of = |name: &str, word| name.split(' ').any(|own| own.starts_with(word));
        Some(match () {
            _ if names.contains(&wanted) => Self::Exact,
            _ if any(&|name| name.starts_with(&wanted)) => Self::Start,
            _ if any(&|name| wanted.split_whitespace().all(|word| is_word_of(name, word))) => {
                Self::Words
            }
            _ if any(&all_in) => Self::Letters,
            _ if all_in(&format!("{} {} {kind}", names.join(" "), plain(&knob.group))) => {
                Self::Group
            }
            _ => return None,
        })
    }
}

impl KnobList<'_> {
    fn listed(&self) -> Vec<(&Knob, &Value)> {
        let mut knobs: Vec<_> = self.draft.knobs().collect();
        if self.search.is_empty() {
            knobs.retain(|(knob, _)| knob.tab == self.tab && self.draft.shows(knob));
            return knobs;
        }
        // A hidden knob is found only by its whole name.
        knobs.retain(|(knob, _)| {
            Match::of(knob, self.search)
                .is_some_and(|found| found == Match::Exact || self.draft.shows(knob))
        });
        knobs.sort_by_cached_key(|(knob, _)| Match::of(knob, self.search));
        knobs
    }

    /// Returns the name of the knob that the pointer is on.
    pub fn show(&self, ui: &mut Ui, given: &Values, cx: &mut Context) -> Option<String> {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut groups: IndexMap<&str, Vec<(&Knob, &Value)>> = IndexMap::new();
        for (knob, value) in self.listed() {
            groups.entry(&knob.group).or_default().push((knob, value));
        }
        match () {
            _ if !groups.is_empty() => {}
            _ if self.tab == crate::draft::outfit::TAB && self.search.is_empty() => {}
            _ if self.draft.figure.knobs.is_empty() => drop(ui.weak("This figure has no knobs.")),
            _ if self.search.is_empty() => drop(ui.weak("None of these knobs is in use now.")),
            _ => drop(ui.weak("No knob has that name.")),
        }
        let is_revealed = |knob: &Knob| self.revealed == Some(&knob.name);
        let mut pointed = None;
        for (group, knobs) in groups {
            let must_open = knobs.iter().any(|(knob, _)| is_revealed(knob));
            if !heading(ui, group, &knobs, must_open, cx) && self.search.is_empty() {
                continue;
            }
            for (knob, value) in knobs {
                let (rebuilds, lit) =
                    (self.pinned.contains(&knob.name), self.lit.knobs.get(&knob.name).copied());
                let row = KnobRow { knob, value, rebuilds, lit, is_revealed: is_revealed(knob) };
                if row.show(ui, cx) {
                    pointed = Some(knob.name.clone());
                }
            }
        }
        self.strays(ui, given, cx);
        pointed
    }

    /// Values that the session holds and this figure cannot use.
    fn strays(&self, ui: &mut Ui, given: &Values, cx: &mut Context) {
        let figure = &self.draft.figure;
        let lookup = knob::Lookup::new(&figure.knobs);
        let is_stray = |(name, value): &(&String, &Value)| {
            lookup.find(name).is_none_or(|index| figure.knobs[index].kind.accept(value).is_err())
        };
        for (index, (name, value)) in given.iter().filter(is_stray).enumerate() {
            if index == 0 {
                ui.add_space(8.0);
                ui.label(theme::heading("Kept, but fitting no knob"));
            }
            ui.horizontal(|ui| {
                cx.ask_if(ui.small_button("Forget").clicked(), Action::ForgetStray(name.clone()));
                let text = egui::RichText::new(format!("{name}: {value}")).color(theme::ACCENT);
                ui.add(egui::Label::new(text).truncate()).on_hover_ui(|ui| {
                    drop(ui.label(figure.notice(name, value).unwrap_or_default()))
                });
            });
        }
    }
}

/// Returns whether the group's knobs are shown. After a click that closes it they are shown once
/// more, so that a number that was being typed is taken.
fn heading(
    ui: &mut Ui,
    group: &str,
    knobs: &[(&Knob, &Value)],
    must_open: bool,
    cx: &mut Context,
) -> bool {
    let id = egui::Id::unique(("group", group));
    let mut is_open = ui.data(|data| data.get_temp(id)).unwrap_or(true);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width() - RIGHT_POINTS, 24.0));
    let rect = rect.with_min_y(rect.top() + 5.0);
    let response = ui.interact(rect, id, Sense::CLICK);
    describe(&response, Role::Button, format!("{group} group"));
    response.context_menu(|ui| {
        for (label, is_locked) in [("Lock them all", true), ("Unlock them all", false)] {
            let lock = |(knob, _): &(&Knob, _)| Action::Lock { knob: knob.name.clone(), is_locked };
            if ui.button(label).clicked() {
                cx.actions.extend(knobs.iter().map(lock));
            }
        }
    });
    let was_open = is_open;
    if response.clicked() || (must_open && !is_open) {
        is_open = !is_open;
        ui.data_mut(|data| data.insert_temp(id, is_open));
    }
    let color = if response.hovered() { theme::TEXT } else { theme::DIM };
    let font = egui::FontId::proportional(11.5);
    ui.painter().text(
        rect.left_center(),
        Align2::LEFT_CENTER,
        if is_open { "▾" } else { "▸" },
        font.clone(),
        color,
    );
    ui.painter().text(
        rect.left_center() + vec2(MARK_POINTS + 2.0, 0.0),
        Align2::LEFT_CENTER,
        group.to_uppercase(),
        font.clone(),
        color,
    );
    let changed = knobs.iter().filter(|(knob, value)| **value != knob.default);
    if changed.clone().next().is_some() {
        let button =
            ui.interact(rect.with_min_x(rect.right() - 40.0), id.with("reset"), Sense::CLICK);
        describe(&button, Role::Button, format!("Reset the {group} group"));
        let color = if button.hovered() { theme::TEXT } else { theme::ACCENT };
        ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, "Reset", font, color);
        if button.clicked() {
            cx.actions.extend(changed.map(|(knob, _)| Action::turn(&knob.name, None)));
        }
    }
    is_open || was_open
}
