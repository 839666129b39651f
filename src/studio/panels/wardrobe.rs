//! The top of the Outfit tab: a card for each part that the figure can wear, and what it wears now.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Role, Sense, Ui, vec2};

use super::place_menu::{self, places};
use crate::diagnostic::Logged;
use crate::draft::outfit::{ROOT, SADDLE};
use crate::draft::{Draft, Figure, FileOrigin, Piece, SourcePath};
use crate::knob::Value;
use crate::knob::name::label;
use crate::knob::wearing::Wear;
use crate::studio::context::Context;
use crate::studio::jobs::{PartTrial, PartTrialRequest, PortraitSubject, default_wear};
use crate::studio::model::{Action, SubjectId};
use crate::studio::widgets::controls::{caption, describe, frame_card, long_menu, section};
use crate::studio::widgets::theme;
use crate::view::Settings;
use crate::workbench::WorkbenchFolder;

const MIN_CARD_POINTS: f32 = 62.0;
const GAP_POINTS: f32 = 3.0;
const CAPTION_POINTS: f32 = 17.0;

#[derive(Default)]
pub struct Wardrobe {
    /// Every figure that is a part, with what its thumbnail shows. They are read when first needed.
    parts: Option<Vec<(Arc<Figure>, PortraitSubject)>>,
    /// The name of the figure that the parts were last read for.
    wearer: String,
    /// The job that finds out which parts fit the wearer.
    trial: Option<PartTrial>,
    /// The parts that this wearer has had on, whose cards stay when they are taken off.
    once_worn: HashSet<String>,
    /// The sessions that are offered as riders. They are read when first needed.
    riders: Option<Vec<String>>,
}

fn read_parts(workbench: &WorkbenchFolder) -> Vec<(Arc<Figure>, PortraitSubject)> {
    let names = workbench.figure_names().into_iter();
    let figures = names.filter_map(|name| workbench.figure(&name).or_log("look for parts"));
    let mut parts = Vec::from_iter(figures.filter(|figure| figure.settings.worn.is_some()));
    // Some fitted parts appear only once they have been tried on, so those come last and move no other card.
    parts.sort_by_key(|part| {
        let comes_late = is_fitted(part) && !takes_any_form(part);
        part.settings
            .worn
            .as_ref()
            .map(|worn| (comes_late, is_fitted(part), !worn.held, worn.at.clone()))
    });
    let thumbnail = |part: &Arc<Figure>| {
        let own = Draft::new(part, &[].into());
        let own = if part.own_piece() > 0 { own.showing_only([part.own_piece()]) } else { own };
        PortraitSubject::new(own, &Settings::default())
    };
    parts.into_iter().map(|part| (part.clone(), thumbnail(&part))).collect()
}

/// Returns whether a part takes its shape from its wearer.
fn is_fitted(part: &Figure) -> bool {
    part.settings.worn.as_ref().is_some_and(|worn| worn.fits.is_some())
}

/// Returns whether a part is a garment that is cut to its wearer's dress form.
fn takes_any_form(part: &Figure) -> bool {
    part.sources.keys().any(SourcePath::is_fitting_library)
}

/// Returns whether a fitted part can be offered before it has been tried on: it is built in, and made for the
/// wearer's family or for any dress form.
fn is_known_to_fit(part: &Figure, wearer: &Figure) -> bool {
    let fits = part.settings.worn.as_ref().and_then(|worn| worn.fits.as_ref());
    part.knob_files.values().all(|file| file.origin == FileOrigin::BuiltIn)
        && (fits.is_some_and(|name| wearer.lineage.contains(name))
            || (takes_any_form(part) && wearer.settings.form.is_some()))
}

impl Wardrobe {
    /// Forgets the parts, so that their files are read again.
    pub fn invalidate(&mut self) {
        (self.parts, self.riders) = (None, None);
    }

