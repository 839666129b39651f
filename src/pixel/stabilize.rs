//! Keeps rigid regions from flickering. A head that bobs by a fraction of a pixel would otherwise be
//! drawn differently in each frame.
//!
//! A bone is *stable* if it hardly rotates all through the cycle. The sprite at phase 0, the *base
//! pose*, is cut into patches, and each patch and tube is assigned to the stable bone that carries
//! it rigidly, if there is one. In every other frame those pixels are copied from the base pose,
//! moved by whole pixels.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec3};

use super::fragments::FragmentGrid;
use super::samples::{Fragment, HitGrid};
use super::sprite::SIDES;
use super::strokes;
use crate::draft::Draft;
use crate::program::Stroke;
use crate::render::{Renderer, Stop};
use crate::rig::{RigLayout, Tube};

/// The phases at which bones are tested. No two are mirror images in a gait.
const TRIAL_PHASES: [f32; 6] = [0.13, 0.29, 0.46, 0.58, 0.73, 0.9];
/// A stable bone rotates by less than this.
const MOST_ROTATION_DEG: f32 = 12.0;
/// A bone's rotation is ignored only if it moves no pixel by this share of the sprite's size.
const MOST_IGNORED_SHARE: f32 = 0.08;
/// How far a surface may be from where a bone would carry it, as a share of the sprite's size.
const RIGID_SHARE: f32 = 0.001;
const PROBES_PER_PATCH: usize = 12;

/// One pose, rendered.
pub struct RenderedPose {
    pub layout: Arc<RigLayout>,
    /// The index in the layout of each tube whose centreline was traced.
    pub tubes: Vec<usize>,
    pub hits: HitGrid,
    pub grid: FragmentGrid,
    pub strokes: Vec<Stroke>,
}

/// A *patch*: the pixels of one material that have the same nearest bone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BonePatch {
    material: u8,
    nearest_bone: usize,
}

/// The stable bones of a draft, and the layouts in which they were tested.
#[derive(Clone)]
pub struct StableBones {
    start: Arc<RigLayout>,
    trials: Vec<Arc<RigLayout>>,
    /// The greatest rotation of each stable bone from phase 0.
    rotations_rad: BTreeMap<usize, f32>,
}

/// The pose at phase 0, and which bone carries each of its patches and tubes.
pub struct BasePose {
    frame: RenderedPose,
    /// For each bone whose pixels are copied, the point whose movement they follow.
    middles_m: BTreeMap<usize, Vec3>,
    patch_bones: BTreeMap<BonePatch, usize>,
    tube_bones: Vec<Option<usize>>,
}

/// Returns the transform that moves a point with `bone`, from one pose to another.
fn bone_transform(bone: usize, from: &RigLayout, to: &RigLayout) -> Affine3A {
    to.skeleton.bones[bone].frame() * from.skeleton.bones[bone].frame().inverse()
}

impl RenderedPose {
    fn patch_of(&self, fragment: Fragment) -> BonePatch {
        let nearest_bone = self.layout.skeleton.nearest_bone(fragment.point_m);
        BonePatch { material: fragment.ramp.material, nearest_bone }
    }
}

impl StableBones {
    pub fn new(renderer: &mut Renderer, draft: &Draft) -> Result<Self, Stop> {
        let start = renderer.lay_out(draft, 0.0)?;
        let phases = TRIAL_PHASES.iter().filter(|_| start.skeleton.has_bones());
        let trials = phases.map(|&phase| renderer.lay_out(draft, phase));
        let trials: Vec<_> = trials.collect::<Result<_, _>>()?;
        let moves = trials.iter().any(|trial| trial.skeleton != start.skeleton);
        let same_bones = trials.iter().all(|trial| trial.skeleton.has_same_bones(&start.skeleton));
        let rotation_rad = |bone: usize| {
            let rotation = |layout: &RigLayout| layout.skeleton.bones[bone].rotation;
            let each = trials.iter().map(|trial| rotation(trial).angle_between(rotation(&start)));
            (bone, each.fold(0.0, f32::max))
        };
        let bones = (1..start.skeleton.bones.len()).filter(|_| moves && same_bones);
        let rotations_rad =
            bones.map(rotation_rad).filter(|it| it.1 < MOST_ROTATION_DEG.to_radians()).collect();
        Ok(Self { start, trials, rotations_rad })
    }

    pub fn has_any(&self) -> bool {
        !self.rotations_rad.is_empty()
    }

    /// Returns the stable bone that carries every station of a tube to within `tolerance_m`.
    fn bone_of_tube(&self, index: usize, tolerance_m: f32) -> Option<usize> {
        let own: &Tube = self.start.tubes.get(index)?;
        let error_m = |bone: usize| {
            let errors_m = self.trials.iter().map(|trial| {
                let Some(posed) = trial.tubes.get(index) else { return f32::MAX };
                let transform = bone_transform(bone, &self.start, trial);
                let each = own.stations.iter().zip(&posed.stations);
                each.map(|(a, b)| transform.transform_point3(a.position_m).distance(b.position_m))
                    .fold(0.0, f32::max)
            });
            (bone, errors_m.fold(0.0, f32::max))
        };
        best_bone(self.rotations_rad.keys().copied().map(error_m), tolerance_m)
    }

