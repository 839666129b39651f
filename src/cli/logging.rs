//! Sends the log to a file that a user can attach to a report, and on request to the terminal.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use log::{LevelFilter, Record};

use crate::diagnostic::Logged;

/// The log target of messages that the terminal shows anyway. `--verbose` does not repeat them.
pub const SHOWN: &str = "maquette::shown";
/// A log that is longer than this becomes `maquette.old` at the next start.
const LONGEST_BYTES: u64 = 1 << 20;

pub fn start(path: &Path, is_verbose: bool) {
    let file = open(path);
    let failure = file.as_ref().err().map(ToString::to_string);
    install(move |record| {
        let time_s = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        let head = format!("[{time_s:.3} {} {}]", std::process::id(), record.level());
        file.iter().for_each(|file| write(file, &head, record));
        if is_verbose && record.target() != SHOWN {
            write(io::stderr(), &head, record);
        }
    });
    failure.inspect(|cause| log::warn!("Could not open {}: {cause}", path.display()));
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log::error!(target: SHOWN, "{panic}");
        usual_hook(panic);
    }));
}

/// Logs to standard error, which the parent copies to its own log. Each line starts with `note:`,
/// so that the parent does not take it for the cause of a crash.
pub fn start_in_child() {
    install(|record| write(io::stderr(), &format!("note: {}", record.level()), record));
}

/// Installs the logger, unless the calling program already has one.
fn install(output: impl Fn(&Record) + Send + Sync + 'static) {
    let logger = fern::Dispatch::new().level(LevelFilter::Warn);
    let logger = logger.level_for("maquette", LevelFilter::Debug).chain(fern::Output::call(output));
    logger.apply().or_log("start a second log");
}

/// Writes a record and ignores a failure, which has nowhere to go. fern's own writers would print
/// it, or panic.
fn write(mut output: impl Write, head: &str, record: &Record) {
    let message = record.args().to_string();
    let lines: String = message.lines().map(|line| format!("{head} {line}\n")).collect();
    output.write_all(lines.as_bytes()).ok();
}

fn open(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.with_file_name(""))?;
    if path.metadata().is_ok_and(|file| file.len() > LONGEST_BYTES) {
        fs::rename(path, path.with_extension("old"))?;
    }
    fern::log_file(path)
}

#[test]
fn a_panic_is_logged() {
    let file = tempfile::NamedTempFile::new().unwrap();
    start(file.path(), false);
    std::panic::catch_unwind(|| panic!("on purpose")).unwrap_err();
    assert!(fs::read_to_string(file).unwrap().contains("ERROR] on purpose"));
}
