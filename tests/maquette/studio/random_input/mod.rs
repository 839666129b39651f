//! Every page and every dialog is given random clicks, drags, scrolls and keys, and must neither
//! hang nor panic.
//!
//! The input is given in a process of its own. There a panic on any thread can end the run, a hung
//! frame can be left behind, and the home folder is a temporary one. A seed fixes the choices, but
//! not when the pictures arrive, so a failure also prints the last gestures.

mod gestures;
mod watchdog;

use std::process::Command;
use std::time::{Duration, Instant};

use egui::Key;

use super::TestUser;
use crate::support::{Folder, copy_tree, repository};
use gestures::RandomUser;

/// Seeds are run one after another for this many seconds. Without it, one quick seed is run.
const SECONDS: &str = "MAQUETTE_RANDOM_SECONDS";
const FIRST_SEED: &str = "MAQUETTE_RANDOM_SEED";
/// This is set in the process that gives the input.
const IS_CONFINED: &str = "MAQUETTE_RANDOM_CONFINED";
const FINISHED: &str = "Every page and dialog had its random input.";

/// How many gestures must be made while each page, and each dialog, is on show.
#[derive(Clone, Copy)]
struct Effort {
    on_a_page: usize,
    in_a_dialog: usize,
    is_long: bool,
}

const QUICK: Effort = Effort { on_a_page: 60, in_a_dialog: 12, is_long: false };
const LONG: Effort = Effort { on_a_page: 200, in_a_dialog: 25, is_long: true };

#[test]
fn no_page_or_dialog_hangs_or_panics() {
    if std::env::var_os(IS_CONFINED).is_some() {
        return run_seeds();
    }
    let home = tempfile::tempdir().unwrap();
    let name = module_path!().split_once("::").unwrap().1;
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("{name}::no_page_or_dialog_hangs_or_panics"), "--nocapture"]);
    command.env(IS_CONFINED, "1").current_dir(home.path());
    for folder in ["HOME", "TMPDIR", "TMP", "XDG_RUNTIME_DIR"] {
        command.env(folder, home.path());
    }
    let desktop = ["DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"];
    for name in desktop.into_iter().chain(["XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]) {
        command.env_remove(name);
    }
    let ran = crate::support::CommandOutput::capture(&mut command);
    println!("{}", ran.output);
    assert!(ran.status == Some(0) && ran.output.contains(FINISHED), "{}", ran.messages);
}

fn run_seeds() {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let (seconds, started) = (number(SECONDS), Instant::now());
    watchdog::start();
    for seed in number(FIRST_SEED).unwrap_or(0).. {
        let effort = if seconds.is_some() { LONG } else { QUICK };
        let on_pages: usize =
            variants("view_state", "Page").iter().map(|page| try_page(page, seed, effort)).sum();
        let in_dialogs = try_dialogs(seed, effort);
        println!(
            "Seed {seed}: {} gestures, after {:.0?}.",
            on_pages + in_dialogs,
            started.elapsed()
        );
        if started.elapsed() >= Duration::from_secs(seconds.unwrap_or(0)) {
            break;
        }
    }
    println!("{FINISHED}");
}

/// Reads an enum's variants from the studio's source, so that no new page or dialog is left out.
fn variants(module: &str, name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository(&format!("src/studio/model/{module}.rs")));
    let found =
        syn::parse_file(&text.unwrap()).unwrap().items.into_iter().find_map(|item| match item {
            syn::Item::Enum(found) if found.ident == name => Some(found.variants),
            _ => None,
        });
    found.unwrap().iter().map(|variant| variant.ident.to_string()).collect()
}

