//! The pixel ladder as a sheet: each size as a sprite, magnified and at true size, above a plain
//! downscale for comparison.

use super::sheet::Sheet;
use super::size_board::{BoardCell, SizeBoard, share_done};
use super::stage::Stage;
use super::table::TableRow;
use super::tile::Tile;
use super::{CellFraming, CellPicture, Look, sheet_title, show_in_pass};
use crate::pixel::SpriteMakerCache;
use crate::render::{Method, Renderer, Stop};
use crate::view::Settings;
use crate::workbench::LoadedSubject;

pub(super) fn note(settings: &Settings) -> String {
    let light = format!("{:?}", settings.light).to_lowercase();
    format!(
        "Each size is how tall or long the figure is, in pixels. Light: {light}. Look at it at 100%."
    )
}

/// Draws the pixel ladder. The first subject's settings give the sizes and the background for all.
pub fn ladder(
    renderer: &mut Renderer,
    subjects: &[LoadedSubject],
    progress: &dyn Fn(f32),
) -> Result<SizeBoard, Stop> {
    let first = &subjects[0].session.settings;
    let board = &crate::view::BoardSettings { height_mark: false, ..first.board.clone() };
    let (mut tables, mut cells, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let mut makers = SpriteMakerCache::default();
    for subject in subjects {
        let draft = &subject.draft;
        let look = Look::for_sprites(&subject.session.settings, &draft.figure);
        let measure_m = makers.for_draft(renderer, Method::Live, draft)?.measure_m;
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        warnings.extend(measured.report.warnings);
        let headings =
            [subject.caption(), "True size".into(), "Plain downscale, for comparison".into()];
        let mut rows = headings.map(|heading| TableRow::new(heading, Vec::new()));
        for &size_px in &first.pixels.sizes_px {
            let framing =
                CellFraming::for_sprite(&measured.product, measure_m, look.angles, size_px)
                    .with_room(board);
            let CellPicture { mut picture, technique } =
                framing.draw(renderer, &mut makers, Method::Folded, draft, &look)?;
            let mut downscaled = renderer.draw(draft, Method::Live, &framing.shot(&look))?.product;
            show_in_pass(&mut picture, board.pass);
            show_in_pass(&mut downscaled, board.pass);
            let extent = picture.extent(|pixel| pixel.is_covered());
            let stage = Stage::new(board, &framing, None);
            let staged = stage.on_worst(picture);
            let downscaled = stage.on(downscaled, staged.backdrop).for_tile();
            cells.push(BoardCell {
                figure_px: extent.map_or(glam::UVec2::ZERO, |extent| extent.size_px()),
                ..BoardCell::new(subject, &framing, technique, &staged, board)
            });
            let mut captions = vec![framing.scale.to_string()];
            captions.extend(technique.map(|technique| technique.name().into()));
            captions.extend(board.is_staged().then(|| staged.outline.caption()));
            let tile = Tile::new(staged.for_tile(), &framing, board, captions);
            rows[1].tiles.push(Tile { magnification: 1, captions: Vec::new(), ..tile.clone() });
            rows[2].tiles.push(Tile::new(downscaled, &framing, board, Vec::new()));
            rows[0].tiles.push(tile);
            progress(share_done(cells.len(), subjects.len() * first.pixels.sizes_px.len()));
        }
        tables.push(rows.into());
    }
    let title = match subjects {
        [only] => sheet_title(&only.caption(), &only.draft.figure, "pixel ladder"),
        _ => "Pixel ladder".into(),
    };
    let (notes, background) = (vec![note(first)], board.shown_background());
    let rendered = Sheet { title, notes, tables, background }.render()?;
    warnings.extend(rendered.warning);
    // A cell's place is that of its tile in the second of its subject's three rows.
    let true_sizes = rendered.places.iter().skip(1).step_by(3).flatten();
    cells.iter_mut().zip(true_sizes).for_each(|(cell, place)| cell.place = *place);
    Ok(SizeBoard { picture: rendered.picture, cells, warnings })
}
