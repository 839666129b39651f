//! The dialog that imports animations. The user chooses among them, and can mend which bones are partners.

use std::path::Path;

use egui::Ui;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Draft, FileOrigin};
use crate::import::{AnimationFile, ClipImport};
use crate::knob::keyed_clip::KeyedClip;
use crate::knob::name::{label, place_label};
use crate::studio::context::Context;
use crate::studio::jobs::{Jobs, Priority, Task};
use crate::studio::model::{Action, Command};
use crate::studio::widgets::controls::{describe, long_menu, modal, section};
use crate::studio::widgets::theme;
use crate::text::one_line;

const LIST_POINTS: f32 = 170.0;
/// A list of up to this many animations needs no search.
const UNSEARCHED: usize = 8;
const NO_PARTNER: &str = "No partner";

pub struct ClipImportDialog {
    title: String,
    reading: Option<Task<Fallible<ClipImport>>>,
    import: Option<ClipImport>,
    /// The name of each animation's clip, and whether it is chosen.
    chosen: Vec<(String, bool)>,
    /// The words that an animation's name must hold for it to be listed.
    search: String,
    retargeting: Option<Task<Fallible<Vec<KeyedClip>>>>,
    error: Option<Diagnostic>,
}

impl ClipImportDialog {
    /// Starts to read the file. `draft` is the figure with its defaults, and wears nothing.
    pub fn open(jobs: &Jobs, path: &Path, draft: Draft) -> Self {
        let title = format!("Import {}", path.file_name().unwrap_or_default().display());
        let path = path.to_owned();
        let reading = Some(jobs.start(Priority::Requested, move |renderer, _| {
            ClipImport::new(renderer, AnimationFile::read(&path)?, &draft)
        }));
        Self {
            title,
            reading,
            import: None,
            chosen: Vec::new(),
            search: String::new(),
            retargeting: None,
            error: None,
        }
    }

    /// Returns whether the dialog stays open.
    pub fn show(&mut self, ui: &Ui, cx: &mut Context) -> bool {
        match Task::finish(&mut self.reading) {
            Some(Ok(import)) => {
                self.chosen = import.clip_names().into_iter().map(|name| (name, true)).collect();
                self.import = Some(import);
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        match Task::finish(&mut self.retargeting) {
            Some(Ok(clips)) => {
                let plays = clips.first().is_some_and(|clip| clip.keys.len() > 1);
                cx.ask(Action::AddClips(clips));
                cx.ask_if(plays && !cx.view.is_playing, Command::Play);
                return false;
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        let mut is_cancelled = false;
        let is_dismissed = modal(ui, "import", &self.title.clone(), |ui, _| {
            if let Some(import) = &mut self.import {
                ui.add_enabled_ui(self.retargeting.is_none(), |ui| {
                    list_animations(ui, &mut self.chosen, &mut self.search);
                    list_partners(ui, import);
                });
            }
            if let Some(error) = &self.error {
                ui.colored_label(theme::BAD, error.to_string());
            }
            self.warn_of_replacing(ui, cx);
            ui.horizontal(|ui| {
                self.import_button(ui, cx.jobs);
                is_cancelled = ui.button("Cancel").clicked();
            });
        });
        !is_cancelled && !is_dismissed
    }

    fn warn_of_replacing(&self, ui: &mut Ui, cx: &Context) {
        let is_known = |name: &String| {
            let known = cx.document.figure().and_then(|figure| figure.clips.get(name));
            known.is_some_and(|it| it.stored.origin == FileOrigin::Folder)
        };
        let count =
            self.chosen.iter().filter(|(name, is_chosen)| *is_chosen && is_known(name)).count();
        if count > 0 {
            let text = format!(
                "This replaces {count} of your clips. A copy of each is kept as a .bak file."
            );
            ui.colored_label(theme::ACCENT, text);
        }
    }

    fn import_button(&mut self, ui: &mut Ui, jobs: &Jobs) {
        let chosen = Vec::from_iter((0..self.chosen.len()).filter(|&index| self.chosen[index].1));
        let text = if chosen.len() == 1 {
            "Import 1 clip".into()
        } else {
            format!("Import {} clips", chosen.len())
        };
        match (&self.import, &self.retargeting) {
            (_, Some(task)) => drop(ui.weak(format!("Importing: {}%", task.percent()))),
            (Some(import), None)
                if ui.add_enabled(!chosen.is_empty(), egui::Button::new(text)).clicked() =>
            {
                let import = import.clone();
                self.error = None;
                self.retargeting = Some(jobs.start(Priority::Requested, move |_, progress| {
                    import.clips(&chosen, progress)
                }));
            }
            _ if self.reading.is_some() => drop(ui.weak("Reading the file…")),
            _ => {}
        }
    }
}

/// Lists the animations that `search` finds. All and None act on those alone.
fn list_animations(ui: &mut Ui, chosen: &mut [(String, bool)], search: &mut String) {
    let (count, wanted) = (chosen.len(), search.trim().to_lowercase());
    let mut found = Vec::from_iter(
        chosen.iter_mut().filter(|it| label(&it.0).to_lowercase().contains(&wanted)),
    );
    ui.horizontal(|ui| {
        ui.label(theme::heading("Animations"));
        for (text, is_chosen) in [("All", true), ("None", false)] {
            if count > 1 && ui.small_button(text).clicked() {
                found.iter_mut().for_each(|it| it.1 = is_chosen);
            }
        }
        if count > UNSEARCHED {
            let field = ui.add(egui::TextEdit::singleline(search).hint_text("Search"));
            describe(&field, egui::Role::TextInput, "Search the animations");
        }
    });
    let list = egui::ScrollArea::vertical().id_salt("animations").max_height(LIST_POINTS);
    list.min_scrolled_height(LIST_POINTS).auto_shrink([false, count <= UNSEARCHED]).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            found
                .into_iter()
                .for_each(|(name, is_chosen)| drop(ui.checkbox(is_chosen, label(name))));
        },
    );
}

/// Shows each of the figure's bones with a menu of the file's.
fn list_partners(ui: &mut Ui, import: &mut ClipImport) {
    section(ui, "Bones");
    match Vec::from_iter(import.unmatched().into_iter().map(place_label)).join(", ") {
        lone if lone.is_empty() => ui.weak("Every bone has a partner in the file."),
        lone => ui.colored_label(
            theme::ACCENT,
            format!("These found no partner, and will move with their parents: {lone}."),
        ),
    };
    let list = egui::ScrollArea::vertical().id_salt("partners").max_height(LIST_POINTS);
    list.min_scrolled_height(LIST_POINTS).auto_shrink([false, true]).show(ui, |ui| {
        egui::Grid::new("partners").min_col_width(150.0).spacing([6.0, 2.0]).show(ui, |ui| {
            for bone in Vec::from_iter(import.posable_bones()) {
                let (nodes, partner) = (&import.file.nodes, &mut import.partners[bone]);
                let name_of = |node: Option<usize>| {
                    node.map_or(NO_PARTNER.into(), |it| one_line(&nodes[it].name))
                };
                let own = place_label(&import.skeleton.bones[bone].name);
                ui.colored_label(if partner.is_some() { theme::TEXT } else { theme::ACCENT }, &own);
                let menu = ui.menu_button(format!("{} ▾", name_of(*partner)), |ui| {
                    long_menu(ui, |ui| {
                        for node in [None].into_iter().chain((0..nodes.len()).map(Some)) {
                            ui.selectable_value(partner, node, name_of(node));
                        }
                    })
                });
                describe(&menu.response, egui::Role::Button, format!("Partner of {own}"));
                ui.end_row();
            }
        })
    });
}
