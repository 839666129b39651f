//! Finds the pixels of a view that one line of a figure's code has a part in.
//!
//! Tracing a pixel runs the figure's code on the CPU, so only a coarse grid is traced everywhere. The grid is then
//! halved again and again, and a pixel is traced only where those around it disagree.

use std::collections::HashMap;

use glam::{IVec2, Vec3};

use super::depth_map::DepthMap;
use crate::color::Rgb;
use crate::draft::Draft;
use crate::picture::{Picture, Pixel};
use crate::program::SourceLine;
use crate::render::{Renderer, Shot, Stop};
use crate::view::Bounds;

/// The first grid has about this many points on the figure, or up to four times fewer.
const COARSE_POINTS: usize = 1600;
/// The renderer is asked for this many points at a time, so that the work can be cancelled.
const POINTS_PER_REQUEST: usize = 512;
/// Two pixels show different surfaces if their points lie this many times as far apart as the pixels do.
const STEEPEST: f32 = 5.0;
const FILL_ALPHA: u8 = 110;

pub struct LineMap {
    draft: Draft,
    phase: f32,
    depths: DepthMap,
    /// The pixels that have been traced, for whichever line.
    traced: HashMap<IVec2, TracedPixel>,
    line_sets: Vec<Vec<SourceLine>>,
}

#[derive(Clone, Copy)]
struct TracedPixel {
    /// The index of its lines in `line_sets`.
    set: usize,
    maker: u64,
}

impl LineMap {
    pub fn new(
        renderer: &mut Renderer,
        draft: &Draft,
        shot: &Shot,
        bounds: Bounds,
    ) -> Result<Self, Stop> {
        let (depths, (traced, line_sets)) =
            (DepthMap::render(renderer, draft, shot, bounds)?, Default::default());
        Ok(Self { draft: draft.clone(), phase: shot.phase, depths, traced, line_sets })
    }

    /// Gives `show` ever sharper pictures of what `line` makes. They are clear where it makes nothing.
    pub fn tint(
        &mut self,
        renderer: &mut Renderer,
        line: SourceLine,
        color: Rgb,
        show: impl Fn(Picture),
    ) -> Result<(), Stop> {
        let hits = Vec::from_iter(self.depths.hits());
        let coarsest_px = (hits.len() / COARSE_POINTS).isqrt().next_power_of_two() as i32;
        let mut known = HashMap::<IVec2, TracedPixel>::new();
        for step_px in
            std::iter::successors(Some(coarsest_px), |&step| (step > 1).then_some(step / 2))
        {
            let (mut unknown, mut inherited) = (Vec::new(), Vec::new());
            for &(at, point_m) in
                hits.iter().filter(|(at, _)| at % step_px == IVec2::ZERO && !known.contains_key(at))
            {
                let around = self.known_around(&known, at, point_m, 2 * step_px);
                // At first any change of maker is followed up, since a small piece may lie between the two.
                let is_alike = |a: &TracedPixel, b: &TracedPixel| {
                    self.has(a, line) == self.has(b, line)
                        && (2 * step_px < coarsest_px || a.maker == b.maker)
                };
                match self
                    .traced
                    .get(&at)
                    .or(around.first().filter(|first| around.iter().all(|it| is_alike(first, it))))
                {
                    Some(&pixel) => inherited.push((at, pixel)),
                    None => unknown.push((at, point_m)),
                }
            }
            for some in unknown.chunks(POINTS_PER_REQUEST) {
                self.trace(renderer, some)?;
            }
            known.extend(inherited);
            known.extend(unknown.iter().map(|(at, _)| (*at, self.traced[at])));
            let is_made = |at: &IVec2| {
                known
                    .get(&((at + step_px / 2) / step_px * step_px))
                    .is_some_and(|it| self.has(it, line))
            };
            show(self.picture(hits.iter().map(|(at, _)| *at).filter(is_made), color));
        }
        Ok(())
    }

    fn has(&self, pixel: &TracedPixel, line: SourceLine) -> bool {
        self.line_sets[pixel.set].binary_search(&line).is_ok()
    }

    fn pixel_m(&self, point_m: Vec3) -> f32 {
        self.depths.camera.depth_m(point_m) / self.depths.camera.focal_px
    }

    /// Returns what is known at the corners of the pixel's cell, as far as they lie on its own surface.
    fn known_around(
        &self,
        known: &HashMap<IVec2, TracedPixel>,
        at: IVec2,
        point_m: Vec3,
        cell_px: i32,
    ) -> Vec<TracedPixel> {
        let reach_m = STEEPEST * cell_px as f32 * self.pixel_m(point_m);
        let (low, high) = (at / cell_px * cell_px, (at + cell_px - 1) / cell_px * cell_px);
        let corners = [low, high, low.with_x(high.x), high.with_x(low.x)].into_iter();
        let near = corners.filter(|&corner| {
            self.depths.point_m(corner).is_some_and(|it| it.distance(point_m) < reach_m)
        });
        near.filter_map(|corner| known.get(&corner).copied()).collect()
    }

    fn trace(&mut self, renderer: &mut Renderer, pixels: &[(IVec2, Vec3)]) -> Result<(), Stop> {
        let points_m = pixels.iter().map(|(_, point_m)| *point_m).collect();
        let made =
            renderer.trace_lines(&self.draft, self.phase, points_m, self.pixel_m(pixels[0].1))?;
        let first_set = self.line_sets.len();
        let traced = made
            .points
            .iter()
            .map(|it| TracedPixel { set: first_set + it.set as usize, maker: it.maker });
        self.traced.extend(pixels.iter().map(|(at, _)| *at).zip(traced));
        self.line_sets.extend(made.sets);
        Ok(())
    }

    /// Draws the pixels as a wash of `color` with a solid edge.
    fn picture(&self, pixels: impl Iterator<Item = IVec2>, color: Rgb) -> Picture {
        let area = self.depths.area;
        let mut is_made = vec![false; area.size_px().element_product() as usize];
        pixels.filter_map(|at| area.index_of(at)).for_each(|index| is_made[index] = true);
        let is_made = |at: IVec2| area.index_of(at).is_some_and(|index| is_made[index]);
        Picture::from_fn(area.size_px(), |at| {
            let is_inside =
                || IVec2::AXES.iter().all(|step| is_made(at + step) && is_made(at - step));
            let alpha = if !is_made(at) {
                0
            } else if is_inside() {
                FILL_ALPHA
            } else {
                u8::MAX
            };
            Pixel { color, alpha }
        })
    }
}
