//! Compiles a module's kernels. Each is compiled on a thread of its own when it is first asked for,
//! and only if its own code is new. So a change to the painter does not compile the field again,
//! and a change to `rig` or `glyph`, which run on the CPU, compiles nothing.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;

use lru::LruCache;
use wgpu::{Backend, BindGroupLayout, ComputePipeline};

use super::compiler_lock::while_compiling;
use crate::program::count_work;
use crate::program::kernel::KernelBuild;

/// The stack of any thread that runs naga, which recurses on nested expressions. It is only address
/// space until it is used.
pub const STACK_BYTES: usize = 512 << 20;
/// This is enough for a few programs. Each kernel costs some megabytes in the driver.
const KERNELS_KEPT: NonZero<usize> = NonZero::new(16).unwrap();

/// The kernels of one program that have been asked for.
#[derive(Default)]
pub struct Pipelines {
    /// Whether the kernels are compiled to count their work, which makes them slower.
    counts_work: bool,
    building: HashMap<KernelBuild, JoinHandle<ComputePipeline>>,
    built: HashMap<KernelBuild, Pipeline>,
}

pub struct Pipeline {
    pub compiled: ComputePipeline,
    /// Whether the kernel has been dispatched. Some drivers compile it only then.
    pub has_run: bool,
}

/// Hands kernels to the driver. Its clones share one cache.
#[derive(Clone)]
pub struct KernelCompiler {
    device: wgpu::Device,
    backend: Backend,
    layout: wgpu::PipelineLayout,
    shared: Arc<Mutex<KernelCache>>,
}

struct KernelCache {
    /// The recent kernels, by the fingerprint of their code. A thread that wants a kernel which
    /// another is compiling waits on its cell.
    kernels: LruCache<u64, Arc<OnceLock<ComputePipeline>>>,
    compiled_count: u32,
}

impl KernelCompiler {
    pub fn new(device: wgpu::Device, backend: Backend, group: &BindGroupLayout) -> Self {
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(group)],
            ..Default::default()
        });
        let cache = KernelCache { kernels: LruCache::new(KERNELS_KEPT), compiled_count: 0 };
        Self { device, backend, layout, shared: Arc::new(Mutex::new(cache)) }
    }

    /// Returns how many kernels that call a figure have been handed to the driver.
    pub fn compiled_count(&self) -> u32 {
        self.cache().compiled_count
    }

    fn cache(&self) -> MutexGuard<'_, KernelCache> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Compiles one entry point of `whole`, unless the cache has a kernel with the same code.
    pub fn compile(&self, whole: &naga::Module, build: KernelBuild) -> ComputePipeline {
        let (module, kernel) = (build.extract(whole), build.kernel);
        let key = fingerprint(&module);
        let cell = self.cache().kernels.get_or_insert(key, Arc::default).clone();
        let pipeline = cell.get_or_init(|| {
            self.cache().compiled_count += u32::from(kernel.calls_the_figure());
            let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
            let shader = wgpu::ShaderModuleDescriptor { label: None, source };
            let descriptor = wgpu::ComputePipelineDescriptor {
                label: Some(kernel.entry_point()),
                layout: Some(&self.layout),
                module: &self.device.create_shader_module(shader),
                entry_point: Some(kernel.entry_point()),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            };
            while_compiling(self.backend, || self.device.create_compute_pipeline(&descriptor))
        });
        pipeline.clone()
    }
}

/// Hashes a module by its debug text, since naga's types have no hash of their own. Source spans
/// are skipped, so that moving code changes nothing.
fn fingerprint(module: &naga::Module) -> u64 {
    let (text, mut hasher) = (format!("{module:?}"), DefaultHasher::new());
    let mut pieces = text.split("Span {");
    let before_spans = pieces.next();
    let after_each_span = pieces.filter_map(|piece| Some(piece.split_once('}')?.1));
    before_spans.into_iter().chain(after_each_span).for_each(|it| hasher.write(it.as_bytes()));
    hasher.finish()
}

impl Pipelines {
    pub fn counting_work() -> Self {
        Self { counts_work: true, ..Self::default() }
    }

    /// Starts compiling a kernel of `module`, unless that has begun. Returns whether it is built, and
    /// never waits.
    pub fn start_build(
        &mut self,
        compiler: &KernelCompiler,
        module: Arc<naga::Module>,
        kernel: KernelBuild,
    ) -> bool {
        if !self.is_built(kernel) && !self.building.contains_key(&kernel) {
            let (compiler, counts_work) = (compiler.clone(), self.counts_work);
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                let mut module = Cow::Borrowed(&*module);
                if counts_work {
                    count_work(module.to_mut());
                }
                compiler.compile(&module, kernel)
            });
            self.building.insert(kernel, thread.expect("room for a thread"));
        }
        self.built.contains_key(&kernel)
    }

    /// Collects the kernels whose threads have finished, and returns whether this one is built.
    pub fn is_built(&mut self, kernel: KernelBuild) -> bool {
        for (build, thread) in self.building.extract_if(|_, thread| thread.is_finished()) {
            let compiled = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.built.insert(build, Pipeline { compiled, has_run: false });
        }
        self.built.contains_key(&kernel)
    }

    pub fn has_run(&self, kernel: KernelBuild) -> bool {
        self.built.get(&kernel).is_some_and(|pipeline| pipeline.has_run)
    }

    pub fn get(&mut self, kernel: KernelBuild) -> &mut Pipeline {
        self.built.get_mut(&kernel).expect("a kernel that has been built")
    }
}
