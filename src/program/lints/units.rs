//! Carries each knob's unit through the arithmetic, and warns where two do not agree.
//!
//! It speaks only when it is sure. A literal suits any unit, and any product may be a conversion.

use naga::{BinaryOperator, Expression, MathFunction, Span};

use super::checked::Checked;
use super::flow::{Known, Lens, Site};
use crate::diagnostic::Diagnostic;
use crate::draft::Figure;
use crate::knob::unit::{Dimension, Unit};

const MOST_WARNINGS: usize = 20;

#[derive(Clone, Copy, Default)]
enum Fact<'a> {
    #[default]
    Unknown,
    Literal,
    /// With the name of what it came from, if that has one.
    In(Unit<'a>, Option<&'a str>),
}

struct Units<'a> {
    figure: &'a Figure,
    found: Vec<(Vec<Span>, String)>,
}

pub fn warnings(checked: &Checked, figure: &Figure) -> Vec<Diagnostic> {
    let mut flow = checked.flow(Units { figure, found: Vec::new() });
    let position = |name| Known::Whole(Fact::In(Unit::METRE, Some(name)));
    flow.through("shape", position("p"));
    flow.through("paint", Known::Parts(vec![position("hit.position")]));
    let rigs = checked.rig.iter().flat_map(|rig| &rig.results);
    for hook in rigs.map(|rig| rig.names.function.as_str()).chain(["glyph"]) {
        flow.through(hook, Known::default());
    }
    let mut warnings: Vec<Diagnostic> = Vec::new();
    for (trail, message) in flow.lens.found.into_iter().take(10 * MOST_WARNINGS) {
        let warning = checked.blame(&trail, figure).warning(message);
        warnings.extend((!warnings.contains(&warning)).then_some(warning));
    }
    warnings.truncate(MOST_WARNINGS);
    warnings
}

fn described(unit: Unit, from: Option<&str>) -> String {
    from.map_or(unit.plural.into(), |name| format!("{} (`{name}`)", unit.plural))
}

impl<'a> Units<'a> {
    /// The unit that all of them must share.
    fn shared(&mut self, facts: &[Fact<'a>], verb: &str, site: &Site) -> Fact<'a> {
        let mut known = facts.iter().filter_map(|fact| match *fact {
            Fact::In(unit, from) => Some((unit, from)),
            _ => None,
        });
        let Some((first, from)) = known.next() else {
            return facts
                .iter()
                .copied()
                .reduce(|a, b| Self::of_either(&a, &b))
                .unwrap_or_default();
        };
        let Some((second, other)) = known.find(|(unit, _)| *unit != first) else {
            return Fact::In(first, from);
        };
        let advice = match (first.dimension == second.dimension, second.times(first)) {
            (false, _) => format!(
                "One is {} and the other {}: check the knobs' `unit`.",
                first.dimension, second.dimension
            ),
            (_, Some(factor)) => format!("Multiply the {} by {factor} first.", second.plural),
            (_, None) => "Convert one of them first.".into(),
        };
        let (first, second) = (described(first, from), described(second, other));
        self.found.push((site.trail.into(), format!("This {verb} {first} and {second}. {advice}")));
        Fact::Unknown
    }

    /// Warns if `fact` is in the other unit of angle.
    fn expect_angle(&mut self, wanted: Unit, fact: Fact, advice: &str, site: &Site) {
        if let Fact::In(unit, from) = fact
            && unit.dimension == Dimension::Angle
            && unit != wanted
        {
            let advice = advice.replace("NAME", from.unwrap_or("..."));
            let message = format!(
                "This needs {}, but gets {}. {advice}",
                wanted.plural,
                described(unit, from)
            );
            self.found.push((site.trail.into(), message));
        }
    }
}

impl<'a> Lens for Units<'a> {
    type Fact = Fact<'a>;

    fn of_name(&self, name: &str) -> Option<Fact<'a>> {
        let knob = self.figure.knobs.iter().find(|knob| knob.name == name)?;
        let own = self.figure.settings.unit.as_ref().map(|own| own.name.as_str());
        let unit = Unit::named(knob.kind.unit())
            .or(own.filter(|own| *own == knob.kind.unit()).map(Unit::own_length));
        let unit = unit.filter(|unit| unit.dimension != Dimension::Share);
        Some(unit.map_or(Fact::Unknown, |unit| Fact::In(unit, Some(&knob.name))))
    }

    fn of_literal(&self, _: f64) -> Fact<'a> {
        Fact::Literal
    }

    fn of_operation(
        &mut self,
        expression: &Expression,
        operands: &[Fact<'a>],
        site: &Site,
    ) -> Fact<'a> {
        use BinaryOperator::*;
        use MathFunction::*;
        match *expression {
            Expression::Unary { .. } | Expression::As { convert: Some(_), .. } => operands[0],
            Expression::Binary { op: Add, .. } => self.shared(operands, "adds", site),
            Expression::Binary { op: Subtract | Modulo, .. } => {
                self.shared(operands, "mixes", site)
            }
            Expression::Binary {
                op: Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual,
                ..
            }
            | Expression::Math { fun: Step | SmoothStep, .. } => {
                self.shared(operands, "compares", site);
                Fact::Unknown
            }
            Expression::Math { fun, .. } => match fun {
                Abs | Length | Floor | Ceil | Round | Trunc => operands[0],
                Min | Max | Clamp | Distance => self.shared(operands, "compares", site),
                Mix => self.shared(&operands[..2], "blends", site),
                Sin | Cos | Tan => {
                    self.expect_angle(Unit::RADIAN, operands[0], "Write `radians(NAME)`.", site);
                    Fact::Unknown
                }
                Radians => {
                    self.expect_angle(Unit::DEGREE, operands[0], "Leave `radians` out.", site);
                    if let Fact::In(_, from) = operands[0] {
                        Fact::In(Unit::RADIAN, from)
                    } else {
                        Fact::Unknown
                    }
                }
                Degrees => {
                    self.expect_angle(Unit::RADIAN, operands[0], "Leave `degrees` out.", site);
                    if let Fact::In(_, from) = operands[0] {
                        Fact::In(Unit::DEGREE, from)
                    } else {
                        Fact::Unknown
                    }
                }
                Asin | Acos | Atan | Atan2 => Fact::In(Unit::RADIAN, None),
                _ => Fact::Unknown,
            },
            _ => Fact::Unknown,
        }
    }

    fn of_either(a: &Fact<'a>, b: &Fact<'a>) -> Fact<'a> {
        match (*a, *b) {
            (Fact::Literal, other) | (other, Fact::Literal) => other,
            (Fact::In(unit, _), Fact::In(other, _)) if unit == other => *a,
            _ => Fact::Unknown,
        }
    }

    fn truth(_: &Fact) -> Option<bool> {
        None
    }
}
