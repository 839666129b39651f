//! The size board: every subject at every distance, as large as a player would see it.

use glam::UVec2;

use super::shadow::ShadowMap;
use super::sheet::Sheet;
use super::stage::{Stage, StagedCell};
use super::table::TableRow;
use super::tile::Tile;
use super::turnaround::Turnaround;
use super::{CellFraming, Look, Scale, as_shown, distance_label, height_label, sheet_title};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::pixel::{SpriteMakerCache, Technique};
use crate::render::{Method, Renderer, Stop};
use crate::view::{BoardSettings, Measure, PixelBox, Reference, Settings, Vision};
use crate::workbench::LoadedSubject;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// Each subject has a row. A lone subject also gets a turnaround.
    RowPerSubject,
    /// Each subject has a row, with no shadows and no turnaround. The benchmark times this.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    CellsAlone,
    /// Each distance has a row, with the subjects side by side.
    LineUp,
}

pub struct SizeBoard {
    pub picture: Picture,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub cells: Vec<BoardCell>,
    pub warnings: Vec<Diagnostic>,
}

/// The facts about one cell, for the report.
pub struct BoardCell {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub subject: String,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub scale: Scale,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub technique: Option<Technique>,
    /// The size of the figure within the cell.
    pub figure_px: UVec2,
    /// The figure's contrast ratio with the background, or `None` if it covers no pixel.
    pub contrast: Option<f32>,
    /// The share of its outline that is lost, on the worst of the backdrops.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub lost_outline: f32,
    /// The name of that backdrop.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub backdrop: Option<String>,
    /// Where the cell lies on the sheet.
    pub place: PixelBox,
}

impl BoardCell {
    pub(super) fn new(
        subject: &LoadedSubject,
        framing: &CellFraming,
        technique: Option<Technique>,
        staged: &StagedCell,
        board: &BoardSettings,
    ) -> Self {
        Self {
            subject: subject.label.clone(),
            scale: framing.scale,
            technique,
            figure_px: staged.figure.figure_px(),
            contrast: staged.contrast(board),
            lost_outline: staged.outline.share,
            backdrop: staged.backdrop.map(|index| board.backdrops[index].name.clone()),
            place: framing.area,
        }
    }
}

