//! Finds the type conversion that a statement is missing, by trying each candidate on the compiler.

use std::ops::Range;

use crate::lexer::{self, Token, TokenClass};
use crate::program::syntax::ir;

/// The types to convert to, the likeliest first.
const TYPES: [&str; 6] = ["f32", "vec3f", "vec2f", "vec4f", "i32", "u32"];
/// The search compiles at most this much text in all, which bounds its time.
const MAX_COMPILED_BYTES: usize = 4 << 20;

/// Returns advice to wrap an operand of `statement`, or two neighbouring arguments, in a conversion
/// that lets the statement compile. `blamed` is the part of `text` that the compiler points at.
pub fn missing_conversion(text: &str, statement: &[Token], blamed: Range<usize>) -> Option<String> {
    let end = statement.last()?.end();
    let (function, mut operands) = (text[..end].rfind("fn ").unwrap_or(0), operands(statement));
    // If a vector has too few components, widening one of them would compile, but is bad advice.
    let is_vector = text.get(blamed.clone())?.starts_with("vec");
    let types = || TYPES.iter().filter(move |ty| !(is_vector && ty.starts_with("vec")));
    operands.sort_by_key(|operand| (!blamed.contains(&operand.start), operand.len()));
    let singles = operands.chunks(4).flat_map(|few| {
        types().flat_map(move |ty| few.iter().map(move |operand| (ty, vec![operand])))
    });
    // Two arguments need converting together in `clamp(p, 0.0, 1.0)` and `smoothstep(0.0, 1.0, p)`.
    let mut in_order = Vec::from_iter(&operands);
    in_order.sort_by_key(|operand| operand.start);
    let pairs = (in_order.windows(2))
        .filter(|pair| text.get(pair[0].end..pair[1].start).is_some_and(|gap| gap.trim() == ","))
        .flat_map(|pair| TYPES[1..4].iter().map(|ty| (ty, pair.to_vec())));
    let mut tries = singles.chain(pairs).take(MAX_COMPILED_BYTES / text.len());
    let (ty, operands) = tries.find(|(ty, operands)| {
        let mut tried = text.to_owned();
        for &operand in operands.iter().rev() {
            tried.replace_range(operand.clone(), &format!("{ty}({})", &text[operand.clone()]));
        }
        first_error_offset(&tried)
            .is_none_or(|at| at > end + tried.len() - text.len() || (1..function).contains(&at))
    })?;
    let assigned = statement[0].text;
    let starts_whole = |four: &[Token]| matches!(lexer::texts(four), ["var", name, "=", first] if name == assigned && first.parse::<u32>().is_ok());
    if *ty == "i32"
        && Vec::from_iter(lexer::code(&text[function..end])).windows(4).any(starts_whole)
    {
        return Some(format!(
            "`{assigned}` holds only whole numbers, since it starts as one. Give its first value a point, as in `0.0`."
        ));
    }
    let given = Vec::from_iter(operands.iter().map(|operand| &text[(*operand).clone()]));
    let wanted = Vec::from_iter(given.iter().map(|operand| format!("{ty}({operand})")));
    Some(format!(
        "The types here do not match, and WGSL converts none by itself. Write `{}` in place of `{}`.",
        wanted.join(", "),
        given.join(", ")
    ))
}

/// Returns the bytes of each name or number, with the calls, indexes and members that follow it.
fn operands(statement: &[Token]) -> Vec<Range<usize>> {
    let operand = |start: usize| {
        let (first, mut depth) = (&statement[start], 0);
        let is_keyword = naga::keywords::wgsl::RESERVED.contains(&first.text);
        let is_declared_or_member =
            start > 0 && [".", "let", "var", ":"].contains(&statement[start - 1].text);
        if first.class == TokenClass::Punctuation || is_keyword || is_declared_or_member {
            return None;
        }
        let continues = |pair: &&[Token]| {
            let is_inside = depth > 0 || pair[0].text == ".";
            if !matches!(pair[1].text, "{" | "}") {
                depth += lexer::nesting(pair[1].text);
            }
            is_inside || ["(", "[", "."].contains(&pair[1].text)
        };
        let count = statement[start..].windows(2).take_while(continues).count();
        lexer::span(&statement[start..=start + count])
    };
    (0..statement.len()).filter_map(operand).collect()
}

/// Compiles `text`, and returns the offset of its first error, if it has one.
fn first_error_offset(text: &str) -> Option<usize> {
    let offset = match naga::front::wgsl::parse_str(text) {
        Err(error) => error.labels().next().and_then(|(span, _)| ir::start(span)),
        Ok(mut module) => {
            module.entry_points.clear();
            ir::validate(&module).err()?.spans().filter_map(|(span, _)| ir::start(*span)).max()
        }
    };
    Some(offset.unwrap_or(0))
}
