//! Writes a draft's values into its knob file as the defaults, and changes nothing else there.

use std::ops::Range;

use super::Workbench;
use super::save::{self, Previous};
use crate::diagnostic::{Fallible, Place};
use crate::draft::{Draft, Origin};
use crate::knob::{self, file::KnobFile};
use crate::limits;
use crate::ron_file::quoted;
use crate::text::{self, TextFile};

impl Workbench {
    /// Returns how many defaults changed.
    pub fn make_defaults(&self, draft: &Draft) -> Fallible<usize> {
        let path = self.knob_path(&draft.figure.name);
        // The file may have been edited since the draft was made.
        let figure = self.figure(&draft.figure.name)?;
        if figure.knob_files[0].origin != Origin::Folder {
            let message = "A built-in figure cannot be changed. Make a copy of it to edit first.";
            return Err(figure.place().error(message));
        }
        let bytes = text::read_bytes(&path, limits::TEXT_BYTES)?;
        let text = TextFile::new(Place::of_path(&path).file, &text::decode(&bytes));
        let file = KnobFile::parse(&text)?;

        let mut edits = Vec::new();
        let mut added = Vec::new();
        let wanted = Draft::new(&figure, &draft.values());
        for (index, (knob, value)) in wanted.knobs().enumerate() {
            let overridden = file
                .defaults
                .iter()
                .rfind(|set| knob::find(&figure.knobs, &set.name) == Some(index));
            let declared = file.knobs.iter().find(|declared| declared.knob.name == knob.name);
            let range = overridden.map(|set| &set.value_range);
            match range.or(declared.map(|declared| &declared.default_range)) {
                _ if *value == knob.default => {}
                Some(range) => edits.push((range.clone(), value.to_string())),
                None => added.push(format!("{}: {value}", quoted(&knob.name))),
            }
        }
        let changed = edits.len() + added.len();
        edits.extend(insertion(&file, &text.text, &added));
        edits.sort_by_key(|(range, _)| range.start);

        let spliced = text::splice(&bytes, &edits);
        KnobFile::parse(&TextFile::new(text.label, &text::decode(&spliced)))?;
        save::write(&path, &spliced, Previous::Keep)?;
        Ok(changed)
    }
}

/// The edit that adds `entries`, for inherited knobs, to the `defaults` map.
fn insertion(file: &KnobFile, text: &str, entries: &[String]) -> Option<(Range<usize>, String)> {
    let each = |gap: &str| entries.iter().map(|entry| format!("{gap}{entry},")).collect::<String>();
    let own_lines = each("\n        ");
    let (at, inserted) = match &file.defaults_range {
        Some(map) if text[map.clone()].contains('\n') => (map.start + 1, own_lines),
        Some(map) => (map.start + 1, each(" ")),
        None => (
            file.extends.as_ref().map_or(file.version_end, |parent| parent.range.end),
            format!(",\n    defaults: {{{own_lines}\n    }}"),
        ),
    };
    (!entries.is_empty()).then_some((at..at, inserted))
}
