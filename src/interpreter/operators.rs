//! Lowers WGSL's operators and conversions, a scalar at a time. Integers wrap, and nothing traps.

use naga::{BinaryOperator, ScalarKind, TypeInner, UnaryOperator};

use super::expressions::component;
use super::lowering::Lowering;
use super::{Addr, Addrs, BinaryFn, Op};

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

pub(super) use {on, on_any};

pub fn scalar_operator(operator: BinaryOperator, kind: ScalarKind) -> BinaryFn {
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

impl Lowering<'_> {
    /// Applies a function to two scalars.
    pub fn binary(&mut self, a: Addr, b: Addr, apply: fn(u32, u32) -> u32) -> Addr {
        self.zip(&[a], &[b], BinaryFn::Other(apply))[0]
    }

    /// Applies a function to each scalar of a value.
    pub fn map(&mut self, words: &[Addr], apply: fn(u32) -> u32) -> Addrs {
        words.iter().map(|&from| self.compute(|to| Op::Unary { to, from, apply })).collect()
    }

    /// Applies a function to the matching scalars of two values, either of which may be broadcast.
    pub fn zip(&mut self, a: &[Addr], b: &[Addr], apply: BinaryFn) -> Addrs {
        let indexes = 0..a.len().max(b.len());
        let op = |index, to| Op::Binary { to, from: [a, b].map(|it| component(it, index)), apply };
        indexes.map(|index| self.compute(|to| op(index, to))).collect()
    }

    pub fn select(&mut self, conditions: &[Addr], no: &[Addr], yes: &[Addr]) -> Addrs {
        let op = |index, to| {
            let [condition, from @ ..] = [conditions, no, yes].map(|it| component(it, index));
            Op::Select { to, condition, from }
        };
        (0..no.len().max(yes.len())).map(|index| self.compute(|to| op(index, to))).collect()
    }

    pub fn dot(&mut self, kind: ScalarKind, a: &[Addr], b: &[Addr]) -> Addrs {
        let products = self.zip(a, b, scalar_operator(BinaryOperator::Multiply, kind));
        let add = scalar_operator(BinaryOperator::Add, kind);
        products.into_iter().reduce(|a, b| self.zip(&[a], &[b], add)[0]).into_iter().collect()
    }

    pub fn unary_operator(&mut self, op: UnaryOperator, kind: ScalarKind, words: &[Addr]) -> Addrs {
        let apply: fn(u32) -> u32 = match (op, kind) {
            (UnaryOperator::Negate, ScalarKind::Float) => on!(f32, |a| -a),
            (UnaryOperator::Negate, _) => u32::wrapping_neg,
            (UnaryOperator::LogicalNot, _) => |a| u32::from(a == 0),
            (UnaryOperator::BitwiseNot, _) => |a: u32| !a,
        };
        self.map(words, apply)
    }

    /// Lowers a binary operator: componentwise, unless it is a product that involves a matrix.
    /// Matrices are stored column by column.
    pub fn binary_operator(
        &mut self,
        operator: BinaryOperator,
        types: [&TypeInner; 2],
        [a, b]: &[Addrs; 2],
    ) -> Addrs {
        let kind = types[0].scalar_kind().unwrap_or(ScalarKind::Uint);
        // In a product of matrices, a vector is a row on the left and a column on the right.
        let rows = match (operator, types) {
            (BinaryOperator::Multiply, [TypeInner::Matrix { rows, .. }, _]) if b.len() > 1 => {
                *rows as usize
            }
            (BinaryOperator::Multiply, [TypeInner::Vector { .. }, TypeInner::Matrix { .. }]) => 1,
            _ => return self.zip(a, b, scalar_operator(operator, kind)),
        };
        let mut product = Vec::new();
        for column in b.chunks(a.len() / rows) {
            for row in 0..rows {
                let row: Addrs = a.iter().copied().skip(row).step_by(rows).collect();
                product.extend(self.dot(kind, &row, column));
            }
        }
        product
    }

    pub fn conversion(&mut self, from: ScalarKind, to: ScalarKind, words: &[Addr]) -> Addrs {
        use ScalarKind::{Bool, Float, Sint, Uint};
        let apply: fn(u32) -> u32 = match (from, to) {
            (Float, Sint) => on!(f32, |a| a as i32),
            (Float, Uint) => on!(f32, |a| a as u32),
            (Float, Bool) => on!(f32, |a| u32::from(a != 0.0)),
            (Sint, Float) => on!(i32, |a| a as f32),
            (Uint | Bool, Float) => on!(u32, |a| a as f32),
            (Sint | Uint, Bool) => |a| u32::from(a != 0),
            _ => return words.to_vec(),
        };
        self.map(words, apply)
    }
}
