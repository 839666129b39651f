//! Lowers expressions. Lowering one emits the operations that compute it, and gives the addresses
//! of its scalars.

use naga::BinaryOperator::{Add, Multiply};
use naga::RelationalFunction::{All, Any};
use naga::{ArraySize, Expression, Handle, Literal, ScalarKind, TypeInner};

use super::lowering::{FnState, Lowered, Lowering};
use super::scalar_op::ScalarOp;
use super::{Addr, Addrs, Op};

/// The position of one element within a vector, a matrix, an array or a struct, in words.
struct Element {
    offset: u32,
    length: u32,
}

impl<'a> FnState<'a> {
    pub fn type_of(&self, handle: Handle<Expression>, module: &'a naga::Module) -> &'a TypeInner {
        self.info[handle].ty.inner_with(&module.types)
    }
}

/// Returns one scalar of a value. A lone scalar is broadcast: it serves for every index.
pub fn component(words: &[Addr], index: usize) -> Addr {
    words[if words.len() == 1 { 0 } else { index }]
}

impl Lowering<'_> {
    pub fn values(
        &mut self,
        body: &mut FnState,
        handles: &[Handle<Expression>],
    ) -> Lowered<Vec<Addrs>> {
        handles.iter().map(|&handle| self.value(body, handle)).collect()
    }

    /// Lowers an expression, unless that has been done.
    pub fn value(&mut self, body: &mut FnState, handle: Handle<Expression>) -> Lowered<Addrs> {
        if let Some(words) = &body.values[handle.index()] {
            return Ok(words.clone());
        }
        // These calls are made for their errors: an unsupported type, and bytecode that is too
        // large.
        self.word_count(body.type_of(handle, self.module))?;
        self.reserve(0)?;
        let words = self.lower(body, handle)?;
        let words = self.marked_as_vector(body, handle, words);
        // Such an expression has no place among the statements, so its marked copy serves only this use.
        if body.is_marked && body.function.expressions[handle].needs_pre_emit() {
            return Ok(words);
        }
        Ok(body.values[handle.index()].insert(words).clone())
    }

    /// Lowers a module-scope expression, which naga has already reduced to literals.
    pub fn constant_value(&mut self, handle: Handle<Expression>) -> Lowered<Addrs> {
        match self.module.global_expressions[handle] {
            Expression::Compose { ref components, .. } => {
                let parts = components.iter().map(|&part| self.constant_value(part));
                Ok(parts.collect::<Lowered<Vec<_>>>()?.concat())
            }
            Expression::Splat { size, value } => {
                Ok(self.constant_value(value)?.repeat(size as usize))
            }
            ref other => self.leaf(other),
        }
    }

    /// Lowers the constant expressions that have no operands, and refuses all others.
    fn leaf(&mut self, expression: &Expression) -> Lowered<Addrs> {
        let word = match *expression {
            Expression::Literal(Literal::F32(number)) => number.to_bits(),
            Expression::Literal(Literal::I32(number)) => number.cast_unsigned(),
            Expression::Literal(Literal::U32(number)) => number,
            Expression::Literal(Literal::Bool(truth)) => truth.into(),
            Expression::ZeroValue(ty) => {
                return Ok(vec![self.constant(0); self.words_in(ty)? as usize]);
            }
            Expression::Constant(handle) => {
                return self.constant_value(self.module.constants[handle].init);
            }
            Expression::Override(handle) if let Some(init) = self.module.overrides[handle].init => {
                return self.constant_value(init);
            }
            _ => return self.unsupported("this expression"),
        };
        Ok(vec![self.constant(word)])
    }

