//! Simplifies a mesh without changing its topology, so that a tube stays at least a prism.
//!
//! It collapses edges by their quadric error (Garland and Heckbert, 1997), as meshoptimizer does. But it
//! refuses a collapse that would pinch the surface, which meshoptimizer cannot be told to do.

use std::collections::BTreeSet;

use glam::{DMat4, Vec3};

use super::surface::{Surface, area_vector, half_edges};

/// A collapse may turn no triangle by more than the angle that has this cosine.
const LEAST_COSINE: f32 = 0.1;
/// Each round tries this share of the collapses, cheapest first.
const ROUND_SHARE: f32 = 0.2;

/// The triangles round each vertex, at the start of a round.
struct Fans<'a> {
    surface: &'a Surface,
    triangles: Vec<Vec<[u32; 3]>>,
}

impl<'a> Fans<'a> {
    fn new(surface: &'a Surface) -> Self {
        let mut triangles = vec![Vec::new(); surface.positions_m.len()];
        for triangle in &surface.triangles {
            triangle.iter().for_each(|&vertex| triangles[vertex as usize].push(*triangle));
        }
        Self { surface, triangles }
    }

    fn neighbours(&self, vertex: u32) -> BTreeSet<u32> {
        self.triangles[vertex as usize]
            .iter()
            .flatten()
            .copied()
            .filter(|it| *it != vertex)
            .collect()
    }

    /// Whether a vertex is on the open edge that one half of a symmetric mesh has.
    fn is_on_border(&self, vertex: u32) -> bool {
        self.neighbours(vertex).len() > self.triangles[vertex as usize].len()
    }

    /// Returns how many triangles go if `from` moves onto `to`, or `None` if it must not.
    fn removed_by(&self, from: u32, to: u32) -> Option<usize> {
        let (own, others) = (self.neighbours(from), self.neighbours(to));
        let (gone, kept): (Vec<[u32; 3]>, Vec<_>) =
            self.triangles[from as usize].iter().partition(|triangle| triangle.contains(&to));
        let is_pinched = own.intersection(&others).count() != gone.len()
            || own.union(&others).count() < 4 + gone.len() / 2;
        // A new edge between two vertices of the border would have four faces, once it is mirrored.
        let is_new = |it: &&u32| **it != to && !others.contains(it);
        let bridges = self.is_on_border(to)
            && own.iter().filter(is_new).filter(|&&it| self.is_on_border(it)).count()
                > 2 - gone.len().min(2);
        let leaves_border = self.is_on_border(from) && gone.len() != 1;
        let facing =
            |triangle: &[u32; 3]| area_vector(self.surface.face_m(triangle)).normalize_or_zero();
        let flips = |triangle: &[u32; 3]| {
            facing(triangle).dot(facing(&triangle.map(|it| if it == from { to } else { it })))
                < LEAST_COSINE
        };
        (!is_pinched && !bridges && !leaves_border && !kept.iter().any(flips)).then_some(gone.len())
    }
}

/// Returns, for each vertex, the sum of the squared distances from the planes of its triangles. A small
/// triangle counts as much as a large one, since a thin part has little area.
fn quadrics(surface: &Surface) -> Vec<DMat4> {
    let mut sums = vec![DMat4::ZERO; surface.positions_m.len()];
    for (triangle, face_m) in surface.triangles.iter().zip(surface.faces_m()) {
        let normal = area_vector(face_m).normalize_or_zero();
        let plane = normal.extend(-normal.dot(face_m[0])).as_dvec4();
        let quadric =
            DMat4::from_cols(plane * plane.x, plane * plane.y, plane * plane.z, plane * plane.w);
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += quadric);
    }
    sums
}

/// Brings a manifold mesh to `budget` triangles, or as near as its topology allows.
pub fn reduce(surface: &mut Surface, budget: usize) {
    let mut quadrics = quadrics(surface);
    while surface.triangles.len() > budget {
        let fans = Fans::new(surface);
        let cost = |[from, to]: [u32; 2]| {
            let at_m = Vec3::extend(surface.positions_m[to as usize], 1.0).as_dvec4();
            let cost = at_m.dot((quadrics[from as usize] + quadrics[to as usize]) * at_m);
            Some((cost, from, to, fans.removed_by(from, to)?))
        };
        let mut collapses =
            Vec::from_iter(surface.triangles.iter().copied().flat_map(half_edges).filter_map(cost));
        if collapses.is_empty() {
            break;
        }
        collapses.sort_by(|a, b| a.0.total_cmp(&b.0));
        collapses.truncate((ROUND_SHARE * collapses.len() as f32) as usize + 1);
        let mut targets = Vec::from_iter(0..surface.positions_m.len() as u32);
        let (mut touched, mut left) = (BTreeSet::new(), surface.triangles.len());
        for (_, from, to, removed) in collapses {
            if left > budget && !touched.contains(&from) && !touched.contains(&to) {
                touched.extend(fans.neighbours(from).into_iter().chain([from]));
                (targets[from as usize], left) = (to, left - removed);
                quadrics[to as usize] = quadrics[to as usize] + quadrics[from as usize];
            }
        }
        surface.triangles.as_flattened_mut().iter_mut().for_each(|it| *it = targets[*it as usize]);
        surface.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    }
    surface.compact();
}
