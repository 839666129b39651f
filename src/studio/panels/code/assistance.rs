//! The editor's help with names: the list of completions, the signature of a call, and what a name means.

use std::ops::Range;
use std::sync::Arc;

use egui::{Align2, Area, Label, Order, Rect, RichText, Ui};

use super::typing::TextChange;
use crate::draft::{Figure, FigureFile};
use crate::language::{CallHelp, CodeAssistant, CodeScope, CodeSymbol, Completions, SymbolKind};
use crate::studio::widgets::theme;

const ROWS_SHOWN: usize = 8;
const LIST_WIDTH_POINTS: f32 = 420.0;

/// A source as it now reads, and the figure that it belongs to.
#[derive(Clone)]
pub struct SourceInFigure {
    pub figure: Arc<Figure>,
    pub typed: FigureFile,
    pub is_glsl: bool,
}

#[derive(Default)]
pub struct Assistance {
    /// The last assistant and its scope, with what they were made from.
    made: Option<(SourceInFigure, Arc<CodeScope>, CodeAssistant)>,
    list: Option<CompletionList>,
    call: Option<CallHelp>,
}

struct CompletionList {
    completions: Completions,
    chosen: usize,
}

impl Assistance {
    pub fn assistant(&mut self, source: &SourceInFigure) -> &CodeAssistant {
        let has_scope = |known: &SourceInFigure| {
            Arc::ptr_eq(&known.figure, &source.figure)
                && known.typed.file.label == source.typed.file.label
        };
        let made = match self.made.take().filter(|(known, ..)| has_scope(known)) {
            Some(made) if made.0.typed == source.typed => made,
            known => {
                let new = || {
                    Arc::new(CodeScope::new(
                        &source.figure,
                        &source.typed.file.label,
                        source.is_glsl,
                    ))
                };
                let scope = known.map_or_else(new, |(_, scope, _)| scope);
                (source.clone(), scope.clone(), CodeAssistant::new(scope, source.typed.clone()))
            }
        };
        &self.made.insert(made).2
    }

    pub fn is_listing(&self) -> bool {
        self.list.is_some()
    }

    /// Returns whether anything was open.
    pub fn close(&mut self) -> bool {
        self.list.take().is_some() | self.call.take().is_some()
    }

    /// Looks for the call that the cursor is in, and with `lists` for the names that could be meant there.
    pub fn follow(&mut self, source: &SourceInFigure, offset: usize, lists: bool) {
        let assistant = self.assistant(source);
        let completions =
            lists.then(|| assistant.completions(offset)).filter(|it| !it.symbols.is_empty());
        (self.call, self.list) = (
            assistant.call_at(offset),
            completions.map(|completions| CompletionList { completions, chosen: 0 }),
        );
    }

    pub fn step(&mut self, rows: isize) {
        if let Some(CompletionList { completions, chosen }) = &mut self.list {
            *chosen =
                (*chosen as isize + rows).rem_euclid(completions.symbols.len() as isize) as usize;
        }
    }

    /// Closes the list, and returns the change that writes its chosen name, unless `text` has that already.
    pub fn accept(&mut self, text: &str) -> Option<TextChange> {
        let CompletionList { completions: Completions { word, mut symbols }, chosen } =
            self.list.take()?;
        let name = symbols.swap_remove(chosen).name;
        (text.get(word.clone())? != name).then(|| TextChange::typed(word, name))
    }

    /// Shows the call above the `cursor` and the list below it. Returns whether a row was clicked.
    pub fn show(&mut self, ui: &Ui, cursor: Rect) -> bool {
        let area = |name: &str, pivot, at| {
            Area::new(egui::Id::unique(name))
                .order(Order::Foreground)
                .fade_in(false)
                .pivot(pivot)
                .fixed_pos(at)
        };
        let list_points = ui.ctx().content_rect().bottom() - cursor.bottom();
        let is_list_above = self.list.is_some() && list_points < 260.0;
        let (above, below) =
            (cursor.left_top() - egui::vec2(0.0, 3.0), cursor.left_bottom() + egui::vec2(0.0, 3.0));
        let sides = [(Align2::LEFT_BOTTOM, above), (Align2::LEFT_TOP, below)];
        if let Some(CallHelp { callee, argument }) = &self.call {
            let (pivot, at) = sides[usize::from(is_list_above)];
            area("signature", pivot, at).interactable(false).show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style())
                    .show(ui, |ui| describe_symbol(ui, callee, callee.parameters().get(*argument)));
            });
        }
        let Some(list) = &mut self.list else { return false };
        let (pivot, at) = sides[usize::from(!is_list_above)];
        area("completions", pivot, at)
            .show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, |ui| list.show(ui)).inner)
            .inner
    }
}

impl CompletionList {
    fn show(&mut self, ui: &mut Ui) -> bool {
        ui.set_width(LIST_WIDTH_POINTS);
        ui.spacing_mut().item_spacing.y = 1.0;
        let (symbols, mut is_clicked) = (&self.completions.symbols, false);
        let first = (self.chosen + 1).saturating_sub(ROWS_SHOWN);
        for (index, symbol) in symbols.iter().enumerate().skip(first).take(ROWS_SHOWN) {
            let color = if symbol.kind == SymbolKind::Knob { theme::ACCENT } else { theme::TEXT };
            let row = egui::Button::selectable(
                index == self.chosen,
                RichText::new(&symbol.name).monospace().color(color),
            );
            let row =
                row.right_text(RichText::new(kind_name(symbol.kind)).small().color(theme::DIM));
            if ui.add(row.min_size(egui::vec2(LIST_WIDTH_POINTS, 0.0))).is_pointer_button_down_on()
            {
                (self.chosen, is_clicked) = (index, true);
            }
        }
        ui.separator();
        describe_symbol(ui, &symbols[self.chosen], None);
        is_clicked
    }
}

fn kind_name(kind: SymbolKind) -> &'static str {
    match kind {
        SymbolKind::Function => "function",
        SymbolKind::Struct => "type",
        SymbolKind::Field => "field",
        SymbolKind::Constant => "constant",
        SymbolKind::Variable => "variable",
        SymbolKind::Parameter => "parameter",
        SymbolKind::Knob => "knob",
        SymbolKind::Keyword => "keyword",
    }
}

/// Shows a symbol's signature, with the bytes `marked` in the accent colour, and its help.
pub fn describe_symbol(ui: &mut Ui, symbol: &CodeSymbol, marked: Option<&Range<usize>>) {
    ui.set_max_width(ui.available_width().clamp(LIST_WIDTH_POINTS, 640.0));
    let (signature, marked) = (&symbol.signature, marked.cloned().unwrap_or_default());
    let mut job = egui::text::LayoutJob::default();
    for (part, color) in [
        (0..marked.start, theme::TEXT),
        (marked.clone(), theme::ACCENT),
        (marked.end..signature.len(), theme::TEXT),
    ] {
        job.append(
            &signature[part],
            0.0,
            egui::TextFormat::simple(egui::FontId::monospace(12.0), color),
        );
    }
    ui.add(Label::new(job).wrap().selectable(false));
    if !symbol.help.is_empty() {
        let help = String::from_iter(symbol.help.chars().take(500));
        ui.add(Label::new(RichText::new(help).color(theme::DIM)).wrap().selectable(false));
    }
}
