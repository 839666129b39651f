//! Runs jobs at their usual size and at ten times that. Each ratio should stay under ten.

use std::time::Duration;

use glam::UVec2;

use super::ratio::{Ratio, median, timed};
use super::speed::{fitted_shot, uncached_renderer};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::mesh::Mesh;
use crate::render::{Method, Quality, Renderer, Shot};
use crate::usage;
use crate::view::MeshSettings;
use crate::workbench::{LoadedSubject, WorkbenchFolder, save};

const SIZE_PX: UVec2 = UVec2::splat(512);

/// One job at `factor` times its usual size, in an empty folder. The sizes that its methods' comments
/// give are the usual ones.
struct GrowthRun<'a> {
    renderer: Renderer,
    workbench: WorkbenchFolder,
    subject: &'a LoadedSubject,
    factor: u32,
}

/// A job, which returns the time of its measured part.
type GrowthJob<'a> = fn(&mut GrowthRun<'a>) -> Fallible<Duration>;

/// Runs every job, and returns its time ratio and its memory ratio, each with the job's name.
pub fn all(subject: &LoadedSubject) -> Fallible<Vec<(&'static str, Ratio)>> {
    let jobs: [(&str, GrowthJob); 6] = [
        ("knobs", GrowthRun::knobs),
        ("tubes", GrowthRun::tubes),
        ("shapes", GrowthRun::shapes),
        ("sessions", GrowthRun::sessions),
        ("pixels", GrowthRun::pixels),
        ("triangles", GrowthRun::triangles),
    ];
    let mut ratios = Vec::new();
    for (name, work) in jobs {
        let run = |factor: u32| -> Fallible<(Duration, u64)> {
            let folder = tempfile::tempdir().map_err(Diagnostic::error)?;
            let workbench = WorkbenchFolder::locate(Some(folder.path()), None);
            let mut run = GrowthRun { renderer: uncached_renderer(), workbench, subject, factor };
            let (took, peak_bytes) = usage::with_peak_bytes(|| work(&mut run));
            Ok((took?, peak_bytes))
        };
        let (usual, large) = (run(1)?, run(10)?);
        ratios.push((name, Ratio::from_times("time_x10", large.0, usual.0)));
        ratios.push((name, Ratio::from_bytes("memory_x10", large.1, usual.1)));
    }
    Ok(ratios)
}

/// Returns how long `work` takes.
fn time<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<Duration> {
    Ok(timed(work)?.0)
}

impl GrowthRun<'_> {
    /// Writes a figure called `it`, from the RON of its knobs and the WGSL of its source.
    fn write_figure(&self, knobs: &str, source: &str) -> Fallible<()> {
        let file = format!(
            r#"(version: 1, sources: ["lib/tubes.wgsl", "it.wgsl"], groups: [(label: "", knobs: [{knobs}])])"#
        );
        let source_path = self.workbench.root().join("shaders/it.wgsl");
        save::write_state(&self.workbench.knob_path("it"), file.as_bytes())?;
        save::write_state(&source_path, source.as_bytes())
    }

    fn draw(&mut self, subject: &LoadedSubject, size_px: UVec2) -> Fallible<()> {
        let measure = self.renderer.measure(&subject.draft, Method::Live, 0.0)?.product;
        let shot = Shot { quality: Quality::OneSample, ..fitted_shot(subject, &measure, size_px) };
        self.renderer.draw(&subject.draft, Method::Live, &shot)?;
        Ok(())
    }

    /// Times the loading and the first picture of a figure with 50 knobs.
    fn knobs(&mut self) -> Fallible<Duration> {
        let knob = |index| format!(r#"Number(name: "k{index}", default: 0.001, min: 0, max: 1),"#);
        let sum: String = (0..50 * self.factor).map(|index| format!(" - k{index}")).collect();
        let source = format!("fn shape(p: vec3f) -> f32 {{ return length(p){sum}; }}");
        self.write_figure(&(0..50 * self.factor).map(knob).collect::<String>(), &source)?;
        time(|| self.draw(&self.workbench.subject("it")?, SIZE_PX))
    }

    /// Times the frame after a knob change, for a bush of 100 tubes.
    fn tubes(&mut self) -> Fallible<Duration> {
        let source = format!(
            "fn rig() {{ for (var n = 0.0; n < {0}.0; n += 1.0) {{
                let out = normalize(vec3f(sin(2.4 * n), 2.0 * n / {0}.0, cos(2.4 * n)));
                tube(0u, 0u, 0.01, false);
                tube_to(0.6 * out, vec2f(0.015), out);
                tube_to(reach * out, vec2f(0.01), out);
            }} }}",
            100 * self.factor
        );
        self.write_figure(r#"Number(name: "reach", default: 1, min: 0, max: 2)"#, &source)?;
        let mut bush = self.workbench.subject("it")?;
        self.draw(&bush, SIZE_PX)?;
        bush.set("reach", "1.1")?;
        time(|| self.draw(&bush, SIZE_PX))
    }

    /// Times the reading of a session with 200 shapes, and its frame, as the median of five tries.
    fn shapes(&mut self) -> Fallible<Duration> {
        let draft = super::shapes::covered(
            &mut self.renderer,
            &self.subject.draft,
            0.0,
            200 * self.factor as usize,
        )?;
        let (mut session, path) =
            (self.subject.session.clone(), self.workbench.session_path("covered"));
        session.shapes = draft.added_shapes();
        let try_once = |_| {
            session.shapes.iter_mut().take(1).for_each(|shape| shape.at_m.x += 0.001);
            save::write_state(&path, session.to_ron().as_bytes())?;
            time(|| self.draw(&self.workbench.session("covered")?, SIZE_PX))
        };
        (0..5).map(try_once).collect::<Fallible<_>>().map(median)
    }

    /// Times the listing and reading of 50 sessions, as the median of five tries.
    fn sessions(&mut self) -> Fallible<Duration> {
        let workbench = &self.workbench;
        let LoadedSubject { session, draft, .. } = workbench.subject(&workbench.first_figure())?;
        for index in 0..50 * self.factor {
            let path = workbench.session_path(&format!("try-{index}"));
            save::write_state(&path, session.with_all_values(&draft).to_ron().as_bytes())?;
        }
        let read = |name: String| workbench.session(&name).map(drop);
        let read_all = || workbench.names_in("sessions").into_iter().try_for_each(read);
        (0..5).map(|_| time(read_all)).collect::<Fallible<_>>().map(median)
    }

    /// Times a frame with a tenth of the pixels of a 4K screen.
    fn pixels(&mut self) -> Fallible<Duration> {
        self.draw(self.subject, SIZE_PX)?;
        let size_px = glam::Vec2::new(3840.0, 2160.0) * (self.factor as f32 / 10.0).sqrt();
        time(|| self.draw(self.subject, size_px.as_uvec2()))
    }

    /// Times a mesh of 3,000 triangles.
    fn triangles(&mut self) -> Fallible<Duration> {
        let settings = MeshSettings { triangles: 3000 * self.factor, ..Default::default() };
        time(|| {
            Mesh::from_figure(&mut self.renderer, &self.subject.draft, 0.0, &settings, &|_| {})?
                .to_glb()
        })
    }
}
