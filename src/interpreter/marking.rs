//! The part of lowering that adds `marks` to the bytecode.

use naga::{
    BinaryOperator, Expression, Handle, MathFunction, ScalarKind, Span, Statement, TypeInner,
};

use super::lowering::{FnState, Lowered, Lowering};
use super::marks::{MarkKind, TracedVariable, ValueShape};
use super::{Addr, Addrs, Op};

/// A value of more words is not followed, and a variable shows only so many.
const MOST_WORDS: usize = 64;

impl Lowering<'_> {
    fn fresh_copy(&mut self, words: &[Addr]) -> Addrs {
        words.iter().map(|&from| self.compute(|to| Op::Copy { to, from })).collect()
    }

    fn mark_variable(&mut self, name: &str, span: Span, ty: &TypeInner, mut words: Addrs) {
        words.truncate(MOST_WORDS);
        let variable =
            TracedVariable { name: name.into(), shape: ValueShape::new(ty, self.module), words };
        self.emit_mark(span, MarkKind::Variable(variable));
    }

    pub fn mark_statement(&mut self, body: &FnState, statement: &Statement, span: Span) {
        if body.is_marked
            && span.is_defined()
            && !matches!(statement, Statement::Emit(_) | Statement::Block(_))
        {
            self.emit_mark(span, MarkKind::Code { is_vector: false, is_length: false });
        }
    }

    pub fn mark_expression(&mut self, body: &FnState, handle: Handle<Expression>) {
        if body.is_marked && self.span.is_defined() {
            let is_vector = matches!(body.type_of(handle, self.module), TypeInner::Vector { .. });
            let is_length = matches!(
                body.function.expressions[handle],
                Expression::Math { fun: MathFunction::Length | MathFunction::Distance, .. }
            );
            self.emit_mark(self.span, MarkKind::Code { is_vector, is_length });
        }
    }

    /// Returns the words of an expression, as a marked copy if it is a vector of floats.
    pub fn marked_as_vector(
        &mut self,
        body: &FnState,
        handle: Handle<Expression>,
        words: Addrs,
    ) -> Addrs {
        let is_floats = |ty: &TypeInner| matches!(ty, TypeInner::Vector { scalar, .. } if scalar.kind == ScalarKind::Float);
        if !body.is_marked || !is_floats(body.type_of(handle, self.module)) {
            return words;
        }
        let is_matrix = |side| matches!(body.type_of(side, self.module), TypeInner::Matrix { .. });
        let is_arithmetic = match body.function.expressions[handle] {
            Expression::Binary { op: BinaryOperator::Add | BinaryOperator::Subtract, .. } => true,
            Expression::Binary { left, right, .. } => is_matrix(left) || is_matrix(right),
            _ => false,
        };
        let words = self.fresh_copy(&words);
        let kind = MarkKind::Vector { words: words.clone(), is_arithmetic };
        self.emit_mark(body.function.expressions.get_span(handle), kind);
        words
    }

    pub fn marked_as_stored(&mut self, body: &FnState, words: Addrs, span: Span) -> Addrs {
        if !body.is_marked || words.len() > MOST_WORDS {
            return words;
        }
        let words = self.fresh_copy(&words);
        self.emit_mark(span, MarkKind::Stored { words: words.clone() });
        words
    }

    /// Marks an expression that a `let` names, or that reads a global.
    pub fn mark_named(&mut self, body: &FnState, handle: Handle<Expression>, words: Addrs) {
        let (ty, expressions) = (body.type_of(handle, self.module), &body.function.expressions);
        if !body.is_marked || ty.pointer_space().is_some() {
            return;
        }
        if let Some(name) = body.function.named_expressions.get(&handle) {
            self.mark_variable(name, expressions.get_span(handle), ty, words.clone());
        }
        if let Expression::Load { pointer } = expressions[handle]
            && let Some(path) = self.global_path(body, pointer)
        {
            self.mark_variable(&path, Span::UNDEFINED, ty, words);
        }
    }

    /// Returns the name of the global, and of the members within it, that a pointer leads to.
    fn global_path(&self, body: &FnState, pointer: Handle<Expression>) -> Option<String> {
        match body.function.expressions[pointer] {
            Expression::GlobalVariable(global) => self.module.global_variables[global].name.clone(),
            Expression::AccessIndex { base, index } => {
                let TypeInner::Pointer { base: owner, .. } = *body.type_of(base, self.module)
                else {
                    return None;
                };
                let member = match &self.module.types[owner].inner {
                    TypeInner::Struct { members, .. } => members[index as usize].name.as_deref()?,
                    TypeInner::Vector { .. } => ["x", "y", "z", "w"][index as usize],
                    _ => return None,
                };
                Some(format!("{}.{member}", self.global_path(body, base)?))
            }
            _ => None,
        }
    }

    /// Marks the whole variable that `pointer` leads into, which may just have been written.
    pub fn mark_written(
        &mut self,
        body: &mut FnState,
        mut pointer: Handle<Expression>,
    ) -> Lowered<()> {
        let (function, module) = (body.function, self.module);
        if !body.is_marked || body.type_of(pointer, module).pointer_space().is_none() {
            return Ok(());
        }
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
            function.expressions[pointer]
        {
            pointer = base;
        }
        let (name, span) = match function.expressions[pointer] {
            Expression::LocalVariable(local) => {
                (&function.local_variables[local].name, function.local_variables.get_span(local))
            }
            Expression::FunctionArgument(index) => {
                (&function.arguments[index as usize].name, Span::UNDEFINED)
            }
            Expression::GlobalVariable(global) => {
                (&module.global_variables[global].name, Span::UNDEFINED)
            }
            _ => return Ok(()),
        };
        let ty = body.type_of(pointer, module);
        let (address, count) =
            (self.value(body, pointer)?[0], ValueShape::new(ty, module).word_count());
        let words = self.load(address, count.min(MOST_WORDS) as u32);
        self.mark_variable(name.as_deref().unwrap_or_default(), span, ty, words);
        Ok(())
    }

    /// Marks what has a value as soon as the function at `span` begins: its arguments, its variables, and each `let`
    /// of a constant.
    pub fn mark_first_values(&mut self, body: &mut FnState, span: Span) -> Lowered<()> {
        let (function, module) = (body.function, self.module);
        if !body.is_marked {
            return Ok(());
        }
        self.emit_mark(span, MarkKind::Code { is_vector: false, is_length: false });
        for (argument, region) in function.arguments.iter().zip(&body.arguments) {
            let ty = &module.types[argument.ty].inner;
            let words = match ty.pointer_space() {
                Some(_) => self.load(
                    region.first,
                    ValueShape::new(ty, module).word_count().min(MOST_WORDS) as u32,
                ),
                None => region.addresses(),
            };
            self.mark_variable(
                argument.name.as_deref().unwrap_or_default(),
                Span::UNDEFINED,
                ty,
                words,
            );
        }
        for ((handle, local), region) in function.local_variables.iter().zip(&body.locals) {
            let (name, span) = (
                local.name.as_deref().unwrap_or_default(),
                function.local_variables.get_span(handle),
            );
            self.mark_variable(name, span, &module.types[local.ty].inner, region.addresses());
        }
        for &handle in function
            .named_expressions
            .keys()
            .filter(|&&it| function.expressions[it].needs_pre_emit())
        {
            let words = self.value(body, handle)?;
            self.mark_named(body, handle, words);
        }
        Ok(())
    }
}
