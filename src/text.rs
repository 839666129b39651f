//! Reads users' text files, finds places in them, and edits them without changing their line ends.
//!
//! A file is UTF-8, or UTF-16 with a byte-order mark. No other encoding is guessed: a byte that
//! fits neither reads as U+FFFD, and the file remembers where, so that it is reported and never
//! written over. A decoded text always has LF line ends and no byte-order mark.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible, Place, SourcePosition};

const ENCODING_ADVICE: &str =
    "Open the file in a text editor, correct that character, and save the file as UTF-8.";

/// A file's decoded text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextFile {
    /// What messages call the file.
    pub label: String,
    pub text: Arc<str>,
    /// The offset in `text` of the first byte that could not be decoded.
    bad_byte: Option<usize>,
}

impl TextFile {
    pub fn new(label: impl Into<String>, text: &str) -> Self {
        Self::from_shared(label, text.into())
    }

    /// Like [`Self::new`], but shares `text` instead of copying it.
    pub fn from_shared(label: impl Into<String>, text: Arc<str>) -> Self {
        Self { label: label.into(), text, bad_byte: None }
    }

    pub fn decode(label: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, _, has_bad_byte) = encoding_rs::UTF_8.decode(bytes);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        // A replacement character that the file really holds is not a bad byte.
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let real_ones = valid.matches(char::REPLACEMENT_CHARACTER).count();
        let first = text.match_indices(char::REPLACEMENT_CHARACTER).nth(real_ones);
        let bad_byte = first.filter(|_| has_bad_byte).map(|(offset, _)| offset);
        Self { label: label.into(), text: text.into(), bad_byte }
    }

    pub fn read(path: &Path, limit_bytes: u64) -> Fallible<Self> {
        Ok(Self::decode(path.display().to_string(), &read_bytes(path, limit_bytes)?))
    }

    /// The warning for a file that has a byte which is not UTF-8.
    pub fn encoding_warning(&self) -> Option<Diagnostic> {
        Some(self.place(self.bad_byte?).warning(format!(
            "This line has a byte that is not UTF-8, which is read as \u{fffd}. {ENCODING_ADVICE}"
        )))
    }

    /// Refuses a file with a byte that could not be decoded, since writing its text back would lose
    /// it.
    pub fn check_rewritable(&self) -> Fallible<()> {
        let Some(offset) = self.bad_byte else { return Ok(()) };
        Err(self.place(offset).error(format!(
            "This line has a byte that is not UTF-8, so the file is left as it is. {ENCODING_ADVICE}"
        )))
    }

    /// The place of the file as a whole, with no line.
    pub fn whole(&self) -> Place {
        Place { file: self.label.clone(), position: None }
    }

    /// The place of a byte offset. This counts lines from the top of the file.
    pub fn place(&self, offset: usize) -> Place {
        self.place_after(&mut TextCursor::default(), offset)
    }

    /// Finds the place of a byte offset, and moves `cursor` there. Lines are counted on from the
    /// cursor, unless that is already past the offset.
    pub fn place_after(&self, cursor: &mut TextCursor, offset: usize) -> Place {
        const EXCERPT_CHARS: usize = 160;
        let offset = self.text.floor_char_boundary(offset);
        let last = if cursor.offset <= offset { *cursor } else { TextCursor::default() };
        let passed = &self.text[last.offset..offset];
        let line = last.line + passed.matches('\n').count();
        let column = match passed.rsplit_once('\n') {
            Some((_, own_line)) => own_line.chars().count(),
            None => last.column + passed.chars().count(),
        };
        *cursor = TextCursor { offset, line, column };

        let excerpt_column = column.min(EXCERPT_CHARS / 2);
        let bytes_before: usize =
            self.text[..offset].chars().rev().take(excerpt_column).map(char::len_utf8).sum();
        let shown = self.text[offset - bytes_before..].chars().take_while(|&c| c != '\n');
        let excerpt =
            shown.take(EXCERPT_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let [line, column, excerpt_column] =
            [line + 1, column + 1, excerpt_column].map(|count| count as u32);
        let position = Some(SourcePosition { line, column, excerpt, excerpt_column });
        Place { position, ..self.whole() }
    }
}

/// A byte offset with its line and column, which count from 0.
#[derive(Clone, Copy, Default)]
pub struct TextCursor {
    offset: usize,
    line: usize,
    column: usize,
}

/// Reads a plain file, unless it is larger than `limit_bytes`.
pub fn read_bytes(path: &Path, limit_bytes: u64) -> Fallible<Vec<u8>> {
    let place = Place::from_path(path);
    let unreadable = |cause| place.error(format!("This file cannot be read: {cause}."));
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(place.error("This is not a file."));
    }
    if metadata.len() > limit_bytes {
        let limit_mib = limit_bytes >> 20;
        return Err(place.error(format!("This file is larger than the limit of {limit_mib} MiB.")));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit_bytes).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok(bytes)
}

