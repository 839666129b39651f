//! The buffers and the textures that all kernels share, and the one bind group that holds them.

use wgpu::{BindingResource, BufferBindingType, BufferUsages as Usage};

use super::uniforms::BLOCK_BYTES;
use crate::rig::SEGMENT_TEXELS;

/// The buffers, in the order of their bindings in `shaders/engine/uniforms.wgsl`, which says what
/// each holds. The first three are uniform buffers, and the rest are storage buffers.
#[derive(Clone, Copy)]
pub enum BufferId {
    Uniforms,
    Knobs,
    Hoisted,
    Counters,
    Pixels,
    RayStarts,
    Lists,
    Scratch,
    PixelList,
    Grid,
    Records,
    Skips,
}

const FRAME_BINDING: u32 = BufferId::Uniforms as u32;
const LAST_UNIFORM_BINDING: u32 = BufferId::Hoisted as u32;
const SEGMENTS_BINDING: u32 = BufferId::Skips as u32 + 1;
/// A kernel's own parameters lie in the `Uniforms` buffer too, one block after its
/// `FrameUniforms`.
const PARAMS_BINDING: u32 = SEGMENTS_BINDING + 1;
const SHAPES_BINDING: u32 = PARAMS_BINDING + 1;
/// The width of the shapes' texture.
pub const SHAPE_TEXELS_PER_ROW: usize = 1024;
/// How many tube segments one row of their texture holds.
pub const SEGMENTS_PER_ROW: usize = 16;

pub struct SharedBuffers {
    pub layout: wgpu::BindGroupLayout,
    pub segments: wgpu::TextureView,
    shapes: wgpu::TextureView,
    device: wgpu::Device,
    buffers: Vec<wgpu::Buffer>,
    /// The bind group, which is made again after a buffer has been replaced by a larger one.
    group: Option<wgpu::BindGroup>,
}

impl SharedBuffers {
    pub fn new(device: &wgpu::Device) -> Self {
        let entries = &Vec::from_iter((0..=SHAPES_BINDING).map(layout_entry));
        let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries };
        let smallest = |binding| {
            let is_uniform = binding <= LAST_UNIFORM_BINDING;
            let usage = if is_uniform { Usage::UNIFORM } else { Usage::STORAGE | Usage::COPY_SRC };
            new_buffer(device, usage, 256)
        };
        Self {
            layout: device.create_bind_group_layout(&layout),
            segments: new_texture(
                device,
                SEGMENTS_PER_ROW * SEGMENT_TEXELS,
                crate::limits::STATIONS as usize / SEGMENTS_PER_ROW,
            ),
            shapes: new_texture(device, SHAPE_TEXELS_PER_ROW, 1),
            device: device.clone(),
            buffers: (0..SEGMENTS_BINDING).map(smallest).collect(),
            group: None,
        }
    }

    pub fn get(&self, id: BufferId) -> wgpu::Buffer {
        self.buffers[id as usize].clone()
    }

    /// Makes room for so many 32-bit words. What the buffer held is lost if it has to grow.
    pub fn reserve(&mut self, id: BufferId, words: u32) {
        let (buffer, bytes) = (&mut self.buffers[id as usize], 4 * u64::from(words));
        if buffer.size() < bytes {
            *buffer = new_buffer(&self.device, buffer.usage(), bytes);
            self.group = None;
        }
    }

    /// Returns the shapes' texture, which is replaced if it has fewer rows than these.
    pub fn shapes_texture(&mut self, rows: usize) -> wgpu::Texture {
        if (self.shapes.texture().height() as usize) < rows {
            (self.shapes, self.group) =
                (new_texture(&self.device, SHAPE_TEXELS_PER_ROW, rows + rows / 4), None);
        }
        self.shapes.texture().clone()
    }

    /// Binds another buffer in place of one, and returns the one that was bound.
    pub fn exchange(&mut self, id: BufferId, buffer: wgpu::Buffer) -> wgpu::Buffer {
        self.group = None;
        std::mem::replace(&mut self.buffers[id as usize], buffer)
    }

    /// Returns a small new buffer that can take the place of this one.
    pub fn spare_for(&self, id: BufferId) -> wgpu::Buffer {
        new_buffer(&self.device, self.buffers[id as usize].usage(), 256)
    }

    pub fn bind_group(&mut self) -> wgpu::BindGroup {
        // The kernels declare each block as an array of two, of which they read only the first.
        let block = |offset: usize| {
            let buffer = &self.buffers[BufferId::Uniforms as usize];
            let size = wgpu::BufferSize::new(2 * BLOCK_BYTES as u64);
            BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: offset as u64, size })
        };
        let entry = |binding| {
            let resource = match binding {
                FRAME_BINDING => block(0),
                PARAMS_BINDING => block(BLOCK_BYTES),
                SHAPES_BINDING => BindingResource::TextureView(&self.shapes),
                SEGMENTS_BINDING => BindingResource::TextureView(&self.segments),
                _ => self.buffers[binding as usize].as_entire_binding(),
            };
            wgpu::BindGroupEntry { binding, resource }
        };
        let create = || {
            let entries = &Vec::from_iter((0..=SHAPES_BINDING).map(entry));
            let descriptor =
                wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries };
            self.device.create_bind_group(&descriptor)
        };
        self.group.get_or_insert_with(create).clone()
    }
}

/// Returns a buffer that can be written to, and has the given usage too.
pub fn new_buffer(device: &wgpu::Device, usage: Usage, size: u64) -> wgpu::Buffer {
    let usage = usage | Usage::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    device.create_buffer(&descriptor)
}

fn new_texture(device: &wgpu::Device, width: usize, height: usize) -> wgpu::TextureView {
    let (width, height) = (width as u32, height as u32);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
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
    let has_dynamic_offset = matches!(binding, FRAME_BINDING | PARAMS_BINDING);
    let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    let ty = match binding {
        FRAME_BINDING..=LAST_UNIFORM_BINDING | PARAMS_BINDING => buffer(BufferBindingType::Uniform),
        SEGMENTS_BINDING | SHAPES_BINDING => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        _ => buffer(BufferBindingType::Storage { read_only: false }),
    };
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
}
