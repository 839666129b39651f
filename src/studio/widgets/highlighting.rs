//! Colours WGSL and GLSL for the code pane, and marks the places of errors.

use std::collections::HashSet;
use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Color32, FontId, Stroke, TextFormat};

use super::theme;
use crate::diagnostic::SourcePosition;
use crate::knob::name::{ENGINE_PREFIX, is_built_in};
use crate::lexer::{self, Token, TokenClass};

pub const FONT: FontId = FontId::monospace(12.5);
const COMMENT: Color32 = Color32::from_rgb(0x80, 0x8b, 0x84);
const KEYWORD: Color32 = Color32::from_rgb(0xc9, 0x9b, 0xe0);
const BUILT_IN: Color32 = Color32::from_rgb(0x7f, 0xb9, 0xe8);
const NUMBER: Color32 = Color32::from_rgb(0xa5, 0xd6, 0x9a);

/// GLSL's names for types, which are coloured as WGSL's own are.
const GLSL_TYPES: [&str; 7] = ["float", "int", "uint", "void", "mat2", "mat3", "mat4"];

/// Lays out `text`, with these `lines` in colour. `knobs` holds the names that the figure's knobs have in code.
pub fn highlighted(
    text: &str,
    lines: Range<usize>,
    knobs: &HashSet<String>,
    marks: &[(&SourcePosition, Color32)],
) -> LayoutJob {
    let marks: Vec<(usize, Color32)> =
        marks.iter().map(|(position, color)| (position.offset_in(text), *color)).collect();
    let [start, end] = [lines.start, lines.end]
        .map(|line| text.split_inclusive('\n').take(line).map(str::len).sum());
    let format = |color| TextFormat::simple(FONT, color);
    let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
    let skipped = lexer::lines_around(text, start..end).start;
    let tokens = lexer::tokens(&text[skipped..])
        .map(|token| Token { offset: skipped + token.offset, ..token });
    let mut copied = 0;
    for token in
        tokens.skip_while(|token| token.end() < start).take_while(|token| token.offset < end)
    {
        job.append(&text[copied..token.offset], 0.0, format(theme::TEXT));
        let mut style = format(color_of(&token, knobs));
        if let Some((_, color)) =
            marks.iter().find(|(at, _)| (copied.max(start)..token.end()).contains(at))
        {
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
