//! A figure: a family of knob files joined by `extends`, with the text of every source.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::SourcePath;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::knob::clips::ClipNotes;
use crate::knob::file::{KnobFile, Quantity, Unit, too_many_knobs};
use crate::knob::herd::HerdNotes;
use crate::knob::mesh::MeshNotes;
use crate::knob::sprite::{Material, SpriteNotes};
use crate::knob::wearing::{Hand, Wear, WornNotes};
use crate::knob::{self, Condition, Kind, Knob, Lookup, Value, name::plainest};
use crate::limits::{CURVES, KNOB_FILES, KNOBS};
use crate::text::TextFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Folder,
    BuiltIn,
    /// A copy within a session: a take's, or one that a shared session carries.
    Take,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureFile {
    pub origin: Origin,
    pub file: TextFile,
}

/// Where a figure's files come from: a folder with the built-ins behind it, or a take.
pub trait Files {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile>;
    /// The source that a knob file from `listed_by` means by `path`.
    fn source(&self, listed_by: Origin, path: &SourcePath) -> Fallible<FigureFile>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub name: String,
    pub title: String,
    pub knobs: Vec<Knob>,
    /// By figure name: its own knob file, then those that it extends, then those that they include.
    pub knob_files: IndexMap<String, FigureFile>,
    pub sources: IndexMap<SourcePath, FigureFile>,
    pub yaw_deg: f32,
    pub pitch_deg: f32,
    /// How far from the skin other parts still darken it.
    pub occlusion_reach_m: f32,
    /// How long one turn of `mq_phase` takes.
    pub cycle_s: Option<Quantity>,
    pub unit: Option<Unit>,
    /// The landmark on which a cropped cell starts.
    pub head: Option<String>,
    /// The same for a figure with no rig: a point, in its own unit.
    pub head_at: Option<[f32; 3]>,
    /// What to call the landmarks whose names an artist would not understand.
    pub landmark_labels: BTreeMap<String, String>,
    pub sprite: SpriteNotes,
    pub materials: Vec<Material>,
    pub mesh: MeshNotes,
    pub clips: ClipNotes,
    pub herd: HerdNotes,
    /// What its knob files say that it wears, and their defaults for those parts' knobs.
    pub wears: Vec<(Wear, Place)>,
    pub part_defaults: Vec<(String, Value, Place)>,
    pub worn: Option<WornNotes>,
    pub hands: Vec<Hand>,
    /// With one, its knobs, files and materials are those of all the pieces.
    pub outfit: Outfit,
    /// A ground is built as a figure is, but has a contract of its own.
    pub is_ground: bool,
}

/// Empty, for a figure that wears nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outfit {
    /// The wearer, and then each part after its own wearer.
    pub pieces: Vec<Piece>,
    /// What a session asked for, whether or not it could be had.
    pub added: Vec<Wear>,
    /// Each of those that could not, by its index, and why.
    pub refused: Vec<(usize, Diagnostic)>,
    /// The knobs that parts hold at a value, by their indexes.
    pub held: Vec<(usize, Value)>,
    /// The one piece to draw, for its own mesh.
    pub alone: Option<usize>,
}

/// Who asks for a part. Only a session's may be left off, with a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Asker {
    Session,
    KnobFile(Place),
    /// A flag or a call, and so no file.
    Caller,
}

/// One figure of an outfit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Before the dot in its knobs' names. The wearer's is empty.
    pub name: String,
    /// What an artist reads: its title, with its number if it is a second one.
    pub label: String,
    pub figure: std::sync::Arc<Figure>,
    /// What the dressed figure calls each of its sources.
    pub source_keys: Vec<SourcePath>,
    pub first_knob: usize,
    /// The first of the knobs that nudge it, if it can be nudged.
    pub first_nudge: Option<usize>,
    pub materials: std::ops::Range<usize>,
    /// The index of the piece that wears it, and where.
    pub host: usize,
    pub at: String,
    pub asker: Asker,
    /// Its index in what was added, if it is one of those.
    pub added: Option<usize>,
}

/// Each source, with where its knob file came from and where that lists it.
type Listed = IndexMap<SourcePath, (Origin, Place)>;