    fn lower(&mut self, body: &mut FnState, handle: Handle<Expression>) -> Lowered<Addrs> {
        let module = self.module;
        let kind_of =
            |body: &FnState, at| body.type_of(at, module).scalar_kind().unwrap_or(ScalarKind::Uint);
        Ok(match body.function.expressions[handle] {
            Expression::Compose { ref components, .. } => self.values(body, components)?.concat(),
            Expression::Splat { size, value } => self.value(body, value)?.repeat(size as usize),
            Expression::Swizzle { size, vector, pattern } => {
                let words = self.value(body, vector)?;
                pattern[..size as usize].iter().map(|&index| words[index as usize]).collect()
            }
            Expression::FunctionArgument(index) => body.arguments[index as usize].addresses(),
            Expression::LocalVariable(local) => {
                vec![self.constant(body.locals[local.index()].first)]
            }
            Expression::GlobalVariable(global) => {
                let first = self.global(global)?.first;
                vec![self.constant(first)]
            }
            Expression::Load { pointer } => {
                let pointer = self.value(body, pointer)?[0];
                self.load(pointer, self.word_count(body.type_of(handle, module))?)
            }
            Expression::AccessIndex { base, index } => {
                let index = self.constant(index);
                self.access(body, base, index)?
            }
            Expression::Access { base, index } => {
                let index = self.value(body, index)?[0];
                self.access(body, base, index)?
            }
            Expression::Unary { op, expr } => {
                let words = self.value(body, expr)?;
                self.map(&words, ScalarOp::Unary(op, kind_of(body, expr)))
            }
            Expression::Binary { op, left, right } => {
                let words = [self.value(body, left)?, self.value(body, right)?];
                let types = [left, right].map(|side| body.type_of(side, module));
                self.binary_operator(op, types, &words)
            }
            Expression::Select { condition, accept, reject } => {
                let words = self.values(body, &[condition, reject, accept])?;
                self.select(&words[0], &words[1], &words[2])
            }
            Expression::Relational { fun: fun @ (All | Any), argument } => {
                let join = if fun == All { ScalarOp::AND } else { ScalarOp::OR };
                let words = self.value(body, argument)?.into_iter();
                words.reduce(|a, b| self.zip(&[a], &[b], join)[0]).into_iter().collect()
            }
            Expression::As { expr, convert: None, .. } => self.value(body, expr)?,
            Expression::As { expr, kind, .. } => {
                let words = self.value(body, expr)?;
                self.map(&words, ScalarOp::Convert(kind_of(body, expr), kind))
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let handles: Vec<_> = [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect();
                let arguments = self.values(body, &handles)?;
                self.math(fun, body.type_of(arg, module), &arguments)?
            }
            ref other => self.leaf(other)?,
        })
    }

    /// Copies `length` words from behind a pointer.
    pub fn load(&mut self, pointer: Addr, length: u32) -> Addrs {
        let known = self.known.get(&pointer).copied();
        let op = |offset, to| match known {
            Some(first) => Op::Copy { to, from: first + offset },
            None => Op::Load { to, pointer, offset },
        };
        (0..length).map(|offset| self.compute(|to| op(offset, to))).collect()
    }

    /// Locates the element at `index`, or the last one if `index` is past the end.
    fn element(&self, ty: &TypeInner, index: u32) -> Lowered<Element> {
        let (count, length) = match *ty {
            TypeInner::Pointer { base, .. } => {
                return self.element(&self.module.types[base].inner, index);
            }
            TypeInner::Struct { ref members, .. } => {
                let lengths =
                    members[..index as usize].iter().map(|member| self.words_in(member.ty));
                let length = self.words_in(members[index as usize].ty)?;
                return Ok(Element { offset: lengths.sum::<Lowered<u32>>()?, length });
            }
            TypeInner::Vector { size, .. } | TypeInner::ValuePointer { size: Some(size), .. } => {
                (size as u32, 1)
            }
            TypeInner::Matrix { columns, rows, .. } => (columns as u32, rows as u32),
            TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
                (count.get(), self.words_in(base)?)
            }
            _ => return self.unsupported("this index"),
        };
        Ok(Element { offset: index.min(count - 1) * length, length })
    }

    /// Lowers `base[index]`. The result is a pointer if `base` is one, and a value if not. A
    /// constant index is resolved now. Any other is checked, and clamped to the last element, at
    /// run time.
    fn access(
        &mut self,
        body: &mut FnState,
        base: Handle<Expression>,
        index: Addr,
    ) -> Lowered<Addrs> {
        let (ty, words) = (body.type_of(base, self.module), self.value(body, base)?);
        let is_pointer = ty.pointer_space().is_some();
        let (offset, length) = if let Some(&index) = self.known.get(&index) {
            let Element { offset, length } = self.element(ty, index)?;
            match self.known.get(&words[0]) {
                _ if !is_pointer => return Ok(words[offset as usize..][..length as usize].to_vec()),
                Some(&first) => return Ok(vec![self.constant(first + offset)]),
                None => (self.constant(offset), length),
            }
        } else {
            let last = self.element(ty, u32::MAX)?;
            let last_index = last.offset / last.length.max(1);
            self.check_index(index, last_index + 1);
            let [stride, limit] = [last.length, last_index].map(|word| self.constant(word));
            let clamp = ScalarOp::Math(naga::MathFunction::Min, ScalarKind::Uint);
            let clamped = self.zip(&[index], &[limit], clamp)[0];
            (self.unsigned(Multiply, clamped, stride), last.length)
        };
        if is_pointer {
            return Ok(vec![self.unsigned(Add, words[0], offset)]);
        }
        let start = self.contiguous(&words).map(|region| self.constant(region.first))?;
        let pointer = self.unsigned(Add, start, offset);
        Ok(self.load(pointer, length))
    }
}
