//! Detects that a knob changes the surface in a way that no morph can follow, such as its topology.

use super::deform::Deformer;
use super::{KnobEnd, coverage};
use crate::draft::Draft;
use crate::mesh::field::FieldProbe;
use crate::mesh::surface::{self, Surface, area_vector};
use crate::render::Stop;

/// A triangle whose centroid is this share of the height from the field has left the surface.
const GAP: f32 = 0.01;
/// Surface that lies this share of the height inside another shell is covered.
const COVERED_DEPTH: f32 = 0.0025;
/// How much a knob may add to each fault, over what the mesh has at rest.
const ALLOWED: MorphFaults =
    MorphFaults { missed: 0.003, spanning: 0.003, sunk: 0.02, folded: 0.01 };

/// The ways in which a mesh disagrees with the field, each as a share of the area.
pub struct MorphFaults {
    /// Surface that has no triangle near it.
    missed: f32,
    /// Triangles that lie across empty space.
    spanning: f32,
    /// Triangles that are left inside the shell.
    sunk: f32,
    /// Triangles that face inward.
    folded: f32,
}

impl MorphFaults {
    /// Compares `mesh` with `field`, which is one shell of `outfit`. Surface that another shell
    /// covers counts as neither missed nor folded.
    pub fn measure(
        field: &mut FieldProbe,
        outfit: &Draft,
        deformer: &Deformer,
        mesh: &Surface,
        end: &KnobEnd,
    ) -> Result<Self, Stop> {
        let bounds = field.bounds()?.unwrap_or(mesh.bounds());
        let height_m = deformer.height_m(mesh).max(surface::height_m(bounds));
        let samples = coverage::samples(field, mesh, bounds, height_m)?;
        let gradients = field.gradients(mesh.centroids_m(), height_m)?;

        let outfit = &mut field.with(outfit);
        let shows = |distance_m: &f32| *distance_m > -COVERED_DEPTH * end.height_m;
        let missed_m = samples.iter().filter(|it| it.gap.is_none()).map(|it| it.at_m);
        let missed = outfit.distances_m(missed_m)?.into_iter().filter(shows).count();
        let (mut spanning_m2, mut sunk_m2, mut folded_m2) = (0.0, 0.0, 0.0);
        let in_outfit_m = outfit.distances_m(mesh.centroids_m())?;
        for ((face_m, gradient), in_outfit_m) in mesh.faces_m().zip(gradients).zip(in_outfit_m) {
            let area_m2 = area_vector(face_m);
            if in_outfit_m > GAP * end.height_m {
                spanning_m2 += area_m2.length();
            } else if gradient.distance_m < -GAP * end.height_m {
                sunk_m2 += area_m2.length();
            } else if shows(&in_outfit_m) && area_m2.dot(gradient.outward) < 0.0 {
                folded_m2 += area_m2.length();
            }
        }
        let whole_m2 = mesh.area_m2().max(deformer.rest.area_m2());
        let [spanning, sunk, folded] = [spanning_m2, sunk_m2, folded_m2].map(|m2| m2 / whole_m2);
        Ok(Self { missed: missed as f32 / samples.len().max(1) as f32, spanning, sunk, folded })
    }

    /// Describes the first fault that has grown too much since `at_rest`, as the end of a sentence
    /// about the knob.
    pub fn cause_for_refusal(&self, at_rest: &Self) -> Option<String> {
        let [missed, spanning, sunk, folded] =
            [self.missed, self.spanning, self.sunk, self.folded].map(|share| 100.0 * share);
        if self.missed > 1.5 * at_rest.missed + ALLOWED.missed {
            Some(format!("has new surface, {missed:.1}% of all, that the mesh cannot follow"))
        } else if self.spanning > at_rest.spanning + ALLOWED.spanning {
            Some(format!(
                "parts the surface, and {spanning:.1}% of the mesh is left across the gap"
            ))
        } else if self.sunk > at_rest.sunk + ALLOWED.sunk {
            Some(format!("joins the surface, and {sunk:.1}% of the mesh is left inside"))
        } else if self.folded > at_rest.folded + ALLOWED.folded {
            Some(format!("joins or parts the surface, and {folded:.1}% of the mesh folds over"))
        } else {
            None
        }
    }
}
