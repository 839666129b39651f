//! Bounds every node of a graph over eight cells at once, by interval arithmetic.
//!
//! An integer's interval holds its numeric value, and a truth value is 0 or 1. Bounds may be loose,
//! but they are never too tight, except by rounding.

use std::f32::consts::PI;

use glam::{BVec4A, Vec4};
use naga::BinaryOperator::{self, Greater, GreaterEqual, Less, LessEqual, ShiftRight};
use naga::MathFunction as Math;
use naga::ScalarKind::{self, Bool, Float, Sint, Uint};

use super::guards::{GuardSet, Inequality, Operand};
use super::hook::HookGraph;
use super::schedule::Scheduled;
use crate::interpreter::{Graph, Node, NodeId, ScalarOp};

/// This stands for no bound. It is finite, and so is its square, so that no bound becomes NaN.
const UNBOUNDED: f32 = 1e18;

/// Four intervals.
#[derive(Clone, Copy)]
pub struct Intervals {
    pub low: Vec4,
    pub high: Vec4,
}

/// One interval for each of the eight cells.
pub type CellIntervals = [Intervals; 2];

/// The rule that bounds an operation's result. The common ones have variants of their own, so that
/// they need no indirect call.
#[derive(Clone, Copy)]
enum IntervalRule {
    Add,
    Subtract,
    Multiply,
    Square,
    Min,
    Max,
    Select,
    Other(fn(Intervals, Intervals) -> Intervals),
    /// Jumps to the instruction `to` if the first operand cannot have this truth value in any cell.
    JumpUnless(bool),
}

/// Its numbers are registers, which are the indexes of nodes.
#[derive(Clone, Copy)]
struct IntervalStep {
    rule: IntervalRule,
    to: u32,
    from: [u32; 3],
}

/// A hook's schedule, in a form that is quick to run on intervals.
pub struct IntervalProgram {
    steps: Vec<IntervalStep>,
    /// The registers of the point's x, y and z, and of each guard's bit, if the graph uses them.
    point: [Option<usize>; 3],
    skips: Vec<(u32, usize)>,
}

/// The bounds of every node, for one thread.
#[derive(Clone)]
pub struct IntervalRegisters(Vec<CellIntervals>);

impl Intervals {
    const ANY: Self = Self::between(-UNBOUNDED, UNBOUNDED);
    const ANY_TRUTH: Self = Self::between(0.0, 1.0);

    pub const fn between(low: f32, high: f32) -> Self {
        Self { low: Vec4::splat(low), high: Vec4::splat(high) }
    }

    fn any(kind: ScalarKind) -> Self {
        if kind == Bool { Self::ANY_TRUTH } else { Self::ANY }
    }

    /// Applies a function that never falls, and gives no bounds where `is_defined` is false.
    fn rising(self, function: fn(f32) -> f32, is_defined: BVec4A) -> Self {
        let rough = Self { low: self.low.map(function), high: self.high.map(function) };
        Self::choose(is_defined, rough.limited(), Self::ANY)
    }

    #[inline(always)]
    fn choose(mask: BVec4A, yes: Self, no: Self) -> Self {
        Self {
            low: Vec4::select(mask, yes.low, no.low),
            high: Vec4::select(mask, yes.high, no.high),
        }
    }

    #[inline(always)]
    fn limited(self) -> Self {
        let Self { low, high } = Self::ANY;
        Self { low: self.low.max(low).min(high), high: self.high.min(high).max(low) }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let (a, b) = (self.low * other.low, self.low * other.high);
        let (c, d) = (self.high * other.low, self.high * other.high);
        Self { low: a.min(b).min(c.min(d)), high: a.max(b).max(c.max(d)) }.limited()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        Self { low: self.low.max(-self.high).max(Vec4::ZERO), high: self.high.max(-self.low) }
    }

    fn reciprocal(self) -> Self {
        let excludes_zero = (self.low * self.high).cmpgt(Vec4::ZERO);
        let exact = Self { low: self.high.recip(), high: self.low.recip() };
        Self::choose(excludes_zero, exact.limited(), Self::ANY)
    }