/// Opens a studio on a session of `figure` that has a take and a reference picture.
fn fresh_studio(folder: &Folder, figure: &str, stage: &str, seed: u64) -> RandomUser {
    watchdog::begin(format!("Seed {seed}, {stage}, on `{figure}`"));
    let drawing =
        |x: u32, y: u32| image::Rgb([if x.abs_diff(32) < 12 && y > 8 { 30u8 } else { 240 }; 3]);
    image::RgbImage::from_fn(64, 64, drawing).save(folder.path("drawing.png")).unwrap();
    let game = if stage == "Cast" || stage == "Board" { "--game top-down" } else { "" };
    folder.ok(&format!("save {figure} {game} -o sessions/start.ron"));
    let mut user = TestUser::without_waiting(folder, "start", [1280.0, 800.0], 1.0);
    // The harness panics at a letter that its fonts lack, where a real window draws a box.
    user.harness.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    user.studio_mut().confine_to_its_folder();
    user.presses(Key::K);
    user.studio_mut().show_dialog("Reference");
    user.runs_frames();
    user.enters("drawing.png");
    user.waits_for("Cut out");
    let stage_number = stage.bytes().map(u64::from).sum::<u64>();
    RandomUser::new(user, folder, seed << 16 | stage_number)
}

fn workbench() -> Folder {
    let folder = crate::meadow::with_plain_ground(Folder::from_fixture("v1"));
    copy_tree(&repository("tests/fixtures/in-game"), &folder.root);
    folder
}

/// Returns how many gestures it made, with those on the other pages that it strayed to.
fn try_page(page: &str, seed: u64, effort: Effort) -> usize {
    // The built-in figures are slow to draw without a GPU, so only some long runs start on them.
    let figure = match seed % 6 {
        2 if effort.is_long => "gnome",
        5 if effort.is_long => "elk",
        1 | 4 => "ball",
        _ => "worm",
    };
    let (folder, is_small) = (workbench(), ["worm", "ball"].contains(&figure));
    let mut random = fresh_studio(&folder, figure, page, seed);
    random.user.studio_mut().show_page(page);
    // The gestures must meet the page's contents, and not only its empty frame.
    let contents = match page {
        "Figure" | "Board" => "12 m · ",
        "Shelf" => "Open start",
        "Study" if is_small => "Set ",
        "Study" => "Turning each knob",
        "Vary" => "Use variation 1",
        "Cast" => "Mend it at",
        "Sprites" => "Write sheet…",
        "Mesh" if is_small => "The mesh",
        "Mesh" => "Write mesh…",
        "Meadow" => "Meadow, zoom level",
        _ => panic!("say what shows that the page {page} has loaded"),
    };
    watchdog::note(format!("Waiting for {contents:?}"));
    random.user.waits_for(contents);
    let (mut on_the_page, mut strayed) = (0, 0);
    while on_the_page < effort.on_a_page {
        let studio = random.user.studio();
        if studio.page() == page && !studio.has_dialog() {
            (on_the_page, strayed) = (on_the_page + 1, 0);
        } else if strayed < 4 {
            strayed += 1;
        } else {
            random.user.studio_mut().show_page(page);
            random.restore_window();
            strayed = 0;
            continue;
        }
        random.make_a_gesture(effort.is_long);
    }
    random.leave()
}

fn try_dialogs(seed: u64, effort: Effort) -> usize {
    let exports =
        variants("question", "ExportKind").into_iter().map(|name| format!("Export {name}"));
    let questions = variants("question", "Question").into_iter().filter(|name| name != "Export");
    let folder = workbench();
    let mut random = fresh_studio(&folder, "ball", "the dialogs", seed);
    for dialog in questions.chain(exports).chain(["DataLoss".into()]) {
        watchdog::begin(format!("Seed {seed}, the dialog {dialog}"));
        for count in 0..effort.in_a_dialog {
            if count == 0 || !random.user.studio().has_dialog() {
                random.user.studio_mut().show_dialog(&dialog);
                random.restore_window();
                assert!(
                    random.user.studio().has_dialog() && random.user.sees("Cancel"),
                    "{dialog}"
                );
            }
            random.make_a_gesture(effort.is_long);
        }
    }
    random.leave()
}
