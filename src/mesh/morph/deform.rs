//! Moves a mesh's vertices along as the field changes under them.
//!
//! Each pass solves a linear least-squares problem. Vertices and centroids are pulled to the
//! surface along the field's gradient, and a Laplacian term makes neighbouring vertices move alike.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};

use super::coverage;
use crate::draft::Draft;
use crate::mesh::field::{FieldGradient, FieldProbe};
use crate::mesh::surface::{Surface, area_vector, centroid, deltas, half_edges};
use crate::render::Stop;

/// The weight of the Laplacian term in each pass of a step, where a vertex's pull to the surface
/// weighs 1. Early passes move the mesh as a whole, and later ones fit the details.
const STIFFNESSES: [f32; 3] = [1.0, 0.2, 0.03];
/// The weights of the Laplacian term for a mesh that is already near its place.
const SETTLING_STIFFNESSES: [f32; 4] = [1.0, 0.3, 0.1, 0.05];
/// The weights of three more terms: sliding a vertex back among its neighbours, pulling it to a
/// growing tip, and pulling a centroid to the surface.
const EVENNESS: f32 = 0.3;
const TIP_WEIGHT: f32 = 5.0;
const CENTROID_WEIGHT: f32 = 0.5;
/// The furthest that one pass pulls a vertex, as a share of the mesh's height.
const LONGEST_PULL: f32 = 0.02;
/// A field that differs by less than this share of the height counts as the same.
pub const UNCHANGED: f32 = 1e-5;
/// Tolerances are shares of the mesh's height, but never of less than this share of its height at
/// rest.
const MIN_HEIGHT: f32 = 0.02;

/// A welded mesh at rest, with what is needed to move copies of it onto a changed field.
pub struct Deformer {
    pub rest: Surface,
    rest_draft: Draft,
    /// Whether each triangle faces against the field even at rest, as some in a crease do.
    is_folded_at_rest: Vec<bool>,
    edges: Vec<DeformerEdge>,
    /// The field's value at rest at each vertex, and then at each centroid. The simplifier puts
    /// vertices a little off the surface, so that their flat triangles straddle it.
    offsets_m: Vec<f32>,
}

struct DeformerEdge {
    ends: [usize; 2],
    /// A short edge is the first to flip, and so it is the stiffest.
    stiffness: f32,
}

pub fn vertices_and_centroids(surface: &Surface) -> impl Iterator<Item = Vec3> {
    surface.positions_m.iter().copied().chain(surface.centroids_m())
}

fn are_folded(surface: &Surface, at_centroids: &[FieldGradient]) -> Vec<bool> {
    let each = surface.faces_m().zip(at_centroids);
    each.map(|(face_m, gradient)| area_vector(face_m).dot(gradient.outward) < 0.0).collect()
}

impl Deformer {
    pub fn new(field: &mut FieldProbe, rest: Surface) -> Result<Self, Stop> {
        let sides = rest.triangles.iter().copied().flat_map(half_edges);
        let edges = BTreeSet::from_iter(sides.map(|[a, b]| [a.min(b) as usize, a.max(b) as usize]));
        let length_m = |&[a, b]: &[usize; 2]| rest.positions_m[a].distance(rest.positions_m[b]);
        let mean_m = edges.iter().map(length_m).sum::<f32>() / edges.len() as f32;
        let edge = |ends| DeformerEdge { ends, stiffness: (mean_m / length_m(&ends)).min(10.0) };
        let edges = edges.into_iter().map(edge).collect();
        let offsets_m = field.distances_m(vertices_and_centroids(&rest))?;
        let gradients = field.gradients(rest.centroids_m(), rest.height_m())?;
        let is_folded_at_rest = are_folded(&rest, &gradients);
        Ok(Self { rest, rest_draft: field.draft.clone(), is_folded_at_rest, edges, offsets_m })
    }

    /// Returns the height that tolerances are shares of, once the mesh has become `surface`.
    pub fn height_m(&self, surface: &Surface) -> f32 {
        surface.height_m().max(MIN_HEIGHT * self.rest.height_m())
    }

    /// Returns how far the worst vertex or centroid of `surface` is from its wanted offset.
    pub fn max_error_m(&self, field: &mut FieldProbe, surface: &Surface) -> Result<f32, Stop> {
        let distances_m = field.distances_m(vertices_and_centroids(surface))?;
        let errors_m = distances_m.iter().zip(self.wanted_offsets_m(surface));
        Ok(errors_m.map(|(now_m, wanted_m)| (now_m - wanted_m).abs()).fold(0.0, f32::max))
    }

