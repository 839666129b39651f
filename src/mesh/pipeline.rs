//! Runs the stages from a figure to its mesh, and to one mesh for each part that it wears.

use super::Mesh;
use super::armature::{self, Armature, bind_pose};
use super::covered::drop_covered;
use super::field::FieldProbe;
use super::morph::{KnobEnd, MorphGuide};
use super::piece::{DensePiece, MeshPlan, refusal};
use super::surface::DetailRegion;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::mesh::ProtectedRegion;
use crate::render::{Renderer, Stop};
use crate::view::MeshSettings;

impl Mesh {
    /// A skinned mesh is made in the bind pose, whatever `phase` is. `progress` is called with the
    /// share of the work that is done.
    pub fn from_figure(
        renderer: &mut Renderer,
        draft: &Draft,
        phase: f32,
        settings: &MeshSettings,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Stop> {
        let clips =
            armature::chosen_clips(draft, if settings.skin { &settings.clips } else { &[] })?;
        let (draft, phase) = if settings.skin { (&bind_pose(draft), 0.0) } else { (draft, phase) };
        let outfit = &mut FieldProbe::folded(renderer, draft, phase);
        let report = outfit.measure()?.report;
        if report.is_endless {
            return Err(refusal(draft, "its field is without end"));
        }
        let layout = &report.layout.unwrap_or_default();
        let region = |ProtectedRegion { landmark, radius_m }: &ProtectedRegion| {
            let middle_m = *layout.landmarks_m.get(landmark).filter(|at_m| at_m.is_finite())?;
            Some(DetailRegion { middle_m, radius_m: draft.quantity(radius_m, Some(layout))? })
        };
        let regions = draft.figure.settings.mesh.protect.iter().filter_map(region).collect();
        let scale = report.correction.map_or(1.0, |correction| correction.scale);
        let morph_ends = KnobEnd::all(&mut outfit.live(draft), &settings.morphs)?;
        let armature =
            settings.skin.then(|| Armature::new(outfit, &layout.skeleton, &clips, scale));
        let armature = armature.transpose()?;
        let mut plan = MeshPlan { settings, layout, regions, armature, clips, morph_ends };

        let mut pieces = plan.sample_pieces(outfit)?;
        let size_m = pieces[0].dense.surface.bounds().size_m().max_element();
        progress(0.2);
        for piece in pieces.iter_mut().filter(|_| !plan.morph_ends.is_empty()) {
            let (regions, field) = (plan.regions_for(piece), &mut outfit.with(&piece.draft));
            piece.guide = MorphGuide::new(field, draft, regions, &plan.morph_ends)?;
        }
        progress(0.25);
        plan.estimate_weights(outfit, &mut pieces)?;
        if pieces.len() > 1 {
            pieces.iter_mut().try_for_each(|piece| drop_covered(outfit, &plan, piece))?;
        }
        let (mut meshes, mut warnings) = (Vec::new(), report.warnings);
        for (index, budget) in split_budget(&pieces, settings.triangles).into_iter().enumerate() {
            progress(0.35 + 0.5 * index as f32 / pieces.len() as f32);
            let piece = &pieces[index];
            match plan.finish(&mut outfit.with(&piece.draft), piece, budget, size_m)? {
                Some(mut mesh) => {
                    warnings.append(&mut mesh.warnings);
                    meshes.push(mesh);
                }
                None if index == 0 => {
                    let cause = format!("nothing is left of it in {budget} triangles");
                    return Err(refusal(draft, &cause));
                }
                None => warnings.push(Diagnostic::warning(format!(
                    "`{}` is left out: it is all hidden, or too small for this budget.",
                    piece.name
                ))),
            }
        }
        let wearer = meshes.remove(0);
        Ok(Self { draft: draft.clone(), worn: meshes, warnings, ..wearer })
    }
}

/// Shares the triangles out in proportion to area^0.6, which favours small pieces. The wearer, who
/// has the face, counts 2.5 times, and takes what rounding leaves.
fn split_budget(pieces: &[DensePiece], budget: u32) -> Vec<u32> {
    let claim = |(index, DensePiece { dense, .. }): (usize, &DensePiece)| {
        let area_m2 = dense.surface.area_m2() * if dense.is_symmetric { 2.0 } else { 1.0 };
        area_m2.powf(0.6) * if index == 0 { 2.5 } else { 1.0 }
    };
    let claims = pieces.iter().enumerate().map(claim);
    let sum: f32 = claims.clone().sum();
    let mut budgets = Vec::from_iter(claims.map(|claim| (budget as f32 * claim / sum) as u32));
    budgets[0] = budget.saturating_sub(budgets[1..].iter().sum());
    budgets
}
