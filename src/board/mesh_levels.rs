//! Finds the distance from which the size board cannot tell a mesh's level of detail from its figure.
//!
//! Both are drawn large and unlit through the board's camera, from two sides, and then shrunk as distance
//! would shrink them. They look alike once no outline and no colour is more than a pixel out of place.

use glam::{IVec2, UVec2, Vec3};

use super::difference::VISIBLE_OKLAB;
use super::{CellFraming, Look};
use crate::mesh::Mesh;
use crate::picture::{Picture, Pixel};
use crate::render::{Method, Renderer, Stop};
use crate::view::{Angles, Pass, PixelBox, Settings};

/// The figure is drawn this many pixels long, and then shrunk by each factor in turn.
const LENGTH_PX: f32 = 960.0;
const SHRINKINGS: [u32; 16] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40, 60, 80];
/// Two pictures differ if this share of the figure's pixels is out of place.
const MOST_MISPLACED: f32 = 0.02;
/// This many pixels are not counted, since in a tiny picture one or two would be over that share.
const STRAY_PX: usize = 4;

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
    misplaced.saturating_sub(STRAY_PX) as f32 / figure.len().max(1) as f32
}

fn shrunk(picture: &Picture, factor: u32) -> Picture {
    Picture::from_fn((picture.size_px() / factor).max(UVec2::ONE), |at| {
        let block = PixelBox::at(at * factor as i32, UVec2::splat(factor));
        Pixel::mean(block.intersection(picture.area()).points().map(|at| picture.at(at)))
    })
}

/// Sets the distance of each of the mesh's levels. A coarser level never starts nearer than a finer one.
pub fn measure_levels(
    renderer: &mut Renderer,
    mesh: &mut Mesh,
    settings: &Settings,
) -> Result<(), Stop> {
    let (draft, board) = (&mesh.draft, &settings.board);
    let look = Look { pass: Pass::Color, phase: mesh.phase, ..Look::new(settings, &draft.figure) };
    let measure = renderer.measure(draft, Method::Folded, look.phase)?.product;
    let size_m = measure.framed_bounds().size_m().max_element();
    let mut sides = Vec::new();
    for turn_deg in [0.0, 120.0] {
        // The camera stands well back, so that the perspective is that of a distant figure.
        let angles = Angles { yaw_deg: look.angles.yaw_deg + turn_deg, ..look.angles };
        let far = CellFraming::tight(&measure, angles, 8.0 * size_m, board).shot(&look);
        let zoom = 8.0 * LENGTH_PX / board.focal_px();
        let shot =
            look.shot(far.camera.scaled(zoom), (far.size_px.as_vec2() * zoom).ceil().as_uvec2());
        sides.push((shot, renderer.draw(draft, Method::Folded, &shot)?.product));
    }
    let mut step = 0;
    for level in 0..mesh.levels.len() {
        let pairs =
            Vec::from_iter(sides.iter().map(|(shot, figure)| (figure, mesh.picture(shot, level))));
        let differs = |factor: u32| {
            pairs.iter().any(|(figure, meshed)| {
                misplaced_share([&shrunk(figure, factor), &shrunk(meshed, factor)], settings)
                    > MOST_MISPLACED
            })
        };
        while step + 1 < SHRINKINGS.len() && differs(SHRINKINGS[step]) {
            step += 1;
        }
        mesh.levels[level].from_m =
            Some(board.focal_px() * size_m * SHRINKINGS[step] as f32 / LENGTH_PX);
    }
    Ok(())
}
