//! Reference pictures, as cameras and paint programs save them.

use base64::Engine;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::{DynamicImage, GrayImage, ImageEncoder, Luma, Rgb, RgbImage, RgbaImage};
use moxcms::ColorProfile;

use crate::support::Folder;

/// A rust colour in sRGB, which nothing else on the board has.
const RUST: [u8; 3] = [200, 104, 44];
const BOARD: &str = "board photo --distances 12";

/// The picture as a PNG, a JPEG and a WebP. An empty profile or EXIF block is left out.
fn in_every_format(picture: &DynamicImage, profile: &[u8], exif: &[u8]) -> [Vec<u8>; 3] {
    fn write(mut encoder: impl ImageEncoder, picture: &DynamicImage, profile: &[u8], exif: &[u8]) {
        if !profile.is_empty() {
            encoder.set_icc_profile(profile.into()).unwrap();
        }
        if !exif.is_empty() {
            encoder.set_exif_metadata(exif.into()).unwrap();
        }
        picture.write_with_encoder(encoder).unwrap();
    }
    let [mut png, mut jpeg, mut webp] = [vec![], vec![], vec![]];
    write(PngEncoder::new(&mut png), picture, profile, exif);
    write(JpegEncoder::new_with_quality(&mut jpeg, 100), picture, profile, exif);
    write(WebPEncoder::new_lossless(&mut webp), picture, profile, exif);
    [png, jpeg, webp]
}

fn flat(color: [u8; 3]) -> DynamicImage {
    RgbImage::from_pixel(16, 16, Rgb(color)).into()
}

/// A PNG of one bit a pixel, whose rows are white where `is_white`, and else black.
fn striped_png(width: u32, height: u32, is_white: impl Fn(u32) -> bool) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_depth(png::BitDepth::One);
    let rows: Vec<_> =
        (0..height).map(|y| vec![255 * u8::from(is_white(y)); width as usize / 8]).collect();
    encoder.write_header().unwrap().write_image_data(&rows.concat()).unwrap();
    file
}

/// A folder with a session `photo` of a blue ball, in which `file`'s first `rows` are a metre tall.
fn with_photo(file: &[u8], rows: u32) -> Folder {
    let folder = Folder::example();
    let encoded = base64::prelude::BASE64_STANDARD.encode(file);
    let placement = format!("(ground_row_px: {rows}, height_row_px: 0, height_m: 1)");
    let reference = format!(r#"(name: "photo", placement: {placement}, base64: "{encoded}")"#);
    folder.write(
        "sessions/photo.ron",
        format!(
            r##"(version: 1, figure: "ball", knobs: {{"coat": "#00f"}}, reference: {reference})"##
        ),
    );
    folder
}

/// The box round the board's flat areas of `color`: left, top, width and height.
#[track_caller]
fn patch(board: &RgbaImage, color: [u8; 3]) -> [u32; 4] {
    let matches = |x, y| {
        let is_near = |pixel: &image::Rgba<u8>| {
            (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) <= 3)
        };
        board.get_pixel_checked(x, y).is_some_and(is_near)
    };
    const SIDE: u32 = 16;
    let is_flat = |&(x, y): &(u32, u32)| {
        (0..SIDE * SIDE).all(|index| matches(x + index % SIDE, y + index / SIDE))
    };
    let corners: Vec<_> =
        board.enumerate_pixels().map(|(x, y, _)| (x, y)).filter(is_flat).collect();
    let ((left, top), (right, bottom)) =
        (corners.first().expect("no patch of that colour"), corners.last().unwrap());
    [*left, *top, right - left + SIDE, bottom - top + SIDE]
}

#[track_caller]
fn assert_size(patch: [u32; 4], [width, height]: [u32; 2]) {
    assert!(patch[2].abs_diff(width) <= 2 && patch[3].abs_diff(height) <= 2, "{patch:?}");
}

#[test]
fn a_colour_profile_is_honoured_in_every_format() {
    // The first three are the same rust colour, converted by each space's published matrix.
    let spaces = [
        (flat(RUST), vec![], RUST),
        (flat([187, 109, 58]), ColorProfile::new_display_p3().encode().unwrap(), RUST),
        (flat([143, 98, 47]), ColorProfile::new_pro_photo_rgb().encode().unwrap(), RUST),
        (
            GrayImage::from_pixel(16, 16, Luma([128])).into(),
            ColorProfile::new_gray_with_gamma(1.0).encode().unwrap(),
            [188; 3],
        ),
    ];
    for (picture, profile, shown) in spaces {
        for file in in_every_format(&picture, &profile, &[]) {
            assert_size(patch(&with_photo(&file, 16).picture(BOARD), shown), [64, 64]);
        }
    }
}

