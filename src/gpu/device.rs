//! The device, and the buffers that all kernels share.

use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::adapter::{self, PreferredApi};
use super::compiler_lock::while_compiling;
use super::frame::{Counts, Frame};
use super::pipelines::{Compiler, Pipelines};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::program::{self, kernel::Kernel};
use crate::rig::{Layout, SEGMENT_TEXELS, Segment};

/// The buffers that `shaders/engine/` binds, in order.
#[derive(Clone, Copy, PartialEq)]
pub enum Store {
    Frame,
    Knobs,
    Counts,
    Pixels,
    Starts,
    Lists,
    Scratch,
    Edges,
    Grid,
}

const STORES: u32 = Store::Grid as u32 + 1;
/// The texture of segments is bound after the buffers, and holds this many in a row.
const SEGMENTS_ACROSS: usize = 16;
const UNIFORMS: u32 = Store::Knobs as u32 + 1;
const KNOB_BUFFER_BYTES: u64 = 64 << 10;
const WORKGROUP_ITEMS: u32 = 64;
/// `mq_item` deals items out to this many rows of workgroups.
const HANDS: u32 = 16;
/// `mq_end` counts one lane in so many as finished.
const LANES_A_PROOF: u32 = 8;
const PROOFS_A_COLUMN: u32 = LEAST_ITEMS / LANES_A_PROOF;
/// What the smallest dispatch covers, and the largest.
pub const LEAST_ITEMS: u32 = HANDS * WORKGROUP_ITEMS;
pub const MOST_ITEMS: u32 = 1 << 24;

/// Each dispatch of a submit has its own `Frame`, this far from the last.
const FRAME_STRIDE_BYTES: usize = size_of::<Frame>().next_multiple_of(256);
const FRAMES_A_SUBMIT: usize = 32;

/// Where a dispatch's items end.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    AsFramed,
    /// At `Counts::live_pixels`, which the device has yet to work out. One such goes in a submit.
    LivePixels,
}

/// Commands that have not been submitted, and the frames of their dispatches.
struct Recording {
    commands: wgpu::CommandEncoder,
    frames: Vec<u8>,
}

pub struct Gpu {
    pub adapter_name: String,
    pub backend: wgpu::Backend,
    pub is_software: bool,
    /// How often the device has been waited for.
    pub waits: u32,
    pub compiler: Compiler,
    device: wgpu::Device,
    /// The kernels that call no figure.
    pub picture_kernels: Pipelines,
    /// The layout whose tubes are on the device, and how many levels of its grid are built.
    pub resident: Option<(Arc<Layout>, u32)>,
    segments: wgpu::TextureView,
    queue: wgpu::Queue,
    bind_layout: wgpu::BindGroupLayout,
    buffers: Vec<wgpu::Buffer>,
    bindings: Option<wgpu::BindGroup>,
    readback: wgpu::Buffer,
    workgroups: wgpu::Buffer,
    recording: Option<Recording>,
    /// What `Counts::finished` must hold once all that has been recorded has run, the live
    /// pixels' share aside.
    finished: u32,
    awaits_live_pixels: bool,
    /// What `Counts::loop_work` was last set to, and whether a kernel has added to it since.
    loop_work_start: u32,
    has_done_loop_work: bool,
    failure: Arc<OnceLock<Failure>>,
}

/// After one of these the device is not to be used again.
enum Failure {
    Refused(String),
    /// The driver was reset, or dropped some work. That may be another program's doing.
    Lost(String),
}

const DRIVER_ADVICE: &str = if cfg!(target_os = "macos") {
    "Maquette needs a Mac with Metal. Update macOS, and if this is a virtual machine, turn on its graphics"
} else if cfg!(windows) {
    "Install the newest driver for your graphics card from its maker: NVIDIA, AMD or Intel"
} else {
    "Install your GPU's Vulkan driver, or a software one: on Debian and Ubuntu, \
     `sudo apt install mesa-vulkan-drivers`"
};

/// The first API that can build a kernel, for the window to draw with.
#[cfg(feature = "window")]
pub fn backend_that_compiles() -> Option<wgpu::Backend> {
    Gpu::open(PreferredApi::default()).ok().map(|gpu| gpu.backend)
}

