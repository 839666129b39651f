//! The commands that open a window: `studio` and `bench --window`.

use std::time::Duration;

use super::args::{Benchmark, StudioArgs};
use super::bench::{Ratio, SpeedBench, median};
use super::invocation::Invocation;
use super::output::Output;
use crate::diagnostic::Fallible;
use crate::limits::CODE_PANE_BYTES;
use crate::studio::{self, Start};

/// The memory budget of the studio with its children. The `memory` ratio is measured against it.
const ALLOWED_BYTES: u64 = 800_000_000;
/// The denominator of the ratios of `bench --tour`.
const TOUR_BYTES: u64 = 1_000_000_000;
/// One frame of a screen at 60 Hz.
const SCREEN_FRAME: Duration = Duration::from_micros(16_667);

impl Invocation<'_> {
    pub fn studio(&mut self, flags: &StudioArgs, on_failure: fn(&str)) -> Fallible<()> {
        let subject = flags.subject.as_deref();
        let (workbench, as_json) = (self.workbench(subject), self.arguments.json);
        let mut start = Start::from_argument(&workbench, subject)?;
        if !self.arguments.set.is_empty() || !self.arguments.wear.is_empty() {
            let changed = self.subject(subject.unwrap_or(&workbench.first_figure()))?;
            start = Start::Exactly(Box::new(changed));
        }
        studio::open(workbench, start, move |error| {
            on_failure(&error.to_string());
            Output::new(as_json, false).finish(Err(error));
        })
    }

    pub fn bench_tour(&mut self) -> Fallible<()> {
        let rounds = studio::bench_tour()?;
        let [first, second] =
            rounds.each_ref().map(|bytes| bytes.iter().copied().max().unwrap_or(0));
        let [[_, first_rest], [at_end, at_rest]] =
            rounds.each_ref().map(|bytes| bytes.last_chunk().copied().unwrap_or_default());
        let ratios = [
            Ratio::from_bytes("tour_end", at_end, TOUR_BYTES),
            Ratio::from_bytes("tour_most", first.max(second), TOUR_BYTES),
            Ratio::from_bytes("tour_growth", second, first),
            Ratio::from_bytes("tour_rest", at_rest, TOUR_BYTES),
            Ratio::from_bytes("tour_rest_growth", at_rest, first_rest),
        ];
        self.output.key("ratios", ratios.map(|ratio| ratio.report("studio", &self.output)));
        Ok(())
    }

    pub fn bench_typing(&mut self) -> Fallible<()> {
        let [short, long] = [CODE_PANE_BYTES / 10, CODE_PANE_BYTES].map(studio::bench_typing);
        let (short, long) = (median(short?), median(long?));
        let ratios = [
            Ratio::from_times("keystroke", long, SCREEN_FRAME),
            Ratio::from_times("keystroke_growth", long, short),
        ];
        self.output.key("ratios", ratios.map(|ratio| ratio.report("studio", &self.output)));
        Ok(())
    }

    pub fn bench_window(&mut self, name: Option<&String>) -> Fallible<()> {
        let name = name.cloned().unwrap_or_else(|| self.workbench(None).first_figure());
        let subject = self.subject(&name)?;
        let mut bench = SpeedBench::new(&subject, glam::UVec2::splat(512), Some(&mut self.output))?;
        let frames = bench.run(Benchmark::Frame)?;
        let plain_frame =
            Duration::from_secs_f64(frames.first().map_or(0.0, |ratio| ratio.over / 1e3));
        let found = studio::bench_window(subject)?;
        let ratios = [
            Ratio::from_times("window_frame", found.frame, plain_frame),
            Ratio::from_times("window_picture", found.picture, plain_frame),
            Ratio::from_times("idle", found.idle_cpu_time, found.idle),
            Ratio::from_bytes("memory", found.most_bytes, ALLOWED_BYTES),
            Ratio::from_bytes("reloads", found.reloaded_bytes[1], found.reloaded_bytes[0]),
        ];
        self.output.key("ratios", ratios.map(|ratio| ratio.report(&name, &self.output)));
        let rates = [
            ("frames", found.frames_per_s),
            ("full_pictures", found.full_per_s),
            ("coarse_pictures", found.coarse_per_s),
        ];
        for (kind, rate) in rates {
            self.output.line(format!("{name:10} {kind:16}{rate:6.1} a second, in a drag"));
            self.output.key(&format!("{kind}_per_s"), rate);
        }
        Ok(())
    }
}
