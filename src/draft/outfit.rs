//! Dresses a figure: each part's knobs, materials and files join its wearer's, under the part's name.

use std::ops::Range;
use std::sync::Arc;

use super::figure::Outfit;
use super::{Figure, FigureFile, FigureFiles, FileOrigin, Piece, Requester, SourcePath, nudges};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::name::QualifiedName;
use crate::knob::sprite::Material;
use crate::knob::wearing::{Hand, Wear, WornSettings};
use crate::knob::{self, Knob, KnobEntry, KnobKind, Value};
use crate::limits;

/// The label of the tab that shows the knobs of all parts.
pub const TAB: &str = "Outfit";
/// The name of the place at a figure's origin, which every figure has.
pub const ROOT: &str = "Root";
/// The socket on which a rider is put, if the figure has it.
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub const SADDLE: &str = "saddle";
/// How many materials are set aside for a piece whose knob file lists none.
const UNLISTED_MATERIALS: usize = 4;

/// The files as one part sees them. Two pieces may have had different texts for one path, when one
/// is built in and the other is the user's. A take keeps both, the later under its [`private_key`].
struct PartFiles<'a, F> {
    files: &'a F,
    piece: &'a str,
}

/// Returns the key for a source of `piece` whose own path is taken by a different text.
fn private_key(piece: &str, path: &SourcePath) -> Option<SourcePath> {
    SourcePath::new(&format!("worn as {piece}/{path}")).ok()
}

impl<F: FigureFiles> FigureFiles for PartFiles<'_, F> {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile> {
        self.files.knob_file(figure)
    }

    fn part_file(&self, part: &str) -> Fallible<FigureFile> {
        self.files.part_file(part)
    }

    fn sources_in(&self, folder: &str) -> Vec<SourcePath> {
        self.files.sources_in(folder)
    }

    fn clip_files(&self) -> Vec<(String, Fallible<FigureFile>)> {
        self.files.clip_files()
    }

    fn source(&self, listed_by: FileOrigin, path: &SourcePath) -> Fallible<FigureFile> {
        let key = private_key(self.piece, path).filter(|_| listed_by == FileOrigin::Session);
        let own = key.and_then(|key| self.files.source(listed_by, &key).ok());
        own.map_or_else(|| self.files.source(listed_by, path), Ok)
    }
}

/// The circumstances in which a part is put on. The first three fields are those of its [`Piece`].
#[derive(Clone)]
struct WearContext {
    wearer: usize,
    requested_by: Requester,
    added: Option<usize>,
    /// The figures whose `wears` led to this part, outermost first, for finding a cycle.
    ancestry: Vec<String>,
}

impl WearContext {
    /// Returns the context for a part that the outermost figure wears.
    fn outermost(requested_by: Requester, added: Option<usize>) -> Self {
        Self { wearer: 0, requested_by, added, ancestry: Vec::new() }
    }
}

impl Outfit {
    /// Returns a warning for each part that a session asked for and that could not be loaded.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.refused
            .iter()
            .map(|(index, error)| left_off_warning(&self.added[*index].part, error.clone()))
    }

    /// Overrides the knobs that each part sets in the other parts of its wearer.
    fn override_other_parts(&mut self) {
        let parts = || self.pieces.iter().skip(1);
        for part in parts() {
            let sets = part.figure.settings.worn.iter().flat_map(|worn| &worn.sets_in_parts);
            for set in sets {
                let others = parts().filter(|it| it.wearer == part.wearer && it.name != part.name);
                self.overrides.extend(others.filter_map(|other| other.override_for(set)));
            }
        }
    }

    /// Whether one compiled program can draw both outfits.
    pub fn shares_program_with(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Piece, &Piece)| {
            (&a.source_keys, a.first_knob, &a.materials, a.wearer, &a.at)
                == (&b.source_keys, b.first_knob, &b.materials, b.wearer, &b.at)
                && (a.requested_by == Requester::Session, &a.figure.settings.cycle_s)
                    == (b.requested_by == Requester::Session, &b.figure.settings.cycle_s)
        };
        self.overrides == other.overrides
            && self.shapes.is_empty() == other.shapes.is_empty()
            && self.pieces.len() == other.pieces.len()
            && self.pieces.iter().zip(&other.pieces).all(is_same)
    }
}

