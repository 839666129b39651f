//! Brings the dense surface within a budget, with meshoptimizer.

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::armature::Weights;
use super::dense::Dense;
use super::field::Field;
use super::surface::{DetailRegion, Surface, area_vector, middle};
use crate::render::{Stop, SurfaceSample};

/// What a change of normal and of Oklab colour cost, against a move by the figure's whole size.
/// Normals keep thin parts round, and colour draws edges along the borders of materials.
const NORMAL_WEIGHT: f32 = 0.2;
const COLOR_WEIGHT: f32 = 0.5;
/// The same for a change of weights, which keeps loops of edges round the joints.
const BEND_WEIGHT: f32 = 0.25;
const SETTLINGS: u32 = 3;

pub struct Simplifier<'a> {
    pub dense: &'a Dense,
    pub regions: &'a [DetailRegion],
    /// Empty, or for each dense corner, a place that differs as its weights do.
    pub bends: Vec<[Vec3; 2]>,
}

impl Simplifier<'_> {
    pub fn bend_by(&mut self, weights: &[Weights]) {
        // Each bone is a direction of its own. A triangle can carry an even change of weights, but the skin
        // that they bend is curved, so the square of the heaviest goes in as well.
        let directions = Vec::from_iter(crate::view::spread_directions(31));
        let bend = |weights: &Weights| {
            let parts = weights.each().map(|(bone, share)| directions[bone * 12 % 31] * share);
            let between = 1.0 - weights.shares.iter().map(|share| share * share).sum::<f32>();
            [parts.sum::<Vec3>(), Vec3::X * 3.0 * between]
        };
        self.bends = weights.iter().map(bend).collect();
    }

    /// Never more than `budget` triangles. A symmetric figure has one half simplified, and mirrored.
    pub fn within(&self, field: &mut Field, budget: u32) -> Result<Surface, Stop> {
        let Self { dense, regions, bends } = self;
        let wanted = 3 * (budget as usize >> usize::from(dense.is_symmetric));
        let source = &dense.surface;
        let is_protected = |point_m: Vec3| {
            let holds = |at_m| regions.iter().any(|region| region.holds(at_m));
            holds(point_m) || (dense.is_symmetric && holds(point_m.with_x(-point_m.x)))
        };
        let flag = |&point_m: &Vec3| {
            if is_protected(point_m) { SimplifyVertex::Priority } else { SimplifyVertex::None }
        };
        let flags: Vec<SimplifyVertex> = source.positions_m.iter().map(flag).collect();
        let own = |(at, spot): (usize, &SurfaceSample)| {
            let [bend, between] = bends.get(at).copied().unwrap_or_default();
            [spot.normal(), spot.color.oklab(), bend, between]
        };
        let mut attributes = Vec::from_iter(dense.spots.iter().enumerate().map(own));
        let weights = [[NORMAL_WEIGHT; 3], [COLOR_WEIGHT; 3], [BEND_WEIGHT; 3], [BEND_WEIGHT; 3]];
        let (mut positions_m, mut indexes) =
            (source.positions_m.clone(), source.triangles.as_flattened().to_vec());
        // Each try may give up more: first nothing, and then small separate pieces.
        for options in [SimplifyOptions::RegularizeLight, SimplifyOptions::Prune] {
            if indexes.len() > wanted {
                let count = meshopt::simplify_with_update(
                    &mut indexes,
                    bytemuck::cast_slice_mut(&mut positions_m),
                    bytemuck::cast_slice_mut(&mut attributes),
                    &weights.as_flattened()[..if bends.is_empty() { 6 } else { 10 }],
                    size_of::<[Vec3; 4]>(),
                    Some(&flags),
                    wanted,
                    if options == SimplifyOptions::Prune { 0.05 } else { 1.0 },
                    options,
                    None,
                );
                indexes.truncate(count);
            }
        }
        // Then the topology itself.
        if indexes.len() > wanted
            && let Ok(vertices) =
                VertexDataAdapter::new(bytemuck::cast_slice(&positions_m), size_of::<Vec3>(), 0)
        {
            indexes = meshopt::simplify_sloppy(&indexes, &vertices, wanted, 1.0, None);
            indexes.truncate(wanted);
        }
        if dense.is_symmetric {
            for (now_m, was_m) in positions_m.iter_mut().zip(&source.positions_m) {
                now_m.x = if was_m.x == 0.0 { 0.0 } else { now_m.x.max(0.1 * was_m.x) };
            }
        }
        let mut surface = Surface { positions_m, triangles: Vec::new() };
        let is_real = |triangle: &&[u32; 3]| {
            let corners_m = surface.corners_m(triangle);
            area_vector(corners_m).length_squared() > 0.0
                && !(dense.is_symmetric && corners_m.iter().all(|at_m| at_m.x == 0.0))
        };
        surface.triangles = indexes.as_chunks().0.iter().filter(is_real).copied().collect();
        surface.compact();
        settle(field, &mut surface, dense.is_symmetric)?;
        Ok(if dense.is_symmetric { surface.mirrored() } else { surface })
    }
}

/// Flat triangles cut the corners of a curved skin. Each corner is moved in or out until the
/// triangles round it stray equally far to either side.
fn settle(field: &mut Field, surface: &mut Surface, is_half: bool) -> Result<(), Stop> {
    for _ in 0..SETTLINGS {
        let places_m = |[a, b, c]: [Vec3; 3]| {
            [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a), middle([a, b, c])]
        };
        let distances_m = field.distances_m(surface.faces_m().flat_map(places_m))?;
        let none = Fan { outward: Vec3::ZERO, area_m2: 0.0, least_m: f32::MAX, most_m: f32::MIN };
        let mut around = vec![none; surface.positions_m.len()];
        for (triangle, own_m) in surface.triangles.iter().zip(distances_m.chunks(7)) {
            let outward = area_vector(surface.corners_m(triangle));
            for corner in 0..3 {
                let fan = &mut around[triangle[corner] as usize];
                fan.outward += outward;
                fan.area_m2 += outward.length();
                for place in [corner, 3 + corner, 3 + (corner + 2) % 3, 6] {
                    fan.least_m = fan.least_m.min(own_m[place]);
                    fan.most_m = fan.most_m.max(own_m[place]);
                }
            }
        }
        for (position_m, fan) in surface.positions_m.iter_mut().zip(around) {
            // On a point or a crease the triangles disagree about which way is out, and it stays.
            let agreement = (fan.outward.length() / fan.area_m2).powi(8);
            let stray_m = fan.least_m.midpoint(fan.most_m);
            let moved_m = *position_m - fan.outward.normalize_or_zero() * 0.8 * agreement * stray_m;
            let keeps_x = is_half && (position_m.x == 0.0 || moved_m.x <= 0.0);
            *position_m = if keeps_x { moved_m.with_x(position_m.x) } else { moved_m };
        }
    }
    Ok(())
}

/// The triangles round one corner.
#[derive(Clone, Copy)]
struct Fan {
    outward: Vec3,
    area_m2: f32,
    least_m: f32,
    most_m: f32,
}
