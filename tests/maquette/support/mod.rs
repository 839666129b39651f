//! What the tests share: a scratch workbench folder, and ways to run `maquette` in it.
//!
//! `field`, `glb` and `pictures` measure what it makes.

pub mod field;
pub mod glb;
pub mod pictures;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use image::RgbaImage;
use maquette::under_test::TestSubject;
use serde_json::Value as Json;

pub const BINARY: &str = env!("CARGO_BIN_EXE_maquette");
pub const BALL_SOURCE: &str = "shaders/ball/ball.wgsl";

/// The absolute path of a file in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A workbench folder that is deleted when it is dropped. Commands keep their state in it too.
pub struct Folder {
    pub root: PathBuf,
    _scratch: tempfile::TempDir,
}

/// A command that has ended.
pub struct CommandOutput {
    /// The exit status, or `None` if a signal ended the command.
    pub status: Option<i32>,
    /// What it wrote to standard output.
    pub output: String,
    /// What it wrote to standard error.
    pub messages: String,
}

impl Folder {
    /// A folder with no figures. Its path has spaces and non-ASCII letters, so every test covers
    /// those.
    pub fn empty() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("Älg öäü/гном 1");
        fs::create_dir_all(root.join("knobs")).unwrap();
        Self { root, _scratch: scratch }
    }

    /// A copy of a folder in `tests/fixtures`.
    pub fn from_fixture(name: &str) -> Self {
        let folder = Self::empty();
        copy_tree(&repository("tests/fixtures").join(name), &folder.root);
        folder
    }

    /// A folder with the figures `ball` and `marble`, and the session `big-ball`.
    pub fn example() -> Self {
        Self::from_fixture("example")
    }

    /// The example, with the game `forest`, the session `scout` that follows it, and `comments.json`.
    pub fn in_game() -> Self {
        let folder = Self::example();
        copy_tree(&repository("tests/fixtures/in-game"), &folder.root);
        folder
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_else(|cause| panic!("{file}: {cause}"))
    }

    /// Returns the texts that a session's takes hold, one after another.
    pub fn unpacked(&self, session: &str) -> String {
        let (text, mut all) = (self.read(session), String::new());
        let packed = text.split("packed_texts: {").nth(1).unwrap().split('}').next().unwrap();
        for digits in packed.split('"').skip(3).step_by(4) {
            let digits = String::from_iter(digits.split_whitespace());
            let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, digits).unwrap();
            all += &std::io::read_to_string(flate2::read::ZlibDecoder::new(&bytes[..])).unwrap();
        }
        all
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    /// Replaces the first `old` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} lacks {old}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// Prepares `maquette` with no display. `line` is split at spaces, and a `~` stands for a space
    /// within an argument.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(line.split_whitespace().map(|word| word.replace('~', " ")));
        command.current_dir(&self.root).env("XDG_STATE_HOME", self.path("state"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, line: &str) -> CommandOutput {
        CommandOutput::capture(&mut self.command(line))
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> CommandOutput {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "maquette {line}\n{}", ran.messages);
        ran
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Json {
        self.ok(&format!("{line} --json")).json()
    }

    /// Runs a command that must fail, and returns its first error.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> Json {
        let ran = self.run(&format!("{line} --json"));
        assert_eq!(ran.status, Some(1), "maquette {line}\n{}", ran.messages);
        let diagnostics = ran.json()["diagnostics"].as_array().unwrap().clone();
        diagnostics.into_iter().find(|it| it["severity"] == "error").unwrap()
    }

    #[track_caller]
    pub fn picture(&self, line: &str) -> RgbaImage {
        self.ok(&format!("{line} -o picture.png"));
        self.png("picture.png")
    }

    pub fn png(&self, file: &str) -> RgbaImage {
        image::open(self.path(file)).unwrap().into_rgba8()
    }

    pub fn knobs(&self, subject: &str) -> Vec<Json> {
        self.json(&format!("knobs {subject}"))["knobs"].as_array().unwrap().clone()
    }

    pub fn value(&self, subject: &str, knob: &str) -> Json {
        self.knobs(subject).into_iter().find(|it| it["name"] == knob).unwrap()["value"].clone()
    }

    pub fn model(&self, subject: &str) -> TestSubject {
        TestSubject::open(BINARY.as_ref(), &self.root, subject)
    }

    /// Writes the figure `it`. `knobs` is RON, and each source is a name and its text, or no text
    /// for one of the library's.
    pub fn figure(&self, knobs: &str, sources: &[(&str, &str)]) {
        for (name, text) in sources.iter().filter(|(_, text)| !text.is_empty()) {
            self.write(&format!("shaders/{name}"), text);
        }
        let names = Vec::from_iter(sources.iter().map(|(name, _)| name));
        let group = format!("(label: \"All\", knobs: [{knobs}])");
        self.write("knobs/it.ron", format!("(version: 1, sources: {names:?}, groups: [{group}])"));
    }

    /// Runs `check`, and returns the figure's size and each warning as `file:line: message`.
    #[track_caller]
    pub fn checked(&self, subject: &str) -> (glam::Vec3, Vec<String>) {
        let report = self.json(&format!("check {subject}"));
        let corner = |key: &str| {
            glam::Vec3::from([0, 1, 2].map(|axis| number(&report["figures"][0][key][axis]) as f32))
        };
        let warnings = report["diagnostics"].as_array().unwrap().iter().map(placed).collect();
        (corner("max_m") - corner("min_m"), warnings)
    }
}

