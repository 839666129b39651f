//! The speed ratios. Both sides of each are timed in turn, in one run, with the shader cache off.
//!
//! Times are taken in the parent, from sending a request to holding its pixels.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::Ratio;
use super::changes::Changes;
use crate::board::size_board::{Arrangement, size_board};
use crate::board::study::Study;
use crate::board::{Look, trial};
use crate::child::{ChildProcess, Launch};
use crate::cli::{args::Race, output::Output};
use crate::color::Rgb;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Answer, Kernels, Method, Quality, Renderer, Shot, coarseness};
use crate::view::Camera;
use crate::workbench::Subject;

/// After this, a race runs only its least rounds: one plain still of a large rig takes minutes in
/// software.
const LONGEST_RACE: Duration = Duration::from_secs(20);
/// What `knob` and `waits` are set over.
const KNOB_TARGET: Duration = Duration::from_millis(8);
const WAITS_TARGET: f64 = 2.0;
const STUDY_DISTANCES_M: [f32; 2] = [5.0, 12.0];

pub fn uncached_renderer() -> Renderer {
    let launch = Launch { without_shader_cache: true, ..Launch::of_this_program() };
    Renderer::new(ChildProcess::new(launch))
}

pub struct Racer {
    renderer: Renderer,
    subject: Subject,
    still: Shot,
    changes: Changes,
}

fn timed<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<(Duration, T)> {
    let started = Instant::now();
    work().map(|result| (started.elapsed(), result))
}

pub fn median<T: Ord>(mut values: Vec<T>) -> T {
    values.sort();
    values.swap_remove(values.len() / 2)
}