#[test]
fn a_picture_whose_profile_is_damaged_opens_with_a_warning() {
    let [png, ..] = in_every_format(&flat(RUST), &[7; 200], &[]);
    let folder = with_photo(&png, 16);
    assert!(folder.ok("knobs photo").messages.contains("colour profile cannot be used"));
    assert_size(patch(&folder.picture(BOARD), RUST), [64, 64]);
}

#[test]
fn a_photo_taken_with_the_camera_on_its_side_stands_upright() {
    const QUARTER_TURN_CLOCKWISE: &[u8] =
        b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let lying = RgbImage::from_fn(128, 64, |x, _| Rgb(if x < 64 { RUST } else { [20, 160, 20] }));
    for file in in_every_format(&lying.into(), &[], QUARTER_TURN_CLOCKWISE) {
        let board = with_photo(&file, 128).picture(BOARD);
        let [head, feet] = [RUST, [20, 160, 20]].map(|color| patch(&board, color));
        assert!(head[0] == feet[0] && head[1] + 30 < feet[1], "{head:?} {feet:?}");
        assert_size(head, [32, 32]);
    }
}

#[test]
fn a_48_megapixel_photo_is_scaled_down_in_linear_light_and_keeps_its_placement() {
    let file = striped_png(8064, 6048, |row| row < 3024 && row % 2 == 0);
    let folder = with_photo(&file, 6048);
    let small = with_photo(&striped_png(64, 48, |row| row < 24), 48).picture(BOARD);
    let (found, wanted) = (patch(&folder.picture(BOARD), [188; 3]), patch(&small, [255; 3]));
    let edges = |[left, top, width, height]: [u32; 4]| [left, top, left + width, top + height];
    let mut pairs = edges(found).into_iter().zip(edges(wanted));
    assert!(pairs.all(|(one, other)| one.abs_diff(other) <= 1), "{found:?} {wanted:?}");
    assert_size(found, [85, 32]);

    folder.ok("save photo -o again.ron");
    let saved = folder.read("again.ron").replace('\n', "");
    assert!(saved.contains("ground_row_px: 6048.0"));
    assert!(saved.contains(&base64::prelude::BASE64_STANDARD.encode(file)));
}

#[test]
fn a_picture_that_cannot_be_read_is_refused_with_what_to_do() {
    let cases: [(&[u8], &str); 4] = [
        (
            b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
            "HEIC format, which Maquette cannot read. Make a JPEG",
        ),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif", "AVIF format"),
        (b"GIF89a", "PNG, JPEG or WebP"),
        (&striped_png(16_000, 9000, |_| true), "smaller copy"),
    ];
    for (file, words) in cases {
        let refusal = with_photo(file, 16).refusal("knobs photo");
        assert!(
            refusal["message"].to_string().contains(words) && refusal["line"] == 1,
            "{refusal}"
        );
    }
}

#[test]
fn a_saved_session_keeps_a_photos_pixels_orientation_and_profile_and_nothing_else() {
    const SECRET: &[u8] = b"59.33N 18.07E";
    let exif =
        [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0", SECRET, b"."].concat();
    let lying = RgbImage::from_fn(128, 64, |x, _| Rgb(if x < 64 { RUST } else { [20, 160, 20] }));
    let profile = ColorProfile::new_display_p3().encode().unwrap();
    let [mut png, mut jpeg, mut webp] = in_every_format(&lying.into(), &profile, &exif);
    let text = [b"tEXtPlace\0", SECRET].concat();
    let [length, checksum] = [text.len() as u32 - 4, crc32fast::hash(&text)].map(u32::to_be_bytes);
    png.splice(33..33, [&length[..], &text, &checksum].concat());
    for marker in [0xe1, 0xe2, 0xed, 0xfe] {
        jpeg.splice(2..2, [&[0xff, marker, 0, 2 + SECRET.len() as u8], SECRET].concat());
    }
    webp.extend([b"XMP \x0e\0\0\0", SECRET, b"."].concat());
    let length = (webp.len() as u32 - 8).to_le_bytes();
    webp[4..8].copy_from_slice(&length);

    for file in [png, jpeg, webp] {
        // Phones put a second picture or a video after the first picture's end.
        let folder = with_photo(&[&file, SECRET].concat(), 128);
        let board = folder.picture(BOARD);
        folder.ok("save photo -o sessions/photo.ron");
        let saved = folder.read("sessions/photo.ron").replace('\n', "");
        let encoded = saved.split("base64: \"").nth(1).unwrap().split('"').next().unwrap();
        let kept = base64::prelude::BASE64_STANDARD.decode(encoded).unwrap();
        assert!(!kept.windows(SECRET.len()).any(|bytes| bytes == SECRET));
        assert!(folder.picture(BOARD) == board);
    }
}
