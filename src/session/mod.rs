//! A *session* is an artist's work on one figure: its knob values, the parts (such as a helmet)
//! that it wears, the settings for viewing and exporting it, and its takes.
//!
//! - A *draft* is a figure together with a value for each of its knobs.
//! - A *take* is a named snapshot of a draft. It includes the texts of the figure's files, so that
//!   it always draws the same.
//! - The *before* is the take with which the current draft is compared.
//! - The *line-up* lists other figures that are shown beside the session's own.
//! - A *shared* session *carries* copies of all the files that it needs, so that it can be sent
//!   alone.
//!
//! `read` parses a session file, this file edits the result, and `write` turns it back into text.
//! `swatches` has the knobs that follow a game's colours, and `comments` the remarks from a review.
//! None of them touches the disk; `workbench` does that.

mod comments;
mod comparison;
mod packing;
mod read;
mod swatches;
mod write;

use std::collections::HashSet;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Fallible, suggestion};
use crate::draft::{Draft, FrozenFiles, changes};
use crate::knob::Values;
use crate::knob::shape::Shape;
use crate::knob::wearing::Wear;
use crate::limits;
use crate::view::{AnimationsByKnob, Settings};
pub use comments::Comment;
#[cfg(feature = "cli")]
pub use comments::{CommentView, ReviewPicture};
#[cfg(feature = "window")]
pub use comparison::CompareMode;
pub use comparison::{CompareSettings, LineUpMember};
pub use read::ParsedSession;

/// The newest version of the session file. Version 2 adds `packed_texts` and `follows_defaults`, and a session that
/// has neither is written as version 1.
const VERSION: u32 = 2;

/// The contents of a session file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    /// The figure's name.
    pub figure: String,
    /// The parts that are worn in addition to those in the figure's knob file.
    pub wears: Vec<Wear>,
    /// The shapes that were made by hand. `values` may hold newer numbers for them.
    pub shapes: Vec<Shape>,
    pub note: String,
    pub settings: Settings,
    /// The knob values by name. A knob that is left out has its default. Values that fit no knob
    /// are kept, and saved again.
    pub values: Values,
    /// Whether a save leaves out the knobs that are at their defaults, so that they follow later changes of those.
    pub follows_defaults: bool,
    pub takes: Vec<Take>,
    /// The name of the take to compare against.
    pub before: Option<String>,
    /// The artist's way of comparing, or `None` if they have never chosen one.
    pub compare: Option<CompareSettings>,
    pub line_up: Vec<LineUpMember>,
    /// The files that a shared session carries. Other sessions have none.
    pub carried: Option<Arc<CarriedFiles>>,
    /// What readers of a review page have said.
    pub comments: Vec<Comment>,
}

/// All that a shared session needs from its sender's folder. These win over the receiver's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CarriedFiles {
    /// The files of the figure and its parts.
    pub figure: FrozenFiles,
    /// A snapshot of each other session that the line-up or the meadow's herds refer to, under the
    /// name by which they refer to it.
    pub sessions: Vec<Take>,
    /// The files of the *ground*, which paints the terrain in the meadow view.
    pub ground: FrozenFiles,
}

impl CarriedFiles {
    /// Carries a figure's files and nothing else.
    pub fn for_figure(figure: FrozenFiles) -> Arc<Self> {
        Arc::new(Self { figure, ..Self::default() })
    }
}

/// A named snapshot of a draft. All that it needs is stored in its session's file.
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    pub name: String,
    pub draft: Draft,
}

impl Take {
    /// Whether both takes draw the same, whatever they are called and wherever they were read from.
    fn has_same_contents(&self, other: &Self) -> bool {
        let (own, others) = (&self.draft.figure, &other.draft.figure);
        (&own.name, &own.outfit.added) == (&others.name, &others.outfit.added)
            && self.draft.values() == other.draft.values()
            && self.draft.added_shapes() == other.draft.added_shapes()
            && FrozenFiles::from_draft(&self.draft)
                .has_same_texts(&FrozenFiles::from_draft(&other.draft))
    }
}

impl Session {
    /// A session with the figure's default values and the default settings.
    pub fn for_figure(figure: &str) -> Self {
        Self { figure: figure.into(), ..Self::default() }
    }

