//! Opaque pictures and large fills, placed in whole physical pixels.
//!
//! They bypass egui's own shader, which always filters, and which on a software adapter costs four
//! times as much for each pixel that it covers. Only a picture that is marked as soft is filtered.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use eframe::egui_wgpu::{self, CallbackResources, CallbackTrait, ScreenDescriptor};
use egui::{Pos2, Rect, Ui};
use glam::{IVec2, UVec2, Vec2};
use wgpu::util::DeviceExt;

use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::view::PixelBox;

/// The texture coordinates that cover a whole texture.
pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

/// Of a larger picture, such as a study's sheet, only what is in view is uploaded, with a margin.
const MAX_WHOLE_PIXELS: u32 = 1 << 21;
const MARGIN_PX: i32 = 256;

/// A picture that is uploaded to the GPU when it is first painted. Its alpha is ignored.
pub struct CanvasImage {
    picture: Arc<Picture>,
    /// Whether it is magnified smoothly, and not as square pixels.
    is_soft: bool,
    uploaded: Mutex<Option<UploadedArea>>,
}

/// A texture, and the area of a picture that it holds.
#[derive(Clone)]
struct UploadedArea {
    area: PixelBox,
    texture: wgpu::TextureView,
}

impl CanvasImage {
    pub fn new(picture: impl Into<Arc<Picture>>) -> Arc<Self> {
        Arc::new(Self { picture: picture.into(), is_soft: false, uploaded: None.into() })
    }

    /// Makes an image of a coarse picture, which is magnified smoothly.
    pub fn soft(picture: Arc<Picture>) -> Arc<Self> {
        Arc::new(Self { picture, is_soft: true, uploaded: None.into() })
    }

    pub fn size_px(&self) -> UVec2 {
        self.picture.size_px()
    }
}

/// Paints images and fills with a pipeline of its own, and remembers what it has shown.
pub struct Canvas {
    /// The window's pixel format, or `None` if there is no window to paint.
    target: Option<wgpu::TextureFormat>,
    /// An image of one pixel for each colour that has lately been filled with.
    swatches: HashMap<[u8; 3], Arc<CanvasImage>>,
    /// The images that this frame has shown, and where.
    placed: Vec<(PixelBox, Arc<CanvasImage>)>,
    /// The images that the frame before showed, for `reuse`.
    placed_last: Vec<(PixelBox, Arc<CanvasImage>)>,
}

/// Converts `rect` from points to the nearest whole physical pixels.
pub fn pixels_of(ui: &Ui, rect: Rect) -> PixelBox {
    let rounded = |at: Pos2| (Vec2::new(at.x, at.y) * ui.pixels_per_point()).round().as_ivec2();
    PixelBox { min: rounded(rect.min), max: rounded(rect.max) }
}

/// Converts a position from physical pixels to points.
pub fn point_of(ui: &Ui, at_px: Vec2) -> Pos2 {
    Pos2::new(at_px.x, at_px.y) / ui.pixels_per_point()
}

pub fn rect_of(ui: &Ui, area: PixelBox) -> Rect {
    Rect::from_min_max(point_of(ui, area.min.as_vec2()), point_of(ui, area.max.as_vec2()))
}

/// Makes a texture for egui's own shader, for a picture that is blended or smoothly scaled.
pub fn smooth_texture(ui: &Ui, name: &str, picture: &Picture) -> egui::TextureHandle {
    ui.ctx().load_texture(name, color_image(picture), egui::TextureOptions::LINEAR)
}

/// Copies a picture into the form that egui's textures and the clipboard take.
pub fn color_image(picture: &Picture) -> egui::ColorImage {
    let size = picture.size_px().to_array().map(|side| side as usize);
    egui::ColorImage::from_rgba_unmultiplied(size, picture.bytes())
}

impl Canvas {
    pub fn new(target: Option<wgpu::TextureFormat>) -> Self {
        Self { target, swatches: HashMap::new(), placed: Vec::new(), placed_last: Vec::new() }
    }

    pub fn begin_frame(&mut self) {
        self.placed_last = std::mem::take(&mut self.placed);
        if self.swatches.len() > 16 {
            self.swatches.clear();
        }
    }

    /// Returns the image of `picture` that the last frame showed, to save an upload, or a new one.
    pub fn reuse(&self, picture: &Arc<Picture>) -> Arc<CanvasImage> {
        let mut images = self.placed_last.iter().map(|(_, image)| image);
        let known = images.find(|image| Arc::ptr_eq(&image.picture, picture));
        known.cloned().unwrap_or_else(|| CanvasImage::new(picture.clone()))
    }

    pub fn fill(&mut self, ui: &Ui, area: PixelBox, color: Rgb) {
        let swatch = || CanvasImage::new(Picture::filled(UVec2::ONE, Pixel::opaque(color)));
        let image = self.swatches.entry(color.0).or_insert_with(swatch).clone();
        self.paint(ui, image, area, area);
    }

    /// Shows `image` with its corner at `at_px` and `scale` pixels to a texel, cut to `clip`.
    pub fn show(
        &mut self,
        ui: &Ui,
        image: &Arc<CanvasImage>,
        at_px: IVec2,
        scale: u32,
        clip: PixelBox,
    ) {
        let area = PixelBox::at(at_px, image.size_px() * scale);
        self.placed.push((area, image.clone()));
        self.paint(ui, image.clone(), area, clip);
    }

