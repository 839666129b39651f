//! Declares in GLSL what the WGSL around it offers: the contract, the knobs, and WGSL's functions
//! and constants. These stubs only satisfy naga, and are dropped from the translation.

use std::collections::HashSet;

use super::preprocess::in_glsl;
use crate::draft::Figure;
use crate::knob::KnobKind;
use crate::knob::Quantity;
use crate::knob::name::is_built_in;
use crate::lexer::{Token, TokenClass};
use crate::program::syntax::engine_names::knob_type;
use crate::program::syntax::items::{ItemTable, WgslItem};

pub const CONTRACT: &str = include_str!("../../../shaders/engine/contract.wgsl");

/// The GLSL text of the stubs, and the names that they declare.
#[derive(Clone, Default)]
pub struct Imports {
    pub declarations: String,
    pub names: HashSet<String>,
}

impl Imports {
    /// Declares the contract, and those knobs and WGSL items whose GLSL names are `wanted`.
    pub fn new(figure: &Figure, wgsl: &[&ItemTable], wanted: impl Fn(&str) -> bool) -> Self {
        let mut imports = Self::default();
        ItemTable::from_text(CONTRACT).top_level().for_each(|item| imports.add_item(item));
        imports.add("mq_phase", "float mq_phase;".into());
        for knob in &figure.knobs {
            let name = in_glsl(&knob.name);
            let declaration = match knob.kind {
                KnobKind::Curve { .. } => format!("float {name}(float x) {{ return x; }}"),
                _ => format!("{} {name};", glsl_type(knob_type(&knob.kind)).unwrap_or_default()),
            };
            if wanted(&name) {
                imports.add(&name, declaration);
            }
            let options = knob.wgsl_names().into_iter().skip(1).enumerate();
            for (index, option) in options.filter(|(_, option)| wanted(option)) {
                imports.add(&option, format!("const uint {option} = {index}u;"));
            }
        }
        let items = wgsl.iter().flat_map(|table| table.top_level());
        for item in items.filter(|item| wanted(item.name.text) && !is_built_in(item.name.text)) {
            imports.add_item(item);
        }
        imports
    }

    fn add_item(&mut self, item: WgslItem) {
        stub(item).into_iter().for_each(|declaration| self.add(item.name.text, declaration));
    }

    pub fn add(&mut self, name: &str, declaration: String) {
        if self.names.insert(name.into()) {
            self.declarations += &(declaration + "\n");
        }
    }
}

/// Returns GLSL constants for the inputs that Shadertoy gives a page. `iTime` runs through one
/// cycle of the figure's animation.
pub fn page_inputs(figure: &Figure) -> String {
    let is_knob = |name: &str| figure.knobs.iter().any(|knob| knob.name == name);
    let cycle_s = match &figure.settings.cycle_s {
        Some(Quantity::Fixed(seconds)) => format!("{seconds:?}"),
        Some(Quantity::Named { name, .. }) if is_knob(name) => in_glsl(name),
        _ => "1.0".into(),
    };
    format!(
        "const float iTime = mq_phase * {cycle_s}; const float iGlobalTime = iTime; const int iFrame = int(60.0 * iTime);
         const float iTimeDelta = 1.0 / 60.0; const vec3 iResolution = vec3(512.0, 512.0, 1.0);
         const vec4 iMouse = vec4(0.0); const vec4 iDate = vec4(0.0, 0.0, 0.0, iTime);"
    )
}

/// Returns GLSL's name for a WGSL type, if it is one that can be shared.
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

fn glsl_type_of_tokens(tokens: &[Token]) -> Option<String> {
    glsl_type(&String::from_iter(tokens.iter().map(|token| token.text)))
}

/// Returns the GLSL declaration that stands for `item`, if GLSL has all of its types.
fn stub(item: WgslItem) -> Option<String> {
    let name = item.name.text;
    // Each `name: type` becomes `type name`.
    let field = |tokens: &[Token]| {
        Some(format!("{} {}", glsl_type_of_tokens(tokens.get(2..)?)?, in_glsl(tokens[0].text)))
    };
    let fields = |separator: &str| {
        let listed = item.fields().split(|token| token.text == ",").filter(|one| !one.is_empty());
        Some(listed.map(field).collect::<Option<Vec<_>>>()?.join(separator))
    };
    let is_number = |token: &Token| token.class == TokenClass::Number;
    Some(match item.keyword.text {
        "struct" if name.starts_with("mq_") => format!("struct {name} {{ {}; }};", fields("; ")?),
        "fn" => {
            let (ty, parameters) = (glsl_type_of_tokens(item.result_type()?)?, fields(", ")?);
            format!("{ty} {name}({parameters}) {{ {ty} mq_result; return mq_result; }}")
        }
        "const" => match item.type_and_initializer() {
            [[], [it]] if is_number(it) && it.text.contains('.') => format!("float {name};"),
            [[], [it]] if is_number(it) && it.text.ends_with('u') => format!("uint {name};"),
            [annotation, _] => format!("{} {name};", glsl_type_of_tokens(annotation.get(1..)?)?),
        },
        _ => return None,
    })
}
