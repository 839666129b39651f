//! The progress bar of a long command. Only a terminal gets it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const STEPS: u16 = 1000;
const TICK: Duration = Duration::from_millis(250);

/// Shows a bar while `work` runs. That gets a function to call with its progress, from 0 to 1.
pub fn with_progress<T>(doing: &str, work: impl FnOnce(&dyn Fn(f32)) -> T) -> T {
    let style =
        ProgressStyle::with_template("{msg} [{bar:28}] {percent}%, {elapsed} (Ctrl+C cancels)");
    let bar = ProgressBar::new(STEPS.into())
        .with_style(style.expect("the template is sound").progress_chars("=> "))
        .with_message(crate::text::one_line(doing).to_string())
        .with_finish(ProgressFinish::AndClear);
    // The clock runs also while a compile reports nothing.
    bar.enable_steady_tick(TICK);
    work(&|share| bar.set_position((share * f32::from(STEPS)) as u64))
}
