//! Polyfills for the WGSL operations that naga writes as GLSL which versions 3.30 and ES 3.00
//! refuse or leave undefined. Each such operation becomes a call of a WGSL function that does
//! without it, or is refused by name.

use indexmap::IndexSet;
use naga::common::wgsl::{TryToWgsl, TypeContext};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    BinaryOperator, Expression, Handle, MathFunction, Module, ScalarKind, Span, Statement,
    TypeInner,
};

use crate::program::syntax::ir;

/// Something that the GLSL version lacks and that has no polyfill.
pub struct NoPolyfill {
    pub what: String,
    pub span: Span,
}

/// The call that replaces one expression.
struct PolyfillCall {
    arguments: Vec<Handle<Expression>>,
    /// The polyfill's WGSL, from its parameter list on.
    polyfill: String,
}

/// The polyfills that a module needs.
pub struct Polyfills {
    texts: IndexSet<String>,
    /// Whether the target is GLSL ES 3.00 rather than 3.30.
    is_es: bool,
}

impl Polyfills {
    pub fn for_module(module: &Module, info: &ModuleInfo, is_es: bool) -> Result<Self, NoPolyfill> {
        let mut polyfills = Self { texts: IndexSet::new(), is_es };
        for handle in ir::reachable_functions(module) {
            let expressions = &module.functions[handle].expressions;
            for (at, expression) in expressions.iter() {
                let lacking = |what: String| NoPolyfill { what, span: expressions.get_span(at) };
                let ty = info[handle][at].ty.inner_with(&module.types);
                if let Some(what) = lacking_type(ty, module) {
                    return Err(lacking(what.into()));
                }
                let call = call_for(expression, at, module, &info[handle], is_es);
                let call = call.map_err(|name| lacking(format!("`{name}`")))?;
                polyfills.texts.extend(call.map(|call| call.polyfill));
            }
        }
        Ok(polyfills)
    }

    /// Returns the polyfills' WGSL, which must come ahead of their callers.
    pub fn wgsl(&self) -> String {
        let numbered = self.texts.iter().enumerate();
        numbered.map(|(index, text)| format!("fn {}{text}\n", name(index))).collect()
    }

    /// Replaces the operations with calls, in a module that was parsed with [`Self::wgsl`].
    pub fn insert_calls(&self, module: &mut Module, info: &ModuleInfo) {
        for handle in ir::reachable_functions(module) {
            let mut calls = std::collections::HashMap::new();
            for (at, expression) in module.functions[handle].expressions.iter() {
                if let Ok(Some(call)) = call_for(expression, at, module, &info[handle], self.is_es)
                {
                    let index = self.texts.get_index_of(&call.polyfill);
                    let function = index.and_then(|at| ir::function_named(module, &name(at)));
                    calls.extend(function.map(|function| (at, (function, call.arguments))));
                }
            }
            let naga::Function { body, expressions, .. } = &mut module.functions[handle];
            ir::rewrite(body, &mut |statement, span, block| {
                let Statement::Emit(range) = statement else { return block.push(statement, span) };
                for at in range {
                    let Some((function, arguments)) = calls.remove(&at) else {
                        block.push(ir::emit(at), span);
                        continue;
                    };
                    expressions[at] = Expression::CallResult(function);
                    block.push(Statement::Call { function, arguments, result: Some(at) }, span);
                }
            });
        }
    }
}

fn lacking_type(ty: &TypeInner, module: &Module) -> Option<&'static str> {
    let is_odd = |scalar: naga::Scalar| scalar.width != 4 && scalar.kind != ScalarKind::Bool;
    let is_array = |base| matches!(module.types[base].inner, TypeInner::Array { .. });
    match *ty {
        TypeInner::Pointer { base, .. } => lacking_type(&module.types[base].inner, module),
        TypeInner::Array { base, .. } => is_array(base).then_some("an array of arrays"),
        _ => ty.scalar().is_some_and(is_odd).then_some("a number that is not 32 bits wide"),
    }
}

fn name(index: usize) -> String {
    format!("mq_stand_in_{index}_of_wgsl")
}

/// Returns the call that must replace `expression`, if any, or the name of a function that has no
/// polyfill.
fn call_for(
    expression: &Expression,
    at: Handle<Expression>,
    module: &Module,
    info: &FunctionInfo,
    is_es: bool,
) -> Result<Option<PolyfillCall>, &'static str> {
    let type_of = |value: Handle<Expression>| info[value].ty.inner_with(&module.types);
    let written =
        |value: Handle<Expression>| module.to_ctx().type_resolution_to_string(&info[value].ty);
    let kind = type_of(at).scalar_kind();
    let is_signed = kind == Some(ScalarKind::Sint);
    let lanes = if let TypeInner::Vector { size, .. } = *type_of(at) { size as usize } else { 1 };
    let body = match *expression {
        Expression::Select { condition, .. }
            if kind != Some(ScalarKind::Float)
                && matches!(type_of(condition), TypeInner::Vector { .. }) =>
        {
            let lane = |lane| format!("select(a[{lane}], b[{lane}], c[{lane}])");
            let lanes: Vec<String> = (0..lanes).map(lane).collect();
            format!("return T({});", lanes.join(", "))
        }
        Expression::Binary { op: BinaryOperator::Modulo, .. } if is_signed => {
            "let rest = T(U(abs(a)) % max(U(abs(b)), U(1u))); return rest * sign(a);".into()
        }
        Expression::Math { fun, .. } if let Some(body) = math_polyfill(fun, is_signed, is_es)? => {
            body
        }
        _ => return Ok(None),
    };
    let arguments = ir::operands(expression);
    let declared = arguments.iter().zip("abcd".chars());
    let declared: Vec<_> =
        declared.map(|(&value, name)| format!("{name}: {}", written(value))).collect();
    // In a body, `T` stands for the result's type, and `U` for the unsigned type of the same size.
    let unsigned = if lanes == 1 { "u32".into() } else { format!("vec{lanes}u") };
    let body = body.replace('T', &written(at)).replace('U', &unsigned);
    let polyfill = format!("({}) -> {} {{ {body} }}", declared.join(", "), written(at));
    Ok(Some(PolyfillCall { arguments, polyfill }))
}

