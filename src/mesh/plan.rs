//! Meshes one shell of an outfit: samples it densely, and then simplifies, morphs and skins it.

use super::accuracy::MeshAccuracy;
use super::armature::Armature;
use super::dense::DenseSurface;
use super::field::FieldProbe;
use super::geometry::{Geometry, TriangleTag};
use super::morph::{self, KnobEnd, MorphFit, MorphGuide, PaintOverlay};
use super::nearest::nearest_points;
use super::shell::Shell;
use super::simplify::Simplifier;
use super::surface::{DetailRegion, Surface};
use super::thin::simplify_keeping_thin_parts;
use super::tuck::tuck_covered;
use super::weights::SkinWeights;
use super::{manifold, visible};
use crate::draft::Draft;
use crate::render::Stop;
use crate::rig::RigLayout;
use crate::view::MeshSettings;

/// Skin weights are fitted on at most this many triangles, and transferred to any finer mesh.
const MAX_FITTED_TRIANGLES: u32 = 8000;

/// A shell before it is simplified.
pub struct DenseShell {
    pub shell: Shell,
    pub dense: DenseSurface,
    /// Rough skin weights for each dense vertex. It is empty unless the shell bends.
    weights: Vec<SkinWeights>,
    /// How the morphs move the shell. It is empty if there are none.
    guide: MorphGuide,
}

/// The full mesh of a shell, before it is unwrapped.
pub struct MeshedShell<'a> {
    pub source: &'a DenseShell,
    pub geometry: Geometry,
    pub overlays: Vec<PaintOverlay>,
    /// One for each of the plan's `morph_ends`.
    pub morph_fits: Vec<MorphFit>,
    pub accuracy: MeshAccuracy,
}

/// What all the shells of one export share.
pub struct MeshPlan<'a> {
    pub settings: &'a MeshSettings,
    pub layout: &'a RigLayout,
    /// The wearer's detail regions. Parts have none.
    pub regions: Vec<DetailRegion>,
    pub armature: Option<Armature>,
    /// One end of a knob's range for each morph target.
    pub morph_ends: Vec<KnobEnd>,
    /// The longest side of the whole figure.
    pub size_m: f32,
}

/// Returns the error for a figure that cannot be meshed.
pub fn refusal(draft: &Draft, cause: &str) -> Stop {
    let message = format!("There can be no mesh of this figure: {cause}.");
    draft.figure.main_source().error(message).into()
}

/// Gives each point the weights of the nearest point on `fitted`.
fn transfer_weights(fitted: &Surface, weights: &[SkinWeights], to: &Surface) -> Vec<SkinWeights> {
    nearest_points(&to.positions_m, fitted)
        .into_iter()
        .map(|on| SkinWeights::at(on, weights))
        .collect()
}

