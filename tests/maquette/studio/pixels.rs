//! The pixel ladder and the studio's pages for sprites and meshes.

use egui::Key;

use super::Artist;
use crate::support::{BALL_SOURCE, Folder};

#[test]
fn an_edit_of_the_glyph_shows_on_the_ladder_and_the_handoff_moves() {
    let folder = Folder::example();
    let ball = folder.read(BALL_SOURCE);
    let with_column = |top: u32| {
        format!("{ball}fn glyph(canvas: mq_Canvas) {{ mq_column(0.0, 0.0, {top}.0, 0u, 3u); }}")
    };
    let mut artist = Artist::opens(&folder, "ball");
    artist.presses(Key::L);
    artist.waits_for("8 px · render");
    artist.waits_for("2 px · dot");
    artist.waits("the averaged row", |artist| artist.count("averaged") == 9);
    folder.write(BALL_SOURCE, with_column(2));
    artist.waits_for("8 px · glyph");
    artist.presses(Key::P);
    folder.write(BALL_SOURCE, with_column(5));
    artist.waits_for("8 px · glyph · ×9, after · 3 px changed");
    artist.sets("Handoff", "13");
    artist.waits_for("12 px · glyph");
}

#[test]
fn a_sheet_is_previewed_written_and_remembered_by_the_session() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "- radius;", "- radius + 0.1 * sin(6.283 * mq_phase);");
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.clicks("Sprites");
    artist.sets("Size in pixels", "12");
    artist.sets("Frames", "3");
    let wanted = folder.picture("export sprites big-ball --px 12 --frames 3");
    artist.waits_for(&format!("A sheet of {}×{} px", wanted.width(), wanted.height()));
    artist.clicks("Write sheet…");
    artist.enters("out.png");
    artist.waits_for("Wrote");
    artist.commands(Key::S);
    folder.ok("export sprites big-ball -o again.png");
    assert!(folder.png("out.png") == folder.png("again.png") && folder.path("out.json").exists());
}

#[test]
fn a_still_has_one_frame_and_a_line_up_an_outline_a_cell_and_a_palette_are_kept() {
    let folder = Folder::example();
    folder.write("dusk.hex", "1a1c2c\nb13e53\nef7d57\n");
    folder.write(
        "sessions/pair.ron",
        r#"(version: 1, figure: "ball", line_up: [(name: "small", knobs: {"radius": 0.3})])"#,
    );
    let mut artist = Artist::opens(&folder, "pair");
    artist.clicks("Sprites");
    artist.waits_for("One frame, since nothing moves");
    for label in ["Outline", "With the line-up", "A fixed cell"] {
        artist.clicks(label);
    }
    artist.sets("Cell width", "48");
    artist.sets("Cell height", "40");
    artist.clicks("Use a palette…");
    artist.enters("dusk.hex");
    artist.waits_for("A sheet of 48×160 px, in cells of 48×40 px, with 3 colours");
    for (button, file) in [("Write sheet…", "out.png"), ("Write normals…", "normals.png")] {
        artist.clicks(button);
        artist.enters(file);
        artist.waits(file, |_| folder.path(file).exists());
    }
    artist.commands(Key::S);
    assert!(folder.png("out.png") == folder.picture("export sprites pair --frames 1"));
    folder.ok("export sprites pair --frames 1 --pass normals -o again.png");
    assert!(folder.png("normals.png") == folder.png("again.png"));
}

#[test]
fn a_mesh_is_previewed_at_its_budget_and_written() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "ball");
    artist.clicks("Mesh");
    artist.sets("Triangles", "300");
    artist.waits_for("mm from the field");
    artist.clicks("Write mesh…");
    artist.enters("ball");
    artist.waits_for("Wrote");
    let triangles = crate::support::glb::Glb::read(&folder.path("ball.glb")).faces_m("").len();
    artist.waits_for(&format!("{triangles} triangles"));
    assert!((280..=300).contains(&triangles));
}

#[test]
fn a_skinned_mesh_is_turned_played_and_written() {
    let folder = Folder::empty();
    let mut artist = Artist::opens(&folder, "gnome");
    artist.clicks("Mesh");
    artist.sets("Triangles", "400");
    artist.clicks("With bones and clips");
    artist.waits_for("bones and 5 clips");
    artist.waits("the mesh", |artist| artist.picture_on("The mesh").is_some());
    let changes = |artist: &mut Artist, what: &str, act: &dyn Fn(&mut Artist)| {
        let mut last = None;
        while last != artist.picture_on("The mesh") {
            last = artist.picture_on("The mesh");
            artist.rests();
        }
        act(artist);
        artist.waits(what, |artist| artist.picture_on("The mesh") != last);
    };
    changes(&mut artist, "edges", &|artist| artist.clicks("Wireframe"));
    changes(&mut artist, "weights", &|artist| artist.clicks("Weights"));
    changes(&mut artist, "a turn", &|artist| {
        artist.pulls(artist.rect("The mesh").center(), egui::vec2(90.0, 0.0))
    });
    changes(&mut artist, "a clip", &|artist| artist.clicks("Wave"));
    let phase = artist.studio().phase();
    artist.waits("it to play", |artist| artist.studio().phase() != phase);
    assert!(artist.value("pose").contains("wave") && artist.sees("bones and 5 clips"));
    artist.clicks("Write mesh…");
    artist.enters("gnome");
    artist.waits_for("Wrote");
    assert_eq!(crate::support::glb::played(&folder.path("gnome.glb"), &[]).len(), 5);
}

#[test]
fn a_playing_animation_starves_no_page() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "- radius;", "- radius + 0.02 * sin(6.283 * mq_phase);");
    let mut artist = Artist::opens(&folder, "ball");
    artist.presses(Key::Space);
    for (page, result) in [("Sprites", "A sheet of"), ("Mesh", "mm from"), ("Study", "Set Radius")]
    {
        artist.clicks(page);
        artist.waits_for(result);
        let phase = artist.studio().phase();
        artist.waits("the animation to go on", |artist| artist.studio().phase() != phase);
    }
}
