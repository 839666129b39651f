//! Reads source text as tokens, and maps generated text back to it.

pub mod engine_names;
pub mod foreign;
pub mod lexer;
pub mod listing;
pub mod literal;
pub mod numbers;
pub mod walk;
