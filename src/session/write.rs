//! Writes a session file, with one value a line and in a fixed order, so that it diffs well.
//!
//! Each function here returns the RON for the thing that it is named after. `depth` is the
//! indentation, in levels, of the line on which that RON starts.
//!
//! Takes often hold the same source files. So each text is stored once, in the field `packed_texts`, and
//! takes and carried files refer to it by a key.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use base64::Engine;
use indexmap::IndexMap;
use serde::Serialize;

use super::{CarriedFiles, LineUpMember, Session, Take, VERSION, unused_name};
use crate::draft::FrozenFiles;
use crate::knob::wearing::Wear;
use crate::knob::{Values, shape_file};
use crate::ron_file::{on_one_line, quoted};
use crate::text::TextFile;
use crate::view::{Game, Reference};

impl Session {
    pub fn to_ron(&self) -> String {
        let settings = &self.settings.as_stored();
        let is_plain = self.takes.is_empty() && self.carried.is_none() && !self.follows_defaults;
        let mut fields = vec![
            format!("version: {}", if is_plain { 1 } else { VERSION }),
            format!("figure: {}", quoted(&self.figure)),
            format!("note: {}", quoted(&self.note)),
            format!("view: {}", on_one_line(&settings.view)),
            format!("light: {}", on_one_line(&settings.light)),
            format!("board: {}", on_one_line(&settings.board)),
        ];
        fields.extend(settings.game.iter().map(|link| format!("game: {}", quoted(&link.name))));
        fields.extend(wears(&self.wears, 1));
        fields.extend((!self.shapes.is_empty()).then(|| shape_file::to_ron(&self.shapes, 1)));
        fields.extend(unless_default("pixels", &settings.pixels));
        fields.extend(unless_default("mesh", &settings.mesh));
        fields.extend(unless_default("meadow", &settings.meadow));
        fields.extend(unless_default("follows_defaults", &self.follows_defaults));
        fields.push(format!("knobs: {}", values(&self.values, 1)));
        fields.extend(unless_default("follows", &settings.follows));
        fields.extend(unless_default("locked", &settings.locked));
        fields.extend(self.before.iter().map(|name| format!("before: {}", quoted(name))));
        fields.extend(
            self.compare.iter().map(|compare| format!("compare: {}", on_one_line(compare))),
        );
        if !self.line_up.is_empty() {
            let members = self.line_up.iter().map(member);
            fields.push(format!("line_up: {}", block(['[', ']'], members, 1)));
        }
        if !self.comments.is_empty() {
            let comments = self.comments.iter().map(on_one_line);
            fields.push(format!("comments: {}", block(['[', ']'], comments, 1)));
        }
        let mut texts = TextTable::default();
        if !self.takes.is_empty() {
            let takes = self.takes.iter().map(|kept| take(kept, &mut texts, 2));
            fields.push(format!("takes: {}", block(['[', ']'], takes, 1)));
        }
        fields.extend(self.carried.iter().map(|files| carried(files, &mut texts)));
        if !texts.by_key.is_empty() {
            let texts = texts
                .by_key
                .iter()
                .map(|(key, text)| format!("\"{key}\": \"{}\"", super::packing::pack(text)));
            fields.push(format!("packed_texts: {}", block(['{', '}'], texts, 1)));
        }
        fields.extend(settings.loaded_game().map(carried_game));
        fields.extend(settings.reference.iter().map(reference));
        block(['(', ')'], fields, 0) + "\n"
    }
}

/// Puts items between brackets, one on each line.
fn block(
    [open, close]: [char; 2],
    items: impl IntoIterator<Item = String>,
    depth: usize,
) -> String {
    let indent = "    ".repeat(depth);
    let lines: String = items.into_iter().map(|item| format!("{indent}    {item},\n")).collect();
    format!("{open}\n{lines}{indent}{close}")
}

fn unless_default<T: Default + PartialEq + Serialize>(field: &str, settings: &T) -> Option<String> {
    (*settings != T::default()).then(|| format!("{field}: {}", on_one_line(settings)))
}

fn values(values: &Values, depth: usize) -> String {
    let entries = values.iter().map(|(name, value)| format!("{}: {value}", quoted(name)));
    block(['{', '}'], entries, depth)
}

fn wears(all: &[Wear], depth: usize) -> Option<String> {
    let wear = |Wear { part, at }: &Wear| {
        let at = at.as_ref().map(|at| format!(", at: {}", quoted(at)));
        format!("(part: {}{})", quoted(part), at.unwrap_or_default())
    };
    (!all.is_empty()).then(|| format!("wears: {}", block(['[', ']'], all.iter().map(wear), depth)))
}

fn member(member: &LineUpMember) -> String {
    let knobs = member.values.as_ref().map(|own| format!(", knobs: {}", values(own, 2)));
    format!("(name: {}{})", quoted(&member.name), knobs.unwrap_or_default())
}

