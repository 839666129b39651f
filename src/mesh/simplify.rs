//! Brings the dense mesh within a budget of triangles, by meshoptimizer's quadric simplification.

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::dense::DenseSurface;
use super::field::FieldProbe;
use super::surface::{DetailRegion, Surface, area_vector, centroid};
use super::weights::SkinWeights;
use super::{collapse, manifold};
use crate::render::{Stop, SurfaceSample};

/// The costs of a change of normal and of Oklab colour, where a move by the figure's whole size
/// costs 1. Normals keep thin parts round, and colour puts edges along the borders of materials.
const NORMAL_WEIGHT: f32 = 0.2;
const COLOR_WEIGHT: f32 = 0.5;
/// The cost of a change of skin weights, which keeps edge loops round the joints.
const SKINNING_WEIGHT: f32 = 0.25;
/// To keep its topology, a mesh is first simplified to this many triangles in the usual way.
const SOUND_TRIANGLES: u32 = 5000;
const CENTRING_PASSES: u32 = 3;

pub struct Simplifier<'a> {
    pub dense: &'a DenseSurface,
    pub regions: &'a [DetailRegion],
    /// The skin weights of each dense vertex. It is empty if they are not to steer the result.
    pub weights: &'a [SkinWeights],
}

/// Encodes skin weights as two attributes that differ where the weights do. The first blends one
/// fixed direction for each bone. A large triangle could interpolate that exactly, although the
/// surface bends there, so the second says how mixed the weights are: 1 − Σ weight².
fn skinning_attributes(weights: &SkinWeights, directions: &[Vec3]) -> [Vec3; 2] {
    // The stride of 12 gives consecutive bones directions that are far apart.
    let blend = weights.iter().map(|(bone, weight)| directions[bone * 12 % 31] * weight).sum();
    let mixedness = 1.0 - weights.iter().map(|(_, weight)| weight * weight).sum::<f32>();
    [blend, Vec3::X * 3.0 * mixedness]
}

impl Simplifier<'_> {
    /// Returns at most `budget` triangles. Of a symmetric shell, one half is simplified and
    /// mirrored.
    pub fn simplify(&self, field: &mut FieldProbe, budget: u32) -> Result<Surface, Stop> {
        let mut surface = self.reduced(budget);
        centre_vertices(field, &mut surface, self.dense.is_symmetric)?;
        Ok(self.whole(surface))
    }

    /// As `simplify`, but no tube is flattened and no loop is cut. The result is over `budget` if the
    /// shape has too many loops for it.
    pub fn simplify_keeping_topology(&self, budget: u32) -> Surface {
        let mut surface = self.reduced(SOUND_TRIANGLES);
        manifold::repair(&mut surface);
        collapse::reduce(&mut surface, budget as usize >> usize::from(self.dense.is_symmetric));
        self.whole(surface)
    }

    fn whole(&self, surface: Surface) -> Surface {
        if self.dense.is_symmetric { surface.mirrored() } else { surface }
    }

    /// Simplifies the dense mesh. Of a symmetric shell, that is one half.
    fn reduced(&self, budget: u32) -> Surface {
        let Self { dense, regions, weights } = self;
        let wanted = 3 * (budget as usize >> usize::from(dense.is_symmetric));
        let source = &dense.surface;
        let is_protected = |point_m: Vec3| {
            let is_inside = |at_m| regions.iter().any(|region| region.contains(at_m));
            is_inside(point_m) || (dense.is_symmetric && is_inside(point_m.with_x(-point_m.x)))
        };
        let flag = |(vertex, &point_m): (usize, &Vec3)| {
            let comes_first =
                is_protected(point_m) || dense.is_thickened.get(vertex) == Some(&true);
            if comes_first { SimplifyVertex::Priority } else { SimplifyVertex::None }
        };
        let flags = Vec::from_iter(source.positions_m.iter().enumerate().map(flag));
        let directions = Vec::from_iter(crate::view::spread_directions(31));
        let describe = |(vertex, sample): (usize, &SurfaceSample)| {
            let skinning = weights.get(vertex).map(|own| skinning_attributes(own, &directions));
            let [blend, mixedness] = skinning.unwrap_or_default();
            [sample.normal(), sample.color.oklab(), blend, mixedness]
        };
        let mut attributes = Vec::from_iter(dense.samples.iter().enumerate().map(describe));
        let costs =
            [NORMAL_WEIGHT, COLOR_WEIGHT, SKINNING_WEIGHT, SKINNING_WEIGHT].map(|it| [it; 3]);
        let (mut positions_m, mut indices) =
            (source.positions_m.clone(), source.triangles.as_flattened().to_vec());
        // The first pass keeps every component. If that is not enough, the second drops small ones.
        for options in [SimplifyOptions::RegularizeLight, SimplifyOptions::Prune] {
            if indices.len() > wanted {
                let count = meshopt::simplify_with_update(
                    &mut indices,
                    bytemuck::cast_slice_mut(&mut positions_m),
                    bytemuck::cast_slice_mut(&mut attributes),
                    &costs.as_flattened()[..if weights.is_empty() { 6 } else { 10 }],
                    size_of::<[Vec3; 4]>(),
                    Some(&flags),
                    wanted,
                    if options == SimplifyOptions::Prune { 0.05 } else { 1.0 },
                    options,
                    None,
                );
                indices.truncate(count);
            }
        }
        // As a last resort, sloppy simplification ignores the topology.
        if indices.len() > wanted
            && let Ok(vertices) =
                VertexDataAdapter::new(bytemuck::cast_slice(&positions_m), size_of::<Vec3>(), 0)
        {
            indices = meshopt::simplify_sloppy(&indices, &vertices, wanted, 1.0, None);
            indices.truncate(wanted);
        }
        // Vertices on the mirror plane stay on it, and the others stay on their side of it.
        if dense.is_symmetric {
            for (now_m, was_m) in positions_m.iter_mut().zip(&source.positions_m) {
                now_m.x = if was_m.x == 0.0 { 0.0 } else { now_m.x.max(0.1 * was_m.x) };
            }
        }
        let mut surface = Surface { positions_m, triangles: Vec::new() };
        let is_kept = |triangle: &&[u32; 3]| {
            let face_m = surface.face_m(triangle);
            area_vector(face_m).length_squared() > 0.0
                && !(dense.is_symmetric && face_m.iter().all(|at_m| at_m.x == 0.0))
        };
        surface.triangles = indices.as_chunks().0.iter().filter(is_kept).copied().collect();
        surface.compact();
        surface
    }
}

