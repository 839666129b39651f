//! Warns of likely mistakes in code that compiles.

pub mod checked;
pub mod divisions;
pub mod flow;
pub mod units;