    fn root(self) -> Self {
        let exact = Self { low: self.low.sqrt(), high: self.high.sqrt() };
        // The root of "no bound" is no bound.
        let is_open = self.high.cmpge(Self::ANY.high);
        let exact = Self { high: Vec4::select(is_open, self.high, exact.high), ..exact };
        Self::choose(self.low.cmpge(Vec4::ZERO), exact, Self::ANY)
    }

    /// Bounds a sine or a cosine, whose slope is at most 1.
    fn wave(self, function: fn(f32) -> f32) -> Self {
        let middle = (0.5 * (self.low + self.high)).map(function);
        let reach = 0.5 * (self.high - self.low) + 1e-3;
        Self { low: (middle - reach).max(Vec4::NEG_ONE), high: (middle + reach).min(Vec4::ONE) }
    }

    /// Bounds the truth of `self > other`, and of `self >= other`.
    fn exceeds(self, other: Self) -> Self {
        let truth = |mask| Vec4::select(mask, Vec4::ONE, Vec4::ZERO);
        Self { low: truth(self.low.cmpgt(other.high)), high: truth(self.high.cmpge(other.low)) }
    }
}

fn rule_for(graph: &Graph, id: NodeId) -> IntervalRule {
    use IntervalRule::Other;
    const ALWAYS: BVec4A = BVec4A::TRUE;
    let (Node::Unary(op, _) | Node::Binary(op, _)) = graph[id] else { return IntervalRule::Select };
    let operands = graph[id].operands();
    match op {
        ScalarOp::ADD => IntervalRule::Add,
        ScalarOp::SUBTRACT => IntervalRule::Subtract,
        ScalarOp::MULTIPLY if operands[0] == operands[1] => IntervalRule::Square,
        ScalarOp::MULTIPLY => IntervalRule::Multiply,
        ScalarOp::MIN | ScalarOp::AND | ScalarOp::Binary(BinaryOperator::LogicalAnd, _) => {
            IntervalRule::Min
        }
        ScalarOp::MAX | ScalarOp::OR | ScalarOp::Binary(BinaryOperator::LogicalOr, _) => {
            IntervalRule::Max
        }
        ScalarOp::DIVIDE => Other(|a, b| a.times(b.reciprocal())),
        ScalarOp::NEGATE => Other(|a, _| Intervals { low: -a.high, high: -a.low }),
        ScalarOp::NOT => Other(|a, _| Intervals { low: 1.0 - a.high, high: 1.0 - a.low }),
        ScalarOp::ABS => Other(|a, _| a.magnitude()),
        ScalarOp::SATURATE => {
            Other(|a, _| Intervals { low: a.low.saturate(), high: a.high.saturate() })
        }
        ScalarOp::Binary(Greater | GreaterEqual, Float) => Other(|a, b| a.exceeds(b)),
        ScalarOp::Binary(Less | LessEqual, Float) | ScalarOp::Math(Math::Step, _) => {
            Other(|a, b| b.exceeds(a))
        }
        ScalarOp::Binary(BinaryOperator::Modulo, Float) => Other(|_, b| {
            let high = b.magnitude().high;
            Intervals { low: -high, high }
        }),
        // These three rules bound the noise that is made from the high bits of a hash.
        ScalarOp::Binary(ShiftRight, Uint) if graph.word(operands[1]).is_some_and(|it| it < 32) => {
            Other(|_, shift| Intervals { low: Vec4::ZERO, high: (32.0 - shift.low).map(f32::exp2) })
        }
        ScalarOp::Convert(Uint, Sint) | ScalarOp::Bitcast(Uint, Sint) => Other(|a, _| {
            let fits = a.low.cmpge(Vec4::ZERO) & a.high.cmplt(Vec4::splat(i32::MAX as f32));
            Intervals::choose(fits, a, Intervals::ANY)
        }),
        ScalarOp::Convert(_, Float) => Other(|a, _| a),
        ScalarOp::Math(function, Float) => Other(match function {
            Math::Sqrt => |a, _| a.root(),
            Math::InverseSqrt => |a, _| a.root().reciprocal(),
            Math::Floor => |a, _| Intervals { low: a.low.floor(), high: a.high.floor() },
            Math::Ceil => |a, _| Intervals { low: a.low.ceil(), high: a.high.ceil() },
            Math::Round => |a, _| a.rising(f32::round_ties_even, ALWAYS),
            Math::Trunc => |a, _| a.rising(f32::trunc, ALWAYS),
            Math::Fract => |a, _| {
                let whole = a.low.floor();
                let exact = Intervals { low: a.low - whole, high: a.high - whole };
                Intervals::choose(exact.high.cmplt(Vec4::ONE), exact, Intervals::between(0.0, 1.0))
            },
            Math::Sign => |a, _| a.rising(|it| if it == 0.0 { 0.0 } else { it.signum() }, ALWAYS),
            Math::Sin => |a, _| a.wave(f32::sin),
            Math::Cos => |a, _| a.wave(f32::cos),
            Math::Atan => |a, _| a.rising(f32::atan, ALWAYS),
            Math::Atan2 => |_, _| Intervals::between(-PI, PI),
            Math::Tanh => |a, _| a.rising(f32::tanh, ALWAYS),
            Math::Radians => |a, _| a.rising(f32::to_radians, ALWAYS),
            Math::Degrees => |a, _| a.rising(f32::to_degrees, ALWAYS),
            Math::Exp => |a, _| a.rising(f32::exp, ALWAYS),
            Math::Exp2 => |a, _| a.rising(f32::exp2, ALWAYS),
            Math::Pow => |a, b| {
                let is_defined = a.low.cmpge(Vec4::ZERO) & a.high.cmplt(Intervals::ANY.high);
                let power = a.rising(f32::log2, is_defined).times(b);
                power.rising(f32::exp2, is_defined)
            },
            _ => |_, _| Intervals::ANY,
        }),
        _ if op.result_kind() == Bool => Other(|_, _| Intervals::ANY_TRUTH),
        _ => Other(|_, _| Intervals::ANY),
    }
}

