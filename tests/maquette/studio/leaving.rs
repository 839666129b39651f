//! Quitting, going on to other work, and coming back.

use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

const QUESTION: &str = "would be lost";

impl TestUser {
    fn has_sent(&self, command: ViewportCommand) -> bool {
        self.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&command)
    }

    /// Presses a key, and runs only one frame.
    fn taps(&mut self, modifiers: Modifiers, key: Key) {
        let (physical_key, pressed, repeat) = (None, true, false);
        self.harness.event(Event::Key { key, physical_key, pressed, repeat, modifiers });
        self.harness.step();
    }

    fn request_close(&mut self) {
        let viewports = &mut self.harness.input_mut().viewports;
        viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    }

    /// Asks the window to close, and returns whether it does.
    fn closes(&mut self) -> bool {
        self.request_close();
        self.harness.step();
        !self.has_sent(ViewportCommand::CancelClose)
    }

    fn closes_while_hidden(&mut self) -> bool {
        self.request_close();
        let (context, input) = (self.harness.ctx.clone(), self.harness.input_mut().take());
        let studio = self.harness.state_mut().as_mut().unwrap();
        let sent = context.run_logic(&input, |_| studio.while_hidden()).viewport_commands;
        !sent.values().flatten().any(|command| *command == ViewportCommand::CancelClose)
    }

    fn starts_an_export(&mut self, name: &str) {
        self.chooses("File", "Export board…");
        self.types(name);
        self.taps(Modifiers::NONE, Key::Enter);
    }

    fn types_code(&mut self, text: &str) {
        self.presses_command(Key::E);
        self.clicks("Source text");
        self.types(text);
    }
}

fn with_no_room_for_an_autosave() -> Folder {
    let folder = Folder::example();
    folder.write("state", "A file is in the folder's way.");
    folder
}

#[test]
fn a_quit_waits_for_an_export_even_when_the_window_is_hidden_or_the_quit_cannot_be_refused() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.taps(Modifiers::MAC_CMD | Modifiers::COMMAND, Key::Q);
    assert!(user.has_sent(ViewportCommand::Close));
    user.starts_an_export("first");
    assert!(!user.closes_while_hidden());
    user.waits("the close", |user| user.has_sent(ViewportCommand::Close));
    assert!(folder.path("first.png").exists() && user.closes());

    let mut user = TestUser::opens(&folder, "ball");
    user.starts_an_export("second");
    drop(user);
    assert!(folder.png("second.png") == folder.png("first.png"));

    let mut user = TestUser::opens(&folder, "ball");
    user.starts_an_export("dropped");
    assert!(!user.closes() && user.closes());
    drop(user);
    assert!(!folder.path("dropped.png").exists());
}

#[test]
fn a_quit_asks_first_if_the_autosave_fails_and_only_then() {
    let folder = with_no_room_for_an_autosave();
    let mut user = TestUser::opens(&folder, "big-ball");
    assert!(user.closes());
    // No write has been tried yet.
    user.taps(Modifiers::NONE, Key::K);
    assert!(!user.closes_while_hidden());
    user.runs_frames();
    assert!(user.sees(QUESTION));
    user.clicks("Save my work");
    assert!(folder.read("sessions/big-ball.ron").contains("take 1") && user.closes());

    user.sets("Radius", "0.3");
    assert!(!user.closes());
    user.runs_frames();
    user.presses(Key::Escape);
    assert!(!user.sees(QUESTION) && !user.closes());
    user.runs_frames();
    user.clicks("Quit and lose it");
    assert!(user.closes());
    drop(user);
    assert!(!folder.path("sessions/rescued.ron").exists());

    let mut user = TestUser::opens(&folder, "big-ball");
    user.sets("Radius", "0.2");
    user.waits_for("Autosave failed");
    std::fs::remove_file(folder.path("state")).unwrap();
    assert!(user.closes());
    drop(user);
    assert_eq!(TestUser::opens(&folder, "").value("radius"), "0.2");
}

#[test]
fn other_work_is_opened_only_after_asking_if_the_autosave_fails() {
    let folder = with_no_room_for_an_autosave();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.types_code("// mine");
    let ways: [fn(&mut TestUser); 4] = [
        |user| user.chooses("File", "Revert to saved"),
        |user| user.chooses("Figure: ", "marble"),
        |user| {
            user.presses_command(Key::N);
            user.enters("toad");
        },
        |user| {
            user.presses_command(Key::O);
            user.enters("marble");
        },
    ];
    for way in ways {
        user.presses(Key::Escape);
        way(&mut user);
        assert!(user.sees(QUESTION) && user.sees("Discard my text"));
        assert_eq!(user.studio().title(), "big-ball* (unsaved) - Maquette");
    }
    user.clicks("Go on and lose it");
    assert!(user.studio().title().starts_with("marble") && !user.sees("is on the shelf"));
    user.sets("Radius", "0.3");
    assert!(!user.closes());
}

#[test]
fn an_end_that_cannot_be_refused_makes_a_session_of_what_the_autosave_could_not_keep() {
    let folder = with_no_room_for_an_autosave();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.sets("Radius", "0.3");
    user.types_code("// mine");
    drop(user);
    assert_eq!(folder.value("rescued", "radius"), 0.3);
    assert!(folder.unpacked("sessions/rescued.ron").contains("// mine"));
}

#[cfg(unix)]
#[test]
fn a_first_runs_work_comes_back_once_its_folder_exists() {
    let (mut folder, real) = (Folder::empty(), Folder::empty());
    std::os::unix::fs::symlink(&real.root, folder.path("link")).unwrap();
    folder.root = folder.path("link/not yet");
    let mut user = TestUser::without_waiting(&folder, "gnome", [1600.0, 1000.0], 1.0);
    user.runs_frames();
    user.sets("Belly", "0.3");
    drop(user);
    let mut user = TestUser::without_waiting(&folder, "", [1600.0, 1000.0], 1.0);
    user.runs_frames();
    assert!(user.sees("unsaved work is back") && user.value("belly") == "0.3");
}

#[test]
fn work_and_typed_code_come_back_under_another_spelling_of_the_folder() {
    let mut folder = Folder::example();
    let real = folder.root.canonicalize().unwrap();
    folder.root = folder.path("knobs/..");
    let mut user = TestUser::opens(&folder, "big-ball");
    user.sets("Radius", "0.3");
    user.types_code("// mine");
    drop(user);

    folder.root = real;
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses_command(Key::E);
    assert!(user.value("radius") == "0.3" && user.sees("Discard my text"));
    user.presses_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.enters("big-ball");
    assert_eq!(folder.value("big-ball", "radius"), 0.3);
    user.presses_command(Key::S);
    assert!(folder.read(BALL_SOURCE).contains("// mine"));
}
