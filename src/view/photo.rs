//! Reads a picture from a camera or a paint program: upright, in sRGB, and small enough to hold.

use std::io::Cursor;

use glam::{UVec2, Vec4};
use image::codecs::png::PngEncoder;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageEncoder, ImageError, RgbaImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout};

use super::photo_metadata::without_metadata;
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits::REFERENCE_PIXELS;
use crate::picture::{self, Picture};

/// A decoded picture file.
pub struct Photo {
    pub picture: Picture,
    /// The file with nothing left in it but its pixels, its orientation and its colour profile.
    pub stripped_file: Vec<u8>,
    /// The size of the upright picture, before any scaling down.
    pub file_size_px: UVec2,
    pub warning: Option<Diagnostic>,
}

impl Photo {
    pub fn decode(file: &[u8]) -> Fallible<Self> {
        if let Some(format) = unsupported_phone_format(file) {
            return Err(Diagnostic::error(format!(
                "This picture is in the {format} format, which Maquette cannot read. Make a JPEG of \
                 it: on a Mac, open it in Preview and choose File, Export; on Windows, open it in \
                 Photos and choose Save as."
            )));
        }
        let refuse = |cause: ImageError| {
            let cause = cause.to_string();
            let cause = cause.trim_end().trim_end_matches('.');
            Diagnostic::error(format!("This is no PNG, JPEG or WebP that can be read: {cause}."))
        };
        let reader = image::ImageReader::new(Cursor::new(file)).with_guessed_format();
        let reader = reader.map_err(ImageError::from).map_err(refuse)?;
        let mut decoder = reader.into_decoder().map_err(refuse)?;
        let (width, height) = decoder.dimensions();
        if !(1..=REFERENCE_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(Diagnostic::error(format!(
                "This picture is {width}×{height} px, and a reference may have from 1 to \
                 {REFERENCE_PIXELS} pixels. Save a smaller copy of it."
            )));
        }
        let (orientation, profile) =
            (decoder.orientation().map_err(refuse)?, decoder.icc_profile());
        let image = DynamicImage::from_decoder(decoder).map_err(refuse)?;
        let mut stripped_file = without_metadata(file, orientation);
        // A damaged file may read differently once it is stripped. It is then kept as a PNG.
        if stripped_file != file
            && !image::load_from_memory(&stripped_file).is_ok_and(|stripped| stripped == image)
        {
            let png = as_png(&image, profile.as_ref().ok().cloned().flatten()).map_err(refuse)?;
            stripped_file = without_metadata(&png, orientation);
        }
        let mut small = shrunk_to_fit(image);
        let converted = match profile {
            Ok(Some(profile)) => to_srgb(&mut small, &profile).map_err(|cause| cause.to_string()),
            other => other.map(drop).map_err(|cause| cause.to_string()),
        };
        let warning = converted.err().map(|cause| {
            Diagnostic::warning(format!(
                "The reference picture's colour profile cannot be used ({cause}), so its colours \
                 are taken as sRGB and may be off."
            ))
        });
        let mut upright = DynamicImage::from(small);
        upright.apply_orientation(orientation);
        // EXIF's orientations 5 to 8 exchange the sides.
        let file_size_px =
            if orientation.to_exif() >= 5 { (height, width) } else { (width, height) };
        let picture = Picture::from_bytes(upright.dimensions().into(), upright.into_bytes());
        Ok(Self { picture, stripped_file, file_size_px: file_size_px.into(), warning })
    }
}

fn as_png(image: &DynamicImage, icc_profile: Option<Vec<u8>>) -> Result<Vec<u8>, ImageError> {
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    if let Some(profile) = icc_profile {
        encoder.set_icc_profile(profile).map_err(ImageError::Unsupported)?;
    }
    image.write_with_encoder(encoder)?;
    Ok(file)
}

/// Recognises HEIC and AVIF files, which open with an `ftyp` box that lists their brands.
fn unsupported_phone_format(file: &[u8]) -> Option<&'static str> {
    let (brands, _) = file.get(4..)?.strip_prefix(b"ftyp")?.as_chunks::<4>();
    let has = |wanted: &[&[u8; 4]]| brands.iter().take(8).any(|brand| wanted.contains(&brand));
    let heic = || has(&[b"heic", b"heix", b"hevc", b"mif1", b"msf1"]).then_some("HEIC");
    has(&[b"avif", b"avis"]).then_some("AVIF").or_else(heic)
}

/// Averages square blocks of pixels in linear light. The blocks are the smallest that bring the
/// picture within the limits.
fn shrunk_to_fit(image: DynamicImage) -> RgbaImage {
    let (width, height) = (image.width(), image.height());
    let size_at = |side: u32| UVec2::new(width.div_ceil(side), height.div_ceil(side));
    let fitting = (1..=width.max(height)).find(|&side| picture::check_size(size_at(side)).is_ok());
    let Some(side @ 2..) = fitting else { return image.into_rgba8() };
    // This is `Pixel::mean` with a table of levels, since it runs over tens of millions of pixels.
    let linear: [f32; 256] = std::array::from_fn(|level| Rgb([level as u8; 3]).linear().x);
    let mut small = RgbaImage::new(size_at(side).x, size_at(side).y);
    for (top, row) in (0..).step_by(side as usize).zip(small.rows_mut()) {
        let band = image.crop_imm(0, top, width, side).into_rgba8();
        let pixels = band.as_chunks::<4>().0;
        for (left, averaged) in (0..).step_by(side as usize).zip(row) {
            let (columns, mut sum) = (left..(left + side as usize).min(width as usize), Vec4::ZERO);
            for line in pixels.chunks_exact(width as usize) {
                for &[red, green, blue, alpha] in &line[columns.clone()] {
                    let light = |level: u8| linear[usize::from(level)];
                    sum += Vec4::new(light(red), light(green), light(blue), 1.0) * f32::from(alpha);
                }
            }
            let Rgb([red, green, blue]) = Rgb::from_linear(sum.truncate() / sum.w.max(1.0));
            let alpha = sum.w / (columns.len() as u32 * band.height()) as f32;
            averaged.0 = [red, green, blue, alpha.round() as u8];
        }
    }
    small
}

fn to_srgb(image: &mut RgbaImage, icc_profile: &[u8]) -> Result<(), CmsError> {
    let profile = ColorProfile::new_from_slice(icc_profile)?;
    let (layout, source) = match profile.color_space {
        DataColorSpace::Rgb => (Layout::Rgba, image.to_vec()),
        DataColorSpace::Gray => {
            (Layout::GrayAlpha, image.pixels().flat_map(|pixel| [pixel[0], pixel[3]]).collect())
        }
        // A CMYK profile no longer applies, since the decoder has already converted to RGB.
        _ => return Err(CmsError::UnsupportedProfileConnection),
    };
    let srgb = ColorProfile::new_srgb();
    profile
        .create_transform_8bit(layout, &srgb, Layout::Rgba, Default::default())?
        .transform(&source, image)
}
