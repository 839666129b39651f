//! The comparison sheet: a before, an after and their difference, with a list of what changed.

use glam::UVec2;

use super::difference::{ADDED, Difference, PicturePair, REMOVED};
use super::plot::plot;
use super::sheet::Sheet;
use super::size_board::{largest_px, reference_tile, scale_note, shadow_map, share_done};
use super::stage::{Stage, opaque};
use super::table::TableRow;
use super::tile::Tile;
use super::turnaround::Turnaround;
use super::{CellFraming, CellPicture, Look, Scale, how_tall, sheet_title, show_in_pass};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::draft::changes::{KnobChange, knob_changes, source_changes};
use crate::knob::Value;
use crate::picture::Picture;
use crate::pixel::{self, SpriteMakerCache};
use crate::render::{Method, Renderer, Stop};
use crate::view::{PixelBox, Settings};

const MAX_LISTED: usize = 24;
const MAX_PLOTTED: usize = 6;

/// Whether a board's cells are at the camera's distances, or at the pixel ladder's sprite sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BoardScales {
    #[default]
    Distances,
    Pixels,
}

/// The before or the after of a comparison.
pub struct ComparedSide<'a> {
    pub label: String,
    pub draft: &'a Draft,
}

impl ComparedSide<'_> {
    fn heading(&self, role: &str) -> String {
        let is_named = !self.label.eq_ignore_ascii_case(role);
        if is_named { format!("{role}: {}", self.label) } else { role.into() }
    }
}

pub struct Comparison {
    pub picture: Picture,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub knobs: Vec<KnobChange>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub differences: Vec<(Scale, Difference)>,
    /// Where the before, the after and the difference lie on the sheet, for each scale.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub places: Vec<[PixelBox; 3]>,
    pub warnings: Vec<Diagnostic>,
}

