//! Carries each knob's unit through the arithmetic, and warns where two units disagree.
//!
//! The lint warns only when it is sure: a literal suits any unit, and a product with anything but
//! a known number may be a conversion. A product with a known number is one only if that is about right.

use naga::{BinaryOperator, Expression, MathFunction, Span};

use super::fact::{Fact, Known};
use super::flow::{Analysis, Flow, Operation, blame};
use crate::diagnostic::Diagnostic;
use crate::draft::Figure;
use crate::knob::unit::{Dimension, Unit};
use crate::program::link::piece::CheckedPiece;
use crate::program::link::rig_struct::RigStruct;

const MAX_WARNINGS: usize = 20;
/// A factor converts an angle if it is within this share of the right one, as 0.02 is for degrees.
const ROUGH_FACTOR: f64 = 0.16;
/// It also does if it is this near to one of these multiples or fractions of the right one, as for a half angle.
const EXACT_FACTOR: f64 = 0.03;
const MULTIPLES: [f64; 7] = [1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0];

#[derive(Clone, Copy, Default)]
enum UnitFact<'a> {
    #[default]
    Unknown,
    /// A plain number, with its value if that is known.
    Literal(Option<f64>),
    /// The value is in this unit. The name is that of the knob or argument that it came from.
    In(Unit<'a>, Option<&'a str>),
    /// The value is one in this unit, times a factor that may have converted it.
    Scaled(Unit<'a>, Option<&'a str>, f64),
}

struct UnitAnalysis<'a> {
    figure: &'a Figure,
    /// The call stack and the message of each disagreement.
    found: Vec<(Vec<Span>, String)>,
}

/// Returns the warnings for all that the piece's hooks reach.
pub fn warnings(checked: &CheckedPiece, figure: &Figure) -> Vec<Diagnostic> {
    let mut flow = Flow::new(checked, UnitAnalysis { figure, found: Vec::new() });
    let position = |name| Known::Whole(UnitFact::In(Unit::METRE, Some(name)));
    flow.follow("shape", position("p"));
    flow.follow("paint", Known::Parts(vec![position("hit.position")]));
    let rigs = checked.rig.iter().flat_map(RigStruct::function_names);
    for hook in rigs.map(String::as_str).chain(["glyph"]) {
        flow.follow(hook, Known::default());
    }
    let mut warnings: Vec<Diagnostic> = Vec::new();
    for (stack, message) in flow.analysis.found.into_iter().take(10 * MAX_WARNINGS) {
        let warning = blame(&stack, checked, figure).warning(message);
        warnings.extend((!warnings.contains(&warning)).then_some(warning));
    }
    warnings.truncate(MAX_WARNINGS);
    warnings
}

fn describe(unit: Unit, from: Option<&str>) -> String {
    from.map_or(unit.plural.into(), |name| format!("{} (`{name}`)", unit.plural))
}

impl<'a> UnitAnalysis<'a> {
    /// Returns the unit that all of `facts` must share, and warns if they do not. `verb` says what
    /// the operation does with them.
    fn shared(&mut self, facts: &[UnitFact<'a>], verb: &str, op: &Operation) -> UnitFact<'a> {
        let mut known = facts.iter().filter_map(|fact| match *fact {
            UnitFact::In(unit, from) => Some((unit, from)),
            _ => None,
        });
        let Some((first, from)) = known.next() else {
            return facts.iter().copied().fold(UnitFact::Literal(None), Fact::join);
        };
        // A share of a length is common, so its factor need only be nearer to the right one than to 1.
        let mut unconverted = facts.iter().filter_map(|fact| match *fact {
            UnitFact::Scaled(unit, from, factor)
                if (factor / unit.ratio_to(first)?).ln().abs() > factor.ln().abs() =>
            {
                Some((unit, from))
            }
            _ => None,
        });
        let Some((second, other)) =
            known.find(|(unit, _)| *unit != first).or_else(|| unconverted.next())
        else {
            return UnitFact::In(first, from);
        };
        let (one, another) = (first.dimension, second.dimension);
        let advice = match second.ratio_to(first) {
            _ if one != another => {
                format!("One is {one} and the other {another}: check the knobs' `unit`.")
            }
            Some(factor) => format!("Multiply the {} by {factor} first.", second.plural),
            None => "Convert one of them first.".into(),
        };
        let (first, second) = (describe(first, from), describe(second, other));
        self.found.push((op.stack.into(), format!("This {verb} {first} and {second}. {advice}")));
        UnitFact::Unknown
    }

    /// Warns if `fact` is an angle in a unit other than `wanted`. `NAME` in `advice` stands for the
    /// name that it came from.
    fn expect_angle(&mut self, wanted: Unit, fact: UnitFact, advice: &str, op: &Operation) {
        let is_converted = |unit: Unit, factor: f64| {
            let off = (factor / unit.ratio_to(wanted).unwrap_or(factor)).ln().abs();
            off < ROUGH_FACTOR
                || MULTIPLES.iter().any(|multiple| (off - multiple.ln()).abs() < EXACT_FACTOR)
        };
        let (unit, from) = match fact {
            UnitFact::In(unit, from) => (unit, from),
            UnitFact::Scaled(unit, from @ Some(_), factor) if !is_converted(unit, factor) => {
                (unit, from)
            }
            _ => return,
        };
        if unit.dimension == Dimension::Angle && unit != wanted {
            let advice = advice.replace("NAME", from.unwrap_or("..."));
            let (wanted, given) = (wanted.plural, describe(unit, from));
            let message = format!("This needs {wanted}, but gets {given}. {advice}");
            self.found.push((op.stack.into(), message));
        }
    }
}

impl<'a> Analysis for UnitAnalysis<'a> {
    type Fact = UnitFact<'a>;

    fn named(&self, name: &str) -> Option<UnitFact<'a>> {
        let knob = self.figure.knobs.iter().find(|knob| knob.name == name)?;
        let own = self.figure.settings.unit.as_ref().map(|own| own.name.as_str());
        let unit = Unit::named(knob.kind.unit())
            .or(own.filter(|own| *own == knob.kind.unit()).map(Unit::own_length));
        let unit = unit.filter(|unit| unit.dimension != Dimension::Share);
        Some(unit.map_or(UnitFact::Unknown, |unit| UnitFact::In(unit, Some(&knob.name))))
    }

    fn literal(&self, number: f64) -> UnitFact<'a> {
        UnitFact::Literal(Some(number))
    }

