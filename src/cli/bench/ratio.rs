//! One result of the benchmark, and the helpers that time its two sides.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use crate::cli::output::Output;
use crate::diagnostic::Fallible;

pub struct Ratio {
    pub name: &'static str,
    /// The numerator.
    pub over: f64,
    /// The denominator.
    pub under: f64,
    pub unit: &'static str,
    /// The peak signal-to-noise ratio between the two sides' pictures, if they were compared.
    pub psnr_db: Option<f64>,
}

/// How long some work took, and its result.
pub type Timed<T> = Fallible<(Duration, T)>;

pub fn timed<T>(work: impl FnOnce() -> Fallible<T>) -> Timed<T> {
    let started = Instant::now();
    work().map(|result| (started.elapsed(), result))
}

pub fn median<T: Ord>(mut values: Vec<T>) -> T {
    values.sort();
    values.swap_remove(values.len() / 2)
}

impl Ratio {
    pub fn from_times(name: &'static str, over: Duration, under: Duration) -> Self {
        let [over, under] = [over, under].map(|time| time.as_secs_f64() * 1e3);
        Self { name, over, under, unit: "ms", psnr_db: None }
    }

    pub fn from_bytes(name: &'static str, over: u64, under: u64) -> Self {
        Self { name, over: over as f64 / 1e6, under: under as f64 / 1e6, unit: "MB", psnr_db: None }
    }

    /// Prints the ratio's line, and returns its JSON.
    pub fn report(self, subject: &str, output: &Output) -> Json {
        let (value, Self { name, over, under, unit, psnr_db }) = (self.over / self.under, self);
        let likeness = psnr_db.map(|db| format!(", {db:.1} dB")).unwrap_or_default();
        let sides = format!("{over:.1} {unit} over {under:.1} {unit}{likeness}");
        output.line(format!("{subject:10} {name:14}{value:8.3}   {sides}"));
        json!({ "name": name, "subject": subject, "value": value, "over": over, "under": under, "unit": unit, "psnr_db": psnr_db })
    }
}
