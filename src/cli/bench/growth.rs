//! Jobs at their usual size and at ten times that. Each ratio should stay under ten.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::{Ratio, uncached_renderer};
use crate::board::Look;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::mesh::Mesh;
use crate::render::{Method, Quality, Renderer, Shot};
use crate::usage;
use crate::view::Camera;
use crate::workbench::save::{self, Previous};
use crate::workbench::{Subject, Workbench};

/// Does a job so many times its usual size, in an empty folder, and returns the time that counts.
type Work = fn(&mut Renderer, &Workbench, &Subject, u32) -> Fallible<Duration>;

pub fn all(subject: &Subject) -> Fallible<Vec<(&'static str, Ratio)>> {
    let jobs: [(&str, Work); 5] = [
        ("knobs", knobs),
        ("tubes", tubes),
        ("sessions", sessions),
        ("pixels", pixels),
        ("triangles", triangles),
    ];
    let mut ratios = Vec::new();
    for (name, work) in jobs {
        let run = |times: u32| -> Fallible<(Duration, u64)> {
            let folder = tempfile::tempdir().map_err(Diagnostic::error)?;
            let mut renderer = uncached_renderer();
            usage::forget_peak();
            let took =
                work(&mut renderer, &Workbench::locate(Some(folder.path()), None), subject, times)?;
            Ok((took, usage::of_family().peak_bytes))
        };
        let (usual, large) = (run(1)?, run(10)?);
        ratios.push((name, Ratio::of_times("time_x10", large.0, usual.0)));
        ratios.push((name, Ratio::of_bytes("memory_x10", large.1, usual.1)));
    }
    Ok(ratios)
}

fn write_figure(workbench: &Workbench, knobs: &str, source: &str) -> Fallible<()> {
    let file = format!(
        r#"(version: 1, sources: ["lib/tubes.wgsl", "it.wgsl"], groups: [(label: "", knobs: [{knobs}])])"#
    );
    save::write(&workbench.knob_path("it"), file.as_bytes(), Previous::Discard)?;
    save::write(&workbench.root().join("shaders/it.wgsl"), source.as_bytes(), Previous::Discard)
}

fn draw(renderer: &mut Renderer, subject: &Subject, size_px: UVec2) -> Fallible<Duration> {
    let (started, look) =
        (Instant::now(), Look::of(&subject.session.settings, &subject.draft.figure));
    let measure = renderer.measure(&subject.draft, Method::Live, 0.0)?.product;
    let shot = look.shot(Camera::fitted(&measure, look.angles, size_px), size_px);
    renderer.draw(&subject.draft, Method::Live, &Shot { quality: Quality::OneSample, ..shot })?;
    Ok(started.elapsed())
}

/// From 50 knobs in a file to a first picture.
fn knobs(
    renderer: &mut Renderer,
    workbench: &Workbench,
    _: &Subject,
    times: u32,
) -> Fallible<Duration> {
    let knobs: String = (0..50 * times)
        .map(|index| format!(r#"Number(name: "k{index}", default: 0.001, min: 0, max: 1),"#))
        .collect();
    let sum: String = (0..50 * times).map(|index| format!(" - k{index}")).collect();
    write_figure(
        workbench,
        &knobs,
        &format!("fn shape(p: vec3f) -> f32 {{ return length(p){sum}; }}"),
    )?;
    let started = Instant::now();
    draw(renderer, &workbench.subject("it")?, UVec2::splat(512))?;
    Ok(started.elapsed())
}

/// From a knob change to a frame of a bush of 100 tubes.
fn tubes(
    renderer: &mut Renderer,
    workbench: &Workbench,
    _: &Subject,
    times: u32,
) -> Fallible<Duration> {
    let source = format!(
        "fn rig() {{ for (var n = 0.0; n < {0}.0; n += 1.0) {{
            let out = normalize(vec3f(sin(2.4 * n), 2.0 * n / {0}.0, cos(2.4 * n)));
            tube(0u, 0u, 0.01, false);
            tube_to(0.6 * out, vec2f(0.015), out);
            tube_to(reach * out, vec2f(0.01), out);
        }} }}",
        100 * times
    );
    write_figure(workbench, r#"Number(name: "reach", default: 1, min: 0, max: 2)"#, &source)?;
    let mut bush = workbench.subject("it")?;
    draw(renderer, &bush, UVec2::splat(512))?;
    bush.set("reach", "1.1")?;
    draw(renderer, &bush, UVec2::splat(512))
}

/// Listing and reading a shelf of 50 sessions, at the quickest of five tries.
fn sessions(
    _: &mut Renderer,
    workbench: &Workbench,
    _: &Subject,
    times: u32,
) -> Fallible<Duration> {
    let subject = workbench.subject(&workbench.first_figure())?;
    for index in 0..50 * times {
        save::write_session(
            &workbench.session_path(&format!("try-{index}")),
            &subject.session.completed(&subject.draft),
        )?;
    }
    let mut quickest = Duration::MAX;
    for _ in 0..5 {
        let started = Instant::now();
        workbench
            .names_in("sessions")
            .iter()
            .try_for_each(|name| workbench.session(name).map(drop))?;
        quickest = quickest.min(started.elapsed());
    }
    Ok(quickest)
}

/// A frame of a tenth of a 4K viewport.
fn pixels(
    renderer: &mut Renderer,
    _: &Workbench,
    subject: &Subject,
    times: u32,
) -> Fallible<Duration> {
    draw(renderer, subject, UVec2::splat(512))?;
    draw(
        renderer,
        subject,
        (glam::Vec2::new(3840.0, 2160.0) * (times as f32 / 10.0).sqrt()).as_uvec2(),
    )
}

/// A mesh of 3,000 triangles.
fn triangles(
    renderer: &mut Renderer,
    _: &Workbench,
    subject: &Subject,
    times: u32,
) -> Fallible<Duration> {
    let started = Instant::now();
    Mesh::of(renderer, &subject.draft, 0.0, 3000 * times, &|_| {})?.to_glb()?;
    Ok(started.elapsed())
}
