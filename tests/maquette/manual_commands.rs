//! Every command in the README and the manual runs, just as it is written there.

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::docs::{folder_of_examples, pages};
use crate::support::{CommandOutput, Folder, eventually, repository, takes_every_case};
use crate::window::{KillOnDrop, Screen};

/// The value that is put in for each placeholder, which the manual writes in capitals.
const PLACEHOLDERS: [(&str, &str); 3] =
    [("NAME", "new"), ("SUBJECT", "gnome"), ("COMMAND", "board")];

/// Returns the arguments of each command in a page's shell blocks and inline code, in order.
fn commands_in(page: &str) -> Vec<String> {
    let mut candidates: Vec<&str> = Vec::new();
    for (index, part) in page.split("```").enumerate() {
        match part.strip_prefix("sh\n") {
            _ if index % 2 == 0 => candidates.extend(part.split('`').skip(1).step_by(2)),
            Some(block) => candidates.extend(block.lines().flat_map(|line| line.split("&&"))),
            None => {}
        }
    }
    let arguments = |candidate: &str| {
        let mut words = candidate.split_whitespace().take_while(|word| *word != "#");
        let is_ours = matches!(words.next(), Some("maquette" | "scripts/run"));
        is_ours.then(|| words.collect::<Vec<_>>().join(" "))
    };
    candidates.into_iter().filter_map(arguments).collect()
}

/// Returns the commands that `--help` lists.
fn command_names(folder: &Folder) -> BTreeSet<String> {
    let help = folder.ok("--help").output;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    listed.map_while(|line| Some(line.split_whitespace().next()?.to_owned())).collect()
}

fn assert_opens_the_studio(folder: &Folder, line: &str) {
    let screen = Screen::start(folder);
    let mut command = folder.command(line);
    let mut studio =
        KillOnDrop(command.env("DISPLAY", &screen.display).stderr(Stdio::null()).spawn().unwrap());
    eventually(line, || {
        assert_eq!(studio.0.try_wait().unwrap(), None, "maquette {line}");
        !screen.xdotool("search --name Maquette").is_empty()
    });
}

/// A benchmark takes many minutes, and an export, a cast or a fit up to one. Other tests run them, and check
/// all of the manual's files. The tutorial's exports of its dodo always run.
fn is_only_parsed(words: &[&str]) -> bool {
    match words {
        ["bench", ..] => true,
        ["export", "mesh" | "sprites", subject, ..] => *subject != "dodo" && !takes_every_case(),
        ["check"] | ["cast" | "fit", ..] | ["export", "review", ..] => !takes_every_case(),
        _ => false,
    }
}

#[test]
fn every_command_in_the_manual_runs() {
    let folder = folder_of_examples();
    let names = command_names(&folder);
    // The manual expects its reader to bring these files.
    folder
        .write("stroll.fbx", std::fs::read(repository("tests/fixtures/posed/stroll.fbx")).unwrap());
    folder.write(
        "dusk.gpl",
        std::fs::read(repository("tests/fixtures/v1/palettes/dusk.gpl")).unwrap(),
    );
    folder
        .write("build.ron", r#"(version: 1, commands: ["sprite gnome --px 16 -o out/gnome.png"])"#);
    folder.ok("render elk --yaw 90 --set neck_length=0.6 --size 256x256 -o stag.png");

    let commands = pages().into_iter().flat_map(|(_, text)| commands_in(&text));
    let commands: indexmap::IndexSet<String> = commands.collect();
    assert!(commands.len() > 25, "{commands:?}");
    for (number, written) in commands.iter().enumerate() {
        let line = PLACEHOLDERS.iter().fold(written.clone(), |line, (capitals, meaning)| {
            match (*capitals, line.starts_with("new ")) {
                ("NAME", true) => line.replace(capitals, &format!("{meaning}-{number}")),
                ("NAME", false) => line.replace(capitals, "gnome"),
                _ => line.replace(capitals, meaning),
            }
        });
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [] | [_]
                if !words.iter().any(|word| names.contains(*word) || word.starts_with('-')) =>
            {
                assert_opens_the_studio(&folder, &line)
            }
            // A sentence may name a command, or one of its flags, without its arguments.
            [name] if name != "check" && names.contains(name) => {
                drop(folder.ok(&format!("{name} --help")))
            }
            [name, flag] if flag.starts_with("--") && flag != "--help" => {
                assert!(folder.ok(&format!("{name} --help")).output.contains(flag), "{line}")
            }
            _ if is_only_parsed(&words) => {
                let CommandOutput { status, messages, .. } =
                    folder.run(&format!("-C nowhere {line}"));
                assert!(
                    status == Some(1) && messages.contains("no such folder"),
                    "{line}: {messages}"
                );
            }
            _ => drop(folder.ok(&line)),
        }
    }
}
