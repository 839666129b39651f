//! Rigs in the studio: reloading, curves, playing, and room for a large figure.

use egui::{Key, PointerButton};

use super::Artist;
use crate::rigs::WORM_SOURCE;
use crate::support::Folder;

#[test]
fn an_edit_of_a_rig_on_disk_shows() {
    let folder = Folder::of_fixture("v1");
    let mut artist = Artist::opens(&folder, "worm");
    assert!(artist.sees("12 m · 35 px"));
    folder.edit(WORM_SOURCE, "arch(along),", "arch(along) * 2.0,");
    artist.waits("a taller worm", |artist| artist.sees("12 m · 6"));
}

#[test]
fn a_curves_point_is_dragged_in_the_panel_and_over_the_side_view() {
    let folder = Folder::of_fixture("v1");
    let mut artist = Artist::opens(&folder, "worm");
    let builds = artist.studio().builds()[0];
    for places in [1, 2] {
        assert_eq!(artist.count("Arch point 2"), places);
        let (before, grip) = (artist.value("arch"), artist.rect("Arch point 2").center());
        artist.button(grip, PointerButton::Primary, true);
        for up in [8.0, 16.0] {
            artist.harness.event(egui::Event::PointerMoved(grip - egui::vec2(0.0, up)));
            artist.steps();
        }
        artist.lets_go(grip - egui::vec2(0.0, 16.0));
        assert_ne!(artist.value("arch"), before);
        artist.commands(Key::Z);
        assert_eq!(artist.value("arch"), before);
        artist.presses(Key::O);
        artist.rests();
    }
    assert_eq!(artist.studio().builds()[0], builds);
}

#[test]
fn playing_and_scrubbing_move_the_phase_and_compile_nothing() {
    let folder = Folder::of_fixture("v1");
    let mut artist = Artist::opens(&folder, "worm");
    let builds = artist.studio().builds();
    artist.presses(Key::Space);
    artist.waits("the phase to move", |artist| artist.studio().phase() > 0.2);
    artist.clicks("Pause");
    artist.sets("Phase", "0.5");
    artist.rests();
    assert_eq!((artist.studio().phase(), artist.studio().builds()), (0.5, builds));
}

#[test]
fn a_comparison_of_the_bull_shows_its_far_cells_whole_and_on_a_laptop_b_shows_those_at_5_m() {
    let folder = Folder::empty();
    folder.ok("save elk-bull --pin --set chest_depth=1.1 -o sessions/try.ron");
    for size_px in [[1440.0, 900.0], [1920.0, 1080.0]] {
        let mut artist = Artist::without_waiting(&folder, "try", size_px, 1.0);
        artist.waits("the cells", |artist| {
            artist.count("12 m · ") == 2 && artist.count("5 m · ") == 2
        });
        let window = egui::Rect::from_min_size(egui::Pos2::ZERO, size_px.into());
        // His head is some 300 px long in the nearest cell, of which a crop must show the most.
        let nearest =
            artist.labelled("2 m · ").into_iter().filter(|(label, _)| label.starts_with('2'));
        let widths = Vec::from_iter(nearest.map(|(_, rect)| rect.width()));
        assert!(widths.len() == 2 && widths.iter().all(|width| *width > 280.0), "{widths:?}");
        for (distance, least_px) in [("12 m · ", 130.0), ("5 m · ", 330.0)] {
            assert!(window.contains_rect(artist.labelled("Shoulder height")[0].1));
            if distance == "5 m · " && size_px[0] < 1920.0 {
                artist.presses(Key::B);
            }
            for (label, rect) in artist.labelled(distance) {
                assert!(!label.contains("crop") && rect.height() > least_px, "{label}");
                assert!(window.contains_rect(rect), "{label} at {rect} in {window}");
            }
        }
    }
}
