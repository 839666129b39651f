//! The speed ratios. Both sides of each are timed in turn, in one run, with the shader cache off.
//!
//! A *frame* has one sample a pixel, and a *still* is antialiased. Of the render methods, *plain* is
//! a textbook sphere tracer, *folded* is the tuned one with the knobs compiled in as constants, and
//! *live* is the tuned one with the knobs in a buffer.
//!
//! Times are taken in the parent process, from sending a request to holding its pixels.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use glam::UVec2;
use strum::VariantArray;

use super::changes::DraftChanger;
use super::ratio::{Ratio, Timed, median, timed};
use crate::board::size_board::{Arrangement, size_board};
use crate::board::study::Study;
use crate::board::{Look, preflight};
use crate::child::{ChildProcess, LaunchOptions};
use crate::cli::{args::Benchmark, output::Output};
use crate::color::Rgb;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{
    Answer, KernelSet, Method, Quality, Renderer, Shot, downscale_factor, sketch_downscale_factor,
};
use crate::view::{Camera, Light, Measure};
use crate::workbench::LoadedSubject;

/// After this time a benchmark stops at its least number of rounds, since one plain still of a
/// large rig takes minutes on a software adapter.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// The denominator of the `knob` ratio: one frame at about 120 Hz.
const KNOB_TARGET: Duration = Duration::from_millis(8);
/// The denominator of the `waits` ratio: how often a dragged frame may wait for the GPU.
const WAITS_TARGET: f64 = 2.0;
/// In `knobs`, each knob is drawn so many times, and moves by this share of its range each time.
const DRAGGED_FRAMES: u32 = 6;
const DRAG_STEP: f64 = 0.005;
const SHAPE_COUNT: usize = 200;
const STUDY_DISTANCES_M: [f32; 2] = [5.0, 12.0];

pub fn uncached_renderer() -> Renderer {
    let launch = LaunchOptions { without_shader_cache: true, ..LaunchOptions::for_this_program() };
    Renderer::new(ChildProcess::new(launch))
}

pub struct SpeedBench {
    renderer: Renderer,
    subject: LoadedSubject,
    still: Shot,
    changes: DraftChanger,
}

/// Returns the antialiased shot in which a subject fills a picture of `size_px`.
pub fn fitted_shot(subject: &LoadedSubject, measure: &Measure, size_px: UVec2) -> Shot {
    let look = Look::new(&subject.session.settings, &subject.draft.figure);
    look.shot(Camera::fitted(measure, look.angles, size_px), size_px)
}

impl SpeedBench {
    /// Measures the subject, and reports the adapter and the build profile to `output`.
    pub fn new(
        subject: &LoadedSubject,
        size_px: UVec2,
        output: Option<&mut Output>,
    ) -> Fallible<Self> {
        let mut renderer = uncached_renderer();
        let phase = subject.session.settings.view.phase;
        let measured = renderer.measure(&subject.draft, Method::Folded, phase)?;
        let still = fitted_shot(subject, &measured.product, size_px);
        if let Some(output) = output {
            let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
            output.line(format!("{}, {profile} profile", measured.report.adapter));
            output.key("adapter", measured.report.adapter);
            output.key("profile", profile);
        }
        let changes = DraftChanger::new(&subject.draft);
        Ok(Self { renderer, subject: subject.clone(), still, changes })
    }

