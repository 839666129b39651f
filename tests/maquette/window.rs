//! The real window, on a display of its own, driven by xdotool and judged by its pixels.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{BALL_SOURCE, Folder, Ran, eventually};

const SIZE_PX: [usize; 2] = [1600, 1000];
/// Columns of the window.
const VIEWPORT: std::ops::Range<usize> = 320..980;
const BOARD: std::ops::Range<usize> = 1010..1600;
/// The middle of the first knob.
const RADIUS_FIELD: [u32; 2] = [150, 130];

pub struct Ended(pub Child);

impl Drop for Ended {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Screen<'a> {
    folder: &'a Folder,
    pub display: String,
    _server: Ended,
}

impl<'a> Screen<'a> {
    pub fn start(folder: &'a Folder) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                "1600x1000x24",
                "-fbdir",
            ])
            .arg(&folder.root);
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Ended(server.expect("Xvfb: install xvfb, or run scripts/test"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { folder, display: format!(":{}", number.trim()), _server: server }
    }

    fn open_studio(&self) -> Ended {
        self.open_with(self.folder.command("ball"))
    }

    fn open_with(&self, mut command: Command) -> Ended {
        let studio = Ended(
            command
                .env("DISPLAY", &self.display)
                .env("WINIT_X11_SCALE_FACTOR", "1")
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        eventually("the ball", || self.count(BOARD, is_red) > 20_000);
        studio
    }

    pub fn xdotool(&self, line: &str) -> String {
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("xdotool: install it, or run scripts/test").stdout)
            .into()
    }

    fn drag_radius(&self, by_px: i32) {
        let [x, y] = RADIUS_FIELD;
        let half = format!("mousemove_relative -- {} 0 sleep 0.4", by_px / 2);
        self.xdotool(&format!(
            "mousemove {x} {y} sleep 0.5 mousedown 1 sleep 0.5 {half} {half} mouseup 1"
        ));
    }

    /// Xvfb keeps the screen in a file: a header, and then blue, green, red and a spare byte.
    fn count(&self, columns: std::ops::Range<usize>, test: fn([u8; 3]) -> bool) -> usize {
        let file = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let rows = file[file.len() - SIZE_PX[0] * SIZE_PX[1] * 4..].chunks(SIZE_PX[0] * 4);
        let pixels = rows.flat_map(|row| row[columns.start * 4..columns.end * 4].chunks(4));
        pixels.filter(|pixel| test([pixel[2], pixel[1], pixel[0]])).count()
    }
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red / 2 > green.saturating_sub(10) && red / 2 > blue.saturating_sub(10) && red > 60
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green / 2 > red.max(blue) && green > 60
}

fn is_error_ink(color: [u8; 3]) -> bool {
    color == [0xff, 0x82, 0x78]
}

fn children_of(parent: &Ended) -> Vec<std::path::PathBuf> {
    let processes =
        std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path().join("status"));
    let line = format!("PPid:\t{}\n", parent.0.id());
    processes
        .filter(|status| std::fs::read_to_string(status).is_ok_and(|text| text.contains(&line)))
        .collect()
}

