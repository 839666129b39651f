//! What is on show in one frame: the present, a take, the before, and the line-up.

use std::sync::Arc;

use crate::board::{CellFraming, Look};
use crate::color::Rgb;
use crate::draft::Draft;
use crate::render::Report;
use crate::session::{CompareMode, Take};
use crate::studio::context::Context;
use crate::studio::jobs::pictures::Scheduler;
use crate::studio::model::SubjectId;
use crate::studio::widgets::theme;
use crate::view::{Camera, Measure, Settings};

/// A draft that is on show, with what the renderer has found out about it.
#[derive(Clone)]
pub struct SceneSubject {
    pub id: SubjectId,
    pub label: String,
    /// The draft to draw. After an edit of the code, it has the last code that is known to work.
    pub draft: Draft,
    pub measure: Arc<Measure>,
    pub report: Arc<Report>,
    /// Whether `measure` is of the draft that was asked for, and not of an earlier one.
    pub is_measured: bool,
}

impl SceneSubject {
    /// Returns where the knob file says that the face is, or else a guess.
    pub fn head_m(&self) -> glam::Vec3 {
        let (settings, layout) = (&self.draft.figure.settings, self.report.layout.as_deref());
        let named = || layout?.landmarks_m.get(settings.head.as_ref()?).copied();
        let unit_m = settings.unit.as_ref().and_then(|it| self.draft.quantity(&it.metres, layout));
        let fixed = settings.head_at.map(|at| glam::Vec3::from(at) * unit_m.unwrap_or(1.0));
        named().or(fixed).unwrap_or_else(|| self.measure.head_m())
    }

    /// Returns `None` until a draft has been measured under this `id`.
    fn new(pictures: &mut Scheduler, id: SubjectId, take: Take) -> Option<Self> {
        let Take { name: label, draft } = take;
        let surveyed = pictures.survey(id, &draft)?;
        let (figure, is_measured) = (&surveyed.draft.figure, surveyed.draft == draft);
        let draft = match figure.name == draft.figure.name {
            _ if *figure == draft.figure => draft,
            // An edit that changes only numbers needs no compiling, and so is drawn at once.
            _ if figure.has_same_code(&draft.figure) && pictures.failure(id).is_none() => draft,
            true => Draft::new(figure, &draft.values()),
            false => surveyed.draft,
        };
        let (measure, report) = (surveyed.measure, surveyed.report);
        Some(Self { id, label, draft, measure, report, is_measured })
    }
}

/// The subjects on show in one frame, and the settings with which they are drawn.
pub struct Scene {
    /// The present, or the take that is being looked at.
    pub after: SceneSubject,
    pub before: Option<SceneSubject>,
    /// The before, or else the present. Its measure aims every camera, so that the two sides of a
    /// comparison differ only by real changes.
    pub anchor: SceneSubject,
    /// The subjects that stand on the board together, with the present last, or none. The takes are
    /// among them while all takes are shown. A board with a line-up shows no comparison.
    pub line_up: Vec<SceneSubject>,
    pub mode: CompareMode,
    /// Whether the key is held that shows the before in place of the after.
    pub flipped: bool,
    pub is_orthographic: bool,
    /// The look of the viewport, and that of the board, which has the game's pitch.
    pub look: Look,
    pub board_look: Look,
    pub settings: Settings,
}

impl Scene {
    /// Returns `None` until the present has been measured.
    pub fn new(cx: &mut Context, flipped: bool) -> Option<Self> {
        let (document, view, session) = (cx.document, cx.view, cx.document.session());
        let mut subject = |(id, take): (_, Take)| {
            let draft = view.in_commented_clip(take.draft, document);
            SceneSubject::new(cx.pictures, id, Take { draft, ..take })
        };
        let blend = view.blend.filter(|_| session.comparing().is_on);
        let name = blend.map_or("now".into(), |share| format!("{:.0}% of the way", 100.0 * share));
        let now = subject((SubjectId::Now, Take { name, draft: view.working_draft(document)? }))?;
        let take = |index| Some((SubjectId::Take(index), session.takes.get(index)?.clone()));
        let shown = view.shown_take.and_then(take).and_then(&mut subject);
        let before = view.before(document).filter(|_| session.comparing().is_on);
        let before = before.and_then(|take| subject((SubjectId::Before, take)));
        let mut line_up =
            Vec::from_iter(view.others_on_board(document).into_iter().filter_map(subject));
        line_up.extend((!line_up.is_empty()).then(|| now.clone()));
        let anchor = before.clone().unwrap_or_else(|| now.clone());
        Some(Self {
            look: Look::of_view(&session.settings, &anchor.draft.figure),
            board_look: Look::new(&session.settings, &anchor.draft.figure),
            settings: session.settings.clone(),
            after: shown.unwrap_or(now),
            is_orthographic: view.is_orthographic(document),
            mode: session.comparing().mode,
            before,
            anchor,
            line_up,
            flipped,
        })
    }

    /// Returns the plain colour behind the size board's pictures.
    pub fn background(&self) -> Rgb {
        self.settings.board.shown_background()
    }

    /// Returns a colour for lines and text that stands out from the background.
    pub fn text_color(&self) -> egui::Color32 {
        theme::color(self.background().text_color())
    }

    /// Returns this frame's drag in metres, rightward and downward, at about the figure's depth.
    pub fn drag_m(&self, response: &egui::Response, camera: &Camera) -> egui::Vec2 {
        let moved_px = response.drag_delta() * response.ctx.pixels_per_point();
        moved_px * camera.depth_m(self.settings.view.pan_m.into()) / camera.focal_px
    }

    /// Returns the framing for a row of the board. In a line-up each subject has its own, which
    /// `frame` makes. Otherwise all rows share the anchor's, grown to hold the after too.
    pub fn framing(
        &self,
        row: Option<&SceneSubject>,
        frame: impl Fn(&SceneSubject) -> CellFraming,
    ) -> CellFraming {
        let shared = || frame(&self.anchor).including(&self.after.measure);
        row.filter(|_| !self.line_up.is_empty()).map_or_else(shared, &frame)
    }

    /// Returns every draft that is on show, the after first.
    pub fn drafts(&self) -> Vec<Draft> {
        let subjects = [&self.after].into_iter().chain(&self.before).chain(&self.line_up);
        subjects.map(|subject| subject.draft.clone()).collect()
    }

    /// Returns the subject and the label of each row of the board.
    pub fn rows(&self) -> Vec<(&SceneSubject, Option<&str>)> {
        match self.sides() {
            _ if !self.line_up.is_empty() => {
                self.line_up.iter().map(|subject| (subject, Some(&*subject.label))).collect()
            }
            Some([before, after]) => vec![(before, Some("before")), (after, Some("after"))],
            None => vec![(&self.after, None)],
        }
    }

    /// Returns the before and the after, if they are shown side by side.
    pub fn sides(&self) -> Option<[&SceneSubject; 2]> {
        (self.mode == CompareMode::SideBySide).then_some([self.before.as_ref()?, &self.after])
    }
}
