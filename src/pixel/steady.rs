//! Keeps rigid parts from flickering. What a bone carries rigidly, if that bone hardly turns all
//! through the cycle, is drawn once, at phase 0, and moved by whole pixels from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec3};

use super::rendered::Rendered;
use super::samples::{Share, Votes};
use super::sprite::SIDES;
use super::strokes;
use crate::draft::Draft;
use crate::program::Stroke;
use crate::render::{Renderer, Stop};
use crate::rig::{Layout, Tube};

/// The poses in which it is learnt what moves with what. No two are mirror images in a gait.
const TRIAL_PHASES: [f32; 6] = [0.13, 0.29, 0.46, 0.58, 0.73, 0.9];
/// A turn is left out of the pictures only if it is less than this, and moves no pixel by that share of the size.
const MOST_TURN_DEG: f32 = 12.0;
const MOST_LEFT_OUT_SHARE: f32 = 0.08;
/// How far skin may stray from where a bone would carry it, on average, as a share of the sprite's size.
const RIGID_SHARE: f32 = 0.001;
const PROBES_A_PATCH: usize = 12;

/// One pose, rendered.
pub struct Frame {
    pub layout: Arc<Layout>,
    /// The layout's indexes of the tubes that have stitches.
    pub tubes: Vec<usize>,
    pub votes: Votes,
    pub rendered: Rendered,
    pub strokes: Vec<Stroke>,
}

/// The skin of one material round one bone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Patch {
    material: u8,
    nearest_bone: usize,
}

/// The bones that hardly turn, and a few poses.
pub struct Motion {
    start: Arc<Layout>,
    trials: Vec<Arc<Layout>>,
    turns_rad: BTreeMap<usize, f32>,
}

/// Phase 0, and what of it is held.
pub struct Key {
    frame: Frame,
    /// For each held bone, the point whose travel its pixels follow.
    middles_m: BTreeMap<usize, Vec3>,
    patch_bones: BTreeMap<Patch, usize>,
    tube_bones: Vec<Option<usize>>,
}

fn carrying(bone: usize, from: &Layout, to: &Layout) -> Affine3A {
    to.skeleton.bones[bone].frame() * from.skeleton.bones[bone].frame().inverse()
}

impl Frame {
    fn patch_of(&self, share: Share) -> Patch {
        let nearest_bone = self.layout.skeleton.nearest_bone(share.point_m);
        Patch { material: share.paint.material, nearest_bone }
    }
}

impl Motion {
    pub fn of(renderer: &mut Renderer, draft: &Draft) -> Result<Self, Stop> {
        let start = renderer.lay_out(draft, 0.0)?;
        let phases = TRIAL_PHASES.iter().filter(|_| start.skeleton.has_bones());
        let trials = phases.map(|&phase| renderer.lay_out(draft, phase));
        let trials: Vec<_> = trials.collect::<Result<_, _>>()?;
        let moves = trials.iter().any(|trial| trial.skeleton != start.skeleton);
        let is_sound = trials.iter().all(|trial| trial.skeleton.is_like(&start.skeleton));
        let turn_rad = |bone: usize| {
            let turn = |layout: &Layout| layout.skeleton.bones[bone].turn;
            let each = trials.iter().map(|trial| turn(trial).angle_between(turn(&start)));
            (bone, each.fold(0.0, f32::max))
        };
        let bones = (1..start.skeleton.bones.len()).filter(|_| moves && is_sound);
        let turns_rad =
            bones.map(turn_rad).filter(|it| it.1 < MOST_TURN_DEG.to_radians()).collect();
        Ok(Self { start, trials, turns_rad })
    }

    pub fn has_steady_bones(&self) -> bool {
        !self.turns_rad.is_empty()
    }

    fn bone_of_tube(&self, index: usize, slack_m: f32) -> Option<usize> {
        let own: &Tube = self.start.tubes.get(index)?;
        let stray_m = |bone: usize| {
            let strays_m = self.trials.iter().map(|trial| {
                let Some(posed) = trial.tubes.get(index) else { return f32::MAX };
                let carry = carrying(bone, &self.start, trial);
                let each = own.stations.iter().zip(&posed.stations);
                each.map(|(a, b)| carry.transform_point3(a.position_m).distance(b.position_m))
                    .fold(0.0, f32::max)
            });
            (bone, strays_m.fold(0.0, f32::max))
        };
        best(self.turns_rad.keys().copied().map(stray_m), slack_m)
    }

