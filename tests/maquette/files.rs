//! What Maquette does to the files round it: nothing is lost, and nothing leaks.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::support::{CommandOutput, Folder};

const SHEET: &str = "export sprites ball --facings 1 --frames 1 --godot -o out/hero.png";

/// Returns everything under `folder` with its bytes, which are empty unless it is a plain file.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    // The folder `state` is left out, since every run adds to the log there.
    for entry in
        folder.read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "state")
    {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        if kind.is_dir() {
            found.extend(tree(&path));
        }
        found.insert(path.clone(), if kind.is_file() { fs::read(path).unwrap() } else { vec![] });
    }
    found
}

#[track_caller]
fn refuses_and_changes_nothing(folder: &Folder, line: &str, words: &str) {
    let before = tree(&folder.root);
    let refusal = folder.refusal(line);
    assert!(refusal.to_string().contains(words), "{line}: {refusal}");
    assert!(tree(&folder.root) == before, "{line}");
}

#[test]
fn a_name_that_windows_would_refuse_or_alter_is_refused_with_the_cause() {
    let folder = Folder::example();
    let devices = ["CON", "nul", "Com1", "LPT²", "aux.txt", "prn~.old", "CONOUT$"];
    let others = [("toad.", "dot"), ("toad~", "space"), ("a?b", "'?'"), (".toad", "hide")];
    for (name, cause) in devices.map(|name| (name, "device")).into_iter().chain(others) {
        for flags in ["", "--from ball", "--ground"] {
            refuses_and_changes_nothing(&folder, &format!("new {name} {flags}"), cause);
        }
    }
    refuses_and_changes_nothing(&folder, "save ball -o sessions/con.ron", "device");
    for name in ["condor", "com10", "my.con", "lpt"] {
        folder.ok(&format!("new {name}"));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_already_has_such_a_name_is_listed_opened_and_saved() {
    let folder = Folder::example();
    folder.write("knobs/con.ron", folder.read("knobs/marble.ron"));
    folder.write("sessions/aux.ron", r#"(version: 1, figure: "con")"#);
    folder.ok("save aux --set radius=0.3 -o sessions/aux.ron");
    assert_eq!(folder.value("aux", "radius"), 0.3);
    assert!(folder.refusal("knobs nothing")["message"].to_string().contains("aux, "));
}

#[test]
fn an_export_that_fails_part_way_leaves_all_the_old_files() {
    let folder = Folder::example();
    folder.ok(&format!("{SHEET} --px 8"));
    for file in ["out/hero.png", "out/hero.json", "out/hero.tres"] {
        let writable = folder.path(file).metadata().unwrap().permissions();
        let mut locked = writable.clone();
        locked.set_readonly(true);
        fs::set_permissions(folder.path(file), locked).unwrap();
        refuses_and_changes_nothing(&folder, &format!("{SHEET} --px 12"), "read-only");
        fs::set_permissions(folder.path(file), writable).unwrap();
    }
    let mesh = "export mesh ball --triangles 50 --distances 12";
    refuses_and_changes_nothing(
        &folder,
        &format!("{mesh} -o out --sheet out/hero.png"),
        "cannot be written",
    );
}

#[test]
fn a_new_figure_that_cannot_be_written_leaves_no_file_and_no_folder() {
    let folder = Folder::empty();
    fs::remove_dir(folder.path("knobs")).unwrap();
    folder.write("shaders", "in the way");
    refuses_and_changes_nothing(&folder, "new toad -C .", "cannot be written");
}

#[test]
fn someones_own_side_file_is_never_overwritten() {
    let theirs = [
        ("hero.json", r#"{"health": 10}"#),
        ("hero.json", r#"{"frames": [], "meta": {"app": "https://www.aseprite.org/"}}"#),
        ("hero.gpl", "GIMP Palette\nName: hero\nColumns: 6\n#\n  0   0   0\tblack\n"),
        ("hero.tres", "[gd_resource type=\"SpriteFrames\" format=3 uid=\"uid://b\"]\n"),
    ];
    for (file, text) in theirs {
        let folder = Folder::example();
        folder.write(&format!("out/{file}"), text);
        refuses_and_changes_nothing(&folder, &format!("{SHEET} --px 8"), file);
    }
}

#[test]
fn side_files_of_the_first_release_and_of_this_one_are_replaced_whatever_their_line_ends() {
    let folder = Folder::example();
    for px in [12, 16] {
        let mut old = Vec::new();
        for file in ["hero.json", "hero.gpl", "hero.tres"] {
            let released = crate::support::repository("tests/fixtures/sheet-v1").join(file);
            let path = folder.path("out").join(file);
            let text = fs::read_to_string(&path).or_else(|_| fs::read_to_string(released)).unwrap();
            folder.write(&format!("out/{file}"), text.replace('\n', "\r\n"));
            old.push((fs::read(&path).unwrap(), path));
        }
        folder.ok(&format!("{SHEET} --px {px}"));
        assert!(old.into_iter().all(|(bytes, path)| fs::read(path).unwrap() != bytes));
    }
}

#[test]
fn no_name_in_a_session_or_a_knob_file_leads_out_of_the_folder() {
    let folder = Folder::from_fixture("v1");
    for file in ["../private.ron", "../private.txt", "private.txt"] {
        folder.write(file, "hunter2\n");
    }
    let absolute = folder.path("../private.ron").canonicalize().unwrap().display().to_string();
    let names = [
        &absolute,
        "../private.txt",
        "../private",
        "../../private",
        "..\\private.ron",
        "sessions/../../private@take",
        "private.txt",
    ];
    let run = |file: &str, text: String, line: &str| {
        folder.write(file, format!("(version: 1, {text})"));
        let ran = folder.run(line);
        assert!(
            !(ran.output.clone() + &ran.messages).contains("hunter2"),
            "{text}: {}",
            ran.messages
        );
        ran
    };
    let meadow = |settings: String| {
        let text = format!("figure: \"ball\", meadow: (count: 1, {settings})");
        run("sent.ron", text, "meadow sent.ron --size 32x32 -o view.png")
    };
    for name in names {
        assert_eq!(meadow(format!("ground: {name:?}")).status, Some(1));
        assert_eq!(run("sent.ron", format!("figure: {name:?}"), "knobs sent.ron").status, Some(1));
        for field in [
            format!("extends: {name:?}"),
            format!("includes: [{name:?}]"),
            format!("sources: [{name:?}]"),
        ] {
            assert_eq!(run("knobs/sent.ron", field, "check sent").status, Some(1));
        }
    }
    let inside = ["tall-worm", "sessions/big-ball.ron", "everything@before", "marble"];
    let company = [&names[..], &inside].concat();
    let ran = meadow(format!("ground: \"lawn\", company: {company:?}"));
    assert_eq!(ran.status, Some(0));
    assert_eq!(
        ran.messages.matches("is left out of the herd").count(),
        names.len(),
        "{}",
        ran.messages
    );
    assert!(ran.messages.contains("outside the workbench folder"));
    folder.ok("save sent.ron -o again.ron");
    assert!(folder.read("again.ron").contains(&format!("{company:?}")));
}

#[test]
fn a_save_sweeps_up_after_killed_saves_and_after_nothing_else() {
    let folder = Folder::example();
    let left = |name: &str, age_s: u64| {
        let file = fs::File::create(folder.path("sessions").join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age_s)).unwrap();
        file
    };
    let stalled = left(".saving-Locked", 9000);
    stalled.lock().unwrap();
    let others = [(".saving-K1lled", 9000), (".saving-Recent", 0), (".saving-tips.txt", 9000)];
    others.iter().for_each(|&(name, age_s)| drop(left(name, age_s)));
    folder.ok("save ball -o sessions/new.ron");
    let exists = |name| folder.path("sessions").join(name).exists();
    assert_eq!(others.map(|(name, _)| exists(name)), [false, true, true]);
    assert!(exists(".saving-Locked"));
}

#[cfg(unix)]
#[test]
fn a_private_sessions_backup_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::example();
    folder.ok("save ball -o mine.ron");
    folder.write("mine.ron.bak", "an older one, open to all");
    fs::set_permissions(folder.path("mine.ron"), fs::Permissions::from_mode(0o600)).unwrap();
    folder.ok("save marble -o mine.ron");
    for file in ["mine.ron", "mine.ron.bak"] {
        assert_eq!(folder.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

const PRINTING: [&str; 5] = ["knobs ball", "knobs ball --json", "--help", "--version", "help save"];

#[cfg(target_os = "linux")]
#[test]
fn output_to_a_full_disk_is_an_error() {
    let folder = Folder::example();
    for line in PRINTING {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = CommandOutput::capture(folder.command(line).stdout(full));
        assert_eq!(ran.status, Some(1), "{line}");
        assert_eq!(ran.messages.matches("The output cannot be written").count(), 1, "{line}");
    }
}

#[test]
fn output_to_a_closed_pipe_is_no_error() {
    let folder = Folder::example();
    for line in PRINTING {
        let (_, writer) = std::io::pipe().unwrap();
        let ran = CommandOutput::capture(folder.command(line).stdout(writer));
        assert_eq!((ran.status, ran.messages.as_str()), (Some(0), ""), "{line}");
    }
}

#[test]
fn each_of_thousands_of_unknown_knobs_is_reported_at_its_place_and_kept() {
    let folder = Folder::example();
    let unknown: String =
        (0..5000).map(|number| format!("\n \"gone_{number}\": {number},")).collect();
    folder.write(
        "old.ron",
        format!(r#"(version: 1, figure: "ball", knobs: {{"radios": 1,{unknown} "Size": 0.7}})"#),
    );
    let report = folder.json("save old.ron -o new.ron");
    let warnings = report["diagnostics"].as_array().unwrap();
    assert!(warnings[0]["message"].to_string().contains("Did you mean `radius`?"));
    assert_eq!(warnings.len(), 5001);
    assert!(warnings[5000]["line"] == 5001 && warnings[5000]["column"] == 2);
    let saved = folder.read("new.ron");
    assert!(saved.contains("\"gone_4999\": 4999") && saved.contains("\"radius\": 0.7"));
}
