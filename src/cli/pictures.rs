//! The commands that write a PNG.

use std::io::{IsTerminal, Write};

use glam::UVec2;
use serde_json::{Value as Json, json};

use super::output::{self, decimal};
use super::{Job, args};
use crate::board::compare::{self, Rungs, Side};
use crate::board::ladder::ladder;
use crate::board::size_board::{Arrangement, size_board};
use crate::board::study::{Finding, Study};
use crate::board::{Look, Scale, Stage};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::render::Method;
use crate::view::{Camera, Pass, PixelBox};
use crate::workbench::Subject;

impl Job<'_> {
    pub(super) fn render(&mut self, arguments: &args::Render) -> Fallible<()> {
        let Subject { draft, mut session, .. } = self.subject(&arguments.subject)?;
        let settings = &mut session.settings;
        // The session's pass is an aid for judging its board, and no part of the figure.
        settings.board.pass = Pass::Shaded;
        arguments.view.apply(settings);
        let look = Look::of(settings, &draft.figure);
        // Every renderer is framed by the folded program, so that their pictures line up.
        let measured = self.renderer.measure(&draft, Method::Folded, look.phase)?;
        self.output.warn(measured.report.warnings);
        let shot = if let Some(distance_m) = arguments.distance {
            let stage = Stage::new(&measured.product, look.angles, distance_m, &settings.board);
            self.output.warn(stage.warning(&measured.product));
            stage.shot(&look)
        } else {
            let size_px = arguments.size.unwrap_or(UVec2::splat(512));
            look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px)
        };
        let picture = self.renderer.draw(&draft, arguments.renderer, &shot)?.product;
        self.output.key("size_px", picture.size_px().to_array());
        self.output.key("figure_px", picture.figure_px().to_array());
        self.write(&arguments.output, &picture.to_png()?)
    }

    pub(super) fn board(&mut self, arguments: &args::Board) -> Fallible<()> {
        let mut subjects = Vec::new();
        for written in &arguments.subjects {
            arguments
                .board
                .apply(&mut subjects.push_mut(self.subject(written)?).session.settings)?;
        }
        let arrangement =
            if arguments.line_up { Arrangement::LineUp } else { Arrangement::RowPerSubject };
        let board = match arguments.board.rungs() {
            Rungs::Pixels => ladder(&mut self.renderer, &subjects)?,
            Rungs::Distances => size_board(
                &mut self.renderer,
                &subjects,
                &subjects[0].session.settings.board,
                arrangement,
            )?,
        };
        self.output.warn(board.warnings);
        self.write(&arguments.output, &board.picture.to_png()?)?;
        let cells = board.cells.iter().map(|cell| {
            json!({
                "subject": cell.subject,
                "distance_m": distance_m(cell.scale),
                "px": size_px(cell.scale),
                "painter": cell.technique.map(|it| it.name()),
                "figure_px": cell.figure_px.to_array(),
                "rect": rect(cell.place),
                "contrast": cell.contrast.map(decimal),
            })
        });
        self.output.key("cells", cells.collect::<Json>());
        Ok(())
    }

    pub(super) fn compare(&mut self, arguments: &args::Compare) -> Fallible<()> {
        let first = self.stored_subject(&arguments.before)?;
        let mut settings = first.session.settings.clone();
        arguments.board.apply(&mut settings)?;
        let (label, before, after) = match (&arguments.after, first.session.before_take()) {
            (Some(after), _) => (first.caption(), first.draft, self.subject(after)?),
            (None, Some(take)) => (take.name.clone(), take.draft.clone(), self.turned(first)?),
            (None, None) => (
                "the defaults".into(),
                Draft::new(&first.draft.figure, &[].into()),
                self.turned(first)?,
            ),
        };
        let sides =
            [Side { label, draft: &before }, Side { label: after.caption(), draft: &after.draft }];
        let comparison = compare::compare(
            &mut self.renderer,
            sides,
            &settings,
            &after.session.note,
            arguments.board.rungs(),
        )?;
        self.output.warn(comparison.warnings);
        self.write(&arguments.output, &comparison.picture.to_png()?)?;

        let knobs = comparison.knobs.iter().map(|change| {
            let [before, after] =
                [&change.before, &change.after].map(|it| it.as_ref().map(output::value));
            json!({ "name": change.name, "before": before, "after": after })
        });
        self.output.key("knobs", knobs.collect::<Json>());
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
        let rects = (0..comparison.differences.len()).map(|column| {
            let [before, after, difference] =
                [0, 1, 2].map(|row| rect(comparison.places[row][column]));
            json!({ "before": before, "after": after, "difference": difference })
        });
        self.output.key("rects", rects.collect::<Json>());
        Ok(())
    }

    pub(super) fn study(&mut self, arguments: &args::Study) -> Fallible<()> {
        let Subject { draft, mut session, .. } = self.subject(&arguments.subject)?;
        arguments.board.apply(&mut session.settings)?;
        if arguments.board.rungs() == Rungs::Pixels {
            return Err(crate::diagnostic::Diagnostic::error(
                "A study is made at distances. Use --distances in place of --px.",
            ));
        }
        let watched = std::io::stderr().is_terminal();
        let progress = |share: f32| {
            if watched {
                write!(std::io::stderr(), "Studying: {:3.0}% (Ctrl+C cancels)\r", 100.0 * share)
                    .ok();
            }
        };
        let study = Study::run(&mut self.renderer, &draft, &session.settings, &progress)?;
        if watched {
            output::tell("");
        }
        self.output.warn(study.warnings.clone());
        self.write(&arguments.output, &study.sheet()?.picture.to_png()?)?;

        let distances_m = &session.settings.board.distances_m;
        let heads: String =
            distances_m.iter().map(|m| format!("{:>9}", format!("{m} m"))).collect();
        self.output.line(format!("{heads}  changed pixels"));
        let row = |finding: &Finding| {
            let counts = (0..distances_m.len()).map(|index| finding.changed_px(index));
            let columns: String = counts.clone().map(|count| format!("{count:>9}")).collect();
            self.output.line(format!("{columns}  {}", finding.knob.name));
            let cell =
                |(&m, count): (&f32, u32)| json!({ "distance_m": decimal(m), "changed_px": count });
            json!({ "name": finding.knob.name, "cells": distances_m.iter().zip(counts).map(cell).collect::<Json>() })
        };
        let knobs: Json = study.findings.iter().map(row).collect();
        self.output.key("knobs", knobs);
        self.output.key("programs", study.programs);
        Ok(())
    }
}

fn rect(place: PixelBox) -> [i32; 4] {
    [place.min.x, place.min.y, place.max.x - place.min.x, place.max.y - place.min.y]
}

pub(super) fn distance_m(scale: Scale) -> Option<f64> {
    if let Scale::Distance { metres } = scale { Some(decimal(metres)) } else { None }
}

fn size_px(scale: Scale) -> Option<u32> {
    if let Scale::Sprite { size_px } = scale { Some(size_px) } else { None }
}
