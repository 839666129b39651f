//! Reads and writes a keyed clip as RON: as a file in `clips/`, or as a knob's value in a session.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use ron::value::RawValue;
use serde::Deserialize;

use super::keyed_clip::{ClipKey, Ease, KeyedClip};
use super::pose::Pose;
use crate::diagnostic::Fallible;
use crate::limits;
use crate::ron_file::{RawEntries, RonFile, quoted};
use crate::text::TextFile;

const VERSION: u32 = 1;
/// No turn in degrees, move in leg lengths or value of a knob is larger. It keeps all sums finite.
const LARGEST: f32 = 1e6;

#[derive(Deserialize)]
#[serde(rename = "Clip", deny_unknown_fields)]
struct StoredClip<'a> {
    #[serde(rename = "version")]
    _version: u32,
    figure: Option<String>,
    name: Option<String>,
    over: Option<String>,
    #[serde(borrow)]
    length_s: Option<&'a RawValue>,
    loops: Option<bool>,
    #[serde(default)]
    ease: Ease,
    travel: Option<&'a RawValue>,
    #[serde(default)]
    seated: bool,
    keys: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename = "Key", deny_unknown_fields)]
struct StoredKey<'a> {
    #[serde(default)]
    at_s: f32,
    ease: Option<Ease>,
    #[serde(borrow, default)]
    turns: RawEntries<'a>,
    #[serde(default)]
    moves: RawEntries<'a>,
    #[serde(default)]
    knobs: RawEntries<'a>,
}

impl KeyedClip {
    /// Reads a clip, and returns it with the name of the figure that it is for, if it has one. `name` is
    /// that of its file.
    pub fn parse(text: &TextFile, name: Option<&str>) -> Fallible<(Self, Option<String>)> {
        let file = RonFile(text);
        let stored: StoredClip = file.root(VERSION)?;
        if !(1..=limits::CLIP_KEYS).contains(&stored.keys.len()) {
            let most = limits::CLIP_KEYS;
            return Err(text.whole().error(format!("A clip has from 1 to {most} keys.")));
        }
        let read_length = |raw| match file.parse(raw)? {
            length_s if limits::CLIP_LENGTHS_S.contains(&length_s) => Ok(length_s),
            _ => Err(file.place(raw).error(out_of_lengths("`length_s`"))),
        };
        let stated_s: Option<f32> = stored.length_s.map(read_length).transpose()?;
        let mut keys: Vec<ClipKey> = Vec::new();
        for raw in stored.keys {
            let key = parse_key(file, raw, stored.ease)?;
            let latest_s = stated_s.unwrap_or(*limits::CLIP_LENGTHS_S.end());
            if !(0.0..=latest_s).contains(&key.at_s) {
                let message = format!("`at_s` must be from 0 to {latest_s}, the clip's length.");
                return Err(file.place(raw).error(message));
            }
            if keys.last().is_some_and(|last| last.at_s >= key.at_s) {
                return Err(file
                    .place(raw)
                    .error("This key must be later than the one before it."));
            }
            keys.push(key);
        }
        let last_s = keys.last().map(|key| key.at_s).filter(|&at_s| at_s > 0.0);
        let travel = stored.travel.map(|raw| parse_numbers::<2>(file, raw)).transpose()?;
        let clip = Self {
            name: name.map(String::from).or(stored.name).unwrap_or_else(|| "edited".into()),
            over: stored.over,
            length_s: stated_s.or(last_s.map(|at_s| at_s.max(*limits::CLIP_LENGTHS_S.start()))),
            loops: stored.loops.unwrap_or(true),
            travel_legs: travel.map_or(Vec2::ZERO, Vec2::from),
            is_seated: stored.seated,
            keys,
        };
        Ok((clip, stored.figure))
    }

