//! Measures what every parameter does to the surface that one view shows, on a coarse grid of
//! *cells*, and works out from that what moves the point under the pointer.

use std::collections::{BTreeSet, HashMap};
use std::f32::consts::FRAC_1_SQRT_2 as DIAGONAL;

use glam::{IVec2, Mat3, UVec2, Vec2, Vec3, vec2};

use super::anchor::TubeAnchor;
use super::influence::{GrabPoint, Influence};
use crate::color::Rgb;
use crate::draft::Draft;
use crate::picture::{Picture, Pixel, PixelBox};
use crate::render::{Renderer, Shot, Stop};
use crate::shaping::depth_map::DepthMap;
use crate::shaping::parameter::{FreeKnobs, Parameter, is_off};
use crate::shaping::sensitivity::{Scaling, Sensitivities, Sensitivity};
use crate::view::{Bounds, Camera};

/// The grid has at most this many cells along the view's longer side.
const CELLS_ACROSS: u32 = 220;
/// A point's *patch*, from which its velocity is estimated, reaches this many cells each way.
const PATCH_CELLS: i32 = 3;
/// A useful knob can move a point by this share of the view's shorter side.
const WANTED_REACH_SHARE: f32 = 0.008;
/// A knob counts as swinging a limb if it moves a tube by this share of the view's shorter side.
const SWING_SHARE: f32 = 0.25;
/// As a rule, no part of the surface may move further than the pointer. But the end of a limb or an
/// antler that is held by its middle may move this many times as far.
const LIMB_LEVERAGE: f32 = 3.0;
/// A grab resizes the figure only from within this share of its height from the top.
const TOP_SHARE: f32 = 0.1;
/// The directions on the screen along which each parameter's farthest motion is measured.
const AXES: [Vec2; 4] = [Vec2::X, Vec2::Y, vec2(DIAGONAL, DIAGONAL), vec2(DIAGONAL, -DIAGONAL)];

/// The sensitivities of all the surface that one view shows.
pub struct GrabMap {
    draft: Draft,
    camera: Camera,
    shorter_side_px: f32,
    /// The side of a cell, in the view's pixels.
    pub cell_px: u32,
    grid: PixelBox,
    /// The index among the Jacobian's points of each cell that shows the figure.
    cells: HashMap<IVec2, usize>,
    jacobian: Sensitivities,
    /// The root mean square of each column of the Jacobian.
    rms_m: Vec<f32>,
    /// For each column, the farthest that any of the surface moves along each of `AXES`.
    farthest_px: Vec<[f32; 4]>,
    scalings: Vec<Scaling>,
    /// The height above which a grab may scale the figure.
    top_m: f32,
}

impl GrabMap {
    /// Measures every parameter that is shown and not marked `by_hand`, at each cell of `view`.
    pub fn measure(
        renderer: &mut Renderer,
        draft: &Draft,
        view: &Shot,
        bounds: Bounds,
    ) -> Result<Self, Stop> {
        let cell_px = view.size_px.max_element().div_ceil(CELLS_ACROSS);
        let depths = DepthMap::render(renderer, draft, &view.coarser(cell_px), bounds)?;
        let (cells, points_m): (Vec<IVec2>, Vec<Vec3>) = depths.hits().unzip();
        let cell_m = depths.camera.depth_m(bounds.middle_m()) / depths.camera.focal_px;
        let all = Parameter::all(draft, &FreeKnobs::AllBut(BTreeSet::new()));
        let jacobian =
            Sensitivities::measure(renderer, draft, view.phase, points_m, cell_m / 2.0, &all)?;
        let points_m = &jacobian.points_m;
        let rms = |column: &Sensitivity| {
            let squares: f32 = column.outward_m.iter().map(|outward_m| outward_m.powi(2)).sum();
            (squares / points_m.len() as f32).sqrt()
        };
        let camera = view.camera;
        let on_screen = |(&point_m, &normal): (&Vec3, &Vec3)| {
            (camera.project_px(point_m + cell_m * normal) - camera.project_px(point_m)) / cell_m
        };
        let normals_px = Vec::from_iter(points_m.iter().zip(&jacobian.normals).map(on_screen));
        let px_per_m = cell_px as f32 / cell_m;
        let farthest = |column| AXES.map(|axis| farthest_px(column, &normals_px, px_per_m, axis));
        let heights_m = points_m.iter().map(|point_m| point_m.y);
        Ok(Self {
            scalings: jacobian.scalings(bounds.size_m().length() / 2.0),
            top_m: heights_m.fold(f32::MIN, f32::max) - TOP_SHARE * bounds.size_m().y,
            farthest_px: jacobian.columns.iter().map(farthest).collect(),
            rms_m: jacobian.columns.iter().map(rms).collect(),
            draft: draft.clone(),
            camera,
            shorter_side_px: view.size_px.min_element() as f32,
            cell_px,
            grid: depths.area,
            cells: cells.into_iter().zip(0..).collect(),
            jacobian,
        })
    }