impl MeshPlan<'_> {
    fn regions_for(&self, shell: &Shell) -> &[DetailRegion] {
        if shell.is_wearer() { &self.regions } else { &[] }
    }

    fn simplifier<'a>(&'a self, source: &'a DenseShell) -> Simplifier<'a> {
        Simplifier {
            dense: &source.dense,
            regions: self.regions_for(&source.shell),
            weights: &source.weights,
        }
    }

    /// Samples a shell, and follows its morphs. Returns `None` for a part that has no inside.
    pub fn sample(
        &self,
        outfit: &mut FieldProbe,
        shell: Shell,
    ) -> Result<Option<DenseShell>, Stop> {
        let (whole, is_wearer) = (outfit.draft, shell.is_wearer());
        let field = &mut outfit.with(&shell.draft);
        let budget = self.settings.triangles / if is_wearer { 1 } else { 6 };
        let dense = field.bounds()?.map(|bounds| DenseSurface::sample(field, bounds, budget));
        let dense = match dense.transpose()? {
            Some(Some(dense)) => dense,
            _ if !is_wearer => return Ok(None),
            Some(None) => return Err(refusal(whole, "it has no inside")),
            None => return Err(refusal(whole, "it is empty")),
        };
        let guide = match &self.morph_ends[..] {
            [] => MorphGuide::default(),
            ends => MorphGuide::new(field, whole, shell.name(), self.regions_for(&shell), ends)?,
        };
        Ok(Some(DenseShell { shell, dense, weights: Vec::new(), guide }))
    }

    /// Seeds skin weights on a coarse mesh, and transfers them to every dense vertex. They steer the
    /// simplifier.
    pub fn estimate_weights(
        &self,
        outfit: &mut FieldProbe,
        source: &mut DenseShell,
        budget: u32,
    ) -> Result<(), Stop> {
        let shell = &source.shell;
        let Some(armature) = self.armature.as_ref().filter(|_| shell.rigid_bone().is_none()) else {
            return Ok(());
        };
        let field = &mut outfit.with(&shell.draft);
        let coarse = self.simplifier(source).simplify(field, budget.clamp(1000, 2500))?;
        let rigid = shell.rigid_bones(field, &coarse)?;
        let weights = armature.fit_weights(field, &coarse, &shell.bones, &rigid, false)?;
        source.weights = transfer_weights(&coarse, &weights, &source.dense.surface);
        Ok(())
    }

    /// Brings a shell within `budget`, and gives it normals and tags. Also returns the surface with
    /// any faces that were dropped as unseen.
    fn simplify(
        &self,
        field: &mut FieldProbe,
        source: &DenseShell,
        budget: u32,
    ) -> Result<(Geometry, Surface), Stop> {
        let simplifier = self.simplifier(source);
        let mut simplify =
            |budget| simplify_keeping_thin_parts(field, &simplifier, budget, self.size_m);
        let mut whole = simplify(budget)?;
        // A pose or a morph may bring any face into view.
        let can_move = self.armature.is_some() || !self.morph_ends.is_empty();
        let mut surface = if can_move || whole.triangles.is_empty() {
            whole.clone()
        } else {
            visible::drop_unseen(&mut whole, source.dense.is_symmetric, budget, simplify)?
        };
        manifold::repair(&mut surface);
        let pieces = source.shell.pieces_of(field, &surface)?.into_iter();
        let tags =
            pieces.map(|it| TriangleTag { piece: it.index, ..TriangleTag::default() }).collect();
        Ok((
            Geometry { normals: field.normals(&surface)?, surface, tags, ..Geometry::default() },
            whole,
        ))
    }

    fn skin_weights(
        &self,
        field: &mut FieldProbe,
        source: &DenseShell,
        surface: &Surface,
    ) -> Result<Vec<SkinWeights>, Stop> {
        let (Some(armature), shell) = (&self.armature, &source.shell) else {
            return Ok(Vec::new());
        };
        if let Some(bone) = shell.rigid_bone() {
            return Ok(vec![SkinWeights::rigid(bone); surface.positions_m.len()]);
        }
        let fit = |field: &mut FieldProbe, surface: &Surface| {
            let rigid = shell.rigid_bones(field, surface)?;
            armature.fit_weights(field, surface, &shell.bones, &rigid, true)
        };
        if surface.triangles.len() <= MAX_FITTED_TRIANGLES as usize {
            return fit(field, surface);
        }
        let coarse = self.simplifier(source).simplify(field, MAX_FITTED_TRIANGLES)?;
        Ok(transfer_weights(&coarse, &fit(field, &coarse)?, surface))
    }

    /// Makes a shell's full mesh, which with its overlays is within `budget`. Returns `None` if no
    /// triangle is left.
    pub fn mesh<'a>(
        &self,
        outfit: &mut FieldProbe,
        source: &'a DenseShell,
        budget: u32,
    ) -> Result<Option<MeshedShell<'a>>, Stop> {
        let (shell, ends) = (&source.shell, &self.morph_ends[..]);
        let (field, mut reserved) = (&mut outfit.with(&shell.draft), 0);
        // Only a finished mesh shows how many triangles its overlays need, so it may be made twice.
        loop {
            let (mut geometry, whole) = self.simplify(field, source, budget - reserved)?;
            if geometry.tags.is_empty() {
                return Ok(None);
            }
            let (mut morph_fits, mut overlays) = (Vec::new(), Vec::new());
            if !ends.is_empty() {
                let live = &mut field.live(&shell.draft);
                morph_fits =
                    morph::add_targets(live, &mut geometry, shell.name(), ends, &source.guide)?;
                overlays =
                    PaintOverlay::find_all(live, &geometry, self.regions_for(shell), ends, budget)?;
            }
            let needed: usize = overlays.iter().map(|overlay| overlay.triangles.len()).sum();
            let spare = budget as usize - geometry.tags.len();
            if reserved == 0 && needed > spare {
                reserved = (needed + needed / 4 + 2) as u32;
                continue;
            }
            PaintOverlay::keep_within(&mut overlays, spare);
            geometry.weights = self.skin_weights(field, source, &geometry.surface)?;
            let (surface, dense) = (&geometry.surface, &source.dense);
            let accuracy =
                MeshAccuracy::measure(field, surface, &whole, dense, self.layout, self.size_m)?;
            if self.settings.keep_covered && shell.is_wearer() {
                tuck_covered(field, &mut geometry, self.size_m)?;
            }
            return Ok(Some(MeshedShell { source, geometry, overlays, morph_fits, accuracy }));
        }
    }

    /// Makes a coarser level of detail, which moves as the full mesh does.
    pub fn coarser(
        &self,
        outfit: &mut FieldProbe,
        full: &MeshedShell,
        budget: u32,
    ) -> Result<Geometry, Stop> {
        let field = &mut outfit.with(&full.source.shell.draft);
        let (mut geometry, _) = self.simplify(field, full.source, budget)?;
        geometry.take_motion_from(&full.geometry);
        if self.settings.keep_covered && full.source.shell.is_wearer() {
            tuck_covered(field, &mut geometry, self.size_m)?;
        }
        Ok(geometry)
    }
}
