//! Pictures in memory. They are sRGB with straight alpha, and are blended in linear light.

use glam::{IVec2, UVec2, Vec4};
use image::ImageEncoder;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

/// A rectangle of whole pixels, with y down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelBox {
    pub min: IVec2,
    /// This corner is exclusive: it lies just past the last pixel.
    pub max: IVec2,
}

impl PixelBox {
    pub fn at(min: IVec2, size_px: UVec2) -> Self {
        Self { min, max: min + size_px.as_ivec2() }
    }

    pub fn size_px(self) -> UVec2 {
        (self.max - self.min).max(IVec2::ZERO).as_uvec2()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The index of a pixel among [`Self::points`], if it is inside.
    pub fn index_of(self, at: IVec2) -> Option<usize> {
        let (offset, width) = (at - self.min, self.max.x - self.min.x);
        let is_inside = (at.cmpge(self.min) & at.cmplt(self.max)).all();
        is_inside.then(|| (offset.y * width + offset.x) as usize)
    }

    /// Every pixel in the box, row by row from the top.
    pub fn points(self) -> impl Iterator<Item = IVec2> {
        let row = move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y));
        (self.min.y..self.max.y).flat_map(row)
    }

    pub fn grown(self, margin_px: i32) -> Self {
        Self { min: self.min - margin_px, max: self.max + margin_px }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Pixel {
    pub color: Rgb,
    pub alpha: u8,
}

impl Pixel {
    pub const CLEAR: Self = Self { color: Rgb([0; 3]), alpha: 0 };

    pub fn opaque(color: Rgb) -> Self {
        Self { color, alpha: 255 }
    }

    /// Whether this pixel is at least half opaque, and so counts as part of a rendered figure.
    pub fn is_covered(self) -> bool {
        self.alpha >= 128
    }

    /// The mean of some pixels in linear light, in which each colour is weighted by its alpha.
    pub fn mean(pixels: impl Iterator<Item = Self>) -> Self {
        let (sum, count) = pixels.fold((Vec4::ZERO, 0), |(sum, count), pixel| {
            (sum + pixel.color.linear().extend(1.0) * f32::from(pixel.alpha), count + 1)
        });
        let color = Rgb::from_linear(sum.truncate() / sum.w.max(1.0));
        Self { color, alpha: (sum.w / count as f32).round() as u8 }
    }

    pub fn over(self, background: Rgb) -> Rgb {
        match self.alpha {
            0 => background,
            255 => self.color,
            alpha => background.mixed(self.color, f32::from(alpha) / 255.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    size_px: UVec2,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

/// Refuses a size that is empty or past the limits, before anything is allocated for it.
pub fn check_size(size_px: UVec2) -> Fallible<()> {
    let UVec2 { x: width, y: height } = size_px;
    let fits = size_px.min_element() > 0
        && size_px.max_element() <= limits::PICTURE_SIDE_PX
        && u64::from(width) * u64::from(height) <= limits::PICTURE_PIXELS;
    fits.then_some(()).ok_or_else(|| {
        Diagnostic::error(format!(
            "A picture of {width}×{height} px cannot be made. Each side may be from 1 to {} px, \
             and the whole up to {} pixels.",
            limits::PICTURE_SIDE_PX,
            limits::PICTURE_PIXELS
        ))
    })
}

impl Picture {
    pub fn filled(size_px: UVec2, pixel: Pixel) -> Self {
        let bytes = bytemuck::bytes_of(&pixel).repeat(size_px.element_product() as usize);
        Self { size_px, bytes }
    }

    /// `bytes` is RGBA, row by row from the top.
    pub fn from_bytes(size_px: UVec2, mut bytes: Vec<u8>) -> Self {
        bytes.resize(size_px.element_product() as usize * 4, 0);
        Self { size_px, bytes }
    }

    pub fn from_fn(size_px: UVec2, mut pixel_at: impl FnMut(IVec2) -> Pixel) -> Self {
        let mut picture = Self::filled(size_px, Pixel::CLEAR);
        let area = picture.area();
        for (pixel, at) in picture.pixels_mut().iter_mut().zip(area.points()) {
            *pixel = pixel_at(at);
        }
        picture
    }

    pub fn size_px(&self) -> UVec2 {
        self.size_px
    }

    pub fn area(&self) -> PixelBox {
        PixelBox::at(IVec2::ZERO, self.size_px)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn pixels(&self) -> &[Pixel] {
        bytemuck::cast_slice(&self.bytes)
    }

    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        let (x, y) = (at.x as u32, at.y as u32);
        (x < self.size_px.x && y < self.size_px.y).then(|| (y * self.size_px.x + x) as usize)
    }

    /// Returns a pixel. Those outside the picture are clear.
    pub fn at(&self, at: IVec2) -> Pixel {
        self.index(at).map_or(Pixel::CLEAR, |index| self.pixels()[index])
    }

    /// Replaces a pixel, unless it is outside the picture.
    pub fn put(&mut self, at: IVec2, pixel: Pixel) {
        if let Some(index) = self.index(at) {
            self.pixels_mut()[index] = pixel;
        }
    }

    /// Lays `pixel` over this opaque picture at `at`, unless that is outside the picture.
    pub fn blend(&mut self, at: IVec2, pixel: Pixel) {
        if let Some(index) = self.index(at) {
            let under = &mut self.pixels_mut()[index];
            under.color = pixel.over(under.color);
        }
    }

    /// Blends `pixel` over each pixel in `area`.
    pub fn fill(&mut self, area: PixelBox, pixel: Pixel) {
        area.intersection(self.area()).points().for_each(|at| self.blend(at, pixel));
    }

    /// Lays `other` over this opaque picture, with its top left at `corner_px`.
    pub fn draw(&mut self, corner_px: IVec2, other: &Self) {
        for (at, &pixel) in other.area().points().zip(other.pixels()) {
            if pixel.alpha > 0 {
                self.blend(corner_px + at, pixel);
            }
        }
    }

    /// Returns this picture laid over an opaque background.
    pub fn flattened(&self, background: Rgb) -> Self {
        let mut flat = self.clone();
        for pixel in flat.pixels_mut() {
            *pixel = Pixel::opaque(pixel.over(background));
        }
        flat
    }

    /// Returns the pixels in `area`, which is clear where it reaches outside the picture.
    pub fn cropped(&self, area: PixelBox) -> Self {
        let (mut crop, shared) =
            (Self::filled(area.size_px(), Pixel::CLEAR), area.intersection(self.area()));
        let width = shared.size_px().x as usize;
        for start in (shared.min.y..shared.max.y).map(|y| IVec2::new(shared.min.x, y)) {
            if let (Some(from), Some(to)) = (self.index(start), crop.index(start - area.min)) {
                crop.pixels_mut()[to..][..width].copy_from_slice(&self.pixels()[from..][..width]);
            }
        }
        crop
    }

    pub fn magnified(&self, times: u32) -> Self {
        Self::from_fn(self.size_px * times, |at| self.at(at / times as i32))
    }

    /// The smallest box that holds every pixel that passes `test`.
    pub fn extent(&self, test: impl Fn(Pixel) -> bool) -> Option<PixelBox> {
        let passed = self.area().points().zip(self.pixels()).filter(|(_, pixel)| test(**pixel));
        passed.map(|(at, _)| PixelBox::at(at, UVec2::ONE)).reduce(PixelBox::union)
    }

    /// The width and height of what is not clear. Pixels at the edges count by their alpha.
    pub fn figure_px(&self) -> UVec2 {
        let mut columns = vec![0; self.size_px.x as usize];
        let mut rows = vec![0; self.size_px.y as usize];
        for (at, pixel) in self.area().points().zip(self.pixels()) {
            for fullest in [&mut columns[at.x as usize], &mut rows[at.y as usize]] {
                *fullest = pixel.alpha.max(*fullest);
            }
        }
        let length = |line: &[u8]| {
            let first = line.iter().position(|&alpha| alpha > 8)?;
            let last = line.iter().rposition(|&alpha| alpha > 8)?;
            let ends = (f32::from(line[first]) + f32::from(line[last])) / 255.0;
            Some(((last - first) as f32 - 1.0 + ends).round().max(1.0) as u32)
        };
        UVec2::new(length(&columns).unwrap_or(0), length(&rows).unwrap_or(0))
    }

    pub fn to_png(&self) -> Fallible<Vec<u8>> {
        self.encode_png(&self.bytes, image::ColorType::Rgba8)
    }

    /// Returns a PNG with no alpha channel.
    pub fn to_opaque_png(&self) -> Fallible<Vec<u8>> {
        let bytes = Vec::from_iter(self.pixels().iter().flat_map(|pixel| pixel.color.0));
        self.encode_png(&bytes, image::ColorType::Rgb8)
    }

    fn encode_png(&self, bytes: &[u8], layout: image::ColorType) -> Fallible<Vec<u8>> {
        use image::codecs::png::{CompressionType, FilterType, PngEncoder};
        let (mut png, UVec2 { x: width, y: height }) = (Vec::new(), self.size_px);
        // The default compression takes seconds over a sheet of many megapixels.
        let is_huge = self.pixels().len() > 1 << 24;
        let (compression, filter) = if is_huge {
            (CompressionType::Fast, FilterType::Up)
        } else {
            (CompressionType::Default, FilterType::Adaptive)
        };
        PngEncoder::new_with_quality(&mut png, compression, filter)
            .write_image(bytes, width, height, layout.into())
            .map_err(|cause| Diagnostic::error(format!("The PNG cannot be made: {cause}.")))?;
        Ok(png)
    }
}
