//! A figure as a game mesh, of one pose or skinned, within a budget of triangles.
//!
//! A dense surface is sampled from the field, simplified, cleared of what cannot be seen, and given
//! the field's normals and the painter's colours. Every step is deterministic.

mod armature;
mod atlas;
mod bake;
mod carry;
mod dense;
mod document;
mod field;
mod fit;
mod glb;
mod manifold;
mod morph;
mod preview;
mod raster;
mod shell;
mod simplify;
mod skin_glb;
mod surface;
mod tangents;
pub mod viewing;
mod visible;

use glam::{Quat, Vec3};

use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::mesh::Protected;
use crate::render::{Method, Renderer, Stop};
use crate::rig::{Layout, Socket};
use crate::view::MeshSettings;
pub use armature::{Armature, Playing, bind_pose, clip_options};
pub use bake::UvLayout;
use bake::{Bake, Colors};
use dense::Dense;
use field::Field;
pub use fit::Fit;
use simplify::Simplifier;
use surface::{DetailRegion, Surface, picked};

/// Weights are fitted on a mesh of at most this many triangles.
const MOST_FITTED: u32 = 8000;

pub struct Mesh {
    /// The pose that was meshed.
    pub draft: Draft,
    pub phase: f32,
    surface: Surface,
    normals: Vec<Vec3>,
    bake: Bake,
    sockets: Vec<Socket>,
    pub armature: Option<Armature>,
    pub morphs: Vec<Morph>,
    pub is_symmetric: bool,
    pub fit: Fit,
    pub warnings: Vec<Diagnostic>,
}

