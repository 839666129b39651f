//! Turns a number or a colour in a source into a knob. The source and the knob file are both
//! written, or neither is.

use std::ops::Range;

use ron::value::RawValue;
use serde::Deserialize;

use super::{BUILT_IN_IS_FIXED, WorkbenchFolder, WriteReport};
use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};
use crate::draft::{Figure, FileOrigin, SourcePath};
use crate::knob::{self, Value, file::KnobFile};
use crate::lexer;
use crate::limits;
use crate::program::literal::{SourceLiteral, replaced};
use crate::ron_file::{RonFile, quoted};
use crate::text::{self, TextFile};

/// The label of the group that new knobs go into.
const GROUP: &str = "From the code";

/// A request to replace `literal` in `source` with a knob called `name`.
pub struct NewKnob<'a> {
    pub name: &'a str,
    pub source: &'a SourcePath,
    /// The source's text as the user sees it, which may not be saved yet.
    pub text: &'a str,
    pub literal: &'a SourceLiteral,
}

impl WorkbenchFolder {
    /// Adds the knob to the knob file that lists the source, so that every figure that inherits
    /// the source has it. Returns that file's place.
    pub fn make_knob(&self, figure: &Figure, new: &NewKnob) -> Fallible<(Place, WriteReport)> {
        let name = knob::name::clean(new.name);
        if let Some(reason) = knob::name::why_invalid(&name) {
            let message = format!("A knob cannot be called `{name}`: {reason}.");
            return Err(Diagnostic::error(message));
        }
        let source_path = self.source_path(new.source);
        let source_bytes = text::read_bytes(&source_path, limits::TEXT_BYTES)?;
        if TextFile::decode("", &source_bytes).text != figure.sources[new.source].file.text {
            let message = "This file has just changed. Try again.";
            return Err(Place::from_path(&source_path).error(message));
        }
        // A knob that is named after the `const` that holds the literal replaces that declaration.
        let constant =
            new.literal.enclosing_constant(new.text).filter(|(declared, _)| *declared == name);
        let source = match &constant {
            Some((_, whole)) => {
                let line_end = usize::from(new.text[whole.end..].starts_with('\n'));
                [&new.text[..whole.start], &new.text[whole.end + line_end..]].concat()
            }
            None => replaced(new.text, new.literal.range.clone(), &name),
        };
        let owner = source_owner(figure, new.source)?;
        for user in self.figures_using(new.source) {
            if !user.knob_files.contains_key(owner) {
                return Err(user.place().error(format!(
                    "`{}` uses this source too, and would lack the knob. Give it a copy of its own first.",
                    user.name
                )));
            }
            let is_taken = knob::find(&user.knobs, &name).is_some()
                || (constant.is_none() && sources_mention(&user, new, &name));
            if is_taken {
                let message =
                    format!("`{name}` is in use in `{}`. Choose another name.", user.name);
                return Err(Diagnostic::error(message));
            }
        }

        let knob_path = self.locate_knob_file(owner)?;
        let knob_bytes = text::read_bytes(&knob_path, limits::TEXT_BYTES)?;
        let file = TextFile::decode(Place::from_path(&knob_path).file, &knob_bytes);
        let knobs = text::splice(
            &knob_bytes,
            &knob_insertion(&file, &declaration(&name, &new.literal.value))?,
        );
        KnobFile::parse(&TextFile::decode(&file.label, &knobs))?;
        let source = text::with_line_ends_of(&source_bytes, &source);
        let files = [(source_path.as_path(), source.as_bytes()), (&knob_path, &knobs)];
        Ok((file.whole(), self.write_revisions(&files)?))
    }

    /// Returns the figures that use the folder's own file `source`.
    fn figures_using(&self, source: &SourcePath) -> impl Iterator<Item = std::sync::Arc<Figure>> {
        let (figures, folder) = (self.figure_names().into_iter(), self.without_carried());
        let figures =
            figures.filter_map(move |name| folder.figure(&name).or_log("look into a figure"));
        figures.filter(|figure| {
            figure.sources.get(source).is_some_and(|own| own.origin == FileOrigin::Folder)
        })
    }
}

