//! Takes and comparisons, the study of the knobs, and the judging aids.

use egui::{Key, PointerButton};

use super::TestUser;
use crate::support::{Folder, number};

#[test]
fn pin_try_compare_keep_go_back_and_share() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.presses(Key::P);
    user.waits_for_pictures();
    assert_eq!(user.count(", 0 px changed, overlap 100.0%"), 3);

    user.sets("Radius", "0.25");
    user.chooses("Pattern", "Striped");
    user.waits_for_pictures();
    let same_from_the_command_line =
        folder.json("compare ball --set radius=0.25 --set pattern=striped -o sheet.png");
    let overlap =
        (1000.0 * number(&same_from_the_command_line["cells"][2]["silhouette_iou"])).floor() / 10.0;
    assert!(user.sees("Radius: 0.5 to 0.25") && user.sees(&format!("overlap {overlap:.1}%")));
    for (mode, pictures) in
        [("Wipe", 8), ("Flip", 4), ("Outline", 4), ("Difference", 4), ("Side by side", 8)]
    {
        user.clicks(mode);
        user.waits_for_pictures();
        assert_eq!(user.studio().pictures().len(), pictures, "{mode}");
    }
    user.clicks("Flip");
    user.harness.key_down(Key::V);
    user.waits_for("Before: pinned");
    user.harness.key_up(Key::V);
    user.clicks("Revert Pattern");
    assert_eq!([user.value("pattern"), user.value("radius")], ["plain", "0.25"]);

    user.presses(Key::K);
    user.clicks_with(PointerButton::Secondary, "2  take 2");
    user.clicks("Rename…");
    user.enters("small");
    user.sets("Blend, before to after", "0.5");
    user.waits_for("12 m · 48 px");
    user.clicks("Use");
    assert_eq!(user.value("radius"), "0.375");
    user.presses(Key::Num2);
    user.waits_for("12 m · 32 px");
    user.presses(Key::A);
    user.waits_for_pictures();
    assert_eq!(user.count("12 m ·"), 3);
    user.presses(Key::A);
    user.clicks("Work from here");
    assert_eq!(user.value("radius"), "0.25");

    user.chooses("File", "Export comparison…");
    user.enters("for the director");
    user.waits("the sheet", |_| folder.path("for the director.png").exists());
    assert!(folder.png("for the director.png").height() > 1200);
    user.chooses("File", "Copy sheet to clipboard");
    user.waits_for("on the clipboard");
    user.chooses("File", "Share…");
    user.enters("mailed");

    let stranger = Folder::empty();
    stranger.write("mailed.ron", folder.read("sessions/mailed.ron"));
    let report = stranger.json("compare mailed.ron --distances 12 -o sheet.png");
    assert_eq!(
        report["knobs"],
        serde_json::json!([{ "name": "radius", "before": 0.5, "after": 0.25 }])
    );
    assert_eq!(stranger.value("mailed.ron@small", "radius"), 0.25);
}

#[test]
fn the_study_marks_the_knobs_in_idle_time_and_its_variants_can_be_taken() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.waits_for("Turning Stripes changes 0 px at 2 m, 0 px at 5 m, 0 px at 12 m");
    user.clicks("Study");
    user.waits_for("Set Radius to 0.15");
    user.clicks("Set Radius to 0.15");
    assert_eq!(user.value("radius"), "0.15");
}

#[test]
fn a_studys_far_results_show_while_it_is_still_at_work() {
    let folder = Folder::empty();
    let mut user = TestUser::without_waiting(&folder, "gnome", [1600.0, 1000.0], 1.0);
    user.waits_for("12 m · ");
    user.clicks("Study");
    user.waits_for("Set Scale to");
    let marks = user.labelled("Turning Scale changes");
    assert!(marks[0].0.ends_with("at 12 m") && user.sees("farthest distance first"), "{marks:?}");
}

#[test]
fn judging_aids_and_a_reference_picture_are_saved_with_the_session() {
    let folder = Folder::example();
    image::RgbImage::from_pixel(40, 80, image::Rgb([0, 200, 0]))
        .save(folder.path("photo.png"))
        .unwrap();
    let mut user = TestUser::opens(&folder, "ball");
    user.chooses("View", "Reference picture…");
    user.enters("photo.png");
    user.sets("Height at that line", "2");
    user.sets("Magnification", "2");
    ["Mark 1.8 m", "Night background", "Flip left to right", "Remove the last"]
        .into_iter()
        .for_each(|it| user.clicks(it));
    user.sets("Distance 1", "12");
    user.sets("Distance 2", "24");
    user.waits_for_pictures();
    assert!(user.sees("12 m · 64 px, contrast") && user.sees("12 m, reference"));
    assert!(user.studio().pictures().iter().any(|[_, _, shown, _, own]| *shown == 2 * own));
    user.presses_command(Key::S);
    user.enters("judged");

    std::fs::remove_file(folder.path("photo.png")).unwrap();
    let board = folder.picture("board judged");
    let green_rows =
        board.rows().filter(|row| row.clone().any(|pixel| pixel.0 == [0, 200, 0, 255])).count();
    assert!(green_rows.abs_diff(2 * 128) <= 4, "{green_rows}");
    assert_eq!(board.get_pixel(0, board.height() - 1).0, [0x1c, 0x22, 0x2e, 255]);
}

#[test]
fn a_blend_goes_part_of_the_way_from_another_figure() {
    let folder = Folder::example();
    let small = r#"(version: 1, extends: "ball", defaults: {"radius": 0.25})"#;
    folder.write("knobs/a-bead.ron", small);
    let mut user = TestUser::opens(&folder, "a-bead");
    user.presses(Key::C);
    user.chooses("with the defaults ▾", "Another figure");
    assert!(user.sees("Bear") && !user.sees("Axe"));
    user.clicks("Ball");
    user.sets("Blend, before to after", "0.2");
    user.clicks("Use");
    assert_eq!(user.value("radius"), "0.45");
}

#[test]
fn the_figure_menu_goes_halfway_to_a_figure_of_the_same_family() {
    let folder = Folder::example();
    let small = r#"(version: 1, title: "Bead", extends: "ball", defaults: {"radius": 0.25})"#;
    folder.write("knobs/a-bead.ron", small);
    let mut user = TestUser::opens(&folder, "a-bead");
    user.chooses("Figure: Bead ▾", "Blend with");
    assert!(!user.sees("Bear"));
    user.clicks("Ball");
    user.chooses("Pattern", "Striped");
    assert_eq!([user.value("radius"), user.value("pattern")], ["0.375", "striped"]);
    user.presses_command(Key::Z);
    assert_eq!([user.value("radius"), user.value("pattern")], ["0.375", "plain"]);
    user.presses_command(Key::Z);
    assert_eq!(user.value("radius"), "0.25");
}

#[test]
fn a_save_keeps_the_blend_that_is_on_view() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses(Key::C);
    user.sets("Blend, before to after", "0.5");
    user.presses_command(Key::S);
    assert_eq!(folder.value("big-ball", "radius"), 0.625);
}
