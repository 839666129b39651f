//! The steps from a figure to its mesh, and to one for each part that it wears.

use glam::Quat;

use super::armature::{self, Armature, Weights, bind_pose};
use super::bake::Bake;
use super::dense::Dense;
use super::field::Field;
use super::morph::{Guide, KnobEnd};
use super::simplify::Simplifier;
use super::surface::{DetailRegion, Surface, picked};
use super::{Fit, Mesh, manifold, visible};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::draft::outfit::ROOT;
use crate::knob::mesh::ProtectedRegion;
use crate::render::{Method, Renderer, Stop};
use crate::rig::{Layout, Socket};
use crate::view::MeshSettings;

/// Weights are fitted on a mesh of at most this many triangles.
const MOST_FITTED: u32 = 8000;
/// Skin that lies this share of the height under another piece is hidden.
const BURIED: f32 = 0.0025;

/// One piece of an outfit, finely sampled.
struct Sampled {
    name: String,
    /// With only this piece drawn.
    draft: Draft,
    dense: Dense,
    /// The bone that alone carries it, if one does.
    carrier: Option<usize>,
    /// With a skin: roughly, for each dense corner.
    weights: Vec<Weights>,
    /// With morphs: how they move it.
    guide: Guide,
}

impl Sampled {
    fn is_wearer(&self) -> bool {
        self.draft.figure.outfit.alone.is_none_or(|piece| piece == 0)
    }
}

struct Making<'a> {
    renderer: &'a mut Renderer,
    draft: &'a Draft,
    phase: f32,
    settings: &'a MeshSettings,
    layout: &'a Layout,
    regions: Vec<DetailRegion>,
    armature: Option<Armature>,
    chosen_clips: Vec<String>,
    morph_ends: Vec<KnobEnd>,
}

fn refusal(draft: &Draft, cause: &str) -> Stop {
    draft
        .figure
        .main_source()
        .error(format!("There can be no mesh of this figure: {cause}."))
        .into()
}

/// What cannot be seen is dropped, and its share of the budget is spent again, on `whole` too.
fn seen(
    field: &mut Field,
    simplifier: &Simplifier,
    whole: &mut Surface,
    budget: u32,
) -> Result<Surface, Stop> {
    let is_symmetric = simplifier.dense.is_symmetric;
    let surface = visible::only(whole, is_symmetric);
    let hidden = (whole.triangles.len() - surface.triangles.len()) as u32;
    for bonus in [hidden * 9 / 10, hidden / 2].into_iter().filter(|bonus| *bonus > budget / 100) {
        let richer = simplifier.within(field, budget + bonus)?;
        let seen = visible::only(&richer, is_symmetric);
        if seen.triangles.len() <= budget as usize {
            *whole = richer;
            return Ok(seen);
        }
    }
    Ok(surface)
}

/// The rig's own, and each landmark that the knob file lists, on the bone that is nearest to it.
fn sockets(draft: &Draft, layout: &Layout) -> Vec<Socket> {
    let mut sockets = layout.skeleton.sockets.clone();
    for name in &draft.figure.settings.mesh.sockets {
        let is_new = sockets.iter().all(|socket| socket.name != *name);
        if let Some(&position_m) =
            layout.landmarks_m.get(name).filter(|at_m| is_new && at_m.is_finite())
        {
            let bone = layout.skeleton.nearest_bone(position_m);
            sockets.push(Socket {
                name: name.clone(),
                bone,
                position_m,
                turn: Quat::IDENTITY,
                scale: 1.0,
            });
        }
    }
    sockets
}

/// Small pieces get more than their area's share, and so does the wearer, who has the face.
fn budgets(pieces: &[Sampled], budget: u32) -> Vec<u32> {
    let claim = |(index, Sampled { dense, .. }): (usize, &Sampled)| {
        (dense.surface.area_m2() * if dense.is_symmetric { 2.0 } else { 1.0 }).powf(0.6)
            * if index == 0 { 2.5 } else { 1.0 }
    };
    let claims = Vec::from_iter(pieces.iter().enumerate().map(claim));
    let sum: f32 = claims.iter().sum();
    let mut budgets =
        Vec::from_iter(claims.iter().map(|claim| (budget as f32 * claim / sum) as u32));
    budgets[0] = budget.saturating_sub(budgets[1..].iter().sum());
    budgets
}

