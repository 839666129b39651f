//! naga's own messages, made fit for an artist: the commonest are replaced by sentences that say
//! what to write, and the rest lose their internals.

use std::error::Error;

use naga::WithSpan;
use naga::valid::{CallError, FunctionError, ValidationError};

use crate::program::syntax::listing::{LIBRARY_PREFIX, OWN_PREFIX};

/// Messages are cut to this length, since naga quotes the code that it refuses, however long.
const MAX_MESSAGE_CHARS: usize = 600;

/// Patterns for naga's messages, each with its replacement. A `*` matches any text, which the
/// replacement may quote as `$1`, `$2` and so on.
const REWORDINGS: &[(&str, &str)] = &[
    (
        "expected global item*found \"*\"",
        "`$2` cannot stand outside a function. There, write `const`, `fn` or `struct`.",
    ),
    ("expected `*`, found \"*\"", "A `$1` is missing. Write it before this `$2`, or in its place."),
    (
        "expected expression, found \"\\\"\"",
        "WGSL has no text in quotes. A choice's option is a constant, such as `pose_walk`.",
    ),
    ("expected expression, found \"*\"", "This `$1` cannot stand here. Write a value."),
    (
        "expected assignment or increment/decrement, found \"*\"",
        "This `$1` cannot stand here. A statement declares, assigns, calls or returns something.",
    ),
    ("expected *, found \"*\"", "This `$2` cannot stand here. Write $1."),
    (
        "invalid left-hand side of assignment",
        "This cannot be changed, as no argument, `let` or `const` can. Copy it into a `var` first.",
    ),
    ("wrong number of arguments: expected *, found *", "This is given $2 arguments, and takes $1."),
    ("index * is out of bounds*", "There is no item $1 here. Items count from 0."),
    (
        "local declaration cannot be called",
        "This is a variable here, and so cannot be called. Rename it, or write `*` to multiply.",
    ),
    (
        "the type of `*` is expected to be `*`, but got `*`",
        "`$1` is declared as $2, and this value is $3. Convert it, or leave the type out.",
    ),
    (
        "increment/decrement operation requires*",
        "`++` and `--` work only on a `var` that holds a whole number. Write `x += 1.0`.",
    ),
    ("operation LogicalNot can't*", "`!` needs true or false. Compare, as in `x == 0.0`."),
    (
        "operation Negate can't*",
        "This kind of value cannot be negative. Convert it, as with `f32(x)`.",
    ),
    (
        "invalid numeric literal format: `*`",
        "`$1` is no number that WGSL can read. Write it as `5` or `0.5`.",
    ),
    (
        "no definition in scope for identifier: `*`",
        "`$1` cannot stand here alone. If it is a function, call it: `$1(x)`.",
    ),
    (
        "unused return value*",
        "The result of this call is lost. Keep it, as in `let d = ...`, or `return` it.",
    ),
    (
        "type isn't compatible with address space Handle",
        "Outside a function, write `const` for a fixed value, or `var<private>` for one that changes.",
    ),
    (
        "function does not return any value",
        "This function returns nothing, so it has no value to use. Give it a result, as in `-> f32`.",
    ),
    (
        "the `*` is used outside of a `loop`*",
        "`$1` can stand only in a loop. To leave a function, write `return`.",
    ),
    (
        "type mismatch for reject and accept*",
        "Write `select(if_false, if_true, condition)`, with two values of one type and the condition last.",
    ),
    ("can't lookup field on this type \"*\"", "This is a single number, and has no `$1`."),
    (
        "variable cannot be used in LHS position",
        "This is a constant, and cannot be changed. Take `const` away.",
    ),
    (
        "accessing with index*can't be done",
        "An index must be a whole number. Convert it, as with `int(x)` in GLSL or `i32(x)` in WGSL.",
    ),
    ("too many arguments passed to `*`", "`$1` is given too many arguments. Take some out."),
    ("too few arguments passed to `*`", "`$1` is given too few arguments. Add the rest."),
    (
        "inconsistent type passed as argument #* to `*`",
        "Argument $1 of `$2` is not of the same type as the others. Convert it, as with `vec3f(x)`.",
    ),
    (
        "wrong type passed as argument #* to `*`",
        "`$2` cannot take this type as argument $1. Convert it, as with `f32(x)` or `vec3f(x)`.",
    ),
    (
        "composing expects * components but * were given",
        "This needs $1 numbers, and is given $2. Count those of each vector among them.",
    ),
    ("constructor expects * components, found *", "This needs $1 numbers, and is given $2."),
    ("the `if` condition is not*", "An `if` needs true or false. Compare, as in `x > 0.0`."),
    (
        "expected boolean expression for condition*",
        "The last argument of `select` must be true or false. Compare, as in `x > 0.0`.",
    ),
    ("accessing index * is out of bounds", "There is no item $1 here. Items count from 0."),
    ("operation ExclusiveOr can't*", "`^` is no power. Write `pow(x, y)`, or `x * x`."),
    (
        "operation * can't work with*(of type *) and*(of type *)",
        "These two do not go together: one is $3 and the other $5. Convert one to the other's type.",
    ),
    (
        "abstract types may only appear*",
        "This number is of the wrong type here. Write the type that is wanted, as in `f32(x)`, or \
         compare it, as in `x > 0.0`.",
    ),
    ("* operation overflowed", "This divides by zero, or is too large. Change the numbers."),
    ("the concrete type `*` cannot represent*", "This is too large for an $1. Write less."),
    (
        "* built-in function argument is out of valid range",
        "This function has no answer for that number. Give it another.",
    ),
    ("declaration of `*` is recursive", "`$1` may not use itself. Write a loop."),
    ("declaration of `*` is cyclic", "`$1` may not use itself by way of another. Write a loop."),
    ("name `*` is a reserved keyword", "WGSL keeps the word `$1` for itself. Choose another name."),
    ("redefinition of `*`", "`$1` is declared twice. Rename one of them."),
    ("cannot apply the unary op*", "This sign does not suit the value. Use `-` or `!` as it fits."),
    (
        "the type of*doesn't match the type stored*",
        "This value is not of the type that it is put into. Convert it, as with `vec3f(x)` or `p.x`.",
    ),
    (
        "initializer doesn't match the variable type",
        "This value is not of the variable's type. Convert it, or change that type.",
    ),
    ("invalid swizzle for vector \"*\"", "This vector has no `$1`. Use the parts that it has."),
    (
        "the pointer doesn't relate to a valid destination*",
        "This cannot be assigned to. Name the variable's parts once, as in `p.xz`.",
    ),
    (
        "cannot cast a vec2* to a vec3*",
        "A vec2$1 is too short to become a vec3$2. Add a number, as in `vec3f(v, 0.0)`.",
    ),
    ("cannot cast a * to a *", "A $1 cannot become one $2. Take a part of it, as in `p.x`."),
    ("`*` needs a template argument*", "`$1` needs the type of its parts. Write `$1<f32>`."),
    (
        "this operation is not supported in a const context",
        "A `const` cannot be worked out from this. Use a `let` inside a function.",
    ),
    (
        "declaration of `*` needs a type specifier*",
        "`$1` needs a value or a type. Write `var $1 = 0.0;`.",
    ),
];

