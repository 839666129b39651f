//! The library, which draws in this process, gives what the commands give from their child.

use std::path::PathBuf;

use maquette::{Subject, Workbench};

use crate::support::{BALL_SOURCE, Folder};

/// Asserts that each of the library's files has the bytes that a command has written to its path.
#[track_caller]
fn assert_written(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) {
    for (path, bytes) in files {
        assert!(std::fs::read(&path).unwrap() == bytes, "{path:?}");
    }
}

fn load(folder: &Folder, name: &str) -> Subject {
    Workbench::open(&folder.root).unwrap().subject(name).unwrap()
}

#[test]
fn every_export_is_the_commands_own_byte_for_byte() {
    let folder = Folder::example();
    let mut ball = load(&folder, "big-ball");
    ball.set("radius", "30 cm").unwrap();
    let mut files = ball.sprite_sheet(folder.path("sheet.png"), 12).unwrap();
    assert_eq!(files.len(), 3);
    files.extend([
        (folder.path("a.wgsl"), ball.wgsl().unwrap().into_bytes()),
        (folder.path("a.png"), ball.picture(40, 30).unwrap()),
        (folder.path("a.glb"), ball.mesh(200).unwrap()),
    ]);
    for command in [
        "export sprites --px 12 -o sheet.png",
        "export wgsl -o a.wgsl",
        "render --size 40x30 -o a.png",
        "export mesh --triangles 200 -o a.glb",
    ] {
        folder.ok(&format!("{command} big-ball --set radius=0.3"));
    }
    assert_written(files);
}

#[test]
fn a_still_sheet_keeps_its_frames_and_gives_the_commands_warning() {
    let folder = Folder::example();
    let mut ball = load(&folder, "ball");
    ball.set_animations("pattern", &["plain", "striped"]);
    let ran = folder.ok("export sprites ball --px 4 --each pattern=plain,striped -o s.png");
    assert_written(ball.sprite_sheet(folder.path("s.png"), 4).unwrap());
    assert!(folder.read("s.json").contains("striped_w_7"));
    let warning = ball.take_warnings()[0].to_string();
    assert!(warning.contains("8 frames are alike") && ran.messages.contains(&warning), "{warning}");
}

#[test]
fn a_sheet_follows_the_sessions_line_up() {
    let folder = Folder::example();
    folder.write(
        "sessions/three.ron",
        r#"(version: 1, figure: "ball", pixels: (sheet: (line_up: true, frames: 1, facings: 1)),
            line_up: [(name: "small", knobs: {"radius": 0.3}), (name: "big-ball")])"#,
    );
    folder.ok("export sprites three --px 8 -o s.png");
    assert_written(load(&folder, "three").sprite_sheet(folder.path("s.png"), 8).unwrap());
    let json = folder.read("s.json");
    assert!(["three_", "small_", "big-ball_"].iter().all(|name| json.contains(name)), "{json}");
}

#[test]
fn a_part_is_worn_as_the_command_wears_it_and_a_wrong_one_changes_nothing() {
    let folder = Folder::example();
    folder.write("knobs/cap.ron", r#"(version: 1, extends: "marble", worn: (at: "Root"))"#);
    let mut ball = load(&folder, "ball");
    let bare = ball.picture(24, 24).unwrap();
    assert!(ball.wear("cup").is_err() && ball.wear("cap@").is_err());
    ball.wear("cap").unwrap();
    ball.set("cap.radius", 0.7).unwrap();
    let dressed = ball.picture(24, 24).unwrap();
    assert!(dressed != bare);
    folder.ok("render ball --wear cap --set cap.radius=0.7 --size 24x24 -o a.png");
    folder.ok("save ball --wear cap --set cap.radius=0.7 -o a.ron");
    assert_written([
        (folder.path("a.png"), dressed),
        (folder.path("a.ron"), ball.session().into()),
    ]);
}

#[test]
fn a_pinned_session_its_comparison_and_a_fit_are_the_commands_own() {
    let folder = Folder::example();
    folder.write("sessions/far.ron", r#"(version: 1, figure: "ball", board: (distances_m: [40]))"#);
    let mut ball = load(&folder, "far");
    ball.pin();
    ball.set("radius", 0.7).unwrap();
    folder.ok("save far --pin --set radius=0.7 -o sessions/try.ron");
    folder.ok("compare try -o try.png");
    assert_written([(folder.path("sessions/try.ron"), ball.session().into())]);
    assert_written([(folder.path("try.png"), load(&folder, "try").comparison().unwrap())]);
    folder.ok("board try -o board.png");
    assert_written([(folder.path("board.png"), load(&folder, "try").board().unwrap())]);
    folder.ok("compare far --set radius=0.7 -o far.png");
    let mut unpinned = load(&folder, "far");
    unpinned.set("radius", 0.7).unwrap();
    assert_written([(folder.path("far.png"), unpinned.comparison().unwrap())]);

    folder.ok("render ball --size 64x64 -o outline.png");
    folder.ok("fit far outline.png --yaw 90 -o fitted.ron");
    let mut fitted = load(&folder, "far");
    fitted.set_yaw(90.0).unwrap();
    assert!(fitted.fit(folder.path("outline.png")).unwrap() > 0.9);
    assert_written([(folder.path("fitted.ron"), fitted.session().into())]);
}

#[test]
fn a_new_figure_and_a_skinned_mesh_are_the_commands_own() {
    let (folder, other) = (Folder::example(), Folder::example());
    let workbench = Workbench::open(&folder.root).unwrap();
    assert_eq!(workbench.new_figure("bead", Some("ball")).unwrap().len(), 2);
    assert!(workbench.new_figure("bead", None).is_err());
    other.ok("new bead --from ball");
    assert_eq!(folder.read("knobs/bead.ron"), other.read("knobs/bead.ron"));

    let folder = crate::docs::folder_of_examples();
    folder.ok("export mesh fox --skin --triangles 200 -o fox.glb");
    assert_written([(folder.path("fox.glb"), load(&folder, "fox").skinned_mesh(200).unwrap())]);
}

#[test]
fn bad_input_is_a_message_and_a_doubtful_value_a_warning() {
    let folder = Folder::example();
    assert!(Workbench::open(folder.path("nowhere")).is_err());
    let workbench = Workbench::open(&folder.root).unwrap();
    let mut ball = workbench.subject("ball").unwrap();
    assert!(ball.set("radios", 1).unwrap_err().to_string().contains("`radius`"));
    for size_px in [0, u32::MAX] {
        assert!(ball.picture(size_px, size_px).is_err() && ball.mesh(size_px).is_err());
        assert!(ball.sprite_sheet("a.png", size_px).is_err());
    }
    assert!(ball.sprite_sheet("a.jpg", 4).is_err() && ball.set_yaw(f32::NAN).is_err());
    assert!(ball.fit(folder.path("nothing.png")).is_err());
    ball.set("radius", 9).unwrap();
    assert!(ball.take_warnings()[0].to_string().contains("outside its range"));

    folder.write(BALL_SOURCE, "fn shape(p: vec3f) -> f32 {\nloop {}\nreturn 1.0; }");
    let error = workbench.subject("ball").unwrap().picture(8, 8).unwrap_err().to_string();
    assert!(error.contains("ball.wgsl:2:1: This loop never ends"), "{error}");
}
