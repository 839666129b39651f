//! Keeping takes, comparing with them, and going back to them.

use super::state::Studio;
use crate::diagnostic::Fallible;
use crate::draft::changes::source_changes;
use crate::draft::{Draft, FileOrigin};
use crate::session::CompareSettings;
use crate::studio::model::BeforeChoice;

impl Studio {
    pub(super) fn compare(&mut self, comparing: CompareSettings) {
        self.document.session_mut().compare = Some(comparing);
    }

    /// Keeps the present, or its blend, as a take. Returns `name`, changed if it was in use.
    pub(super) fn keep_take(&mut self, name: &str) -> Fallible<String> {
        self.document.preview_code();
        let draft = self.view.working_draft(&self.document).map_or_else(|| self.draft(), Ok)?;
        let name = self.document.session_mut().add_take(name, &draft);
        self.panels.notices.set_status(format!("Kept “{name}”. Right-click a take to rename it."));
        Ok(name)
    }

    /// Sets the knobs to the blend.
    pub(super) fn keep_blend(&mut self) {
        if let Some(blended) = self.view.working_draft(&self.document) {
            self.document.set_all(&blended.values());
        }
        self.view.blend = None;
    }

    /// If a blend is on view, sets the knobs to it as an undo step of its own, and says so.
    pub(super) fn adopt_blend(&mut self) {
        let is_comparing = self.document.session().comparing().is_on;
        if self.view.blend.is_some() && self.view.shown_take.is_none() && is_comparing {
            self.keep_blend();
            self.document.record();
            let status = "The knobs now have the blend. Undo brings back what they had.";
            self.panels.notices.set_status(status.to_owned());
        }
    }

    /// Makes a take of another session or figure, unless there is one, so that a comparison with it is
    /// saved whole. Returns the take's name.
    fn keep_once(&mut self, name: String, other: &Draft) -> String {
        let session = self.document.session_mut();
        let is_kept = session.takes.iter().any(|it| it.name == name && it.draft == *other);
        if is_kept { name } else { session.add_take(&name, other) }
    }

    pub(super) fn set_before(&mut self, before: BeforeChoice) -> Fallible<()> {
        self.document.session_mut().before = match before {
            BeforeChoice::Defaults => None,
            BeforeChoice::Take(name) => Some(name),
            BeforeChoice::Session(name) => {
                let other = self.document.workbench.session(&name)?.draft;
                Some(self.keep_once(name, &other))
            }
            BeforeChoice::Figure(name) => {
                let other = self.document.workbench.figure(&name)?;
                Some(self.keep_once(name, &Draft::new(&other, &Default::default())))
            }
        };
        self.compare(CompareSettings { is_on: true, ..self.document.session().comparing() });
        Ok(())
    }

    /// Gives the present a take's figure, outfit and values. The take's code becomes unsaved text
    /// in each source that the folder has a file for.
    pub(super) fn work_from_take(&mut self, index: usize) {
        let document = &mut self.document;
        let Some(take) = document.session().takes.get(index).cloned() else { return };
        self.view.show_the_present();
        let kept = &take.draft.figure;
        document.session_mut().fold_shapes();
        document.session_mut().take_figure_of(&take.draft);
        document.reload();
        let differs = |draft: &Draft| !source_changes(draft, &take.draft).is_empty();
        // Typed code is about to be replaced, and undo cannot bring it back.
        if let Some(present) =
            document.draft().filter(|it| differs(it) && !document.code.is_empty())
        {
            document.session_mut().add_take("unsaved code", &present);
        }
        let sources = document.figure_on_disk().map(|it| it.sources.clone()).unwrap_or_default();
        for (path, on_disk) in sources.iter().filter(|(_, it)| it.origin == FileOrigin::Folder) {
            if let Some(kept) = kept.sources.get(path) {
                let path = document.workbench.source_path(path);
                document.code.set(&path, &on_disk.file.text, &kept.file.text);
            }
        }
        document.preview_code();
        document.set_all(&take.draft.values());
        // A clip whose file has changed or gone since is taken from the take.
        if document.draft().is_some_and(|now| now.keyed_clip() != take.draft.keyed_clip()) {
            document.set_all(&take.draft.holding_its_clips().values());
        }
        let remark = match document.draft() {
            Some(draft) if differs(&draft) => {
                " Its code differs in files that cannot be edited here, and stays in the take."
            }
            _ if !document.code.is_empty() => " Its code is in the code pane, unsaved.",
            _ => "",
        };
        self.panels.notices.set_status(format!("Working from “{}”.{remark}", take.name));
    }
}
