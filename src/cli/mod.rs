//! The command line. A run has four stages:
//!
//! 1. `args` parses the command and its flags.
//! 2. `Invocation` loads each *subject* and applies `--wear` and `--set` to it. A subject is a
//!    figure, a *session* (a file of knob values and settings) or a *take* (a snapshot in one).
//! 3. The command's own method applies its other flags to the subject's session, and does the work.
//!    For most files it builds a request, which `Invocation::export` carries out and writes.
//! 4. `Output` prints the results, as lines for people or as one JSON object.
//!
//! Figures are drawn in a child process, which is this same program started with a hidden command.

mod args;
mod bench;
mod build;
#[cfg(feature = "window")]
pub mod desktop;
mod figures;
mod import;
mod invocation;
mod judging;
mod list;
mod logging;
mod lsp;
mod meadow;
mod mesh;
mod output;
mod pictures;
mod progress;
mod shaping;
mod sprites;
mod tracing;
#[cfg_attr(not(feature = "window"), path = "no_window.rs")]
mod window;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::child::{self, ChildProcess, LaunchOptions};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::render::{Renderer, ShaderFormat};
use args::{Arguments, CliCommand, ExportCommand, ImportCommand};
use invocation::Invocation;
use output::Output;

pub fn run() -> ExitCode {
    run_reporting(|_| {})
}

/// Runs the command. A message that ends the run goes to `on_failure` as well as to standard error.
fn run_reporting(on_failure: fn(&str)) -> ExitCode {
    // A Mac may pass a process serial number to an app that it starts for the first time.
    let is_serial_number = |argument: &OsString| argument.as_encoded_bytes().starts_with(b"-psn_");
    let mut raw: Vec<_> = std::env::args_os().collect();
    if raw.get(1).is_some_and(is_serial_number) {
        raw.remove(1);
    }
    let has_flag = |flag: &str| raw.iter().skip(1).any(|argument| argument == flag);
    if raw.get(1).is_some_and(|first| first == child::COMMAND) {
        logging::start_in_child();
        return child::serve(has_flag(child::IN_BACKGROUND));
    }
    logging::start(&crate::workbench::log_path(), has_flag("--verbose"));
    log::info!("Maquette {} on {}: {raw:?}", env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    let arguments = &match Arguments::try_parse_from(&raw) {
        Ok(arguments) => arguments,
        Err(error) => {
            on_failure(&error.to_string());
            return output::usage(&error, has_flag("--json"));
        }
    };
    let mut renderer = Renderer::new(ChildProcess::new(LaunchOptions::for_this_program()));
    let mut invocation = Invocation {
        arguments,
        renderer: &mut renderer,
        output: Output::new(arguments.json, arguments.strict),
    };
    let result = dispatch(&mut invocation, on_failure);
    invocation.output.finish(result.inspect_err(|error| on_failure(&error.to_string())))
}

fn dispatch(run: &mut Invocation, on_failure: fn(&str)) -> Fallible<()> {
    let Arguments { folder, command, studio, .. } = run.arguments;
    let makes_folder = matches!(command, Some(CliCommand::New { .. }));
    if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir() && !makes_folder) {
        return Err(Place::from_path(folder).error("There is no such folder."));
    }
    let completed = run.workbench(None).writer().complete_abandoned();
    run.output.warn(completed);
    let Some(command) = command else { return run.studio(studio, on_failure) };
    if let Some(stray) = &studio.subject {
        return Err(Diagnostic::error(format!("Put the command first, and `{stray}` after it.")));
    }
    match command {
        CliCommand::Studio(flags) => run.studio(flags, on_failure),
        CliCommand::New { name, from, ground } => run.new_figure(name, from.as_deref(), *ground),
        CliCommand::List => {
            run.list();
            Ok(())
        }
        CliCommand::Knobs { subject } => run.knobs(subject),
        CliCommand::Check { subjects, view } => run.check(subjects, view),
        CliCommand::Where { subject, at, view } => run.trace(subject, *at, view),
        CliCommand::Lsp { .. } => lsp::serve(folder.as_deref(), run.renderer),
        CliCommand::Save(flags) => run.save(flags),
        CliCommand::Render(flags) => run.render(flags),
        CliCommand::Board(flags) => run.board(flags),
        CliCommand::Compare(flags) => run.compare(flags),
        CliCommand::Cast(flags) => run.cast(flags),
        CliCommand::Study(flags) => run.study(flags),
        CliCommand::Fit(flags) => run.fit(flags),
        CliCommand::Vary(flags) => run.vary(flags),
        CliCommand::Export(kind) => match kind {
            ExportCommand::Wgsl(flags) => run.export_shader(flags, ShaderFormat::Wgsl),
            ExportCommand::Glsl(flags) => run.export_shader(flags, ShaderFormat::Glsl),
            ExportCommand::Hlsl(flags) => run.export_shader(flags, ShaderFormat::Hlsl),
            ExportCommand::Msl(flags) => run.export_shader(flags, ShaderFormat::Msl),
            ExportCommand::Shadertoy(flags) => run.export_shader(flags, ShaderFormat::Shadertoy),
            ExportCommand::Mesh(flags) => run.export_mesh(flags),
            ExportCommand::Review(flags) => run.export_review(flags),
            ExportCommand::Sprites(flags) => run.export_sprites(flags),
        },
        CliCommand::Import(ImportCommand::Clips(flags)) => run.import_clips(flags),
        CliCommand::Build => run.build(|each| dispatch(each, |_| {})),
        CliCommand::Sprite(flags) => run.sprite(flags),
        CliCommand::Meadow(flags) => run.meadow(flags),
        CliCommand::Bench(flags) if flags.tour => run.bench_tour(),
        CliCommand::Bench(flags) if flags.typing => run.bench_typing(),
        CliCommand::Bench(flags) if flags.window => run.bench_window(flags.subjects.first()),
        CliCommand::Bench(flags) => run.bench(flags),
    }
}
