//! Tests the real window, on a display of its own.
//!
//! The tests find widgets by their colours. After each input they wait for its effect to show in
//! the pixels, the window's title or a file.

mod screen;

use std::ops::Range;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use glam::IVec2;

use crate::support::{BALL_SOURCE, CommandOutput, Folder, eventually};
pub use screen::{KillOnDrop, Screen};
use screen::{SIZE_PX, ScreenBox};

/// The columns that lie well within each of the window's three panes.
const SIDEBAR: Range<i32> = 0..SIZE_PX.x * 3 / 16;
const VIEWPORT: Range<i32> = SIZE_PX.x / 5..SIZE_PX.x * 3 / 5;
const BOARD: Range<i32> = SIZE_PX.x * 16 / 25..SIZE_PX.x;

/// The theme's colour for the filled part of a slider.
const SLIDER_FILL: [u8; 3] = [0x41, 0x58, 0x72];
/// The theme's colour for a selected button, and for a slider's fill under the pointer.
const HIGHLIGHT: [u8; 3] = [0x4c, 0x6c, 0x90];
const GRAB_INK: [u8; 3] = [0x3f, 0xe0, 0xd0];
const ERROR_INK: [u8; 3] = [0xff, 0x82, 0x78];

/// A running studio that shows the example's red ball.
struct BallStudio<'a> {
    screen: &'a Screen,
    process: KillOnDrop,
    window_id: String,
    /// The filled part of the radius slider, as it was when the studio opened.
    radius_fill: ScreenBox,
}

impl<'a> BallStudio<'a> {
    fn open(screen: &'a Screen, mut command: Command) -> Self {
        screen.point_at(SIZE_PX / 2);
        command.env("DISPLAY", &screen.display).env("WINIT_X11_SCALE_FACTOR", "1");
        let process = KillOnDrop(command.stderr(Stdio::null()).spawn().unwrap());
        eventually("the ball", || {
            screen.count(BOARD, is_red) > 20_000 && screen.count(VIEWPORT, is_red) > 20_000
        });
        let window_id = screen.xdotool("search --name Maquette").trim().into();
        let radius_fill = screen.blobs(SIDEBAR, |color| color == SLIDER_FILL)[0];
        Self { screen, process, window_id, radius_fill }
    }

    fn is_unsaved(&self) -> bool {
        self.screen.xdotool(&format!("getwindowname {}", self.window_id)).contains("unsaved")
    }

    /// Drags the radius slider to the left, and lets go once the slider has followed.
    fn reduce_radius(&self, by_px: i32) {
        let Self { screen, radius_fill, .. } = self;
        let filled_px = |colors: &[[u8; 3]]| {
            let filled = screen.pixels(SIDEBAR, |color| colors.contains(&color));
            // This row passes above the slider's label.
            filled.iter().filter(|at| at.y == radius_fill.min.y + 2).count() as i32
        };
        screen.point_at(radius_fill.middle().with_x(radius_fill.max.x));
        eventually("the slider to light up", || filled_px(&[HIGHLIGHT]) > 0);
        let before_px = filled_px(&[HIGHLIGHT]);
        screen.xdotool(&format!("mousedown 1 mousemove_relative -- -{by_px} 0"));
        eventually("the slider to follow", || {
            filled_px(&[HIGHLIGHT, SLIDER_FILL]) < before_px - by_px / 2
        });
        screen.xdotool("mouseup 1");
    }

    /// Clicks the button to the right of the sidebar's highlighted one with this index from the
    /// top.
    fn click_beside_highlight(&self, index: usize) {
        let highlights = || self.screen.blobs(SIDEBAR, |color| color == HIGHLIGHT);
        eventually("a highlighted button", || highlights().len() > index);
        let button = highlights()[index];
        self.screen.click(button.middle().with_x(button.max.x + 30));
    }
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red / 2 > green.saturating_sub(10) && red / 2 > blue.saturating_sub(10) && red > 60
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green / 2 > red.max(blue) && green > 60
}

