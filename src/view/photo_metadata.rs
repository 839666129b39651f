//! Takes the metadata out of a picture's file, without encoding its pixels again.
//!
//! A camera records where and when a photo was taken, and a session that holds the photo may be
//! sent to anyone. So only what is known to be needed stays: the pixels, their colour profile, and
//! a new EXIF block that holds nothing but the orientation. Thumbnails, comments and whatever
//! follows the picture's end, such as a phone's second picture or video, all go.

use image::metadata::Orientation;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const PNG_CHUNKS_KEPT: [&[u8; 4]; 9] =
    [b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP"];
const WEBP_CHUNKS_KEPT: [&[u8; 4]; 7] =
    [b"VP8X", b"ICCP", b"ANIM", b"ANMF", b"ALPH", b"VP8 ", b"VP8L"];
/// The bits of a WebP's `VP8X` chunk that announce EXIF and XMP.
const WEBP_HAS_EXIF: u8 = 0x08;
const WEBP_HAS_XMP: u8 = 0x04;

/// The markers of a JPEG's segments.
mod marker {
    pub const START: u8 = 0xd8;
    pub const END: u8 = 0xd9;
    pub const SCAN: u8 = 0xda;
    pub const JFIF: u8 = 0xe0;
    pub const EXIF: u8 = 0xe1;
    pub const PROFILE: u8 = 0xe2;
    pub const ADOBE: u8 = 0xee;
    pub const LAST_APPLICATION: u8 = 0xef;
    pub const COMMENT: u8 = 0xfe;
}

/// Returns the file without its metadata. It must be a PNG, a JPEG or a WebP that has been decoded.
pub fn without_metadata(file: &[u8], orientation: Orientation) -> Vec<u8> {
    let exif = (orientation != Orientation::NoTransforms).then(|| orientation_exif(orientation));
    match file {
        _ if file.starts_with(PNG_SIGNATURE) => strip_png(file, exif),
        [b'R', b'I', b'F', b'F', ..] => strip_webp(file, exif),
        _ => strip_jpeg(file, exif),
    }
}

/// Returns an EXIF block: a big-endian TIFF header, and a directory with only the orientation's
/// tag.
fn orientation_exif(orientation: Orientation) -> Vec<u8> {
    let before_value = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [&before_value[..], &[orientation.to_exif()], &[0; 6]].concat()
}

/// Cuts `length` bytes off the front of `rest`, or all of it if the file ends early.
fn take<'a>(rest: &mut &'a [u8], length: usize) -> &'a [u8] {
    rest.split_off(..length.min(rest.len())).unwrap_or_default()
}

fn png_chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let body = [kind, data].concat();
    [&(data.len() as u32).to_be_bytes(), &body[..], &crc32fast::hash(&body).to_be_bytes()].concat()
}

fn strip_png(file: &[u8], mut exif: Option<Vec<u8>>) -> Vec<u8> {
    let (mut kept, mut rest) = (PNG_SIGNATURE.to_vec(), &file[PNG_SIGNATURE.len()..]);
    // A chunk is a length, a kind, the data and a checksum.
    while let ([length, kind, ..], _) = rest.as_chunks::<4>() {
        let chunk = take(&mut rest, (u32::from_be_bytes(*length) as usize).saturating_add(12));
        if let Some(exif) = exif.take_if(|_| kind == b"IDAT") {
            kept.extend(png_chunk(b"eXIf", &exif));
        }
        if PNG_CHUNKS_KEPT.contains(&kind) {
            kept.extend(chunk);
        }
        if kind == b"IEND" {
            break;
        }
    }
    kept.extend(png_chunk(b"IEND", &[]));
    kept
}

fn strip_webp(file: &[u8], exif: Option<Vec<u8>>) -> Vec<u8> {
    let ([_, length, _, ..], _) = file.as_chunks::<4>() else { return Vec::new() };
    let end = (u32::from_le_bytes(*length) as usize).saturating_add(8).clamp(12, file.len());
    let (mut chunks, mut rest) = (Vec::new(), &file[12..end]);
    // A chunk is a kind, a length, and the data, padded to an even length.
    while let ([kind, length, ..], _) = rest.as_chunks::<4>() {
        let padded = (u32::from_le_bytes(*length) as usize).saturating_add(9) & !1;
        let (start, chunk) = (chunks.len(), take(&mut rest, padded));
        if WEBP_CHUNKS_KEPT.contains(&kind) {
            chunks.extend(chunk);
        }
        if let Some(flags) = chunks.get_mut(start + 8).filter(|_| kind == b"VP8X") {
            *flags &= !(WEBP_HAS_EXIF | WEBP_HAS_XMP);
            *flags |= if exif.is_some() { WEBP_HAS_EXIF } else { 0 };
        }
    }
    if let Some(exif) = exif {
        chunks.extend([&b"EXIF"[..], &(exif.len() as u32).to_le_bytes(), &exif].concat());
    }
    [&b"RIFF"[..], &(chunks.len() as u32 + 4).to_le_bytes(), b"WEBP", &chunks].concat()
}

/// The number of bytes before the next marker that starts a segment. A byte 0xff starts none if it
/// is followed by 0 (an escape), by a restart marker, or by another 0xff (padding).
fn distance_to_marker(bytes: &[u8]) -> Option<usize> {
    bytes.windows(2).position(|pair| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd7 | 0xff))
}

fn jpeg_segment(kind: u8, data: &[u8]) -> Vec<u8> {
    [&[0xff, kind][..], &(data.len() as u16 + 2).to_be_bytes(), data].concat()
}

fn strip_jpeg(file: &[u8], mut exif: Option<Vec<u8>>) -> Vec<u8> {
    let (mut kept, mut rest) = (Vec::new(), file);
    while let Some(distance) = distance_to_marker(rest) {
        take(&mut rest, distance);
        let (kind, length) = match *rest {
            [_, kind @ (marker::START | marker::END), ..] => (kind, 0),
            [_, kind, high, low, ..] => (kind, u16::from_be_bytes([high, low])),
            _ => break,
        };
        let segment = take(&mut rest, 2 + usize::from(length));
        let data = segment.get(4..).unwrap_or_default();
        if let Some(exif) = exif.take_if(|_| !matches!(kind, marker::START | marker::JFIF)) {
            kept.extend(jpeg_segment(marker::EXIF, &[&b"Exif\0\0"[..], &exif].concat()));
        }
        match kind {
            // A JFIF segment keeps its version and density, and gets a thumbnail of size 0.
            marker::JFIF if data.starts_with(b"JFIF\0") && data.len() >= 12 => {
                kept.extend(jpeg_segment(kind, &[&data[..12], &[0, 0]].concat()));
            }
            // An AVI1 segment says that the file has no Huffman tables, like a frame of a video.
            marker::JFIF if data.starts_with(b"AVI1") => {
                kept.extend(jpeg_segment(kind, b"AVI1\0\0"))
            }
            marker::PROFILE if data.starts_with(b"ICC_PROFILE\0") => kept.extend(segment),
            // Adobe's segment says which colour space the pixels are in.
            marker::ADOBE if data.starts_with(b"Adobe") => kept.extend(segment),
            marker::JFIF..=marker::LAST_APPLICATION | marker::COMMENT => {}
            _ => kept.extend(segment),
        }
        if kind == marker::END {
            break;
        } else if kind == marker::SCAN {
            let length = distance_to_marker(rest).unwrap_or(rest.len());
            kept.extend(take(&mut rest, length));
        }
    }
    kept
}
