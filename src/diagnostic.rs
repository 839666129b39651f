//! Errors and warnings: the one kind of message that the studio, the terminal and JSON all show.

use std::fmt;
use std::path::Path;

use codespan_reporting::diagnostic::{self, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term::{self, Chars, Config};
use serde::{Deserialize, Serialize};

/// A result whose error is a message for the user.
pub type Fallible<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A position in a text file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourcePosition {
    pub line: u32,
    pub column: u32,
    /// The line's text, cut down to what surrounds the column.
    pub excerpt: String,
    /// How many characters of `excerpt` come before the column.
    pub excerpt_column: u32,
}

impl SourcePosition {
    /// Returns the byte of `text` at which this lies, or the nearest that it has.
    pub fn offset_in(&self, text: &str) -> usize {
        let start: usize =
            text.split_inclusive('\n').take(self.line as usize - 1).map(str::len).sum();
        let line = text[start..].chars().take_while(|&c| c != '\n');
        start + line.take(self.column as usize - 1).map(char::len_utf8).sum::<usize>()
    }

    /// Returns two lines for a fixed-width font: the excerpt, and a caret under the column.
    pub fn quote(&self) -> String {
        let start =
            self.excerpt.chars().take(self.excerpt_column as usize).map(char::len_utf8).sum();
        let report = diagnostic::Diagnostic::error().with_label(Label::primary((), start..start));
        let config = Config { chars: Chars::ascii(), ..Config::default() };
        let file = SimpleFile::new("", &self.excerpt);
        let drawn = term::emit_into_string(&config, &file, &report).or_log("quote a line");
        // After three lines of heading, codespan draws the excerpt as line 1, and then the carets.
        let mut lines = drawn.iter().flat_map(|text| text.lines()).skip(3);
        let [source, carets] =
            [(); 2].map(|()| lines.next().and_then(|it| it.get(1..)).unwrap_or(""));
        let gutter = " ".repeat(self.line.to_string().len());
        // There must be exactly one caret, even under a wide character or one with no width.
        format!("{}{source}\n{gutter}{}^", self.line, carets.trim_end_matches('^'))
    }
}

/// A file, as the user would name it, and perhaps a position in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub position: Option<SourcePosition>,
}

impl Place {
    pub fn from_path(path: &Path) -> Self {
        Self { file: path.display().to_string(), position: None }
    }

    pub fn error(&self, message: impl fmt::Display) -> Diagnostic {
        Diagnostic { place: Some(self.clone()), ..Diagnostic::error(message) }
    }

    pub fn warning(&self, message: impl fmt::Display) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(message) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.position {
            Some(position) => write!(f, "{}:{}:{}", self.file, position.line, position.column),
            None => f.write_str(&self.file),
        }
    }
}

/// An error or a warning for the user, with the place that it is about, if any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub place: Option<Place>,
    pub message: String,
    /// The errors that were found along with this one. They have none of their own.
    pub further: Box<[Self]>,
}

impl Diagnostic {
    pub fn error(message: impl fmt::Display) -> Self {
        Self {
            severity: Severity::Error,
            place: None,
            message: message.to_string(),
            further: Box::default(),
        }
    }

    pub fn warning(message: impl fmt::Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Returns the first of `all`, with the rest as its further errors.
    pub fn joined(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut all = all.into_iter().flat_map(Self::each);
        let first = all.next()?;
        Some(Self { further: all.collect(), ..first })
    }

    /// Returns this message alone, and then each of its further errors.
    pub fn each(mut self) -> impl Iterator<Item = Self> {
        let further = std::mem::take(&mut self.further);
        [self].into_iter().chain(further)
    }

    /// Gives the message this place, unless it already has one.
    pub fn or_at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| place.clone());
        self
    }

    pub fn position(&self) -> Option<&SourcePosition> {
        self.place.as_ref()?.position.as_ref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.severity {
            Severity::Error => "error: ",
            Severity::Warning => "warning: ",
        })?;
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        self.position().map_or(Ok(()), |position| write!(f, "\n{}", position.quote()))?;
        self.further.iter().try_for_each(|error| write!(f, "\n{error}"))
    }
}

impl std::error::Error for Diagnostic {}

pub trait Logged<T> {
    /// Logs an error as "Could not `what`". Use it for a failure that changes nothing for the user.
    fn or_log(self, what: &str) -> Option<T>;
}

impl<T, E: fmt::Display> Logged<T> for Result<T, E> {
    fn or_log(self, what: &str) -> Option<T> {
        self.inspect_err(|cause| log::warn!("Could not {what}: {cause}")).ok()
    }
}

/// Returns ``" Did you mean `x`?"`` for the candidate nearest to a misspelt name, or an empty
/// string if none is near. About a third of the letters may be wrong.
pub fn suggestion<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let wrong: String = wrong.to_lowercase().chars().take(100).collect();
    let allowed_edits = (wrong.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name))
        .filter(|(edits, _)| *edits <= allowed_edits)
        .min()
        .map(|(_, name)| format!(" Did you mean `{name}`?"))
        .unwrap_or_default()
}
