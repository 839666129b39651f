//! Makes morph targets: moves the mesh's own vertices onto the field at each end of a knob's range.
//!
//! 1. `knob_end` lists the ends, and refuses those that move a socket.
//! 2. `guide` follows each knob in small steps with a *guide*: a closed mesh of the whole piece,
//!    with a fixed number of triangles. So whether a knob can be a morph depends on the figure, and
//!    not on the budget. `faults` decides whether the guide has kept up.
//! 3. The exported mesh takes the guide's displacements, and is then fitted to the field.
//!
//! `deform` moves a mesh onto the field, and `coverage` finds surface that a mesh does not reach.
//! *At rest* means with every knob at its present value.

mod coverage;
mod deform;
mod faults;
mod guide;
mod knob_end;

use glam::Vec3;

use super::field::{FieldProbe, percentile_98};
use super::surface::{Surface, gather};
use super::{Mesh, MorphTargetDeltas};
use crate::diagnostic::Diagnostic;
use crate::render::Stop;
use deform::{Deformer, deltas, vertices_and_centroids};
pub use guide::MorphGuide;
pub use knob_end::KnobEnd;

/// A target gets a warning if its 98th percentile of error is over this share of the height.
const WARNING_ERROR: f32 = 0.005;

impl Mesh {
    /// Adds a target for each of `ends`, which `guide` has followed. `field` is this piece at rest.
    pub(super) fn add_morphs(
        &mut self,
        field: &mut FieldProbe,
        ends: &[KnobEnd],
        guide: &MorphGuide,
        is_wearer: bool,
    ) -> Result<(), Stop> {
        // The vertices along UV seams are welded, so that a morph cannot open a crack there.
        let (rest, welded) = self.surface.welded();
        let (normals, rest_error_m) = (field.normals(&rest)?, error_m(field, &rest)?);
        let deformer = Deformer::new(field, rest.clone())?;
        for (end, guided_m) in ends.iter().zip(guide.morph_points(&rest.positions_m)) {
            let mut morph = MorphTargetDeltas {
                name: end.target_name.clone(),
                position_deltas_m: vec![Vec3::ZERO; welded.len()],
                normal_deltas: vec![Vec3::ZERO; welded.len()],
                distance_m: rest_error_m,
            };
            if let Some(positions_m) = guided_m {
                let at_end = end.apply(field.draft);
                let field = &mut field.with(&at_end);
                let mut surface = Surface { positions_m, triangles: rest.triangles.clone() };
                deformer.settle(field, &mut surface)?;
                morph.position_deltas_m =
                    gather(&deltas(&surface.positions_m, &rest.positions_m), &welded);
                morph.normal_deltas = gather(&deltas(&field.normals(&surface)?, &normals), &welded);
                morph.distance_m = error_m(field, &surface)?;
                // A coarse mesh is allowed twice its error at rest, times how much it has grown.
                let growth = (surface.area_m2() / rest.area_m2()).sqrt().max(1.0);
                let allowed_m = (WARNING_ERROR * end.height_m).max(2.0 * growth * rest_error_m);
                if morph.distance_m > allowed_m {
                    let (target, piece, mm) = (&morph.name, &self.name, 1e3 * morph.distance_m);
                    self.warnings.push(Diagnostic::warning(format!(
                        "In the morph `{target}`, `{piece}` strays from the figure by {mm:.1} mm. \
                         Give it more triangles, or narrow the knob's range."
                    )));
                }
                if is_wearer {
                    self.warnings.extend(self.joint_warning(field, end, &morph)?);
                }
            }
            self.morphs.push(morph);
        }
        Ok(())
    }

    /// A glTF morph moves no joint, so the clips rotate a morphed limb about its joint's old place.
    /// If the knob moves a joint far, this warns of the error that results.
    fn joint_warning(
        &self,
        field: &mut FieldProbe,
        end: &KnobEnd,
        morph: &MorphTargetDeltas,
    ) -> Result<Option<Diagnostic>, Stop> {
        let Some((armature, joint)) = self.armature.as_ref().zip(end.moved_joint.as_ref()) else {
            return Ok(None);
        };
        let (mut armature, mut surface) = (armature.clone(), self.surface.clone());
        surface.positions_m.iter_mut().zip(&morph.position_deltas_m).for_each(|(at, by)| *at += by);
        armature.clips.iter_mut().for_each(|clip| clip.draft = end.apply(&clip.draft));
        armature.measure_clips(field, &surface)?;
        let worst_m = armature.clip_errors.iter().map(|clip| clip.p98_m).fold(0.0, f32::max);
        let (target, name, mm) = (&morph.name, &joint.name, 1e3 * joint.distance_m);
        let percent = 100.0 * worst_m / end.height_m;
        Ok(Some(Diagnostic::warning(format!(
            "`{target}` moves the joint `{name}` by {mm:.0} mm, and a morph leaves joints where \
             they are. It is right in the bind pose, and in its worst clip it strays from the \
             figure by {percent:.1}% of its height."
        ))))
    }
}

/// Returns the 98th percentile of the distance from the vertices and the centroids to the field.
fn error_m(field: &mut FieldProbe, surface: &Surface) -> Result<f32, Stop> {
    let distances_m = field.distances_m(vertices_and_centroids(surface))?;
    Ok(percentile_98(&mut Vec::from_iter(distances_m.into_iter().map(f32::abs))))
}
