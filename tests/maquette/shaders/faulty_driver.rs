//! Tests with a driver that loses its device or prints, by way of
//! `tests/fixtures/failing_vulkan.c`. A file in the folder, named after a fault, turns that fault
//! on.

use std::process::Command;

use super::assert_compiles;
use crate::support::{CommandOutput, Folder, repository};

const RENDER: &str = "render ball --size 400x400";
const LOSSES: [&str; 4] = ["lose-in-opening", "lose-in-submit", "lose-in-wait", "lose-in-compile"];

fn folder_with_faulty_loader() -> Folder {
    let folder = Folder::example();
    let loader =
        CommandOutput::capture(Command::new("cc").arg("-print-file-name=libvulkan.so.1")).output;
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-pthread", &format!("-DREAL_LOADER={:?}", loader.trim())]);
    compiler.args(["-o", "libvulkan.so.1"]).arg(repository("tests/fixtures/failing_vulkan.c"));
    assert_compiles(&folder, "the stand-in loader", &mut compiler);
    folder
}

fn render(folder: &Folder, flags: &str) -> CommandOutput {
    let mut command = folder.command(&format!("{RENDER} -o out.png {flags}"));
    CommandOutput::capture(command.env("LD_LIBRARY_PATH", &folder.root))
}

#[test]
fn after_a_lost_device_the_picture_is_drawn_again_and_nothing_is_said() {
    let folder = folder_with_faulty_loader();
    let usual = folder.picture(RENDER);
    folder.write("once", "");
    for loss in LOSSES {
        folder.write(loss, "");
        let ran = render(&folder, "");
        assert!(!folder.path(loss).exists(), "{loss} never happened");
        assert_eq!((ran.status, &*ran.messages), (Some(0), "Wrote out.png\n"), "{loss}");
        assert!(folder.png("out.png") == usual, "{loss}");
    }
}

#[test]
fn if_every_device_is_lost_the_driver_is_blamed_and_not_the_figure() {
    let folder = folder_with_faulty_loader();
    for loss in LOSSES {
        folder.write(loss, "");
        let ran = render(&folder, "");
        assert_eq!(ran.status, Some(1), "{loss}");
        let message = ran.messages;
        let cause = match loss {
            "lose-in-opening" => "There is no graphics adapter",
            _ => "The graphics driver keeps stopping",
        };
        assert!(message.starts_with(&format!("error: {cause}")), "{message}");
        assert!(!message.contains("ball") && !message.contains("panic"), "{message}");
        std::fs::remove_file(folder.path(loss)).unwrap();
    }
}

#[test]
fn what_a_driver_prints_spoils_neither_the_picture_nor_the_output_nor_the_log() {
    let folder = folder_with_faulty_loader();
    folder.write("chatter", "");
    let ran = render(&folder, "--json --verbose");
    assert_eq!(ran.json()["file"], "out.png");
    assert!(folder.png("out.png") == folder.picture(RENDER));
    let after_its_line = ran.messages.split_once("in Latin-1").expect(&ran.messages).1;
    assert!(after_its_line.contains("Drawing on"), "{}", ran.messages);
}
