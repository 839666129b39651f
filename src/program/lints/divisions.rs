//! Finds the divisions by zero that reach what `shape` or `paint` returns. Drivers differ over
//! those, so a knob that causes one is drawn as if it were a little more than 0.

use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use naga::{BinaryOperator, Expression, MathFunction, Span, UnaryOperator};

use super::fact::{Fact, Known};
use super::flow::{Analysis, Flow, Operation, blame};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::{KnobKind, Value};
use crate::program::link::{fold::option_index, piece::CheckedPiece};

/// The value that a knob is drawn with, if it is 0 and the code divides by it.
const NEARLY_ZERO: f64 = 0.0001;
const CACHE_SIZE: std::num::NonZeroUsize = std::num::NonZeroUsize::new(64).unwrap();
/// A value carries no more divisions than this, which bounds both the work and the warnings.
const MAX_DIVISIONS: usize = 16;

/// For each knob, its value if it is a number at 0, an integer, a toggle or a choice. The others
/// count as unknown, so that a drag seldom changes this key of the cache.
type KnownKnobs = Vec<Option<i32>>;

/// A division by zero: its call stack, and the index of the knob that is the zero, if one is.
#[derive(Clone, PartialEq)]
struct Division {
    stack: Vec<Span>,
    knob: Option<usize>,
}

/// The lint for one piece. It outlives the compile, since its result depends on the knobs' values.
pub struct DivisionLint {
    piece: CheckedPiece,
    cache: Mutex<LruCache<KnownKnobs, Arc<[Division]>>>,
}

#[derive(Clone, Default)]
struct ZeroFact {
    /// The value, if it is known.
    number: Option<f64>,
    /// The index of the knob that makes the value 0.
    zero_knob: Option<usize>,
    /// The divisions by zero that the value was made from.
    divisions: Vec<Arc<Division>>,
}

struct ZeroAnalysis<'a> {
    draft: &'a Draft,
    knobs: &'a KnownKnobs,
    /// The knobs at 0 that the code compares, which shows that the author has allowed for 0.
    compared: Vec<usize>,
}

impl DivisionLint {
    pub fn new(piece: CheckedPiece) -> Self {
        Self { piece, cache: LruCache::new(CACHE_SIZE).into() }
    }

    fn divisions(&self, draft: &Draft) -> Arc<[Division]> {
        let known = draft.knobs().map(|(knob, value)| match (&knob.kind, value) {
            (_, Value::Number(0.0)) => Some(0),
            (_, &Value::Integer(number)) => Some(number),
            (_, &Value::Toggle(is_on)) => Some(is_on.into()),
            (KnobKind::Choice { .. }, _) => Some(option_index(knob, value).cast_signed()),
            _ => None,
        });
        let knobs: KnownKnobs = known.collect();
        let find = || {
            let analysis = ZeroAnalysis { draft, knobs: &knobs, compared: Vec::new() };
            let mut flow = Flow::new(&self.piece, analysis);
            let follow = |hook| flow.follow(hook, Known::default()).unwrap_or_default();
            let found = distinct_divisions(&["shape", "paint"].map(follow));
            let is_guarded = |knob| flow.analysis.compared.contains(&knob);
            let unguarded = found.into_iter().filter(|it| !it.knob.is_some_and(is_guarded));
            unguarded.map(Arc::unwrap_or_clone).collect()
        };
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get_or_insert(knobs.clone(), find).clone()
    }

    /// Returns `draft` with [`NEARLY_ZERO`] in each number knob that is 0 and is divided by.
    pub fn with_safe_divisors(&self, draft: &Draft) -> Draft {
        let divisions = self.divisions(draft);
        let knobs = divisions.iter().filter_map(|it| it.knob).filter(|&it| is_number(draft, it));
        knobs.fold(draft.clone(), |safe, knob| safe.with(knob, Value::Number(NEARLY_ZERO)))
    }

    pub fn warnings(&self, draft: &Draft) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for Division { stack, knob } in self.divisions(draft).iter() {
            let knob = knob.map(|index| (&draft.knob(index).0.name, is_number(draft, index)));
            let message = match knob {
                Some((name, true)) => format!(
                    "This divides by the knob `{name}`, which is 0, so it is drawn as if that were \
                     {NEARLY_ZERO}. Write `max({name}, {NEARLY_ZERO})`, or raise the knob's `min`."
                ),
                Some((name, false)) => format!(
                    "This divides by the knob `{name}`, which is 0. Raise the knob's `min` to 1."
                ),
                None => format!(
                    "This divides by zero, which each graphics driver draws in its own way. Write \
                     {NEARLY_ZERO} in place of the 0 that it is given."
                ),
            };
            let warning = blame(stack, &self.piece, &draft.figure).warning(message);
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
        warnings
    }
}

fn is_number(draft: &Draft, knob: usize) -> bool {
    matches!(draft.knob(knob).1, Value::Number(_))
}

