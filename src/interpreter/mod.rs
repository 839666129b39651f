//! Runs functions of a validated WGSL module on the CPU.
//!
//! A figure's `rig` and `glyph` run once for each change. A driver takes seconds to compile what
//! this interpreter runs in a millisecond. It also runs `paint` for the first picture of new code,
//! to save the wait for the driver. There are two stages:
//!
//! 1. *Lowering* (`lowering`, `expressions`, `operators`, `math`) turns naga's tree into
//!    [`Bytecode`], a flat list of operations on single 32-bit *words*.
//! 2. Either `machine` runs one call at a time, or `simd` runs 16 calls at once. One *step* of
//!    either runs one operation, and a limit on the steps ends an endless loop.
//!
//! `symbolic` runs a call on unknown arguments instead. Its result is a [`Graph`] of the operations
//! that the call would do, which `program::optimize` works on.
//!
//! Bytecode may be lowered (by `marking`) with `marks`, which say what code each operation comes from. A machine then keeps a
//! `tape` of every float that it computes, from which `program::trace` finds the lines that made a result.
//!
//! WGSL has no recursion, so there is no stack of values: every value has a fixed *address*, which
//! is an index into one array of words. A vector, matrix, array or struct is its scalars in order,
//! with no padding, and a pointer is a word that holds an address.
//!
//! An *entry* is a function that Rust can call by name. A *host function* is a WGSL function whose
//! calls are reported to Rust with their arguments, which is how `rig` and `glyph` give their
//! output.

mod expressions;
mod graph;
mod lowering;
mod machine;
mod marking;
mod marks;
mod math;
mod operators;
mod scalar_op;
mod simd;
mod symbolic;
mod tape;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use naga::Span;

pub use graph::{Graph, Node, NodeId};
pub use machine::{EndlessLoop, IndexOutOfBounds, Machine};
pub use marks::{MarkKind, TraceMark, TracedVariable, ValueShape};
use scalar_op::BinaryFn;
pub use scalar_op::ScalarOp;
pub use simd::LANES;
pub use symbolic::SymbolicRun;
pub use tape::{Tape, TapeEvent, TapeNode, TapedHostCall};

/// The index of one word of memory.
type Addr = u32;
/// Where each scalar of a value is. The scalars need not be next to each other.
type Addrs = Vec<Addr>;

/// One operation. It reads the words at its addresses, and writes the word at `to`, if it has one.
#[derive(Clone, Copy)]
enum Op {
    Copy { to: Addr, from: Addr },
    Unary { to: Addr, from: Addr, op: ScalarOp, apply: fn(u32) -> u32 },
    Binary { to: Addr, from: [Addr; 2], op: ScalarOp, apply: BinaryFn },
    // `Select` takes `from[1]` if the condition is true, and `from[0]` if not.
    Select { to: Addr, condition: Addr, from: [Addr; 2] },
    // `Load` and `Store` reach the word that is `offset` past the address held at `pointer`.
    Load { to: Addr, pointer: Addr, offset: u32 },
    Store { from: Addr, pointer: Addr, offset: u32 },
    // Jumps and calls hold the index of the operation to go to.
    Jump(u32),
    JumpUnless { condition: Addr, target: u32 },
    Call(u32),
    Return,
    // `CheckIndex` only records an index that is out of bounds. Other operations clamp it.
    CheckIndex { index: Addr, count: u32 },
    // `function` is an index into the list of host functions that lowering was given.
    HostCall { function: u32, arguments: Region },
    // `Mark` holds an index into the bytecode's marks, and only a tape heeds it.
    Mark(u32),
}

/// A function's first operation, and where its arguments and its result are in memory.
#[derive(Clone, Copy)]
struct LoweredFn {
    start: u32,
    arguments: Region,
    result: Region,
}

/// A run of consecutive words.
#[derive(Clone, Copy)]
struct Region {
    first: Addr,
    count: u32,
}

impl Region {
    fn addresses(self) -> Addrs {
        (self.first..self.first + self.count).collect()
    }

    fn fill(self, memory: &mut [u32], words: &[u32]) {
        memory[self.range()].iter_mut().zip(words).for_each(|(to, from)| *to = *from);
    }

    fn range(self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

/// Some entries of a module, and all that they call, after lowering.
#[derive(Default)]
pub struct Bytecode {
    ops: Vec<Op>,
    /// The memory before anything has run: constants, initial values of globals, and zeros.
    initial_memory: Vec<u32>,
    entries: HashMap<String, LoweredFn>,
    globals: HashMap<String, Region>,
    /// The `private` globals, which are those that the code can change.
    mutable_globals: Vec<Region>,
    /// The local variables and the result of each function.
    locals: Vec<Region>,
    /// The source of each loop, by the index of the operation after its jump back.
    loop_spans: HashMap<u32, Span>,
    /// The source of each indexing expression, by the index of the operation after its check.
    index_spans: HashMap<u32, Span>,
    pub marks: Vec<TraceMark>,
}

/// A construct that WGSL allows but that the interpreter cannot run.
#[derive(Debug)]
pub struct Unsupported {
    pub what: String,
    pub span: Span,
}
