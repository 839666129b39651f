//! Pin what I have, try something, compare at game distance, keep or go back.

use egui::{Key, PointerButton};

use super::Artist;
use crate::support::{Folder, number};

#[test]
fn pin_try_compare_keep_go_back_and_share() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "ball");
    artist.presses(Key::P);
    artist.rests();
    assert_eq!(artist.count(", 0 px changed, overlap 100.0%"), 3);

    artist.sets("Radius", "0.25");
    artist.chooses("Pattern", "Striped");
    artist.rests();
    let same_from_the_command_line =
        folder.json("compare ball --set radius=0.25 --set pattern=striped -o sheet.png");
    let overlap =
        (1000.0 * number(&same_from_the_command_line["cells"][2]["silhouette_iou"])).floor() / 10.0;
    assert!(artist.sees("Radius: 0.5 to 0.25") && artist.sees(&format!("overlap {overlap:.1}%")));
    for (mode, pictures) in
        [("Wipe", 8), ("Flip", 4), ("Outline", 4), ("Difference", 4), ("Side by side", 8)]
    {
        artist.clicks(mode);
        artist.rests();
        assert_eq!(artist.studio().pictures().len(), pictures, "{mode}");
    }
    artist.clicks("Flip");
    artist.harness.key_down(Key::V);
    artist.waits_for("Before: pinned");
    artist.harness.key_up(Key::V);
    artist.clicks("Revert Pattern");
    assert_eq!([artist.value("pattern"), artist.value("radius")], ["plain", "0.25"]);

    artist.presses(Key::K);
    artist.clicks_with(PointerButton::Secondary, "2  take 2");
    artist.clicks("Rename…");
    artist.enters("small");
    artist.sets("Blend, before to after", "0.5");
    artist.waits_for("12 m · 48 px");
    artist.clicks("Use");
    assert_eq!(artist.value("radius"), "0.375");
    artist.presses(Key::Num2);
    artist.waits_for("12 m · 32 px");
    artist.presses(Key::A);
    artist.rests();
    assert_eq!(artist.count("12 m ·"), 3);
    artist.presses(Key::A);
    artist.clicks("Work from here");
    assert_eq!(artist.value("radius"), "0.25");

    artist.chooses("File", "Export comparison…");
    artist.enters("for the director");
    artist.waits("the sheet", |_| folder.path("for the director.png").exists());
    assert!(folder.png("for the director.png").height() > 1200);
    artist.chooses("File", "Copy sheet to clipboard");
    artist.waits_for("on the clipboard");
    artist.chooses("File", "Share…");
    artist.enters("mailed");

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
    let mut artist = Artist::opens(&folder, "ball");
    artist.waits_for("Turning Stripes changes 0 px at 2 m, 0 px at 5 m, 0 px at 12 m");
    artist.clicks("Study");
    artist.waits_for("Set Radius to 0.15");
    artist.clicks("Set Radius to 0.15");
    assert_eq!(artist.value("radius"), "0.15");
}

#[test]
fn a_studys_far_results_show_while_it_is_still_at_work() {
    let folder = Folder::empty();
    let mut artist = Artist::without_waiting(&folder, "gnome", [1600.0, 1000.0], 1.0);
    artist.waits_for("12 m · ");
    artist.clicks("Study");
    artist.waits_for("Set Stature to");
    let marks = artist.labelled("Turning Stature changes");
    assert!(marks[0].0.ends_with("at 12 m") && artist.sees("farthest distance first"), "{marks:?}");
}

#[test]
fn judging_aids_and_a_reference_picture_are_saved_with_the_session() {
    let folder = Folder::example();
    image::RgbImage::from_pixel(40, 80, image::Rgb([0, 200, 0]))
        .save(folder.path("photo.png"))
        .unwrap();
    let mut artist = Artist::opens(&folder, "ball");
    artist.chooses("View", "Reference picture…");
    artist.enters("photo.png");
    artist.sets("Height at that row", "2");
    artist.sets("Magnification", "2");
    ["Mark 1.8 m", "Night background", "Flip left to right", "Drop the last"]
        .into_iter()
        .for_each(|it| artist.clicks(it));
    artist.sets("Distance 1", "12");
    artist.sets("Distance 2", "24");
    artist.rests();
    assert!(artist.sees("12 m · 64 px, contrast") && artist.sees("12 m, reference"));
    assert!(artist.studio().pictures().iter().any(|[_, _, shown, _, own]| *shown == 2 * own));
    artist.commands(Key::S);
    artist.enters("judged");

    std::fs::remove_file(folder.path("photo.png")).unwrap();
    let board = folder.picture("board judged");
    let green_rows =
        board.rows().filter(|row| row.clone().any(|pixel| pixel.0 == [0, 200, 0, 255])).count();
    assert!(green_rows.abs_diff(2 * 128) <= 4, "{green_rows}");
    assert_eq!(board.get_pixel(0, board.height() - 1).0, [0x1c, 0x22, 0x2e, 255]);
}
