//! Refines the skin weights by coordinate descent, one vertex at a time.
//!
//! Over all the example poses, a vertex should lie on the surface, have weights like its
//! neighbours' and its seed's, and turn none of its triangles over. With the other vertices fixed,
//! and the surface taken as its tangent plane, that is a small least-squares problem.

use glam::{Affine3A, Vec3, Vec3A};

use super::bind_mesh::BindMesh;
use super::examples::ExamplePose;
use crate::mesh::field::FieldProbe;
use crate::mesh::surface::area_vector;
use crate::mesh::weights::{INFLUENCES, blend, expected_normal, heaviest};
use crate::render::Stop;

const MAX_BONES: usize = 6;
/// How many bones a vertex may have in each round. The field is queried afresh for each round.
const ROUNDS: [usize; 6] = [MAX_BONES, MAX_BONES, 5, INFLUENCES, INFLUENCES, INFLUENCES];
/// The passes over all vertices in one round.
const SWEEPS: usize = 6;
/// Errors are counted in units of this share of the figure's height.
const UNIT: f32 = 0.01;
/// One limb may lie this many units deep in another at no cost.
const ALLOWED_OVERLAP: f32 = 0.5;
/// The costs of differing from the neighbours, of leaving the seed, and of folding a triangle. A
/// vertex's mean squared error costs 1.
const SMOOTHNESS_COST: f32 = 0.15;
const SEED_COST: f32 = 0.1;
const FOLD_COST: f32 = 120.0;
/// A triangle should keep this share of its area, as projected along its expected normal.
const MIN_AREA: f32 = 0.12;

/// The mesh in one example pose, under the present weights.
struct PosedExample<'a> {
    bone_transforms: &'a [Affine3A],
    /// How much this pose counts. Poses with larger errors count more, and the sum is 1.
    importance: f32,
    positions_m: Vec<Vec3A>,
    /// The plane that each vertex should lie in.
    planes: Vec<TangentPlane>,
    /// The unit normal that each triangle should have, divided by its area in the bind pose.
    expected_normals: Vec<Vec3A>,
}

/// The surface near a vertex, as the points p for which normal · p = `offset_m`.
struct TangentPlane {
    normal: Vec3A,
    offset_m: f32,
    /// How much the distance from this plane counts in the cost.
    confidence: f32,
}

/// A sum of squared terms, each linear in one vertex's weights w. Its value is wᵀ · `matrix` · w.
#[derive(Default)]
struct QuadraticForm {
    matrix: [[f32; MAX_BONES]; MAX_BONES],
}

impl QuadraticForm {
    /// Adds one term. `residuals` has the term's value for each bone, if that bone alone moved the
    /// vertex. Since the weights sum to 1, the residual of a blend is the blend of these.
    fn add(&mut self, weight: f32, residuals: &[f32]) {
        for (row, a) in self.matrix.iter_mut().zip(residuals) {
            row.iter_mut().zip(residuals).for_each(|(cell, b)| *cell += weight * a * b);
        }
    }

    /// Passes weight between pairs of bones, which keeps the sum at 1 and no weight below 0.
    fn minimize(&self, weights: &mut [f32]) {
        let (h, count) = (&self.matrix, weights.len());
        for _ in 0..6 {
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let gradient: f32 = (0..count).map(|at| (h[a][at] - h[b][at]) * weights[at]).sum();
                let step = -gradient / (h[a][a] + h[b][b] - 2.0 * h[a][b]);
                if step.is_finite() {
                    let step = step.clamp(-weights[a], weights[b]);
                    (weights[a], weights[b]) = (weights[a] + step, weights[b] - step);
                }
            }
        }
    }
}

struct WeightSolver<'a> {
    mesh: &'a BindMesh<'a>,
    /// Each vertex's row of weights at the start.
    seeds: Vec<Vec<f32>>,
    /// Each vertex's present row of weights.
    weights: Vec<Vec<f32>>,
    /// The bones that each vertex may use in this round.
    bones: Vec<Vec<usize>>,
}

