//! Tests of submits: that unfinished work is noticed, and what happens to slices when a knob makes
//! a figure more costly. The times are given, not measured.

use std::time::Duration;

use glam::UVec2;

use super::InProcess;
use super::adapter::PreferredApi;
use super::buffers::BufferId;
use super::device::Gpu;
use super::pacing::Pacing;
use super::pipelines::Pipelines;
use super::poses::PoseCache;
use super::queue::{COLUMN_ITEMS, FINISHED_PER_COLUMN, ItemRange};
use super::runner::Runner;
use super::tracer::Tracer;
use super::uniforms::FrameUniforms;
use crate::board::Look;
use crate::draft::Draft;
use crate::program::kernel::Kernel;
use crate::program::{CompilePlan, ProgramMode};
use crate::render::{KernelSet, Method, Quality, Renderer, Shot};
use crate::view::Camera;
use crate::workbench::{LoadedSubject, WorkbenchFolder};

const KNOBS: &str = r#"(version: 1, sources: ["it.wgsl"], groups: [(label: "All", knobs: [
    Number(name: "radius", default: 0.5, min: 0.1, max: 1.0),
    Integer(name: "bumps", default: 0, min: 0, max: 5000),
    Integer(name: "stains", default: 0, min: 0, max: 5000),
    Toggle(name: "furry", default: false),
    Choice(name: "hat", default: "none", options: ["none", "tall"]),
])])"#;
const SOURCE: &str = "fn shape(p: vec3f) -> f32 {
    var d = length(p) - radius;
    for (var i = 0; i < bumps; i++) { d = min(d, length(p - 0.001 * f32(i % 7)) - radius); }
    return d;
}
fn paint(hit: mq_Hit) -> mq_Surface {
    var look: mq_Surface;
    for (var i = 0; i < stains; i++) { look.color = fract(look.color * 0.5 + hit.position); }
    return look;
}";

fn figure(settings: &[(&str, &str)]) -> LoadedSubject {
    let folder = tempfile::tempdir().unwrap();
    for (subfolder, file, text) in [("knobs", "it.ron", KNOBS), ("shaders", "it.wgsl", SOURCE)] {
        std::fs::create_dir(folder.path().join(subfolder)).unwrap();
        std::fs::write(folder.path().join(subfolder).join(file), text).unwrap();
    }
    let mut subject = WorkbenchFolder::locate(Some(folder.path()), None).subject("it").unwrap();
    settings.iter().for_each(|(knob, value)| subject.set(knob, value).unwrap());
    subject
}

/// Tells `pacing` that many probes have taken next to no time.
fn teach_quick_probes(pacing: &mut Pacing, draft: &Draft) {
    pacing.begin_job(draft);
    pacing.learn([(Kernel::Probe, 1 << 18)].into(), 0, Duration::from_millis(1));
}

#[test]
fn a_dispatch_of_which_one_workgroup_never_finishes_is_not_believed() {
    let whole = crate::program::shared_kernels_wgsl();
    let broken = whole.replace("mq_end(me);", "if me.group.y != 7u { mq_end(me); }");
    let mut gpu = Gpu::open(PreferredApi::default()).unwrap();
    let frame = FrameUniforms { three: 3, ..FrameUniforms::default() };
    let [whole, broken] = [whole, broken].map(|wgsl| {
        let module = naga::front::wgsl::parse_str(&wgsl).unwrap();
        let pipeline = gpu.compiler.compile(&module, Kernel::Backdrop.into());
        gpu.queue.dispatch(&pipeline, frame, (), ItemRange::Known(0, 0));
        gpu.queue.read::<u8>(BufferId::Counters, 0).map(|(_, counters)| counters.finished)
    });
    assert_eq!(whole.unwrap(), FINISHED_PER_COLUMN);
    assert!(broken.unwrap_err().message.contains("not run to its end") && gpu.is_lost());
}

