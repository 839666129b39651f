//! Draws a picture only where it differs from a baseline frame.
//!
//! First a few pixels of each active tile are drawn, which is called *sparse* sampling. A tile in
//! which one of them has changed is drawn whole. Then the tiles beside any changed pixel are drawn,
//! and so on, as far as the change reaches. All other pixels are copied from the baseline.

use glam::{IVec2, IVec4, UVec2};

use super::drawing::{Drawing, SMALL_TILE_PIXELS, SMALL_TILE_PX};
use super::marching::{AFTER_PREPASS, EDGE_CURVATURE, batches};
use crate::gpu::buffers::BufferId;
use crate::gpu::uniforms::{SampleParams, TileList};
use crate::picture::{Picture, Pixel, PixelBox};
use crate::program::kernel::Kernel;
use crate::render::{BaselineFrame, Stop};

/// The largest difference in a channel, out of 255, that is no change. It is a little less than a
/// study of a knob's effect counts as one, and more than slightly different ray steps cause.
const NOISE: i32 = 5;
/// The pixels of a tile that sparse sampling draws, in the order that `mq_sample` has.
const SPARSE_PIXELS: [IVec2; 4] =
    [IVec2::new(1, 1), IVec2::new(0, 3), IVec2::new(3, 0), IVec2::new(2, 2)];
const TILE_PX: i32 = SMALL_TILE_PX as i32;

/// A set of pixels or tiles within a box.
struct PointSet {
    area: PixelBox,
    is_member: Vec<bool>,
}

impl PointSet {
    fn new(size: UVec2, points: impl Iterator<Item = IVec2>) -> Self {
        let area = PixelBox::at(IVec2::ZERO, size);
        let mut is_member = vec![false; size.element_product() as usize];
        points.filter_map(|at| area.index_of(at)).for_each(|index| is_member[index] = true);
        Self { area, is_member }
    }

    /// Removes these points from the set, and returns those that were in it.
    fn take(&mut self, points: impl Iterator<Item = IVec2>) -> Vec<IVec2> {
        let take = |at: &IVec2| {
            self.area.index_of(*at).is_some_and(|index| std::mem::take(&mut self.is_member[index]))
        };
        points.filter(take).collect()
    }
}

/// Returns a point and its eight neighbours.
fn neighbourhood(at: IVec2) -> impl Iterator<Item = IVec2> {
    PixelBox::at(at, UVec2::ONE).grown(1).points()
}

fn tile_pixels(tiles: &[IVec2]) -> impl Iterator<Item = IVec2> {
    let pixels = |&tile: &IVec2| PixelBox::at(tile * TILE_PX, UVec2::splat(SMALL_TILE_PX)).points();
    tiles.iter().flat_map(pixels)
}

/// Packs points as `mq_pack` does.
fn packed(points: &[IVec2]) -> Vec<[u16; 2]> {
    points.iter().map(|at| at.as_u16vec2().into()).collect()
}

fn channels(pixel: Pixel) -> IVec4 {
    bytemuck::cast::<_, [u8; 4]>(pixel).map(i32::from).into()
}

/// Returns whether a pixel needs antialiasing, by the same test as `mq_find_edges_item`. The
/// threshold here is always the full one, whatever the figure's size.
fn is_edge_pixel(picture: &Picture, at: IVec2) -> bool {
    let channels = |at| channels(picture.at(at));
    let beside: IVec4 = IVec2::AXES.iter().map(|&by| channels(at + by) + channels(at - by)).sum();
    let is_grazed = !matches!(picture.at(at).alpha, 0 | 255);
    is_grazed || (beside - 4 * channels(at)).abs().max_element() as f32 > EDGE_CURVATURE
}

impl Drawing<'_, '_> {
    pub fn redraw(&mut self, baseline: Option<&BaselineFrame>) -> Result<Picture, Stop> {
        let mut picture = Picture::filled(self.shot.size_px, Pixel::CLEAR);
        self.begin(&[Kernel::WALK, Kernel::Painting])?;
        self.run_prepass()?;
        let active = self.runner.wait()?.pixels(TileList::Active) / SMALL_TILE_PIXELS;
        let active: Vec<[u16; 2]> = self.runner.read(BufferId::Lists, active as usize)?;
        let mut active = Vec::from_iter(active.iter().map(|at| IVec2::from(at.map(i32::from))));
        // Neighbouring tiles are drawn faster together.
        active.sort_by_key(|tile| (tile.y / 2, tile.x, tile.y));
        let new_pixels = match baseline {
            Some(baseline) => self.trace_changes(&active, baseline, &mut picture)?,
            None => {
                picture = self.trace_tiles(&active, 0)?;
                tile_pixels(&active).filter(|at| picture.area().index_of(*at).is_some()).collect()
            }
        };
        let is_edge = |at: &IVec2| self.shot.is_antialiased() && is_edge_pixel(&picture, *at);
        let edges: Vec<IVec2> = new_pixels.iter().copied().filter(is_edge).collect();
        if !edges.is_empty() {
            self.runner.gpu.queue.write(BufferId::PixelList, &packed(&edges));
            // No edge counts as hard, so none gets more than its corners.
            batches(edges.len() as u32).try_for_each(|it| self.sample_corners(it, f32::MAX))?;
            picture = self.read_picture()?;
        }
        if let Some(BaselineFrame { corner_px, finished, .. }) = baseline {
            let mut old = PointSet::new(self.shot.size_px, tile_pixels(&active));
            old.take(new_pixels.into_iter());
            for at in old.take(tile_pixels(&active)) {
                picture.put(at, finished.at(at - *corner_px));
            }
        }
        Ok(picture)
    }