impl Gpu {
    pub fn open(preferred: PreferredApi) -> Fallible<Self> {
        let opened = adapter::open_first(preferred, |adapter| {
            let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
            // wgpu panics as it clears away a device that was lost while it was being opened.
            let gpu = catch_unwind(AssertUnwindSafe(|| Self::on(adapter)))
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

    fn on(adapter: &wgpu::Adapter) -> Result<Self, String> {
        let wgpu::AdapterInfo { name, backend, device_type, .. } = adapter.get_info();
        let wanted = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        // wgpu compiles shaders of its own for a new device.
        let (device, queue) =
            while_compiling(backend, || pollster::block_on(adapter.request_device(&wanted)))
                .map_err(|cause| cause.to_string())?;
        let failure = Arc::new(OnceLock::new());
        let (errors, losses) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            log::warn!("{error}");
            errors.get_or_init(|| Failure::Refused(error.to_string()));
        }));
        device.set_device_lost_callback(move |_, cause| {
            losses.get_or_init(|| Failure::Lost(cause));
        });

        let entries: Vec<_> = (0..=STORES).map(layout_entry).collect();
        let bind_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bind_layout)],
            ..Default::default()
        });
        let kernels = naga::front::wgsl::parse_str(&program::picture_kernels())
            .map_err(|cause| cause.to_string())?;
        let compiler = Compiler::new(&device, backend, layout);
        // Direct3D may give a device although its compiler is missing or too old.
        if backend == wgpu::Backend::Dx12 {
            compiler.compile(&kernels, Kernel::Backdrop);
        }
        if let Some(Failure::Refused(cause) | Failure::Lost(cause)) = failure.get() {
            return Err(cause.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        let mut gpu = Self {
            adapter_name: name,
            backend,
            is_software: device_type == wgpu::DeviceType::Cpu,
            waits: 0,
            workgroups: buffer(&device, Usage::INDIRECT, 12),
            recording: None,
            awaits_live_pixels: false,
            loop_work_start: 0,
            has_done_loop_work: false,
            picture_kernels: Pipelines::new(kernels.into()),
            compiler,
            buffers: (0..STORES).map(|binding| buffer(&device, usage(binding), 256)).collect(),
            readback: buffer(&device, Usage::MAP_READ, 256),
            bindings: None,
            resident: None,
            segments: segment_texture(&device),
            device,
            queue,
            bind_layout,
            finished: 0,
            failure,
        };
        gpu.reserve(Store::Frame, ((FRAMES_A_SUBMIT + 1) * FRAME_STRIDE_BYTES) as u64);
        gpu.queue.write_buffer(&gpu.workgroups, 0, bytemuck::bytes_of(&[0, HANDS, 1]));
        gpu.reserve(Store::Knobs, KNOB_BUFFER_BYTES);
        gpu.reserve(Store::Counts, size_of::<Counts>() as u64);
        Ok(gpu)
    }

    pub fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    pub fn is_lost(&self) -> bool {
        matches!(self.failure.get(), Some(Failure::Lost(_)))
    }

    /// What went wrong, if anything has.
    pub fn error(&self) -> Option<Diagnostic> {
        self.failure.get().map(Failure::error)
    }

    /// Drops whatever a job that was stopped has left, so that it is not counted with the next.
    pub fn begin_job(&mut self, loop_work_allowed: Option<u32>) {
        if self.recording.take().is_some() {
            self.resident = None;
        }
        self.awaits_live_pixels = false;
        let (finished, loop_work) = (self.finished, loop_work_start(loop_work_allowed));
        (self.loop_work_start, self.has_done_loop_work) = (loop_work, false);
        self.write(Store::Counts, &[Counts { finished, loop_work, ..Counts::default() }]);
    }

    /// Sets how much loop work the kernels may do before the next read. Past that they take no more
    /// items, and the read's counts say so.
    pub fn allow_loop_work(&mut self, allowed: Option<u32>) {
        let start = loop_work_start(allowed);
        if std::mem::take(&mut self.has_done_loop_work) || start != self.loop_work_start {
            self.loop_work_start = start;
            self.write_at(Store::Counts, offset_of!(Counts, loop_work) as u64, &[start]);
        }
    }

    /// Of the lists. The proofs go on.
    pub fn reset_counts(&mut self) {
        let (from, to) = (offset_of!(Counts, live_pixels), offset_of!(Counts, finished));
        self.clear_range(Store::Counts, from as u64, (to - from) as u64);
    }

    /// Makes room. What the buffer held is lost if it has to grow.
    pub fn reserve(&mut self, store: Store, bytes: u64) {
        if self.buffers[store as usize].size() < bytes {
            self.buffers[store as usize] = buffer(&self.device, usage(store as u32), bytes);
            self.bindings = None;
        }
    }

    pub fn write<T: Pod>(&mut self, store: Store, items: &[T]) {
        self.write_at(store, 0, items);
    }

    pub fn write_at<T: Pod>(&mut self, store: Store, offset_bytes: u64, items: &[T]) {
        // A write goes ahead of the next submit, so what was recorded before it must go now.
        self.submit();
        self.reserve(store, offset_bytes + size_of_val(items) as u64);
        self.queue.write_buffer(
            &self.buffers[store as usize],
            offset_bytes,
            bytemuck::cast_slice(items),
        );
    }

    pub fn write_segments(&mut self, segments: &[Segment]) {
        self.submit();
        let rows = segments.len().div_ceil(SEGMENTS_ACROSS).max(1);
        let mut padded = segments.to_vec();
        padded.resize(rows * SEGMENTS_ACROSS, Segment::default());
        let texture = self.segments.texture();
        let row_bytes = (SEGMENTS_ACROSS * size_of::<Segment>()) as u32;
        self.queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(&padded),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() },
            wgpu::Extent3d { height: rows as u32, ..texture.size() },
        );
    }

    pub fn clear(&mut self, store: Store, bytes: u64) {
        self.reserve(store, bytes);
        self.clear_range(store, 0, bytes);
    }

    fn clear_range(&mut self, store: Store, offset_bytes: u64, bytes: u64) {
        let buffer = self.buffers[store as usize].clone();
        self.recording().commands.clear_buffer(&buffer, offset_bytes, Some(bytes));
    }

    fn recording(&mut self) -> &mut Recording {
        self.recording.get_or_insert_with(|| Recording {
            commands: self.device.create_command_encoder(&Default::default()),
            frames: Vec::new(),
        })
    }

    fn submit(&mut self) {
        if let Some(Recording { commands, frames }) = self.recording.take() {
            self.queue.write_buffer(&self.buffers[Store::Frame as usize], 0, &frames);
            self.queue.submit([commands.finish()]);
        }
    }

    fn bindings(&mut self) -> wgpu::BindGroup {
        let bindings = self.bindings.get_or_insert_with(|| {
            let frames = wgpu::BufferSize::new(2 * size_of::<Frame>() as u64);
            let buffers = self.buffers.iter().enumerate().map(|(store, buffer)| {
                let size = frames.filter(|_| store == Store::Frame as usize);
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
            });
            let entries: Vec<_> = (0..)
                .zip(buffers.chain([wgpu::BindingResource::TextureView(&self.segments)]))
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let (label, layout) = (None, &self.bind_layout);
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label,
                layout,
                entries: &entries,
            })
        });
        bindings.clone()
    }

    /// Records one kernel over `frame`'s slice of items. It runs by the next [`Self::read`].
    pub fn dispatch(&mut self, pipeline: &wgpu::ComputePipeline, frame: &Frame, extent: Extent) {
        if self.recording().frames.len() == FRAMES_A_SUBMIT * FRAME_STRIDE_BYTES {
            self.submit();
        }
        let (bindings, workgroups) = (self.bindings(), self.workgroups.clone());
        let [uniform, counts] =
            [Store::Frame, Store::Counts].map(|store| self.buffers[store as usize].clone());
        let columns = (frame.end_item - frame.first_item).div_ceil(LEAST_ITEMS).max(1);
        match extent {
            Extent::AsFramed => {
                self.finished = self.finished.wrapping_add(columns * PROOFS_A_COLUMN)
            }
            Extent::LivePixels => self.awaits_live_pixels = true,
        }
        let Recording { commands, frames } = self.recording();
        let at = frames.len();
        frames.extend(bytemuck::bytes_of(frame));
        frames.resize(at + FRAME_STRIDE_BYTES, 0);
        if extent == Extent::LivePixels {
            let mut copy = |count: usize, to, offset: usize| {
                commands.copy_buffer_to_buffer(&counts, count as u64, to, offset as u64, 4);
            };
            copy(offset_of!(Counts, live_pixels), &uniform, at + offset_of!(Frame, end_item));
            copy(offset_of!(Counts, live_columns), &workgroups, 0);
        }
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[at as u32]);
        match extent {
            Extent::AsFramed => pass.dispatch_workgroups(columns, HANDS, 1),
            Extent::LivePixels => pass.dispatch_workgroups_indirect(&workgroups, 0),
        }
    }

    /// Submits what has been recorded, and waits for it. Reads back `count` items, and after them
    /// the counts, which prove that all before them ran.
    pub fn read<T: Pod>(&mut self, store: Store, count: usize) -> Fallible<(Vec<T>, Counts)> {
        if self.recording().frames.is_empty() {
            // So that an older answer cannot pass for this one.
            self.finished = self.finished.wrapping_add(1);
            self.write_at(Store::Counts, offset_of!(Counts, finished) as u64, &[self.finished]);
        }
        let (item_bytes, count_bytes) = (count * size_of::<T>(), size_of::<Counts>());
        let bytes = (item_bytes + count_bytes) as u64;
        if self.readback.size() < bytes {
            self.readback = buffer(&self.device, Usage::MAP_READ, bytes);
        }
        for (store, at, length) in
            [(store, 0, item_bytes), (Store::Counts, item_bytes, count_bytes)]
        {
            let (from, to) = (self.buffers[store as usize].clone(), self.readback.clone());
            self.recording().commands.copy_buffer_to_buffer(
                &from,
                0,
                &to,
                at as u64,
                length as u64,
            );
        }
        self.submit();
        self.waits += 1;
        self.readback.map_async(wgpu::MapMode::Read, ..bytes, |_| {});
        let mut read = || {
            // wgpu panics if the device turns out to be lost, after it has called back with the cause.
            let poll = || self.device.poll(wgpu::PollType::wait_indefinitely());
            let polled = catch_unwind(AssertUnwindSafe(poll));
            polled.map_err(|_| "it could not be waited for")?.map_err(|e| e.to_string())?;
            let mapped = self.readback.get_mapped_range(..bytes).map_err(|e| e.to_string())?;
            let mut counts: Counts = bytemuck::pod_read_unaligned(&mapped[item_bytes..]);
            counts.loop_work = counts.loop_work.wrapping_sub(self.loop_work_start);
            self.has_done_loop_work = counts.loop_work > 0;
            if std::mem::take(&mut self.awaits_live_pixels) {
                self.finished = self.finished.wrapping_add(counts.live_columns * PROOFS_A_COLUMN);
            }
            if counts.finished != self.finished {
                return Err("it reported work as complete that had not run to its end".to_owned());
            }
            Ok((bytemuck::pod_collect_to_vec(&mapped[..item_bytes]), counts))
        };
        let answer = read().map_err(|cause| self.failure.get_or_init(|| Failure::Lost(cause)));
        match (self.failure.get(), answer) {
            (Some(failure), _) | (_, Err(failure)) => Err(failure.error()),
            (None, Ok(answer)) => {
                self.readback.unmap();
                Ok(answer)
            }
        }
    }
}

