//! What every knob does to the skin that one view shows. It is measured once, so that hovering and
//! dragging ask nothing of the renderer.
//!
//! A knob counts at a spot if it moves that spot much, and the rest of the figure little: after
//! Michel and Boubekeur, "DAG Amendment for Inverse Control of Parametric Shapes" (2021), and Riso
//! and others, "Direct Manipulation of Procedural Implicit Surfaces" (2024).

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use glam::{IVec2, Mat3, UVec2, Vec2, Vec3};

use super::dial::{Dial, Free, is_off};
use super::motion::{Motion, Motions};
use super::skin::Skin;
use super::tracking::Anchor;
use crate::color::Rgb;
use crate::draft::Draft;
use crate::picture::{Picture, Pixel, PixelBox};
use crate::render::{Renderer, Shot, Stop};
use crate::view::{Bounds, Camera};

/// The view is felt in this many cells along its longer side.
const CELLS_ACROSS: u32 = 220;
/// A spot takes in the cells this far round it.
const PATCH_CELLS: i32 = 3;
/// A knob should be able to take a spot this share of the view's length.
const WANTED_TRAVEL_SHARE: f32 = 0.008;
/// Moving a spot this many times as fast as the whole figure is about as local as matters.
const MOST_FOCUS: f32 = 14.0;
/// How well a knob that is off suits a spot, beside one that is in use.
const OFF_WELCOME: f32 = 0.3;
/// Knobs that suit a spot less than this share as well as the best are not lit.
const LIT_SHARE: f32 = 0.12;

pub struct Feel {
    draft: Draft,
    /// The view's own.
    camera: Camera,
    length_px: f32,
    /// The view's pixels along a cell.
    pub cell_px: u32,
    area: PixelBox,
    /// For each cell that shows the figure, its index among the points.
    cells: HashMap<IVec2, usize>,
    points_m: Vec<Vec3>,
    motions: Motions,
    /// For each motion, its root mean square over all the points.
    overall_m: Vec<f32>,
    /// For each motion, how far it moves the skin where it does so most.
    farthest_m: Vec<f32>,
}

/// A place on the skin, and what moves it.
#[derive(Clone)]
pub struct Spot {
    pub at_px: Vec2,
    pub point_m: Vec3,
    pub(super) draft: Draft,
    pub(super) pulls: Vec<Pull>,
}

/// What one dial does to a spot.
#[derive(Clone)]
pub(super) struct Pull {
    pub dial: Dial,
    /// Over the dial's whole range.
    pub travel_px: Vec2,
    pub room: RangeInclusive<f32>,
    /// The same for the whole figure, on average.
    pub overall_px: f32,
    pub farthest_px: f32,
    pub shown_px: f32,
    wanted_px: f32,
    /// Whether it would bring in what the figure does not have now.
    is_off: bool,
}

impl Feel {
    pub fn of(
        renderer: &mut Renderer,
        draft: &Draft,
        view: &Shot,
        bounds: Bounds,
    ) -> Result<Self, Stop> {
        let cell_px = view.size_px.max_element().div_ceil(CELLS_ACROSS);
        let skin = Skin::seen(renderer, draft, &view.coarser(cell_px), bounds)?;
        let hits = skin.area.points().filter_map(|at| Some((at, skin.point_m(at)?)));
        let (cells, points_m): (Vec<IVec2>, Vec<Vec3>) = hits.unzip();
        let grain_m = skin.camera.depth_m(bounds.middle_m()) / skin.camera.focal_px;
        let dials = Dial::all(draft, &Free::AllBut(BTreeSet::new()));
        let motions = Motions::at(renderer, draft, view.phase, &points_m, grain_m / 2.0, &dials)?;
        let overall = |motion: &Motion| {
            let squares: f32 = motion.outward_m.iter().map(|outward_m| outward_m.powi(2)).sum();
            (squares / points_m.len() as f32).sqrt()
        };
        Ok(Self {
            draft: draft.clone(),
            camera: view.camera,
            length_px: view.size_px.min_element() as f32,
            cell_px,
            area: skin.area,
            cells: cells.into_iter().zip(0..).collect(),
            overall_m: motions.of_dials.iter().map(overall).collect(),
            farthest_m: motions.of_dials.iter().map(farthest_m).collect(),
            points_m,
            motions,
        })
    }

    /// Whether it is of this view, whatever the knobs were.
    pub fn is_seen_by(&self, camera: &Camera) -> bool {
        self.camera == *camera
    }

    fn points_round(&self, cell: IVec2) -> impl Iterator<Item = (IVec2, usize)> {
        let patch = PixelBox::at(cell, UVec2::ONE).grown(PATCH_CELLS);
        patch.points().filter_map(|near| Some((near, *self.cells.get(&near)?)))
    }

