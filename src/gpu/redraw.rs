//! Draws a picture only where it differs from an earlier one.
//!
//! A few pixels of each small tile are drawn as scouts. Where one differs, the tiles round it are
//! drawn, and then those beside them, as far as the difference goes on.

use glam::{IVec2, IVec4, UVec2};

use super::device::Store;
use super::drawing::{EDGE_BENDS, SMALL_TILE_PX, TILE_PIXELS};
use super::tracer::{Posed, Tracer};
use super::tube_grid::Fineness;
use crate::picture::{Picture, Pixel, PixelBox};
use crate::program::kernel::Kernel;
use crate::render::{Precedent, Shot, Stop};

/// Out of 255. It is a little under what a study counts as a change, and over what the other steps
/// of another pose's rays do to a colour.
const NOISE: u8 = 5;
/// The pixels of a tile that scout, in `mq_sample`'s order.
const SCOUTS: [IVec2; 4] = [IVec2::new(1, 1), IVec2::new(0, 3), IVec2::new(3, 0), IVec2::new(2, 2)];
const TILE_PX: i32 = SMALL_TILE_PX as i32;

/// The places of a box that have not been taken yet.
struct Untaken {
    area: PixelBox,
    is_free: Vec<bool>,
}

impl Untaken {
    fn of(size: UVec2, places: impl Iterator<Item = IVec2>) -> Self {
        let area = PixelBox::at(IVec2::ZERO, size);
        let mut is_free = vec![false; size.element_product() as usize];
        places.filter_map(|at| area.index_of(at)).for_each(|index| is_free[index] = true);
        Self { area, is_free }
    }

    fn take(&mut self, places: impl Iterator<Item = IVec2>) -> Vec<IVec2> {
        let take = |at: &IVec2| {
            self.area.index_of(*at).is_some_and(|index| std::mem::take(&mut self.is_free[index]))
        };
        places.filter(take).collect()
    }
}

fn round(at: IVec2) -> impl Iterator<Item = IVec2> {
    PixelBox::at(at, UVec2::ONE).grown(1).points()
}

fn pixels_of(tiles: &[IVec2]) -> impl Iterator<Item = IVec2> {
    tiles
        .iter()
        .flat_map(|&tile| PixelBox::at(tile * TILE_PX, UVec2::splat(SMALL_TILE_PX)).points())
}

fn packed(places: &[IVec2]) -> Vec<[u16; 2]> {
    places.iter().map(|at| at.as_u16vec2().into()).collect()
}

fn differ(a: Pixel, b: Pixel) -> bool {
    a != b
        && (a.alpha.abs_diff(b.alpha) > NOISE
            || (0..3).any(|n| a.color.0[n].abs_diff(b.color.0[n]) > NOISE))
}

/// As `mq_find_edges_item` judges it.
fn bends_at(picture: &Picture, at: IVec2) -> bool {
    let channels = |at| IVec4::from(bytemuck::cast::<_, [u8; 4]>(picture.at(at)).map(i32::from));
    let beside: IVec4 =
        [IVec2::X, IVec2::Y].iter().map(|&step| channels(at + step) + channels(at - step)).sum();
    let is_grazed = !matches!(picture.at(at).alpha, 0 | 255);
    is_grazed || (beside - 4 * channels(at)).abs().max_element() as f32 > EDGE_BENDS.x
}