    /// A patch is tried on every steady bone, since an antler or an axe is seldom nearest to its own.
    fn bones_of_patches(
        &self,
        renderer: &mut Renderer,
        draft: &Draft,
        patches: &BTreeMap<Patch, Vec<Vec3>>,
        slack_m: f32,
    ) -> Result<BTreeMap<Patch, usize>, Stop> {
        let mut probes = Vec::new();
        for (&patch, points_m) in patches {
            for &point_m in points_m.iter().step_by(points_m.len().div_ceil(PROBES_A_PATCH)) {
                probes.push((patch, point_m));
            }
        }
        let at_start_m =
            renderer.rough_probe(draft, 0.0, probes.iter().map(|it| it.1).collect())?;
        let mut strays_m = BTreeMap::<Patch, BTreeMap<usize, Vec<f32>>>::new();
        for (phase, trial) in TRIAL_PHASES.into_iter().zip(&self.trials) {
            let (mut points_m, bones) = (Vec::new(), self.turns_rad.keys());
            for &bone in bones.clone() {
                let carry = carrying(bone, &self.start, trial);
                points_m.extend(probes.iter().map(|probe| carry.transform_point3(probe.1)));
            }
            let distances_m = renderer.rough_probe(draft, phase, points_m)?;
            for (&bone, own_m) in bones.zip(distances_m.chunks(probes.len().max(1))) {
                for (((patch, _), start_m), now_m) in probes.iter().zip(&at_start_m).zip(own_m) {
                    let own = strays_m.entry(*patch).or_default().entry(bone).or_default();
                    own.push((now_m - start_m).abs());
                }
            }
        }
        let bone_of = |(patch, bones): (Patch, BTreeMap<usize, Vec<f32>>)| {
            // An arm that swings past spoils a few probes, so the worst fifth are left out.
            let usual_m = |(bone, mut all_m): (usize, Vec<f32>)| {
                all_m.sort_by(f32::total_cmp);
                let kept_m = &all_m[..all_m.len() - all_m.len() / 5];
                (bone, kept_m.iter().sum::<f32>() / kept_m.len() as f32)
            };
            Some((patch, best(bones.into_iter().map(usual_m), slack_m)?))
        };
        Ok(strays_m.into_iter().filter_map(bone_of).collect())
    }
}

/// Of bones that do equally well, the first: the parent.
fn best(strays_m: impl Iterator<Item = (usize, f32)>, slack_m: f32) -> Option<usize> {
    let fitting = strays_m.filter(|(_, stray_m)| *stray_m < slack_m);
    Some(fitting.min_by_key(|(_, stray_m)| (20.0 * stray_m / slack_m) as u32)?.0)
}

impl Key {
    pub fn new(
        renderer: &mut Renderer,
        draft: &Draft,
        motion: &Motion,
        frame: Frame,
        measure_m: f32,
    ) -> Result<Self, Stop> {
        let mut patches = BTreeMap::<_, Vec<_>>::new();
        for (_, share) in frame.rendered.shares() {
            patches.entry(frame.patch_of(share)).or_default().push(share.point_m);
        }
        let slack_m = RIGID_SHARE * measure_m;
        let patch_bones = motion.bones_of_patches(renderer, draft, &patches, slack_m)?;
        let tube_bones =
            Vec::from_iter(frame.tubes.iter().map(|&tube| motion.bone_of_tube(tube, slack_m)));
        let middle_m = |(&bone, turn_rad): (&usize, &f32)| {
            let own = patch_bones.iter().filter(|it| *it.1 == bone);
            let own_m = Vec::from_iter(own.flat_map(|(patch, _)| &patches[patch]).copied());
            let joint_m = frame.layout.skeleton.bones[bone].position_m;
            let middle_m = (joint_m + own_m.iter().sum::<Vec3>()) / (own_m.len() + 1) as f32;
            let reach_m = own_m.iter().map(|at_m| at_m.distance(middle_m)).fold(0.0, f32::max);
            (reach_m * turn_rad < MOST_LEFT_OUT_SHARE * measure_m).then_some((bone, middle_m))
        };
        let middles_m = motion.turns_rad.iter().filter_map(middle_m).collect();
        Ok(Self { frame, middles_m, patch_bones, tube_bones })
    }

