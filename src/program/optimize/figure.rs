//! A whole figure's optimized code: its kernel, and what the CPU must give that for each pose.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use naga::Module;

use super::hook::{HookGraph, hook_graphs};
use super::intervals::{IntervalProgram, IntervalRegisters};
use super::skip_grid::{self, BoundedShape, SkipDetail, SkipGrid, SkipGridPlace};
use super::wgsl::{WrittenHook, with_preloading, write_hook};
use crate::diagnostic::Logged;
use crate::interpreter::{Bytecode, NodeId};
use crate::program::link::engine;
use crate::program::link::kernel::UntakenBranches;
use crate::program::link::loops;
use crate::program::link::parts::LinkedPart;
use crate::program::syntax::{ir, listing::Listing};
use crate::view::Bounds;

/// The room in `mq_hoisted`.
const MAX_HOISTED_WORDS: usize = 4 * 4000;
/// A skip grid is built to hold for about so many more frames of a drag.
const FRAMES_AHEAD: f32 = 8.0;
/// A value that has changed by more than this share of itself has jumped, and gets no leeway.
const MAX_DRIFT: f32 = 0.02;

pub struct OptimizedFigure {
    /// The kernel `Walk`, with the optimized code in place of the author's.
    module: Arc<Module>,
    /// Its text, and how many vectors of `mq_hoisted` it reads.
    wgsl: String,
    hoisted_vectors: usize,
    preloading_module: OnceLock<Option<Arc<Module>>>,
    /// The `shape` of the wearer, and of each part that has one.
    shapes: Vec<OptimizedShape>,
}

struct OptimizedShape {
    hook: HookGraph,
    hoisted: IndexSet<NodeId>,
    intervals: IntervalProgram,
}

/// The uniform nodes of one pose.
pub struct HoistedValues {
    /// The contents of `mq_hoisted.words`.
    pub words: Vec<u32>,
    /// The word of every node of each `shape`.
    shape_nodes: Vec<Vec<u32>>,
}

/// A skip grid, and the poses for which it holds.
pub struct ProvenSkips {
    pub grid: SkipGrid,
    /// The hoisted words that the grid was built for, and how far each may differ.
    words: Vec<u32>,
    leeways: Vec<f32>,
}

impl ProvenSkips {
    pub fn holds_for(&self, values: &HoistedValues, bounds: Bounds, detail: SkipDetail) -> bool {
        let is_within = |((&old, &new), &leeway): ((&u32, &u32), &f32)| {
            old == new
                || (leeway > 0.0 && (f32::from_bits(new) - f32::from_bits(old)).abs() < leeway)
        };
        let covered = self.grid.place.bounds();
        self.grid.place.detail >= detail
            && covered.joined(bounds) == covered
            && self.words.iter().zip(&values.words).zip(&self.leeways).all(is_within)
    }
}

impl OptimizedFigure {
    /// Optimizes the wrappers that `bytecode` has lowered from `module`, if all of them have graphs.
    pub fn new(
        module: &Module,
        bytecode: &Bytecode,
        parts: &[LinkedPart],
        has_tubes: bool,
        layers: crate::program::link::layers::Layers,
    ) -> Option<Self> {
        let (mut code, mut shapes, mut words) = (String::new(), Vec::new(), 0);
        for hook in hook_graphs(module, bytecode, &engine::shape_wrappers(parts))? {
            let WrittenHook { text, hoisted } = write_hook(&hook, words);
            code += &text;
            words += hoisted.len();
            shapes.push(OptimizedShape { intervals: IntervalProgram::new(&hook), hook, hoisted });
        }
        if words > MAX_HOISTED_WORDS {
            return None;
        }
        let guard_words = shapes[0].hook.guards.len().div_ceil(32);
        let wgsl = engine::optimized(&code, parts, has_tubes, layers, guard_words);
        let (module, hoisted_vectors) = (checked_module(&wgsl)?, words.div_ceil(4));
        Some(Self { module, wgsl, hoisted_vectors, preloading_module: OnceLock::new(), shapes })
    }

