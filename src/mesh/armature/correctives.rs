//! Makes corrective morph targets, for motion that no bone carries, such as a squash or a breath.
//!
//! The skinned mesh is played through each clip, and each vertex is moved along its normal until it
//! is on the field. How far they all move at one phase is a *residual*. A few residuals become morph
//! targets, and the clip blends those to make the rest.

use glam::Vec3;

use super::clips::Clip;
use super::examples::ExamplePose;
use crate::mesh::field::FieldProbe;
use crate::mesh::geometry::{Geometry, MorphDeltas};
use crate::mesh::surface::{Surface, area_vector, deltas};
use crate::render::Stop;
use crate::rig::Skeleton;

/// Every clip is looked at in this many steps, and one that needs correcting in `STEPS`.
const SCREENING_STEPS: usize = 5;
const STEPS: usize = 24;
/// The passes that bring the vertices onto the field at one phase.
const PASSES: usize = 4;
const MOST_TARGETS: usize = 8;
/// A residual of this share of the height is more than skinning leaves over so much of a mesh.
const GROSS: f32 = 0.015;
/// A change of this share of the height can be seen. It is corrected in a *calm* clip, in which no bone
/// turns by `CALM_RAD`. In a livelier one it could not be told from the errors of skinning.
const SUBTLE: f32 = 0.002;
const CALM_RAD: f32 = 0.45;
/// A residual is as large as the move that this share of the vertices exceed.
const SIZE_SHARE: f32 = 0.1;
/// A squash or a breath is mostly one shape that comes and goes, which explains this share of it.
const ONE_SHAPE: f32 = 0.7;
/// A residual is no use if it turns over this share of the triangles.
const MOST_FOLDED: f32 = 0.005;
/// A vertex that would move by less than this share of the height stays.
const NEGLIGIBLE: f32 = 0.0004;
/// The field must rise at least this steeply along a vertex's normal. Otherwise the nearest surface
/// is that of another limb.
const LEAST_SLOPE: f32 = 0.3;

/// How far each vertex moves along its normal.
type ResidualM = Vec<f32>;

fn size_m(residual_m: &[f32]) -> f32 {
    let mut moves_m = Vec::from_iter(residual_m.iter().map(|m| m.abs()));
    let rank = (SIZE_SHARE * moves_m.len() as f32) as usize;
    *moves_m.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Returns whether multiples of the largest residual come near to all the others.
fn is_one_shape(residuals_m: &[ResidualM]) -> bool {
    let largest_m = residuals_m.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
    largest_m.is_some_and(|shape_m| {
        let explained: f32 = residuals_m.iter().map(|it| dot(it, shape_m).powi(2)).sum();
        explained
            >= ONE_SHAPE
                * dot(shape_m, shape_m)
                * residuals_m.iter().map(|it| dot(it, it)).sum::<f32>()
    })
}

/// Subtracts their mean from the residuals, which leaves what changes during the clip.
fn keep_changes(residuals_m: &mut [ResidualM]) {
    for vertex in 0..residuals_m[0].len() {
        let mean_m =
            residuals_m.iter().map(|it| it[vertex]).sum::<f32>() / residuals_m.len() as f32;
        residuals_m.iter_mut().for_each(|it| it[vertex] -= mean_m);
    }
}

struct ResidualFinder<'a> {
    geometry: &'a Geometry,
    bind: &'a Skeleton,
    normals: Vec<Vec3>,
    /// The field's value at each vertex in the bind pose.
    offsets_m: Vec<f32>,
    height_m: f32,
    field_scale: f32,
}