impl Piece {
    /// Returns the position among the dressed figure's knobs of the one that `set` names, and its
    /// value. There is none if the piece lacks that knob, or the knob cannot take the value.
    fn override_for(&self, set: &KnobEntry) -> Option<(usize, Value)> {
        let index = knob::find(&self.figure.knobs, &set.name)?;
        let value = self.figure.knobs[index].kind.accept(&set.value).ok()?;
        Some((self.first_knob + index, value))
    }

    /// Returns the positions of its knobs, nudges included, among those of the dressed figure.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn knobs(&self) -> Range<usize> {
        let count = self.figure.knobs.len() + self.first_nudge.map_or(0, |_| nudges::COUNT);
        self.first_knob..self.first_knob + count
    }
}

/// Returns the name that a knob, a material or a part of the piece `piece` has in the dressed figure.
pub fn qualified(piece: &str, own: &str) -> String {
    QualifiedName { part: Some(piece).filter(|piece| !piece.is_empty()), own }.to_string()
}

impl Figure {
    /// Loads a figure with the parts that its knob files list.
    pub fn load(name: &str, files: &impl FigureFiles) -> Fallible<Self> {
        Self::load_wearing(name, &[], files)
    }

    /// Loads a figure with the parts that its knob files list, and then those of `added`. One of
    /// `added` that cannot be loaded is left off, and noted in [`Outfit::refused`].
    pub fn load_wearing(name: &str, added: &[Wear], files: &impl FigureFiles) -> Fallible<Self> {
        let own = Self::load_undressed(name, None, files)?;
        let context = WearContext::outermost(Requester::KnobFile(own.place()), None);
        let mut figure = match own.settings.worn.as_ref().and_then(|worn| worn.fits.as_ref()) {
            // A garment that is opened alone is shown on the figure that it fits.
            Some(wearer) => {
                let mut figure = Self::load_undressed(wearer, None, files)
                    .map_err(|error| error.or_at(&own.place_of_string(wearer)))?;
                figure.put_on(&Wear { part: name.into(), at: None }, context, files)?;
                figure.knob_files.sort_by_cached_key(|file, _| file != name);
                figure.settings.worn = own.settings.worn;
                Self { name: own.name, title: own.title, ..figure }
            }
            None => {
                let mut figure = own.clone();
                figure.put_on_listed_parts(&own, context, files)?;
                figure
            }
        };
        for (index, wear) in added.iter().enumerate() {
            let mut dressed = figure.clone();
            let context = WearContext::outermost(Requester::Session, Some(index));
            match dressed.put_on(wear, context, files) {
                Ok(()) => figure = dressed,
                Err(error) => figure.outfit.refused.push((index, error)),
            }
        }
        figure.outfit.added = added.into();
        figure.outfit.override_other_parts();
        figure.add_listed_shapes()?;
        Ok(figure)
    }

    /// Puts on the parts that the knob files of `wearer` list, and applies their defaults for them.
    fn put_on_listed_parts(
        &mut self,
        wearer: &Self,
        mut context: WearContext,
        files: &impl FigureFiles,
    ) -> Fallible<()> {
        context.ancestry.push(wearer.name.clone());
        for (wear, place) in &wearer.settings.wears {
            let requested_by = match context.requested_by {
                Requester::Session => Requester::Session,
                _ => Requester::KnobFile(place.clone()),
            };
            let context = WearContext { requested_by, added: None, ..context.clone() };
            self.put_on(wear, context, files).map_err(|error| error.or_at(place))?;
        }
        let piece = self.outfit.pieces.get(context.wearer).map_or("", |piece| &piece.name);
        let defaults = wearer.outfit.part_defaults.iter().cloned();
        let defaults =
            defaults.map(|entry| KnobEntry { name: qualified(piece, &entry.name), ..entry });
        let shapes = Vec::from_iter(self.listed_shapes().map(|(_, shape)| shape.name));
        let is_for_a_shape = |entry: &KnobEntry| {
            shapes.iter().any(|name| QualifiedName::parse(&entry.name).part == Some(name))
        };
        let (for_shapes, others): (Vec<_>, Vec<_>) = defaults.partition(is_for_a_shape);
        self.outfit.shape_defaults.extend(for_shapes);
        self.set_knob_defaults(&others)
    }

