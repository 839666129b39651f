//! The pieces of an outfit: samples each one densely, and later finishes it as a mesh.

use glam::Quat;

use super::armature::{Armature, SkinWeights};
use super::bake::BakedMaterial;
use super::dense::DenseSurface;
use super::field::FieldProbe;
use super::morph::{KnobEnd, MorphGuide};
use super::simplify::Simplifier;
use super::surface::{DetailRegion, gather};
use super::{Mesh, MeshAccuracy, manifold, visible};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::draft::outfit::ROOT;
use crate::render::Stop;
use crate::rig::{RigLayout, Socket};
use crate::view::MeshSettings;

/// Skin weights are fitted on at most this many triangles, and transferred to any finer mesh.
const MAX_FITTED_TRIANGLES: u32 = 8000;

/// One piece of an outfit, before it is simplified.
pub struct DensePiece {
    pub name: String,
    /// The outfit with only this piece drawn.
    pub draft: Draft,
    pub dense: DenseSurface,
    is_wearer: bool,
    /// The bone that carries the whole piece, if it is a rigid part.
    rigid_bone: Option<usize>,
    /// Rough skin weights for each dense vertex. It is empty unless the mesh is skinned.
    pub weights: Vec<SkinWeights>,
    /// How the morphs move the piece. It is empty if there are none.
    pub guide: MorphGuide,
}

/// What all the pieces of one export share.
pub struct MeshPlan<'a> {
    pub settings: &'a MeshSettings,
    pub layout: &'a RigLayout,
    /// The wearer's detail regions. Parts have none.
    pub regions: Vec<DetailRegion>,
    pub armature: Option<Armature>,
    /// The clips that the user chose. With none, all are exported.
    pub clips: Vec<String>,
    /// One end of a knob's range for each morph target.
    pub morph_ends: Vec<KnobEnd>,
}

/// Returns the error for a figure that cannot be meshed.
pub fn refusal(draft: &Draft, cause: &str) -> Stop {
    let message = format!("There can be no mesh of this figure: {cause}.");
    draft.figure.main_source().error(message).into()
}

