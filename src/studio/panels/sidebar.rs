//! The left panel: the Knobs, Judging or Game tab, above what has changed since the before.

use egui::{Panel, Ui};

use super::game::GamePanel;
use super::knobs::KnobList;
use super::wardrobe::Wardrobe;
use super::{changes, comments, judging, shapes};
use crate::draft::outfit::TAB as OUTFIT_TAB;
use crate::draft::{Draft, SHAPES_TAB};
use crate::knob;
use crate::studio::context::Context;
use crate::studio::model::{Action, KnobHighlights, ToolPanel};
use crate::studio::widgets::controls::{SearchField, describe};
use crate::studio::widgets::theme;

#[derive(Clone, Copy, Default, PartialEq)]
enum SidebarSide {
    #[default]
    Knobs,
    Judging,
    Game,
}

#[derive(Default)]
pub struct Sidebar {
    /// The names of the knobs that are constants in the code, so that each change compiles it.
    pub slow_knobs: Vec<String>,
    /// Whether the note has the focus. Undo steps wait meanwhile, so a whole note is one step.
    pub is_typing_note: bool,
    /// The name of the knob that the pointer was on when the sidebar was last shown.
    pub hovered_knob: Option<String>,
    pub wardrobe: Wardrobe,
    pub game: GamePanel,
    highlights: KnobHighlights,
    /// The knob to scroll to in the next frame.
    revealed: Option<String>,
    tab: Option<String>,
    side: SidebarSide,
    search: SearchField,
}

impl Sidebar {
    pub fn show_wardrobe(&mut self) {
        (self.side, self.tab) = (SidebarSide::Knobs, Some(OUTFIT_TAB.into()));
    }

    pub fn show_shapes(&mut self) {
        (self.side, self.tab) = (SidebarSide::Knobs, Some(SHAPES_TAB.into()));
    }

    pub fn start_search(&mut self) {
        self.side = SidebarSide::Knobs;
        self.search.focus();
    }

    /// Returns whether the highlights have changed, so that another frame is needed.
    pub fn set_highlights(&mut self, highlights: KnobHighlights) -> bool {
        if highlights.revealed != self.highlights.revealed {
            self.revealed.clone_from(&highlights.revealed);
        }
        std::mem::replace(&mut self.highlights, highlights) != self.highlights
    }

    pub fn show_judging(&mut self) {
        self.side = SidebarSide::Judging;
    }

    pub fn show_game(&mut self) {
        self.side = SidebarSide::Game;
    }

