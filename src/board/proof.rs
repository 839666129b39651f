//! A mesh's proof sheet: the figure beside its mesh at each of the board's distances. They
//! are in reverse order, which by default puts the farthest first.

use super::difference::PicturePair;
use super::sheet::Sheet;
use super::size_board::scale_note;
use super::table::TableRow;
use super::tile::Tile;
use super::{CellFraming, Look, Scale, as_shown, sheet_title};
use crate::mesh::Mesh;
use crate::picture::Picture;
use crate::render::{Method, Renderer, Stop};
use crate::view::{BoardSettings, Pass, Settings};

pub struct Proof {
    pub picture: Picture,
    /// The two silhouettes' intersection over their union, at each distance in the board's order.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub overlaps: Vec<(Scale, f32)>,
}

/// Draws the proof sheet. `name` is the session's, or else the figure's. Both sides are shaded, in
/// colour or in grey.
pub fn proof(
    renderer: &mut Renderer,
    mesh: &Mesh,
    name: &str,
    settings: &Settings,
) -> Result<Proof, Stop> {
    let (draft, phase) = (&mesh.draft, mesh.phase);
    let board = &BoardSettings { backdrops: Vec::new(), ..settings.board.clone() };
    let background = board.shown_background();
    let look = Look { pass: Pass::Shaded, phase, ..Look::new(settings, &draft.figure) };
    let measure = renderer.measure(draft, Method::Folded, look.phase)?.product;
    let (mut tile_pairs, mut overlaps) = (Vec::new(), Vec::new());
    for framing in CellFraming::all(&measure, look.angles, board) {
        let shot = framing.shot(&look);
        let pictures =
            [renderer.draw(draft, Method::Folded, &shot)?.product, mesh.picture(&shot, 0)];
        let [figure, meshed] = pictures.map(|picture| as_shown(picture, board));
        let difference =
            PicturePair { before: &figure, after: &meshed, background: Some(background) }
                .difference();
        overlaps.push((framing.scale, difference.silhouette_iou));
        let tile = |picture, captions| Tile::new(picture, &framing, board, captions);
        let [left, right] = ["figure", "mesh"].map(|side| format!("{} · {side}", framing.scale));
        let overlap = difference.captions().remove(1);
        tile_pairs.push([tile(figure, vec![left]), tile(meshed, vec![right, overlap])]);
    }
    let tiles = tile_pairs.into_iter().rev().flatten().collect();
    let tables = vec![vec![TableRow::new("", tiles)]];
    let loss = mesh.accuracy.loss.as_ref().map(ToString::to_string).unwrap_or_default();
    let notes = vec![format!("{}. {loss}", mesh.summary()), scale_note(board)];
    let title = sheet_title(name, &draft.figure, "figure and mesh");
    let sheet = Sheet { title, notes, tables, background };
    Ok(Proof { picture: sheet.render_compact(None)?.picture, overlaps })
}
