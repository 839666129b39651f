//! naga's own sentences, without its internals.

use std::error::Error;

use naga::WithSpan;
use naga::valid::{CallError, FunctionError, ValidationError};

use super::rewording::reworded;
use crate::program::syntax::listing::OWN_PREFIX;

/// naga quotes the code that it refuses, however long that is.
const LONGEST_MESSAGE: usize = 600;

/// What is telling in a chain of naga's errors, as a sentence.
pub fn causes(first: &(dyn Error + 'static)) -> String {
    // Where these have a source, they only say in which function or expression it lies.
    let is_wrapper = |error: &(dyn Error + 'static)| {
        error.is::<WithSpan<ValidationError>>()
            || error.is::<Box<WithSpan<ValidationError>>>()
            || error.is::<FunctionError>()
            || error.is::<CallError>()
    };
    let chain = std::iter::successors(Some(first), |&error| error.source());
    let telling = chain.filter(|&error| error.source().is_none() || !is_wrapper(error));
    let causes: Vec<_> = telling.map(|cause| without_handles(&cause.to_string())).collect();
    let better = causes.iter().rev().find_map(|cause| reworded(cause));
    sentence(&better.unwrap_or_else(|| causes.join(": ")))
}

/// Drops naga's `[12]`, which numbers things that the author has never seen.
pub fn without_handles(message: &str) -> String {
    let is_handle = |word: &&str| {
        word.starts_with('[') && word.trim_matches(['[', ']', ',']).parse::<u32>().is_ok()
    };
    message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}

pub fn sentence(message: &str) -> String {
    let mut message = message.replace(OWN_PREFIX, "");
    // Some of naga's messages show a type as its Rust does.
    for (kind, letter) in [("Float", 'f'), ("Sint", 'i'), ("Uint", 'u')] {
        let scalar = format!("Scalar {{ kind: {kind}, width: 4 }}");
        for (size, count) in [("Bi", 2), ("Tri", 3), ("Quad", 4)] {
            let vector = format!("vec{count}{letter}");
            message =
                message.replace(&format!("Vector {{ size: {size}, scalar: {scalar} }}"), &vector);
            message = message.replace(&format!("vec{count}<{letter}32>"), &vector);
        }
        message = message.replace(&format!("Scalar({scalar})"), &format!("{letter}32"));
    }
    for (inner, outer) in [("AbstractFloat", "f32"), ("AbstractInt", "i32")] {
        message = message.replace(&format!("{{{inner}}}"), outer).replace(inner, outer);
    }
    let mut letters = message.trim_end_matches('.').chars().take(LONGEST_MESSAGE);
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}
