//! A figure, and the outfit that joins several figures into one.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::{FigureFile, SourcePath};
use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::knob::keyed_clip::KeyedClip;
use crate::knob::shape::Shape;
use crate::knob::sprite::Material;
use crate::knob::wearing::Wear;
use crate::knob::{self, FigureSettings, Knob, KnobEntry, KnobKind, Value};
use crate::text::TextFile;

/// Everything that defines what is drawn, apart from the knobs' values.
///
/// In a dressed figure, `knobs`, `materials`, `knob_files` and `sources` hold those of all the pieces,
/// the wearer's first. So code that only reads or sets knobs needs to know nothing about parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub name: String,
    pub title: String,
    pub kind: FigureKind,
    pub knobs: Vec<Knob>,
    pub materials: Vec<Material>,
    /// The knob files by figure name: its own, then those that it extends, then those included.
    pub knob_files: IndexMap<String, FigureFile>,
    pub sources: IndexMap<SourcePath, FigureFile>,
    pub settings: FigureSettings,
    pub outfit: Outfit,
    /// The names of the figure and of those that it extends, nearest first.
    pub lineage: Vec<String>,
    /// The wearer's keyed clips, by the option of the clip knob that plays each.
    pub clips: IndexMap<String, FigureClip>,
    /// The name of each clip's file that could not be read, with the reason.
    pub refused_clips: Vec<(String, Diagnostic)>,
    pub unlisted: Vec<UnlistedFunction>,
}

/// A function that the sources call, and that lies in a file beside them which no knob file lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnlistedFunction {
    pub name: String,
    pub path: SourcePath,
}

/// A keyed clip that has a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureClip {
    pub clip: Arc<KeyedClip>,
    /// The name of the figure that the file is for.
    pub figure: String,
    pub stored: FigureFile,
}

/// Which functions a figure's sources must define.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum FigureKind {
    /// A character, a prop or a part, whose surface comes from `shape` or `rig`.
    #[default]
    Solid,
    /// The meadow's terrain, which `ground` paints. It is compiled in the same way as a figure.
    Ground,
}

/// The parts that a figure wears.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outfit {
    /// The wearer, and then the parts, each after the piece that wears it. The list is empty if the
    /// figure wears nothing.
    pub pieces: Vec<Piece>,
    /// The defaults that the figure's knob files give to the knobs of the parts that they list.
    pub(super) part_defaults: Vec<KnobEntry>,
    /// The parts that a session asked for, including any that could not be loaded.
    pub added: Vec<Wear>,
    /// The position in `added` of each part that could not be loaded, with the reason.
    pub refused: Vec<(usize, Diagnostic)>,
    /// The position of each knob that a part overrides, with the value that the part gives it.
    pub overrides: Vec<(usize, Value)>,
    /// If set, only these pieces are drawn, so that they can be exported as a mesh of their own.
    pub isolated: Option<PieceSet>,
    /// The shapes of each piece in turn, and then the session's. Their knobs come after all others. With any,
    /// `pieces` has at least the wearer.
    pub shapes: Vec<FigureShape>,
    /// A number that differs between lists of shapes.
    pub shapes_fingerprint: u64,
    /// The defaults that knob files give to the knobs of shapes, until those knobs have been made.
    pub(super) shape_defaults: Vec<KnobEntry>,
}

/// Some of an outfit's pieces. Piece 0 is the wearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PieceSet(u64);

const _: () = assert!(crate::limits::PARTS < u64::BITS as usize);

impl FromIterator<usize> for PieceSet {
    fn from_iter<T: IntoIterator<Item = usize>>(pieces: T) -> Self {
        Self(pieces.into_iter().fold(0, |bits, piece| bits | 1 << piece))
    }
}

impl Outfit {
    pub fn shows(&self, piece: usize) -> bool {
        self.isolated.is_none_or(|PieceSet(bits)| bits >> piece & 1 == 1)
    }
}

/// A shape, and where its knobs and its material lie in the dressed figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureShape {
    /// It has the numbers that its file gives, and a name that is qualified by its piece's.
    pub shape: Shape,
    pub piece: usize,
    pub first_knob: usize,
    pub material: usize,
    /// Whether it is the session's, and not a knob file's.
    pub is_added: bool,
}

/// Who asked for a part to be worn. If the part does not fit, that is an error, except that a part
/// which a session asked for is left off with a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Requester {
    Session,
    KnobFile(Place),
    /// A command-line flag or a library call, for which there is no file to blame.
    Caller,
}

/// One figure of an outfit, and where its knobs, materials and sources lie in the dressed figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// The name that qualifies its knobs, such as `axe`, or `axe_2` for a second axe. It is empty
    /// for the wearer.
    pub name: String,
    /// What the studio calls it: its title, with a number if it is not the first of its kind.
    pub label: String,
    /// The piece alone, wearing nothing.
    pub figure: Arc<Figure>,
    /// The key that each of its sources has among the dressed figure's sources.
    pub source_keys: Vec<SourcePath>,
    /// The position of its first knob among those of the dressed figure.
    pub first_knob: usize,
    /// The position of the first of the knobs that move, turn and scale it, if it has them.
    pub first_nudge: Option<usize>,
    pub materials: Range<usize>,
    /// The index of the piece that wears it.
    pub wearer: usize,
    /// The socket, bone or landmark on which it is worn.
    pub at: String,
    pub requested_by: Requester,
    /// Its position in [`Outfit::added`], if a session asked for it directly.
    pub added: Option<usize>,
}

