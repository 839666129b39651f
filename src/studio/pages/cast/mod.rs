//! The Cast page: where the present figure's outline is lost, which figures of the line-up a player would
//! confuse, and what would mend either.
//!
//! `judging` draws and measures all of that in the background. `suggestions` shows the changes that help.

mod judging;
mod suggestions;

use std::sync::Arc;

use egui::{Panel, RichText, Ui};
use indexmap::IndexSet;

use crate::board::cast::{Cast, CastPair};
use crate::board::{Unlikeness, distance_label};
use crate::session::{LineUpMember, Take};
use crate::shaping::suggest::Goal;
use crate::studio::context::Context;
use crate::studio::jobs::Preview;
use crate::studio::model::{Action, Command, ExportKind, Question, SubjectId};
use crate::studio::widgets::canvas::CanvasImage;
use crate::studio::widgets::controls::{long_menu, section};
use crate::studio::widgets::theme;
use crate::text::one_line;
use crate::view::Vision;
use judging::{Judged, OutlineCell};
use suggestions::SuggestionPanel;

/// So many of the most alike pairs get a card.
const PAIRS_SHOWN: usize = 24;
const LEAST_CARD_POINTS: f32 = 250.0;

#[derive(Default)]
pub struct CastPage {
    preview: Preview<Judged, Vec<Take>>,
    /// The only distance, by its index, and the only vision that the pairs are compared in.
    distance: Option<usize>,
    vision: Option<Vision>,
    suggestions: Option<SuggestionPanel>,
}

impl CastPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(draft) = cx.document.draft() else { return };
        let others = cx.view.others_on_board(cx.document);
        let present = Take { name: cx.document.name().into(), draft };
        let takes =
            [present].into_iter().chain(others.iter().map(|(_, take)| take.clone())).collect();
        self.preview.want(cx.jobs, takes, cx.view.steady_settings(cx.document), Judged::new);

        if let Some(suggestions) = &mut self.suggestions {
            let panel = Panel::right("suggestions").frame(theme::panel(12, 8)).exact_size(300.0);
            let stays = panel.show(ui, |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| suggestions.show(ui, cx)).inner
            });
            self.suggestions.take_if(|_| !stays.inner);
        }
        theme::panel(12, 8).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.toolbar(ui, !others.is_empty(), cx));
            let judged = match &mut self.preview.made {
                Some(Ok(judged)) => judged,
                Some(Err(error)) => return drop(ui.colored_label(theme::BAD, error.to_string())),
                None => return,
            };
            let distance = self.distance.filter(|&it| it < judged.cast.board.distances_m.len());
            let is_wanted = |it: &CastPair| {
                distance.is_none_or(|own| own == it.distance)
                    && self.vision.map_or(it.vision != Vision::Grey, |own| own == it.vision)
            };
            let mut asked = None;
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                section(ui, "Where the outline is lost");
                let vision = self.vision.unwrap_or(judged.cast.board.vision);
                asked = outline_cards(ui, judged.outlines(vision), vision, cx);
                section(ui, "Who would be confused with whom");
                let pairs = judged.cast.worst_cases(is_wanted);
                ui.label(summary(&pairs));
                let width = judged
                    .pairs_width_points(ui, &pairs[..pairs.len().min(PAIRS_SHOWN)])
                    .max(LEAST_CARD_POINTS);
                cards(ui, &pairs[..pairs.len().min(PAIRS_SHOWN)], width, |ui, pair| {
                    asked = pair_card(ui, judged, pair, &others, cx).or(asked.take());
                });
            });
            self.suggestions = asked
                .map(|(title, goal)| SuggestionPanel::new(title, goal))
                .or(self.suggestions.take());
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, has_others: bool, cx: &mut Context) {
        let session = cx.document.session();
        ui.menu_button("Line-up ▾", |ui| long_menu(ui, |ui| line_up_choices(ui, cx)));
        if has_others {
            ui.separator();
            ui.selectable_value(&mut self.distance, None, "Any distance");
            for (index, &distance_m) in session.settings.board.distances_m.iter().enumerate() {
                ui.selectable_value(&mut self.distance, Some(index), distance_label(distance_m));
            }
            ui.separator();
            ui.selectable_value(&mut self.vision, None, "Any vision");
            for &vision in <Vision as strum::VariantArray>::VARIANTS {
                ui.selectable_value(&mut self.vision, Some(vision), vision.label());
            }
            ui.separator();
            cx.button(ui, "Export sheet…", Action::Ask(Question::Export(ExportKind::Cast)));
        }
        self.preview.percent().map(|percent| ui.weak(format!("Comparing: {percent}%")));
    }
}

