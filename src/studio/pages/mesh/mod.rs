//! The Mesh page, which previews the mesh that an export would write.
//!
//! `controls` edits the session's mesh settings. Whenever they or the draft change, the mesh is
//! made again in the background. It is then shown on the `turntable`, or as its *proof sheet*,
//! which pictures the figure beside the mesh at each of the board's distances.

mod controls;
mod turntable;

use std::sync::Arc;

use egui::Ui;

use crate::board::proof::proof;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::export::{self, MeshExport};
use crate::knob::{Value, name::label};
use crate::mesh::viewing::MeshViewOptions;
use crate::mesh::{ClipPlayback, Mesh, bind_pose};
use crate::render::Renderer;
use crate::studio::context::Context;
use crate::studio::jobs::Preview;
use crate::studio::model::{Action, Command, ExportKind, Question};
use crate::studio::widgets::canvas::CanvasImage;
use crate::studio::widgets::controls::section;
use crate::studio::widgets::theme;
use crate::view::Settings;
use crate::workbench::LoadedSubject;
use turntable::Turntable;

#[derive(Default)]
pub struct MeshPage {
    preview: Preview<MeshPreview, NamedDraft>,
    turntable: Turntable,
    viewing: MeshViewOptions,
    shows_proof: bool,
}

#[derive(Clone, PartialEq)]
struct NamedDraft {
    draft: Draft,
    /// The session's name, for the proof sheet's title.
    name: String,
}

struct MeshPreview {
    mesh: Arc<Mesh>,
    proof: Arc<CanvasImage>,
}

fn make_preview(
    renderer: &mut Renderer,
    NamedDraft { draft, name }: &NamedDraft,
    settings: &Settings,
    progress: &dyn Fn(f32),
) -> Fallible<MeshPreview> {
    let mut subject = LoadedSubject::from_draft(name, draft.clone());
    subject.session.settings = settings.clone();
    let request = MeshExport { subject: &subject, proof_path: None };
    let mesh = export::run(&request, None, renderer, progress)?.facts.mesh;
    progress(0.9);
    let proof = CanvasImage::new(proof(renderer, &mesh, name, settings)?.picture);
    Ok(MeshPreview { mesh: mesh.into(), proof })
}

/// Shows a button for each clip, which sets the figure's animation knob. Returns the index of the
/// clip that is selected.
fn clip_buttons(ui: &mut Ui, mesh: &Mesh, draft: &Draft, cx: &mut Context) -> Option<usize> {
    let clips = &mesh.armature.as_ref()?.clips;
    let is_choice =
        |knob: &&String| matches!(draft.value(knob), Some(Value::Text(_) | Value::Clip(_)));
    let Some(knob) = draft.figure.clip_knob().filter(is_choice) else {
        return (!clips.is_empty()).then_some(0);
    };
    let is_on = |option: &String| draft.value(knob).is_some_and(|value| value.plain() == *option);
    section(ui, "Play a clip");
    ui.horizontal_wrapped(|ui| {
        for clip in clips {
            let button = egui::Button::new(label(&clip.option)).selected(is_on(&clip.option));
            if ui.add(button).clicked() {
                cx.ask_if(
                    !is_on(&clip.option),
                    Action::set_knob(knob, Value::Text(clip.option.clone())),
                );
                // Play is a toggle: a clip that moves starts playing, and a still one stops.
                let is_still = clip.playback == ClipPlayback::Still;
                cx.ask_if(cx.view.is_playing == is_still, Command::Play);
            }
        }
    });
    clips.iter().position(|clip| is_on(&clip.option))
}

/// Tells what the mesh has. The tooltips hold the full measurements that the command line prints.
fn describe_mesh(ui: &mut Ui, mesh: &Mesh) {
    let (triangles, error_mm) = (mesh.triangles(), 1000.0 * mesh.accuracy.largest_m);
    ui.weak(format!("{triangles} triangles, at most {error_mm:.1} mm from the figure"))
        .on_hover_text(mesh.summary());
    if let (Some(armature), Some(details)) = (&mesh.armature, mesh.skin_summary()) {
        let (bones, clips) = (armature.bind.bones.len(), armature.clips.len());
        let plural = if clips == 1 { "" } else { "s" };
        ui.weak(format!("{bones} bones and {clips} clip{plural}")).on_hover_text(details);
    }
    mesh.level_summaries().for_each(|line| drop(ui.weak(line)));
    mesh.warnings.iter().for_each(|warning| drop(ui.label(&warning.message)));
}

impl MeshPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(draft) = cx.document.draft() else { return };
        let (mut meshed, mut settings) = (draft.clone(), cx.view.steady_settings(cx.document));
        if settings.mesh.skin {
            // One skinned mesh serves for every clip and phase.
            (meshed, settings.view.phase) = (bind_pose(&draft), 0.0);
        }
        let meshed = NamedDraft { draft: meshed, name: cx.document.name().into() };
        self.preview.want(cx.jobs, meshed, settings, make_preview);
        let side = egui::Panel::right("mesh controls").frame(theme::panel(12, 4));
        let side = side.resizable(false).exact_size(250.0);
        side.show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.side(ui, &draft, cx)));
        theme::panel(12, 6).show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui)));
        match &self.preview.made {
            Some(Ok(MeshPreview { proof, .. })) if self.shows_proof => {
                let area = egui::ScrollArea::both().auto_shrink(false);
                area.show(ui, |ui| cx.canvas.allocate(ui, proof, 1));
            }
            Some(Ok(MeshPreview { mesh, .. })) => self.turntable.show(ui, mesh, self.viewing, cx),
            _ if self.preview.percent().is_some() => {
                ui.centered_and_justified(|ui| ui.weak("The mesh will appear here."));
            }
            _ => {}
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.shows_proof, false, "Turntable");
        ui.selectable_value(&mut self.shows_proof, true, "Beside the figure");
        if self.shows_proof {
            return;
        }
        ui.separator();
        ui.toggle_value(&mut self.viewing.shows_edges, "Wireframe");
        if matches!(&self.preview.made, Some(Ok(preview)) if preview.mesh.armature.is_some()) {
            ui.toggle_value(&mut self.viewing.shows_weights, "Weights")
                .on_hover_text("A colour for each bone");
        }
        if let Some(Ok(MeshPreview { mesh, .. })) = &self.preview.made
            && mesh.levels.len() > 1
        {
            ui.separator();
            self.viewing.level = self.viewing.level.min(mesh.levels.len() - 1);
            for level in 0..mesh.levels.len() {
                ui.selectable_value(&mut self.viewing.level, level, format!("Level {level}"));
            }
        }
    }

    /// Shows the side panel.
    fn side(&mut self, ui: &mut Ui, draft: &Draft, cx: &mut Context) {
        let mut settings = cx.document.session().settings.clone();
        controls::show(ui, draft, &mut settings.mesh);
        cx.change_settings(settings);
        ui.add_space(6.0);
        cx.button(ui, "Write mesh…", Action::Ask(Question::Export(ExportKind::Mesh)));
        let preview = self.preview.made.as_ref().and_then(|made| made.as_ref().ok());
        self.viewing.clip = preview.and_then(|preview| clip_buttons(ui, &preview.mesh, draft, cx));
        ui.add_space(10.0);
        match (self.preview.percent(), &self.preview.made) {
            (Some(percent), _) => drop(ui.weak(format!("Making the mesh: {percent}%"))),
            (_, Some(Err(error))) => drop(ui.colored_label(theme::BAD, &error.message)),
            (_, Some(Ok(preview))) => describe_mesh(ui, &preview.mesh),
            (_, None) => {}
        }
    }
}
