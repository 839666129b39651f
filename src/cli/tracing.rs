//! The command `where`, which follows a point of the surface to the lines that make it.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::args::{SharedFlag, ViewFlags, unused_warnings};
use super::{invocation::Invocation, output};
use crate::diagnostic::Fallible;
use crate::program::SourceLine;
use crate::workbench::LoadedSubject;

/// The painter is told that a pixel is this wide, so that it shows its finest patterns.
const PIXEL_M: f32 = 1e-3;

impl Invocation<'_> {
    pub fn trace(&mut self, subject: &str, at_m: Vec3, view: &ViewFlags) -> Fallible<()> {
        let LoadedSubject { draft, mut session, .. } = self.subject(subject)?;
        view.apply(&mut session.settings);
        self.output.warn(unused_warnings(view.given(), &[SharedFlag::Phase], "this command"));
        let answer =
            self.renderer.trace_spot(&draft, session.settings.view.phase, at_m, PIXEL_M)?;
        self.output.warn(answer.report.warnings);
        let spot = answer.product;
        if let Some(shape) = &spot.shape {
            self.output.line(format!("The shape `{shape}`, which was made by hand, lies there."));
        } else if spot.calls.is_empty() {
            let message = "No line of this figure's own code makes a surface near that point.";
            self.output.warn([draft.figure.main_source().warning(message)]);
        }
        let file = |call: &SourceLine| &draft.figure.sources[call.source as usize].file;
        let heading = if spot.is_on_tube { "Tube" } else { "Surface" };
        let Vec3 { x, y, z } = spot.point_m;
        self.output.line(format!("The nearest point of the surface is ({x:.3}, {y:.3}, {z:.3})."));
        for (key, heading, calls) in
            [("calls", heading, &spot.calls), ("color_calls", "Colour", &spot.color_calls)]
        {
            calls.first().into_iter().for_each(|_| self.output.line(heading));
            for call in calls {
                let text = file(call).text.lines().nth(call.line as usize - 1).unwrap_or_default();
                let text = String::from_iter(crate::text::one_line(text.trim()).chars().take(100));
                self.output.line(format!("  {}:{}: {text}", file(call).label, call.line));
            }
            self.output.key(
                key,
                calls
                    .iter()
                    .map(|it| json!({ "file": file(it).label, "line": it.line }))
                    .collect::<Json>(),
            );
        }
        self.output.key("at_m", spot.point_m.to_array().map(output::decimal));
        self.output.key("on_tube", spot.is_on_tube);
        self.output.key("shape", spot.shape);
        Ok(())
    }
}
