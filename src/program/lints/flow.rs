//! Follows what is known of each value through a figure's functions, into every call, without
//! running them. An [`Analysis`] says what there is to know.

use naga::valid::FunctionInfo;
use naga::{Block, Expression, Function, Handle, Literal, Span, Statement, TypeInner};

use super::fact::{Fact, Known};
use crate::diagnostic::Place;
use crate::draft::Figure;
use crate::program::link::piece::CheckedPiece;
use crate::program::syntax::ir;

/// After this many expressions the analysis gives up, with no warning.
const FUEL: u32 = 1_000_000;

type ExpressionId = Handle<Expression>;

/// The rules of one lint: which facts values start with, and how operations combine them.
pub trait Analysis {
    type Fact: Fact;

    /// Returns the fact of a top-level variable, constant or function, if the name is a known one.
    fn named(&self, name: &str) -> Option<Self::Fact>;
    fn literal(&self, number: f64) -> Self::Fact;
    /// Returns the fact of a scalar that an operator, a built-in function or a conversion makes.
    fn apply(&mut self, operation: &Operation, operands: &[Self::Fact]) -> Self::Fact;
}

/// An expression that is being evaluated, in the context of one chain of calls.
pub struct Operation<'a> {
    pub expression: &'a Expression,
    /// The spans of the calls that led here, and then that of the expression.
    pub stack: &'a [Span],
    /// Whether the result is made of floats.
    pub is_float: bool,
}

/// Returns the innermost place of a call `stack` that is not in the shader library.
pub fn blame(stack: &[Span], piece: &CheckedPiece, figure: &Figure) -> Place {
    let library = || figure.sources.iter().filter(|(path, _)| path.is_library());
    let mut places = stack.iter().rev().filter_map(|&span| piece.listing.place(span));
    let place = places.find(|place| library().all(|(_, stored)| stored.file.label != place.file));
    place.unwrap_or_else(|| figure.main_source())
}

/// One run of an analysis over a piece.
pub struct Flow<'a, A> {
    piece: &'a CheckedPiece,
    pub analysis: A,
    /// The spans of the calls that are being followed.
    stack: Vec<Span>,
    fuel: u32,
}

/// The state of one function call, while it is being followed.
struct CallFrame<'a, F> {
    function: &'a Function,
    info: &'a FunctionInfo,
    arguments: Vec<Known<F>>,
    values: Vec<Option<Known<F>>>,
    locals: Vec<Known<F>>,
    result: Option<Known<F>>,
}

