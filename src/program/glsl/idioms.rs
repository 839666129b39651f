//! Workarounds for common GLSL that naga misreads, or reads into something that WGSL lacks. Some
//! respell the words before naga parses them, and some rewrite the module afterwards.

use std::collections::HashMap;

use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Scalar,
    Span, Statement, SwitchCase, SwitchValue, Type, TypeInner,
};

use super::preprocess::GlslWord;
use crate::program::syntax::ir;

/// GLSL functions that replace the built-ins which naga or WGSL lacks. They also replace `mat2` of
/// one argument, because naga makes each column of `mat2(vec4)` a whole `vec4`.
pub const POLYFILLS: &str = "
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

/// Returns the indexes of the commas that are outside all brackets, up to a `;` or to the end of
/// the bracket that `words` start in.
fn commas(words: &[GlslWord]) -> Vec<usize> {
    let mut depth = 0;
    let depths = words.iter().enumerate().map_while(|(at, word)| {
        depth += word.nesting();
        (depth >= 0 && word.text != ";").then_some((at, depth))
    });
    depths.filter(|&(at, depth)| depth == 0 && words[at].text == ",").map(|(at, _)| at).collect()
}

/// Fills in the size that a declaration's `[]` leaves out, which is the number of values listed. naga needs it.
fn with_array_sizes(words: Vec<GlslWord>) -> Vec<GlslWord> {
    let text = |at: usize| words.get(at).map_or("", |word| &word.text);
    let size_at = |at: usize| {
        let equals = (at + 2..at + 4).find(|&at| text(at) == "=")?;
        let open = (equals + 2..equals + 8).find(|&at| text(at) == "(" && text(at - 1) == "]")?;
        Some(GlslWord { text: (commas(&words[open + 1..]).len() + 1).to_string(), origin: None })
    };
    let each = words.iter().enumerate().flat_map(|(at, word)| {
        [
            Some(word.clone()),
            ([text(at), text(at + 1)] == ["[", "]"]).then(|| size_at(at)).flatten(),
        ]
    });
    each.flatten().collect()
}

/// Drops the statements that follow a `return`, `break` or `continue` in its block, which naga refuses.
fn without_dead_code(words: Vec<GlslWord>) -> Vec<GlslWord> {
    // While a jump is being read, `jump_depth` is the depth of its block.
    let (mut kept, mut depth, mut jump_depth, mut is_dead) =
        (Vec::<GlslWord>::new(), 0, None, false);
    for word in words {
        depth += word.nesting();
        let has_left = jump_depth.is_some_and(|own| {
            depth < own || (depth == own && matches!(&*word.text, "case" | "default"))
        });
        if has_left {
            (jump_depth, is_dead) = (None, false);
        }
        if is_dead {
            continue;
        }
        let starts_statement =
            kept.last().is_some_and(|last| matches!(&*last.text, ";" | "{" | "}"));
        if starts_statement && depth > 0 && matches!(&*word.text, "return" | "break" | "continue") {
            jump_depth = Some(depth);
        }
        is_dead = jump_depth == Some(depth) && word.text == ";";
        kept.push(word);
    }
    kept
}

/// Returns `words` with each idiom that naga would misread put in another way.
pub fn respell(mut words: Vec<GlslWord>) -> Vec<GlslWord> {
    let (mut output, mut depth, mut splits) = (Vec::new(), 0, Vec::new());
    let mut sizes = HashMap::new();
    words = without_dead_code(with_array_sizes(words));
    for at in 0..words.len() {
        let text = |ahead: usize| words.get(at + ahead).map_or("", |word| &word.text);
        depth += words[at].nesting();
        if text(0) == "const" && text(1) == "in" {
            continue;
        }
        // naga gives an array's size to the later variables of the same declaration, so
        // `float a[2], b;` is split into `float a[2]; float b;`.
        let starts_statement =
            output.last().is_some_and(|last: &GlslWord| ";{}".contains(&last.text));
        if depth > 0 && starts_statement && words[at].is_name() {
            let ty = 1 + usize::from(text(0) == "const");
            let is_declaration = words.get(at + ty).is_some_and(GlslWord::is_name)
                && !matches!(text(0), "return" | "else" | "do");
            let rest = &words[at..];
            let has_array = |comma: usize| text(comma + 2) == "[";
            let commas = commas(rest);
            if is_declaration && (has_array(ty - 1) || commas.iter().copied().any(has_array)) {
                splits = commas.iter().map(|comma| (at + comma, rest[..ty].to_vec())).collect();
            }
        }
        // naga does not take a local constant as an array's size, so its value is put there.
        if depth == 0 {
            sizes.clear();
        } else if [0, 1, 3, 5].map(text) == ["const", "int", "=", ";"] {
            sizes.insert(text(2).to_owned(), text(4).to_owned());
        }
        let is_size = text(1) == "]" && output.last().is_some_and(|last| last.text == "[");
        let respelled = match [text(0), text(1)] {
            ["mat2", "("] if commas(&words[at + 2..]).is_empty() => Some("mq_mat2".into()),
            [name @ ("modf" | "isnan" | "isinf"), "("] => Some(format!("mq_{name}")),
            [name, _] => sizes.get(name).filter(|_| is_size).cloned(),
        };
        if let Some(respelled) = respelled {
            words[at].text = respelled;
        }
        match splits.iter().find(|(comma, _)| *comma == at) {
            Some((_, ty)) => output.extend([GlslWord::lex(";"), ty.clone()].concat()),
            None => output.push(words[at].clone()),
        }
    }
    output
}

/// Rewrites the two things in a parsed module that WGSL cannot say: `out` arguments that are part
/// of a variable, and cases that fall through.
pub fn rewrite_for_wgsl(module: &mut Module) {
    let integer = ir::scalar_type(module, Scalar::I32);
    let pointee = |argument: &naga::FunctionArgument| match module.types[argument.ty].inner {
        TypeInner::Pointer { base, .. } => Some(base),
        _ => None,
    };
    let pointees: Vec<Vec<_>> = (module.functions.iter())
        .map(|(_, function)| function.arguments.iter().map(pointee).collect())
        .collect();
    for (_, function) in module.functions.iter_mut() {
        let mut body = std::mem::take(&mut function.body);
        ir::rewrite(&mut body, &mut |statement, span, block| {
            let mut writer = BlockWriter { function, block, span };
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

/// Appends statements to a block of a function, all with the span of the statement that they
/// replace.
struct BlockWriter<'a> {
    function: &'a mut Function,
    block: &'a mut Block,
    span: Span,
}

impl BlockWriter<'_> {
    fn push(&mut self, statement: Statement) {
        self.block.push(statement, self.span);
    }

    fn value(&mut self, expression: Expression) -> Handle<Expression> {
        let needs_emit = !expression.needs_pre_emit();
        let handle = self.function.expressions.append(expression, self.span);
        if needs_emit {
            self.push(ir::emit(handle));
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

    /// Writes a call that copies each `out` argument in and out, as GLSL specifies, since WGSL
    /// cannot point at `p.x`. `pointees` has the type of each argument that is a pointer.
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

    /// Writes a switch without falling through. One switch finds the first case to run. A second,
    /// which exists only for `break` to leave, runs every case from that one on.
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