    /// Finds a take by its name. The error lists the takes that there are.
    pub fn take(&self, name: &str) -> Fallible<&Take> {
        self.takes.iter().find(|take| take.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.takes.iter().map(|take| take.name.as_str()).collect();
            let hint = suggestion(name, names.iter().copied());
            let list = if names.is_empty() { "none".into() } else { names.join(", ") };
            Diagnostic::error(format!("There is no take `{name}`.{hint} This session has: {list}."))
        })
    }

    pub fn before_take(&self) -> Option<&Take> {
        self.take(self.before.as_ref()?).ok()
    }

    /// The artist's way of comparing. Until they choose one, comparing is on if there is a before.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn comparing(&self) -> CompareSettings {
        self.compare.unwrap_or(CompareSettings {
            is_on: self.before.is_some(),
            ..CompareSettings::default()
        })
    }

    /// Keeps `draft` as a new take, makes that the before, and turns comparing on.
    pub fn pin(&mut self, draft: &Draft) {
        self.before = Some(self.add_take("before", draft));
        self.compare.iter_mut().for_each(|compare| compare.is_on = true);
    }

    /// Adds a take, called `wanted` or else `wanted 2` and so on, and returns its name.
    pub fn add_take(&mut self, wanted: &str, draft: &Draft) -> String {
        let names: HashSet<&str> = self.takes.iter().map(|take| take.name.as_str()).collect();
        let name = unused_name(wanted, " ", |name| names.contains(name));
        self.takes.push(Take { name: name.clone(), draft: draft.clone() });
        name
    }

    /// Returns this session with the takes of `earlier`, which it is about to replace, ahead of its
    /// own. An earlier take whose name is in use is dropped if another take has the same contents,
    /// and otherwise gets a number. The earlier comments are kept too.
    pub fn with_takes_of(&self, earlier: &Self) -> Self {
        let mut merged = Self { takes: Vec::new(), ..self.clone() };
        for take in &earlier.takes {
            let all = || self.takes.iter().chain(&earlier.takes).chain(&merged.takes);
            let is_name_taken = self.take(&take.name).is_ok();
            let is_copy =
                |other: &Take| !std::ptr::eq(other, take) && other.has_same_contents(take);
            let name = match is_name_taken {
                true if all().any(is_copy) => continue,
                true => unused_name(&take.name, " ", |name| all().any(|other| other.name == name)),
                false => take.name.clone(),
            };
            if self.before.is_none() && earlier.before.as_ref() == Some(&take.name) {
                merged.before = Some(name.clone());
            }
            merged.takes.push(Take { name, draft: take.draft.clone() });
        }
        merged.takes.extend(self.takes.iter().cloned());
        let unheard = earlier.comments.iter().filter(|it| !self.comments.contains(it));
        merged.comments.extend(unheard.take(limits::COMMENTS - self.comments.len()).cloned());
        merged
    }

    /// Changes knobs' names wherever the session uses them. A knob for which `renamed` returns
    /// `None` is dropped.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn rename_knobs(&mut self, renamed: impl Fn(&str) -> Option<String>) {
        let lined_up = self.line_up.iter_mut().filter_map(|member| member.values.as_mut());
        for values in lined_up.chain([&mut self.values]) {
            let entries = std::mem::take(values).into_iter();
            *values = entries.filter_map(|(name, value)| Some((renamed(&name)?, value))).collect();
        }
        let Settings { locked, mesh, pixels, follows, .. } = &mut self.settings;
        *follows = follows.drain(..).filter_map(|(name, it)| Some((renamed(&name)?, it))).collect();
        *locked = locked.iter().filter_map(|name| renamed(name)).collect();
        mesh.morphs = mesh.morphs.iter().filter_map(|name| renamed(name)).collect();
        let each = pixels.sheet.each.take();
        pixels.sheet.each =
            each.and_then(|each| Some(AnimationsByKnob { knob: renamed(&each.knob)?, ..each }));
    }

    /// Updates the line-up and the meadow after another session has been renamed, and returns
    /// whether anything changed. A carried session is this one's own copy, and keeps its name.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn follow_rename(&mut self, old: &str, new: &str) -> bool {
        let carried = self.carried.as_ref().map_or(&[][..], |carried| &carried.sessions);
        let members = self.line_up.iter_mut().filter(|member| member.values.is_none());
        let names = members.map(|member| &mut member.name).chain(&mut self.settings.meadow.company);
        let mut has_changed = false;
        for name in names.filter(|name| carried.iter().all(|copy| copy.name != **name)) {
            if let Some(suffix) = name.strip_prefix(old)
                && (suffix.is_empty() || suffix.starts_with('@'))
            {
                (*name, has_changed) = (format!("{new}{suffix}"), true);
            }
        }
        has_changed
    }

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn rename_take(&mut self, index: usize, name: &str) -> Fallible<()> {
        if self.takes.iter().enumerate().any(|(other, take)| other != index && take.name == name) {
            return Err(Diagnostic::error(format!("Another take is called `{name}`.")));
        }
        if let Some(take) = self.takes.get_mut(index) {
            if self.before.as_ref() == Some(&take.name) {
                self.before = Some(name.into());
            }
            take.name = name.into();
        }
        Ok(())
    }

    /// Stores in this session each knob value of `changed` that differs from the one in `draft`.
    pub fn apply_changes(&mut self, draft: &Draft, changed: &Draft) {
        self.values = changes::apply_changes(&self.values, draft, changed);
    }

    /// Returns this session with a value for every knob of `draft`, as it is saved.
    pub fn with_all_values(&self, draft: &Draft) -> Self {
        let mut saved = Self { values: draft.values_keeping_unused(&self.values), ..self.clone() };
        if self.follows_defaults {
            let usual = HashSet::<&String>::from_iter(
                draft.knobs().filter(|(knob, value)| **value == knob.default).map(|it| &it.0.name),
            );
            saved.values.retain(|name, _| !usual.contains(name));
        }
        for (name, value) in
            self.values.iter().filter(|it| self.settings.follows.contains_key(it.0))
        {
            saved.values.entry(name.clone()).or_insert_with(|| value.clone());
        }
        saved.release_recolored_knobs();
        saved.fold_shapes();
        saved
    }

    /// Gives the session the figure, the parts and the shapes of `draft`.
    pub fn take_figure_of(&mut self, draft: &Draft) {
        (self.figure, self.wears) = (draft.figure.name.clone(), draft.figure.outfit.added.clone());
        self.shapes = draft.added_shapes();
    }
}

/// Returns `wanted`, with `separator` and a number after it if it is in use.
pub fn unused_name(wanted: &str, separator: &str, in_use: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{separator}{number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(|name| !in_use(name)).expect("numbers do not run out")
}
