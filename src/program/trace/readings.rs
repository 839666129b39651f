//! Reads off a tape what each variable held, on each line that ran.
//!
//! A function may have run many times, and a line within it too. The *focus* chooses among them: it is the moment
//! at which the spot's own primitive, colour or station was made. Elsewhere the last run counts.

use std::collections::{BTreeMap, HashMap, HashSet};

use naga::ScalarKind;
use serde::{Deserialize, Serialize};

use super::lines::{MarkedCode, SourceLine};
use crate::draft::Figure;
use crate::interpreter::{MarkKind, Tape, TapeEvent, TracedVariable, ValueShape};
use crate::lexer::{self, TokenClass};
use crate::program::link::name_space::piece_of;
use crate::program::syntax::listing::{LIBRARY_PREFIX, OWN_PREFIX};

/// A list shows at most this many of its items.
const ITEMS_SHOWN: usize = 8;

/// The value of a name, or of a member such as `hit.normal`, once its line has run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub name: String,
    pub value: String,
}

/// The readings of each line that has run.
pub type Readings = BTreeMap<SourceLine, Vec<Reading>>;

/// A frame, and how many events came before some moment within it.
#[derive(Clone, Copy)]
pub struct Focus {
    pub frame: u32,
    pub time: u32,
}

/// A stretch of one frame's events that lie on one line.
struct LineVisit {
    line: SourceLine,
    /// The times of its first event, and of the first of the next visit.
    start: u32,
    end: u32,
}

/// What a variable holds, with the line of its declaration and the time at which it got that.
#[derive(Clone, Copy)]
struct Held<'a> {
    rank: (u32, u32),
    shape: &'a ValueShape,
    words: &'a [u32],
}

/// Returns a variable's name as its author wrote it. The translation from GLSL numbers names that repeat.
fn written_name(linked: &str, is_glsl: bool) -> String {
    let (own, members) = linked.split_at(linked.find('.').unwrap_or(linked.len()));
    let mut name =
        piece_of(own).1.trim_start_matches(OWN_PREFIX).trim_start_matches(LIBRARY_PREFIX);
    if name.starts_with("mq_rig_of_") {
        name = "mq_rig";
    } else if is_glsl {
        name = name.trim_start_matches("local_");
        name =
            name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('_').unwrap_or(name);
    }
    format!("{name}{members}")
}

/// Writes a float with four significant digits.
fn short(number: f32) -> String {
    let rounded: f32 = format!("{number:.3e}").parse().unwrap_or(number);
    format!("{:?}", rounded + 0.0)
}

fn shown(shape: &ValueShape, words: &[u32], separator: &str) -> String {
    let mut rest = words;
    let mut next = |shape: &ValueShape| {
        shown(shape, rest.split_off(..shape.word_count().min(rest.len())).unwrap_or(&[]), ", ")
    };
    match (shape, words) {
        (_, []) => "…".into(),
        (ValueShape::Scalar(ScalarKind::Float), &[word, ..]) => short(f32::from_bits(word)),
        (ValueShape::Scalar(ScalarKind::Sint), [word, ..]) => word.cast_signed().to_string(),
        (ValueShape::Scalar(ScalarKind::Bool), [word, ..]) => (*word != 0).to_string(),
        (ValueShape::Scalar(_), [word, ..]) => word.to_string(),
        (ValueShape::List(item, count), _) => {
            let mut items = Vec::from_iter((0..*count).take(ITEMS_SHOWN).map(|_| next(item)));
            items.extend((*count as usize > ITEMS_SHOWN).then(|| "…".into()));
            format!("({})", items.join(", "))
        }
        (ValueShape::Struct(members), _) => {
            let members = members
                .iter()
                .take(2 * ITEMS_SHOWN)
                .map(|(name, shape)| format!("{name}: {}", next(shape)));
            let members = Vec::from_iter(members).join(separator);
            if separator == ", " {
                format!("{{ {members} }}")
            } else {
                format!("{{\n  {}\n}}", members.replace('\n', "\n  "))
            }
        }
    }
}

impl Held<'_> {
    /// Returns the value of a member of a member, and so on. The last may be a swizzle.
    fn member(self, path: &[&str]) -> Option<String> {
        let [name, rest @ ..] = path else { return Some(shown(self.shape, self.words, "\n")) };
        match self.shape {
            ValueShape::Struct(members) => {
                let index = members.iter().position(|(own, _)| own == name)?;
                let first = members[..index].iter().map(|(_, shape)| shape.word_count()).sum();
                Self { shape: &members[index].1, words: self.words.get(first..)?, ..self }
                    .member(rest)
            }
            ValueShape::List(item, _) if rest.is_empty() => {
                let lane =
                    |letter| Some(shown(item, self.words.get("xyzwrgba".find(letter)? % 4..)?, ""));
                let lanes = name.chars().map(lane).collect::<Option<Vec<_>>>()?;
                Some(if let [only] = &lanes[..] {
                    only.clone()
                } else {
                    format!("({})", lanes.join(", "))
                })
            }
            _ => None,
        }
    }
}

