//! A name as an editor shows it.

use std::ops::Range;

use crate::draft::{Figure, FigureFile};
use crate::knob::{Knob, KnobKind, Span};
use crate::lexer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Struct,
    Field,
    Constant,
    Variable,
    Parameter,
    Knob,
    Keyword,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CodeSymbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Its declaration on one line, without a function's body.
    pub signature: String,
    pub help: String,
    /// Where it is declared, unless the language provides it.
    pub place: Option<SymbolPlace>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SymbolPlace {
    pub stored: FigureFile,
    pub offset: usize,
}

impl CodeSymbol {
    /// Returns the knob's own symbol, and then one for each of its options.
    pub(super) fn all_of_knob(knob: &Knob, figure: &Figure) -> Vec<Self> {
        let range =
            |Span { min, max }: &Span| format!(", from {min} to {max} {}", knob.kind.unit());
        let (type_name, values) = match &knob.kind {
            KnobKind::Number { span, .. } | KnobKind::Curve { span, .. } => ("f32", range(span)),
            KnobKind::Integer { span } => ("i32", range(span)),
            KnobKind::Toggle => ("bool", String::new()),
            KnobKind::Color => ("vec3f", ", in linear light".into()),
            KnobKind::Choice { .. } => {
                ("u32", format!(", one of {}", knob.wgsl_names()[1..].join(", ")))
            }
        };
        let signature = match knob.kind {
            KnobKind::Curve { .. } => format!("fn {}(x: f32) -> f32", knob.name),
            _ => format!("{}: {type_name}", knob.name),
        };
        let facts = format!(
            "The knob “{}”{}. Its default is {}.",
            knob.label,
            values.trim_end(),
            knob.default
        );
        let stored = figure.knob_files.values().find(|it| it.file.label == knob.declared.file);
        let place = stored.zip(knob.declared.position.as_ref());
        let place = place.map(|(stored, at)| SymbolPlace {
            offset: at.offset_in(&stored.file.text),
            stored: stored.clone(),
        });
        let help = format!("{} {facts}", knob.help).trim().into();
        let own = Self { name: knob.name.clone(), kind: SymbolKind::Knob, signature, help, place };
        let options = knob.wgsl_names().into_iter().skip(1).map(|name| Self {
            signature: format!("const {name}: u32"),
            help: format!("An option of the knob `{}`.", knob.name),
            kind: SymbolKind::Constant,
            place: own.place.clone(),
            name,
        });
        [own.clone()].into_iter().chain(options).collect()
    }

    /// Whether it is a variable or a parameter.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn is_local_value(&self) -> bool {
        matches!(self.kind, SymbolKind::Variable | SymbolKind::Parameter)
    }

    /// Returns the bytes of `signature` that each parameter takes, or each member of a struct.
    pub fn parameters(&self) -> Vec<Range<usize>> {
        let (mut parameters, mut depth, mut own) = (Vec::new(), 0, None::<Range<usize>>);
        for token in lexer::code(&self.signature).skip_while(|it| !matches!(it.text, "(" | "{")) {
            let was_outside = depth == 0;
            depth += lexer::nesting(token.text) + i32::from(token.text == "<")
                - i32::from(token.text == ">");
            if depth <= 0 || (depth == 1 && matches!(token.text, "," | ";")) {
                parameters.extend(own.take());
            } else if !was_outside {
                own.get_or_insert(token.range()).end = token.end();
            }
            if depth <= 0 {
                break;
            }
        }
        parameters
    }
}
