//! The commands that write no picture: `new`, `knobs`, `check`, `save` and the shader exports.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use serde_json::json;

use super::args::{Arguments, SaveArgs, ShaderArgs, SharedFlag, ViewFlags, unused_warnings};
use super::progress::with_progress;
use super::{invocation::Invocation, output};
use crate::board::Look;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Draft, Figure};
use crate::export::ShaderExport;
use crate::knob::{KnobKind, name::label};
use crate::meadow::Ground;
use crate::pixel;
use crate::program::GlyphCanvas;
use crate::render::{Method, Quality, ShaderFormat, Shot};
use crate::text::one_line;
use crate::view::{Bounds, Camera, MeadowSettings};
use crate::workbench::{LoadedSubject, WorkbenchFolder};

impl Invocation<'_> {
    pub fn new_figure(&mut self, name: &str, from: Option<&str>, is_ground: bool) -> Fallible<()> {
        let workbench = self.workbench(None);
        let Arguments { set, wear, .. } = self.arguments;
        let given = [set.first().map(|_| SharedFlag::Set), wear.first().map(|_| SharedFlag::Wear)];
        let product = "a new figure's files, though `save` keeps it in a session";
        self.output.warn(unused_warnings(given.into_iter().flatten().collect(), &[], product));
        let written = if is_ground {
            let usual = MeadowSettings::default().ground;
            let original = Ground::load(&workbench, from.unwrap_or(&usual))?;
            self.output.stop_if_strict()?;
            workbench.new_ground(name, &original.draft.figure)?
        } else {
            let original = from.map(|name| figure_to_copy(&workbench, name)).transpose()?;
            self.output.warn(original.iter().flat_map(|figure| figure.file_warnings()));
            self.output.stop_if_strict()?;
            workbench.new_figure(name, original.as_deref())?
        };
        let files: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
        files.iter().for_each(|file| self.output.line(file));
        self.output.key("files", files);
        Ok(())
    }

    pub fn knobs(&mut self, subject: &str) -> Fallible<()> {
        let subject = self.stored_subject(subject)?;
        let stored = subject.draft.clone();
        let draft = self.with_overrides(subject)?.draft;
        self.check_fit(&stored, &draft)?;
        let width = draft.knobs().map(|(knob, _)| knob.name.chars().count()).max().unwrap_or(0);
        let (mut listed, mut group) = (Vec::new(), None);
        for (knob, value) in draft.knobs() {
            if group.replace(&knob.group) != Some(&knob.group) {
                self.output.line(&knob.group);
            }
            let (kind, span, unit) = (&knob.kind, knob.kind.span(), knob.kind.unit());
            let options =
                if let KnobKind::Choice { options } = kind { Some(options) } else { None };
            let range = span.map(|span| format!("{} to {} {unit}", span.min, span.max));
            let range = range.or(options.map(|options| options.join(", "))).unwrap_or_default();
            let mark = if *value == knob.default { ' ' } else { '*' };
            let is_renamed = knob.label != label(&knob.name);
            let shown_as =
                if is_renamed { format!("“{}”", one_line(&knob.label)) } else { String::new() };
            let line =
                format!(" {mark}{:width$}  {:10} {range:20} {shown_as}", knob.name, value.brief());
            self.output.line(line.trim_end());
            let is_whole = matches!(knob.kind, KnobKind::Integer { .. });
            let end = |end: f64| if is_whole { json!(end as i32) } else { json!(end) };
            listed.push(json!({
                "name": knob.name,
                "label": knob.label,
                "kind": knob.kind.name(),
                "value": output::value(value),
                "default": output::value(&knob.default),
                "min": span.map(|span| end(span.min)),
                "max": span.map(|span| end(span.max)),
                "options": options,
                "group": knob.group,
            }));
        }
        self.output.key("knobs", listed);
        Ok(())
    }

    pub fn check(&mut self, subjects: &[String], view: &ViewFlags) -> Fallible<()> {
        let mut figures = Vec::new();
        let named = subjects.iter().map(|name| (name.clone(), self.stored_subject(name)));
        let mut loaded: Vec<_> = named.collect();
        if subjects.is_empty() {
            loaded = everything_in(&self.workbench(None));
            self.check_grounds();
            let workbench = self.workbench(None);
            for game in workbench.names_in("games").iter().map(|name| workbench.game(name)) {
                self.output.warn(game.map_or_else(|error| vec![error], |(_, warnings)| warnings));
            }
        }
        for (name, subject) in loaded {
            let measured = subject.and_then(|subject| self.check_subject(subject, view));
            let Ok(bounds) = measured.map_err(|error| self.output.warn([error])) else { continue };
            let size = |Vec3 { x, y, z }| format!("{x:.3} × {y:.3} × {z:.3} m");
            let size = bounds.map_or("empty".into(), |bounds| size(bounds.size_m()));
            self.output.line(format!("{name}: {size}"));
            // Adding 0 changes -0 into 0.
            let rounded = |metres: f32| (f64::from(metres) * 1e5).round() / 1e5 + 0.0;
            let min_m = bounds.map(|bounds| bounds.min_m.to_array().map(rounded));
            let max_m = bounds.map(|bounds| bounds.max_m.to_array().map(rounded));
            figures.push(json!({ "name": name, "min_m": min_m, "max_m": max_m }));
        }
        self.output.key("figures", figures);
        Ok(())
    }

    /// Compiles a subject for every back end and runs all of its code once. Returns its bounds.
    fn check_subject(
        &mut self,
        subject: LoadedSubject,
        view: &ViewFlags,
    ) -> Fallible<Option<Bounds>> {
        let LoadedSubject { draft, mut session, .. } = self.with_overrides(subject)?;
        view.apply(&mut session.settings);
        let look = Look::new(&session.settings, &draft.figure);
        for method in [Method::Live, Method::Folded] {
            self.output.warn(self.renderer.check_back_ends(&draft, method)?.report.warnings);
        }
        let doing = format!("Checking {}", draft.figure.name);
        let measured =
            with_progress(&doing, |_| self.renderer.measure(&draft, Method::Folded, look.phase))?;
        self.output.warn(measured.report.warnings);
        // Measuring calls neither the painter nor the glyph, so small pictures try those.
        let size_px = UVec2::splat(32);
        let shot = look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px);
        let shot = Shot { quality: Quality::OneSample, ..shot };
        self.renderer.draw(&draft, Method::Folded, &shot)?;
        let (Look { angles, phase, .. }, layout) = (look, measured.report.layout.as_deref());
        let px_per_m = 8.0 / pixel::measure_m(&draft, layout, &measured.product);
        let (is_dot, is_over_render) = (false, false);
        let canvas = GlyphCanvas { angles, phase, size_px: 8, px_per_m, is_dot, is_over_render };
        self.renderer.glyph(&draft, Method::Folded, canvas)?;
        Ok(measured.product.bounds)
    }

    pub fn save(&mut self, flags: &SaveArgs) -> Fallible<()> {
        let mut subject = self.stored_subject(&flags.subject)?;
        if flags.pin {
            subject.session.pin(&subject.draft);
        }
        let stored = subject.draft.clone();
        let LoadedSubject { mut session, draft, .. } = self.with_overrides(subject)?;
        self.check_fit(&stored, &draft)?;
        flags.board.apply(&mut session.settings)?;
        self.warn_of_unused_staging(
            &[SharedFlag::Vision],
            "a session, whose backdrops are its game's",
        );
        let mut reopened = session.settings.clone();
        reopened.follow(session.settings.game.clone());
        reopened.board.backdrops.clone_from(&session.settings.board.backdrops);
        if (&reopened.board, reopened.light) != (&session.settings.board, session.settings.light) {
            let cause = "The session's game decides some of what these flags set. They are saved, and \
                         apply whenever the session has no game.";
            self.output.warn([Diagnostic::warning(cause)]);
        }
        session.follows_defaults |= flags.follow_defaults;
        session.note = flags.note.clone().unwrap_or(session.note);
        self.write_session(&flags.output, &session.with_all_values(&draft))
    }

    /// Fails if a part that `--wear` has put on the `stored` figure does not fit it. These commands draw
    /// nothing, so they go on with a figure that is broken anyway.
    fn check_fit(&mut self, stored: &Draft, dressed: &Draft) -> Fallible<()> {
        if self.arguments.wear.is_empty() {
            return Ok(());
        }
        match self.renderer.lay_out(dressed, 0.0) {
            Err(misfit) if self.renderer.lay_out(stored, 0.0).is_ok() => Err(misfit.into()),
            _ => Ok(()),
        }
    }

    pub fn export_shader(&mut self, flags: &ShaderArgs, language: ShaderFormat) -> Fallible<()> {
        let mut subject = self.subject(&flags.subject)?;
        flags.view.apply(&mut subject.session.settings);
        let used = [SharedFlag::Phase, SharedFlag::Yaw, SharedFlag::Pitch];
        let used = if language == ShaderFormat::Shadertoy { &used[..] } else { &used[..1] };
        self.output.warn(unused_warnings(flags.view.given(), used, "this shader"));
        self.warn_of_unused_staging(&[], "this shader");
        self.export(ShaderExport { subject: &subject, language }, &flags.output).map(drop)
    }
}

/// Loads the figure `name`. If that names a session, the error says which figure to copy.
fn figure_to_copy(workbench: &WorkbenchFolder, name: &str) -> Fallible<Arc<Figure>> {
    workbench.figure(name).map_err(|error| match workbench.subject(name) {
        Ok(session) => Diagnostic::error(format!(
            "`{name}` is a session of the figure `{}`. Copy that figure, or copy the session with `save`.",
            session.draft.figure.name
        )),
        Err(_) => error,
    })
}

/// Loads the folder's own figures and sessions, or the built-in ones if it has none.
fn everything_in(workbench: &WorkbenchFolder) -> Vec<(String, Fallible<LoadedSubject>)> {
    let (mut figures, mut sessions) = (workbench.names_in("knobs"), workbench.names_in("sessions"));
    if figures.is_empty() && sessions.is_empty() {
        (figures, sessions) = (workbench.figure_names(), workbench.session_names());
    }
    let figures = figures.into_iter().map(|name| (name.clone(), workbench.figure_subject(&name)));
    let sessions = sessions.into_iter().map(|name| (name.clone(), workbench.session(&name)));
    figures.chain(sessions).collect()
}