/// Returns the readings of the names that stand on one line, whose `text` this is.
fn read_line(text: &str, line: u32, variables: &HashMap<String, Vec<Held>>) -> Vec<Reading> {
    let (mut readings, mut path, mut last) = (Vec::<Reading>::new(), Vec::new(), "");
    for token in lexer::code(text) {
        let is_member = std::mem::replace(&mut last, token.text) == ".";
        if !is_member && token.text != "." {
            path.clear();
        }
        if token.class != TokenClass::Word || (is_member && path.is_empty()) {
            continue;
        }
        path.push(token.text);
        let from_start = |length: usize| {
            let declared =
                variables.get(&path[..length].join("."))?.iter().filter(|it| it.rank.0 <= line);
            declared.max_by_key(|it| it.rank)?.member(&path[length..])
        };
        let name = path.join(".");
        let value = (1..=path.len())
            .rev()
            .find_map(from_start)
            .filter(|_| readings.iter().all(|it| it.name != name));
        readings.extend(value.map(|value| Reading { name, value }));
    }
    readings
}

/// Returns the visit of each line that is to be shown, by its index. In a loop they are those of the focus's own turn.
fn chosen_visits(visits: &[LineVisit], focus_time: Option<u32>) -> HashSet<usize> {
    let focus = focus_time.and_then(|time| visits.iter().rposition(|visit| visit.start < time));
    let mut chosen = HashMap::new();
    for (index, visit) in visits.iter().enumerate() {
        let is_settled = |&known: &usize| {
            focus.is_some_and(|focus| {
                index > focus && (known > focus || visit.line <= visits[focus].line)
            })
        };
        let own = chosen.get(&visit.line).copied().filter(is_settled).unwrap_or(index);
        chosen.insert(visit.line, own);
    }
    chosen.into_values().collect()
}

/// Reads the tapes of one spot.
pub struct Reader<'a> {
    code: &'a MarkedCode,
    figure: &'a Figure,
    texts: Vec<Vec<&'a str>>,
    /// The lines that have code of their own. Any other is read along with the one above it.
    with_code: HashSet<SourceLine>,
    pub readings: Readings,
}

impl<'a> Reader<'a> {
    pub fn new(code: &'a MarkedCode, figure: &'a Figure) -> Self {
        let marks = (0..)
            .zip(&code.code.bytecode.marks)
            .filter(|(_, it)| matches!(it.kind, MarkKind::Code { .. }));
        let with_code = marks.filter_map(|(mark, _)| code.line(mark)).collect();
        let texts =
            figure.sources.values().map(|stored| stored.file.text.lines().collect()).collect();
        Self { code, figure, texts, with_code, readings: Readings::new() }
    }

    /// Reads one run of each function on a tape. A later focus wins over an earlier one, and a later tape too.
    pub fn read(&mut self, tape: &Tape, focuses: &[Focus]) {
        let mut runs = indexmap::IndexMap::new();
        let function = |frame: u32| self.code.line(tape.frames[frame as usize].function_mark);
        runs.extend(
            (0..tape.frames.len() as u32)
                .filter_map(|frame| Some((function(frame)?, (frame, None)))),
        );
        for focus in focuses {
            let mut time = focus.time;
            for (frame, called) in tape.stack(focus.frame) {
                runs.extend(function(frame).map(|function| (function, (frame, Some(time)))));
                time = called.time;
            }
        }
        let mut events = HashMap::<u32, Vec<(u32, &TapeEvent)>>::from_iter(
            runs.values().map(|(frame, _)| (*frame, Vec::new())),
        );
        for (time, event) in (0..).zip(&tape.events) {
            events.get_mut(&event.frame).into_iter().for_each(|own| own.push((time, event)));
        }
        for (function, (frame, focus_time)) in runs {
            self.read_run(tape, function, &events[&frame], focus_time);
        }
    }

    /// Reads the `events` of one run of the function that starts on the line `function`.
    fn read_run(
        &mut self,
        tape: &Tape,
        function: SourceLine,
        events: &[(u32, &TapeEvent)],
        focus_time: Option<u32>,
    ) {
        let (code, mut visits) = (self.code, Vec::<LineVisit>::new());
        for &(start, event) in
            events.iter().filter(|(_, it)| matches!(code.kind(it.mark), MarkKind::Code { .. }))
        {
            let Some(line) = code
                .line(event.mark)
                .filter(|&line| visits.last().is_none_or(|it| it.line != line))
            else {
                continue;
            };
            visits.last_mut().into_iter().for_each(|last| last.end = start);
            visits.push(LineVisit { line, start, end: u32::MAX });
        }
        let is_glsl = self
            .figure
            .sources
            .get_index(function.source as usize)
            .is_some_and(|(path, _)| path.is_glsl());
        let (chosen, mut variables) =
            (chosen_visits(&visits, focus_time), HashMap::<String, Vec<Held>>::new());
        let mut events = events.iter().peekable();
        for (index, visit) in visits.iter().enumerate() {
            while let Some(&(time, event)) = events.next_if(|(time, _)| *time < visit.end) {
                let MarkKind::Variable(TracedVariable { name, shape, .. }) = code.kind(event.mark)
                else {
                    continue;
                };
                let declared = code
                    .line(event.mark)
                    .filter(|it| !is_glsl && it.source == function.source && *it >= function);
                let rank = (declared.map_or(0, |it| it.line), time);
                let own = variables.entry(written_name(name, is_glsl)).or_default();
                own.retain(|held| held.rank.0 != rank.0);
                own.push(Held { rank, shape, words: &tape.words[event.words.clone()] });
            }
            if !chosen.contains(&index) {
                continue;
            }
            let texts =
                self.texts[visit.line.source as usize].iter().skip(visit.line.line as usize - 1);
            for (number, text) in (visit.line.line..).zip(texts) {
                let line = SourceLine { line: number, ..visit.line };
                if line != visit.line
                    && (self.with_code.contains(&line) || !text.starts_with([' ', '\t']))
                {
                    break;
                }
                self.readings.insert(line, read_line(text, number, &variables));
            }
        }
    }
}
