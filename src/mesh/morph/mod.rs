//! Makes morph targets: moves the mesh's own vertices onto the field at each end of a knob's range.
//!
//! 1. `knob_end` lists the ends, and refuses those that move a socket.
//! 2. `guide` follows each knob in small steps with a *guide*: a closed mesh of the whole shell,
//!    with a fixed number of triangles. So whether a knob can be a morph depends on the figure, and
//!    not on the budget. `faults` decides whether the guide has kept up.
//! 3. The exported mesh takes the guide's displacements, and is then fitted to the field.
//! 4. `overlay` adds triangles for the small places that a knob paints anew.
//!
//! `deform` moves a mesh onto the field, and `coverage` finds surface that a mesh does not reach.
//! *At rest* means with every knob at its present value.

mod coverage;
mod deform;
mod faults;
mod guide;
mod knob_end;
mod overlay;

use std::collections::BTreeSet;

use glam::Vec3;

use super::armature::Armature;
use super::field::{FieldProbe, percentile_98};
use super::geometry::{Geometry, MorphDeltas};
use super::surface::{Surface, deltas, gather};
use crate::diagnostic::Diagnostic;
use crate::render::Stop;
use deform::{Deformer, UNCHANGED, vertices_and_centroids};
pub use guide::MorphGuide;
pub use knob_end::KnobEnd;
pub use overlay::PaintOverlay;

/// A target gets a warning if its 98th percentile of error is over this share of the height.
const WARNING_ERROR: f32 = 0.005;
/// A target that moves no vertex of a piece by this share of the height leaves that piece alone.
const LEAST_MOVE: f32 = 1e-4;
/// A part only gives way if its field changes by `GIVING_WAY` of the height at less than `GIVING_SHARE`
/// of its vertices.
const GIVING_WAY: f32 = 0.001;
const GIVING_SHARE: f32 = 0.05;
/// A clip's knobs are read in this many steps.
const TRACK_STEPS: usize = 60;

/// How well one target of one shell lies on the field.
pub struct MorphFit {
    /// The 98th percentile of the morphed mesh's distance from the field.
    pub distance_m: f32,
    pub warning: Option<Diagnostic>,
}

/// Gives the shell `name` a target for each of `ends`, which `guide` has followed. `field` is the
/// shell at rest.
pub fn add_targets(
    field: &mut FieldProbe,
    geometry: &mut Geometry,
    name: &str,
    ends: &[KnobEnd],
    guide: &MorphGuide,
) -> Result<Vec<MorphFit>, Stop> {
    let (rest, mut fits) = (geometry.surface.clone(), Vec::new());
    let (normals, rest_error_m) = (field.normals(&rest)?, error_m(field, &rest)?);
    let deformer = Deformer::new(field, rest.clone())?;
    for (end, guided_m) in ends.iter().zip(guide.morph_points(&rest.positions_m)) {
        let mut morph = MorphDeltas::still(normals.len());
        let mut fit = MorphFit { distance_m: rest_error_m, warning: None };
        if let Some(positions_m) = guided_m {
            let mut surface = Surface { positions_m, triangles: rest.triangles.clone() };
            let at_end = end.apply(field.draft);
            deformer.settle(&mut field.with(&at_end), &mut surface)?;
            let staying = vertices_of_unchanged_pieces(field, geometry, &surface, end)?;
            staying.iter().for_each(|&at| surface.positions_m[at] = rest.positions_m[at]);
            let field = &mut field.with(&at_end);
            morph.positions_m = deltas(&surface.positions_m, &rest.positions_m);
            morph.normals = deltas(&field.normals(&surface)?, &normals);
            staying.iter().for_each(|&at| morph.normals[at] = Vec3::ZERO);
            fit.distance_m = error_m(field, &surface)?;
            // A coarse mesh is allowed twice its error at rest, times how much it has grown.
            let growth = (surface.area_m2() / rest.area_m2()).sqrt().max(1.0);
            let allowed_m = (WARNING_ERROR * end.height_m).max(2.0 * growth * rest_error_m);
            let (target, mm) = (&end.target_name, 1e3 * fit.distance_m);
            fit.warning = (fit.distance_m > allowed_m).then(|| {
                Diagnostic::warning(format!(
                    "In the morph `{target}`, `{name}` strays from the figure by {mm:.1} mm. Give it \
                     more triangles, or narrow the knob's range."
                ))
            });
        }
        geometry.targets.insert(end.target_name.clone(), morph);
        fits.push(fit);
    }
    Ok(fits)
}