/// Draws both sides through the before's camera, in one light and on one pixel grid.
pub fn compare(
    renderer: &mut Renderer,
    [before, after]: [ComparedSide; 2],
    settings: &Settings,
    note: &str,
    scales: BoardScales,
    progress: &dyn Fn(f32),
) -> Result<Comparison, Stop> {
    let board = &settings.board;
    let (look, method) = match scales {
        BoardScales::Distances => (Look::new(settings, &before.draft.figure), Method::Folded),
        BoardScales::Pixels => (Look::for_sprites(settings, &before.draft.figure), Method::Live),
    };
    let old = renderer.measure(before.draft, method, look.phase)?;
    let new = renderer.measure(after.draft, method, look.phase)?;
    let measure_m = pixel::measure_m(before.draft, old.report.layout.as_deref(), &old.product);
    let mut warnings = [old.report.warnings, new.report.warnings].concat();
    let sprite_framing = |&size_px: &u32| {
        CellFraming::for_sprite(&old.product, measure_m, look.angles, size_px).with_room(board)
    };
    let (framings, scale_note) = match scales {
        BoardScales::Distances => {
            (CellFraming::all(&old.product, look.angles, board), scale_note(board))
        }
        BoardScales::Pixels => (
            settings.pixels.sizes_px.iter().map(sprite_framing).collect(),
            super::ladder::note(settings),
        ),
    };
    let framings: Vec<CellFraming> =
        framings.into_iter().map(|framing| framing.including(&new.product)).collect();

    let sides = [("Before", &before, &old.product), ("After", &after, &new.product)];
    let (mut shadow_maps, mut cast_shadows) = (Vec::new(), Vec::new());
    for (_, side, measure) in sides.iter().filter(|_| scales == BoardScales::Distances) {
        shadow_maps.push(shadow_map(renderer, side.draft, &look, measure)?);
        cast_shadows.push(board.cast_shadow(renderer, method, side.draft, &look, measure)?);
    }
    let shadow_map = |side: usize| shadow_maps.get(side).and_then(Option::as_ref);

    let (mut tables, mut differences, mut makers) =
        (Vec::new(), Vec::new(), SpriteMakerCache::default());
    for framing in &framings {
        warnings.extend(framing.warning(&old.product).or_else(|| framing.warning(&new.product)));
        let mut draw = |side: &ComparedSide| {
            framing.draw(renderer, &mut makers, Method::Folded, side.draft, &look)
        };
        let mut cells = [draw(&before)?, draw(&after)?];
        if scales == BoardScales::Pixels {
            cells.iter_mut().for_each(|it| show_in_pass(&mut it.picture, board.pass));
        }
        let stage = |side: usize| {
            let shadow = cast_shadows.get(side).and_then(Option::as_ref);
            Stage::new(board, framing, shadow.filter(|_| cells[side].technique.is_none()))
        };
        // Both sides stand on the backdrop that is worst for the after.
        let new = stage(1).on_worst(cells[1].picture.clone());
        let old = stage(0).on(cells[0].picture.clone(), new.backdrop);
        let unshadowed = cells
            .each_ref()
            .map(|it| Stage::new(board, framing, None).seen_on(it.picture.clone(), new.backdrop));
        let pair = match new.backdrop {
            Some(_) => {
                PicturePair { before: &unshadowed[0], after: &unshadowed[1], background: None }
            }
            None => PicturePair {
                before: &old.figure,
                after: &new.figure,
                background: Some(board.shown_background()),
            },
        };
        let difference = pair.difference();
        let changes = if new.backdrop.is_some() { opaque(pair.changes()) } else { pair.changes() };
        let changes = Tile::new(changes, framing, board, difference.captions());
        differences.push((framing.scale, difference));
        let mut tiles = Vec::new();
        for (side, (staged, CellPicture { picture, technique })) in
            [old, new].into_iter().zip(cells).enumerate()
        {
            let height = format!("{} px", picture.figure_px().y);
            let mut captions =
                vec![sides[side].0.into(), technique.map_or(height, |t| t.name().into())];
            captions.extend(board.is_staged().then(|| staged.outline.caption()));
            let shadow_map =
                shadow_map(side).filter(|_| technique.is_none() && staged.backdrop.is_none());
            let tile = Tile::new(staged.for_tile(), framing, board, captions);
            tiles.push(tile.with_shadow(shadow_map, &framing.cell_camera()));
        }
        tiles.push(changes);
        tiles.extend(settings.reference.iter().map(|photo| reference_tile(photo, framing, board)));
        tables.push(vec![TableRow::new(format!("At {}", framing.scale), tiles)]);
        progress(share_done(tables.len(), framings.len()));
    }

    if scales == BoardScales::Distances {
        let turnaround = Turnaround::new(largest_px(&framings), &old.product.joined(&new.product));
        let mut rows = Vec::new();
        for (index, (name, side, _)) in sides.into_iter().enumerate() {
            let heading = side.heading(name);
            rows.push(turnaround.row(
                renderer,
                &heading,
                side.draft,
                settings,
                shadow_map(index),
            )?);
        }
        tables.push(rows);
    }
    let knobs = knob_changes(before.draft, after.draft);
    tables.push(vec![change_list(&knobs, &source_changes(before.draft, after.draft))]);
    let plot_px = (largest_px(&framings).max_element() / 2).clamp(380, 760);
    let plots =
        knobs.iter().filter_map(|change| curve_plot(change, UVec2::new(plot_px, plot_px * 2 / 5)));
    tables.extend(plots.take(MAX_PLOTTED).map(|row| vec![row]));

    let who = sides.map(|(name, side, measure)| {
        format!("{}, {}.", side.heading(name), how_tall(side.draft, measure))
    });
    let key = "In the difference, green is added, pink is removed and yellow is repainted.";
    let notes = vec![note.into(), who.join(" "), format!("{key} {scale_note}")];
    let title = sheet_title(&after.label, &after.draft.figure, "before and after");
    let rendered = Sheet { title, notes, tables, background: board.shown_background() }.render()?;
    warnings.extend(rendered.warning);
    let places = rendered.places.iter().take(framings.len()).map(|row| [row[0], row[1], row[2]]);
    let places = places.collect();
    Ok(Comparison { picture: rendered.picture, knobs, differences, places, warnings })
}

fn change_list(knobs: &[KnobChange], sources: &[String]) -> TableRow {
    let mut lines: Vec<String> = knobs.iter().take(MAX_LISTED).map(ToString::to_string).collect();
    if knobs.len() > MAX_LISTED {
        lines.push(format!("and {} more knobs", knobs.len() - MAX_LISTED));
    }
    if !sources.is_empty() {
        lines.push(format!("The code of {}", sources.join(", ")));
    }
    if lines.is_empty() {
        lines.push("Nothing.".into());
    }
    TableRow { heading: "What changed".into(), lines, tiles: Vec::new() }
}

fn curve_plot(change: &KnobChange, size_px: UVec2) -> Option<TableRow> {
    let (Some(Value::Curve(before)), Some(Value::Curve(after))) = (&change.before, &change.after)
    else {
        return None;
    };
    let picture = plot([(before, REMOVED), (after, ADDED)], size_px);
    let tile = Tile::plain(picture, vec!["Pink before, green after".into()]);
    Some(TableRow::new(&change.label, vec![tile]))
}
