//! Follows what is known of each value through a figure's functions, call by call, without running
//! them. What is known is for a [`Lens`] to say.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    Block, Expression, Function, Handle, Literal, MathFunction, Module, Span, Statement, TypeInner,
};

use crate::program::syntax::walk;

/// After this many expressions, it gives up in silence.
const FUEL: u32 = 1_000_000;

pub trait Lens {
    /// The default is to know nothing.
    type Fact: Clone + Default;

    /// Of a module's variable, constant or function, if it knows that name.
    fn of_name(&self, name: &str) -> Option<Self::Fact>;
    fn of_literal(&self, number: f64) -> Self::Fact;
    /// Of one number that an operator, a built-in function or a conversion makes.
    fn of_operation(
        &mut self,
        expression: &Expression,
        operands: &[Self::Fact],
        site: &Site,
    ) -> Self::Fact;
    /// Of a value that is one or the other.
    fn of_either(a: &Self::Fact, b: &Self::Fact) -> Self::Fact;
    fn truth(fact: &Self::Fact) -> Option<bool>;
}

pub struct Site<'a> {
    /// The calls that led here, and then the expression.
    pub trail: &'a [Span],
    pub is_float: bool,
}

/// A fact of a whole value, or of each of its parts.
#[derive(Clone)]
pub enum Known<F> {
    Whole(F),
    Parts(Vec<Known<F>>),
}

impl<F: Default> Default for Known<F> {
    fn default() -> Self {
        Self::Whole(F::default())
    }
}

impl<F: Clone + Default> Known<F> {
    fn part(&self, index: usize) -> Self {
        match self {
            Self::Whole(_) => self.clone(),
            Self::Parts(parts) => parts.get(index).cloned().unwrap_or_default(),
        }
    }

    fn count(&self) -> usize {
        if let Self::Parts(parts) = self { parts.len() } else { 0 }
    }

    pub fn whole<L: Lens<Fact = F>>(&self) -> F {
        match self {
            Self::Whole(fact) => fact.clone(),
            Self::Parts(parts) => parts
                .iter()
                .map(Self::whole::<L>)
                .reduce(|a, b| L::of_either(&a, &b))
                .unwrap_or_default(),
        }
    }

    fn or<L: Lens<Fact = F>>(&self, other: &Self) -> Self {
        match self.count().max(other.count()) {
            0 => Self::Whole(L::of_either(&self.whole::<L>(), &other.whole::<L>())),
            count => Self::Parts(
                (0..count).map(|index| self.part(index).or::<L>(&other.part(index))).collect(),
            ),
        }
    }
}

pub struct Flow<'a, L> {
    module: &'a Module,
    info: &'a ModuleInfo,
    pub lens: L,
    trail: Vec<Span>,
    fuel: u32,
}

/// One call, while it is followed.
struct Call<'a, F> {
    function: &'a Function,
    info: &'a FunctionInfo,
    arguments: Vec<Known<F>>,
    values: Vec<Option<Known<F>>>,
    locals: Vec<Known<F>>,
    result: Option<Known<F>>,
}

impl<F> Call<'_, F> {
    /// The local that `pointer` leads into.
    fn local(&self, pointer: Handle<Expression>) -> Option<usize> {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(local) => Some(local.index()),
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                self.local(base)
            }
            _ => None,
        }
    }

    /// The locals that a statement may itself change.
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

impl<'a, L: Lens> Flow<'a, L> {
    pub fn new(module: &'a Module, info: &'a ModuleInfo, lens: L) -> Self {
        Self { module, info, lens, trail: Vec::new(), fuel: FUEL }
    }

    /// What the function of that name returns, if there is one.
    pub fn through(&mut self, name: &str, argument: Known<L::Fact>) -> Option<L::Fact> {
        Some(self.call(walk::function_named(self.module, name)?, vec![argument]).whole::<L>())
    }

    fn call(&mut self, handle: Handle<Function>, arguments: Vec<Known<L::Fact>>) -> Known<L::Fact> {
        let (function, info) = (&self.module.functions[handle], &self.info[handle]);
        if let Some(fact) = self.named(&function.name) {
            return fact;
        }
        let values = vec![None; function.expressions.len()];
        let mut call = Call { function, info, arguments, values, locals: Vec::new(), result: None };
        for (_, local) in function.local_variables.iter() {
            let zero = Known::Whole(self.lens.of_literal(0.0));
            let first = local.init.map_or(zero, |init| self.value(&mut call, init));
            call.locals.push(first);
        }
        self.block(&mut call, &function.body);
        call.result.unwrap_or_default()
    }

