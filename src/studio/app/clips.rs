//! Carries out what changes the figure's clips: editing one, keeping it under a name, and importing others.

use std::path::Path;

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Draft, FileOrigin};
use crate::knob::keyed_clip::KeyedClip;
use crate::knob::{Value, name};
use crate::session::unused_name;
use crate::studio::panels::clip_import::ClipImportDialog;

/// The name of a clip that the session holds ends with this.
const EDITED: &str = "_edited";

impl Studio {
    fn play_clip(&mut self, value: Value) {
        if let Some(knob) = self.document.figure().and_then(|it| it.clip_knob()).cloned() {
            self.document.set(&knob, Some(value));
        }
        self.view.comment = None;
        self.view.show_the_present();
    }

    pub(super) fn edit_clip(&mut self, mut clip: KeyedClip) {
        clip.name = format!("{}{EDITED}", clip.name.trim_end_matches(EDITED));
        self.play_clip(Value::Clip(clip.into()));
    }

    /// Keeps a take before a clip that the session alone holds is replaced, unless a take has it already.
    pub(super) fn keep_edited_clip_as_a_take(&mut self) -> Fallible<()> {
        let Some(draft) = self.document.draft() else { return Ok(()) };
        let Some(value @ Value::Clip(_)) = draft.clip_value() else { return Ok(()) };
        if self.document.session().takes.iter().all(|take| take.draft.clip_value() != Some(value)) {
            let name = self.keep_take(&value.label())?;
            self.panels
                .notices
                .set_status(format!("Your edited clip is kept in the take “{name}”."));
        }
        Ok(())
    }

    /// Returns the name of the user's own clip that is being edited, or else one that is not in use.
    pub(super) fn suggested_clip_name(&self) -> String {
        let Some(draft) = self.document.draft() else { return String::new() };
        let playing = draft.clip_value().map(Value::plain).unwrap_or_default();
        let (source, all) = (playing.trim_end_matches(EDITED), draft.in_each_clip());
        match self.clip_warning(source) {
            Some(_) => source.into(),
            None => unused_name("my_clip", "_", |name| all.iter().any(|(own, _)| own == name)),
        }
    }

    /// Returns what to confirm before a clip is kept as `typed`, if the user has one of that name.
    pub(super) fn clip_warning(&self, typed: &str) -> Option<String> {
        let mut clips = self.document.figure()?.clips.iter();
        let (_, known) = clips.find(|(own, it)| {
            name::same(own, typed.trim()) && it.stored.origin == FileOrigin::Folder
        })?;
        Some(format!(
            "{} exists already, and every session that plays it will change. A copy is kept beside it as a .bak file.",
            known.stored.file.label
        ))
    }

    /// Writes the clip that is playing into the folder, and plays it from there.
    pub(super) fn keep_clip(&mut self, typed: &str) -> Fallible<()> {
        let draft = self.draft()?;
        let clip = draft
            .keyed_clip()
            .ok_or_else(|| Diagnostic::error("First pose the figure, with the Pose tool."))?;
        let mut all = draft.in_each_clip().into_iter().map(|(name, _)| name);
        let known = all.find(|own| name::same(own, typed) && !own.ends_with(EDITED));
        if known.is_some() && self.clip_warning(typed).is_none() {
            return Err(Diagnostic::error(format!(
                "The figure has a pose “{typed}” of its own. Choose another name."
            )));
        }
        self.add_clips(&[KeyedClip {
            name: known.unwrap_or_else(|| name::canonical(typed)),
            ..KeyedClip::clone(clip)
        }])
    }

    pub(super) fn add_clips(&mut self, clips: &[KeyedClip]) -> Fallible<()> {
        let (draft, workbench) = (self.draft()?, self.document.workbench.clone());
        let Some(first) = clips.first() else { return Ok(()) };
        if draft.keyed_clip().is_some_and(|playing| playing.keys != first.keys) {
            self.keep_edited_clip_as_a_take()?;
        }
        let figure = workbench.figure(&draft.figure.name)?;
        let owner = workbench.clip_owner(&figure, first);
        let (paths, report) = workbench.write_clips(&figure, &owner, clips)?;
        self.document.reload();
        // A shared session's own copy of a clip hides the folder's.
        let known = self.document.figure().and_then(|it| it.clips.get(&first.name));
        let is_found = known.is_some_and(|it| it.stored.origin == FileOrigin::Folder);
        self.play_clip(if is_found {
            Value::Text(first.name.clone())
        } else {
            Value::Clip(first.clone().into())
        });
        let message = match &paths[..] {
            [path] => format!("Wrote {}.", path.display()),
            paths => format!(
                "Wrote {} clips. Choose among them with the figure's Pose knob.",
                paths.len()
            ),
        };
        self.panels.notices.report_written(message, report);
        Ok(())
    }

    pub(super) fn open_animations(&mut self, path: &Path) -> Fallible<()> {
        let figure = self.document.workbench.figure(&self.document.session().figure)?;
        let draft = Draft::new(&figure, &[].into()).piece(0);
        self.panels.clip_import = Some(ClipImportDialog::open(&self.jobs, path, draft));
        Ok(())
    }
}
