//! Runs bytecode symbolically, which turns a function into a [`Graph`].
//!
//! Each word of memory holds a node. Calls are followed, and so loops are unrolled. At a branch whose
//! condition is no constant, the run splits into two *paths*. The path that is furthest behind
//! always goes next, so paths meet again, and the variables in which they differ become selects.

use std::collections::BTreeSet;
use std::sync::Arc;

use naga::ScalarKind::{self, Bool, Uint};
use naga::{BinaryOperator, MathFunction};

use super::graph::{Graph, Node, NodeId};
use super::scalar_op::ScalarOp;
use super::{Addr, Bytecode, Op, Region};

const PAGE_WORDS: usize = 64;
/// These bound the time that is spent on a loop which never ends.
const MAX_STEPS: u32 = 1_000_000;
const MAX_PATHS: usize = 256;
const MAX_NODES: usize = 100_000;
/// The most places that a pointer with a computed index may point to.
const MAX_POINTER_CASES: usize = 64;
const RETURNED: u32 = u32::MAX;

/// Why a function has no graph.
#[derive(Debug)]
pub enum Untraceable {
    /// A loop's count is not fixed, or is very large.
    TooLong,
    LargeArray,
    HostCall,
    NotLowered,
}

/// Memory whose copies share the pages that neither has written. A word that is `None` still has
/// its initial value.
#[derive(Clone)]
struct PagedMemory(Vec<Arc<[Option<NodeId>; PAGE_WORDS]>>);

/// One way through a function.
#[derive(Clone)]
struct BranchPath {
    next: u32,
    /// The conditions under which it is taken, from the outermost on.
    conditions: Vec<NodeId>,
    memory: PagedMemory,
}

/// One symbolic run of some bytecode. Globals keep their values from call to call.
pub struct SymbolicRun<'a> {
    pub graph: Graph,
    bytecode: &'a Bytecode,
    /// The global whose words are the first of the frame's inputs.
    frame_words: Option<Region>,
    /// Whether each word can be read after the branch that wrote it.
    is_variable: Vec<bool>,
    memory: PagedMemory,
    /// The words of globals that the calls of [`Self::call`] have changed.
    pub changed_globals: BTreeSet<Addr>,
    steps: u32,
}

impl PagedMemory {
    fn get(&self, address: Addr) -> Option<NodeId> {
        self.0[address as usize / PAGE_WORDS][address as usize % PAGE_WORDS]
    }

    fn set(&mut self, address: Addr, value: NodeId) {
        let page = Arc::make_mut(&mut self.0[address as usize / PAGE_WORDS]);
        page[address as usize % PAGE_WORDS] = Some(value);
    }

    /// Returns the addresses at which two memories differ.
    fn differences(&self, other: &Self) -> Vec<Addr> {
        let pages = (0..self.0.len()).filter(|&at| !Arc::ptr_eq(&self.0[at], &other.0[at]));
        let addresses =
            pages.flat_map(|at| (at * PAGE_WORDS) as Addr..((at + 1) * PAGE_WORDS) as Addr);
        addresses.filter(|&address| self.get(address) != other.get(address)).collect()
    }
}

impl<'a> SymbolicRun<'a> {
    /// Starts a run in which the words of the global `frame_words` are unknown, but uniform.
    pub fn new(bytecode: &'a Bytecode, frame_words: &str) -> Self {
        let words = bytecode.initial_memory.len();
        let mut is_variable = vec![false; words];
        for region in bytecode.locals.iter().chain(&bytecode.mutable_globals) {
            is_variable[region.range()].fill(true);
        }
        let blank_page = Arc::new([None; PAGE_WORDS]);
        Self {
            graph: Graph::default(),
            bytecode,
            frame_words: bytecode.globals.get(frame_words).copied(),
            is_variable,
            memory: PagedMemory(vec![blank_page; words.div_ceil(PAGE_WORDS)]),
            changed_globals: BTreeSet::new(),
            steps: 0,
        }
    }

    /// Makes a scalar global hold the word at `index` of the frame's inputs.
    pub fn bind(&mut self, global: &str, index: u32) {
        if let Some(region) = self.bytecode.globals.get(global) {
            let word = self.frame_word(index);
            self.memory.set(region.first, word);
        }
    }

    /// Makes these words of globals hold [`Node::LeftOver`].
    pub fn forget(&mut self, addresses: &BTreeSet<Addr>) {
        let left_over = self.graph.add(Node::LeftOver);
        addresses.iter().for_each(|&address| self.memory.set(address, left_over));
    }