    /// Returns, for each vertex, the length of its edges over their length at rest.
    fn growths(&self, surface: &Surface) -> Vec<f32> {
        let mut lengths_m = vec![Vec2::ZERO; surface.positions_m.len()];
        for &DeformerEdge { ends: [a, b], .. } in &self.edges {
            let length_m = |it: &Surface| it.positions_m[a].distance(it.positions_m[b]);
            let own_m = Vec2::new(length_m(&self.rest), length_m(surface));
            [a, b].into_iter().for_each(|end| lengths_m[end] += own_m);
        }
        lengths_m.iter().map(|sum_m| sum_m.y / sum_m.x.max(1e-12)).collect()
    }

    /// Returns the field's value that each vertex and centroid should have: its value at rest,
    /// scaled as the edges round it have grown.
    fn wanted_offsets_m(&self, surface: &Surface) -> Vec<f32> {
        let at_vertices = self.growths(surface);
        // The growth is capped, so that a few triangles that stretch far still lie on the surface.
        let most = 1.25 * (surface.area_m2() / self.rest.area_m2()).sqrt();
        let mean = |it: &[u32; 3]| it.iter().map(|&at| at_vertices[at as usize]).sum::<f32>() / 3.0;
        let growths = at_vertices.iter().copied().chain(surface.triangles.iter().map(mean));
        growths.zip(&self.offsets_m).map(|(growth, offset_m)| growth.min(most) * offset_m).collect()
    }

    /// Returns where each vertex would be if it had the same offset from its neighbours' mean as it
    /// has at rest. Where the mesh has shrunk, that offset shrinks too, or it would flip the small
    /// triangles.
    pub fn evened_m(&self, surface: &Surface) -> Vec<Vec3> {
        let rest_m = &self.rest.positions_m;
        let detail_m = deltas(rest_m, &self.smoothed(rest_m));
        let each = self.smoothed(&surface.positions_m).into_iter().zip(detail_m);
        let scales = self.growths(surface).into_iter().map(|growth| growth.min(1.0));
        each.zip(scales).map(|((mean_m, own_m), scale)| mean_m + scale * own_m).collect()
    }

    /// Replaces each vertex's value by the weighted mean of its own and its neighbours'.
    fn smoothed(&self, values_m: &[Vec3]) -> Vec<Vec3> {
        let mut sums = Vec::from_iter(values_m.iter().map(|own_m| own_m.extend(1.0)));
        for &DeformerEdge { ends: [a, b], stiffness } in &self.edges {
            sums[a] += stiffness * values_m[b].extend(1.0);
            sums[b] += stiffness * values_m[a].extend(1.0);
        }
        sums.into_iter().map(|sum| sum.truncate() / sum.w).collect()
    }

    /// Moves the vertices of newly flipped triangles back to their places among their neighbours.
    fn unfold(&self, field: &mut FieldProbe, surface: &mut Surface) -> Result<(), Stop> {
        let gradients = field.gradients(surface.centroids_m(), self.height_m(surface))?;
        for _ in 0..8 {
            let even_m = self.evened_m(surface);
            let is_folded = are_folded(surface, &gradients);
            let folded =
                (0..is_folded.len()).filter(|&at| is_folded[at] && !self.is_folded_at_rest[at]);
            for vertex in folded.flat_map(|at| self.rest.triangles[at]) {
                surface.positions_m[vertex as usize] = even_m[vertex as usize];
            }
        }
        Ok(())
    }

    /// Moves `surface` onto a field that has changed by one small step.
    pub fn follow(&self, field: &mut FieldProbe, surface: &mut Surface) -> Result<(), Stop> {
        for (pass, stiffness) in STIFFNESSES.into_iter().enumerate() {
            self.unfold(field, surface)?;
            let is_last = pass + 1 == STIFFNESSES.len();
            let tips_m = if is_last { Vec::new() } else { self.tips_m(field, surface)? };
            self.relax(field, surface, stiffness, EVENNESS, &tips_m)?;
        }
        Ok(())
    }

    /// Fits `surface` to the field, once a guide has brought it near.
    pub fn settle(&self, field: &mut FieldProbe, surface: &mut Surface) -> Result<(), Stop> {
        for stiffness in SETTLING_STIFFNESSES {
            self.unfold(field, surface)?;
            self.relax(field, surface, stiffness, 0.0, &[])?;
        }
        Ok(())
    }

