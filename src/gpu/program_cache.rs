//! Keeps the most recently used programs compiled, each with what has been learnt about it.

use std::time::{Duration, Instant};

use super::pacing::Pacing;
use super::pipelines::Pipelines;
use super::poses::PoseCache;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::program::{CodeTracer, CompilePlan, Program, ProgramMode};

/// With this many, an undo or a return to a recent session or figure compiles nothing.
const PROGRAMS_KEPT: usize = 8;

pub struct CachedProgram {
    pub program: Program,
    pub pipelines: Pipelines,
    pub pacing: Pacing,
    pub poses: PoseCache,
    /// The code as it was last compiled for tracing, if it has been.
    tracer: Option<CodeTracer>,
    /// How long the program took to build, until a report has said so. A cancelled job has no
    /// report.
    pub unreported_build_time: Option<Duration>,
}

impl CachedProgram {
    /// Returns the tracer for a draft that this live program serves, and the program.
    pub fn tracer(&mut self, draft: &Draft) -> Fallible<(&CodeTracer, &Program)> {
        let kept = self.tracer.take().filter(|tracer| tracer.has_texts_of(draft));
        Ok((self.tracer.insert(kept.map_or_else(|| CodeTracer::new(draft), Ok)?), &self.program))
    }
}

/// The cached programs, with the most recently used first.
#[derive(Default)]
pub struct ProgramCache(Vec<CachedProgram>);

impl ProgramCache {
    /// Makes a program that can draw `draft` the current one, and builds it if there is none.
    pub fn select(&mut self, draft: &Draft, mode: ProgramMode) -> Fallible<()> {
        let selected = match self.0.iter().position(|cached| cached.program.serves(draft, mode)) {
            Some(index) => self.0.remove(index),
            None => self.build(draft, mode)?,
        };
        self.0.insert(0, selected);
        self.0.truncate(PROGRAMS_KEPT);
        Ok(())
    }

    /// Returns the program that [`Self::select`] last chose.
    pub fn current(&mut self) -> &mut CachedProgram {
        &mut self.0[0]
    }

    /// Builds a program without adding it to the cache.
    pub fn build(&self, draft: &Draft, mode: ProgramMode) -> Fallible<CachedProgram> {
        let started = Instant::now();
        let mut plan = CompilePlan::new(draft, mode)?;
        // The figure's last live program shows which file is being edited. The new one reads that
        // file's numbers from a buffer, so that further edits of them compile nothing.
        let last = self.0.iter().map(|cached| &cached.program).find(|last| {
            [mode, last.mode] == [ProgramMode::Live; 2]
                && last.draft.figure.name == draft.figure.name
        });
        if let Some(last) = last {
            plan = plan.succeeding(last);
        }
        let program = plan.compile()?;
        Ok(CachedProgram {
            pipelines: Pipelines::default(),
            program,
            pacing: Pacing::default(),
            poses: PoseCache::default(),
            tracer: None,
            unreported_build_time: Some(started.elapsed()),
        })
    }
}
