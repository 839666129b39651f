//! Messages: a passing word in the status line, and cards over the picture for what needs attention.

use egui::{Label, Rect, RichText, Sense, Ui};

use crate::diagnostic::{Diagnostic, Severity};
use crate::studio::context::Context;
use crate::studio::model::{Action, Command};
use crate::studio::widgets::theme;
use crate::workbench::WriteReport;

const MOST_CARDS: usize = 3;
const REPORTS_HEIGHT_POINTS: f32 = 220.0;

#[derive(Default)]
pub struct Notices {
    pub said: String,
    /// Whether the work on show was brought back from an earlier run.
    pub restored: bool,
    /// What the artist asked for and did not get. It stays until it is dismissed.
    complaint: Option<Diagnostic>,
    /// What the artist must not miss, oldest first. Only dismissing them takes them away.
    reports: Vec<Diagnostic>,
}

impl Notices {
    pub fn say(&mut self, message: impl Into<String>) {
        (self.said, self.complaint) = (message.into(), None);
    }

    pub fn complain(&mut self, error: Diagnostic) {
        log::info!("{error}");
        (self.said, self.complaint) = (String::new(), Some(error));
    }

    /// Shows each message on a card until it is dismissed. One that says what another does is left out.
    pub fn report(&mut self, messages: impl IntoIterator<Item = Diagnostic>) {
        for message in messages {
            let is_same = |shown: &Diagnostic| {
                shown.place == message.place && shown.message.ends_with(&message.message)
            };
            if !self.reports.iter().any(is_same) {
                log::info!("{message}");
                self.reports.push(message);
            }
        }
    }

    /// Says that something was written, and what else that took.
    pub fn say_written(&mut self, message: String, report: WriteReport) {
        self.say([message].into_iter().chain(report.notes).collect::<Vec<_>>().join(" "));
        self.report(report.warnings);
    }

    /// `problems` are the figure's own, and last for as long as their causes do.
    pub fn show(&mut self, ui: &Ui, room: Rect, problems: &[Diagnostic], cx: &mut Context) {
        if problems.is_empty()
            && self.complaint.is_none()
            && self.reports.is_empty()
            && !self.restored
        {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("notices"))
            .pivot(egui::Align2::LEFT_BOTTOM)
            .fade_in(false);
        area.fixed_pos(room.left_bottom() + egui::vec2(10.0, -10.0)).show(ui.ctx(), |ui| {
            ui.set_width((room.width() - 20.0).clamp(320.0, 900.0));
            for problem in problems.iter().take(MOST_CARDS) {
                theme::card().show(ui, |ui| diagnostic(ui, problem, cx));
            }
            self.show_reports(ui, cx);
            self.complaint.take_if(|complaint| {
                let card = theme::card().show(ui, |ui| {
                    diagnostic(ui, complaint, cx);
                    ui.button("Dismiss").clicked()
                });
                card.inner
            });
            // The lowest card stays where it is when others come and go.
            if self.restored {
                theme::card().show(ui, |ui| {
                    ui.horizontal_wrapped(|ui| {
                        ui.label("Your unsaved work is back.");
                        self.restored = !ui.button("Go on with it").clicked();
                        cx.button(ui, "Revert to saved", Command::Revert);
                    });
                });
            }
        });
    }

    /// All the reports share one card, which scrolls if they are many.
    fn show_reports(&mut self, ui: &mut Ui, cx: &mut Context) {
        if self.reports.is_empty() {
            return;
        }
        theme::card().show(ui, |ui| {
            let list = egui::ScrollArea::vertical().min_scrolled_height(REPORTS_HEIGHT_POINTS);
            list.max_height(REPORTS_HEIGHT_POINTS).show(ui, |ui| {
                for report in &self.reports {
                    diagnostic(ui, report, cx);
                    ui.add_space(4.0);
                }
            });
            if ui.button("Dismiss").clicked() {
                self.reports.clear();
            }
        });
    }
}

pub fn color_of(diagnostic: &Diagnostic) -> egui::Color32 {
    if diagnostic.severity == Severity::Error { theme::BAD } else { theme::ACCENT }
}

fn diagnostic(ui: &mut Ui, diagnostic: &Diagnostic, cx: &mut Context) {
    ui.take_available_width();
    let color = color_of(diagnostic);
    let clickable = |text: RichText| Label::new(text).sense(Sense::click());
    let mut parts = Vec::new();
    if let Some(place) = &diagnostic.place {
        parts.push(
            ui.add(clickable(RichText::new(place.to_string()).color(color).underline()).wrap()),
        );
    }
    let message = RichText::new(&diagnostic.message).color(if parts.is_empty() {
        color
    } else {
        theme::TEXT
    });
    parts.push(ui.add(clickable(message).wrap()));
    for line in diagnostic.position().map(|spot| spot.quote()).unwrap_or_default().lines() {
        parts.push(ui.add(clickable(RichText::new(line).monospace().color(theme::DIM)).truncate()));
    }
    if parts.into_iter().any(|part| part.on_hover_cursor(egui::CursorIcon::PointingHand).clicked())
    {
        cx.actions.extend(diagnostic.place.clone().map(Action::GoTo));
    }
}