impl ResidualFinder<'_> {
    /// Moves the vertices from where `residual_m` has them toward the field.
    fn improve(
        &self,
        field: &mut FieldProbe,
        clip: &Clip,
        phase: f32,
        residual_m: &mut [f32],
    ) -> Result<(), Stop> {
        let pose = ExamplePose::new(clip, self.bind, phase, self.field_scale);
        let (surface, _) = self.geometry.morphed(|target| clip.morph_weight(target, phase));
        let step_m = 0.002 * self.height_m;
        let points_m = (0..residual_m.len()).flat_map(|at| {
            let transform = self.geometry.weights[at].transform(&pose.bone_transforms);
            let out_m = [residual_m[at], residual_m[at] + step_m];
            out_m
                .map(|m| transform.transform_point3(surface.positions_m[at] + m * self.normals[at]))
        });
        let distances_m = pose.distances_m(field, points_m)?;
        // Each vertex takes the mean of its triangles' moves, in which one that has no move of its
        // own counts for nothing.
        let own_move = |at: u32| {
            let [here_m, further_m] = [0, 1].map(|end| distances_m[2 * at as usize + end]);
            let is_own = further_m - here_m > LEAST_SLOPE * step_m;
            f32::from(is_own) * glam::Vec2::new(self.offsets_m[at as usize] - here_m, 1.0)
        };
        let mut sums = vec![glam::Vec2::ZERO; residual_m.len()];
        for triangle in &surface.triangles {
            let all: glam::Vec2 = triangle.iter().map(|&at| own_move(at)).sum();
            triangle.iter().for_each(|&at| sums[at as usize] += all + own_move(at));
        }
        residual_m.iter_mut().zip(sums).for_each(|(own_m, sum)| *own_m += sum.x / sum.y.max(1.0));
        Ok(())
    }

    /// Returns the residuals at even steps through a clip. With several `passes`, each phase starts
    /// from the one before.
    fn through(
        &self,
        field: &mut FieldProbe,
        clip: &Clip,
        steps: usize,
        passes: usize,
    ) -> Result<Vec<ResidualM>, Stop> {
        let mut all: Vec<ResidualM> = Vec::new();
        for phase in clip.even_phases(steps) {
            if phase == 1.0 {
                all.push(all[0].clone());
                break;
            }
            let last = all.last().filter(|_| passes > 1).cloned();
            let mut residual_m = last.unwrap_or_else(|| vec![0.0; self.normals.len()]);
            for _ in 0..passes {
                self.improve(field, clip, phase, &mut residual_m)?;
            }
            all.push(residual_m);
        }
        Ok(all)
    }

    /// Returns the residuals that are to be corrected in a clip, if any are.
    fn to_correct(
        &self,
        field: &mut FieldProbe,
        clip: &mut Clip,
    ) -> Result<Option<Vec<ResidualM>>, Stop> {
        let largest =
            |all: &[ResidualM]| all.iter().map(|it| size_m(it)).fold(0.0, f32::max) / self.height_m;
        let mut screened = self.through(field, clip, SCREENING_STEPS, 1)?;
        let is_gross = largest(&screened) > GROSS;
        keep_changes(&mut screened);
        let changes = largest(&screened) > SUBTLE;
        if changes {
            clip.set_moving();
        }
        let is_calm = clip.largest_turn_rad() < CALM_RAD;
        let residuals_m = if is_gross {
            self.through(field, clip, STEPS, PASSES)?
        } else if changes && is_calm {
            let mut residuals_m = self.through(field, clip, STEPS, 1)?;
            keep_changes(&mut residuals_m);
            residuals_m
        } else {
            return Ok(None);
        };
        // Cloth that slides or swings cannot be followed along its normals, and is better left alone.
        let is_simple = (is_gross && is_calm) || is_one_shape(&residuals_m);
        Ok((is_simple && !residuals_m.iter().any(|it| self.folds(it))).then_some(residuals_m))
    }

    fn moved(&self, residual_m: &[f32]) -> Surface {
        let rest = &self.geometry.surface;
        let moved_m = (0..residual_m.len())
            .map(|at| rest.positions_m[at] + residual_m[at] * self.normals[at]);
        Surface { positions_m: moved_m.collect(), triangles: rest.triangles.clone() }
    }

    fn folds(&self, residual_m: &[f32]) -> bool {
        let (rest, moved) = (&self.geometry.surface, self.moved(residual_m));
        let faces_m = rest.faces_m().zip(moved.faces_m());
        let folded =
            faces_m.filter(|&(was_m, now_m)| area_vector(was_m).dot(area_vector(now_m)) < 0.0);
        folded.count() as f32 > MOST_FOLDED * rest.triangles.len() as f32
    }

    fn target(&self, residual_m: &[f32]) -> MorphDeltas {
        let moved = self.moved(residual_m);
        MorphDeltas {
            positions_m: deltas(&moved.positions_m, &self.geometry.surface.positions_m),
            normals: deltas(&moved.vertex_normals(), &self.normals),
        }
    }
}

/// Adds targets to one shell's `geometry`, and their weights to the clips that need them.
pub fn add(
    field: &mut FieldProbe,
    geometry: &mut Geometry,
    clips: &mut [Clip],
    bind: &Skeleton,
    height_m: f32,
    field_scale: f32,
) -> Result<(), Stop> {
    let offsets_m = field.distances_m(geometry.surface.positions_m.iter().copied())?;
    let normals = geometry.surface.vertex_normals();
    let finder = ResidualFinder { geometry, bind, normals, offsets_m, height_m, field_scale };
    let mut left = Vec::new();
    for (index, clip) in clips.iter_mut().enumerate() {
        left.extend(finder.to_correct(field, clip)?.map(|residuals_m| (index, residuals_m)));
    }
    // Each target is the largest residual that the earlier ones leave.
    let mut targets = Vec::new();
    while targets.len() < MOST_TARGETS {
        let all = left.iter().flat_map(|(_, residuals_m)| residuals_m);
        let visible = all.filter(|it| size_m(it) > SUBTLE * height_m);
        let Some(largest_m) = visible.max_by(|a, b| dot(a, a).total_cmp(&dot(b, b))) else { break };
        let shape_m = Vec::from_iter(
            largest_m.iter().map(|&m| m * f32::from(m.abs() > NEGLIGIBLE * height_m)),
        );
        let is_free = |name: &String| {
            !geometry.targets.contains_key(name)
                && clips.iter().all(|it| !it.morph_weights.contains_key(name))
        };
        let name =
            (1..).map(|number| format!("corrective_{number}")).find(is_free).unwrap_or_default();
        for (clip, residuals_m) in &mut left {
            let take_out = |residual_m: &mut ResidualM| {
                let weight = dot(residual_m, &shape_m) / dot(&shape_m, &shape_m);
                residual_m.iter_mut().zip(&shape_m).for_each(|(own_m, m)| *own_m -= weight * m);
                weight
            };
            clips[*clip]
                .morph_weights
                .insert(name.clone(), residuals_m.iter_mut().map(take_out).collect());
        }
        targets.push((name, finder.target(&shape_m)));
    }
    geometry.targets.extend(targets);
    Ok(())
}
