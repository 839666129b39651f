//! The pixel ladder as a sheet: each size as a sprite, at true size and magnified, above what mere
//! averaging would give.

use super::sheet::Sheet;
use super::size_board::{Cell, SizeBoard, share_done};
use super::table::Row;
use super::tile::Tile;
use super::{Look, Portrait, Stage, contrast, show_in_pass, title_name};
use crate::pixel::Inkers;
use crate::render::{Method, Renderer, Stop};
use crate::view::Settings;
use crate::workbench::Subject;

pub(super) fn note(settings: &Settings) -> String {
    let light = format!("{:?}", settings.light).to_lowercase();
    format!(
        "A size is the length of the figure's sprite measure. Light: {light}. Look at it at 100%."
    )
}

/// The first subject's settings give the sizes and the ground.
pub fn ladder(
    renderer: &mut Renderer,
    subjects: &[Subject],
    progress: &dyn Fn(f32),
) -> Result<SizeBoard, Stop> {
    let first = &subjects[0].session.settings;
    let board = &crate::view::BoardSettings { height_mark: false, ..first.board.clone() };
    let (mut tables, mut cells, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let mut inkers = Inkers::default();
    for subject in subjects {
        let (draft, look) =
            (&subject.draft, Look::of_sprites(&subject.session.settings, &subject.draft.figure));
        let measure_m = inkers.of(renderer, Method::Live, draft)?.measure_m;
        let measured = renderer.measure(draft, Method::Live, look.phase)?;
        warnings.extend(measured.report.warnings);
        let headings = [subject.caption(), "True size".into(), "Merely averaged down".into()];
        let mut own = headings.map(|heading| Row::new(heading, Vec::new()));
        for &size_px in &first.pixels.sizes_px {
            let stage = Stage::of_sprite(&measured.product, measure_m, look.angles, size_px);
            let Portrait { mut picture, technique } =
                stage.draw(renderer, &mut inkers, draft, &look)?;
            let mut averaged = renderer.draw(draft, Method::Live, &stage.shot(&look))?.product;
            show_in_pass(&mut picture, board.pass);
            show_in_pass(&mut averaged, board.pass);
            let extent = picture.extent(|pixel| pixel.is_covered());
            cells.push(Cell {
                subject: subject.label.clone(),
                scale: stage.scale,
                technique,
                figure_px: extent.map_or(glam::UVec2::ZERO, |extent| extent.size_px()),
                contrast: contrast(&picture, board.shown_background()),
                place: stage.area,
            });
            let mut captions = vec![stage.scale.to_string()];
            captions.extend(technique.map(|technique| technique.name().into()));
            let tile = Tile::new(picture, &stage, board, captions);
            own[1].tiles.push(Tile { magnification: 1, captions: Vec::new(), ..tile.clone() });
            own[2].tiles.push(Tile::new(averaged, &stage, board, Vec::new()));
            own[0].tiles.push(tile);
            progress(share_done(cells.len(), subjects.len() * first.pixels.sizes_px.len()));
        }
        tables.push(own.into());
    }
    let title = match subjects {
        [only] => format!("{}: pixel ladder", title_name(&only.caption(), &only.draft.figure)),
        _ => "Pixel ladder".into(),
    };
    let printed =
        Sheet { title, notes: vec![note(first)], tables, background: board.shown_background() }
            .print()?;
    warnings.extend(printed.warning);
    let true_sizes = printed.places.iter().skip(1).step_by(3).flatten();
    cells.iter_mut().zip(true_sizes).for_each(|(cell, place)| cell.place = *place);
    Ok(SizeBoard { picture: printed.picture, cells, warnings })
}
