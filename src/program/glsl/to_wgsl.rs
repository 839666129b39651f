//! Translates GLSL to WGSL through naga, keeping the shared names and the origin of every line.
//!
//! naga's writer keeps neither. So every name is swapped for a placeholder that the writer leaves
//! alone, a call of a marker function goes before every statement, and both are undone in the text.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use naga::back::wgsl;
use naga::front::glsl::{Frontend, Options};
use naga::{Expression, Literal, Module, Span, Statement};

use super::errors;
use super::imports::Imports;
use super::preprocess::{GlslWord, KEYWORD_SUFFIX, place};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Figure;
use crate::lexer;
use crate::limits;
use crate::program::messages::naga_text::describe;
use crate::program::messages::recovery::sort_by_place;
use crate::program::syntax::engine_names::SURFACE_HOOKS;
use crate::program::syntax::ir;
use crate::program::syntax::listing::{OWN_PREFIX, SourceByte};

/// The marker function. Its argument is the index of the next statement's origin.
const MARKER: &str = "mq_at";
/// Expressions are split at this depth, because naga writes every operation in brackets, and its
/// WGSL parser takes no more than 200 levels of those.
const MAX_NESTED_OPERATIONS: u32 = 32;

/// A line of WGSL, and where the GLSL statement that it comes from was written.
#[derive(Clone)]
pub struct WgslLine {
    pub text: String,
    pub origin: Option<SourceByte>,
}

/// The GLSL text that naga reads, and the offset at which each word starts in it.
struct GlslUnit<'a> {
    text: String,
    starts: Vec<(usize, &'a GlslWord)>,
}

/// What a placeholder stands for.
struct HiddenName {
    name: String,
    /// Whether the item stays in the translation. An import's stub does not.
    is_kept: bool,
    origin: Option<SourceByte>,
}

impl GlslUnit<'_> {
    fn word_at(&self, span: Span) -> Option<usize> {
        let start = ir::start(span)?;
        self.starts.partition_point(|(at, _)| *at <= start).checked_sub(1)
    }

    /// Returns the origin of the first word that the author wrote, from the start of `span` on.
    fn origin(&self, span: Span) -> Option<SourceByte> {
        self.starts[self.word_at(span)?..].iter().find_map(|(_, word)| word.origin)
    }
}

/// Translates `words`. `exports` are the origins of the items that keep their names.
///
/// After an error, the function that has it is emptied and the rest is tried again, to find one in each.
pub fn translate(
    figure: &Figure,
    imports: &Imports,
    mut words: Vec<GlslWord>,
    exports: &[SourceByte],
) -> Fallible<Vec<WgslLine>> {
    let (started, mut errors) = (Instant::now(), Vec::new());
    let lines = loop {
        let mut faulty = None;
        match translate_once(figure, imports, &words, exports, &mut faulty) {
            Ok(lines) => break lines,
            Err(error) => errors.push(error),
        }
        let may_go_on =
            errors.len() < limits::ERRORS && started.elapsed() < limits::ERROR_SEARCH_TIME;
        if faulty.filter(|_| may_go_on).and_then(|at| empty_function(&mut words, at)).is_none() {
            break Vec::new();
        }
    };
    sort_by_place(&mut errors, figure);
    errors.dedup();
    Diagnostic::joined(errors).map_or(Ok(lines), Err)
}

/// Empties the function that has the word `at`. Returns `None` if there is none, or it has been emptied before.
fn empty_function(words: &mut Vec<GlslWord>, at: usize) -> Option<()> {
    let (mut start, mut body, mut depth) = (0, None, 0);
    let end = words.iter().enumerate().position(|(index, word)| {
        depth += word.nesting();
        if depth == 1 && word.text == "{" && index > 0 && words[index - 1].text == ")" {
            body = Some(index + 1);
        }
        let is_end = depth == 0 && matches!(&*word.text, ";" | "}");
        if is_end && index < at {
            (start, body) = (index + 1, None);
        }
        is_end && index >= at
    })?;
    let body = body.filter(|&body| words[body..end].iter().any(|word| word.origin.is_some()))?;
    let name = start
        + words[start..body]
            .windows(2)
            .position(|pair| pair[0].is_name() && pair[1].text == "(")?;
    let result = Vec::from_iter(words[start..name].iter().map(|word| &*word.text)).join(" ");
    let stub = if result == "void" {
        String::new()
    } else {
        format!("{result} mq_result; return mq_result;")
    };
    words.splice(body..end, GlslWord::lex(&stub));
    Some(())
}

