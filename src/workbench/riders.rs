//! A *rider* is a session that is worn. It becomes a knob file that extends its figure, with its values as
//! the defaults, so takes and shared sessions carry it as they do any part.

use super::WorkbenchFolder;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, FigureFile, FileOrigin, built_in};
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
        let draft = Draft::new(&figure, &session.values);
        let changed = draft.knobs().filter(|(knob, value)| **value != knob.default);
        let defaults =
            changed.map(|(knob, value)| format!("        {}: {value},\n", quoted(&knob.name)));
        let file = format!(
            "(\n    version: 1,\n    extends: {},\n    worn: (rider: true),\n    wears: {},\n    \
             defaults: {{\n{}    }},\n)\n",
            quoted(&session.figure),
            on_one_line(&session.wears),
            String::from_iter(defaults),
        );
        let label = format!("{} (as a rider)", text.label);
        Ok(FigureFile { origin: FileOrigin::Folder, file: TextFile::new(label, &file) })
    }
}
