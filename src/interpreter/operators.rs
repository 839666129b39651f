//! Lowers WGSL's operators and conversions, a scalar at a time.

use naga::{BinaryOperator, ScalarKind, TypeInner};

use super::expressions::component;
use super::lowering::Lowering;
use super::scalar_op::ScalarOp;
use super::{Addr, Addrs, Op};

impl Lowering<'_> {
    /// Applies an operator to two unsigned integers.
    pub fn unsigned(&mut self, operator: BinaryOperator, a: Addr, b: Addr) -> Addr {
        self.zip(&[a], &[b], ScalarOp::Binary(operator, ScalarKind::Uint))[0]
    }

    /// Applies an operation to each scalar of a value.
    pub fn map(&mut self, words: &[Addr], op: ScalarOp) -> Addrs {
        let apply = op.unary_fn().expect("an operation with one operand");
        words.iter().map(|&from| self.compute(|to| Op::Unary { to, from, op, apply })).collect()
    }

    /// Applies an operation to the matching scalars of two values, either of which may be broadcast.
    pub fn zip(&mut self, a: &[Addr], b: &[Addr], op: ScalarOp) -> Addrs {
        let apply = op.binary_fn().expect("an operation with two operands");
        let from = |index| [a, b].map(|it| component(it, index));
        let indexes = 0..a.len().max(b.len());
        indexes.map(|at| self.compute(|to| Op::Binary { to, from: from(at), op, apply })).collect()
    }

    pub fn select(&mut self, conditions: &[Addr], no: &[Addr], yes: &[Addr]) -> Addrs {
        let op = |index, to| {
            let [condition, from @ ..] = [conditions, no, yes].map(|it| component(it, index));
            Op::Select { to, condition, from }
        };
        (0..no.len().max(yes.len())).map(|index| self.compute(|to| op(index, to))).collect()
    }

    pub fn dot(&mut self, kind: ScalarKind, a: &[Addr], b: &[Addr]) -> Addrs {
        let products = self.zip(a, b, ScalarOp::Binary(BinaryOperator::Multiply, kind));
        let add = ScalarOp::Binary(BinaryOperator::Add, kind);
        products.into_iter().reduce(|a, b| self.zip(&[a], &[b], add)[0]).into_iter().collect()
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
            _ => return self.zip(a, b, ScalarOp::Binary(operator, kind)),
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
}
