//! `maquette build`, `--strict`, and sessions that live in git.

use serde_json::json;

use crate::support::{Folder, copy_tree, placed, repository};

const PLAIN: &str = "render ball --size 32x32 -o out/plain.png";
const DRESSED: &str = "export mesh dressed --triangles 300 -o out/dressed.glb";

/// Returns a project with a ball, and a session in which it wears a stud.
fn project(commands: &[&str]) -> Folder {
    let folder = Folder::example();
    folder.write("knobs/stud.ron", r#"(version: 1, worn: (at: "Root"), shapes: [(name: "tip", kind: box, at: (0, 1, 0), size: (0.2, 0.2, 0.2))])"#);
    folder.ok("save ball --wear stud -o sessions/dressed.ron");
    folder.write(
        "build.ron",
        format!(
            "(version: 1, commands: [\n{}])",
            String::from_iter(commands.iter().map(|it| format!("{it:?},\n")))
        ),
    );
    folder
}

#[test]
fn a_build_makes_only_what_has_changed_going_by_content() {
    let folder = project(&[PLAIN, DRESSED]);
    let built = || folder.json("build")["built"].clone();
    assert_eq!(built(), json!([PLAIN, DRESSED]));
    folder.write("knobs/stud.ron", folder.read("knobs/stud.ron"));
    assert_eq!(folder.json("build")["skipped"], json!([PLAIN, DRESSED]));
    folder.edit("knobs/stud.ron", "kind: box", "kind: ball");
    assert_eq!(built(), json!([DRESSED]));
    std::fs::remove_file(folder.path("out/plain.png")).unwrap();
    assert_eq!(built(), json!([PLAIN]));

    // Another computer has other line ends, and has never seen the outputs.
    let clone = Folder::empty();
    copy_tree(&folder.root, &clone.root);
    clone.write("knobs/stud.ron", folder.read("knobs/stud.ron").replace('\n', "\r\n"));
    assert_eq!(clone.json("build")["built"], json!([]));
    clone.edit("knobs/stud.ron", "kind: ball", "kind: cone");
    assert_eq!(clone.json("build --strict")["built"], json!([DRESSED]));
    assert!(!clone.path("out/dressed.glb.bak").exists());
}

#[test]
fn one_failure_has_its_line_and_stops_no_other_command() {
    let spaced = r#"board ball --distances 12 --background #203040 -o "out/a board.png""#;
    let faulty = [
        "render nobody -o out/a.png",
        "render ball --sise 3",
        "save ball -o b.ron",
        "render \"ball",
    ];
    let folder = project(&[&faulty[..], &[spaced]].concat());
    let ran = folder.run("build --json");
    let report = ran.json();
    assert!(
        ran.status == Some(1)
            && report["failed"] == json!(faulty)
            && report["built"] == json!([spaced]),
        "{report}"
    );
    let messages = report["diagnostics"].as_array().unwrap().iter().map(placed);
    for (message, (line, words)) in
        messages.zip((2..).zip(["nobody", "--sise", "runs only", "quote"]))
    {
        assert!(
            message.contains(&format!("build.ron:{line}")) && message.contains(words),
            "{message}"
        );
    }
    assert!(folder.path("out/a board.png").exists() && !folder.path("b.ron").exists());
}

#[test]
fn strict_fails_on_a_warning_and_writes_nothing_even_when_the_output_is_up_to_date() {
    let folder = project(&["render typo --size 32x32 -o out/typo.png"]);
    folder.write("sessions/typo.ron", r#"(version: 1, figure: "ball", knobs: {"raduis": 0.3})"#);
    for line in ["render typo -o a.png", "save typo -o a.ron", "check typo", "build"] {
        assert_eq!(folder.run(&format!("{line} --strict")).status, Some(1), "{line}");
    }
    assert!(["a.png", "a.ron", "out"].iter().all(|file| !folder.path(file).exists()));
    folder.ok("build");
    assert_eq!(folder.run("build --strict").status, Some(1));
    folder.ok("render ball --size 32x32 --strict -o a.png");
}

#[test]
fn an_export_that_would_lack_a_part_fails() {
    let folder = project(&[]);
    std::fs::remove_file(folder.path("knobs/stud.ron")).unwrap();
    for (kind, file) in [("mesh", "a.glb"), ("sprites", "a.png"), ("wgsl", "a.wgsl")] {
        let ran = folder.run(&format!("export {kind} dressed -o {file}"));
        assert!(
            ran.status == Some(1)
                && ran.messages.contains("its part `stud`")
                && !folder.path(file).exists(),
            "{}",
            ran.messages
        );
    }
    folder.ok("knobs dressed");
}

#[test]
fn a_pin_adds_few_lines_and_is_frozen() {
    let folder = Folder::example();
    for subject in ["elk-bull", "orc-warrior"] {
        folder.ok(&format!("save {subject} -o {subject}-plain.ron"));
        folder.ok(&format!("save {subject} --pin -o {subject}-pinned.ron"));
        let [plain, pinned] = ["plain", "pinned"]
            .map(|it| folder.read(&format!("{subject}-{it}.ron")).lines().count());
        assert!(pinned - plain < 300, "{subject}: {plain} to {pinned}");
        let values = |of: &str| {
            Vec::from_iter(folder.knobs(of).into_iter().map(|mut it| it["value"].take()))
        };
        assert_eq!(values(&format!("{subject}-pinned.ron@before")), values(subject));
    }
    folder.ok("save ball --pin -o sessions/kept.ron");
    let before = folder.picture("render kept@before --size 48x48");
    folder.edit("knobs/ball.ron", "default: 0.5", "default: 0.25");
    assert!(
        folder.value("kept@before", "radius") == 0.5
            && folder.picture("render kept@before --size 48x48") == before
    );
    folder.edit("sessions/kept.ron", "\": \"eJ", "\": \"eJAAAA");
    assert!(placed(&folder.refusal("knobs kept")).contains("damaged"));
}

#[test]
fn a_session_can_follow_its_figures_defaults_and_version_2_opens() {
    let folder = Folder::example();
    folder.ok("save ball -o sessions/fixed.ron");
    folder.ok("save fixed --follow-defaults -o sessions/following.ron");
    folder.ok("save following --note again -o sessions/following.ron");
    folder.edit("knobs/ball.ron", "default: 0.5", "default: 0.25");
    assert!(folder.value("fixed", "radius") == 0.5 && folder.value("following", "radius") == 0.25);

    folder.write("stored.ron", std::fs::read(repository("tests/fixtures/v2/stored.ron")).unwrap());
    assert!(
        folder.value("stored.ron@before", "radius") == 0.5
            && folder.value("stored.ron", "radius") == 0.7
    );
}
