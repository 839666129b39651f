//! A module's kernels. Each is compiled on a thread of its own, when it is first asked for, and only
//! if its code is new. So a change to the painter spares the prepass, and one to the rig or the
//! glyph compiles nothing.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hasher};
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;

use lru::LruCache;

use super::compiler_lock::while_compiling;
use crate::program::kernel::{self, Kernel};

/// naga recurses on nested expressions. The stack is only address space until it is used.
pub const STACK_BYTES: usize = 512 << 20;
/// Enough for a few programs. Each costs some megabytes in the driver.
const KERNELS_KEPT: NonZero<usize> = NonZero::new(16).unwrap();

pub struct Pipelines {
    module: Arc<naga::Module>,
    building: HashMap<Kernel, JoinHandle<wgpu::ComputePipeline>>,
    built: HashMap<Kernel, Pipeline>,
}

pub struct Pipeline {
    pub compiled: wgpu::ComputePipeline,
    /// Some drivers compile at the first dispatch.
    pub has_run: bool,
}

#[derive(Clone)]
pub struct Compiler {
    device: wgpu::Device,
    backend: wgpu::Backend,
    layout: wgpu::PipelineLayout,
    shared: Arc<Mutex<Recent>>,
}

struct Recent {
    /// By the fingerprint of their code.
    kernels: LruCache<u64, Arc<OnceLock<wgpu::ComputePipeline>>>,
    compiled: u32,
}

impl Compiler {
    pub fn new(
        device: &wgpu::Device,
        backend: wgpu::Backend,
        layout: wgpu::PipelineLayout,
    ) -> Self {
        let recent = Recent { kernels: LruCache::new(KERNELS_KEPT), compiled: 0 };
        Self { device: device.clone(), backend, layout, shared: Arc::new(Mutex::new(recent)) }
    }

    /// How many kernels that call a figure it has handed to the driver.
    pub fn compiled(&self) -> u32 {
        self.recent().compiled
    }

    fn recent(&self) -> MutexGuard<'_, Recent> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn compile(&self, whole: &naga::Module, kernel: Kernel) -> wgpu::ComputePipeline {
        let module = kernel::module_of(whole, kernel.entry_point());
        let key = Fingerprint::of(&module);
        let place = self.recent().kernels.get_or_insert(key, Arc::default).clone();
        let pipeline = place.get_or_init(|| {
            self.recent().compiled += u32::from(kernel.calls_the_figure());
            let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
            let descriptor = wgpu::ComputePipelineDescriptor {
                label: Some(kernel.entry_point()),
                layout: Some(&self.layout),
                module: &self
                    .device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: Some(kernel.entry_point()),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            };
            while_compiling(self.backend, || self.device.create_compute_pipeline(&descriptor))
        });
        pipeline.clone()
    }
}

/// Of everything in a module but where it was written. naga's types have no hash of their own.
#[derive(Default)]
struct Fingerprint {
    hasher: DefaultHasher,
    is_in_span: bool,
}

impl Fingerprint {
    fn of(module: &naga::Module) -> u64 {
        let mut this = Self::default();
        write!(this, "{module:?}").expect("hashing cannot fail");
        this.hasher.finish()
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.is_in_span = piece == "Span" || (self.is_in_span && piece != " }");
        if !self.is_in_span {
            self.hasher.write(piece.as_bytes());
        }
        Ok(())
    }
}

impl Pipelines {
    pub fn new(module: Arc<naga::Module>) -> Self {
        Self { module, building: HashMap::new(), built: HashMap::new() }
    }

    /// Starts it, unless it has been started. Returns whether it is built, and never waits.
    pub fn build(&mut self, compiler: &Compiler, kernel: Kernel) -> bool {
        if !self.is_built(kernel) && !self.building.contains_key(&kernel) {
            let (compiler, module) = (compiler.clone(), self.module.clone());
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let thread = thread.spawn(move || compiler.compile(&module, kernel));
            self.building.insert(kernel, thread.expect("room for a thread"));
        }
        self.built.contains_key(&kernel)
    }

    pub fn is_built(&mut self, kernel: Kernel) -> bool {
        for (kernel, thread) in self.building.extract_if(|_, thread| thread.is_finished()) {
            let compiled = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.built.insert(kernel, Pipeline { compiled, has_run: false });
        }
        self.built.contains_key(&kernel)
    }

    pub fn has_run(&self, kernel: Kernel) -> bool {
        self.built.get(&kernel).is_some_and(|pipeline| pipeline.has_run)
    }

    pub fn get(&mut self, kernel: Kernel) -> &mut Pipeline {
        self.built.get_mut(&kernel).expect("a kernel that has been built")
    }
}
