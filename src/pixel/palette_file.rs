//! Reads a palette as Aseprite, GIMP and Lospec save one.

use std::path::Path;

use adobe_swatch_exchange::ColorValue;
use aseprite_loader::binary::{chunk::Chunk, raw_file::parse_raw_file};

use crate::color::Rgb;
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::text::{self, TextFile};

pub const EXTENSIONS: [&str; 8] = ["gpl", "hex", "pal", "txt", "ase", "aseprite", "act", "png"];
/// How a sheet's own palette lists index 0.
pub(super) const CLEAR_LINE: &str = "  0   0   0\tclear";

/// Its colours in their order, but for repeats and those that are clear.
pub fn read(path: &Path) -> Fallible<Vec<Rgb>> {
    let (bytes, place) = (text::read_bytes(path, limits::TEXT_BYTES)?, Place::of_path(path));
    let damaged = |kind: &str| place.error(format!("This {kind} is damaged. Save it again."));
    let colors = match bytes[..] {
        [b'A', b'S', b'E', b'F', ..] => of_adobe_swatches(&bytes, &place)?,
        [_, _, _, _, 0xe0, 0xa5, ..] => {
            of_aseprite(&bytes).ok_or_else(|| damaged("Aseprite file"))?
        }
        [0x89, b'P', b'N', b'G', ..] => of_png(&bytes).ok_or_else(|| damaged("PNG"))?,
        _ if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("act")) => {
            of_color_table(&bytes).ok_or_else(|| damaged("colour table"))?
        }
        _ => of_text(&TextFile::read(path, limits::TEXT_BYTES)?)?,
    };
    let distinct = indexmap::IndexSet::<_>::from_iter(colors.into_iter().map(|color| color.0));
    match distinct.len() {
        0 => Err(place.error("This palette has no colours.")),
        count if count > limits::PALETTE_COLORS => Err(place.error(format!(
            "This has {count} colours, and a palette may have at most {}.",
            limits::PALETTE_COLORS
        ))),
        _ => Ok(distinct.into_iter().map(Rgb).collect()),
    }
}

/// Every text form is a colour a line, under a header of its own.
fn of_text(file: &TextFile) -> Fallible<Vec<Rgb>> {
    let first = file.text.trim_start().lines().next().unwrap_or_default().trim();
    let (is_gimp, is_jasc) = (first.eq_ignore_ascii_case("GIMP Palette"), first == "JASC-PAL");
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
            // Paint.NET puts two digits of alpha first.
            let has_alpha = line.len() == 8 && !line.starts_with('#');
            let (alpha, digits) =
                line.split_at_checked(2).filter(|_| has_alpha).unwrap_or(("ff", line));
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

fn of_adobe_swatches(bytes: &[u8], place: &Place) -> Fallible<Vec<Rgb>> {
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

/// A file has the newer kind of palette, the older, or both alike.
fn of_aseprite(bytes: &[u8]) -> Option<Vec<Rgb>> {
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

fn of_png(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let picture = image::load_from_memory(bytes).ok()?.into_rgba8();
    Some(picture.pixels().filter(|it| it[3] > 0).map(|it| Rgb([it[0], it[1], it[2]])).collect())
}

/// 256 colours, and perhaps how many of them count.
fn of_color_table(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let (table, tail) = bytes.split_at_checked(768)?;
    let count = tail.first_chunk().map_or(256, |count| u16::from_be_bytes(*count));
    Some(table.as_chunks().0.iter().take(count.into()).map(|&color| Rgb(color)).collect())
}