    /// Reads the parts if need be, and starts to try them on unless the same files have been tried.
    fn refresh(&mut self, cx: &Context) {
        let (workbench, wearer) = (&cx.document.workbench, &cx.document.session().figure);
        if self.parts.is_some() && self.wearer == *wearer {
            return;
        }
        self.once_worn.retain(|_| self.wearer == *wearer);
        self.wearer.clone_from(wearer);
        let parts = self.parts.get_or_insert_with(|| read_parts(workbench));
        let parts = parts.iter().map(|(part, _)| part.clone()).collect();
        let wearer = workbench.figure(wearer).or_log("read the wearer");
        self.trial = wearer.map(|wearer| {
            let request = PartTrialRequest { wearer, parts };
            match self.trial.take() {
                Some(known) if known.request == request => known,
                last => PartTrial::start(cx.jobs, workbench, request, last),
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, draft: &Draft, cx: &mut Context) {
        self.refresh(cx);
        let misfits = self.trial.as_mut().map_or(Some(&[][..]), PartTrial::misfits);
        let (layout, wears) = (cx.pictures.layout(SubjectId::Now), &cx.document.session().wears);
        let has_its_place = |part: &Figure| {
            let place =
                part.settings.worn.as_ref().and_then(|worn| worn.at.as_deref()).unwrap_or(ROOT);
            place == ROOT || layout.as_ref().is_some_and(|layout| layout.anchor(place).is_some())
        };
        self.once_worn.extend(wears.iter().map(|wear| wear.part.clone()));
        let is_offered = |part: &Figure| match misfits {
            _ if wears.iter().any(|wear| wear.part == part.name) => true,
            Some(misfits) => !misfits.contains(&part.name),
            None if self.once_worn.contains(&part.name) => true,
            None if is_fitted(part) => is_known_to_fit(part, &draft.figure),
            None => has_its_place(part),
        };
        let parts = self.parts.as_deref().unwrap_or_default();
        let offered = Vec::from_iter(parts.iter().filter(|(part, _)| is_offered(part)));
        let header = egui::CollapsingHeader::new(theme::heading("Wardrobe")).default_open(true);
        header.show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP_POINTS);
            let room_points = ui.available_width() + GAP_POINTS;
            let columns = (room_points / (MIN_CARD_POINTS + GAP_POINTS)).floor().max(1.0);
            let side_points = (room_points / columns - GAP_POINTS).floor().max(1.0);
            for line in offered.chunks(columns as usize) {
                ui.horizontal(|ui| {
                    line.iter()
                        .for_each(|(part, thumbnail)| card(ui, side_points, part, thumbnail, cx))
                });
            }
            let remark = match parts.len() - offered.len() {
                0 => return,
                _ if misfits.is_none() => "Finding out what else fits…".into(),
                1 => "1 other part does not fit this figure.".into(),
                count => format!("{count} other parts do not fit this figure."),
            };
            ui.label(egui::RichText::new(remark).size(12.0).weak());
        });
        list_worn(ui, draft, cx);
        let fitted = parts.iter().map(|(part, _)| part).filter(|part| is_fitted(part));
        ui.horizontal(|ui| {
            any_figure_menu(ui, draft, &Vec::from_iter(fitted.map(|part| &part.name)), cx);
            rider_menu(ui, draft, &mut self.riders, cx);
        });
    }
}

fn card(
    ui: &mut Ui,
    side_points: f32,
    part: &Figure,
    thumbnail: &PortraitSubject,
    cx: &mut Context,
) {
    let (whole, response) =
        ui.allocate_exact_size(vec2(side_points, side_points + CAPTION_POINTS), Sense::click());
    let index = cx.document.session().wears.iter().rposition(|wear| wear.part == part.name);
    let words = format!("{} {}", if index.is_some() { "Take off" } else { "Wear" }, part.title);
    describe(&response, Role::Button, &words);
    cx.ask_if(response.clicked(), index.map_or(Action::Wear(default_wear(part)), Action::TakeOff));
    if ui.is_rect_visible(whole) {
        let top = whole.with_max_y(whole.top() + side_points);
        ui.painter().rect_filled(whole, 0.0, theme::FIELD);
        cx.thumbnail(ui, Some(thumbnail), top);
        let below = top.center_bottom() + vec2(0.0, 1.0);
        caption(ui, below, top.width() - 2.0, &part.title, 12.0, theme::TEXT);
        if index.is_some() || response.hovered() {
            frame_card(ui, whole, if index.is_some() { theme::ACCENT } else { theme::DIM });
        }
    }
    response.on_hover_text(words);
}

