//! A *rider* is a session that is worn. It becomes a knob file that extends its figure, with its values as
//! the defaults, so takes and shared sessions carry it as they do any part.

use super::WorkbenchFolder;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, FigureFile, FileOrigin, built_in};
use crate::knob::shape::Shape;
use crate::knob::shape_file;
use crate::limits;
use crate::ron_file::{on_one_line, quoted};
use crate::session::Session;
use crate::text::TextFile;

thread_local! {
    /// The sessions that this thread is making riders of, outermost first.
    static RIDING: std::cell::RefCell<Vec<String>> = const { std::cell::RefCell::new(Vec::new()) };
}

impl WorkbenchFolder {
    /// Returns the knob file that stands for the workbench's or the built-in session `name`.
    pub(super) fn rider_file(&self, name: &str) -> Fallible<FigureFile> {
        let path = self.session_path(name);
        let text = match built_in::text(&format!("sessions/{name}.ron")) {
            Some(text) if !path.exists() => text,
            _ => TextFile::read(&path, limits::SESSION_BYTES)?,
        };
        let mut session = Session::parse(&text)?.session;
        self.load_game_of(&mut session);
        if RIDING
            .with_borrow(|names| names.iter().any(|it| it == name) || names.len() > limits::PARTS)
        {
            return Err(text
                .whole()
                .error(format!("`{name}` wears itself, or a session that does.")));
        }
        RIDING.with_borrow_mut(|names| names.push(name.into()));
        let figure = self.dressed(&session.figure, &session.wears);
        RIDING.with_borrow_mut(Vec::pop);
        let figure = figure.map_err(|error| error.or_at(&text.whole()))?;
        if let Some((_, error)) = figure.outfit.refused.first() {
            return Err(error.clone().or_at(&text.whole()));
        }
        session.fold_shapes();
        let file = extending_file(
            &Draft::new(&figure, &session.values),
            &session.shapes,
            &["worn: (rider: true)".into()],
        );
        let label = format!("{} (as a rider)", text.label);
        Ok(FigureFile { origin: FileOrigin::Folder, file: TextFile::new(label, &file) })
    }
}

/// Returns the text of a knob file that extends the figure of `draft`, with its parts, its values as the defaults,
/// these `shapes`, and `more` fields.
pub(super) fn extending_file(draft: &Draft, shapes: &[Shape], more: &[String]) -> String {
    let (figure, outfit) = (&draft.figure, &draft.figure.outfit);
    let count =
        outfit.shapes.iter().find(|it| it.is_added).map_or(figure.knobs.len(), |it| it.first_knob);
    let changed = draft.knobs().take(count).filter(|(knob, value)| **value != knob.default);
    let defaults = String::from_iter(
        changed.map(|(knob, value)| format!("        {}: {value},\n", quoted(&knob.name))),
    );
    let mut fields = vec!["version: 1".into(), format!("extends: {}", quoted(&figure.name))];
    fields.extend_from_slice(more);
    fields.extend(
        (!outfit.added.is_empty()).then(|| format!("wears: {}", on_one_line(&outfit.added))),
    );
    fields.extend((!defaults.is_empty()).then(|| format!("defaults: {{\n{defaults}    }}")));
    fields.extend((!shapes.is_empty()).then(|| shape_file::to_ron(shapes, 1)));
    format!("(\n{})\n", String::from_iter(fields.iter().map(|field| format!("    {field},\n"))))
}
