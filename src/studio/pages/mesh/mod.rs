//! The page that makes a mesh, and shows it before it is written.

mod controls;
mod turntable;

use std::sync::Arc;

use egui::Ui;

use crate::board::proof::proof;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::knob::Value;
use crate::mesh::viewing::Viewing;
use crate::mesh::{Mesh, Playing, bind_pose};
use crate::render::Renderer;
use crate::studio::context::Context;
use crate::studio::jobs::Preview;
use crate::studio::model::{Action, Command, Export, Question};
use crate::studio::widgets::canvas::Plate;
use crate::studio::widgets::controls::section;
use crate::studio::widgets::theme;
use crate::view::Settings;
use turntable::Turntable;

#[derive(Default)]
pub struct MeshPage {
    preview: Preview<Shown, NamedDraft>,
    turntable: Turntable,
    viewing: Viewing,
    shows_proof: bool,
}

#[derive(Clone, PartialEq)]
struct NamedDraft {
    draft: Draft,
    /// The session's, for the proof sheet's title.
    name: String,
}

struct Shown {
    mesh: Arc<Mesh>,
    proof: Arc<Plate>,
}

fn make(
    renderer: &mut Renderer,
    NamedDraft { draft, name }: &NamedDraft,
    settings: &Settings,
    progress: &dyn Fn(f32),
) -> Fallible<Shown> {
    let mesh = Mesh::of(renderer, draft, settings.view.phase, &settings.mesh, progress)?;
    progress(0.9);
    let proof = Plate::new(proof(renderer, &mesh, name, settings)?.picture);
    Ok(Shown { mesh: mesh.into(), proof })
}

/// A button for each clip, which turns the figure's own knob. Returns the one that is on.
fn clips(ui: &mut Ui, mesh: &Mesh, draft: &Draft, cx: &mut Context) -> Option<usize> {
    let clips = &mesh.armature.as_ref()?.clips;
    let Some(knob) = draft
        .figure
        .animation_knob()
        .filter(|knob| matches!(draft.value(knob), Some(Value::Text(_))))
    else {
        return (!clips.is_empty()).then_some(0);
    };
    let is_on = |option: &String| draft.value(knob) == Some(&Value::Text(option.clone()));
    section(ui, "Play a clip");
    ui.horizontal_wrapped(|ui| {
        for clip in clips {
            let button = egui::Button::new(crate::knob::name::label(&clip.option))
                .selected(is_on(&clip.option));
            if ui.add(button).clicked() {
                cx.ask(Action::turn(knob, Value::Text(clip.option.clone())));
                cx.ask_if(cx.view.is_playing == (clip.playing == Playing::Still), Command::Play);
            }
        }
    });
    clips.iter().position(|clip| is_on(&clip.option))
}

impl MeshPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(draft) = cx.document.draft() else { return };
        let (mut meshed, mut steady) = (draft.clone(), cx.view.steady_settings(cx.document));
        if steady.mesh.skin {
            // One skinned mesh serves for every clip and phase.
            (meshed, steady.view.phase) = (bind_pose(&draft), 0.0);
        }
        let meshed = NamedDraft { draft: meshed, name: cx.document.name().into() };
        self.preview.want(cx.jobs, meshed, steady, make);
        let side = egui::Panel::right("mesh controls")
            .resizable(false)
            .exact_size(250.0)
            .frame(theme::panel(12, 4));
        side.show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.side(ui, &draft, cx)));
        theme::panel(12, 6).show(ui, |ui| ui.horizontal(|ui| self.bar(ui)));
        match &self.preview.made {
            Some(Ok(Shown { proof, .. })) if self.shows_proof => {
                egui::ScrollArea::both()
                    .auto_shrink(false)
                    .show(ui, |ui| cx.canvas.allocate(ui, proof, 1));
            }
            Some(Ok(Shown { mesh, .. })) => self.turntable.show(ui, mesh, self.viewing, cx),
            _ if self.preview.percent().is_some() => {
                ui.centered_and_justified(|ui| ui.weak("The mesh will stand here."));
            }
            _ => {}
        }
    }

    fn bar(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.shows_proof, false, "Turntable");
        ui.selectable_value(&mut self.shows_proof, true, "Beside the field");
        if self.shows_proof {
            return;
        }
        ui.separator();
        ui.toggle_value(&mut self.viewing.shows_edges, "Wireframe");
        if matches!(&self.preview.made, Some(Ok(shown)) if shown.mesh.armature.is_some()) {
            ui.toggle_value(&mut self.viewing.shows_weights, "Weights")
                .on_hover_text("A colour for each bone");
        }
    }

    fn side(&mut self, ui: &mut Ui, draft: &Draft, cx: &mut Context) {
        let mut settings = cx.document.session().settings.clone();
        controls::show(ui, draft, &mut settings.mesh);
        cx.change_settings(settings);
        ui.add_space(6.0);
        cx.button(ui, "Write mesh…", Action::Ask(Question::Export(Export::Mesh)));
        let shown = self.preview.made.as_ref().and_then(|made| made.as_ref().ok());
        self.viewing.clip = shown.and_then(|shown| clips(ui, &shown.mesh, draft, cx));
        ui.add_space(10.0);
        match (self.preview.percent(), &self.preview.made) {
            (Some(percent), _) => drop(ui.weak(format!("Making the mesh: {percent}%"))),
            (_, Some(Err(error))) => drop(ui.colored_label(theme::BAD, &error.message)),
            (_, Some(Ok(Shown { mesh, .. }))) => {
                for line in [mesh.summary()].into_iter().chain(mesh.skin_summary()) {
                    ui.weak(line);
                }
                if let Some(loss) = &mesh.fit.loss {
                    ui.label(format!("If you miss any detail, give it more triangles. {loss}"));
                }
            }
            (_, None) => {}
        }
    }
}
