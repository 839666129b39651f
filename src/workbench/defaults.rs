//! Writes a draft's values into its knob file as the defaults, and changes nothing else there.

use std::collections::HashMap;
use std::ops::Range;

use ron::value::RawValue;

use super::{BUILT_IN_IS_FIXED, WorkbenchFolder, WriteReport};
use crate::diagnostic::{Fallible, Place};
use crate::draft::{Draft, FileOrigin};
use crate::knob::curve::{Curve, Point};
use crate::knob::{self, Value, file::KnobFile};
use crate::limits;
use crate::ron_file::{self, RonFile, quoted};
use crate::text::{self, TextFile};

impl WorkbenchFolder {
    /// Makes the values of `draft` its figure's defaults, and returns how many changed.
    pub fn make_defaults(&self, draft: &Draft) -> Fallible<(usize, WriteReport)> {
        // The figure is loaded again, since its file may have been edited after the draft was made.
        let figure = self.figure(&draft.figure.name)?;
        // A part that is shown on a wearer stores only the values of its own knobs.
        let (figure, draft) = match draft.figure.own_piece() {
            0 => (figure, draft),
            own => (figure.undressed().clone().into(), &draft.piece(own)),
        };
        if figure.knob_files[0].origin != FileOrigin::Folder {
            return Err(figure.place().error(BUILT_IN_IS_FIXED));
        }
        let path = self.locate_knob_file(&figure.name)?;
        let bytes = text::read_bytes(&path, limits::TEXT_BYTES)?;
        let text = TextFile::decode(Place::from_path(&path).file, &bytes);
        let file = KnobFile::parse(&text)?;

        let (mut edits, mut added) = (Vec::new(), Vec::new());
        let wanted = Draft::new(&figure, &draft.values());
        let knob_index = knob::KnobIndex::new(&figure.knobs);
        let declared =
            file.knobs.iter().map(|declared| (&declared.knob.name, &declared.default_range));
        let overridden = file.defaults.iter().map(|entry| (&entry.name, &entry.value_range));
        // An entry in `defaults` overrides the knob's declaration, so it comes later and wins.
        let ranges: HashMap<usize, &Range<usize>> = declared
            .chain(overridden)
            .filter_map(|(name, range)| Some((knob_index.find(name)?, range)))
            .collect();
        for (index, (knob, value)) in wanted.knobs().enumerate() {
            match ranges.get(&index).copied() {
                _ if *value == knob.default => {}
                Some(at) => edits.push((at.clone(), value_text(value, &text.text[at.clone()]))),
                None => added.push(format!("{}: {value}", quoted(&knob.name))),
            }
        }
        let changed = edits.len() + added.len();
        edits.extend(defaults_insertion(&file, &text.text, &added));
        edits.sort_by_key(|(range, _)| range.start);

        let spliced = text::splice(&bytes, &edits);
        KnobFile::parse(&TextFile::decode(text.label, &spliced))?;
        Ok((changed, self.write_revisions(&[(&path, &spliced)])?))
    }
}

/// Returns `value` as RON, laid out as far as possible like the text `old` that it replaces.
fn value_text(value: &Value, old: &str) -> String {
    match value {
        Value::Curve(curve) => curve_in_place_of(curve, old).unwrap_or_else(|| value.to_string()),
        _ => value.to_string(),
    }
}

/// Rewrites the list of points `old` as `curve`. Unchanged points keep their text, and the comments
/// and line breaks between points stay.
fn curve_in_place_of(curve: &Curve, old: &str) -> Option<String> {
    let file = TextFile::new(String::new(), old);
    let (ron, new) = (RonFile(&file), curve.points());
    let raws: Vec<&RawValue> = ron_file::options().from_str(&file.text).ok()?;
    let is_same = |(raw, point): &(&&RawValue, &Point)| {
        ron.parse::<(f64, f64)>(raw).is_ok_and(|old| old == (point.x, point.y))
    };
    // The last `unchanged_tail` points are left alone. Before them, the first `paired` old points
    // are matched with new ones by index; further old ones are deleted, or new ones inserted.
    let shared = raws.len().min(new.len());
    let equal_tail = raws.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
    let unchanged_tail = equal_tail.min(shared.checked_sub(1)?);
    let text =
        |points: &[Point]| points.iter().map(Point::to_string).collect::<Vec<_>>().join(", ");
    let mut result = file.text.to_string();
    // Editing from the end keeps the earlier ranges valid.
    for (index, raw) in raws.iter().enumerate().take(raws.len() - unchanged_tail).rev() {
        let (range, paired) = (ron.range(raw), shared - unchanged_tail);
        if index >= paired {
            let comma = result[..range.start].trim_end().strip_suffix(',')?.len();
            result.replace_range(comma..range.end, "");
        } else if index == paired - 1 && new.len() > shared {
            result.replace_range(range, &text(&new[index..new.len() - unchanged_tail]));
        } else if !is_same(&(raw, &new[index])) {
            result.replace_range(range, &new[index].to_string());
        }
    }
    Some(result)
}

/// Returns the edit that adds `entries` for inherited knobs to the `defaults` map, or makes one.
fn defaults_insertion(
    file: &KnobFile,
    text: &str,
    entries: &[String],
) -> Option<(Range<usize>, String)> {
    let joined =
        |gap: &str| entries.iter().map(|entry| format!("{gap}{entry},")).collect::<String>();
    let own_lines = joined("\n        ");
    let (at, inserted) = match &file.defaults_range {
        Some(map) if text[map.clone()].contains('\n') => (map.start + 1, own_lines),
        Some(map) => (map.start + 1, joined(" ")),
        None => (
            file.extends.as_ref().map_or(file.version_end, |parent| parent.range.end),
            format!(",\n    defaults: {{{own_lines}\n    }}"),
        ),
    };
    (!entries.is_empty()).then_some((at..at, inserted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_keeps_its_lines_and_comments() {
        let old = "[\n  (0, .5), (1, 1), // hip\n  (2, 1), (3, 0),\n]";
        let rewritten = |points: &[(f64, f64)]| {
            let points = points.iter().map(|&(x, y)| Point { x, y }).collect();
            value_text(&Value::Curve(Curve::new(points).unwrap()), old)
        };
        let [a, b, c, d] = [(0.0, 0.5), (1.0, 1.0), (2.0, 1.0), (3.0, 0.0)];
        assert_eq!(rewritten(&[a, b, (2.0, 0.7), d]), old.replace("(2, 1)", "(2.0, 0.7)"));
        assert_eq!(
            rewritten(&[a, b, c, (2.5, 0.1), d]),
            old.replace("(2, 1)", "(2.0, 1.0), (2.5, 0.1)")
        );
        assert_eq!(rewritten(&[a, c, d]), old.replace(", (1, 1)", ""));
        assert_eq!(rewritten(&[b, c, d]), old.replace("(0, .5), (1, 1)", "(1.0, 1.0)"));
    }
}