impl IntervalProgram {
    /// Prepares a hook whose first argument is the point.
    pub fn new(hook: &HookGraph) -> Self {
        let mut this = Self { steps: Vec::new(), point: [None; 3], skips: Vec::new() };
        for id in hook.graph.ids() {
            match hook.graph[id] {
                Node::Argument(axis @ 0..3, _) => this.point[axis as usize] = Some(id.index()),
                Node::Skips(number) => this.skips.push((number, id.index())),
                _ => {}
            }
        }
        this.append(&hook.graph, &hook.steps);
        this
    }

    fn append(&mut self, graph: &Graph, block: &[Scheduled]) {
        for step in block {
            match *step {
                Scheduled::Compute(id) => {
                    let operands = graph[id].operands();
                    let from = [0, 1, 2].map(|at| operands[at % operands.len()].index() as u32);
                    self.steps.push(IntervalStep {
                        rule: rule_for(graph, id),
                        to: id.index() as u32,
                        from,
                    });
                }
                Scheduled::If(premise, ref inner) => {
                    let (jump, from) = (self.steps.len(), [premise.condition.index() as u32; 3]);
                    self.steps.push(IntervalStep {
                        rule: IntervalRule::JumpUnless(premise.truth),
                        to: 0,
                        from,
                    });
                    self.append(graph, inner);
                    self.steps[jump].to = self.steps.len() as u32;
                }
            }
        }
    }

