//! Makes a sprite from its samples. Each pixel takes the fragment that covers most of it. Tubes
//! that are too narrow to fill pixels are drawn as lines.

use glam::{IVec2, Vec3};

use super::palette::{RampId, TintTable};
use super::samples::{Fragment, HitGrid};
use super::sprite::SIDES;
use super::{Sprite, SpritePixel, Technique, accents, line};
use crate::rig::Tube;
use crate::view::PixelBox;

/// A pixel is drawn if the figure covers this share of it.
const SOLID_COVERAGE: f32 = 0.45;
/// Along a tube's centreline this share is enough, so that a narrow neck does not lose its head.
const BRIDGE_COVERAGE: f32 = 0.15;
/// The least sprite size that is dithered.
const DITHER_FROM_PX: u32 = 28;
/// The least sprite size that gets accents.
const ACCENTS_FROM_PX: u32 = 20;
/// The step of a wire on the viewer's side of the figure. One on the far side is a step darker.
const NEAR_WIRE_STEP: f32 = 3.0;
/// A limb that is this share of the sprite's size in front of the rest gets a contour round it.
const CONTOUR_DEPTH_SHARE: f32 = 0.05;

/// A pixel on a tube's centreline.
#[derive(Clone, Copy)]
pub struct LinePixel {
    pub at: IVec2,
    pub fragment: Fragment,
    /// Whether it may go over a pixel that lies behind it, and not only into a clear one.
    pub covers: bool,
}

/// A rendered sprite that still has its depths and positions, and its lines apart from the rest.
#[derive(Clone)]
pub struct FragmentGrid {
    pub canvas: PixelBox,
    /// The fragment that each pixel shows. Its step is a whole number.
    pixels: Vec<Option<Fragment>>,
    /// The centreline of each tube.
    pub lines: Vec<Vec<LinePixel>>,
}

fn to_pixel(fragment: Fragment) -> SpritePixel {
    SpritePixel::Shade { ramp: fragment.ramp, step: fragment.step.round() as u8 }
}

impl FragmentGrid {
    /// Picks each pixel's fragment, dithers or despeckles its step, and adds the accents.
    /// Each of `tubes` comes with the ramp to use where no sample has hit it.
    pub fn new(hits: &HitGrid, tints: &TintTable, tubes: &[(&Tube, RampId)], size_px: u32) -> Self {
        let solid = |at| hits.at(at).dominant().filter(|_| hits.at(at).coverage >= SOLID_COVERAGE);
        let smooth = Self {
            canvas: hits.canvas,
            pixels: hits.canvas.points().map(solid).collect(),
            lines: tubes.iter().map(|(tube, ramp)| trace(hits, tube, *ramp)).collect(),
        };
        let mut grid = smooth.clone();
        for (at, fragment) in smooth.iter() {
            let dithered = smooth.dithered_step(at, fragment).filter(|_| size_px >= DITHER_FROM_PX);
            let step = dithered.unwrap_or_else(|| smooth.despeckled_step(at, fragment));
            grid.put(at, Some(Fragment { step, ..fragment }));
        }
        if size_px >= ACCENTS_FROM_PX {
            for (at, fragment) in accents::find(hits, tints, |at| smooth.at(at)) {
                grid.put(at, Some(Fragment { step: fragment.step.round(), ..fragment }));
            }
        }
        grid
    }

    pub fn at(&self, at: IVec2) -> Option<Fragment> {
        self.pixels[self.canvas.index_of(at)?]
    }

