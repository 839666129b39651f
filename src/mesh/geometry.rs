//! A mesh with the attributes of its vertices and triangles, apart from its paint.

use glam::Vec3;
use indexmap::IndexMap;

use super::nearest::{SurfacePoint, nearest_points};
use super::surface::{Surface, gather, interpolate};
use super::weights::SkinWeights;

#[derive(Clone, Default)]
pub struct Geometry {
    pub surface: Surface,
    pub normals: Vec<Vec3>,
    /// It is empty unless the mesh is skinned.
    pub weights: Vec<SkinWeights>,
    /// The morph targets, by name.
    pub targets: IndexMap<String, MorphDeltas>,
    /// One for each triangle.
    pub tags: Vec<TriangleTag>,
}

/// How a morph target changes each vertex.
#[derive(Clone, Default)]
pub struct MorphDeltas {
    pub positions_m: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

/// What a triangle belongs to.
#[derive(Clone, Copy, Default)]
pub struct TriangleTag {
    /// The piece's index in the outfit.
    pub piece: usize,
    /// The level of detail, where 0 is the full mesh.
    pub level: usize,
    /// The index of the `PaintSource` from which it is baked.
    pub paint: usize,
}

impl MorphDeltas {
    pub fn still(vertices: usize) -> Self {
        Self { positions_m: vec![Vec3::ZERO; vertices], normals: vec![Vec3::ZERO; vertices] }
    }

    /// Returns the length of the longest move.
    pub fn reach_m(&self) -> f32 {
        self.positions_m.iter().map(|by_m| by_m.length()).fold(0.0, f32::max)
    }

    fn map(&self, change: impl Fn(&[Vec3]) -> Vec<Vec3>) -> Self {
        Self { positions_m: change(&self.positions_m), normals: change(&self.normals) }
    }
}

impl Geometry {
    /// Gives each vertex the normal, the weights and the deltas that the vertex `origins[vertex]` of
    /// `from` has.
    fn with_attributes(
        from: &Self,
        origins: &[u32],
        surface: Surface,
        tags: Vec<TriangleTag>,
    ) -> Self {
        let weights =
            if from.weights.is_empty() { Vec::new() } else { gather(&from.weights, origins) };
        let targets = from
            .targets
            .iter()
            .map(|(name, it)| (name.clone(), it.map(|all| gather(all, origins))));
        Self {
            surface,
            normals: gather(&from.normals, origins),
            weights,
            targets: targets.collect(),
            tags,
        }
    }

    /// Takes `surface`, which has the same triangles over other vertices, in place of its own.
    /// `origins` has the old index of each new vertex.
    pub fn split_vertices(&mut self, surface: Surface, origins: &[u32]) {
        let tags = std::mem::take(&mut self.tags);
        *self = Self::with_attributes(self, origins, surface, tags);
    }

    /// Returns only these triangles, and the old index of each vertex that is left.
    pub fn subset(&self, triangles: &[u32]) -> (Self, Vec<u32>) {
        let positions_m = self.surface.positions_m.clone();
        let mut surface =
            Surface { positions_m, triangles: gather(&self.surface.triangles, triangles) };
        let origins = surface.compact();
        (Self::with_attributes(self, &origins, surface, gather(&self.tags, triangles)), origins)
    }

    /// Returns the indexes of the triangles whose tags pass a test.
    pub fn triangles_where(&self, is_wanted: impl Fn(&TriangleTag) -> bool) -> Vec<u32> {
        (0..).zip(&self.tags).filter(|(_, tag)| is_wanted(tag)).map(|(index, _)| index).collect()
    }

    /// Adds another mesh. A target that only one of the two has leaves the other's vertices still.
    pub fn append(&mut self, other: Self) {
        let first = self.normals.len();
        let renumbered = |triangle: &[u32; 3]| triangle.map(|vertex| first as u32 + vertex);
        self.surface.triangles.extend(other.surface.triangles.iter().map(renumbered));
        self.surface.positions_m.extend(other.surface.positions_m);
        self.normals.extend(other.normals);
        self.weights.extend(other.weights);
        self.tags.extend(other.tags);
        for (name, added) in other.targets {
            let own = self.targets.entry(name).or_insert_with(|| MorphDeltas::still(first));
            own.positions_m.extend(added.positions_m);
            own.normals.extend(added.normals);
        }
        for own in self.targets.values_mut() {
            own.positions_m.resize(self.normals.len(), Vec3::ZERO);
            own.normals.resize(self.normals.len(), Vec3::ZERO);
        }
    }

    /// Takes the skin weights and the morph targets of the nearest points on `finer`.
    pub fn take_motion_from(&mut self, finer: &Self) {
        let nearest = nearest_points(&self.surface.positions_m, &finer.surface);
        if !finer.weights.is_empty() {
            self.weights = nearest.iter().map(|&on| SkinWeights::at(on, &finer.weights)).collect();
        }
        let transfer = |all: &[Vec3]| {
            let at = |on: SurfacePoint| interpolate(all, on.triangle, on.barycentric);
            nearest.iter().map(|on| on.map_or(Vec3::ZERO, at)).collect()
        };
        self.targets =
            finer.targets.iter().map(|(name, it)| (name.clone(), it.map(transfer))).collect();
    }

    /// Returns the surface and its normals, with each target applied by the weight for its name.
    pub fn morphed(&self, weight_of: impl Fn(&str) -> f32) -> (Surface, Vec<Vec3>) {
        let (mut surface, mut normals) = (self.surface.clone(), self.normals.clone());
        for (name, deltas) in &self.targets {
            let weight = weight_of(name);
            let add = |all: &mut [Vec3], by: &[Vec3]| {
                all.iter_mut().zip(by).for_each(|(own, by)| *own += weight * by);
            };
            if weight != 0.0 {
                add(&mut surface.positions_m, &deltas.positions_m);
                add(&mut normals, &deltas.normals);
            }
        }
        (surface, normals)
    }
}
