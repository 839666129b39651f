//! The one rule for writing: only Maquette's own unchanged output is replaced without being kept.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{BALL_SOURCE, Folder, files_under};

const SHEET: &str = "export sprites ball --facings 1 --frames 1 -o out/s.png";

/// The files in the folder `out`, by name.
fn outputs(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let named = |path: std::path::PathBuf| {
        (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap())
    };
    files_under(&folder.path("out")).into_iter().map(named).collect()
}

fn names(folder: &Folder) -> String {
    outputs(folder).into_keys().collect::<Vec<_>>().join(" ")
}

#[test]
fn someones_own_file_survives_any_number_of_exports_and_the_message_says_where() {
    let folder = Folder::example();
    for (command, file) in [
        ("render ball --size 16x16", "art.png"),
        ("export glsl ball", "water.glsl"),
        ("export mesh ball --triangles 20", "hero.glb"),
    ] {
        for (work, radius) in [("first", 0.2), ("second", 0.3)] {
            folder.write(&format!("out/{file}"), work);
            let messages =
                folder.ok(&format!("{command} -o out/{file} --set radius={radius}")).messages;
            assert!(messages.contains(&format!("kept as out/{file}.bak")), "{messages}");
            assert_eq!(messages.contains(&format!("{file}.2.bak")), work == "second", "{messages}");
        }
        assert!(!folder.ok(&format!("{command} -o out/{file}")).messages.contains(".bak"));
        let kept = [".2.bak", ".bak"].map(|ending| folder.read(&format!("out/{file}{ending}")));
        assert_eq!(kept, ["first", "second"]);
    }
    assert_eq!(outputs(&folder).len(), 9);
}

#[test]
fn a_script_that_is_run_again_is_quiet_and_leaves_no_backups_even_after_its_folder_has_moved() {
    let mut folder = Folder::example();
    for (run, radius) in [0.2, 0.3, 0.3].into_iter().enumerate() {
        for line in [
            &format!("{SHEET} --px {} --godot", 8 + run),
            "render ball --size 16x16 -o out/a.png",
            "export wgsl ball -o out/a.wgsl",
            "export wgsl ball -o shaders/folded.wgsl",
        ] {
            let messages = folder.ok(&format!("{line} --set radius={radius}")).messages;
            assert!(messages.lines().all(|line| line.starts_with("Wrote ")), "{line}: {messages}");
        }
        assert_eq!(folder.ok("save ball --pin -o out/t.ron").messages, "Wrote out/t.ron\n");
        assert_eq!(names(&folder), "a.png a.wgsl s.gpl s.json s.png s.tres t.ron");
        folder.write("out/a.wgsl", folder.read("out/a.wgsl").replace('\n', "\r\n"));
        let moved = folder.root.with_file_name(format!("moved {run}"));
        fs::rename(&folder.root, &moved).unwrap();
        folder.root = moved;
    }
}

#[test]
fn a_shader_replaces_no_picture_and_no_export_that_has_become_a_source() {
    let folder = Folder::example();
    folder.write("photo.JPG", "pixels");
    assert!(
        folder.refusal("export wgsl ball -o photo.JPG").to_string().contains("A shader is text")
    );
    assert_eq!(folder.read("photo.JPG"), "pixels");

    folder.ok("export wgsl ball -o shaders/x.wgsl");
    let edited = folder.read("shaders/x.wgsl") + "// Mine\n";
    folder.write("shaders/x.wgsl", &edited);
    assert!(folder.refusal("export wgsl ball -o shaders/x.wgsl").to_string().contains("a source"));
    assert_eq!(folder.read("shaders/x.wgsl"), edited);
}

#[test]
fn edits_of_a_sheets_files_survive_the_next_export() {
    let folder = Folder::example();
    folder.ok(&format!("{SHEET} --px 8 --godot"));
    let mut edited = outputs(&folder);
    for (name, bytes) in &mut edited {
        bytes.push(b'\n');
        folder.write(&format!("out/{name}"), bytes);
    }
    for px in [10, 12] {
        folder.ok(&format!("{SHEET} --px {px} --godot"));
    }
    let left = outputs(&folder);
    assert!(edited.iter().all(|(name, bytes)| left[&format!("{name}.bak")] == *bytes));
    assert_eq!(left.len(), 8);
}

#[test]
fn normals_spare_the_colours_and_no_side_file_is_left_describing_another_picture() {
    let folder = Folder::example();
    folder.ok(&format!("{SHEET} --px 8 --godot"));
    let sheet = outputs(&folder);
    let refusal = folder.refusal(&format!("{SHEET} --px 8 --pass normals"));
    assert!(refusal.to_string().contains("sheet of colours") && outputs(&folder) == sheet);

    assert!(folder.ok(&format!("{SHEET} --px 12")).messages.contains("Removed out/s.tres"));
    assert_eq!(names(&folder), "s.gpl s.json s.png");
    folder.edit("out/s.json", "\"scale\": \"1\"", "\"scale\": \"2\"");
    let messages = folder.ok("render ball --size 16x16 -o out/s.png").messages;
    assert!(messages.contains("s.json: This file describes the earlier s.png"), "{messages}");
    assert_eq!(names(&folder), "s.json s.png");
}

