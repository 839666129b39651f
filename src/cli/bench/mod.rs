//! The `bench` command. Each result is a *ratio* of two times or two amounts of memory, both taken
//! in one run, so that results from different machines can be compared.
//!
//! `speed` compares ways to draw one figure, and `growth` compares a job with one ten times as
//! large. docs/performance.md defines each ratio.

mod changes;
mod growth;
mod ratio;
mod shapes;
mod speed;

use super::args::{BenchArgs, Benchmark};
use super::invocation::Invocation;
use crate::diagnostic::{Fallible, Logged};
use crate::draft::FileOrigin;
use crate::workbench::WorkbenchFolder;
pub use ratio::Ratio;
#[cfg(feature = "window")]
pub use ratio::median;
pub use speed::SpeedBench;

impl Invocation<'_> {
    pub fn bench(&mut self, flags: &BenchArgs) -> Fallible<()> {
        let workbench = self.workbench(None);
        let subjects = match flags.subjects[..] {
            [] if flags.growth => vec![workbench.first_figure()],
            [] => workbench.benched_figures().unwrap_or_else(|| base_figures(&workbench)),
            _ => flags.subjects.clone(),
        };
        let benchmarks = if flags.only.is_empty() { &Benchmark::USUAL[..] } else { &flags.only };
        let mut rows = Vec::new();
        for name in &subjects {
            let subject = self.subject(name)?;
            let mut bench =
                SpeedBench::new(&subject, flags.size, rows.is_empty().then_some(&mut self.output))?;
            let report = |label, ratio: Ratio| ratio.report(label, &self.output);
            if flags.growth {
                let ratios = growth::all(&subject)?.into_iter();
                rows.extend(ratios.map(|(job, ratio)| report(job, ratio)));
            } else {
                for &benchmark in benchmarks {
                    rows.extend(bench.run(benchmark)?.into_iter().map(|ratio| report(name, ratio)));
                }
            }
        }
        self.output.key("ratios", rows);
        Ok(())
    }
}

/// Returns the figures that have a single knob file. If the folder has figures of its own, the
/// built-in ones are left out.
fn base_figures(workbench: &WorkbenchFolder) -> Vec<String> {
    let has_own = !workbench.names_in("knobs").is_empty();
    let is_base = |name: &String| {
        let Some(figure) = workbench.figure(name).or_log("bench a figure") else { return false };
        figure.knob_files.len() == 1
            && (!has_own || figure.knob_files[0].origin == FileOrigin::Folder)
    };
    workbench.figure_names().into_iter().filter(is_base).collect()
}