    /// Loads a part and adds it to the outfit, followed by the parts that it wears itself.
    fn put_on(
        &mut self,
        wear: &Wear,
        context: WearContext,
        files: &impl FigureFiles,
    ) -> Fallible<()> {
        let refuse = |message: String| Err(Diagnostic::error(message));
        if context.ancestry.contains(&wear.part) {
            let circle = format!("{} -> {}", context.ancestry.join(" -> "), wear.part);
            return refuse(format!("These parts wear each other in a circle: {circle}."));
        }
        if self.outfit.pieces.len() > limits::PARTS {
            return refuse(format!("A figure may wear at most {} parts.", limits::PARTS));
        }
        self.become_first_piece();
        let name = self.unused_piece_name(context.wearer, &wear.part);
        let wearer = Some(&*self.outfit.pieces[context.wearer].figure);
        let part = Self::load_undressed(&wear.part, wearer, &PartFiles { files, piece: &name })?;
        let worn = part.settings.worn.as_ref();
        let Some(mut at) = wear.at.clone().or_else(|| worn?.at.clone()) else {
            return refuse(format!(
                "`{0}` names no place of its own. Say where it goes, by the name of a socket or a \
                 bone: `{0}@PLACE`, or `at: \"PLACE\"` in a file.",
                wear.part
            ));
        };
        if let Some(worn) = worn {
            self.override_wearer(context.wearer, worn, &mut at);
        }
        let (first_knob, is_rider) = (self.knobs.len(), worn.is_some_and(|worn| worn.rider));
        self.add_piece(name, part.clone(), at, context.clone());
        self.check_knob_count()?;
        if self.first_curve_over_limit().is_some() {
            let most = limits::CURVES;
            return refuse(format!("A figure and its parts may have at most {most} curves."));
        }
        let wearer = self.outfit.pieces.len() - 1;
        self.put_on_listed_parts(&part, WearContext { wearer, ..context }, files)?;
        self.knobs[first_knob..].iter_mut().for_each(|knob| knob.follows_default |= is_rider);
        Ok(())
    }

    /// Makes the figure its own piece 0, unless it is that already.
    pub(super) fn become_first_piece(&mut self) {
        if self.outfit.pieces.is_empty() {
            let (wearer, context) =
                (self.clone(), WearContext::outermost(Requester::KnobFile(self.place()), None));
            (self.knobs, self.materials) = (Vec::new(), Vec::new());
            self.add_piece(String::new(), wearer, ROOT.into(), context);
        }
    }

    /// Returns the first of `axe`, `axe_2`, `axe_3` and so on that no piece has as its name.
    fn unused_piece_name(&self, wearer: usize, part: &str) -> String {
        let pieces = &self.outfit.pieces;
        let first = qualified(&pieces[wearer].name, part);
        let mut names = [first.clone()].into_iter().chain((2..).map(|n| format!("{first}_{n}")));
        let is_unused = |name: &String| pieces.iter().all(|it| !knob::name::same(&it.name, name));
        names.find(is_unused).unwrap_or_default()
    }

    /// Overrides the knobs of the piece `wearer` that a part sets. If the part is held and `at` is a
    /// hand, this also closes the fist, and changes `at` to the socket in it.
    fn override_wearer(&mut self, wearer: usize, worn: &WornSettings, at: &mut String) {
        let piece @ Piece { figure, first_knob, .. } = &self.outfit.pieces[wearer];
        let is_there =
            |hand: &&Hand| knob::name::same(&hand.bone, at) || knob::name::same(&hand.socket, at);
        let hand = figure.settings.hands.iter().find(is_there).filter(|_| worn.held);
        let closed_fist = hand.and_then(|hand| {
            let index = knob::find(&figure.knobs, hand.grip.as_ref()?)?;
            Some((first_knob + index, Value::Number(figure.knobs[index].kind.span()?.max)))
        });
        let sets = worn.sets.iter().filter_map(|set| piece.override_for(set));
        self.outfit.overrides.extend(sets.chain(closed_fist));
        if let Some(hand) = hand {
            at.clone_from(&hand.socket);
        }
    }

