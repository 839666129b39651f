//! Runs bytecode, one call at a time.

use std::cmp::Reverse;

use naga::Span;

use super::{Bytecode, Op, Tape};
use crate::limits;

/// The memory of one run of some bytecode. Globals keep their values from call to call.
#[derive(Clone)]
pub struct Machine<'a> {
    pub(super) bytecode: &'a Bytecode,
    pub(super) memory: Vec<u32>,
    /// The first index that was out of bounds.
    pub out_of_bounds: Option<IndexOutOfBounds>,
    /// What marked bytecode has done. It stays empty for any other.
    pub tape: Tape,
}

/// An index past the end of a vector, matrix or array of `count` items.
#[derive(Clone)]
pub struct IndexOutOfBounds {
    pub index: i32,
    pub count: u32,
    pub span: Span,
}

/// A call ran out of steps. The span is the outermost loop that was still repeating.
#[derive(Debug)]
pub struct EndlessLoop(pub Span);

impl Bytecode {
    /// Returns a machine whose memory is in its initial state.
    pub fn start(&self) -> Machine<'_> {
        Machine {
            bytecode: self,
            memory: self.initial_memory.clone(),
            out_of_bounds: None,
            tape: Tape::default(),
        }
    }
}

impl Machine<'_> {
    /// Writes `words` to the start of a global. Does nothing if no entry uses that global.
    pub fn set(&mut self, global: &str, words: &[u32]) {
        if let Some(region) = self.bytecode.globals.get(global) {
            region.fill(&mut self.memory, words);
        }
    }

    /// Runs an entry, and returns its result, which is empty if there is no such entry. For each
    /// call of a host function, `on_host_call` gets that function's index and its arguments.
    pub fn call(
        &mut self,
        entry: &str,
        arguments: &[u32],
        on_host_call: &mut dyn FnMut(usize, &[u32]),
    ) -> Result<Vec<u32>, EndlessLoop> {
        match self.bytecode.marks.is_empty() {
            true => self.run::<false>(entry, arguments, on_host_call),
            false => self.run::<true>(entry, arguments, on_host_call),
        }
    }

    fn run<const IS_TAPED: bool>(
        &mut self,
        entry: &str,
        arguments: &[u32],
        on_host_call: &mut dyn FnMut(usize, &[u32]),
    ) -> Result<Vec<u32>, EndlessLoop> {
        let steps = if IS_TAPED { limits::TRACED_STEPS } else { limits::INTERPRETER_STEPS };
        let Some(function) = self.bytecode.entries.get(entry) else { return Ok(Vec::new()) };
        let (ops, memory) = (self.bytecode.ops.as_slice(), self.memory.as_mut_slice());
        function.arguments.fill(memory, arguments);
        if IS_TAPED {
            self.tape.begin(function.arguments.range(), memory);
        }
        macro_rules! at {
            ($address:expr) => {
                memory[$address as usize]
            };
        }
        let (mut next, mut call_stack) = (function.start, Vec::new());
        // This is the loop to blame if the steps run out. Of the loops that repeat in the second
        // half of the steps, it is the one in the shallowest call, and there the one that ends
        // last.
        let mut outermost_loop = None;
        for step in 0..steps {
            let op = &ops[next as usize];
            next = next.wrapping_add(1);
            if IS_TAPED {
                self.tape.record(op, memory, self.bytecode);
            }
            match *op {
                Op::Copy { to, from } => at!(to) = at!(from),
                Op::Unary { to, from, apply, .. } => at!(to) = apply(at!(from)),
                Op::Binary { to, from, apply, .. } => {
                    at!(to) = apply.apply(at!(from[0]), at!(from[1]))
                }
                Op::Select { to, condition, from } => {
                    at!(to) = at!(from[usize::from(at!(condition) != 0)])
                }
                Op::Load { to, pointer, offset } => at!(to) = at!(at!(pointer) + offset),
                Op::Store { from, pointer, offset } => at!(at!(pointer) + offset) = at!(from),
                Op::JumpUnless { condition, .. } if at!(condition) != 0 => {}
                Op::Jump(target) | Op::JumpUnless { target, .. } => {
                    if step >= steps / 2 && target < next {
                        let this_loop = (Reverse(call_stack.len()), next);
                        outermost_loop = outermost_loop.max(Some(this_loop));
                    }
                    next = target;
                }
                Op::CheckIndex { index, count } if at!(index) >= count => {
                    let span = self.bytecode.index_spans[&next];
                    let index = at!(index).cast_signed();
                    self.out_of_bounds.get_or_insert(IndexOutOfBounds { index, count, span });
                }
                Op::CheckIndex { .. } | Op::Mark(_) => {}
                Op::Call(start) => call_stack.push(std::mem::replace(&mut next, start)),
                Op::Return => match call_stack.pop() {
                    Some(after_call) => next = after_call,
                    None => {
                        if IS_TAPED {
                            self.tape.end(function.result.range());
                        }
                        return Ok(memory[function.result.range()].to_vec());
                    }
                },
                Op::HostCall { function, arguments } => {
                    on_host_call(function as usize, &memory[arguments.range()])
                }
            }
        }
        let span = outermost_loop.and_then(|(_, after)| self.bytecode.loop_spans.get(&after));
        Err(EndlessLoop(span.copied().unwrap_or_default()))
    }
}
