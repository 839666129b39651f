//! The public API, for a game's build script. It is a front end like the command line: it builds
//! the same export requests, and so gives the same bytes, but it draws in the calling process.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::board::compare::BoardScales;
use crate::diagnostic::{Diagnostic, Place};
use crate::export::{self, ComparisonExport, ExportOutput, ExportRequest, Framing, MeshExport};
use crate::export::{PictureExport, ShaderExport, SpriteSheetExport};
use crate::gpu::InProcess;
use crate::pixel::SheetKind;
use crate::render::{Method, Renderer, ShaderFormat};
use crate::session::Take;
use crate::shaping::FreeKnobs;
use crate::view::{AnimationsByKnob, Pass};
use crate::workbench;

/// An error or a warning. It prints as the `maquette` command prints it, with its file and line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(transparent)]
pub struct Message(Box<Diagnostic>);

fn message(diagnostic: Diagnostic) -> Message {
    Message(Box::new(diagnostic))
}

/// A folder of figures and sessions, which falls back on the built-in ones.
#[derive(Clone, Debug)]
pub struct Workbench(workbench::WorkbenchFolder);

impl Workbench {
    /// Opens a folder, which must exist but may be empty. Only [`Self::new_figure`] writes to it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Message> {
        let folder = folder.as_ref();
        if !folder.is_dir() {
            return Err(message(Place::from_path(folder).error("There is no such folder.")));
        }
        Ok(Self(workbench::WorkbenchFolder::locate(Some(folder), None)))
    }

    /// Writes a starter figure into the folder, or an editable copy of the figure `from`, as
    /// `maquette new` does. Returns the paths of its files. If any exists, nothing is written.
    pub fn new_figure(&self, name: &str, from: Option<&str>) -> Result<Vec<PathBuf>, Message> {
        let original = from.map(|figure| self.0.figure(figure)).transpose().map_err(message)?;
        self.0.new_figure(name, original.as_deref()).map_err(message)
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
        let loaded = self.0.subject(name).map_err(message)?;
        let (before, workbench) = (export::before_or_defaults(&loaded), self.0.clone());
        Ok(Subject { loaded, before, workbench, renderer: Renderer::new(InProcess::default()) })
    }
}

/// A figure with its knobs' values, its parts, and the settings of its session.
///
/// Its methods return the contents of files, which the caller writes. It opens a graphics adapter
/// when it first needs one, and keeps what it has compiled.
pub struct Subject {
    loaded: workbench::LoadedSubject,
    /// What a comparison shows as the before, until something is pinned.
    before: Take,
    workbench: workbench::WorkbenchFolder,
    renderer: Renderer,
}

impl Subject {
    /// Sets a knob. The value is read as `--set` reads it: `1.5`, `"150 cm"`, `"trot"`, `"#f00"`.
    pub fn set(&mut self, knob: &str, value: impl fmt::Display) -> Result<(), Message> {
        self.loaded.set(knob, &value.to_string()).map_err(message)
    }

    /// Puts on a part, named as for `--wear`: `"sword"`, or with a place, `"axe@LeftHand"`. After
    /// an error the subject is as it was.
    pub fn wear(&mut self, part: &str) -> Result<(), Message> {
        let wear = part.parse().map_err(|cause| message(Diagnostic::error(cause)))?;
        let mut dressed = self.loaded.clone();
        self.workbench.wear(&mut dressed, &wear).map_err(message)?;
        self.loaded = dressed;
        Ok(())
    }

    /// Sets the angle from which pictures, comparisons and fits see the figure: 0 faces the camera,
    /// and 90 has the nose to the right. Sprite sheets keep their own angle.
    pub fn set_yaw(&mut self, yaw_deg: f32) -> Result<(), Message> {
        let mut view = self.loaded.session.settings.view;
        view.yaw_deg = Some(yaw_deg);
        view.check().map_err(|cause| message(Diagnostic::error(cause)))?;
        self.loaded.session.settings.view = view;
        Ok(())
    }

    /// Gives sprite sheets an animation for each of these values of a knob, as `--each` does. A
    /// wrong knob or value is an error of [`Self::sprite_sheet`].
    pub fn set_animations(&mut self, knob: &str, values: &[&str]) {
        let values = values.iter().map(ToString::to_string).collect();
        self.loaded.session.settings.pixels.sheet.each =
            Some(AnimationsByKnob { knob: knob.into(), values });
    }

    /// Keeps the subject, as it is now, as the take that [`Self::comparison`] shows as the before.
    pub fn pin(&mut self) {
        self.loaded.session.pin(&self.loaded.draft);
    }

    /// Pins the subject, and then changes its unlocked numbers and curves to match the outline in
    /// a PNG, JPEG or WebP file, as `maquette fit` does. Returns how much the two outlines then
    /// overlap, from 0 to 1.
    pub fn fit(&mut self, picture: impl AsRef<Path>) -> Result<f32, Message> {
        let (subject, place) = (&mut self.loaded, Place::from_path(picture.as_ref()));
        let reference = export::read_reference(picture.as_ref(), subject).map_err(message)?;
        let free = FreeKnobs::AllBut(subject.session.settings.locked.clone());
        let fit = export::fit_subject(&mut self.renderer, subject, &reference, &free, &|_| {});
        let fit = fit.map_err(message)?;
        let warnings = fit.warnings("To fit another view, crop the picture to it.");
        subject.warnings.extend(warnings.into_iter().map(|warning| warning.or_at(&place)));
        Ok(fit.overlap_after)
    }

