//! The few structures of the Language Server Protocol that the server reads and writes.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileUri(String);

impl FileUri {
    pub fn new(path: &Path) -> Self {
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let lead = if path.starts_with("//") {
            ""
        } else if path.starts_with('/') {
            "//"
        } else {
            "///"
        };
        Self(format!("file:{lead}{}", utf8_percent_encode(&path, ESCAPED)))
    }

    /// Returns `None` for a text that has no file, such as an editor's new buffer.
    pub fn path(&self) -> Option<PathBuf> {
        let rest = percent_decode_str(self.0.strip_prefix("file:")?).decode_utf8().ok()?;
        let local = rest.strip_prefix(if cfg!(windows) { "///" } else { "//" });
        std::path::absolute(local.unwrap_or(&rest)).ok()
    }
}

/// A place in a text. Both numbers count from 0, and `character` counts UTF-16 units.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LspPosition {
    line: usize,
    character: usize,
}

impl LspPosition {
    fn new(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let own_line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count(), character: own_line.encode_utf16().count() }
    }

    /// Returns the byte of `text` at this place, or the nearest that it has.
    pub fn offset_in(self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line).map(str::len).sum();
        let mut units = 0;
        let before = text[start..].chars().take_while(|&letter| {
            units += letter.len_utf16();
            letter != '\n' && units <= self.character
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct LspRange {
    start: LspPosition,
    end: LspPosition,
}

impl LspRange {
    pub fn new(text: &str, bytes: Range<usize>) -> Self {
        Self { start: LspPosition::new(text, bytes.start), end: LspPosition::new(text, bytes.end) }
    }
}

/// The parameters of every request and notification about a document. Each has some of these.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParameters {
    pub text_document: DocumentText,
    pub position: Option<LspPosition>,
    #[serde(default)]
    pub content_changes: Vec<ChangedText>,
}

#[derive(Deserialize)]
pub struct DocumentText {
    pub uri: FileUri,
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub struct ChangedText {
    pub text: String,
}