/// Returns the status file in `/proc` of each child process.
fn children_of(parent: &KillOnDrop) -> Vec<std::path::PathBuf> {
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
    let studio = BallStudio::open(&screen, folder.command("ball"));
    eventually("the viewport", || screen.count(VIEWPORT, is_red) > 100_000);
    let [viewport, board] = [VIEWPORT, BOARD].map(|columns| screen.count(columns, is_red));
    studio.reduce_radius(24);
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
    let has_error = || screen.count(0..30, |color| color == ERROR_INK) > 0;
    folder.write(BALL_SOURCE, green.replace("length", "lenght"));
    eventually("the error", has_error);
    assert!(screen.count(VIEWPORT, is_green) > 20_000 && screen.count(BOARD, is_green) > 20_000);
    folder.write(BALL_SOURCE, &red);
    eventually("recovery", || !has_error() && screen.count(BOARD, is_green) == 0);

    folder.write(
        BALL_SOURCE,
        "fn shape(p: vec3f) -> f32 { var d = p.x; while d < 1e30 { d = sin(d); } return d; }",
    );
    eventually("the loop to be reported", has_error);
    // Only the loop budget knows where the loop is. A renderer that had to be killed would not.
    eventually("the loop's place in the log", || {
        folder.read("state/maquette/maquette.log").contains("ball.wgsl:1:42")
    });
    let board = screen.count(BOARD, is_red);
    studio.reduce_radius(16);
    eventually("the window to answer", || screen.count(BOARD, is_red) < board * 8 / 10);
    folder.write(
        BALL_SOURCE,
        red.replace("look.color = select(coat, vec3f(0.8), pale);", "look.color = vec3f(0.5);"),
    );
    eventually("the next good save", || !has_error() && screen.count(BOARD, is_red) == 0);

    // The highlights are the tab, the light and the pass. These clicks choose the second tab, and
    // then the flat colour pass.
    studio.click_beside_highlight(0);
    studio.click_beside_highlight(2);
    // Linear 0.5 is 188 in the window, as in a PNG.
    eventually("the colour pass", || screen.count(BOARD, |color| color == [188; 3]) > 5_000);

    eventually("the autosave", || {
        let slots =
            folder.path("state/maquette/unsaved").read_dir().into_iter().flatten().flatten();
        slots
            .filter_map(|slot| std::fs::read_to_string(slot.path()).ok())
            .any(|text| text.contains("pass: color"))
    });
    let children = children_of(&studio.process);
    assert!(!children.is_empty());
    drop(studio);
    let is_running = |status| {
        std::fs::read_to_string(status).is_ok_and(|text: String| !text.contains("State:\tZ"))
    };
    eventually("the children to end", || !children.iter().any(is_running));
    folder.write(BALL_SOURCE, &red);
    let studio = BallStudio::open(&screen, folder.command("ball"));
    eventually("the restored work", || studio.is_unsaved());
    assert!(screen.count(BOARD, is_red) < board * 8 / 10);
}

