//! Ways through naga's statements and calls, which it does not offer.

use std::collections::BTreeSet;

use naga::{Block, Function, Handle, Module, Span, Statement};

/// Every statement of `body` and of the blocks within it, each block's in order.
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

/// The functions that the entry points call, at any remove.
pub fn reached(module: &Module) -> BTreeSet<Handle<Function>> {
    let entries = module.entry_points.iter();
    let mut waiting: Vec<_> = entries.flat_map(|entry| callees(&entry.function)).collect();
    let mut reached = BTreeSet::new();
    while let Some(handle) = waiting.pop() {
        if reached.insert(handle) {
            waiting.extend(callees(&module.functions[handle]));
        }
    }
    reached
}

/// How many expressions each function has once every call is inlined, as drivers do.
pub fn inlined_sizes(module: &Module) -> Vec<u64> {
    // A function comes after all that it calls.
    let mut sizes: Vec<u64> = Vec::new();
    for (_, function) in module.functions.iter() {
        let called = callees(function).map(|callee| sizes[callee.index()]);
        sizes.push(called.fold(function.expressions.len() as u64, u64::saturating_add));
    }
    sizes
}
