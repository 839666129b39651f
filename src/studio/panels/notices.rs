//! Messages to the user: one in the status line, and cards over the page for what needs attention.

use egui::TextWrapMode::{Truncate, Wrap};
use egui::{Label, Rect, RichText, Sense, Ui};

use crate::diagnostic::{Diagnostic, Severity};
use crate::studio::context::Context;
use crate::studio::model::{Action, Command};
use crate::studio::widgets::theme;
use crate::workbench::WriteReport;

const REPORTS_HEIGHT_POINTS: f32 = 220.0;

#[derive(Default)]
pub struct Notices {
    /// The message in the status line.
    pub status: String,
    /// Whether the work on show was brought back from an earlier run.
    pub restored: bool,
    /// Why the last action failed. It stays until it is dismissed, or another message replaces it.
    last_error: Option<Diagnostic>,
    /// Warnings that the user must not miss, oldest first. They stay until they are dismissed.
    reports: Vec<Diagnostic>,
}

impl Notices {
    pub fn set_status(&mut self, message: impl Into<String>) {
        (self.status, self.last_error) = (message.into(), None);
    }

    pub fn show_error(&mut self, error: Diagnostic) {
        log::info!("{error}");
        (self.status, self.last_error) = (String::new(), Some(error));
    }

    /// Shows each message on a card until it is dismissed, unless the same is shown already.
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

    /// Says that a file was written, with any notes and warnings about that.
    pub fn report_written(&mut self, message: String, report: WriteReport) {
        self.set_status([message].into_iter().chain(report.notes).collect::<Vec<_>>().join(" "));
        self.report(report.warnings);
    }

    /// Shows the cards. `problems` are the figure's own, and last for as long as their causes do.
    pub fn show(&mut self, ui: &Ui, within: Rect, problems: &[Diagnostic], cx: &mut Context) {
        // An action that failed because of a problem on show needs no second card.
        self.last_error.take_if(|error| problems.iter().any(|it| it.message == error.message));
        let has_own = self.last_error.is_some() || !self.reports.is_empty() || self.restored;
        if problems.is_empty() && !has_own {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("notices")).pivot(egui::Align2::LEFT_BOTTOM);
        area.fade_in(false).fixed_pos(within.shrink(10.0).left_bottom()).show(ui.ctx(), |ui| {
            ui.set_width((within.width() - 20.0).clamp(320.0, 900.0));
            show_problems(ui, problems, 0.45 * within.height(), cx);
            self.show_reports(ui, cx);
            self.last_error.take_if(|last_error| {
                let card = theme::card().show(ui, |ui| {
                    show_diagnostic(ui, last_error, cx);
                    ui.button("Dismiss").clicked()
                });
                card.inner
            });
            // This card is the lowest, so that it stays where it is when others come and go.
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
                    show_diagnostic(ui, report, cx);
                    ui.add_space(4.0);
                }
            });
            if ui.button("Dismiss").clicked() {
                self.reports.clear();
            }
        });
    }
}

/// The figure's problems share one card, which scrolls if they are many. Only the first has its line quoted.
fn show_problems(ui: &mut Ui, problems: &[Diagnostic], most_points: f32, cx: &mut Context) {
    let Some((first, rest)) = problems.split_first() else { return };
    theme::card().show(ui, |ui| {
        let most_points = most_points.clamp(110.0, REPORTS_HEIGHT_POINTS);
        let list =
            egui::ScrollArea::vertical().id_salt("problems").min_scrolled_height(most_points);
        list.max_height(most_points).show(ui, |ui| {
            let errors = problems.iter().filter(|it| it.severity == Severity::Error).count();
            if errors > 1 {
                ui.colored_label(
                    theme::BAD,
                    format!("There are {errors} errors. Click one to go to it."),
                );
            }
            if errors > 1 {
                show_briefly(ui, first, cx)
            } else {
                show_diagnostic(ui, first, cx)
            }
            rest.iter().for_each(|problem| show_briefly(ui, problem, cx));
        });
    });
}

/// Shows a diagnostic as one paragraph, with only the name of its file.
fn show_briefly(ui: &mut Ui, diagnostic: &Diagnostic, cx: &mut Context) {
    ui.take_available_width();
    ui.horizontal_wrapped(|ui| {
        let place = diagnostic.place.as_ref().map(ToString::to_string);
        let short = place.as_ref().and_then(|it| it.rsplit(['/', '\\']).next());
        let short = short.map(|it| RichText::new(it).color(color_of(diagnostic)).underline());
        short
            .into_iter()
            .chain([RichText::new(&diagnostic.message).color(theme::TEXT)])
            .for_each(|text| link(ui, text, Wrap, diagnostic, cx));
    });
}

fn link(
    ui: &mut Ui,
    text: RichText,
    wrap: egui::TextWrapMode,
    diagnostic: &Diagnostic,
    cx: &mut Context,
) {
    let label = ui.add(Label::new(text).sense(Sense::click()).wrap_mode(wrap));
    let is_clicked = label.on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
    cx.actions.extend(diagnostic.place.clone().filter(|_| is_clicked).map(Action::GoTo));
}

pub fn color_of(diagnostic: &Diagnostic) -> egui::Color32 {
    if diagnostic.severity == Severity::Error { theme::BAD } else { theme::ACCENT }
}

/// Shows a diagnostic's place, message and quoted line. A click on any of them goes to the place.
fn show_diagnostic(ui: &mut Ui, diagnostic: &Diagnostic, cx: &mut Context) {
    ui.take_available_width();
    let color = color_of(diagnostic);
    let mut line = |text, wrap| link(ui, text, wrap, diagnostic, cx);
    if let Some(place) = &diagnostic.place {
        line(RichText::new(place.to_string()).color(color).underline(), Wrap);
    }
    let color = if diagnostic.place.is_some() { theme::TEXT } else { color };
    line(RichText::new(&diagnostic.message).color(color), Wrap);
    for quoted in diagnostic.position().map(|position| position.quote()).unwrap_or_default().lines()
    {
        line(RichText::new(quoted).monospace().color(theme::DIM), Truncate);
    }
}
