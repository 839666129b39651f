//! The Study page: a sheet of *variants*, which are pictures of the figure with one knob turned
//! down or up. A click on a variant gives that knob its value.

use std::sync::Arc;

use egui::{Role, Sense, Ui};

use crate::board::study::{Study, VariantRegion};
use crate::diagnostic::Fallible;
use crate::studio::context::Context;
use crate::studio::jobs::{Priority, Task};
use crate::studio::model::{Action, Command, Page};
use crate::studio::widgets::canvas::CanvasImage;
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::{canvas, theme};
use crate::view::PixelBox;

#[derive(Default)]
pub struct StudyPage {
    /// The newest sheet, and the study that it shows. One is made only while the page is shown.
    sheet: Option<(Arc<Study>, ClickableSheet)>,
    /// The job that is making a newer sheet.
    composing: Option<(Arc<Study>, Task<ClickableSheet>)>,
    /// The width for which the last sheet was asked.
    width_px: i32,
}

/// A sheet's image, and where each variant is on it.
type ClickableSheet = Fallible<(Arc<CanvasImage>, Vec<VariantRegion>)>;

impl StudyPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (studies, percent) = (cx.studies, cx.studies.percent());
        let is_shown = studies.is_current() && studies.failure.is_none();
        let results = studies.results.as_ref().filter(|_| is_shown);
        ui.vertical_centered(|ui| {
            ui.add_space(if results.is_none() { 0.4 * ui.available_height() } else { 4.0 });
            match (&studies.failure, percent) {
                (Some(failure), _) => drop(ui.colored_label(theme::BAD, failure.to_string())),
                _ if results.is_some_and(|results| results.is_complete) => {}
                (_, None) if studies.is_settled => drop(ui.weak("The study was cancelled.")),
                _ => {
                    ui.label("Turning each knob down and up, farthest distance first…");
                    let share = percent.unwrap_or(0) as f32 / 100.0;
                    ui.add(egui::ProgressBar::new(share).desired_width(320.0).desired_height(6.0));
                }
            }
        });
        let Some(results) = results else { return *self = Self::default() };
        let is_newer = |(study, _): &(Arc<Study>, _)| !Arc::ptr_eq(study, &results.study);
        if let Some((study, task)) = self.composing.take_if(|(_, task)| task.is_done()) {
            self.sheet = Some((study, task.wait()));
        }
        let width_px = canvas::pixels_of(ui, ui.max_rect()).size_px().x as i32;
        let is_outdated = self.sheet.as_ref().is_none_or(is_newer) || width_px != self.width_px;
        if self.composing.is_none() && is_outdated {
            let (study, name) = (results.study.clone(), cx.document.name().to_owned());
            self.width_px = width_px;
            let task = cx.jobs.start(Priority::Requested, move |_, _| {
                study
                    .sheet_within(&name, Some(width_px))
                    .map(|made| (CanvasImage::new(made.picture), made.regions))
            });
            self.composing = Some((results.study.clone(), task));
        }
        let Some((_, sheet)) = &self.sheet else { return };
        let (image, regions) = match sheet {
            Ok(sheet) => sheet,
            Err(error) => return drop(ui.colored_label(theme::BAD, error.to_string())),
        };
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let corner_px = cx.canvas.allocate(ui, image, 1).min;
            for (index, region) in regions.iter().enumerate() {
                let place =
                    PixelBox::at(corner_px + region.place.min, region.place.size_px()).grown(8);
                let rect = canvas::rect_of(ui, place);
                let text = format!("Set {} to {}", region.label, region.value.label());
                let response = ui.interact(rect, ui.scope_id().with(index), Sense::click());
                describe(&response, Role::Button, &text);
                if response.hovered() {
                    let edge = (2.0, theme::ACCENT);
                    ui.painter().rect_stroke(rect, 4.0, edge, egui::StrokeKind::Outside);
                }
                let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
                if response.on_hover_text(text).clicked() {
                    cx.ask(Action::set_knob(&region.knob, region.value.clone()));
                    cx.ask(Command::TogglePage(Page::Study));
                }
            }
        });
    }
}
