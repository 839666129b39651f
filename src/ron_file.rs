//! Reads RON so that every error names its line, in words for someone who edits a file by hand.
//!
//! A reader keeps a value as a `RawValue`, which is a slice of the file's text. It parses that
//! slice later, and the slice's address gives the value's place.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

use crate::diagnostic::{Diagnostic, Fallible, Place, suggestion};
use crate::text::{TextCursor, TextFile};

/// The RON dialect of all files, in which `Some(...)` may be left out.
pub fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Writes plain data on one line.
pub fn on_one_line(value: &impl serde::Serialize) -> String {
    let one_line = ron::ser::PrettyConfig::new().depth_limit(0);
    options().to_string_pretty(value, one_line).expect("settings are plain data")
}

/// Returns `text` as a RON string on one line, with every letter left readable.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if c.is_control() || matches!(c, '"' | '\\' | '\u{feff}' | '\u{2028}' | '\u{2029}') {
            quoted.extend(c.escape_default());
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

/// A text file that is read as RON.
#[derive(Clone, Copy)]
pub struct RonFile<'a>(pub &'a TextFile);

impl<'a> RonFile<'a> {
    /// Parses the whole file, once its `version` is known to be one that this release reads.
    pub fn root<T: Deserialize<'a>>(self, newest_version: u32) -> Fallible<T> {
        #[derive(serde::Deserialize)]
        struct Versioned<'a> {
            #[serde(borrow)]
            version: &'a RawValue,
        }
        if self.0.text.trim().is_empty() {
            return Err(self.0.place(0).error("This file is empty."));
        }
        let whole = 0..self.0.text.len();
        // A file that does not even give its version is better explained by the full reader.
        if let Ok(Versioned { version: raw }) = self.parse_range(whole.clone()) {
            let version: u32 = self.parse(raw)?;
            if version > newest_version {
                return Err(self.place(raw).error(format!(
                    "This file is version {version}, from a newer Maquette; this one reads up to \
                     version {newest_version}. Update Maquette to open it."
                )));
            }
            if version == 0 {
                return Err(self.place(raw).error("Versions start at 1."));
            }
        }
        self.parse_range(whole)
    }

    /// Parses a value that was borrowed from this file.
    pub fn parse<T: Deserialize<'a>>(self, raw: &RawValue) -> Fallible<T> {
        self.parse_range(self.range(raw))
    }

    /// Where `raw`, which was borrowed from this file, lies in it.
    pub fn range(self, raw: &RawValue) -> Range<usize> {
        let text = raw.trim().get_ron();
        let start = text.as_ptr().addr() - self.0.text.as_ptr().addr();
        start..start + text.len()
    }

    pub fn place(self, raw: &RawValue) -> Place {
        self.0.place(self.range(raw).start)
    }

    fn parse_range<T: Deserialize<'a>>(self, range: Range<usize>) -> Fallible<T> {
        let text = &self.0.text[range.clone()];
        options().from_str(text).map_err(|error| {
            let position = match error.code {
                ron::Error::NoSuchStructField { .. }
                | ron::Error::NoSuchEnumVariant { .. }
                | ron::Error::DuplicateStructField { .. } => error.span.start,
                _ => error.span.end,
            };
            let lines = text.split_inclusive('\n').take(position.line.saturating_sub(1));
            let line_start: usize = lines.map(str::len).sum();
            let columns = text[line_start..].chars().take(position.col.saturating_sub(1));
            let offset = line_start + columns.map(char::len_utf8).sum::<usize>();
            explain(&error.code, &self.0.place(range.start + offset))
        })
    }
}

/// Finds the places of many of a file's values. [`RonFile::place`] counts lines from the top each
/// time; this goes on from the last place, so finding all places in order takes linear time.
pub struct PlaceFinder<'a> {
    pub file: RonFile<'a>,
    last: Cell<TextCursor>,
}

impl<'a> PlaceFinder<'a> {
    pub fn new(file: RonFile<'a>) -> Self {
        Self { file, last: Cell::default() }
    }

    pub fn place(&self, raw: &RawValue) -> Place {
        let mut cursor = self.last.get();
        let place = self.file.0.place_after(&mut cursor, self.file.range(raw).start);
        self.last.set(cursor);
        place
    }
}

