//! The figure in one pose, asked in batches that keep the messages small.

use glam::Vec3;

use super::surface::{Surface, area_vector};
use crate::draft::Draft;
use crate::render::{Method, Renderer, Stop, SurfaceSample};

const BATCH: usize = 1 << 18;
/// The step across which a slope is taken, as a share of the figure's height.
const SLOPE_STEP: f32 = 0.001;

/// The field at a point, and the way in which it rises.
pub struct Slope {
    pub distance_m: f32,
    /// Zero where the field is flat.
    pub outward: Vec3,
}

pub struct Field<'a> {
    pub renderer: &'a mut Renderer,
    pub draft: &'a Draft,
    pub phase: f32,
    /// For distances.
    pub method: Method,
}

impl Field<'_> {
    /// Where the field is NaN, it counts as outside.
    pub fn distances_m(
        &mut self,
        mut points_m: impl Iterator<Item = Vec3>,
    ) -> Result<Vec<f32>, Stop> {
        let mut distances_m = Vec::new();
        loop {
            let batch: Vec<Vec3> = points_m.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(distances_m);
            }
            let probed = self.renderer.probe(self.draft, self.method, self.phase, batch)?.product;
            let tamed = |m: f32| if m.is_nan() { 1e3 } else { m.clamp(-1e3, 1e3) };
            distances_m.extend(probed.into_iter().map(tamed));
        }
    }

    pub fn slopes(&mut self, points_m: &[Vec3], height_m: f32) -> Result<Vec<Slope>, Stop> {
        let steps = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
        let star_m = |&at_m: &Vec3| steps.map(|step| at_m + step * SLOPE_STEP * height_m);
        let probed_m = self.distances_m(points_m.iter().flat_map(star_m))?;
        let slope = |star_m: &[f32]| {
            let rise_m = Vec3::from_slice(&star_m[1..]) - Vec3::from_slice(&star_m[4..]);
            Slope { distance_m: star_m[0], outward: rise_m.normalize_or_zero() }
        };
        Ok(probed_m.chunks(steps.len()).map(slope).collect())
    }

    pub fn inspect(&mut self, wanted: &[SurfaceSample]) -> Result<Vec<SurfaceSample>, Stop> {
        let mut found = Vec::with_capacity(wanted.len());
        for batch in wanted.chunks(BATCH) {
            found.extend(self.renderer.inspect(self.draft, self.phase, batch)?);
        }
        Ok(found)
    }

    /// The field's slope at each corner, taken across a share of its triangles, so that a groove
    /// too fine for the mesh does not tilt a whole face.
    pub fn normals(&mut self, surface: &Surface) -> Result<Vec<Vec3>, Stop> {
        let mut around = vec![(Vec3::ZERO, f32::MAX); surface.positions_m.len()];
        for (triangle, corners_m) in surface.triangles.iter().zip(surface.faces_m()) {
            for corner in 0..3 {
                let (sum, shortest_m) = &mut around[triangle[corner] as usize];
                *sum += area_vector(corners_m);
                *shortest_m =
                    shortest_m.min(corners_m[corner].distance(corners_m[(corner + 1) % 3]));
            }
        }
        let steps = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
        let star_m =
            |(at_m, &(_, edge_m)): (Vec3, &(_, f32))| steps.map(|step| at_m + step * 0.35 * edge_m);
        let stars_m = surface.positions_m.iter().copied().zip(&around).flat_map(star_m);
        let distances_m = self.distances_m(stars_m)?;
        let normal = |(star, (own, _)): (&[f32], &(Vec3, f32))| {
            let own = own.normalize_or(Vec3::Y);
            let slope = Vec3::new(star[0] - star[1], star[2] - star[3], star[4] - star[5])
                .normalize_or(own);
            // Beside a crease the nearest skin may be another part's.
            if slope.dot(own) > 0.4 { slope } else { own }
        };
        Ok(distances_m.chunks(steps.len()).zip(&around).map(normal).collect())
    }
}
