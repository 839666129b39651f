//! Opens a GPU, and holds what lives as long as it does.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use super::adapter::{self, PreferredApi};
use super::compiler_lock::while_compiling;
use super::failure::DeviceFailure;
use super::kept_frames::KeptFrames;
use super::pipelines::{KernelCompiler, Pipelines};
use super::queue::CommandQueue;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::program::kernel::{Kernel, UntakenBranches};
use crate::program::{self, ProvenSkips};
use crate::rig::RigLayout;

const DRIVER_ADVICE: &str = if cfg!(target_os = "macos") {
    "Maquette needs a Mac with Metal. Update macOS, and if this is a virtual machine, turn on its graphics"
} else if cfg!(windows) {
    "Install the newest driver for your graphics card from its maker: NVIDIA, AMD or Intel"
} else {
    "Install your GPU's Vulkan driver, or a software one: on Debian and Ubuntu, \
     `sudo apt install mesa-vulkan-drivers`"
};

/// An open device, with the state that all programs share.
pub struct Gpu {
    pub adapter_name: String,
    pub backend: wgpu::Backend,
    pub is_software: bool,
    pub untaken_branches: UntakenBranches,
    pub compiler: KernelCompiler,
    /// How long jobs have waited for the driver's compiler, since a report last took this.
    pub compile_time: Duration,
    /// The kernels that call no figure, and so serve every program.
    pub shared_kernels: Pipelines,
    pub shared_module: Arc<naga::Module>,
    /// The layout whose tubes have been uploaded, and how many levels of their grid are built.
    pub uploaded_tubes: Option<(Arc<RigLayout>, u32)>,
    /// The layout whose shapes are in their texture.
    pub uploaded_shapes: Option<Arc<RigLayout>>,
    pub uploaded_skips: Option<Arc<ProvenSkips>>,
    pub kept_frames: KeptFrames,
    pub queue: CommandQueue,
}

/// Returns the first graphics API that can build a kernel, for the window to draw with.
#[cfg(feature = "window")]
pub fn backend_that_compiles() -> Option<wgpu::Backend> {
    Gpu::open(PreferredApi::default()).ok().map(|gpu| gpu.backend)
}

impl Gpu {
    /// Opens the first adapter that works.
    pub fn open(preferred: PreferredApi) -> Fallible<Self> {
        let opened = adapter::open_first(preferred, |adapter| {
            let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
            // wgpu panics as it clears away a device that was lost while it was being opened.
            let gpu = catch_unwind(AssertUnwindSafe(|| Self::from_adapter(adapter)))
                .unwrap_or_else(|_| Err("the driver stopped while it was starting".into()))
                .map_err(|cause| format!("{name} cannot draw through {backend:?}: {cause}"))?;
            log::info!("Drawing on {:?}", adapter.get_info());
            Ok(gpu)
        });
        opened.map_err(|causes| {
            Diagnostic::error(format!(
                "There is no graphics adapter to draw with. {DRIVER_ADVICE}. ({causes})"
            ))
        })
    }

    fn from_adapter(adapter: &wgpu::Adapter) -> Result<Self, String> {
        let wgpu::AdapterInfo { name: adapter_name, backend, device_type, .. } = adapter.get_info();
        let wanted = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        // wgpu compiles shaders of its own for a new device.
        let (device, queue) =
            while_compiling(backend, || pollster::block_on(adapter.request_device(&wanted)))
                .map_err(|cause| cause.to_string())?;
        let queue = CommandQueue::new(device.clone(), queue);
        let compiler = KernelCompiler::new(device, backend, &queue.buffers.layout);
        let kernels = naga::front::wgsl::parse_str(&program::shared_kernels_wgsl())
            .map_err(|cause| cause.to_string())?;
        // Direct3D may give a device although its compiler is missing or too old.
        if backend == wgpu::Backend::Dx12 {
            compiler.compile(&kernels, Kernel::Backdrop.into());
        }
        if let Some(failure) = queue.failure.get() {
            return Err(failure.cause.clone());
        }
        Ok(Self {
            adapter_name,
            backend,
            is_software: device_type == wgpu::DeviceType::Cpu,
            untaken_branches: untaken_branches(&adapter.get_info()),
            compiler,
            compile_time: Duration::ZERO,
            shared_kernels: Pipelines::default(),
            shared_module: kernels.into(),
            uploaded_skips: None,
            kept_frames: KeptFrames::default(),
            uploaded_tubes: None,
            uploaded_shapes: None,
            queue,
        })
    }

    pub fn failure(&self) -> Option<&DeviceFailure> {
        self.queue.failure.get()
    }

    pub fn is_lost(&self) -> bool {
        self.failure().is_some_and(|failure| failure.is_lost)
    }
}

/// A GPU that is opened when a job first needs it.
#[derive(Default)]
pub struct LazyGpu {
    pub open: Option<Gpu>,
    pub preferred_api: PreferredApi,
    /// Whether the last request found no GPU. A driver that is being reset gives none for a while.
    pub has_failed_to_open: bool,
}

impl LazyGpu {
    pub fn get_or_open(&mut self) -> Fallible<&mut Gpu> {
        let gpu = self.open.take().map_or_else(|| Gpu::open(self.preferred_api), Ok);
        self.has_failed_to_open = gpu.is_err();
        Ok(self.open.insert(gpu?))
    }

    pub fn failure(&self) -> Option<&DeviceFailure> {
        self.open.as_ref()?.failure()
    }
}

/// Before version 25, Mesa's software adapter runs every branch, whether or not any lane takes it.
fn untaken_branches(info: &wgpu::AdapterInfo) -> UntakenBranches {
    let version = info
        .driver_info
        .strip_prefix("Mesa ")
        .and_then(|rest| rest.split('.').next()?.parse().ok());
    match (info.device_type, version) {
        (wgpu::DeviceType::Cpu, Some(..25u32)) => UntakenBranches::Run,
        _ => UntakenBranches::Skipped,
    }
}
