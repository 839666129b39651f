//! Replaces `window.rs` in a build without the `window` feature, and refuses its commands.

use crate::diagnostic::{Diagnostic, Fallible};

const REFUSAL: &str = "This Maquette was built without its window. Build it with the `window` \
    feature, or use another of the commands in `maquette --help`.";

impl super::invocation::Invocation<'_> {
    pub fn studio(&self, _: &super::args::StudioArgs, _: fn(&str)) -> Fallible<()> {
        Err(Diagnostic::error(REFUSAL))
    }

    pub fn bench_tour(&self) -> Fallible<()> {
        self.bench_window(None)
    }

    pub fn bench_typing(&self) -> Fallible<()> {
        self.bench_window(None)
    }

    pub fn bench_window(&self, _: Option<&String>) -> Fallible<()> {
        Err(Diagnostic::error(REFUSAL))
    }
}
