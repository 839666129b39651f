//! Reads a palette as Aseprite, GIMP, Lospec, Photoshop, Paint.NET and Windows save one.

use std::path::Path;

use adobe_swatch_exchange::ColorValue;
use aseprite_loader::binary::{chunk::Chunk, raw_file::parse_raw_file};

use super::indexed::CLEAR_LINE;
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits;
use crate::text::{self, TextFile};

pub const EXTENSIONS: [&str; 8] = ["gpl", "hex", "pal", "txt", "ase", "aseprite", "act", "png"];
/// The length of 256 colours of three bytes each.
const TABLE_BYTES: usize = 768;

pub struct PaletteFile {
    /// The colours in the file's order, without repeats and transparent entries.
    pub colors: Vec<Rgb>,
    /// A warning about a text file's encoding.
    pub warning: Option<Diagnostic>,
}

/// Reads a palette. Its format is told by its first bytes, or failing that by its extension.
pub fn read(path: &Path) -> Fallible<PaletteFile> {
    let mut warning = None;
    let (bytes, place) = (text::read_bytes(path, limits::TEXT_BYTES)?, Place::from_path(path));
    let damaged = |kind: &str| place.error(format!("This {kind} is damaged. Save it again."));
    let is_named = |kind: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(kind));
    let colors = match bytes[..] {
        [b'A', b'S', b'E', b'F', ..] => read_adobe_swatches(&bytes, &place)?,
        [_, _, _, _, 0xe0, 0xa5, ..] => {
            read_aseprite(&bytes).ok_or_else(|| damaged("Aseprite file"))?
        }
        [0x89, b'P', b'N', b'G', ..] => read_png(&bytes).ok_or_else(|| damaged("PNG"))?,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'P', b'A', b'L', b' ', ref chunks @ ..] => {
            read_riff(chunks).ok_or_else(|| damaged("RIFF palette"))?
        }
        _ if is_named("act") => read_color_table(&bytes).ok_or_else(|| damaged("colour table"))?,
        _ => {
            let file = TextFile::decode(path.display().to_string(), &bytes);
            match TextFormat::detect(&file.text, is_named("txt")) {
                Some(format) => {
                    warning = file.encoding_warning();
                    read_text(&file, format)?
                }
                None => read_triples(&bytes).filter(|_| is_named("pal")).ok_or_else(|| {
                    place.error(format!(
                        "This kind of palette is not read. Save it as one of: .{}.",
                        EXTENSIONS.join(", .")
                    ))
                })?,
            }
        }
    };
    let distinct = indexmap::IndexSet::<_>::from_iter(colors.into_iter().map(|color| color.0));
    match distinct.len() {
        0 => Err(place.error("This palette has no colours.")),
        count if count > limits::PALETTE_COLORS => Err(place.error(format!(
            "This has {count} colours, and a palette may have at most {}.",
            limits::PALETTE_COLORS
        ))),
        _ => Ok(PaletteFile { colors: distinct.into_iter().map(Rgb).collect(), warning }),
    }
}

/// The text formats. Each has a colour a line, under a header of its own.
#[derive(Clone, Copy, PartialEq)]
enum TextFormat {
    Gimp,
    Jasc,
    /// Lines of `rrggbb` or `aarrggbb`.
    PaintNet,
    /// Lines of `rrggbb` or `rrggbbaa`.
    Hex,
}

impl TextFormat {
    /// Returns the format of `text`, or `None` for a binary file.
    fn detect(text: &str, is_named_txt: bool) -> Option<Self> {
        let first = text.trim_start().lines().next().unwrap_or_default().trim().to_lowercase();
        let is_printable = |letter: &char| letter.is_ascii_graphic() || letter.is_whitespace();
        let unprintable: Vec<char> = text.chars().filter(|letter| !is_printable(letter)).collect();
        let is_binary = unprintable.iter().any(char::is_ascii_control)
            || (!first.starts_with(';') && 4 * unprintable.len() > text.chars().count());
        match first.as_str() {
            "gimp palette" => Some(Self::Gimp),
            "jasc-pal" => Some(Self::Jasc),
            _ if is_binary => None,
            _ if is_named_txt || first.contains("paint.net") => Some(Self::PaintNet),
            _ => Some(Self::Hex),
        }
    }