/// Translates `words`, or sets `faulty` to the index of the word at which that fails.
fn translate_once(
    figure: &Figure,
    imports: &Imports,
    words: &[GlslWord],
    exports: &[SourceByte],
    faulty: &mut Option<usize>,
) -> Fallible<Vec<WgslLine>> {
    let text = format!("#version 450\nvoid {MARKER}(uint at) {{}}\n{}", imports.declarations);
    let mut unit = GlslUnit { text, starts: Vec::new() };
    for word in words {
        unit.starts.push((unit.text.len(), word));
        unit.text.extend([&word.text, " "]);
    }
    unit.text += "void main() {}";
    let blame = |span| place(unit.origin(span), figure);
    let parsed = Frontend::default().parse(&Options::from(naga::ShaderStage::Fragment), &unit.text);
    let mut module = parsed.map_err(|all| {
        let Some(error) = all.errors.first() else {
            return place(None, figure).error("This GLSL cannot be read.");
        };
        let at = unit.word_at(error.meta).unwrap_or(0);
        let (message, at) = errors::parse_error(&error.kind, words, at, figure, &imports.names);
        *faulty = Some(at);
        place(words.iter().skip(at).find_map(|word| word.origin), figure).error(message)
    })?;
    module.entry_points.clear();
    super::idioms::rewrite_for_wgsl(&mut module);
    let origins = mark_statements(&mut module, &unit);
    if let Err(error) = ir::validate(&module) {
        let last = error.spans().map(|(span, _)| *span).max_by_key(|span| ir::start(*span));
        *faulty = last.and_then(|span| unit.word_at(span));
        let message = errors::validation_error(&error, &module);
        return Err(blame(last.unwrap_or_default()).error(message));
    }
    let names = hide_names(&mut module, &unit, imports, exports);
    module.functions.iter_mut().for_each(|(_, function)| split_long_expressions(function));
    let refused = |cause: &(dyn std::error::Error + 'static)| {
        place(None, figure).error(format!("This GLSL cannot be put into WGSL. {}", describe(cause)))
    };
    let info = ir::validate(&module).map_err(|error| refused(&error))?;
    let written = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty());
    Ok(restore(&written.map_err(|error| refused(&error))?, &names, &origins))
}

/// Names parts of each deeply nested expression, so that naga writes them as `let`s of their own.
fn split_long_expressions(function: &mut naga::Function) {
    let mut depths: Vec<u32> = Vec::new();
    for (handle, expression) in function.expressions.iter() {
        let operands = ir::operands(expression);
        let depth = operands.iter().map(|operand| depths[operand.index()] + 1).max().unwrap_or(0);
        // An access may be a pointer, which is left in its place.
        let is_access =
            matches!(expression, Expression::Access { .. } | Expression::AccessIndex { .. });
        let is_split = depth >= MAX_NESTED_OPERATIONS && !is_access;
        if is_split {
            function.named_expressions.entry(handle).or_insert_with(|| "mq_part".into());
        }
        depths.push(if is_split { 0 } else { depth });
    }
}

/// Puts a call of the marker before each statement, and returns the origins that those calls index.
fn mark_statements(module: &mut Module, unit: &GlslUnit) -> Vec<SourceByte> {
    let marker = ir::function_named(module, MARKER).expect("our own function");
    let mut origins = Vec::new();
    for (_, function) in module.functions.iter_mut().filter(|(handle, _)| *handle != marker) {
        let naga::Function { body, expressions, .. } = function;
        ir::rewrite(body, &mut |statement, span, block| {
            // A jump gets no marker, since a case must still end in it, and nothing may follow one.
            use Statement::{Break, Continue, Return};
            let is_jump = matches!(statement, Break | Continue | Return { value: None });
            let is_dead = block.last().is_some_and(Statement::is_terminator);
            if let Some(origin) = unit.origin(span).filter(|_| !is_jump && !is_dead) {
                let index = Expression::Literal(Literal::U32(origins.len() as u32));
                let arguments = vec![expressions.append(index, span)];
                block.push(Statement::Call { function: marker, arguments, result: None }, span);
                origins.push(origin);
            }
            block.push(statement, span);
        });
    }
    origins
}

