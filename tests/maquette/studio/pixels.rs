//! The pixel ladder and the studio's pages for sprites and meshes.

use egui::Key;

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

#[test]
fn an_edit_of_the_glyph_shows_on_the_ladder_and_the_handoff_moves() {
    let folder = Folder::example();
    let ball = folder.read(BALL_SOURCE);
    let with_column = |top: u32| {
        format!("{ball}fn glyph(canvas: mq_Canvas) {{ mq_column(0.0, 0.0, {top}.0, 0u, 3u); }}")
    };
    let mut user = TestUser::opens(&folder, "ball");
    user.presses(Key::L);
    user.waits_for("8 px · render");
    user.waits_for("2 px · dot");
    user.waits("the averaged row", |user| user.count("averaged") == 9);
    folder.write(BALL_SOURCE, with_column(2));
    user.waits_for("8 px · glyph");
    user.presses(Key::P);
    folder.write(BALL_SOURCE, with_column(5));
    user.waits_for("8 px · glyph · ×9, after · 3 px changed");
    user.sets("Simplify below", "13");
    user.waits_for("12 px · glyph");
}

#[test]
fn a_sheet_is_previewed_written_and_remembered_by_the_session() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "- radius;", "- radius + 0.1 * sin(6.283 * mq_phase);");
    let mut user = TestUser::opens(&folder, "big-ball");
    user.clicks("Sprites");
    user.sets("Size in pixels", "12");
    user.sets("Frames", "3");
    let wanted = folder.picture("export sprites big-ball --px 12 --frames 3");
    user.waits_for(&format!("A sheet of {}×{} px", wanted.width(), wanted.height()));
    user.clicks("Write sheet…");
    user.enters("out.png");
    user.waits_for("Wrote");
    user.presses_command(Key::S);
    folder.ok("export sprites big-ball -o again.png");
    assert!(folder.png("out.png") == folder.png("again.png") && folder.path("out.json").exists());
}

#[test]
fn a_still_is_pointed_out_and_a_line_up_an_outline_a_cell_and_a_palette_are_kept() {
    let folder = Folder::example();
    folder.write("dusk.hex", "1a1c2c\nb13e53\nef7d57\n");
    folder.write(
        "sessions/pair.ron",
        r#"(version: 1, figure: "ball", line_up: [(name: "small", knobs: {"radius": 0.3})])"#,
    );
    let mut user = TestUser::opens(&folder, "pair");
    user.clicks("Sprites");
    user.waits_for("Nothing moves, so one frame is enough");
    user.sets("Frames", "1");
    for label in ["Outline", "With the line-up", "A fixed cell"] {
        user.clicks(label);
    }
    user.sets("Cell width", "48");
    user.sets("Cell height", "40");
    user.clicks("Use a palette…");
    user.enters("dusk.hex");
    user.waits_for("A sheet of 48×160 px, in cells of 48×40 px, with 3 colours");
    for (button, file) in [("Write sheet…", "out.png"), ("Write normals…", "normals.png")] {
        user.clicks(button);
        user.enters(file);
        user.waits(file, |_| folder.path(file).exists());
    }
    user.presses_command(Key::S);
    assert!(folder.png("out.png") == folder.picture("export sprites pair --frames 1"));
    folder.ok("export sprites pair --frames 1 --pass normals -o again.png");
    assert!(folder.png("normals.png") == folder.png("again.png"));
}

#[test]
fn a_mesh_is_previewed_at_its_budget_and_written() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.clicks("Mesh");
    user.sets("Triangles", "300");
    user.waits_for("mm from the figure");
    user.clicks("Write mesh…");
    user.enters("ball");
    user.waits_for("Wrote");
    let triangles = crate::support::glb::Glb::read(&folder.path("ball.glb")).faces_m("").len();
    user.waits_for(&format!("{triangles} triangles"));
    assert!((280..=300).contains(&triangles));
}

#[test]
fn a_skinned_mesh_is_turned_played_and_written() {
    let folder = Folder::empty();
    let mut user = TestUser::opens(&folder, "gnome");
    user.clicks("Mesh");
    user.sets("Triangles", "400");
    user.clicks("With bones and clips");
    user.waits_for("bones and 5 clips");
    user.waits("the mesh", |user| user.picture_on("The mesh").is_some());
    let changes = |user: &mut TestUser, what: &str, act: &dyn Fn(&mut TestUser)| {
        let mut last = None;
        while last != user.picture_on("The mesh") {
            last = user.picture_on("The mesh");
            user.waits_for_pictures();
        }
        act(user);
        user.waits(what, |user| user.picture_on("The mesh") != last);
    };
    changes(&mut user, "edges", &|user| user.clicks("Wireframe"));
    changes(&mut user, "weights", &|user| user.clicks("Weights"));
    changes(&mut user, "a turn", &|user| {
        user.drags_and_holds(user.rect("The mesh").center(), egui::vec2(90.0, 0.0))
    });
    changes(&mut user, "a clip", &|user| user.clicks("Wave"));
    let phase = user.studio().phase();
    user.waits("it to play", |user| user.studio().phase() != phase);
    assert!(user.value("pose").contains("wave") && user.sees("bones and 5 clips"));
    user.clicks("Write mesh…");
    user.enters("gnome");
    user.waits_for("Wrote");
    assert_eq!(crate::support::glb::played(&folder.path("gnome.glb"), &[]).len(), 5);
}

#[test]
fn a_playing_animation_starves_no_page() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "- radius;", "- radius + 0.02 * sin(6.283 * mq_phase);");
    let mut user = TestUser::opens(&folder, "ball");
    user.presses(Key::Space);
    for (page, result) in [("Sprites", "A sheet of"), ("Mesh", "mm from"), ("Study", "Set Radius")]
    {
        user.clicks(page);
        user.waits_for(result);
        let phase = user.studio().phase();
        user.waits("the animation to go on", |user| user.studio().phase() != phase);
    }
}