    pub fn shows_game(&self) -> bool {
        self.side == SidebarSide::Game
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        // The contents never widen the panel, since that would resize and redraw every picture.
        let room = ui.available_rect_before_wrap();
        ui.take_available_space();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        let Context { document, view, .. } = *cx;
        let session = document.session();
        // A click on the other tab counts from the next frame, so that a number that is being typed
        // can still reach its knob in this one.
        let side = self.side;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.side, SidebarSide::Knobs, "Knobs");
            ui.selectable_value(&mut self.side, SidebarSide::Judging, "Judging");
            ui.selectable_value(&mut self.side, SidebarSide::Game, "Game");
            if self.side == SidebarSide::Knobs {
                self.search
                    .show(ui, |field| field.hint_text("Search").desired_width(f32::INFINITY));
            }
        });
        ui.add_space(2.0);
        if !session.comments.is_empty() {
            let wanted = 36.0 + 25.0 * session.comments.len() as f32;
            let height = wanted.min((0.24 * ui.available_height()).clamp(104.0, 240.0));
            let panel = Panel::bottom("comments").frame(theme::panel(0, 6)).exact_size(height);
            panel.show(ui, |ui| comments::show(ui, cx));
        }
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
        if side == SidebarSide::Game {
            let scrolled = egui::ScrollArea::vertical().id_salt("game").auto_shrink(false);
            scrolled.show(ui, |ui| self.game.show(ui, cx));
        } else if side == SidebarSide::Judging {
            let scrolled = egui::ScrollArea::vertical().id_salt("aids").auto_shrink(false);
            self.is_typing_note = scrolled.show(ui, |ui| judging::show(ui, cx)).inner;
        } else if let Some(draft) =
            take.map(|(_, take)| take.draft.clone()).or_else(|| document.draft())
        {
            self.knobs(ui, &draft, take.is_none(), cx);
        }
    }

    fn knobs(&mut self, ui: &mut Ui, draft: &Draft, is_enabled: bool, cx: &mut Context) {
        // The Outfit tab is always there, and comes last. Knobs that name no tab are in the tab "".
        let (mut tabs, revealed) = (draft.figure.tabs(), self.revealed.take());
        let has_shapes = tabs.contains(&SHAPES_TAB)
            || cx.view.shows(ToolPanel::Shapes)
            || draft.figure.settings.shapes.is_some()
            || !cx.document.session().shapes.is_empty();
        tabs.retain(|tab| ![OUTFIT_TAB, SHAPES_TAB].contains(tab));
        tabs.extend(
            has_shapes
                .then_some(SHAPES_TAB)
                .into_iter()
                .chain((tabs.is_empty() && !has_shapes).then_some("")),
        );
        tabs.push(OUTFIT_TAB);
        let own_tab =
            |name: &String| Some(&draft.figure.knobs[knob::find(&draft.figure.knobs, name)?].tab);
        self.tab = revealed.as_ref().and_then(own_tab).cloned().or(self.tab.take());
        self.tab.take_if(|tab| !tabs.contains(&tab.as_str()));
        // A garment that is open by itself is shown on a wearer, but its own knobs come first.
        let is_garment = draft.figure.own_piece() > 0;
        let first = if is_garment { tabs.last() } else { tabs.first() };
        let tab = self.tab.clone().unwrap_or_else(|| first.copied().unwrap_or_default().into());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            tabs.iter().for_each(|own| self.tab_button(ui, draft, own, *own == tab));
        });
        let (search, revealed) = (self.search.text.trim(), revealed.as_deref());
        let shape = cx.view.selected_shapes.last().map(String::as_str);
        let Self { slow_knobs, highlights, .. } = self;
        let list = KnobList { draft, tab: &tab, search, slow_knobs, highlights, revealed, shape };
        let scrolled = egui::ScrollArea::vertical().id_salt((&tab, search)).auto_shrink(false);

        let contents = |ui: &mut Ui| {
            if tab == OUTFIT_TAB && search.is_empty() && is_garment {
                let hovered = list.show(ui, cx);
                self.wardrobe.show(ui, draft, cx);
                return hovered;
            } else if tab == OUTFIT_TAB && search.is_empty() {
                self.wardrobe.show(ui, draft, cx);
            } else if tab == SHAPES_TAB && search.is_empty() {
                shapes::show(ui, draft, cx);
            }
            list.show(ui, cx)
        };
        let shown = scrolled.show(ui, |ui| ui.add_enabled_ui(is_enabled, contents));
        self.hovered_knob = shown.inner.inner;
    }

    fn tab_button(&mut self, ui: &mut Ui, draft: &Draft, tab: &str, is_chosen: bool) {
        let label = match (
            tab,
            draft.figure.tabs().iter().any(|own| !["", OUTFIT_TAB, SHAPES_TAB].contains(own)),
        ) {
            ("", true) => "Other",
            ("", false) => "Figure",
            _ => tab,
        };
        let is_chosen = is_chosen && self.search.text.is_empty();
        let mut knobs = draft.figure.knobs.iter().filter(|knob| knob.tab == tab);
        let is_highlighted = knobs.any(|knob| self.highlights.strengths.contains_key(&knob.name));
        let color = match () {
            _ if is_highlighted => theme::GRAB,
            _ if is_chosen => theme::TEXT,
            _ => theme::DIM,
        };
        let text = egui::RichText::new(crate::text::one_line(label)).color(color);
        let button = ui.add(egui::Button::new(text).frame_when_inactive(false));
        describe(&button, egui::Role::Tab, format!("{label} tab"));
        if is_chosen {
            let across = button.rect.shrink(6.0).x_range();
            ui.painter().hline(across, button.rect.bottom(), (2.0, theme::LINE));
        }
        if button.clicked() {
            (self.tab, self.search.text) = (Some(tab.into()), String::new());
        }
    }
}