    /// Writes the text of a file for `figure`, or with `None` the value of a knob in a session.
    pub fn to_ron(&self, figure: Option<&str>) -> String {
        let usual_ease = self.keys[0].ease;
        let ease = |ease: Ease| format!("ease: {}", <&str>::from(ease));
        let (owner, indent) = match figure {
            Some(figure) => (format!("figure: {}", quoted(figure)), ""),
            None => (format!("name: {}", quoted(&self.name)), "        "),
        };
        let mut fields = vec![format!("version: {VERSION}"), owner];
        fields.extend(self.over.iter().map(|over| format!("over: {}", quoted(over))));
        fields.extend(self.length_s.map(|length_s| format!("length_s: {length_s:?}")));
        fields.push(format!("loops: {}", self.loops));
        fields.extend((usual_ease != Ease::default()).then(|| ease(usual_ease)));
        let Vec2 { x, y } = self.travel_legs;
        fields.extend((self.travel_legs != Vec2::ZERO).then(|| format!("travel: ({x}, {y})")));
        fields.extend(self.is_seated.then(|| "seated: true".into()));
        let vector = |it: &Vec3| format!("({}, {}, {})", it.x, it.y, it.z);
        let key = |key: &ClipKey| {
            let mut fields = vec![format!("at_s: {:?}", key.at_s)];
            fields.extend((key.ease != usual_ease).then(|| ease(key.ease)));
            fields.extend(map_field("turns", &key.pose.turns_deg, vector));
            fields.extend(map_field("moves", &key.pose.moves_legs, vector));
            fields.extend(map_field("knobs", &key.knobs, |value| format!("{value:?}")));
            format!("{indent}    ({}),\n", fields.join(", "))
        };
        let keys = String::from_iter(self.keys.iter().map(key));
        format!("({}, keys: [\n{keys}{indent}]){}", fields.join(", "), figure.map_or("", |_| "\n"))
    }
}

/// Returns the sentence that refuses `what`, which is a clip's length.
pub fn out_of_lengths(what: &str) -> String {
    let (least, most) = limits::CLIP_LENGTHS_S.into_inner();
    format!("{what} must be from {least} to {most} seconds.")
}

fn map_field<T>(
    name: &str,
    map: &BTreeMap<String, T>,
    write: impl Fn(&T) -> String,
) -> Option<String> {
    let entries = map.iter().map(|(key, value)| format!("{}: {}", quoted(key), write(value)));
    (!map.is_empty()).then(|| format!("{name}: {{{}}}", Vec::from_iter(entries).join(", ")))
}

fn parse_key(file: RonFile, raw: &RawValue, usual_ease: Ease) -> Fallible<ClipKey> {
    let stored: StoredKey = file.parse(raw)?;
    let vector = |raw: &RawValue| parse_numbers::<3>(file, raw).map(Vec3::from);
    let number = |raw: &RawValue| checked(file, raw, [file.parse(raw)?]).map(|[number]| number);
    Ok(ClipKey {
        at_s: stored.at_s,
        ease: stored.ease.unwrap_or(usual_ease),
        pose: Pose {
            turns_deg: parse_map(file, stored.turns, vector)?,
            moves_legs: parse_map(file, stored.moves, vector)?,
        },
        knobs: parse_map(file, stored.knobs, number)?,
    })
}

fn parse_numbers<const N: usize>(file: RonFile, raw: &RawValue) -> Fallible<[f32; N]>
where
    [f32; N]: serde::de::DeserializeOwned,
{
    checked(file, raw, file.parse(raw)?)
}

fn checked<const N: usize>(file: RonFile, raw: &RawValue, numbers: [f32; N]) -> Fallible<[f32; N]> {
    let refusal = || file.place(raw).error("A number here must be finite, and under a million.");
    numbers.iter().all(|number| number.abs() < LARGEST).then_some(numbers).ok_or_else(refusal)
}

fn parse_map<T>(
    file: RonFile,
    entries: RawEntries,
    parse: impl Fn(&RawValue) -> Fallible<T>,
) -> Fallible<BTreeMap<String, T>> {
    let mut map = BTreeMap::new();
    for (key, raw) in entries.0 {
        let name: String = file.parse(key)?;
        if map.insert(name.clone(), parse(raw)?).is_some() {
            return Err(file.place(key).error(format!("`{name}` is listed twice.")));
        }
    }
    Ok(map)
}
