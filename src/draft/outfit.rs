//! Dresses a figure: each part's knobs, files and materials join its wearer's, under the part's name.

use std::sync::Arc;

use super::SourcePath;
use super::figure::{Asker, Figure, FigureFile, Files, Origin, Outfit, Piece};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::sprite::Material;
use crate::knob::wearing::{Wear, WornNotes};
use crate::knob::{self, Condition, Kind, Knob, Span, Value};
use crate::limits;
use crate::text::TextFile;

/// The tab of every part's knobs.
pub const TAB: &str = "Outfit";
/// The place that every figure has.
pub const ROOT: &str = "Root";
/// A knob that moves a whole part within its place.
struct Nudge {
    name: &'static str,
    label: &'static str,
    help: &'static str,
    unit: &'static str,
    span: Span,
    step: f64,
}

impl Nudge {
    const fn slide(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, unit: "m", span: Span { min: -0.3, max: 0.3 }, step: 0.002 }
    }

    const fn turn(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, unit: "deg", span: Span { min: -180.0, max: 180.0 }, step: 1.0 }
    }
}

/// The last alone starts at 1.
const NUDGES: [Nudge; 7] = [
    Nudge::slide("nudge_x", "Sideways", "Slides the whole part across its place."),
    Nudge::slide("nudge_y", "Up", "Slides it up its place: in a hand, through the fist."),
    Nudge::slide("nudge_z", "Forward", "Slides it the way that its place faces."),
    Nudge::turn("nudge_pitch", "Tip forward", "Tips it forward or back, about its place."),
    Nudge::turn("nudge_yaw", "Turn", "Spins it, as a hat on a head or a haft in a fist."),
    Nudge::turn("nudge_roll", "Lean", "Leans it to one side, about its place."),
    Nudge {
        name: "nudge_scale",
        label: "Scale",
        help: "Makes the whole part larger or smaller.",
        unit: "",
        span: Span { min: 0.2, max: 2.5 },
        step: 0.01,
    },
];
/// The materials of a figure that lists none.
const UNLISTED_MATERIALS: usize = 4;

/// A piece's files. Where two pieces had different texts for one path, a take keeps both.
struct FilesOf<'a, F> {
    files: &'a F,
    name: &'a str,
}

fn second_key(piece: &str, path: &SourcePath) -> Option<SourcePath> {
    SourcePath::new(&format!("worn as {piece}/{path}")).ok()
}

impl<F: Files> Files for FilesOf<'_, F> {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile> {
        self.files.knob_file(figure)
    }

    fn source(&self, listed_by: Origin, path: &SourcePath) -> Fallible<FigureFile> {
        let key = second_key(self.name, path).filter(|_| listed_by == Origin::Take);
        let own = key.and_then(|key| self.files.source(listed_by, &key).ok());
        own.map_or_else(|| self.files.source(listed_by, path), Ok)
    }
}

/// How a part is asked for.
#[derive(Clone)]
struct Order {
    host: usize,
    asker: Asker,
    added: Option<usize>,
    /// The figures whose knob files led to it.
    trail: Vec<String>,
}

impl Outfit {
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.refused.iter().map(|(index, error)| left_off(&self.added[*index].part, error.clone()))
    }

    /// Whether one program can draw both.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Piece, &Piece)| {
            (&a.source_keys, a.first_knob, &a.materials, a.host, &a.at)
                == (&b.source_keys, b.first_knob, &b.materials, b.host, &b.at)
                && (a.asker == Asker::Session, &a.figure.cycle_s)
                    == (b.asker == Asker::Session, &b.figure.cycle_s)
        };
        self.held == other.held
            && self.pieces.len() == other.pieces.len()
            && self.pieces.iter().zip(&other.pieces).all(is_same)
    }
}

impl Piece {
    pub fn knobs(&self) -> std::ops::Range<usize> {
        let end = self
            .first_nudge
            .map_or(self.first_knob + self.figure.knobs.len(), |at| at + NUDGES.len());
        self.first_knob..end
    }
}

impl Figure {
    pub fn load(name: &str, files: &impl Files) -> Fallible<Self> {
        Self::load_wearing(name, &[], files)
    }

    /// One of `added` that cannot be had is left off, with a warning in the outfit.
    pub fn load_wearing(name: &str, added: &[Wear], files: &impl Files) -> Fallible<Self> {
        let own = Self::load_bare(name, files)?;
        let demand =
            Order { host: 0, asker: Asker::KnobFile(own.place()), added: None, trail: Vec::new() };
        let mut figure = match own.worn.as_ref().and_then(|worn| worn.fits.as_ref()) {
            Some(wearer) => {
                let wearer = Self::load_bare(wearer, files)
                    .map_err(|error| error.or_at(&own.place_of_string(wearer)));
                let mut figure = wearer?;
                figure.put_on(&Wear { part: name.into(), at: None }, demand, files)?;
                figure.knob_files.sort_by_cached_key(|file, _| file != name);
                Self { name: own.name, title: own.title, worn: own.worn, ..figure }
            }
            None => {
                let mut figure = own.clone();
                figure.put_on_all_of(&own, demand, files)?;
                figure
            }
        };
        for (index, wear) in added.iter().enumerate() {
            let (mut dressed, trail) = (figure.clone(), Vec::new());
            match dressed.put_on(
                wear,
                Order { host: 0, asker: Asker::Session, added: Some(index), trail },
                files,
            ) {
                Ok(()) => figure = dressed,
                Err(error) => figure.outfit.refused.push((index, error)),
            }
        }
        figure.outfit.added = added.into();
        Ok(figure)
    }

