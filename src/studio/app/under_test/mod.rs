//! The studio without a window, for UI tests to drive and to look into.

#![allow(missing_docs)]

mod random_input;

use std::path::Path;

use super::state::{Studio, StudioSetup};
use crate::child::LaunchOptions;
use crate::studio::model::Start;
use crate::workbench::WorkbenchFolder;

pub struct HeadlessStudio(Studio);

impl HeadlessStudio {
    /// `binary` is the `maquette` executable, which serves as the renderer's child.
    pub fn open(
        context: &egui::Context,
        binary: &Path,
        folder: &Path,
        subject: Option<&str>,
    ) -> Result<Self, String> {
        let workbench = WorkbenchFolder::locate(Some(folder), None);
        let start = Start::from_argument(&workbench, subject).map_err(|error| error.to_string())?;
        let launch = LaunchOptions::new(binary.into());
        let setup =
            StudioSetup { workbench, launch, state_folder: folder.join("state"), target: None };
        Ok(Self(Studio::new(context, setup, start)))
    }

    pub fn ui(&mut self, ui: &mut egui::Ui) {
        self.while_hidden();
        self.0.frame(ui);
    }

    /// Runs all that eframe runs for a window that is minimised or covered.
    pub fn while_hidden(&mut self) {
        self.0.confirm_quit();
    }

    pub fn title(&self) -> String {
        self.0.document.title()
    }

    pub fn value(&self, knob: &str) -> Option<String> {
        Some(self.0.document.draft()?.value(knob)?.plain())
    }

    pub fn phase(&self) -> f32 {
        self.0.document.session().settings.view.phase
    }

    /// Returns how many chunks and sprites the meadow has painted, once it has none left to paint.
    pub fn meadow_painted_counts(&self) -> Option<[usize; 2]> {
        self.0.pages.meadow.painted_counts()
    }

    pub fn meadow_place_m(&self) -> [f64; 2] {
        self.0.document.session().settings.meadow.at_m.into()
    }

    /// Returns how many live programs have been compiled, and how many folded ones.
    pub fn builds(&self) -> [u32; 2] {
        let progress = self.0.pictures.progress();
        [progress.live.count, progress.folded.count]
    }

    /// Returns whether every picture is of what the last frame asked for, however coarse.
    pub fn is_up_to_date(&self) -> bool {
        self.0.pictures.progress().up_to_date
    }

    /// Returns whether every picture that the last frame asked for is finished.
    pub fn is_at_rest(&self) -> bool {
        self.0.pictures.progress().finished
    }

    /// Returns whether, besides that, no renderer is still on a job that the other has overtaken.
    pub fn is_idle(&self) -> bool {
        self.is_at_rest() && !self.0.jobs.pool.is_busy()
    }

    /// Returns the pixels of the picture that the last frame put at a physical pixel.
    pub fn picture_at(&self, at_px: [i32; 2]) -> Option<Vec<u8>> {
        Some(self.0.canvas.picture_at(at_px.into())?.bytes().into())
    }

    /// Returns where the last frame put each picture, in physical pixels: x, y, width, height and
    /// the picture's own width.
    pub fn pictures(&self) -> Vec<[i32; 5]> {
        self.0.canvas.placed()
    }
}
