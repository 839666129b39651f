//! Takes in the comments from a review page, and turns to the view of each.

use std::path::Path;

use super::state::Studio;
use crate::diagnostic::Fallible;
use crate::limits;
use crate::session::Comment;
use crate::studio::model::Page;
use crate::text::TextFile;
use crate::view::Angles;

impl Studio {
    /// Adds all of a file's comments to the session, or none. Of a page with several figures, it adds those
    /// on this one.
    pub(super) fn open_comments(&mut self, path: &Path) -> Fallible<()> {
        let file = TextFile::read(path, limits::TEXT_BYTES)?;
        let mut comments = Comment::read_all(&file)?;
        let (name, all) = (self.document.name().to_owned(), comments.len());
        // A figure may have been saved as a session since its page was sent.
        let is_named = |subject: &str| comments.iter().any(|it| it.view.subject == subject);
        let own = if is_named(&name) { name } else { self.document.session().figure.clone() };
        let others = Vec::from_iter(comments.extract_if(.., |it| it.view.subject != own));
        let is_lost = |name: &String| {
            let workbench = &self.document.workbench;
            !workbench.session_names().contains(name) && !workbench.figure_names().contains(name)
        };
        let others = match others.first() {
            // Comments on a session that has been renamed or deleted have no better place.
            Some(_) if comments.is_empty() && others.iter().all(|it| is_lost(&it.view.subject)) => {
                std::mem::replace(&mut comments, others)
            }
            Some(Comment { view, .. }) if comments.is_empty() => {
                let advice = format!("These comments are on {}. Open that first.", view.subject);
                return Err(file.whole().error(advice));
            }
            _ => others,
        };
        let mut session = self.document.session().clone();
        let first = session.comments.len();
        for comment in comments {
            session.add_comment(comment).map_err(|error| error.or_at(&file.whole()))?;
        }
        let added = session.comments.len() - first;
        *self.document.session_mut() = session;
        let mut status = format!("Added {added} of the file's {all} comments.");
        if let Some(other) = others.first() {
            status += &format!(" Open {} and drop the file again for more.", other.view.subject);
        }
        self.panels.notices.set_status(status);
        self.show_comment(first);
        Ok(())
    }

    pub(super) fn show_comment(&mut self, index: usize) {
        let Some(Comment { view: seen, .. }) = self.document.session().comments.get(index).cloned()
        else {
            return;
        };
        let view = &mut self.document.session_mut().settings.view;
        view.turn_to(Angles {
            yaw_deg: seen.yaw_deg,
            pitch_deg: seen.pitch_deg.clamp(-89.0, 89.0),
        });
        (view.phase, view.zoom, view.pan_m) = (seen.phase.rem_euclid(1.0), 1.0, [0.0; 3]);
        (self.view.comment, self.view.page, self.view.is_playing) =
            (Some(index), Page::Figure, false);
        self.view.show_the_present();
    }
}