    /// Shows `image` as the next widget, and returns where.
    pub fn allocate(&mut self, ui: &mut Ui, image: &Arc<CanvasImage>, scale: u32) -> PixelBox {
        let size = point_of(ui, (image.size_px() * scale).as_vec2()).to_vec2();
        let (_, rect) = ui.allocate_space(size);
        let area = pixels_of(ui, rect);
        self.show(ui, image, area.min, scale, area);
        area
    }

    /// Stretches `image` over `area`, cut to `clip`. Unlike `show`, this keeps no record of it.
    pub fn paint(&self, ui: &Ui, image: Arc<CanvasImage>, area: PixelBox, clip: PixelBox) {
        let seen = area.intersection(clip);
        if let Some(target) = self.target.filter(|_| seen.size_px().min_element() > 0) {
            let blit = Blit { image, area, seen, target, bindings: OnceLock::new() };
            ui.painter().add(egui_wgpu::Callback::new_paint_callback(rect_of(ui, seen), blit));
        }
    }

    /// Returns the smallest picture that this frame has put at a pixel.
    #[cfg(feature = "under-test")]
    pub fn picture_at(&self, at_px: IVec2) -> Option<&Picture> {
        let there = self.placed.iter().filter(|(area, _)| area.index_of(at_px).is_some());
        let found = there.min_by_key(|(area, _)| area.size_px().element_product());
        found.map(|(_, image)| &*image.picture)
    }

    /// Returns x, y, width and height on the screen, and width in texels, of each image shown.
    #[cfg(feature = "under-test")]
    pub fn placed(&self) -> Vec<[i32; 5]> {
        let numbers = |(area, image): &(PixelBox, Arc<CanvasImage>)| {
            let size = area.max - area.min;
            [area.min.x, area.min.y, size.x, size.y, image.size_px().x as i32]
        };
        self.placed.iter().map(numbers).collect()
    }
}

/// The paint callback that copies one image to the window.
struct Blit {
    image: Arc<CanvasImage>,
    /// Where the whole image lies on the screen, and the part of that which is in view.
    area: PixelBox,
    seen: PixelBox,
    target: wgpu::TextureFormat,
    bindings: OnceLock<wgpu::BindGroup>,
}

struct BlitPipeline(wgpu::RenderPipeline, wgpu::Sampler);

impl BlitPipeline {
    fn new(device: &wgpu::Device, target: wgpu::TextureFormat) -> Self {
        let module =
            &device.create_shader_module(wgpu::include_wgsl!("../../../shaders/engine/blit.wgsl"));
        let filter = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("blit"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self(pipeline, device.create_sampler(&smooth))
    }
}

impl Blit {
    fn texels_per_px(&self) -> Vec2 {
        self.image.size_px().as_vec2() / self.area.size_px().as_vec2()
    }

    /// Returns a texture that holds all that is in view. It is the last one, if that does.
    fn texture(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> UploadedArea {
        let whole = self.image.picture.area();
        let [min, max] = [self.seen.min, self.seen.max]
            .map(|corner| ((corner - self.area.min).as_vec2() * self.texels_per_px()).as_ivec2());
        let in_view = PixelBox { min, max }.grown(2).intersection(whole);
        let mut uploaded = self.image.uploaded.lock().unwrap_or_else(PoisonError::into_inner);
        uploaded.take_if(|last| last.area.intersection(in_view) != in_view);
        let is_small = whole.size_px().element_product() <= MAX_WHOLE_PIXELS;
        let area = if is_small { whole } else { in_view.grown(MARGIN_PX).intersection(whole) };
        let upload = || UploadedArea { area, texture: self.upload(device, queue, area) };
        uploaded.get_or_insert_with(upload).clone()
    }

    fn upload(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        area: PixelBox,
    ) -> wgpu::TextureView {
        let UVec2 { x: width, y: height } = area.size_px();
        let plain = wgpu::TextureFormat::Rgba8Unorm;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            // The bytes must reach the screen unchanged. An sRGB target encodes what is written to
            // it, so the texture must then decode what is read.
            format: if self.target.is_srgb() { plain.add_srgb_suffix() } else { plain },
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let picture = &*self.image.picture;
        let crop = (area != picture.area()).then(|| picture.cropped(area));
        let bytes = crop.as_ref().unwrap_or(picture).bytes();
        let texture =
            device.create_texture_with_data(queue, &descriptor, Default::default(), bytes);
        texture.create_view(&Default::default())
    }
}

impl CallbackTrait for Blit {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let pipeline = resources.entry().or_insert_with(|| BlitPipeline::new(device, self.target));
        let (uploaded, texels_per_px) = (self.texture(device, queue), self.texels_per_px());
        let corner_px = self.area.min.as_vec2() + uploaded.area.min.as_vec2() / texels_per_px;
        let softness = Vec2::splat(self.image.is_soft.into());
        let placement = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&[corner_px, texels_per_px, softness]),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let resource = wgpu::BindingResource::TextureView(&uploaded.texture);
        let entries = &[
            wgpu::BindGroupEntry {
                binding: 2,
                resource: wgpu::BindingResource::Sampler(&pipeline.1),
            },
            wgpu::BindGroupEntry { binding: 0, resource },
            wgpu::BindGroupEntry { binding: 1, resource: placement.as_entire_binding() },
        ];
        let layout = &pipeline.0.get_bind_group_layout(0);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries };
        self.bindings.get_or_init(|| device.create_bind_group(&descriptor));
        Vec::new()
    }

    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some((BlitPipeline(pipeline, _), bindings)) =
            resources.get().zip(self.bindings.get())
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
