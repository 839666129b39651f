//! The studio's data, with nothing that draws.
//!
//! The `Document` is the user's work: the open session, its figure, any typed code and the undo
//! history. `Recovery` autosaves it. The `ViewState` is how it is being viewed, and is never saved.
//! An `Action` is a request to change either, and a `Question` is what the dialog asks.

mod action;
mod document;
mod edits;
mod history;
mod last_opened;
mod question;
mod recovery;
mod same_path;
mod view_state;

pub use action::{Action, Command, NamedView};
pub use document::{Document, Start};
pub use edits::CodeEdits;
pub use last_opened::{LastOpened, Reopenable};
pub use question::{ExportKind, Question, SelectedLiteral};
pub use recovery::{Orphan, Recovery, Unsaved};
pub use same_path::is_same_place;
pub use view_state::{BeforeChoice, KnobHighlights, Page, SubjectId, ToolSwitch, ViewState};
