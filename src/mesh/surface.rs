//! An indexed triangle mesh, and the small geometric tools that every stage shares.

use std::ops::{Add, Mul};

use glam::Vec3;

use crate::view::Bounds;

#[derive(Clone, Default)]
pub struct Surface {
    pub positions_m: Vec<Vec3>,
    /// Indices into `positions_m`, anticlockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// Returns the triangle's normal, with the triangle's area as its length.
pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

pub fn centroid([a, b, c]: [Vec3; 3]) -> Vec3 {
    (a + b + c) / 3.0
}

/// Returns points about `spacing_m` apart all over a triangle, as (barycentric coordinates, point).
pub fn sample_triangle([a, b, c]: [Vec3; 3], spacing_m: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let steps = (a.distance(b).max(a.distance(c)) / spacing_m).clamp(1.0, 256.0) as u32;
    let counts = (0..=steps).flat_map(move |x| (0..=steps - x).map(move |y| [steps - x - y, x, y]));
    counts.map(move |counts| {
        let barycentric = Vec3::from(counts.map(|count| count as f32)) / steps as f32;
        (barycentric, a * barycentric.x + b * barycentric.y + c * barycentric.z)
    })
}

/// Returns the height that a figure's errors and tolerances are shares of. It is at least half of
/// the longest side, which matters for a long, low figure.
pub fn height_m(bounds: Bounds) -> f32 {
    let size_m = bounds.size_m();
    size_m.y.max(0.5 * size_m.max_element())
}

pub fn bounds_of(points_m: &[Vec3]) -> Bounds {
    points_m.iter().fold(Bounds::NOTHING, |all, &point_m| all.with(point_m, 0.0))
}

impl Surface {
    pub fn height_m(&self) -> f32 {
        height_m(self.bounds())
    }

    pub fn area_m2(&self) -> f32 {
        self.faces_m().map(|face_m| area_vector(face_m).length()).sum()
    }

    pub fn face_m(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.positions_m[index as usize])
    }

    pub fn faces_m(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| self.face_m(triangle))
    }

    pub fn centroids_m(&self) -> impl Iterator<Item = Vec3> {
        self.faces_m().map(centroid)
    }

    /// Returns each vertex's unit normal, as the mean of its triangles' by area.
    pub fn vertex_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.positions_m.len()];
        for (triangle, face_m) in self.triangles.iter().zip(self.faces_m()) {
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += area_vector(face_m));
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }

    pub fn bounds(&self) -> Bounds {
        bounds_of(&self.positions_m)
    }

    /// Drops unused vertices, and renumbers the rest in order of first use. Returns the old index
    /// of each new vertex.
    pub fn compact(&mut self) -> Vec<u32> {
        let all = Vec::from_iter(0..self.positions_m.len() as u32);
        let origins = meshopt::optimize_vertex_fetch(self.triangles.as_flattened_mut(), &all);
        self.positions_m = gather(&self.positions_m, &origins);
        origins
    }

    /// Appends the mirror image in x = 0. Triangle *n* + half the count mirrors triangle *n*.
    pub fn mirrored(mut self) -> Self {
        let mut mirrors = Vec::from_iter(0..self.positions_m.len() as u32);
        for mirror in &mut mirrors {
            let point_m = self.positions_m[*mirror as usize];
            if point_m.x != 0.0 {
                *mirror = self.positions_m.len() as u32;
                self.positions_m.push(point_m.with_x(-point_m.x));
            }
        }
        let mirror = |&[a, b, c]: &[u32; 3]| [a, c, b].map(|vertex| mirrors[vertex as usize]);
        self.triangles.extend(self.triangles.iter().map(mirror).collect::<Vec<_>>());
        self
    }
}

/// Returns the value of a vertex attribute at a point of a triangle.
pub fn interpolate<T>(attribute: &[T], triangle: [u32; 3], barycentric: Vec3) -> T
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T>,
{
    let [a, b, c] = triangle.map(|vertex| attribute[vertex as usize]);
    a * barycentric.x + b * barycentric.y + c * barycentric.z
}

/// Returns a triangle's three directed edges.
pub fn half_edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Returns the items at `indices`, in that order.
pub fn gather<T: Copy>(all: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| all[index as usize]).collect()
}

/// Returns the change from each of `was` to its counterpart in `now`.
pub fn deltas(now: &[Vec3], was: &[Vec3]) -> Vec<Vec3> {
    now.iter().zip(was).map(|(now, was)| now - was).collect()
}

/// A sphere, such as one round a character's face, that gets more than its share of triangles and
/// texels.
#[derive(Clone, Copy)]
pub struct DetailRegion {
    pub middle_m: Vec3,
    pub radius_m: f32,
}

impl DetailRegion {
    pub fn contains(&self, point_m: Vec3) -> bool {
        point_m.distance_squared(self.middle_m) < self.radius_m * self.radius_m
    }
}