    /// Returns no ratio if the benchmark needs a kind of knob or a worn part, and the figure has none.
    pub fn run(&mut self, benchmark: Benchmark) -> Fallible<Vec<Ratio>> {
        let (draft, still) = (self.subject.draft.clone(), self.still);
        let [frame, interactive] =
            [Quality::OneSample, Quality::Interactive].map(|quality| Shot { quality, ..still });
        // Everything is compiled before the clock starts.
        self.time(&draft, Method::Plain, &frame.coarser(64))?;
        self.time(&draft, Method::Folded, &still.coarser(16))?;
        self.renderer.prepare(&draft, Method::Live, KernelSet::All)?;
        self.time(&draft, Method::Live, &frame)?;
        // The first picture after a change is as coarse as the studio would make it.
        let (took, drawn) = self.time(&draft, Method::Live, &frame)?;
        let factor = downscale_factor(took);
        let sketch_factor = if drawn.report.is_software {
            sketch_downscale_factor(frame.size_px.element_product())
        } else {
            1
        };
        let (coarse, first) = (frame.coarser(factor), interactive.coarser(factor));
        // Both sides end with the same picture: one recompiles for the change, and one does not.
        let folded_and_live = |bench: &mut Self, changed: Draft| {
            let folded = bench.time(&changed, Method::Folded, &coarse)?.0;
            Ok([folded, bench.time(&changed, Method::Live, &first)?.0])
        };
        let drag = |bench: &mut Self| bench.changes.dragged().unwrap_or_else(|| draft.clone());
        let can_drag = DraftChanger::new(&draft).dragged().is_some();
        Ok(vec![match benchmark {
            Benchmark::Frame => self.ratio("frame", 3..=15, |bench| {
                let plain = bench.time(&draft, Method::Plain, &frame)?.0;
                Ok([plain, bench.time(&draft, Method::Folded, &frame)?.0])
            })?,
            Benchmark::Still => self.against_plain("still", 1..=3, |bench, method| {
                bench.time(&draft, method, &still).map(|(took, drawn)| (took, drawn.product))
            })?,
            Benchmark::Drag | Benchmark::Knob | Benchmark::Waits if !can_drag => {
                return Ok(Vec::new());
            }
            Benchmark::Drag => self.ratio("drag", 3..=5, |bench| {
                let moved = drag(bench);
                folded_and_live(bench, moved)
            })?,
            Benchmark::Knob => self.ratio("knob", 3..=15, |bench| {
                let moved = drag(bench);
                Ok([bench.time(&moved, Method::Live, &interactive)?.0, KNOB_TARGET])
            })?,
            Benchmark::Knobs => return self.drag_every_knob(&interactive),
            Benchmark::Work => return self.count_work(&frame),
            Benchmark::Color if self.changes.recolored().is_none() => return Ok(Vec::new()),
            Benchmark::Color => self.ratio("color", 15..=15, |bench| {
                let recolored = bench.changes.recolored().unwrap_or_else(|| draft.clone());
                Ok([bench.time(&recolored, Method::Live, &interactive)?.0, KNOB_TARGET])
            })?,
            Benchmark::Light => {
                let look = Look::new(&self.subject.session.settings, &draft.figure);
                let mut lights = Light::VARIANTS.iter().cycle();
                self.ratio("light", 19..=19, |bench| {
                    let light = lights.next().copied().unwrap_or_default();
                    let shot = Shot {
                        lighting: light.lighting_at_yaw(look.angles.yaw_deg),
                        ..interactive
                    };
                    Ok([bench.time(&draft, Method::Live, &shot)?.0, KNOB_TARGET])
                })?
            }
            Benchmark::Waits => {
                let on_ground = Shot { ground: Some(Rgb([128; 3])), ..first };
                let waits = (0..9).map(|_| {
                    let moved = drag(self);
                    Ok(self.time(&moved, Method::Live, &on_ground)?.1.report.waits)
                });
                let over = median(waits.collect::<Fallible<_>>()?).into();
                Ratio { name: "waits", over, under: WAITS_TARGET, unit: "waits", psnr_db: None }
            }
            Benchmark::Number => {
                // The first change brings new code. The second compiles the program that reads
                // literals from a buffer, which serves every later one.
                for changed in [self.changes.with_new_literal(), self.changes.with_new_literal()] {
                    self.renderer.prepare(&changed, Method::Live, KernelSet::All)?;
                    self.time(&changed, Method::Live, &first)?;
                }
                self.ratio("number", 3..=5, |bench| {
                    let changed = bench.changes.with_new_literal();
                    folded_and_live(bench, changed)
                })?
            }
            // The time runs to the first picture of new code, as the studio draws it after a save.
            Benchmark::Edit => self.against_plain("edit", 3..=9, |bench, method| {
                let edited = bench.changes.edited();
                timed(|| {
                    preflight(&mut bench.renderer, &edited, method)?;
                    Ok(bench
                        .renderer
                        .draw(&edited, method, &interactive.coarser(factor.max(sketch_factor)))?
                        .product)
                })
            })?,
            Benchmark::Outfit if draft.figure.outfit.pieces.len() < 2 => return Ok(Vec::new()),
            Benchmark::Outfit => self.against_bare("outfit", [&draft, &draft.piece(0)], &frame)?,
            Benchmark::Shapes => {
                let covered =
                    super::shapes::covered(&mut self.renderer, &draft, frame.phase, SHAPE_COUNT)?;
                self.against_bare("shapes", [&covered, &draft], &frame)?
            }
            Benchmark::Study => self.ratio("study", 3..=3, |it| it.time_a_study_and_a_board())?,
        }])
    }

    /// Returns the time of the first draft's frame over that of the second's.
    fn against_bare(
        &mut self,
        name: &'static str,
        drafts: [&Draft; 2],
        frame: &Shot,
    ) -> Fallible<Ratio> {
        self.ratio(name, 5..=15, |bench| {
            // The first frame after a switch of figure also sends it to the child and
            // prepares it, so the second one is timed.
            let mut time = |draft| -> Fallible<Duration> {
                bench.time(draft, Method::Folded, frame)?;
                Ok(bench.time(draft, Method::Folded, frame)?.0)
            };
            Ok([time(drafts[0])?, time(drafts[1])?])
        })
    }

