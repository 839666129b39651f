//! Records commands, submits them to the GPU, and reads back the results.
//!
//! Metal reports a dispatch that it has killed as complete. So invocations count themselves in
//! `Counters::finished` as they end, and every read checks that count against the expected one.

use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::buffers::{BufferId, SEGMENTS_PER_ROW, SHAPE_TEXELS_PER_ROW, SharedBuffers, new_buffer};
use super::failure::DeviceFailure;
use super::uniforms::{BLOCK_BYTES, Counters, FrameUniforms, TileCounts, TileList};
use crate::diagnostic::Fallible;
use crate::rig::Segment;

/// A dispatch is a grid of workgroups with this many rows, as `mq_item` expects.
const WORKGROUP_ROWS: u32 = 16;
/// The items of one column of workgroups, which is the smallest dispatch.
pub const COLUMN_ITEMS: u32 = WORKGROUP_ROWS * 64;
/// `mq_end` counts one invocation in eight as finished.
pub const FINISHED_PER_COLUMN: u32 = COLUMN_ITEMS / 8;
/// Each dispatch of a submit has its own two blocks of uniforms: its [`FrameUniforms`], and its
/// kernel's parameters.
const DISPATCH_BYTES: usize = 2 * BLOCK_BYTES;
const DISPATCHES_PER_SUBMIT: usize = 32;
/// The room for `mq_knobs` and for `mq_hoisted`, which is the largest uniform buffer that every GPU
/// binds.
const UNIFORM_WORDS: u32 = 16 << 10;

/// Samples are traced and painted at most this many at a time, which bounds their records.
pub const BATCH_SAMPLES: u32 = 5 << 20;
/// The same as `mq_bucket_samples`.
pub const BUCKET_SAMPLES: u32 = 256;
/// The same as `mq_counter_stride`.
pub const BUCKET_COUNTER_WORDS: u32 = 16;

/// Items that the GPU counts as it lists their tiles.
#[derive(Clone, Copy)]
pub enum CountedItems {
    Pixels(TileList),
    LatticePoints(TileList),
}

impl CountedItems {
    /// Returns how many there are, and how many columns of workgroups cover them.
    pub fn counts(self, counters: &Counters) -> [u32; 2] {
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(counters)[self.offset()..][..8])
    }

    /// Returns where those two numbers are among the counters, in bytes.
    fn offset(self) -> usize {
        let (list, within) = match self {
            Self::Pixels(list) => (list, offset_of!(TileCounts, pixels)),
            Self::LatticePoints(list) => (list, offset_of!(TileCounts, lattice_points)),
        };
        offset_of!(Counters, tile_lists) + list as usize * size_of::<TileCounts>() + within
    }
}

/// Which items a dispatch covers.
#[derive(Clone, Copy)]
pub enum ItemRange {
    /// The items from the first number up to the second.
    Known(u32, u32),
    /// Items whose number the CPU does not know yet.
    Counted(CountedItems),
}

/// Commands that have not been submitted, and the uniforms of their dispatches.
struct Recording {
    commands: wgpu::CommandEncoder,
    uniforms: Vec<u8>,
}

/// A device's queue and buffers, with the commands that have yet to be submitted.
pub struct CommandQueue {
    pub buffers: SharedBuffers,
    pub failure: Arc<OnceLock<DeviceFailure>>,
    /// How often the CPU has waited for the GPU.
    pub waits: u32,
    device: wgpu::Device,
    queue: wgpu::Queue,
    readback: wgpu::Buffer,
    /// The size of an indirect dispatch.
    workgroups: wgpu::Buffer,
    recording: Option<Recording>,
    /// What `Counters::finished` must hold once all that is recorded has run. An indirect
    /// dispatch's share is added when its size has been read back.
    expected_finished: u32,
    indirect_dispatches: Vec<CountedItems>,
    /// What `Counters::loop_work` was last set to, and whether a kernel has added to it since.
    loop_work_start: u32,
    has_done_loop_work: bool,
}