impl Failure {
    fn error(&self) -> Diagnostic {
        let (Self::Refused(cause) | Self::Lost(cause)) = self;
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        Diagnostic::error(match self {
            Self::Refused(_) => format!("The graphics driver refused this figure: {cause}"),
            Self::Lost(_) => format!(
                "The graphics driver keeps stopping while it draws: {cause}. Try a smaller \
                 picture, or a newer driver."
            ),
        })
    }
}

fn loop_work_start(allowed: Option<u32>) -> u32 {
    allowed.map_or(0, |allowed| Counts::LOOP_WORK_LIMIT.saturating_sub(allowed))
}

fn usage(binding: u32) -> Usage {
    if binding < UNIFORMS { Usage::UNIFORM } else { Usage::STORAGE | Usage::COPY_SRC }
}

fn buffer(device: &wgpu::Device, usage: Usage, size: u64) -> wgpu::Buffer {
    let usage = usage | Usage::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn segment_texture(device: &wgpu::Device) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: (SEGMENTS_ACROSS * SEGMENT_TEXELS) as u32,
            height: crate::limits::STATIONS / SEGMENTS_ACROSS as u32,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn layout_entry(binding: u32) -> wgpu::BindGroupLayoutEntry {
    let has_dynamic_offset = binding == Store::Frame as u32;
    let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    let ty = match binding {
        ..UNIFORMS => buffer(wgpu::BufferBindingType::Uniform),
        STORES => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        _ => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
    };
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dispatch_of_which_one_workgroup_never_finishes_is_not_believed() {
        let whole = program::picture_kernels();
        let broken = whole.replace("mq_end(me);", "if me.group.y != 7u { mq_end(me); }");
        let mut gpu = Gpu::open(PreferredApi::default()).unwrap();
        let frame = Frame { canary: 3, ..Frame::default() };
        let [whole, broken] = [whole, broken].map(|wgsl| {
            let mut kernels = Pipelines::new(naga::front::wgsl::parse_str(&wgsl).unwrap().into());
            while !kernels.build(&gpu.compiler, Kernel::Backdrop) {}
            gpu.dispatch(&kernels.get(Kernel::Backdrop).compiled, &frame, Extent::AsFramed);
            gpu.read::<u8>(Store::Counts, 0).map(|(_, counts)| counts.finished)
        });
        assert_eq!(whole.unwrap(), PROOFS_A_COLUMN);
        assert!(broken.unwrap_err().message.contains("not run to its end") && gpu.is_lost());
    }
}