    /// Splits a line into the digits of its colour and its alpha. After a `#` the alpha is always
    /// last, as in CSS.
    fn color_and_alpha(self, line: &str) -> (&str, &str) {
        let digits = line.strip_prefix('#').unwrap_or(line);
        if digits.len() != 8 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            (line, "ff")
        } else if self == Self::PaintNet && digits == line {
            (&digits[2..], &digits[..2])
        } else {
            digits.split_at(6)
        }
    }
}

/// Refuses a list whose alpha seems to be at the wrong end: its colours are all opaque when read in
/// the other order, and not when read in its own format's.
fn check_alpha_order(file: &TextFile, format: TextFormat) -> Fallible<()> {
    /// Fewer colours than this may well all have a full red or a full blue.
    const LEAST_LINES: usize = 3;
    let (other, advice) = match format {
        TextFormat::Hex => (TextFormat::PaintNet, "`aarrggbb`. If so, end the file's name in .txt"),
        TextFormat::PaintNet => (TextFormat::Hex, "`rrggbbaa`. If so, end the file's name in .hex"),
        TextFormat::Gimp | TextFormat::Jasc => return Ok(()),
    };
    let lines = file.text.lines().map(str::trim);
    let lines: Vec<&str> = lines.filter(|line| line.len() == 8 && !line.starts_with(';')).collect();
    let is_opaque = |format: TextFormat| {
        lines.iter().all(|line| format.color_and_alpha(line).1.eq_ignore_ascii_case("ff"))
    };
    let has_header = file.text.trim_start().starts_with(';') && format == TextFormat::PaintNet;
    if lines.len() >= LEAST_LINES && !has_header && is_opaque(other) && !is_opaque(format) {
        let cause = format!("These colours seem to be {advice}. If not, give them six digits.");
        return Err(file.whole().error(cause));
    }
    Ok(())
}

fn read_text(file: &TextFile, format: TextFormat) -> Fallible<Vec<Rgb>> {
    check_alpha_order(file, format)?;
    let (is_gimp, is_jasc) = (format == TextFormat::Gimp, format == TextFormat::Jasc);
    let mut header_lines = if is_jasc { 3 } else { usize::from(is_gimp) };
    let (mut colors, mut has_alpha, mut next_offset) = (Vec::new(), is_jasc, 0);
    for whole in file.text.split_inclusive('\n') {
        let (line, place) = (whole.trim(), next_offset);
        next_offset += whole.len();
        let field =
            line.split_once(':').filter(|_| !line.starts_with(|c: char| c.is_ascii_digit()));
        if line.is_empty() || line.starts_with(';') || whole.trim_end() == CLEAR_LINE {
        } else if header_lines > 0 {
            header_lines -= 1;
        } else if is_gimp && (line.starts_with('#') || field.is_some()) {
            has_alpha |=
                field.is_some_and(|(name, value)| (name, value.trim()) == ("Channels", "RGBA"));
        } else if is_gimp || is_jasc {
            let mut words = line.split_whitespace().map(|word| word.parse::<u8>().ok());
            let [Some(red), Some(green), Some(blue), alpha] = [(); 4].map(|()| words.next()?)
            else {
                let cause = "Expected red, green and blue from 0 to 255, as in `188 74 60`.";
                return Err(file.place(place).error(cause));
            };
            colors.extend((!has_alpha || alpha != Some(0)).then_some(Rgb([red, green, blue])));
        } else {
            let (digits, alpha) = format.color_and_alpha(line);
            let color: Rgb = digits.parse().map_err(|_| {
                file.place(place).error(format!(
                    "Expected a colour such as `bc4a3c`, or `GIMP Palette` as the first line, over rows \
                     such as `188 74 60`. A palette is one of: .{}.",
                    EXTENSIONS.join(", .")
                ))
            })?;
            colors.extend((alpha != "00").then_some(color));
        }
    }
    Ok(colors)
}