impl Mesh {
    pub fn of(
        renderer: &mut Renderer,
        draft: &Draft,
        phase: f32,
        settings: &MeshSettings,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Stop> {
        let chosen_clips =
            armature::chosen_clips(draft, if settings.skin { &settings.clips } else { &[] })?;
        let (draft, phase) = if settings.skin { (&bind_pose(draft), 0.0) } else { (draft, phase) };
        let report = renderer.measure(draft, Method::Folded, phase)?.report;
        if report.is_endless {
            return Err(refusal(draft, "its field is without end"));
        }
        let layout = &report.layout.unwrap_or_default();
        let region = |ProtectedRegion { landmark, radius_m }: &ProtectedRegion| {
            let middle_m =
                layout.landmarks_m.get(landmark).copied().filter(|at_m| at_m.is_finite())?;
            Some(DetailRegion { middle_m, radius_m: draft.quantity(radius_m, Some(layout))? })
        };
        let regions = draft.figure.settings.mesh.protect.iter().filter_map(region).collect();
        let scale = report.correction.map_or(1.0, |correction| correction.scale);
        let morph_ends = KnobEnd::all(renderer, draft, phase, &settings.morphs)?;
        let armature = settings
            .skin
            .then(|| Armature::of(renderer, draft, &layout.skeleton, scale))
            .transpose()?;
        let mut making = Making {
            renderer,
            draft,
            phase,
            settings,
            layout,
            regions,
            armature,
            chosen_clips,
            morph_ends,
        };

        let mut pieces = making.sample()?;
        let size_m = pieces[0].dense.surface.bounds().size_m().max_element();
        progress(0.2);
        pieces.iter_mut().try_for_each(|piece| making.follow_morphs(piece))?;
        progress(0.25);
        making.weigh_roughly(&mut pieces)?;
        if pieces.len() > 1 {
            pieces.iter_mut().try_for_each(|piece| making.drop_what_is_covered(piece))?;
        }
        let (mut meshes, mut warnings) = (Vec::new(), report.warnings);
        for (index, (piece, budget)) in
            pieces.iter().zip(budgets(&pieces, settings.triangles)).enumerate()
        {
            progress(0.35 + 0.5 * index as f32 / pieces.len() as f32);
            match making.finish(piece, budget, size_m)? {
                Some(mut mesh) => {
                    warnings.append(&mut mesh.warnings);
                    meshes.push(mesh);
                }
                None if index == 0 => {
                    return Err(refusal(
                        draft,
                        &format!("nothing is left of it in {budget} triangles"),
                    ));
                }
                None => warnings.push(Diagnostic::warning(format!(
                    "`{}` is left out: it is all hidden, or too small for this budget.",
                    piece.name
                ))),
            }
        }
        let own = meshes.remove(0);
        Ok(Self { draft: draft.clone(), worn: meshes, warnings, ..own })
    }
}

impl Making<'_> {
    /// The wearer, and each part that has an inside.
    fn sample(&mut self) -> Result<Vec<Sampled>, Stop> {
        let (figure, mut sampled) = (&self.draft.figure, Vec::new());
        let pieces = &figure.outfit.pieces;
        for index in 0..pieces.len().max(1) {
            let draft =
                if pieces.is_empty() { self.draft.clone() } else { self.draft.showing_only(index) };
            let bounds = self.renderer.measure(&draft, Method::Folded, self.phase)?.product.bounds;
            let field = &mut Field {
                renderer: self.renderer,
                draft: &draft,
                phase: self.phase,
                method: Method::Folded,
            };
            let budget = self.settings.triangles / if index == 0 { 1 } else { 6 };
            let dense = bounds.map(|bounds| Dense::sample(field, bounds, budget)).transpose()?;
            let (name, carrier) = match pieces.get(index).filter(|_| index > 0) {
                Some(piece) => {
                    (&piece.name, self.layout.carriers[index - 1].filter(|_| piece.at != ROOT))
                }
                None => (pieces.first().map_or(&figure.name, |own| &own.figure.name), None),
            };
            match dense {
                Some(Some(dense)) => sampled.push(Sampled {
                    name: name.clone(),
                    draft,
                    dense,
                    carrier,
                    weights: Vec::new(),
                    guide: Guide::default(),
                }),
                _ if index > 0 => {}
                Some(None) => return Err(refusal(self.draft, "it has no inside")),
                None => return Err(refusal(self.draft, "it is empty")),
            }
        }
        Ok(sampled)
    }

    fn follow_morphs(&mut self, piece: &mut Sampled) -> Result<(), Stop> {
        if !self.morph_ends.is_empty() {
            let regions = if piece.is_wearer() { &self.regions[..] } else { &[] };
            let drafts = [&piece.draft, self.draft];
            piece.guide =
                Guide::following(self.renderer, drafts, self.phase, regions, &self.morph_ends)?;
        }
        Ok(())
    }

    fn weigh_roughly(&mut self, pieces: &mut [Sampled]) -> Result<(), Stop> {
        let Some(armature) = &mut self.armature else { return Ok(()) };
        let field = &mut Field {
            renderer: self.renderer,
            draft: &pieces[0].draft,
            phase: self.phase,
            method: Method::Folded,
        };
        let simplifier =
            Simplifier { dense: &pieces[0].dense, regions: &self.regions, bends: Vec::new() };
        let rough = simplifier.within(field, self.settings.triangles.clamp(1000, 2500))?;
        armature.fit(field, &rough, false)?;
        for piece in pieces {
            let points_m = &piece.dense.surface.positions_m;
            piece.weights = match piece.carrier {
                Some(bone) => vec![Weights::only(bone); points_m.len()],
                None => armature.weights_at(points_m, &rough),
            };
        }
        Ok(())
    }

