//! A shared session shows what its sender saw, and the studio tells what it did to other files.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

const BEAD: &str = r#"(version: 1, worn: (at: "Root"), sources: ["bead.wgsl"], groups: [(label: "Bead",
    knobs: [Number(name: "size", default: 0.1, min: 0.02, max: 0.3)])])"#;
const BEAD_SOURCE: &str =
    "fn shape(p: vec3f) -> f32 { return length(p - vec3f(0.0, 1.1, 0.0)) - size; }";

fn with_bead() -> Folder {
    let folder = Folder::from_fixture("v1");
    folder.write("knobs/bead.ron", BEAD);
    folder.write("shaders/bead.wgsl", BEAD_SOURCE);
    folder
}

/// Opens a studio that draws a letter that no typeface has as a box, as the real window does.
fn opens_with_any_letters(folder: &Folder, subject: &str) -> TestUser {
    let mut user = TestUser::without_waiting(folder, "head", [1600.0, 1000.0], 1.0);
    user.harness.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    user.presses_command(Key::O);
    user.enters(subject);
    user.waits_for_pictures();
    user
}

#[test]
fn a_shared_session_looks_as_it_did_to_its_sender_whatever_the_receivers_folder_holds() {
    let sender = with_bead();
    sender.write(
        "sessions/mine.ron",
        r#"(version: 1, figure: "ball", wears: [(part: "bead")], board: (distances_m: [24]),
            line_up: [(name: "big-ball")], pixels: (sheet: (size_px: 16, frames: 1, line_up: true)),
            meadow: (ground: "lawn", company: ["tall-worm"], count: 4))"#,
    );
    let mut user = TestUser::opens(&sender, "mine");
    user.chooses("File", "Share…");
    user.enters("sent");
    let pictures = |folder: &Folder, subject: &str| {
        ["render SUBJECT --size 64x64", "export sprites SUBJECT", "meadow SUBJECT --size 160x120"]
            .map(|line| {
                let told = folder.ok(&(line.replace("SUBJECT", subject) + " -o seen.png")).messages;
                assert!(!told.contains("warning"), "{told}");
                folder.png("seen.png")
            })
    };
    let seen = pictures(&sender, "mine");

    let namesakes = with_bead();
    namesakes.edit(BALL_SOURCE, "vec3f(0.8)", "vec3f(0.1)");
    namesakes.edit("shaders/bead.wgsl", "- size", "- 2.0 * size");
    namesakes.edit("sessions/big-ball.ron", "0.75", "0.2");
    namesakes.write("sessions/tall-worm.ron", r#"(version: 1, figure: "marble")"#);
    namesakes.write("grounds/lawn.ron", "broken");
    for receiver in [Folder::empty(), namesakes] {
        receiver.write("sent.ron", sender.read("sessions/sent.ron"));
        receiver.ok("save sent.ron -o sessions/kept.ron");
        assert!(pictures(&receiver, "kept") == seen);
        assert_eq!(receiver.value("kept --wear bead", "bead_2.size"), 0.1);
        let mut user = TestUser::opens(&receiver, "kept");
        assert!(user.studio().pictures().len() == 3 && !user.sees("There is no"));
        assert_eq!(user.studio().title(), "kept - Maquette");
        user.chooses("big-ball ▾", "Open it");
        assert_eq!(user.value("radius"), "0.75");
        user.presses_command(Key::Z);
        user.chooses("File", "Use this folder's files");
        user.presses_command(Key::S);
        let has_namesakes = receiver.path("knobs/bead.ron").exists();
        assert_eq!(receiver.read("sessions/kept.ron").contains("carried:"), !has_namesakes);
        assert_eq!(receiver.picture("render kept --size 64x64") == seen[0], !has_namesakes);
    }
}

#[test]
fn a_part_that_is_missing_is_drawn_from_a_take_that_has_it() {
    let folder = with_bead();
    folder.ok("save ball --wear bead -o sessions/old.ron");
    folder.ok("save old --pin -o sessions/old.ron");
    let seen = folder.picture("render old --size 48x48");
    std::fs::remove_file(folder.path("knobs/bead.ron")).unwrap();
    assert!(folder.picture("render old --size 48x48") == seen);
    assert!(TestUser::opens(&folder, "old").sees("There is no figure `bead` here"));
}

