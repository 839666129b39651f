//! Everything that the user can ask for. Panels and pages make actions, and `app` carries them out.

use std::path::PathBuf;

use super::{BeforeChoice, Page, Question, ToolSwitch};
use crate::diagnostic::Place;
use crate::knob::keyed_clip::KeyedClip;
use crate::knob::shape::Shape;
use crate::knob::{Value, Values};
use crate::render::ShaderFormat;
use crate::session::{CompareSettings, LineUpMember};
use crate::shaping::ShapeBrush;
use crate::view::{Angles, Backdrop, Game, Settings};

#[derive(Clone)]
pub enum Action {
    Do(Command),
    /// Sets the knob of this name. `None` resets it to its default.
    SetKnob(String, Option<Value>),
    /// Replaces all of the session's knob values.
    SetValues(Values),
    /// Plays this clip, which the session then holds until it is kept under a name.
    EditClip(Box<KeyedClip>),
    /// Writes these clips into the folder, and plays the first.
    AddClips(Vec<KeyedClip>),
    Wear(crate::knob::wearing::Wear),
    /// Takes off the part at this index among those that the session wears.
    TakeOff(usize),
    /// Moves the part at this index to the socket, bone or landmark of this name.
    MovePart(usize, String),
    /// Replaces the session's shapes, and the values of their knobs.
    EditShapes(Vec<Shape>),
    /// Adds these shapes, under names that are not in use, and selects them.
    AddShapes(Vec<Shape>),
    /// Selects the session's shapes of these names.
    SelectShapes(Vec<String>),
    /// Chooses what the Shape tool makes at the next click. With `None`, it selects.
    ChooseBrush(Option<ShapeBrush>),
    Lock {
        knob: String,
        is_locked: bool,
    },
    /// Removes the value of this name, which the session holds and no knob can use.
    ForgetUnusedValue(String),
    Settings(Box<Settings>),
    /// Follows the game of this name, or none.
    ChooseGame(Option<String>),
    /// Replaces the game that the session follows.
    EditGame(Box<Game>),
    /// Makes a colour knob follow a swatch. With `None`, it keeps its colour and follows none.
    FollowSwatch {
        knob: String,
        swatch: Option<String>,
    },
    AddBackdrop(Backdrop),
    /// Stands every cell on the backdrop with this index, or each on its worst.
    ShowBackdrop(Option<usize>),
    /// Turns to the view of the comment with this index.
    ShowComment(usize),
    DeleteComment(usize),
    /// Replaces the session's note.
    Note(String),
    OpenFigure(String),
    OpenSession(String),
    /// Opens a session of the line-up, which may be one that a shared session carries.
    OpenLinedUp(String),
    /// Does the same on the Cast page, and lines up beside that session the rest of this one's line-up.
    OpenInCast(String),
    /// Opens a session, a picture, a palette, animations or the comments from a review page.
    OpenFile(PathBuf),
    /// Copies the session of this name.
    Duplicate(String),
    /// Moves the session of this name to the system's trash.
    Trash(String),
    /// Opens the dialog with this question.
    Ask(Question),
    /// Acts on what was typed in the dialog. `sure` is set once the user has confirmed a warning.
    Answer {
        question: Question,
        text: String,
        sure: bool,
    },
    /// Carries out an action although it loses work that the autosave could not keep.
    Force(Box<Action>),
    /// Shows the take at this index. `None`, or the take that is on show, shows the present.
    ShowTake(Option<usize>),
    /// Gives the present the figure, the values and the code of the take at this index.
    WorkFromTake(usize),
    DeleteTake(usize),
    SetBefore(BeforeChoice),
    Compare(CompareSettings),
    /// Shows a blend from 0, the before, to 1, the present.
    Blend(f32),
    /// Sets the knobs to the blend that is on show.
    KeepBlend,
    /// Stops a fit to the reference picture, and leaves the knobs as they were.
    CancelFit,
    /// Pauses the animation at this phase.
    Scrub(f32),
    /// Replaces the members of the line-up.
    LineUp(Vec<LineUpMember>),
    /// Opens the unsaved work in this autosave file.
    Restore(PathBuf),
    /// Deletes this autosave file.
    Discard(PathBuf),
    /// Shows a place in the code pane or, if it is in none of the figure's files, opens its file in an editor.
    GoTo(Place),
    OpenInEditor(PathBuf),
    /// Replaces a source's unsaved text with what the code pane now holds.
    EditSource {
        path: PathBuf,
        text: String,
    },
    /// Adds a source to the knob file of this figure.
    ListSource {
        figure: String,
        source: crate::draft::SourcePath,
    },
    PickSpot(Option<std::sync::Arc<super::PickedSpot>>),
    /// Brings the picked spot up to date with the figure, if one is still picked.
    RetraceSpot(std::sync::Arc<super::PickedSpot>),
    TintLine(super::LabelledLine),
    ToggleTint,
    /// Settles a conflict between a source's unsaved text and its file.
    ResolveConflict {
        path: PathBuf,
        keep_typed: bool,
    },
}

