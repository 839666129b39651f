//! The studio's data, with nothing that draws.
//!
//! The `Document` is the user's work: the open session, its figure, any typed code and the undo
//! history. `Recovery` autosaves it. The `ViewState` is how it is being viewed, and is never saved.
//! An `Action` is a request to change either, and a `Question` is what the dialog asks.
//!
//! Terms:
//!
//! - The *workbench* is the user's folder of figures and sessions. The *shelf* is the page that
//!   lists its sessions and the autosaved work.
//! - A *session* is a saved file of knob values, settings and takes for one figure. A shared
//!   session *carries* copies of the files that it needs.
//! - A *draft* is a figure with a value for every knob. The *present* is the draft that is being
//!   edited, and a *take* is a named copy of a draft, code included.
//! - The *before* is the take, or the figure's defaults, that the present is compared with.
//! - The *board* shows the figure at the sizes at which a player sees it. The *line-up* is the
//!   other sessions and variations that stand beside it there.

mod action;
mod document;
mod edits;
mod history;
mod last_opened;
mod picked;
mod question;
mod recovery;
mod same_path;
mod view_state;

pub use action::{Action, Command, NamedView};
pub use document::{CodeFile, Document, Start};
pub use edits::CodeEdits;
pub use last_opened::{LastOpened, Reopenable};
pub use picked::{LabelledLine, PickedSpot};
pub use question::{ExportKind, Question, SelectedLiteral};
pub use recovery::{Orphan, Recovery, Unsaved};
pub use same_path::is_same_place;
pub use view_state::{
    BeforeChoice, KnobHighlights, Page, SubjectId, ToolPanel, ToolSwitch, ViewState,
};