impl WeightSolver<'_> {
    /// Limits each vertex to `count` bones, and normalizes their weights.
    fn keep_heaviest(&mut self, count: usize) {
        for (at, (weights, bones)) in self.weights.iter_mut().zip(&mut self.bones).enumerate() {
            // The seed has a small vote, so that a bone that has fallen to 0 can come back.
            let scores = weights.iter().zip(&self.seeds[at]).map(|(now, seed)| now + 0.2 * seed);
            *bones = heaviest(&Vec::from_iter(scores), count, 1e-3);
            let sum: f32 = bones.iter().map(|&bone| weights[bone]).sum();
            for (bone, weight) in weights.iter_mut().enumerate() {
                *weight = if bones.contains(&bone) { *weight / sum } else { 0.0 };
            }
        }
    }

    /// Poses the mesh, and finds the tangent plane of the field near each vertex.
    fn pose<'a>(
        &self,
        field: &mut FieldProbe,
        example: &'a ExamplePose,
    ) -> Result<PosedExample<'a>, Stop> {
        let BindMesh { surface, vertices, height_m, .. } = self.mesh;
        let unit_m = UNIT * height_m;
        let row =
            |at: usize| self.bones[at].iter().map(move |&bone| (bone, self.weights[at][bone]));
        let own = |at: usize| blend(row(at), &example.bone_transforms);
        let transforms = Vec::from_iter((0..vertices.len()).map(own));
        let pose_vertex = |at: usize| {
            let normal =
                transforms[at].transform_vector3(vertices[at].normal).normalize_or(Vec3::Y);
            (transforms[at].transform_point3(surface.positions_m[at]), normal)
        };
        let posed = Vec::from_iter((0..vertices.len()).map(pose_vertex));
        let step_m = 0.2 * unit_m;
        let steps = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let points_m = posed.iter().flat_map(|&(at_m, _)| steps.map(|step| at_m + step_m * step));
        let distances_m = example.distances_m(field, points_m)?;
        let plane = |at: usize| {
            let (stencil_m, (at_m, own)) = (&distances_m[4 * at..], posed[at]);
            let normal = (Vec3::from_slice(&stencil_m[1..]) - stencil_m[0]).normalize_or(own);
            let error_m = stencil_m[0] - vertices[at].offset_m;
            // A vertex that is pressed into another limb finds that limb's surface, which faces it.
            // It may go some way in.
            let agreement = (1.5 * normal.dot(own)).clamp(0.0, 1.0);
            let excess_m =
                error_m - (1.0 - agreement) * error_m.clamp(-ALLOWED_OVERLAP * unit_m, 0.0);
            // A large error counts for more than its square, unless it is too large to mend.
            let square = (excess_m / unit_m).powi(2);
            let confidence =
                f32::from(square > 0.0) * (1.0 + 3.0 * square) / (1.0 + square * square / 16.0);
            let offset_m = normal.dot(at_m) - excess_m;
            TangentPlane { normal: normal.into(), offset_m, confidence }
        };
        let wanted = |triangle: &[u32; 3]| {
            let area = area_vector(surface.face_m(triangle));
            expected_normal(area, triangle, &transforms) / area.length().max(0.3 * unit_m * unit_m)
        };
        let badness = |stencil_m: &[f32]| (stencil_m[0].abs() / unit_m).min(3.0).powi(3);
        Ok(PosedExample {
            bone_transforms: &example.bone_transforms,
            importance: distances_m.chunks(4).map(badness).sum::<f32>() + 1e-6,
            positions_m: posed.iter().map(|&(at_m, _)| at_m.into()).collect(),
            planes: (0..vertices.len()).map(plane).collect(),
            expected_normals: surface.triangles.iter().map(wanted).collect(),
        })
    }

    /// Finds the best weights for the vertex `at`, and moves it in every pose.
    fn optimize_vertex(&mut self, at: usize, poses: &mut [PosedExample], min_areas: &[f32]) {
        let (BindMesh { surface, vertices, height_m, .. }, bones) = (self.mesh, &self.bones[at]);
        let (count, unit_m, rest_m) =
            (bones.len(), UNIT * height_m, Vec3A::from(surface.positions_m[at]));
        let (mut energy, mut by_bone_m) = (QuadraticForm::default(), [Vec3A::ZERO; MAX_BONES]);
        for pose in poses.iter() {
            for (to_m, &bone) in by_bone_m.iter_mut().zip(bones) {
                *to_m = pose.bone_transforms[bone].transform_point3a(rest_m);
            }
            let TangentPlane { normal, offset_m, confidence } = pose.planes[at];
            let residuals = by_bone_m.map(|to_m| (normal.dot(to_m) - offset_m) / unit_m);
            energy.add(pose.importance * confidence, &residuals[..count]);
            for &triangle in &vertices[at].triangles {
                let ends = surface.triangles[triangle];
                let own = ends.iter().position(|&end| end as usize == at).unwrap_or(0);
                let [a_m, b_m] =
                    [1, 2].map(|step| pose.positions_m[ends[(own + step) % 3] as usize]);
                // Moving the vertex along this vector adds area that faces the expected way.
                let area_gradient = 0.5 * pose.expected_normals[triangle].cross(b_m - a_m);
                let shortfall = |to_m: Vec3A| min_areas[triangle] - area_gradient.dot(to_m - a_m);
                let now = shortfall(pose.positions_m[at]);
                if now > 0.0 {
                    // The cost tapers, so that a hopeless triangle does not drag its neighbours
                    // along.
                    let cost = pose.importance * FOLD_COST / (1.0 + 2.0 * now);
                    energy.add(cost, &by_bone_m.map(shortfall)[..count]);
                }
            }
        }
        let neighbours = vertices[at].neighbours.iter();
        let edges = neighbours.map(|&(other, weight)| (other, SMOOTHNESS_COST * weight));
        let stiffness: f32 = edges.clone().map(|(_, cost)| cost).sum();
        for (row, &bone) in bones.iter().enumerate() {
            let pulls = edges.clone().map(|(other, cost)| cost * self.weights[other][bone]);
            let wanted =
                (pulls.sum::<f32>() + SEED_COST * self.seeds[at][bone]) / (stiffness + SEED_COST);
            let residuals: [f32; MAX_BONES] =
                std::array::from_fn(|column| f32::from(column == row) - wanted);
            energy.add(stiffness + SEED_COST, &residuals[..count]);
        }
        let mut weights = Vec::from_iter(bones.iter().map(|&bone| self.weights[at][bone]));
        energy.minimize(&mut weights);
        bones.iter().zip(&weights).for_each(|(&bone, &weight)| self.weights[at][bone] = weight);
        for pose in poses {
            let by_bone_m = |bone: usize| pose.bone_transforms[bone].transform_point3a(rest_m);
            let parts_m = bones.iter().zip(&weights).map(|(&bone, &it)| it * by_bone_m(bone));
            pose.positions_m[at] = parts_m.sum();
        }
    }
}