    /// Appends the knobs, materials and files of `figure`. An empty `name` means the wearer.
    fn add_piece(&mut self, name: String, figure: Self, at: String, context: WearContext) {
        let label = knob::name::label(&name.replace('.', ": "));
        let label = label.replacen(&knob::name::label(&figure.name), &figure.title, 1);
        let first_knob = self.knobs.len();
        self.add_knobs(&name, &label, figure.knobs.iter().cloned());

        // A garment that is fitted to the whole body has no place from which it could be moved.
        let is_fitted = figure.settings.worn.as_ref().is_some_and(|worn| worn.fits.is_some());
        let is_fixed = name.is_empty() || (at == ROOT && is_fitted);
        let first_nudge = (!is_fixed).then_some(self.knobs.len());
        if !is_fixed {
            self.add_knobs(&name, &format!("{label}, in place"), nudges::knobs(&figure));
        }
        self.knob_files.extend(figure.knob_files.clone());
        let piece = Piece {
            source_keys: self.add_sources(&name, &figure),
            materials: self.add_materials(&name, &figure),
            figure: Arc::new(figure),
            wearer: context.wearer,
            requested_by: context.requested_by,
            added: context.added,
            name,
            label,
            first_knob,
            first_nudge,
            at,
        };
        self.outfit.pieces.push(piece);
    }

    /// Appends knobs. A part's are qualified by its name, and go in `group` on the outfit's tab.
    fn add_knobs(&mut self, piece: &str, group: &str, knobs: impl IntoIterator<Item = Knob>) {
        for mut knob in knobs {
            if !piece.is_empty() {
                (knob.part, knob.group, knob.tab) = (Some(piece.into()), group.into(), TAB.into());
                let others = knob.conditions.iter_mut().map(|condition| &mut condition.other.name);
                for name in others.chain(&mut knob.formerly).chain([&mut knob.name]) {
                    *name = qualified(piece, name);
                }
                // The viewport knows only the wearer's landmarks, so a part's curve gets no handles.
                if let KnobKind::Curve { placed, .. } = &mut knob.kind {
                    *placed = None;
                }
            }
            self.knobs.push(knob);
        }
    }

    /// Returns where the piece's materials lie. Pieces past the limit share the last material.
    fn add_materials(&mut self, piece: &str, figure: &Self) -> Range<usize> {
        let first = self.materials.len().min(limits::MATERIALS - 1);
        let unlisted = (0..UNLISTED_MATERIALS).filter(|_| figure.materials.is_empty()).map(|n| {
            let (name, declared) = (format!("material {n}"), figure.place());
            Material { name, letter: None, color: None, flat: false, declared }
        });
        for mut material in figure.materials.iter().cloned().chain(unlisted) {
            let is_knob = |color: &&mut String| knob::find(&figure.knobs, color).is_some();
            for name in material.color.iter_mut().filter(is_knob).chain([&mut material.name]) {
                *name = qualified(piece, name);
            }
            material.letter = material.letter.filter(|_| piece.is_empty());
            self.materials.push(material);
        }
        self.materials.truncate(limits::MATERIALS);
        first..self.materials.len()
    }

    /// Returns the key that each of the piece's sources now has. Pieces share a source that has the
    /// same path and the same text.
    fn add_sources(&mut self, piece: &str, figure: &Self) -> Vec<SourcePath> {
        let add = |(path, stored): (&SourcePath, &FigureFile)| {
            let differs = self.sources.get(path).is_some_and(|it| it.file.text != stored.file.text);
            let (key, origin) = match private_key(piece, path).filter(|_| differs) {
                Some(key) => (key, FileOrigin::Session),
                None => (path.clone(), stored.origin),
            };
            self.sources.entry(key.clone()).or_insert(FigureFile { origin, ..stored.clone() });
            key
        };
        figure.sources.iter().map(add).collect()
    }
}

/// Turns the reason why a session's part cannot be worn into a warning.
pub fn left_off_warning(part: &str, error: Diagnostic) -> Diagnostic {
    let message = format!("`{part}` is not drawn, but stays in the session. {}", error.message);
    Diagnostic { place: error.place, ..Diagnostic::warning(message) }
}
