//! Rigs in the studio: reloading, curves, playing, and room for a large figure.

use egui::{Key, PointerButton};

use super::TestUser;
use crate::rigs::WORM_SOURCE;
use crate::support::Folder;

#[test]
fn an_edit_of_a_rig_on_disk_shows() {
    let folder = Folder::from_fixture("v1");
    let mut user = TestUser::opens(&folder, "worm");
    assert!(user.sees("12 m · 35 px"));
    folder.edit(WORM_SOURCE, "arch(along),", "arch(along) * 2.0,");
    user.waits("a taller worm", |user| user.sees("12 m · 6"));
}

#[test]
fn a_curves_point_is_dragged_in_the_panel_and_over_the_side_view() {
    let folder = Folder::from_fixture("v1");
    let mut user = TestUser::opens(&folder, "worm");
    let builds = user.studio().builds()[0];
    for places in [1, 2] {
        assert_eq!(user.count("Arch point 2"), places);
        let (before, grip) = (user.value("arch"), user.rect("Arch point 2").center());
        user.button(grip, PointerButton::Primary, true);
        for up in [8.0, 16.0] {
            user.harness.event(egui::Event::PointerMoved(grip - egui::vec2(0.0, up)));
            user.runs_frames();
        }
        user.releases(grip - egui::vec2(0.0, 16.0));
        assert_ne!(user.value("arch"), before);
        user.presses_command(Key::Z);
        assert_eq!(user.value("arch"), before);
        user.presses(Key::O);
        user.waits_for_pictures();
    }
    assert_eq!(user.studio().builds()[0], builds);
}

#[test]
fn playing_and_scrubbing_move_the_phase_and_compile_nothing() {
    let folder = Folder::from_fixture("v1");
    let mut user = TestUser::opens(&folder, "worm");
    let builds = user.studio().builds();
    user.presses(Key::Space);
    user.waits("the phase to move", |user| user.studio().phase() > 0.2);
    user.clicks("Pause");
    user.sets("Playhead", "0.5");
    user.waits_for_pictures();
    assert_eq!((user.studio().phase(), user.studio().builds()), (0.5, builds));
}

#[test]
fn a_comparison_of_the_bull_shows_its_far_cells_whole_and_on_a_laptop_b_shows_those_at_5_m() {
    let folder = Folder::empty();
    folder.ok("save elk-bull --pin --set chest_depth=1.1 -o sessions/try.ron");
    for size_px in [[1440.0, 900.0], [1920.0, 1080.0]] {
        let mut user = TestUser::without_waiting(&folder, "try", size_px, 1.0);
        user.waits("the cells", |user| user.count("12 m · ") == 2 && user.count("5 m · ") == 2);
        let window = egui::Rect::from_min_size(egui::Pos2::ZERO, size_px.into());
        // His head is some 300 px long in the nearest cell, of which a crop must show the most.
        let nearest =
            user.labelled("2 m · ").into_iter().filter(|(label, _)| label.starts_with('2'));
        let widths = Vec::from_iter(nearest.map(|(_, rect)| rect.width()));
        assert!(widths.len() == 2 && widths.iter().all(|width| *width > 280.0), "{widths:?}");
        for (distance, least_px) in [("12 m · ", 130.0), ("5 m · ", 330.0)] {
            assert!(window.contains_rect(user.labelled("Shoulder height")[0].1));
            if distance == "5 m · " && size_px[0] < 1920.0 {
                user.presses(Key::B);
            }
            for (label, rect) in user.labelled(distance) {
                assert!(!label.contains("crop") && rect.height() > least_px, "{label}");
                assert!(window.contains_rect(rect), "{label} at {rect} in {window}");
            }
        }
    }
}
