//! What decides how a draft's sprite looks, and what its size is a measure of.

use crate::draft::Draft;
use crate::knob::sprite::SpriteSettings;
use crate::rig::RigLayout;
use crate::view::{Angles, Light, Measure, Settings};

const DEFAULT_HANDOFF_PX: u32 = 10;

/// Everything that decides a sprite, other than the draft and the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteOptions {
    pub angles: Angles,
    pub phase: f32,
    pub light: Light,
    pub back_light: bool,
    /// The least size that is rendered. If set, it overrides the one in the figure's knob file.
    pub handoff_px: Option<u32>,
    pub with_normals: bool,
}

impl SpriteOptions {
    pub fn from_settings(settings: &Settings, figure: &SpriteSettings) -> Self {
        let pixels = &settings.pixels;
        Self {
            angles: pixels.angles(figure.yaw_deg),
            phase: settings.view.phase,
            light: settings.light,
            back_light: pixels.back_light,
            handoff_px: pixels.handoff_px,
            with_normals: false,
        }
    }

    /// Returns the least size at which `draft` is rendered.
    pub fn handoff_px(&self, draft: &Draft) -> u32 {
        self.handoff_px.or(draft.figure.settings.sprite.handoff_px).unwrap_or(DEFAULT_HANDOFF_PX)
    }
}

/// Returns the sprite measure: the length that the figure's knob file names, or else its height.
pub fn measure_m(draft: &Draft, layout: Option<&RigLayout>, measure: &Measure) -> f32 {
    let named = draft.figure.settings.sprite.measure_m.as_ref();
    let named_m = named.and_then(|quantity| draft.quantity(quantity, layout));
    named_m.unwrap_or_else(|| measure.framed_bounds().size_m().y.max(1e-4))
}