    /// Whether the map was measured with this camera, whatever the knobs were.
    pub fn is_seen_by(&self, camera: &Camera) -> bool {
        self.camera == *camera
    }

    /// Returns the cells round `cell` that show the figure, each with its point's index.
    fn patch(&self, cell: IVec2) -> impl Iterator<Item = (IVec2, usize)> {
        let patch = PixelBox::at(cell, UVec2::ONE).grown(PATCH_CELLS);
        patch.points().filter_map(|near| Some((near, *self.cells.get(&near)?)))
    }

    /// Returns the surface point under a pixel of the view, or just beside it, with the influence
    /// of each parameter that moves it. Knobs in `locked` are left out.
    pub fn point_at(&self, at_px: Vec2, locked: &BTreeSet<String>) -> Option<GrabPoint> {
        let cell = (at_px / self.cell_px as f32).floor().as_ivec2();
        let (cell, middle) =
            self.patch(cell).min_by_key(|(near, _)| near.distance_squared(cell))?;
        let point_m = self.jacobian.points_m[middle];
        let px_per_m = self.camera.focal_px / self.camera.depth_m(point_m);
        let cell_m = self.cell_px as f32 / px_per_m;
        // The weights are a Gaussian of distance in space, so that what lies far behind counts
        // little.
        let weighted = |(_, index): (IVec2, usize)| {
            let cells = self.jacobian.points_m[index].distance(point_m) / cell_m;
            (index, (-(cells / PATCH_CELLS as f32).powi(2)).exp())
        };
        let patch: Vec<(usize, f32)> = self.patch(cell).map(weighted).collect();
        let layout = self.jacobian.layout.as_deref();
        let anchor = layout.and_then(|layout| TubeAnchor::near(layout, point_m, 1.5 * cell_m));
        let tube_velocity_m = |column: &Sensitivity| {
            let anchor = anchor.as_ref()?;
            let moved_m = anchor.point_m(column.layout.as_deref()?)? - anchor.point_m(layout?)?;
            Some(moved_m / column.step_share).filter(|velocity_m| velocity_m.is_finite())
        };
        let influence = |(index, column): (usize, &Sensitivity)| {
            let (parameter, tube_m) = (column.parameter, tube_velocity_m(column));
            let (knob, value) = self.draft.knob(parameter.knob);
            let velocity_m = self.velocity_m(column, &patch, middle, tube_m);
            let velocity_px = self.on_screen(point_m, velocity_m);
            let speed_px = velocity_px.length();
            let axes = AXES.iter().map(|axis| axis.dot(velocity_px).abs());
            let nearest_axis = axes.zip(self.farthest_px[index]).max_by(|a, b| a.0.total_cmp(&b.0));
            let farthest_px = nearest_axis.map_or(0.0, |(_, px)| px).max(speed_px);
            // On a limb, most of the motion is outward somewhere in the patch, so the artist sees
            // it. In the middle of a flank the surface only slides, and just the edge beyond is
            // seen to move.
            let outward_m = patch.iter().map(|&(point, _)| column.outward_m[point].abs());
            let outward_px = outward_m.fold(0.0, f32::max) * px_per_m;
            let is_on_a_limb = parameter.point.is_none() && outward_px > 0.7 * speed_px;
            let leverage = if is_on_a_limb { LIMB_LEVERAGE } else { 1.0 };
            // A knob at 0 that swings a limb adds no feature: an arm that is not raised is still
            // there.
            let swing_px = tube_m.map_or(0.0, Vec3::length) * px_per_m;
            (speed_px > 1.0 && !locked.contains(&knob.name)).then(|| Influence {
                parameter,
                velocity_px,
                headroom: parameter.headroom(&self.draft),
                rms_px: self.rms_m[index] * px_per_m,
                follow_ratio: (leverage * speed_px / farthest_px).min(1.0),
                wanted_reach_px: WANTED_REACH_SHARE * self.shorter_side_px,
                is_off: is_off(knob, value) && swing_px < SWING_SHARE * self.shorter_side_px,
            })
        };
        let columns = self.jacobian.columns.iter().enumerate();
        let mut influences = Vec::from_iter(columns.filter_map(influence));
        // Scaling the whole figure raises a hand too, but nobody who lifts a hand means that.
        let reshapes = |influence: &Influence| !self.only_scales(influence, point_m);
        if point_m.y < self.top_m && influences.iter().any(reshapes) {
            influences.retain(reshapes);
        }
        let at_px = self.camera.project_px(point_m);
        Some(GrabPoint { at_px, point_m, draft: self.draft.clone(), influences })
    }

