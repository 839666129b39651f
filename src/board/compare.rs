//! The sheet of a before, an after and their difference.

use glam::UVec2;

use super::difference::{ADDED, Difference, Pair, REMOVED};
use super::plot::plot;
use super::sheet::Sheet;
use super::size_board::{footprint, largest_px, scale_note, share_done, tile_of_reference};
use super::table::Row;
use super::tile::Tile;
use super::turnaround::Turnaround;
use super::{Look, Portrait, Scale, Stage, how_tall, show_in_pass, title_name};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::draft::changes::{KnobChange, knob_changes, source_changes};
use crate::knob::Value;
use crate::picture::Picture;
use crate::pixel::{self, Inkers};
use crate::render::{Method, Renderer, Stop};
use crate::view::{PixelBox, Settings};

const MOST_LISTED: usize = 24;
const MOST_PLOTTED: usize = 6;

/// What the columns of a board are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rungs {
    #[default]
    Distances,
    Pixels,
}

pub struct Side<'a> {
    pub label: String,
    pub draft: &'a Draft,
}

impl Side<'_> {
    fn heading(&self, role: &str) -> String {
        if self.label.eq_ignore_ascii_case(role) {
            role.into()
        } else {
            format!("{role}: {}", self.label)
        }
    }
}

pub struct Comparison {
    pub picture: Picture,
    pub knobs: Vec<KnobChange>,
    pub differences: Vec<(Scale, Difference)>,
    /// For each scale, where the before, the after and the difference lie on the sheet.
    pub places: Vec<[PixelBox; 3]>,
    pub warnings: Vec<Diagnostic>,
}

/// Both sides are seen through the before's camera, in one light and on one pixel grid.
pub fn compare(
    renderer: &mut Renderer,
    [before, after]: [Side; 2],
    settings: &Settings,
    note: &str,
    rungs: Rungs,
    progress: &dyn Fn(f32),
) -> Result<Comparison, Stop> {
    let board = &settings.board;
    let (look, method) = match rungs {
        Rungs::Distances => (Look::of(settings, &before.draft.figure), Method::Folded),
        Rungs::Pixels => (Look::of_sprites(settings, &before.draft.figure), Method::Live),
    };
    let old = renderer.measure(before.draft, method, look.phase)?;
    let new = renderer.measure(after.draft, method, look.phase)?;
    let measure_m = pixel::measure_m(before.draft, old.report.layout.as_deref(), &old.product);
    let mut warnings = [old.report.warnings, new.report.warnings].concat();
    let rung = |&size_px: &u32| Stage::of_sprite(&old.product, measure_m, look.angles, size_px);
    let (stages, scale_note) = match rungs {
        Rungs::Distances => (Stage::all(&old.product, look.angles, board), scale_note(board)),
        Rungs::Pixels => {
            (settings.pixels.sizes_px.iter().map(rung).collect(), super::ladder::note(settings))
        }
    };
    let stages: Vec<Stage> = stages.into_iter().map(|stage| stage.holding(&new.product)).collect();

    let sides = [("Before", &before, &old.product), ("After", &after, &new.product)];
    let mut footprints = Vec::new();
    for (_, side, measure) in sides.iter().filter(|_| rungs == Rungs::Distances) {
        footprints.push(footprint(renderer, side.draft, &look, measure)?);
    }
    let footprint = |side: usize| footprints.get(side).and_then(Option::as_ref);

    let (mut tables, mut differences, mut inkers) = (Vec::new(), Vec::new(), Inkers::default());
    for stage in &stages {
        warnings.extend(stage.warning(&old.product).or_else(|| stage.warning(&new.product)));
        let mut draw = |side: &Side| stage.draw(renderer, &mut inkers, side.draft, &look);
        let mut portraits = [draw(&before)?, draw(&after)?];
        if rungs == Rungs::Pixels {
            portraits.iter_mut().for_each(|it| show_in_pass(&mut it.picture, board.pass));
        }
        let [old, new] = portraits.each_ref().map(|portrait| &portrait.picture);
        let pair = Pair { before: old, after: new, background: Some(board.shown_background()) };
        let difference = pair.difference();
        let changes = Tile::new(pair.changes(), stage, board, difference.captions());
        differences.push((stage.scale, difference));
        let mut tiles = Vec::new();
        for (side, Portrait { picture, technique }) in portraits.into_iter().enumerate() {
            let height = format!("{} px", picture.figure_px().y);
            let captions =
                vec![sides[side].0.into(), technique.map_or(height, |t| t.name().into())];
            let footprint = footprint(side).filter(|_| technique.is_none());
            tiles.push(
                Tile::new(picture, stage, board, captions)
                    .shadowed(footprint, &stage.cell_camera()),
            );
        }
        tiles.push(changes);
        tiles.extend(settings.reference.iter().map(|photo| tile_of_reference(photo, stage, board)));
        tables.push(vec![Row::new(format!("At {}", stage.scale), tiles)]);
        progress(share_done(tables.len(), stages.len()));
    }

    if rungs == Rungs::Distances {
        let scale = Turnaround::beside(largest_px(&stages), &old.product.joined(&new.product));
        let mut rows = Vec::new();
        for (index, (name, side, _)) in sides.into_iter().enumerate() {
            rows.push(scale.row(
                renderer,
                &side.heading(name),
                side.draft,
                settings,
                footprint(index),
            )?);
        }
        tables.push(rows);
    }
    let knobs = knob_changes(before.draft, after.draft);
    tables.push(vec![list(&knobs, &source_changes(before.draft, after.draft))]);
    let plot_px = (largest_px(&stages).max_element() / 2).clamp(380, 760);
    let plots =
        knobs.iter().filter_map(|change| curves(change, UVec2::new(plot_px, plot_px * 2 / 5)));
    tables.extend(plots.take(MOST_PLOTTED).map(|row| vec![row]));

    let who = sides.map(|(name, side, measure)| {
        format!("{}, {}.", side.heading(name), how_tall(side.draft, measure))
    });
    let key = "In the difference, green is added, pink is removed and yellow is repainted.";
    let notes = vec![note.into(), who.join(" "), format!("{key} {scale_note}")];
    let title = format!("{}: before and after", title_name(&after.label, &after.draft.figure));
    let printed = Sheet { title, notes, tables, background: board.shown_background() }.print()?;
    warnings.extend(printed.warning);
    let places = printed.places.iter().take(stages.len()).map(|row| [row[0], row[1], row[2]]);
    Ok(Comparison {
        picture: printed.picture,
        knobs,
        differences,
        places: places.collect(),
        warnings,
    })
}

fn list(knobs: &[KnobChange], sources: &[String]) -> Row {
    let mut lines: Vec<String> = knobs.iter().take(MOST_LISTED).map(ToString::to_string).collect();
    if knobs.len() > MOST_LISTED {
        lines.push(format!("and {} more knobs", knobs.len() - MOST_LISTED));
    }
    if !sources.is_empty() {
        lines.push(format!("The code of {}", sources.join(", ")));
    }
    if lines.is_empty() {
        lines.push("Nothing.".into());
    }
    Row { heading: "What changed".into(), lines, tiles: Vec::new() }
}

fn curves(change: &KnobChange, size_px: UVec2) -> Option<Row> {
    let (Some(Value::Curve(before)), Some(Value::Curve(after))) = (&change.before, &change.after)
    else {
        return None;
    };
    let picture = plot([(before, REMOVED), (after, ADDED)], size_px);
    let tile = Tile::plain(picture, vec!["Pink before, green after".into()]);
    Some(Row::new(&change.label, vec![tile]))
}