/// Returns the replacement for one of naga's messages, if the table has one.
pub fn reworded(message: &str) -> Option<String> {
    let mut letters = message.trim_end_matches('.').chars();
    let message: String = letters.next()?.to_lowercase().chain(letters).collect();
    REWORDINGS.iter().find_map(|(pattern, sentence)| {
        let parts = match_wildcards(pattern, &message)?;
        let mut pieces = sentence.split('$');
        let first = pieces.next()?.to_owned();
        pieces.try_fold(first, |all, piece| {
            Some(all + parts[piece[..1].parse::<usize>().ok()? - 1] + &piece[1..])
        })
    })
}

/// Matches `text` against `pattern`, and returns what each `*` stands for.
fn match_wildcards<'a>(pattern: &str, text: &'a str) -> Option<Vec<&'a str>> {
    let mut pieces: Vec<&str> = pattern.split('*').collect();
    let mut rest = text.strip_prefix(pieces.remove(0))?;
    let Some(last) = pieces.pop() else { return rest.is_empty().then(Vec::new) };
    let mut parts = Vec::new();
    for piece in pieces {
        let (part, after) = rest.split_once(piece)?;
        parts.push(part);
        rest = after;
    }
    parts.push(rest.strip_suffix(last)?);
    Some(parts)
}

/// Returns the informative part of a chain of naga's errors, as one sentence.
pub fn describe(first: &(dyn Error + 'static)) -> String {
    // When one of these errors has a cause, it only says in which function or call that lies.
    let is_wrapper = |error: &(dyn Error + 'static)| {
        error.is::<WithSpan<ValidationError>>()
            || error.is::<Box<WithSpan<ValidationError>>>()
            || error.is::<FunctionError>()
            || error.is::<CallError>()
    };
    let chain = std::iter::successors(Some(first), |&error| error.source());
    let informative = chain.filter(|&error| error.source().is_none() || !is_wrapper(error));
    let causes: Vec<_> = informative.map(|cause| without_handles(&cause.to_string())).collect();
    let better = causes.iter().rev().find_map(|cause| reworded(cause));
    sentence(&better.unwrap_or_else(|| causes.join(": ")))
}

/// Drops naga's handles, such as `[12]`, which number things that the author has never seen.
pub fn without_handles(message: &str) -> String {
    let is_handle = |word: &&str| {
        word.starts_with('[') && word.trim_matches(['[', ']', ',']).parse::<u32>().is_ok()
    };
    message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}

/// Returns `message` with a capital and a full stop, and with names and types as an author writes
/// them.
pub fn sentence(message: &str) -> String {
    let mut message = message.replace(OWN_PREFIX, "").replace(LIBRARY_PREFIX, "");
    let sizes = [("Bi", 2), ("Tri", 3), ("Quad", 4)];
    for ((columns, across), (rows, down)) in
        sizes.iter().flat_map(|&columns| sizes.map(|rows| (columns, rows)))
    {
        let debug = format!(
            "Matrix {{ columns: {columns}, rows: {rows}, scalar: Scalar {{ kind: Float, width: 4 }} }}"
        );
        message = message.replace(&debug, &format!("mat{across}x{down}f"));
    }
    // Some of naga's messages show a type in Rust's debug format.
    for (kind, letter) in [("Float", 'f'), ("Sint", 'i'), ("Uint", 'u')] {
        let scalar = format!("Scalar {{ kind: {kind}, width: 4 }}");
        for (size, count) in sizes {
            let vector = format!("vec{count}{letter}");
            let debug = format!("Vector {{ size: {size}, scalar: {scalar} }}");
            message = message
                .replace(&debug, &vector)
                .replace(&format!("vec{count}<{letter}32>"), &vector);
        }
        message = message.replace(&format!("Scalar({scalar})"), &format!("{letter}32"));
    }
    message = message.replace("Scalar(Scalar { kind: Bool, width: 1 })", "bool");
    for (inner, outer) in [("AbstractFloat", "f32"), ("AbstractInt", "i32")] {
        message = message.replace(&format!("{{{inner}}}"), outer).replace(inner, outer);
    }
    let mut letters = message.trim_end_matches('.').chars().take(MAX_MESSAGE_CHARS);
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain((!message.ends_with('?')).then_some('.')).collect()
}
