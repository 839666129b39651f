//! Measures how near the mesh is to the field, and which details of the field it has lost.

use std::fmt;

use glam::Vec3;

use super::dense::DenseSurface;
use super::field::FieldProbe;
use super::narrow_band::VoxelSet;
use super::surface::{Surface, area_vector, centroid, sample_triangle};
use crate::render::Stop;
use crate::rig::RigLayout;

/// Surface that is further from the mesh than about this share of the figure's size counts as lost.
const LOST_SHARE: f32 = 0.015;

/// The distances from a mesh to the field.
pub struct MeshAccuracy {
    /// The largest distance over the vertices, the edges' midpoints and the triangles' centroids.
    pub largest_m: f32,
    /// The mean, weighted by area.
    pub mean_m: f32,
    area_m2: f32,
    pub loss: Option<LostDetail>,
}

/// Surface that has no triangle near it, such as a thin part that the simplifier dropped.
pub struct LostDetail {
    /// The share of the whole surface that is lost.
    pub share: f32,
    /// The distance from the mesh beyond which surface counts as lost.
    beyond_m: f32,
    /// Up to six places of loss, each as its nearest landmark and its coordinates.
    places: Vec<String>,
}

impl fmt::Display for LostDetail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, beyond_mm) = (100.0 * self.share, 1000.0 * self.beyond_m);
        write!(
            f,
            "Lost: {percent:.2}% of its surface, which is over {beyond_mm:.0} mm from the mesh, near {}.",
            self.places.join(", ")
        )
    }
}

impl MeshAccuracy {
    /// `whole` is `surface` before its unseen faces were dropped. `size_m` is the longest side of
    /// the wearer, even if this mesh is a part's.
    pub(super) fn measure(
        field: &mut FieldProbe,
        surface: &Surface,
        whole: &Surface,
        dense: &DenseSurface,
        layout: &RigLayout,
        size_m: f32,
    ) -> Result<Self, Stop> {
        let probes_m = |[a, b, c]: [Vec3; 3]| {
            [a.midpoint(b), b.midpoint(c), c.midpoint(a), centroid([a, b, c])]
        };
        let points_m = surface.faces_m().flat_map(probes_m).chain(surface.positions_m.clone());
        let distances_m = field.distances_m(points_m)?;
        let (mut sum, mut area_m2) = (0.0, 0.0);
        for (face_m, own_m) in surface.faces_m().zip(distances_m.chunks(4)) {
            let weight = f64::from(area_vector(face_m).length());
            sum += weight * f64::from(own_m.iter().map(|m| m.abs()).sum::<f32>() / 4.0);
            area_m2 += weight;
        }
        let largest_m = distances_m.iter().map(|m| m.abs()).fold(0.0, f32::max);
        let loss = find_lost_detail(whole, dense, layout, size_m);
        Ok(Self { largest_m, mean_m: (sum / area_m2) as f32, area_m2: area_m2 as f32, loss })
    }

    /// Returns the accuracy of two shells together. Of two losses, the first is kept.
    pub(super) fn with(self, other: Self) -> Self {
        let area_m2 = self.area_m2 + other.area_m2;
        let mean_m = (self.mean_m * self.area_m2 + other.mean_m * other.area_m2) / area_m2;
        Self {
            largest_m: self.largest_m.max(other.largest_m),
            mean_m,
            area_m2,
            loss: self.loss.or(other.loss),
        }
    }
}

/// Returns the dense vertices that have no triangle of `whole` near them.
pub fn lost_vertices(whole: &Surface, dense: &DenseSurface, size_m: f32) -> Vec<usize> {
    let (dense_m, beyond_m) = (&dense.surface.positions_m, LOST_SHARE * size_m);
    let mut touched = VoxelSet::new(beyond_m);
    let samples = whole.faces_m().flat_map(|face_m| sample_triangle(face_m, 0.4 * beyond_m));
    touched.extend(samples.map(|(_, at_m)| at_m));
    (0..dense_m.len()).filter(|&vertex| !touched.is_near(dense_m[vertex])).collect()
}

fn find_lost_detail(
    whole: &Surface,
    dense: &DenseSurface,
    layout: &RigLayout,
    size_m: f32,
) -> Option<LostDetail> {
    let (dense_m, beyond_m) = (&dense.surface.positions_m, LOST_SHARE * size_m);
    let lost_m =
        Vec::from_iter(lost_vertices(whole, dense, size_m).into_iter().map(|at| dense_m[at]));
    let mut places_m: Vec<Vec3> = Vec::new();
    for &point_m in &lost_m {
        let is_new = places_m.iter().all(|known_m| known_m.distance(point_m) > 10.0 * beyond_m);
        places_m.extend(is_new.then_some(point_m));
    }
    let named = |point_m: &Vec3| {
        let away_m = layout.landmarks_m.iter().map(|(name, at_m)| (name, at_m.distance(*point_m)));
        let nearest =
            away_m.filter(|(_, m)| *m < 12.0 * beyond_m).min_by(|a, b| a.1.total_cmp(&b.1));
        let name = nearest.map_or(String::new(), |(name, _)| format!("`{name}` "));
        format!("{name}({:.2}, {:.2}, {:.2})", point_m.x, point_m.y, point_m.z)
    };
    let share = lost_m.len() as f32 / dense_m.len() as f32;
    let places = places_m.iter().take(6).map(named).collect();
    (share > 1e-4).then_some(LostDetail { share, beyond_m, places })
}
