//! How the work is being looked at.

use std::collections::HashMap;

use super::Document;
use crate::board::compare::Rungs;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, changes};
use crate::session::{Member, Take};
use crate::view::{Settings, View};

/// What fills the window beside the knobs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Figure,
    /// The board alone, in the whole window.
    Board,
    Shelf,
    Study,
    Vary,
    Sprites,
    Mesh,
    Meadow,
}

/// Whose picture it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubjectId {
    Now,
    Before,
    Take(usize),
    LinedUp(usize),
}

#[derive(Clone)]
pub enum Before {
    Defaults,
    Take(String),
    Session(String),
}

/// What the pointer does in the viewport.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Orbit,
    Grab,
    /// Two clicks on the reference picture give its scale.
    Ruler,
}

/// The knobs that the Grab tool points out.
#[derive(Default, PartialEq)]
pub struct Lit {
    /// By name, each with how well it moves the spot under the pointer, up to 1.
    pub knobs: HashMap<String, f32>,
    /// The one that a drag is turning.
    pub turning: Option<String>,
}

/// None of it is saved.
#[derive(Default)]
pub struct ViewState {
    pub page: Page,
    pub shows_code: bool,
    pub tool: Tool,
    pub shown_take: Option<usize>,
    /// From 0, the before's values, up to 1, the present ones.
    pub blend: Option<f32>,
    pub all_takes: bool,
    /// The line-up's sessions, by name.
    lined_up: HashMap<String, Fallible<Draft>>,
    pub is_playing: bool,
    /// The phase at which it was last paused.
    pub resting_phase: f32,
    pub shows_rig: bool,
    pub wants_blueprint: bool,
    pub shows_ladder: bool,
}

impl ViewState {
    pub fn start_afresh(&mut self) {
        (self.shown_take, self.blend, self.all_takes) = (None, None, false);
        self.tool = Tool::Orbit;
    }

    pub fn show_the_present(&mut self) {
        (self.shown_take, self.blend) = (None, None);
    }

    pub fn rungs(&self) -> Rungs {
        if self.shows_ladder { Rungs::Pixels } else { Rungs::Distances }
    }

    /// For work that outlasts a frame, which a playing animation would start again for ever.
    pub fn steady_settings(&self, document: &Document) -> Settings {
        let mut settings = document.session().settings.clone();
        if self.is_playing {
            settings.view.phase = self.resting_phase;
        }
        settings
    }

    /// The orthographic side view lasts until the figure is turned away from it.
    pub fn is_blueprint(&self, view: &View) -> bool {
        self.wants_blueprint && (view.yaw_deg, view.pitch_deg) == (Some(90.0), Some(0.0))
    }

    /// Has the line-up's sessions read again.
    pub fn forget_files(&mut self) {
        self.lined_up.clear();
    }

    /// Reads the sessions that are new in the line-up.
    pub fn follow_line_up(&mut self, document: &Document) {
        for member in document.session().line_up.iter().filter(|member| member.values.is_none()) {
            let read = || Ok(document.workbench.fellow_session(&member.name)?.draft);
            self.lined_up.entry(member.name.clone()).or_insert_with(read);
        }
    }

    /// `None` until it has been read.
    pub fn draft_of(&self, member: &Member, document: &Document) -> Option<Fallible<Draft>> {
        match &member.values {
            Some(values) => Some(Ok(Draft::new(&document.draft()?.figure, values))),
            None => self.lined_up.get(&member.name).cloned(),
        }
    }

    /// The take that is marked, else the figure's defaults.
    pub fn before(&self, document: &Document) -> Option<Take> {
        let defaults = || {
            Some(Take {
                name: "the defaults".into(),
                draft: Draft::new(document.figure_on_disk()?, &[].into()),
            })
        };
        document.session().before_take().cloned().or_else(defaults)
    }

    /// The present, blended toward the before if that slider is moved.
    pub fn working_draft(&self, document: &Document) -> Option<Draft> {
        let draft = document.draft()?;
        Some(
            match self
                .blend
                .filter(|_| document.session().comparing().is_on)
                .zip(self.before(document))
            {
                Some((share, before)) => changes::blend(&before.draft, &draft, share),
                None => draft,
            },
        )
    }

    /// Who stands on the board beside the present.
    pub fn company(&self, document: &Document) -> Vec<(SubjectId, Take)> {
        let session = document.session();
        let takes = session.takes.iter().filter(|_| self.all_takes).cloned();
        let members = session.line_up.iter().enumerate().filter_map(|(index, member)| {
            let draft = self.draft_of(member, document)?.ok()?;
            Some((SubjectId::LinedUp(index), Take { name: member.name.clone(), draft }))
        });
        (0..).map(SubjectId::Take).zip(takes).chain(members).collect()
    }

    /// Who is on the sprite sheet.
    pub fn sprite_cast(&self, document: &Document, present: Draft) -> crate::pixel::Subjects {
        let is_wanted = document.session().settings.pixels.sheet.line_up;
        let company = self.company(document).into_iter();
        let lined_up = company.filter(|(id, _)| is_wanted && matches!(id, SubjectId::LinedUp(_)));
        let others = lined_up.map(|(_, take)| (take.name, take.draft));
        [(document.name().into(), present)].into_iter().chain(others).collect()
    }
}