impl From<Output> for CommandOutput {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code();
        Self { status, output: text(&output.stdout), messages: text(&output.stderr) }
    }
}

impl CommandOutput {
    /// Runs a command to its end.
    pub fn capture(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn json(&self) -> Json {
        serde_json::from_str(&self.output)
            .unwrap_or_else(|_| panic!("{}{}", self.output, self.messages))
    }
}

pub fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::write(to.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Polls until `holds`. The limit only keeps a failing test from hanging; it measures nothing.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        // The studio's background work has a low priority, and so waits on every other test.
        assert!(started.elapsed() < Duration::from_secs(300), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

pub fn number(json: &Json) -> f64 {
    json.as_f64().unwrap_or_else(|| panic!("{json} is no number"))
}

/// Every knob file of the repository, in whichever subfolder it is, with its figure's name.
pub fn knob_files() -> Vec<(String, PathBuf)> {
    let named =
        |path: PathBuf| Some((path.file_name()?.to_str()?.strip_suffix(".ron")?.into(), path));
    let files = Vec::from_iter(files_under(&repository("knobs")).into_iter().filter_map(named));
    assert!(files.len() > 2);
    files
}

/// Returns all but `blank`, which has nothing to draw.
pub fn built_in_figures() -> Vec<String> {
    knob_files().into_iter().map(|(name, _)| name).filter(|name| name != "blank").collect()
}

/// Whether the slowest tests are to take all of their cases, as `scripts/test --every-case` asks.
pub fn takes_every_case() -> bool {
    std::env::var_os("MAQUETTE_EVERY_CASE").is_some()
}

/// Returns the first `usual` cases of a slow test, or all of them if [`takes_every_case`].
pub fn slow_cases<T>(usual: usize, all: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    all.into_iter().take(if takes_every_case() { usize::MAX } else { usual })
}

/// The built-in parts that slow tests leave out. Each is drawn on a whole wearer, as the `tunic`
/// and the `beard-forked` are, and those two stand for all of them.
pub fn parts_like_another() -> Vec<String> {
    let is_fitted = |(name, path): &(String, PathBuf)| {
        let text = fs::read_to_string(path).unwrap();
        text.contains("fits:") && !["tunic", "beard-forked"].contains(&name.as_str())
    };
    knob_files()
        .into_iter()
        .filter(is_fitted)
        .map(|(name, _)| name)
        .chain(["robe".into()])
        .collect()
}

/// Formats a diagnostic as `file:line: message`, without the file's folder.
pub fn placed(diagnostic: &Json) -> String {
    let text = |key: &str| diagnostic[key].as_str().unwrap_or_default();
    let file = text("file").rsplit(['/', '\\']).next().unwrap();
    format!("{file}:{}: {}", diagnostic["line"], text("message"))
}