fn read_adobe_swatches(bytes: &[u8], place: &Place) -> Fallible<Vec<Rgb>> {
    let (groups, loose) = adobe_swatch_exchange::read_ase(bytes)
        .map_err(|_| place.error("This swatch file is damaged. Save it again."))?;
    let blocks = groups.into_iter().flat_map(|group| group.blocks).chain(loose);
    let byte = |share: f32| (255.0 * share).round() as u8;
    blocks
        .map(|block| match block.color {
            ColorValue::Rgb(red, green, blue) => Ok(Rgb([red, green, blue].map(byte))),
            ColorValue::Gray(grey) => Ok(Rgb([byte(grey); 3])),
            _ => Err(place
                .error(format!("`{}` is CMYK or Lab. Save the swatches as RGB.", block.name()))),
        })
        .collect()
}

/// Reads an Aseprite file, which has the newer kind of palette chunk, the older, or both.
fn read_aseprite(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let (mut newer, mut older) = (Vec::new(), Vec::new());
    for chunk in &parse_raw_file(bytes).ok()?.frames.first()?.chunks {
        if let Chunk::Palette(palette) = chunk {
            newer.extend(palette.entries.iter().map(|entry| entry.color));
        } else if let Chunk::Palette0004(palette) = chunk {
            let colors = palette.packets.iter().flat_map(|packet| &packet.colors);
            older.extend(colors.map(|it| Rgb([it.red, it.green, it.blue])));
        }
    }
    let opaque = newer.iter().filter(|it| it.alpha > 0).map(|it| Rgb([it.red, it.green, it.blue]));
    Some(if newer.is_empty() { older } else { opaque.collect() })
}

fn read_png(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let picture = image::load_from_memory(bytes).ok()?.into_rgba8();
    Some(picture.pixels().filter(|it| it[3] > 0).map(|it| Rgb([it[0], it[1], it[2]])).collect())
}

/// Reads a Photoshop colour table: 256 colours, optionally followed by the number that are in use
/// and the index of the transparent one.
fn read_color_table(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let (table, tail) = bytes.split_at_checked(TABLE_BYTES)?;
    let mut numbers = tail.as_chunks().0.iter().map(|&pair| usize::from(u16::from_be_bytes(pair)));
    let (count, transparent) = (numbers.next().unwrap_or(256), numbers.next());
    let entries = table.as_chunks().0.iter().take(count).enumerate();
    Some(entries.filter(|(index, _)| Some(*index) != transparent).map(|(_, &it)| Rgb(it)).collect())
}

/// Reads Windows' palette. Its `data` chunk has a version, a count, and four bytes a colour, of
/// which the last holds flags and is not an alpha.
fn read_riff(mut chunks: &[u8]) -> Option<Vec<Rgb>> {
    loop {
        let (name, rest) = chunks.split_first_chunk::<4>()?;
        let (length, body) = rest.split_first_chunk()?;
        if name == b"data" {
            let (&[_, _, low, high], entries) = body.split_first_chunk()?;
            let entries = entries.as_chunks().0.get(..u16::from_le_bytes([low, high]).into())?;
            return Some(entries.iter().map(|&[r, g, b, _]| Rgb([r, g, b])).collect());
        }
        chunks = body.get(u32::from_le_bytes(*length).checked_next_multiple_of(2)? as usize..)?;
    }
}

/// Reads red, green and blue bytes with no header. A full table with no byte over 63 is a VGA
/// card's, whose levels have six bits.
fn read_triples(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let (triples, []) = bytes.as_chunks::<3>() else { return None };
    let is_vga = bytes.len() == TABLE_BYTES && bytes.iter().all(|&level| level < 64);
    let widened = |level: u8| if is_vga { level << 2 | level >> 4 } else { level };
    Some(triples.iter().map(|triple| Rgb(triple.map(widened))).collect())
}
