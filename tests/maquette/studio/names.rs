//! What things are called: copies, renamed sessions, and the keys of each system.

use egui::Key;
use egui::os::OperatingSystem;

use super::Artist;
use crate::support::Folder;

#[test]
fn a_copy_gets_a_new_name_and_takes_a_built_in_figures_place_only_after_asking() {
    let folder = Folder::empty();
    let mut artist = Artist::without_waiting(&folder, "gnome", [1600.0, 1000.0], 1.0);
    artist.steps();
    artist.commands(Key::E);
    artist.clicks("Make a copy to edit");
    artist.presses(Key::Enter);
    assert!(folder.path("knobs/my-gnome.ron").exists());
    for (item, name) in [("New figure…", "Elk"), ("Copy this figure to edit…", "gnome")] {
        artist.presses(Key::Escape);
        artist.chooses("File", item);
        artist.enters(name);
        assert!(artist.sees(&format!("every saved session of {name}")));
        assert!(!folder.path(&format!("knobs/{name}.ron")).exists());
    }
    artist.clicks("Replace it");
    assert!(folder.path("knobs/gnome.ron").exists());
}

#[test]
fn a_rename_never_replaces_another_name_of_the_same_file() {
    let folder = Folder::example();
    std::fs::hard_link(folder.path("sessions/big-ball.ron"), folder.path("sessions/twin.ron"))
        .unwrap();
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.commands(Key::L);
    artist.chooses("More for big-ball", "Rename…");
    artist.enters("twin");
    assert!(artist.sees("is taken"));
}

#[test]
fn a_rename_may_change_only_the_case_and_a_duplicate_never_does() {
    let folder = Folder::example();
    folder.write("sessions/big-ball-COPY.ron", folder.read("sessions/big-ball.ron"));
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.commands(Key::L);
    artist.chooses("More for big-ball", "Rename…");
    artist.enters("Big-Ball");
    assert_eq!(artist.studio().title(), "Big-Ball - Maquette");
    assert!(artist.sees("Open Big-Ball") && artist.count("Open big-ball") == 1);
    artist.chooses("More for Big-Ball", "Duplicate");
    assert!(folder.path("sessions/Big-Ball-copy-2.ron").exists());
}

#[test]
fn no_menu_or_hint_says_ctrl_on_a_mac() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "ball");
    artist.commands(Key::E);
    artist.clicks("Source text");
    artist.types("// mine");
    for (system, is_ctrl) in [(OperatingSystem::Mac, false), (OperatingSystem::Windows, true)] {
        artist.harness.ctx.set_os(system);
        artist.steps();
        assert!(artist.sees("S writes it") && artist.sees("Ctrl+S writes it") == is_ctrl);
        let outside_menus = artist.count("Ctrl");
        for menu in ["File", "Edit", "View", "Help"] {
            artist.clicks(menu);
            assert_eq!(artist.count("Ctrl") > outside_menus, is_ctrl, "{menu}");
            artist.presses(Key::Escape);
        }
        assert_eq!(outside_menus > 0, is_ctrl);
    }
}

#[test]
fn line_ups_and_herds_follow_a_session_that_is_renamed() {
    let folder = Folder::example();
    let session = r#"(version: 1, figure: "ball", board: (distances_m: [24]),
        line_up: [(name: "big-ball")], meadow: (company: ["big-ball", "marble"]))"#;
    for name in ["open", "other"] {
        folder.write(&format!("sessions/{name}.ron"), session);
    }
    let mut artist = Artist::opens(&folder, "open");
    artist.commands(Key::L);
    artist.chooses("More for big-ball", "Rename…");
    artist.enters("boulder");
    assert_eq!(artist.studio().title(), "open - Maquette");
    artist.commands(Key::S);
    assert!(!artist.sees("changed on disk"));
    for name in ["open", "other"] {
        let saved = folder.read(&format!("sessions/{name}.ron"));
        assert!(
            saved.matches("\"boulder\"").count() == 2 && !saved.contains("big-ball"),
            "{saved}"
        );
    }
}
