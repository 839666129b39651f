//! How the work is being viewed. None of this is saved, or undone by undo.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Document, LabelledLine, PickedSpot};
use crate::board::compare::BoardScales;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, changes};
use crate::knob::{self, Value};
use crate::session::{LineUpMember, Take};
use crate::view::Settings;
use crate::workbench::LoadedSubject;

/// What fills the middle of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::VariantArray)]
pub enum Page {
    #[default]
    Figure,
    /// The board alone, in the whole window.
    Board,
    Shelf,
    /// The ranking of the knobs by how much they show.
    Study,
    /// Which figures a player would confuse, and what would mend that or a lost outline.
    Cast,
    Vary,
    Sprites,
    Mesh,
    /// Herds of figures on a pixel-art landscape.
    Meadow,
}

/// Which draft a picture is of. A take and a member of the line-up are known by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubjectId {
    /// The present.
    Now,
    Before,
    Take(usize),
    LinedUp(usize),
}

/// What the user can choose as the before. A take, a session and a figure are known by their names.
#[derive(Clone)]
pub enum BeforeChoice {
    Defaults,
    Take(String),
    Session(String),
    Figure(String),
}

/// How a viewport tool is switched on and off. Each tool's own file declares its switch.
#[derive(Debug, PartialEq)]
pub struct ToolSwitch {
    /// The text of its menu item and its tooltip.
    pub label: &'static str,
    /// The text of its button above the viewport, if it has one there.
    pub button: Option<&'static str>,
    pub key: Option<egui::Key>,
    /// Whether the tool leaves locked knobs alone, so that the padlocks show while it is on.
    pub heeds_locks: bool,
    /// What else shows while the tool is on.
    pub panel: Option<ToolPanel>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolPanel {
    Timeline,
    /// The sidebar's list of shapes.
    Shapes,
}

/// The knobs that a viewport tool points out in the sidebar.
#[derive(Default, PartialEq)]
pub struct KnobHighlights {
    /// How strongly each knob is highlighted, up to 1, by its name.
    pub strengths: HashMap<String, f32>,
    /// The knob that the sidebar should scroll to.
    pub revealed: Option<String>,
}

#[derive(Default)]
pub struct ViewState {
    pub page: Page,
    pub shows_code: bool,
    pub picked: Option<Arc<PickedSpot>>,
    /// The line whose work is tinted on the figure, until the code or a knob is changed.
    pub tinted_line: Option<LabelledLine>,
    pub hides_tint: bool,
    /// The viewport tool that is switched on.
    pub tool: Option<&'static ToolSwitch>,
    /// The index of the take that is shown in place of the present.
    pub shown_take: Option<usize>,
    /// The blend that is shown, from 0, the before's values, up to 1, the present ones.
    pub blend: Option<f32>,
    /// Whether every take stands on the board.
    pub all_takes: bool,
    /// The line-up's sessions as they were read from their files, by name.
    lined_up: HashMap<String, Fallible<LoadedSubject>>,
    pub is_playing: bool,
    /// The animation's phase, from 0 to 1, when it was last not playing.
    pub resting_phase: f32,
    pub shows_rig: bool,
    /// Whether each export is added to the build list.
    pub lists_exports: bool,
    pub wants_orthographic: bool,
    /// Whether the board shows the ladder of sprite sizes, and not the viewing distances.
    pub shows_ladder: bool,
    /// Whether the board marks the lost outline. Until the artist chooses, it does on a backdrop.
    pub marks_lost_outline: Option<bool>,
    /// The index of the backdrop that every cell stands on. With `None`, each stands on its worst.
    pub backdrop: Option<usize>,
    /// The index of the comment that was last chosen.
    pub comment: Option<usize>,
    /// The names of the selected shapes. The last has the handles.
    pub selected_shapes: Vec<String>,
    /// What the Shape tool makes at the next click.
    pub brush: Option<crate::shaping::ShapeBrush>,
}

impl ViewState {
    /// Forgets all that belonged to the work that was open before.
    pub fn reset_for_new_work(&mut self) {
        (self.shown_take, self.blend, self.all_takes, self.tool) = (None, None, false, None);
        (self.backdrop, self.comment, self.selected_shapes, self.brush) = Default::default();
        (self.picked, self.tinted_line) = (None, None);
    }

    pub fn shows(&self, panel: ToolPanel) -> bool {
        self.tool.is_some_and(|tool| tool.panel == Some(panel))
    }

    pub fn show_the_present(&mut self) {
        (self.shown_take, self.blend) = (None, None);
    }

    pub fn board_scales(&self) -> BoardScales {
        if self.shows_ladder { BoardScales::Pixels } else { BoardScales::Distances }
    }

