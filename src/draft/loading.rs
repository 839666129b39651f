//! Loads a figure from its knob file and from the knob files that it extends and includes.

use indexmap::IndexMap;

use super::missing_names::is_for_fitting;
use super::{Figure, FigureFiles, FileOrigin, SourcePath};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::knob::file::{KnobFile, PlacedString};
use crate::knob::name::QualifiedName;
use crate::knob::{self, KnobEntry, KnobIndex, KnobKind};
use crate::limits::{CURVES, KNOB_FILES};

/// The sources that a figure lists, each with the origin of the knob file that lists it, and where.
type SourceList = IndexMap<SourcePath, (FileOrigin, Place)>;

struct FigureLoader<'a, F> {
    files: &'a F,
    /// The names of the knob files that are being read, outermost first, for finding a cycle.
    ancestry: Vec<String>,
    files_read: usize,
    /// Whether the outermost figure is to be worn.
    is_part: bool,
}

/// A figure without the texts of its sources, which `includes` does not need.
#[derive(Default)]
struct PartlyLoaded {
    figure: Figure,
    sources: SourceList,
    /// The defaults that may name a keyed clip, and so can be set only once those have been added.
    clip_defaults: Vec<KnobEntry>,
}

impl<F: FigureFiles> FigureLoader<'_, F> {
    fn load(&mut self, name: &str) -> Fallible<PartlyLoaded> {
        if self.ancestry.iter().any(|earlier| earlier == name) {
            let circle = format!("{} -> {name}", self.ancestry.join(" -> "));
            let message = format!("These knob files go round in a circle: {circle}.");
            return Err(Diagnostic::error(message));
        }
        self.files_read += 1;
        if self.files_read > KNOB_FILES {
            let message =
                format!("A figure may extend and include at most {KNOB_FILES} knob files.");
            return Err(Diagnostic::error(message));
        }
        self.ancestry.push(name.into());

        let is_part = self.is_part && self.ancestry.len() == 1;
        let stored = if is_part { self.files.part_file(name) } else { self.files.knob_file(name) }?;
        let mut inherited = PartlyLoaded::default();
        let file = KnobFile::parse_extending(&stored.file, |parent| {
            inherited = self.load_referenced(parent)?;
            Ok(std::mem::take(&mut inherited.figure.settings))
        })?;
        let PartlyLoaded { mut figure, mut sources, mut clip_defaults } = inherited;
        figure.lineage.insert(0, name.into());
        // A source that the parent lists too keeps its position, but is looked for beside this file.
        for source in file.sources {
            let path = SourcePath::new(&source.name).map_err(|cause| source.place.error(cause))?;
            sources.insert(path, (stored.origin, source.place));
        }
        figure.name = name.into();
        figure.title = file.title.map_or_else(|| knob::name::label(name), |title| title.name);
        figure.settings = file.settings;
        figure.knob_files.shift_insert(0, name.into(), stored);
        if !file.materials.is_empty() {
            figure.materials = file.materials;
        }
        for included in &file.includes {
            figure.include(self.load_referenced(included)?.figure)?;
        }
        figure.knobs.extend(file.knobs.into_iter().map(|declaration| declaration.knob));
        figure.check_knob_count()?;
        let may_name_a_clip = |entry: &KnobEntry| match figure.clip_knob_index() {
            Some(index) => knob::name::same(&figure.knobs[index].name, &entry.name),
            None => entry.name == "pose" && knob::find(&figure.knobs, &entry.name).is_none(),
        };
        let (for_clips, defaults): (Vec<_>, _) =
            file.defaults.into_iter().partition(may_name_a_clip);
        clip_defaults.extend(for_clips);
        figure.set_defaults(defaults)?;
        if let Some(knob) = figure.first_curve_over_limit() {
            return Err(knob.declared.error(format!("A figure may have at most {CURVES} curves.")));
        }
        self.ancestry.pop();
        Ok(PartlyLoaded { figure, sources, clip_defaults })
    }

    /// Loads a figure that `extends` or `includes` names. An error with no place gets that name's.
    fn load_referenced(&mut self, figure: &PlacedString) -> Fallible<PartlyLoaded> {
        self.load(&figure.name).map_err(|error| error.or_at(&figure.place))
    }
}