/// Rewords an error of the `ron` crate as advice on what to write.
fn explain(error: &ron::Error, place: &Place) -> Diagnostic {
    use ron::Error::*;
    let (line, column) =
        place.position.as_ref().map_or(("", 0), |at| (&*at.excerpt, at.excerpt_column));
    // The cause may be the character at the error's column, or the one before it.
    let ahead: String = line.chars().skip(column.saturating_sub(1) as usize).collect();
    let near: String = ahead.chars().take(2).collect();
    let listed = |names: &[&str]| format!("`{}`", names.join("`, `"));
    place.error(match error {
        NoSuchStructField { expected, found, .. } | NoSuchEnumVariant { expected, found, .. } => {
            let hint = suggestion(found, expected.iter().copied());
            format!("`{found}` is unknown here, where the names are {}.{hint}", listed(expected))
        }
        MissingStructField { field, .. } => format!("This lacks `{field}`. Add `{field}: ...`."),
        DuplicateStructField { field, .. } => format!("`{field}` is given twice. Delete one."),
        ExceededRecursionLimit => "These brackets go too deep. Take some of them out.".into(),
        _ if let Some(advice) = near.chars().find_map(odd_character_advice) => advice,
        ExpectedIdentifier
            if let Some(quoted) = ahead.split('"').nth(1).filter(|_| near.contains('"')) =>
        {
            format!("This is a name, and takes no quotes. Write {quoted}.")
        }
        ExpectedComma | ExpectedIdentifier | SuggestRawIdentifier(_) | ExpectedStructLikeEnd
            if has_decimal_comma(line) =>
        {
            "Numbers take a decimal point, not a comma: 1.5.".into()
        }
        other => advice_for(other).map_or_else(|| format!("{other}."), Into::into),
    })
}

fn advice_for(error: &ron::Error) -> Option<&'static str> {
    use ron::Error::*;
    Some(match error {
        ExpectedString => "Text belongs here. Put it in straight quotes: \"like this\".",
        ExpectedStringEnd => "This text is never closed. End it with a straight quote.",
        ExpectedComma => "Put a comma after the value before this, or close its bracket.",
        Eof => "A bracket or a quote is never closed.",
        UnclosedBlockComment => "This comment is never closed. End it with `*/`.",
        ExpectedArray => "A list belongs here. Write it in square brackets: [a, b].",
        ExpectedMap => "Names and values belong here. Write them in braces: {\"name\": value}.",
        ExpectedNamedStructLike("Wear") => {
            "Write each worn part in round brackets: (part: \"axe\", at: \"RightHand\")."
        }
        ExpectedStructLike | ExpectedNamedStructLike(_) => {
            "Fields belong here. Write them in round brackets: (name: value)."
        }
        ExpectedArrayEnd => "A `]` is missing here.",
        ExpectedMapEnd => "A `}` is missing here.",
        ExpectedStructLikeEnd | ExpectedOptionEnd => "A `)` is missing here.",
        ExpectedMapColon => "Put a colon between this name and its value.",
        ExpectedBoolean => "Write `true` or `false` here, with no quotes.",
        ExpectedInteger | InvalidIntegerDigit { .. } => {
            "Write a whole number here, with no quotes."
        }
        ExpectedFloat => "Write a number here, such as 1.5, with no quotes.",
        IntegerOutOfBounds => "This number is too large here, or below zero. Write another.",
        ExpectedIdentifier | SuggestRawIdentifier(_) => "A name belongs here, as in `name: value`.",
        InvalidEscape(_) => "A backslash in text must be doubled. In a path, write `/`.",
        TrailingCharacters => "This comes after the end of the value. Delete it.",
        _ => return None,
    })
}

/// Explains a character that word processors, web pages and phones put in place of a plain one.
fn odd_character_advice(odd: char) -> Option<String> {
    let (what, instead) = match odd {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '\'' => {
            ("the wrong kind of quote", "a straight double quote, \"")
        }
        '\u{a0}' | '\u{202f}' => ("a no-break space", "a plain space"),
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "nothing"),
        '−' | '–' | '—' => ("a dash", "a plain minus, -"),
        '，' | '：' | '（' | '）' => ("a full-width mark", "the plain one"),
        _ if odd.is_whitespace() && !odd.is_ascii() => ("an unusual space", "a plain space"),
        _ => return None,
    };
    Some(format!(
        "This is {what} (U+{:04X}), as word processors and web pages make. Replace each with {instead}.",
        u32::from(odd)
    ))
}

fn has_decimal_comma(line: &str) -> bool {
    line.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
}

/// A map's entries in the file's order, including any with repeated keys.
#[derive(Default)]
pub struct RawEntries<'a>(pub Vec<(&'a RawValue, &'a RawValue)>);

impl<'de: 'a, 'a> Deserialize<'de> for RawEntries<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collect<'a>(PhantomData<&'a ()>);
        impl<'de: 'a, 'a> Visitor<'de> for Collect<'a> {
            type Value = RawEntries<'a>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a map such as { \"name\": value }")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<RawEntries<'a>, M::Error> {
                let mut entries = Vec::new();
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(RawEntries(entries))
            }
        }
        deserializer.deserialize_map(Collect(PhantomData))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_in_any_order_are_those_counted_from_the_top() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut item = |number: usize| {
            let gap = if random.u8(..40) == 0 { "\n\n\t" } else { " " };
            format!("\"{number}{}\",{gap}", ["г", "💀", "x"][number % 3].repeat(random.usize(..90)))
        };
        let text =
            TextFile::new("list", &format!("[{}]", (0..300).map(&mut item).collect::<String>()));
        let values: Vec<&RawValue> = options().from_str(&text.text).unwrap();
        let places = PlaceFinder::new(RonFile(&text));
        for raw in values.iter().chain(values.iter().rev()) {
            assert_eq!(places.place(raw), places.file.place(raw));
        }
    }
}
