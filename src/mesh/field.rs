//! Queries a figure's field in one pose, through the render interface.

use glam::Vec3;

use super::surface::{Surface, area_vector};
use crate::draft::Draft;
use crate::render::{Answer, Method, Renderer, Stop, SurfaceSample};
use crate::view::{Bounds, Measure};

/// The most points in one request, which keeps the messages to the child process small.
const BATCH: usize = 1 << 18;
/// The step of the central differences that give a gradient, as a share of the figure's height.
const GRADIENT_STEP: f32 = 0.001;
/// A sample is marched to the surface in this many steps, over at most this share of the height.
const MARCH_STEPS: usize = 12;
const LONGEST_MARCH: f32 = 0.15;

/// The field's value at a point, and the direction of its gradient.
pub struct FieldGradient {
    pub distance_m: f32,
    /// A unit vector, or zero where the field is flat.
    pub outward: Vec3,
}

/// A figure's field at one phase, with the renderer that evaluates it.
pub struct FieldProbe<'a> {
    pub renderer: &'a mut Renderer,
    pub draft: &'a Draft,
    pub phase: f32,
    /// The program that evaluates distances.
    method: Method,
}

/// Clamps a distance to 1 km, so that sums stay finite. NaN counts as far outside.
pub fn finite_m(distance_m: f32) -> f32 {
    if distance_m.is_nan() { 1e3 } else { distance_m.clamp(-1e3, 1e3) }
}

/// Returns the value that 98% of `values` do not exceed. There must be at least one.
pub fn percentile_98(values: &mut [f32]) -> f32 {
    values.sort_by(f32::total_cmp);
    values[values.len() * 98 / 100]
}

impl<'a> FieldProbe<'a> {
    /// Uses the folded program, which has the knobs compiled in as constants. It is the faster one
    /// while no knob changes.
    pub fn folded(renderer: &'a mut Renderer, draft: &'a Draft, phase: f32) -> Self {
        Self { renderer, draft, phase, method: Method::Folded }
    }

    /// Reborrows the probe for another draft, with the same phase and method.
    pub fn with<'b>(&'b mut self, draft: &'b Draft) -> FieldProbe<'b> {
        FieldProbe { renderer: self.renderer, draft, phase: self.phase, method: self.method }
    }

    /// Like `with`, but uses the live program, which reads the knobs from a buffer and so need not
    /// be compiled for each knob change.
    pub fn live<'b>(&'b mut self, draft: &'b Draft) -> FieldProbe<'b> {
        FieldProbe { method: Method::Live, ..self.with(draft) }
    }

    /// Returns the field's extent, with a report that holds the rig's layout and any warnings.
    pub fn measure(&mut self) -> Result<Answer<Measure>, Stop> {
        self.renderer.measure(self.draft, self.method, self.phase)
    }

