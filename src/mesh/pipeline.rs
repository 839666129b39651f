//! Runs the stages from a figure to its mesh.

use glam::Quat;

use super::accuracy::MeshAccuracy;
use super::armature::{self, Armature, bind_pose};
use super::bake::BakedMaterial;
use super::field::FieldProbe;
use super::geometry::Geometry;
use super::morph::{self, KnobEnd};
use super::paint::PaintSource;
use super::plan::{DenseShell, MeshPlan, MeshedShell, refusal};
use super::shell::Shell;
use super::surface::{DetailRegion, height_m};
use super::{DetailLevel, KnobMorph, Mesh, names};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::mesh::ProtectedRegion;
use crate::render::{Renderer, Stop};
use crate::rig::{RigLayout, Socket};
use crate::view::MeshSettings;

/// Each shell gets this many triangles first, as long as that takes no more than half of the budget.
const LEAST_PART_TRIANGLES: u32 = 40;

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
        let measured = outfit.measure()?;
        let (report, bounds) = (measured.report, measured.product.framed_bounds());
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
        let (armature, size_m) = (armature.transpose()?, bounds.size_m().max_element());
        let mut plan = MeshPlan { settings, layout, regions, armature, morph_ends, size_m };
        progress(0.1);

        let mut sampled = Vec::new();
        for shell in Shell::all(outfit, layout, height_m(bounds), settings.keep_covered)? {
            sampled.extend(plan.sample(outfit, shell)?);
        }
        progress(0.25);
        let budgets = split_budget(&sampled, settings.triangles);
        for (source, &budget) in sampled.iter_mut().zip(&budgets) {
            plan.estimate_weights(outfit, source, budget)?;
        }
        let (mut shells, mut warnings) = (Vec::new(), report.warnings);
        for (index, (source, budget)) in sampled.iter().zip(budgets).enumerate() {
            progress(0.35 + 0.3 * (index as f32 / sampled.len() as f32).sqrt());
            let meshed = plan.mesh(outfit, source, budget)?;
            if meshed.is_none() && source.shell.is_wearer() {
                return Err(refusal(
                    draft,
                    &format!("nothing is left of it in {budget} triangles"),
                ));
            }
            warnings.extend(shell_warnings(&source.shell, meshed.as_ref(), budget));
            shells.extend(meshed);
        }
        progress(0.65);
        warnings.extend(animate(outfit, &mut plan, &mut shells, &clips)?);
        progress(0.8);

        let (mut geometry, sources) = join(outfit, &plan, &sampled, &shells)?;
        geometry.targets.retain(|_, deltas| deltas.reach_m() > 0.0);
        let morphs = knob_morphs(draft, &plan.morph_ends, &shells, &geometry, &mut warnings);
        let material = BakedMaterial::bake(
            outfit,
            &mut geometry,
            &sources,
            &plan.regions,
            settings.texture_px,
        )?;
        let level = |level| DetailLevel {
            triangles: geometry.triangles_where(|tag| tag.level == level).len(),
            from_m: None,
        };
        let levels =
            (0..settings.budgets().len()).map(level).take_while(|it| it.triangles > 0).collect();
        let (mut armature, mut sockets) = (plan.armature, sockets(draft, layout));
        let bones = armature.as_mut().map_or(&mut [][..], |it| &mut it.bind.bones);
        let pieces = names::name_nodes(draft, &geometry, settings.merge, bones, &mut sockets);
        let accuracy = shells.into_iter().map(|shell| shell.accuracy).reduce(MeshAccuracy::with);
        Ok(Self {
            draft: draft.clone(),
            phase,
            accuracy: accuracy.ok_or_else(|| refusal(draft, "it is empty"))?,
            is_symmetric: sampled[0].dense.is_symmetric,
            has_root_motion: settings.root_motion,
            geometry,
            pieces,
            levels,
            material,
            sockets,
            armature,
            morphs,
            warnings,
        })
    }
}

/// Shares the triangles out in proportion to area^0.6, which favours small shells. The wearer, who
/// has the face, counts 2.5 times, and takes what the others leave.
fn split_budget(shells: &[DenseShell], budget: u32) -> Vec<u32> {
    let claim = |DenseShell { shell, dense, .. }: &DenseShell| {
        let area_m2 = dense.surface.area_m2() * if dense.is_symmetric { 2.0 } else { 1.0 };
        area_m2.powf(0.6) * if shell.is_wearer() { 2.5 } else { 1.0 }
    };
    let sum: f32 = shells.iter().map(claim).sum();
    let least = LEAST_PART_TRIANGLES.min(budget / (2 * shells.len() as u32));
    let share = |shell| {
        (((budget - least * shells.len() as u32) as f32 * claim(shell) / sum) as u32) + least
    };
    let mut budgets = Vec::from_iter(shells.iter().map(share));
    budgets[0] = budget.saturating_sub(budgets[1..].iter().sum());
    budgets
}