#[test]
fn when_a_part_is_taken_off_its_twin_keeps_its_own_lock_and_line_up_value() {
    let folder = with_bead();
    folder.write(
        "sessions/two.ron",
        r#"(version: 1, figure: "ball", board: (distances_m: [24]), wears: [(part: "bead"), (part: "bead")],
            knobs: {"bead.size": 0.11, "bead_2.size": 0.19}, locked: ["bead_2.size", "bead.nudge_x", "radius"],
            mesh: (morphs: ["bead_2.size"]), line_up: [(name: "v1", knobs: {"bead.size": 0.03, "bead_2.size": 0.18})])"#,
    );
    let mut user = TestUser::opens(&folder, "two");
    user.clicks("Outfit");
    user.harness.get_all_by_label("Take off").next().unwrap().click_accesskit();
    user.runs_frames();
    user.presses_command(Key::S);
    let saved: String = folder.read("sessions/two.ron").split_whitespace().collect();
    for field in [
        r#""bead.size":0.19"#,
        r#"locked:["bead.size","radius"]"#,
        r#"knobs:{"bead.size":0.18,}"#,
        r#"morphs:["bead.size"]"#,
    ] {
        assert!(saved.contains(field) && !saved.contains("bead_2"), "{field} in {saved}");
    }
}

#[test]
fn save_as_asks_before_it_hides_a_built_in_name_and_the_studio_then_opens_the_users() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "big-ball");
    for (name, kind) in [("elk-cow", "session"), ("dwarf", "figure")] {
        user.chooses("File", "Save as…");
        user.enters(name);
        assert!(user.sees(&format!("A built-in {kind} is called {name}")));
        assert!(!folder.path(&format!("sessions/{name}.ron")).exists());
        user.clicks("Use this name anyway");
    }
    drop(user);
    assert_eq!(TestUser::opens(&folder, "dwarf").value("radius"), "0.75");
}

#[test]
fn an_export_shows_its_name_and_progress_and_then_its_warnings() {
    let folder = Folder::example();
    folder.write(
        "sessions/near.ron",
        r#"(version: 1, figure: "ball", note: "\u{10fffd}", board: (distances_m: [12]))"#,
    );
    let printed = folder.json("compare near -o other.png")["diagnostics"][0]["message"].clone();
    folder.write("art.png", "mine");
    let mut user = opens_with_any_letters(&folder, "near");
    user.chooses("File", "Export comparison…");
    user.enters("art");
    let pos = user.rect("Replace it").center();
    for pressed in [true, false] {
        user.button(pos, egui::PointerButton::Primary, pressed);
    }
    user.waits("its progress", |user| user.sees("Exporting art.png: "));
    user.waits_for("art.png.bak");
    assert!(user.sees(printed.as_str().unwrap()) && folder.read("art.png.bak") == "mine");
    user.clicks("Dismiss");
    assert!(!user.sees("art.png.bak"));
}

#[test]
fn the_studio_reports_a_byte_that_is_not_utf_8_and_does_not_write_over_its_file() {
    let folder = Folder::example();
    let files = ["sessions/big-ball.ron", "knobs/ball.ron", BALL_SOURCE];
    let stored = files.map(|file| [folder.read(file).as_bytes(), b"// \xc4lg\n"].concat());
    files.iter().zip(&stored).for_each(|(file, bytes)| folder.write(file, bytes));
    let mut user = opens_with_any_letters(&folder, "big-ball");
    assert_eq!(user.count("not UTF-8, which is read as"), 3);
    user.sets("Radius", "0.3");
    user.presses_command(Key::S);
    assert!(user.sees("left as it is"));
    user.chooses("Edit", "Make these the defaults");
    user.presses_command(Key::E);
    user.clicks("Source text");
    user.types(" ");
    user.presses_command(Key::S);
    assert!(user.sees("left as it is") && user.studio().title().contains("unsaved"));
    assert!(files.map(|file| std::fs::read(folder.path(file)).unwrap()) == stored);
}

#[test]
fn a_held_part_takes_the_place_of_the_one_in_that_hand() {
    let folder = with_bead();
    for name in ["bead", "pebble"] {
        folder
            .write(&format!("knobs/{name}.ron"), BEAD.replace("\"Root\"", "\"Root\", held: true"));
    }
    let mut user = TestUser::opens(&folder, "ball");
    user.clicks("Outfit");
    for card in ["Wear Bead", "Wear Pebble"] {
        user.waits_for(card);
        user.clicks(card);
    }
    assert!(user.sees("Bead was in that hand") && user.sees("Take off Pebble"));
    assert_eq!(user.studio().value("bead.size"), None);
}
