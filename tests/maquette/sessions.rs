//! Sessions and takes: nothing saved is lost or changed.

use std::collections::HashSet;
use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::{BALL_SOURCE, Folder, eventually, files_under};

#[test]
fn every_kind_of_knob_and_any_note_come_back_as_they_were_saved() {
    let folder = Folder::example();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..25 {
        let radius = (random.f64() - 0.3) * 10f64.powi(random.i32(-6..4));
        let (flattened, coat, stripes) =
            (random.bool(), format!("#{:06x}", random.u32(..1 << 24)), random.i32(..));
        let pattern = random.choice(["plain", "striped"]).unwrap();
        let note: String = (0..12)
            .map(|_| {
                random.choice("\"\\\n\r\t#*/ é\u{feff}г)".chars().collect::<Vec<_>>()).unwrap()
            })
            .collect();
        let flags = format!(
            "--set radius={radius} --set flattened={flattened} --set coat={coat} --set pattern={pattern} --set stripes={stripes}"
        );
        let mut save = folder.command(&format!("save marble --pin -o a.ron {flags} --note"));
        assert!(save.arg(&note).output().unwrap().status.success());
        let listed = folder.ok("knobs a.ron --json").output;
        assert!(listed.contains(&format!("\"value\": {}", json!(radius))), "{radius}");
        let values: Vec<_> =
            folder.knobs("a.ron")[1..].iter().map(|knob| knob["value"].clone()).collect();
        assert_eq!(json!(values), json!([flattened, coat, pattern, stripes]));
        folder.ok("save a.ron -o b.ron");
        assert_eq!(folder.read("a.ron"), folder.read("b.ron"));

        #[derive(serde::Deserialize)]
        struct Noted {
            note: String,
        }
        assert_eq!(ron::from_str::<Noted>(&folder.read("b.ron")).unwrap().note, note);
    }
}

#[test]
fn a_take_draws_the_same_after_its_files_are_edited_or_deleted() {
    let folder = Folder::example();
    let original = folder.picture("render marble --size 48x48");
    folder.ok("save marble --pin --set radius=0.3 -o kept.ron");
    folder.ok("save kept.ron --pin -o kept.ron");
    assert_eq!(folder.unpacked("kept.ron").matches("fn paint").count(), 1);

    folder.edit(BALL_SOURCE, "vec3f(0.8)", "vec3f(0.1)");
    folder.edit("knobs/ball.ron", "default: 4", "default: 9");
    assert!(folder.picture("render marble --size 48x48") != original);
    assert!(folder.picture("render kept.ron@before --size 48x48") == original);
    for room in ["knobs", "shaders"] {
        fs::remove_dir_all(folder.path(room)).unwrap();
    }
    assert!(folder.picture("render kept.ron@before --size 48x48 -C .") == original);
    assert_eq!(folder.value("kept.ron -C .", "radius"), 0.3);
    assert!(!folder.path("shaders").exists());
}

