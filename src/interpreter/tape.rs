//! Records a run of marked bytecode: each float that it computes, with its derivatives by its operands.

use std::ops::Range;

use naga::{BinaryOperator, MathFunction, ScalarKind};

use super::{Addr, Bytecode, MarkKind, Op, ScalarOp};

/// The index that stands for no node.
const NONE: u32 = u32::MAX;

/// One float that a run has computed.
#[derive(Clone, Copy)]
pub struct TapeNode {
    pub value: f32,
    /// The operands' nodes, each with the derivative by it.
    inputs: [(u32, f32); 2],
    pub frame: u32,
    /// The mark of the code that computed it.
    pub mark: u32,
    /// How many events came before it.
    pub time: u32,
    /// Whether it depends on the point that the run was given.
    pub varies: bool,
    /// Whether it varies by way of a square root, a `min` or a `max`, as distances do.
    pub is_distance: bool,
    /// Whether it is part of a vector of two or three floats that is taken for a point.
    pub is_coordinate: bool,
    /// Whether it is part of a vector of three or four floats, or made from one lane by lane, as colours are.
    pub is_lane: bool,
    /// Whether it only passes its operand on.
    pub is_copy: bool,
}

impl TapeNode {
    /// Returns the operands that have nodes, each with the derivative by it.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, f32)> + use<> {
        self.inputs
            .into_iter()
            .filter(|(node, _)| *node != NONE)
            .map(|(node, slope)| (node as usize, slope))
    }
}

/// One call of a function.
#[derive(Clone, Copy)]
pub struct TapeFrame {
    /// The caller's frame. An entry has none.
    pub caller: Option<u32>,
    /// The marks of the call, and of the function that it calls.
    pub call_mark: u32,
    pub function_mark: u32,
    pub first_node: usize,
    /// How many events came before it.
    pub time: u32,
}

/// A mark that a run has passed. For a variable, `words` are its value among the tape's own words.
#[derive(Clone)]
pub struct TapeEvent {
    pub frame: u32,
    pub mark: u32,
    pub words: Range<usize>,
}

#[derive(Clone)]
pub struct TapedHostCall {
    /// Its index among the host functions.
    pub function: usize,
    pub frame: u32,
    pub words: Vec<u32>,
    /// The nodes of those arguments that have one.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Tape {
    pub nodes: Vec<TapeNode>,
    pub frames: Vec<TapeFrame>,
    pub host_calls: Vec<TapedHostCall>,
    /// Whether `events` and `words` are recorded too.
    pub keeps_events: bool,
    pub events: Vec<TapeEvent>,
    pub words: Vec<u32>,
    /// The node of each word of the last entry's result, if it has one.
    pub result: Vec<Option<usize>>,
    /// How many of the next entry's arguments are the point. They get the first nodes of its run.
    pub point_words: usize,
    /// The node of each word of memory.
    node_at: Vec<u32>,
    frame: Option<u32>,
    mark: u32,
}

/// Returns the derivative of `apply` at `x`, by central differences.
fn slope_of(apply: impl Fn(u32) -> u32, x: f32) -> f32 {
    let step = 1e-3 * x.abs().max(1e-2);
    let [low, high] = [x - step, x + step].map(|x| f32::from_bits(apply(x.to_bits())));
    (high - low) / (2.0 * step)
}