impl Tracer<'_> {
    pub fn redraw(
        &mut self,
        posed: &Posed,
        shot: &Shot,
        precedent: Option<&Precedent>,
    ) -> Result<Picture, Stop> {
        let mut picture = Picture::filled(shot.size_px, Pixel::CLEAR);
        if posed.loose_bounds().is_none() {
            return Ok(picture);
        }
        if shot.pass == crate::view::Pass::Slice {
            return self.draw(posed, shot, None, crate::render::Method::Live);
        }
        posed.layout.iter().try_for_each(|layout| self.stage(layout, Fineness::ForManyRays))?;
        self.aim(shot, posed);
        self.runner.compile(&[Kernel::Trace, Kernel::Cones])?;
        self.runner.gpu.clear(Store::Pixels, picture.bytes().len() as u64);
        self.march_cones()?;
        let live = self.runner.wait()?.live_pixels / TILE_PIXELS;
        let live: Vec<[u16; 2]> = self.runner.read(Store::Lists, live as usize)?;
        let mut live: Vec<IVec2> =
            live.iter().map(|&[x, y]| IVec2::new(x.into(), y.into())).collect();
        // Neighbours are drawn faster together.
        live.sort_by_key(|tile| (tile.y / 2, tile.x, tile.y));
        let new_pixels = match precedent {
            Some(precedent) => self.trace_changes(shot, &live, precedent, &mut picture)?,
            None => {
                picture = self.trace_tiles(&live, 0)?;
                pixels_of(&live).filter(|at| picture.area().index_of(*at).is_some()).collect()
            }
        };
        let is_edge = |at: &IVec2| shot.is_antialiased() && bends_at(&picture, *at);
        let edges: Vec<IVec2> = new_pixels.iter().copied().filter(is_edge).collect();
        if !edges.is_empty() {
            self.runner.gpu.write(Store::Edges, &packed(&edges));
            self.add_corners(edges.len() as u32)?;
            picture = self.picture()?;
        }
        if let Some(Precedent { corner_px, finished, .. }) = precedent {
            let mut old = Untaken::of(shot.size_px, pixels_of(&live));
            old.take(new_pixels.into_iter());
            for at in old.take(pixels_of(&live)) {
                picture.put(at, finished.at(at - *corner_px));
            }
        }
        Ok(picture)
    }

    /// Returns the pixels that differ, and their neighbours.
    fn trace_changes(
        &mut self,
        shot: &Shot,
        live: &[IVec2],
        precedent: &Precedent,
        picture: &mut Picture,
    ) -> Result<Vec<IVec2>, Stop> {
        let is_changed = |picture: &Picture, at: IVec2| {
            differ(picture.at(at), precedent.one_sample.at(at - precedent.corner_px))
        };
        let tile_round = |at| round(at).map(|at| at.div_euclid(IVec2::splat(TILE_PX)));
        let tiles = shot.size_px.map(|side| side.div_ceil(SMALL_TILE_PX));
        let mut undrawn = Untaken::of(tiles, live.iter().copied());
        let mut next = Vec::new();
        // A small figure's details are small. If a change is expected and the first scouts find
        // nothing, four times as many look again.
        let first = if shot.is_antialiased() { 2 } else { 1 };
        for scouts in [first, 4 * first].into_iter().take(1 + usize::from(precedent.expects_change))
        {
            let Some(places) = SCOUTS.get(..scouts) else {
                next = undrawn.take(live.iter().copied());
                break;
            };
            *picture = self.trace_tiles(live, scouts as u32)?;
            let sees_change =
                |tile: &&IVec2| places.iter().any(|&at| is_changed(picture, **tile * TILE_PX + at));
            next = undrawn.take(live.iter().filter(sees_change).copied());
            if !next.is_empty() {
                break;
            }
        }
        // What has left a tile may have left a speck of the next, too.
        let mut dead = Untaken::of(tiles, undrawn.area.points());
        dead.take(live.iter().copied());
        let held_some = |tile: &IVec2| pixels_of(&[*tile]).any(|at| is_changed(picture, at));
        let vacated = dead.take(live.iter().copied().flat_map(round)).into_iter().filter(held_some);
        next.extend(undrawn.take(vacated.flat_map(round)));
        let (mut drawn, mut changed) = (Vec::new(), Vec::new());
        while !next.is_empty() {
            *picture = self.trace_tiles(&next, 0)?;
            let known = changed.len();
            changed.extend(pixels_of(&next).filter(|&at| is_changed(picture, at)));
            drawn.append(&mut next);
            next = undrawn.take(changed[known..].iter().copied().flat_map(tile_round));
        }
        // An edge's other samples reach a pixel further than its middle ones.
        let reach_px = 2 * i32::from(shot.is_antialiased());
        let near = |at| PixelBox::at(at, UVec2::ONE).grown(reach_px).points();
        Ok(Untaken::of(shot.size_px, pixels_of(&drawn)).take(changed.into_iter().flat_map(near)))
    }

    /// With no scouts, every pixel of them.
    fn trace_tiles(&mut self, tiles: &[IVec2], scouts: u32) -> Result<Picture, Stop> {
        self.runner.gpu.write(Store::Lists, &packed(tiles));
        self.runner.frame.scouts = scouts;
        let pixels_a_tile = if scouts == 0 { TILE_PIXELS } else { scouts };
        self.runner.run(Kernel::Trace, tiles.len() as u32 * pixels_a_tile)?;
        self.picture()
    }
}