    /// Sets a pixel, unless it is outside the canvas.
    pub fn put(&mut self, at: IVec2, fragment: Option<Fragment>) {
        if let Some(index) = self.canvas.index_of(at) {
            self.pixels[index] = fragment;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Fragment)> {
        self.canvas.points().zip(&self.pixels).filter_map(|(at, it)| Some((at, (*it)?)))
    }

    /// Returns the step of a checker pattern, if an even surface lies halfway between two steps.
    fn dithered_step(&self, at: IVec2, fragment: Fragment) -> Option<f32> {
        let is_level = |side: &IVec2| {
            self.at(at + *side)
                .is_some_and(|it| it.ramp == fragment.ramp && (it.step - fragment.step).abs() < 0.2)
        };
        ((fragment.step.fract() - 0.5).abs() < 0.1 && SIDES.iter().all(is_level))
            .then(|| fragment.step.floor() + f32::from((at.x + at.y) & 1 == 0))
    }

    /// Returns a pixel's whole step. A lone pixel that is one step off its neighbours is noise, and
    /// takes theirs. One that is further off is a detail, and stays.
    fn despeckled_step(&self, at: IVec2, fragment: Fragment) -> f32 {
        let own = fragment.step.round();
        let count = |step: f32| {
            let beside = SIDES.iter().filter_map(|side| self.at(at + *side));
            beside.filter(|it| it.ramp == fragment.ramp && it.step.round() == step).count()
        };
        let usual = [own + 1.0, own - 1.0].into_iter().find(|step| count(*step) >= 3);
        usual.filter(|_| count(own) == 0).unwrap_or(own)
    }

    /// Darkens the outer edge, and what lies just behind a limb, so that each stands out. The top
    /// or left edge of a shape that is at most two pixels thick is darkened less.
    pub fn darken_contours(&mut self, size_px: u32) {
        let depth_gap_px = (CONTOUR_DEPTH_SHARE * size_px as f32).max(1.8);
        let plain = self.clone();
        for (at, fragment) in plain.iter() {
            let steps = |&side: &IVec2| match plain.at(at + side) {
                Some(other) if other.depth_px < fragment.depth_px - depth_gap_px => 2.0,
                Some(_) => 0.0,
                None if side.min_element() < 0 && plain.at(at - 2 * side).is_none() => 1.0,
                None => 3.0,
            };
            let step = fragment.step - SIDES.iter().map(steps).fold(0.0, f32::max);
            self.put(at, Some(Fragment { step: step.max(0.0), ..fragment }));
        }
    }

    /// Flattens the surface and the lines, which are drawn from the farthest to the nearest.
    pub fn sprite(&self) -> Sprite {
        let mut sprite = Sprite::blank(Technique::Render, self.canvas);
        for (at, fragment) in self.iter() {
            sprite.put(at, to_pixel(fragment));
            sprite.put_normal(at, fragment.normal);
        }
        let mut tubes = Vec::from_iter(self.lines.iter().filter(|tube| !tube.is_empty()));
        let depth_px = |tube: &[LinePixel]| {
            tube.iter().map(|it| it.fragment.depth_px).sum::<f32>() / tube.len() as f32
        };
        tubes.sort_by(|a, b| depth_px(b).total_cmp(&depth_px(a)));
        for &LinePixel { at, fragment, covers } in tubes.into_iter().flatten() {
            let is_in_front = self.at(at).is_none_or(|under| fragment.depth_px < under.depth_px);
            if sprite.at(at) == SpritePixel::Clear || (covers && is_in_front) {
                sprite.put(at, to_pixel(fragment));
                sprite.put_normal(at, fragment.normal);
            }
        }
        sprite
    }
}

/// Traces a tube's centreline. A thin tube gets a whole line, and any other only the pixels that
/// bridge its gaps.
fn trace(hits: &HitGrid, tube: &Tube, own: RampId) -> Vec<LinePixel> {
    let HitGrid { camera, px_per_m, .. } = *hits;
    let seen_px = |position_m: Vec3| {
        // A foot on the ground belongs to the row above it.
        let half_px_m = 0.5 / px_per_m;
        let is_on_ground = position_m.y.abs() <= half_px_m;
        let lifted_m = if is_on_ground { position_m.with_y(half_px_m) } else { position_m };
        camera.project_px(lifted_m).extend(lifted_m.dot(camera.forward) * px_per_m)
    };
    let positions_m = || tube.stations.iter().map(|station| station.position_m);
    let point_m = positions_m().sum::<Vec3>() / tube.stations.len() as f32;
    let step = NEAR_WIRE_STEP - f32::from(point_m.x * camera.forward.x > 0.02 / px_per_m);
    let line_pixel = |(at, depth_px): (IVec2, f32)| {
        let hit = hits.at(at);
        if !tube.thin {
            let is_gap = (BRIDGE_COVERAGE..SOLID_COVERAGE).contains(&hit.coverage);
            let fragment = hit.dominant().filter(|_| is_gap)?;
            return Some(LinePixel { at, fragment, covers: false });
        }
        let ramp = hit.wire.or(hit.dominant().map(|fragment| fragment.ramp)).unwrap_or(own);
        let fragment = Fragment { ramp, area_px: 0.0, step, depth_px, normal: Vec3::ZERO, point_m };
        Some(LinePixel { at, fragment, covers: hit.wire.is_some() })
    };
    let path = Vec::from_iter(positions_m().map(seen_px));
    line::along(&path, hits.canvas).into_iter().filter_map(line_pixel).collect()
}