impl MeshPlan<'_> {
    pub fn regions_for(&self, piece: &DensePiece) -> &[DetailRegion] {
        if piece.is_wearer { &self.regions } else { &[] }
    }

    /// Samples the wearer, and then each part that has an inside.
    pub fn sample_pieces(&self, outfit: &mut FieldProbe) -> Result<Vec<DensePiece>, Stop> {
        let (whole, mut sampled) = (outfit.draft, Vec::new());
        let (pieces, carriers) = (&whole.figure.outfit.pieces, &self.layout.carriers);
        for index in 0..pieces.len().max(1) {
            let draft = if pieces.is_empty() { whole.clone() } else { whole.showing_only(index) };
            let (field, is_wearer) = (&mut outfit.with(&draft), index == 0);
            let budget = self.settings.triangles / if is_wearer { 1 } else { 6 };
            let dense = field.bounds()?.map(|bounds| DenseSurface::sample(field, bounds, budget));
            let dense = match dense.transpose()? {
                Some(Some(dense)) => dense,
                _ if !is_wearer => continue,
                Some(None) => return Err(refusal(whole, "it has no inside")),
                None => return Err(refusal(whole, "it is empty")),
            };
            let (name, rigid_bone) = match pieces.get(index) {
                None => (&whole.figure.name, None),
                Some(wearer) if is_wearer => (&wearer.figure.name, None),
                Some(part) => (&part.name, carriers[index - 1].filter(|_| part.at != ROOT)),
            };
            let (name, weights, guide) = (name.clone(), Vec::new(), MorphGuide::default());
            sampled.push(DensePiece { name, draft, dense, is_wearer, rigid_bone, weights, guide });
        }
        Ok(sampled)
    }

    /// Seeds skin weights on a coarse mesh of the wearer, and transfers them to every dense vertex.
    /// They steer the simplifier, and tell which triangles stay covered in every pose.
    pub fn estimate_weights(
        &mut self,
        outfit: &mut FieldProbe,
        pieces: &mut [DensePiece],
    ) -> Result<(), Stop> {
        let Some(armature) = &mut self.armature else { return Ok(()) };
        let DensePiece { draft, dense, .. } = &pieces[0];
        let field = &mut outfit.with(draft);
        let simplifier = Simplifier { dense, regions: &self.regions, weights: &[] };
        let coarse = simplifier.simplify(field, self.settings.triangles.clamp(1000, 2500))?;
        armature.fit_weights(field, &coarse, false)?;
        for piece in pieces {
            let points_m = &piece.dense.surface.positions_m;
            piece.weights = match piece.rigid_bone {
                Some(bone) => vec![SkinWeights::rigid(bone); points_m.len()],
                None => armature.transfer_weights(&coarse, points_m),
            };
        }
        Ok(())
    }

    /// Simplifies, skins, measures and bakes one piece, whose field is `field`. `size_m` is the
    /// wearer's longest side. Returns `None` if no triangle is left.
    pub fn finish(
        &self,
        field: &mut FieldProbe,
        piece: &DensePiece,
        budget: u32,
        size_m: f32,
    ) -> Result<Option<Mesh>, Stop> {
        let DensePiece { name, draft, dense, weights, .. } = piece;
        if dense.surface.triangles.is_empty() || budget == 0 {
            return Ok(None);
        }
        let regions = self.regions_for(piece);
        let simplifier = Simplifier { dense, regions, weights };
        let mut whole = simplifier.simplify(field, budget)?;
        // A pose or a morph may bring any face into view.
        let can_move = self.armature.is_some() || !self.morph_ends.is_empty();
        let mut surface = if can_move || whole.triangles.is_empty() {
            whole.clone()
        } else {
            visible::drop_unseen(field, &simplifier, &mut whole, budget)?
        };
        manifold::repair(&mut surface);
        if surface.triangles.is_empty() {
            return Ok(None);
        }
        let mut armature = self.armature.clone();
        if let Some(armature) = &mut armature {
            if let Some(bone) = piece.rigid_bone {
                armature.weights = vec![SkinWeights::rigid(bone); surface.positions_m.len()];
            } else if budget <= MAX_FITTED_TRIANGLES {
                armature.fit_weights(field, &surface, true)?;
            } else {
                let coarse = simplifier.simplify(field, MAX_FITTED_TRIANGLES)?;
                armature.fit_weights(field, &coarse, true)?;
                armature.weights = armature.transfer_weights(&coarse, &surface.positions_m);
            }
            armature.keep_clips(&self.clips);
        }
        let accuracy = MeshAccuracy::measure(field, &surface, &whole, dense, self.layout, size_m)?;
        let whose = if piece.is_wearer { "this figure".into() } else { format!("`{name}`") };
        let too_few = |loss| format!("{budget} triangles are too few for {whose}. {loss}");
        let loss_warning = accuracy.loss.as_ref().map(too_few).map(Diagnostic::warning);
        let mut warnings = Vec::from_iter(loss_warning);
        let (mut normals, side_px) = (field.normals(&surface)?, self.settings.texture_px);
        let (material, origins) =
            BakedMaterial::bake(field, &mut surface, &mut normals, regions, side_px)?;
        if let Some(armature) = &mut armature {
            armature.weights = gather(&armature.weights, &origins);
            if piece.is_wearer {
                armature.measure_clips(field, &surface)?;
                warnings.extend(armature.warning());
            }
        }
        let mut mesh = Mesh {
            name: name.clone(),
            worn: Vec::new(),
            draft: draft.clone(),
            phase: field.phase,
            surface,
            normals,
            material,
            sockets: sockets(draft, self.layout),
            armature,
            morphs: Vec::new(),
            is_symmetric: dense.is_symmetric,
            accuracy,
            warnings,
        };
        if !self.morph_ends.is_empty() {
            let field = &mut field.live(draft);
            mesh.add_morphs(field, &self.morph_ends, &piece.guide, piece.is_wearer)?;
        }
        Ok(Some(mesh))
    }
}

/// Returns the rig's sockets, and a socket on the nearest bone for each other landmark that the knob
/// file lists.
fn sockets(draft: &Draft, layout: &RigLayout) -> Vec<Socket> {
    let mut sockets = layout.skeleton.sockets.clone();
    for name in &draft.figure.settings.mesh.sockets {
        let is_new = sockets.iter().all(|socket| socket.name != *name);
        let landmark_m = layout.landmarks_m.get(name).filter(|at_m| is_new && at_m.is_finite());
        if let Some(&position_m) = landmark_m {
            let (name, bone) = (name.clone(), layout.skeleton.nearest_bone(position_m));
            sockets.push(Socket { name, bone, position_m, rotation: Quat::IDENTITY, scale: 1.0 });
        }
    }
    sockets
}
