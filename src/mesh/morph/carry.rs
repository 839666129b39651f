//! Carries a mesh's corners along as the field changes under them.
//!
//! Each pass solves a least-squares problem. Corners and triangles' centres are drawn to the field
//! along its slope, and neighbouring corners are held to move alike.

use std::collections::BTreeSet;

use glam::Vec3;

use super::coverage;
use crate::draft::Draft;
use crate::mesh::field::{Field, Slope};
use crate::mesh::surface::{Surface, area_vector, middle};
use crate::render::Stop;

/// For each pass of a step: how much neighbours hold together, against how each is drawn to the skin.
const STIFFNESSES: [f32; 3] = [1.0, 0.2, 0.03];
/// The same, for a mesh that is already near its place.
const SETTLING_STIFFNESSES: [f32; 4] = [1.0, 0.3, 0.1, 0.05];
/// Against that too: how the slide of neighbours is evened out, how a tip is drawn on, and how a
/// triangle's centre is drawn to the skin.
const EVENNESS: f32 = 0.3;
const TIP_WEIGHT: f32 = 5.0;
const CENTRE_WEIGHT: f32 = 0.5;
/// The furthest that one pass draws a corner, as a share of the mesh's height.
const LONGEST_PULL: f32 = 0.02;
/// A field that differs by less than this share of the height counts as the same.
pub const UNCHANGED: f32 = 1e-5;
/// A mesh that shrinks to nothing is still searched at this share of its height at rest.
const LEAST_HEIGHT: f32 = 0.02;

/// A mesh with no seams, at rest.
pub struct Carrier {
    pub rest: Surface,
    rest_draft: Draft,
    /// For each triangle, whether it faces against the field already, as some in a crease do.
    is_folded_at_rest: Vec<bool>,
    edges: Vec<GuideEdge>,
    /// The field at each corner, and then at each triangle's centre. Corners lie a little off the
    /// field, so that their triangles lie on it.
    offsets_m: Vec<f32>,
}

struct GuideEdge {
    ends: [usize; 2],
    /// A short edge is the soonest to turn over, and so is the stiffest.
    stiffness: f32,
}

pub fn corners_and_centres(surface: &Surface) -> Vec<Vec3> {
    surface.positions_m.iter().copied().chain(surface.faces_m().map(middle)).collect()
}

fn centre_slopes(field: &mut Field, surface: &Surface, height_m: f32) -> Result<Vec<Slope>, Stop> {
    field.slopes(&Vec::from_iter(surface.faces_m().map(middle)), height_m)
}

fn are_folded(surface: &Surface, at_centres: &[Slope]) -> Vec<bool> {
    let each = surface.faces_m().zip(at_centres);
    each.map(|(face_m, slope)| area_vector(face_m).dot(slope.outward) < 0.0).collect()
}

impl Carrier {
    pub fn at_rest(field: &mut Field, rest: Surface) -> Result<Self, Stop> {
        let sides = rest.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let edges = BTreeSet::from_iter(sides.map(|[a, b]| [a.min(b) as usize, a.max(b) as usize]));
        let length_m = |&[a, b]: &[usize; 2]| rest.positions_m[a].distance(rest.positions_m[b]);
        let mean_m = edges.iter().map(length_m).sum::<f32>() / edges.len() as f32;
        let edge = |ends| GuideEdge { ends, stiffness: (mean_m / length_m(&ends)).min(10.0) };
        let edges = edges.into_iter().map(edge).collect();
        let offsets_m = field.distances_m(corners_and_centres(&rest).into_iter())?;
        let is_folded_at_rest = are_folded(&rest, &centre_slopes(field, &rest, rest.height_m())?);
        Ok(Self { rest, rest_draft: field.draft.clone(), is_folded_at_rest, edges, offsets_m })
    }

    /// The size that lengths are shares of, once the mesh has become `surface`.
    pub fn height_m(&self, surface: &Surface) -> f32 {
        surface.height_m().max(LEAST_HEIGHT * self.rest.height_m())
    }

    /// How far the furthest corner or centre of `surface` is from where it belongs in `field`.
    pub fn misfit_m(&self, field: &mut Field, surface: &Surface) -> Result<f32, Stop> {
        let distances_m = field.distances_m(corners_and_centres(surface).into_iter())?;
        let misfits_m = distances_m.iter().zip(self.wanted_offsets_m(surface));
        Ok(misfits_m.map(|(now_m, wanted_m)| (now_m - wanted_m).abs()).fold(0.0, f32::max))
    }

