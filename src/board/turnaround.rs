//! Shows a figure from four sides, at one scale and with no perspective, beside a rule of its
//! height.

use glam::UVec2;

use super::shadow::ShadowMap;
use super::table::TableRow;
use super::tile::{HeightMark, Tile};
use super::{Look, height_label};
use crate::draft::Draft;
use crate::render::{Method, Renderer, Stop};
use crate::view::{Angles, Camera, Measure, Settings};

const VIEWS: [(&str, f32); 4] =
    [("Front", 0.0), ("Three-quarter", 40.0), ("Side", 90.0), ("Rear", 180.0)];
/// This pitch is enough to show the ground, and too little to change a height visibly.
const PITCH_DEG: f32 = 4.0;
/// The figure's longest side is drawn 55% as long as the largest cell's longer side, but within
/// this range.
const LENGTHS_PX: std::ops::RangeInclusive<f32> = 240.0..=520.0;

/// The scale of a turnaround. Two figures that are compared share one.
#[derive(Clone, Copy)]
pub struct Turnaround {
    px_per_m: f32,
}

impl Turnaround {
    pub fn new(largest_cell_px: UVec2, measure: &Measure) -> Self {
        let length_px = 0.55 * largest_cell_px.max_element() as f32;
        let length_px = length_px.clamp(*LENGTHS_PX.start(), *LENGTHS_PX.end());
        Self { px_per_m: length_px / measure.framed_bounds().size_m().max_element().max(1e-4) }
    }

    pub fn row(
        self,
        renderer: &mut Renderer,
        heading: &str,
        draft: &Draft,
        settings: &Settings,
        shadow_map: Option<&ShadowMap>,
    ) -> Result<TableRow, Stop> {
        let measure = renderer.measure(draft, Method::Folded, settings.view.phase)?.product;
        let (bounds, mut tiles) = (measure.framed_bounds(), Vec::new());
        for (name, yaw_deg) in VIEWS {
            let angles = Angles { yaw_deg, pitch_deg: PITCH_DEG };
            let camera = Camera::orbiting(bounds.middle_m(), angles, 1.0, self.px_per_m)
                .orthographic(bounds.middle_m(), measure.radius_m());
            let area = camera.covered_by(&measure).grown(2);
            let camera = camera.cropped(area.min);
            let shot =
                Look::at_angles(settings, &draft.figure, angles).shot(camera, area.size_px());
            let picture = renderer.draw(draft, Method::Folded, &shot)?.product;
            let picture = settings.board.vision.seen_picture(picture);
            let row_of =
                |height_m| camera.project_px(bounds.middle_m().with_y(height_m)).y.round() as i32;
            let top = HeightMark { row: row_of(bounds.max_m.y), label: height_label(&measure) };
            let tile = Tile {
                ground_row: row_of(0.0),
                marks: Vec::from_iter((tiles.is_empty() && bounds.max_m.y > 0.0).then_some(top)),
                ..Tile::plain(picture, vec![name.into()])
            };
            tiles.push(tile.with_shadow(shadow_map, &camera));
        }
        Ok(TableRow::new(heading, tiles))
    }
}
