//! naga's commonest messages, as whole sentences that say what to write.

/// Each `*` stands for any text, which the sentence may quote as `$1`, `$2` and so on.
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
    ("expected *, found \"*\"", "This `$2` cannot stand here. Write $1."),
    (
        "invalid left-hand side of assignment",
        "This cannot be changed, as no argument, `let` or `const` can. Copy it into a `var` first.",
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

/// `None` for a message that has no better form.
pub fn reworded(message: &str) -> Option<String> {
    let mut letters = message.trim_end_matches('.').chars();
    let message: String = letters.next()?.to_lowercase().chain(letters).collect();
    REWORDINGS.iter().find_map(|(pattern, sentence)| {
        let parts = wildcards(pattern, &message)?;
        let mut pieces = sentence.split('$');
        let first = pieces.next()?.to_owned();
        pieces.try_fold(first, |all, piece| {
            Some(all + parts[piece[..1].parse::<usize>().ok()? - 1] + &piece[1..])
        })
    })
}

fn wildcards<'a>(pattern: &str, text: &'a str) -> Option<Vec<&'a str>> {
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