/// Writes the fields `knob_files`, `sources` and any `clips`, each of which maps names to keys of `texts`.
fn files(files: &FrozenFiles, texts: &mut TextTable, depth: usize) -> Vec<String> {
    let mut entry =
        |name: &str, file: &TextFile| format!("{}: \"{}\"", quoted(name), texts.insert(&file.text));
    let knob_files = files.knob_files.iter().map(|(name, file)| entry(name, file));
    let knob_files = block(['{', '}'], knob_files, depth);
    let sources = files.sources.iter().map(|(path, file)| entry(path.as_str(), file));
    let sources = block(['{', '}'], sources, depth);
    let clips = block(['{', '}'], files.clips.iter().map(|(key, file)| entry(key, file)), depth);
    let mut fields = vec![format!("knob_files: {knob_files}"), format!("sources: {sources}")];
    fields.extend((!files.clips.is_empty()).then(|| format!("clips: {clips}")));
    fields
}

fn take(take: &Take, texts: &mut TextTable, depth: usize) -> String {
    let figure = &take.draft.figure;
    let (mut shapes, mut knobs) = (take.draft.added_shapes(), take.draft.values());
    shape_file::fold_in(&mut shapes, &mut knobs);
    // A take's defaults are frozen with its knob files, so only the other values need be written.
    let usual = take.draft.knobs().filter(|(knob, value)| **value == knob.default);
    let usual = HashSet::<&String>::from_iter(usual.map(|(knob, _)| &knob.name));
    knobs.retain(|name, _| !usual.contains(name));
    let shapes = (!shapes.is_empty()).then(|| shape_file::to_ron(&shapes, depth + 1));
    let fields = [
        format!("name: {}", quoted(&take.name)),
        format!("figure: {}", quoted(&figure.name)),
        format!("knobs: {}", values(&knobs, depth + 1)),
    ];
    let files = files(&FrozenFiles::from_draft(&take.draft), texts, depth + 1);
    let fields = fields.into_iter().chain(files).chain(wears(&figure.outfit.added, depth + 1));
    block(['(', ')'], fields.chain(shapes), depth)
}

fn carried(carried: &CarriedFiles, texts: &mut TextTable) -> String {
    let [figure, ground] = [&carried.figure, &carried.ground]
        .map(|frozen| block(['(', ')'], files(frozen, texts, 3), 2));
    let sessions = block(['[', ']'], carried.sessions.iter().map(|it| take(it, texts, 3)), 2);
    let fields =
        [format!("figure: {figure}"), format!("sessions: {sessions}"), format!("ground: {ground}")];
    format!("carried: {}", block(['(', ')'], fields, 1))
}

fn base64(file: &[u8]) -> String {
    // In base64, 57 bytes make a line of 76 characters.
    let line = |bytes| format!("\n{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    format!("\"{}\"", file.chunks(57).map(line).collect::<String>())
}

fn carried_game(game: &Game) -> String {
    let files = IndexMap::<_, _>::from_iter(game.backdrops.iter().map(|it| (&it.name, it.file())));
    let files = files.into_iter().map(|(name, file)| format!("{}: {}", quoted(name), base64(file)));
    let fields = [
        format!("text: {}", verbatim(&game.to_ron())),
        format!("backdrops: {}", block(['{', '}'], files, 2)),
    ];
    format!("carried_game: {}", block(['(', ')'], fields, 1))
}

fn reference(reference: &Reference) -> String {
    let fields = [
        format!("name: {}", quoted(&reference.name)),
        format!("placement: {}", on_one_line(&reference.placement)),
        format!("base64: {}", base64(&reference.file)),
    ];
    format!("reference: {}", block(['(', ')'], fields, 1))
}

/// Writes a raw string, which keeps a source readable. A text with a carriage return is escaped
/// instead, since reading a file normalises its line ends.
fn verbatim(text: &str) -> String {
    let fence = "#".repeat(1 + text.split(|c| c != '#').map(str::len).max().unwrap_or(0));
    if text.contains('\r') { quoted(text) } else { format!("r{fence}\"{text}\"{fence}") }
}

/// The session's `texts`: each distinct text once, under a key that depends only on that text, so
/// that other edits do not change it.
#[derive(Default)]
struct TextTable {
    by_key: BTreeMap<String, Arc<str>>,
    /// Many takes share one allocation of a text, which is then hashed only once.
    keys_by_address: HashMap<*const str, String>,
}

impl TextTable {
    /// Adds a text unless it is there already, and returns its key.
    fn insert(&mut self, text: &Arc<str>) -> &str {
        self.keys_by_address.entry(Arc::as_ptr(text)).or_insert_with(|| {
            // The key is the 32-bit FNV-1a hash of the text.
            let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            let hash = format!("{:08x}", text.bytes().fold(0x811c_9dc5, fnv));
            let is_taken = |key: &str| self.by_key.get(key).is_some_and(|other| other != text);
            let key = unused_name(&hash, "-", is_taken);
            self.by_key.insert(key.clone(), text.clone());
            key
        })
    }
}