/// Returns the divisions that `facts` carry, once for each place and knob.
fn distinct_divisions(facts: &[ZeroFact]) -> Vec<Arc<Division>> {
    let mut divisions: Vec<Arc<Division>> = Vec::new();
    for division in facts.iter().flat_map(|fact| &fact.divisions) {
        let is_known = |other: &Arc<Division>| {
            (other.knob, other.stack.last()) == (division.knob, division.stack.last())
        };
        if divisions.len() < MAX_DIVISIONS && !divisions.iter().any(is_known) {
            divisions.push(division.clone());
        }
    }
    divisions
}

/// Returns the result of an operation on `numbers`, if the ones that are known decide it. A boolean
/// is 1 or 0.
fn evaluate(expression: &Expression, numbers: &[Option<f64>], is_float: bool) -> Option<f64> {
    use BinaryOperator::*;
    let [a, b, c] = [0, 1, 2].map(|index| numbers.get(index).copied().flatten());
    Some(match *expression {
        Expression::As { convert: Some(_), .. } if is_float => a?,
        Expression::Unary { op: UnaryOperator::Negate, .. } => -a?,
        Expression::Unary { op: UnaryOperator::LogicalNot, .. } => (a? == 0.0).into(),
        Expression::Binary { op, .. } => match op {
            Multiply | LogicalAnd if a == Some(0.0) || b == Some(0.0) => 0.0,
            LogicalOr if a == Some(1.0) || b == Some(1.0) => 1.0,
            Divide if a == Some(0.0) && b != Some(0.0) => 0.0,
            Multiply | LogicalAnd | LogicalOr => a? * b?,
            Divide if is_float => Some(a? / b?).filter(|quotient| quotient.is_finite())?,
            Add => a? + b?,
            Subtract => a? - b?,
            Equal => (a? == b?).into(),
            NotEqual => (a? != b?).into(),
            Less => (a? < b?).into(),
            LessEqual => (a? <= b?).into(),
            Greater => (a? > b?).into(),
            GreaterEqual => (a? >= b?).into(),
            _ => return None,
        },
        Expression::Math { fun, .. } => match fun {
            MathFunction::Abs => a?.abs(),
            MathFunction::Min => a?.min(b?),
            MathFunction::Max => a?.max(b?),
            MathFunction::Clamp => a?.max(b?).min(c?),
            MathFunction::Saturate => a?.clamp(0.0, 1.0),
            MathFunction::Sqrt | MathFunction::Radians | MathFunction::Sin | MathFunction::Tan => {
                a.filter(|a| *a == 0.0)?
            }
            _ => return None,
        },
        _ => return None,
    })
}

impl Analysis for ZeroAnalysis<'_> {
    type Fact = ZeroFact;

    fn named(&self, name: &str) -> Option<ZeroFact> {
        let index = self.draft.figure.knobs.iter().position(|knob| knob.name == name)?;
        let number = self.knobs[index].map(f64::from);
        let zero_knob = (number == Some(0.0)).then_some(index);
        Some(ZeroFact { number, zero_knob, divisions: Vec::new() })
    }

    fn literal(&self, number: f64) -> ZeroFact {
        ZeroFact { number: Some(number), ..ZeroFact::default() }
    }

    fn apply(&mut self, operation: &Operation, operands: &[ZeroFact]) -> ZeroFact {
        use BinaryOperator::{Divide, Modulo};
        let &Operation { expression, stack, is_float } = operation;
        let numbers: Vec<_> = operands.iter().map(|operand| operand.number).collect();
        let number = evaluate(expression, &numbers, is_float);
        let zero_knob = |facts: &[ZeroFact]| facts.iter().find_map(|fact| fact.zero_knob);
        if matches!(expression, Expression::Binary { .. }) && !is_float && number.is_some() {
            self.compared.extend(zero_knob(operands));
        }
        let is_zero = |operand: usize| numbers[operand] == Some(0.0);
        let divisor = match expression {
            Expression::Binary { op: Divide | Modulo, .. } if is_zero(1) => Some(&operands[1..]),
            // `smoothstep` divides by the distance between its edges.
            Expression::Math { fun: MathFunction::SmoothStep, .. } if is_zero(0) && is_zero(1) => {
                Some(&operands[..2])
            }
            _ => None,
        };
        let mut divisions = distinct_divisions(operands);
        let division =
            |divisor| Arc::new(Division { stack: stack.into(), knob: zero_knob(divisor) });
        divisions.extend(divisor.filter(|_| is_float).map(division));
        let zero_knob = zero_knob(operands).filter(|_| number == Some(0.0));
        ZeroFact { number, zero_knob, divisions }
    }
}

impl Fact for ZeroFact {
    fn join(self, other: Self) -> Self {
        let number = self.number.filter(|_| self.number == other.number);
        let zero_knob = self.zero_knob.or(other.zero_knob).filter(|_| number.is_some());
        Self { number, zero_knob, divisions: distinct_divisions(&[self, other]) }
    }

    fn truth(&self) -> Option<bool> {
        self.number.map(|number| number != 0.0)
    }
}