#[test]
fn values_are_matched_by_name_and_unknown_ones_are_reported_and_kept() {
    let folder = Folder::example();
    folder.write("old.ron", r#"(version: 1, figure: "ball", knobs: {"gone": [(1, 2)], "pattern": "dotted", "size": 0.593})"#);
    let messages = folder.ok("save old.ron -o new.ron").messages;
    assert!(messages.contains("`gone`") && messages.contains("dotted"), "{messages}");
    for kept in [r#""gone": [(1, 2)]"#, r#""pattern": "dotted""#, r#""radius": 0.593"#] {
        assert!(folder.read("new.ron").contains(kept), "{kept}");
    }
}

#[test]
fn a_session_that_is_broken_or_newer_or_escapes_is_refused_and_never_overwritten() {
    let folder = Folder::example();
    folder.ok("save ball --pin -o good.ron");
    let good = folder.read("good.ron");
    let damages = [
        (good.replacen("version: 2", "version: 3, more: 1", 1), "newer"),
        (good[..good.len() / 2].to_owned(), ""),
        (good.replacen("\"radius\": 0.5", "\"radius\": 0.5, \"radius\": 1", 1), "twice"),
        (good.replacen("\"ball/ball.wgsl\":", "\"../ball.wgsl\":", 1), "leaves the folder"),
        (good.replacen("field_deg: 70.0", "field_deg: 0.0", 1), "field_deg"),
    ];
    for (text, words) in damages {
        folder.write("bad.ron", &text);
        let refusal = folder.refusal("knobs bad.ron");
        assert!(
            refusal["line"].is_number() && refusal["message"].to_string().contains(words),
            "{refusal}"
        );
        folder.refusal("save ball -o bad.ron");
        assert_eq!(folder.read("bad.ron"), text);
    }
}

/// A save of a large session over a small one, which tests kill.
struct KilledSave {
    folder: Folder,
    old: String,
    new: String,
}

/// What a killed save left.
#[derive(Debug, PartialEq, Eq, Hash)]
enum AfterKill {
    Old,
    /// The old session, beside a temporary file that the save was still writing.
    OldAndTemporary,
    New,
}

impl KilledSave {
    const COMMAND: &str = "save ball --pin --set radius=0.9 -o out/work.ron";

    fn new() -> Self {
        let folder = Folder::example();
        // A long source that does not compress makes the writing last long enough to be interrupted.
        let mut random = fastrand::Rng::with_seed(1);
        let padding = String::from_iter((0..50_000).map(|_| format!("// {:x}\n", random.u64(..))));
        folder.write(BALL_SOURCE, folder.read(BALL_SOURCE) + &padding);
        folder.ok("save ball -o old.ron");
        folder.ok(Self::COMMAND);
        let [old, new] = ["old.ron", "out/work.ron"].map(|file| folder.read(file));
        Self { folder, old, new }
    }

    fn reset(&self) {
        fs::remove_dir_all(self.folder.path("out")).unwrap();
        self.folder.write("out/work.ron", &self.old);
    }

    fn temporary_files(&self) -> Vec<std::path::PathBuf> {
        let mut files = files_under(&self.folder.path("out"));
        files.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with(".saving-"));
        files
    }

    /// Fails unless the session is the old one whole, or the new one whole with its backup.
    fn outcome(&self) -> AfterKill {
        let left = self.folder.read("out/work.ron");
        if left != self.old {
            assert!(left == self.new && self.folder.read("out/work.ron.bak") == self.old);
            AfterKill::New
        } else if self.temporary_files().is_empty() {
            AfterKill::Old
        } else {
            AfterKill::OldAndTemporary
        }
    }
}

/// Each kill follows something that the save is seen to do. A kill may come late on a busy machine,
/// so the rounds go on until every outcome has occurred.
#[test]
fn a_kill_at_any_moment_of_a_save_leaves_the_old_session_or_the_new() {
    let save = KilledSave::new();
    let session_bytes = || save.folder.path("out/work.ron").metadata().map_or(0, |it| it.len());
    let moments: [&dyn Fn() -> bool; 5] = [
        &|| true,
        &|| !save.temporary_files().is_empty(),
        &|| save.temporary_files().len() > 1,
        &|| save.folder.path("out/work.ron.bak").exists(),
        &|| session_bytes() != save.old.len() as u64,
    ];
    let mut outcomes = HashSet::new();
    let mut kill_at_each_moment = || {
        for has_come in moments {
            save.reset();
            let mut command = save.folder.command(KilledSave::COMMAND);
            let mut saving = command.stderr(Stdio::null()).spawn().unwrap();
            while !has_come() && saving.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            saving.kill().unwrap();
            saving.wait().unwrap();
            outcomes.insert(save.outcome());
        }
        outcomes.len()
    };
    for _ in 0..7 {
        kill_at_each_moment();
    }
    eventually("kills before, during and after the writing", || kill_at_each_moment() == 3);
}

