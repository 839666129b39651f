//! The shelf: unsaved work, the user's sessions and the built-in examples, as cards.
//!
//! Only the cards in view are read, and their thumbnails are drawn from the top down.

mod card;
mod entry;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};

use crate::diagnostic::Fallible;
use crate::studio::context::Context;
use crate::studio::widgets::controls::SearchField;
use crate::studio::widgets::theme;
use crate::workbench::WorkbenchFolder;
use card::CardContents;
use entry::{ShelfEntry, ShelfSection};

const GAP_POINTS: f32 = 18.0;
const MARGIN_POINTS: f32 = 24.0;
const SEARCH_POINTS: f32 = 280.0;
/// A search reads the sessions for at most this long in each frame, so that typing stays quick.
const READING_TIME: Duration = Duration::from_millis(12);

#[derive(Default)]
pub struct ShelfPage {
    entries: Option<Vec<ShelfEntry>>,
    /// The contents of each card that is in view, by its entry's index.
    cards: HashMap<usize, Fallible<CardContents>>,
    pub search: SearchField,
}

impl ShelfPage {
    /// Forgets the sessions, so that their files are read again.
    pub fn invalidate(&mut self) {
        (self.entries, self.cards) = Default::default();
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let workbench = &cx.document.workbench;
        let mut entries =
            self.entries.take().unwrap_or_else(|| ShelfEntry::all(workbench, cx.recovery));
        // The heading and the cards share one column, in the middle of the window.
        let (room, step) = (ui.available_rect_before_wrap(), card::SIZE.x + GAP_POINTS);
        let across = (((room.width() - 2.0 * MARGIN_POINTS + GAP_POINTS) / step) as usize).max(1);
        let width = across as f32 * step - GAP_POINTS;
        let left = (room.center().x - width / 2.0).round().max(room.left());
        let in_column = |ui: &Ui| {
            let top = ui.cursor().top();
            let down = top..=ui.max_rect().bottom().max(top);
            UiBuilder::new().max_rect(Rect::from_x_y_ranges(left..=left + width, down))
        };
        egui::CentralPanel::no_frame().show(ui, |ui| {
            ui.add_space(18.0);
            ui.scope_builder(in_column(ui), |ui| self.heading(ui, workbench));
            ui.add_space(6.0);
            let search = self.search.text.trim().to_lowercase();
            let is_searching = !search.is_empty() && !read_for_search(&mut entries, workbench);
            if is_searching {
                ui.ctx().request_repaint();
            }
            let area = egui::ScrollArea::vertical().id_salt(&search).auto_shrink(false);
            area.show(ui, |ui| {
                ui.scope_builder(in_column(ui), |ui| {
                    let found = entries.iter().enumerate().filter(|(_, it)| it.matches(&search));
                    let found = Vec::from_iter(found);
                    if found.is_empty() && !is_searching {
                        ui.add_space(GAP_POINTS);
                        ui.weak("No session has that in its name, its figure or its note.");
                    }
                    self.sections(ui, &found, across, cx);
                });
            });
        });
        self.entries = Some(entries);
    }

    fn heading(&mut self, ui: &mut Ui, workbench: &WorkbenchFolder) {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Shelf").size(22.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (hint, width) =
                    ("Search names, figures and notes", ui.available_width().min(SEARCH_POINTS));
                self.search
                    .show(ui, |it| it.hint_text(hint).margin(vec2(9.0, 5.0)).desired_width(width));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add_space(8.0);
                    let root = workbench.root();
                    let folder = std::path::absolute(root).unwrap_or_else(|_| root.into());
                    let folder = RichText::new(folder.display().to_string()).weak();
                    ui.add(Label::new(folder).truncate());
                });
            });
        });
    }

    /// `found` holds the entries to show, each with its index among all of them.
    fn sections(
        &mut self,
        ui: &mut Ui,
        found: &[(usize, &ShelfEntry)],
        across: usize,
        cx: &mut Context,
    ) {
        let mut read_earlier = std::mem::take(&mut self.cards);
        for section in ShelfSection::ALL {
            let entries =
                Vec::from_iter(found.iter().filter(|(_, entry)| entry.section == section));
            let is_always_shown =
                section == ShelfSection::Own && self.search.text.trim().is_empty();
            if entries.is_empty() && !is_always_shown {
                continue;
            }
            ui.add_space(12.0);
            ui.label(theme::heading(section.heading()));
            ui.add_space(5.0);
            if entries.is_empty() {
                ui.weak("What you save will be here, the newest first.");
                ui.add_space(GAP_POINTS);
            }
            for line in entries.chunks(across) {
                let height = card::SIZE.y + GAP_POINTS - ui.spacing().item_spacing.y;
                let (_, strip) = ui.allocate_space(vec2(ui.available_width(), height));
                if !ui.is_rect_visible(strip) {
                    continue;
                }
                for (column, &&(index, entry)) in line.iter().enumerate() {
                    let corner = strip.min + vec2(column as f32 * (card::SIZE.x + GAP_POINTS), 0.0);
                    let place = UiBuilder::new().max_rect(Rect::from_min_size(corner, card::SIZE));
                    let read = || CardContents::read(entry, &cx.document.workbench);
                    let contents = read_earlier.remove(&index).unwrap_or_else(read);
                    card::show(&mut ui.new_child(place.id_salt(index)), entry, &contents, cx);
                    self.cards.insert(index, contents);
                }
            }
        }
    }
}

/// Reads entries for up to `READING_TIME`, and returns whether all have been read.
fn read_for_search(entries: &mut [ShelfEntry], workbench: &WorkbenchFolder) -> bool {
    let started = Instant::now();
    entries.iter_mut().filter(|entry| entry.searched_text.is_none()).all(|entry| {
        entry.read_for_search(workbench);
        started.elapsed() < READING_TIME
    })
}
