//! A *decal* is a small picture that a shape paints on the surface.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits::DECAL_PX;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decal {
    /// A number that differs between pictures.
    pub fingerprint: u64,
    pub size_px: UVec2,
    /// The rows from the top, in sRGB with straight alpha.
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
    /// A PNG of those pixels and nothing else.
    pub base64: String,
}

impl std::fmt::Debug for Decal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Decal({:x})", self.fingerprint)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!(
        "`picture` must be a PNG of up to {DECAL_PX} px a side, in base64: {cause}"
    ))
}

/// Scales a picture down. Colours are weighted by their opacity, so that clear pixels leave no fringe.
pub fn scaled(whole: image::RgbaImage, size_px: UVec2) -> image::RgbaImage {
    let mut weighted = image::DynamicImage::from(whole).into_rgba32f();
    weighted
        .pixels_mut()
        .for_each(|it| it.0 = [it[0] * it[3], it[1] * it[3], it[2] * it[3], it[3]]);
    let mut small =
        image::imageops::resize(&weighted, size_px.x, size_px.y, image::imageops::Triangle);
    for pixel in small.pixels_mut().filter(|it| it[3] > 0.0) {
        pixel.0 = [pixel[0] / pixel[3], pixel[1] / pixel[3], pixel[2] / pixel[3], pixel[3]];
    }
    image::DynamicImage::from(small).into_rgba8()
}

impl Decal {
    pub fn new(image: image::RgbaImage) -> Fallible<Self> {
        let (mut png, mut hasher) = (Cursor::new(Vec::new()), DefaultHasher::new());
        image.write_to(&mut png, image::ImageFormat::Png).map_err(unreadable)?;
        png.get_ref().hash(&mut hasher);
        let (size_px, base64) = (image.dimensions().into(), BASE64_STANDARD.encode(png.get_ref()));
        Ok(Self { fingerprint: hasher.finish(), size_px, rgba: image.into_raw(), base64 })
    }

    /// Makes a decal of a picture, which is scaled down if need be.
    #[cfg(feature = "window")]
    pub fn from_pixels(size_px: UVec2, rgba: &[u8]) -> Fallible<Self> {
        let whole =
            image::RgbaImage::from_raw(size_px.x, size_px.y, rgba.into()).unwrap_or_default();
        let scale = (DECAL_PX as f32 / size_px.max_element() as f32).min(1.0);
        let small_px = (size_px.as_vec2() * scale)
            .round()
            .as_uvec2()
            .clamp(UVec2::ONE, UVec2::splat(DECAL_PX));
        Self::new(scaled(whole, small_px))
    }

    pub fn from_base64(digits: &str) -> Fallible<Self> {
        let file = BASE64_STANDARD
            .decode(String::from_iter(digits.split_whitespace()))
            .map_err(unreadable)?;
        let mut reader =
            image::ImageReader::with_format(Cursor::new(file), image::ImageFormat::Png);
        let mut most = image::Limits::default();
        (most.max_image_width, most.max_image_height) = (Some(DECAL_PX), Some(DECAL_PX));
        reader.limits(most);
        Self::new(reader.decode().map_err(unreadable)?.into_rgba8())
    }

    /// Returns each pixel as one word, with red in the low byte.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        self.rgba.as_chunks().0.iter().copied().map(u32::from_le_bytes)
    }
}