    /// Only what is covered in every clip and every morph.
    fn drop_what_is_covered(
        &mut self,
        Sampled { dense, weights, guide, .. }: &mut Sampled,
    ) -> Result<(), Stop> {
        let field = &mut Field {
            renderer: self.renderer,
            draft: self.draft,
            phase: self.phase,
            method: Method::Folded,
        };
        let depth_m = BURIED
            * field
                .renderer
                .measure(self.draft, Method::Folded, self.phase)?
                .product
                .framed_bounds()
                .size_m()
                .y;
        let points_m = &dense.surface.positions_m;
        let mut is_buried = vec![true; points_m.len()];
        // Half of a symmetric piece stands for both.
        for flip in [1.0, -1.0].into_iter().take(1 + usize::from(dense.is_symmetric)) {
            let flipped_m = Vec::from_iter(points_m.iter().map(|at_m| at_m.with_x(flip * at_m.x)));
            let distances_m = field.distances_m(flipped_m.iter().copied())?;
            let mut keep_buried = |distances_m: Vec<f32>| {
                let each = is_buried.iter_mut().zip(distances_m);
                each.for_each(|(is_buried, distance_m)| *is_buried &= distance_m < -depth_m);
            };
            keep_buried(distances_m);
            for (end, carried_m) in self.morph_ends.iter().zip(guide.carry(&flipped_m)) {
                let (renderer, draft) = (&mut *field.renderer, &end.turn(self.draft));
                let turned =
                    &mut Field { renderer, draft, phase: self.phase, method: Method::Live };
                keep_buried(
                    turned.distances_m(carried_m.as_ref().unwrap_or(&flipped_m).iter().copied())?,
                );
            }
        }
        if let Some(armature) = &self.armature {
            armature.unbury(field, points_m, weights, depth_m, &mut is_buried)?;
        }
        dense
            .surface
            .triangles
            .retain(|triangle| !triangle.iter().all(|&corner| is_buried[corner as usize]));
        let kept = dense.surface.compact();
        dense.spots = picked(&dense.spots, &kept);
        if !weights.is_empty() {
            *weights = picked(weights, &kept);
        }
        Ok(())
    }

    /// `None` if nothing is left of it.
    fn finish(&mut self, piece: &Sampled, budget: u32, size_m: f32) -> Result<Option<Mesh>, Stop> {
        let Sampled { name, draft, dense, carrier, weights, guide } = piece;
        if dense.surface.triangles.is_empty() || budget == 0 {
            return Ok(None);
        }
        let field = &mut Field {
            renderer: self.renderer,
            draft,
            phase: self.phase,
            method: Method::Folded,
        };
        let is_wearer = piece.is_wearer();
        let regions = if is_wearer { &self.regions[..] } else { &[] };
        let mut simplifier = Simplifier { dense, regions, bends: Vec::new() };
        simplifier.bend_by(weights);
        let mut whole = simplifier.within(field, budget)?;
        // A pose or a morph may bring any face into view.
        let can_move = self.armature.is_some() || !self.morph_ends.is_empty();
        let mut surface = if can_move || whole.triangles.is_empty() {
            whole.clone()
        } else {
            seen(field, &simplifier, &mut whole, budget)?
        };
        manifold::mend(&mut surface);
        if surface.triangles.is_empty() {
            return Ok(None);
        }
        let mut armature = self.armature.clone();
        if let Some(armature) = &mut armature {
            match *carrier {
                Some(bone) => {
                    armature.weights = vec![Weights::only(bone); surface.positions_m.len()]
                }
                None if budget <= MOST_FITTED => armature.fit(field, &surface, true)?,
                None => {
                    let coarse = simplifier.within(field, MOST_FITTED)?;
                    armature.fit(field, &coarse, true)?;
                    armature.weights = armature.weights_at(&surface.positions_m, &coarse);
                }
            }
            armature.keep_clips(&self.chosen_clips);
        }
        let fit = Fit::of(field, &surface, &whole, dense, self.layout, size_m)?;
        let whose = if is_wearer { "this figure".into() } else { format!("`{name}`") };
        let too_few = |loss| {
            Diagnostic::warning(format!("{budget} triangles are too few for {whose}. {loss}"))
        };
        let mut warnings = Vec::from_iter(fit.loss.as_ref().map(too_few));
        let mut normals = field.normals(&surface)?;
        let (bake, origins) =
            Bake::of(field, &mut surface, &mut normals, regions, self.settings.texture_px)?;
        if let Some(armature) = &mut armature {
            armature.weights = picked(&armature.weights, &origins);
            if is_wearer {
                armature.judge(field, &surface)?;
                warnings.extend(armature.warning());
            }
        }
        let mut mesh = Mesh {
            name: name.clone(),
            worn: Vec::new(),
            draft: draft.clone(),
            phase: self.phase,
            surface,
            normals,
            bake,
            sockets: sockets(draft, self.layout),
            armature,
            morphs: Vec::new(),
            is_symmetric: dense.is_symmetric,
            fit,
            warnings,
        };
        if !self.morph_ends.is_empty() {
            mesh.add_morphs(self.renderer, &self.morph_ends, guide)?;
        }
        Ok(Some(mesh))
    }
}