    /// Drags each number knob in turn, and returns the median and the worst of those that change the
    /// figure's shape.
    fn drag_every_knob(&mut self, shot: &Shot) -> Fallible<Vec<Ratio>> {
        let mut times = Vec::new();
        for index in 0..self.subject.draft.figure.knobs.len() {
            let mut frames = Vec::new();
            for step in 1..=DRAGGED_FRAMES {
                let Some(moved) = self.changes.moved(index, DRAG_STEP * f64::from(step)) else {
                    break;
                };
                let (took, drawn) = self.time(&moved, Method::Live, shot)?;
                // The first frame also undoes the last knob.
                frames.extend((step > 1 && !drawn.report.reused_geometry).then_some(took));
            }
            if !frames.is_empty() {
                let took = median(frames);
                log::info!("A frame of `{}` takes {took:?}", self.subject.draft.knob(index).0.name);
                times.push(took);
            }
        }
        let Some(&worst) = times.iter().max() else { return Ok(Vec::new()) };
        let both = [("knobs_median", median(times)), ("knobs_worst", worst)];
        Ok(both.map(|(name, took)| Ratio::from_times(name, took, KNOB_TARGET)).into())
    }

    /// Counts the work of the plain renderer and of the live one, for each pixel that the figure covers.
    fn count_work(&mut self, shot: &Shot) -> Fallible<Vec<Ratio>> {
        let draft = &self.subject.draft;
        let picture = self.renderer.draw(draft, Method::Live, shot)?.product;
        let covered =
            picture.pixels().iter().filter(|pixel| pixel.alpha > 127).count().max(1) as f64;
        let plain = self.renderer.count_work(draft, Method::Plain, shot)?;
        let live = self.renderer.count_work(draft, Method::Live, shot)?;
        let ratio = |name, over: f64, under: f64| Ratio {
            name,
            over: over / covered,
            under: under / covered,
            unit: "a pixel",
            psnr_db: None,
        };
        Ok(vec![
            ratio("field_calls", plain.field_calls.into(), live.field_calls.into()),
            ratio("operations", plain.operations as f64, live.operations as f64),
        ])
    }

    fn time(&mut self, draft: &Draft, method: Method, shot: &Shot) -> Timed<Answer<Picture>> {
        timed(|| Ok(self.renderer.draw(draft, method, shot)?))
    }

    /// Times `draw` with the plain renderer and with the folded program, and compares the pictures.
    fn against_plain(
        &mut self,
        name: &'static str,
        rounds: RangeInclusive<usize>,
        draw: impl Fn(&mut Self, Method) -> Timed<Picture>,
    ) -> Fallible<Ratio> {
        let mut psnr_db = None;
        let ratio = self.ratio(name, rounds, |bench| {
            let (plain, tuned) = (draw(bench, Method::Plain)?, draw(bench, Method::Folded)?);
            psnr_db = Some(psnr(&plain.1, &tuned.1));
            Ok([plain.0, tuned.0])
        })?;
        Ok(Ratio { psnr_db, ..ratio })
    }

    /// Times the work of the `study` and `board` commands, from the start of a child to the PNG. The
    /// shader cache is on, since compiling would otherwise be half of the board's time.
    fn time_a_study_and_a_board(&self) -> Fallible<[Duration; 2]> {
        let mut subject = self.subject.clone();
        subject.session.settings.board.distances_m = STUDY_DISTANCES_M.into();
        let (draft, settings) = (&subject.draft, &subject.session.settings);
        let renderer = || Renderer::new(ChildProcess::new(LaunchOptions::for_this_program()));
        let study = || {
            let study = Study::run(&mut renderer(), draft, settings, &|_, _| {})?;
            study.sheet(&draft.figure.name)?.picture.to_png()
        };
        let (subjects, rows) = (std::slice::from_ref(&subject), Arrangement::CellsAlone);
        let board = || {
            size_board(&mut renderer(), subjects, &settings.board, rows, &|_| {})?.picture.to_png()
        };
        board()?;
        Ok([timed(study)?.0, timed(board)?.0])
    }

    /// Repeats `round`, which times both sides, and returns the ratio of their medians.
    fn ratio(
        &mut self,
        name: &'static str,
        rounds: RangeInclusive<usize>,
        mut round: impl FnMut(&mut Self) -> Fallible<[Duration; 2]>,
    ) -> Fallible<Ratio> {
        let (started, mut times) = (Instant::now(), Vec::new());
        while times.len() < *rounds.start()
            || (times.len() < *rounds.end() && started.elapsed() < TIME_LIMIT)
        {
            times.push(round(self)?);
        }
        let [over, under] = [0, 1].map(|side| median(times.iter().map(|it| it[side]).collect()));
        Ok(Ratio::from_times(name, over, under))
    }
}

/// Returns the peak signal-to-noise ratio of two pictures over mid grey.
fn psnr(a: &Picture, b: &Picture) -> f64 {
    let seen = |picture: &Picture| -> Vec<u8> {
        picture.pixels().iter().flat_map(|pixel| pixel.over(Rgb([128; 3])).0).collect()
    };
    let (a, b) = (seen(a), seen(b));
    let squared: f64 = a.iter().zip(&b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / squared.max(1.0)).log10()
}