    /// Returns the stable bone that carries each patch: the one that keeps its points on the
    /// surface in every trial pose. Every bone is tried, since an antler or an axe is seldom
    /// nearest to its own.
    fn bones_of_patches(
        &self,
        renderer: &mut Renderer,
        draft: &Draft,
        patches: &BTreeMap<BonePatch, Vec<Vec3>>,
        tolerance_m: f32,
    ) -> Result<BTreeMap<BonePatch, usize>, Stop> {
        let mut probes = Vec::new();
        for (&patch, points_m) in patches {
            let some_m = points_m.iter().step_by(points_m.len().div_ceil(PROBES_PER_PATCH));
            probes.extend(some_m.map(|&point_m| (patch, point_m)));
        }
        let at_start_m =
            renderer.rough_probe(draft, 0.0, probes.iter().map(|it| it.1).collect())?;
        let mut errors_m = BTreeMap::<BonePatch, BTreeMap<usize, Vec<f32>>>::new();
        for (phase, trial) in TRIAL_PHASES.into_iter().zip(&self.trials) {
            let (mut points_m, bones) = (Vec::new(), self.rotations_rad.keys());
            for &bone in bones.clone() {
                let transform = bone_transform(bone, &self.start, trial);
                points_m.extend(probes.iter().map(|probe| transform.transform_point3(probe.1)));
            }
            let distances_m = renderer.rough_probe(draft, phase, points_m)?;
            for (&bone, own_m) in bones.zip(distances_m.chunks(probes.len().max(1))) {
                for (((patch, _), start_m), now_m) in probes.iter().zip(&at_start_m).zip(own_m) {
                    let own = errors_m.entry(*patch).or_default().entry(bone).or_default();
                    own.push((now_m - start_m).abs());
                }
            }
        }
        let bone_of = |(patch, bones): (BonePatch, BTreeMap<usize, Vec<f32>>)| {
            // An arm that swings past spoils a few probes, so the worst fifth are left out.
            let usual_m = |(bone, mut all_m): (usize, Vec<f32>)| {
                all_m.sort_by(f32::total_cmp);
                let kept_m = &all_m[..all_m.len() - all_m.len() / 5];
                (bone, kept_m.iter().sum::<f32>() / kept_m.len() as f32)
            };
            Some((patch, best_bone(bones.into_iter().map(usual_m), tolerance_m)?))
        };
        Ok(errors_m.into_iter().filter_map(bone_of).collect())
    }
}

/// Returns the bone with the least error, if that is under `tolerance_m`. Errors are compared in
/// twentieths of that, so that of bones that do about equally well the first, the parent, wins.
fn best_bone(errors_m: impl Iterator<Item = (usize, f32)>, tolerance_m: f32) -> Option<usize> {
    let fitting = errors_m.filter(|(_, error_m)| *error_m < tolerance_m);
    Some(fitting.min_by_key(|(_, error_m)| (20.0 * error_m / tolerance_m) as u32)?.0)
}

impl BasePose {
    pub fn new(
        renderer: &mut Renderer,
        draft: &Draft,
        bones: &StableBones,
        frame: RenderedPose,
        measure_m: f32,
    ) -> Result<Self, Stop> {
        let mut patches = BTreeMap::<_, Vec<_>>::new();
        for (_, fragment) in frame.grid.iter() {
            patches.entry(frame.patch_of(fragment)).or_default().push(fragment.point_m);
        }
        let tolerance_m = RIGID_SHARE * measure_m;
        let patch_bones = bones.bones_of_patches(renderer, draft, &patches, tolerance_m)?;
        let tube_bones =
            Vec::from_iter(frame.tubes.iter().map(|&tube| bones.bone_of_tube(tube, tolerance_m)));
        let middle_m = |(&bone, rotation_rad): (&usize, &f32)| {
            let own = patch_bones.iter().filter(|it| *it.1 == bone);
            let own_m = Vec::from_iter(own.flat_map(|(patch, _)| &patches[patch]).copied());
            let joint_m = frame.layout.skeleton.bones[bone].position_m;
            let middle_m = (joint_m + own_m.iter().sum::<Vec3>()) / (own_m.len() + 1) as f32;
            let reach_m = own_m.iter().map(|at_m| at_m.distance(middle_m)).fold(0.0, f32::max);
            (reach_m * rotation_rad < MOST_IGNORED_SHARE * measure_m).then_some((bone, middle_m))
        };
        let middles_m = bones.rotations_rad.iter().filter_map(middle_m).collect();
        Ok(Self { frame, middles_m, patch_bones, tube_bones })
    }