pub struct Morph {
    pub name: String,
    /// For each corner.
    pub moves_m: Vec<Vec3>,
    pub turns: Vec<Vec3>,
    /// From the field, at the 98th percentile.
    pub distance_m: f32,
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
    let (bones, mut sockets) = (&layout.skeleton.bones, layout.skeleton.sockets.clone());
    for name in &draft.figure.mesh.sockets {
        let is_new = sockets.iter().all(|socket| socket.name != *name);
        if let Some(&position_m) =
            layout.landmarks_m.get(name).filter(|at_m| is_new && at_m.is_finite())
        {
            let away_m = |&bone: &usize| bones[bone].nearest_m(position_m).distance(position_m);
            let bone = (1..bones.len()).min_by(|a, b| away_m(a).total_cmp(&away_m(b))).unwrap_or(0);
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

impl Mesh {
    pub fn of(
        renderer: &mut Renderer,
        draft: &Draft,
        phase: f32,
        settings: &MeshSettings,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Stop> {
        let budget = settings.triangles;
        let chosen =
            armature::chosen_clips(draft, if settings.skin { &settings.clips } else { &[] })?;
        let (draft, phase) =
            if settings.skin { (bind_pose(draft), 0.0) } else { (draft.clone(), phase) };
        let draft = &draft;
        let measured = renderer.measure(draft, Method::Folded, phase)?;
        let refuse = |cause: &str| {
            let message = format!("There can be no mesh of this figure: {cause}.");
            Stop::from(draft.figure.main_source().error(message))
        };
        if measured.report.is_endless {
            return Err(refuse("its field is without end"));
        }
        let bounds = measured.product.bounds.ok_or_else(|| refuse("it is empty"))?;
        let layout = measured.report.layout.unwrap_or_default();
        let notes = &draft.figure.mesh;
        let landmark_m =
            |name: &String| layout.landmarks_m.get(name).copied().filter(|at_m| at_m.is_finite());
        let region = |Protected { landmark, radius_m }: &Protected| {
            let radius_m = draft.quantity(radius_m, Some(&layout))?;
            Some(DetailRegion { middle_m: landmark_m(landmark)?, radius_m })
        };
        let regions: Vec<DetailRegion> = notes.protect.iter().filter_map(region).collect();

        let scale = measured.report.correction.map_or(1.0, |correction| correction.scale);
        let armature =
            settings.skin.then(|| Armature::of(renderer, draft, &layout.skeleton, scale));
        let mut armature = armature.transpose()?;
        let field = &mut Field { renderer, draft, phase, method: Method::Folded };
        let dense =
            Dense::sample(field, bounds, budget)?.ok_or_else(|| refuse("it has no inside"))?;
        progress(0.3);
        let mut simplifier = Simplifier { dense: &dense, regions: &regions, bends: Vec::new() };
        if let Some(armature) = &mut armature {
            let rough = simplifier.within(field, budget.clamp(1000, 2500))?;
            armature.fit(field, &rough, false)?;
            simplifier.bend_by(&armature.weights_at(&dense.surface.positions_m, &rough));
        }
        let mut whole = simplifier.within(field, budget)?;
        // A game may pose a skinned mesh as no clip does, so that keeps every face.
        let mut surface = if armature.is_some() {
            whole.clone()
        } else {
            seen(field, &simplifier, &mut whole, budget)?
        };
        manifold::mend(&mut surface);
        if surface.triangles.is_empty() {
            return Err(refuse(&format!("nothing is left of it in {budget} triangles")));
        }
        progress(0.4);
        if let Some(armature) = &mut armature {
            if budget <= MOST_FITTED {
                armature.fit(field, &surface, true)?;
            } else {
                let coarse = simplifier.within(field, MOST_FITTED)?;
                armature.fit(field, &coarse, true)?;
                armature.weights = armature.weights_at(&surface.positions_m, &coarse);
            }
            armature.keep_clips(&chosen);
        }
        progress(0.6);
        let fit = Fit::of(field, &surface, &whole, &dense, &layout)?;
        let mut warnings = measured.report.warnings;
        warnings.extend(fit.loss.as_ref().map(|loss| {
            Diagnostic::warning(format!("{budget} triangles are too few for this figure. {loss}"))
        }));
        let mut normals = field.normals(&surface)?;
        let (bake, origins) =
            Bake::of(field, &mut surface, &mut normals, &regions, settings.texture_px)?;
        if let Some(armature) = &mut armature {
            armature.weights = picked(&armature.weights, &origins);
            armature.judge(renderer, &surface)?;
        }
        let mut mesh = Self {
            draft: draft.clone(),
            phase,
            surface,
            normals,
            bake,
            sockets: sockets(draft, &layout),
            armature,
            morphs: Vec::new(),
            is_symmetric: dense.is_symmetric,
            fit,
            warnings,
        };
        progress(0.8);
        mesh.add_morphs(renderer, &settings.morphs)?;
        Ok(mesh)
    }

    pub fn height_m(&self) -> f32 {
        self.armature.as_ref().map_or_else(|| self.surface.height_m(), |armature| armature.height_m)
    }

    pub fn triangles(&self) -> usize {
        self.surface.triangles.len()
    }

    pub fn vertices(&self) -> usize {
        self.surface.positions_m.len()
    }

    /// `None` if its colour is at its corners.
    pub fn layout(&self) -> Option<&UvLayout> {
        match &self.bake.colors {
            Colors::AtCorners(_) => None,
            Colors::Baked(maps) => Some(&maps.layout),
        }
    }

    /// Of all its clips, at their worst. `None` if it has no skin.
    pub fn skin_summary(&self) -> Option<String> {
        let armature = self.armature.as_ref()?;
        let percent = |of: fn(&armature::ClipLikeness) -> f32| {
            100.0 * armature.likenesses.iter().map(of).fold(0.0, f32::max) / self.height_m()
        };
        Some(format!(
            "{} bones and {} clips; in its worst pose it is {:.2}% of its height from the field on average, \
             and {:.2}% at the 98th percentile",
            armature.bind.bones.len(),
            armature.clips.len(),
            percent(|it| it.mean_m),
            percent(|it| it.p98_m)
        ))
    }

    pub fn summary(&self) -> String {
        let [largest_mm, mean_mm] = [self.fit.largest_m, self.fit.mean_m].map(|m| 1000.0 * m);
        format!(
            "{} triangles; at most {largest_mm:.1} mm from the field, and {mean_mm:.2} mm on average",
            self.triangles()
        )
    }
}
