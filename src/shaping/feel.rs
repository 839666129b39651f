//! What every knob does to the skin that one view shows. It is measured once, so that hovering and
//! dragging ask nothing of the renderer.
//!
//! A knob counts at a spot if it moves that spot much, and the rest of the figure little: after
//! Michel and Boubekeur, "DAG Amendment for Inverse Control of Parametric Shapes" (2021), and Riso
//! and others, "Direct Manipulation of Procedural Implicit Surfaces" (2024).

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::RangeInclusive;

use glam::{IVec2, Mat3, UVec2, Vec2, Vec3};

use super::dial::{Dial, Free, is_off};
use super::motion::{Motion, Motions, Scaling};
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
/// A knob that carries a spot's tube this share of the view's length swings a limb.
const SWING_SHARE: f32 = 0.25;
/// Knobs that suit a spot less than this share as well as the best are not lit.
const LIT_SHARE: f32 = 0.12;
/// A dial's *lever* at a spot is how many times as far it moves other skin, in the same direction on
/// the screen. As a rule, no skin may go further than the pointer.
const PLAIN_LEVER: f32 = 1.0;
/// A limb or an antler that is held by its middle may take its end this many times as far.
const LIMB_LEVER: f32 = 3.0;
/// The top of a figure, from which a grab may resize it, is this share of its height.
const TOP_SHARE: f32 = 0.1;
/// The directions on the screen in which the farthest motion is measured.
const AXES: [Vec2; 4] = [
    Vec2::X,
    Vec2::Y,
    Vec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Vec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
];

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
    /// For each motion, the farthest that it takes any skin along each of `AXES`.
    farthest_px: Vec<[f32; 4]>,
    scalings: Vec<Scaling>,
    /// The height above which a grab may scale the figure.
    top_m: f32,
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
    overall_px: f32,
    /// The farthest that any skin goes in the direction of `travel_px`, and at least as far as that.
    farthest_px: f32,
    /// How many times as far as the pointer any skin may go.
    allowed_lever: f32,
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
        let on_screen = |(&point_m, &normal): (&Vec3, &Vec3)| {
            let camera = &view.camera;
            (camera.project_px(point_m + grain_m * normal) - camera.project_px(point_m)) / grain_m
        };
        let normals_px = Vec::from_iter(points_m.iter().zip(&motions.normals).map(on_screen));
        let px_per_m = cell_px as f32 / grain_m;
        let farthest =
            |motion: &Motion| AXES.map(|axis| farthest_px(motion, &normals_px, px_per_m, axis));
        let heights_m = points_m.iter().map(|point_m| point_m.y);
        Ok(Self {
            scalings: motions.scalings(&points_m, bounds.size_m().length() / 2.0),
            top_m: heights_m.fold(f32::MIN, f32::max) - TOP_SHARE * bounds.size_m().y,
            farthest_px: motions.of_dials.iter().map(farthest).collect(),
            draft: draft.clone(),
            camera: view.camera,
            length_px: view.size_px.min_element() as f32,
            cell_px,
            area: skin.area,
            cells: cells.into_iter().zip(0..).collect(),
            overall_m: motions.of_dials.iter().map(overall).collect(),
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
            let travel_px = (stepped_px - self.camera.project_px(point_m)) / 0.01;
            let axes = AXES.iter().map(|axis| axis.dot(travel_px).abs());
            let nearest_axis = axes.zip(self.farthest_px[index]).max_by(|a, b| a.0.total_cmp(&b.0));
            // On a limb the spot is seen to move. In the middle of a flank it only slides, and all
            // that the artist sees is the edge beyond it.
            let shown = patch.iter().map(|&(point, _)| motion.outward_m[point].abs());
            let shown_px = shown.fold(0.0, f32::max) * px_per_m;
            let is_on_a_limb = motion.dial.point.is_none() && shown_px > 0.7 * travel_px.length();
            Pull {
                farthest_px: nearest_axis.map_or(0.0, |(_, px)| px).max(travel_px.length()),
                allowed_lever: if is_on_a_limb { LIMB_LEVER } else { PLAIN_LEVER },
                dial: motion.dial,
                travel_px,
                room: motion.dial.room(&self.draft),
                overall_px: self.overall_m[index] * px_per_m,
                is_off: {
                    let (knob, value) = self.draft.knob(motion.dial.knob);
                    // An arm that is not raised yet is still there.
                    let swing_px = slid_m.map_or(0.0, Vec3::length) * px_per_m;
                    is_off(knob, value) && swing_px < SWING_SHARE * self.length_px
                },
                wanted_px: WANTED_TRAVEL_SHARE * self.length_px,
            }
        };
        let is_free = |(_, motion): &(usize, &Motion)| {
            !locked.contains(&self.draft.figure.knobs[motion.dial.knob].name)
        };
        let pulls = self.motions.of_dials.iter().enumerate().filter(is_free).map(pull);
        let mut pulls: Vec<Pull> = pulls.filter(|pull| pull.travel_px.length() > 1.0).collect();
        // A larger figure has a higher hand too, but nobody who lifts a hand means that.
        let shapes = |pull: &Pull| !self.only_scales(pull, point_m);
        if point_m.y < self.top_m && pulls.iter().any(shapes) {
            pulls.retain(shapes);
        }
        Some(Spot {
            at_px: self.camera.project_px(point_m),
            point_m,
            draft: self.draft.clone(),
            pulls,
        })
    }

    /// Whether a dial moves a point just because it scales the figure.
    fn only_scales(&self, pull: &Pull, point_m: Vec3) -> bool {
        self.scalings.iter().filter(|scaling| scaling.dial == pull.dial).any(|scaling| {
            let grown_px = self.camera.project_px(point_m * (1.0 + 0.01 * scaling.growth));
            let scaled_px = (grown_px - self.camera.project_px(point_m)) / 0.01;
            scaling.is_size() || pull.travel_px.distance(scaled_px) < 0.6 * scaled_px.length()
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

/// The farthest that a motion takes any of the skin that faces about along `axis`. `normals_px` is
/// where each point goes on the screen when it goes out by a metre, which is `px_per_m` long there.
fn farthest_px(motion: &Motion, normals_px: &[Vec2], px_per_m: f32, axis: Vec2) -> f32 {
    let pairs = motion.outward_m.iter().zip(normals_px);
    let cosines = pairs.map(|(outward_m, normal_px)| (outward_m, normal_px.dot(axis) / px_per_m));
    let facing = cosines.filter(|(_, cosine)| cosine.abs() > 0.7);
    // A slanting edge goes further along the axis than it goes outward.
    let moved = facing.map(|(outward_m, cosine)| (outward_m * px_per_m / cosine).abs());
    let mut moved_px = Vec::from_iter(moved.filter(|moved_px| *moved_px > 1.0));
    if moved_px.is_empty() {
        return 0.0;
    }
    // A few points on a seam move wildly.
    let passed_over = moved_px.len() / 300;
    *moved_px.select_nth_unstable_by(passed_over, |a, b| b.total_cmp(a)).1
}

impl Pull {
    /// The share of its range that takes the spot nearest to `by_px` from where it was, short of
    /// taking other skin past the pointer.
    pub fn share_for(&self, by_px: Vec2) -> f32 {
        let share = by_px.dot(self.travel_px) / self.travel_px.length_squared();
        self.within_room(share * self.following())
    }

    pub fn within_room(&self, share: f32) -> f32 {
        share.clamp(*self.room.start(), *self.room.end())
    }

    /// The share of the pointer's way that the spot may go.
    pub fn following(&self) -> f32 {
        (self.allowed_lever * self.travel_px.length() / self.farthest_px).min(1.0)
    }

    /// How well it serves a drag that goes this way, from 0.
    pub fn suitability(&self, way: Vec2) -> f32 {
        let along_px = self.travel_px.dot(way);
        let room = if along_px > 0.0 { *self.room.end() } else { -self.room.start() };
        let reach_px = along_px.abs() * room;
        let straightness = (along_px / self.travel_px.length()).powi(2);
        let focus = along_px.abs() / (self.overall_px + along_px.abs() / MOST_FOCUS).max(1e-6);
        let welcome = if self.is_off { OFF_WELCOME } else { 1.0 };
        welcome * straightness * (focus * self.following()).powi(2) * reach_px
            / (reach_px + self.wanted_px)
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
