//! Finds where the names come from that a figure's sources use and do not declare.
//!
//! A file of the shader library that has such a name joins the figure's sources. A file of the author's
//! never does, since it may be an old copy, but it is noted for the error's message.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use indexmap::IndexSet;

use super::{Figure, FigureFile, FigureFiles, FileOrigin, SourcePath, UnlistedFunction, built_in};
use crate::knob::{Knob, name};
use crate::lexer::{self, Token, TokenClass};

/// The library file that declares each name. The engine's hooks are no part of that.
static LIBRARY: LazyLock<HashMap<String, LibraryName>> = LazyLock::new(|| {
    let mut names = HashMap::new();
    for (path, stored) in built_in::library_files() {
        let tokens = Vec::from_iter(lexer::code(&stored.file.text));
        let starts_line = |token: &Token| stored.file.text[..token.offset].ends_with('\n');
        for pair in tokens.windows(2).filter(|pair| starts_line(&pair[0])) {
            if matches!(pair[0].text, "fn" | "struct" | "const")
                && name::why_invalid(pair[1].text).is_none()
            {
                let is_function = pair[0].text == "fn";
                names.insert(
                    pair[1].text.to_owned(),
                    LibraryName { path: path.clone(), is_function },
                );
            }
        }
    }
    names
});

struct LibraryName {
    path: SourcePath,
    is_function: bool,
}

/// Returns every name that the shader library declares.
pub fn library_names() -> impl Iterator<Item = &'static str> {
    LIBRARY.keys().map(String::as_str)
}

/// Whether a name lies in the part of the library that fits garments, which only a fitted part may use.
pub fn is_for_fitting(name: &str) -> bool {
    LIBRARY.get(name).is_some_and(|it| it.path.is_fitting_library())
}

/// What some sources declare and use, as far as their tokens tell.
#[derive(Default)]
struct NameUses {
    /// The functions, structs and macros.
    callable: HashSet<String>,
    /// Those, and every variable, constant and parameter.
    bound: HashSet<String>,
    called: IndexSet<String>,
    /// The library's constants and structs among the names that are used.
    library_values: IndexSet<String>,
}

impl NameUses {
    fn of(path: &SourcePath, text: &str) -> Self {
        let (mut uses, tokens) = (Self::default(), Vec::from_iter(lexer::code(text)));
        for (at, token) in tokens.iter().enumerate().filter(|(_, it)| it.class == TokenClass::Word)
        {
            let before = at.checked_sub(1).map(|at| tokens[at]);
            let (last, [word, next, after]) =
                (before.map_or("", |it| it.text), lexer::texts(&tokens[at..]));
            let is_declared = match path.is_glsl() {
                true => {
                    before.is_some_and(|it| it.class == TokenClass::Word)
                        && !["return", "else", "do", "case"].contains(&last)
                }
                false => {
                    ["fn", "struct", "alias", "const", "let", "var", "override"].contains(&last)
                }
            };
            let is_callable = next == "(" || ["struct", "alias", "define"].contains(&last);
            let library_value = || LIBRARY.get(word).is_some_and(|it| !it.is_function);
            if is_declared && is_callable {
                uses.callable.insert(word.into());
                uses.bound.insert(word.into());
            } else if is_declared || (last != ":" && (next == ":" || (next == "=" && after != "=")))
            {
                uses.bound.extend(library_value().then(|| token.text.into()));
            } else if matches!(last, "." | "@") {
            } else if next == "(" {
                uses.called.extend((!uses.called.contains(word)).then(|| word.into()));
            } else if library_value() {
                uses.library_values.insert(word.into());
            }
        }
        uses
    }

    fn declare_all_of(&mut self, other: &Self) {
        self.callable.extend(other.callable.iter().cloned());
        self.bound.extend(other.bound.iter().cloned());
    }

    /// Returns the names that are used here, and that `declared` lacks.
    fn missing_from<'a>(&'a self, declared: &'a Self) -> impl Iterator<Item = &'a String> {
        let calls = self.called.iter().filter(|name| !declared.callable.contains(*name));
        calls.chain(self.library_values.iter().filter(|name| !declared.bound.contains(*name)))
    }
}

impl Figure {
    /// Whether it is a part that is made to fit some figure.
    pub fn is_fitted(&self) -> bool {
        self.settings.worn.as_ref().is_some_and(|worn| worn.fits.is_some())
    }

    /// Adds the library's files that the sources need, ahead of those. `read` is given each one's path, and the
    /// origin of the source that needs it. `form` is the dress form of its wearer. Returns the called functions that
    /// are still missing.
    pub fn add_library(
        &mut self,
        form: Option<&SourcePath>,
        read: impl Fn(FileOrigin, &SourcePath) -> Option<FigureFile>,
    ) -> Vec<String> {
        let uses_of = |(path, stored): (&SourcePath, &FigureFile)| {
            (NameUses::of(path, &stored.file.text), stored.origin)
        };
        let (listed, mut declared) =
            (Vec::from_iter(self.sources.iter().map(uses_of)), NameUses::default());
        listed.iter().for_each(|(uses, _)| declared.declare_all_of(uses));
        let knobs = || self.knobs.iter().flat_map(Knob::wgsl_names);
        declared.callable.extend(knobs());
        declared.bound.extend(knobs());
        let mut wanted = Vec::new();
        for (uses, origin) in &listed {
            wanted.extend(uses.missing_from(&declared).map(|name| (name.clone(), *origin)));
        }
        let (mut missing, mut added) = (Vec::new(), 0);
        while let Some((name, origin)) = wanted.pop() {
            let Some(LibraryName { path, .. }) =
                LIBRARY.get(&name).filter(|_| self.is_fitted() || !is_for_fitting(&name))
            else {
                missing.push(name);
                continue;
            };
            let path = path.on_form(form);
            if self.sources.contains_key(path) {
                continue;
            }
            let Some(stored) = read(origin, path) else {
                missing.push(name);
                continue;
            };
            // Such a file calls the library's own functions, whatever the author has of the same names.
            let uses = NameUses::of(path, &stored.file.text);
            let needed = uses.missing_from(&uses).filter(|name| LIBRARY.contains_key(*name));
            wanted.extend(needed.map(|name| (name.clone(), origin)));
            let at = self.sources.keys().take(added).take_while(|other| *other < path).count();
            self.sources.shift_insert(at, path.clone(), stored);
            added += 1;
        }
        let is_given = |name: &str| {
            name::is_built_in(name)
                || name::is_glsl_built_in(name)
                || name::why_invalid(name).is_some()
        };
        missing.retain(|name| !is_given(name));
        missing
    }

    /// Looks for the `missing` functions in the files that lie beside the author's sources.
    pub(super) fn find_unlisted(&mut self, missing: &[String], files: &impl FigureFiles) {
        if missing.is_empty() {
            return;
        }
        let own = self
            .sources
            .iter()
            .filter(|(path, it)| it.origin == FileOrigin::Folder && !path.is_library());
        let folders = IndexSet::<_>::from_iter(own.map(|(path, _)| path.folder().to_owned()));
        let beside = folders.iter().flat_map(|folder| files.sources_in(folder));
        for path in beside.filter(|path| !self.sources.contains_key(path)) {
            let Ok(stored) = files.source(FileOrigin::Folder, &path) else { continue };
            let uses = NameUses::of(&path, &stored.file.text);
            let found = missing.iter().filter(|name| uses.callable.contains(*name));
            self.unlisted.extend(
                found.map(|name| UnlistedFunction { name: name.clone(), path: path.clone() }),
            );
        }
    }
}
