//! Jobs at their usual size and at ten times that. Each ratio should stay under ten.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::{Ratio, speed::median, speed::uncached_renderer};
use crate::board::Look;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::mesh::Mesh;
use crate::render::{Method, Quality, Renderer, Shot};
use crate::usage;
use crate::view::Camera;
use crate::workbench::save;
use crate::workbench::{Subject, Workbench};

const SIZE_PX: UVec2 = UVec2::splat(512);

/// One job at `times` its usual size, in an empty folder.
struct Trial<'a> {
    renderer: Renderer,
    workbench: Workbench,
    subject: &'a Subject,
    times: u32,
}

/// Returns the time that counts.
type Work<'a> = fn(&mut Trial<'a>) -> Fallible<Duration>;

pub fn all(subject: &Subject) -> Fallible<Vec<(&'static str, Ratio)>> {
    let jobs: [(&str, Work); 5] = [
        ("knobs", Trial::knobs),
        ("tubes", Trial::tubes),
        ("sessions", Trial::sessions),
        ("pixels", Trial::pixels),
        ("triangles", Trial::triangles),
    ];
    let mut ratios = Vec::new();
    for (name, work) in jobs {
        let run = |times: u32| -> Fallible<(Duration, u64)> {
            let folder = tempfile::tempdir().map_err(Diagnostic::error)?;
            let workbench = Workbench::locate(Some(folder.path()), None);
            let mut trial = Trial { renderer: uncached_renderer(), workbench, subject, times };
            let (took, peak_bytes) = usage::with_peak_bytes(|| work(&mut trial));
            Ok((took?, peak_bytes))
        };
        let (usual, large) = (run(1)?, run(10)?);
        ratios.push((name, Ratio::of_times("time_x10", large.0, usual.0)));
        ratios.push((name, Ratio::of_bytes("memory_x10", large.1, usual.1)));
    }
    Ok(ratios)
}

fn timed<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<Duration> {
    let started = Instant::now();
    work().map(|_| started.elapsed())
}

impl Trial<'_> {
    fn write_figure(&self, knobs: &str, source: &str) -> Fallible<()> {
        let file = format!(
            r#"(version: 1, sources: ["lib/tubes.wgsl", "it.wgsl"], groups: [(label: "", knobs: [{knobs}])])"#
        );
        let source_path = self.workbench.root().join("shaders/it.wgsl");
        save::write_state(&self.workbench.knob_path("it"), file.as_bytes())?;
        save::write_state(&source_path, source.as_bytes())
    }

    fn draw(&mut self, Subject { draft, session, .. }: &Subject, size_px: UVec2) -> Fallible<()> {
        let look = Look::of(&session.settings, &draft.figure);
        let measure = self.renderer.measure(draft, Method::Live, 0.0)?.product;
        let shot = look.shot(Camera::fitted(&measure, look.angles, size_px), size_px);
        self.renderer.draw(draft, Method::Live, &Shot { quality: Quality::OneSample, ..shot })?;
        Ok(())
    }

    /// From 50 knobs in a file to a first picture.
    fn knobs(&mut self) -> Fallible<Duration> {
        let knob = |index| format!(r#"Number(name: "k{index}", default: 0.001, min: 0, max: 1),"#);
        let sum: String = (0..50 * self.times).map(|index| format!(" - k{index}")).collect();
        let source = format!("fn shape(p: vec3f) -> f32 {{ return length(p){sum}; }}");
        self.write_figure(&(0..50 * self.times).map(knob).collect::<String>(), &source)?;
        timed(|| self.draw(&self.workbench.subject("it")?, SIZE_PX))
    }

    /// From a knob change to a frame of a bush of 100 tubes.
    fn tubes(&mut self) -> Fallible<Duration> {
        let source = format!(
            "fn rig() {{ for (var n = 0.0; n < {0}.0; n += 1.0) {{
                let out = normalize(vec3f(sin(2.4 * n), 2.0 * n / {0}.0, cos(2.4 * n)));
                tube(0u, 0u, 0.01, false);
                tube_to(0.6 * out, vec2f(0.015), out);
                tube_to(reach * out, vec2f(0.01), out);
            }} }}",
            100 * self.times
        );
        self.write_figure(r#"Number(name: "reach", default: 1, min: 0, max: 2)"#, &source)?;
        let mut bush = self.workbench.subject("it")?;
        self.draw(&bush, SIZE_PX)?;
        bush.set("reach", "1.1")?;
        timed(|| self.draw(&bush, SIZE_PX))
    }

    /// Listing and reading a shelf of 50 sessions, as the median of five tries.
    fn sessions(&mut self) -> Fallible<Duration> {
        let workbench = &self.workbench;
        let Subject { session, draft, .. } = workbench.subject(&workbench.first_figure())?;
        for index in 0..50 * self.times {
            let path = workbench.session_path(&format!("try-{index}"));
            save::write_state(&path, session.completed(&draft).to_ron().as_bytes())?;
        }
        let read = |name: String| workbench.session(&name).map(drop);
        let read_all = || workbench.names_in("sessions").into_iter().try_for_each(read);
        (0..5).map(|_| timed(read_all)).collect::<Fallible<_>>().map(median)
    }

    /// A frame of a tenth of a 4K viewport.
    fn pixels(&mut self) -> Fallible<Duration> {
        self.draw(self.subject, SIZE_PX)?;
        let size_px = glam::Vec2::new(3840.0, 2160.0) * (self.times as f32 / 10.0).sqrt();
        timed(|| self.draw(self.subject, size_px.as_uvec2()))
    }

    /// A mesh of 3,000 triangles.
    fn triangles(&mut self) -> Fallible<Duration> {
        let (draft, budget) = (&self.subject.draft, 3000 * self.times);
        timed(|| {
            Mesh::of(
                &mut self.renderer,
                draft,
                0.0,
                &crate::view::MeshSettings { triangles: budget, ..Default::default() },
                &|_| {},
            )?
            .to_glb()
        })
    }
}
