//! Lowers WGSL's built-in functions, following the definitions in its specification.

use naga::{BinaryOperator, MathFunction, ScalarKind, TypeInner};

use super::lowering::{Lowered, Lowering};
use super::scalar_op::ScalarOp;
use super::{Addr, Addrs};

impl Lowering<'_> {
    /// Applies an operator to the matching floats of two values.
    fn float(&mut self, operator: BinaryOperator, a: &[Addr], b: &[Addr]) -> Addrs {
        self.zip(a, b, ScalarOp::Binary(operator, ScalarKind::Float))
    }

    fn number(&mut self, value: f32) -> Addrs {
        vec![self.constant(value.to_bits())]
    }

    fn magnitude(&mut self, vector: &[Addr]) -> Addrs {
        let squared = self.dot(ScalarKind::Float, vector, vector);
        self.map(&squared, ScalarOp::Math(MathFunction::Sqrt, ScalarKind::Float))
    }

    /// Lowers a determinant by cofactor expansion along the first column.
    fn determinant(&mut self, matrix: &[Addr]) -> Addrs {
        let side = matrix.len().isqrt();
        let mut sum = if side == 1 { return matrix.to_vec() } else { vec![self.constant(0)] };
        for row in 0..side {
            let kept = (side..matrix.len()).filter(|index| index % side != row);
            let minor = self.determinant(&kept.map(|index| matrix[index]).collect::<Addrs>());
            let term = self.float(BinaryOperator::Multiply, &matrix[row..=row], &minor);
            sum = self.float([BinaryOperator::Add, BinaryOperator::Subtract][row % 2], &sum, &term);
        }
        sum
    }

    /// Lowers a call of a built-in. `first` is the type of its first argument.
    pub fn math(
        &mut self,
        function: MathFunction,
        first: &TypeInner,
        arguments: &[Addrs],
    ) -> Lowered<Addrs> {
        use BinaryOperator::{Add, Divide, Less, Multiply, Subtract};
        use MathFunction::*;
        let kind = first.scalar_kind().unwrap_or(ScalarKind::Float);
        let scalar_op = ScalarOp::Math(function, kind);
        Ok(match (function, arguments) {
            (_, [a]) if scalar_op.unary_fn().is_some() => self.map(a, scalar_op),
            (_, [a, b]) if scalar_op.binary_fn().is_some() => self.zip(a, b, scalar_op),
            (Clamp, [x, low, high]) => {
                let raised = self.math(Max, first, &[x.clone(), low.clone()])?;
                self.math(Min, first, &[raised, high.clone()])?
            }
            (Dot, [a, b]) => self.dot(kind, a, b),
            (Length, [a]) => self.magnitude(a),
            (Distance, [a, b]) => {
                let between = self.float(Subtract, a, b);
                self.magnitude(&between)
            }
            (Normalize, [a]) => {
                let length = self.magnitude(a);
                self.float(Divide, a, &length)
            }
            (Cross, [a, b]) => {
                let rotated = |v: &Addrs, by: usize| [0, 1, 2].map(|index| v[(index + by) % 3]);
                let forward = self.float(Multiply, &rotated(a, 1), &rotated(b, 2));
                let back = self.float(Multiply, &rotated(a, 2), &rotated(b, 1));
                self.float(Subtract, &forward, &back)
            }
            (Fma, [a, b, c]) => {
                let product = self.float(Multiply, a, b);
                self.float(Add, &product, c)
            }
            (Mix, [a, b, share]) => {
                let one = self.number(1.0);
                let rest = self.float(Subtract, &one, share);
                let part = self.float(Multiply, a, &rest);
                self.math(Fma, first, &[b.clone(), share.clone(), part])?
            }
            (SmoothStep, [low, high, x]) => {
                let [past, width] = [x, high].map(|end| self.float(Subtract, end, low));
                let share = self.float(Divide, &past, &width);
                let share = self.math(Saturate, first, &[share])?;
                let [slope, three] = [-2.0, 3.0].map(|value| self.number(value));
                let square = self.float(Multiply, &share, &share);
                let rest = self.math(Fma, first, &[share, slope, three])?;
                self.float(Multiply, &square, &rest)
            }
            (Reflect, [ray, normal]) => {
                let along = self.dot(kind, ray, normal);
                let factor = self.number(-2.0);
                let back = self.float(Multiply, &along, &factor);
                self.math(Fma, first, &[back, normal.clone(), ray.clone()])?
            }
            (Refract, [ray, normal, ratio]) => {
                let (along, one) = (self.dot(kind, ray, normal), self.number(1.0));
                let [along_squared, ratio_squared] =
                    [&along, ratio].map(|it| self.float(Multiply, it, it));
                let across = self.float(Subtract, &one, &along_squared);
                let bent = self.float(Multiply, &ratio_squared, &across);
                let (square, zero) = (self.float(Subtract, &one, &bent), self.constant(0));
                let root = self.map(&square, ScalarOp::Math(Sqrt, kind));
                let back = self.math(Fma, first, &[ratio.clone(), along, root])?;
                let [onward, back] =
                    [(ratio, ray), (&back, normal)].map(|(a, b)| self.float(Multiply, a, b));
                let (refracted, is_reflected) =
                    (self.float(Subtract, &onward, &back), self.float(Less, &square, &[zero]));
                self.select(&is_reflected, &refracted, &[zero])
            }
            (Unpack4x8unorm, [word]) => {
                let (shifts, mask, most) = (
                    [0, 8, 16, 24].map(|it| self.constant(it)),
                    self.constant(255),
                    self.number(255.0),
                );
                let shifted =
                    self.zip(word, &shifts, ScalarOp::Binary(BinaryOperator::ShiftRight, kind));
                let bytes =
                    self.zip(&shifted, &[mask], ScalarOp::Binary(BinaryOperator::And, kind));
                let bytes = self.map(&bytes, ScalarOp::Convert(kind, ScalarKind::Float));
                self.float(Divide, &bytes, &most)
            }
            (FaceForward, [normal, ray, reference]) => {
                let (along, zero) = (self.dot(kind, ray, reference), self.constant(0));
                let (faces, flipped) =
                    (self.float(Less, &along, &[zero]), self.map(normal, ScalarOp::NEGATE));
                self.select(&faces, &flipped, normal)
            }
            // The result is a struct of the fractional part and the whole part.
            (Modf, [a]) => {
                let whole = self.map(a, ScalarOp::Math(Trunc, kind));
                [self.float(Subtract, a, &whole), whole].concat()
            }
            (Determinant, [matrix]) => self.determinant(matrix),
            (Transpose, [matrix]) if let TypeInner::Matrix { rows, .. } = *first => {
                let row = |row| matrix.iter().copied().skip(row).step_by(rows as usize);
                (0..rows as usize).flat_map(row).collect()
            }
            _ => {
                let name = naga::common::wgsl::TryToWgsl::to_wgsl_for_diagnostics(function);
                return self.unsupported(format!("`{name}`"));
            }
        })
    }
}