/// Gives every top-level item a placeholder for a name, and returns what each stands for.
fn hide_names(
    module: &mut Module,
    unit: &GlslUnit,
    imports: &Imports,
    exports: &[SourceByte],
) -> HashMap<String, HiddenName> {
    let (mut names, mut taken) = (HashMap::new(), HashSet::new());
    let mut hide = |name: &mut Option<String>, span: Span| {
        let Some(own) = name.as_deref() else { return };
        // An item's name is among the first few words of its declaration.
        let mut words = unit.starts.iter().skip(unit.word_at(span).unwrap_or(usize::MAX)).take(8);
        let origin = words.find(|(_, word)| word.text == own).and_then(|(_, word)| word.origin);
        let is_stub = imports.names.contains(own) || own == MARKER || own == "main";
        let plain = own.trim_end_matches(KEYWORD_SUFFIX);
        let shown = if is_stub || origin.is_some_and(|origin| exports.contains(&origin)) {
            plain.into()
        } else {
            crate::session::unused_name(&format!("{OWN_PREFIX}{plain}"), "_", |name| {
                taken.contains(name) || SURFACE_HOOKS.contains(&&name[OWN_PREFIX.len()..])
            })
        };
        taken.insert(shown.clone());
        let hidden = format!("mqq{}q", names.len());
        names.insert(hidden.clone(), HiddenName { name: shown, is_kept: !is_stub, origin });
        *name = Some(hidden);
    };
    macro_rules! hide_all {
        ($($arena:ident),*) => {$(
            for handle in Vec::from_iter(module.$arena.iter().map(|(handle, _)| handle)) {
                let span = module.$arena.get_span(handle);
                hide(&mut module.$arena[handle].name, span);
            }
        )*};
    }
    hide_all!(functions, global_variables, constants);
    let named_types = module.types.iter().filter(|(_, ty)| ty.name.is_some());
    for handle in Vec::from_iter(named_types.map(|(handle, _)| handle)) {
        let mut ty = module.types[handle].clone();
        hide(&mut ty.name, module.types.get_span(handle));
        module.types.replace(handle, ty);
    }
    // WGSL declares all of a function's variables at its top, where they would hide a knob.
    for (_, function) in module.functions.iter_mut() {
        let locals = function.local_variables.iter_mut().map(|(_, local)| &mut local.name);
        let arguments = function.arguments.iter_mut().map(|argument| &mut argument.name);
        for name in locals.chain(arguments).flatten() {
            if taken.contains(name) || name.starts_with("mq") {
                *name = format!("local_{name}");
            }
        }
    }
    names
}

/// Cuts naga's output into lines, with the real names back, and without the markers and the stubs.
fn restore(
    written: &str,
    names: &HashMap<String, HiddenName>,
    origins: &[SourceByte],
) -> Vec<WgslLine> {
    let (mut lines, mut is_kept, mut origin) = (Vec::new(), true, None);
    for line in written.lines() {
        let tokens: Vec<_> = lexer::code(line).collect();
        let first = tokens.iter().find_map(|token| names.get(token.text));
        // A line that is not indented starts an item.
        if line.starts_with(char::is_alphabetic) {
            (is_kept, origin) = first.map_or((true, None), |item| (item.is_kept, item.origin));
        }
        if first.is_some_and(|first| first.name == MARKER) {
            let index = tokens.get(2).and_then(|it| it.text.trim_end_matches('u').parse().ok());
            origin = index.map(|index: usize| origins[index]);
        } else if is_kept {
            let mut text = format!("{line}\n");
            let hidden = tokens.iter().filter(|token| names.contains_key(token.text));
            for token in hidden.rev() {
                text.replace_range(token.range(), &names[token.text].name);
            }
            lines.push(WgslLine { text, origin });
        }
    }
    lines
}
