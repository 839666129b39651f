//! Helpers for naga's intermediate representation, which has no visitor of its own.

use std::collections::BTreeSet;

use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Block, Expression, Function, Handle, Module, Span, Statement, Type, WithSpan};

/// Validates `module` with every check on and every capability allowed.
pub fn validate(module: &Module) -> Result<ModuleInfo, Box<WithSpan<ValidationError>>> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).map_err(Box::new)
}

/// Returns the byte offset at which `span` starts, unless it is undefined.
pub fn start(span: Span) -> Option<usize> {
    span.to_range().map(|range| range.start)
}

pub fn scalar_type(module: &mut Module, scalar: naga::Scalar) -> Handle<Type> {
    let inner = naga::TypeInner::Scalar(scalar);
    module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
}

/// Returns the statement that evaluates one expression.
pub fn emit(expression: Handle<Expression>) -> Statement {
    Statement::Emit(naga::Range::new_from_bounds(expression, expression))
}

/// Returns the operands of an operator, a built-in function, a constructor or an access, in the
/// order in which WGSL writes them.
pub fn operands(expression: &Expression) -> Vec<Handle<Expression>> {
    match *expression {
        Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Unary { expr, .. } | Expression::As { expr, .. } => vec![expr],
        Expression::Swizzle { vector, .. } => vec![vector],
        Expression::Splat { value, .. } => vec![value],
        Expression::Access { base, index } => vec![base, index],
        Expression::AccessIndex { base, .. } => vec![base],
        Expression::Compose { ref components, .. } => components.clone(),
        Expression::Select { condition, accept, reject } => vec![reject, accept, condition],
        Expression::Math { arg, arg1, arg2, arg3, .. } => {
            [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect()
        }
        _ => Vec::new(),
    }
}

/// Returns the expression that `pointer` leads into, past any indexes and members.
pub fn pointer_root(function: &Function, pointer: Handle<Expression>) -> &Expression {
    match &function.expressions[pointer] {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
            pointer_root(function, *base)
        }
        root => root,
    }
}

/// Returns every statement of `body` and of the blocks within it. Each block's are in order.
pub fn statements(body: &Block) -> Vec<(&Statement, Span)> {
    let (mut blocks, mut found) = (vec![body], Vec::new());
    while let Some(block) = blocks.pop() {
        for (statement, &span) in block.span_iter() {
            match statement {
                Statement::Block(inner) => blocks.push(inner),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|arm| &arm.body)),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                _ => {}
            }
            found.push((statement, span));
        }
    }
    found
}

/// Replaces each statement, innermost first, with whatever `replace` pushes onto its block.
pub fn rewrite(block: &mut Block, replace: &mut impl FnMut(Statement, Span, &mut Block)) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        let inner: Vec<&mut Block> = match &mut statement {
            Statement::Block(inner) => vec![inner],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Switch { cases, .. } => cases.iter_mut().map(|arm| &mut arm.body).collect(),
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| rewrite(inner, replace));
        replace(statement, span, block);
    }
}

pub fn function_named(module: &Module, name: &str) -> Option<Handle<Function>> {
    module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
}

fn callees(function: &Function) -> impl Iterator<Item = Handle<Function>> {
    statements(&function.body).into_iter().filter_map(|(statement, _)| match *statement {
        Statement::Call { function, .. } => Some(function),
        _ => None,
    })
}

/// Returns the functions that the entry points call, directly or not.
pub fn reachable_functions(module: &Module) -> BTreeSet<Handle<Function>> {
    let entries = module.entry_points.iter();
    with_callees(module, entries.flat_map(|entry| callees(&entry.function)).collect())
}

/// Returns the names of the global variables that a function uses, directly or not.
pub fn globals_reached<'a>(module: &'a Module, function: &str) -> BTreeSet<&'a str> {
    let reached = with_callees(module, function_named(module, function).into_iter().collect());
    let expressions =
        reached.into_iter().flat_map(|handle| module.functions[handle].expressions.iter());
    let name = |(_, expression): (_, &Expression)| match *expression {
        Expression::GlobalVariable(global) => module.global_variables[global].name.as_deref(),
        _ => None,
    };
    expressions.filter_map(name).collect()
}

fn with_callees(module: &Module, mut waiting: Vec<Handle<Function>>) -> BTreeSet<Handle<Function>> {
    let mut reached = BTreeSet::new();
    while let Some(handle) = waiting.pop() {
        if reached.insert(handle) {
            waiting.extend(callees(&module.functions[handle]));
        }
    }
    reached
}

/// Returns how many expressions each function has once every call is inlined, as drivers do.
pub fn inlined_sizes(module: &Module) -> Vec<u64> {
    // naga orders functions so that each comes after all that it calls.
    let mut sizes: Vec<u64> = Vec::new();
    for (_, function) in module.functions.iter() {
        let called = callees(function).map(|callee| sizes[callee.index()]);
        sizes.push(called.fold(function.expressions.len() as u64, u64::saturating_add));
    }
    sizes
}
