//! The speed ratios. Both sides of each are timed in turn, in one run, with the shader cache off.
//!
//! Times are taken in the parent, from sending a request to holding its pixels.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use serde_json::json;

use super::Job;
use crate::board::Look;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, Origin};
use crate::knob::{Kind, Value};
use crate::picture::Picture;
use crate::render::{Launch, Method, Quality, Renderer, Shot};
use crate::view::Camera;

const SIZE_PX: UVec2 = UVec2::splat(512);
/// The first picture after a change is this many times smaller along each side, as the studio's is.
const COARSE: u32 = 3;

/// No round starts after this, since one plain still of a large rig takes minutes in software.
const LONGEST_RACE: Duration = Duration::from_secs(12);

struct Ratio {
    name: &'static str,
    slow: Duration,
    fast: Duration,
    /// How near our picture is to the plain renderer's.
    psnr_db: Option<f64>,
}

struct Bench {
    renderer: Renderer,
    draft: Draft,
    still: Shot,
    /// Makes every change differ from those before it, so that nothing is remembered.
    changes: u32,
}

impl Job<'_> {
    pub(super) fn bench(&mut self, subjects: &[String]) -> Fallible<()> {
        let workbench = self.workbench(None);
        let is_head_of_family = |name: &String| {
            let own = workbench.names_in("knobs");
            workbench.figure(name).is_ok_and(|figure| {
                figure.knob_files.len() == 1
                    && (own.is_empty() || figure.knob_files[0].origin == Origin::Folder)
            })
        };
        let all: Vec<String> =
            workbench.figure_names().into_iter().filter(is_head_of_family).collect();
        let mut rows = Vec::new();
        for written in if subjects.is_empty() { &all } else { subjects } {
            let subject = self.subject(written)?;
            let launch = Launch { without_shader_cache: true, ..Launch::of_this_program() };
            let mut renderer = Renderer::new(launch);
            let look = Look::of(&subject.session.settings, &subject.draft.figure);
            let measured = renderer.measure(&subject.draft, Method::Folded, look.phase)?;
            if rows.is_empty() {
                self.output.line(format!(
                    "{}, {}×{}, medians",
                    measured.report.adapter, SIZE_PX.x, SIZE_PX.y
                ));
                self.output.key("adapter", &measured.report.adapter);
            }
            let still = look.shot(Camera::fitted(&measured.product, look.angles, SIZE_PX), SIZE_PX);
            for Ratio { name, slow, fast, psnr_db } in
                (Bench { renderer, draft: subject.draft, still, changes: 0 }).run()?
            {
                let value = slow.div_duration_f64(fast);
                let [slow_ms, fast_ms] = [slow, fast].map(|time| time.as_secs_f64() * 1e3);
                let likeness = psnr_db.map(|db| format!(", {db:.1} dB")).unwrap_or_default();
                self.output.line(format!(
                    "{written:12} {name:6}{value:7.1}   {slow_ms:.1} ms over {fast_ms:.1} ms{likeness}"
                ));
                rows.push(json!({
                    "name": name, "subject": written, "value": value,
                    "baseline_ms": slow_ms, "ours_ms": fast_ms, "psnr_db": psnr_db,
                }));
            }
        }
        self.output.key("ratios", rows);
        Ok(())
    }
}

impl Bench {
    fn run(mut self) -> Fallible<Vec<Ratio>> {
        let (draft, still) = (self.draft.clone(), self.still);
        let frame = Shot { quality: Quality::OneSample, ..still };
        let coarse = Shot {
            camera: frame.camera.scaled(1.0 / COARSE as f32),
            size_px: SIZE_PX / COARSE,
            ..frame
        };
        for method in [Method::Plain, Method::Folded, Method::Live] {
            self.time(&draft, method, &frame)?;
        }
        let mut ratios = vec![self.race("frame", 15, |bench| {
            Ok([
                bench.time(&draft, Method::Plain, &frame)?.0,
                bench.time(&draft, Method::Folded, &frame)?.0,
            ])
        })?];

        let mut psnr_db = None;
        let ratio = self.race("still", 3, |bench| {
            let (plain, ours) = (
                bench.time(&draft, Method::Plain, &still)?,
                bench.time(&draft, Method::Folded, &still)?,
            );
            psnr_db = Some(psnr(&plain.1, &ours.1));
            Ok([plain.0, ours.0])
        })?;
        ratios.push(Ratio { psnr_db, ..ratio });

        // Both sides end with the same coarse picture: one after folding anew, one without.
        if self.dragged().is_some() {
            ratios.push(self.race("drag", 5, |bench| {
                let moved = bench.dragged().unwrap_or_else(|| draft.clone());
                Ok([
                    bench.time(&moved, Method::Folded, &coarse)?.0,
                    bench.time(&moved, Method::Live, &coarse)?.0,
                ])
            })?);
        }
        ratios.push(self.race("edit", 3, |bench| {
            let (first, second) = (bench.edited(), bench.edited());
            Ok([
                bench.time(&first, Method::Plain, &frame)?.0,
                bench.time(&second, Method::Live, &coarse)?.0,
            ])
        })?);
        Ok(ratios)
    }

    fn time(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
    ) -> Fallible<(Duration, Picture)> {
        let started = Instant::now();
        let picture = self.renderer.draw(draft, method, shot)?.product;
        Ok((started.elapsed(), picture))
    }

    fn race(
        &mut self,
        name: &'static str,
        rounds: usize,
        mut round: impl FnMut(&mut Self) -> Fallible<[Duration; 2]>,
    ) -> Fallible<Ratio> {
        let (started, mut times) = (Instant::now(), Vec::new());
        while times.len() < rounds && started.elapsed() < LONGEST_RACE {
            times.push(round(self)?);
        }
        let [slow, fast] = [0, 1].map(|side| {
            let mut times: Vec<Duration> = times.iter().map(|pair| pair[side]).collect();
            times.sort();
            times[times.len() / 2]
        });
        Ok(Ratio { name, slow, fast, psnr_db: None })
    }

    /// The draft with its first number knob moved a little.
    fn dragged(&mut self) -> Option<Draft> {
        self.changes += 1;
        self.draft.knobs().enumerate().find_map(|(index, (knob, value))| {
            let Kind::Number { span, .. } = knob.kind else { return None };
            let moved = value.as_number()? + span.width() * 1e-3 * f64::from(self.changes);
            Some(self.draft.with(index, Value::Number(moved)))
        })
    }

    /// The draft as if one of its sources had been saved again with a change.
    fn edited(&mut self) -> Draft {
        self.changes += 1;
        let mut figure = (*self.draft.figure).clone();
        if let Some((_, source)) = figure.sources.last_mut() {
            source.file.text = format!("{}\n// Edit {}\n", source.file.text, self.changes).into();
        }
        Draft::new(&Arc::new(figure), &self.draft.values())
    }
}

/// The peak signal-to-noise ratio of two pictures over mid grey.
fn psnr(a: &Picture, b: &Picture) -> f64 {
    let seen = |picture: &Picture| -> Vec<u8> {
        picture
            .pixels()
            .iter()
            .flat_map(|pixel| pixel.over(crate::color::Rgb([128; 3])).0)
            .collect()
    };
    let (a, b) = (seen(a), seen(b));
    let squared: f64 = a.iter().zip(&b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / squared.max(1.0)).log10()
}