    /// What the knob files of one piece say that it wears.
    fn put_on_all_of(
        &mut self,
        wearer: &Self,
        mut order: Order,
        files: &impl Files,
    ) -> Fallible<()> {
        order.trail.push(wearer.name.clone());
        for (wear, place) in &wearer.wears {
            let asker = match order.asker {
                Asker::Session => Asker::Session,
                _ => Asker::KnobFile(place.clone()),
            };
            let order = Order { asker, added: None, ..order.clone() };
            self.put_on(wear, order, files).map_err(|error| error.or_at(place))?;
        }
        for (name, value, place) in &wearer.part_defaults {
            let name = self.within(order.host, name);
            let index = knob::find(&self.knobs, &name)
                .ok_or_else(|| place.error(knob::no_such_knob(&self.knobs, &name)))?;
            let accepted = self.knobs[index].kind.accept(value);
            self.knobs[index].default = accepted
                .map_err(|cause| place.error(format!("The default of `{name}`: {cause}.")))?;
        }
        Ok(())
    }

    /// What the whole figure calls something of one piece's.
    fn within(&self, piece: usize, name: &str) -> String {
        if piece == 0 { name.into() } else { format!("{}.{name}", self.outfit.pieces[piece].name) }
    }

    fn put_on(&mut self, wear: &Wear, order: Order, files: &impl Files) -> Fallible<()> {
        if order.trail.contains(&wear.part) {
            let circle = format!("{} -> {}", order.trail.join(" -> "), wear.part);
            return Err(Diagnostic::error(format!(
                "These parts wear each other in a circle: {circle}."
            )));
        }
        if self.outfit.pieces.len() > limits::PARTS {
            return Err(Diagnostic::error(format!(
                "A figure may wear at most {} parts.",
                limits::PARTS
            )));
        }
        if self.outfit.pieces.is_empty() {
            let wearer = self.clone();
            (self.knobs, self.materials) = (Vec::new(), Vec::new());
            self.add_piece(
                String::new(),
                wearer,
                ROOT.into(),
                &Order { added: None, ..order.clone() },
            );
        }
        let wanted = self.within(order.host, &wear.part);
        let names =
            [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
        let mut names = names
            .filter(|name| self.outfit.pieces.iter().all(|it| !knob::name::same(&it.name, name)));
        let name = names.next().unwrap_or_default();
        let part = Self::load_bare(&wear.part, &FilesOf { files, name: &name })?;
        let notes = part.worn.as_ref();
        let mut at = wear.at.clone().or_else(|| notes?.at.clone()).ok_or_else(|| {
            Diagnostic::error(format!(
                "`{0}` names no place of its own. Say where it goes, by the name of a socket or a bone: `{0}@PLACE`, or `at: \"PLACE\"` in a file.",
                wear.part
            ))
        })?;
        if let Some(notes) = notes {
            self.hold_knobs(order.host, notes, &mut at);
        }
        self.add_piece(name, part.clone(), at, &order);
        self.check_knob_count()?;
        if self.knobs.iter().filter(|knob| matches!(knob.kind, Kind::Curve { .. })).count()
            > limits::CURVES
        {
            return Err(Diagnostic::error(format!(
                "A figure and its parts may have at most {} curves.",
                limits::CURVES
            )));
        }
        self.put_on_all_of(&part, Order { host: self.outfit.pieces.len() - 1, ..order }, files)
    }

    /// A part that is held goes from a hand's bone to its socket.
    fn hold_knobs(&mut self, host: usize, notes: &WornNotes, at: &mut String) {
        let Piece { figure, first_knob, .. } = &self.outfit.pieces[host];
        let is_there = |hand: &&knob::wearing::Hand| {
            [&hand.bone, &hand.socket].iter().any(|it| knob::name::same(it, at))
        };
        let hand = figure.hands.iter().find(is_there).filter(|_| notes.held);
        let closed = hand.and_then(|hand| {
            let index = knob::find(&figure.knobs, hand.grip.as_ref()?)?;
            Some((index, Value::Number(figure.knobs[index].kind.span()?.max)))
        });
        let set = notes
            .sets
            .iter()
            .filter_map(|(name, value)| Some((knob::find(&figure.knobs, name)?, value.clone())));
        for (index, value) in set.chain(closed) {
            self.outfit.held.extend(
                figure.knobs[index].kind.accept(&value).map(|value| (first_knob + index, value)),
            );
        }
        if let Some(hand) = hand {
            at.clone_from(&hand.socket);
        }
    }

    fn add_piece(&mut self, name: String, figure: Self, at: String, order: &Order) {
        let is_wearer = name.is_empty();
        let within = |own: &String| if is_wearer { own.clone() } else { format!("{name}.{own}") };
        let first_knob = self.knobs.len();
        let group = knob::name::label(&name.replace('.', ": ")).replacen(
            &knob::name::label(&figure.name),
            &figure.title,
            1,
        );
        self.knobs.extend(figure.knobs.iter().cloned().map(|mut knob| {
            if !is_wearer {
                (knob.name, knob.group, knob.tab) = (within(&knob.name), group.clone(), TAB.into());
                knob.formerly = knob.formerly.iter().map(within).collect();
                knob.conditions.iter_mut().for_each(|Condition { knob, .. }| *knob = within(knob));
                if let Kind::Curve { placed, .. } = &mut knob.kind {
                    *placed = None;
                }
            }
            knob
        }));
        // What is fitted to the whole body has no place to be moved from.
        let is_fixed = is_wearer
            || (at == ROOT && figure.worn.as_ref().is_some_and(|worn| worn.fits.is_some()));
        let first_nudge = (!is_fixed).then_some(self.knobs.len());
        for Nudge { name: own, label, help, unit, span, step } in
            NUDGES.into_iter().filter(|_| !is_fixed)
        {
            let is_taken = knob::find(&figure.knobs, own).is_some();
            self.knobs.push(Knob {
                name: within(&if is_taken {
                    format!("{}{own}", knob::name::ENGINE_PREFIX)
                } else {
                    own.into()
                }),
                label: label.into(),
                help: help.into(),
                group: format!("{group}, in place"),
                tab: TAB.into(),
                is_by_hand: true,
                conditions: Vec::new(),
                formerly: Vec::new(),
                kind: Kind::Number { span, step: Some(step), unit: unit.into() },
                default: Value::Number(f64::from(span.min > 0.0)),
                declared: figure.place(),
            });
        }

        let first_material = self.materials.len().min(limits::MATERIALS - 1);
        let unlisted =
            (0..UNLISTED_MATERIALS).filter(|_| figure.materials.is_empty()).map(|number| {
                Material {
                    name: format!("material {number}"),
                    letter: None,
                    color: None,
                    flat: false,
                    declared: figure.place(),
                }
            });
        self.materials.extend(figure.materials.iter().cloned().chain(unlisted).map(|material| {
            Material {
                name: within(&material.name),
                letter: material.letter.filter(|_| is_wearer),
                color: material.color.map(|color| {
                    if knob::find(&figure.knobs, &color).is_some() { within(&color) } else { color }
                }),
                ..material
            }
        }));
        self.materials.truncate(limits::MATERIALS);

        let mut source_keys = Vec::new();
        for (path, stored) in &figure.sources {
            let differs =
                self.sources.get(path).is_some_and(|other| other.file.text != stored.file.text);
            let (key, origin) = match second_key(&name, path).filter(|_| differs) {
                Some(key) => (key, Origin::Take),
                None => (path.clone(), stored.origin),
            };
            self.sources.entry(key.clone()).or_insert(FigureFile { origin, ..stored.clone() });
            source_keys.push(key);
        }
        self.knob_files.extend(figure.knob_files.clone());
        let (Order { host, asker, added, .. }, materials) =
            (order.clone(), first_material..self.materials.len());
        let figure = Arc::new(figure);
        self.outfit.pieces.push(Piece {
            name,
            label: group,
            figure,
            source_keys,
            first_knob,
            first_nudge,
            materials,
            host,
            at,
            asker,
            added,
        });
    }

    /// The index of the piece that its own knob file makes: the wearer, unless it is shown on one.
    pub fn own_piece(&self) -> usize {
        self.outfit.pieces.iter().position(|piece| piece.figure.name == self.name).unwrap_or(0)
    }

    /// That piece.
    pub fn undressed(&self) -> &Self {
        self.outfit.pieces.get(self.own_piece()).map_or(self, |piece| &piece.figure)
    }

    /// The first piece that has a source.
    pub fn piece_with(&self, source: &SourcePath) -> &Self {
        let piece = self.outfit.pieces.iter().find(|piece| piece.source_keys.contains(source));
        piece.map_or(self, |piece| &piece.figure)
    }

    /// For every piece that has it.
    pub fn set_source(&mut self, key: &SourcePath, file: &TextFile) {
        self.sources[key].file = file.clone();
        for piece in &mut self.outfit.pieces {
            if let Some(index) = piece.source_keys.iter().position(|own| own == key) {
                Arc::make_mut(&mut piece.figure).sources[index].file = file.clone();
            }
        }
    }
}

/// The warning for a part that a session asks for in vain.
pub fn left_off(part: &str, error: Diagnostic) -> Diagnostic {
    let message = format!("`{part}` is not drawn, but stays in the session. {}", error.message);
    Diagnostic { place: error.place, ..Diagnostic::warning(message) }
}
