//! Tests of a child process that is killed from outside while it draws.

use std::process::{Child, Command, Output, Stdio};

use crate::support::{Folder, eventually};

fn kill_children(parent: &Child) -> bool {
    let pkill = Command::new("pkill").args(["-KILL", "-P", &parent.id().to_string()]).status();
    pkill.unwrap().success()
}

/// Draws the gnome, and calls `meanwhile` again and again until it returns true.
fn render(folder: &Folder, mut meanwhile: impl FnMut(&mut Child) -> bool) -> Output {
    let mut command = folder.command("render gnome --size 64x64 -o out.png");
    command.env("MESA_SHADER_CACHE_DISABLE", "true").stderr(Stdio::piped());
    let mut running = command.spawn().unwrap();
    eventually("the kill", || meanwhile(&mut running));
    running.wait_with_output().unwrap()
}

#[test]
fn a_killed_child_is_started_again_and_the_picture_is_the_same() {
    let folder = Folder::empty();
    assert!(render(&folder, |running| kill_children(running)).status.success());
    assert!(folder.png("out.png") == folder.picture("render gnome --size 64x64"));
}

#[test]
fn if_every_child_is_killed_the_figure_is_not_blamed() {
    let ended = render(&Folder::empty(), |running| {
        kill_children(running);
        running.try_wait().unwrap().is_some()
    });
    let message = String::from_utf8(ended.stderr).unwrap();
    assert!(message.starts_with("error: Something outside Maquette"), "{message}");
}
