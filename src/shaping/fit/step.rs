//! Computes one step of damped least squares, which moves the figure's edge toward the outline's.
//!
//! Edge pixels are matched to their nearest counterparts, as in the iterative closest point method.
//! The step `x` then minimises
//!
//! `Σ weight * (J x - gap)² / area + Σ penalty * (offset + x)²`
//!
//! The first sum is over the figure's edge pixels. `J` is the Jacobian of their outward motion,
//! `gap` is how far outward each should move, and `area` is the outline's. The second is over the
//! unknowns.

use std::ops::RangeInclusive;

use nalgebra::{DMatrix, DVector};

use super::silhouette::EdgePixel;
use super::target::FitTarget;

/// Two edge pixels match only if the cosine between their normals is above this, so that the left
/// side of a leg finds the left side of a leg.
const LEAST_COSINE: f32 = 0.35;

/// One number that a step may change.
pub struct Unknown {
    /// Its column of the Jacobian: how far outward each edge pixel moves for each unit of change.
    pub outward_px: Vec<f32>,
    /// How far it has changed since the start of the fit.
    pub offset: f32,
    /// The weight of its squared offset in the cost.
    pub penalty: f32,
    /// The changes that this step may make to it.
    pub bounds: RangeInclusive<f32>,
}

/// The undamped system `hessian * x = right_side`, and the bounds on `x`.
pub struct NormalEquations {
    hessian: DMatrix<f64>,
    right_side: DVector<f64>,
    bounds: Vec<RangeInclusive<f32>>,
}

/// The sums over one edge pixel's matches. Their quotient is the pixel's `gap`.
#[derive(Clone, Copy, Default)]
struct EdgeMatch {
    weight: f32,
    weighted_gap_px: f32,
}

fn nearest(edges: &[EdgePixel], to: &EdgePixel) -> Option<usize> {
    let alike = edges.iter().enumerate();
    let alike = alike.filter(|(_, edge)| edge.outward.dot(to.outward) > LEAST_COSINE);
    let away = |edge: &EdgePixel| edge.at_px.distance_squared(to.at_px);
    alike.min_by(|a, b| away(a.1).total_cmp(&away(b.1))).map(|(index, _)| index)
}

/// Matches each of the figure's edge pixels to the nearest of the outline's, and each of the
/// outline's to the nearest of the figure's.
fn match_edges(own: &[EdgePixel], wanted: &[EdgePixel], radius_px: f32) -> Vec<EdgeMatch> {
    let forth = (0..own.len()).filter_map(|at| Some((at, &wanted[nearest(wanted, &own[at])?])));
    let back = wanted.iter().filter_map(|edge| Some((nearest(own, edge)?, edge)));
    let mut matches = vec![EdgeMatch::default(); own.len()];
    for (index, goal) in forth.chain(back) {
        let gap_px = goal.at_px - own[index].at_px;
        // Dividing by the gap makes its square count as the area between the edges. The last factor
        // is a Cauchy weight, which discounts gaps much wider than `radius_px`.
        let weight =
            0.25 / gap_px.length().max(1.0) / (1.0 + (gap_px.length() / radius_px).powi(2));
        matches[index].weight += weight;
        matches[index].weighted_gap_px += weight * gap_px.dot(own[index].outward);
    }
    matches
}

impl NormalEquations {
    /// Sets up the step from the figure's edge pixels `own`. Gaps much wider than `radius_px` count
    /// for little, since they are probably parts that only one of the two shapes has.
    pub fn new(
        own: &[EdgePixel],
        target: &FitTarget,
        radius_px: f32,
        unknowns: &[Unknown],
    ) -> Self {
        let matches = match_edges(own, &target.edges, radius_px);
        let area_px = target.silhouette.area_px.max(1.0);
        let row_scale = |edge: usize| (matches[edge].weight / area_px).sqrt();
        let jacobian = DMatrix::from_fn(own.len(), unknowns.len(), |edge, unknown| {
            f64::from(row_scale(edge) * unknowns[unknown].outward_px[edge])
        });
        let gaps = DVector::from_fn(own.len(), |edge, _| {
            let EdgeMatch { weight, weighted_gap_px } = matches[edge];
            f64::from(row_scale(edge) * weighted_gap_px / weight.max(1e-9))
        });
        let mut hessian = jacobian.transpose() * &jacobian;
        let mut right_side = jacobian.tr_mul(&gaps);
        for (index, unknown) in unknowns.iter().enumerate() {
            hessian[(index, index)] += f64::from(unknown.penalty);
            right_side[index] -= f64::from(unknown.penalty * unknown.offset);
        }
        let bounds = unknowns.iter().map(|unknown| unknown.bounds.clone()).collect();
        Self { hessian, right_side, bounds }
    }

    /// Returns the change of each unknown. `damping` adds to the diagonal, which shortens the step.
    /// An unknown that would pass a bound is fixed there, and the rest are solved for again.
    pub fn solve(&self, damping: f64) -> Vec<f32> {
        let count = self.bounds.len();
        let mut damped = self.hessian.clone();
        for index in 0..count {
            damped[(index, index)] += damping * (0.01 + 0.1 * self.hessian[(index, index)]);
        }
        let mut changes = DVector::zeros(count);
        let mut free: Vec<usize> = (0..count).collect();
        while !free.is_empty() {
            free.iter().for_each(|&index| changes[index] = 0.0);
            let right_side = (&self.right_side - &damped * &changes).select_rows(&free);
            let system = damped.select_rows(&free).select_columns(&free);
            let Some(factors) = system.cholesky() else { break };
            let (solved, before) = (factors.solve(&right_side), free.len());
            let mut solved = solved.iter();
            free.retain(|&index| {
                let (wanted, bounds) = (solved.next().copied().unwrap_or(0.0), &self.bounds[index]);
                changes[index] = wanted.clamp((*bounds.start()).into(), (*bounds.end()).into());
                changes[index] == wanted
            });
            if free.len() == before {
                break;
            }
        }
        changes.iter().map(|&change| if change.is_finite() { change as f32 } else { 0.0 }).collect()
    }
}