impl<F: Fact> CallFrame<'_, F> {
    /// Returns the index of the local that `pointer` leads into.
    fn local(&self, pointer: ExpressionId) -> Option<usize> {
        let root = ir::pointer_root(self.function, pointer);
        if let Expression::LocalVariable(local) = root { Some(local.index()) } else { None }
    }

    /// Records that these locals may now hold any other value too.
    fn widen(&mut self, locals: &[usize]) {
        locals.iter().for_each(|&it| self.locals[it] = self.locals[it].join(&Known::default()));
    }

    /// Returns the locals that `statement` may change, leaving aside the blocks within it.
    fn changed_by(&self, statement: &Statement) -> Vec<usize> {
        match statement {
            Statement::Store { pointer, .. } => Vec::from_iter(self.local(*pointer)),
            Statement::Call { arguments, .. } => {
                arguments.iter().filter_map(|&given| self.local(given)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl<'a, F: Fact, A: Analysis<Fact = F>> Flow<'a, A> {
    pub fn new(piece: &'a CheckedPiece, analysis: A) -> Self {
        Self { piece, analysis, stack: Vec::new(), fuel: FUEL }
    }

    /// Follows the function called `name`, if there is one, and returns the fact of its result.
    pub fn follow(&mut self, name: &str, argument: Known<F>) -> Option<F> {
        let function = ir::function_named(&self.piece.module, name)?;
        Some(self.call(function, vec![argument]).whole())
    }

    fn call(&mut self, handle: Handle<Function>, arguments: Vec<Known<F>>) -> Known<F> {
        let (function, info) = (&self.piece.module.functions[handle], &self.piece.info[handle]);
        if let Some(fact) = self.named(&function.name) {
            return fact;
        }
        let (values, locals) = (vec![None; function.expressions.len()], Vec::new());
        let mut call = CallFrame { function, info, arguments, values, locals, result: None };
        for (_, local) in function.local_variables.iter() {
            let zero = Known::Whole(self.analysis.literal(0.0));
            let first = local.init.map_or(zero, |init| self.value(&mut call, init));
            call.locals.push(first);
        }
        self.block(&mut call, &function.body);
        call.result.unwrap_or_default()
    }

    fn named(&self, name: &Option<String>) -> Option<Known<F>> {
        self.analysis.named(name.as_deref()?).map(Known::Whole)
    }

    /// Follows a block, and returns whether it is certain to return from the function.
    fn block(&mut self, call: &mut CallFrame<F>, block: &Block) -> bool {
        block.span_iter().any(|(it, &span)| self.fuel == 0 || self.statement(call, it, span))
    }

    fn statement(&mut self, call: &mut CallFrame<F>, statement: &Statement, span: Span) -> bool {
        match statement {
            Statement::Emit(range) => {
                range.clone().for_each(|handle| drop(self.value(call, handle)))
            }
            Statement::Block(inner) => return self.block(call, inner),
            Statement::If { condition, accept, reject } => {
                return match self.value(call, *condition).whole().truth() {
                    Some(holds) => self.block(call, if holds { accept } else { reject }),
                    None => self.branches(call, &[accept, reject]),
                };
            }
            Statement::Switch { cases, .. } => {
                return self.branches(call, &Vec::from_iter(cases.iter().map(|case| &case.body)));
            }
            Statement::Loop { body, continuing, .. } => {
                // The body is followed once, so the locals that it changes are widened first.
                let inner = [body, continuing].into_iter().flat_map(ir::statements);
                let changed = Vec::from_iter(inner.flat_map(|(it, _)| call.changed_by(it)));
                call.widen(&changed);
                self.block(call, body);
                self.block(call, continuing);
                call.widen(&changed);
            }
            Statement::Return { value } => {
                let value = value.map(|value| self.value(call, value)).unwrap_or_default();
                call.result =
                    Some(call.result.take().map_or(value.clone(), |other| other.join(&value)));
                return true;
            }
            Statement::Store { pointer, value } => {
                let value = self.value(call, *value);
                self.store(call, *pointer, value);
            }
            Statement::Call { function, arguments, result } => {
                let arguments = arguments.iter().map(|&given| self.value(call, given)).collect();
                self.stack.push(span);
                let returned = self.call(*function, arguments);
                self.stack.pop();
                call.widen(&call.changed_by(statement));
                if let Some(result) = result {
                    call.values[result.index()] = Some(returned);
                }
            }
            _ => {}
        }
        false
    }

    /// Follows each of `blocks` as an alternative, and joins the locals that they leave. Returns
    /// whether all of them return.
    fn branches(&mut self, call: &mut CallFrame<F>, blocks: &[&Block]) -> bool {
        let (before, mut after) = (call.locals.clone(), None::<Vec<_>>);
        for block in blocks {
            call.locals.clone_from(&before);
            if !self.block(call, block) {
                let others = after.as_ref().unwrap_or(&call.locals);
                let pairs = call.locals.iter().zip(others);
                after = Some(pairs.map(|(own, other)| own.join(other)).collect());
            }
        }
        after.map(|after| call.locals = after).is_none()
    }

    fn store(&self, call: &mut CallFrame<F>, pointer: ExpressionId, value: Known<F>) {
        match call.function.expressions[pointer] {
            Expression::LocalVariable(local) => call.locals[local.index()] = value,
            // Only the first 16 parts are tracked singly, so that a large array stays cheap.
            Expression::AccessIndex { base, index } if index < 16 => {
                let old = self.load(call, base);
                let part = |at| if at == index as usize { value.clone() } else { old.part(at) };
                let parts = (0..old.count().max(index as usize + 1).max(4)).map(part).collect();
                self.store(call, base, Known::Parts(parts));
            }
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                let either = self.load(call, base).join(&Known::Whole(value.whole()));
                self.store(call, base, either);
            }
            _ => {}
        }
    }

    fn load(&self, call: &CallFrame<F>, pointer: ExpressionId) -> Known<F> {
        match call.function.expressions[pointer] {
            Expression::LocalVariable(local) => call.locals[local.index()].clone(),
            Expression::GlobalVariable(global) => {
                self.named(&self.piece.module.global_variables[global].name).unwrap_or_default()
            }
            Expression::AccessIndex { base, index } => self.load(call, base).part(index as usize),
            Expression::Access { base, .. } => Known::Whole(self.load(call, base).whole()),
            _ => Known::default(),
        }
    }

    fn constant(&self, expression: &Expression) -> Known<F> {
        let number = match *expression {
            Expression::Constant(handle) => {
                let constant = &self.piece.module.constants[handle];
                let own = || self.constant(&self.piece.module.global_expressions[constant.init]);
                return self.named(&constant.name).unwrap_or_else(own);
            }
            Expression::Literal(Literal::F32(number)) => number.into(),
            Expression::Literal(Literal::I32(number)) => number.into(),
            Expression::Literal(Literal::U32(number)) => number.into(),
            Expression::Literal(Literal::Bool(truth)) => truth.into(),
            Expression::ZeroValue(_) => 0.0,
            _ => return Known::default(),
        };
        Known::Whole(self.analysis.literal(number))
    }

    /// Evaluates an expression, once for each call.
    fn value(&mut self, call: &mut CallFrame<F>, handle: ExpressionId) -> Known<F> {
        if let Some(known) = &call.values[handle.index()] {
            return known.clone();
        }
        self.fuel = self.fuel.saturating_sub(1);
        let (module, info, function) = (&self.piece.module, call.info, call.function);
        let type_of = |handle: ExpressionId| info[handle].ty.inner_with(&module.types);
        let known = match function.expressions[handle] {
            _ if type_of(handle).pointer_space().is_some() => Known::default(),
            Expression::FunctionArgument(index) => {
                call.arguments.get(index as usize).cloned().unwrap_or_default()
            }
            Expression::Load { pointer } => self.load(call, pointer),
            Expression::Splat { value, .. } => self.value(call, value),
            Expression::AccessIndex { base, index } => self.value(call, base).part(index as usize),
            Expression::Access { base, .. } => Known::Whole(self.value(call, base).whole()),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.value(call, vector);
                let lanes = pattern[..size as usize].iter();
                Known::Parts(lanes.map(|&lane| vector.part(lane as usize)).collect())
            }
            Expression::Compose { ref components, .. } => {
                let mut parts = Vec::new();
                for &component in components {
                    let value = self.value(call, component);
                    match (type_of(handle), type_of(component)) {
                        (TypeInner::Vector { .. }, &TypeInner::Vector { size, .. }) => {
                            parts.extend((0..size as usize).map(|lane| value.part(lane)))
                        }
                        _ => parts.push(value),
                    }
                }
                Known::Parts(parts)
            }
            Expression::Select { condition, accept, reject } => {
                match self.value(call, condition).whole().truth() {
                    Some(holds) => self.value(call, if holds { accept } else { reject }),
                    None => self.value(call, accept).join(&self.value(call, reject)),
                }
            }
            Expression::Unary { .. } | Expression::As { .. } => self.operation(call, handle),
            Expression::Binary { .. } | Expression::Math { .. } => self.operation(call, handle),
            ref other => self.constant(other),
        };
        call.values[handle.index()].insert(known).clone()
    }

    /// Applies an operation to each lane of a vector if its lanes are independent, and otherwise to
    /// the operands as wholes.
    fn operation(&mut self, call: &mut CallFrame<F>, handle: ExpressionId) -> Known<F> {
        use naga::MathFunction::{Cross, Normalize, Reflect, Refract};
        let (expression, info) = (&call.function.expressions[handle], call.info);
        let (types, operands) = (&self.piece.module.types, ir::operands(expression));
        let type_of = |handle: ExpressionId| info[handle].ty.inner_with(types);
        let values: Vec<_> = operands.iter().map(|&operand| self.value(call, operand)).collect();
        let mixes_lanes = match expression {
            Expression::Math { fun: Cross | Normalize | Reflect | Refract, .. } => true,
            _ => operands.iter().any(|&it| matches!(type_of(it), TypeInner::Matrix { .. })),
        };
        let is_by_lane = !mixes_lanes && values.iter().any(|value| value.count() > 0);
        self.stack.push(call.function.expressions.get_span(handle));
        let is_float = type_of(handle).scalar_kind() == Some(naga::ScalarKind::Float);
        let operation = Operation { expression, stack: &self.stack, is_float };
        let mut apply = |facts: Vec<F>| Known::Whole(self.analysis.apply(&operation, &facts));
        let lane = |lane| values.iter().map(|value| value.part(lane).whole()).collect();
        let known = match *type_of(handle) {
            TypeInner::Vector { size, .. } if is_by_lane => {
                Known::Parts((0..size as usize).map(lane).map(apply).collect())
            }
            _ => apply(values.iter().map(Known::whole).collect()),
        };
        self.stack.pop();
        known
    }
}
