//! How fast the skin moves at some points as each dial turns, by finite differences.

use std::sync::Arc;

use glam::Vec3;

use super::dial::Dial;
use crate::draft::Draft;
use crate::render::{Method, Renderer, Stop, Swayed, Turn};
use crate::rig::Layout;

/// A tube's frame has only 16 bits, in which a much smaller turn would drown.
const STEP_SHARE: f32 = 0.015;

/// For a dial whose usual step moves the skin much further than `LONGEST_STEP_GRAINS`.
const LEAST_STEP_SHARE: f32 = 0.0015;
const LONGEST_STEP_GRAINS: f32 = 1.0;

/// A dial scales the figure if this share of the skin grows at one rate, to within `SPREAD` of it.
const LEAST_AGREEMENT: f32 = 0.6;
const SPREAD: f32 = 0.25;
const LEAST_GROWTH: f32 = 0.2;

pub struct Motions {
    /// At each point.
    pub normals: Vec<Vec3>,
    pub layout: Option<Arc<Layout>>,
    /// Of the dials that move any of the points, and need no compiling.
    pub of_dials: Vec<Motion>,
}

pub struct Motion {
    pub dial: Dial,
    /// How far out the skin would go at each point, over the dial's whole range.
    pub outward_m: Vec<f32>,
    /// The rig, after a turn by `step_share`.
    pub layout: Option<Arc<Layout>>,
    pub step_share: f32,
}

/// A dial that scales most of the figure about the origin.
#[derive(Clone, Copy)]
pub struct Scaling {
    pub dial: Dial,
    /// How much larger the figure gets, over the dial's whole range.
    pub growth: f32,
}

impl Scaling {
    /// Whether the dial is there to size the figure. One that adds to a figure of fixed height, such
    /// as the size of its head, only shrinks all the rest a little.
    pub fn is_size(&self) -> bool {
        self.growth > LEAST_GROWTH
    }
}

impl Motion {
    fn fastest_m(&self) -> f32 {
        self.outward_m.iter().fold(0.0, |most_m, outward_m| outward_m.abs().max(most_m))
    }
}

impl Motions {
    /// The points lie within about `grain_m` of the skin.
    pub fn at(
        renderer: &mut Renderer,
        draft: &Draft,
        phase: f32,
        points_m: &[Vec3],
        grain_m: f32,
        dials: &[Dial],
    ) -> Result<Self, Stop> {
        let nudge_m = grain_m / 2.0;
        let round = |&point_m: &Vec3| {
            [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| point_m + axis * nudge_m)
        };
        let probes_m = points_m.iter().flat_map(round).collect();
        let still = renderer.probe(draft, Method::Live, phase, probes_m)?;
        let (fields_m, _) = still.product.as_chunks::<4>();
        let slope = |&[here, x, y, z]: &[f32; 4]| (Vec3::new(x, y, z) - here) / nudge_m;
        let slopes: Vec<Vec3> = fields_m.iter().map(slope).collect();

        let mut sway = |steps: Vec<(Dial, f32)>| {
            let turn = |&(dial, share): &(Dial, f32)| Turn {
                knob: dial.knob,
                value: dial.value(draft, share),
            };
            let swayed =
                renderer.sway(draft, phase, points_m.to_vec(), steps.iter().map(turn).collect())?;
            let motion = |((dial, share), swayed): ((Dial, f32), Option<Swayed>)| {
                let (Swayed { distances_m, layout }, step_share) =
                    (swayed?, dial.share_really(draft, share));
                let outward = |((there_m, before_m), slope): ((&f32, &[f32; 4]), &Vec3)| {
                    let outward_m = (before_m[0] - there_m) / slope.length().max(0.3) / step_share;
                    if outward_m.is_finite() { outward_m } else { 0.0 }
                };
                let outward_m =
                    distances_m.iter().zip(fields_m).zip(&slopes).map(outward).collect();
                Some(Motion { dial, outward_m, layout, step_share })
            };
            Ok::<Vec<Motion>, Stop>(steps.into_iter().zip(swayed).filter_map(motion).collect())
        };
        let first_step = |&dial: &Dial| {
            (dial, if *dial.room(draft).end() >= STEP_SHARE { STEP_SHARE } else { -STEP_SHARE })
        };
        let mut of_dials = sway(dials.iter().map(first_step).collect())?;
        of_dials.retain(|motion| motion.fastest_m() > 0.25 * grain_m);
        // A step that leaps over a feature says little about it.
        let leap =
            |motion: &Motion| motion.fastest_m() * STEP_SHARE / (LONGEST_STEP_GRAINS * grain_m);
        let leaping = of_dials.extract_if(.., |motion| leap(motion) > 2.0);
        let shorter = leaping.map(|motion| {
            (
                motion.dial,
                (STEP_SHARE / leap(&motion)).max(LEAST_STEP_SHARE).copysign(motion.step_share),
            )
        });
        let shorter: Vec<_> = shorter.collect();
        if !shorter.is_empty() {
            of_dials.extend(sway(shorter)?);
        }
        let normals = slopes.iter().map(|slope| slope.normalize_or_zero()).collect();
        Ok(Self { normals, layout: still.report.layout, of_dials })
    }

    /// `points_m` are those of [`Self::at`], and lie all over a figure of `radius_m`.
    pub fn scalings(&self, points_m: &[Vec3], radius_m: f32) -> Vec<Scaling> {
        let pairs = points_m.iter().zip(&self.normals);
        let growth_m: Vec<f32> = pairs.map(|(point_m, normal)| point_m.dot(*normal)).collect();
        let rated = |motion: &Motion| {
            let pairs = motion.outward_m.iter().zip(&growth_m);
            let telling = pairs.filter(|(_, growth_m)| growth_m.abs() > 0.1 * radius_m);
            let mut rates: Vec<f32> =
                telling.map(|(outward_m, growth_m)| outward_m / growth_m).collect();
            let middle = rates.len().checked_sub(1)?.div_ceil(2);
            let growth = *rates.select_nth_unstable_by(middle, f32::total_cmp).1;
            let agreeing =
                rates.iter().filter(|rate| (*rate - growth).abs() < SPREAD * growth.abs());
            let scales = agreeing.count() as f32 > LEAST_AGREEMENT * rates.len() as f32;
            scales.then_some(Scaling { dial: motion.dial, growth })
        };
        self.of_dials.iter().filter_map(rated).collect()
    }
}
