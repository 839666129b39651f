//! Triangles and their corners.

use std::collections::HashMap;

use glam::Vec3;

use crate::view::Bounds;

#[derive(Clone, Default)]
pub struct Surface {
    pub positions_m: Vec<Vec3>,
    /// Anticlockwise, from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// Square to a triangle, and as long as its area.
pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

pub fn middle([a, b, c]: [Vec3; 3]) -> Vec3 {
    (a + b + c) / 3.0
}

/// Points all over a triangle, about `spacing_m` apart, each with its corners' shares.
pub fn dots([a, b, c]: [Vec3; 3], spacing_m: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let steps = (a.distance(b).max(a.distance(c)) / spacing_m).clamp(1.0, 256.0) as u32;
    let counts = (0..=steps).flat_map(move |x| (0..=steps - x).map(move |y| [steps - x - y, x, y]));
    counts.map(move |counts| {
        let shares = Vec3::from(counts.map(|count| count as f32)) / steps as f32;
        (shares, a * shares.x + b * shares.y + c * shares.z)
    })
}

/// What a figure's errors are shares of. A flat figure counts half its length.
pub fn height_m(bounds: Bounds) -> f32 {
    let size_m = bounds.size_m();
    size_m.y.max(0.5 * size_m.max_element())
}

impl Surface {
    pub fn height_m(&self) -> f32 {
        height_m(self.bounds())
    }

    pub fn area_m2(&self) -> f32 {
        self.faces_m().map(|face_m| area_vector(face_m).length()).sum()
    }

    pub fn corners_m(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.positions_m[index as usize])
    }

    pub fn faces_m(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| self.corners_m(triangle))
    }

    pub fn bounds(&self) -> Bounds {
        self.positions_m.iter().fold(Bounds::NOTHING, |all, &point_m| all.with(point_m, 0.0))
    }

    /// Drops the corners that no triangle has. Returns where each that is left used to be.
    pub fn compact(&mut self) -> Vec<u32> {
        let (mut new, mut old) = (vec![u32::MAX; self.positions_m.len()], Vec::new());
        for index in self.triangles.as_flattened_mut() {
            if new[*index as usize] == u32::MAX {
                new[*index as usize] = old.len() as u32;
                old.push(*index);
            }
            *index = new[*index as usize];
        }
        self.positions_m = picked(&self.positions_m, &old);
        old
    }

    /// With one corner for each place. Returns which that is for each of its own.
    pub fn welded(&self) -> (Self, Vec<u32>) {
        let (mut positions_m, mut known) = (Vec::new(), HashMap::new());
        let index = |&at_m: &Vec3| {
            *known.entry(at_m.to_array().map(f32::to_bits)).or_insert_with(|| {
                positions_m.push(at_m);
                positions_m.len() as u32 - 1
            })
        };
        let indexes: Vec<u32> = self.positions_m.iter().map(index).collect();
        let triangles =
            self.triangles.iter().map(|own| own.map(|at| indexes[at as usize])).collect();
        (Self { positions_m, triangles }, indexes)
    }

    /// Adds the mirror image in x = 0. Triangle *n* and triangle *n* + half are twins.
    pub fn mirrored(mut self) -> Self {
        let mut twins = Vec::new();
        for index in 0..self.positions_m.len() {
            let point_m = self.positions_m[index];
            twins.push(if point_m.x == 0.0 { index } else { self.positions_m.len() } as u32);
            self.positions_m.extend((point_m.x != 0.0).then(|| point_m.with_x(-point_m.x)));
        }
        let twin = |&[a, b, c]: &[u32; 3]| [a, c, b].map(|corner| twins[corner as usize]);
        self.triangles.extend(self.triangles.iter().map(twin).collect::<Vec<_>>());
        self
    }
}

pub fn picked<T: Copy>(all: &[T], indexes: &[u32]) -> Vec<T> {
    indexes.iter().map(|&index| all[index as usize]).collect()
}

/// A place that keeps more of its triangles and its texels.
#[derive(Clone, Copy)]
pub struct DetailRegion {
    pub middle_m: Vec3,
    pub radius_m: f32,
}

impl DetailRegion {
    pub fn holds(&self, point_m: Vec3) -> bool {
        point_m.distance_squared(self.middle_m) < self.radius_m * self.radius_m
    }
}