    /// Draws into `picture` the tiles that have changed. Returns the changed pixels and their
    /// neighbours.
    fn trace_changes(
        &mut self,
        active: &[IVec2],
        baseline: &BaselineFrame,
        picture: &mut Picture,
    ) -> Result<Vec<IVec2>, Stop> {
        let is_changed = |picture: &Picture, at: IVec2| {
            let (new, old) = (picture.at(at), baseline.one_sample.at(at - baseline.corner_px));
            new != old && (channels(new) - channels(old)).abs().max_element() > NOISE
        };
        let tiles_near = |at| neighbourhood(at).map(|at| at.div_euclid(IVec2::splat(TILE_PX)));
        let tiles = self.shot.size_px.map(|side| side.div_ceil(SMALL_TILE_PX));
        let mut undrawn = PointSet::new(tiles, active.iter().copied());
        let mut next = Vec::new();
        // Callers antialias only small figures, whose details are small, so such a shot starts with
        // two pixels a tile. If a change is expected and none is found, four times as many are
        // tried, or whole tiles if that would be more than four.
        let first = if self.shot.is_antialiased() { 2 } else { 1 };
        let tries = 1 + usize::from(baseline.expects_change);
        for sparse_pixels in [first, 4 * first].into_iter().take(tries) {
            let Some(points) = SPARSE_PIXELS.get(..sparse_pixels) else {
                next = undrawn.take(active.iter().copied());
                break;
            };
            *picture = self.trace_tiles(active, sparse_pixels as u32)?;
            let sees_change =
                |tile: &&IVec2| points.iter().any(|&at| is_changed(picture, **tile * TILE_PX + at));
            next = undrawn.take(active.iter().filter(sees_change).copied());
            if !next.is_empty() {
                break;
            }
        }
        // Where the figure has left a tile, it may also have left a speck of the active tile beside
        // it, which sparse sampling would miss.
        let mut inactive = PointSet::new(tiles, undrawn.area.points());
        inactive.take(active.iter().copied());
        let had_figure = |tile: &IVec2| tile_pixels(&[*tile]).any(|at| is_changed(picture, at));
        let beside = inactive.take(active.iter().copied().flat_map(neighbourhood));
        let vacated = beside.into_iter().filter(had_figure);
        next.extend(undrawn.take(vacated.flat_map(neighbourhood)));
        let (mut drawn, mut changed) = (Vec::new(), Vec::new());
        while !next.is_empty() {
            *picture = self.trace_tiles(&next, 0)?;
            let known = changed.len();
            changed.extend(tile_pixels(&next).filter(|&at| is_changed(picture, at)));
            drawn.append(&mut next);
            next = undrawn.take(changed[known..].iter().copied().flat_map(tiles_near));
        }
        // An edge's corner samples may see a change that is a pixel further away.
        let reach_px = 2 * i32::from(self.shot.is_antialiased());
        let near = |at| PixelBox::at(at, UVec2::ONE).grown(reach_px).points();
        Ok(PointSet::new(self.shot.size_px, tile_pixels(&drawn))
            .take(changed.into_iter().flat_map(near)))
    }

    /// Draws so many pixels of each tile, or all of them if `sparse_pixels` is 0.
    fn trace_tiles(&mut self, tiles: &[IVec2], sparse_pixels: u32) -> Result<Picture, Stop> {
        self.runner.gpu.queue.write(BufferId::Lists, &packed(tiles));
        let per_tile = if sparse_pixels == 0 { SMALL_TILE_PIXELS } else { sparse_pixels };
        let sampling = SampleParams { sparse_pixels, ..AFTER_PREPASS };
        let samples = tiles.len() as u32 * per_tile;
        self.reserve_records(samples);
        self.take_samples(sampling, samples)?;
        self.read_picture()
    }
}