    /// The skin under a pixel of the view, or just beside it. Knobs in `locked` are left out.
    pub fn spot(&self, at_px: Vec2, locked: &BTreeSet<String>) -> Option<Spot> {
        let cell = (at_px / self.cell_px as f32).floor().as_ivec2();
        let (cell, middle) =
            self.points_round(cell).min_by_key(|(near, _)| near.distance_squared(cell))?;
        let point_m = self.points_m[middle];
        let px_per_m = self.camera.focal_px / self.camera.depth_m(point_m);
        let cell_m = self.cell_px as f32 / px_per_m;
        // By their distance in space, so that what lies behind the spot has no say.
        let weighed = |(_, index): (IVec2, usize)| {
            let cells = self.points_m[index].distance(point_m) / cell_m;
            (index, (-(cells / PATCH_CELLS as f32).powi(2)).exp())
        };
        let patch: Vec<(usize, f32)> = self.points_round(cell).map(weighed).collect();
        let layout = self.motions.layout.as_deref();
        let anchor = layout.and_then(|layout| Anchor::near(layout, point_m, 1.5 * cell_m));
        let pull = |(index, motion): (usize, &Motion)| {
            let slid_m = anchor.as_ref().and_then(|anchor| {
                let moved_m =
                    anchor.point_m(motion.layout.as_deref()?)? - anchor.point_m(layout?)?;
                Some(moved_m / motion.step_share).filter(|slid_m| slid_m.is_finite())
            });
            let travel_m = self.travel_m(motion, &patch, middle, slid_m);
            let stepped_px = self.camera.project_px(point_m + 0.01 * travel_m);
            Pull {
                dial: motion.dial,
                travel_px: (stepped_px - self.camera.project_px(point_m)) / 0.01,
                room: motion.dial.room(&self.draft),
                overall_px: self.overall_m[index] * px_per_m,
                farthest_px: self.farthest_m[index] * px_per_m,
                shown_px: patch.iter().map(|p| motion.outward_m[p.0].abs()).fold(0.0, f32::max)
                    * px_per_m,
                is_off: {
                    let (knob, value) = self.draft.knob(motion.dial.knob);
                    is_off(knob, value)
                },
                wanted_px: WANTED_TRAVEL_SHARE * self.length_px,
            }
        };
        let is_free = |(_, motion): &(usize, &Motion)| {
            !locked.contains(&self.draft.figure.knobs[motion.dial.knob].name)
        };
        let pulls = self.motions.of_dials.iter().enumerate().filter(is_free).map(pull);
        let pulls = pulls.filter(|pull| pull.travel_px.length() > 1.0).collect();
        Some(Spot {
            at_px: self.camera.project_px(point_m),
            point_m,
            draft: self.draft.clone(),
            pulls,
        })
    }

    /// The one motion that best explains how far out each point of a patch goes. What the patch's
    /// normals leave open is taken from its tube.
    fn travel_m(
        &self,
        motion: &Motion,
        patch: &[(usize, f32)],
        middle: usize,
        slid_m: Option<Vec3>,
    ) -> Vec3 {
        let weight: f32 = patch.iter().map(|(_, weight)| weight).sum();
        let trust = weight * if slid_m.is_some() { 1.0 } else { 0.03 };
        let (mut stiffness, mut push_m) =
            (Mat3::IDENTITY * trust, slid_m.unwrap_or_default() * trust);
        for &(index, weight) in patch {
            let normal = self.motions.normals[index];
            let outer = Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            stiffness += outer * weight;
            push_m += normal * motion.outward_m[index] * weight;
        }
        let (travel_m, normal) = (stiffness.inverse() * push_m, self.motions.normals[middle]);
        travel_m + normal * (motion.outward_m[middle] - normal.dot(travel_m))
    }

    /// One pixel a cell: `color`, the more opaque the more that knob moves the skin there.
    pub fn tint(&self, knob: usize, color: Rgb) -> Picture {
        let motions: Vec<&Motion> =
            self.motions.of_dials.iter().filter(|motion| motion.dial.knob == knob).collect();
        let moved = |index: usize| {
            motions.iter().map(|motion| motion.outward_m[index].abs()).fold(0.0, f32::max)
        };
        let mut moved_m: Vec<f32> = (0..self.points_m.len()).map(moved).collect();
        moved_m.sort_by(|a, b| b.total_cmp(a));
        // A few points on a seam move wildly.
        let much_m = moved_m.get(moved_m.len() / 400).map_or(0.0, |much_m| 0.7 * much_m);
        let much_m = much_m.max(moved_m.first().map_or(0.0, |most_m| 0.1 * most_m)).max(1e-9);
        Picture::from_fn(self.area.size_px(), |at| {
            let share = self.cells.get(&at).map_or(0.0, |&index| moved(index) / much_m);
            Pixel { color, alpha: (255.0 * share.min(1.0).powf(0.7)) as u8 }
        })
    }
}

/// A few points on a seam move wildly, so the very farthest are passed over.
fn farthest_m(motion: &Motion) -> f32 {
    let mut moved_m =
        Vec::from_iter(motion.outward_m.iter().map(|it| it.abs()).filter(|it| *it > 0.0));
    moved_m.sort_by(|a, b| b.total_cmp(a));
    moved_m.get(moved_m.len() / 200).copied().unwrap_or(0.0)
}

impl Pull {
    /// How well it serves a drag that goes this way, from 0.
    pub fn suitability(&self, way: Vec2) -> f32 {
        let along_px = self.travel_px.dot(way);
        let room = if along_px > 0.0 { *self.room.end() } else { -self.room.start() };
        let reach_px = along_px.abs() * room;
        let straightness = (along_px / self.travel_px.length()).powi(2);
        let focus = along_px.abs() / (self.overall_px + along_px.abs() / MOST_FOCUS).max(1e-6);
        let welcome = if self.is_off { OFF_WELCOME } else { 1.0 };
        welcome * straightness * focus.powi(2) * reach_px / (reach_px + self.wanted_px)
    }
}

impl Spot {
    /// The knobs that move it, by index, each with how well it does so beside the best, up to 1.
    pub fn knobs(&self) -> BTreeMap<usize, f32> {
        let mut knobs = BTreeMap::new();
        for pull in &self.pulls {
            let way = pull.travel_px.normalize();
            let best: &mut f32 = knobs.entry(pull.dial.knob).or_default();
            *best = best.max(pull.suitability(way)).max(pull.suitability(-way));
        }
        let best = knobs.values().copied().fold(1e-6, f32::max);
        let shares = knobs.into_iter().map(|(knob, suitability)| (knob, suitability / best));
        shares.filter(|(_, share)| *share >= LIT_SHARE).collect()
    }
}