    /// For each corner, the length of its edges over their length at rest.
    fn growths(&self, surface: &Surface) -> Vec<f32> {
        let mut lengths_m = vec![glam::Vec2::ZERO; surface.positions_m.len()];
        for &GuideEdge { ends: [a, b], .. } in &self.edges {
            let own_m =
                [&self.rest, surface].map(|it| it.positions_m[a].distance(it.positions_m[b]));
            lengths_m[a] += glam::Vec2::from(own_m);
            lengths_m[b] += glam::Vec2::from(own_m);
        }
        lengths_m.iter().map(|sum_m| sum_m.y / sum_m.x.max(1e-12)).collect()
    }

    /// The offsets at rest, each grown as the edges round it have.
    fn wanted_offsets_m(&self, surface: &Surface) -> Vec<f32> {
        let of_corners = self.growths(surface);
        // Where a few triangles stretch over new skin, they should still lie on it.
        let most = 1.25 * (surface.area_m2() / self.rest.area_m2()).sqrt();
        let of_centres = surface.triangles.iter().map(|corners| {
            corners.iter().map(|&corner| of_corners[corner as usize]).sum::<f32>() / 3.0
        });
        let growths = of_corners.iter().copied().chain(of_centres);
        growths.zip(&self.offsets_m).map(|(growth, offset_m)| growth.min(most) * offset_m).collect()
    }

    /// Where each corner would be if it lay among its neighbours as it does at rest. Where the mesh has
    /// shrunk, so has that pattern; at its full size it would turn the small triangles over.
    pub fn evened_m(&self, surface: &Surface) -> Vec<Vec3> {
        let rest_m = &self.rest.positions_m;
        let pattern_m = since(rest_m, &self.smoothed(rest_m));
        let each = self.smoothed(&surface.positions_m).into_iter().zip(pattern_m);
        let scales = self.growths(surface).into_iter().map(|growth| growth.min(1.0));
        each.zip(scales).map(|((mean_m, own_m), scale)| mean_m + scale * own_m).collect()
    }

    /// Each as the mean of itself and its neighbours.
    fn smoothed(&self, moves_m: &[Vec3]) -> Vec<Vec3> {
        let mut sums = Vec::from_iter(moves_m.iter().map(|own_m| own_m.extend(1.0)));
        for &GuideEdge { ends: [a, b], stiffness } in &self.edges {
            sums[a] += stiffness * moves_m[b].extend(1.0);
            sums[b] += stiffness * moves_m[a].extend(1.0);
        }
        sums.into_iter().map(|sum| sum.truncate() / sum.w).collect()
    }

    /// The corners of triangles that have turned over go back to their places among their neighbours.
    fn unfold(&self, field: &mut Field, surface: &mut Surface) -> Result<(), Stop> {
        let slopes = centre_slopes(field, surface, self.height_m(surface))?;
        for _ in 0..8 {
            let even_m = self.evened_m(surface);
            let is_folded = are_folded(surface, &slopes);
            let folded =
                (0..is_folded.len()).filter(|&at| is_folded[at] && !self.is_folded_at_rest[at]);
            for corner in folded.flat_map(|at| self.rest.triangles[at]) {
                let corner = corner as usize;
                surface.positions_m[corner] = even_m[corner];
            }
        }
        Ok(())
    }

    /// Draws `surface` onto a field that has changed by one small step.
    pub fn follow(&self, field: &mut Field, surface: &mut Surface) -> Result<(), Stop> {
        for (pass, stiffness) in STIFFNESSES.into_iter().enumerate() {
            self.unfold(field, surface)?;
            let tips_m = if pass + 1 < STIFFNESSES.len() {
                self.tips_m(field, surface)?
            } else {
                vec![Vec3::ZERO; surface.positions_m.len()]
            };
            self.relax(field, surface, stiffness, EVENNESS, &tips_m)?;
        }
        Ok(())
    }

    /// Fits to the field a surface that a guide has brought near it.
    pub fn settle(&self, field: &mut Field, surface: &mut Surface) -> Result<(), Stop> {
        let no_tips_m = vec![Vec3::ZERO; surface.positions_m.len()];
        for stiffness in SETTLING_STIFFNESSES {
            self.unfold(field, surface)?;
            self.relax(field, surface, stiffness, 0.0, &no_tips_m)?;
        }
        Ok(())
    }

    /// A tip that grows leaves its corners on the skin, and behind. So skin that the mesh does not
    /// reach draws the nearest corner to it, by this much.
    fn tips_m(&self, field: &mut Field, surface: &Surface) -> Result<Vec<Vec3>, Stop> {
        let height_m = self.height_m(surface);
        let least_m = 0.6 * coverage::SPACING * height_m;
        let mut tips_m = vec![Vec3::ZERO; surface.positions_m.len()];
        let mut samples = coverage::samples(field, surface, surface.bounds(), height_m)?;
        samples.retain(|sample| sample.gap.is_some_and(|gap| gap.across_m.length() > least_m));
        let points_m = || samples.iter().map(|sample| sample.at_m);
        let now_m = field.distances_m(points_m())?;
        let (phase, method) = (field.phase, field.method);
        let at_rest =
            &mut Field { renderer: field.renderer, draft: &self.rest_draft, phase, method };
        let changes_m = now_m.into_iter().zip(at_rest.distances_m(points_m())?).map(|(a, b)| a - b);
        // Detail that the mesh lacks at rest draws nothing, so long as the knob leaves it as it is.
        let changed =
            samples.iter().zip(changes_m).filter(|(_, by_m)| by_m.abs() > UNCHANGED * height_m);
        for gap in changed.filter_map(|(sample, _)| sample.gap) {
            if gap.across_m.length() > tips_m[gap.corner].length() {
                tips_m[gap.corner] = gap.across_m;
            }
        }
        Ok(tips_m)
    }

