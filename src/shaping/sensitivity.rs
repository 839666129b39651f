//! Measures by finite differences how fast each parameter moves the surface at some points.
//!
//! If a change by `share` takes the distance field at a point from `before` to `after`, the surface
//! there moves outward by `(before - after) / |gradient| / share` over the parameter's whole range.
//! The field shows only this motion along the normal, and no sliding.

use std::sync::Arc;

use glam::Vec3;

use super::parameter::Parameter;
use crate::draft::Draft;
use crate::render::{ChangedField, KnobOverride, Method, Renderer, Stop};
use crate::rig::RigLayout;

/// The usual step. A tube's frame is stored in 16 bits, whose rounding would hide a much smaller
/// one.
const STEP_SHARE: f32 = 0.015;

/// The shortest step, for a parameter whose usual step moves the surface too far.
const LEAST_STEP_SHARE: f32 = 0.0015;
/// A gradient counts as at least this steep, so that a flat spot of the field cannot blow up.
const LEAST_GRADIENT: f32 = 0.3;

/// A parameter scales the figure if this share of the points grow at about one rate.
const LEAST_AGREEMENT: f32 = 0.6;
/// A point's rate of growth agrees with the median if it is within this share of it.
const AGREEMENT_SPREAD: f32 = 0.25;
/// A size knob makes the figure at least this much larger over its range.
const LEAST_GROWTH: f32 = 0.2;

/// The Jacobian of some surface points' outward motion with respect to the parameters.
pub struct Sensitivities {
    pub points_m: Vec<Vec3>,
    /// The surface's normal at each point.
    pub normals: Vec<Vec3>,
    /// The rig with no parameter changed.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub layout: Option<Arc<RigLayout>>,
    /// One column for each parameter that moves some point and can change without a compile.
    pub columns: Vec<Sensitivity>,
}

/// One column of the Jacobian.
pub struct Sensitivity {
    pub parameter: Parameter,
    /// How far outward the surface would move at each point, over the parameter's whole range.
    pub outward_m: Vec<f32>,
    /// The rig after a change by `step_share`, which is the step of the finite difference.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub layout: Option<Arc<RigLayout>>,
    pub step_share: f32,
}

/// A parameter that scales most of the figure about the origin.
#[derive(Clone, Copy)]
pub struct Scaling {
    pub parameter: Parameter,
    /// The fraction by which the figure grows over the parameter's whole range.
    pub growth: f32,
}

impl Scaling {
    /// Whether the parameter's purpose is to size the figure. Others scale it as a side effect: on
    /// a figure of fixed height, a larger head shrinks all the rest a little.
    pub fn is_size(&self) -> bool {
        self.growth > LEAST_GROWTH
    }
}

impl Sensitivity {
    fn fastest_m(&self) -> f32 {
        self.outward_m.iter().fold(0.0, |most_m, outward_m| outward_m.abs().max(most_m))
    }
}

