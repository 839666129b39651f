//! Stage 5 warns of likely mistakes in a piece that compiles.
//!
//! `flow` is an abstract interpreter: it carries a *fact* about each value through the piece's
//! functions, without running them. An *analysis* says what the facts are. In `units` a fact is the
//! unit that a value is in, and in `divisions` it is the value itself, if that is known, with the
//! divisions by zero that went into it. A *lane* is one component of a vector.

pub mod divisions;
mod fact;
mod flow;
pub mod units;