    /// Runs an entry whose arguments have scalars of these types, and returns the scalars of its
    /// result.
    pub fn call(&mut self, entry: &str, kinds: &[ScalarKind]) -> Result<Vec<NodeId>, Untraceable> {
        let Some(function) = self.bytecode.entries.get(entry) else {
            return Err(Untraceable::NotLowered);
        };
        let mut memory = self.memory.clone();
        for (index, &kind) in (0..).zip(kinds) {
            memory
                .set(function.arguments.first + index, self.graph.add(Node::Argument(index, kind)));
        }
        let memory = self.run(function.start, memory)?;
        let before = std::mem::replace(&mut self.memory, memory.clone());
        let globals = self.bytecode.mutable_globals.iter().flat_map(|it| it.addresses());
        self.changed_globals.extend(globals.filter(|&at| before.get(at) != memory.get(at)));
        Ok(function.result.addresses().into_iter().map(|at| self.read(&memory, at)).collect())
    }

    fn frame_word(&mut self, index: u32) -> NodeId {
        let index = self.graph.add(Node::Constant(index, Uint));
        self.graph.add(Node::FrameWord(index, Uint))
    }

    /// Returns an address's index among the frame's inputs, if it is one of them.
    fn frame_index(&self, address: Addr) -> Option<u32> {
        let Region { first, count } = self.frame_words?;
        address.checked_sub(first).filter(|&index| index < count)
    }

    fn read(&mut self, memory: &PagedMemory, address: Addr) -> NodeId {
        memory.get(address).unwrap_or_else(|| match self.frame_index(address) {
            Some(index) => self.frame_word(index),
            None => {
                let word = self.bytecode.initial_memory[address as usize];
                self.graph.add(Node::Constant(word, Uint))
            }
        })
    }

    /// Runs a function until all its paths have returned.
    fn run(&mut self, start: u32, memory: PagedMemory) -> Result<PagedMemory, Untraceable> {
        let mut path = BranchPath { next: start, conditions: Vec::new(), memory };
        let mut waiting: Vec<BranchPath> = Vec::new();
        loop {
            if let Some(last) = waiting.iter().rposition(|other| other.next == path.next) {
                path = self.merged(waiting.remove(last), path);
            } else if let Some(behind) = waiting.iter_mut().rfind(|other| other.next < path.next) {
                std::mem::swap(behind, &mut path);
            } else if path.next == RETURNED {
                return Ok(path.memory);
            } else {
                if waiting.is_empty() {
                    path.conditions.clear();
                }
                waiting.extend(self.step(&mut path)?);
                self.steps += 1;
                let is_too_long = self.steps > MAX_STEPS || self.graph.node_count() > MAX_NODES;
                if is_too_long || waiting.len().max(path.conditions.len()) > MAX_PATHS {
                    return Err(Untraceable::TooLong);
                }
            }
        }
    }

    /// Runs one operation. At a branch, returns the path that jumps.
    fn step(&mut self, path: &mut BranchPath) -> Result<Option<BranchPath>, Untraceable> {
        let op = self.bytecode.ops[path.next as usize];
        path.next += 1;
        let memory = &path.memory;
        let (to, value) = match op {
            Op::Copy { to, from } => (to, self.read(memory, from)),
            Op::Unary { to, from, op, .. } => {
                let operand = self.read(memory, from);
                (to, self.graph.unary(op, operand))
            }
            Op::Binary { to, from, op, .. } => {
                let [a, b] = from.map(|address| self.read(memory, address));
                (to, self.graph.binary(op, a, b))
            }
            Op::Select { to, condition, from: [no, yes] } => {
                let [condition, no, yes] = [condition, no, yes].map(|it| self.read(memory, it));
                (to, self.graph.select(condition, no, yes))
            }
            Op::Load { to, pointer, offset } => {
                let pointer = self.read(memory, pointer);
                (to, self.load(memory, pointer, offset)?)
            }
            Op::Store { from, pointer, offset } => {
                let [value, pointer] = [from, pointer].map(|address| self.read(memory, address));
                for target in self.targets(pointer)? {
                    let old = self.read(&path.memory, target + offset);
                    let new = self.if_pointing_at(pointer, target, old, value);
                    path.memory.set(target + offset, new);
                }
                return Ok(None);
            }
            Op::JumpUnless { condition, target } => {
                let condition = self.read(memory, condition);
                return Ok(self.branch(path, condition, target));
            }
            Op::Jump(target) => {
                path.next = target;
                return Ok(None);
            }
            Op::Return => {
                path.next = RETURNED;
                return Ok(None);
            }
            Op::Call(start) => {
                let memory = std::mem::replace(&mut path.memory, PagedMemory(Vec::new()));
                path.memory = self.run(start, memory)?;
                return Ok(None);
            }
            Op::CheckIndex { .. } | Op::Mark(_) => return Ok(None),
            Op::HostCall { .. } => return Err(Untraceable::HostCall),
        };
        path.memory.set(to, value);
        Ok(None)
    }