/// Follows `extends` up from `figure`, and returns the name of the last knob file on the way that
/// is the user's own and lists `source`.
fn source_owner<'a>(figure: &'a Figure, source: &SourcePath) -> Fallible<&'a str> {
    let (mut next, mut owner) = (figure.knob_files.first(), None);
    while let Some((name, stored)) = next {
        let file = KnobFile::parse(&stored.file)?;
        let mut listed = file.sources.iter().filter_map(|each| SourcePath::new(&each.name).ok());
        if stored.origin == FileOrigin::Folder && listed.any(|path| path == *source) {
            owner = Some(name.as_str());
        }
        next = file.extends.and_then(|parent| figure.knob_files.get_key_value(&parent.name));
    }
    owner.ok_or_else(|| figure.place().error(BUILT_IN_IS_FIXED))
}

/// Whether the code of `figure` has the word `name`. A local of that name would hide the knob, and
/// a top-level declaration would clash with it.
fn sources_mention(figure: &Figure, new: &NewKnob, name: &str) -> bool {
    let texts = figure.sources.iter();
    let mut texts =
        texts.map(|(path, own)| if path == new.source { new.text } else { &own.file.text });
    texts.any(|text| lexer::code(text).any(|token| token.text == name))
}

/// Returns the knob's entry in RON. A number's range runs from 0 to twice its value.
fn declaration(name: &str, value: &Value) -> String {
    let head = format!("name: {}, default: {value}", quoted(name));
    match *value {
        Value::Number(0.0) => format!("Number({head}, min: -1.0, max: 1.0)"),
        Value::Number(number) => {
            let [min, max] = [f64::min, f64::max].map(|end| Value::Number(end(0.0, 2.0 * number)));
            format!("Number({head}, min: {min}, max: {max})")
        }
        _ => format!("Color({head})"),
    }
}

/// Ranges of a text, in order, each with its replacement.
type Splices = Vec<(Range<usize>, String)>;

/// Returns the edits that add `declaration` to [`GROUP`], and that make the group if it is missing.
fn knob_insertion(text: &TextFile, declaration: &str) -> Fallible<Splices> {
    #[derive(Deserialize)]
    struct RawKnobFile<'a> {
        #[serde(borrow)]
        groups: Option<&'a RawValue>,
        sources: &'a RawValue,
    }
    #[derive(Deserialize)]
    struct RawGroup<'a> {
        label: String,
        #[serde(borrow)]
        knobs: &'a RawValue,
    }
    let file = RonFile(text);
    let RawKnobFile { groups, sources } = file.root(u32::MAX)?;
    let group =
        format!("(label: {}, knobs: [\n            {declaration},\n        ])", quoted(GROUP));
    let Some(groups) = groups else {
        let end = file.range(sources).end;
        return Ok(vec![(end..end, format!(",\n    groups: [\n        {group},\n    ]"))]);
    };
    match file.parse::<Vec<RawGroup>>(groups)?.iter().rfind(|group| group.label == GROUP) {
        Some(own) => list_insertion(file, own.knobs, declaration, "        "),
        None => list_insertion(file, groups, &group, "    "),
    }
}

/// Returns the edits that put `entry` on a line of its own at the end of `list`, whose closing
/// bracket is indented by `indent`.
pub(super) fn list_insertion(
    file: RonFile,
    list: &RawValue,
    entry: &str,
    indent: &str,
) -> Fallible<Splices> {
    let (text, close) = (&file.0.text, file.range(list).end - 1);
    let last_end = file.parse::<Vec<&RawValue>>(list)?.last().map(|last| file.range(last).end);
    let lacks_comma = last_end.filter(|&end| lexer::code(&text[end..close]).next().is_none());
    let mut edits: Splices = lacks_comma.map(|end| (end..end, ",".into())).into_iter().collect();
    edits
        .push((text[..close].trim_end().len()..close, format!("\n{indent}    {entry},\n{indent}")));
    Ok(edits)
}