impl CommandQueue {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let failure = DeviceFailure::watch(&device);
        let mut buffers = SharedBuffers::new(&device);
        // The last dispatch's bindings reach past its own blocks, into room for one more.
        let uniform_bytes = (DISPATCHES_PER_SUBMIT + 1) * DISPATCH_BYTES;
        buffers.reserve(BufferId::Uniforms, uniform_bytes as u32 / 4);
        buffers.reserve(BufferId::Knobs, UNIFORM_WORDS);
        buffers.reserve(BufferId::Hoisted, UNIFORM_WORDS);
        buffers.reserve(
            BufferId::Counters,
            size_of::<Counters>() as u32 / 4
                + BATCH_SAMPLES / BUCKET_SAMPLES * BUCKET_COUNTER_WORDS,
        );
        let workgroups = new_buffer(&device, Usage::INDIRECT, 12);
        queue.write_buffer(&workgroups, 0, bytemuck::bytes_of(&[0, WORKGROUP_ROWS, 1]));
        Self {
            buffers,
            failure,
            waits: 0,
            readback: new_buffer(&device, Usage::MAP_READ, 256),
            workgroups,
            device,
            queue,
            recording: None,
            expected_finished: 0,
            indirect_dispatches: Vec::new(),
            loop_work_start: 0,
            has_done_loop_work: false,
        }
    }

    /// Resets the counters, and drops any commands that a stopped job left unsubmitted. Returns
    /// whether there were any.
    pub fn begin_job(&mut self, loop_work_allowed: Option<u32>) -> bool {
        let had_commands = self.recording.take().is_some();
        self.indirect_dispatches.clear();
        let (finished, loop_work) = (self.expected_finished, loop_work_start(loop_work_allowed));
        (self.loop_work_start, self.has_done_loop_work) = (loop_work, false);
        self.write(BufferId::Counters, &[Counters { finished, loop_work, ..Counters::default() }]);
        had_commands
    }

    /// Sets how much loop work the kernels may do before the next read. Past that they take no more
    /// items, and the counters of that read say so.
    pub fn allow_loop_work(&mut self, allowed: Option<u32>) {
        let start = loop_work_start(allowed);
        if std::mem::take(&mut self.has_done_loop_work) || start != self.loop_work_start {
            self.loop_work_start = start;
            self.write_at(BufferId::Counters, offset_of!(Counters, loop_work), &[start]);
        }
    }

    /// Empties the lists that kernels append to, by zeroing their counters. The other counters
    /// describe the whole submit, so they are kept.
    pub fn reset_lists(&mut self) {
        let (from, to) = (offset_of!(Counters, tile_lists), offset_of!(Counters, finished));
        self.clear(BufferId::Counters, from, to - from);
    }

    pub fn clear(&mut self, id: BufferId, offset_bytes: usize, bytes: usize) {
        self.buffers.reserve(id, ((offset_bytes + bytes) / 4) as u32);
        let buffer = self.buffers.get(id);
        self.recording().commands.clear_buffer(&buffer, offset_bytes as u64, Some(bytes as u64));
    }

    pub fn write<T: Pod>(&mut self, id: BufferId, items: &[T]) {
        self.write_at(id, 0, items);
    }

    pub fn write_at<T: Pod>(&mut self, id: BufferId, offset_bytes: usize, items: &[T]) {
        // A write happens ahead of the next submit, so what was recorded before it must go now.
        self.submit();
        let bytes = bytemuck::cast_slice(items);
        self.buffers.reserve(id, ((offset_bytes + bytes.len()) / 4) as u32);
        self.queue.write_buffer(&self.buffers.get(id), offset_bytes as u64, bytes);
    }

    pub fn write_segments(&mut self, mut segments: Vec<Segment>) {
        segments
            .resize(segments.len().max(1).next_multiple_of(SEGMENTS_PER_ROW), Segment::default());
        self.write_rows(&self.buffers.segments.texture().clone(), bytemuck::cast_slice(&segments));
    }

    pub fn write_shapes(&mut self, mut texels: Vec<[u32; 4]>) {
        texels.resize(texels.len().next_multiple_of(SHAPE_TEXELS_PER_ROW), [0; 4]);
        let texture = self.buffers.shapes_texture(texels.len() / SHAPE_TEXELS_PER_ROW);
        self.write_rows(&texture, bytemuck::cast_slice(&texels));
    }

    /// Fills the first rows of a texture whose texels are four words each.
    fn write_rows(&mut self, texture: &wgpu::Texture, bytes: &[u8]) {
        self.submit();
        let row_bytes = 16 * texture.width();
        self.queue.write_texture(
            texture.as_image_copy(),
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() },
            wgpu::Extent3d { height: bytes.len() as u32 / row_bytes, ..texture.size() },
        );
    }

    /// Records one dispatch of a kernel. It has run by the end of the next [`Self::read`].
    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        mut frame: FrameUniforms,
        params: impl Pod,
        items: ItemRange,
    ) {
        if self.recording().uniforms.len() == DISPATCHES_PER_SUBMIT * DISPATCH_BYTES {
            self.submit();
        }
        let at = self.recording().uniforms.len();
        let (bind_group, workgroups) = (self.buffers.bind_group(), self.workgroups.clone());
        let known_columns = match items {
            ItemRange::Known(first, end) => {
                (frame.first_item, frame.end_item) = (first, end);
                let columns = (end - first).div_ceil(COLUMN_ITEMS).max(1);
                self.expect_finished(columns * FINISHED_PER_COLUMN);
                Some(columns)
            }
            ItemRange::Counted(counted) => {
                let (end_at, items_at) =
                    (at + offset_of!(FrameUniforms, end_item), counted.offset());
                let uniforms = self.buffers.get(BufferId::Uniforms);
                self.copy(BufferId::Counters, items_at, &uniforms, end_at, 4);
                self.copy(BufferId::Counters, items_at + 4, &workgroups, 0, 4);
                self.indirect_dispatches.push(counted);
                None
            }
        };
        let Recording { commands, uniforms } = self.recording();
        for block in [bytemuck::bytes_of(&frame), bytemuck::bytes_of(&params)] {
            uniforms.extend(block.iter().chain(std::iter::repeat(&0)).take(BLOCK_BYTES));
        }
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[at as u32; 2]);
        match known_columns {
            Some(columns) => pass.dispatch_workgroups(columns, WORKGROUP_ROWS, 1),
            None => pass.dispatch_workgroups_indirect(&workgroups, 0),
        }
    }

    /// Submits what has been recorded and waits for it. Returns the first `count` items of a
    /// buffer, and the counters.
    pub fn read<T: Pod>(&mut self, id: BufferId, count: usize) -> Fallible<(Vec<T>, Counters)> {
        if self.recording().uniforms.is_empty() {
            // With no dispatch `finished` would not change, and a stale readback could pass for
            // this one. So the CPU adds 1 to it.
            self.expect_finished(1);
            let finished = [self.expected_finished];
            self.write_at(BufferId::Counters, offset_of!(Counters, finished), &finished);
        }
        let item_bytes = count * size_of::<T>();
        let bytes = (item_bytes + size_of::<Counters>()) as u64;
        if self.readback.size() < bytes {
            self.readback = new_buffer(&self.device, Usage::MAP_READ, bytes);
        }
        // The counters are copied last, so they prove that the items were copied too.
        let readback = self.readback.clone();
        self.copy(id, 0, &readback, 0, item_bytes);
        self.copy(BufferId::Counters, 0, &readback, item_bytes, size_of::<Counters>());
        self.submit();
        self.waits += 1;
        readback.map_async(wgpu::MapMode::Read, ..bytes, |_| {});
        let answer = self.await_readback(item_bytes).map_err(|cause| {
            self.failure.get_or_init(|| DeviceFailure::new(&cause, true)).error()
        })?;
        self.failure.get().map_or(Ok(()), |failure| Err(failure.error()))?;
        readback.unmap();
        Ok(answer)
    }

    /// Waits until the readback buffer is mapped. An error means that the device is lost.
    fn await_readback<T: Pod>(&mut self, item_bytes: usize) -> Result<(Vec<T>, Counters), String> {
        // wgpu panics if the device turns out to be lost, after it has called back with the cause.
        let poll = || self.device.poll(wgpu::PollType::wait_indefinitely());
        let polled = catch_unwind(AssertUnwindSafe(poll));
        polled.map_err(|_| "it could not be waited for")?.map_err(|cause| cause.to_string())?;
        let bytes = (item_bytes + size_of::<Counters>()) as u64;
        let mapped = self.readback.get_mapped_range(..bytes).map_err(|cause| cause.to_string())?;
        let mut counters: Counters = bytemuck::pod_read_unaligned(&mapped[item_bytes..]);
        counters.loop_work = counters.loop_work.wrapping_sub(self.loop_work_start);
        self.has_done_loop_work = counters.loop_work > 0;
        for counted in std::mem::take(&mut self.indirect_dispatches) {
            self.expect_finished(counted.counts(&counters)[1] * FINISHED_PER_COLUMN);
        }
        if counters.finished != self.expected_finished {
            return Err("it reported work as complete that had not run to its end".into());
        }
        Ok((bytemuck::pod_collect_to_vec(&mapped[..item_bytes]), counters))
    }

    fn expect_finished(&mut self, more: u32) {
        self.expected_finished = self.expected_finished.wrapping_add(more);
    }

    /// Records a copy between buffers. The offsets are in bytes.
    fn copy(&mut self, from: BufferId, from_at: usize, to: &wgpu::Buffer, at: usize, bytes: usize) {
        let (from, commands) = (self.buffers.get(from), &mut self.recording().commands);
        commands.copy_buffer_to_buffer(&from, from_at as u64, to, at as u64, bytes as u64);
    }

    fn recording(&mut self) -> &mut Recording {
        self.recording.get_or_insert_with(|| Recording {
            commands: self.device.create_command_encoder(&Default::default()),
            uniforms: Vec::new(),
        })
    }

    fn submit(&mut self) {
        if let Some(Recording { commands, uniforms }) = self.recording.take() {
            self.queue.write_buffer(&self.buffers.get(BufferId::Uniforms), 0, &uniforms);
            self.queue.submit([commands.finish()]);
        }
    }
}

/// Returns the value from which `Counters::loop_work` reaches its limit after `allowed` more.
fn loop_work_start(allowed: Option<u32>) -> u32 {
    allowed.map_or(0, |allowed| Counters::LOOP_WORK_LIMIT.saturating_sub(allowed))
}