    /// Bounds the nodes in eight cells, whose ranges of x, y and z are `point`. The guards in
    /// `skipping` skip their branches in all of them.
    pub fn run(
        &self,
        registers: &mut IntervalRegisters,
        point: [CellIntervals; 3],
        skipping: GuardSet,
    ) {
        let registers = registers.0.as_mut_slice();
        for (register, range) in self.point.into_iter().zip(point) {
            register.into_iter().for_each(|at| registers[at] = range);
        }
        for &(number, register) in &self.skips {
            let truth = f32::from(skipping >> number & 1 == 1);
            registers[register] = [Intervals::between(truth, truth); 2];
        }
        let mut next = 0;
        while let Some(&IntervalStep { rule, to, from }) = self.steps.get(next) {
            next += 1;
            let (first, second) = (&registers[from[0] as usize], &registers[from[1] as usize]);
            macro_rules! halves {
                (|$a:ident, $b:pat_param| $result:expr) => {
                    [
                        {
                            let ($a, $b) = (first[0], second[0]);
                            $result
                        },
                        {
                            let ($a, $b) = (first[1], second[1]);
                            $result
                        },
                    ]
                };
            }
            registers[to as usize] = match rule {
                IntervalRule::Add => {
                    halves!(|a, b| Intervals { low: a.low + b.low, high: a.high + b.high })
                }
                IntervalRule::Subtract => {
                    halves!(|a, b| Intervals { low: a.low - b.high, high: a.high - b.low })
                }
                IntervalRule::Multiply => halves!(|a, b| a.times(b)),
                IntervalRule::Square => halves!(|a, _| {
                    let Intervals { low, high } = a.magnitude();
                    Intervals { low: low * low, high: high * high }.limited()
                }),
                IntervalRule::Min => {
                    halves!(|a, b| Intervals { low: a.low.min(b.low), high: a.high.min(b.high) })
                }
                IntervalRule::Max => {
                    halves!(|a, b| Intervals { low: a.low.max(b.low), high: a.high.max(b.high) })
                }
                IntervalRule::Other(apply) => halves!(|a, b| apply(a, b)),
                IntervalRule::Select => {
                    let third = &registers[from[2] as usize];
                    [select(first[0], second[0], third[0]), select(first[1], second[1], third[1])]
                }
                IntervalRule::JumpUnless(truth) => {
                    let [a, b] = *first;
                    let may_hold = if truth {
                        a.high.max(b.high) != Vec4::ZERO
                    } else {
                        a.low.min(b.low) != Vec4::ONE
                    };
                    next = if may_hold { next } else { to as usize };
                    continue;
                }
            };
        }
    }
}

#[inline(always)]
fn select(condition: Intervals, no: Intervals, yes: Intervals) -> Intervals {
    let either = Intervals { low: no.low.min(yes.low), high: no.high.max(yes.high) };
    let unless_false = Intervals::choose(condition.low.cmpeq(Vec4::ONE), yes, either);
    Intervals::choose(condition.high.cmpeq(Vec4::ZERO), no, unless_false)
}

impl IntervalRegisters {
    /// Starts with nothing known of the varying nodes. Each uniform node has the value in `words`,
    /// and a float may differ from that by the amount in `leeways`.
    pub fn new(graph: &Graph, words: &[u32], leeways: &[f32]) -> Self {
        let initial = |id: NodeId| {
            let (word, leeway) = (words[id.index()], leeways[id.index()]);
            let value = match graph.kind(id) {
                Float => f32::from_bits(word),
                Sint => word.cast_signed() as f32,
                _ => word as f32,
            };
            let is_known = !graph.is_varying(id) && value.is_finite();
            [if is_known {
                Intervals::between(value - leeway, value + leeway).limited()
            } else {
                Intervals::any(graph.kind(id))
            }; 2]
        };
        Self(graph.ids().map(initial).collect())
    }

    pub fn get(&self, id: NodeId) -> CellIntervals {
        self.0[id.index()]
    }

    /// Returns a bit for each cell throughout which the inequality holds.
    pub fn cells_where(&self, inequality: &Inequality) -> u32 {
        let bounds = |operand| match operand {
            Operand::Node(id) => self.get(id),
            Operand::Number(number) => [Intervals::between(number, number); 2],
        };
        let (greater, lesser) = (bounds(inequality[0]), bounds(inequality[1]));
        let holds = |half: usize| greater[half].low.cmpgt(lesser[half].high).bitmask();
        holds(0) | holds(1) << 4
    }
}
