//! What an editor needs to know about a figure's code: completions, help, signatures and definitions. The studio's
//! code pane and `maquette lsp` both ask here.
//!
//! It works from tokens alone, so that it goes on working in half-typed text. `outline` finds what one source declares,
//! and `symbol` describes a declaration to the author. `scope` holds all that one source can see, and `assistant`
//! answers for a place in its text. The three `.txt` files describe what the languages and the engine provide.

mod assistant;
mod outline;
mod scope;
mod symbol;
#[cfg(test)]
mod tests;

pub use assistant::{CallHelp, CodeAssistant, Completions};
pub use scope::CodeScope;
pub use symbol::{CodeSymbol, SymbolKind, SymbolPlace};