    /// Projects a point's velocity onto the screen, by a finite difference.
    fn on_screen(&self, point_m: Vec3, velocity_m: Vec3) -> Vec2 {
        let stepped_px = self.camera.project_px(point_m + 0.01 * velocity_m);
        (stepped_px - self.camera.project_px(point_m)) / 0.01
    }

    /// Whether a parameter moves a point mainly because it scales the whole figure.
    fn only_scales(&self, influence: &Influence, point_m: Vec3) -> bool {
        let mut own = self.scalings.iter().filter(|it| it.parameter == influence.parameter);
        own.any(|scaling| {
            let scaled_px = self.on_screen(point_m, scaling.growth * point_m);
            scaling.is_size()
                || influence.velocity_px.distance(scaled_px) < 0.6 * scaled_px.length()
        })
    }

    /// Estimates the 3D velocity `v` of a patch, by the weighted least squares that minimise
    ///
    /// `Σ weight * (normal · v - outward)² + prior_weight * |v - tube|²`
    ///
    /// over its points. A flat patch says nothing about sliding, so the second term draws `v`
    /// toward the velocity of the patch's tube, or weakly toward 0 if it has none. Last, `v` is
    /// corrected to give the `middle` point exactly its measured outward motion.
    fn velocity_m(
        &self,
        column: &Sensitivity,
        patch: &[(usize, f32)],
        middle: usize,
        tube_m: Option<Vec3>,
    ) -> Vec3 {
        let weight: f32 = patch.iter().map(|(_, weight)| weight).sum();
        let prior_weight = weight * if tube_m.is_some() { 1.0 } else { 0.03 };
        let mut matrix = Mat3::IDENTITY * prior_weight;
        let mut right_side_m = tube_m.unwrap_or_default() * prior_weight;
        for &(index, weight) in patch {
            let normal = self.jacobian.normals[index];
            let outer = Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            matrix += outer * weight;
            right_side_m += normal * column.outward_m[index] * weight;
        }
        let (velocity_m, normal) = (matrix.inverse() * right_side_m, self.jacobian.normals[middle]);
        velocity_m + normal * (column.outward_m[middle] - normal.dot(velocity_m))
    }

    /// Returns an overlay of `color` with one pixel for each cell, which is the more opaque the
    /// more the knob moves the surface there.
    pub fn tint(&self, knob: usize, color: Rgb) -> Picture {
        let is_own = |column: &&Sensitivity| column.parameter.knob == knob;
        let own = Vec::from_iter(self.jacobian.columns.iter().filter(is_own));
        let moved =
            |index: usize| own.iter().map(|it| it.outward_m[index].abs()).fold(0.0, f32::max);
        let mut moved_m: Vec<f32> = (0..self.jacobian.points_m.len()).map(moved).collect();
        moved_m.sort_by(|a, b| b.total_cmp(a));
        // A few points on creases have wild values, so the top 0.25% do not set the scale.
        let ranked_m = |rank: usize| moved_m.get(rank).copied().unwrap_or(0.0);
        let opaque_at_m = (0.7 * ranked_m(moved_m.len() / 400)).max(0.1 * ranked_m(0)).max(1e-9);
        Picture::from_fn(self.grid.size_px(), |at| {
            let share = self.cells.get(&at).map_or(0.0, |&index| moved(index) / opaque_at_m);
            Pixel { color, alpha: (255.0 * share.min(1.0).powf(0.7)) as u8 }
        })
    }
}

/// Returns the farthest that a parameter moves any of the surface that faces within about 45° of
/// `axis`, either way. `normals_px` is each point's motion on the screen per metre outward, and
/// `px_per_m` is the view's scale.
fn farthest_px(column: &Sensitivity, normals_px: &[Vec2], px_per_m: f32, axis: Vec2) -> f32 {
    let pairs = column.outward_m.iter().zip(normals_px);
    let cosines = pairs.map(|(outward_m, normal_px)| (outward_m, normal_px.dot(axis) / px_per_m));
    let facing = cosines.filter(|(_, cosine)| cosine.abs() > 0.7);
    // A slanting edge goes further along the axis than it goes outward.
    let moved = facing.map(|(outward_m, cosine)| (outward_m * px_per_m / cosine).abs());
    let mut moved_px = Vec::from_iter(moved.filter(|moved_px| *moved_px > 1.0));
    if moved_px.is_empty() {
        return 0.0;
    }
    // A few points on creases have wild values, so the top 0.3% are skipped.
    let outliers = moved_px.len() / 300;
    *moved_px.select_nth_unstable_by(outliers, |a, b| b.total_cmp(a)).1
}
