//! The labelled size board: every subject at every distance, at one scale.

use glam::UVec2;

use super::shadow::Footprint;
use super::sheet::Sheet;
use super::table::Row;
use super::tile::Tile;
use super::turnaround::Turnaround;
use super::{Look, Scale, Stage, contrast, distance_label, height_label, show_in_pass, title_name};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::pixel::{Inkers, Technique};
use crate::render::{Method, Renderer, Stop};
use crate::view::{BoardSettings, Measure, Pass, PixelBox, Reference, Settings};
use crate::workbench::Subject;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// A lone subject gets a turnaround too.
    RowPerSubject,
    /// The same with no shadows and no turnaround, as the benchmark's measure of a board.
    CellsAlone,
    /// A row for each distance, with the subjects side by side.
    LineUp,
}

pub struct SizeBoard {
    pub picture: Picture,
    pub cells: Vec<Cell>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Cell {
    pub subject: String,
    pub scale: Scale,
    pub technique: Option<Technique>,
    pub figure_px: UVec2,
    pub contrast: Option<f32>,
    /// Where it lies on the sheet.
    pub place: PixelBox,
}

/// `board` gives the distances and the scale. Each subject keeps its own view and light.
pub fn size_board(
    renderer: &mut Renderer,
    subjects: &[Subject],
    board: &BoardSettings,
    arrangement: Arrangement,
    progress: &dyn Fn(f32),
) -> Result<SizeBoard, Stop> {
    let (mut rows, mut cells, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let (mut reference_row, mut turnaround, mut inkers) = (None, None, Inkers::default());
    for subject in subjects {
        let settings = &subject.session.settings;
        let look = Look { pass: board.pass, ..Look::of(settings, &subject.draft.figure) };
        let measured = renderer.measure(&subject.draft, Method::Folded, look.phase)?;
        warnings.extend(measured.report.warnings);
        let stages = Stage::all(&measured.product, look.angles, board);
        let is_plain = arrangement == Arrangement::CellsAlone;
        let footprint = (!is_plain)
            .then(|| footprint(renderer, &subject.draft, &look, &measured.product))
            .transpose()?
            .flatten();
        let (mut tiles, height) = (Vec::new(), height_label(&measured.product));
        for stage in &stages {
            warnings.extend(stage.warning(&measured.product));
            let super::Portrait { picture, technique } =
                stage.draw(renderer, &mut inkers, &subject.draft, &look)?;
            let cell = Cell {
                subject: subject.label.clone(),
                scale: stage.scale,
                technique,
                figure_px: picture.figure_px(),
                contrast: contrast(&picture, board.shown_background()),
                place: stage.area,
            };
            let size = format!("{} px", cell.figure_px.y);
            let mut captions = match arrangement {
                Arrangement::LineUp => vec![subject.caption(), format!("{height} tall · {size}")],
                _ => vec![format!("{} · {size}", stage.scale)],
            };
            captions.extend(cell.contrast.map(|ratio| format!("contrast {ratio:.1}")));
            captions.extend(technique.map(|technique| technique.name().into()));
            let tile = Tile::new(picture, stage, board, captions);
            tiles.push(tile.shadowed(
                footprint.as_ref().filter(|_| technique.is_none()),
                &stage.cell_camera(),
            ));
            cells.push(cell);
            progress(share_done(cells.len(), subjects.len() * stages.len()));
        }
        if subjects.len() == 1 && arrangement == Arrangement::RowPerSubject {
            let settings = &Settings { board: board.clone(), ..settings.clone() };
            let scale = Turnaround::beside(largest_px(&stages), &measured.product);
            let footprint = footprint.as_ref();
            turnaround =
                Some(scale.row(renderer, "Turnaround", &subject.draft, settings, footprint)?);
        }
        let how_tall = super::how_tall(&subject.draft, &measured.product);
        rows.push(Row::new(format!("{}, {how_tall}", subject.caption()), tiles));
        let own_reference = || Some(row_of_reference(settings.reference.as_ref()?, &stages, board));
        reference_row = reference_row.or_else(own_reference);
    }
    rows.extend(reference_row);

    let title = match subjects {
        [only] => format!("{}: size board", title_name(&only.caption(), &only.draft.figure)),
        _ if arrangement == Arrangement::LineUp => "Line-up".into(),
        _ => "Size board".into(),
    };
    let mut notes =
        Vec::from_iter((subjects.len() == 1).then(|| subjects[0].fitting_note().into()));
    notes.push(scale_note(board));
    let mut tables = match arrangement {
        Arrangement::LineUp => lined_up(rows, board).into_iter().map(|row| vec![row]).collect(),
        _ if subjects.len() == 1 => vec![rows],
        _ => rows.into_iter().map(|row| vec![row]).collect(),
    };
    tables.extend(turnaround.map(|row| vec![row]));
    let printed = Sheet { title, notes, tables, background: board.shown_background() }.print()?;
    warnings.extend(printed.warning);
    for (index, cell) in cells.iter_mut().enumerate() {
        let (subject, distance) =
            (index / board.distances_m.len(), index % board.distances_m.len());
        cell.place = match arrangement {
            Arrangement::LineUp => printed.places[distance][subject],
            _ => printed.places[subject][distance],
        };
    }
    Ok(SizeBoard { picture: printed.picture, cells, warnings })
}

/// How far a sheet has come. What follows its cells counts as one more.
pub(super) fn share_done(cells_drawn: usize, cells: usize) -> f32 {
    cells_drawn as f32 / (cells + 1) as f32
}

fn lined_up(by_subject: Vec<Row>, board: &BoardSettings) -> Vec<Row> {
    let empty =
        |&distance_m: &f32| Row::new(format!("At {}", distance_label(distance_m)), Vec::new());
    let mut rows: Vec<Row> = board.distances_m.iter().map(empty).collect();
    for subject in by_subject {
        rows.iter_mut().zip(subject.tiles).for_each(|(row, tile)| row.tiles.push(tile));
    }
    rows
}

/// `None` for a pass whose colours are numbers, or a mask.
pub(super) fn footprint(
    renderer: &mut Renderer,
    draft: &Draft,
    look: &Look,
    measure: &Measure,
) -> Result<Option<Footprint>, Stop> {
    let is_lit = matches!(look.pass, Pass::Shaded | Pass::Clay | Pass::Grey);
    let stands = is_lit && measure.bounds.is_some();
    stands.then(|| Footprint::of(renderer, draft, look.phase, measure)).transpose()
}

pub(super) fn largest_px(stages: &[Stage]) -> UVec2 {
    stages.iter().map(|stage| stage.area.size_px()).fold(UVec2::ZERO, UVec2::max)
}

pub(super) fn tile_of_reference(
    reference: &Reference,
    stage: &Stage,
    board: &BoardSettings,
) -> Tile {
    let stage = stage.showing(reference.covered_area(&stage.camera));
    let mut picture = reference.resampled(&stage.cell_camera(), stage.area.size_px(), 12);
    show_in_pass(&mut picture, board.pass);
    Tile::new(picture, &stage, board, vec![format!("Reference · {}", stage.scale)])
}

fn row_of_reference(reference: &Reference, stages: &[Stage], board: &BoardSettings) -> Row {
    let tiles = stages.iter().map(|stage| tile_of_reference(reference, stage, board));
    Row::new(format!("Reference: {}", reference.name), tiles.collect())
}

pub(super) fn scale_note(board: &BoardSettings) -> String {
    format!(
        "True size in a view {} px high with a field of {}°. Look at it at 100%.",
        board.view_height_px, board.field_deg
    )
}
