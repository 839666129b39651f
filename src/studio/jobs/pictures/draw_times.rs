//! Estimates how coarse a slot's first picture must be to arrive at once, from recent drawing
//! times.

use std::collections::HashMap;
use std::time::Duration;

use super::request::SlotKey;
use crate::render::{INSTANT_FRAME_TIME, downscale_factor, sketch_downscale_factor};

/// The time that one pixel takes on a software adapter, until there is a measurement.
const SOFTWARE_PIXEL_TIME: Duration = Duration::from_nanos(370);
/// A picture this small is never coarse. It would show nothing, and most of its time is the survey,
/// which the first picture of a pose must take anyway.
const ALWAYS_FULL_PIXELS: u32 = 200 * 200;
/// Nor is a picture in which the figure spans no more than this, as in the board's farthest cell.
/// The room round the figure costs little.
const ALWAYS_FULL_SPAN_PX: u32 = 256;

#[derive(Default)]
pub struct DrawTimes {
    pub is_software: bool,
    /// The estimated time of a full-size picture with one sample a pixel, for each slot.
    full_costs: HashMap<SlotKey, Duration>,
}

impl DrawTimes {
    /// Returns by how many times to shrink each side of the slot's first picture. One that
    /// `is_sketched` comes before the program's fast kernels. The figure is `span_px` across.
    pub fn downscale(&self, slot: SlotKey, pixels: u32, span_px: u32, is_sketched: bool) -> u32 {
        let least =
            if is_sketched && self.is_software { sketch_downscale_factor(pixels) } else { 1 };
        if pixels <= ALWAYS_FULL_PIXELS || span_px <= ALWAYS_FULL_SPAN_PX {
            return least;
        }
        let guess = if self.is_software { SOFTWARE_PIXEL_TIME * pixels } else { Duration::ZERO };
        downscale_factor(self.full_costs.get(&slot).copied().unwrap_or(guess)).max(least)
    }

    /// Updates a slot's estimate from the time of one picture. It may fall freely, but its rise
    /// is limited, except for a full-size picture on a software adapter.
    pub fn learn(&mut self, slot: SlotKey, downscale: u32, drawing: Duration) {
        let most = match self.full_costs.get(&slot) {
            // Part of a coarse picture's time is overhead, so scaling it up overestimates.
            Some(earlier) if downscale > 1 => earlier.mul_f32(1.02),
            _ if self.is_software => Duration::MAX,
            // A GPU goes coarse only after several slow pictures in a row, and not for a hiccup.
            earlier => earlier.map_or(INSTANT_FRAME_TIME, |&earlier| {
                earlier.max(INSTANT_FRAME_TIME).mul_f32(1.4)
            }),
        };
        self.full_costs.insert(slot, (drawing * downscale.pow(2)).min(most));
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&SlotKey) -> bool) {
        self.full_costs.retain(|slot, _| is_wanted(slot));
    }
}

#[test]
fn a_fast_adapter_is_never_coarse_even_after_a_hiccup_and_a_slow_one_becomes_so() {
    let slot = SlotKey::present(super::PictureSlot::Viewport);
    let (mut times, pixels) = (DrawTimes::default(), 3840 * 2160);
    for drawing_ms in [400, 9, 9, 300, 300, 9, 300, 300, 300] {
        assert_eq!(times.downscale(slot, pixels, 2000, false), 1);
        times.learn(slot, 1, Duration::from_millis(drawing_ms));
    }
    assert_eq!(times.downscale(slot, pixels, 2000, false), 2);
    assert_eq!(
        DrawTimes { is_software: true, ..DrawTimes::default() }
            .downscale(slot, pixels, 2000, false),
        6
    );
}

#[test]
fn a_far_figure_is_never_coarse_however_much_room_its_cell_has() {
    let slot = SlotKey::present(super::PictureSlot::Cell(2));
    let mut times = DrawTimes { is_software: true, ..DrawTimes::default() };
    times.learn(slot, 1, Duration::from_millis(200));
    let downscale = |span_px| times.downscale(slot, 400 * 400, span_px, false);
    assert_eq!([200, 380].map(downscale), [1, 3]);
}
