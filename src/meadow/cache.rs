//! A cache of painted chunks, whose capacity follows the size of the view.

use std::collections::HashMap;
use std::time::Instant;

use crate::render::Plot;

/// This many chunks take 11.5 MB. The cache grows past it only if one view and its surroundings
/// need more.
const MAX_CHUNKS: usize = 700;

pub struct CachedChunk {
    /// The palette index of each pixel, row by row.
    pub indices: Box<[u8]>,
    pub painted: Instant,
    /// The number of the last view that needed it, or 0 if it was only prefetched.
    last_needed: u64,
}

#[derive(Default)]
pub struct ChunkCache {
    chunks: HashMap<Plot, CachedChunk>,
    /// The number of the present view.
    views: u64,
    needed: Vec<Plot>,
    capacity: usize,
}

impl ChunkCache {
    pub fn get(&self, plot: Plot) -> Option<&CachedChunk> {
        self.chunks.get(&plot)
    }

    /// Records the chunks that the present view needs. The capacity becomes three such views, and
    /// `ahead` prefetched chunks.
    pub fn set_needed(&mut self, plots: &[Plot], ahead: usize) {
        self.views += 1;
        self.needed = plots.into();
        self.capacity = (3 * plots.len() + ahead).min(MAX_CHUNKS).max(plots.len() + ahead);
        for plot in plots {
            self.chunks.entry(*plot).and_modify(|chunk| chunk.last_needed = self.views);
        }
    }

    /// If the cache is full, evicts first what was prefetched and never shown, and then what was
    /// needed longest ago. It never evicts a chunk that `is_wanted`.
    pub fn insert(&mut self, plot: Plot, indices: &[u8], is_wanted: impl Fn(&Plot) -> bool) {
        let last_needed = if self.needed.contains(&plot) { self.views } else { 0 };
        let chunk = CachedChunk { indices: indices.into(), painted: Instant::now(), last_needed };
        self.chunks.insert(plot, chunk);
        while self.chunks.len() > self.capacity {
            let spare = self.chunks.iter().filter(|(plot, _)| !is_wanted(plot));
            let Some((&oldest, _)) =
                spare.min_by_key(|(_, chunk)| (chunk.last_needed, chunk.painted))
            else {
                break;
            };
            self.chunks.remove(&oldest);
        }
    }

    #[cfg(feature = "under-test")]
    pub fn bytes(&self) -> usize {
        self.chunks
            .values()
            .map(|chunk| chunk.indices.len() + size_of::<(Plot, CachedChunk)>())
            .sum()
    }
}
