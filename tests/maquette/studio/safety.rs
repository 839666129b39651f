//! Work is not lost: undo, saving, autosave and the knob file's defaults.

use egui::{Key, Modifiers};

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder, eventually};

#[test]
fn save_quit_and_open_gives_the_same_values_and_the_same_board() {
    let folder = Folder::example();
    let export = |user: &mut TestUser, file: &str| {
        user.chooses("File", "Export board…");
        user.enters(file);
        user.waits(file, |_| folder.path(&format!("{file}.png")).exists());
        std::fs::read(folder.path(&format!("{file}.png"))).unwrap()
    };
    let mut user = TestUser::opens(&folder, "marble");
    user.drags("Radius", 0.111);
    user.drags("Viewport", 0.1);
    user.chooses("Judging", "Golden");
    user.sets("Distance 1", "3.5");
    user.presses_command(Key::S);
    user.enters("mine");
    assert_eq!(user.studio().title(), "mine - Maquette");
    let (radius, board) = (user.value("radius"), export(&mut user, "first"));
    drop(user);

    let mut user = TestUser::opens(&folder, "mine");
    assert!(
        user.value("radius") == radius
            && export(&mut user, "second") == board
            && !user.sees("is back")
    );
    folder.ok("board mine -o third.png");
    assert!(std::fs::read(folder.path("third.png")).unwrap() == board);
}

#[test]
fn undo_takes_one_step_a_gesture_across_resets_and_loads() {
    let folder = Folder::example();
    folder.write("sessions/partial.ron", r#"(version: 1, figure: "ball", knobs: {"stripes": 2})"#);
    let mut user = TestUser::opens(&folder, "big-ball");
    let mut states = vec![user.value("radius")];
    user.drags("Radius", 0.2);
    assert_eq!(user.studio().title(), "big-ball* (unsaved) - Maquette");
    states.push(user.value("radius"));
    user.chooses("Edit", "Reset all knobs");
    user.sets("Radius", "0.2");
    states.extend(["0.5".into(), "0.2".into()]);
    user.presses_command(Key::O);
    user.enters("partial");
    assert_eq!([user.value("radius"), user.value("stripes")], ["0.5", "2"]);
    for state in states.iter().rev() {
        user.presses_command(Key::Z);
        assert_eq!(user.value("radius"), *state);
    }
    assert_eq!(user.studio().title(), "big-ball - Maquette");
    user.presses_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.value("radius"), states[1]);
}

#[test]
fn a_file_changed_on_disk_is_replaced_only_after_asking() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.sets("Radius", "0.3");
    folder.edit("sessions/big-ball.ron", "0.75", "0.8");
    user.presses_command(Key::S);
    assert!(user.sees("changed on disk") && folder.value("big-ball", "radius") == 0.8);
    user.clicks("Replace it");
    assert_eq!(folder.value("big-ball", "radius"), 0.3);
    assert_eq!(folder.value("sessions/big-ball.ron.bak", "radius"), 0.8);
}

#[test]
fn two_studios_each_get_their_own_unsaved_work_back() {
    let folder = Folder::example();
    let mut users = ["0.2", "0.3"].map(|radius| {
        let mut user = TestUser::opens(&folder, "ball");
        assert_eq!(user.value("radius"), "0.5");
        user.sets("Radius", radius);
        eventually("the autosave", || folder.path("state/unsaved").exists());
        user
    });
    users[0].runs_frames();
    drop(users);
    let users = [(); 2].map(|()| TestUser::opens(&folder, ""));
    assert!(users.iter().all(|user| user.sees("unsaved work is back")));
    let mut radii = users.each_ref().map(|user| user.value("radius"));
    radii.sort();
    assert_eq!(radii, ["0.2", "0.3"]);
}

#[test]
fn the_shelf_opens_duplicates_renames_and_keeps_abandoned_work() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "marble");
    user.sets("Radius", "0.33");
    user.presses_command(Key::L);
    user.chooses("More for big-ball", "Duplicate");
    user.chooses("More for big-ball-copy", "Rename…");
    user.enters("boulder");
    user.waits("thumbnails", |user| user.studio().pictures().len() >= 2);
    assert!(!folder.path("sessions/big-ball-copy.ron").exists());
    user.clicks("Open boulder");
    assert_eq!(
        (user.value("radius"), user.studio().title()),
        ("0.75".into(), "boulder - Maquette".into())
    );
    user.presses_command(Key::L);
    user.waits_for("Unsaved: marble");
    user.clicks("Open Unsaved: marble");
    assert_eq!(user.value("radius"), "0.33");
}

#[test]
fn making_defaults_changes_only_the_values_in_the_knob_file() {
    let folder = Folder::example();
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [ball, marble] = ["knobs/ball.ron", "knobs/marble.ron"].map(|file| folder.read(file));
    folder.write("knobs/ball.ron", windows(ball.clone()));
    for figure in ["ball", "marble"] {
        let mut user = TestUser::opens(&folder, figure);
        user.sets("Radius", "0.4");
        user.clicks("Flattened");
        user.chooses("Edit", "Make these the defaults");
        assert!(!user.sees("Reset Radius"));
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
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses_command(Key::E);
    user.clicks("Source text");
    user.types("oops");
    user.presses_command(Key::O);
    user.enters("head");
    assert_eq!(user.studio().title(), "head - Maquette");
    user.presses_command(Key::S);
    user.enters("mine");
    assert!(folder.read(BALL_SOURCE) == source && folder.path("sessions/mine.ron").exists());

    user.presses_command(Key::L);
    user.waits_for("Unsaved: big-ball");
    user.clicks("Open Unsaved: big-ball");
    user.waits_for_pictures();
    assert!(user.sees("Discard my text"));
    user.clicks("Revert to saved");
    assert!(!user.sees("Discard my text") && user.sees("is on the shelf"));
}

#[test]
fn saving_takes_a_number_that_is_still_being_typed() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.clicks("Radius");
    user.types("0.31");
    user.presses_command(Key::S);
    assert_eq!(folder.value("big-ball", "radius"), 0.31);
}

#[test]
fn exports_run_side_by_side_ask_before_replacing_and_show_the_take_on_view() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses(Key::K);
    user.sets("Radius", "0.2");
    user.presses(Key::Num1);
    for (item, file) in [("Export board…", "take"), ("Export WGSL…", "now")] {
        user.chooses("File", item);
        user.enters(file);
    }
    user.waits("both", |_| ["take.png", "now.wgsl"].iter().all(|it| folder.path(it).exists()));
    let height_px = |subject: &str| folder.picture(&format!("board {subject}")).height();
    assert_eq!(folder.png("take.png").height(), height_px("big-ball"));
    assert_ne!(folder.png("take.png").height(), height_px("big-ball --set radius=0.2"));

    folder.write("sheet.json", "mine");
    user.clicks("Sprites");
    user.clicks("Write sheet…");
    user.enters("sheet");
    assert!(user.sees("sheet.json exists already") && folder.read("sheet.json") == "mine");
}

#[test]
fn a_built_in_figure_is_copied_and_then_takes_the_defaults() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "gnome");
    user.sets("Belly", "0.3");
    user.chooses("Edit", "Make these the defaults");
    user.enters("stout");
    assert_eq!(folder.value("stout", "belly"), 0.3);
}
