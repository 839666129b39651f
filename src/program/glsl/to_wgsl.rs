//! Through naga from GLSL to WGSL, keeping the names that are shared and the place of every line.

use std::collections::{HashMap, HashSet};

use naga::front::glsl::{Frontend, Options};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Literal, Module, Span, Statement};

use super::explain;
use super::imports::Imports;
use super::words::{Origin, RENAMED, Word};
use crate::diagnostic::Fallible;
use crate::draft::Figure;
use crate::program::messages::wording;
use crate::program::syntax::lexer;
use crate::program::syntax::listing::OWN_PREFIX;
use crate::program::syntax::walk;

/// A call of this before each statement tells the written line where it came from.
const MARKER: &str = "mq_at";
/// naga writes every operation in brackets, and reads back no more than 200 within one another.
const MOST_NESTED_OPERATIONS: u32 = 32;

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub origin: Option<Origin>,
}

/// The GLSL that naga reads, and where each word of it starts.
struct Unit<'a> {
    text: String,
    starts: Vec<(usize, &'a Word)>,
}

/// A name of the module, in WGSL.
struct Named {
    name: String,
    is_kept: bool,
    origin: Option<Origin>,
}

impl Unit<'_> {
    fn word_at(&self, span: Span) -> Option<usize> {
        let start = span.to_range()?.start;
        self.starts.partition_point(|(at, _)| *at <= start).checked_sub(1)
    }

    /// Of the author's word that is nearest.
    fn origin(&self, span: Span) -> Option<Origin> {
        self.starts[self.word_at(span)?..].iter().find_map(|(_, word)| word.origin)
    }
}

/// `exports` are where the items stand that keep their names.
pub fn translate(
    figure: &Figure,
    imports: &Imports,
    words: &[Word],
    exports: &[Origin],
) -> Fallible<Vec<Line>> {
    let mut unit = Unit {
        text: format!("#version 450\nvoid {MARKER}(uint at) {{}}\n{}", imports.declarations),
        starts: Vec::new(),
    };
    for word in words {
        unit.starts.push((unit.text.len(), word));
        unit.text.extend([&word.text, " "]);
    }
    unit.text += "void main() {}";
    let place = |span| Origin::place(unit.origin(span), figure);
    let mut module = Frontend::default()
        .parse(&Options::from(naga::ShaderStage::Fragment), &unit.text)
        .map_err(|errors| {
            let Some(error) = errors.errors.first() else {
                return place(Span::UNDEFINED).error("This GLSL cannot be read.");
            };
            let at = unit.word_at(error.meta).unwrap_or(0);
            let (message, at) =
                explain::parse_error(&error.kind, words, at, figure, &imports.names);
            Origin::place(
                words.get(at..).and_then(|rest| rest.iter().find_map(|word| word.origin)),
                figure,
            )
            .error(message)
        })?;
    module.entry_points.clear();
    super::idioms::mend(&mut module);
    let origins = mark_statements(&mut module, &unit);
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    if let Err(error) = validator.validate(&module) {
        let last = error
            .spans()
            .map(|(span, _)| *span)
            .max_by_key(|span| span.to_range().map(|range| range.start));
        return Err(place(last.unwrap_or_default()).error(explain::invalid(&error, &module)));
    }
    let names = hide_names(&mut module, &unit, imports, exports);
    module.functions.iter_mut().for_each(|(_, function)| split_long_expressions(function));
    let refused = |cause: &(dyn std::error::Error + 'static)| {
        place(Span::UNDEFINED)
            .error(format!("This GLSL cannot be put into WGSL. {}", wording::causes(cause)))
    };
    let info = validator.validate(&module).map_err(|error| refused(&error))?;
    let written =
        naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty());
    Ok(lines(&written.map_err(|error| refused(&error))?, &names, &origins))
}