    /// Returns the module of the kernel `Walk`. For a driver that pays for each read even in a branch
    /// that is not taken, the kernel reads all its hoisted values at its start.
    pub fn module(&self, branches: UntakenBranches) -> &Arc<Module> {
        let preloading = || checked_module(&with_preloading(&self.wgsl, self.hoisted_vectors));
        let is_wanted = branches == UntakenBranches::Run && self.hoisted_vectors > 0;
        let wanted = is_wanted.then(|| self.preloading_module.get_or_init(preloading).as_ref());
        wanted.flatten().unwrap_or(&self.module)
    }

    /// Works out the uniform nodes from the knob buffer's words and the phase after them.
    pub fn hoist(&self, frame_words: &[u32]) -> HoistedValues {
        let mut values = HoistedValues { words: Vec::new(), shape_nodes: Vec::new() };
        for OptimizedShape { hook, hoisted, .. } in &self.shapes {
            let nodes = hook.graph.uniform_words(frame_words);
            values.words.extend(hoisted.iter().map(|id| nodes[id.index()]));
            values.shape_nodes.push(nodes);
        }
        values
    }

    #[cfg(test)]
    pub fn wearer_graph(&self) -> (&crate::interpreter::Graph, NodeId) {
        (&self.shapes[0].hook.graph, self.shapes[0].hook.result)
    }

    /// Returns how many words the kernel reads from a cell of a skip grid.
    pub fn words_per_cell(&self) -> usize {
        skip_grid::words_per_cell(&self.shapes[0].hook, self.shapes.len() - 1)
    }

    /// Returns whether a skip grid could spare the kernel anything.
    pub fn can_skip(&self) -> bool {
        self.words_per_cell() > 0
    }

    /// Builds the skip grid of a pose. `last_words` are the hoisted words in the frame
    /// before, if this one is part of a drag. Each value that is drifting is then given leeway, so
    /// that the grid holds for the next frames too.
    pub fn prove_skips(
        &self,
        values: &HoistedValues,
        last_words: Option<&[u32]>,
        bounds: Bounds,
        detail: SkipDetail,
    ) -> ProvenSkips {
        let words = values.words.clone();
        let mut drifts = last_words.unwrap_or(&words).iter().zip(&words);
        let (mut leeways, mut shapes) = (Vec::new(), Vec::new());
        for (OptimizedShape { hook, hoisted, intervals: program }, nodes) in
            self.shapes.iter().zip(&values.shape_nodes)
        {
            let mut by_node = vec![0.0; nodes.len()];
            for (&id, (&last, &now)) in hoisted.iter().zip(drifts.by_ref()) {
                let (last, now) = (f32::from_bits(last), f32::from_bits(now));
                let drift = (now - last).abs();
                if hook.graph.kind(id) == naga::ScalarKind::Float && drift.is_finite() {
                    by_node[id.index()] = (FRAMES_AHEAD * drift)
                        .min(MAX_DRIFT * now.abs().max(bounds.size_m().max_element().min(1.0)));
                }
                leeways.push(by_node[id.index()]);
            }
            shapes.push(BoundedShape {
                hook,
                program,
                registers: IntervalRegisters::new(&hook.graph, nodes, &by_node),
            });
        }
        ProvenSkips {
            grid: SkipGrid::new(SkipGridPlace::around(bounds, detail), &shapes),
            words,
            leeways,
        }
    }
}

fn checked_module(wgsl: &str) -> Option<Arc<Module>> {
    let mut listing = Listing::default();
    listing.push_generated(wgsl);
    // naga refuses a few things with constants that it allows with variables.
    let parsed =
        naga::front::wgsl::parse_str(&listing.text).map_err(|it| it.emit_to_string(&listing.text));
    let mut module = parsed.or_log("read the optimized code")?;
    ir::validate(&module).or_log("check the optimized code")?;
    loops::impose_budget(&mut module, &listing);
    Some(module.into())
}