/// Tells what a shell has lost within its budget, and which of its morphs stray.
fn shell_warnings(shell: &Shell, meshed: Option<&MeshedShell>, budget: u32) -> Vec<Diagnostic> {
    let share = if shell.draft.figure.outfit.isolated.is_some() {
        ", its share of the budget,"
    } else {
        ""
    };
    let whose =
        if shell.is_wearer() { "this figure".into() } else { format!("`{}`", shell.name()) };
    let Some(MeshedShell { accuracy, morph_fits, .. }) = meshed else {
        return vec![Diagnostic::warning(format!(
            "{whose} is left out, since {budget} triangles are too few for it."
        ))];
    };
    let too_few = |loss| {
        Diagnostic::warning(format!("{budget} triangles{share} are too few for {whose}. {loss}"))
    };
    let strays = morph_fits.iter().filter_map(|fit| fit.warning.clone());
    accuracy.loss.iter().map(too_few).chain(strays).collect()
}

/// Keeps the `chosen` clips, adds the morphs that they move, and measures them. Returns warnings.
fn animate(
    outfit: &mut FieldProbe,
    plan: &mut MeshPlan,
    shells: &mut [MeshedShell],
    chosen: &[String],
) -> Result<Vec<Diagnostic>, Stop> {
    let Some(armature) = &mut plan.armature else { return Ok(Vec::new()) };
    armature.measure_height(&shells[0].geometry);
    armature.keep_clips(chosen);
    morph::follow_knob_tracks(armature, &plan.morph_ends);
    for MeshedShell { source, geometry, .. } in shells.iter_mut() {
        armature.add_correctives(&mut outfit.with(&source.shell.draft), geometry)?;
    }
    let all = Vec::from_iter(shells.iter().map(|it| (&it.source.shell.draft, &it.geometry)));
    armature.measure_clips(outfit, &all)?;
    let (mut warnings, (draft, wearer)) = (Vec::from_iter(armature.warnings()), all[0]);
    for end in &plan.morph_ends {
        warnings.extend(morph::joint_warning(&mut outfit.live(draft), armature, wearer, end)?);
    }
    Ok(warnings)
}

/// Returns one mesh of all the shells, with their overlays and their coarser levels, and the
/// sources of its paint.
fn join(
    outfit: &mut FieldProbe,
    plan: &MeshPlan,
    sampled: &[DenseShell],
    shells: &[MeshedShell],
) -> Result<(Geometry, Vec<PaintSource>), Stop> {
    let (mut all, mut sources) = (Geometry::default(), Vec::new());
    let mut add = |mut geometry: Geometry, level: usize, paint: usize| {
        geometry.tags.iter_mut().for_each(|tag| (tag.level, tag.paint) = (level, paint));
        all.append(geometry);
    };
    for meshed in shells {
        let (draft, paint) = (&meshed.source.shell.draft, sources.len());
        sources.push(PaintSource { draft: draft.clone(), target: None });
        add(meshed.geometry.clone(), 0, paint);
        for (rank, overlay) in meshed.overlays.iter().enumerate() {
            let end = &plan.morph_ends[overlay.end];
            add(overlay.geometry(&meshed.geometry, end, rank), 0, sources.len());
            sources.push(PaintSource {
                draft: end.apply(draft),
                target: Some(end.target_name.clone()),
            });
        }
        let place = sampled.iter().position(|it| std::ptr::eq(it, meshed.source)).unwrap_or(0);
        for (level, budget) in plan.settings.budgets().into_iter().enumerate().skip(1) {
            add(plan.coarser(outfit, meshed, split_budget(sampled, budget)[place])?, level, paint);
        }
    }
    Ok((all, sources))
}

/// Lists the knobs' targets that `geometry` has, and warns of each knob that has none.
fn knob_morphs(
    draft: &Draft,
    ends: &[KnobEnd],
    shells: &[MeshedShell],
    geometry: &Geometry,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<KnobMorph> {
    let has_target = |end: &KnobEnd| geometry.targets.contains_key(&end.target_name);
    for pair in ends.chunks(2).filter(|pair| !pair.iter().any(has_target)) {
        let name = &draft.knob(pair[0].knob_index).0.name;
        warnings.push(Diagnostic::warning(format!(
            "`{name}` has no morph, since it does not change the shape."
        )));
    }
    let morph = |(index, end): (usize, &KnobEnd)| KnobMorph {
        name: end.target_name.clone(),
        distance_m: shells.iter().map(|it| it.morph_fits[index].distance_m).fold(0.0, f32::max),
    };
    ends.iter().enumerate().filter(|(_, end)| has_target(end)).map(morph).collect()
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