/// Flat triangles cut across a curved surface. This moves each vertex along its normal until the
/// triangles round it deviate equally far inside and outside. If the surface is a `half` that is
/// yet to be mirrored, no vertex leaves or crosses the mirror plane.
fn centre_vertices(field: &mut FieldProbe, surface: &mut Surface, half: bool) -> Result<(), Stop> {
    for _ in 0..CENTRING_PASSES {
        let probes_m = |[a, b, c]: [Vec3; 3]| {
            [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a), centroid([a, b, c])]
        };
        let distances_m = field.distances_m(surface.faces_m().flat_map(probes_m))?;
        let none =
            VertexFan { outward: Vec3::ZERO, area_m2: 0.0, least_m: f32::MAX, most_m: f32::MIN };
        let mut fans = vec![none; surface.positions_m.len()];
        for (triangle, own_m) in surface.triangles.iter().zip(distances_m.chunks(7)) {
            let outward = area_vector(surface.face_m(triangle));
            for corner in 0..3 {
                let fan = &mut fans[triangle[corner] as usize];
                fan.outward += outward;
                fan.area_m2 += outward.length();
                for probe in [corner, 3 + corner, 3 + (corner + 2) % 3, 6] {
                    fan.least_m = fan.least_m.min(own_m[probe]);
                    fan.most_m = fan.most_m.max(own_m[probe]);
                }
            }
        }
        for (position_m, fan) in surface.positions_m.iter_mut().zip(fans) {
            // At a tip or a crease the triangles disagree about the normal, and the vertex stays.
            let agreement = (fan.outward.length() / fan.area_m2).powi(8);
            let error_m = fan.least_m.midpoint(fan.most_m);
            let moved_m = *position_m - fan.outward.normalize_or_zero() * 0.8 * agreement * error_m;
            let keeps_x = half && (position_m.x == 0.0 || moved_m.x <= 0.0);
            *position_m = if keeps_x { moved_m.with_x(position_m.x) } else { moved_m };
        }
    }
    Ok(())
}

/// The summed area vectors and areas of the triangles round one vertex, and the range of the
/// field's values on them.
#[derive(Clone, Copy)]
struct VertexFan {
    outward: Vec3,
    area_m2: f32,
    least_m: f32,
    most_m: f32,
}
