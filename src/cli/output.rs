//! What a command prints. Results go to standard output and messages to standard error; with
//! `--json`, standard output is one object whether the command succeeds or not.

use std::io::Write;
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::diagnostic::{Diagnostic, Fallible, Severity};
use crate::knob::Value;

pub struct Output {
    as_json: bool,
    object: Map<String, Json>,
    diagnostics: Vec<Diagnostic>,
}

impl Output {
    pub fn new(as_json: bool) -> Self {
        Self { as_json, object: Map::new(), diagnostics: Vec::new() }
    }

    /// Reports each message once, however many subjects share it.
    pub fn warn(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            if !self.diagnostics.contains(&diagnostic) {
                tell(&diagnostic);
                self.diagnostics.push(diagnostic);
            }
        }
    }

    pub fn key(&mut self, key: &str, value: impl Serialize) {
        self.object.insert(key.into(), json!(value));
    }

    /// A line for people.
    pub fn line(&self, line: impl std::fmt::Display) {
        if !self.as_json {
            // A reader that has closed the pipe wants no more.
            writeln!(std::io::stdout(), "{line}").ok();
        }
    }

    pub fn finish(mut self, done: Fallible<()>) -> ExitCode {
        self.warn(done.err());
        if self.as_json {
            self.key("diagnostics", self.diagnostics.iter().map(diagnostic).collect::<Json>());
            writeln!(std::io::stdout(), "{:#}", Json::Object(self.object)).ok();
        }
        let failed = self.diagnostics.iter().any(|it| it.severity == Severity::Error);
        if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// A message on standard error.
pub fn tell(message: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{message}").ok();
}

pub fn usage(error: &clap::Error, as_json: bool) -> ExitCode {
    error.print().ok();
    if as_json && error.use_stderr() {
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let object = json!({ "diagnostics": [diagnostic(&Diagnostic::error(message))] });
        writeln!(std::io::stdout(), "{object:#}").ok();
    }
    ExitCode::from(if error.use_stderr() { 2 } else { 0 })
}

fn diagnostic(diagnostic: &Diagnostic) -> Json {
    json!({
        "severity": diagnostic.severity,
        "file": diagnostic.place.as_ref().map(|place| &place.file),
        "line": diagnostic.spot().map(|spot| spot.line),
        "column": diagnostic.spot().map(|spot| spot.column),
        "message": diagnostic.message,
    })
}

pub fn value(value: &Value) -> Json {
    match value {
        Value::Number(number) => json!(number),
        Value::Integer(integer) => json!(integer),
        Value::Toggle(on) => json!(on),
        Value::Curve(curve) => {
            curve.points().iter().map(|point| json!([point.x, point.y])).collect()
        }
        Value::Text(_) | Value::Color(_) | Value::Other(_) => json!(value.plain()),
    }
}

/// The number with the decimals that it was written with: 0.4, not 0.4000000059604645.
pub fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}