struct Reading<'a, F> {
    files: &'a F,
    /// The knob files that led to the one in hand.
    trail: Vec<String>,
    count: usize,
}

impl<F: Files> Reading<'_, F> {
    fn knob_file(&mut self, name: &str) -> Fallible<FigureFile> {
        if self.trail.iter().any(|earlier| earlier == name) {
            let circle = format!("{} -> {name}", self.trail.join(" -> "));
            return Err(Diagnostic::error(format!(
                "These knob files go round in a circle: {circle}."
            )));
        }
        self.count += 1;
        if self.count > KNOB_FILES {
            let message =
                format!("A figure may extend and include at most {KNOB_FILES} knob files.");
            return Err(Diagnostic::error(message));
        }
        self.trail.push(name.into());
        self.files.knob_file(name)
    }
}

impl Figure {
    /// With nothing on.
    pub(super) fn load_bare(name: &str, files: &impl Files) -> Fallible<Self> {
        let mut reading = Reading { files, trail: Vec::new(), count: 0 };
        let (mut figure, listed) = Self::without_sources(name, &mut reading)?;
        for (path, (origin, place)) in listed {
            let source = files.source(origin, &path).map_err(|error| error.or_at(&place))?;
            figure.sources.insert(path, source);
        }
        figure.check_names()?;
        Ok(figure)
    }

    /// With no knobs and no sources.
    pub fn bare(name: &str) -> Self {
        Self {
            name: name.into(),
            title: knob::name::label(name),
            knobs: Vec::new(),
            knob_files: IndexMap::new(),
            sources: IndexMap::new(),
            yaw_deg: 35.0,
            pitch_deg: 0.0,
            occlusion_reach_m: 0.2,
            cycle_s: None,
            unit: None,
            head: None,
            head_at: None,
            landmark_labels: BTreeMap::new(),
            sprite: SpriteNotes::default(),
            materials: Vec::new(),
            mesh: MeshNotes::default(),
            clips: ClipNotes::default(),
            herd: HerdNotes::default(),
            wears: Vec::new(),
            part_defaults: Vec::new(),
            worn: None,
            hands: Vec::new(),
            outfit: Outfit::default(),
            is_ground: false,
        }
    }

    fn without_sources(name: &str, reading: &mut Reading<impl Files>) -> Fallible<(Self, Listed)> {
        let mut figure = Self::bare(name);
        let depth = reading.trail.len();
        let family = figure.read_family(reading)?;
        if let Some(title) = family.first().and_then(|own| own.title.as_ref()) {
            figure.title.clone_from(&title.name);
        }

        // A member that lists one of its parent's sources again replaces it, in place.
        let mut listed = IndexMap::new();
        for (file, stored) in family.iter().zip(figure.knob_files.values()).rev() {
            for source in &file.sources {
                let path =
                    SourcePath::new(&source.name).map_err(|cause| source.place.error(cause))?;
                listed.insert(path, (stored.origin, source.place.clone()));
            }
        }
        for (generation, file) in family.into_iter().enumerate().rev() {
            // What a file includes may descend from its own ancestors.
            reading.trail.truncate(depth + generation + 1);
            for included in &file.includes {
                let (other, _) = Self::without_sources(&included.name, reading)
                    .map_err(|error| error.or_at(&included.place))?;
                figure.take_in(other)?;
            }
            figure.inherit(file)?;
        }
        reading.trail.truncate(depth);
        Ok((figure, listed))
    }

    /// A knob that is here already, from the same declaration, only takes the other's default.
    fn take_in(&mut self, other: Self) -> Fallible<()> {
        let lookup = Lookup::new(&self.knobs);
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

    pub(super) fn check_knob_count(&self) -> Fallible<()> {
        if self.knobs.len() > KNOBS {
            return Err(self.place().error(too_many_knobs()));
        }
        Ok(())
    }

    /// The figure's own knob file, to blame when no line is at fault.
    pub fn place(&self) -> Place {
        let own = self.knob_files.first().map(|(_, stored)| stored.file.whole());
        own.unwrap_or_else(|| Place { file: self.name.clone(), position: None })
    }

    /// A warning for each of its files that has a byte which is not UTF-8.
    pub fn encoding_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let files = self.knob_files.values().chain(self.sources.values());
        files.filter_map(|stored| stored.file.encoding_warning())
    }