    /// Returns the box round the surface, or `None` if the field is empty.
    pub fn bounds(&mut self) -> Result<Option<Bounds>, Stop> {
        Ok(self.measure()?.product.bounds)
    }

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
            distances_m.extend(probed.into_iter().map(finite_m));
        }
    }

    /// Returns the values of the live program, uncorrected. That spares the search for the surface
    /// which `distances_m` makes once for each draft.
    pub fn raw_values(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        let mut values = Vec::with_capacity(points_m.len());
        for batch in points_m.chunks(BATCH) {
            let probed = self.renderer.rough_probe(self.draft, self.phase, batch.into())?;
            values.extend(probed.into_iter().map(finite_m));
        }
        Ok(values)
    }

    /// Returns the value and the gradient at each point. `height_m` scales the differences' step.
    pub fn gradients(
        &mut self,
        points_m: impl Iterator<Item = Vec3>,
        height_m: f32,
    ) -> Result<Vec<FieldGradient>, Stop> {
        let steps = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
        let stencil_m = |at_m: Vec3| steps.map(|step| at_m + step * GRADIENT_STEP * height_m);
        let probed_m = self.distances_m(points_m.flat_map(stencil_m))?;
        let gradient = |stencil_m: &[f32]| FieldGradient {
            distance_m: stencil_m[0],
            outward: central_difference(&stencil_m[1..]).normalize_or_zero(),
        };
        Ok(probed_m.chunks(steps.len()).map(gradient).collect())
    }

    /// Moves each sample onto the surface, and fills in the normal and the paint there.
    pub fn inspect(&mut self, wanted: &[SurfaceSample]) -> Result<Vec<SurfaceSample>, Stop> {
        let mut found = Vec::with_capacity(wanted.len());
        for batch in wanted.chunks(BATCH) {
            found.extend(self.renderer.inspect(self.draft, self.method, self.phase, batch)?);
        }
        Ok(found)
    }

    /// As `inspect`, but a sample that is in the air first moves against the normal that comes with
    /// it, to the surface that a viewer would see there. Across an open mouth that is the throat, though
    /// the lips are nearer.
    pub fn inspect_from_outside(
        &mut self,
        mut rays: Vec<(SurfaceSample, Vec3)>,
        height_m: f32,
    ) -> Result<Vec<SurfaceSample>, Stop> {
        let starts_m = Vec::from_iter(rays.iter().map(|(sample, _)| sample.position_m));
        let mut marching = Vec::from_iter(0..rays.len());
        for _ in 0..MARCH_STEPS {
            let distances_m = self.distances_m(marching.iter().map(|&at| rays[at].0.position_m))?;
            let mut distances_m = distances_m.into_iter();
            marching.retain(|&at| {
                let ((sample, normal), distance_m) =
                    (&mut rays[at], distances_m.next().unwrap_or(0.0));
                if distance_m < 0.5 * sample.grain_m {
                    return false;
                }
                sample.position_m -= normal.normalize_or_zero() * distance_m;
                let has_missed =
                    sample.position_m.distance(starts_m[at]) > LONGEST_MARCH * height_m;
                if has_missed {
                    sample.position_m = starts_m[at];
                }
                !has_missed
            });
        }
        self.inspect(&Vec::from_iter(rays.into_iter().map(|(sample, _)| sample)))
    }

    /// Returns the field's normal at each vertex. The differences span a share of the vertex's
    /// shortest edge, so that a groove too fine for the mesh does not tilt a whole face.
    pub fn normals(&mut self, surface: &Surface) -> Result<Vec<Vec3>, Stop> {
        // Each vertex sums its triangles' area vectors, and keeps its shortest outgoing edge.
        let mut adjacent = vec![(Vec3::ZERO, f32::MAX); surface.positions_m.len()];
        for (triangle, face_m) in surface.triangles.iter().zip(surface.faces_m()) {
            for corner in 0..3 {
                let (sum, shortest_m) = &mut adjacent[triangle[corner] as usize];
                *sum += area_vector(face_m);
                *shortest_m = shortest_m.min(face_m[corner].distance(face_m[(corner + 1) % 3]));
            }
        }
        let steps = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
        let stencil_m = |(at_m, &(_, edge_m)): (&Vec3, &(_, f32))| {
            steps.map(|step| at_m + step * 0.35 * edge_m)
        };
        let distances_m =
            self.distances_m(surface.positions_m.iter().zip(&adjacent).flat_map(stencil_m))?;
        let normal = |(stencil_m, (sum, _)): (&[f32], &(Vec3, f32))| {
            let mesh_normal = sum.normalize_or(Vec3::Y);
            let gradient = central_difference(stencil_m).normalize_or(mesh_normal);
            // Beside a crease, the gradient may belong to the surface on its other side.
            if gradient.dot(mesh_normal) > 0.4 { gradient } else { mesh_normal }
        };
        Ok(distances_m.chunks(steps.len()).zip(&adjacent).map(normal).collect())
    }
}

/// Returns an unnormalized gradient from the field's values at steps along +x, +y, +z, -x, -y and
/// -z.
fn central_difference(stencil_m: &[f32]) -> Vec3 {
    Vec3::from_slice(stencil_m) - Vec3::from_slice(&stencil_m[3..])
}
