//! A scratch workbench folder, and the command run in it.

pub mod field;
pub mod glb;
pub mod pictures;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use image::RgbaImage;
use maquette::under_test::Model;
use serde_json::Value as Json;

pub const BINARY: &str = env!("CARGO_BIN_EXE_maquette");
pub const BALL_SOURCE: &str = "shaders/ball/ball.wgsl";

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Folder {
    pub root: PathBuf,
    _scratch: tempfile::TempDir,
}

pub struct Ran {
    pub status: Option<i32>,
    pub output: String,
    pub messages: String,
}

impl Folder {
    /// Every test runs in a folder whose name is awkward.
    pub fn empty() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("Älg öäü/гном 1");
        fs::create_dir_all(root.join("knobs")).unwrap();
        Self { root, _scratch: scratch }
    }

    pub fn of_fixture(name: &str) -> Self {
        let folder = Self::empty();
        copy_tree(&repository("tests/fixtures").join(name), &folder.root);
        folder
    }

    pub fn example() -> Self {
        Self::of_fixture("example")
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_else(|cause| panic!("{file}: {cause}"))
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} lacks {old}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// `line` is split at spaces; a `~` stands for a space within an argument.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(line.split_whitespace().map(|word| word.replace('~', " ")));
        command.current_dir(&self.root).env("XDG_STATE_HOME", self.path("state"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "maquette {line}\n{}", ran.messages);
        ran
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Json {
        self.ok(&format!("{line} --json")).json()
    }

    /// The first diagnostic of a command that must fail.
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

    pub fn model(&self, subject: &str) -> Model {
        Model::open(BINARY.as_ref(), &self.root, subject)
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            output: text(&output.stdout),
            messages: text(&output.stderr),
        }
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
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

pub fn number(json: &Json) -> f64 {
    json.as_f64().unwrap_or_else(|| panic!("{json} is no number"))
}

pub fn built_in_figures() -> Vec<String> {
    let files = repository("knobs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<String> =
        files.filter_map(|it| Some(it.to_str()?.strip_suffix(".ron")?.into())).collect();
    assert!(names.len() > 2);
    names
}

/// The built-in parts that are shown on a whole wearer, but for one of each family.
pub fn parts_like_another() -> Vec<String> {
    let is_fitted = |name: &String| {
        let text = fs::read_to_string(repository(&format!("knobs/{name}.ron"))).unwrap();
        text.contains("fits:") && !["tunic", "beard-forked"].contains(&name.as_str())
    };
    built_in_figures().into_iter().filter(is_fitted).chain(["robe".into()]).collect()
}

impl Folder {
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

    /// The size of a figure, and each warning as `file:line: message`.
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

/// A diagnostic as `file:line: message`, without the file's folder.
pub fn placed(diagnostic: &Json) -> String {
    let text = |key: &str| diagnostic[key].as_str().unwrap_or_default();
    let file = text("file").rsplit(['/', '\\']).next().unwrap();
    format!("{file}:{}: {}", diagnostic["line"], text("message"))
}