impl Tape {
    /// Forgets all that has been recorded.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.frames.clear();
        self.host_calls.clear();
        self.events.clear();
        self.words.clear();
    }

    /// Returns a frame and those of its callers, innermost first.
    pub fn stack(&self, frame: u32) -> impl Iterator<Item = (u32, TapeFrame)> {
        let frames =
            std::iter::successors(Some(frame), |&frame| self.frames[frame as usize].caller);
        frames.map(|frame| (frame, self.frames[frame as usize]))
    }

    /// Returns a word's node. A global may still name one of a run that has been forgotten.
    fn node(&self, address: Addr) -> Option<(u32, &TapeNode)> {
        let index = self.node_at[address as usize];
        Some((index, self.nodes.get(index as usize)?))
    }

    fn new_node(&self, word: u32, mark: u32) -> TapeNode {
        let (value, frame, time) =
            (f32::from_bits(word), self.frame.unwrap_or(0), self.events.len() as u32);
        let [varies, is_distance, is_coordinate, is_lane, is_copy] = [false; 5];
        TapeNode {
            value,
            inputs: [(NONE, 0.0); 2],
            frame,
            mark,
            time,
            varies,
            is_distance,
            is_coordinate,
            is_lane,
            is_copy,
        }
    }

    fn push(&mut self, to: Addr, node: TapeNode) {
        self.node_at[to as usize] = self.nodes.len() as u32;
        self.nodes.push(node);
    }

    /// Returns a node that passes on the word at `address`.
    fn copy_of(&self, address: Addr, memory: &[u32], mark: u32) -> TapeNode {
        let new = TapeNode { is_copy: true, ..self.new_node(memory[address as usize], mark) };
        let Some((index, &TapeNode { varies, is_distance, is_coordinate, is_lane, .. })) =
            self.node(address)
        else {
            return new;
        };
        TapeNode {
            inputs: [(index, 1.0), (NONE, 0.0)],
            varies,
            is_distance,
            is_coordinate,
            is_lane,
            ..new
        }
    }

    pub(super) fn begin(&mut self, arguments: Range<usize>, memory: &[u32]) {
        self.node_at.resize(memory.len(), NONE);
        self.node_at[arguments.clone()].fill(NONE);
        self.frame = None;
        for address in arguments.take(std::mem::take(&mut self.point_words)) {
            let node = self.new_node(memory[address], 0);
            self.push(
                address as Addr,
                TapeNode {
                    varies: true,
                    is_coordinate: true,
                    frame: self.frames.len() as u32,
                    ..node
                },
            );
        }
    }

    pub(super) fn end(&mut self, result: Range<usize>) {
        self.result = result.map(|address| Some(self.node(address as Addr)?.0 as usize)).collect();
    }

    /// Records an operation that is about to run.
    pub(super) fn record(&mut self, op: &Op, memory: &[u32], bytecode: &Bytecode) {
        let at = |address: Addr| memory[address as usize];
        let (to, from) = match *op {
            Op::Copy { to, from } => (to, from),
            Op::Select { to, condition, from } => (to, from[usize::from(at(condition) != 0)]),
            Op::Load { to, pointer, offset } => (to, at(pointer) + offset),
            Op::Store { from, pointer, offset } => (at(pointer) + offset, from),
            Op::Unary { to, from, op, apply } => {
                let x = f32::from_bits(at(from));
                let slope = || match op {
                    ScalarOp::NEGATE => -1.0,
                    ScalarOp::ABS => x.signum(),
                    ScalarOp::SATURATE => f32::from(x > 0.0 && x < 1.0),
                    ScalarOp::Math(MathFunction::Sqrt, _) => 0.5 / x.sqrt().max(1e-12),
                    ScalarOp::Math(MathFunction::Fract, _) => 1.0,
                    ScalarOp::Math(
                        MathFunction::Floor
                        | MathFunction::Ceil
                        | MathFunction::Round
                        | MathFunction::Trunc
                        | MathFunction::Sign,
                        _,
                    ) => 0.0,
                    ScalarOp::Convert(..) => 1.0,
                    _ => slope_of(apply, x),
                };
                return self.computed(
                    to,
                    op,
                    || (apply(at(from)), [(from, slope()), (from, 0.0)]),
                    bytecode,
                );
            }
            Op::Binary { to, from, op, apply } => {
                let [a, b] = from.map(|address| f32::from_bits(at(address)));
                let slopes = || match op {
                    ScalarOp::ADD => [1.0, 1.0],
                    ScalarOp::SUBTRACT => [1.0, -1.0],
                    ScalarOp::MULTIPLY => [b, a],
                    ScalarOp::DIVIDE => [1.0 / b, -a / (b * b)],
                    ScalarOp::MIN => [a <= b, a > b].map(f32::from),
                    ScalarOp::MAX => [a >= b, a < b].map(f32::from),
                    ScalarOp::Binary(BinaryOperator::Modulo, _) => [1.0, 0.0],
                    ScalarOp::Math(MathFunction::Step, _) => [0.0; 2],
                    _ => [
                        slope_of(|x| apply.apply(x, b.to_bits()), a),
                        slope_of(|y| apply.apply(a.to_bits(), y), b),
                    ],
                };
                let result = || {
                    (
                        apply.apply(a.to_bits(), b.to_bits()),
                        [(from[0], slopes()[0]), (from[1], slopes()[1])],
                    )
                };
                return self.computed(to, op, result, bytecode);
            }
            Op::Mark(mark) => return self.pass(mark, memory, bytecode),
            Op::Return => {
                let left = self.frame.map(|frame| self.frames[frame as usize]);
                (self.frame, self.mark) =
                    left.map_or((None, 0), |left| (left.caller, left.call_mark));
                return;
            }
            Op::HostCall { function, arguments } => {
                let nodes = arguments
                    .range()
                    .filter_map(|at| Some(self.node(at as Addr)?.0 as usize))
                    .collect();
                let (words, frame) = (memory[arguments.range()].into(), self.frame.unwrap_or(0));
                return self.host_calls.push(TapedHostCall {
                    function: function as usize,
                    frame,
                    words,
                    nodes,
                });
            }
            Op::Jump(_) | Op::JumpUnless { .. } | Op::Call(_) | Op::CheckIndex { .. } => return,
        };
        self.node_at[to as usize] = self.node_at[from as usize];
    }

    /// Records arithmetic. `result` gives its value, and its operands with the derivatives by them.
    fn computed(
        &mut self,
        to: Addr,
        op: ScalarOp,
        result: impl Fn() -> (u32, [(Addr, f32); 2]),
        bytecode: &Bytecode,
    ) {
        if op.result_kind() != ScalarKind::Float || op.operand_kinds()[0] != ScalarKind::Float {
            self.node_at[to as usize] = NONE;
            return;
        }
        let (word, operands) = result();
        let mut node = self.new_node(word, self.mark);
        let is_vector = matches!(
            bytecode.marks[self.mark as usize].kind,
            MarkKind::Code { is_vector: true, .. }
        );
        for (input, (address, slope)) in node.inputs.iter_mut().zip(operands) {
            let Some((index, operand)) = self.node(address) else { continue };
            *input = (index, if slope.is_finite() { slope } else { 0.0 });
            node.varies |= operand.varies;
            node.is_distance |= operand.is_distance;
            node.is_lane |= operand.is_lane && is_vector;
        }
        node.is_distance |= node.varies
            && matches!(op, ScalarOp::MIN | ScalarOp::MAX | ScalarOp::Math(MathFunction::Sqrt, _));
        self.push(to, node);
    }

    fn pass(&mut self, mark: u32, memory: &[u32], bytecode: &Bytecode) {
        let first_word = self.words.len();
        match &bytecode.marks[mark as usize].kind {
            MarkKind::Function { .. } => {
                let (first_node, time) = (self.nodes.len(), self.events.len() as u32);
                let call_mark = if self.frame.is_some() { self.mark } else { mark };
                self.frames.push(TapeFrame {
                    caller: self.frame,
                    call_mark,
                    function_mark: mark,
                    first_node,
                    time,
                });
                (self.frame, self.mark) = (Some(self.frames.len() as u32 - 1), mark);
                return;
            }
            MarkKind::Vector { words, is_arithmetic } => {
                // A distance that travels with a material's number in one vector must not be taken for a point.
                let may_be_coordinate =
                    |it: (u32, &TapeNode)| it.1.varies && (*is_arithmetic || !it.1.is_distance);
                let is_point = words.len() < 4
                    && self.node_at[words[0] as usize] != self.node_at[words[1] as usize]
                    && words
                        .iter()
                        .all(|&address| self.node(address).is_some_and(may_be_coordinate));
                for &address in words {
                    let copy = self.copy_of(address, memory, mark);
                    let (is_coordinate, is_lane) =
                        (copy.is_coordinate || is_point, copy.is_lane || words.len() > 2);
                    if (is_coordinate, is_lane) != (copy.is_coordinate, copy.is_lane) {
                        self.push(address, TapeNode { is_coordinate, is_lane, ..copy });
                    }
                }
                return;
            }
            MarkKind::Stored { words } => {
                for &address in words {
                    let copy = self.copy_of(address, memory, mark);
                    self.push(
                        address,
                        TapeNode { is_coordinate: copy.is_coordinate && words.len() > 1, ..copy },
                    );
                }
                return;
            }
            MarkKind::Code { .. } => self.mark = mark,
            MarkKind::Variable(variable) if self.keeps_events => {
                self.words.extend(variable.words.iter().map(|&address| memory[address as usize]))
            }
            MarkKind::Variable(_) => {}
        }
        if self.keeps_events {
            self.events.push(TapeEvent {
                frame: self.frame.unwrap_or(0),
                mark,
                words: first_word..self.words.len(),
            });
        }
    }
}
