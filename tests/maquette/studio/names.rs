//! What things are called: copies, renamed sessions, and the keys of each system.

use egui::Key;
use egui::os::OperatingSystem;

use super::TestUser;
use crate::support::Folder;

#[test]
fn a_copy_gets_a_new_name_and_takes_a_built_in_figures_place_only_after_asking() {
    let folder = Folder::empty();
    let mut user = TestUser::without_waiting(&folder, "gnome", [1600.0, 1000.0], 1.0);
    user.runs_frames();
    user.presses_command(Key::E);
    user.clicks("Make a copy to edit");
    user.presses(Key::Enter);
    assert!(folder.path("knobs/my-gnome.ron").exists());
    for (item, name) in [("New figure…", "Elk"), ("Copy this figure to edit…", "gnome")] {
        user.presses(Key::Escape);
        user.chooses("File", item);
        user.enters(name);
        assert!(user.sees(&format!("every saved session of {name}")));
        assert!(!folder.path(&format!("knobs/{name}.ron")).exists());
    }
    user.clicks("Replace it");
    assert!(folder.path("knobs/gnome.ron").exists());
}

#[test]
fn a_rename_never_replaces_another_name_of_the_same_file() {
    let folder = Folder::example();
    std::fs::hard_link(folder.path("sessions/big-ball.ron"), folder.path("sessions/twin.ron"))
        .unwrap();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses_command(Key::L);
    user.chooses("More for big-ball", "Rename…");
    user.enters("twin");
    assert!(user.sees("is taken"));
}

#[test]
fn a_rename_may_change_only_the_case_and_a_duplicate_never_does() {
    let folder = Folder::example();
    folder.write("sessions/big-ball-COPY.ron", folder.read("sessions/big-ball.ron"));
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses_command(Key::L);
    user.chooses("More for big-ball", "Rename…");
    user.enters("Big-Ball");
    assert_eq!(user.studio().title(), "Big-Ball - Maquette");
    assert!(user.sees("Open Big-Ball") && user.count("Open big-ball") == 1);
    user.chooses("More for Big-Ball", "Duplicate");
    assert!(folder.path("sessions/Big-Ball-copy-2.ron").exists());
}

#[test]
fn no_menu_or_hint_says_ctrl_on_a_mac() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.presses_command(Key::E);
    user.clicks("Source text");
    user.types("// mine");
    for (system, is_ctrl) in [(OperatingSystem::Mac, false), (OperatingSystem::Windows, true)] {
        user.harness.ctx.set_os(system);
        user.runs_frames();
        assert!(user.sees("S saves it") && user.sees("Ctrl+S saves it") == is_ctrl);
        let outside_menus = user.count("Ctrl");
        for menu in ["File", "Edit", "View", "Help"] {
            user.clicks(menu);
            assert_eq!(user.count("Ctrl") > outside_menus, is_ctrl, "{menu}");
            user.presses(Key::Escape);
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
    let mut user = TestUser::opens(&folder, "open");
    user.presses_command(Key::L);
    user.chooses("More for big-ball", "Rename…");
    user.enters("boulder");
    assert_eq!(user.studio().title(), "open - Maquette");
    user.presses_command(Key::S);
    assert!(!user.sees("changed on disk"));
    for name in ["open", "other"] {
        let saved = folder.read(&format!("sessions/{name}.ron"));
        assert!(
            saved.matches("\"boulder\"").count() == 2 && !saved.contains("big-ball"),
            "{saved}"
        );
    }
}