impl Figure {
    /// Loads a figure without any of the parts that it wears. A part is loaded for its `wearer`.
    pub(super) fn load_undressed(
        name: &str,
        wearer: Option<&Self>,
        files: &impl FigureFiles,
    ) -> Fallible<Self> {
        let (is_part, form) = (wearer.is_some(), wearer.map(Self::form).transpose()?.flatten());
        // Even a built-in garment takes its dress form from the user's folder, if that has it.
        let read = |origin, path: &SourcePath| match origin {
            FileOrigin::BuiltIn if path.is_other_form() => files.source(FileOrigin::Folder, path),
            _ => files.source(origin, path),
        };
        let PartlyLoaded { mut figure, sources, clip_defaults } =
            FigureLoader { files, ancestry: Vec::new(), files_read: 0, is_part }.load(name)?;
        for (path, (origin, place)) in sources {
            let path = path.on_form(form.as_ref());
            let source = read(origin, path).map_err(|error| error.or_at(&place))?;
            figure.sources.insert(path.clone(), source);
        }
        figure.give_way_to_own_names();
        let missing = figure.add_library(form.as_ref(), |origin, path| read(origin, path).ok());
        let lacks_form = figure.is_fitted() && missing.iter().any(|name| is_for_fitting(name));
        if let Some(form) = form.as_ref().filter(|_| lacks_form) {
            read(FileOrigin::Folder, form)?;
        }
        figure.find_unlisted(&missing, files);
        figure.add_clips(files);
        figure.set_knob_defaults(&clip_defaults)?;
        figure.check_names()?;
        Ok(figure)
    }

    /// Returns the path of the dress form that its knob files name.
    fn form(&self) -> Fallible<Option<SourcePath>> {
        let at_name = |name: &String| {
            SourcePath::of_form(name).map_err(|cause| self.place_of_string(name).error(cause))
        };
        self.settings.form.as_ref().map(at_name).transpose()
    }

    /// Adds the knobs of `other`. A knob that both have from one declaration takes `other`'s default.
    fn include(&mut self, other: Self) -> Fallible<()> {
        let lookup = KnobIndex::new(&self.knobs);
        let namesakes: Vec<_> = other.knobs.iter().map(|knob| lookup.find(&knob.name)).collect();
        for (knob, namesake) in other.knobs.into_iter().zip(namesakes) {
            match namesake.map(|index| &mut self.knobs[index]) {
                Some(own) if own.name == knob.name && own.declared == knob.declared => {
                    own.default = knob.default;
                }
                _ => self.knobs.push(knob),
            }
        }
        self.knob_files.extend(other.knob_files);
        self.check_knob_count()
    }

    /// Applies a knob file's `defaults`. Those for a part's knobs are kept until the part is put on.
    fn set_defaults(&mut self, defaults: Vec<KnobEntry>) -> Fallible<()> {
        let (for_parts, own): (Vec<_>, _) = defaults
            .into_iter()
            .partition(|entry| QualifiedName::parse(&entry.name).part.is_some());
        self.outfit.part_defaults.extend(for_parts);
        self.set_knob_defaults(&own)
    }

    /// Makes each entry's value the default of the knob that it names, which must exist. A slider's range grows to hold it.
    pub(super) fn set_knob_defaults(&mut self, entries: &[KnobEntry]) -> Fallible<()> {
        let lookup = KnobIndex::new(&self.knobs);
        let indexes = entries.iter().map(|entry| self.find_knob(&lookup, entry));
        let indexes = indexes.collect::<Fallible<Vec<_>>>()?;
        for (KnobEntry { value, place, .. }, index) in entries.iter().zip(indexes) {
            let knob = &mut self.knobs[index];
            let refusal = |cause| place.error(format!("The default of `{}`: {cause}.", knob.name));
            knob.default = knob.kind.accept(value).map_err(refusal)?;
            if let KnobKind::Number { span, .. } | KnobKind::Integer { span } = &mut knob.kind
                && let Some(default) = knob.default.as_number()
            {
                (span.min, span.max) = (span.min.min(default), span.max.max(default));
            }
        }
        Ok(())
    }
}