fn list_worn(ui: &mut Ui, draft: &Draft, cx: &mut Context) {
    let outfit = &draft.figure.outfit;
    section(ui, "Worn");
    for (index, wear) in outfit.added.iter().enumerate() {
        let piece = outfit.pieces.iter().find(|piece| piece.added == Some(index));
        ui.horizontal(|ui| {
            cx.ask_if(ui.small_button("Take off").clicked(), Action::TakeOff(index));
            let Some(piece) = piece else {
                ui.colored_label(theme::BAD, format!("{} cannot be loaded", label(&wear.part)));
                return;
            };
            ui.label(&piece.label);
            if piece.first_nudge.is_some() {
                let chosen = place_menu::show(ui, draft, &piece.at, cx);
                cx.actions.extend(chosen.map(|place| Action::MovePart(index, place)));
            }
            sit_button(ui, draft, piece, cx);
        });
    }
}

/// Shows a button that plays a worn figure's seated clip, if it has one and is not yet sitting.
fn sit_button(ui: &mut Ui, draft: &Draft, piece: &Piece, cx: &mut Context) {
    let Some(index) = piece.figure.clip_knob_index() else { return };
    let (knob, value) = draft.knob(piece.first_knob + index);
    let is_standing = piece.figure.keyed_clip(value).is_none_or(|clip| !clip.is_seated);
    if let Some((option, _)) =
        piece.figure.clips.iter().find(|(_, it)| is_standing && it.clip.is_seated)
    {
        cx.ask_if(
            ui.small_button("Sit").clicked(),
            Action::set_knob(&knob.name, Value::Text(option.clone())),
        );
    }
}

/// Returns the user's own sessions, and then those of the built-in ones whose figure can sit.
fn read_riders(workbench: &WorkbenchFolder) -> Vec<String> {
    let own = workbench.names_in("sessions");
    let names = &workbench.session_names() - &workbench.figure_names();
    let (own, built_in): (Vec<_>, Vec<_>) = names.into_iter().partition(|it| own.contains(it));
    let can_sit = |name: &String| {
        let session = workbench.session(name).or_log("look for riders");
        session.is_some_and(|it| it.draft.figure.clips.values().any(|it| it.clip.is_seated))
    };
    own.into_iter().chain(built_in.into_iter().filter(can_sit)).collect()
}

fn rider_menu(ui: &mut Ui, draft: &Draft, riders: &mut Option<Vec<String>>, cx: &mut Context) {
    ui.menu_button("Add a rider ▾", |ui| {
        long_menu(ui, |ui| {
            let places = Vec::from_iter(places(draft, cx).into_iter().map(|place| place.name));
            let at = places.iter().find(|name| *name == SADDLE).or(places.first());
            let workbench = &cx.document.workbench;
            ui.weak("A saved session, with its pose and its outfit");
            let riders = riders.get_or_insert_with(|| read_riders(workbench));
            for part in riders.iter().filter(|name| *name != cx.document.name()) {
                let is_clicked = ui.button(crate::text::one_line(part)).clicked();
                cx.ask_if(is_clicked, Action::Wear(Wear { part: part.clone(), at: at.cloned() }));
            }
        })
    });
}

/// Offers every figure that can hang from any place, which a fitted part cannot.
fn any_figure_menu(ui: &mut Ui, draft: &Draft, fitted: &[&String], cx: &mut Context) {
    ui.menu_button("Wear any figure ▾", |ui| {
        long_menu(ui, |ui| {
            let at = places(draft, cx).into_iter().next().map(|place| place.name);
            let names = cx.document.workbench.figure_names().into_iter();
            for part in names.filter(|name| !fitted.contains(&name)) {
                let is_clicked = ui.button(label(&part)).clicked();
                cx.ask_if(is_clicked, Action::Wear(Wear { part, at: at.clone() }));
            }
        })
    });
}
