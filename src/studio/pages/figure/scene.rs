//! Who is on show: the present, a take, the before, and any company on the board.

use std::sync::Arc;

use crate::board::Look;
use crate::board::compare::Rungs;
use crate::color::Rgb;
use crate::draft::Draft;
use crate::render::Report;
use crate::session::{Mode, Take};
use crate::studio::context::Context;
use crate::studio::jobs::pictures::Scheduler;
use crate::studio::model::SubjectId;
use crate::view::{Measure, Settings};

#[derive(Clone)]
pub struct Actor {
    pub who: SubjectId,
    pub label: String,
    /// The newest that is known to draw.
    pub draft: Draft,
    pub measure: Arc<Measure>,
    pub report: Arc<Report>,
    /// Whether `measure` is of the draft that was asked for, and not of an earlier one.
    pub is_measured: bool,
}

impl Actor {
    /// Where the knob file says that the face is, or else a guess.
    pub fn head_m(&self) -> glam::Vec3 {
        let (figure, layout) = (&self.draft.figure, self.report.layout.as_deref());
        let named = || layout?.landmarks_m.get(figure.settings.head.as_ref()?).copied();
        let unit_m = figure
            .settings
            .unit
            .as_ref()
            .and_then(|unit| self.draft.quantity(&unit.metres, layout));
        let fixed = figure.settings.head_at.map(|at| glam::Vec3::from(at) * unit_m.unwrap_or(1.0));
        named().or(fixed).unwrap_or_else(|| self.measure.head_m())
    }

    pub fn of(
        pictures: &mut Scheduler,
        who: SubjectId,
        Take { name, draft }: Take,
    ) -> Option<Self> {
        let proven = pictures.survey(who, &draft)?;
        let (figure, is_measured) = (&proven.draft.figure, proven.draft == draft);
        let draft = match figure.name == draft.figure.name {
            _ if *figure == draft.figure => draft,
            // A changed number is drawn at once, as a knob is.
            _ if figure.is_like(&draft.figure) && pictures.failure(who).is_none() => draft,
            true => Draft::new(figure, &draft.values()),
            false => proven.draft,
        };
        Some(Self {
            who,
            label: name,
            draft,
            measure: proven.measure,
            report: proven.report,
            is_measured,
        })
    }
}

pub struct Scene {
    /// The present, or the take that is being looked at.
    pub after: Actor,
    pub before: Option<Actor>,
    /// Whose measure aims every camera, so that only real changes show.
    pub lead: Actor,
    /// With these on the board, it shows no comparison.
    pub company: Vec<Actor>,
    pub mode: Mode,
    pub flipped: bool,
    pub is_blueprint: bool,
    pub shows_rig: bool,
    pub rungs: Rungs,
    pub look: Look,
    pub settings: Settings,
}

impl Scene {
    /// `None` until something has been drawn.
    pub fn of(cx: &mut Context, flipped: bool) -> Option<Self> {
        let (document, view, session) = (cx.document, cx.view, cx.document.session());
        let pictures = &mut *cx.pictures;
        let blend = view.blend.filter(|_| session.comparing().is_on);
        let name = blend.map_or("now".into(), |share| format!("{:.0}% of the way", 100.0 * share));
        let now = Actor::of(
            pictures,
            SubjectId::Now,
            Take { name, draft: view.working_draft(document)? },
        )?;
        let shown = view.shown_take.and_then(|index| {
            Actor::of(pictures, SubjectId::Take(index), session.takes.get(index)?.clone())
        });
        let before = view.before(document).filter(|_| session.comparing().is_on);
        let before = before.and_then(|take| Actor::of(pictures, SubjectId::Before, take));
        let mut company: Vec<Actor> = view
            .company(document)
            .into_iter()
            .filter_map(|(who, take)| Actor::of(pictures, who, take))
            .collect();
        company.extend((!company.is_empty()).then(|| now.clone()));
        let lead = before.clone().unwrap_or_else(|| now.clone());
        Some(Self {
            look: Look::of(&session.settings, &lead.draft.figure),
            settings: session.settings.clone(),
            after: shown.unwrap_or(now),
            is_blueprint: view.is_blueprint(&session.settings.view),
            shows_rig: view.shows_rig,
            rungs: view.rungs(),
            mode: session.comparing().mode,
            before,
            lead,
            company,
            flipped,
        })
    }

    /// The colour behind the viewport's and the size board's pictures.
    pub fn backdrop(&self) -> Rgb {
        self.settings.board.shown_background()
    }

    /// Every draft that is on show, the after first.
    pub fn drafts(&self) -> Vec<Draft> {
        let actors = [&self.after].into_iter().chain(&self.before).chain(&self.company);
        actors.map(|actor| actor.draft.clone()).collect()
    }

    /// Who gets a row of the board, and under what label.
    pub fn rows(&self) -> Vec<(&Actor, Option<&str>)> {
        match self.sides() {
            _ if !self.company.is_empty() => {
                self.company.iter().map(|actor| (actor, Some(actor.label.as_str()))).collect()
            }
            Some([before, after]) => vec![(before, Some("before")), (after, Some("after"))],
            None => vec![(&self.after, None)],
        }
    }

    /// The before and the after, if each gets a picture of its own.
    pub fn sides(&self) -> Option<[&Actor; 2]> {
        self.before
            .as_ref()
            .filter(|_| self.mode == Mode::SideBySide)
            .map(|before| [before, &self.after])
    }
}
