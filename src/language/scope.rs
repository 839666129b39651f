//! The names that one source of a figure can use, apart from its own.

use std::sync::LazyLock;

use super::outline::{OutlineEntry, SourceOutline};
use super::symbol::{CodeSymbol, SymbolKind};
use crate::draft::{Figure, FigureFile, FileOrigin, SourcePath, built_in};
use crate::knob::name::ENGINE_PREFIX;
use crate::text::TextFile;

/// The engine's files whose structs and functions a figure may use.
const CONTRACTS: [&str; 7] = ["", "_rig", "_bones", "_posed", "_host", "_glyph", "_ground"];

fn described(text: &str, is_glsl: bool) -> SourceOutline {
    SourceOutline::new(
        FigureFile { origin: FileOrigin::BuiltIn, file: TextFile::new("", text) },
        is_glsl,
    )
}

static LIBRARY: LazyLock<Vec<(SourcePath, SourceOutline)>> = LazyLock::new(|| {
    built_in::library_files()
        .map(|(path, stored)| (path, SourceOutline::new(stored, false)))
        .collect()
});
static CONTRACT: LazyLock<Vec<SourceOutline>> = LazyLock::new(|| {
    let files = CONTRACTS
        .iter()
        .filter_map(|it| built_in::figure_file(&format!("shaders/engine/contract{it}.wgsl")));
    files.map(|stored| SourceOutline::new(stored, false)).collect()
});
static ENGINE: LazyLock<SourceOutline> =
    LazyLock::new(|| described(include_str!("engine.txt"), false));
static WGSL: LazyLock<SourceOutline> = LazyLock::new(|| described(include_str!("wgsl.txt"), false));
static GLSL: LazyLock<SourceOutline> = LazyLock::new(|| described(include_str!("glsl.txt"), true));

/// WGSL's functions and types that GLSL lacks.
const ONLY_IN_WGSL: [&str; 4] = ["saturate", "select", "atan2", "inverseSqrt"];

pub struct CodeScope {
    pub(super) is_glsl: bool,
    is_fitted: bool,
    pub(super) knobs: Vec<CodeSymbol>,
    /// The figure's other sources, the author's first.
    others: Vec<SourceOutline>,
}

/// A declaration, with the source that it lies in.
#[derive(Clone, Copy)]
pub(super) struct ScopeEntry<'a> {
    pub outline: &'a SourceOutline,
    pub entry: &'a OutlineEntry,
}

impl<'a> ScopeEntry<'a> {
    pub fn name(&self) -> &'a str {
        self.outline.text(&self.entry.name)
    }

    pub fn symbol(&self) -> CodeSymbol {
        let mut symbol = self.outline.symbol(self.entry);
        symbol.place.take_if(|place| place.stored.file.label.is_empty());
        symbol
    }
}

impl CodeScope {
    /// Makes the scope of the source that has this label. If `figure` is dressed, that is the scope of the piece
    /// which lists the source.
    pub fn new(figure: &Figure, label: &str, is_glsl: bool) -> Self {
        let lists_it = |piece: &&Figure| piece.sources.values().any(|it| it.file.label == label);
        let mut pieces = [figure.undressed()]
            .into_iter()
            .chain(figure.outfit.pieces.iter().map(|it| &*it.figure));
        let figure = pieces.find(lists_it).unwrap_or(figure.undressed());
        let mut others =
            Vec::from_iter(figure.sources.iter().filter(|(_, it)| it.file.label != label));
        others.sort_by_key(|(path, _)| path.is_library());
        let own = figure.knobs.iter().filter(|knob| knob.part.is_none());
        Self {
            is_glsl,
            is_fitted: figure.is_fitted(),
            knobs: own.flat_map(|knob| CodeSymbol::all_of_knob(knob, figure)).collect(),
            others: others
                .iter()
                .map(|(path, stored)| SourceOutline::new((*stored).clone(), path.is_glsl()))
                .collect(),
        }
    }

    /// Returns the top-level declarations of other files. An earlier one hides a later one of its name.
    pub(super) fn entries(&self) -> impl Iterator<Item = ScopeEntry<'_>> {
        fn of<'a>(
            outlines: impl IntoIterator<Item = &'a SourceOutline>,
        ) -> impl Iterator<Item = ScopeEntry<'a>> {
            outlines.into_iter().flat_map(|outline| {
                outline.top_level().map(move |entry| ScopeEntry { outline, entry })
            })
        }
        let is_glsl = self.is_glsl;
        let is_in_language = move |it: &ScopeEntry| {
            !is_glsl
                || (it.entry.kind == SymbolKind::Function && !ONLY_IN_WGSL.contains(&it.name()))
        };
        let library =
            LIBRARY.iter().filter(|(path, _)| self.is_fitted || !path.is_fitting_library());
        of(&self.others)
            .chain(of(library.map(|(_, outline)| outline)))
            .chain(of(is_glsl.then_some(&*GLSL)))
            .chain(of([&*WGSL]).filter(is_in_language))
            .chain(of([&*ENGINE]).filter(|it| it.name().starts_with(ENGINE_PREFIX)))
            .chain(of(&*CONTRACT).filter(|it| it.entry.kind != SymbolKind::Variable))
    }

    /// Returns what the engine asks of the function `name`, if it calls one of that name.
    pub(super) fn hook_help(name: &str) -> Option<String> {
        let hook = ENGINE.top_level().find(|entry| ENGINE.text(&entry.name) == name)?;
        Some(ENGINE.symbol(hook).help)
    }
}
