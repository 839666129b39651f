//! How long a child has been silent, less the time for which a busy machine has kept it from running.
//!
//! A child at low priority may get a tenth of a processor while another program renders. Counted by the
//! clock, a second's work would then look like a hang, and the figure would be blamed.

use std::time::Duration;

/// How often a silent child's processor time is looked at.
const SAMPLE_GAP: Duration = Duration::from_secs(1);
/// The least share of the clock's time that counts, so that a child that is blocked is given up too.
const LEAST_SHARE: f32 = 0.1;

#[derive(Default)]
pub struct Silence {
    counted: Duration,
    since_sample: Duration,
    processor_time: Option<Duration>,
}

impl Silence {
    pub fn length(&self) -> Duration {
        self.counted + self.since_sample
    }

    /// Adds time by the clock. `processor_time` gives the child's total so far, or `None` while it may be
    /// waiting for a graphics card, when all of the time counts.
    pub fn add(&mut self, waited: Duration, processor_time: impl FnOnce() -> Option<Duration>) {
        self.since_sample += waited;
        if self.since_sample < SAMPLE_GAP {
            return;
        }
        let (gap, now) = (std::mem::take(&mut self.since_sample), processor_time());
        let worked = now.zip(self.processor_time).map(|(now, before)| now.saturating_sub(before));
        self.counted += worked.map_or(gap, |worked| worked.clamp(gap.mul_f32(LEAST_SHARE), gap));
        self.processor_time = now;
    }
}

#[test]
fn only_the_time_for_which_a_child_could_work_counts() {
    let after_a_minute = |share: Option<f32>| {
        let mut silence = Silence::default();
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
