//! Drops the triangles that cannot be seen from any side, by rasterizing from many directions.

use super::raster::DepthBuffer;
use super::surface::{Surface, area_vector, centroid};
use crate::render::Stop;
use crate::view::spread_directions;

const DIRECTIONS: usize = 144;
const SIDE_PX: u32 = 256;

/// Returns the visible part of `whole`. If many triangles were hidden, it simplifies again with a
/// larger budget, so that the visible ones use more of `budget`, and replaces `whole` with that
/// mesh.
pub fn drop_unseen(
    whole: &mut Surface,
    is_symmetric: bool,
    budget: u32,
    mut simplify: impl FnMut(u32) -> Result<Surface, Stop>,
) -> Result<Surface, Stop> {
    let surface = visible_part(whole, is_symmetric);
    let hidden = (whole.triangles.len() - surface.triangles.len()) as u32;
    for bonus in [hidden * 9 / 10, hidden / 2].into_iter().filter(|bonus| *bonus > budget / 100) {
        let richer = simplify(budget + bonus)?;
        let seen = visible_part(&richer, is_symmetric);
        if seen.triangles.len() <= budget as usize {
            *whole = richer;
            return Ok(seen);
        }
    }
    Ok(surface)
}

/// Keeps the triangles that show from some direction. If `is_mirrored`, a triangle and its mirror
/// image are kept or dropped together.
fn visible_part(whole: &Surface, is_mirrored: bool) -> Surface {
    let mut seen = vec![false; whole.triangles.len()];
    // The directions are visited in a scattered order, since a few usually show every triangle.
    let directions: Vec<_> = spread_directions(DIRECTIONS).collect();
    for toward_eye in (0..DIRECTIONS).map(|index| directions[index * 61 % DIRECTIONS]) {
        if !seen.contains(&false) {
            break;
        }
        let buffer = DepthBuffer::from_afar(whole, toward_eye, SIDE_PX);
        buffer.fragments.iter().flatten().for_each(|front| seen[front.triangle as usize] = true);
        // A triangle may cover no pixel's centre, so its centroid is tested too.
        for (seen, triangle) in seen.iter_mut().zip(&whole.triangles).filter(|(seen, _)| !**seen) {
            let face_m = whole.face_m(triangle);
            *seen = area_vector(face_m).dot(toward_eye) > 0.0
                && buffer.is_visible(centroid(face_m), 1.0);
        }
    }
    let half = seen.len() / 2;
    let is_kept =
        |&index: &usize| seen[index] || (is_mirrored && seen[(index + half) % seen.len()]);
    let triangles = (0..seen.len()).filter(is_kept).map(|index| whole.triangles[index]).collect();
    let mut surface = Surface { positions_m: whole.positions_m.clone(), triangles };
    surface.compact();
    surface
}
