//! Places the herds, on a jittered grid.

use glam::{DVec2, IVec2, Vec2};

use super::pyramid::{LevelWindow, pixel_of, px_per_m};
use crate::render::{CHUNK_PX, Plot};
use crate::view::PixelBox;

/// Herds lie near the points of a grid this wide, with one at the origin.
const SPACING_M: f64 = 3400.0;
const JITTER_M: f64 = 700.0;
/// The share of the grid's points that have a herd.
const INHABITED: f32 = 0.75;
/// No animal stands further than this from the middle of its site.
pub const REACH_M: f64 = 950.0;
/// No sprite reaches further than this from its feet on level 0, and no nudged dot on any level.
pub const SPRITE_REACH_PX: i32 = 300;
/// A herd looks for open ground on this level, where one chunk is 160 m across.
const GROUND_LEVEL: u32 = 5;

/// The point of the grid that a herd lies near. It identifies the herd, and seeds its layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HerdSite(pub IVec2);

/// A random number generator. It is not a crate's, since a seed must give the same herd in every
/// release.
pub struct SplitMix64(pub u64);

impl SplitMix64 {
    pub fn new(site: HerdSite, seed: u32) -> Self {
        let [x, y] = site.0.to_array().map(|along| u64::from(along.cast_unsigned()));
        Self((x << 32 | y) ^ u64::from(seed).wrapping_mul(0xd1b5_4a32_d192_ed03))
    }

    /// Returns a number from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f32) as usize % count
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(std::f32::consts::TAU * self.unit())
    }
}

/// Returns whether a dot may be nudged to this pixel. Only a random 30% of pixels qualify, or a
/// crowded herd would pack into stripes.
pub fn is_nudge_target(pixel: IVec2) -> bool {
    SplitMix64::new(HerdSite(pixel), 2).unit() < 0.3
}

impl HerdSite {
    /// Returns the sites whose herds may show in the window.
    pub fn all_near(window: LevelWindow) -> impl Iterator<Item = Self> {
        let [min_m, max_m] = [window.area.min - SPRITE_REACH_PX, window.area.max + SPRITE_REACH_PX]
            .map(|corner| corner.as_dvec2() / px_per_m(window.level));
        let min = ((min_m - REACH_M - JITTER_M) / SPACING_M).ceil().as_ivec2();
        let max = ((max_m + REACH_M + JITTER_M) / SPACING_M).floor().as_ivec2() + 1;
        let has_herd =
            |site: &Self| site.0 == IVec2::ZERO || SplitMix64::new(*site, 1).unit() < INHABITED;
        PixelBox { min, max }.points().map(Self).filter(has_herd)
    }

    pub fn middle_m(self) -> DVec2 {
        let mut random = SplitMix64::new(self, 0);
        let jitter = if self.0 == IVec2::ZERO {
            Vec2::ZERO
        } else {
            random.direction() * random.unit().sqrt()
        };
        self.0.as_dvec2() * SPACING_M + jitter.as_dvec2() * JITTER_M
    }

    /// Returns the chunk that tells this herd where the ground is open. It is centred on the site,
    /// and so is not on the grid of the chunks that are shown.
    pub fn ground_plot(self) -> Plot {
        let corner_px = pixel_of(self.middle_m(), GROUND_LEVEL) - CHUNK_PX as i32 / 2;
        Plot { level: GROUND_LEVEL, corner_px }
    }
}
