//! The strip under the editor, with the buttons for the number or the colour at the cursor.

use std::sync::Arc;

use egui::Ui;

use crate::diagnostic::SourcePosition;
use crate::draft::SourcePath;
use crate::knob::Value;
use crate::lexer;
use crate::program::literal::{SourceLiteral, color_code, replaced};
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, Question, SelectedLiteral};
use crate::studio::widgets::color_picker::color_popup;
use crate::studio::widgets::theme;
use crate::text::TextFile;

/// Only so much text on each side of the cursor is read.
const REACH_BYTES: usize = 500;

#[derive(Default)]
pub struct LiteralTools {
    /// The text and the cursor at which `number` and `color` were looked for.
    searched: Option<(Arc<str>, usize)>,
    number: Option<SourceLiteral>,
    color: Option<SourceLiteral>,
}

/// A source's text with another colour in it.
pub struct Recolored {
    pub text: String,
    /// Where the colour starts. The cursor must go there, since the colour's text may have grown shorter.
    pub start: Option<SourcePosition>,
}

impl LiteralTools {
    /// Returns the literal at the cursor, which could become a knob.
    pub fn select(
        &mut self,
        source: &SourcePath,
        text: &Arc<str>,
        cursor: Option<usize>,
    ) -> Option<SelectedLiteral> {
        let searched = cursor.map(|cursor| (text.clone(), cursor));
        if searched != self.searched {
            let near = |cursor: usize, find: fn(&str, usize) -> Option<SourceLiteral>| {
                let [start, end] = [cursor.saturating_sub(REACH_BYTES), cursor + REACH_BYTES]
                    .map(|at| text.floor_char_boundary(at));
                let lines = lexer::lines_around(text, start..end);
                let SourceLiteral { range, value } =
                    find(&text[lines.clone()], cursor.checked_sub(lines.start)?)?;
                Some(SourceLiteral {
                    range: lines.start + range.start..lines.start + range.end,
                    value,
                })
            };
            [self.number, self.color] =
                [SourceLiteral::number_at, SourceLiteral::color_at].map(|find| near(cursor?, find));
            self.searched = searched;
        }
        let literal = self.number.clone().or(self.color.clone())?;
        Some(SelectedLiteral { source: source.clone(), text: text.clone(), literal })
    }

    /// Shows the buttons for what [`Self::select`] has found, or a hint. `has_focus` is that of the text.
    pub fn show(
        &self,
        ui: &mut Ui,
        source: &SourcePath,
        text: &Arc<str>,
        has_focus: bool,
        cx: &mut Context,
    ) -> Option<Recolored> {
        if let Some(number) = &self.number {
            let button = egui::Button::new(format!("Make {} a knob…", &text[number.range.clone()]));
            cx.command_button(ui, button, Command::MakeKnob);
        }
        let Some(literal @ SourceLiteral { value: Value::Color(now), .. }) = &self.color else {
            match has_focus {
                true => ui.weak("Drag a number to change it. Click a number or a vec3f colour to make it a knob."),
                false => ui.colored_label(theme::ACCENT, "Keys are the studio's shortcuts now. Click in the text to type."),
            };
            return None;
        };
        let selected = SelectedLiteral {
            source: source.clone(),
            text: text.clone(),
            literal: literal.clone(),
        };
        cx.button(ui, "Make the colour a knob…", Action::Ask(Question::NewKnob(selected)));
        let swatch = egui::RichText::new("Pick a colour").color(theme::color(now.text_color()));
        // A fixed id keeps this button's popup open while the number's button comes and goes.
        let own = egui::UiBuilder::new().scope_id(egui::Id::unique("code colour"));
        let button = egui::Button::new(swatch).fill(theme::color(*now));
        let code =
            color_code(color_popup(&ui.scope_builder(own, |ui| ui.add(button)).inner, *now)?);
        let code = if source.is_glsl() { code.replace("vec3f", "vec3") } else { code };
        let start = TextFile::new("", text).place(literal.range.start).position;
        Some(Recolored { text: replaced(text, literal.range.clone(), &code), start })
    }
}