    fn apply(&mut self, op: &Operation, operands: &[UnitFact<'a>]) -> UnitFact<'a> {
        use BinaryOperator::*;
        use MathFunction::*;
        let converted_to = |unit| match operands[0] {
            UnitFact::In(_, from) => UnitFact::In(unit, from),
            _ => UnitFact::Unknown,
        };
        match *op.expression {
            Expression::Unary { .. } | Expression::As { convert: Some(_), .. } => operands[0],
            Expression::Binary { op: Multiply, .. } => match *operands {
                [UnitFact::Literal(Some(factor)), other]
                | [other, UnitFact::Literal(Some(factor))] => other.times(factor),
                _ => UnitFact::Unknown,
            },
            Expression::Binary { op: Divide, .. }
                if let UnitFact::Literal(Some(divisor)) = operands[1] =>
            {
                operands[0].times(divisor.recip())
            }
            Expression::Binary { op: Add, .. } => self.shared(operands, "adds", op),
            Expression::Binary { op: Subtract | Modulo, .. } => self.shared(operands, "mixes", op),
            Expression::Binary {
                op: Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual,
                ..
            }
            | Expression::Math { fun: Step | SmoothStep, .. } => {
                self.shared(operands, "compares", op);
                UnitFact::Unknown
            }
            Expression::Math { fun, .. } => match fun {
                Abs | Length | Floor | Ceil | Round | Trunc => {
                    operands[0].join(UnitFact::Literal(None))
                }
                Min | Max | Clamp | Distance => self.shared(operands, "compares", op),
                Mix => self.shared(&operands[..2], "blends", op),
                Sin | Cos | Tan => {
                    self.expect_angle(Unit::RADIAN, operands[0], "Write `radians(NAME)`.", op);
                    UnitFact::Unknown
                }
                Radians => {
                    self.expect_angle(Unit::DEGREE, operands[0], "Leave `radians` out.", op);
                    converted_to(Unit::RADIAN)
                }
                Degrees => {
                    self.expect_angle(Unit::RADIAN, operands[0], "Leave `degrees` out.", op);
                    converted_to(Unit::DEGREE)
                }
                Asin | Acos | Atan | Atan2 => UnitFact::In(Unit::RADIAN, None),
                _ => UnitFact::Unknown,
            },
            _ => UnitFact::Unknown,
        }
    }
}

impl UnitFact<'_> {
    fn times(self, factor: f64) -> Self {
        match self {
            _ if !factor.is_normal() => Self::Unknown,
            Self::Literal(number) => Self::Literal(number.map(|number| number * factor)),
            Self::In(unit, from) => Self::Scaled(unit, from, factor.abs()),
            Self::Scaled(unit, from, so_far) => Self::Scaled(unit, from, so_far * factor.abs()),
            Self::Unknown => self,
        }
    }
}

impl Fact for UnitFact<'_> {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Literal(a), Self::Literal(b)) => Self::Literal(a.filter(|_| a == b)),
            (Self::Literal(_), either) | (either, Self::Literal(_)) => either,
            (Self::Scaled(unit, _, a), Self::Scaled(other, _, b)) if (unit, a) == (other, b) => {
                self
            }
            (Self::In(unit, _), Self::In(other, _)) if unit == other => self,
            _ => Self::Unknown,
        }
    }
}
