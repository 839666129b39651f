//! The row that gives a figure's height in metres, above the knob that scales the figure.

use egui::{Ui, vec2};

use super::knob_row::{DOT_POINTS, RIGHT_POINTS};
use crate::draft::Draft;
use crate::knob::{Knob, KnobKind, Quantity, Span, Value};
use crate::studio::context::Context;
use crate::studio::model::{Action, SubjectId};
use crate::studio::widgets::number_field::{NumberField, ROW_POINTS};

const CENTIMETRE_M: f64 = 0.01;
/// The scale is rounded to this, which is fine enough for the height to read as it was set.
const SCALE_RESOLUTION_M: f64 = 0.001;

/// Shows the row if `knob` is the size of the figure's own unit, and the figure says how many units tall it is.
pub fn show(
    ui: &mut Ui,
    draft: &Draft,
    knob: &Knob,
    value: &Value,
    cx: &mut Context,
) -> Option<()> {
    let unit = draft.figure.settings.unit.as_ref();
    let unit =
        unit.filter(|it| matches!(&it.metres, Quantity::Named { name, .. } if *name == knob.name))?;
    let (height, span) = (unit.height.as_ref()?, knob.kind.span()?);
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_POINTS));
    let layout = cx.pictures.layout(SubjectId::Now);
    let units = f64::from(draft.quantity(height, layout.as_deref())?);
    let span = Span { min: span.min * units, max: span.max * units };
    let field = NumberField {
        id: egui::Id::unique("height in metres"),
        label: "Height",
        kind: &KnobKind::Number { span, step: Some(5.0 * CENTIMETRE_M), unit: "m".into() },
        unit: "m",
        value: &Value::rounded(value.as_number()? * units, CENTIMETRE_M),
        allowed: None,
    };
    let rect = row.with_min_x(row.left() + DOT_POINTS).with_max_x(row.right() - RIGHT_POINTS);
    let (response, changed) = field.show(ui, rect);
    response.on_hover_text(format!(
        "How tall the figure stands, with any hat of its own but with no part from the wardrobe. This sets {}.",
        knob.label
    ));
    let scale = Value::rounded(changed?.as_number()? / units, SCALE_RESOLUTION_M);
    cx.actions.push(Action::set_knob(&knob.name, scale));
    Some(())
}
