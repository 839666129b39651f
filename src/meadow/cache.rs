//! The chunks that have been painted, within a number that follows the view's size.

use std::collections::HashMap;
use std::time::Instant;

use crate::render::Plot;

/// 11.5 MB. Only a view that needs more than half of these goes past it.
const MOST_CHUNKS: usize = 700;

pub struct Chunk {
    pub indexes: Box<[u8]>,
    pub painted: Instant,
    /// The last view that needed it. 0 if it was only fetched ahead.
    used: u64,
}

#[derive(Default)]
pub struct Cache {
    chunks: HashMap<Plot, Chunk>,
    views: u64,
    needed: Vec<Plot>,
    capacity: usize,
}

impl Cache {
    pub fn get(&self, plot: Plot) -> Option<&Chunk> {
        self.chunks.get(&plot)
    }

    /// Notes what the present view needs, and leaves room for as much again and what lies ahead.
    pub fn need(&mut self, plots: &[Plot], ahead: usize) {
        self.views += 1;
        self.needed = plots.into();
        self.capacity = (3 * plots.len() + ahead).min(MOST_CHUNKS).max(plots.len() + ahead);
        for plot in plots {
            self.chunks.entry(*plot).and_modify(|chunk| chunk.used = self.views);
        }
    }

    /// Evicts what was fetched ahead and never shown, and then what was needed longest ago, but
    /// nothing that `is_wanted` still.
    pub fn insert(&mut self, plot: Plot, indexes: &[u8], is_wanted: impl Fn(&Plot) -> bool) {
        let used = if self.needed.contains(&plot) { self.views } else { 0 };
        self.chunks.insert(plot, Chunk { indexes: indexes.into(), painted: Instant::now(), used });
        while self.chunks.len() > self.capacity {
            let spare = self.chunks.iter().filter(|(plot, _)| !is_wanted(plot));
            let Some((&oldest, _)) = spare.min_by_key(|(_, chunk)| (chunk.used, chunk.painted))
            else {
                break;
            };
            self.chunks.remove(&oldest);
        }
    }

    pub fn bytes(&self) -> usize {
        self.chunks.values().map(|chunk| chunk.indexes.len() + size_of::<(Plot, Chunk)>()).sum()
    }
}
