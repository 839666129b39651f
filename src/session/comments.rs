//! The comments that a reader pins on a review page. The page saves them as JSON, and a session keeps
//! them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Session;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::text::TextFile;

/// The version of a comments file.
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    #[serde(default)]
    pub author: String,
    pub text: String,
    pub view: CommentView,
    /// Where the pin is, in the figure's own space. It lies on the plane through the figure's middle
    /// that faces the camera.
    pub point_m: Vec3,
}

/// What a picture of the review page shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommentView {
    /// The name of the figure or the session.
    pub subject: String,
    pub picture: ReviewPicture,
    pub yaw_deg: f32,
    pub pitch_deg: f32,
    pub phase: f32,
    /// The option of the figure's clip knob, if the picture is a frame of a clip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<String>,
    /// The distance, if the picture is a cell of the board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distance_m: Option<f32>,
}

/// The part of the review page that a picture is in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReviewPicture {
    Before,
    After,
    Turntable,
    Board,
    Clip,
}

#[derive(Deserialize)]
struct CommentsVersion {
    maquette_comments: Option<u32>,
}

#[derive(Deserialize)]
struct CommentsFile {
    comments: Vec<Comment>,
}

impl Comment {
    /// Reads the file that a review page has saved.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn read_all(file: &TextFile) -> Fallible<Vec<Self>> {
        let refuse = |cause: serde_json::Error| {
            let lines = file.text.split_inclusive('\n').take(cause.line().saturating_sub(1));
            let offset = lines.map(str::len).sum::<usize>() + cause.column().saturating_sub(1);
            let place = file.place(file.text.floor_char_boundary(offset));
            let cause = cause.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            place.error(format!("These are not the comments that a review page saves: {cause}."))
        };
        let CommentsVersion { maquette_comments } =
            serde_json::from_str(&file.text).map_err(refuse)?;
        let advice = "These are not the comments that a review page saves. Choose the file that its \
                      button Save comments makes.";
        let maquette_comments = maquette_comments.ok_or_else(|| file.whole().error(advice))?;
        if maquette_comments > VERSION {
            let advice = "These comments are from a newer Maquette. Update Maquette to open them.";
            return Err(file.whole().error(advice));
        }
        Ok(serde_json::from_str::<CommentsFile>(&file.text).map_err(refuse)?.comments)
    }

    fn check(&self) -> Fallible<()> {
        let CommentView { yaw_deg, pitch_deg, phase, distance_m, .. } = self.view;
        let mut numbers = [yaw_deg, pitch_deg, phase].into_iter().chain(distance_m);
        if !numbers.all(f32::is_finite) || !self.point_m.is_finite() {
            return Err(Diagnostic::error("Every number in a comment must be finite."));
        }
        let texts =
            [&self.author, &self.text, &self.view.subject].into_iter().chain(&self.view.clip);
        let most = limits::COMMENT_CHARACTERS;
        match texts.map(|text| text.chars().count()).find(|&count| count > most) {
            Some(count) => Err(Diagnostic::error(format!(
                "A comment may have {most} characters, and one has {count}."
            ))),
            None => Ok(()),
        }
    }
}

impl Session {
    /// Keeps a comment, unless the session has it already.
    pub fn add_comment(&mut self, comment: Comment) -> Fallible<()> {
        comment.check()?;
        if self.comments.contains(&comment) {
            return Ok(());
        }
        if self.comments.len() == limits::COMMENTS {
            let most = limits::COMMENTS;
            return Err(Diagnostic::error(format!("A session has room for {most} comments.")));
        }
        self.comments.push(comment);
        Ok(())
    }
}
