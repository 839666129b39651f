//! The page that sets a mesh's budget, and shows the mesh beside the field before it is written.

use std::sync::Arc;

use egui::Ui;

use crate::board::proof::proof;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::knob::Span;
use crate::limits;
use crate::mesh::Mesh;
use crate::render::Renderer;
use crate::studio::context::Context;
use crate::studio::jobs::Preview;
use crate::studio::model::{Action, Export, Question};
use crate::studio::widgets::number_field::{ROW_POINTS, whole_setting};
use crate::studio::widgets::{canvas, theme};
use crate::view::Settings;
use canvas::Plate;

#[derive(Default)]
pub struct MeshPage {
    preview: Preview<Shown>,
}

struct Shown {
    summary: String,
    plate: Arc<Plate>,
}

fn make(
    renderer: &mut Renderer,
    draft: &Draft,
    settings: &Settings,
    progress: &dyn Fn(f32),
) -> Fallible<Shown> {
    let mesh = Mesh::of(renderer, draft, settings.view.phase, &settings.mesh, progress)?;
    progress(0.8);
    Ok(Shown {
        summary: mesh.summary(),
        plate: Plate::new(proof(renderer, &mesh, settings)?.picture),
    })
}

impl MeshPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(draft) = cx.document.draft() else { return };
        let mut settings = cx.document.session().settings.clone();
        self.preview.want(cx.jobs, draft, cx.view.steady_settings(cx.document), make);
        let controls = |ui: &mut Ui| {
            ui.allocate_ui(egui::vec2(280.0, ROW_POINTS), |ui| {
                whole_setting(
                    ui,
                    "Triangles",
                    &mut settings.mesh.triangles,
                    Span { min: 100.0, max: 10_000.0 },
                    limits::TRIANGLES,
                );
            });
            cx.button(ui, "Write mesh…", Action::Ask(Question::Export(Export::Mesh)));
            match (self.preview.percent(), &self.preview.made) {
                (Some(percent), _) => ui.weak(format!("Making the mesh: {percent}%")),
                (_, Some(Err(error))) => ui.colored_label(theme::BAD, &error.message),
                (_, Some(Ok(shown))) => ui.weak(&shown.summary),
                (_, None) => ui.weak(""),
            }
        };
        theme::panel(12, 8).show(ui, |ui| ui.horizontal(controls));
        cx.change_settings(settings);
        if let Some(Ok(Shown { plate, .. })) = &self.preview.made {
            egui::ScrollArea::both()
                .auto_shrink(false)
                .show(ui, |ui| cx.canvas.allocate(ui, plate, 1));
        } else if self.preview.percent().is_some() {
            ui.centered_and_justified(|ui| {
                ui.weak("The field and its mesh will stand here side by side.")
            });
        }
    }
}