/// Draws the size board. `board` gives the distances and the view's size. Each subject keeps its
/// own angles and light.
pub fn size_board(
    renderer: &mut Renderer,
    subjects: &[LoadedSubject],
    board: &BoardSettings,
    arrangement: Arrangement,
    progress: &dyn Fn(f32),
) -> Result<SizeBoard, Stop> {
    let (mut rows, mut cells, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let (mut reference_row, mut turnaround, mut makers) = (None, None, SpriteMakerCache::default());
    let mut marked_rows = Vec::new();
    for subject in subjects {
        let settings = &subject.session.settings;
        let look = Look { pass: board.pass, ..Look::new(settings, &subject.draft.figure) };
        let measured = renderer.measure(&subject.draft, Method::Folded, look.phase)?;
        warnings.extend(measured.report.warnings);
        let framings = CellFraming::all(&measured.product, look.angles, board);
        let shadow_map = match arrangement {
            Arrangement::CellsAlone => None,
            _ => shadow_map(renderer, &subject.draft, &look, &measured.product)?,
        };
        let (draft, measure) = (&subject.draft, &measured.product);
        let cast_shadow = board.cast_shadow(renderer, Method::Folded, draft, &look, measure)?;
        let mut marked = Vec::new();
        let (mut tiles, height) = (Vec::new(), height_label(&measured.product));
        for framing in &framings {
            warnings.extend(framing.warning(&measured.product));
            let super::CellPicture { picture, technique } =
                framing.draw(renderer, &mut makers, Method::Folded, draft, &look)?;
            let cast_shadow = cast_shadow.as_ref().filter(|_| technique.is_none());
            let staged = Stage::new(board, framing, cast_shadow).on_worst(picture);
            let cell = BoardCell::new(subject, framing, technique, &staged, board);
            marked.extend(board.is_staged().then(|| staged.marked_tile(framing, board)));
            let size = format!("{} px", cell.figure_px.y);
            let mut captions = match arrangement {
                Arrangement::LineUp => vec![subject.caption(), format!("{height} tall · {size}")],
                _ => vec![format!("{} · {size}", framing.scale)],
            };
            captions.extend(cell.contrast.map(|ratio| format!("contrast {ratio:.1}")));
            captions.extend(technique.map(|technique| technique.name().into()));
            let tile = Tile::new(staged.for_tile(), framing, board, captions);
            let shadow_map =
                shadow_map.as_ref().filter(|_| technique.is_none() && staged.backdrop.is_none());
            tiles.push(tile.with_shadow(shadow_map, &framing.cell_camera()));
            cells.push(cell);
            progress(share_done(cells.len(), subjects.len() * framings.len()));
        }
        if subjects.len() == 1 && arrangement == Arrangement::RowPerSubject {
            let settings = &Settings { board: board.clone(), ..settings.clone() };
            let scale = Turnaround::new(largest_px(&framings), &measured.product);
            let shadow_map = shadow_map.as_ref();
            turnaround =
                Some(scale.row(renderer, "Turnaround", &subject.draft, settings, shadow_map)?);
        }
        let how_tall = super::how_tall(&subject.draft, &measured.product);
        rows.push(TableRow::new(format!("{}, {how_tall}", subject.caption()), tiles));
        if !marked.is_empty() {
            let heading = format!("{}: lost outline, in pink", subject.caption());
            marked_rows.push(TableRow::new(heading, marked));
        }
        if let (None, Some(photo)) = (&reference_row, &settings.reference) {
            let tiles = framings.iter().map(|framing| reference_tile(photo, framing, board));
            reference_row =
                Some(TableRow::new(format!("Reference: {}", photo.name), tiles.collect()));
        }
    }
    rows.extend(reference_row);

    let title = match subjects {
        [only] => sheet_title(&only.caption(), &only.draft.figure, "size board"),
        _ if arrangement == Arrangement::LineUp => "Line-up".into(),
        _ => "Size board".into(),
    };
    let mut notes =
        Vec::from_iter((subjects.len() == 1).then(|| subjects[0].current_note().into()));
    notes.push(scale_note(board));
    let mut tables = match arrangement {
        Arrangement::LineUp => lined_up(rows, board).into_iter().map(|row| vec![row]).collect(),
        _ if subjects.len() == 1 => vec![rows],
        _ => rows.into_iter().map(|row| vec![row]).collect(),
    };
    tables.extend(marked_rows.into_iter().chain(turnaround).map(|row| vec![row]));
    let rendered = Sheet { title, notes, tables, background: board.shown_background() }.render()?;
    warnings.extend(rendered.warning);
    for (index, cell) in cells.iter_mut().enumerate() {
        let (subject, distance) =
            (index / board.distances_m.len(), index % board.distances_m.len());
        cell.place = match arrangement {
            Arrangement::LineUp => rendered.places[distance][subject],
            _ => rendered.places[subject][distance],
        };
    }
    Ok(SizeBoard { picture: rendered.picture, cells, warnings })
}

/// Returns a sheet's progress. The work that follows its cells counts as one more cell.
pub(super) fn share_done(cells_drawn: usize, cells: usize) -> f32 {
    cells_drawn as f32 / (cells + 1) as f32
}

/// Turns a row for each subject into a row for each distance.
fn lined_up(by_subject: Vec<TableRow>, board: &BoardSettings) -> Vec<TableRow> {
    let empty =
        |&distance_m: &f32| TableRow::new(format!("At {}", distance_label(distance_m)), Vec::new());
    let mut rows: Vec<TableRow> = board.distances_m.iter().map(empty).collect();
    for subject in by_subject {
        rows.iter_mut().zip(subject.tiles).for_each(|(row, tile)| row.tiles.push(tile));
    }
    rows
}

/// Returns `None` for an empty figure, and for a pass that shows data or a mask instead of light.
pub(super) fn shadow_map(
    renderer: &mut Renderer,
    draft: &Draft,
    look: &Look,
    measure: &Measure,
) -> Result<Option<ShadowMap>, Stop> {
    let has_shadow = look.pass.is_lit() && measure.bounds.is_some();
    has_shadow.then(|| ShadowMap::new(renderer, draft, look.phase, measure)).transpose()
}

pub(super) fn largest_px(framings: &[CellFraming]) -> UVec2 {
    framings.iter().map(|framing| framing.area.size_px()).fold(UVec2::ZERO, UVec2::max)
}

/// Resamples the reference photo as the cell's camera would see it.
pub(super) fn reference_tile(
    reference: &Reference,
    framing: &CellFraming,
    board: &BoardSettings,
) -> Tile {
    let framing = framing.with_area(reference.covered_area(&framing.camera));
    let picture = reference.resampled(&framing.cell_camera(), framing.area.size_px(), 12);
    Tile::new(
        as_shown(picture, board),
        &framing,
        board,
        vec![format!("Reference · {}", framing.scale)],
    )
}

pub fn scale_note(board: &BoardSettings) -> String {
    scale_sentences(board) + " Look at it at 100%."
}

/// Says what screen and camera the cells are for.
pub fn scale_sentences(board: &BoardSettings) -> String {
    let BoardSettings { view_height_px: px, field_deg: deg, .. } = board;
    let pitch = board.pitch_deg.map(|deg| format!(" and a pitch of {deg}°")).unwrap_or_default();
    let vision = Some(board.vision).filter(|&vision| vision != Vision::Normal);
    let vision =
        vision.map(|it| format!(" Colours are as in {}.", it.phrase())).unwrap_or_default();
    format!("True size in a view {px} px high, with a {deg}° field of view{pitch}.{vision}")
}