/// Names parts of each deeply nested expression, so that they are written as statements of their own.
fn split_long_expressions(function: &mut naga::Function) {
    let mut depths: Vec<u32> = Vec::new();
    for (handle, expression) in function.expressions.iter() {
        let operands = match *expression {
            Expression::Binary { left, right, .. } => vec![left, right],
            Expression::Unary { expr, .. } | Expression::As { expr, .. } => vec![expr],
            Expression::Swizzle { vector, .. } => vec![vector],
            Expression::Splat { value, .. } => vec![value],
            Expression::Access { base, index } => vec![base, index],
            Expression::AccessIndex { base, .. } => vec![base],
            Expression::Compose { ref components, .. } => components.clone(),
            Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
            Expression::Math { arg, arg1, arg2, arg3, .. } => {
                [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect()
            }
            _ => Vec::new(),
        };
        let depth = operands.iter().map(|operand| depths[operand.index()] + 1).max().unwrap_or(0);
        // An access may be a pointer, which is left in its place.
        let is_access =
            matches!(expression, Expression::Access { .. } | Expression::AccessIndex { .. });
        let is_split = depth >= MOST_NESTED_OPERATIONS && !is_access;
        if is_split {
            function.named_expressions.entry(handle).or_insert_with(|| "mq_part".into());
        }
        depths.push(if is_split { 0 } else { depth });
    }
}

fn mark_statements(module: &mut Module, unit: &Unit) -> Vec<Option<Origin>> {
    let (marker, mut origins) =
        (walk::function_named(module, MARKER).expect("our own function"), Vec::new());
    for (_, function) in module.functions.iter_mut().filter(|(handle, _)| *handle != marker) {
        let naga::Function { body, expressions, .. } = function;
        walk::rewrite(body, &mut |statement, span, block| {
            // A case must still end in its jump, and nothing may follow one.
            let is_jump = matches!(
                statement,
                Statement::Break | Statement::Continue | Statement::Return { value: None }
            );
            let is_dead = block.last().is_some_and(Statement::is_terminator);
            if let Some(origin) = unit.origin(span).filter(|_| !is_jump && !is_dead) {
                let number = expressions
                    .append(Expression::Literal(Literal::U32(origins.len() as u32)), span);
                block.push(
                    Statement::Call { function: marker, arguments: vec![number], result: None },
                    span,
                );
                origins.push(Some(origin));
            }
            block.push(statement, span);
        });
    }
    origins
}

/// naga's writer changes names as it likes, so it is given ones that it has no reason to change.
fn hide_names(
    module: &mut Module,
    unit: &Unit,
    imports: &Imports,
    exports: &[Origin],
) -> HashMap<String, Named> {
    let (mut names, mut taken) = (HashMap::new(), HashSet::new());
    let mut hide = |name: &mut Option<String>, span: Span| {
        let Some(own) = name.as_deref() else { return };
        let mut words =
            unit.starts[unit.word_at(span).unwrap_or(unit.starts.len())..].iter().take(8);
        let origin = words.find(|(_, word)| word.text == own).and_then(|(_, word)| word.origin);
        let is_foreign = imports.names.contains(own) || own == MARKER || own == "main";
        let plain = own.trim_end_matches(RENAMED);
        let shown = if is_foreign || origin.is_some_and(|origin| exports.contains(&origin)) {
            plain.into()
        } else {
            crate::session::unused_name(&format!("{OWN_PREFIX}{plain}"), "_", |name| {
                taken.contains(name) || ["shape", "paint"].contains(&&name[OWN_PREFIX.len()..])
            })
        };
        taken.insert(shown.clone());
        let hidden = format!("mqq{}q", names.len());
        names.insert(hidden.clone(), Named { name: shown, is_kept: !is_foreign, origin });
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
    for handle in Vec::from_iter(
        module.types.iter().filter(|(_, ty)| ty.name.is_some()).map(|(handle, _)| handle),
    ) {
        let mut ty = module.types[handle].clone();
        hide(&mut ty.name, module.types.get_span(handle));
        module.types.replace(handle, ty);
    }
    // WGSL declares all of a function's variables at its top, where they would hide a knob.
    for (_, function) in module.functions.iter_mut() {
        let locals = function.local_variables.iter_mut().map(|(_, local)| &mut local.name);
        for name in
            locals.chain(function.arguments.iter_mut().map(|argument| &mut argument.name)).flatten()
        {
            if taken.contains(name) || name.starts_with("mq") {
                *name = format!("local_{name}");
            }
        }
    }
    names
}

fn lines(written: &str, names: &HashMap<String, Named>, origins: &[Option<Origin>]) -> Vec<Line> {
    let (mut lines, mut is_kept, mut origin) = (Vec::new(), true, None);
    for line in written.lines() {
        let tokens: Vec<_> = lexer::code(line).collect();
        let first = tokens.iter().find_map(|token| names.get(token.text));
        if line.starts_with(char::is_alphabetic) {
            (is_kept, origin) = first.map_or((true, None), |item| (item.is_kept, item.origin));
        }
        if first.is_some_and(|first| first.name == MARKER) {
            let number = tokens
                .get(2)
                .and_then(|token| token.text.trim_end_matches('u').parse::<usize>().ok());
            origin = number.and_then(|number| origins[number]);
        } else if is_kept {
            let mut text = format!("{line}\n");
            for (token, named) in
                tokens.iter().rev().filter_map(|token| Some((token, names.get(token.text)?)))
            {
                text.replace_range(token.offset..token.end(), &named.name);
            }
            lines.push(Line { text, origin });
        }
    }
    lines
}
