//! Finds the divisions by zero that reach what `shape` or `paint` returns. Drivers differ over those,
//! so a knob that causes one is drawn as if it were a little more than 0.

use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use naga::{BinaryOperator, Expression, MathFunction, Span, UnaryOperator};

use super::checked::Checked;
use super::flow::{Known, Lens, Site};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::{Kind, Value};

const NEARLY_ZERO: f64 = 0.0001;
const MOST_REMEMBERED: std::num::NonZeroUsize = std::num::NonZeroUsize::new(64).unwrap();

/// For each knob, its value if that is 0 or a whole number. The rest are taken as unknown, so a drag
/// seldom changes this.
type Settled = Vec<Option<i32>>;

#[derive(Clone, PartialEq)]
struct Fault {
    trail: Vec<Span>,
    knob: Option<usize>,
}

pub struct Divisions {
    checked: Checked,
    known: Mutex<LruCache<Settled, Arc<[Fault]>>>,
}

#[derive(Clone, Default)]
struct Fact {
    number: Option<f64>,
    /// The knob that makes it 0.
    zero_of: Option<usize>,
    /// The divisions by zero that it was made from.
    faults: Vec<Arc<Fault>>,
}

struct Zeros<'a> {
    draft: &'a Draft,
    settled: &'a Settled,
    /// The knobs at 0 that the author tests, and so has thought about.
    tested: &'a mut Vec<usize>,
}

impl Divisions {
    pub fn of(checked: Checked) -> Self {
        Self { checked, known: LruCache::new(MOST_REMEMBERED).into() }
    }

    fn faults(&self, draft: &Draft) -> Arc<[Fault]> {
        let settled = draft.knobs().map(|(knob, value)| match (&knob.kind, value) {
            (_, Value::Number(0.0)) => Some(0),
            (_, &Value::Integer(number)) => Some(number),
            (_, &Value::Toggle(is_on)) => Some(is_on.into()),
            (Kind::Choice { options }, Value::Text(chosen)) => {
                options.iter().position(|option| option == chosen).map(|index| index as i32)
            }
            _ => None,
        });
        let settled: Settled = settled.collect();
        let find = || {
            let mut tested = Vec::new();
            let mut flow =
                self.checked.flow(Zeros { draft, settled: &settled, tested: &mut tested });
            let results = ["shape", "paint"]
                .map(|hook| flow.through(hook, Known::default()).unwrap_or_default());
            drop(flow);
            let faults = faults_of(&results).into_iter().map(|fault| (*fault).clone());
            faults.filter(|fault| fault.knob.is_none_or(|knob| !tested.contains(&knob))).collect()
        };
        self.known
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert(settled.clone(), find)
            .clone()
    }

    /// `draft`, with no knob at a 0 that it is divided by.
    pub fn eased(&self, draft: &Draft) -> Draft {
        let ease = |eased: Draft, knob| eased.with(knob, Value::Number(NEARLY_ZERO));
        let faults = self.faults(draft);
        faults
            .iter()
            .filter_map(|fault| fault.knob)
            .filter(|&knob| is_number(draft, knob))
            .fold(draft.clone(), ease)
    }

    pub fn warnings(&self, draft: &Draft) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for Fault { trail, knob } in self.faults(draft).iter() {
            let message = match knob
                .map(|index| (&draft.knob(index).0.name, is_number(draft, index)))
            {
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
            let warning = self.checked.blame(trail, &draft.figure).warning(message);
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
        warnings
    }
}

fn is_number(draft: &Draft, knob: usize) -> bool {
    matches!(draft.knob(knob).1, Value::Number(_))
}

/// One for each place and knob, and not very many.
fn faults_of(facts: &[Fact]) -> Vec<Arc<Fault>> {
    let mut faults: Vec<Arc<Fault>> = Vec::new();
    for fault in facts.iter().flat_map(|fact| &fact.faults) {
        let is_known = |other: &Arc<Fault>| {
            (other.knob, other.trail.last()) == (fault.knob, fault.trail.last())
        };
        if faults.len() < 16 && !faults.iter().any(is_known) {
            faults.push(fault.clone());
        }
    }
    faults
}

fn worked_out(expression: &Expression, numbers: &[Option<f64>], is_float: bool) -> Option<f64> {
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

impl Lens for Zeros<'_> {
    type Fact = Fact;

    fn of_name(&self, name: &str) -> Option<Fact> {
        let index = self.draft.figure.knobs.iter().position(|knob| knob.name == name)?;
        let number = self.settled[index].map(f64::from);
        Some(Fact { number, zero_of: (number == Some(0.0)).then_some(index), faults: Vec::new() })
    }

    fn of_literal(&self, number: f64) -> Fact {
        Fact { number: Some(number), ..Fact::default() }
    }

    fn of_operation(&mut self, expression: &Expression, operands: &[Fact], site: &Site) -> Fact {
        let numbers: Vec<_> = operands.iter().map(|operand| operand.number).collect();
        let number = worked_out(expression, &numbers, site.is_float);
        let zero_of = |facts: &[Fact]| facts.iter().find_map(|fact| fact.zero_of);
        if matches!(expression, Expression::Binary { .. }) && !site.is_float && number.is_some() {
            self.tested.extend(zero_of(operands));
        }
        let divisor =
            match expression {
                Expression::Binary {
                    op: BinaryOperator::Divide | BinaryOperator::Modulo, ..
                } if numbers[1] == Some(0.0) => Some(&operands[1..]),
                Expression::Math { fun: MathFunction::SmoothStep, .. }
                    if numbers[..2] == [Some(0.0); 2] =>
                {
                    Some(&operands[..2])
                }
                _ => None,
            };
        let mut faults = faults_of(operands);
        let fault = |divisor| Arc::new(Fault { trail: site.trail.into(), knob: zero_of(divisor) });
        faults.extend(divisor.filter(|_| site.is_float).map(fault));
        Fact { number, zero_of: zero_of(operands).filter(|_| number == Some(0.0)), faults }
    }

    fn of_either(a: &Fact, b: &Fact) -> Fact {
        let number = a.number.filter(|_| a.number == b.number);
        let zero_of = a.zero_of.or(b.zero_of).filter(|_| number.is_some());
        Fact { number, zero_of, faults: faults_of(&[a.clone(), b.clone()]) }
    }

    fn truth(fact: &Fact) -> Option<bool> {
        fact.number.map(|number| number != 0.0)
    }
}
