//! Everything that an artist can ask for.

use std::path::PathBuf;

use super::{Before, Question};
use crate::diagnostic::Place;
use crate::knob::{Value, Values};
use crate::render::Form;
use crate::session::{Comparing, Member};
use crate::view::Settings;

#[derive(Clone)]
pub enum Action {
    Do(Command),
    /// With `None`, the knob goes back to its default.
    Turn {
        knob: String,
        value: Option<Value>,
    },
    /// In place of all the session's.
    SetValues(Values),
    Wear(crate::knob::wearing::Wear),
    /// These are by the index among what the session wears.
    TakeOff(usize),
    MovePart {
        index: usize,
        to: String,
    },
    Lock {
        knob: String,
        is_locked: bool,
    },
    ForgetStray(String),
    Settings(Box<Settings>),
    Note(String),
    OpenFigure(String),
    OpenSession(String),
    /// A session of the line-up, which a shared session may carry.
    OpenLinedUp(String),
    /// A session or a reference picture.
    OpenFile(PathBuf),
    Duplicate(String),
    Trash(String),
    Ask(Question),
    /// `sure` once the artist has agreed to replace what is there.
    Answer {
        question: Question,
        text: String,
        sure: bool,
    },
    /// Though it loses work that the autosave could not keep.
    Regardless(Box<Action>),
    ShowTake(Option<usize>),
    WorkFromTake(usize),
    DeleteTake(usize),
    SetBefore(Before),
    Compare(Comparing),
    /// From 0, the before, to 1, the present.
    Blend(f32),
    KeepBlend,
    Scrub(f32),
    LineUp(Vec<Member>),
    Restore(PathBuf),
    Discard(PathBuf),
    GoTo(Place),
    OpenInEditor(PathBuf),
    Type {
        path: PathBuf,
        text: String,
    },
    /// Settles a clash between typed text and the file.
    Resolve {
        path: PathBuf,
        keep_typed: bool,
    },
}

impl Action {
    pub fn turn(knob: &str, value: impl Into<Option<Value>>) -> Self {
        Self::Turn { knob: knob.into(), value: value.into() }
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Do(command)
    }
}

/// What the menus offer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    NewFigure,
    CopyFigure,
    Open,
    Save,
    SaveAs,
    Revert,
    Share,
    UseFolderFiles,
    MakeDefaults,
    MakeKnob,
    ExportBoard,
    ExportComparison,
    CopySheet,
    ExportShader(Form),
    Mesh,
    Sprites,
    Ladder,
    Meadow,
    Quit,
    Undo,
    Redo,
    ResetAll,
    Search,
    Front,
    Side,
    Rear,
    ThreeQuarter,
    Frame,
    Grab,
    Ruler,
    FitToPicture,
    Vary,
    ClearLineUp,
    Blueprint,
    ShowRig,
    Play,
    WholeWindowBoard,
    Shelf,
    Code,
    Generated,
    Study,
    Reference,
    KeepTake,
    PinBefore,
    ToggleCompare,
    NextMode,
    AllTakes,
    Cancel,
}
