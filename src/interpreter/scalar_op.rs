//! The operations on single scalars, and what each computes. Integers wrap, and nothing traps.

use naga::{BinaryOperator, MathFunction, ScalarKind, UnaryOperator};

/// An operation on one or two scalars. The first `ScalarKind` is the type of its first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarOp {
    Unary(UnaryOperator, ScalarKind),
    Binary(BinaryOperator, ScalarKind),
    Math(MathFunction, ScalarKind),
    /// Converts a number to the second type.
    Convert(ScalarKind, ScalarKind),
    /// Reads the same bits as the second type.
    Bitcast(ScalarKind, ScalarKind),
}

/// What a binary operation computes. Float addition, subtraction and multiplication are most of any
/// program, so they have variants that need no indirect call.
#[derive(Clone, Copy)]
pub enum BinaryFn {
    Add,
    Subtract,
    Multiply,
    Other(fn(u32, u32) -> u32),
}

/// Turns a closure on scalars of the given type into a function pointer on words.
macro_rules! on {
    ($type:ty, |$($argument:ident),+| $result:expr) => {
        |$($argument: u32),+| {
            $(let $argument = <$type>::from_ne_bytes($argument.to_ne_bytes());)+
            u32::from_ne_bytes($result.to_ne_bytes())
        }
    };
}

/// Does as `on!` does, for the scalar type that `$kind` names at run time.
macro_rules! on_any {
    ($kind:expr, |$a:ident, $b:ident| $result:expr) => {
        match $kind {
            ScalarKind::Float => on!(f32, |$a, $b| $result),
            ScalarKind::Sint => on!(i32, |$a, $b| $result),
            _ => on!(u32, |$a, $b| $result),
        }
    };
}

impl BinaryFn {
    #[inline(always)]
    pub fn apply(self, a: u32, b: u32) -> u32 {
        let float = f32::from_bits;
        match self {
            Self::Add => (float(a) + float(b)).to_bits(),
            Self::Subtract => (float(a) - float(b)).to_bits(),
            Self::Multiply => (float(a) * float(b)).to_bits(),
            Self::Other(apply) => apply(a, b),
        }
    }
}

impl ScalarOp {
    pub const ADD: Self = Self::Binary(BinaryOperator::Add, ScalarKind::Float);
    pub const SUBTRACT: Self = Self::Binary(BinaryOperator::Subtract, ScalarKind::Float);
    pub const MULTIPLY: Self = Self::Binary(BinaryOperator::Multiply, ScalarKind::Float);
    pub const DIVIDE: Self = Self::Binary(BinaryOperator::Divide, ScalarKind::Float);
    pub const NEGATE: Self = Self::Unary(UnaryOperator::Negate, ScalarKind::Float);
    pub const MIN: Self = Self::Math(MathFunction::Min, ScalarKind::Float);
    pub const MAX: Self = Self::Math(MathFunction::Max, ScalarKind::Float);
    pub const ABS: Self = Self::Math(MathFunction::Abs, ScalarKind::Float);
    pub const SATURATE: Self = Self::Math(MathFunction::Saturate, ScalarKind::Float);
    pub const NOT: Self = Self::Unary(UnaryOperator::LogicalNot, ScalarKind::Bool);
    pub const AND: Self = Self::Binary(BinaryOperator::And, ScalarKind::Bool);
    pub const OR: Self = Self::Binary(BinaryOperator::InclusiveOr, ScalarKind::Bool);

    /// Returns the types of the first operand and of any second one.
    pub fn operand_kinds(self) -> [ScalarKind; 2] {
        use BinaryOperator::{ShiftLeft, ShiftRight};
        match self {
            Self::Binary(ShiftLeft | ShiftRight, kind) => [kind, ScalarKind::Uint],
            Self::Math(MathFunction::Ldexp, kind) => [kind, ScalarKind::Sint],
            Self::Unary(_, kind) | Self::Binary(_, kind) | Self::Math(_, kind) => [kind; 2],
            Self::Convert(kind, _) | Self::Bitcast(kind, _) => [kind; 2],
        }
    }

    pub fn result_kind(self) -> ScalarKind {
        use BinaryOperator::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        match self {
            Self::Binary(Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual, _) => {
                ScalarKind::Bool
            }
            Self::Convert(_, kind) | Self::Bitcast(_, kind) => kind,
            _ => self.operand_kinds()[0],
        }
    }

    /// Returns what the operation computes, if it takes one operand.
    pub fn unary_fn(self) -> Option<fn(u32) -> u32> {
        use ScalarKind::{Bool, Float, Sint, Uint};
        Some(match self {
            Self::NEGATE => on!(f32, |a| -a),
            Self::Unary(UnaryOperator::Negate, _) => u32::wrapping_neg,
            Self::Unary(UnaryOperator::LogicalNot, _) => |a| u32::from(a == 0),
            Self::Unary(UnaryOperator::BitwiseNot, _) => |a: u32| !a,
            Self::Math(function, kind) => return unary_built_in(function, kind),
            Self::Convert(Float, Sint) => on!(f32, |a| a as i32),
            Self::Convert(Float, Uint) => on!(f32, |a| a as u32),
            Self::Convert(Float, Bool) => on!(f32, |a| u32::from(a != 0.0)),
            Self::Convert(Sint, Float) => on!(i32, |a| a as f32),
            Self::Convert(Uint | Bool, Float) => on!(u32, |a| a as f32),
            Self::Convert(_, Bool) | Self::Bitcast(_, Bool) => |a| u32::from(a != 0),
            Self::Convert(..) | Self::Bitcast(..) => |a| a,
            Self::Binary(..) => return None,
        })
    }

