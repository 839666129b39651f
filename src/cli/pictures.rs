//! The commands that write a PNG.

use glam::UVec2;
use serde_json::{Value as Json, json};

use super::output::{self, decimal};
use super::{args, invocation::Invocation};
use crate::board::compare::{self, Rungs, Side};
use crate::board::ladder::ladder;
use crate::board::size_board::{Arrangement, size_board};
use crate::board::study::{Finding, Study};
use crate::board::{Look, Scale, Stage};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::render::Method;
use crate::view::{Camera, Pass, PixelBox};
use crate::workbench::Subject;

impl Invocation<'_> {
    pub fn render(&mut self, flags: &args::Render) -> Fallible<()> {
        let Subject { draft, mut session, .. } = self.subject(&flags.subject)?;
        let settings = &mut session.settings;
        // The session's pass is an aid for judging its board, and no part of the figure.
        settings.board.pass = Pass::Shaded;
        flags.view.apply(settings);
        let look = Look::of(settings, &draft.figure);
        // Every renderer is framed by the folded program, so that their pictures line up.
        let measured = self.renderer.measure(&draft, Method::Folded, look.phase)?;
        self.output.warn(measured.report.warnings);
        let shot = if let Some(distance_m) = flags.distance {
            let stage = Stage::new(&measured.product, look.angles, distance_m, &settings.board);
            self.output.warn(stage.warning(&measured.product));
            stage.shot(&look)
        } else {
            let size_px = flags.size.unwrap_or(UVec2::splat(512));
            look.shot(Camera::fitted(&measured.product, look.angles, size_px), size_px)
        };
        let picture = self.renderer.draw(&draft, flags.renderer, &shot)?.product;
        self.output.key("size_px", picture.size_px().to_array());
        self.output.key("figure_px", picture.figure_px().to_array());
        self.write(&flags.output, picture.to_png()?)
    }

    pub fn board(&mut self, flags: &args::Board) -> Fallible<()> {
        let mut subjects = Vec::new();
        for written in &flags.subjects {
            let subject = subjects.push_mut(self.subject(written)?);
            flags.board.apply(&mut subject.session.settings)?;
        }
        let arrangement =
            if flags.line_up { Arrangement::LineUp } else { Arrangement::RowPerSubject };
        let settings = &subjects[0].session.settings.board;
        let board = match flags.board.rungs() {
            Rungs::Pixels => ladder(&mut self.renderer, &subjects, &|_| {})?,
            Rungs::Distances => {
                size_board(&mut self.renderer, &subjects, settings, arrangement, &|_| {})?
            }
        };
        self.output.warn(board.warnings);
        self.write(&flags.output, board.picture.to_png()?)?;
        let cells = board.cells.iter().map(|cell| {
            json!({
                "subject": cell.subject,
                "distance_m": distance_m(cell.scale),
                "px": size_px(cell.scale),
                "painter": cell.technique.map(|technique| technique.name()),
                "figure_px": cell.figure_px.to_array(),
                "rect": rect(cell.place),
                "contrast": cell.contrast.map(decimal),
            })
        });
        self.output.key("cells", cells.collect::<Json>());
        Ok(())
    }

    pub fn compare(&mut self, flags: &args::Compare) -> Fallible<()> {
        let first = self.stored_subject(&flags.before)?;
        let mut settings = first.session.settings.clone();
        flags.board.apply(&mut settings)?;
        let defaults = Draft::new(&first.draft.figure, &[].into());
        let (label, before, after) = match (&flags.after, first.session.before_take()) {
            (Some(after), _) => (first.caption(), first.draft, self.subject(after)?),
            (None, Some(take)) => (take.name.clone(), take.draft.clone(), self.turned(first)?),
            (None, None) => ("the defaults".into(), defaults, self.turned(first)?),
        };
        let sides =
            [Side { label, draft: &before }, Side { label: after.caption(), draft: &after.draft }];
        let (note, rungs) = (after.fitting_note(), flags.board.rungs());
        let comparison =
            compare::compare(&mut self.renderer, sides, &settings, note, rungs, &|_| {})?;
        self.output.warn(comparison.warnings);
        self.write(&flags.output, comparison.picture.to_png()?)?;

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

    pub fn study(&mut self, flags: &args::Study) -> Fallible<()> {
        let subject = self.subject(&flags.subject)?;
        let (name, Subject { draft, mut session, .. }) = (subject.caption(), subject);
        flags.board.apply(&mut session.settings)?;
        if flags.board.rungs() == Rungs::Pixels {
            let message = "A study is made at distances. Use --distances in place of --px.";
            return Err(Diagnostic::error(message));
        }
        let progress = |share: f32, _: &Study| output::show_progress("Studying", share);
        let study = Study::run(&mut self.renderer, &draft, &session.settings, &progress)?;
        output::end_progress();
        self.output.warn(study.warnings.clone());
        self.write(&flags.output, study.sheet(&name)?.picture.to_png()?)?;

        let distances_m = &session.settings.board.distances_m;
        let heads = distances_m.iter().map(|metres| format!("{:>9}", format!("{metres} m")));
        self.output.line(heads.collect::<String>() + "  changed pixels");
        let row = |finding: &Finding| {
            let counts = (0..distances_m.len()).filter_map(|index| finding.changed_px(index));
            let columns: String = counts.clone().map(|count| format!("{count:>9}")).collect();
            self.output.line(format!("{columns}  {}", finding.knob.name));
            let cell =
                |(&m, count): (&f32, u32)| json!({ "distance_m": decimal(m), "changed_px": count });
            json!({ "name": finding.knob.name, "cells": distances_m.iter().zip(counts).map(cell).collect::<Json>() })
        };
        self.output.key("knobs", study.ranked().into_iter().map(row).collect::<Json>());
        self.output.key("programs", study.programs);
        Ok(())
    }
}

fn rect(place: PixelBox) -> [i32; 4] {
    [place.min.x, place.min.y, place.max.x - place.min.x, place.max.y - place.min.y]
}

pub fn distance_m(scale: Scale) -> Option<f64> {
    if let Scale::Distance { metres } = scale { Some(decimal(metres)) } else { None }
}

fn size_px(scale: Scale) -> Option<u32> {
    if let Scale::Sprite { size_px } = scale { Some(size_px) } else { None }
}
