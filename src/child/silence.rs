//! Times a child's silence, leaving out the time for which a busy machine kept it from running.
//!
//! A child at low priority may get a tenth of a CPU while another program renders. By the clock, a
//! second's work would then look like a hang, and the figure would be blamed.

use crate::limits::BACKGROUND_TIMEOUT_FACTOR;

use std::time::Duration;

/// How often a silent child's CPU time is sampled.
const SAMPLE_GAP: Duration = Duration::from_secs(1);

/// Measures the time since a child's last heartbeat.
#[derive(Default)]
pub struct SilenceTimer {
    /// The silence up to the last sample of CPU time.
    counted: Duration,
    /// The time by the clock since that sample.
    since_sample: Duration,
    /// The child's total CPU time at that sample.
    cpu_time: Option<Duration>,
}

impl SilenceTimer {
    pub fn length(&self) -> Duration {
        self.counted + self.since_sample
    }

    /// Adds time that has passed by the clock. `cpu_time` returns the child's total CPU time. If it
    /// returns `None`, as it does while the child may be waiting for a GPU, all the time counts.
    pub fn add(&mut self, waited: Duration, cpu_time: impl FnOnce() -> Option<Duration>) {
        self.since_sample += waited;
        if self.since_sample < SAMPLE_GAP {
            return;
        }
        let (gap, now) = (std::mem::take(&mut self.since_sample), cpu_time());
        let worked = now.zip(self.cpu_time).map(|(now, before)| now.saturating_sub(before));
        // A share of the wall-clock time always counts, so that a blocked child times out too.
        self.counted +=
            worked.map_or(gap, |worked| worked.clamp(gap.div_f32(BACKGROUND_TIMEOUT_FACTOR), gap));
        self.cpu_time = now;
    }
}

#[test]
fn only_the_time_for_which_a_child_could_work_counts() {
    let after_a_minute = |share: Option<f32>| {
        let mut silence = SilenceTimer::default();
        for second in 0..60 {
            silence.add(SAMPLE_GAP, || Some(SAMPLE_GAP.mul_f32(share? * second as f32)));
        }
        silence.length().as_secs_f32().round()
    };
    assert_eq!(
        [None, Some(2.0), Some(0.15), Some(0.0)].map(after_a_minute),
        [60.0, 60.0, 10.0, 7.0]
    );
}