#[test]
fn a_drag_an_edit_a_broken_edit_an_endless_loop_and_a_kill() {
    let folder = Folder::example();
    let screen = Screen::start(&folder);
    let studio = screen.open_studio();
    eventually("the viewport", || screen.count(VIEWPORT, is_red) > 100_000);
    let [viewport, board] = [VIEWPORT, BOARD].map(|columns| screen.count(columns, is_red));
    screen.drag_radius(-24);
    eventually("a smaller ball", || {
        screen.count(VIEWPORT, is_red) < viewport * 8 / 10
            && screen.count(BOARD, is_red) < board * 8 / 10
    });

    let red = folder.read(BALL_SOURCE);
    let green = red.replace("select(coat,", "select(vec3f(0.0, 0.6, 0.0),");
    folder.write(BALL_SOURCE, &green);
    eventually("a green ball", || {
        screen.count(VIEWPORT, is_green) > 20_000 && screen.count(BOARD, is_red) == 0
    });
    let has_error = || screen.count(0..30, is_error_ink) > 0;
    folder.write(BALL_SOURCE, green.replace("length", "lenght"));
    eventually("the error", has_error);
    assert!(screen.count(VIEWPORT, is_green) > 20_000 && screen.count(BOARD, is_green) > 20_000);
    folder.write(BALL_SOURCE, &red);
    eventually("recovery", || !has_error() && screen.count(BOARD, is_green) == 0);

    let saved = Instant::now();
    folder.write(
        BALL_SOURCE,
        "fn shape(p: vec3f) -> f32 { var d = p.x; while d < 1e30 { d = sin(d); } return d; }",
    );
    eventually("the loop to be reported", has_error);
    assert!(saved.elapsed() < Duration::from_secs(15));
    let board = screen.count(BOARD, is_red);
    screen.drag_radius(-16);
    eventually("the window to answer", || screen.count(BOARD, is_red) < board * 8 / 10);
    folder.write(
        BALL_SOURCE,
        red.replace("look.color = select(coat, vec3f(0.8), pale);", "look.color = vec3f(0.5);"),
    );
    eventually("the next good save", || !has_error() && screen.count(BOARD, is_red) == 0);

    // Linear 0.5 is 188 in the window, as in a PNG.
    screen
        .xdotool("mousemove 100 50 sleep 0.5 click 1 sleep 1 mousemove 150 178 sleep 0.5 click 1");
    eventually("the colour pass", || screen.count(BOARD, |color| color == [188; 3]) > 5_000);

    eventually("the autosave", || {
        let slots =
            folder.path("state/maquette/unsaved").read_dir().into_iter().flatten().flatten();
        slots
            .filter_map(|slot| std::fs::read_to_string(slot.path()).ok())
            .any(|text| text.contains("pass: color"))
    });
    let children = children_of(&studio);
    assert!(!children.is_empty());
    drop(studio);
    let is_running = |status| {
        std::fs::read_to_string(status).is_ok_and(|text: String| !text.contains("State:\tZ"))
    };
    eventually("the children to end", || !children.iter().any(is_running));
    folder.write(BALL_SOURCE, &red);
    let _studio = screen.open_studio();
    let window = screen.xdotool("search --name Maquette");
    assert!(screen.xdotool(&format!("getwindowname {}", window.trim())).contains("unsaved"));
    assert!(screen.count(BOARD, is_red) < board * 8 / 10);
}

#[test]
fn a_grab_of_the_skin_its_cancelling_its_undo_and_a_variation() {
    let folder = Folder::example();
    let screen = Screen::start(&folder);
    let _studio = screen.open_studio();
    eventually("the viewport", || screen.count(VIEWPORT, is_red) > 100_000);
    let window = screen.xdotool("search --name Maquette");
    screen.xdotool(&format!("windowfocus {} mousemove 650 380 sleep 0.5 key d", window.trim()));
    let is_grab_ink = |color| color == [0x3f, 0xe0, 0xd0];
    eventually("a lit knob", || screen.count(0..300, is_grab_ink) > 200);

    let whole = screen.count(BOARD, is_red);
    let is_small = || screen.count(BOARD, is_red) < whole * 8 / 10;
    let is_whole = || screen.count(BOARD, is_red).abs_diff(whole) < whole / 50;
    let press_down = "mousemove 650 380 sleep 0.5 mousedown 1 sleep 0.5 mousemove 650 410 sleep 0.5 mousemove 650 460";
    for (ending, is_kept) in [("key Escape sleep 0.5 mouseup 1", false), ("mouseup 1", true)] {
        screen.xdotool(press_down);
        eventually("a smaller ball", is_small);
        screen.xdotool(&format!("{ending} sleep 1"));
        eventually("the end of the drag", || if is_kept { is_small() } else { is_whole() });
    }
    screen.xdotool("key ctrl+z");
    eventually("the undo", is_whole);

    let title = || screen.xdotool(&format!("getwindowname {}", window.trim()));
    screen.xdotool("key x sleep 1");
    eventually("a variation to be taken", || {
        screen.xdotool("mousemove 700 300 sleep 0.5 click 1 sleep 0.5");
        title().contains("unsaved")
    });
}

