//! Common GLSL that naga misreads, or reads into something that WGSL lacks, put in a form that works.

use std::collections::HashMap;

use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Range,
    Scalar, Span, Statement, SwitchCase, SwitchValue, Type, TypeInner,
};

use super::words::Word;
use crate::program::syntax::walk;

/// For what naga or WGSL lacks, and for `mat2` of one argument, where it makes each column a whole `vec4`.
pub const STAND_INS: &str = "
    bool mq_isnan(float x) { return floatBitsToUint(x) * 2u > 0xff000000u; }
    bool mq_isinf(float x) { return abs(x) > 3.4e38; }
    bvec3 mq_isnan(vec3 x) { return bvec3(mq_isnan(x.x), mq_isnan(x.y), mq_isnan(x.z)); }
    bvec3 mq_isinf(vec3 x) { return bvec3(mq_isinf(x.x), mq_isinf(x.y), mq_isinf(x.z)); }
    float mq_modf(float x, out float whole) { whole = trunc(x); return x - whole; }
    vec2 mq_modf(vec2 x, out vec2 whole) { whole = trunc(x); return x - whole; }
    vec3 mq_modf(vec3 x, out vec3 whole) { whole = trunc(x); return x - whole; }
    mat2 mq_mat2(vec4 v) { return mat2(v.x, v.y, v.z, v.w); }
    mat2 mq_mat2(float s) { return mat2(s, 0.0, 0.0, s); }
    mat2 mq_mat2(mat2 m) { return m; }
    mat2 mq_mat2(mat3 m) { return mat2(m[0].xy, m[1].xy); }
    mat2 mq_mat2(mat4 m) { return mat2(m[0].xy, m[1].xy); }";

/// The indexes of the commas that are within no bracket, up to a `;` or a bracket that was open before.
fn commas(words: &[Word]) -> Vec<usize> {
    let mut depth = 0;
    let depths = words.iter().enumerate().map_while(|(at, word)| {
        depth += word.nesting();
        (depth >= 0 && word.text != ";").then_some((at, depth))
    });
    depths.filter(|&(at, depth)| depth == 0 && words[at].text == ",").map(|(at, _)| at).collect()
}

pub fn respelled(mut words: Vec<Word>) -> Vec<Word> {
    let (mut plain, mut depth, mut declared) = (Vec::new(), 0, Vec::new());
    let mut sizes = HashMap::new();
    for at in 0..words.len() {
        let text = |ahead: usize| words.get(at + ahead).map_or("", |word| &word.text);
        depth += words[at].nesting();
        if text(0) == "const" && text(1) == "in" {
            continue;
        }
        // naga gives an array's size to every variable that is declared after it in the same breath.
        let is_first = plain.last().is_some_and(|last: &Word| ";{}".contains(&last.text));
        if depth > 0 && is_first && words[at].is_name() {
            let ty = 1 + usize::from(text(0) == "const");
            let is_declaration = words.get(at + ty).is_some_and(Word::is_name)
                && !matches!(text(0), "return" | "else" | "do");
            let rest = &words[at..];
            let has_array = |comma: usize| {
                rest[comma..].get(2).is_some_and(|after_name| after_name.text == "[")
            };
            let commas = commas(rest);
            if is_declaration && (has_array(ty - 1) || commas.iter().copied().any(has_array)) {
                declared = commas.iter().map(|comma| (at + comma, rest[..ty].to_vec())).collect();
            }
        }
        // It does not know a function's own constants where it wants the size of an array.
        if depth == 0 {
            sizes.clear();
        } else if [0, 1, 3, 5].map(text) == ["const", "int", "=", ";"] {
            sizes.insert(text(2).to_owned(), text(4).to_owned());
        }
        let is_size = text(1) == "]" && plain.last().is_some_and(|last| last.text == "[");
        let respelled = match [text(0), text(1)] {
            ["mat2", "("] if commas(&words[at + 2..]).is_empty() => Some("mq_mat2".into()),
            [name @ ("modf" | "isnan" | "isinf"), "("] => Some(format!("mq_{name}")),
            [name, _] => sizes.get(name).filter(|_| is_size).cloned(),
        };
        if let Some(respelled) = respelled {
            words[at].text = respelled;
        }
        match declared.iter().find(|(comma, _)| *comma == at) {
            Some((_, ty)) => plain.extend([Word::all(";"), ty.clone()].concat()),
            None => plain.push(words[at].clone()),
        }
    }
    plain
}