    /// Returns what the operation computes, if it takes two operands.
    pub fn binary_fn(self) -> Option<BinaryFn> {
        Some(BinaryFn::Other(match self {
            Self::Binary(operator, kind) => return Some(binary_operator(operator, kind)),
            Self::Math(MathFunction::Min, kind) => on_any!(kind, |a, b| a.min(b)),
            Self::Math(MathFunction::Max, kind) => on_any!(kind, |a, b| a.max(b)),
            Self::Math(MathFunction::Atan2, _) => on!(f32, |y, x| y.atan2(x)),
            Self::Math(MathFunction::Pow, _) => on!(f32, |a, b| a.powf(b)),
            Self::Math(MathFunction::Step, _) => on!(f32, |edge, x| f32::from(edge <= x)),
            Self::Math(MathFunction::Ldexp, _) => {
                on!(f32, |a, b| a * (b.to_bits().cast_signed() as f32).exp2())
            }
            _ => return None,
        }))
    }
}

fn unary_built_in(function: MathFunction, kind: ScalarKind) -> Option<fn(u32) -> u32> {
    use MathFunction::*;
    use ScalarKind::{Float, Sint};
    macro_rules! floats {
        ($($name:ident $method:ident),*) => {
            match function {
                $($name => on!(f32, |a| a.$method()),)*
                _ => return None,
            }
        };
    }
    Some(match (function, kind) {
        (Abs, Sint) => on!(i32, |a| a.wrapping_abs()),
        (Abs, ScalarKind::Uint) => |a| a,
        (Sign, Float) => on!(f32, |a| if a == 0.0 { 0.0 } else { a.signum() }),
        (Sign, _) => on!(i32, |a| a.signum()),
        (Saturate, _) => on!(f32, |a| if a > 0.0 { a.min(1.0) } else { 0.0 }),
        (Fract, _) => on!(f32, |a| a - a.floor()),
        (InverseSqrt, _) => on!(f32, |a| a.sqrt().recip()),
        (CountTrailingZeros, _) => u32::trailing_zeros,
        (CountLeadingZeros, _) => u32::leading_zeros,
        (CountOneBits, _) => u32::count_ones,
        (ReverseBits, _) => u32::reverse_bits,
        (FirstTrailingBit, _) => |a| if a == 0 { u32::MAX } else { a.trailing_zeros() },
        (FirstLeadingBit, Sint) => on!(i32, |a| a.max(!a).checked_ilog2().unwrap_or(u32::MAX)),
        (FirstLeadingBit, _) => |a: u32| a.checked_ilog2().unwrap_or(u32::MAX),
        _ => floats!(
            Abs abs, Cos cos, Cosh cosh, Sin sin, Sinh sinh, Tan tan, Tanh tanh, Acos acos, Asin asin,
            Atan atan, Asinh asinh, Acosh acosh, Atanh atanh, Radians to_radians, Degrees to_degrees,
            Ceil ceil, Floor floor, Round round_ties_even, Trunc trunc, Exp exp, Exp2 exp2, Log ln,
            Log2 log2, Sqrt sqrt
        ),
    })
}

fn binary_operator(operator: BinaryOperator, kind: ScalarKind) -> BinaryFn {
    use BinaryOperator::*;
    use ScalarKind::{Float, Sint};
    BinaryFn::Other(match (operator, kind) {
        (Add, Float) => return BinaryFn::Add,
        (Subtract, Float) => return BinaryFn::Subtract,
        (Multiply, Float) => return BinaryFn::Multiply,
        (Divide, Float) => on!(f32, |a, b| a / b),
        (Modulo, Float) => on!(f32, |a, b| a % b),
        (Add, _) => u32::wrapping_add,
        (Subtract, _) => u32::wrapping_sub,
        (Multiply, _) => u32::wrapping_mul,
        (Divide, Sint) => on!(i32, |a, b| a.checked_div(b).unwrap_or(a)),
        (Divide, _) => |a, b| a.checked_div(b).unwrap_or(a),
        (Modulo, Sint) => on!(i32, |a, b| a.checked_rem(b).unwrap_or(0)),
        (Modulo, _) => |a, b| a.checked_rem(b).unwrap_or(0),
        (Equal, _) => on_any!(kind, |a, b| u32::from(a == b)),
        (NotEqual, _) => on_any!(kind, |a, b| u32::from(a != b)),
        (Less, _) => on_any!(kind, |a, b| u32::from(a < b)),
        (LessEqual, _) => on_any!(kind, |a, b| u32::from(a <= b)),
        (Greater, _) => on_any!(kind, |a, b| u32::from(a > b)),
        (GreaterEqual, _) => on_any!(kind, |a, b| u32::from(a >= b)),
        (And | LogicalAnd, _) => |a, b| a & b,
        (InclusiveOr | LogicalOr, _) => |a, b| a | b,
        (ExclusiveOr, _) => |a, b| a ^ b,
        (ShiftLeft, _) => u32::wrapping_shl,
        (ShiftRight, Sint) => on!(i32, |a, b| a.wrapping_shr(b.cast_unsigned())),
        (ShiftRight, _) => u32::wrapping_shr,
    })
}