#[test]
fn takes_survive_saves_from_the_command_line_and_do_not_pile_up() {
    let folder = Folder::example();
    folder.ok("save marble --pin -o t.ron");
    folder.ok("save ball -o t.ron");
    folder.ok("save ball --set radius=0.2 -o t.ron");
    assert_eq!(folder.value("t.ron@before", "radius"), 0.1);
    for figure in ["ball", "ball", "marble", "ball", "marble", "ball"] {
        folder.ok(&format!("save {figure} --pin -o t.ron"));
    }
    // The marble and the ball that were replaced are each kept once, beside the new before.
    assert_eq!(folder.read("t.ron").matches("knob_files:").count(), 3);
    assert_eq!(folder.value("t.ron@before", "radius"), 0.5);
    assert_eq!(folder.value("t.ron@before~2", "radius"), 0.1);

    folder.ok("render ball --size 48x48 -o ball.png");
    folder.ok("fit big-ball ball.png --only radius -o t.ron");
    assert_eq!(folder.value("t.ron@before~2", "radius"), 0.1);
}

#[test]
fn a_session_that_was_written_by_hand_keeps_its_comments_and_survives_many_saves() {
    let folder = Folder::example();
    let own = "// For level 3\r\n(version: 1, figure: \"ball\", knobs: {\r\n\"radius\": 0.7, // Größe\r\n})";
    folder.write("t.ron", own);
    for radius in [0.1, 0.2, 0.3] {
        folder.ok(&format!("save t.ron --set radius={radius} -o t.ron"));
    }
    let saved = folder.read("t.ron");
    assert!(
        saved.starts_with("// For level 3\n(") && saved.contains("\"radius\": 0.3, // Größe\n")
    );
    assert_eq!(folder.value("t.ron.bak", "radius"), 0.2);
    assert_eq!(folder.read("t.ron.2.bak"), own);
    assert!(!folder.path("t.ron.3.bak").exists());
}

#[test]
fn a_byte_that_is_not_utf_8_is_reported_at_its_line_and_its_file_is_not_written_over() {
    let folder = Folder::example();
    let session = "// Größe\n(version: 1, figure: \"ball\", note: \"Größe гном\")\n// ";
    let stray = [session.as_bytes(), b"\xe9\n"].concat();
    folder.write("stray.ron", &stray);
    let warning = &folder.json("save stray.ron -o x.ron")["diagnostics"][0];
    assert!(
        warning["line"] == 3 && warning["message"].to_string().contains("save the file as UTF-8")
    );
    assert!(folder.read("x.ron").contains("note: \"Größe гном\""));
    assert_eq!(folder.refusal("save ball -o stray.ron")["line"], 3);
    assert_eq!(fs::read(folder.path("stray.ron")).unwrap(), stray);

    folder.write("dusk.gpl", b"GIMP Palette\nName: D\xe4mmerung\n10 20 30\n");
    assert_eq!(
        folder.json(&format!("{SHEET} --px 8 --palette dusk.gpl"))["diagnostics"][0]["line"],
        2
    );

    for file in ["knobs/ball.ron", BALL_SOURCE] {
        folder.write(file, [b"\n// \xc4lg\n", folder.read(file).as_bytes()].concat());
    }
    for subject in ["marble", "big-ball"] {
        let (_, warnings) = folder.checked(subject);
        let places = Vec::from_iter(warnings.iter().map(|it| it.split(": ").next().unwrap()));
        assert_eq!(places, ["ball.ron:2", "ball.wgsl:2"]);
    }
}

#[test]
fn a_users_session_wins_over_a_built_in_name_and_a_users_figure_over_both() {
    let folder = Folder::example();
    let own = r#"(version: 1, figure: "ball", knobs: {"radius": 0.25})"#;
    for (file, name) in
        [("sessions/dwarf.ron", "dwarf"), ("orc.ron", "orc"), ("elk-cow.ron", "elk-cow")]
    {
        folder.write(file, own);
        assert_eq!(folder.value(name, "radius"), 0.25);
    }
    folder.write("knobs/dwarf.ron", folder.read("knobs/marble.ron"));
    assert_eq!(folder.value("dwarf", "radius"), 0.1);
    folder.write("gnome.ron", "(health: 10)");
    assert!(folder.knobs("gnome").len() > 20);
    for warns in [true, false] {
        let messages = folder.ok("save ball -o sessions/goblin.ron").messages;
        assert_eq!(messages.contains("A built-in figure is called goblin"), warns);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_next_command_completes_a_set_that_a_kill_has_left_mixed() {
    let folder = Folder::example();
    let mut compiler = std::process::Command::new("cc");
    compiler
        .args(["-shared", "-fPIC"])
        .arg(crate::support::repository("tests/fixtures/kill_at_rename.c"));
    // The loader splits its list at spaces, and the folder's name has some.
    let library = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    assert!(compiler.arg("-o").arg(&library).status().unwrap().success());
    folder.ok(&format!("{SHEET} --px 12 --godot"));
    let new = outputs(&folder);
    for rename in [2, 4] {
        folder.ok(&format!("{SHEET} --px 8 --godot"));
        let old = outputs(&folder);
        let mut command = folder.command(&format!("{SHEET} --px 12 --godot"));
        command.env("LD_PRELOAD", &library).env("KILL_AT_RENAME", rename.to_string());
        assert_eq!(command.output().unwrap().status.code(), None);
        let mixed = outputs(&folder);
        assert!(mixed["s.png"] == old["s.png"] && mixed["s.tres"] == new["s.tres"]);
        assert!(folder.ok("knobs ball").messages.contains("s.png: Maquette was stopped"));
        assert!(outputs(&folder) == new);
    }
}
