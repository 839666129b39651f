//! Work is not lost: undo, saving, autosave and the knob file's defaults.

use egui::{Key, Modifiers};

use super::Artist;
use crate::support::{BALL_SOURCE, Folder, eventually};

#[test]
fn save_quit_and_open_gives_the_same_values_and_the_same_board() {
    let folder = Folder::example();
    let export = |artist: &mut Artist, file: &str| {
        artist.chooses("File", "Export board…");
        artist.enters(file);
        artist.waits(file, |_| folder.path(&format!("{file}.png")).exists());
        std::fs::read(folder.path(&format!("{file}.png"))).unwrap()
    };
    let mut artist = Artist::opens(&folder, "marble");
    artist.drags("Radius", 0.111);
    artist.drags("Viewport", 0.1);
    artist.chooses("Judging", "Golden");
    artist.sets("Distance 1", "3.5");
    artist.commands(Key::S);
    artist.enters("mine");
    assert_eq!(artist.studio().title(), "mine - Maquette");
    let (radius, board) = (artist.value("radius"), export(&mut artist, "first"));
    drop(artist);

    let mut artist = Artist::opens(&folder, "mine");
    assert!(
        artist.value("radius") == radius
            && export(&mut artist, "second") == board
            && !artist.sees("is back")
    );
    folder.ok("board mine -o third.png");
    assert!(std::fs::read(folder.path("third.png")).unwrap() == board);
}

#[test]
fn undo_takes_one_step_a_gesture_across_resets_and_loads() {
    let folder = Folder::example();
    folder.write("sessions/partial.ron", r#"(version: 1, figure: "ball", knobs: {"stripes": 2})"#);
    let mut artist = Artist::opens(&folder, "big-ball");
    let mut states = vec![artist.value("radius")];
    artist.drags("Radius", 0.2);
    assert_eq!(artist.studio().title(), "big-ball* (unsaved) - Maquette");
    states.push(artist.value("radius"));
    artist.chooses("Edit", "Reset all knobs");
    artist.sets("Radius", "0.2");
    states.extend(["0.5".into(), "0.2".into()]);
    artist.commands(Key::O);
    artist.enters("partial");
    assert_eq!([artist.value("radius"), artist.value("stripes")], ["0.5", "2"]);
    for state in states.iter().rev() {
        artist.commands(Key::Z);
        assert_eq!(artist.value("radius"), *state);
    }
    assert_eq!(artist.studio().title(), "big-ball - Maquette");
    artist.presses_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(artist.value("radius"), states[1]);
}

#[test]
fn a_file_changed_on_disk_is_replaced_only_after_asking() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.sets("Radius", "0.3");
    folder.edit("sessions/big-ball.ron", "0.75", "0.8");
    artist.commands(Key::S);
    assert!(artist.sees("changed on disk") && folder.value("big-ball", "radius") == 0.8);
    artist.clicks("Replace it");
    assert_eq!(folder.value("big-ball", "radius"), 0.3);
    assert_eq!(folder.value("sessions/big-ball.ron.bak", "radius"), 0.8);
}

#[test]
fn two_studios_each_get_their_own_unsaved_work_back() {
    let folder = Folder::example();
    let mut artists = ["0.2", "0.3"].map(|radius| {
        let mut artist = Artist::opens(&folder, "ball");
        assert_eq!(artist.value("radius"), "0.5");
        artist.sets("Radius", radius);
        eventually("the autosave", || folder.path("state/unsaved").exists());
        artist
    });
    artists[0].steps();
    drop(artists);
    let artists = [(); 2].map(|()| Artist::opens(&folder, ""));
    assert!(artists.iter().all(|artist| artist.sees("unsaved work is back")));
    let mut radii = artists.each_ref().map(|artist| artist.value("radius"));
    radii.sort();
    assert_eq!(radii, ["0.2", "0.3"]);
}

