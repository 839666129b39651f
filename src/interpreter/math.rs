//! Lowers WGSL's built-in functions, following the definitions in its specification.

use naga::{BinaryOperator, MathFunction, ScalarKind, TypeInner};

use super::lowering::{Lowered, Lowering};
use super::operators::{on, on_any, scalar_operator};
use super::{Addr, Addrs, BinaryFn};

/// Returns the scalar form of a built-in that takes one argument and works componentwise.
fn componentwise_unary(function: MathFunction, kind: ScalarKind) -> Option<fn(u32) -> u32> {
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

/// Returns the scalar form of a built-in that takes two arguments and works componentwise.
fn componentwise_binary(function: MathFunction, kind: ScalarKind) -> Option<fn(u32, u32) -> u32> {
    Some(match function {
        MathFunction::Min => on_any!(kind, |a, b| a.min(b)),
        MathFunction::Max => on_any!(kind, |a, b| a.max(b)),
        MathFunction::Atan2 => on!(f32, |y, x| y.atan2(x)),
        MathFunction::Pow => on!(f32, |a, b| a.powf(b)),
        MathFunction::Step => on!(f32, |edge, x| f32::from(edge <= x)),
        MathFunction::Ldexp => on!(f32, |a, b| a * (b.to_bits().cast_signed() as f32).exp2()),
        _ => return None,
    })
}

impl Lowering<'_> {
    /// Applies an operator to the matching floats of two values.
    fn float(&mut self, operator: BinaryOperator, a: &[Addr], b: &[Addr]) -> Addrs {
        self.zip(a, b, scalar_operator(operator, ScalarKind::Float))
    }

    fn magnitude(&mut self, vector: &[Addr]) -> Addrs {
        let squared = self.dot(ScalarKind::Float, vector, vector);
        self.map(&squared, on!(f32, |a| a.sqrt()))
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
        Ok(match (function, arguments) {
            (_, [a]) if let Some(apply) = componentwise_unary(function, kind) => self.map(a, apply),
            (_, [a, b]) if let Some(apply) = componentwise_binary(function, kind) => {
                self.zip(a, b, BinaryFn::Other(apply))
            }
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
                let rest = self.map(share, on!(f32, |share| 1.0 - share));
                let part = self.float(Multiply, a, &rest);
                self.math(Fma, first, &[b.clone(), share.clone(), part])?
            }
            (SmoothStep, [low, high, x]) => {
                let [past, width] = [x, high].map(|end| self.float(Subtract, end, low));
                let share = self.float(Divide, &past, &width);
                let share = self.math(Saturate, first, &[share])?;
                self.map(&share, on!(f32, |t| t * t * (3.0 - 2.0 * t)))
            }
            (Reflect, [ray, normal]) => {
                let along = self.dot(kind, ray, normal);
                let back = self.map(&along, on!(f32, |a| -2.0 * a));
                self.math(Fma, first, &[back, normal.clone(), ray.clone()])?
            }
            (FaceForward, [normal, ray, reference]) => {
                let (along, zero) = (self.dot(kind, ray, reference), self.constant(0));
                let (faces, flipped) =
                    (self.float(Less, &along, &[zero]), self.map(normal, on!(f32, |a| -a)));
                self.select(&faces, &flipped, normal)
            }
            // The result is a struct of the fractional part and the whole part.
            (Modf, [a]) => {
                let fraction = self.map(a, on!(f32, |a| a.fract()));
                [fraction, self.map(a, on!(f32, |a| a.trunc()))].concat()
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