    fn named(&self, name: &Option<String>) -> Option<Known<L::Fact>> {
        self.lens.of_name(name.as_deref()?).map(Known::Whole)
    }

    /// Returns whether it surely returns.
    fn block(&mut self, call: &mut Call<L::Fact>, block: &Block) -> bool {
        block
            .span_iter()
            .any(|(statement, &span)| self.fuel == 0 || self.statement(call, statement, span))
    }

    fn statement(&mut self, call: &mut Call<L::Fact>, statement: &Statement, span: Span) -> bool {
        match statement {
            Statement::Emit(range) => {
                range.clone().for_each(|handle| drop(self.value(call, handle)))
            }
            Statement::Block(inner) => return self.block(call, inner),
            Statement::If { condition, accept, reject } => {
                return match L::truth(&self.value(call, *condition).whole::<L>()) {
                    Some(holds) => self.block(call, if holds { accept } else { reject }),
                    None => self.one_of(call, &[accept, reject]),
                };
            }
            Statement::Switch { cases, .. } => {
                return self.one_of(call, &Vec::from_iter(cases.iter().map(|case| &case.body)));
            }
            Statement::Loop { body, continuing, .. } => {
                let inner = [body, continuing].into_iter().flat_map(walk::statements);
                let changed: Vec<usize> =
                    inner.flat_map(|(statement, _)| call.changed_by(statement)).collect();
                self.blur(call, &changed);
                self.block(call, body);
                self.block(call, continuing);
                self.blur(call, &changed);
            }
            Statement::Return { value } => {
                let value = value.map(|value| self.value(call, value)).unwrap_or_default();
                call.result =
                    Some(call.result.take().map_or(value.clone(), |other| other.or::<L>(&value)));
                return true;
            }
            Statement::Store { pointer, value } => {
                let value = self.value(call, *value);
                self.store(call, *pointer, value);
            }
            Statement::Call { function, arguments, result } => {
                let arguments = arguments.iter().map(|&given| self.value(call, given)).collect();
                self.trail.push(span);
                let returned = self.call(*function, arguments);
                self.trail.pop();
                self.blur(call, &call.changed_by(statement));
                result
                    .iter()
                    .for_each(|result| call.values[result.index()] = Some(returned.clone()));
            }
            _ => {}
        }
        false
    }

    /// These locals may now hold anything else, too.
    fn blur(&self, call: &mut Call<L::Fact>, locals: &[usize]) {
        locals
            .iter()
            .for_each(|&local| call.locals[local] = call.locals[local].or::<L>(&Known::default()));
    }

    fn one_of(&mut self, call: &mut Call<L::Fact>, blocks: &[&Block]) -> bool {
        let (before, mut after) = (call.locals.clone(), None::<Vec<_>>);
        for block in blocks {
            call.locals.clone_from(&before);
            if !self.block(call, block) {
                let others = after.as_ref().unwrap_or(&call.locals);
                after = Some(
                    call.locals.iter().zip(others).map(|(own, other)| own.or::<L>(other)).collect(),
                );
            }
        }
        after.map(|after| call.locals = after).is_none()
    }

