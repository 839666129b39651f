//! The panel of the changes that would best mend a lost outline or a confusable pair. A click takes one,
//! and the next ones are then looked for.

use std::sync::Arc;

use egui::{RichText, Sense, Ui};

use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::render::Renderer;
use crate::shaping::suggest::{Goal, Suggestions};
use crate::studio::context::Context;
use crate::studio::jobs::Preview;
use crate::studio::model::Action;
use crate::studio::widgets::canvas::{CanvasImage, rect_of};
use crate::studio::widgets::theme;
use crate::view::Settings;

pub struct SuggestionPanel {
    title: String,
    goal: Goal,
    preview: Preview<PicturedSuggestions, (Draft, Goal)>,
}

struct PicturedSuggestions(Suggestions, Vec<Arc<CanvasImage>>);

fn find(
    renderer: &mut Renderer,
    (draft, goal): &(Draft, Goal),
    settings: &Settings,
    progress: &dyn Fn(f32),
) -> Fallible<PicturedSuggestions> {
    let found = goal.suggestions(renderer, draft, settings, progress)?;
    let images = found.best.iter().map(|it| CanvasImage::new(it.picture.clone())).collect();
    Ok(PicturedSuggestions(found, images))
}

impl SuggestionPanel {
    pub fn new(title: String, goal: Goal) -> Self {
        Self { title, goal, preview: Preview::default() }
    }

    /// Returns whether the panel stays open.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> bool {
        let Some(draft) = cx.document.draft() else { return false };
        self.preview.want(
            cx.jobs,
            (draft, self.goal.clone()),
            cx.view.steady_settings(cx.document),
            find,
        );
        let is_closed = ui.button("Close").clicked();
        ui.label(RichText::new(&self.title).size(16.0));
        match (self.preview.percent(), &self.preview.made) {
            (Some(percent), _) => {
                ui.weak("Trying a small change of each knob…");
                ui.add(egui::ProgressBar::new(percent as f32 / 100.0).desired_height(6.0));
            }
            (_, Some(Err(error))) => drop(ui.colored_label(theme::BAD, error.to_string())),
            (_, Some(Ok(PicturedSuggestions(found, images)))) => {
                ui.weak(format!(
                    "In {}, {} now.",
                    self.goal.vision.phrase(),
                    self.goal.describe(found.now)
                ));
                if found.best.is_empty() {
                    ui.label("No small change of one knob helps. Locked knobs, and those that follow a swatch, were not tried.");
                }
                for (suggestion, image) in found.best.iter().zip(images) {
                    ui.separator();
                    let change = &suggestion.change;
                    let take = ui.button(format!("Take: {change}"));
                    ui.weak(format!("Then {}.", self.goal.describe(suggestion.measured)));
                    let picture = cx.canvas.allocate(ui, image, 1);
                    let picture = ui.interact(rect_of(ui, picture), take.id.with(0), Sense::CLICK);
                    cx.ask_if(
                        take.clicked() || picture.clicked(),
                        Action::set_knob(&change.target.to_string(), change.after.clone()),
                    );
                }
            }
            (None, None) => {}
        }
        !is_closed
    }
}