#[test]
fn the_shelf_opens_duplicates_renames_and_keeps_abandoned_work() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "marble");
    artist.sets("Radius", "0.33");
    artist.commands(Key::L);
    artist.chooses("More for big-ball", "Duplicate");
    artist.chooses("More for big-ball-copy", "Rename…");
    artist.enters("boulder");
    artist.waits("thumbnails", |artist| artist.studio().pictures().len() >= 2);
    assert!(!folder.path("sessions/big-ball-copy.ron").exists());
    artist.clicks("Open boulder");
    assert_eq!(
        (artist.value("radius"), artist.studio().title()),
        ("0.75".into(), "boulder - Maquette".into())
    );
    artist.commands(Key::L);
    artist.waits_for("Unsaved: marble");
    artist.clicks("Open Unsaved: marble");
    assert_eq!(artist.value("radius"), "0.33");
}

#[test]
fn making_defaults_changes_only_the_values_in_the_knob_file() {
    let folder = Folder::example();
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [ball, marble] = ["knobs/ball.ron", "knobs/marble.ron"].map(|file| folder.read(file));
    folder.write("knobs/ball.ron", windows(ball.clone()));
    for figure in ["ball", "marble"] {
        let mut artist = Artist::opens(&folder, figure);
        artist.sets("Radius", "0.4");
        artist.clicks("Flattened");
        artist.chooses("Edit", "Make these the defaults");
        assert!(!artist.sees("Reset Radius"));
    }
    assert_eq!(
        folder.read("knobs/ball.ron"),
        windows(ball.replace("0.5,", "0.4,").replace("false", "true"))
    );
    assert_eq!(
        folder.read("knobs/marble.ron"),
        marble.replace("{ \"radius\": 0.1", "{ \"flattened\": false, \"radius\": 0.4")
    );
}

#[test]
fn typed_code_goes_on_the_shelf_with_its_figure_and_no_other_save_writes_it() {
    let folder = Folder::example();
    let source = folder.read(BALL_SOURCE);
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.commands(Key::E);
    artist.clicks("Source text");
    artist.types("oops");
    artist.commands(Key::O);
    artist.enters("head");
    assert_eq!(artist.studio().title(), "head - Maquette");
    artist.commands(Key::S);
    artist.enters("mine");
    assert!(folder.read(BALL_SOURCE) == source && folder.path("sessions/mine.ron").exists());

    artist.commands(Key::L);
    artist.waits_for("Unsaved: big-ball");
    artist.clicks("Open Unsaved: big-ball");
    artist.rests();
    assert!(artist.sees("Discard my text"));
    artist.clicks("Revert to saved");
    assert!(!artist.sees("Discard my text") && artist.sees("is on the shelf"));
}

#[test]
fn saving_takes_a_number_that_is_still_being_typed() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.clicks("Radius");
    artist.types("0.31");
    artist.commands(Key::S);
    assert_eq!(folder.value("big-ball", "radius"), 0.31);
}

#[test]
fn exports_run_side_by_side_ask_before_replacing_and_show_the_take_on_view() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.presses(Key::K);
    artist.sets("Radius", "0.2");
    artist.presses(Key::Num1);
    for (item, file) in [("Export board…", "take"), ("Export WGSL…", "now")] {
        artist.chooses("File", item);
        artist.enters(file);
    }
    artist.waits("both", |_| ["take.png", "now.wgsl"].iter().all(|it| folder.path(it).exists()));
    let height_px = |subject: &str| folder.picture(&format!("board {subject}")).height();
    assert_eq!(folder.png("take.png").height(), height_px("big-ball"));
    assert_ne!(folder.png("take.png").height(), height_px("big-ball --set radius=0.2"));

    folder.write("sheet.json", "mine");
    artist.clicks("Sprites");
    artist.clicks("Write sheet…");
    artist.enters("sheet");
    assert!(artist.sees("sheet.json exists already") && folder.read("sheet.json") == "mine");
}

#[test]
fn a_built_in_figure_is_copied_and_then_takes_the_defaults() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "gnome");
    artist.sets("Belly", "0.3");
    artist.chooses("Edit", "Make these the defaults");
    artist.enters("stout");
    assert_eq!(folder.value("stout", "belly"), 0.3);
}
