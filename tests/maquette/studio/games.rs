//! The Game tab, swatches, the Cast page, and a review's comments.

use egui::Key;
use image::{Rgb, RgbImage};

use super::TestUser;
use crate::support::Folder;

const FOREST: &str = "games/forest.ron";

impl TestUser {
    /// Returns the percentage of the outline that is lost in the cell with this caption.
    fn lost_percent(&self, cell: &str) -> u32 {
        let (caption, _) = self.labelled(cell).remove(0);
        let before = caption.split_once("% ").unwrap_or_else(|| panic!("{caption}")).0;
        before.rsplit([' ', '\n']).next().unwrap().parse().unwrap()
    }
}

#[test]
fn a_typed_pitch_goes_into_the_games_file_and_undo_takes_it_out() {
    let folder = Folder::in_game();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.chooses("Game", "forest");
    user.waits_for("14 m · ");
    user.sets("Pitch, looking down", "35");
    let written = folder.read(FOREST);
    assert!(written.contains("pitch_deg: 35.0") && written.contains("// Every field"), "{written}");
    user.presses_command(Key::Z);
    user.sets("Pitch, looking down", "155");
    user.presses(Key::Escape);
    assert!(folder.read(FOREST).contains("pitch_deg: 50.0"));

    folder.edit(FOREST, "14.0", "17.0");
    user.waits_for("17 m · ");
    // Undo must not write the older game over another program's change.
    user.presses_command(Key::Z);
    assert!(!user.sees("17 m · ") && folder.read(FOREST).contains("17.0"));
}

#[test]
fn a_broken_game_is_reported_and_never_written_over() {
    let folder = Folder::in_game();
    let mut user = TestUser::opens(&folder, "scout");
    folder.edit(FOREST, "dusk", "dask");
    let broken = folder.read(FOREST);
    user.clicks("Game");
    user.waits_for("This game's file cannot be read.");
    user.drops(&folder.path("games/floor.png"));
    assert!(user.sees("is left as it is") && folder.read(FOREST) == broken);
    folder.edit(FOREST, "dask", "dusk");
    user.waits_for("14 m · ");
}

