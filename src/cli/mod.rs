//! The command line: a thin front on the same drafts, renderer and sheets as the studio.

mod args;
mod bench;
#[cfg(feature = "window")]
pub mod desktop;
mod figures;
mod invocation;
mod logging;
mod meadow;
mod mesh;
mod output;
mod pictures;
mod shaping;
mod sprites;
#[cfg_attr(not(feature = "window"), path = "no_window.rs")]
mod window;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::child::{self, ChildProcess, Launch};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::render::{Form, Renderer};
use args::{Arguments, Command, Export};
use invocation::Invocation;
use output::Output;

pub fn run() -> ExitCode {
    run_telling(|_| {})
}

/// `tell` gets the message that ends the run, as standard error does.
fn run_telling(tell: fn(&str)) -> ExitCode {
    // A Mac may pass a process serial number to an app that it starts for the first time.
    let is_serial_number = |argument: &OsString| argument.as_encoded_bytes().starts_with(b"-psn_");
    let mut raw: Vec<_> = std::env::args_os().collect();
    if raw.get(1).is_some_and(is_serial_number) {
        raw.remove(1);
    }
    let given = |flag: &str| raw.iter().skip(1).any(|argument| argument == flag);
    if raw.get(1).is_some_and(|first| first == child::COMMAND) {
        logging::start_in_child();
        return child::serve(given(child::IN_BACKGROUND));
    }
    logging::start(&crate::workbench::log_path(), given("--verbose"));
    log::info!("Maquette {} on {}: {raw:?}", env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    let arguments = &match Arguments::try_parse_from(&raw) {
        Ok(arguments) => arguments,
        Err(error) => {
            tell(&error.to_string());
            return output::usage(&error, given("--json"));
        }
    };
    let renderer = Renderer::new(ChildProcess::new(Launch::of_this_program()));
    let mut invocation = Invocation { arguments, renderer, output: Output::new(arguments.json) };
    let done = dispatch(&mut invocation, tell).inspect_err(|error| tell(&error.to_string()));
    invocation.output.finish(done)
}

fn dispatch(run: &mut Invocation, tell: fn(&str)) -> Fallible<()> {
    let Arguments { folder, command, studio, .. } = run.arguments;
    let makes_folder = matches!(command, Some(Command::New { .. }));
    if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir() && !makes_folder) {
        return Err(Place::of_path(folder).error("There is no such folder."));
    }
    let completed = run.workbench(None).writer().complete_abandoned();
    run.output.warn(completed);
    let Some(command) = command else { return run.studio(studio.subject.as_deref(), tell) };
    if let Some(stray) = &studio.subject {
        return Err(Diagnostic::error(format!("Put the command first, and `{stray}` after it.")));
    }
    match command {
        Command::Studio(flags) => run.studio(flags.subject.as_deref(), tell),
        Command::New { name, from, ground } => run.new_figure(name, from.as_deref(), *ground),
        Command::Knobs { subject } => run.knobs(subject),
        Command::Check { subjects, view } => run.check(subjects, view),
        Command::Save(flags) => run.save(flags),
        Command::Render(flags) => run.render(flags),
        Command::Board(flags) => run.board(flags),
        Command::Compare(flags) => run.compare(flags),
        Command::Study(flags) => run.study(flags),
        Command::Fit(flags) => run.fit(flags),
        Command::Vary(flags) => run.vary(flags),
        Command::Export(Export::Wgsl(flags)) => run.export_shader(flags, Form::Wgsl),
        Command::Export(Export::Glsl(flags)) => run.export_shader(flags, Form::Glsl),
        Command::Export(Export::Hlsl(flags)) => run.export_shader(flags, Form::Hlsl),
        Command::Export(Export::Msl(flags)) => run.export_shader(flags, Form::Msl),
        Command::Export(Export::Shadertoy(flags)) => run.export_shader(flags, Form::Shadertoy),
        Command::Export(Export::Mesh(flags)) => run.export_mesh(flags),
        Command::Export(Export::Sprites(flags)) => run.export_sprites(flags),
        Command::Sprite(flags) => run.sprite(flags),
        Command::Meadow(flags) => run.meadow(flags),
        Command::Bench(flags) if flags.window => run.bench_window(flags.subjects.first()),
        Command::Bench(flags) => run.bench(flags),
    }
}
