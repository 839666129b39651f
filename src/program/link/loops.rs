//! What is done to authors' loops before any driver or other language sees them.

use naga::{Block, Expression, Function, Literal, LocalVariable, Module, Span, Statement};

use crate::program::syntax::listing::Listing;
use crate::program::syntax::walk;

/// Moves a `continuing` block to the end of its loop's body, if the body has a `let` for it to read.
///
/// naga's writers for Metal, HLSL and GLSL put that block first in the loop, where the `let` is not
/// in scope. They then work it out again from newer values, leave a hole, or panic.
pub fn move_continuing_blocks(module: &mut Module, wanted: impl Fn(Span) -> bool) {
    let inner = naga::TypeInner::Scalar(naga::Scalar::BOOL);
    let flag_type = module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED);
    for (_, function) in module.functions.iter_mut() {
        let mut whole = std::mem::take(&mut function.body);
        walk::rewrite(&mut whole, &mut |mut statement, span, block| {
            if let Statement::Loop { body, continuing, break_if } = &mut statement
                && (break_if.is_some() || !continuing.is_empty())
                && wanted(span)
                && body.iter().any(|statement| declares_a_let(statement, function))
            {
                if let Some(first) = body.iter().position(continues) {
                    catch_continues(body, first, function, flag_type);
                }
                body.append(continuing);
                body.extend(break_if.take().map(|condition| (break_on(condition), span)));
            }
            block.push(statement, span);
        });
        function.body = whole;
    }
}

fn declares_a_let(statement: &Statement, function: &Function) -> bool {
    let is_named = |value| function.named_expressions.contains_key(&value);
    match statement {
        Statement::Emit(range) => range.clone().any(is_named),
        Statement::Call { result, .. } => result.is_some_and(is_named),
        _ => false,
    }
}

/// Whether it holds a `continue` of the loop that it stands in.
fn continues(statement: &Statement) -> bool {
    match statement {
        Statement::Continue => true,
        Statement::Block(inner) => inner.iter().any(continues),
        Statement::If { accept, reject, .. } => accept.iter().chain(reject).any(continues),
        Statement::Switch { cases, .. } => cases.iter().flat_map(|case| &case.body).any(continues),
        _ => false,
    }
}

/// Puts the statements from `first` on into a loop of one turn, so that a `continue` lands after
/// them. WGSL has every `let` that `continuing` reads declared before that.
fn catch_continues(
    body: &mut Block,
    first: usize,
    function: &mut Function,
    flag_type: naga::Handle<naga::Type>,
) {
    let nowhere = Span::UNDEFINED;
    let mut rest = body.clone();
    rest.cull(..first);
    body.cull(first..);
    let has_broken = LocalVariable { name: Some("has_broken".into()), ty: flag_type, init: None };
    let has_broken = function.local_variables.append(has_broken, nowhere);
    let mut add = |expression| function.expressions.append(expression, nowhere);
    let pointer = add(Expression::LocalVariable(has_broken));
    let [yes, no] = [true, false].map(|value| add(Expression::Literal(Literal::Bool(value))));
    let read = add(Expression::Load { pointer });
    let continuing = vec![Statement::Store { pointer, value: no }].into();
    body.extend_block(Block::from_vec(vec![
        Statement::Store { pointer, value: yes },
        Statement::Loop { body: rest, continuing, break_if: Some(yes) },
        Statement::Emit(naga::Range::new_from_bounds(read, read)),
        break_on(read),
    ]));
}

fn break_on(condition: naga::Handle<Expression>) -> Statement {
    Statement::If { condition, accept: vec![Statement::Break].into(), reject: Block::new() }
}

/// Puts the calls of `shaders/engine/budget.wgsl` into each of the author's loops that a kernel can
/// reach, and returns where those loops are, in the order of their numbers.
pub fn impose_budget(module: &mut Module, listing: &Listing) -> Vec<Span> {
    let [begins, overruns, ended, heed, count] = [
        "mq_loop_begins",
        "mq_loop_overruns",
        "mq_loop_ended",
        "mq_heed_overrun",
        "mq_count_loop_work",
    ]
    .map(|name| walk::function_named(module, name).expect("a function of the engine"));
    let mut loops = Vec::new();
    for handle in walk::reached(module) {
        let Function { body, expressions, .. } = &mut module.functions[handle];
        walk::rewrite(body, &mut |mut statement, span, block| {
            let (Statement::Loop { body, .. }, true) = (&mut statement, listing.is_authors(span))
            else {
                return block.push(statement, span);
            };
            loops.push(span);
            let mut add = |expression| expressions.append(expression, span);
            let (began, is_over) =
                (add(Expression::CallResult(begins)), add(Expression::CallResult(overruns)));
            let number = add(Expression::Literal(Literal::U32(loops.len() as u32)));
            let call =
                |function, arguments, result| Statement::Call { function, arguments, result };
            body.splice(..0, vec![call(overruns, vec![], Some(is_over)), break_on(is_over)].into());
            block.push(call(begins, vec![], Some(began)), span);
            block.push(statement, span);
            block.push(call(ended, vec![number, began], None), span);
        });
    }
    if loops.is_empty() {
        for unneeded in [heed, count] {
            let name = module.functions[unneeded].name.take();
            module.functions[unneeded] = Function { name, ..Function::default() };
        }
    }
    loops
}
