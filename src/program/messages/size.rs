//! Refuses code that is too large or too deeply nested to be compiled, at the line that makes it so.

use naga::{Module, Span};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Figure;
use crate::limits;
use crate::program::syntax::lexer;
use crate::program::syntax::listing::{Listing, OWN_PREFIX};
use crate::program::syntax::walk;

/// Drivers copy a function into each of its callers, so calls that double at each level soon take
/// more time and memory than there is. Only what the kernels reach counts.
pub fn check_calls(module: &Module, listing: &Listing, figure: &Figure) -> Fallible<()> {
    let sizes = walk::inlined_sizes(module);
    // A function comes after all that it calls, so this is the first to pass the limit.
    let too_large = walk::reached(module).into_iter().find(|&function| {
        sizes[function.index()] > limits::INLINED_EXPRESSIONS
            && listing.is_authors(module.functions.get_span(function))
    });
    let Some(function) = too_large else { return Ok(()) };
    let name = module.functions[function].name.as_deref().unwrap_or_default();
    let name = name.rsplit(OWN_PREFIX).next().unwrap_or(name);
    let place = listing.place(module.functions.get_span(function));
    Err(place.unwrap_or_else(|| figure.main_source()).error(format!(
        "`{name}` is too large to compile. A graphics driver copies a function into each of its \
         callers, and that makes {} expressions of this one, where the limit is {}. Put repeated \
         calls or terms in a loop.",
        sizes[function.index()],
        limits::INLINED_EXPRESSIONS
    )))
}

/// naga gives no place when its parser runs out of depth, so this names the deepest one.
pub fn too_deep(listing: &Listing, figure: &Figure) -> Diagnostic {
    let (mut brackets, mut deepest) = (0, (0, 0));
    for token in lexer::code(&listing.text) {
        match token.text {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets -= 1,
            _ => {}
        }
        if brackets > deepest.0 {
            deepest = (brackets, token.offset as u32);
        }
    }
    let place = listing.place(Span::new(deepest.1, deepest.1 + 1));
    place.unwrap_or_else(|| figure.main_source()).error(
        "This is nested too deeply, in brackets, in blocks or in a chain of `else if`. Give its \
         inner parts variables or functions of their own.",
    )
}