    /// Puts the held parts' pixels in place of the frame's own.
    pub fn hold(&self, frame: &mut Frame) {
        let key = &self.frame;
        if !frame.layout.skeleton.is_like(&key.layout.skeleton) {
            return;
        }
        let Votes { camera, px_per_m, .. } = frame.votes;
        let travel = |(&bone, &from_m): (&usize, &Vec3)| {
            let to_m = carrying(bone, &key.layout, &frame.layout).transform_point3(from_m);
            let by_px = (camera.project_px(to_m) - camera.project_px(from_m)).round().as_ivec2();
            (bone, Travel { by_px, deeper_px: (to_m - from_m).dot(camera.forward) * px_per_m })
        };
        let travels = BTreeMap::from_iter(self.middles_m.iter().map(travel));
        frame.rendered = self.held_skin(frame, &travels);
        for (place, bone) in self.tube_bones.iter().enumerate().filter(|_| frame.tubes == key.tubes)
        {
            let Some(travel) = bone.and_then(|bone| travels.get(&bone)) else { continue };
            let stitches = &mut frame.rendered.stitches[place];
            stitches.clone_from(&key.rendered.stitches[place]);
            for stitch in stitches {
                (stitch.at, stitch.share) = (stitch.at + travel.by_px, travel.of(stitch.share));
            }
        }
        let runs = |strokes: &[Stroke]| {
            let runs = strokes.chunk_by(|_, next| !matches!(next, Stroke::Attach(_)));
            Vec::from_iter(runs.map(<[_]>::to_vec))
        };
        let (mut own, held) = (runs(&frame.strokes), runs(&key.strokes));
        let are_alike = own.len() == held.len();
        for (own, held) in own.iter_mut().zip(&held).filter(|_| are_alike) {
            let Stroke::Attach(point_m) = held[0] else { continue };
            if let Some(travel) = travels.get(&key.layout.skeleton.nearest_bone(point_m)) {
                let shift =
                    |stroke: &Stroke| strokes::shifted(*stroke, travel.by_px, camera.right.z < 0.0);
                *own = held.iter().map(shift).collect();
            }
        }
        frame.strokes = own.concat();
    }

    fn held_skin(&self, frame: &Frame, travels: &BTreeMap<usize, Travel>) -> Rendered {
        let key = &self.frame;
        let travel_of = |of: &Frame, share| travels.get(self.patch_bones.get(&of.patch_of(share))?);
        // Paint that is nowhere near in the other picture has come or gone, as when an eye shuts.
        let is_missing =
            |from: &Frame, at, share: Share| from.votes.area_round_px(at, 3, share.paint) == 0.0;
        let (mut skin, mut newcomers) = (frame.rendered.clone(), Vec::new());
        for (at, share) in frame.rendered.shares() {
            let Some(travel) = travel_of(frame, share) else { continue };
            let then_px = at - travel.by_px;
            let is_inland = SIDES.iter().all(|side| frame.rendered.at(at + *side).is_some());
            match key.rendered.at(then_px).map(|then| travel.of(then)) {
                _ if is_missing(key, then_px, share) => newcomers.push((at, share)),
                None if !is_inland => skin.put(at, None),
                Some(behind) if behind.depth_px > share.depth_px + 1.5 => {
                    skin.put(at, Some(behind))
                }
                _ => {}
            }
        }
        for (then_px, share) in key.rendered.shares() {
            let Some(travel) = travel_of(key, share) else { continue };
            let (at, share) = (then_px + travel.by_px, travel.of(share));
            let is_own =
                frame.rendered.at(at).and_then(|now| travel_of(frame, now)) == Some(travel);
            let is_hidden =
                !is_own && skin.at(at).is_some_and(|it| it.depth_px < share.depth_px - 1.0);
            if !is_hidden && !is_missing(frame, at, share) {
                skin.put(at, Some(share));
            }
        }
        newcomers.into_iter().for_each(|(at, share)| skin.put(at, Some(share)));
        skin
    }
}

/// How a bone's pixels have moved since the key.
#[derive(PartialEq)]
struct Travel {
    by_px: IVec2,
    deeper_px: f32,
}

impl Travel {
    fn of(&self, share: Share) -> Share {
        Share { depth_px: share.depth_px + self.deeper_px, ..share }
    }
}
