//! A mesh's proof sheet: the field beside the mesh at each of the board's distances, farthest first.

use super::difference::Pair;
use super::sheet::Sheet;
use super::size_board::scale_note;
use super::table::Row;
use super::tile::Tile;
use super::{Look, Scale, Stage, title_name};
use crate::mesh::Mesh;
use crate::picture::Picture;
use crate::render::{Method, Renderer, Stop};
use crate::view::{Pass, Settings};

pub struct Proof {
    pub picture: Picture,
    /// The silhouettes' intersection over their union, in the board's order.
    pub overlaps: Vec<(Scale, f32)>,
}

/// `name` is the session's, or else the figure's.
pub fn proof(
    renderer: &mut Renderer,
    mesh: &Mesh,
    name: &str,
    settings: &Settings,
) -> Result<Proof, Stop> {
    let (draft, phase) = (&mesh.draft, mesh.phase);
    let (board, look) =
        (&settings.board, Look { pass: Pass::Shaded, phase, ..Look::of(settings, &draft.figure) });
    let measure = renderer.measure(draft, Method::Folded, look.phase)?.product;
    let (mut pairs, mut overlaps) = (Vec::new(), Vec::new());
    for stage in Stage::all(&measure, look.angles, board) {
        let shot = stage.shot(&look);
        let (field, meshed) =
            (renderer.draw(draft, Method::Folded, &shot)?.product, mesh.picture(&shot));
        let pair = Pair { before: &field, after: &meshed, background: Some(board.background) };
        let difference = pair.difference();
        overlaps.push((stage.scale, difference.silhouette_iou));
        let tile = |picture, captions| Tile::new(picture, &stage, board, captions);
        let [of_field, of_mesh] = ["field", "mesh"].map(|side| format!("{} · {side}", stage.scale));
        let overlap = difference.captions().remove(1);
        pairs.push([tile(field, vec![of_field]), tile(meshed, vec![of_mesh, overlap])]);
    }
    let tiles = pairs.into_iter().rev().flatten().collect();
    let tables = vec![vec![Row::new("", tiles)]];
    let loss = mesh.fit.loss.as_ref().map(ToString::to_string).unwrap_or_default();
    let notes = vec![format!("{}. {loss}", mesh.summary()), scale_note(board)];
    let title = format!("{}: field and mesh", title_name(name, &draft.figure));
    let sheet = Sheet { title, notes, tables, background: board.background };
    Ok(Proof { picture: sheet.print_small()?.picture, overlaps })
}
