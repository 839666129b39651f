//! A sprite from its samples: each pixel takes its commonest paint, and tubes too narrow for that
//! are redrawn as lines.

use glam::{IVec2, Vec3};

use super::palette::{Paint, Paints};
use super::samples::{Share, Votes};
use super::sprite::SIDES;
use super::{Dab, Sprite, Technique, accents, line};
use crate::rig::Tube;
use crate::view::PixelBox;

/// The share of a pixel that the figure must cover.
const SOLID: f32 = 0.45;
/// Along a tube's middle this is enough, so that a narrow neck does not lose its head.
const BRIDGED: f32 = 0.15;
const DITHER_FROM_PX: u32 = 28;
const ACCENTS_FROM_PX: u32 = 20;
const NEAR_WIRE_STEP: f32 = 3.0;
/// A limb that is this share of the sprite's size in front of the rest gets a line behind it.
const CLEAR_OF: f32 = 0.05;

/// A pixel on a tube's centreline.
#[derive(Clone, Copy)]
pub struct Stitch {
    pub at: IVec2,
    pub share: Share,
    /// Whether it may go over a pixel that lies behind it, and not only into a clear one.
    pub covers: bool,
}

/// A sprite before it is flattened.
#[derive(Clone)]
pub struct Rendered {
    pub canvas: PixelBox,
    /// Their steps are whole.
    pixels: Vec<Option<Share>>,
    /// For each tube.
    pub stitches: Vec<Vec<Stitch>>,
}

fn dab(share: Share) -> Dab {
    Dab::Ink { paint: share.paint, step: share.step.round() as u8 }
}

impl Rendered {
    /// Each tube comes with the paint to use where no sample has met it.
    pub fn of(votes: &Votes, paints: &Paints, tubes: &[(&Tube, Paint)], size_px: u32) -> Self {
        let solid = |at| votes.at(at).winner().filter(|_| votes.at(at).coverage >= SOLID);
        let smooth = Self {
            canvas: votes.canvas,
            pixels: votes.canvas.points().map(solid).collect(),
            stitches: tubes.iter().map(|(tube, paint)| stitches(votes, tube, *paint)).collect(),
        };
        let mut made = smooth.clone();
        for (at, share) in smooth.shares() {
            let dithered = smooth.dithered_step(at, share).filter(|_| size_px >= DITHER_FROM_PX);
            let step = dithered.unwrap_or_else(|| smooth.despeckled_step(at, share));
            made.put(at, Some(Share { step, ..share }));
        }
        if size_px >= ACCENTS_FROM_PX {
            for (at, share) in accents::of(votes, paints, |at| smooth.at(at)) {
                made.put(at, Some(Share { step: share.step.round(), ..share }));
            }
        }
        made
    }

    pub fn at(&self, at: IVec2) -> Option<Share> {
        self.pixels[self.canvas.index_of(at)?]
    }

    /// Outside the canvas, does nothing.
    pub fn put(&mut self, at: IVec2, share: Option<Share>) {
        if let Some(index) = self.canvas.index_of(at) {
            self.pixels[index] = share;
        }
    }

    pub fn shares(&self) -> impl Iterator<Item = (IVec2, Share)> {
        self.canvas.points().zip(&self.pixels).filter_map(|(at, share)| Some((at, (*share)?)))
    }

    /// A checker, where a broad, even surface lies halfway between two steps.
    fn dithered_step(&self, at: IVec2, share: Share) -> Option<f32> {
        let is_level = |side: &IVec2| {
            self.at(at + *side)
                .is_some_and(|it| it.paint == share.paint && (it.step - share.step).abs() < 0.2)
        };
        ((share.step.fract() - 0.5).abs() < 0.1 && SIDES.iter().all(is_level))
            .then(|| share.step.floor() + f32::from((at.x + at.y) & 1 == 0))
    }

    /// A lone pixel one step off its surroundings is noise. One that is further off is a detail.
    fn despeckled_step(&self, at: IVec2, share: Share) -> f32 {
        let own = share.step.round();
        let count = |step: f32| {
            let beside = SIDES.iter().filter_map(|side| self.at(at + *side));
            beside.filter(|it| it.paint == share.paint && it.step.round() == step).count()
        };
        let usual = [own + 1.0, own - 1.0].into_iter().find(|step| count(*step) >= 3);
        usual.filter(|_| count(own) == 0).unwrap_or(own)
    }

    /// Darkens the edge, and what lies just behind a limb, so that neither runs into its ground. The
    /// sunny edge, and a limb of one pixel, keep more of their light.
    pub fn darken_contours(&mut self, size_px: u32) {
        let clear_px = (CLEAR_OF * size_px as f32).max(1.8);
        let plain = self.clone();
        for (at, share) in plain.shares() {
            let steps = |&side: &IVec2| match plain.at(at + side) {
                Some(other) if other.depth_px < share.depth_px - clear_px => 2.0,
                Some(_) => 0.0,
                None if side.min_element() < 0 && plain.at(at - 2 * side).is_none() => 1.0,
                None => 3.0,
            };
            let step = share.step - SIDES.iter().map(steps).fold(0.0, f32::max);
            self.put(at, Some(Share { step: step.max(0.0), ..share }));
        }
    }

    pub fn sprite(&self) -> Sprite {
        let mut sprite = Sprite::blank(Technique::Render, self.canvas);
        for (at, share) in self.shares() {
            sprite.put(at, dab(share));
            sprite.turn(at, share.normal);
        }
        let mut tubes = Vec::from_iter(self.stitches.iter().filter(|tube| !tube.is_empty()));
        let depth_px = |tube: &[Stitch]| {
            tube.iter().map(|stitch| stitch.share.depth_px).sum::<f32>() / tube.len() as f32
        };
        tubes.sort_by(|a, b| depth_px(b).total_cmp(&depth_px(a)));
        for &Stitch { at, share, covers } in tubes.into_iter().flatten() {
            let is_in_front = self.at(at).is_none_or(|under| share.depth_px < under.depth_px);
            if sprite.at(at) == Dab::Clear || (covers && is_in_front) {
                sprite.put(at, dab(share));
                sprite.turn(at, share.normal);
            }
        }
        sprite
    }
}

fn stitches(votes: &Votes, tube: &Tube, own: Paint) -> Vec<Stitch> {
    let Votes { camera, px_per_m, .. } = *votes;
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
    let stitch = |(at, depth_px): (IVec2, f32)| {
        let vote = votes.at(at);
        if !tube.thin {
            let share = vote.winner().filter(|_| (BRIDGED..SOLID).contains(&vote.coverage))?;
            return Some(Stitch { at, share, covers: false });
        }
        let paint = vote.wire.or(vote.winner().map(|share| share.paint)).unwrap_or(own);
        let share = Share { paint, area_px: 0.0, step, depth_px, normal: Vec3::ZERO, point_m };
        Some(Stitch { at, share, covers: vote.wire.is_some() })
    };
    let path = Vec::from_iter(positions_m().map(seen_px));
    line::along(&path, votes.canvas).into_iter().filter_map(stitch).collect()
}
