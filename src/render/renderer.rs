//! Each kind of request as a method, with its own type of answer.

use std::sync::Arc;

use super::{
    Answer, Job, Kernels, Method, Plots, Precedent, Product, Request, Sampling, Shot, Stop,
    SurfaceSample, Swayed, Turn,
};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::picture::{self, Picture};
use crate::program::{GlyphCanvas, Language, Stroke};
use crate::rig::Layout;
use crate::view::Measure;

pub trait Executor: Send {
    fn answer(&mut self, request: Request) -> Result<Answer<Product>, Stop>;
}

pub struct Renderer {
    executor: Box<dyn Executor>,
    /// How many programs it has had compiled, and how many of the figures' kernels.
    pub programs: u32,
    pub kernels: u32,
}

type Answered<T> = Result<Answer<T>, Stop>;

/// The answer, with its product out of the variant that it must be.
macro_rules! expecting {
    ($variant:path, $asked:expr) => {
        match $asked? {
            Answer { product: $variant(product), report } => Ok(Answer { product, report }),
            _ => Err(Stop::from(Diagnostic::error("The renderer answered another question."))),
        }
    };
}

impl Renderer {
    pub fn new(executor: impl Executor + 'static) -> Self {
        Self { executor: Box::new(executor), programs: 0, kernels: 0 }
    }

    /// The folded figure as a shader that compiles alone. This needs no graphics adapter.
    pub fn listing(&mut self, draft: &Draft, phase: f32, language: Language) -> Answered<String> {
        let job = Job::Listing { phase, language };
        expecting!(Product::Listing, self.ask(draft, Method::Folded, job))
    }

    /// It warns of each system on which the figure would not draw. This needs no adapter either.
    pub fn try_back_ends(&mut self, draft: &Draft, method: Method) -> Answered<Product> {
        self.ask(draft, method, Job::BackEnds)
    }

    pub fn prepare(
        &mut self,
        draft: &Draft,
        method: Method,
        kernels: Kernels,
    ) -> Answered<Product> {
        self.ask(draft, method, Job::Prepare(kernels))
    }

    pub fn measure(&mut self, draft: &Draft, method: Method, phase: f32) -> Answered<Measure> {
        expecting!(Product::Measure, self.ask(draft, method, Job::Measure { phase }))
    }

    /// By the live program. It is quick, and holds the figure with room to spare.
    pub fn rough_measure(&mut self, draft: &Draft, phase: f32) -> Answered<Measure> {
        expecting!(Product::Measure, self.ask(draft, Method::Live, Job::RoughMeasure { phase }))
    }

    /// The field at each point.
    pub fn probe(
        &mut self,
        draft: &Draft,
        method: Method,
        phase: f32,
        points_m: Vec<glam::Vec3>,
    ) -> Answered<Vec<f32>> {
        expecting!(Product::Distances, self.ask(draft, method, Job::Probe { phase, points_m }))
    }

    /// The same by the live program, as the figure gives it. It is quick in a new pose.
    pub fn rough_probe(
        &mut self,
        draft: &Draft,
        phase: f32,
        points_m: Vec<glam::Vec3>,
    ) -> Result<Vec<f32>, Stop> {
        let job = Job::RoughProbe { phase, points_m };
        Ok(expecting!(Product::Distances, self.ask(draft, Method::Live, job))?.product)
    }

    /// Empty if the figure has no rig. This needs no graphics adapter.
    pub fn lay_out(&mut self, draft: &Draft, phase: f32) -> Result<Arc<Layout>, Stop> {
        Ok(self.ask(draft, Method::Live, Job::LayOut { phase })?.report.layout.unwrap_or_default())
    }

    /// The live program's field at each point after each turn: `None` for a turn that would need
    /// another program.
    pub fn sway(
        &mut self,
        draft: &Draft,
        phase: f32,
        points_m: Vec<glam::Vec3>,
        turns: Vec<Turn>,
    ) -> Result<Vec<Option<Swayed>>, Stop> {
        let job = Job::Sway { phase, points_m, turns };
        Ok(expecting!(Product::Swayed, self.ask(draft, Method::Live, job))?.product)
    }

    pub fn draw(&mut self, draft: &Draft, method: Method, shot: &Shot) -> Answered<Picture> {
        picture::check_size(shot.size_px)?;
        expecting!(Product::Picture, self.ask(draft, method, Job::Draw(*shot, None)))
    }

    /// By the live program, with no ground, and only where it differs from `precedent`. Antialiased,
    /// an edge has five samples.
    pub fn redraw(
        &mut self,
        draft: &Draft,
        shot: &Shot,
        precedent: Option<Precedent>,
    ) -> Result<Picture, Stop> {
        picture::check_size(shot.size_px)?;
        let job = Job::Redraw(*shot, precedent);
        Ok(expecting!(Product::Picture, self.ask(draft, Method::Live, job))?.product)
    }

    pub fn sample(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
        sampling: Sampling,
    ) -> Result<Picture, Stop> {
        picture::check_size(shot.size_px)?;
        let job = Job::Draw(*shot, Some(sampling));
        Ok(expecting!(Product::Picture, self.ask(draft, method, job))?.product)
    }

    /// Moves each sample onto the folded figure's skin, and fills in what is there.
    pub fn inspect(
        &mut self,
        draft: &Draft,
        phase: f32,
        samples: &[SurfaceSample],
    ) -> Result<Vec<SurfaceSample>, Stop> {
        let job = Job::Inspect { phase, samples: bytemuck::cast_slice(samples).to_vec().into() };
        let bytes = expecting!(Product::Bytes, self.ask(draft, Method::Folded, job))?.product;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }

    /// The palette indexes of each plot of a ground, one after another.
    pub fn land(&mut self, ground: &Draft, plots: Plots) -> Result<Vec<u8>, Stop> {
        let answer = expecting!(Product::Bytes, self.ask(ground, Method::Folded, Job::Land(plots)));
        Ok(answer?.product.into_vec())
    }

    pub fn glyph(
        &mut self,
        draft: &Draft,
        method: Method,
        canvas: GlyphCanvas,
    ) -> Answered<Vec<Stroke>> {
        expecting!(Product::Strokes, self.ask(draft, method, Job::Glyph(canvas)))
    }

    fn ask(&mut self, draft: &Draft, method: Method, job: Job) -> Answered<Product> {
        let answer = self.executor.answer(Request { draft: draft.clone(), method, job })?;
        self.programs += u32::from(answer.report.new_program);
        self.kernels += answer.report.kernels_compiled;
        Ok(answer)
    }
}
