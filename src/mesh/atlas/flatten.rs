//! Flattens a patch of triangles as rigidly as possible (ARAP), so that each keeps close to its own
//! shape and size.

use glam::{Vec2, Vec3};

/// A triangle may shrink or grow by this factor at no cost, which lets a dome lie flat without
/// folds.
const FREE_SCALE: f32 = 1.25;
const SOLVER_STEPS: usize = 20;

/// A triangle of the mesh, laid in its own plane.
#[derive(Clone, Copy)]
pub struct FlatTriangle {
    pub area_m2: f32,
    /// The gradient of each barycentric coordinate in that plane.
    gradients: [Vec2; 3],
}

impl FlatTriangle {
    pub fn new([a, b, c]: [Vec3; 3]) -> Self {
        let (along, base_m) = ((b - a).normalize_or(Vec3::X), a.distance(b).max(1e-9));
        let height_m = (c - a).reject_from_normalized(along).length().max(0.02 * base_m);
        let flat = [Vec2::ZERO, Vec2::X * base_m, Vec2::new((c - a).dot(along), height_m)];
        let area_m2 = base_m * height_m / 2.0;
        let gradient =
            |at: usize| (flat[(at + 2) % 3] - flat[(at + 1) % 3]).perp() / (2.0 * area_m2);
        Self { area_m2, gradients: [0, 1, 2].map(gradient) }
    }

    /// Returns the columns of the Jacobian of the map that takes its vertices to `uvs`.
    fn jacobian(&self, uvs: [Vec2; 3]) -> [Vec2; 2] {
        [0, 1].map(|axis| (0..3).map(|at| uvs[at] * self.gradients[at][axis]).sum())
    }

    /// Returns the Jacobian's singular values: the most and the least that `uvs` stretch the
    /// triangle. The second is negative if the triangle is flipped.
    pub fn stretches(&self, uvs: [Vec2; 3]) -> [f32; 2] {
        let [x, y] = self.jacobian(uvs);
        let [conformal, anticonformal] = [x - y.perp(), x + y.perp()].map(|it| it.length() / 2.0);
        [conformal + anticonformal, conformal - anticonformal]
    }
}

/// Improves `uvs_m` by the local/global method of Liu and others (2008).
pub fn relax(faces: &[([usize; 3], FlatTriangle)], uvs_m: &mut [Vec2], rounds: usize) {
    let assemble = |uvs: &[Vec2], wanted: &dyn Fn([Vec2; 2]) -> [Vec2; 2]| {
        let mut sums = vec![Vec2::ZERO; uvs.len()];
        for (vertices, shape) in faces {
            let [x, y] = wanted(shape.jacobian(vertices.map(|vertex| uvs[vertex])));
            for (&vertex, gradient) in vertices.iter().zip(shape.gradients) {
                sums[vertex] += (x * gradient.x + y * gradient.y) * shape.area_m2;
            }
        }
        sums
    };
    let mut diagonal = vec![0.0; uvs_m.len()];
    for (vertices, shape) in faces {
        for (&vertex, gradient) in vertices.iter().zip(shape.gradients) {
            diagonal[vertex] += gradient.length_squared() * shape.area_m2;
        }
    }
    let precondition = |all: &[Vec2]| Vec::from_iter(all.iter().zip(&diagonal).map(|(a, b)| a / b));
    let dot = |a: &[Vec2], b: &[Vec2]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
    for _ in 0..rounds {
        // The local step finds the rotation, with a limited scale, nearest to each Jacobian.
        let mut residual = assemble(uvs_m, &|[x, y]| {
            let conformal = (x - y.perp()) / 2.0;
            let rotation = conformal.normalize_or(Vec2::X)
                * conformal.length().clamp(1.0 / FREE_SCALE, FREE_SCALE);
            [rotation - x, rotation.perp() - y]
        });
        // The global step fits the vertices to those, by Jacobi-scaled conjugate gradients.
        let mut direction = precondition(&residual);
        let mut norm = dot(&residual, &direction);
        let tolerance = 1e-4 * norm;
        for _ in 0..SOLVER_STEPS {
            let product = assemble(&direction, &|jacobian| jacobian);
            let step = norm / dot(&direction, &product);
            if norm <= tolerance || !step.is_finite() || step <= 0.0 {
                break;
            }
            for at in 0..uvs_m.len() {
                uvs_m[at] += step * direction[at];
                residual[at] -= step * product[at];
            }
            let scaled = precondition(&residual);
            let last = std::mem::replace(&mut norm, dot(&residual, &scaled));
            direction.iter_mut().zip(scaled).for_each(|(it, new)| *it = new + *it * norm / last);
        }
    }
}