#[test]
fn the_gpu_abandons_a_submit_whose_loops_run_far_longer_than_before() {
    const PROBES: usize = 1 << 18;
    const UNTOUCHED: f32 = 77.0;
    let program =
        CompilePlan::new(&figure(&[]).draft, ProgramMode::Live).unwrap().compile().unwrap();
    let mut gpu = Gpu::open(PreferredApi::default()).unwrap();
    let mut pipelines = Pipelines::default();
    let mut probes_done_in_one_submit = |bumps| {
        let (draft, mut pacing) = (figure(&[("bumps", bumps)]).draft, Pacing::default());
        teach_quick_probes(&mut pacing, &draft);
        let runner =
            Runner::new(&mut gpu, &program, &mut pipelines, &mut pacing, &draft, &|_| Ok(()));
        let poses = &mut PoseCache::default();
        let mut runner = Tracer::new(runner, poses, 0.0, true).runner;
        runner.gpu.queue.write(BufferId::Scratch, &vec![[0.0, 0.0, 0.0, UNTOUCHED]; PROBES]);
        runner.run(Kernel::Probe, (), PROBES as u32).unwrap();
        assert_eq!(runner.wait().is_err(), pacing.has_abandoned_a_submit);
        let (probes, _) = gpu.queue.read::<[f32; 4]>(BufferId::Scratch, PROBES).unwrap();
        let done = probes.iter().filter(|probe| probe[3] != UNTOUCHED).count();
        (done, pacing.items_per_submit(Kernel::Probe))
    };
    assert_eq!(probes_done_in_one_submit("16").0, PROBES);
    let (done, next_slice) = probes_done_in_one_submit("2000");
    assert_eq!(next_slice, COLUMN_ITEMS);
    // A large GPU has begun all the probes before the first has finished.
    assert!(done < PROBES / 20 || !gpu.is_software, "{done}");
}

#[test]
fn a_picture_that_was_abandoned_is_drawn_again_whole() {
    let (cheap, costly) = (figure(&[]), figure(&[("stains", "2000")]).draft);
    let (look, size_px) = (Look::new(&cheap.session.settings, &costly.figure), UVec2::splat(160));
    let mut renderer = Renderer::new(InProcess::default());
    renderer.prepare(&cheap.draft, Method::Live, KernelSet::All).unwrap();
    let measure = renderer.measure(&cheap.draft, Method::Live, 0.0).unwrap().product;
    let shot = look.shot(Camera::fitted(&measure, look.angles, size_px), size_px);
    let shot = Shot { quality: Quality::Interactive, ..shot };
    let [.., before, jump, after] = [&cheap.draft, &cheap.draft, &cheap.draft, &costly, &costly]
        .map(|draft| renderer.draw(draft, Method::Live, &shot).unwrap());
    // The second try takes slices of 1,024 pixels, then of 8,192 at most, and so on.
    assert!(jump.report.waits >= 5, "{}", jump.report.waits);
    assert!(jump.product.bytes() == after.product.bytes());
    assert!(jump.product.bytes() != before.product.bytes());
}

#[test]
fn slices_start_small_for_another_toggle_choice_or_size_of_rig_and_not_for_a_drag() {
    let mut pacing = Pacing::default();
    pacing.expect_stations(100);
    teach_quick_probes(&mut pacing, &figure(&[]).draft);
    let mut is_small = |settings: &[(&str, &str)], stations| {
        pacing.begin_job(&figure(settings).draft);
        pacing.expect_stations(stations);
        pacing.items_per_submit(Kernel::Probe) == COLUMN_ITEMS
    };
    assert!(is_small(&[("furry", "true")], 100));
    assert!(is_small(&[("hat", "tall")], 100));
    assert!(is_small(&[], 4000));
    assert!(!is_small(&[("radius", "0.9"), ("bumps", "3")], 110));
}

#[test]
fn an_interactive_frame_is_sliced_only_while_its_loops_are_too_much_for_one_submit() {
    let (mut pacing, draft) = (Pacing::default(), figure(&[]).draft);
    let mut has_long_submits = |took_ms: u32| {
        pacing.begin_job(&draft);
        let slice = pacing.items_per_submit(Kernel::Painting);
        pacing.begin_interactive(false);
        let has_long_submits = pacing.items_per_submit(Kernel::Painting) > slice;
        pacing.learn([].into(), took_ms * 10_000, Duration::from_millis(took_ms.into()));
        has_long_submits
    };
    assert_eq!([20, 900, 900, 20, 20].map(&mut has_long_submits), [true, true, false, false, true]);
}