    fn branch(&mut self, path: &mut BranchPath, stays: NodeId, target: u32) -> Option<BranchPath> {
        if let Some(word) = self.graph.word(stays) {
            path.next = if word == 0 { target } else { path.next };
            return None;
        }
        let mut jumping = BranchPath { next: target, ..path.clone() };
        jumping.conditions.push(self.graph.unary(ScalarOp::NOT, stays));
        path.conditions.push(self.graph.as_kind(stays, Bool));
        Some(jumping)
    }

    /// Joins two paths that have come to the same operation.
    fn merged(&mut self, a: BranchPath, mut b: BranchPath) -> BranchPath {
        let shared = a.conditions.iter().zip(&b.conditions).take_while(|(a, b)| a == b).count();
        let (of_a, of_b) = (&a.conditions[shared..], b.conditions.split_off(shared));
        let truth = self.graph.add(Node::Constant(1, Bool));
        let [all_a, all_b] = [of_a, &of_b].map(|conditions| {
            conditions.iter().fold(truth, |all, &it| self.graph.binary(ScalarOp::AND, all, it))
        });
        // Paths that parted at one branch are told apart by that branch alone.
        let parting = of_a.first().zip(of_b.first());
        let parting = parting.filter(|&(&a, &b)| self.graph.unary(ScalarOp::NOT, a) == b);
        let is_a = parting.map_or(all_a, |(&a, _)| a);
        for address in a.memory.differences(&b.memory) {
            if self.is_variable[address as usize] {
                let [in_a, in_b] = [&a.memory, &b.memory].map(|it| self.read(it, address));
                b.memory.set(address, self.graph.select(is_a, in_b, in_a));
            }
        }
        if parting.is_none() || of_a.len() + of_b.len() > 2 {
            b.conditions.push(self.graph.binary(ScalarOp::OR, all_a, all_b));
        }
        b
    }

    fn load(
        &mut self,
        memory: &PagedMemory,
        pointer: NodeId,
        offset: u32,
    ) -> Result<NodeId, Untraceable> {
        let lowest = self.lowest_target(pointer);
        if let Some(index) = self.frame_index(lowest).filter(|_| !self.graph.is_varying(pointer)) {
            let shift = index.wrapping_sub(lowest).wrapping_add(offset);
            let shift = self.graph.add(Node::Constant(shift, Uint));
            let index =
                self.graph.binary(ScalarOp::Binary(BinaryOperator::Add, Uint), pointer, shift);
            return Ok(self.graph.add(Node::FrameWord(index, Uint)));
        }
        let mut value = None;
        for target in self.targets(pointer)? {
            let there = self.read(memory, target + offset);
            value = Some(value.map_or(there, |it| self.if_pointing_at(pointer, target, it, there)));
        }
        value.ok_or(Untraceable::LargeArray)
    }

    fn if_pointing_at(&mut self, pointer: NodeId, target: Addr, no: NodeId, yes: NodeId) -> NodeId {
        let target = self.graph.add(Node::Constant(target, Uint));
        let is_there =
            self.graph.binary(ScalarOp::Binary(BinaryOperator::Equal, Uint), pointer, target);
        self.graph.select(is_there, no, yes)
    }

    /// Returns the address that a pointer holds when all its computed indexes are 0.
    fn lowest_target(&self, pointer: NodeId) -> Addr {
        match self.graph[pointer] {
            Node::Constant(word, _) => word,
            Node::Binary(ScalarOp::Binary(BinaryOperator::Add, _), terms) => {
                terms.into_iter().map(|term| self.lowest_target(term)).sum()
            }
            _ => 0,
        }
    }

    /// Returns every value that a pointer can have. It is a sum of a constant and of clamped
    /// indexes times their strides.
    fn targets(&self, pointer: NodeId) -> Result<BTreeSet<u32>, Untraceable> {
        let targets = match self.graph[pointer] {
            Node::Constant(word, _) => BTreeSet::from([word]),
            Node::Binary(ScalarOp::Math(MathFunction::Min, _), [_, limit]) => {
                let limit = self.graph.word(limit).ok_or(Untraceable::LargeArray)?;
                (0..=limit).take(MAX_POINTER_CASES + 1).collect()
            }
            Node::Binary(op, [a, b]) if let Some(apply) = op.binary_fn() => {
                let (a, b) = (self.targets(a)?, self.targets(b)?);
                a.iter().flat_map(|&a| b.iter().map(move |&b| apply.apply(a, b))).collect()
            }
            _ => return Err(Untraceable::LargeArray),
        };
        if targets.len() > MAX_POINTER_CASES { Err(Untraceable::LargeArray) } else { Ok(targets) }
    }
}