/// Takes a row of weights for each vertex, and returns better ones.
pub fn refine_weights(
    field: &mut FieldProbe,
    mesh: &BindMesh,
    examples: &[ExamplePose],
    seeds: Vec<Vec<f32>>,
) -> Result<Vec<Vec<f32>>, Stop> {
    let mut solver =
        WeightSolver { mesh, weights: seeds.clone(), bones: vec![Vec::new(); seeds.len()], seeds };
    // Less is asked of a tiny triangle, since nobody sees it fold.
    let speck_m2 = 0.3 * (UNIT * mesh.height_m).powi(2);
    let min_area = |face_m| MIN_AREA * (area_vector(face_m).length() / speck_m2).min(1.0);
    let min_areas = Vec::from_iter(mesh.surface.faces_m().map(min_area));
    for count in ROUNDS {
        solver.keep_heaviest(count);
        let poses = examples.iter().map(|example| solver.pose(field, example));
        let mut poses = poses.collect::<Result<Vec<_>, _>>()?;
        let sum: f32 = poses.iter().map(|pose| pose.importance).sum();
        for pose in &mut poses {
            pose.importance = (pose.importance / sum).midpoint(1.0 / examples.len() as f32);
        }
        for at in (0..SWEEPS).flat_map(|_| 0..mesh.vertices.len()) {
            if solver.bones[at].len() > 1 {
                solver.optimize_vertex(at, &mut poses, &min_areas);
            }
        }
        mesh.symmetrize(&mut solver.weights);
    }
    Ok(solver.weights)
}