    /// One pass.
    fn relax(
        &self,
        field: &mut Field,
        surface: &mut Surface,
        stiffness: f32,
        evenness: f32,
        tips_m: &[Vec3],
    ) -> Result<(), Stop> {
        let (height_m, corners) = (self.height_m(surface), surface.positions_m.len());
        let slopes = field.slopes(&corners_and_centres(surface), height_m)?;
        let most_m = LONGEST_PULL * height_m;
        let misfit = |(slope, wanted_m): (&Slope, f32)| {
            slope.outward * (wanted_m - slope.distance_m).clamp(-most_m, most_m)
        };
        let mut pulls_m =
            Vec::from_iter(slopes.iter().zip(self.wanted_offsets_m(surface)).map(misfit));
        let centre_pulls_m = pulls_m.split_off(corners);
        // Beside a crease, the skin that is nearest to a centre may be another part's.
        let trust = |(face_m, slope): ([Vec3; 3], &Slope)| {
            CENTRE_WEIGHT * area_vector(face_m).normalize_or_zero().dot(slope.outward).max(0.0)
        };
        let trusts = Vec::from_iter(surface.faces_m().zip(&slopes[corners..]).map(trust));

        let to_even_m = since(&self.evened_m(surface), &surface.positions_m);
        for (at, pull_m) in pulls_m.iter_mut().enumerate() {
            // The field says only how far out a corner goes. It slides as its neighbours do.
            let outward = slopes[at].outward.normalize_or(Vec3::Y);
            let slide_m = to_even_m[at].reject_from_normalized(outward);
            *pull_m += stiffness * evenness * slide_m + TIP_WEIGHT * tips_m[at];
        }
        for ((triangle, pull_m), trust) in surface.triangles.iter().zip(centre_pulls_m).zip(&trusts)
        {
            triangle.iter().for_each(|&at| pulls_m[at as usize] += trust * pull_m / 3.0);
        }
        let triangles = &surface.triangles;
        let resistance = |moves: &[Vec3]| {
            let own = |at: usize| {
                let (way, outward) = (moves[at], slopes[at].outward);
                outward * outward.dot(way)
                    + way * if tips_m[at] == Vec3::ZERO { 1e-3 } else { TIP_WEIGHT }
            };
            let mut sums = Vec::from_iter((0..corners).map(own));
            for ((triangle, slope), trust) in triangles.iter().zip(&slopes[corners..]).zip(&trusts)
            {
                let way = middle(triangle.map(|at| moves[at as usize]));
                let share = slope.outward * (trust * slope.outward.dot(way) / 3.0);
                triangle.iter().for_each(|&at| sums[at as usize] += share);
            }
            for &GuideEdge { ends: [a, b], stiffness: own } in &self.edges {
                let pull = stiffness * own * (moves[a] - moves[b]);
                (sums[a], sums[b]) = (sums[a] + pull, sums[b] - pull);
            }
            sums
        };
        yield_to(pulls_m, resistance, &mut surface.positions_m);
        Ok(())
    }
}

pub fn since(now: &[Vec3], was: &[Vec3]) -> Vec<Vec3> {
    now.iter().zip(was).map(|(now, was)| now - was).collect()
}

/// Moves `positions_m` until the resistance matches the pulls, by conjugate gradients.
fn yield_to(
    mut pulls: Vec<Vec3>,
    resistance: impl Fn(&[Vec3]) -> Vec<Vec3>,
    positions_m: &mut [Vec3],
) {
    let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
    let (mut way, mut size) = (pulls.clone(), dot(&pulls, &pulls));
    for _ in 0..60 {
        let resisted = resistance(&way);
        let step = size / dot(&way, &resisted);
        if !step.is_normal() {
            break;
        }
        for at in 0..way.len() {
            positions_m[at] += step * way[at];
            pulls[at] -= step * resisted[at];
        }
        let last = std::mem::replace(&mut size, dot(&pulls, &pulls));
        way.iter_mut().zip(&pulls).for_each(|(way, pull)| *way = pull + *way * (size / last));
    }
}