impl Action {
    /// Selects the shape `name`. If the click `adds`, the shape joins or leaves those that are `selected`.
    pub fn select_shape(selected: &[String], name: &str, adds: bool) -> Self {
        let mut names = Vec::from_iter(selected.iter().filter(|it| adds && *it != name).cloned());
        names.extend((!adds || names.len() == selected.len()).then(|| name.into()));
        Self::SelectShapes(names)
    }

    pub fn set_knob(knob: &str, value: impl Into<Option<Value>>) -> Self {
        Self::SetKnob(knob.into(), value.into())
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Do(command)
    }
}

/// An action that has a name, and so can have a menu item and a key. Those are in
/// `widgets::commands`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    NewFigure,
    CopyFigure,
    Open,
    Save,
    SaveAs,
    Revert,
    /// Writes the session with every file that it needs inside it.
    Share,
    /// Makes a shared session use the workbench's files in place of the copies that it carries.
    UseFolderFiles,
    /// Writes the knobs' values into the knob file, as their defaults.
    MakeDefaults,
    /// Switches whether a save leaves out the knobs that are at their defaults.
    FollowDefaults,
    /// Switches whether each export is added to the build list.
    ListExports,
    /// Turns the literal that is selected in the code pane into a knob.
    MakeKnob,
    ExportBoard,
    ExportComparison,
    /// Writes a web page on which anyone can see the figure, and comment on it.
    ExportReview,
    OpenComments,
    ImportClips,
    /// Marks on the board where the outline is lost, or stops doing so.
    LostOutline,
    /// Copies a picture of the board, or of the comparison if that is on, to the clipboard.
    CopySheet,
    ExportShader(ShaderFormat),
    Quit,
    Undo,
    Redo,
    ResetAll,
    Search,
    /// Shows this page or, if it is on show, the figure's.
    TogglePage(Page),
    /// Switches this viewport tool on, or off if it is on.
    Tool(&'static ToolSwitch),
    View(NamedView),
    /// Resets the zoom and the pan, so that the figure fills the viewport.
    Frame,
    FitToPicture,
    ClearLineUp,
    Orthographic,
    /// Switches the board between viewing distances and the ladder of sprite sizes.
    Ladder,
    ShowRig,
    Play,
    Code,
    GeneratedCode,
    ChooseReference,
    KeepTake,
    /// Keeps the present as a take, and makes that the before.
    PinBefore,
    ToggleCompare,
    /// Switches the comparison on or, if it is on, goes to its next mode.
    NextMode,
    /// Shows or hides every take on the board.
    AllTakes,
    /// Stops the exports, the fit and the study that are running.
    Cancel,
}

/// A view of the figure with no pitch. Each discriminant is its yaw in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NamedView {
    Front = 0,
    ThreeQuarter = 35,
    Side = 90,
    Rear = 180,
}

impl NamedView {
    pub fn angles(self) -> Angles {
        Angles { yaw_deg: f32::from(self as u8), pitch_deg: 0.0 }
    }
}
