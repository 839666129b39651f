//! The exports that are one PNG file: a figure alone, a board, and a comparison.

use std::path::Path;

use glam::UVec2;

use super::request::{ExportContext, ExportFiles, ExportRequest};
use crate::board::compare::{BoardScales, ComparedSide, Comparison, compare};
use crate::board::ladder::ladder;
use crate::board::size_board::{Arrangement, SizeBoard, size_board};
use crate::board::stage::Stage;
use crate::board::{CellFraming, Look};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::Method;
use crate::session::Take;
use crate::view::{BoardSettings, Camera, Pass};
use crate::workbench::LoadedSubject;

/// A picture of the figure alone, on transparency or on a backdrop.
pub struct PictureExport<'a> {
    pub subject: &'a LoadedSubject,
    pub framing: Framing,
    /// The render pass, such as shaded or normals. The session's own is only for its board.
    pub pass: Pass,
    pub method: Method,
    /// Whether the figure stands on the session's backdrop, if that has one.
    pub has_backdrop: bool,
}

pub struct RenderedFigure {
    pub picture: Picture,
    /// The size of the figure within it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub figure_px: UVec2,
}

pub enum Framing {
    /// The figure fills a picture of this size.
    Fitted { size_px: UVec2 },
    /// The figure has the size that it has on the board, from this far away.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    FromDistance { distance_m: f32 },
}

impl ExportRequest for PictureExport<'_> {
    type Facts = RenderedFigure;

    fn make(&self, cx: &mut ExportContext) -> Fallible<RenderedFigure> {
        let (draft, settings) = (&self.subject.draft, &self.subject.session.settings);
        let look = Look { pass: self.pass, ..Look::new(settings, &draft.figure) };
        let mut board = BoardSettings { pass: self.pass, ..settings.board.clone() };
        board.backdrops.retain(|_| self.has_backdrop);
        // The bounds come from one method whichever draws, so that all methods' pictures line up.
        let measured = cx.renderer.measure(draft, Method::Folded, look.phase)?;
        cx.warnings.extend(measured.report.warnings);
        let shot = match self.framing {
            Framing::Fitted { size_px } => {
                look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px)
            }
            Framing::FromDistance { distance_m } => {
                let cell = CellFraming::new(&measured.product, look.angles, distance_m, &board);
                cx.warnings.extend(cell.warning(&measured.product));
                cell.shot(&look)
            }
        };
        let picture = cx.renderer.draw(draft, self.method, &shot)?.product;
        if board.shown_backdrops().is_empty() {
            return Ok(RenderedFigure {
                figure_px: picture.figure_px(),
                picture: board.vision.seen_picture(picture),
            });
        }
        let shadow =
            board.cast_shadow(cx.renderer, self.method, draft, &look, &measured.product)?;
        let staged =
            Stage { board: &board, camera: shot.camera, shadow: shadow.as_ref() }.on_worst(picture);
        Ok(RenderedFigure { picture: staged.opaque(), figure_px: staged.figure.figure_px() })
    }

    fn encode(&self, rendered: &RenderedFigure, path: &Path) -> Fallible<ExportFiles> {
        Ok(vec![(path.into(), rendered.picture.to_png()?)])
    }
}

/// The *size board*, which shows subjects from several distances, or the *pixel ladder*, which shows
/// them as sprites of several sizes. The first subject's session gives the distances or the sizes.
pub struct BoardExport<'a> {
    /// The subjects, of which there is at least one.
    pub subjects: &'a [LoadedSubject],
    pub columns: BoardScales,
    /// Whether a size board has a row for each distance, in place of a row for each subject.
    pub is_line_up: bool,
}

impl ExportRequest for BoardExport<'_> {
    type Facts = SizeBoard;

    fn make(&self, cx: &mut ExportContext) -> Fallible<SizeBoard> {
        let (subjects, settings) = (self.subjects, &self.subjects[0].session.settings.board);
        let rows = if self.is_line_up { Arrangement::LineUp } else { Arrangement::RowPerSubject };
        let mut board = match self.columns {
            BoardScales::Distances => {
                size_board(cx.renderer, subjects, settings, rows, cx.progress)?
            }
            BoardScales::Pixels => ladder(cx.renderer, subjects, cx.progress)?,
        };
        cx.warnings.append(&mut board.warnings);
        Ok(board)
    }

    fn encode(&self, board: &SizeBoard, path: &Path) -> Fallible<ExportFiles> {
        Ok(vec![(path.into(), board.picture.to_png()?)])
    }
}

/// The sheet of a before, an after and their difference, with the settings of the after's session.
pub struct ComparisonExport<'a> {
    pub before: &'a Take,
    pub after: &'a LoadedSubject,
    pub columns: BoardScales,
}

/// Returns what a lone subject is compared with: its pinned take, or else its figure's defaults.
pub fn before_or_defaults(subject: &LoadedSubject) -> Take {
    subject.session.before_take().cloned().unwrap_or_else(|| Take {
        name: "the defaults".into(),
        draft: Draft::new(&subject.draft.figure, &[].into()),
    })
}

impl ExportRequest for ComparisonExport<'_> {
    type Facts = Comparison;

    fn make(&self, cx: &mut ExportContext) -> Fallible<Comparison> {
        let Self { before, after, columns } = *self;
        let sides = [(before.name.clone(), &before.draft), (after.caption(), &after.draft)];
        let sides = sides.map(|(label, draft)| ComparedSide { label, draft });
        let (settings, note) = (&after.session.settings, after.current_note());
        let mut comparison = compare(cx.renderer, sides, settings, note, columns, cx.progress)?;
        cx.warnings.append(&mut comparison.warnings);
        Ok(comparison)
    }

    fn encode(&self, comparison: &Comparison, path: &Path) -> Fallible<ExportFiles> {
        Ok(vec![(path.into(), comparison.picture.to_png()?)])
    }
}