#[test]
fn a_grab_is_cancelled_repeated_and_undone_and_then_a_variation_is_taken() {
    let folder = Folder::example();
    let screen = Screen::start(&folder);
    let studio = BallStudio::open(&screen, folder.command("ball"));
    eventually("the viewport", || screen.count(VIEWPORT, is_red) > 100_000);
    let ball = screen.blobs(VIEWPORT, is_red)[0];
    let height_px = ball.max.y - ball.min.y;
    let start = ball.middle() - IVec2::Y * height_px / 5;
    // The tool draws a ring round the pointer, and during a drag a dot where the drag began.
    let is_start_marked = || {
        let ink = screen.pixels(VIEWPORT, |color| color == GRAB_INK);
        ink.iter().any(|at| at.distance_squared(start) < 15 * 15)
    };
    screen.point_at(start);
    screen.xdotool(&format!("windowfocus --sync {} key d", studio.window_id));
    eventually("a lit knob", || screen.count(SIDEBAR, |color| color == GRAB_INK) > 200);

    let whole = screen.count(BOARD, is_red);
    let is_small = || screen.count(BOARD, is_red) < whole * 8 / 10;
    let is_whole = || screen.count(BOARD, is_red).abs_diff(whole) < whole / 50;
    for (ending, is_kept) in [("key Escape", false), ("mouseup 1", true)] {
        screen.point_at(start);
        eventually("the ring on the whole ball", || is_start_marked() && is_whole());
        screen.xdotool(&format!("mousedown 1 mousemove_relative 0 {}", height_px / 7));
        eventually("a smaller ball", || is_start_marked() && is_small());
        screen.xdotool(ending);
        eventually("the end of the drag", || {
            !is_start_marked() && if is_kept { is_small() } else { is_whole() }
        });
        screen.xdotool("mouseup 1");
    }
    screen.xdotool("key ctrl+z");
    eventually("the undo", || is_whole() && !studio.is_unsaved());

    // The page has two rows of cards. Only the leftmost of the first row is not a variation.
    screen.xdotool("key x");
    eventually("the variations", || {
        screen.blobs(VIEWPORT, is_red).len() > 1 && screen.count(BOARD, is_red) > 0
    });
    screen.click(screen.pixels(BOARD, is_red)[0]);
    eventually("a variation to be taken", || studio.is_unsaved());
}

/// Returns a command for the program that artists double-click. On Linux its message box is
/// zenity's, so a script of that name writes the message to the file `told`.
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
        assert_ne!(CommandOutput::capture(&mut from_the_desktop(&folder, subject)).status, Some(0));
        assert!(folder.read("told").contains(words), "{}", folder.read("told"));
    }
}

/// Makes the ball smaller, and then resets the driver. Returns what the artist is told.
fn work_until_the_device_is_lost(folder: &Folder, screen: &Screen) -> String {
    let mut command = from_the_desktop(folder, "ball");
    let loader =
        CommandOutput::capture(Command::new("cc").arg("-print-file-name=libvulkan.so.1")).output;
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", &format!("-DREAL_LOADER={:?}", loader.trim()), "-o"]);
    compiler.arg(folder.path("tools/libvulkan.so.1"));
    let built = CommandOutput::capture(
        compiler.arg(crate::support::repository("tests/fixtures/failing_vulkan.c")),
    );
    assert_eq!(built.status, Some(0), "{}", built.messages);
    command.env("LD_LIBRARY_PATH", folder.path("tools"));

    let mut studio = BallStudio::open(screen, command);
    eventually("the viewport", || screen.count(VIEWPORT, is_red) > 100_000);
    let board = screen.count(BOARD, is_red);
    studio.reduce_radius(24);
    eventually("a smaller ball", || screen.count(BOARD, is_red) < board * 8 / 10);
    folder.write("reset", "");
    eventually("the studio to close", || {
        // The studio meets the loss only when it draws, which the pointer's moves make it do.
        screen.point_at(SIZE_PX / 2);
        screen.point_at(studio.radius_fill.middle());
        studio.process.0.try_wait().unwrap().is_some()
    });
    assert_eq!(studio.process.0.wait().unwrap().code(), Some(1));
    folder.read("told")
}

#[test]
fn when_the_windows_device_is_lost_the_artist_is_told_and_the_work_comes_back() {
    let folder = Folder::example();
    let screen = Screen::start(&folder);
    let told = work_until_the_device_is_lost(&folder, &screen);
    assert!(told.contains("driver was reset") && told.contains("your work comes back"), "{told}");
    let studio = BallStudio::open(&screen, folder.command("ball"));
    eventually("the restored work", || studio.is_unsaved());
}

#[test]
fn when_the_device_is_lost_and_the_autosave_fails_the_artist_is_told_where_the_work_is() {
    let folder = Folder::example();
    folder.write("state", "A file is in the folder's way.");
    let told = work_until_the_device_is_lost(&folder, &Screen::start(&folder));
    assert!(told.contains("rescued.ron"), "{told}");
    assert!(crate::support::number(&folder.value("rescued", "radius")) < 0.45);
}
