//! Files saved while the studio watches. The ball's height in the 12 m cell tells what is drawn.

use std::fs;

use egui::Key;

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

/// Returns the source of a ball that is `height_px` tall at 12 m.
fn ball_of(height_px: u32) -> String {
    let radius_m = f64::from(height_px) / 64.32 / 2.0;
    format!(
        "fn shape(p: vec3f) -> f32 {{ return distance(p, vec3f(0.0, {radius_m:?}, 0.0)) - {radius_m:?}; }}\n"
    )
}

fn sees_height(user: &mut TestUser, height_px: u32) {
    user.waits_for(&format!("12 m · {height_px} px"));
}

#[test]
fn every_editors_way_of_saving_reloads() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    let (source, aside) = (folder.path(BALL_SOURCE), folder.path("shaders/ball/ball.wgsl~"));
    for height_px in [30, 40, 50, 60, 70] {
        fs::rename(&source, &aside).unwrap();
        fs::write(&source, ball_of(height_px)).unwrap();
        fs::remove_file(&aside).unwrap();
        sees_height(&mut user, height_px);
        fs::write(&aside, ball_of(height_px + 5)).unwrap();
        fs::rename(&aside, &source).unwrap();
        sees_height(&mut user, height_px + 5);
    }
    // The sleep waits for nothing. It spaces a burst of saves, so that some fall in a reload.
    for height_px in 1..=20 {
        folder.write(BALL_SOURCE, ball_of(height_px));
        std::thread::sleep(std::time::Duration::from_millis(50));
        user.harness.step();
    }
    sees_height(&mut user, 20);
    user.waits_for_pictures();

    fs::remove_dir_all(folder.path("shaders")).unwrap();
    user.waits_for("does not exist");
    user.waits_for("Out of date");
    assert!(user.sees("12 m · 20 px"));
    folder.write(BALL_SOURCE, ball_of(70));
    sees_height(&mut user, 70);
    user.waits_for_pictures();

    let builds = user.studio().builds();
    folder.write(BALL_SOURCE, folder.read(BALL_SOURCE));
    folder.ok("export wgsl ball -o shaders/exported.wgsl");
    user.waits_for_pictures();
    assert_eq!(user.studio().builds(), builds);
}

#[cfg(unix)]
#[test]
fn a_newly_listed_library_file_reloads_even_through_a_link() {
    let (folder, elsewhere) = (Folder::example(), Folder::empty());
    let mut user = TestUser::opens(&folder, "ball");
    elsewhere.write("real.wgsl", ball_of(30));
    fs::create_dir(folder.path("shaders/lib")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path("real.wgsl"), folder.path("shaders/lib/mine.wgsl"))
        .unwrap();
    folder.edit("knobs/ball.ron", "ball/ball.wgsl", "lib/mine.wgsl");
    sees_height(&mut user, 30);
    elsewhere.write("real.wgsl", ball_of(40));
    sees_height(&mut user, 40);
}

#[test]
fn values_survive_an_empty_a_broken_and_a_changed_knob_file() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.sets("Radius", "0.25");
    user.sets("Stripes", "7");
    user.clicks("Flattened");
    let good = folder.read("knobs/ball.ron");
    for (text, words) in [("", "empty"), (&good[..200], "ball.ron:")] {
        folder.write("knobs/ball.ron", text);
        user.waits_for(words);
    }
    folder.write(
        "knobs/ball.ron",
        good.replace("max: 1.5", "max: 4")
            .replace("Toggle(", r#"Toggle(name: "added", default: true), Toggle("#),
    );
    user.waits_for("Added");
    assert_eq!(
        ["radius", "stripes", "flattened"].map(|knob| user.value(knob)),
        ["0.25", "7", "true"]
    );
}

#[test]
fn a_broken_save_shows_its_line_and_the_last_good_figure_still_follows_the_knobs() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    folder.edit(BALL_SOURCE, "- radius;", "- radios;");
    user.waits_for("ball.wgsl:2:54");
    assert!(user.sees("Out of date") && user.sees("- radios;"));
    user.sets("Radius", "0.25");
    sees_height(&mut user, 32);
    user.waits_for("ball.wgsl:2:54");

    // A click on the error puts the cursor on it, and typing there mends the picture.
    user.clicks("ball.wgsl:2:54");
    (0..6).for_each(|_| user.presses(Key::Delete));
    user.types("0.5");
    sees_height(&mut user, 64);
    assert!(
        folder.read(BALL_SOURCE).contains("radios") && user.studio().title().contains("unsaved")
    );

    folder.write(BALL_SOURCE, ball_of(20));
    user.waits_for("changed on disk");
    user.presses_command(Key::S);
    assert!(folder.read(BALL_SOURCE) == ball_of(20) && user.sees("12 m · 64 px"));
    user.clicks("Keep my text");
    user.presses_command(Key::S);
    assert!(folder.read(BALL_SOURCE).contains("0.0)) - 0.5;"));
}

#[test]
fn a_new_figure_is_written_opened_and_drawn() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.chooses("Figure: Ball", "New figure…");
    user.enters("toad");
    user.waits_for_pictures();
    assert!(
        user.sees("Stem height")
            && user.sees("Finished picture")
            && folder.path("knobs/toad.ron").exists()
    );
    user.presses_command(Key::G);
    user.waits_for_pictures();
    let generated =
        egui_kittest::kittest::Queryable::get_by_label(&user.harness, "Source text").value();
    assert!(generated.unwrap().contains("const stem_height: f32 = 0.6;"));
}

#[test]
fn a_source_that_is_emptied_and_written_in_halves_keeps_the_picture_and_the_values() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.sets("Radius", "0.25");
    sees_height(&mut user, 32);
    let whole = ball_of(45);
    for (part, words) in [("", "fn shape"), (&whole[..40], "never closed")] {
        folder.write(BALL_SOURCE, part);
        user.waits_for(words);
        assert!(user.sees("12 m · 32 px"));
    }
    folder.write(BALL_SOURCE, &whole);
    sees_height(&mut user, 45);
    assert!(user.value("radius") == "0.25" && !user.sees("Out of date"));
}

#[test]
fn at_rest_nothing_asks_for_another_frame_even_with_an_error_showing() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    let is_idle = |user: &TestUser| !user.harness.ctx.has_requested_repaint();
    user.waits_until_steady("an idle studio", 30, is_idle);
    folder.edit(BALL_SOURCE, "- radius;", "- radios;");
    user.waits_for("Out of date");
    user.waits_until_steady("an idle studio", 30, is_idle);
}