/// Returns the body of the polyfill for a built-in function, whose parameters are `a`, `b` and so
/// on.
fn math_polyfill(
    function: MathFunction,
    is_signed: bool,
    is_es: bool,
) -> Result<Option<String>, &'static str> {
    use MathFunction as Math;
    let name = || function.try_to_wgsl().unwrap_or("this function");
    // This body copies the bits of `a` to `x`, runs `setup`, and then counts the ones in `x`.
    let counting = |setup: &str, result: &str| {
        format!(
            "var x = U(a); {setup} x -= (x >> U(1u)) & U(0x55555555u); \
             x = (x & U(0x33333333u)) + ((x >> U(2u)) & U(0x33333333u)); \
             x = (((x + (x >> U(4u))) & U(0x0f0f0f0fu)) * 0x01010101u) >> U(24u); return T({result});"
        )
    };
    let smeared = "for (var by = 1u; by < 32u; by *= 2u) { x |= x >> U(by); }";
    let trailing = "x = ~x & (x - 1u);";
    Ok(Some(match function {
        Math::CountOneBits => counting("", "x"),
        Math::CountLeadingZeros => counting(smeared, "32u - x"),
        Math::CountTrailingZeros => counting(trailing, "x"),
        Math::FirstTrailingBit => counting(trailing, "x | (0u - (x >> U(5u)))"),
        Math::FirstLeadingBit if is_signed => {
            counting(&format!("x ^= U(a >> U(31u)); {smeared}"), "x - 1u")
        }
        Math::FirstLeadingBit => counting(smeared, "x - 1u"),
        Math::Ldexp => "return a * exp2(T(b));".into(),
        Math::ReverseBits
        | Math::ExtractBits
        | Math::InsertBits
        | Math::Frexp
        | Math::Dot4I8Packed
        | Math::Dot4U8Packed
        | Math::Pack4x8snorm
        | Math::Pack4x8unorm
        | Math::Unpack4xI8
        | Math::Unpack4xU8 => return Err(name()),
        // ES 3.00 has these, and 3.30 does not.
        Math::QuantizeToF16
        | Math::Pack2x16snorm
        | Math::Pack2x16unorm
        | Math::Pack2x16float
        | Math::Unpack2x16float
            if !is_es =>
        {
            return Err(name());
        }
        _ => return Ok(None),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interpreter::Bytecode;

    const SOURCE: &str = "fn main(a: i32, b: i32) -> array<vec2i, 13> {
        let s = vec2i(a, b); let u = vec2u(s);
        return array(s % s.yx, vec2i(a % b), select(s, s.yx, s < s.yx),
            countOneBits(s), countLeadingZeros(s), countTrailingZeros(s), firstLeadingBit(s), firstTrailingBit(s),
            vec2i(countOneBits(u)), vec2i(countLeadingZeros(u)), vec2i(firstLeadingBit(u)),
            vec2i(i32(firstTrailingBit(u.x))), vec2i(ldexp(vec2f(3.0), s & vec2i(7))));
    }
    @fragment fn entry() { _ = main(1, 2); }";

    #[test]
    fn each_polyfill_gives_the_result_that_wgsl_does() {
        let info = |module: &Module| ir::validate(module).unwrap();
        let plain = naga::front::wgsl::parse_str(SOURCE).unwrap();
        let polyfills = Polyfills::for_module(&plain, &info(&plain), false).ok().unwrap();
        let mut rewritten = naga::front::wgsl::parse_str(&(polyfills.wgsl() + SOURCE)).unwrap();
        let before = info(&rewritten);
        polyfills.insert_calls(&mut rewritten, &before);
        let still_needed =
            Polyfills::for_module(&rewritten, &info(&rewritten), false).ok().unwrap();
        assert!(still_needed.texts.is_empty());
        let bytecodes = [plain, rewritten]
            .map(|module| Bytecode::lower(&module, &info(&module), &["main"], &[]).unwrap());
        let numbers =
            [0, 1, -1, 3, -7, 40, -96, 0x0123_4500, i32::MAX, i32::MIN].map(i32::cast_unsigned);
        for arguments in numbers.iter().flat_map(|&a| numbers.map(|b| [a, b])) {
            let run = |code: &Bytecode| code.start().call("main", &arguments, &mut |_, _| {});
            let [wanted, got] = bytecodes.each_ref().map(|code| run(code).unwrap());
            assert_eq!(wanted, got, "{arguments:?}");
        }
    }
}
