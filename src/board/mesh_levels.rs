//! Finds the distance from which the size board cannot tell a mesh's level of detail from its figure.
//!
//! Both are drawn unlit through the board's camera, from two sides, at ever shorter distances. They
//! look alike for as long as no outline and no colour is more than a pixel out of place.

use glam::{IVec2, Vec3};

use super::difference::VISIBLE_OKLAB;
use super::{CellFraming, Look};
use crate::mesh::Mesh;
use crate::picture::Picture;
use crate::render::{Method, Renderer, Stop};
use crate::view::{Angles, Pass, PixelBox, Settings};

/// The figure is this many pixels long in the furthest picture, and `GROWTH` times as many in each of
/// the next, up to `LONGEST_PX`.
const SHORTEST_PX: f32 = 12.0;
const GROWTH: f32 = 1.25;
const LONGEST_PX: f32 = 800.0;
/// Two pictures differ if this share of the figure's pixels is out of place.
const MOST_MISPLACED: f32 = 0.02;

/// Returns the share of the figure's pixels whose colour in one picture is not within a pixel of that
/// place in the other.
fn misplaced_share(pictures: [&Picture; 2], settings: &Settings) -> f32 {
    let (area, background) = (pictures[0].area(), settings.board.shown_background());
    let colors = pictures
        .map(|it| Vec::from_iter(it.pixels().iter().map(|pixel| pixel.over(background).oklab())));
    let is_misplaced = |at: IVec2, own: usize| {
        let color = |at: IVec2, side: usize| area.index_of(at).map(|index| colors[side][index]);
        let around =
            PixelBox { min: at - 1, max: at + 2 }.points().filter_map(|at| color(at, 1 - own));
        let (least, most) =
            around.fold((Vec3::MAX, Vec3::MIN), |(least, most), it| (least.min(it), most.max(it)));
        color(at, own).is_some_and(|it| it.distance(it.clamp(least, most)) > VISIBLE_OKLAB)
    };
    let figure =
        Vec::from_iter(area.points().filter(|&at| pictures.iter().any(|it| it.at(at).alpha > 0)));
    let misplaced = figure.iter().filter(|&&at| is_misplaced(at, 0) || is_misplaced(at, 1)).count();
    misplaced as f32 / figure.len().max(1) as f32
}

/// Sets the distance of each of the mesh's levels.
pub fn measure_levels(
    renderer: &mut Renderer,
    mesh: &mut Mesh,
    settings: &Settings,
) -> Result<(), Stop> {
    let (draft, board) = (&mesh.draft.clone(), &settings.board);
    let look = Look { pass: Pass::Color, phase: mesh.phase, ..Look::new(settings, &draft.figure) };
    let measure = renderer.measure(draft, Method::Folded, look.phase)?.product;
    let size_m = measure.framed_bounds().size_m().max_element();
    // The levels that still look like the figure are the first `alike`.
    let (mut length_px, mut alike) = (SHORTEST_PX, mesh.levels.len());
    while alike > 0 && length_px <= LONGEST_PX {
        let distance_m = board.focal_px() * size_m / length_px;
        for turn_deg in [0.0, 120.0].into_iter().filter(|_| length_px > SHORTEST_PX) {
            let angles = Angles { yaw_deg: look.angles.yaw_deg + turn_deg, ..look.angles };
            let shot = CellFraming::tight(&measure, angles, distance_m, board).shot(&look);
            let figure = renderer.draw(draft, Method::Folded, &shot)?.product;
            let differs = |&level: &usize| {
                misplaced_share([&figure, &mesh.picture(&shot, level)], settings) > MOST_MISPLACED
            };
            alike = (0..alike).find(differs).unwrap_or(alike);
        }
        mesh.levels[..alike].iter_mut().for_each(|level| level.from_m = Some(distance_m));
        length_px *= GROWTH;
    }
    Ok(())
}
