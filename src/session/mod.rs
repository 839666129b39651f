//! A session: an artist's values for one figure, how they look at it, and the takes that they keep.

mod company;
mod read;
mod write;

use std::collections::HashSet;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Fallible, suggestion};
use crate::draft::{Draft, FrozenFiles, changes};
use crate::knob::Values;
use crate::knob::wearing::Wear;
use crate::view::{Each, Settings};
pub use company::{Comparing, Member, Mode};
pub use read::Opened;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    pub figure: String,
    /// Beside what the figure's knob file has it wear.
    pub wears: Vec<Wear>,
    pub note: String,
    pub settings: Settings,
    /// A knob that is left out takes its default. Values that fit no knob are carried along.
    pub values: Values,
    pub takes: Vec<Take>,
    /// The name of the take to compare against.
    pub before: Option<String>,
    /// As the artist left it, if they ever chose.
    pub compare: Option<Comparing>,
    pub line_up: Vec<Member>,
    /// Only a shared session has this.
    pub carried: Option<Arc<Carried>>,
}

/// All that a shared session needs from its sender's folder. It wins over the receiver's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carried {
    /// The figure and its parts.
    pub figure: FrozenFiles,
    /// The sessions of the line-up and of the meadow's company, under the names that those use.
    pub sessions: Vec<Take>,
    pub ground: FrozenFiles,
}

/// A frozen draft. It needs no file but its session's.
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    pub name: String,
    pub draft: Draft,
}

impl Take {
    /// Whether both draw the same, whatever they are called and wherever they were read from.
    fn has_same_contents(&self, other: &Self) -> bool {
        let (own, others) = (&self.draft.figure, &other.draft.figure);
        (&own.name, &own.outfit.added) == (&others.name, &others.outfit.added)
            && self.draft.values() == other.draft.values()
            && FrozenFiles::of_figure(own).has_same_texts(&FrozenFiles::of_figure(others))
    }
}

impl Session {
    pub fn of_figure(figure: &str) -> Self {
        Self {
            figure: figure.into(),
            wears: Vec::new(),
            note: String::new(),
            settings: Settings::default(),
            values: Values::new(),
            takes: Vec::new(),
            before: None,
            compare: None,
            line_up: Vec::new(),
            carried: None,
        }
    }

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

    pub fn comparing(&self) -> Comparing {
        self.compare.unwrap_or(Comparing { is_on: self.before.is_some(), ..Comparing::default() })
    }

    /// Keeps `draft` as the take to compare against.
    pub fn pin(&mut self, draft: &Draft) {
        self.before = Some(self.keep("before", draft));
        self.compare.iter_mut().for_each(|comparing| comparing.is_on = true);
    }

    /// Adds a take, called `wanted` or else `wanted 2` and so on, and returns its name.
    pub fn keep(&mut self, wanted: &str, draft: &Draft) -> String {
        let names: HashSet<&str> = self.takes.iter().map(|take| take.name.as_str()).collect();
        let name = unused_name(wanted, " ", |name| names.contains(name));
        self.takes.push(Take { name: name.clone(), draft: draft.clone() });
        name
    }

    /// This session with the takes of `earlier`, which it is about to replace, ahead of its own. One
    /// whose name is in use gets a number, unless another take already has its contents.
    pub fn with_takes_of(&self, earlier: &Self) -> Self {
        let mut merged = Self { takes: Vec::new(), ..self.clone() };
        for take in &earlier.takes {
            let all = || self.takes.iter().chain(&earlier.takes).chain(&merged.takes);
            let is_replaced = self.take(&take.name).is_ok();
            let is_copy =
                |other: &Take| !std::ptr::eq(other, take) && other.has_same_contents(take);
            let name = match is_replaced {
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
        merged
    }

    /// Changes a knob's name wherever the session uses it. With `None`, those uses are dropped.
    pub fn rename_knobs(&mut self, renamed: impl Fn(&str) -> Option<String>) {
        let lined_up = self.line_up.iter_mut().filter_map(|member| member.values.as_mut());
        for values in lined_up.chain([&mut self.values]) {
            let entries = std::mem::take(values).into_iter();
            *values = entries.filter_map(|(name, value)| Some((renamed(&name)?, value))).collect();
        }
        let Settings { locked, mesh, pixels, .. } = &mut self.settings;
        *locked = locked.iter().filter_map(|name| renamed(name)).collect();
        mesh.morphs = mesh.morphs.iter().filter_map(|name| renamed(name)).collect();
        let each = pixels.sheet.each.take();
        pixels.sheet.each = each.and_then(|each| Some(Each { knob: renamed(&each.knob)?, ..each }));
    }

    /// Follows another session to its new name, in the line-up and the meadow's company. A session that
    /// is carried is this one's own copy, and keeps its name. Returns whether anything changed.
    pub fn follow_rename(&mut self, old: &str, new: &str) -> bool {
        let carried = self.carried.iter().flat_map(|carried| &carried.sessions);
        let carried: Vec<&String> = carried.map(|session| &session.name).collect();
        let members = self.line_up.iter_mut().filter(|member| member.values.is_none());
        let names = members.map(|member| &mut member.name).chain(&mut self.settings.meadow.company);
        let mut has_changed = false;
        for name in names.filter(|name| !carried.contains(&&**name)) {
            let take =
                name.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with('@'));
            if let Some(take) = take {
                (*name, has_changed) = (format!("{new}{take}"), true);
            }
        }
        has_changed
    }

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

    /// Takes on each value of `turned` that differs from the one in `draft`.
    pub fn adopt(&mut self, draft: &Draft, turned: &Draft) {
        self.values = changes::adopted(&self.values, draft, turned);
    }

    /// The same session with a value for every knob of `draft`, as it is saved.
    pub fn completed(&self, draft: &Draft) -> Self {
        Self { values: draft.values_keeping_strays(&self.values), ..self.clone() }
    }
}

/// `wanted`, with a number after it if it is in use.
pub fn unused_name(wanted: &str, gap: &str, in_use: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{gap}{number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(|name| !in_use(name)).expect("numbers do not run out")
}
