//! Lets a morph change the paint of a small place, as when an eye shuts or a mouth opens.
//!
//! A morph target moves vertices, and cannot change a texture. So the triangles that would show the
//! wrong paint get a copy, the *overlay*, which is baked at the knob's end. It lies just under the
//! surface, and its target lifts it just over.

use std::collections::BTreeSet;

use glam::Vec3;

use super::KnobEnd;
use crate::mesh::field::FieldProbe;
use crate::mesh::geometry::Geometry;
use crate::mesh::surface::{DetailRegion, centroid, interpolate, sample_triangle};
use crate::render::{Stop, SurfaceSample};

/// The paint is compared at points this share of the height apart, or `DETAIL_SPACING` in a detail
/// region.
const SPACING: f32 = 0.005;
const DETAIL_SPACING: f32 = 0.0012;
/// The spacing is widened so that there are about this many points at most.
const MOST_POINTS: f32 = 20_000.0;
/// A point is repainted if its colour moves this far in Oklab.
const REPAINTED_OKLAB: f32 = 0.15;
/// An overlay needs this many repainted points.
const LEAST_POINTS: usize = 8;
/// All the overlays together take at most this share of the budget, and one of them `LARGEST_SHARE`.
/// A larger change is the paint sliding over a body that changes shape.
const BUDGET_SHARE: f32 = 0.12;
const LARGEST_SHARE: f32 = 0.06;
/// How far an overlay lies under the surface at rest, and over it at the knob's end, as shares of the
/// height.
const SUNK: f32 = 0.0004;
const LIFTED: f32 = 0.0006;

pub struct PaintOverlay {
    /// The index of its knob's end.
    pub end: usize,
    /// The triangles that it copies.
    pub triangles: Vec<u32>,
    /// The squared changes of colour at its repainted points, for each of its triangles.
    strength: f32,
}

impl PaintOverlay {
    /// Returns the overlays that `geometry` needs and `budget` allows, strongest first. `field` is
    /// the shell at rest.
    pub fn find_all(
        field: &mut FieldProbe,
        geometry: &Geometry,
        regions: &[DetailRegion],
        ends: &[KnobEnd],
        budget: u32,
    ) -> Result<Vec<Self>, Stop> {
        let (rest, mut points) = (&geometry.surface, Vec::new());
        let height_m = rest.height_m();
        let spacing_m = (SPACING * height_m).max((rest.area_m2() / MOST_POINTS).sqrt());
        for (index, face_m) in (0..).zip(rest.faces_m()) {
            let is_detail = regions.iter().any(|region| region.contains(centroid(face_m)));
            let spacing_m =
                if is_detail { spacing_m * DETAIL_SPACING / SPACING } else { spacing_m };
            // The samples are drawn in from the edges, so that each belongs to one triangle.
            let inside = sample_triangle(face_m, spacing_m)
                .map(|(it, _)| it.lerp(Vec3::splat(1.0 / 3.0), 0.2));
            points.extend(inside.map(|barycentric| (index, barycentric)));
        }
        points = points
            .iter()
            .copied()
            .step_by(points.len().div_ceil(4 * MOST_POINTS as usize))
            .collect();
        let colors = |field: &mut FieldProbe, target: &str| -> Result<Vec<Vec3>, Stop> {
            let (surface, normals) = geometry.morphed(|name| f32::from(name == target));
            let ray = |&(index, barycentric): &(u32, Vec3)| {
                let here = |all| interpolate(all, surface.triangles[index as usize], barycentric);
                let at_m = here(&surface.positions_m[..]);
                (SurfaceSample::near(at_m, DETAIL_SPACING * height_m), here(&normals))
            };
            let samples = field.inspect_from_outside(points.iter().map(ray).collect(), height_m)?;
            Ok(samples.iter().map(|sample| sample.color.oklab()).collect())
        };
        let (at_rest, mut overlays) = (colors(field, "")?, Vec::new());
        for (index, end) in ends.iter().enumerate().filter(|(_, end)| end.range_share > 0.0) {
            let at_end = colors(&mut field.with(&end.apply(field.draft)), &end.target_name)?;
            let changes = at_rest.iter().zip(at_end).map(|(was, now)| was.distance(now));
            let repainted =
                Vec::from_iter(points.iter().zip(changes).filter(|(_, by)| *by > REPAINTED_OKLAB));
            let triangles =
                BTreeSet::from_iter(repainted.iter().map(|((triangle, _), _)| *triangle));
            if repainted.len() >= LEAST_POINTS
                && triangles.len() as f32 <= LARGEST_SHARE * budget as f32
            {
                let strength =
                    repainted.iter().map(|(_, by)| by * by).sum::<f32>() / triangles.len() as f32;
                overlays.push(Self {
                    end: index,
                    triangles: triangles.into_iter().collect(),
                    strength,
                });
            }
        }
        overlays.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        Self::keep_within(&mut overlays, (BUDGET_SHARE * budget as f32) as usize);
        Ok(overlays)
    }

    /// Drops the overlays for which the stronger ones leave too few `triangles`.
    pub fn keep_within(overlays: &mut Vec<Self>, mut triangles: usize) {
        overlays.retain(|it| {
            triangles.checked_sub(it.triangles.len()).map(|left| triangles = left).is_some()
        });
    }

    /// Copies its triangles from `shell`. Where several overlays show, that of the lowest `rank` is
    /// on top.
    pub fn geometry(&self, shell: &Geometry, end: &KnobEnd, rank: usize) -> Geometry {
        let (mut copy, origins) = shell.subset(&self.triangles);
        let (height_m, target) = (shell.surface.height_m(), &end.target_name);
        let rest_normals = shell.surface.vertex_normals();
        let end_normals = shell.morphed(|name| f32::from(name == target)).0.vertex_normals();
        let lifted_m = LIFTED * height_m * (1.0 + 1.0 / (1 + rank) as f32);
        for (at, &origin) in origins.iter().enumerate() {
            let sunk_m =
                SUNK * height_m * (1.0 + 0.1 * rank as f32) * rest_normals[origin as usize];
            copy.surface.positions_m[at] -= sunk_m;
            copy.targets[target].positions_m[at] +=
                sunk_m + lifted_m * end_normals[origin as usize];
        }
        copy
    }
}
