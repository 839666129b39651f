//! Colours WGSL and GLSL for the code pane, and marks the places of errors.

use std::collections::HashSet;

use egui::text::LayoutJob;
use egui::{Color32, FontId, Stroke, TextFormat};

use super::theme;
use crate::diagnostic::SourcePosition;
use crate::knob::name::{ENGINE_PREFIX, is_built_in};
use crate::lexer::{self, Token, TokenClass};

const COMMENT: Color32 = Color32::from_rgb(0x80, 0x8b, 0x84);
const KEYWORD: Color32 = Color32::from_rgb(0xc9, 0x9b, 0xe0);
const BUILT_IN: Color32 = Color32::from_rgb(0x7f, 0xb9, 0xe8);
const NUMBER: Color32 = Color32::from_rgb(0xa5, 0xd6, 0x9a);

/// GLSL's names for types, which are coloured as WGSL's own are.
const GLSL_TYPES: [&str; 7] = ["float", "int", "uint", "void", "mat2", "mat3", "mat4"];

/// Returns the byte at which `position` lies, or the nearest that the text has.
pub fn offset_of(text: &str, position: &SourcePosition) -> usize {
    let start: usize =
        text.split_inclusive('\n').take(position.line as usize - 1).map(str::len).sum();
    let line = text[start..].chars().take_while(|&c| c != '\n');
    start + line.take(position.column as usize - 1).map(char::len_utf8).sum::<usize>()
}

/// Lays out `text` in colour. `knobs` holds the names that the figure's knobs have in code.
pub fn highlighted(
    text: &str,
    knobs: &HashSet<String>,
    marks: &[(&SourcePosition, Color32)],
) -> LayoutJob {
    let marks: Vec<(usize, Color32)> =
        marks.iter().map(|(position, color)| (offset_of(text, position), *color)).collect();
    let format = |color| TextFormat::simple(FontId::monospace(12.5), color);
    let mut job = LayoutJob::default();
    let mut copied = 0;
    for token in lexer::tokens(text) {
        job.append(&text[copied..token.offset], 0.0, format(theme::TEXT));
        let mut style = format(color_of(&token, knobs));
        if let Some((_, color)) = marks.iter().find(|(at, _)| (copied..token.end()).contains(at)) {
            style.underline = Stroke::new(1.5, *color);
            style.background = color.gamma_multiply(0.25);
        }
        job.append(token.text, 0.0, style);
        copied = token.end();
    }
    job.append(&text[copied..], 0.0, format(theme::TEXT));
    job
}

fn color_of(token: &Token, knobs: &HashSet<String>) -> Color32 {
    match token.class {
        TokenClass::Comment | TokenClass::UnclosedComment => COMMENT,
        TokenClass::Number => NUMBER,
        TokenClass::Punctuation => theme::DIM,
        TokenClass::Word if knobs.contains(token.text) => theme::ACCENT,
        TokenClass::Word if naga::keywords::wgsl::RESERVED.contains(&token.text) => KEYWORD,
        TokenClass::Word if is_built_in(token.text) || token.text.starts_with(ENGINE_PREFIX) => {
            BUILT_IN
        }
        TokenClass::Word if GLSL_TYPES.contains(&token.text) => BUILT_IN,
        TokenClass::Word => theme::TEXT,
    }
}