impl Sensitivities {
    /// Measures at points that lie within about `tolerance_m` of the surface. Parameters that move
    /// no point by a quarter of that are left out.
    pub fn measure(
        renderer: &mut Renderer,
        draft: &Draft,
        phase: f32,
        points_m: Vec<Vec3>,
        tolerance_m: f32,
        parameters: &[Parameter],
    ) -> Result<Self, Stop> {
        let nudge_m = tolerance_m / 2.0;
        let stencil = |&point_m: &Vec3| {
            [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| point_m + axis * nudge_m)
        };
        let probes_m = points_m.iter().flat_map(stencil).collect();
        let baseline = renderer.probe(draft, Method::Live, phase, probes_m)?;
        let (stencils_m, _) = baseline.product.as_chunks::<4>();
        let gradient = |&[here, x, y, z]: &[f32; 4]| (Vec3::new(x, y, z) - here) / nudge_m;
        let gradients: Vec<Vec3> = stencils_m.iter().map(gradient).collect();

        let column = |((parameter, share), probed): ((Parameter, f32), Option<ChangedField>)| {
            let ChangedField { distances_m, layout } = probed?;
            let step_share = parameter.rounded_share(draft, share);
            let outward = |(index, after_m): (usize, &f32)| {
                let slope = gradients[index].length().max(LEAST_GRADIENT);
                let outward_m = (stencils_m[index][0] - after_m) / slope / step_share;
                if outward_m.is_finite() { outward_m } else { 0.0 }
            };
            let outward_m = distances_m.iter().enumerate().map(outward).collect();
            Some(Sensitivity { parameter, outward_m, layout, step_share })
        };
        let mut columns_for = |steps: Vec<(Parameter, f32)>| -> Result<Vec<_>, Stop> {
            let change = |&(parameter, share): &(Parameter, f32)| KnobOverride {
                knob: parameter.knob,
                value: parameter.value(draft, share),
            };
            let changes = steps.iter().map(change).collect();
            let probed = renderer.probe_changes(draft, phase, points_m.clone(), changes)?;
            Ok(steps.into_iter().zip(probed).filter_map(column).collect())
        };
        let first_step = |&parameter: &Parameter| {
            let can_rise = *parameter.headroom(draft).end() >= STEP_SHARE;
            (parameter, if can_rise { STEP_SHARE } else { -STEP_SHARE })
        };
        let mut columns = columns_for(parameters.iter().map(first_step).collect())?;
        columns.retain(|column| column.fastest_m() > 0.25 * tolerance_m);

        // A step that moves the surface by more than two tolerances may have jumped over a small
        // feature. It is taken again, short enough to move the surface by one.
        let tolerances = |column: &Sensitivity| column.fastest_m() * STEP_SHARE / tolerance_m;
        let shorter_step = |column: Sensitivity| {
            let share = (STEP_SHARE / tolerances(&column)).max(LEAST_STEP_SHARE);
            (column.parameter, share.copysign(column.step_share))
        };
        let too_long = columns.extract_if(.., |column| tolerances(column) > 2.0);
        let shorter = Vec::from_iter(too_long.map(shorter_step));
        if !shorter.is_empty() {
            columns.extend(columns_for(shorter)?);
        }
        let normals = gradients.into_iter().map(Vec3::normalize_or_zero).collect();
        Ok(Self { points_m, normals, layout: baseline.report.layout, columns })
    }

    /// Finds the parameters that scale the figure. The points must lie all over a figure of
    /// `radius_m`.
    ///
    /// Scaling about the origin at a rate `growth` moves a point outward by `growth * lever`, where
    /// `lever` is `point · normal`. So each point gives an estimate of `growth`, and most estimates
    /// must agree with their median.
    pub fn scalings(&self, radius_m: f32) -> Vec<Scaling> {
        let pairs = self.points_m.iter().zip(&self.normals);
        let lever_m: Vec<f32> = pairs.map(|(point_m, normal)| point_m.dot(*normal)).collect();
        let scaling = |column: &Sensitivity| {
            let pairs = column.outward_m.iter().zip(&lever_m);
            // Where scaling would hardly move the surface, the estimate is mostly noise.
            let reliable = pairs.filter(|(_, lever_m)| lever_m.abs() > 0.1 * radius_m);
            let mut rates =
                Vec::from_iter(reliable.map(|(outward_m, lever_m)| outward_m / lever_m));
            let middle = rates.len().checked_sub(1)?.div_ceil(2);
            let growth = *rates.select_nth_unstable_by(middle, f32::total_cmp).1;
            let spread = AGREEMENT_SPREAD * growth.abs();
            let agreeing = rates.iter().filter(|rate| (*rate - growth).abs() < spread);
            let scales = agreeing.count() as f32 > LEAST_AGREEMENT * rates.len() as f32;
            scales.then_some(Scaling { parameter: column.parameter, growth })
        };
        self.columns.iter().filter_map(scaling).collect()
    }
}
