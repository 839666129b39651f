//! Lists a source in a knob file, and makes that source if it is missing.

use ron::value::RawValue;
use serde::Deserialize;

use super::new_knob::list_insertion;
use super::{BUILT_IN_IS_FIXED, WorkbenchFolder, WriteReport, check_new_name};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::SourcePath;
use crate::knob::file::KnobFile;
use crate::limits;
use crate::ron_file::{RonFile, quoted};
use crate::text::{self, TextFile};

const NEW_SOURCE: &str = "// The figure's other sources can use all that is declared here.\n";

#[derive(Deserialize)]
struct RawSources<'a> {
    #[serde(borrow)]
    version: &'a RawValue,
    sources: Option<&'a RawValue>,
}

impl WorkbenchFolder {
    pub fn add_source(&self, figure: &str, source: &SourcePath) -> Fallible<WriteReport> {
        let (knob_path, path) = (self.locate_knob_file(figure)?, self.source_path(source));
        if !knob_path.is_file() {
            return Err(Diagnostic::error(BUILT_IN_IS_FIXED));
        }
        let is_new = path.symlink_metadata().is_err();
        source.as_str().split('/').filter(|_| is_new).try_for_each(check_new_name)?;
        let bytes = text::read_bytes(&knob_path, limits::TEXT_BYTES)?;
        let text = TextFile::decode(Place::from_path(&knob_path).file, &bytes);
        if KnobFile::parse(&text)?
            .sources
            .iter()
            .any(|it| SourcePath::new(&it.name).is_ok_and(|it| it == *source))
        {
            return match is_new {
                true => self.write_revisions(&[(&path, NEW_SOURCE.as_bytes())]),
                false => Err(Diagnostic::error(format!("The figure lists {source} already."))),
            };
        }
        let (file, entry) = (RonFile(&text), quoted(source.as_str()));
        let RawSources { version, sources } = file.root(u32::MAX)?;
        let insertion = |at: usize, text: String| vec![(at..at, text)];
        let listed =
            sources.map(|list| file.parse::<Vec<&RawValue>>(list)).transpose()?.unwrap_or_default();
        let edits = match (sources, listed.first().zip(listed.last())) {
            (None, _) => insertion(file.range(version).end, format!(",\n    sources: [{entry}]")),
            // In GLSL, a function must come before its callers.
            (_, Some((first, _))) if source.is_glsl() && !is_new => {
                insertion(file.range(first).start, format!("{entry}, "))
            }
            (Some(list), Some((_, last))) if !list.get_ron().trim().contains('\n') => {
                insertion(file.range(last).end, format!(", {entry}"))
            }
            (Some(list), _) => list_insertion(file, list, &entry, "    ")?,
        };
        let knobs = text::splice(&bytes, &edits);
        KnobFile::parse(&TextFile::decode(&text.label, &knobs))?;
        let files = [(knob_path.as_path(), &knobs[..]), (&path, NEW_SOURCE.as_bytes())];
        self.write_revisions(&files[..if is_new { 2 } else { 1 }])
    }
}