#[test]
fn a_dropped_screenshot_is_a_backdrop_that_the_figure_can_be_dragged_over() {
    let folder = Folder::example();
    let halves = |x, _| Rgb(if x < 680 { [255; 3] } else { [0xa8, 0x40, 0x34] });
    RgbImage::from_fn(1200, 600, halves).save(folder.path("shot.png")).unwrap();
    let mut user = TestUser::opens(&folder, "ball");
    user.clicks("Game");
    user.drops(&folder.path("shot.png"));
    user.waits_for_pictures();
    assert!(folder.read("games/my-game.ron").contains(r#"["shot.png"]"#));
    assert!(folder.png("games/shot.png") == folder.png("shot.png"));
    let on_white = user.lost_percent("12 m · ");

    let from = user.rect("12 m · ").center_bottom() - egui::vec2(0.0, 40.0);
    user.drags_and_holds(from, egui::vec2(200.0, 0.0));
    user.releases(from + egui::vec2(200.0, 0.0));
    user.waits_for_pictures();
    let on_red = user.lost_percent("12 m · ");
    assert!(on_white == 0 && on_red > 20, "{on_white}, and then {on_red}");
    user.presses_command(Key::Z);
    user.waits_for_pictures();
    assert_eq!(user.lost_percent("12 m · "), on_white);
}

#[test]
fn a_colour_follows_a_swatch_from_its_picker() {
    let folder = Folder::in_game();
    folder.ok("save ball --game forest -o sessions/new.ron");
    let mut user = TestUser::opens(&folder, "new");
    user.chooses("Coat", "Follow team");
    user.presses(Key::Escape);
    user.presses_command(Key::S);
    folder.edit(FOREST, "#2050c0", "#123456");
    user.waits("the swatch's colour", |user| user.value("coat").contains("#123456"));
    assert_eq!(folder.value("new", "coat"), "#123456");

    user.chooses("Coat", "Stop following");
    user.presses(Key::Escape);
    user.presses_command(Key::S);
    folder.edit(FOREST, "#123456", "#654321");
    assert_eq!(folder.value("new", "coat"), "#123456");
}

#[test]
fn the_cast_page_finds_a_confusable_pair_and_one_click_parts_it() {
    let folder = Folder::example();
    folder.ok("save ball -o sessions/twin.ron");
    folder.ok("save ball --distances 12 -o sessions/mine.ron");
    folder.edit("sessions/mine.ron", "version: 1,", r#"version: 1, line_up: [(name: "twin")],"#);
    let mut user = TestUser::opens(&folder, "mine");
    user.presses(Key::Y);
    user.waits_for("easily confused: 1 of 1");
    user.clicks("Tell it from twin");
    user.waits_for("Take: Radius");
    user.clicks("Take: Radius");
    assert_ne!(user.number("radius"), 0.5);
    user.waits("the new difference", |user| {
        user.sees("they differ by") && !user.sees("differ by 0.00")
    });
}

#[test]
fn a_shared_session_carries_its_game_and_its_backdrop() {
    let (sender, receiver) = (Folder::in_game(), Folder::empty());
    let mut user = TestUser::opens(&sender, "scout");
    user.chooses("File", "Share…");
    user.enters("sent");
    receiver.write("sent.ron", sender.read("sessions/sent.ron"));
    receiver.write(FOREST, "(version: 1, pitch_deg: 0)");
    let [sent, received] = [&sender, &receiver].map(|folder| folder.picture("board sent"));
    let cells =
        |folder: &Folder, name| folder.json(&format!("board {name} -o b.png"))["cells"].clone();
    let (own, carried) = (cells(&sender, "scout"), cells(&receiver, "sent"));
    for key in ["distance_m", "figure_px", "lost_outline", "backdrop"] {
        assert_eq!(own[0][key], carried[0][key], "{key}");
    }
    assert!(sent == received);
}

#[test]
fn comments_are_saved_with_the_session_and_a_broken_file_adds_none() {
    let folder = Folder::in_game();
    let good = folder.read("comments.json");
    let mut user = TestUser::opens(&folder, "scout");
    for (old, new, cause) in [
        ("170", "\"east\"", "broken.json:7:"),
        ("170", "1e39", "finite"),
        ("\"maquette_comments\": 1", "\"maquette_comments\": 2", "newer"),
        ("maquette_comments", "frames", "not the comments"),
        ("scout", "big-ball", "are on big-ball"),
        ("bare", &"e".repeat(2001), "2000 characters"),
    ] {
        folder.write("broken.json", good.replace(old, new));
        user.drops(&folder.path("broken.json"));
        assert!(user.sees(cause) && !user.sees("2. The back"), "{cause}");
    }
    (0..2).for_each(|_| user.drops(&folder.path("comments.json")));
    assert!(user.sees("2. The back is <b>bare</b>.") && !user.sees("3. The back"));
    user.presses_command(Key::S);
    let saved = folder.read("sessions/scout.ron");
    assert!(saved.contains("Rounder?") && saved.contains("<b>bare</b>"), "{saved}");
}

#[test]
fn working_on_another_of_the_cast_keeps_the_whole_cast() {
    let folder = Folder::example();
    for name in ["red", "twin", "mine"] {
        folder.ok(&format!("save ball --distances 12 -o sessions/{name}.ron"));
    }
    let mut user = TestUser::opens(&folder, "mine");
    user.presses(Key::Y);
    for name in ["red", "twin"] {
        user.chooses("Line-up ▾", name);
        user.presses(Key::Escape);
        user.studio_mut().show_page("Cast");
    }
    user.waits_for("Work on red");
    user.clicks("Work on red");
    user.waits_for("Tell it from mine");
    assert!(user.sees("3 of 3") && folder.read("sessions/mine.ron").contains("twin"));
}

#[test]
fn a_comment_on_a_clip_shows_that_clip_and_changes_no_knob() {
    let folder = Folder::in_game();
    folder.edit("knobs/ball.ron", "version: 1,", r#"version: 1, clips: (knob: "pattern"),"#);
    folder.edit("comments.json", r#""phase": 0"#, r#""phase": 0, "clip": "striped""#);
    let mut user = TestUser::opens(&folder, "scout");
    user.drops(&folder.path("comments.json"));
    user.waits_for_pictures();
    let striped = user.picture_on("Viewport");
    assert!(user.value("pattern").contains("plain"));
    user.clicks("2. The back");
    user.waits_for_pictures();
    assert!(user.picture_on("Viewport") != striped);
}
