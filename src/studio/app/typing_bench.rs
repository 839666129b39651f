//! Measures the window's own work for a keystroke in the code pane, with no window and nothing painted.

use std::time::{Duration, Instant};

use egui::{Event, RawInput, Rect};

use super::state::{Studio, StudioSetup};
use crate::child::LaunchOptions;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::studio::model::{Action, Start};
use crate::workbench::WorkbenchFolder;

const SHAPE: &str = "fn shape(p: vec3f) -> f32 {\n    \n    return length(p) - 0.5;\n}\n";
/// This opens the list of completions and a signature, and passes a number.
const TYPED: &str = "let nose = smooth_union(sd_sphere(p, 0.25), length(p), 0.1);";

/// Returns the time of each frame in which a key is typed, in a source of nearly `bytes`.
pub fn bench_typing(bytes: usize) -> Fallible<Vec<Duration>> {
    let folder = tempfile::tempdir().map_err(Diagnostic::error)?;
    let workbench = WorkbenchFolder::locate(Some(folder.path()), None)
        .with_state_folder(folder.path().join("state"));
    workbench.new_figure("long", None)?;
    let mut source = SHAPE.to_owned();
    while source.len() + 400 < bytes {
        let number = source.len();
        source += &format!(
            "// A lump.\nfn lump_{number}(p: vec3f) -> f32 {{\n    let q = p - vec3f(0.1, 0.25, 0.0);\n    return min(length(q) - 0.3, sd_sphere(p, 0.2));\n}}\n"
        );
    }
    let path = workbench.figure("long")?.main_source().file;
    std::fs::write(&path, source).map_err(Diagnostic::error)?;
    let (window, launch) = (egui::Context::default(), LaunchOptions::for_this_program());
    let setup =
        StudioSetup { workbench, launch, state_folder: folder.path().join("state"), target: None };
    let mut studio = Studio::new(&window, setup, Start::Figure("long".into()));
    studio.apply(Action::GoTo(
        crate::text::TextFile::new(path, SHAPE).place(SHAPE.find("\n    \n").unwrap_or(0) + 5),
    ))?;
    let frame = |studio: &mut Studio, events: Vec<Event>| {
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1600.0, 1000.0)));
        let started = Instant::now();
        let mut output = window
            .run_ui(RawInput { events, screen_rect, ..RawInput::default() }, |ui| studio.frame(ui));
        output.textures_delta.clear();
        window.tessellate(output.shapes, output.pixels_per_point);
        started.elapsed()
    };
    while !studio.pictures.progress().finished
        || studio.jobs.pool.is_busy()
        || !studio.panels.code.editor.has_focus
    {
        frame(&mut studio, Vec::new());
        studio.pictures.failure(crate::studio::model::SubjectId::Now).map_or(Ok(()), Err)?;
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(TYPED.chars().map(|letter| frame(&mut studio, vec![Event::Text(letter.into())])).collect())
}