/// Returns the vertices that must stay as they are at `end`. A piece stays whole if it hardly moves in
/// the `morphed` mesh, or if its own field is the same. So does a part that only gives way in one place
/// to the wearer, as a collar does to an opening jaw.
fn vertices_of_unchanged_pieces(
    field: &mut FieldProbe,
    geometry: &Geometry,
    morphed: &Surface,
    end: &KnobEnd,
) -> Result<Vec<usize>, Stop> {
    let (rest, mut staying) = (&geometry.surface, Vec::new());
    let pieces = BTreeSet::from_iter(geometry.tags.iter().map(|tag| tag.piece));
    let is_wearers_knob = field.draft.knob(end.knob_index).0.part.is_none();
    for &piece in &pieces {
        let triangles =
            gather(&rest.triangles, &geometry.triangles_where(|tag| tag.piece == piece));
        let vertices = BTreeSet::from_iter(triangles.into_iter().flatten().map(|at| at as usize));
        let move_m = |&at: &usize| morphed.positions_m[at].distance(rest.positions_m[at]);
        let mut stays = vertices.iter().map(move_m).all(|m| m < LEAST_MOVE * end.height_m);
        if !stays && pieces.len() > 1 {
            let points_m = Vec::from_iter(vertices.iter().map(|&at| rest.positions_m[at]));
            let alone = field.draft.showing_only([piece]);
            let was = field.with(&alone).raw_values(&points_m)?;
            let now = field.with(&end.apply(&alone)).raw_values(&points_m)?;
            let changed = |share: f32| {
                was.iter()
                    .zip(&now)
                    .filter(|(was, now)| (*was - *now).abs() > share * end.height_m)
                    .count()
            };
            let only_gives_way = piece > 0
                && is_wearers_knob
                && (changed(GIVING_WAY) as f32) < GIVING_SHARE * was.len() as f32;
            stays = only_gives_way || changed(UNCHANGED) == 0;
        }
        staying.extend(vertices.into_iter().filter(|_| stays));
    }
    Ok(staying)
}

/// Makes each clip that sets a morph's knob move that morph's targets.
pub fn follow_knob_tracks(armature: &mut Armature, ends: &[KnobEnd]) {
    for clip in &mut armature.clips {
        let drafts = clip.even_phases(TRACK_STEPS).map(|phase| clip.draft.with_tracks_at(phase));
        let Some(drafts) = drafts.collect::<Option<Vec<_>>>() else { continue };
        for end in ends {
            let weights = Vec::from_iter(drafts.iter().map(|draft| end.weight_in(draft)));
            if weights.iter().any(|weight| *weight != weights[0]) {
                clip.set_moving();
            }
            if weights.iter().any(|weight| *weight > 0.0) {
                clip.morph_weights.insert(end.target_name.clone(), weights);
            }
        }
    }
}

/// A glTF morph moves no joint, so the clips rotate a morphed limb about its joint's old place. If
/// the knob moves a joint far, this warns of the error that results in the `wearer`'s shell.
pub fn joint_warning(
    field: &mut FieldProbe,
    armature: &Armature,
    wearer: &Geometry,
    end: &KnobEnd,
) -> Result<Option<Diagnostic>, Stop> {
    let Some(joint) = &end.moved_joint else { return Ok(None) };
    let (mut armature, target) = (armature.clone(), &end.target_name);
    for clip in &mut armature.clips {
        clip.draft = end.apply(&clip.draft);
        clip.morph_weights.insert(target.clone(), vec![1.0; 2]);
    }
    armature.measure_clips(field, &[(field.draft, wearer)])?;
    let worst_m = armature.clip_errors.iter().map(|clip| clip.p98_m).fold(0.0, f32::max);
    let (name, mm, percent) = (&joint.name, 1e3 * joint.distance_m, 100.0 * worst_m / end.height_m);
    Ok(Some(Diagnostic::warning(format!(
        "`{target}` moves the joint `{name}` by {mm:.0} mm, and a morph leaves joints where they \
         are. It is right in the bind pose, and in its worst clip it strays from the figure by \
         {percent:.1}% of its height."
    ))))
}

/// Returns the 98th percentile of the distance from the vertices and the centroids to the field.
fn error_m(field: &mut FieldProbe, surface: &Surface) -> Result<f32, Stop> {
    let distances_m = field.distances_m(vertices_and_centroids(surface))?;
    Ok(percentile_98(&mut Vec::from_iter(distances_m.into_iter().map(f32::abs))))
}
