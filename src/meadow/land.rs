//! Keeps the painted chunks of one terrain. It lists those that a view lacks, and assembles the
//! view's ground from those that exist.

use std::collections::HashSet;
use std::time::Duration;

use glam::IVec2;

use super::cache::{CachedChunk, ChunkCache};
use super::site::HerdSite;
use super::{Ground, LevelWindow};
use crate::render::{CHUNK_PX, Plot, Plots, Renderer, Stop};
use crate::view::Season;

/// A few chunks this many levels up stand in for a whole view, so they are painted first.
const STAND_IN_LEVELS: u32 = 2;
const FADE: Duration = Duration::from_millis(160);
/// A chunk fades in through this ordered dither, so that even then no colours are mixed.
const BAYER: [u8; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/// Everything that decides the ground's palette indices.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub ground: Ground,
    pub seed: u32,
    pub season: Season,
}

impl Terrain {
    /// Returns the palette indices of each chunk in turn. Any past the palette's end are clamped.
    pub fn paint(&self, renderer: &mut Renderer, plots: &[Plot]) -> Result<Vec<u8>, Stop> {
        let plots = Plots { plots: plots.into(), seed: self.seed, season: self.season };
        let mut indices = renderer.paint_ground(&self.ground.draft, plots)?;
        let last = self.ground.last_index();
        indices.iter_mut().for_each(|index| *index = last.min(*index));
        Ok(indices)
    }
}

/// A terrain, with the chunks of it that have been painted and are still cached.
pub struct PaintedTerrain {
    pub terrain: Terrain,
    cache: ChunkCache,
    /// The chunks that the present view needs or prefetches, which must not be evicted.
    wanted: HashSet<Plot>,
    /// How many chunks have been painted in all.
    pub painted: usize,
}

impl PaintedTerrain {
    pub fn new(terrain: Terrain) -> Self {
        Self { terrain, cache: ChunkCache::default(), wanted: HashSet::new(), painted: 0 }
    }

    /// Returns the chunks to paint for this view, most urgent first. A view that `may_move` also
    /// wants coarse stand-ins, and prefetches the chunks round it.
    pub fn missing_chunks(&mut self, window: LevelWindow, may_move: bool) -> Vec<Plot> {
        let own = window.chunks();
        let stand_ins =
            own.iter().filter_map(|chunk| chunk.ancestor(STAND_IN_LEVELS)).filter(|_| may_move);
        let herd_grounds = HerdSite::all_near(window).map(|site| site.ground_plot());
        let mut seen = HashSet::new();
        let urgent = stand_ins.chain(own.iter().copied()).chain(herd_grounds);
        let mut plots: Vec<Plot> = urgent.filter(|plot| seen.insert(*plot)).collect();
        let needed = plots.len();
        let around = window.grown(CHUNK_PX as i32 / 2).chunks();
        let ahead = around.into_iter().chain(own.iter().filter_map(|chunk| chunk.ancestor(1)));
        plots.extend(ahead.filter(|plot| may_move && seen.insert(*plot)));
        self.cache.set_needed(&plots[..needed], plots.len() - needed);
        self.wanted = seen;
        plots.retain(|plot| self.cache.get(*plot).is_none());
        plots
    }

    /// Caches what `Terrain::paint` returned for `plots`.
    pub fn insert_chunks(&mut self, plots: &[Plot], indices: &[u8]) {
        for (plot, indices) in plots.iter().zip(indices.chunks_exact(CHUNK_PX.pow(2) as usize)) {
            self.cache.insert(*plot, indices, |other| self.wanted.contains(other));
            self.painted += 1;
        }
    }

    /// Paints all that a view lacks, and waits for it.
    pub fn paint_missing(
        &mut self,
        renderer: &mut Renderer,
        window: LevelWindow,
        may_move: bool,
    ) -> Result<(), Stop> {
        for plots in self.missing_chunks(window, may_move).chunks(64) {
            let indices = self.terrain.paint(renderer, plots)?;
            self.insert_chunks(plots, &indices);
        }
        Ok(())
    }

    #[cfg(feature = "under-test")]
    pub fn cache_bytes(&self) -> usize {
        self.cache.bytes()
    }

    pub(super) fn chunk(&self, plot: Plot) -> Option<&[u8]> {
        self.cache.get(plot).map(|chunk| &*chunk.indices)
    }

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn is_fading(&self, window: LevelWindow) -> bool {
        let mut chunks = window.chunks().into_iter().filter_map(|plot| self.cache.get(plot));
        chunks.any(|chunk| chunk.painted.elapsed() < FADE)
    }

    /// Returns the view's palette indices, row by row. A missing chunk shows its nearest ancestor,
    /// enlarged, or else a flat colour from the start of the palette.
    pub(super) fn indices(&self, window: LevelWindow, fades: bool) -> Vec<u8> {
        let mut indices = vec![0; window.area.size_px().element_product() as usize];
        let fallback = self.terrain.ground.last_index().min(3);
        let index_in = |plot: Plot, at: IVec2| {
            ((at.y - plot.corner_px.y) * CHUNK_PX as i32 + at.x - plot.corner_px.x) as usize
        };
        for plot in window.chunks() {
            let (own, shown) = (self.cache.get(plot), plot.area().intersection(window.area));
            let faded = |chunk: &CachedChunk| chunk.painted.elapsed().div_duration_f32(FADE);
            let faded_in = own.map_or(0.0, |chunk| if fades { faded(chunk) } else { 1.0 });
            let mut ancestors = (1..=7).filter_map(|up| Some((up, plot.ancestor(up)?)));
            let stand_in = ancestors.find_map(|(up, above)| Some((up, above, self.chunk(above)?)));
            for y in shown.min.y..shown.max.y {
                let start = IVec2::new(shown.min.x, y);
                let Some(first) = window.area.index_of(start) else { continue };
                let row = &mut indices[first..][..shown.size_px().x as usize];
                if let Some(own) = own {
                    row.copy_from_slice(&own.indices[index_in(plot, start)..][..row.len()]);
                }
                for (x, index) in (start.x..).zip(row).take_while(|_| faded_in < 1.0) {
                    if f32::from(BAYER[((y & 3) * 4 + (x & 3)) as usize]) >= 16.0 * faded_in {
                        *index = stand_in.map_or(fallback, |(up, above, indices)| {
                            indices[index_in(above, IVec2::new(x, y) >> up)]
                        });
                    }
                }
            }
        }
        indices
    }
}
