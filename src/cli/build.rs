//! The `build` command, which runs the commands of a project's build list with one renderer.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use clap::Parser;

use super::args::{Arguments, CliCommand, ExportCommand};
use super::invocation::Invocation;
use super::output::{Output, print_message};
use crate::diagnostic::{Diagnostic, Fallible, Place, Severity};
use crate::meadow::Ground;
use crate::workbench::build_list::{self, ListedCommand};
use crate::workbench::build_record::{BuildInputs, BuildRecord, BuiltCommand};
use crate::workbench::{LoadedSubject, WorkbenchFolder};

/// Carries out one command.
type Dispatcher = fn(&mut Invocation) -> Fallible<()>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BuildOutcome {
    Built,
    Skipped,
    Failed,
}

/// Returns the subjects of a command, or `None` if it is not one that a build may have.
fn subjects_of(command: &CliCommand) -> Option<Vec<&String>> {
    use ExportCommand::*;
    Some(match command {
        CliCommand::Render(flags) => vec![&flags.subject],
        CliCommand::Study(flags) => vec![&flags.subject],
        CliCommand::Sprite(flags) => vec![&flags.subject],
        CliCommand::Compare(flags) => [&flags.before].into_iter().chain(&flags.after).collect(),
        CliCommand::Board(flags) => flags.subjects.iter().collect(),
        CliCommand::Cast(flags) => flags.subjects.iter().collect(),
        CliCommand::Meadow(flags) => flags.subjects.iter().collect(),
        CliCommand::Export(
            Wgsl(flags) | Glsl(flags) | Hlsl(flags) | Msl(flags) | Shadertoy(flags),
        ) => vec![&flags.subject],
        CliCommand::Export(Mesh(flags)) => vec![&flags.subject],
        CliCommand::Export(Review(flags)) => flags.subjects.iter().collect(),
        CliCommand::Export(Sprites(flags)) => flags.subjects.iter().collect(),
        _ => return None,
    })
}