impl Figure {
    /// Makes a figure with no knobs and no sources.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn empty(name: &str) -> Self {
        Self { name: name.into(), title: knob::name::label(name), ..Self::default() }
    }

    /// Returns the figure's own knob file, for an error that no particular line is to blame for.
    pub fn place(&self) -> Place {
        let own = self.knob_files.first().map(|(_, stored)| stored.file.whole());
        own.unwrap_or_else(|| Place { file: self.name.clone(), position: None })
    }

    /// Returns a warning for each of its files that has a byte which is not UTF-8, and for each clip's file
    /// that cannot be read.
    pub fn file_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let files = self.knob_files.values().chain(self.sources.values());
        let files = files.chain(self.clips.values().map(|own| &own.stored));
        let refusals = self.refused_clips.iter().map(|(name, error)| Diagnostic {
            severity: Severity::Warning,
            message: format!("The clip `{name}` is left out. {}", error.message),
            ..error.clone()
        });
        files.filter_map(|stored| stored.file.encoding_warning()).chain(refusals)
    }

    /// Returns where a knob file first has this string in quotes, or else the figure's own file.
    pub fn place_of_string(&self, string: &str) -> Place {
        let written = crate::ron_file::quoted(string);
        let mut files = self.knob_files.values().map(|stored| &stored.file);
        let found = files.find_map(|file| Some(file.place(file.text.find(&written)?)));
        found.unwrap_or_else(|| self.place())
    }

    /// Returns the name of the choice knob whose options are the figure's clips.
    pub fn clip_knob(&self) -> Option<&String> {
        self.settings.clips.knob.as_ref()
    }

    pub fn clip_knob_index(&self) -> Option<usize> {
        let index = knob::find(&self.knobs, self.clip_knob()?)?;
        matches!(self.knobs[index].kind, KnobKind::Choice { .. }).then_some(index)
    }

    /// Returns what the studio shows after a value of `knob`: its unit, or that unit's label.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn unit_label<'a>(&'a self, knob: &'a Knob) -> &'a str {
        let part = self.outfit.pieces.iter().find(|piece| Some(&piece.name) == knob.part.as_ref());
        let own = part.map_or(self, |piece| &piece.figure).settings.unit.as_ref();
        match knob.kind.unit() {
            "deg" => "°",
            unit => own.filter(|own| own.name == unit).map_or(unit, |own| &own.label),
        }
    }

    /// Returns what the studio calls an option of a choice knob.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn option_label(&self, knob: &Knob, option: &str) -> String {
        let clips = &self.settings.clips;
        let is_bind_pose =
            clips.knob.as_ref() == Some(&knob.name) && clips.bind.as_deref() == Some(option);
        if is_bind_pose { "Rigging pose".into() } else { knob::name::label(option) }
    }

    /// Returns the labels of the knobs' tabs, in the order of the files that declare them.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn tabs(&self) -> Vec<&str> {
        let rank = |knob: &&Knob| {
            self.knob_files.values().position(|stored| stored.file.label == knob.declared.file)
        };
        let mut knobs: Vec<&Knob> = self.knobs.iter().collect();
        knobs.sort_by_cached_key(rank);
        let tabs: IndexSet<&str> = knobs.iter().map(|knob| knob.tab.as_str()).collect();
        tabs.into_iter().collect()
    }

    /// Returns the index of the piece that the figure's own knob file defines. That is the wearer,
    /// unless the figure is a garment, which is shown on the figure that it fits.
    pub fn own_piece(&self) -> usize {
        self.outfit.pieces.iter().position(|piece| piece.figure.name == self.name).unwrap_or(0)
    }

    /// Returns the figure that its own knob file defines, without any other piece.
    pub fn undressed(&self) -> &Self {
        self.outfit.pieces.get(self.own_piece()).map_or(self, |piece| &piece.figure)
    }

    /// Returns the first piece that lists `source`.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn piece_with(&self, source: &SourcePath) -> &Self {
        let piece = self.outfit.pieces.iter().find(|piece| piece.source_keys.contains(source));
        piece.map_or(self, |piece| &piece.figure)
    }

    /// Replaces the text of a source, in the dressed figure and in every piece that lists it.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn set_source(&mut self, key: &SourcePath, file: &TextFile) {
        self.sources[key].file = file.clone();
        for piece in &mut self.outfit.pieces {
            if let Some(index) = piece.source_keys.iter().position(|own| own == key) {
                Arc::make_mut(&mut piece.figure).sources[index].file = file.clone();
            }
        }
    }
}