/// The program that artists double-click. On Linux its message box is zenity's, so a script of that
/// name writes the words to the file `told`.
fn from_the_desktop(folder: &Folder, subject: &str) -> Command {
    folder.write("tools/zenity", "#!/bin/sh\necho \"$@\" >told\n");
    std::fs::set_permissions(folder.path("tools/zenity"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_maquette-studio"));
    command.arg(subject).current_dir(&folder.root).env("PATH", folder.path("tools"));
    command.env("XDG_STATE_HOME", folder.path("state"));
    for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(display);
    }
    command
}

#[test]
fn a_failure_to_start_from_the_desktop_is_shown_in_a_message_box() {
    let folder = Folder::example();
    for (subject, words) in
        [("ball", "cannot open a window"), ("bal", "Did you mean"), ("--wrong", "--wrong")]
    {
        assert_ne!(Ran::of(&mut from_the_desktop(&folder, subject)).status, Some(0));
        assert!(folder.read("told").contains(words), "{}", folder.read("told"));
    }
}

/// Makes the ball smaller, and then resets the driver. Returns what the artist is told.
fn work_until_the_device_is_lost(screen: &Screen) -> String {
    let folder = screen.folder;
    let mut command = from_the_desktop(folder, "ball");
    let loader = Ran::of(Command::new("cc").arg("-print-file-name=libvulkan.so.1")).output;
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", &format!("-DREAL_LOADER={:?}", loader.trim()), "-o"]);
    compiler.arg(folder.path("tools/libvulkan.so.1"));
    let built =
        Ran::of(compiler.arg(crate::support::repository("tests/fixtures/failing_vulkan.c")));
    assert_eq!(built.status, Some(0), "{}", built.messages);
    command.env("LD_LIBRARY_PATH", folder.path("tools"));

    let mut studio = screen.open_with(command);
    eventually("the viewport", || screen.count(VIEWPORT, is_red) > 100_000);
    let board = screen.count(BOARD, is_red);
    screen.drag_radius(-24);
    eventually("a smaller ball", || screen.count(BOARD, is_red) < board * 8 / 10);
    folder.write("reset", "");
    eventually("the studio to close", || {
        screen.xdotool("mousemove 600 500 mousemove 150 103");
        studio.0.try_wait().unwrap().is_some()
    });
    assert_eq!(studio.0.wait().unwrap().code(), Some(1));
    folder.read("told")
}

#[test]
fn when_the_windows_device_is_lost_the_artist_is_told_and_the_work_comes_back() {
    let folder = Folder::example();
    let screen = Screen::start(&folder);
    let told = work_until_the_device_is_lost(&screen);
    assert!(told.contains("driver was reset") && told.contains("your work comes back"), "{told}");
    let _studio = screen.open_studio();
    let window = screen.xdotool("search --name Maquette");
    assert!(screen.xdotool(&format!("getwindowname {}", window.trim())).contains("unsaved"));
}

#[test]
fn when_the_device_is_lost_and_the_autosave_fails_the_artist_is_told_where_the_work_is() {
    let folder = Folder::example();
    folder.write("state", "A file is in the folder's way.");
    let told = work_until_the_device_is_lost(&Screen::start(&folder));
    assert!(told.contains("rescued.ron"), "{told}");
    assert!(crate::support::number(&folder.value("rescued", "radius")) < 0.45);
}
