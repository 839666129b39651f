//! The directions from which a sheet shows a figure, and their names.

use crate::view::PixelSettings;

/// The points of the compass, clockwise on the screen from east, which is a yaw of 90°.
const COMPASS: [&str; 16] = [
    "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw", "n", "nne", "ne",
    "ene",
];

pub struct Facing {
    pub name: &'static str,
    pub yaw_deg: f32,
}

/// Returns a sheet's facings, for a figure whose knob file asks for `figure_yaw_deg`. That angle
/// changes the views but not their names, so `_e` and `_w` mean right and left for every figure.
pub fn for_figure(settings: &PixelSettings, figure_yaw_deg: Option<f32>) -> Vec<Facing> {
    let [named, seen] = [None, figure_yaw_deg]
        .map(|yaw_deg| starting_at(settings.angles(yaw_deg).yaw_deg, settings.sheet.facings));
    named.into_iter().zip(seen).map(|(named, seen)| Facing { name: named.name, ..seen }).collect()
}

/// Returns `count` facings. One or two are the sprite's own view and its mirror image, or its back
/// if it is seen from the front. More go evenly round the compass from east, but up to eight keep
/// the sprite's own view for east and west if that is within 20° of them.
fn starting_at(own_yaw_deg: f32, count: u32) -> Vec<Facing> {
    // The sine of 22.5°, which is halfway from south to south-east.
    let is_side_on = own_yaw_deg.to_radians().sin().abs() > 0.38;
    let keeps_own = count <= 2 || (count <= 8 && (own_yaw_deg - 90.0).abs() < 20.0);
    let points = if count <= 8 { 8.0 } else { 16.0 };
    let facing = |index: u32| {
        let yaw_deg = match index {
            0 if keeps_own => own_yaw_deg,
            _ if keeps_own && 2 * index == count && is_side_on => -own_yaw_deg,
            _ if count == 2 => own_yaw_deg + 180.0,
            _ => 90.0 - 360.0 * index as f32 / count as f32,
        };
        let point = ((90.0 - yaw_deg) / 360.0 * points).round().rem_euclid(points);
        Facing { name: COMPASS[(point * 16.0 / points) as usize % 16], yaw_deg }
    };
    (0..count).map(facing).collect()
}

#[test]
fn every_facing_has_a_name_of_its_own() {
    for count in 1..=16 {
        for own_deg in [76.0, 90.0, 35.0, 10.0, 0.0, 180.0, -76.0] {
            let names = starting_at(own_deg, count).into_iter().map(|facing| facing.name);
            let names = std::collections::BTreeSet::from_iter(names);
            assert_eq!(names.len(), count as usize, "{count} from {own_deg}");
        }
    }
}
