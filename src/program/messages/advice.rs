//! Advice on what to write in WGSL, for habits from other shader languages.

use crate::program::syntax::hash_lines::first_glsl_declaration;
use crate::program::syntax::lexer::{Token, TokenClass};

/// Lists of names that WGSL lacks, each with advice on what to write instead.
const FOREIGN_NAMES: [(&str, &str); 15] = [
    ("mod fmod", "Write `x - y * floor(x / y)`; `x % y` differs from that below zero."),
    (
        "iTime iGlobalTime u_time uTime time _Time TIME",
        "Write `mq_phase`, which runs from 0 to 1, and give the knob file a `cycle_s`.",
    ),
    (
        "iResolution iMouse fragCoord gl_FragCoord",
        "A figure knows nothing of the screen. Use a knob, or `hit.pixel_m` in `paint`.",
    ),
    ("lerp", "Write `mix`."),
    ("frac", "Write `fract`."),
    ("inversesqrt rsqrt", "Write `inverseSqrt`."),
    ("float half double", "Write `f32`."),
    ("int", "Write `i32`."),
    ("uint", "Write `u32`."),
    ("float2 float3 float4", "Write `vec2f`, `vec3f` or `vec4f`."),
    (
        "ivec2 ivec3 ivec4 uvec2 uvec3 uvec4",
        "Write `vec3i` or `vec3u`, with the size that you need.",
    ),
    ("mat2 mat3 mat4 float2x2 float3x3", "Write `mat2x2f`, `mat3x3f` or `mat4x4f`."),
    (
        "floatBitsToUint floatBitsToInt uintBitsToFloat asuint",
        "Write `bitcast<u32>(x)`, with the type that you need.",
    ),
    ("lessThan greaterThan equal", "Write `<`, `>` or `==`, which work on vectors too."),
    ("texture texture2D textureLod", "A figure has no textures. Use \"lib/noise.wgsl\" for grain."),
];

/// Returns advice for a name that nothing declares, if it comes from another language.
pub fn for_name(name: &str) -> Option<&'static str> {
    let row = FOREIGN_NAMES.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
    row.map(|(_, advice)| *advice)
}

/// Returns advice for a statement that does not parse. `culprit` is the text that naga points at.
pub fn for_statement(statement: &[Token], culprit: &str) -> Option<String> {
    let has = |text: &str| statement.iter().any(|token| token.text == text);

    let words: Vec<&str> = statement.iter().map(|token| token.text).collect();
    let is_swizzle = |word: &str| word.len() > 1 && word.chars().all(|c| "xyzwrgba".contains(c));
    let glsl = first_glsl_declaration(statement).map(|pair| pair.map(|token| token.text));
    Some(match words[..] {
        _ if has("?") => {
            "WGSL has no `? :`. Write `select(if_false, if_true, condition)`, in that order.".into()
        }
        _ if let Some([ty, name]) = glsl => format!(
            "`{ty} {name}` is GLSL. In WGSL write `var {name}`, `{name}: f32` for an argument, or \
             `fn {name}`; or move the GLSL into a `.glsl` file."
        ),
        [owner, ".", swizzle, "=", ..] | [owner, ".", swizzle, "*" | "+" | "-" | "/", "=", ..]
            if is_swizzle(swizzle) =>
        {
            format!(
                "WGSL cannot assign to several of a vector's parts at once. Put the result in a `let`, \
             and build `{owner}` again from it."
            )
        }
        ["if" | "else" | "while", .., ";"] => {
            "WGSL needs braces round what follows: `if condition { ... }`.".into()
        }
        ["do", ..] => "WGSL has no `do`. Write `loop { ... if done { break; } }`.".into(),
        ["+", "+", name, ..] | [.., "+", "+", name, ")", "{"] => {
            format!("WGSL has no `++{name}`. Write `{name}++`.")
        }
        _ if has("inout") || (has("out") && has("fn")) => {
            "WGSL has no `inout` or `out`. Return the new value.".into()
        }
        _ if culprit.starts_with("atan") && has(",") => {
            "Write `atan2(y, x)` for the angle of two numbers.".into()
        }
        _ => {
            let mut punctuation =
                statement.iter().filter(|token| token.class == TokenClass::Punctuation);
            let odd = punctuation.find_map(|token| token.text.chars().find(|c| !c.is_ascii()))?;
            let code = u32::from(odd);
            format!(
                "The character `{odd}` (U+{code:04X}) is no part of WGSL. Type this again on a plain keyboard."
            )
        }
    })
}
