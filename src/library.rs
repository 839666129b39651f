//! Figures for a game's build script: the commands' own exports, drawn in this process.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::board::Look;
use crate::diagnostic::Diagnostic;
use crate::gpu::InProcess;
use crate::mesh::Mesh;
use crate::pixel::{SheetKind, SpriteSheet};
use crate::render::{Form, Method, Renderer, Stop};
use crate::view::Camera;
use crate::{limits, workbench};

/// An error or a warning. It prints as the `maquette` command prints it, with its file and line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(transparent)]
pub struct Message(Box<Diagnostic>);

fn message(stop: impl Into<Stop>) -> Message {
    Message(Box::new(stop.into().into()))
}

/// A folder of figures and sessions, with the built-in ones behind it.
#[derive(Clone, Debug)]
pub struct Workbench(workbench::Workbench);

impl Workbench {
    /// The folder must exist, though it may be empty. Nothing is ever written to it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Message> {
        let place = crate::diagnostic::Place::of_path(folder.as_ref());
        let workbench = workbench::Workbench::locate(Some(folder.as_ref()), None);
        let found = folder.as_ref().is_dir().then_some(Self(workbench));
        found.ok_or_else(|| message(place.error("There is no such folder.")))
    }

    /// Loads a figure, a session, a session's file or `SESSION@TAKE`, named as for a command.
    ///
    /// ```
    /// let workbench = maquette::Workbench::open(".")?;
    /// let error = workbench.subject("gnom").err().unwrap();
    /// assert!(error.to_string().contains("Did you mean `gnome`?"));
    /// # Ok::<(), maquette::Message>(())
    /// ```
    pub fn subject(&self, name: &str) -> Result<Subject, Message> {
        let subject = self.0.subject(name).map_err(message)?;
        Ok(Subject { subject, renderer: Renderer::new(InProcess::default()) })
    }
}

/// A figure with its knobs' values, and the view, light and sheet settings of its session.
///
/// It opens a graphics adapter when it first needs one, and keeps what it has compiled.
pub struct Subject {
    subject: workbench::Subject,
    renderer: Renderer,
}

impl Subject {
    /// Turns a knob. The value is read as `--set` reads it: `1.5`, `"150 cm"`, `"trot"`, `"#f00"`.
    pub fn set(&mut self, knob: &str, value: impl fmt::Display) -> Result<(), Message> {
        self.subject.set(knob, &value.to_string()).map_err(message)
    }

    /// Takes the warnings that loading, setting and exporting have given so far.
    pub fn take_warnings(&mut self) -> Vec<Message> {
        self.subject.warnings.drain(..).map(message).collect()
    }

    /// `shape` and `paint`, with the knobs folded in. This needs no graphics adapter.
    pub fn wgsl(&mut self) -> Result<String, Message> {
        let workbench::Subject { draft, session, warnings, .. } = &mut self.subject;
        let written = Form::Wgsl.write(&mut self.renderer, draft, &session.settings.view);
        let written = written.map_err(message)?;
        warnings.extend(written.report.warnings);
        Ok(written.product)
    }

    /// A PNG file of the figure alone, fitted to this size, on straight alpha.
    ///
    /// ```
    /// let png = maquette::Workbench::open(".")?.subject("gnome")?.picture(48, 64)?;
    /// assert!(png.starts_with(b"\x89PNG"));
    /// # Ok::<(), maquette::Message>(())
    /// ```
    pub fn picture(&mut self, width_px: u32, height_px: u32) -> Result<Vec<u8>, Message> {
        let workbench::Subject { draft, session, warnings, .. } = &mut self.subject;
        let look =
            Look { pass: crate::view::Pass::Shaded, ..Look::of(&session.settings, &draft.figure) };
        let measured = self.renderer.measure(draft, Method::Folded, look.phase).map_err(message)?;
        warnings.extend(measured.report.warnings);
        let size_px = glam::UVec2::new(width_px, height_px);
        let shot = look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px);
        let drawn = self.renderer.draw(draft, Method::Folded, &shot).map_err(message)?;
        drawn.product.to_png().map_err(message)
    }

    /// The files of a sprite sheet, each with its path, for the caller to write. `path` ends in
    /// `.png`, for a sheet with its side files, or in `.gif`. `size_px` is as for `--px`.
    pub fn sprite_sheet(
        &mut self,
        path: impl AsRef<Path>,
        size_px: u32,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Message> {
        let workbench::Subject { draft, session, warnings, .. } = &mut self.subject;
        let mut settings = session.settings.clone();
        (settings.pixels.sheet.size_px, settings.pixels.sheet.px_per_m) = (size_px, None);
        settings.pixels.check().map_err(|fault| message(Diagnostic::error(fault)))?;
        let (alone, wanted) = (vec![(String::new(), draft.clone())], (SheetKind::Colors, false));
        let sheet = SpriteSheet::paint(&mut self.renderer, &alone, &settings, wanted, &|_| {})
            .map_err(message)?;
        warnings.extend(sheet.warnings.clone());
        sheet.files(path.as_ref(), &settings.pixels.sheet).map_err(message)
    }

    /// A binary glTF file of one pose, of at most so many triangles.
    pub fn mesh(&mut self, triangles: u32) -> Result<Vec<u8>, Message> {
        let workbench::Subject { draft, session, warnings, .. } = &mut self.subject;
        if !limits::TRIANGLES.contains(&triangles) {
            let (least, most) = limits::TRIANGLES.into_inner();
            return Err(message(Diagnostic::error(format!(
                "A mesh has {least} to {most} triangles."
            ))));
        }
        let phase = session.settings.view.phase;
        let settings = crate::view::MeshSettings { triangles, ..session.settings.mesh.clone() };
        let mesh =
            Mesh::of(&mut self.renderer, draft, phase, &settings, &|_| {}).map_err(message)?;
        warnings.extend(mesh.warnings.clone());
        mesh.to_glb().map_err(message)
    }
}
