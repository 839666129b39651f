//! The commands that open a window.

use std::time::Duration;

use super::args::Race;
use super::bench::{Racer, Ratio};
use super::invocation::Invocation;
use super::output::Output;
use crate::diagnostic::Fallible;
use crate::studio::{self, Start};

const ALLOWED_BYTES: u64 = 800_000_000;

impl Invocation<'_> {
    pub fn studio(&mut self, subject: Option<&str>, tell: fn(&str)) -> Fallible<()> {
        let (workbench, as_json) = (self.workbench(subject), self.arguments.json);
        let mut start = Start::of(&workbench, subject)?;
        if !self.arguments.set.is_empty() || !self.arguments.wear.is_empty() {
            let turned = self.subject(subject.unwrap_or(&workbench.first_figure()))?;
            start = Start::Exactly(Box::new(turned));
        }
        studio::open(workbench, start, move |error| {
            tell(&error.to_string());
            Output::new(as_json).finish(Err(error));
        })
    }

    pub fn bench_window(&mut self, written: Option<&String>) -> Fallible<()> {
        let written = written.cloned().unwrap_or_else(|| self.workbench(None).first_figure());
        let subject = self.subject(&written)?;
        let frames = Racer::of(&subject, glam::UVec2::splat(512), Some(&mut self.output))?
            .run(Race::Frame)?;
        let plain_frame = Duration::from_secs_f64(frames.map_or(0.0, |ratio| ratio.over / 1e3));
        let found = studio::rehearse(subject)?;
        let ratios = [
            Ratio::of_times("window_frame", found.frame, plain_frame),
            Ratio::of_times("window_picture", found.picture, plain_frame),
            Ratio::of_times("idle", found.idle_work, found.idle),
            Ratio::of_bytes("memory", found.most_bytes, ALLOWED_BYTES),
            Ratio::of_bytes("reloads", found.reloaded_bytes[1], found.reloaded_bytes[0]),
        ];
        self.output.key("ratios", ratios.map(|ratio| ratio.report(&written, &self.output)));
        let rates = [
            ("frames", found.frames_per_s),
            ("full_pictures", found.full_per_s),
            ("coarse_pictures", found.coarse_per_s),
        ];
        for (name, rate) in rates {
            self.output.line(format!("{written:10} {name:16}{rate:6.1} a second, in a drag"));
            self.output.key(&format!("{name}_per_s"), rate);
        }
        Ok(())
    }
}
