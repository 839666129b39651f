//! Stand-ins in GLSL for what the WGSL round it declares. They are dropped from the translation.

use std::collections::HashSet;

use super::words::in_glsl;
use crate::draft::Figure;
use crate::knob::Kind;
use crate::knob::Quantity;
use crate::knob::name::is_built_in;
use crate::program::link::fold;
use crate::program::syntax::lexer::{self, Class, Token};

const CONTRACT: &str = include_str!("../../../shaders/engine/contract.wgsl");

#[derive(Default)]
pub struct Imports {
    pub declarations: String,
    pub names: HashSet<String>,
}

impl Imports {
    /// Those that are `wanted`, by their names in GLSL.
    pub fn of(figure: &Figure, wgsl: &[&[Token]], wanted: &dyn Fn(&str) -> bool) -> Self {
        let mut imports = Self::default();
        let contract: Vec<Token> = lexer::code(CONTRACT).collect();
        for (name, declaration) in top_level(&contract) {
            imports.add(name, declaration);
        }
        imports.add("mq_phase", "float mq_phase;".into());
        for knob in &figure.knobs {
            let (name, ty) =
                (in_glsl(&knob.name), glsl_type(fold::type_name(&knob.kind)).unwrap_or_default());
            match knob.kind {
                _ if !wanted(&name) => {}
                Kind::Curve { .. } => {
                    imports.add(&name, format!("float {name}(float x) {{ return x; }}"))
                }
                _ => imports.add(&name, format!("{ty} {name};")),
            }
            for (index, option) in
                knob.wgsl_names().iter().skip(1).enumerate().filter(|(_, option)| wanted(option))
            {
                imports.add(option, format!("const uint {option} = {index}u;"));
            }
        }
        for (name, declaration) in wgsl.iter().flat_map(|tokens| top_level(tokens)) {
            if wanted(name) && !is_built_in(name) {
                imports.add(name, declaration);
            }
        }
        imports
    }

    pub fn add(&mut self, name: &str, declaration: String) {
        if self.names.insert(name.into()) {
            self.declarations += &(declaration + "\n");
        }
    }
}

/// What Shadertoy gives a page, as GLSL. Its clock runs through one cycle of the figure's animation.
pub fn page_inputs(figure: &Figure) -> String {
    let cycle_s = match &figure.settings.cycle_s {
        Some(Quantity::Fixed(seconds)) => format!("{seconds:?}"),
        Some(Quantity::Named { name, .. })
            if figure.knobs.iter().any(|knob| knob.name == *name) =>
        {
            in_glsl(name)
        }
        _ => "1.0".into(),
    };
    format!(
        "const float iTime = mq_phase * {cycle_s}; const float iGlobalTime = iTime; const int iFrame = int(60.0 * iTime);
         const float iTimeDelta = 1.0 / 60.0; const vec3 iResolution = vec3(512.0, 512.0, 1.0);
         const vec4 iMouse = vec4(0.0); const vec4 iDate = vec4(0.0, 0.0, 0.0, iTime);"
    )
}

fn glsl_type(wgsl: &str) -> Option<String> {
    let short = wgsl.replace("<f32>", "f").replace("<i32>", "i").replace("<u32>", "u");
    Some(match short.as_bytes() {
        b"f32" => "float".into(),
        b"i32" => "int".into(),
        b"u32" => "uint".into(),
        b"bool" | b"mq_Hit" | b"mq_Surface" => short,
        [b'v', b'e', b'c', b'2'..=b'4', b'f'] => short[..4].into(),
        [b'v', b'e', b'c', b'2'..=b'4', b'i' | b'u'] => format!("{}{}", &short[4..], &short[..4]),
        [b'm', b'a', b't', _, b'x', _, b'f'] => short[..6].into(),
        _ => return None,
    })
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text).collect()
}

/// `name: type, ...` as `type name` for each.
fn typed_names(tokens: &[Token]) -> Option<Vec<String>> {
    let typed = |one: &[Token]| {
        Some(format!("{} {}", glsl_type(&joined(one.get(2..)?))?, in_glsl(one[0].text)))
    };
    tokens.split(|token| token.text == ",").filter(|one| !one.is_empty()).map(typed).collect()
}

/// The items of a WGSL source whose types GLSL has too, each with its name.
fn top_level<'a>(tokens: &[Token<'a>]) -> Vec<(&'a str, String)> {
    let until = |from: usize, end: &str| {
        let rest = tokens.get(from..)?;
        Some(&rest[..rest.iter().take(400).position(|token| token.text == end)?])
    };
    let item = |at: usize| {
        let name = tokens.get(at + 1)?.text;
        let declaration = match tokens[at].text {
            "struct" if name.starts_with("mq_") => {
                format!("struct {name} {{ {}; }};", typed_names(until(at + 3, "}")?)?.join("; "))
            }
            "fn" => {
                let arguments = until(at + 3, ")")?;
                let result = glsl_type(&joined(until(at + 4 + arguments.len(), "{")?.get(2..)?))?;
                format!(
                    "{result} {name}({}) {{ {result} mq_result; return mq_result; }}",
                    typed_names(arguments)?.join(", ")
                )
            }
            "const" => {
                let ty = match (until(at + 2, "=")?, until(at + 3, ";")?) {
                    ([], [number])
                        if number.class == Class::Number && number.text.contains('.') =>
                    {
                        "float".into()
                    }
                    ([], [number])
                        if number.class == Class::Number && number.text.ends_with('u') =>
                    {
                        "uint".into()
                    }
                    (annotation, _) => glsl_type(&joined(annotation.get(1..)?))?,
                };
                format!("{ty} {name};")
            }
            _ => return None,
        };
        Some((name, declaration))
    };
    let mut depth = 0;
    let is_top = |at: &usize| {
        depth += i32::from(tokens[*at].text == "{") - i32::from(tokens[*at].text == "}");
        depth == 0
    };
    (0..tokens.len()).filter(is_top).filter_map(item).collect()
}
