//! Knob files in subfolders of `knobs/`, where figures and parts keep their bare names.

use std::collections::BTreeSet;
use std::fs;

use egui::Key;

use crate::studio::TestUser;
use crate::support::{BALL_SOURCE, Folder, files_under, repository};

const BALL: &str = "knobs/toys/round/ball.ron";

fn move_file(folder: &Folder, from: &str, to: &str) {
    fs::create_dir_all(folder.path(to).parent().unwrap()).unwrap();
    fs::rename(folder.path(from), folder.path(to)).unwrap();
}

/// Returns the example folder, with the ball and the marble that extends it in two subfolders.
fn sorted_example() -> Folder {
    let folder = Folder::example();
    move_file(&folder, "knobs/ball.ron", BALL);
    move_file(&folder, "knobs/marble.ron", "knobs/glass/marble.ron");
    folder
}

/// Returns the file and the message of a command's error, with `/` between folders.
#[track_caller]
fn error_text(folder: &Folder, command: &str) -> String {
    let error = folder.refusal(command);
    let [file, message] = ["file", "message"].map(|key| error[key].as_str().unwrap_or_default());
    format!("{file}: {message}").replace('\\', "/")
}

#[test]
fn a_bare_name_finds_a_file_in_any_subfolder_before_a_built_in_one() {
    let folder = sorted_example();
    folder.write(
        "knobs/mine/elk.ron",
        r#"(version: 1, includes: ["marble"], sources: ["ball/ball.wgsl"], wears: [(part: "ball", at: "Root")])"#,
    );
    for subject in ["marble", "knobs/glass/marble.ron", "elk"] {
        assert_eq!(folder.value(subject, "radius"), 0.1, "{subject}");
    }
    assert_eq!(folder.value("elk", "ball.radius"), 0.5);
    assert_eq!(folder.knobs("big-ball"), Folder::example().knobs("big-ball"));
    assert!(error_text(&folder, "knobs marbel").contains("Did you mean `marble`?"));

    folder.edit(BALL, "title:", "titel:");
    assert!(error_text(&folder, "knobs marble").contains(&format!("{BALL}: ")));
}

#[test]
fn two_files_of_one_name_are_both_named_and_a_hidden_folder_does_not_count() {
    let folder = sorted_example();
    folder.write("knobs/.old/ball.ron", "not read");
    assert_eq!(folder.value("ball", "radius"), 0.5);
    for twin in ["knobs/ball.ron", "knobs/glass/ball.ron"] {
        folder.write(twin, folder.read(BALL));
        for command in ["knobs ball", "knobs marble", "knobs big-ball", "new ball"] {
            let error = error_text(&folder, command);
            assert!(error.contains(twin) && error.contains(BALL), "{command}: {error}");
        }
        assert_eq!(folder.value("gnome", "stature"), 0.8);
        fs::remove_file(folder.path(twin)).unwrap();
    }
}

#[test]
fn a_new_figure_or_a_copy_never_takes_the_name_of_a_file_in_a_subfolder() {
    let folder = sorted_example();
    folder.write("knobs/glass/bead-ball.ron", "(version: 1)");
    let files = files_under(&folder.path("knobs"));
    for (command, existing) in [
        ("new marble", "glass/marble.ron"),
        ("new marble --from gnome", "glass/marble.ron"),
        ("new bead --from marble", "glass/bead-ball.ron"),
    ] {
        let error = error_text(&folder, command);
        assert!(error.contains(existing) && error.contains("exists already"), "{error}");
    }
    assert_eq!(files_under(&folder.path("knobs")), files);
    folder.ok("new pearl --from marble");
    assert!(folder.read("knobs/pearl.ron").contains("pearl-ball"));
}

#[test]
fn a_stored_take_is_unchanged_by_moving_its_figure_into_a_subfolder() {
    let folder = Folder::from_fixture("v1");
    let comparison = || folder.picture("compare everything@before everything");
    let sheet = comparison();
    folder.ok("save everything --pin -o flat.ron");
    move_file(&folder, "knobs/ball.ron", BALL);
    folder.ok("save everything --pin -o sorted.ron");
    assert!(comparison() == sheet);
    assert_eq!(folder.read("sorted.ron"), folder.read("flat.ron"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_a_circle_and_one_file_is_not_its_own_twin() {
    let folder = sorted_example();
    move_file(&folder, "knobs/glass/marble.ron", "elsewhere/marble.ron");
    for (link, target) in [
        ("knobs/linked", "elsewhere"),
        ("elsewhere/back", "knobs"),
        ("knobs/again", "knobs/toys"),
        ("knobs/up", ""),
        ("knobs/ball.ron", BALL),
    ] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    assert_eq!(folder.value("marble", "radius"), 0.1);
    // The link upward must not turn the session in `sessions/` into a knob file.
    assert_eq!(folder.knobs("big-ball"), Folder::example().knobs("big-ball"));
}

#[test]
fn a_tree_that_is_too_large_to_search_is_reported_for_a_name_that_was_not_reached() {
    let folder = Folder::example();
    for number in 0..600 {
        fs::create_dir_all(folder.path(&format!("knobs/build/{number}"))).unwrap();
    }
    assert_eq!(folder.value("marble", "radius"), 0.1);
    for command in ["knobs gnome", "new pearl"] {
        assert!(error_text(&folder, command).contains("too many to search"), "{command}");
    }
}

#[test]
fn the_studio_follows_a_file_between_subfolders_and_writes_to_it_there() {
    let folder = sorted_example();
    let shape = "fn shape(p: vec3f) -> f32 { return distance(p, vec3f(0.0, 0.6, 0.0)) - radius; }";
    folder.write(BALL_SOURCE, shape);
    let mut artist = TestUser::opens(&folder, "ball");
    let moved = "knobs/new/deeper/ball.ron";
    folder.write(moved, folder.read(BALL));
    artist.waits_for("Two knob files are called");
    fs::remove_file(folder.path(BALL)).unwrap();
    artist.waits("the error to go", |artist| !artist.sees("Two knob files are called"));
    folder.edit(moved, "default: 0.5", "default: 0.3");
    artist.waits("the edit", |artist| artist.value("radius") == "0.3");

    artist.sets("Radius", "0.4");
    artist.chooses("Edit", "Make these the defaults");
    artist.presses_command(Key::E);
    artist.waits_for_pictures();
    artist.clicks("The number 0.6");
    artist.presses_command(Key::K);
    artist.presses_command(Key::A);
    artist.enters("lift");
    artist.waits_for("Lift");
    let written = folder.read(moved);
    assert!(written.contains("default: 0.4") && written.contains("\"lift\""), "{written}");
    assert!(!folder.path("knobs/ball.ron").exists());
}

#[test]
fn built_in_knob_files_have_distinct_names_and_the_featured_figures_are_among_them() {
    let mut names = BTreeSet::new();
    for path in files_under(&repository("knobs")) {
        assert!(names.insert(path.file_stem().unwrap().to_str().unwrap().to_owned()), "{path:?}");
    }
    let featured: Vec<String> =
        ron::from_str(&fs::read_to_string(repository("featured.ron")).unwrap()).unwrap();
    assert!(!featured.is_empty() && featured.iter().all(|name| names.contains(name)));
}
