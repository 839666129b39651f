//! Finds the conversion that a statement lacks, by trying each on the compiler.

use std::ops::Range;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::program::syntax::lexer::{Class, Token};

const TYPES: [&str; 6] = ["f32", "vec3f", "vec2f", "vec4f", "i32", "u32"];
/// No more text than this is compiled in the search.
const MOST_BYTES: usize = 4 << 20;

/// `blamed` is the part of `statement` that the compiler points at.
pub fn lacking_conversion(text: &str, statement: &[Token], blamed: Range<usize>) -> Option<String> {
    let end = statement.last()?.end();
    let mut operands = operands(statement);
    // A vector that is a number short is not mended by making a vector of another.
    let is_vector = text.get(blamed.clone())?.starts_with("vec");
    let types = || TYPES.iter().filter(move |ty| !(is_vector && ty.starts_with("vec")));
    operands.sort_by_key(|operand| (!blamed.contains(&operand.start), operand.len()));
    let singles = operands.chunks(4).flat_map(|few| {
        types().flat_map(move |ty| few.iter().map(move |operand| (ty, vec![operand])))
    });
    // As for `clamp(p, 0.0, 1.0)` and `smoothstep(0.0, 1.0, p)`.
    let mut in_order = Vec::from_iter(&operands);
    in_order.sort_by_key(|operand| operand.start);
    let pairs = (in_order.windows(2))
        .filter(|pair| text.get(pair[0].end..pair[1].start).is_some_and(|gap| gap.trim() == ","))
        .flat_map(|pair| TYPES[1..4].iter().map(|ty| (ty, pair.to_vec())));
    let mut tries = singles.chain(pairs).take(MOST_BYTES / text.len());
    let (ty, operands) = tries.find(|(ty, operands)| {
        let mut tried = text.to_owned();
        for operand in operands.iter().rev() {
            tried
                .replace_range((*operand).clone(), &format!("{ty}({})", &text[(*operand).clone()]));
        }
        first_fault(&tried).is_none_or(|at| at > end + tried.len() - text.len())
    })?;
    let given = Vec::from_iter(operands.iter().map(|operand| &text[(*operand).clone()]));
    let wanted = Vec::from_iter(given.iter().map(|operand| format!("{ty}({operand})")));
    Some(format!(
        "The types here do not match, and WGSL converts none by itself. Write `{}` in place of `{}`.",
        wanted.join(", "),
        given.join(", ")
    ))
}

/// Each name or number, with the calls, indexes and members that follow it.
fn operands(statement: &[Token]) -> Vec<Range<usize>> {
    let operand = |start: usize| {
        let (first, mut depth) = (&statement[start], 0);
        let is_keyword = naga::keywords::wgsl::RESERVED.contains(&first.text);
        let is_named = start > 0 && [".", "let", "var", ":"].contains(&statement[start - 1].text);
        if first.class == Class::Mark || is_keyword || is_named {
            return None;
        }
        let belongs = |pair: &&[Token]| {
            let belongs =
                depth > 0 || ["(", "[", "."].contains(&pair[1].text) || pair[0].text == ".";
            depth += i32::from(matches!(pair[1].text, "(" | "["))
                - i32::from(matches!(pair[1].text, ")" | "]"));
            belongs
        };
        let last =
            statement[start..].windows(2).take_while(belongs).last().map_or(first, |pair| &pair[1]);
        Some(first.offset..last.end())
    };
    (0..statement.len()).filter_map(operand).collect()
}

/// Where it lies.
fn first_fault(text: &str) -> Option<usize> {
    let last = |spans: &mut dyn Iterator<Item = naga::Span>| {
        spans.filter_map(|span| span.to_range()).map(|range| range.start).max().unwrap_or(0)
    };
    match naga::front::wgsl::parse_str(text) {
        Err(error) => Some(last(&mut error.labels().take(1).map(|(span, _)| span))),
        Ok(mut module) => {
            module.entry_points.clear();
            let error = Validator::new(ValidationFlags::all(), Capabilities::all())
                .validate(&module)
                .err()?;
            Some(last(&mut error.spans().map(|(span, _)| *span)))
        }
    }
}