    /// Where a knob file first has this string, or else the figure's own knob file.
    pub fn place_of_string(&self, string: &str) -> Place {
        let written = crate::ron_file::quoted(string);
        let mut files = self.knob_files.values().map(|stored| &stored.file);
        let found = files.find_map(|file| Some(file.place(file.text.find(&written)?)));
        found.unwrap_or_else(|| self.place())
    }

    /// The source to blame for what the shader does as a whole.
    pub fn main_source(&self) -> Place {
        self.find_function(if self.is_ground { "ground" } else { "shape" })
            .unwrap_or_else(|| self.place_of_function("rig"))
    }

    /// Where a function is defined, or else the start of the last source.
    pub fn place_of_function(&self, name: &str) -> Place {
        let last = || self.sources.last().map(|(_, stored)| stored.file.place(0));
        self.find_function(name).or_else(last).unwrap_or_else(|| self.place())
    }

    fn find_function(&self, name: &str) -> Option<Place> {
        self.sources.iter().find_map(|(path, FigureFile { file, .. })| {
            let opening = format!("{} {name}(", if path.is_glsl() { "float" } else { "fn" });
            Some(file.place(file.text.find(&opening)?))
        })
    }

    /// The name of the knob whose options are its clips.
    pub fn animation_knob(&self) -> Option<&String> {
        self.clips.knob.as_ref().or(self.sprite.animation.as_ref())
    }

    pub fn has_glyph(&self) -> bool {
        self.sources.values().any(|stored| stored.file.text.contains("mq_Canvas"))
    }

    pub fn is_animated(&self) -> bool {
        self.sources.iter().any(|(path, FigureFile { file, .. })| {
            file.text.contains("mq_phase") || (path.is_glsl() && file.text.contains("iTime"))
        })
    }

    fn read_family(&mut self, reading: &mut Reading<impl Files>) -> Fallible<Vec<KnobFile>> {
        let mut family = Vec::new();
        let mut next = Some((self.name.clone(), reading.knob_file(&self.name)?));
        while let Some((name, stored)) = next.take() {
            let file = KnobFile::parse(&stored.file)?;
            self.knob_files.insert(name, stored);
            if let Some(parent) = &file.extends {
                let stored = reading.knob_file(&parent.name).map_err(|e| e.or_at(&parent.place))?;
                next = Some((parent.name.clone(), stored));
            }
            family.push(file);
        }
        Ok(family)
    }

    fn inherit(&mut self, file: KnobFile) -> Fallible<()> {
        self.knobs.extend(file.knobs.into_iter().map(|declaration| declaration.knob));
        self.check_knob_count()?;
        let lookup = Lookup::new(&self.knobs);
        let indexes: Vec<_> =
            file.defaults.iter().map(|setting| lookup.find(&setting.name)).collect();
        for (setting, index) in file.defaults.into_iter().zip(indexes) {
            if setting.name.contains('.') {
                self.part_defaults.push((setting.name, setting.value, setting.place));
                continue;
            }
            let index = index.ok_or_else(|| self.no_such_knob(&setting.name, &setting.place))?;
            let knob = &mut self.knobs[index];
            knob.default = knob.kind.accept(&setting.value).map_err(|cause| {
                setting.place.error(format!("The default of `{}`: {cause}.", knob.name))
            })?;
        }
        let mut curves = self.knobs.iter().filter(|knob| matches!(knob.kind, Kind::Curve { .. }));
        if let Some(knob) = curves.nth(CURVES) {
            return Err(knob.declared.error(format!("A figure may have at most {CURVES} curves.")));
        }
        self.cycle_s = file.cycle_s.or(self.cycle_s.take());
        self.unit = file.unit.or(self.unit.take());
        self.mesh = file.mesh.unwrap_or(std::mem::take(&mut self.mesh));
        self.clips = file.clips.unwrap_or(std::mem::take(&mut self.clips));
        self.wears.extend(file.wears);
        self.worn = file.worn.or(self.worn.take());
        self.hands = file.hands.unwrap_or(std::mem::take(&mut self.hands));
        self.herd = file.herd.unwrap_or(std::mem::take(&mut self.herd));
        self.head = file.head.or(self.head.take());
        self.head_at = file.head_at.or(self.head_at);
        self.landmark_labels.extend(file.landmark_labels);
        self.sprite = file.sprite.or(std::mem::take(&mut self.sprite));
        if !file.materials.is_empty() {
            self.materials = file.materials;
        }
        self.yaw_deg = file.yaw_deg.unwrap_or(self.yaw_deg);
        self.pitch_deg = file.pitch_deg.unwrap_or(self.pitch_deg);
        self.occlusion_reach_m = file.occlusion_reach_m.unwrap_or(self.occlusion_reach_m);
        Ok(())
    }

