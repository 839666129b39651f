//! Morph targets: the mesh's own corners, carried onto the field as a knob turns to each of its ends.
//!
//! The knob is followed by a *guide*: a closed mesh of the whole piece, with a fixed number of
//! triangles. So whether a knob can be a morph depends on the figure, and not on the budget or on
//! what is worn over it. The exported mesh takes the guide's moves, and is then fitted to the field.

mod carry;
mod coverage;
mod guide;
mod knob_end;

use glam::Vec3;

use super::field::Field;
use super::surface::{Surface, picked};
use super::{Mesh, Morph};
use crate::diagnostic::Diagnostic;
use crate::render::{Method, Renderer, Stop};
use carry::{Carrier, corners_and_centres, since};
pub use guide::Guide;
pub use knob_end::KnobEnd;

/// How far a target may be from the field, at the 98th percentile, as a share of the figure's height.
const MOST_STRAY: f32 = 0.005;

impl Mesh {
    /// Adds a target for each of `ends`, which are those that `guide` has followed.
    pub(super) fn add_morphs(
        &mut self,
        renderer: &mut Renderer,
        ends: &[KnobEnd],
        guide: &Guide,
    ) -> Result<(), Stop> {
        let (draft, phase) = (&self.draft.clone(), self.phase);
        let (rest, welded) = self.surface.welded();
        let field = &mut Field { renderer, draft, phase, method: Method::Live };
        let (normals, rest_stray_m) = (field.normals(&rest)?, stray_m(field, &rest)?);
        let carrier = Carrier::at_rest(field, rest.clone())?;
        for (end, guided_m) in ends.iter().zip(guide.carry(&rest.positions_m)) {
            let still = vec![Vec3::ZERO; welded.len()];
            let mut morph = Morph {
                name: end.target_name.clone(),
                moves_m: still.clone(),
                turns: still,
                distance_m: rest_stray_m,
            };
            if let Some(positions_m) = guided_m {
                let field =
                    &mut Field { renderer, draft: &end.turn(draft), phase, method: Method::Live };
                let mut surface = Surface { positions_m, triangles: rest.triangles.clone() };
                carrier.settle(field, &mut surface)?;
                morph.moves_m = picked(&since(&surface.positions_m, &rest.positions_m), &welded);
                morph.turns = picked(&since(&field.normals(&surface)?, &normals), &welded);
                morph.distance_m = stray_m(field, &surface)?;
                // A mesh too coarse to be near at rest is held to how near it was, for its size.
                let growth = (surface.area_m2() / rest.area_m2()).sqrt().max(1.0);
                let allowed_m = (MOST_STRAY * end.height_m).max(2.0 * growth * rest_stray_m);
                self.warnings.extend((morph.distance_m > allowed_m).then(|| {
                    Diagnostic::warning(format!(
                        "In the morph `{}`, `{}` strays from the field by {:.1} mm. Give it more \
                         triangles, or narrow the knob's range.",
                        morph.name,
                        self.name,
                        1e3 * morph.distance_m
                    ))
                }));
                self.warnings.extend(self.joint_warning(field, end, &morph)?);
            }
            self.morphs.push(morph);
        }
        Ok(())
    }

    /// A glTF morph moves no joint, so the clips turn a morphed limb about its joint's old place.
    /// This says how far that takes the wearer's mesh from the field, if a joint has moved much.
    fn joint_warning(
        &self,
        field: &mut Field,
        end: &KnobEnd,
        morph: &Morph,
    ) -> Result<Option<Diagnostic>, Stop> {
        let is_wearer = self.draft.figure.outfit.alone.is_none_or(|piece| piece == 0);
        let (Some(armature), Some(joint), true) = (&self.armature, &end.moved_joint, is_wearer)
        else {
            return Ok(None);
        };
        let (mut armature, mut surface) = (armature.clone(), self.surface.clone());
        surface.positions_m.iter_mut().zip(&morph.moves_m).for_each(|(at_m, by_m)| *at_m += by_m);
        armature.clips.iter_mut().for_each(|clip| clip.draft = end.turn(&clip.draft));
        armature.likenesses.clear();
        armature.judge(field, &surface)?;
        let worst_m = armature.likenesses.iter().map(|clip| clip.p98_m).fold(0.0, f32::max);
        Ok(Some(Diagnostic::warning(format!(
            "`{}` moves the joint `{}` by {:.0} mm, and a morph leaves joints where they are. It is \
             right in the bind pose, and in its worst clip it strays from the figure by {:.1}% of its height.",
            morph.name,
            joint.name,
            1e3 * joint.distance_m,
            100.0 * worst_m / end.height_m
        ))))
    }
}

/// How far the corners and the triangles' centres are from the field, at the 98th percentile.
fn stray_m(field: &mut Field, surface: &Surface) -> Result<f32, Stop> {
    let points_m = corners_and_centres(surface).into_iter();
    let mut distances_m = Vec::from_iter(field.distances_m(points_m)?.into_iter().map(f32::abs));
    distances_m.sort_by(f32::total_cmp);
    Ok(distances_m[distances_m.len() * 98 / 100])
}