impl Racer {
    /// It names its adapter and its build to `output`.
    pub fn of(subject: &Subject, size_px: UVec2, output: Option<&mut Output>) -> Fallible<Self> {
        let mut renderer = uncached_renderer();
        let look = Look::of(&subject.session.settings, &subject.draft.figure);
        let measured = renderer.measure(&subject.draft, Method::Folded, look.phase)?;
        let still = look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px);
        if let Some(output) = output {
            let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
            output.line(format!("{}, {profile} profile", measured.report.adapter));
            output.key("adapter", measured.report.adapter);
            output.key("profile", profile);
        }
        Ok(Self { renderer, subject: subject.clone(), still, changes: Changes::to(&subject.draft) })
    }

    /// `None` for a drag of a figure with no number knob, and for the outfit of a bare one.
    pub fn run(&mut self, race: Race) -> Fallible<Option<Ratio>> {
        let (draft, still) = (self.subject.draft.clone(), self.still);
        let [frame, glimpse] =
            [Quality::OneSample, Quality::Glimpse].map(|quality| Shot { quality, ..still });
        // Everything is compiled before the clock starts. The first picture is as coarse as the studio's.
        self.time(&draft, Method::Plain, &frame.coarser(64))?;
        self.time(&draft, Method::Folded, &still.coarser(16))?;
        self.renderer.prepare(&draft, Method::Live, Kernels::All)?;
        self.time(&draft, Method::Live, &frame)?;
        let times = coarseness(self.time(&draft, Method::Live, &frame)?.0);
        let (coarse, first) = (frame.coarser(times), glimpse.coarser(times));
        // Both sides end with the same picture: one after folding anew, one without.
        let rebuild_and_not = |racer: &mut Self, changed: Draft| {
            let folded = racer.time(&changed, Method::Folded, &coarse)?.0;
            Ok([folded, racer.time(&changed, Method::Live, &first)?.0])
        };
        let dragged = |racer: &mut Self| racer.changes.dragged().unwrap_or_else(|| draft.clone());
        Ok(Some(match race {
            Race::Frame => self.race("frame", 3..=15, |racer| {
                let plain = racer.time(&draft, Method::Plain, &frame)?.0;
                Ok([plain, racer.time(&draft, Method::Folded, &frame)?.0])
            })?,
            Race::Still => {
                let mut psnr_db = None;
                let ratio = self.race("still", 1..=3, |racer| {
                    let plain = racer.time(&draft, Method::Plain, &still)?;
                    let ours = racer.time(&draft, Method::Folded, &still)?;
                    psnr_db = Some(psnr(&plain.1.product, &ours.1.product));
                    Ok([plain.0, ours.0])
                })?;
                Ratio { psnr_db, ..ratio }
            }
            Race::Drag | Race::Knob | Race::Waits if self.changes.dragged().is_none() => {
                return Ok(None);
            }
            Race::Drag => self.race("drag", 3..=5, |racer| {
                let moved = dragged(racer);
                rebuild_and_not(racer, moved)
            })?,
            Race::Knob => self.race("knob", 3..=15, |racer| {
                let moved = dragged(racer);
                Ok([racer.time(&moved, Method::Live, &glimpse)?.0, KNOB_TARGET])
            })?,
            Race::Waits => {
                let on_ground = Shot { ground: Some(Rgb([128; 3])), ..first };
                let waits = (0..9).map(|_| {
                    let moved = dragged(self);
                    Ok(self.time(&moved, Method::Live, &on_ground)?.1.report.waits)
                });
                let over = median(waits.collect::<Fallible<_>>()?).into();
                Ratio { name: "waits", over, under: WAITS_TARGET, unit: "waits", psnr_db: None }
            }
            Race::Number => {
                // The first brings new code, and the second is the one compile that a file may cost.
                for retuned in [self.changes.retuned(), self.changes.retuned()] {
                    self.renderer.prepare(&retuned, Method::Live, Kernels::All)?;
                    self.time(&retuned, Method::Live, &first)?;
                }
                self.race("number", 3..=5, |racer| {
                    let retuned = racer.changes.retuned();
                    rebuild_and_not(racer, retuned)
                })?
            }
            Race::Edit => {
                let mut psnr_db = None;
                let ratio = self.race("edit", 3..=9, |racer| {
                    let plain = racer.time_an_edit(Method::Plain, &first)?;
                    let ours = racer.time_an_edit(Method::Folded, &first)?;
                    psnr_db = Some(psnr(&plain.1, &ours.1));
                    Ok([plain.0, ours.0])
                })?;
                Ratio { psnr_db, ..ratio }
            }
            Race::Outfit if draft.figure.outfit.pieces.is_empty() => return Ok(None),
            Race::Outfit => {
                let bare = draft.piece(0);
                self.race("outfit", 5..=15, |racer| {
                    // A change of figure sends and surveys it anew, which is no part of a frame.
                    let mut time = |draft| -> Fallible<Duration> {
                        racer.time(draft, Method::Folded, &frame)?;
                        Ok(racer.time(draft, Method::Folded, &frame)?.0)
                    };
                    Ok([time(&draft)?, time(&bare)?])
                })?
            }
            Race::Study => self.race("study", 3..=3, |racer| racer.time_a_study_and_a_board())?,
        }))
    }

    fn time(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
    ) -> Fallible<(Duration, Answer<Picture>)> {
        timed(|| Ok(self.renderer.draw(draft, method, shot)?))
    }

    /// As in the studio after a save.
    fn time_an_edit(&mut self, method: Method, shot: &Shot) -> Fallible<(Duration, Picture)> {
        let edited = self.changes.edited();
        timed(|| {
            trial(&mut self.renderer, &edited, method)?;
            Ok(self.renderer.draw(&edited, method, shot)?.product)
        })
    }

    /// Each from a new child to its PNG, as the commands go. The shader cache is on, or compiling
    /// would be half of the board's time.
    fn time_a_study_and_a_board(&self) -> Fallible<[Duration; 2]> {
        let mut subject = self.subject.clone();
        subject.session.settings.board.distances_m = STUDY_DISTANCES_M.into();
        let (draft, settings) = (&subject.draft, &subject.session.settings);
        let renderer = || Renderer::new(ChildProcess::new(Launch::of_this_program()));
        let study = || {
            Study::run(&mut renderer(), draft, settings, &|_, _| {})?
                .sheet(&draft.figure.name)?
                .picture
                .to_png()
        };
        let (subjects, rows) = (std::slice::from_ref(&subject), Arrangement::CellsAlone);
        let board = || {
            size_board(&mut renderer(), subjects, &settings.board, rows, &|_| {})?.picture.to_png()
        };
        board()?;
        Ok([timed(study)?.0, timed(board)?.0])
    }

    fn race(
        &mut self,
        name: &'static str,
        rounds: RangeInclusive<usize>,
        mut round: impl FnMut(&mut Self) -> Fallible<[Duration; 2]>,
    ) -> Fallible<Ratio> {
        let (started, mut times) = (Instant::now(), Vec::new());
        while times.len() < *rounds.start()
            || (times.len() < *rounds.end() && started.elapsed() < LONGEST_RACE)
        {
            times.push(round(self)?);
        }
        let [over, under] =
            [0, 1].map(|side| median(times.iter().map(|pair| pair[side]).collect()));
        Ok(Ratio::of_times(name, over, under))
    }
}

/// The peak signal-to-noise ratio of two pictures over mid grey.
fn psnr(a: &Picture, b: &Picture) -> f64 {
    let seen = |picture: &Picture| -> Vec<u8> {
        picture.pixels().iter().flat_map(|pixel| pixel.over(Rgb([128; 3])).0).collect()
    };
    let (a, b) = (seen(a), seen(b));
    let squared: f64 = a.iter().zip(&b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / squared.max(1.0)).log10()
}