    /// Replaces the rigid regions of `frame` with those of the base pose: the surface, the tubes'
    /// lines, and the glyph's strokes that are attached to a bone.
    pub fn stabilize(&self, frame: &mut RenderedPose) {
        let base = &self.frame;
        if !frame.layout.skeleton.has_same_bones(&base.layout.skeleton) {
            return;
        }
        let HitGrid { camera, px_per_m, .. } = frame.hits;
        let shift = |(&bone, &from_m): (&usize, &Vec3)| {
            let to_m = bone_transform(bone, &base.layout, &frame.layout).transform_point3(from_m);
            let by_px = (camera.project_px(to_m) - camera.project_px(from_m)).round().as_ivec2();
            (bone, PixelShift { by_px, deeper_px: (to_m - from_m).dot(camera.forward) * px_per_m })
        };
        let shifts = BTreeMap::from_iter(self.middles_m.iter().map(shift));
        frame.grid = self.stabilized_surface(frame, &shifts);
        let has_same_tubes = frame.tubes == base.tubes;
        for (place, bone) in self.tube_bones.iter().enumerate().filter(|_| has_same_tubes) {
            let Some(shift) = bone.and_then(|bone| shifts.get(&bone)) else { continue };
            let lines = &mut frame.grid.lines[place];
            lines.clone_from(&base.grid.lines[place]);
            for pixel in lines {
                (pixel.at, pixel.fragment) = (pixel.at + shift.by_px, shift.apply(pixel.fragment));
            }
        }
        // Each run of strokes starts at an `Attach`, which names the point that it follows.
        let runs = |strokes: &[Stroke]| {
            let runs = strokes.chunk_by(|_, next| !matches!(next, Stroke::Attach(_)));
            Vec::from_iter(runs.map(<[_]>::to_vec))
        };
        let (mut own, copied) = (runs(&frame.strokes), runs(&base.strokes));
        let are_alike = own.len() == copied.len();
        for (own, copied) in own.iter_mut().zip(&copied).filter(|_| are_alike) {
            let Stroke::Attach(point_m) = copied[0] else { continue };
            if let Some(shift) = shifts.get(&base.layout.skeleton.nearest_bone(point_m)) {
                let moved = |&stroke| strokes::shifted(stroke, shift.by_px, camera.right.z < 0.0);
                *own = copied.iter().map(moved).collect();
            }
        }
        frame.strokes = own.concat();
    }

    /// First removes the frame's own pixels where a rigid region no longer is, and then copies the
    /// base pose's pixels to where nothing nearer hides them.
    fn stabilized_surface(&self, frame: &RenderedPose, shifts: &BoneShifts) -> FragmentGrid {
        let base = &self.frame;
        let shift_of =
            |pose: &RenderedPose, it| shifts.get(self.patch_bones.get(&pose.patch_of(it))?);
        // A ramp that is nowhere near in the other pose has come or gone, as when an eye shuts.
        let is_missing = |hits: &HitGrid, at, ramp| hits.area_near_px(at, 3, ramp) == 0.0;
        let (mut surface, mut appeared) = (frame.grid.clone(), Vec::new());
        for (at, fragment) in frame.grid.iter() {
            let Some(shift) = shift_of(frame, fragment) else { continue };
            let base_px = at - shift.by_px;
            let is_interior = SIDES.iter().all(|side| frame.grid.at(at + *side).is_some());
            match base.grid.at(base_px).map(|it| shift.apply(it)) {
                _ if is_missing(&base.hits, base_px, fragment.ramp) => {
                    appeared.push((at, fragment))
                }
                None if !is_interior => surface.put(at, None),
                Some(back) if back.depth_px > fragment.depth_px + 1.5 => {
                    surface.put(at, Some(back))
                }
                _ => {}
            }
        }
        for (base_px, fragment) in base.grid.iter() {
            let Some(shift) = shift_of(base, fragment) else { continue };
            let (at, fragment) = (base_px + shift.by_px, shift.apply(fragment));
            let is_own = frame.grid.at(at).and_then(|now| shift_of(frame, now)) == Some(shift);
            let is_hidden =
                !is_own && surface.at(at).is_some_and(|it| it.depth_px < fragment.depth_px - 1.0);
            if !is_hidden && !is_missing(&frame.hits, at, fragment.ramp) {
                surface.put(at, Some(fragment));
            }
        }
        appeared.into_iter().for_each(|(at, fragment)| surface.put(at, Some(fragment)));
        surface
    }
}

/// The shift of each bone whose pixels are copied, by its index.
type BoneShifts = BTreeMap<usize, PixelShift>;

/// How far a bone's pixels have moved from the base pose.
#[derive(PartialEq)]
struct PixelShift {
    by_px: IVec2,
    deeper_px: f32,
}

impl PixelShift {
    fn apply(&self, fragment: Fragment) -> Fragment {
        Fragment { depth_px: fragment.depth_px + self.deeper_px, ..fragment }
    }
}