/// Shows each session as a choice that adds it to the line-up or takes it out, with the user's own first.
fn line_up_choices(ui: &mut Ui, cx: &mut Context) {
    let (document, line_up) = (cx.document, &cx.document.session().line_up);
    let workbench = &document.workbench;
    let names = workbench.names_in("sessions").into_iter().chain(workbench.session_names());
    for name in IndexSet::<String>::from_iter(names).into_iter().filter(|it| it != document.name())
    {
        let mut is_in = line_up.iter().any(|it| it.is_session(&name));
        if ui.checkbox(&mut is_in, one_line(&name)).changed() {
            let mut changed = line_up.clone();
            changed.retain(|it| !it.is_session(&name));
            changed.extend(is_in.then_some(LineUpMember { name, values: None }));
            cx.ask(Action::LineUp(changed));
        }
    }
}

fn summary(pairs: &[CastPair]) -> String {
    let confusable = pairs.iter().filter(|pair| pair.unlikeness.is_confusable()).count();
    match pairs.len() {
        0 => "Add sessions to the line-up, and each is compared with every other.".into(),
        all => format!(
            "Pairs that are easily confused: {confusable} of {all}. The most alike come first. A \
             difference runs from 0 to 1, and two figures are easily confused below {}.",
            Unlikeness::CONFUSABLE
        ),
    }
}

/// Shows a card of one width for each item, in as many columns as fit.
fn cards<T>(ui: &mut Ui, items: &[T], width: f32, mut card: impl FnMut(&mut Ui, &T)) {
    let columns = (ui.available_width() / (width + 32.0)).max(1.0) as usize;
    for row in items.chunks(columns) {
        ui.add_space(6.0);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            for item in row {
                let frame = egui::Frame::new()
                    .stroke((1.0, theme::FIELD_HOVERED))
                    .corner_radius(6)
                    .inner_margin(10);
                frame.show(ui, |ui| {
                    ui.vertical(|ui| {
                        ui.set_width(width);
                        card(ui, item)
                    })
                });
            }
        });
    }
}

/// Shows the present at each distance. Returns the title and the goal of any suggestions that are asked for.
fn outline_cards(
    ui: &mut Ui,
    cells: &[OutlineCell],
    vision: Vision,
    cx: &mut Context,
) -> Option<(String, Goal)> {
    let mut asked = None;
    let widest_px = cells.iter().map(|cell| cell.image.size_px().x).fold(0, u32::max);
    cards(ui, cells, (widest_px as f32 / ui.pixels_per_point()).max(190.0), |ui, cell| {
        let distance = distance_label(cell.distance_m);
        ui.label(format!("At {distance}, {}", cell.caption));
        let mend = egui::Button::new(format!("Mend it at {distance}"));
        let mend =
            ui.add_enabled(cell.is_lost, mend).on_disabled_hover_text("Nothing is lost here.");
        if mend.clicked() {
            let goal = Goal { distance_m: cell.distance_m, vision, unlike: None };
            asked = Some((format!("Mend the outline at {distance}"), goal));
        }
        cx.canvas.allocate(ui, &cell.image, 1);
        ui.label(RichText::new(&cell.remark).size(12.0).weak());
    });
    asked
}

/// Shows one pair. Returns the title and the goal of any suggestions that are asked for.
fn pair_card(
    ui: &mut Ui,
    judged: &mut Judged,
    pair: &CastPair,
    others: &[(SubjectId, Take)],
    cx: &mut Context,
) -> Option<(String, Goal)> {
    let images: [Arc<CanvasImage>; 2] = judged.pair_images(pair);
    let cast: &Cast = &judged.cast;
    let [first, second] = cast.names(pair).map(one_line);
    ui.label(RichText::new(format!("{first} and {second}")).size(15.0));
    ui.horizontal_top(|ui| images.iter().for_each(|image| _ = cx.canvas.allocate(ui, image, 1)));
    let color = if pair.unlikeness.is_confusable() { theme::BAD } else { theme::TEXT };
    ui.colored_label(color, pair.unlikeness.verdict());
    ui.label(RichText::new(cast.case(pair)).size(12.0).weak());
    // Only the present can be changed, and it is the cast's first member.
    if pair.members[0] != 0 {
        let is_session = |index: &usize| match others.get(index - 1) {
            Some((SubjectId::LinedUp(at), _)) => {
                cx.document.session().line_up.get(*at).is_some_and(|it| it.values.is_none())
            }
            _ => false,
        };
        let openable = Vec::from_iter(pair.members.into_iter().filter(is_session));
        ui.horizontal_wrapped(|ui| {
            for name in openable.into_iter().map(|index| &cast.members[index].take.name) {
                let is_saved = !cx.document.has_unsaved_session() && cx.document.file().is_some();
                let (words, save) = (format!("Work on {}", one_line(name)), Command::Save);
                let open = ui.button(words).on_hover_text(
                    "Save this session, and open that one with the others in its line-up",
                );
                cx.ask_if(open.clicked() && !is_saved, save);
                cx.ask_if(open.clicked(), Action::OpenInCast(name.clone()));
            }
        });
        return None;
    }
    let (distance_m, other) =
        (cast.board.distances_m[pair.distance], &cast.members[pair.members[1]].take);
    let goal = || Goal { distance_m, vision: pair.vision, unlike: Some(other.draft.clone()) };
    let title = format!("Tell it from {second}");
    ui.button(&title).clicked().then(|| (title, goal()))
}
