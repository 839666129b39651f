//! What a command prints. Results go to standard output and messages to standard error; with
//! `--json`, standard output is one object whether the command succeeds or not.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::logging::SHOWN;
use crate::board::Scale;
use crate::diagnostic::{Diagnostic, Fallible, Logged, Severity};
use crate::draft::changes::KnobChange;
use crate::knob::Value;

#[derive(Default)]
pub struct Output {
    as_json: bool,
    /// Whether a warning makes the run fail.
    is_strict: bool,
    /// The files that the run has written.
    pub written: Vec<std::path::PathBuf>,
    object: Map<String, Json>,
    diagnostics: Vec<Diagnostic>,
    /// The text of each diagnostic that has been printed.
    printed: HashSet<String>,
    /// The error that stopped standard output, after which nothing more is written to it.
    failure: OnceCell<io::Error>,
}

impl Output {
    pub fn new(as_json: bool, is_strict: bool) -> Self {
        Self { as_json, is_strict, ..Self::default() }
    }

    /// Under `--strict`, fails if there has been a warning. A command calls this before it writes.
    pub fn stop_if_strict(&self) -> Fallible<()> {
        match self.is_strict && !self.diagnostics.is_empty() {
            true => Err(Diagnostic::error("There was a warning, and --strict allows none.")),
            false => Ok(()),
        }
    }

    /// Takes over the diagnostics of a command that this one has run, which are printed already. Returns the
    /// worst's severity.
    pub fn absorb(&mut self, inner: Self) -> Option<Severity> {
        let has = |severity| inner.diagnostics.iter().any(|it| it.severity == severity);
        let worst = [Severity::Error, Severity::Warning].into_iter().find(|&it| has(it));
        self.diagnostics
            .extend(inner.diagnostics.into_iter().filter(|it| self.printed.insert(it.to_string())));
        worst
    }

    /// Reports each warning or error once, however many subjects share it. An error makes the run
    /// end with a failure status.
    pub fn warn(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics.into_iter().flat_map(Diagnostic::each) {
            if self.printed.insert(diagnostic.to_string()) {
                print_message(&diagnostic);
                self.diagnostics.push(diagnostic);
            }
        }
    }

    /// Sets a key of the JSON object.
    pub fn key(&mut self, key: &str, value: impl Serialize) {
        self.object.insert(key.into(), json!(value));
    }

    pub fn wrote(&mut self, path: &std::path::Path) {
        print_message(format_args!("Wrote {}", path.display()));
        self.key("file", path.display().to_string());
        self.written.push(path.into());
    }

    /// Prints a line of results, unless the output is JSON.
    pub fn line(&self, line: impl std::fmt::Display) {
        if !self.as_json {
            self.print(line);
        }
    }

    fn print(&self, line: impl std::fmt::Display) {
        let write = || io::stdout().write_all(format!("{line}\n").as_bytes());
        if self.failure.get().is_none()
            && let Err(cause) = write().and_then(|()| io::stdout().flush())
        {
            self.failure.get_or_init(|| cause);
        }
    }

    /// Prints the JSON object, if it was asked for, and returns the exit status.
    pub fn finish(mut self, result: Fallible<()>) -> ExitCode {
        self.warn(result.and_then(|()| self.stop_if_strict()).err());
        if self.as_json {
            self.key("diagnostics", self.diagnostics.iter().map(diagnostic).collect::<Json>());
            let object = Json::Object(std::mem::take(&mut self.object));
            self.print(format_args!("{object:#}"));
        }
        let lost = self.failure.take().and_then(lost_output);
        self.warn(lost);
        let failed = self.diagnostics.iter().any(|it| it.severity == Severity::Error);
        if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// Returns the error for a failed write, unless the reader closed the pipe and so wants no more.
fn lost_output(cause: io::Error) -> Option<Diagnostic> {
    (cause.kind() != io::ErrorKind::BrokenPipe)
        .then(|| Diagnostic::error(format!("The output cannot be written: {cause}.")))
}

/// Prints a message on standard error, and logs it.
pub fn print_message(message: impl std::fmt::Display) {
    log::info!(target: SHOWN, "{message}");
    io::stderr().write_all(format!("{message}\n").as_bytes()).or_log("show that");
}

/// Prints the help, the version, or what is wrong with the command line.
pub fn usage(error: &clap::Error, as_json: bool) -> ExitCode {
    log::info!(target: SHOWN, "{error}");
    let mut printed = error.print();
    if as_json && error.use_stderr() {
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let object = json!({ "diagnostics": [diagnostic(&Diagnostic::error(message))] });
        printed = writeln!(io::stdout(), "{object:#}");
    }
    let lost = printed.and_then(|()| io::stdout().flush()).err().and_then(lost_output);
    lost.iter().for_each(print_message);
    ExitCode::from(if error.use_stderr() { 2 } else { u8::from(lost.is_some()) })
}

fn diagnostic(diagnostic: &Diagnostic) -> Json {
    json!({
        "severity": diagnostic.severity,
        "file": diagnostic.place.as_ref().map(|place| &place.file),
        "line": diagnostic.position().map(|position| position.line),
        "column": diagnostic.position().map(|position| position.column),
        "message": diagnostic.message,
    })
}

pub fn value(value: &Value) -> Json {
    match value {
        Value::Number(number) => json!(number),
        Value::Integer(integer) => json!(integer),
        Value::Toggle(on) => json!(on),
        Value::Curve(curve) => curve.points().iter().map(|at| json!([at.x, at.y])).collect(),
        Value::Text(_) | Value::Color(_) | Value::Clip(_) | Value::Other(_) => json!(value.plain()),
    }
}

/// Widens a number for JSON without adding digits: 0.4, not 0.4000000059604645.
pub fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}

pub fn knob_changes(changes: &[KnobChange]) -> Json {
    let to_json = |change: &KnobChange| {
        let [before, after] = [&change.before, &change.after].map(|side| side.as_ref().map(value));
        json!({ "name": change.target.to_string(), "before": before, "after": after })
    };
    changes.iter().map(to_json).collect()
}

/// Returns the `distance_m` of a cell's JSON, which is null on the pixel ladder.
pub fn distance_m(scale: Scale) -> Option<f64> {
    if let Scale::Distance { metres } = scale { Some(decimal(metres)) } else { None }
}
