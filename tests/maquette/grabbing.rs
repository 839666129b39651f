//! Tests that a grab changes the knob that an artist expects, and that the surface follows the
//! pointer.

use glam::Vec2;

use crate::support::Folder;

const LEFT: Vec2 = Vec2::NEG_X;
const RIGHT: Vec2 = Vec2::X;
const UP: Vec2 = Vec2::NEG_Y;
const DOWN: Vec2 = Vec2::Y;

/// A body part, its pixel in `render --size 800x800`, the direction of the drag, and the one knob
/// that must change.
type Case = (&'static str, [u16; 2], Vec2, &'static str);

/// Drags each case by `length_px`. The surface must end within 60% of that from the pointer.
fn assert_grabs(subject: &str, yaw_deg: f32, length_px: f32, cases: &[Case]) {
    let folder = Folder::empty();
    let mut model = folder.model(subject);
    let drags: Vec<_> = cases
        .iter()
        .map(|(_, at, direction, _)| [at.map(f32::from).into(), *direction * length_px])
        .collect();
    let outcomes = cases.iter().zip(model.grabs(yaw_deg, &drags));
    let wrong: Vec<String> = outcomes
        .filter(|((.., knob), (changed, missed_px))| {
            *changed != [*knob] || *missed_px > 0.6 * length_px
        })
        .map(|((part, _, direction, knob), outcome)| {
            format!("{part} {direction}: {outcome:?}, not {knob}")
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn grabs_on_the_gnome_change_the_expected_knobs() {
    let from_the_side = [
        ("nose", [548, 334], RIGHT, "nose_size"),
        ("hat's top", [428, 36], UP, "hat_height"),
        ("hat's tip", [504, 111], RIGHT, "hat_lean"),
        ("brim", [562, 203], RIGHT, "brim_width"),
        ("belly", [284, 579], LEFT, "belly"),
    ];
    assert_grabs("gnome", 90.0, 10.0, &from_the_side);
    let from_the_front = [
        ("nose", [438, 340], RIGHT, "nose_size"),
        ("brim", [566, 266], RIGHT, "brim_width"),
        ("beard's point", [398, 568], DOWN, "beard_length"),
        ("beard's side", [505, 405], RIGHT, "beard_width"),
        ("belly", [514, 596], RIGHT, "belly"),
    ];
    assert_grabs("gnome", 0.0, 10.0, &from_the_front);
}

#[test]
fn grabs_on_the_elk_change_the_expected_knobs() {
    let cases = [
        ("muzzle", [710, 366], RIGHT, "head_size"),
        ("muzzle", [690, 352], UP, "muzzle_size"),
        ("back", [284, 393], UP, "back_line"),
        ("belly", [343, 574], DOWN, "belly_line"),
        ("foreleg", [441, 735], RIGHT, "right_forefoot"),
        ("hind leg", [137, 735], RIGHT, "right_hind_foot"),
        ("antler's end", [384, 60], (LEFT + UP).normalize(), "antler_size"),
        ("antler's beam", [445, 174], (LEFT + DOWN).normalize(), "antler_sweep"),
        ("tine", [513, 85], UP, "tine_length"),
    ];
    assert_grabs("elk", 90.0, 10.0, &cases);
}

#[test]
fn grabs_on_the_orc_change_the_expected_knobs() {
    let cases = [
        ("shoulder", [538, 185], RIGHT, "shoulder_breadth"),
        ("shoulder", [262, 185], RIGHT, "shoulder_breadth"),
        ("jaw", [430, 112], LEFT, "jaw_width"),
        ("chin", [400, 127], DOWN, "face_length"),
        ("ear", [449, 68], (RIGHT + UP).normalize(), "ear_length"),
    ];
    assert_grabs("orc", 0.0, 5.0, &cases);
}

#[test]
fn a_curves_handles_lie_on_the_surface_whatever_the_other_knobs_are() {
    let folder = Folder::empty();
    let mut elk = folder.model("elk");
    elk.set("male_build", 1.34);
    elk.set("chest_depth", 1.11);
    for (curve, clear_of_limbs) in [("back_line", 3..8), ("belly_line", 6..9)] {
        let handles_m = elk.handles_m(curve)[clear_of_limbs].to_vec();
        let off_m = elk.distances_m(handles_m);
        assert!(off_m.iter().all(|off_m| off_m.abs() < 0.012), "{curve}: {off_m:?}");
    }
}
