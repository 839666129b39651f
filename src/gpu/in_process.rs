//! Answers requests on this process's own GPU, and tries again where a failure is not the figure's.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::adapter::PreferredApi;
use super::device::{Gpu, LazyGpu};
use super::handler::GpuHandler;
use super::pipelines::STACK_BYTES;
use super::program_cache::ProgramCache;
use super::runner::OnProgress;
use crate::diagnostic::Diagnostic;
use crate::render::{Answer, Executor, Product, Request, Stop};

/// How many times a request is tried, if its GPU or its child process is lost through no fault of
/// the figure's.
pub const MAX_TRIES: u32 = 3;

type JobResult = Result<Answer<Product>, Stop>;

/// An executor that uses a GPU in the caller's own process.
#[derive(Default)]
pub struct InProcess {
    gpu: LazyGpu,
    programs: ProgramCache,
}

impl Executor for InProcess {
    fn answer(&mut self, request: Request) -> JobResult {
        let work = || {
            let mut answer = self.answer_with_progress(&request, &|_| Ok(()));
            for _ in 1..MAX_TRIES {
                if answer.is_err() && self.has_lost_device() {
                    answer = self.answer_with_progress(&request, &|_| Ok(()));
                }
            }
            answer
        };
        let answered = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, work).map(|thread| thread.join())
        });
        answered.map_err(Diagnostic::error)?.unwrap_or_else(|_panic| {
            self.close_device();
            let place = request.draft.figure.main_source();
            Err(place.error("The shader compiler crashed on this figure.").into())
        })
    }
}

impl Drop for InProcess {
    fn drop(&mut self) {
        self.close_device();
    }
}

impl InProcess {
    /// Returns whether the last request lost its GPU or found none, so that another try may
    /// succeed.
    pub fn has_lost_device(&self) -> bool {
        self.gpu.has_failed_to_open || self.gpu.open.as_ref().is_some_and(Gpu::is_lost)
    }

    /// Makes Vulkan go before Direct3D, from the next time that a GPU is opened.
    pub fn prefer_vulkan(&mut self) {
        self.gpu.preferred_api = PreferredApi::Vulkan;
    }

    /// Answers on the calling thread, whose stack must have [`STACK_BYTES`]. If Direct3D refuses
    /// the figure, Vulkan is tried.
    pub fn answer_with_progress(&mut self, request: &Request, progress: OnProgress) -> JobResult {
        let answer = self.answer_on_working_gpu(request, progress);
        let is_refused_by_direct3d = |gpu: &Gpu| {
            gpu.backend == wgpu::Backend::Dx12 && gpu.failure().is_some() && !gpu.is_lost()
        };
        if matches!(answer, Err(Stop::Failed(_)))
            && self.gpu.preferred_api == PreferredApi::Direct3d
            && self.gpu.open.as_ref().is_some_and(is_refused_by_direct3d)
        {
            log::warn!("Direct3D 12 has refused a figure, so Vulkan is tried.");
            self.prefer_vulkan();
            let second = self.answer_on_working_gpu(request, progress);
            // If both refuse it, the fault is the figure's.
            if self.gpu.open.is_none() || self.gpu.failure().is_some() {
                self.gpu.preferred_api = PreferredApi::Direct3d;
            }
            return second;
        }
        answer
    }

    /// Answers the request, after replacing the GPU if it has failed. Any call of wgpu may panic
    /// once the GPU is lost, and such a panic is reported as the loss.
    fn answer_on_working_gpu(&mut self, request: &Request, progress: OnProgress) -> JobResult {
        if self.gpu.failure().is_some() {
            self.close_device();
        }
        self.gpu.has_failed_to_open = false;
        let answer = AssertUnwindSafe(|| self.answer_with_cached_program(request, progress));
        catch_unwind(answer).unwrap_or_else(|panic| match self.gpu.failure() {
            Some(failure) if failure.is_lost => Err(failure.error().into()),
            _ => resume_unwind(panic),
        })
    }

    fn answer_with_cached_program(&mut self, request: &Request, progress: OnProgress) -> JobResult {
        let (draft, mode) = (&request.draft, request.method.mode());
        self.programs.select(draft, mode)?;
        let answer = GpuHandler::answer(&mut self.gpu, self.programs.current(), request, progress);
        // A live program also serves sources whose numbers or comments have been edited, but its
        // errors give the lines of the old text. A program of the new text gives the right ones.
        if matches!(answer, Err(Stop::Failed(_)))
            && self.gpu.failure().is_none()
            && self.programs.current().program.draft.figure.sources != draft.figure.sources
        {
            *self.programs.current() = self.programs.build(draft, mode)?;
            return GpuHandler::answer(&mut self.gpu, self.programs.current(), request, progress);
        }
        answer
    }

    fn close_device(&mut self) {
        let (programs, gpu) = (std::mem::take(&mut self.programs), self.gpu.open.take());
        // wgpu's destructors can panic on a lost device, or wait for it for ever.
        if gpu.as_ref().is_some_and(Gpu::is_lost) {
            std::mem::forget((programs, gpu));
        }
    }
}
