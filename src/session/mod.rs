//! A session: an artist's values for one figure, how they look at it, and the takes that they keep.

mod company;
mod read;
mod write;

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Fallible, suggestion};
use crate::draft::{Draft, changes};
use crate::knob::Values;
use crate::knob::wearing::Wear;
use crate::view::Settings;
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
}

/// A frozen draft. It needs no file but its session's.
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    pub name: String,
    pub draft: Draft,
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