    fn store(
        &mut self,
        call: &mut Call<L::Fact>,
        pointer: Handle<Expression>,
        value: Known<L::Fact>,
    ) {
        match call.function.expressions[pointer] {
            Expression::LocalVariable(local) => call.locals[local.index()] = value,
            Expression::AccessIndex { base, index } if index < 16 => {
                let old = self.load(call, base);
                let part = |at| if at == index as usize { value.clone() } else { old.part(at) };
                let parts = (0..old.count().max(index as usize + 1).max(4)).map(part).collect();
                self.store(call, base, Known::Parts(parts));
            }
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                let either = self.load(call, base).or::<L>(&Known::Whole(value.whole::<L>()));
                self.store(call, base, either);
            }
            _ => {}
        }
    }

    fn load(&self, call: &Call<L::Fact>, pointer: Handle<Expression>) -> Known<L::Fact> {
        match call.function.expressions[pointer] {
            Expression::LocalVariable(local) => call.locals[local.index()].clone(),
            Expression::GlobalVariable(global) => {
                self.named(&self.module.global_variables[global].name).unwrap_or_default()
            }
            Expression::AccessIndex { base, index } => self.load(call, base).part(index as usize),
            Expression::Access { base, .. } => Known::Whole(self.load(call, base).whole::<L>()),
            _ => Known::default(),
        }
    }

    fn constant(&self, expression: &Expression) -> Known<L::Fact> {
        let number = match *expression {
            Expression::Constant(handle) => {
                let constant = &self.module.constants[handle];
                let own = || self.constant(&self.module.global_expressions[constant.init]);
                return self.named(&constant.name).unwrap_or_else(own);
            }
            Expression::Literal(Literal::F32(number)) => number.into(),
            Expression::Literal(Literal::I32(number)) => number.into(),
            Expression::Literal(Literal::U32(number)) => number.into(),
            Expression::Literal(Literal::Bool(truth)) => truth.into(),
            Expression::ZeroValue(_) => 0.0,
            _ => return Known::default(),
        };
        Known::Whole(self.lens.of_literal(number))
    }

    fn value(&mut self, call: &mut Call<L::Fact>, handle: Handle<Expression>) -> Known<L::Fact> {
        if let Some(known) = &call.values[handle.index()] {
            return known.clone();
        }
        self.fuel = self.fuel.saturating_sub(1);
        let (module, info, function) = (self.module, call.info, call.function);
        let type_of = |handle: Handle<Expression>| info[handle].ty.inner_with(&module.types);
        let known = match function.expressions[handle] {
            _ if type_of(handle).pointer_space().is_some() => Known::default(),
            Expression::FunctionArgument(index) => {
                call.arguments.get(index as usize).cloned().unwrap_or_default()
            }
            Expression::Load { pointer } => self.load(call, pointer),
            Expression::Splat { value, .. } => self.value(call, value),
            Expression::AccessIndex { base, index } => self.value(call, base).part(index as usize),
            Expression::Access { base, .. } => Known::Whole(self.value(call, base).whole::<L>()),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.value(call, vector);
                Known::Parts(
                    pattern[..size as usize]
                        .iter()
                        .map(|&lane| vector.part(lane as usize))
                        .collect(),
                )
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
                match L::truth(&self.value(call, condition).whole::<L>()) {
                    Some(holds) => self.value(call, if holds { accept } else { reject }),
                    None => self.value(call, accept).or::<L>(&self.value(call, reject)),
                }
            }
            Expression::Unary { expr, .. } | Expression::As { expr, .. } => {
                self.operation(call, handle, &[expr])
            }
            Expression::Binary { left, right, .. } => self.operation(call, handle, &[left, right]),
            Expression::Math { arg, arg1, arg2, .. } => self.operation(
                call,
                handle,
                &Vec::from_iter([Some(arg), arg1, arg2].into_iter().flatten()),
            ),
            ref other => self.constant(other),
        };
        call.values[handle.index()].insert(known).clone()
    }

    fn operation(
        &mut self,
        call: &mut Call<L::Fact>,
        handle: Handle<Expression>,
        operands: &[Handle<Expression>],
    ) -> Known<L::Fact> {
        use MathFunction::{Cross, Normalize, Reflect, Refract};
        let (module, info, expression) =
            (self.module, call.info, &call.function.expressions[handle]);
        let type_of = |handle: Handle<Expression>| info[handle].ty.inner_with(&module.types);
        let values: Vec<_> = operands.iter().map(|&operand| self.value(call, operand)).collect();
        let mixes_lanes = matches!(
            expression,
            Expression::Math { fun: Cross | Normalize | Reflect | Refract, .. }
        ) || operands
            .iter()
            .any(|&operand| matches!(type_of(operand), TypeInner::Matrix { .. }));
        self.trail.push(call.function.expressions.get_span(handle));
        let site = Site {
            trail: &self.trail,
            is_float: type_of(handle).scalar_kind() == Some(naga::ScalarKind::Float),
        };
        let mut lane = |lane: Option<usize>| {
            let fact = |value: &Known<L::Fact>| {
                lane.map_or_else(|| value.whole::<L>(), |lane| value.part(lane).whole::<L>())
            };
            Known::Whole(self.lens.of_operation(
                expression,
                &Vec::from_iter(values.iter().map(fact)),
                &site,
            ))
        };
        let known = match *type_of(handle) {
            TypeInner::Vector { size, .. }
                if !mixes_lanes && values.iter().any(|value| value.count() > 0) =>
            {
                Known::Parts((0..size as usize).map(|index| lane(Some(index))).collect())
            }
            _ => lane(None),
        };
        self.trail.pop();
        known
    }
}