fn parse(listed: &ListedCommand, is_strict: bool) -> Fallible<Arguments> {
    let mut words = listed.words()?;
    words.drain(..usize::from(words.first().is_some_and(|first| first == "maquette")));
    let mut arguments = Arguments::try_parse_from(["maquette".into()].into_iter().chain(words))
        .map_err(|error| {
            let text = error.to_string();
            listed
                .place
                .error(text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "))
        })?;
    arguments.folder.get_or_insert_with(|| ".".into());
    arguments.strict |= is_strict;
    Ok(arguments)
}

impl Invocation<'_> {
    pub fn build(&mut self, dispatch: Dispatcher) -> Fallible<()> {
        let Arguments { folder, set, wear, game, backdrop, vision, .. } = self.arguments;
        if !(set.is_empty()
            && wear.is_empty()
            && game.is_none()
            && backdrop.is_empty()
            && vision.is_none())
        {
            return Err(Diagnostic::error(
                "Give that flag to the commands in build.ron, and not to `build`.",
            ));
        }
        let here = std::env::current_dir().unwrap_or_default();
        let nearest = here.ancestors().find(|it| it.join(build_list::FILE_NAME).is_file());
        let found = WorkbenchFolder::locate(folder.as_deref().or(nearest), None);
        let list = found.build_list()?;
        // The list's paths start from its own folder.
        std::env::set_current_dir(found.root())
            .map_err(|cause| Place::from_path(found.root()).error(cause))?;
        let workbench = WorkbenchFolder::locate(Some(Path::new(".")), None);
        let (mut record, mut writers) = (workbench.build_record(), HashMap::new());
        record.commands.retain(|line, _| list.iter().any(|it| it.line == *line));
        let mut outcomes = BTreeMap::<_, Vec<&str>>::new();
        for listed in &list {
            let outcome = self.build_one(listed, &mut record, dispatch).unwrap_or_else(|error| {
                self.output.warn([error]);
                BuildOutcome::Failed
            });
            outcomes.entry(outcome).or_default().push(&listed.line);
            for path in record.commands.get(&listed.line).into_iter().flat_map(BuiltCommand::paths)
            {
                if let Some(other) =
                    writers.insert(path.clone(), &listed.line).filter(|it| **it != listed.line)
                {
                    self.output.warn([listed
                        .place
                        .error(format!("This writes {path}, and so does `{other}`. Change one."))]);
                }
            }
            // An interrupted build keeps what it has done.
            if outcome == BuildOutcome::Built {
                workbench.write_build_record(&record)?;
            }
        }
        let [built, skipped, failed] =
            [BuildOutcome::Built, BuildOutcome::Skipped, BuildOutcome::Failed]
                .map(|it| outcomes.remove(&it).unwrap_or_default());
        self.output.line(format!(
            "{} built, {} up to date, {} failed",
            built.len(),
            skipped.len(),
            failed.len()
        ));
        self.output.key("built", built);
        self.output.key("skipped", skipped);
        self.output.key("failed", failed);
        Ok(())
    }

    fn build_one(
        &mut self,
        listed: &ListedCommand,
        record: &mut BuildRecord,
        dispatch: Dispatcher,
    ) -> Fallible<BuildOutcome> {
        let arguments = &parse(listed, self.arguments.strict)?;
        let only = "A build runs only `render`, `board`, `compare`, `cast`, `study`, `sprite`, `meadow` and `export`.";
        let subjects = arguments
            .command
            .as_ref()
            .and_then(subjects_of)
            .ok_or_else(|| listed.place.error(only))?;
        let mut inner = Invocation {
            arguments,
            renderer: self.renderer,
            output: Output::new(true, arguments.strict),
        };
        let (inputs, last) = (inner.hash_inputs(&subjects), record.commands.get(&listed.line));
        let is_current = |last: &BuiltCommand| {
            inputs.as_ref() == Ok(&last.inputs)
                && !(arguments.strict && last.has_warnings)
                && last.has_its_outputs()
        };
        let is_skipped = last.is_some_and(is_current) && inner.output.stop_if_strict().is_ok();
        let result = inputs.and_then(|inputs| {
            if !is_skipped {
                print_message(&listed.line);
                last.into_iter().for_each(|last| inner.workbench(None).adopt_outputs(last));
                dispatch(&mut inner)?;
            }
            Ok(inputs)
        });
        let written = std::mem::take(&mut inner.output.written);
        let output = inner.output;
        let (worst, inputs) =
            (self.output.absorb(output), result.map_err(|error| error.or_at(&listed.place))?);
        Ok(match worst {
            Some(Severity::Error) => BuildOutcome::Failed,
            _ if is_skipped => BuildOutcome::Skipped,
            _ => {
                record.commands.insert(
                    listed.line.clone(),
                    BuiltCommand::new(inputs, &written, worst.is_some()),
                );
                BuildOutcome::Built
            }
        })
    }

    /// Returns a hash of all that this command reads.
    fn hash_inputs(&mut self, subjects: &[&String]) -> Fallible<String> {
        let mut inputs = BuildInputs::default();
        for name in subjects {
            let (subject, workbench) = (self.subject(name)?, self.workbench(Some(name)));
            inputs.add_subject(&subject);
            let (settings, workbench) =
                (&subject.session.settings, workbench.for_session(&subject.session));
            let shows_line_up = match &self.arguments.command {
                Some(CliCommand::Export(ExportCommand::Sprites(flags))) => {
                    flags.palette.iter().try_for_each(|path| inputs.add_file(path))?;
                    settings.pixels.sheet.line_up
                }
                Some(CliCommand::Meadow(flags)) => {
                    let mut settings = settings.clone();
                    flags.apply(&mut settings)?;
                    let ground = Ground::load(&workbench, &settings.meadow.ground)?.draft;
                    inputs.add_subject(&LoadedSubject::from_draft("", ground));
                    workbench
                        .load_company(&settings.meadow.company)
                        .0
                        .iter()
                        .for_each(|it| inputs.add_subject(it));
                    false
                }
                command => matches!(command, Some(CliCommand::Cast(_))),
            };
            for member in subject.session.line_up.iter().filter(|_| shows_line_up) {
                inputs.add_subject(&workbench.lined_up(&subject, member)?);
            }
        }
        Ok(inputs.hash())
    }
}
