//! Stage 5 warns of likely mistakes in a piece that compiles.
//!
//! `flow` is an abstract interpreter: it carries a *fact* about each value through the piece's
//! functions, without running them. An *analysis* says what the facts are. That of `units` is the
//! unit that a value is in, and that of `divisions` is whether it is zero.

pub mod divisions;
mod fact;
mod flow;
pub mod units;