pub fn mend(module: &mut Module) {
    let integer = Type { name: None, inner: TypeInner::Scalar(Scalar::I32) };
    let integer = module.types.insert(integer, Span::UNDEFINED);
    let pointee = |argument: &naga::FunctionArgument| match module.types[argument.ty].inner {
        TypeInner::Pointer { base, .. } => Some(base),
        _ => None,
    };
    let pointees: Vec<Vec<_>> = (module.functions.iter())
        .map(|(_, function)| function.arguments.iter().map(pointee).collect())
        .collect();
    for (_, function) in module.functions.iter_mut() {
        let mut body = std::mem::take(&mut function.body);
        walk::rewrite(&mut body, &mut |statement, span, block| {
            let mut writer = Writer { function, block, span };
            match statement {
                Statement::Call { function, arguments, result } => {
                    writer.call(function, arguments, result, &pointees[function.index()]);
                }
                Statement::Switch { selector, cases }
                    if cases.iter().any(|case| case.fall_through && !case.body.is_empty()) =>
                {
                    writer.switch(selector, cases, integer);
                }
                other => writer.push(other),
            }
        });
        function.body = body;
    }
}

struct Writer<'a> {
    function: &'a mut Function,
    block: &'a mut Block,
    span: Span,
}

impl Writer<'_> {
    fn push(&mut self, statement: Statement) {
        self.block.push(statement, self.span);
    }

    fn value(&mut self, expression: Expression) -> Handle<Expression> {
        let is_worked_out = !expression.needs_pre_emit();
        let handle = self.function.expressions.append(expression, self.span);
        if is_worked_out {
            self.push(Statement::Emit(Range::new_from_bounds(handle, handle)));
        }
        handle
    }

    fn variable(&mut self, ty: Handle<Type>) -> Handle<Expression> {
        let variable = LocalVariable { name: None, ty, init: None };
        let variable = self.function.local_variables.append(variable, self.span);
        self.value(Expression::LocalVariable(variable))
    }

    fn copy(&mut self, from: Handle<Expression>, to: Handle<Expression>) {
        let value = self.value(Expression::Load { pointer: from });
        self.push(Statement::Store { pointer: to, value });
    }

    /// An `out` argument is copied in and out, as GLSL says: WGSL cannot point at `p.x`.
    fn call(
        &mut self,
        function: Handle<Function>,
        mut arguments: Vec<Handle<Expression>>,
        result: Option<Handle<Expression>>,
        pointees: &[Option<Handle<Type>>],
    ) {
        let mut copies = Vec::new();
        for (argument, ty) in arguments.iter_mut().zip(pointees) {
            if let Some(ty) = *ty {
                let copy = self.variable(ty);
                self.copy(*argument, copy);
                copies.push((copy, std::mem::replace(argument, copy)));
            }
        }
        self.push(Statement::Call { function, arguments, result });
        copies.into_iter().for_each(|(copy, original)| self.copy(copy, original));
    }

    /// WGSL's cases cannot fall through. One switch finds the first case to run, and a second, which
    /// is there for `break` to leave, runs each from that one on.
    fn switch(&mut self, selector: Handle<Expression>, cases: Vec<SwitchCase>, ty: Handle<Type>) {
        let (pointer, span) = (self.variable(ty), self.span);
        let (mut finders, mut bodies) = (Vec::new(), Vec::new());
        for (SwitchCase { value, mut body, fall_through }, number) in cases.into_iter().zip(0..) {
            let number = self.value(Expression::Literal(Literal::I32(number)));
            let store = Block::from_vec(vec![Statement::Store { pointer, value: number }]);
            finders.push(SwitchCase { value, body: store, fall_through: false });
            if !fall_through && !body.last().is_some_and(Statement::is_terminator) {
                body.push(Statement::Break, span);
            }
            bodies.push((number, body));
        }
        self.push(Statement::Switch { selector, cases: finders });
        let (first, mut body) = (self.value(Expression::Load { pointer }), Block::new());
        for (right, accept) in bodies {
            let op = BinaryOperator::LessEqual;
            let condition = self.value(Expression::Binary { op, left: first, right });
            body.push(Statement::If { condition, accept, reject: Block::new() }, span);
        }
        let cases = vec![SwitchCase { value: SwitchValue::Default, body, fall_through: false }];
        self.push(Statement::Switch { selector: first, cases });
    }
}
