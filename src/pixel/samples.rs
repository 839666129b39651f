//! The raw samples of a sprite, several to a pixel, and what each pixel's have to say.

use glam::{IVec2, UVec2, Vec3};

use super::palette::{Paint, Paints};
use crate::limits;
use crate::picture::Picture;
use crate::view::{Camera, PixelBox};

/// A thin tube that is narrower than this is a wire, and is drawn as a line.
pub const WIRE_PX: f32 = 1.7;

/// Pictures of one shot, as `Sampled` describes them.
pub struct Pictures {
    pub inks: Picture,
    pub swatches: Picture,
    pub normals: Option<Picture>,
}

#[derive(Clone, Copy)]
struct Sample {
    paint: Paint,
    is_wire: bool,
    tone: f32,
    depth_px: f32,
    normal: Vec3,
}

/// The samples of one paint within one pixel.
#[derive(Clone, Copy)]
pub struct Share {
    pub paint: Paint,
    pub area_px: f32,
    pub step: f32,
    pub depth_px: f32,
    /// In the figure's space. Zero unless normals were asked for.
    pub normal: Vec3,
    /// Of one of them.
    pub point_m: Vec3,
}

#[derive(Clone, Default)]
pub struct Vote {
    /// What a wire hides is taken to be like the rest of the pixel.
    pub coverage: f32,
    /// Of all but wires, the largest first.
    pub shares: Vec<Share>,
    pub wire: Option<Paint>,
}

pub struct Votes {
    pub canvas: PixelBox,
    /// At the sprite's own scale.
    pub camera: Camera,
    pub px_per_m: f32,
    votes: Vec<Vote>,
}

impl Pictures {
    fn sample(&self, at: IVec2, paints: &Paints) -> Option<Sample> {
        let ink = self.inks.at(at);
        let [tone, low, high] = ink.color.0;
        let material = (ink.alpha & 127).checked_sub(1)?.min(limits::MATERIALS as u8 - 1);
        let unpacked = |all: &Picture| Vec3::from(all.at(at).color.0.map(f32::from)) / 127.5 - 1.0;
        Some(Sample {
            paint: paints.nearest(material, self.swatches.at(at).color),
            is_wire: ink.alpha >= 128,
            tone: f32::from(tone) / 255.0,
            depth_px: f32::from(i16::from_le_bytes([low, high])) / 16.0 * WIRE_PX,
            normal: self.normals.as_ref().map_or(Vec3::ZERO, unpacked),
        })
    }
}

impl Votes {
    pub fn count(
        pictures: &Pictures,
        paints: &Paints,
        canvas: PixelBox,
        camera: Camera,
        px_per_m: f32,
    ) -> Self {
        let per_side = pictures.inks.size_px().x / canvas.size_px().x;
        let all = per_side.pow(2) as f32;
        let share = |own: &[(IVec2, Sample)]| {
            let (count, (at, middle)) = (own.len() as f32, own[own.len() / 2]);
            let mean = |of: fn(&Sample) -> f32| own.iter().map(|it| of(&it.1)).sum::<f32>() / count;
            let at_px = canvas.min.as_vec2() + (at.as_vec2() + 0.5) / per_side as f32;
            let depth_m = middle.depth_px / px_per_m + camera.depth_m(Vec3::ZERO);
            Share {
                paint: middle.paint,
                area_px: count / all,
                step: paints.step_of(middle.paint, mean(|sample| sample.tone)),
                depth_px: mean(|sample| sample.depth_px),
                normal: own.iter().map(|it| it.1.normal).sum::<Vec3>().normalize_or_zero(),
                point_m: camera.point_m(at_px, depth_m),
            }
        };
        let shares = |mut samples: Vec<(IVec2, Sample)>| {
            samples.sort_by_key(|(_, sample)| sample.paint);
            let mut shares =
                Vec::from_iter(samples.chunk_by(|a, b| a.1.paint == b.1.paint).map(share));
            shares.sort_by(|a, b| b.area_px.total_cmp(&a.area_px));
            shares
        };
        let vote = |at: IVec2| {
            let block = PixelBox::at((at - canvas.min) * per_side as i32, UVec2::splat(per_side));
            let samples = block.points().filter_map(|at| Some((at, pictures.sample(at, paints)?)));
            let (wires, rest): (Vec<_>, Vec<_>) = samples.partition(|(_, sample)| sample.is_wire);
            Vote {
                coverage: rest.len() as f32 / (all - wires.len() as f32).max(per_side as f32),
                shares: shares(rest),
                wire: shares(wires).first().map(|share| share.paint),
            }
        };
        Self { canvas, camera, px_per_m, votes: canvas.points().map(vote).collect() }
    }

    pub fn at(&self, at: IVec2) -> &Vote {
        static NOTHING: Vote = Vote { coverage: 0.0, shares: Vec::new(), wire: None };
        self.canvas.index_of(at).map_or(&NOTHING, |index| &self.votes[index])
    }

    /// How much of a paint shows within so many pixels.
    pub fn area_round_px(&self, at: IVec2, reach_px: i32, paint: Paint) -> f32 {
        let round = PixelBox::at(at, UVec2::ONE).grown(reach_px).points();
        let shares = round.flat_map(|at| &self.at(at).shares);
        shares.filter(|share| share.paint == paint).map(|share| share.area_px).sum()
    }
}

impl Vote {
    /// The largest share of the commonest material.
    pub fn winner(&self) -> Option<Share> {
        let of_material = |share: &Share| {
            let alike = self.shares.iter().filter(|it| it.paint.material == share.paint.material);
            alike.map(|it| it.area_px).sum::<f32>()
        };
        self.shares.iter().rev().max_by(|a, b| of_material(a).total_cmp(&of_material(b))).copied()
    }
}
