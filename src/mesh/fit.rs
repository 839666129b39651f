//! How near the mesh is to the field, and what of the field it has lost.

use std::collections::HashSet;
use std::fmt;

use glam::{IVec3, Vec3};

use super::dense::Dense;
use super::field::Field;
use super::surface::{Surface, area_vector, middle};
use crate::render::Stop;
use crate::rig::Layout;

/// Skin that is about this share of the figure's size from the mesh, or more, is lost.
const LOST_SHARE: f32 = 0.015;

pub struct Fit {
    /// Of the corners and middles of the triangles, and the middles of their edges.
    pub largest_m: f32,
    /// By area.
    pub mean_m: f32,
    pub loss: Option<Loss>,
}

pub struct Loss {
    /// Of the skin.
    pub share: f32,
    beyond_m: f32,
    places: Vec<String>,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, beyond_mm) = (100.0 * self.share, 1000.0 * self.beyond_m);
        write!(
            f,
            "Lost: {percent:.2}% of its skin, which is over {beyond_mm:.0} mm from the mesh, near {}.",
            self.places.join(", ")
        )
    }
}

impl Fit {
    /// `whole` is `surface` with its unseen faces. `size_m` is the figure's, or a part's wearer's.
    pub(super) fn of(
        field: &mut Field,
        surface: &Surface,
        whole: &Surface,
        dense: &Dense,
        layout: &Layout,
        size_m: f32,
    ) -> Result<Self, Stop> {
        let places_m =
            |[a, b, c]: [Vec3; 3]| [a.midpoint(b), b.midpoint(c), c.midpoint(a), middle([a, b, c])];
        let points_m = surface.faces_m().flat_map(places_m).chain(surface.positions_m.clone());
        let distances_m = field.distances_m(points_m)?;
        let (mut sum, mut area_m2) = (0.0, 0.0);
        for (corners_m, own_m) in surface.faces_m().zip(distances_m.chunks(4)) {
            let weight = f64::from(area_vector(corners_m).length());
            sum += weight * f64::from(own_m.iter().map(|m| m.abs()).sum::<f32>() / 4.0);
            area_m2 += weight;
        }
        let largest_m = distances_m.iter().map(|m| m.abs()).fold(0.0, f32::max);
        Ok(Self {
            largest_m,
            mean_m: (sum / area_m2) as f32,
            loss: loss(whole, dense, layout, size_m),
        })
    }
}

fn loss(whole: &Surface, dense: &Dense, layout: &Layout, size_m: f32) -> Option<Loss> {
    let skin_m = &dense.surface.positions_m;
    let beyond_m = LOST_SHARE * size_m;
    let voxel = |point_m: Vec3| (point_m / beyond_m).floor().as_ivec3();
    let mut touched = HashSet::new();
    for [a, b, c] in whole.faces_m() {
        let steps =
            (2.0 * a.distance(b).max(a.distance(c)) / beyond_m).ceil().clamp(1.0, 256.0) as u32;
        for along_b in 0..=steps {
            for along_c in 0..=steps - along_b {
                let offset_m = ((b - a) * along_b as f32 + (c - a) * along_c as f32) / steps as f32;
                touched.insert(voxel(a + offset_m));
            }
        }
    }
    let around = |at: IVec3| (0..27).map(move |n| at + IVec3::new(n % 3, n / 3 % 3, n / 9) - 1);
    let is_lost = |point_m: &&Vec3| {
        !touched.contains(&voxel(**point_m))
            && !around(voxel(**point_m)).any(|near| touched.contains(&near))
    };
    let lost_m: Vec<Vec3> = skin_m.iter().filter(is_lost).copied().collect();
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
    let share = lost_m.len() as f32 / skin_m.len() as f32;
    let places = places_m.iter().take(6).map(named).collect();
    (share > 1e-4).then_some(Loss { share, beyond_m, places })
}
