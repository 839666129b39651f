//! Before and after: which knobs differ, the drafts in between, and the sheet that shows both.

use super::difference::{Difference, Pair, VISIBLE_OKLAB};
use super::sheet::{Printed, Row, Sheet, Tile};
use super::size_board::{row_of_reference, scale_note};
use super::{Look, Stage, distance_label};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::{self, Value};
use crate::picture::Picture;
use crate::render::{Method, Renderer, Stop};
use crate::view::{PixelBox, Settings};

/// A side that lacks the knob has `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct KnobChange {
    pub name: String,
    pub label: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

pub fn knob_changes(before: &Draft, after: &Draft) -> Vec<KnobChange> {
    let change = |knob: &knob::Knob, before: Option<&Value>, after: Option<&Value>| KnobChange {
        name: knob.name.clone(),
        label: knob.label.clone(),
        before: before.cloned(),
        after: after.cloned(),
    };
    let mut changes: Vec<_> =
        after.knobs().map(|(knob, value)| change(knob, None, Some(value))).collect();
    for (knob, value) in before.knobs() {
        match knob::find(&after.figure.knobs, &knob.name) {
            Some(index) => changes[index].before = Some(value.clone()),
            None => changes.push(change(knob, Some(value), None)),
        }
    }
    changes.retain(|change| change.before != change.after);
    changes
}

/// The paths of the sources whose text differs.
pub fn source_changes(before: &Draft, after: &Draft) -> Vec<String> {
    let (old, new) = (&before.figure.sources, &after.figure.sources);
    let paths = new.keys().chain(old.keys().filter(|path| !new.contains_key(*path)));
    let differs = |path: &&_| {
        old.get(*path).map(|it| &it.file.text) != new.get(*path).map(|it| &it.file.text)
    };
    paths.filter(differs).map(ToString::to_string).collect()
}

/// The after's sources, with each knob `share` of the way from its value in the before.
pub fn blend(before: &Draft, after: &Draft, share: f32) -> Draft {
    let mut values = after.values();
    for change in knob_changes(before, after) {
        if let (Some(from), Some(to)) = (change.before, change.after) {
            values.insert(change.name, from.blended(&to, share));
        }
    }
    Draft::new(&after.figure, &values)
}

pub struct Side<'a> {
    pub label: String,
    pub draft: &'a Draft,
}

pub struct Comparison {
    pub picture: Picture,
    pub knobs: Vec<KnobChange>,
    /// One for each of the board's distances.
    pub differences: Vec<Difference>,
    /// Where the cells lie on the sheet: the before's row, the after's and the difference's.
    pub places: Vec<Vec<PixelBox>>,
    pub warnings: Vec<Diagnostic>,
}

/// Both sides are seen through the before's camera, in one light and on one pixel grid.
pub fn compare(
    renderer: &mut Renderer,
    [before, after]: [Side; 2],
    settings: &Settings,
    note: &str,
) -> Result<Comparison, Stop> {
    let board = &settings.board;
    let look = Look::of(settings, &before.draft.figure);
    let old = renderer.measure(before.draft, Method::Folded, look.phase)?;
    let new = renderer.measure(after.draft, Method::Folded, look.phase)?;
    let mut warnings = [old.report.warnings, new.report.warnings].concat();
    let stages = Stage::all(&old.product, look.angles, board);
    let stages: Vec<Stage> = stages.into_iter().map(|stage| stage.holding(&new.product)).collect();

    let headings = [
        format!("Before: {}", before.label),
        format!("After: {}", after.label),
        "Difference: green added, pink removed, yellow repainted".into(),
    ];
    let mut rows = Vec::from(headings.map(|heading| Row { heading, tiles: Vec::new() }));
    let mut differences = Vec::new();
    for stage in &stages {
        warnings.extend(stage.warning(&old.product).or_else(|| stage.warning(&new.product)));
        let pictures =
            [stage.draw(renderer, before.draft, &look)?, stage.draw(renderer, after.draft, &look)?];
        let pair =
            Pair { before: &pictures[0], after: &pictures[1], background: Some(board.background) };
        let difference = pair.difference();
        rows[2].tiles.push(Tile::new(pair.changes(), stage, board, difference.captions()));
        differences.push(difference);
        for (row, picture) in rows.iter_mut().zip(pictures) {
            let caption =
                format!("{} · {} px", distance_label(stage.distance_m), picture.figure_px().y);
            row.tiles.push(Tile::new(picture, stage, board, vec![caption]));
        }
    }
    rows.extend(
        settings.reference.iter().map(|reference| row_of_reference(reference, &stages, board)),
    );

    let knobs = knob_changes(before.draft, after.draft);
    let method =
        format!("{} A pixel counts as changed past {VISIBLE_OKLAB} in Oklab.", scale_note(board));
    let notes =
        vec![note.into(), summary(&knobs, &source_changes(before.draft, after.draft)), method];
    let title = format!("{}: before and after", after.draft.figure.title);
    let Printed { picture, places } =
        Sheet { title, notes, rows, background: board.background }.print()?;
    Ok(Comparison { picture, knobs, differences, places, warnings })
}

fn summary(knobs: &[KnobChange], sources: &[String]) -> String {
    const MOST_LISTED: usize = 24;
    let shown = |value: &Option<Value>| value.as_ref().map_or("none".into(), Value::brief);
    let described = |change: &KnobChange| {
        format!("{} from {} to {}", change.label, shown(&change.before), shown(&change.after))
    };
    let mut parts: Vec<String> = knobs.iter().take(MOST_LISTED).map(described).collect();
    if knobs.len() > MOST_LISTED {
        parts.push(format!("{} more knobs", knobs.len() - MOST_LISTED));
    }
    if !sources.is_empty() {
        parts.push(format!("the code of {}", sources.join(", ")));
    }
    if parts.is_empty() {
        "Nothing is changed.".into()
    } else {
        format!("Changed: {}.", parts.join("; "))
    }
}
