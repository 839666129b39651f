//! The knobs of one tab in their groups, or those that a search finds, the best first.

use egui::{Align2, Role, Sense, Ui, vec2};
use indexmap::IndexMap;

use super::height_row;
use super::knob_row::{DOT_POINTS, KnobRow, RIGHT_POINTS};
use crate::draft::{Draft, SHAPES_TAB, outfit};
use crate::knob::{self, Knob, KnobKind, Value};
use crate::studio::context::Context;
use crate::studio::model::{Action, KnobHighlights};
use crate::studio::widgets::controls::{describe, paint_text};
use crate::studio::widgets::theme;

pub struct KnobList<'a> {
    pub draft: &'a Draft,
    pub tab: &'a str,
    pub search: &'a str,
    pub slow_knobs: &'a [String],
    pub highlights: &'a KnobHighlights,
    /// The knob to scroll to.
    pub revealed: Option<&'a str>,
    /// Of the session's shapes, only the one of this name lists its knobs.
    pub shape: Option<&'a str>,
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
enum SearchMatch {
    /// The search is the knob's whole name or label.
    Exact,
    /// The name or the label starts with the search.
    Prefix,
    /// Each word of the search starts a word of the name or the label.
    Words,
    /// Each word of the search is somewhere in the name or the label.
    Substrings,
    /// The search needs the knob's group too, or the word "colour" for its kind.
    Group,
}

impl SearchMatch {
    fn find(knob: &Knob, search: &str) -> Option<Self> {
        let normalized = |text: &str| {
            let words = knob::name::canonical(text).replace('_', " ");
            SPELLINGS.iter().fold(words, |words, (british, other)| words.replace(british, other))
        };
        let kind = if knob.kind == KnobKind::Color { "color" } else { "" };
        let (wanted, names) =
            (normalized(search), [normalized(&knob.name), normalized(&knob.label)]);
        let all_in = |text: &str| wanted.split_whitespace().all(|word| text.contains(word));
        let any = |test: &dyn Fn(&str) -> bool| names.iter().any(|name| test(name));
        let starts_word = |name: &str, word| name.split(' ').any(|own| own.starts_with(word));
        let has_words = |name: &str| wanted.split_whitespace().all(|word| starts_word(name, word));
        let with_group = format!("{} {} {kind}", names.join(" "), normalized(&knob.group));
        Some(match () {
            _ if names.contains(&wanted) => Self::Exact,
            _ if any(&|name| name.starts_with(&wanted)) => Self::Prefix,
            _ if any(&has_words) => Self::Words,
            _ if any(&all_in) => Self::Substrings,
            _ if all_in(&with_group) => Self::Group,
            _ => return None,
        })
    }
}