    fn no_such_knob(&self, name: &str, place: &Place) -> Diagnostic {
        place.error(knob::no_such_knob(&self.knobs, name))
    }

    fn check_herd(&self) -> Fallible<()> {
        let lookup = Lookup::new(&self.knobs);
        let mut options_by_knob: HashMap<usize, HashSet<String>> = HashMap::new();
        for setting in self.herd.settings() {
            let unknown = || self.no_such_knob(&setting.knob, &setting.place);
            let index = lookup.find(&setting.knob).ok_or_else(unknown)?;
            let kind = &self.knobs[index].kind;
            // `accept` would go through all the options for every rule.
            if let (Kind::Choice { options }, Value::Text(text)) = (kind, &setting.value) {
                let spelt = || options.iter().map(|option| plainest(option)).collect();
                if options_by_knob.entry(index).or_insert_with(spelt).contains(&plainest(text)) {
                    continue;
                }
            }
            kind.accept(&setting.value)
                .map_err(|cause| setting.place.error(format!("`{}`: {cause}.", setting.knob)))?;
        }
        Ok(())
    }

    fn check_conditions(&self) -> Fallible<()> {
        let lookup = Lookup::new(&self.knobs);
        for (own, knob) in self.knobs.iter().enumerate() {
            for Condition { knob: other, value, place, .. } in &knob.conditions {
                let index = lookup.find(other).ok_or_else(|| self.no_such_knob(other, place))?;
                if index == own {
                    return Err(place.error(format!(
                        "`{other}` would hide itself, and could not be turned back. Put `when` or \
                         `unless` on the other knobs alone."
                    )));
                }
                let accepted = self.knobs[index].kind.accept(value);
                accepted.map_err(|cause| place.error(format!("`{other}`: {cause}.")))?;
            }
        }
        Ok(())
    }

    /// The labels of the knobs' tabs: those of its own knob file first, and included ones last.
    pub fn tabs(&self) -> Vec<&str> {
        let rank = |knob: &&Knob| {
            self.knob_files.values().position(|stored| stored.file.label == knob.declared.file)
        };
        let mut knobs: Vec<&Knob> = self.knobs.iter().collect();
        knobs.sort_by_cached_key(rank);
        let tabs: IndexSet<&str> = knobs.iter().map(|knob| knob.tab.as_str()).collect();
        tabs.into_iter().collect()
    }

    pub fn check_names(&self) -> Fallible<()> {
        self.check_herd()?;
        self.check_conditions()?;
        let mut letters = HashSet::new();
        let is_color = |written: &String| {
            let is_its_knob = |knob: &Knob| knob.name == *written && knob.kind == Kind::Color;
            self.knobs.iter().any(is_its_knob) || written.parse::<crate::color::Rgb>().is_ok()
        };
        for Material { letter, color, declared, .. } in &self.materials {
            if let Some(letter) = letter.filter(|&letter| !letters.insert(letter)) {
                return Err(declared.error(format!("Two materials have the letter `{letter}`.")));
            }
            if let Some(color) = color.as_ref().filter(|color| !is_color(color)) {
                return Err(
                    declared.error(format!("`{color}` is neither a colour nor a colour knob."))
                );
            }
        }
        let mut taken: HashMap<String, &Knob> = HashMap::new();
        for knob in &self.knobs {
            for name in knob.wgsl_names() {
                if let Some(first) = taken.insert(name.clone(), knob) {
                    return Err(knob.declared.error(format!(
                        "The name `{name}` is declared twice: here, and by the knob `{}` at {}.",
                        first.name, first.declared
                    )));
                }
            }
        }
        Ok(())
    }
}