    /// Returns a pull for each vertex toward surface that the mesh does not reach. Without it, a
    /// growing tip would leave its vertices behind, since they still lie on the surface.
    fn tips_m(&self, field: &mut FieldProbe, surface: &Surface) -> Result<Vec<Vec3>, Stop> {
        let height_m = self.height_m(surface);
        let least_m = 0.6 * coverage::SPACING * height_m;
        let mut tips_m = vec![Vec3::ZERO; surface.positions_m.len()];
        let mut samples = coverage::samples(field, surface, surface.bounds(), height_m)?;
        samples.retain(|sample| sample.gap.is_some_and(|gap| gap.offset_m.length() > least_m));
        let points_m = || samples.iter().map(|sample| sample.at_m);
        let now_m = field.distances_m(points_m())?;
        let at_rest_m = field.with(&self.rest_draft).distances_m(points_m())?;
        let changes_m = now_m.into_iter().zip(at_rest_m).map(|(now_m, was_m)| now_m - was_m);
        // Detail that the mesh lacks even at rest pulls nothing, unless the knob changes it.
        let changed =
            samples.iter().zip(changes_m).filter(|(_, by_m)| by_m.abs() > UNCHANGED * height_m);
        for gap in changed.filter_map(|(sample, _)| sample.gap) {
            if gap.offset_m.length() > tips_m[gap.vertex].length() {
                tips_m[gap.vertex] = gap.offset_m;
            }
        }
        Ok(tips_m)
    }

    /// Runs one pass: builds the right-hand side (the pulls) and the matrix, and solves them.
    /// `tips_m` is empty if no tips pull.
    fn relax(
        &self,
        field: &mut FieldProbe,
        surface: &mut Surface,
        stiffness: f32,
        evenness: f32,
        tips_m: &[Vec3],
    ) -> Result<(), Stop> {
        let (height_m, vertices) = (self.height_m(surface), surface.positions_m.len());
        let gradients = field.gradients(vertices_and_centroids(surface), height_m)?;
        let most_m = LONGEST_PULL * height_m;
        let pull = |(at, wanted_m): (&FieldGradient, f32)| {
            at.outward * (wanted_m - at.distance_m).clamp(-most_m, most_m)
        };
        let wanted_m = self.wanted_offsets_m(surface);
        let mut pulls_m = Vec::from_iter(gradients.iter().zip(wanted_m).map(pull));
        let mut centroids = Vec::new();
        for (index, &triangle) in surface.triangles.iter().enumerate() {
            let (outward, normal) =
                (gradients[vertices + index].outward, area_vector(surface.face_m(&triangle)));
            // Beside a crease, the surface nearest to a centroid may be that on the other side.
            let confidence = CENTROID_WEIGHT * normal.normalize_or_zero().dot(outward).max(0.0);
            centroids.push((triangle, outward, confidence));
        }
        let centroid_pulls_m = pulls_m.split_off(vertices);
        let tip_m = |at: usize| tips_m.get(at).copied().unwrap_or_default();

        let to_even_m = deltas(&self.evened_m(surface), &surface.positions_m);
        for (at, pull_m) in pulls_m.iter_mut().enumerate() {
            // The field says only how far out a vertex goes. Sideways, it follows its neighbours.
            let outward = gradients[at].outward.normalize_or(Vec3::Y);
            let slide_m = to_even_m[at].reject_from_normalized(outward);
            *pull_m += stiffness * evenness * slide_m + TIP_WEIGHT * tip_m(at);
        }
        for ((triangle, _, confidence), pull_m) in centroids.iter().zip(centroid_pulls_m) {
            triangle.iter().for_each(|&at| pulls_m[at as usize] += confidence * pull_m / 3.0);
        }

        let multiply = |moves: &[Vec3]| {
            let own = |at: usize| {
                let (direction, outward) = (moves[at], gradients[at].outward);
                outward * outward.dot(direction)
                    + direction * if tip_m(at) == Vec3::ZERO { 1e-3 } else { TIP_WEIGHT }
            };
            let mut sums = Vec::from_iter((0..vertices).map(own));
            for (triangle, outward, confidence) in &centroids {
                let direction = centroid(triangle.map(|at| moves[at as usize]));
                let share = outward * (confidence * outward.dot(direction) / 3.0);
                triangle.iter().for_each(|&at| sums[at as usize] += share);
            }
            for &DeformerEdge { ends: [a, b], stiffness: own } in &self.edges {
                let pull = stiffness * own * (moves[a] - moves[b]);
                (sums[a], sums[b]) = (sums[a] + pull, sums[b] - pull);
            }
            sums
        };
        solve(pulls_m, multiply, &mut surface.positions_m);
        Ok(())
    }
}

/// Solves A·d = `residual` by conjugate gradients, and adds d to `x`. `multiply` applies A.
fn solve(mut residual: Vec<Vec3>, multiply: impl Fn(&[Vec3]) -> Vec<Vec3>, x: &mut [Vec3]) {
    let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
    let (mut direction, mut norm) = (residual.clone(), dot(&residual, &residual));
    for _ in 0..60 {
        let product = multiply(&direction);
        let step = norm / dot(&direction, &product);
        if !step.is_normal() {
            break;
        }
        for at in 0..direction.len() {
            x[at] += step * direction[at];
            residual[at] -= step * product[at];
        }
        let last = std::mem::replace(&mut norm, dot(&residual, &residual));
        direction.iter_mut().zip(&residual).for_each(|(it, new)| *it = new + *it * (norm / last));
    }
}