impl KnobList<'_> {
    fn listed(&self) -> Vec<(&Knob, &Value)> {
        let mut knobs: Vec<_> = self.draft.knobs().collect();
        if self.search.is_empty() {
            let mut shapes = self.draft.figure.outfit.shapes.iter();
            let of_shapes = knobs
                .split_off(shapes.find(|it| it.is_added).map_or(knobs.len(), |it| it.first_knob));
            let selected =
                of_shapes.into_iter().filter(|(knob, _)| knob.part.as_deref() == self.shape);
            let all = selected.chain(knobs);
            knobs =
                all.filter(|(knob, _)| knob.tab == self.tab && self.draft.shows(knob)).collect();
            return knobs;
        }
        // A hidden knob is found only by its whole name.
        knobs.retain(|(knob, _)| {
            SearchMatch::find(knob, self.search)
                .is_some_and(|found| found == SearchMatch::Exact || self.draft.shows(knob))
        });
        knobs.sort_by_cached_key(|(knob, _)| SearchMatch::find(knob, self.search));
        knobs
    }

    /// Returns the name of the knob that the pointer is on.
    pub fn show(&self, ui: &mut Ui, cx: &mut Context) -> Option<String> {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut groups: IndexMap<&str, Vec<(&Knob, &Value)>> = IndexMap::new();
        for (knob, value) in self.listed() {
            groups.entry(&knob.group).or_default().push((knob, value));
        }
        match () {
            _ if !groups.is_empty() => {}
            _ if [outfit::TAB, SHAPES_TAB].contains(&self.tab) && self.search.is_empty() => {}
            _ if self.draft.figure.knobs.is_empty() => drop(ui.weak("This figure has no knobs.")),
            _ if self.search.is_empty() => drop(ui.weak("None of these knobs is in use now.")),
            _ => drop(ui.weak("No knob has that name.")),
        }
        let is_revealed = |knob: &Knob| self.revealed == Some(&knob.name);
        let mut hovered = None;
        for (group, knobs) in groups {
            let reveals = knobs.iter().any(|(knob, _)| is_revealed(knob));
            if !heading(ui, group, &knobs, reveals, cx) && self.search.is_empty() {
                continue;
            }
            for (knob, value) in knobs {
                height_row::show(ui, self.draft, knob, value, cx);
                let is_slow = self.slow_knobs.contains(&knob.name);
                let highlight = self.highlights.strengths.get(&knob.name).copied();
                let row =
                    KnobRow { knob, value, is_slow, highlight, is_revealed: is_revealed(knob) };
                if row.show(ui, cx) {
                    hovered = Some(knob.name.clone());
                }
            }
        }
        self.unused_values(ui, cx);
        hovered
    }

    /// Lists the values that the session holds and this figure cannot use.
    fn unused_values(&self, ui: &mut Ui, cx: &mut Context) {
        let (figure, given) = (&self.draft.figure, &cx.document.session().values);
        let lookup = knob::KnobIndex::new(&figure.knobs);
        let is_unused = |(name, value): &(&String, &Value)| {
            lookup.find(name).is_none_or(|index| figure.knobs[index].kind.accept(value).is_err())
        };
        for (index, (name, value)) in given.iter().filter(is_unused).enumerate() {
            if index == 0 {
                ui.add_space(8.0);
                ui.label(theme::heading("Saved values with no knob"));
            }
            ui.horizontal(|ui| {
                let forget = Action::ForgetUnusedValue(name.clone());
                cx.ask_if(ui.small_button("Forget").clicked(), forget);
                let text = egui::RichText::new(format!("{name}: {value}")).color(theme::ACCENT);
                let notice = figure.notice(name, value).unwrap_or_default();
                ui.add(egui::Label::new(text).truncate()).on_hover_text(notice);
            });
        }
    }
}

/// Shows a group's heading, and returns whether its knobs are shown. After a click that closes the
/// group they are shown for one more frame, so that a number being typed reaches its knob.
fn heading(
    ui: &mut Ui,
    group: &str,
    knobs: &[(&Knob, &Value)],
    force_open: bool,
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
    if response.clicked() || (force_open && !is_open) {
        is_open = !is_open;
        ui.data_mut(|data| data.insert_temp(id, is_open));
    }
    let color = if response.hovered() { theme::TEXT } else { theme::DIM };
    let text =
        |at, align, text: &str, color| paint_text(ui.painter(), at, align, text, 11.5, color);
    text(rect.left_center(), Align2::LEFT_CENTER, if is_open { "▾" } else { "▸" }, color);
    let after_arrow = rect.left_center() + vec2(DOT_POINTS + 2.0, 0.0);
    text(after_arrow, Align2::LEFT_CENTER, &group.to_uppercase(), color);
    let changed = knobs.iter().filter(|(knob, value)| **value != knob.default);
    if changed.clone().next().is_some() {
        let button =
            ui.interact(rect.with_min_x(rect.right() - 40.0), id.with("reset"), Sense::CLICK);
        describe(&button, Role::Button, format!("Reset the {group} group"));
        let color = if button.hovered() { theme::TEXT } else { theme::ACCENT };
        text(rect.right_center(), Align2::RIGHT_CENTER, "Reset", color);
        if button.clicked() {
            cx.actions.extend(changed.map(|(knob, _)| Action::set_knob(&knob.name, None)));
        }
    }
    is_open || was_open
}