/// The system kills a process at the byte that exceeds its limit on the size of a file.
#[cfg(unix)]
#[test]
fn a_kill_with_the_new_session_partly_written_leaves_the_old_one() {
    let save = KilledSave::new();
    save.reset();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -c 0; ulimit -f 500; exec "$0" "$@""#, crate::support::BINARY]);
    shell.args(KilledSave::COMMAND.split(' ')).current_dir(&save.folder.root);
    let ran = crate::support::CommandOutput::capture(
        shell.env("XDG_STATE_HOME", save.folder.path("state")),
    );
    assert_eq!((ran.status, save.outcome()), (None, AfterKill::OldAndTemporary));
    let written = fs::read(&save.temporary_files()[0]).unwrap();
    assert!(
        (1..save.new.len()).contains(&written.len()) && save.new.as_bytes().starts_with(&written)
    );
}

#[test]
fn files_of_version_1_open_whole() {
    let folder = Folder::from_fixture("v1");
    assert_eq!(folder.json("check")["diagnostics"], json!([]));
    folder.ok("save everything -o again.ron");
    // Version 2 packs the texts of takes, and leaves out their knobs that are at their defaults.
    let [old, new] = ["sessions/everything.ron", "again.ron"].map(|file| folder.read(file));
    let around_takes = |text: &str| {
        let [start, takes, rest] =
            ["figure:", "takes:", "reference:"].map(|it| text.find(it).unwrap());
        [text[start..takes].to_owned(), text[rest..].to_owned()]
    };
    assert_eq!(around_takes(&new), around_takes(&old));
    let texts = folder.unpacked("again.ron");
    assert!(texts.contains("fn paint") && texts.lines().all(|line| old.contains(line)));
    assert_eq!(folder.knobs("again.ron@before"), folder.knobs("everything@before"));
    let [was, now] = ["everything", "again.ron"]
        .map(|it| folder.picture(&format!("render {it}@before --size 48x48")));
    assert!(was == now);
    assert_eq!(folder.value("everything", "radius"), 0.593);
    assert_eq!(folder.value("everything@before", "radius"), 0.1);

    folder.ok("save afield -o afield.ron");
    assert_eq!(
        folder.json("sprite afield.ron --px 11 --text")["letters"],
        json!({ "u": "belly", "a": "back" })
    );
    assert_eq!(
        folder.json("export sprites afield.ron -o sheet.png")["files"].as_array().unwrap().len(),
        4
    );
    assert_eq!(folder.read("sheet.json").matches("\"filename\"").count(), 16);
    assert!((200..=222).contains(
        &folder.json("export mesh afield.ron -o mesh.glb")["triangles"].as_u64().unwrap()
    ));
    let view = folder.json("meadow afield.ron -o view.png");
    assert_eq!(
        (view["animals"].as_array().unwrap().len(), &view["corner_px"]),
        (5, &json!([-311, -195]))
    );
    assert!(view["animals"].as_array().unwrap().iter().any(|it| it["subject"] == "tall-worm"));
}

#[test]
fn an_outfit_and_a_sheets_settings_outlast_a_save() {
    let folder = Folder::from_fixture("v1");
    folder.ok("save dressed -o again.ron");
    assert_eq!(folder.value("again.ron", "ball.radius"), 0.2);
    assert_eq!(folder.value("again.ron", "ball.nudge_y"), 0.1);
    folder.ok("export sprites again.ron -o sheet.png");
    assert_eq!(folder.png("sheet.png").dimensions(), (96, 80));
    assert!(
        folder.read("sheet.gpl").ends_with("#b13e53\n")
            && folder.read("sheet.json").contains("\"3\"")
    );
}

#[test]
fn locks_a_line_up_and_the_way_of_comparing_outlast_a_save() {
    let folder = Folder::from_fixture("v1");
    folder.ok("save lined-up -o again.ron");
    let saved: String = folder.read("again.ron").split_whitespace().collect();
    let line_up = r#"line_up:[(name:"big-ball"),(name:"Variation1",knobs:{"radius":0.6,}),]"#;
    for field in [r#"locked:["stripes"]"#, "compare:(on:true,mode:wipe)", line_up] {
        assert!(saved.contains(field), "{saved}");
    }
}
