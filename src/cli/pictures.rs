//! The commands that write a PNG: `render`, `board`, `compare` and `study`.

use glam::UVec2;
use serde_json::{Value as Json, json};

use super::output::{self, decimal, distance_m};
use super::progress::with_progress;
use super::{args, invocation::Invocation};
use crate::board::study::{Finding, Study};
use crate::board::{Scale, compare::BoardScales};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::export::{self, BoardExport, ComparisonExport, Framing, PictureExport};
use crate::session::Take;
use crate::shaping::suggest::Goal;
use crate::view::{Pass, PixelBox};
use crate::workbench::LoadedSubject;

impl Invocation<'_> {
    pub fn render(&mut self, flags: &args::RenderArgs) -> Fallible<()> {
        let mut subject = self.subject(&flags.subject)?;
        flags.view.apply(&mut subject.session.settings);
        let framing = match flags.distance {
            Some(distance_m) => Framing::FromDistance { distance_m },
            None => Framing::Fitted { size_px: flags.size.unwrap_or(UVec2::splat(512)) },
        };
        let pass = flags.view.pass.unwrap_or(Pass::Shaded);
        // A game's backdrops are for judging, and would spoil a picture that is wanted on transparency.
        let has_backdrop = !self.arguments.backdrop.is_empty();
        let request = PictureExport {
            subject: &subject,
            framing,
            pass,
            method: flags.renderer,
            has_backdrop,
        };
        let rendered = self.export(request, &flags.output)?;
        self.output.key("size_px", rendered.picture.size_px().to_array());
        self.output.key("figure_px", rendered.figure_px.to_array());
        Ok(())
    }

    pub fn board(&mut self, flags: &args::BoardArgs) -> Fallible<()> {
        let subjects = &mut self.subjects(&flags.subjects)?;
        subjects.iter_mut().try_for_each(|it| flags.board.apply(&mut it.session.settings))?;
        if flags.teams {
            *subjects = in_teams(subjects)?;
        }
        let (columns, is_line_up) = (flags.board.columns(), flags.line_up);
        let board = self.export(BoardExport { subjects, columns, is_line_up }, &flags.output)?;
        let cells = board.cells.iter().map(|cell| {
            json!({
                "subject": cell.subject,
                "distance_m": distance_m(cell.scale),
                "px": size_px(cell.scale),
                "painter": cell.technique.map(|technique| technique.name()),
                "figure_px": cell.figure_px.to_array(),
                "rect": rect(cell.place),
                "contrast": cell.contrast.map(decimal),
                "lost_outline": decimal(cell.lost_outline),
                "backdrop": cell.backdrop,
            })
        });
        self.output.key("cells", cells.collect::<Json>());
        let (first, settings) = (&subjects[0], &subjects[0].session.settings);
        let own = settings.board.distances_m.iter().zip(&board.cells);
        let worst = own.max_by(|a, b| a.1.lost_outline.total_cmp(&b.1.lost_outline));
        if let Some((&distance_m, _)) = worst.filter(|_| flags.suggest) {
            let goal = Goal { distance_m, vision: settings.board.vision, unlike: None };
            self.suggest(&goal, &first.caption(), &first.draft, settings)?;
        }
        Ok(())
    }

    pub fn compare(&mut self, flags: &args::CompareArgs) -> Fallible<()> {
        let first = self.stored_subject(&flags.before)?;
        let mut settings = first.session.settings.clone();
        flags.board.apply(&mut settings)?;
        let (before, mut after) = match &flags.after {
            Some(after) => {
                (Take { name: first.caption(), draft: first.draft }, self.subject(after)?)
            }
            None => (export::before_or_defaults(&first), self.with_overrides(first)?),
        };
        // Both sides are seen with the first subject's settings.
        after.session.settings = settings;
        let (before, after, columns) = (&before, &after, flags.board.columns());
        let comparison = self.export(ComparisonExport { before, after, columns }, &flags.output)?;

        self.output.key("knobs", output::knob_changes(&comparison.knobs));
        let mut cells = Vec::new();
        for &(scale, difference) in &comparison.differences {
            self.output.line(format!("{scale}: {}", difference.captions().join(", ")));
            cells.push(json!({
                "distance_m": distance_m(scale),
                "px": size_px(scale),
                "changed_px": difference.changed_px,
                "silhouette_iou": decimal(difference.silhouette_iou),
            }));
        }
        self.output.key("cells", cells);
        let rects = comparison.places.iter().map(|places| {
            let [before, after, difference] = places.map(rect);
            json!({ "before": before, "after": after, "difference": difference })
        });
        self.output.key("rects", rects.collect::<Json>());
        Ok(())
    }

    pub fn study(&mut self, flags: &args::StudyArgs) -> Fallible<()> {
        let mut subject = self.subject(&flags.subject)?;
        let (name, settings) = (subject.caption(), &mut subject.session.settings);
        flags.board.apply(settings)?;
        if flags.board.columns() == BoardScales::Pixels {
            let message = "A study is made at distances. Use --distances in place of --px.";
            return Err(Diagnostic::error(message));
        }
        let study = with_progress("Studying", |progress| {
            Study::run(self.renderer, &subject.draft, settings, &|share, _| progress(share))
        })?;
        self.output.warn(study.warnings.clone());
        self.write(&flags.output, study.sheet(&name)?.picture.to_png()?)?;

        let distances_m = &settings.board.distances_m;
        let heads = distances_m.iter().map(|metres| format!("{:>9}", format!("{metres} m")));
        self.output.line(heads.collect::<String>() + "  changed pixels");
        let row = |finding: &Finding| {
            let counts = (0..distances_m.len()).filter_map(|index| finding.changed_px(index));
            let columns: String = counts.clone().map(|count| format!("{count:>9}")).collect();
            self.output.line(format!("{columns}  {}", finding.knob.name));
            let cell = |(&m, count)| json!({ "distance_m": decimal(m), "changed_px": count });
            let cells: Json = distances_m.iter().zip(counts).map(cell).collect();
            json!({ "name": finding.knob.name, "cells": cells })
        };
        self.output.key("knobs", study.ranked().into_iter().map(row).collect::<Json>());
        self.output.key("programs", study.programs);
        Ok(())
    }
}

/// Returns each subject in the colours of each team of the first one's game.
fn in_teams(subjects: &[LoadedSubject]) -> Fallible<Vec<LoadedSubject>> {
    let mut all = Vec::new();
    for subject in subjects {
        for (team, draft) in subject.in_teams(subjects[0].session.settings.loaded_game())? {
            let label = format!("{}, {team}", subject.caption());
            all.push(LoadedSubject { label, draft, file: None, ..subject.clone() });
        }
    }
    Ok(all)
}

/// Returns x, y, width and height.
fn rect(place: PixelBox) -> [i32; 4] {
    [place.min.x, place.min.y, place.max.x - place.min.x, place.max.y - place.min.y]
}

/// Returns the `px` of a cell's JSON, which is null on the size board.
fn size_px(scale: Scale) -> Option<u32> {
    if let Scale::Sprite { size_px } = scale { Some(size_px) } else { None }
}
