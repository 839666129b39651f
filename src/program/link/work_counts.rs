//! Makes a kernel count its calls of the field and its operations, which are the same on any GPU.

use naga::{
    BinaryOperator, Expression, Function, GlobalVariable, Handle, Literal, Module, Span, Statement,
    TypeInner,
};

use crate::program::syntax::ir;

/// Adds the counting to a valid module. An operator or a built-in function counts once for each
/// scalar of its operands or its result, whichever has more, and so does a read of a buffer.
pub fn count_work(module: &mut Module) {
    let info = ir::validate(module).expect("a valid module");
    let global = |name| module.global_variables.fetch_if(|it| it.name.as_deref() == Some(name));
    let [calls, operations] =
        ["mq_field_calls", "mq_operations"].map(|it| global(it).expect("a counter"));
    for (handle, function) in module.functions.iter_mut() {
        let type_of = |id: Handle<Expression>| info[handle][id].ty.inner_with(&module.types);
        let scalars = |id: Handle<Expression>| match *type_of(id) {
            TypeInner::Vector { size, .. } => size as u32,
            TypeInner::Matrix { columns, rows, .. } => columns as u32 * rows as u32,
            _ => 1,
        };
        let cost = |(id, expression): (Handle<Expression>, &Expression)| match *expression {
            Expression::Binary { .. }
            | Expression::Unary { .. }
            | Expression::Math { .. }
            | Expression::Select { .. }
            | Expression::As { convert: Some(_), .. }
            | Expression::ImageLoad { .. } => {
                ir::operands(expression).into_iter().map(scalars).fold(scalars(id), u32::max)
            }
            Expression::Load { pointer }
                if matches!(
                    type_of(pointer).pointer_space(),
                    Some(naga::AddressSpace::Storage { .. })
                ) =>
            {
                scalars(id)
            }
            _ => 0,
        };
        let costs = Vec::from_iter(function.expressions.iter().map(cost));
        let mut body = std::mem::take(&mut function.body);
        ir::rewrite(&mut body, &mut |statement, span, block| {
            let Statement::Emit(range) = &statement else { return block.push(statement, span) };
            let cost = range.clone().map(|id| costs[id.index()]).sum();
            block.push(statement, span);
            if cost > 0 {
                block.extend_block(increment(function, operations, cost));
            }
        });
        if function.name.as_deref() == Some("mq_figure") {
            body.splice(..0, increment(function, calls, 1));
        }
        function.body = body;
    }
}

fn increment(function: &mut Function, counter: Handle<GlobalVariable>, by: u32) -> naga::Block {
    let mut add = |expression| function.expressions.append(expression, Span::UNDEFINED);
    let (pointer, right) =
        (add(Expression::GlobalVariable(counter)), add(Expression::Literal(Literal::U32(by))));
    let left = add(Expression::Load { pointer });
    let value = add(Expression::Binary { op: BinaryOperator::Add, left, right });
    vec![ir::emit(left), ir::emit(value), Statement::Store { pointer, value }].into()
}