/// Replaces ranges, which must be in order, in the text of the file `bytes`. The result is UTF-8,
/// with the file's line ends, and with a byte-order mark if the file had one.
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub fn splice(bytes: &[u8], edits: &[(Range<usize>, String)]) -> Vec<u8> {
    let mut text = TextFile::decode("", bytes).text.to_string();
    for (range, replacement) in edits.iter().rev() {
        text.replace_range(range.clone(), replacement);
    }
    let mark = encoding_rs::Encoding::for_bom(bytes).map_or("", |_| "\u{feff}");
    format!("{mark}{}", with_line_ends_of(bytes, &text)).into()
}

/// Returns `text` with CRLF line ends, if the file `bytes` has them.
pub fn with_line_ends_of(bytes: &[u8], text: &str) -> String {
    let has_crlf = encoding_rs::UTF_8.decode(bytes).0.contains('\r');
    if has_crlf { text.replace('\n', "\r\n") } else { text.into() }
}

/// Makes `text` safe to follow `//` in generated code, or to stand in a one-line label.
pub fn one_line(text: &str) -> String {
    let breaks_out = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\\')
    };
    text.replace(breaks_out, " ").replace("*/", "* /").replace("/*", "/ *")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_utf16_letter_with_the_byte_of_a_carriage_return_is_no_line_end() {
        let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(with_line_ends_of(&utf16("\u{feff}č\n"), "a\n"), "a\n");
        assert_eq!(with_line_ends_of(&utf16("\u{feff}č\r\n"), "a\n"), "a\r\n");
    }

    fn decode(bytes: &[u8]) -> String {
        let file = TextFile::decode("f", bytes);
        assert_eq!((file.encoding_warning(), file.check_rewritable()), (None, Ok(())));
        file.text.to_string()
    }

    #[test]
    fn every_editors_encoding_reads_as_the_clean_file() {
        let clean = "// Älg\nfn f() {}\n";
        let windows = clean.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let saved: [Vec<u8>; 4] = [
            marked.clone().into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), clean);
            let name = clean.find("f()").unwrap();
            let edits = [(name..name + 1, "g".into()), (name + 2..name + 2, "x".into())];
            let spliced = String::from_utf8(splice(&bytes, &edits)).unwrap();
            assert_eq!(decode(spliced.as_bytes()), clean.replace("f()", "g(x)"));
            assert_eq!(spliced.starts_with('\u{feff}'), bytes[0] != b'/');
            assert_eq!(spliced.contains("\r\n"), bytes.contains(&b'\r'));
        }
    }

    #[test]
    fn a_bad_byte_is_reported_at_its_line_and_the_rest_reads_as_it_is() {
        let bytes =
            ["// Größe \u{fffd}\r\nгном\r\n// ".as_bytes(), b"\xe9 \xff", "ß".as_bytes()].concat();
        let file = TextFile::decode("f", &bytes);
        assert_eq!(&*file.text, "// Größe \u{fffd}\nгном\n// \u{fffd} \u{fffd}ß");
        for message in [file.encoding_warning().unwrap(), file.check_rewritable().unwrap_err()] {
            assert_eq!(message.place.unwrap().to_string(), "f:3:4");
        }
        let half_a_pair = [0xfeff, 0x61, 0x0a, 0xd800, 0x62].map(u16::to_le_bytes).concat();
        let warning = TextFile::decode("f", &half_a_pair).encoding_warning().unwrap();
        assert_eq!(warning.place.unwrap().to_string(), "f:2:1");
        assert_eq!(decode("\u{fffd}".as_bytes()), "\u{fffd}");
    }

    #[test]
    fn columns_count_characters() {
        let file = TextFile::new("f", "one\nгном x");
        let position = file.place(file.text.len() - 1).position.unwrap();
        assert_eq!((position.line, position.column), (2, 6));
        assert_eq!(position.quote(), "2 | гном x\n  |      ^");
        let quote =
            |text: &str, offset| TextFile::new("f", text).place(offset).position.unwrap().quote();
        assert_eq!(quote("鹿 x", 4), "1 | 鹿 x\n  |    ^");
        assert_eq!(quote("a\u{200b}b", 1), "1 | a\u{200b}b\n  |  ^");
        assert_eq!(quote("ab", 2), "1 | ab\n  |   ^");
        assert_eq!(quote(&format!("{}ab", "\n".repeat(99)), 100), "100 | ab\n    |  ^");
        let cut = format!("1 | {}\n  | {}^", "é".repeat(160), " ".repeat(80));
        assert_eq!(quote(&"é".repeat(9000), 9000), cut);
    }
}