    /// Returns the settings with the phase held still. A job that outlasts a frame needs these,
    /// since a playing animation would otherwise restart it for ever.
    pub fn steady_settings(&self, document: &Document) -> Settings {
        let mut settings = document.session().settings.clone();
        if self.is_playing {
            settings.view.phase = self.resting_phase;
        }
        settings
    }

    /// Whether the view is orthographic, which lasts only while the figure is seen from the side.
    pub fn is_orthographic(&self, document: &Document) -> bool {
        let view = &document.session().settings.view;
        self.wants_orthographic && (view.yaw_deg, view.pitch_deg) == (Some(90.0), Some(0.0))
    }

    /// Forgets the line-up's sessions, so that their files are read again.
    pub fn invalidate(&mut self) {
        self.lined_up.clear();
    }

    /// Reads the sessions that are new in the line-up.
    pub fn read_line_up(&mut self, document: &Document) {
        for member in document.session().line_up.iter().filter(|member| member.values.is_none()) {
            let read = || document.workbench.linked_session(&member.name);
            self.lined_up.entry(member.name.clone()).or_insert_with(read);
        }
    }

    /// Returns the draft of a member of the line-up, or `None` until its session has been read.
    pub fn draft_of(&self, member: &LineUpMember, document: &Document) -> Option<Fallible<Draft>> {
        match &member.values {
            Some(values) => Some(Ok(Draft::new(&document.draft()?.figure, values))),
            None => Some(
                self.lined_up
                    .get(&member.name)?
                    .as_ref()
                    .map(|it| it.draft.clone())
                    .map_err(Clone::clone),
            ),
        }
    }

    /// Returns the before: the take that is marked as such, or else the figure's defaults.
    pub fn before(&self, document: &Document) -> Option<Take> {
        document.session().before_take().cloned().or_else(|| {
            let draft = Draft::new(document.figure_on_disk()?, &[].into());
            Some(Take { name: "the defaults".into(), draft })
        })
    }

    /// Returns the present, blended toward the before if the Blend slider has been moved.
    pub fn working_draft(&self, document: &Document) -> Option<Draft> {
        let draft = document.draft()?;
        let blend = self.blend.filter(|_| document.session().comparing().is_on);
        let blended = |share| Some(changes::blend(&self.before(document)?.draft, &draft, share));
        Some(blend.and_then(blended).unwrap_or(draft))
    }

    /// Returns the drafts beside the present on the board: any takes, and then the line-up.
    pub fn others_on_board(&self, document: &Document) -> Vec<(SubjectId, Take)> {
        let session = document.session();
        let takes = session.takes.iter().filter(|_| self.all_takes).cloned();
        let members = session.line_up.iter().enumerate().filter_map(|(index, member)| {
            let draft = self.draft_of(member, document)?.ok()?;
            Some((SubjectId::LinedUp(index), Take { name: member.name.clone(), draft }))
        });
        (0..).map(SubjectId::Take).zip(takes).chain(members).collect()
    }

    /// Returns the subjects of the sprite sheet: the present, and the line-up if the sheet's
    /// settings ask for it.
    pub fn sprite_subjects(&self, document: &Document, present: Draft) -> Vec<LoadedSubject> {
        let session = document.session();
        let present = LoadedSubject {
            session: session.clone(),
            ..LoadedSubject::from_draft(document.name(), present)
        };
        let members = session.line_up.iter().filter(|_| session.settings.pixels.sheet.line_up);
        let others = Vec::from_iter(members.filter_map(|member| {
            let owner = match member.values {
                Some(_) => &present,
                None => self.lined_up.get(&member.name)?.as_ref().ok()?,
            };
            let (label, draft) = (member.name.clone(), self.draft_of(member, document)?.ok()?);
            Some(LoadedSubject { label, draft, file: None, ..owner.clone() })
        }));
        [present].into_iter().chain(others).collect()
    }

    /// Returns `draft` in the clip that the chosen comment was made on, which the session does not keep.
    pub fn in_commented_clip(&self, draft: Draft, document: &Document) -> Draft {
        let in_clip = || {
            let clip = document.session().comments.get(self.comment?)?.view.clip.clone()?;
            let index = knob::find(&draft.figure.knobs, draft.figure.clip_knob()?)?;
            Some(draft.with(index, draft.knob(index).0.kind.accept(&Value::Text(clip)).ok()?))
        };
        in_clip().unwrap_or(draft)
    }

    pub fn marks_lost_outline(&self, document: &Document) -> bool {
        self.marks_lost_outline
            .unwrap_or(!document.session().settings.board.shown_backdrops().is_empty())
    }
}
