//! Rewrites the author's loops before a driver or another language sees them.

use naga::{Block, Expression, Function, Literal, LocalVariable, Module, Span, Statement};

use crate::program::syntax::ir;
use crate::program::syntax::listing::Listing;

/// Moves a `continuing` block to the end of its loop's body, if the body has a `let` that it could
/// read. Only the loops whose spans are `wanted` are changed.
///
/// naga's writers for Metal, HLSL and GLSL put that block first in the loop, where the `let` is not
/// in scope. They then work it out again from newer values, leave a hole, or panic.
pub fn move_continuing_blocks(module: &mut Module, wanted: impl Fn(Span) -> bool) {
    let flag_type = ir::scalar_type(module, naga::Scalar::BOOL);
    for (_, function) in module.functions.iter_mut() {
        let mut whole = std::mem::take(&mut function.body);
        ir::rewrite(&mut whole, &mut |mut statement, span, block| {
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

/// Whether `statement` holds a `continue` of the loop that it stands in.
fn continues(statement: &Statement) -> bool {
    match statement {
        Statement::Continue => true,
        Statement::Block(inner) => inner.iter().any(continues),
        Statement::If { accept, reject, .. } => accept.iter().chain(reject).any(continues),
        Statement::Switch { cases, .. } => cases.iter().flat_map(|case| &case.body).any(continues),
        _ => false,
    }
}

/// Wraps the statements from `first` on in a loop of one iteration, so that a `continue` lands
/// after them. A flag passes a `break` on to the outer loop. WGSL requires every `let` that
/// `continuing` reads to be declared before the first `continue`, so those stay in scope.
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
        ir::emit(read),
        break_on(read),
    ]));
}

fn break_on(condition: naga::Handle<Expression>) -> Statement {
    Statement::If { condition, accept: vec![Statement::Break].into(), reject: Block::new() }
}

/// Puts the calls of `shaders/engine/budget.wgsl` into each of the author's loops that a kernel can
/// reach. Returns where those loops are, in the order of their numbers, which start at 1.
pub fn impose_budget(module: &mut Module, listing: &Listing) -> Vec<Span> {
    let find = |name| ir::function_named(module, name).expect("a function of the engine");
    let [begins, overruns, ended] =
        ["mq_loop_begins", "mq_loop_overruns", "mq_loop_ended"].map(find);
    let bookkeeping = ["mq_heed_overrun", "mq_count_loop_work"].map(find);
    let mut loops = Vec::new();
    for handle in ir::reachable_functions(module) {
        let Function { body, expressions, .. } = &mut module.functions[handle];
        ir::rewrite(body, &mut |mut statement, span, block| {
            let (Statement::Loop { body, .. }, true) = (&mut statement, listing.is_authored(span))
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
    // A figure with no such loop pays nothing for the budget: its bookkeeping is emptied.
    if loops.is_empty() {
        for unneeded in bookkeeping {
            let name = module.functions[unneeded].name.take();
            module.functions[unneeded] = Function { name, ..Function::default() };
        }
    }
    loops
}