    /// Takes the warnings that loading, setting and exporting have given so far.
    pub fn take_warnings(&mut self) -> Vec<Message> {
        self.loaded.warnings.drain(..).map(message).collect()
    }

    /// Returns the text of a session file, as `maquette save` writes a new one.
    ///
    /// ```
    /// let mut elk = maquette::Workbench::open(".")?.subject("elk")?;
    /// elk.pin();
    /// elk.set("neck_length", 0.6)?;
    /// assert!(elk.session().contains("before"));
    /// # Ok::<(), maquette::Message>(())
    /// ```
    pub fn session(&self) -> String {
        self.loaded.session.with_all_values(&self.loaded.draft).to_ron()
    }

    /// Returns the figure's WGSL, with its `shape` and `paint` functions and its knobs as constants.
    /// This needs no graphics adapter.
    pub fn wgsl(&mut self) -> Result<String, Message> {
        let request = ShaderExport { subject: &self.loaded.clone(), language: ShaderFormat::Wgsl };
        Ok(self.export(&request, None)?.facts)
    }

    /// Returns a PNG file of the figure alone, fitted to this size, on a transparent background.
    /// Its alpha is not premultiplied.
    ///
    /// ```
    /// let png = maquette::Workbench::open(".")?.subject("gnome")?.picture(48, 64)?;
    /// assert!(png.starts_with(b"\x89PNG"));
    /// # Ok::<(), maquette::Message>(())
    /// ```
    pub fn picture(&mut self, width_px: u32, height_px: u32) -> Result<Vec<u8>, Message> {
        let framing = Framing::Fitted { size_px: glam::UVec2::new(width_px, height_px) };
        let (subject, pass, method) = (&self.loaded.clone(), Pass::Shaded, Method::Folded);
        self.export_one_file(&PictureExport { subject, framing, pass, method, has_backdrop: false })
    }

    /// Returns a PNG file of the size board, as `maquette board` writes it.
    pub fn board(&mut self) -> Result<Vec<u8>, Message> {
        let (subject, columns) = (self.loaded.clone(), BoardScales::Distances);
        self.export_one_file(&export::BoardExport {
            subjects: &[subject],
            columns,
            is_line_up: false,
        })
    }

    /// Returns a PNG file of the before, the after and their difference, as `maquette compare`
    /// writes it. The before is the pinned take, or else the figure's defaults.
    pub fn comparison(&mut self) -> Result<Vec<u8>, Message> {
        let after = &self.loaded.clone();
        let before = &after.session.before_take().unwrap_or(&self.before).clone();
        self.export_one_file(&ComparisonExport { before, after, columns: BoardScales::Distances })
    }

    /// Returns the files of a sprite sheet, each with its path. `path` ends in `.png`, for a sheet
    /// with its side files, or in `.gif`. `size_px` is as for `--px`. The session's line-up is on
    /// the sheet too, if its sheet settings ask for that.
    pub fn sprite_sheet(
        &mut self,
        path: impl AsRef<Path>,
        size_px: u32,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Message> {
        let (mut subject, workbench) = (self.loaded.clone(), &self.workbench.clone());
        let sheet = &mut subject.session.settings.pixels.sheet;
        (sheet.size_px, sheet.px_per_m) = (size_px, None);
        let request =
            SpriteSheetExport { subjects: &[subject], workbench, kind: SheetKind::Colors };
        Ok(self.export(&request, Some(path.as_ref()))?.files)
    }

    /// Returns a binary glTF file with at most this many triangles. It is of one pose, unless the
    /// session's mesh settings ask for bones.
    pub fn mesh(&mut self, triangles: u32) -> Result<Vec<u8>, Message> {
        self.export_mesh(triangles, false)
    }

    /// Returns a binary glTF file with at most this many triangles, and with bones, weights and
    /// clips, as `--skin` gives them.
    pub fn skinned_mesh(&mut self, triangles: u32) -> Result<Vec<u8>, Message> {
        self.export_mesh(triangles, true)
    }

    fn export_mesh(&mut self, triangles: u32, with_skin: bool) -> Result<Vec<u8>, Message> {
        let mut subject = self.loaded.clone();
        subject.session.settings.mesh.triangles = triangles;
        subject.session.settings.mesh.skin |= with_skin;
        self.export_one_file(&MeshExport { subject: &subject, proof_path: None })
    }

    /// Returns the contents of an export whose one file does not depend on its name.
    fn export_one_file(&mut self, request: &impl ExportRequest) -> Result<Vec<u8>, Message> {
        Ok(self.export(request, Some(Path::new("")))?.files.remove(0).1)
    }

    /// Carries out a request, and keeps its warnings for [`Self::take_warnings`].
    fn export<R: ExportRequest>(
        &mut self,
        request: &R,
        path: Option<&Path>,
    ) -> Result<ExportOutput<R::Facts>, Message> {
        let mut output =
            export::run(request, path, &mut self.renderer, &|_| {}).map_err(message)?;
        self.loaded.warnings.append(&mut output.warnings);
        Ok(output)
    }
}
